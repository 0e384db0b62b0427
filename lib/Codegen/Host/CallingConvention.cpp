//===- CallingConvention.cpp - Kernels and their context ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Host/CallingConvention.h"

#include "pooling-c/Runtime.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

bool pooling::isKernel(func::FuncOp function) {
  return function->hasAttr(kShapesAttrName);
}

Value pooling::getWorkspace(func::FuncOp kernel) {
  return kernel.getArgument(kernel.getNumArguments() - 2);
}

Value pooling::getRuntimeContext(func::FuncOp kernel) {
  return kernel.getArguments().back();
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
