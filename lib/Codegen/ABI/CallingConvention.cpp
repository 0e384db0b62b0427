//===- CallingConvention.cpp - Kernels and their context ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/ABI/CallingConvention.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

std::optional<PoolingElementType> pooling::getABIElementType(Type type) {
  if (type.isF64())
    return POOLING_F64;
  if (type.isF32())
    return POOLING_F32;
  if (type.isF16())
    return POOLING_F16;
  if (type.isBF16())
    return POOLING_BF16;
  if (!type.isInteger())
    return std::nullopt;
  bool isUnsigned = type.isUnsignedInteger();
  switch (type.getIntOrFloatBitWidth()) {
  case 8:
    return isUnsigned ? POOLING_U8 : POOLING_I8;
  case 16:
    return isUnsigned ? POOLING_U16 : POOLING_I16;
  case 32:
    return isUnsigned ? POOLING_U32 : POOLING_I32;
  case 64:
    return isUnsigned ? POOLING_U64 : POOLING_I64;
  default:
    return std::nullopt;
  }
}

FunctionType pooling::getSignature(func::FuncOp function) {
  if (auto attr = function->getAttrOfType<TypeAttr>(kSignatureAttrName))
    if (auto signature = dyn_cast<FunctionType>(attr.getValue()))
      return signature;
  return function.getFunctionType();
}

void pooling::inferResultRanks(func::FuncOp function) {
  if (!function.getBody().hasOneBlock())
    return;
  auto results = dyn_cast<func::ReturnOp>(function.front().back());
  if (!results)
    return;
  for (OpOperand &result : results->getOpOperands()) {
    while (isa<UnrankedTensorType>(result.get().getType())) {
      auto cast = result.get().getDefiningOp<tensor::CastOp>();
      if (!cast)
        break;
      result.set(cast.getSource());
      if (cast->use_empty())
        cast.erase();
    }
  }
  function.setType(FunctionType::get(function.getContext(),
                                     function.getArgumentTypes(),
                                     results.getOperandTypes()));
}

LogicalResult pooling::verifySignature(func::FuncOp function) {
  auto verify = [&](StringRef role, TypeRange types) -> LogicalResult {
    for (auto [number, type] : llvm::enumerate(types)) {
      auto tensorType = dyn_cast<RankedTensorType>(type);
      if (!tensorType || tensorType.getEncoding() ||
          !getABIElementType(tensorType.getElementType()))
        return function.emitError()
               << role << " " << number << " of @" << function.getName()
               << " must be a dense ranked tensor of f64, f32, f16, bf16 or "
                  "8- to 64-bit integers, but is "
               << type;
    }
    return success();
  };
  if (function.getName().contains('\0'))
    return function.emitError("a public function's name must be a C string");
  FunctionType signature = getSignature(function);
  return success(succeeded(verify("argument", signature.getInputs())) &&
                 succeeded(verify("result", signature.getResults())));
}

bool pooling::areDenseBuffersOf(TypeRange buffers, TypeRange tensors) {
  return llvm::equal(buffers, tensors, [](Type type, Type tensorType) {
    auto buffer = dyn_cast<MemRefType>(type);
    auto tensor = cast<ShapedType>(tensorType);
    return buffer && buffer.getLayout().isIdentity() &&
           buffer.getElementType().isIntOrFloat() &&
           buffer.getElementTypeBitWidth() == tensor.getElementTypeBitWidth() &&
           llvm::equal(buffer.getShape(), tensor.getShape(),
                       [](int64_t size, int64_t declared) {
                         return size == declared ||
                                ShapedType::isDynamic(declared);
                       });
  });
}

bool pooling::isKernel(func::FuncOp function) {
  return function->hasAttr(kShapesAttrName);
}

Value pooling::getWorkspace(func::FuncOp kernel) {
  return kernel.getArgument(kernel.getNumArguments() - 2);
}

Value pooling::getRuntimeContext(func::FuncOp kernel) {
  return kernel.getArguments().back();
}

Value pooling::createBufferAt(OpBuilder &builder, Location loc, MemRefType type,
                              Value pointer, ValueRange dynamicSizes) {
  LLVMTypeConverter converter(builder.getContext());
  auto descriptor =
      MemRefDescriptor::poison(builder, loc, converter.convertType(type));
  descriptor.setAllocatedPtr(builder, loc, pointer);
  descriptor.setAlignedPtr(builder, loc, pointer);
  descriptor.setConstantOffset(builder, loc, 0);

  SmallVector<OpFoldResult> sizes =
      getMixedValues(type.getShape(), dynamicSizes, builder);
  Value stride = arith::ConstantIntOp::create(builder, loc, 1, 64);
  for (int64_t dim : llvm::reverse(llvm::seq(type.getRank()))) {
    Value size = builder.createOrFold<arith::IndexCastOp>(
        loc, builder.getI64Type(),
        getValueOrCreateConstantIndexOp(builder, loc, sizes[dim]));
    descriptor.setSize(builder, loc, dim, size);
    descriptor.setStride(builder, loc, dim, stride);
    if (dim > 0)
      stride = builder.createOrFold<arith::MulIOp>(loc, stride, size);
  }
  return UnrealizedConversionCastOp::create(builder, loc, type,
                                            Value(descriptor))
      .getResult(0);
}

Value pooling::createHookCall(OpBuilder &builder, Location loc,
                              size_t hookOffset, ValueRange arguments,
                              Type resultType) {
  Value context = getRuntimeContext(
      builder.getBlock()->getParent()->getParentOfType<func::FuncOp>());
  Type pointerType = context.getType();
  Value field = LLVM::GEPOp::create(
      builder, loc, pointerType, builder.getI8Type(), context,
      ArrayRef<LLVM::GEPArg>{static_cast<int32_t>(hookOffset)});
  SmallVector<Value> operands = {
      LLVM::LoadOp::create(builder, loc, pointerType, field), context};
  llvm::append_range(operands, arguments);

  auto hookType = LLVM::LLVMFunctionType::get(
      resultType ? resultType : builder.getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(ValueRange(operands).drop_front().getTypes()));
  auto call = LLVM::CallOp::create(builder, loc, hookType, operands);
  return resultType ? call.getResult() : Value();
}

void pooling::createReturnIfFailed(OpBuilder &builder, Location loc,
                                   Value status) {
  Block *before = builder.getBlock();
  Block *after = before->splitBlock(builder.getInsertionPoint());
  Block *exit = builder.createBlock(after);
  func::ReturnOp::create(builder, loc, status);

  builder.setInsertionPointToEnd(before);
  Value success =
      arith::ConstantIntOp::create(builder, loc, POOLING_SUCCESS, 32);
  Value succeeded = arith::CmpIOp::create(
      builder, loc, arith::CmpIPredicate::eq, status, success);
  cf::CondBranchOp::create(builder, loc, succeeded, after, exit);
  builder.setInsertionPointToStart(after);
}
