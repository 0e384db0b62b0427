//===- KernelsToLLVM.cpp - Lowering of kernels for any vendor -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/KernelsToLLVM.h"

#include "pooling/Codegen/GPU/Addressing.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::pooling;

/// A late stage may have been written for another GPU.
static LogicalResult checkShuffles(gpu::GPUModuleOp module,
                                   int64_t subgroupSize) {
  auto visit = [&](gpu::ShuffleOp op) -> WalkResult {
    int64_t width = getConstantIntValue(op.getWidth()).value_or(0);
    if (width <= subgroupSize)
      return WalkResult::advance();
    return op.emitOpError()
           << "spans " << width << " threads, but the chip's subgroups have "
           << subgroupSize;
  };
  return failure(module.walk(visit).wasInterrupted());
}

/// Splits a shuffle into the 32-bit words that the hardware exchanges.
static LogicalResult shuffleWords(gpu::ShuffleOp op,
                                  PatternRewriter &rewriter) {
  Type type = op.getValue().getType();
  if (type.isInteger(32) || type.isF32())
    return rewriter.notifyMatchFailure(op, "shuffles one word already");
  auto vectorType = dyn_cast<VectorType>(type);
  if (!vectorType)
    vectorType = VectorType::get(1, type);
  int64_t bits =
      vectorType.getNumElements() * vectorType.getElementTypeBitWidth();
  Type bitsType = rewriter.getIntegerType(bits);
  Type wordType = rewriter.getI32Type();
  int64_t numWords = llvm::divideCeil(bits, 32);
  Type paddedType = rewriter.getIntegerType(numWords * 32);

  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  // A poison lane would spread to the others.
  Value padded = b.createOrFold<LLVM::BitcastOp>(
      bitsType, LLVM::FreezeOp::create(b, op.getValue()));
  if (paddedType != bitsType)
    padded = arith::ExtUIOp::create(b, paddedType, padded);
  Value words =
      LLVM::BitcastOp::create(b, VectorType::get(numWords, wordType), padded);
  Value valid;
  for (int64_t index : llvm::seq(numWords)) {
    auto shuffle =
        gpu::ShuffleOp::create(b, vector::ExtractOp::create(b, words, index),
                               op.getOffset(), op.getWidth(), op.getMode());
    words =
        vector::InsertOp::create(b, shuffle.getShuffleResult(), words, index);
    valid = shuffle.getValid();
  }
  Value result = LLVM::BitcastOp::create(b, paddedType, words);
  if (paddedType != bitsType)
    result = arith::TruncIOp::create(b, bitsType, result);
  rewriter.replaceOp(op,
                     {b.createOrFold<LLVM::BitcastOp>(type, result), valid});
  return success();
}

/// Rewrites the ops that have no direct conversion to ones that have.
static LogicalResult expandOps(gpu::GPUModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  patterns.add(shuffleWords);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  vector::populateVectorBroadcastLoweringPatterns(patterns);
  vector::populateVectorInsertExtractStridedSliceTransforms(patterns);
  vector::populateVectorMaskMaterializationPatterns(
      patterns, /*force32BitVectorIndices=*/false);
  vector::populateVectorShapeCastLoweringPatterns(patterns);
  vector::populateVectorStepLoweringPatterns(patterns);
  return applyPatternsGreedily(module, std::move(patterns));
}

static LogicalResult lowerControlFlow(gpu::GPUModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return op->getNumRegions() == 0 || !isa<scf::SCFDialect>(op->getDialect());
  });
  target.addLegalOp<scf::ReduceOp>();
  return applyPartialConversion(module, target, std::move(patterns));
}

/// Whether the back ends compile LLVM's own form of the op that `pattern`
/// converts. A call to the vendor's library would take vectors apart and need a
/// toolkit.
static bool hasInstruction(const std::unique_ptr<RewritePattern> &pattern) {
  static constexpr StringLiteral names[] = {
      arith::MaxNumFOp::getOperationName(),
      arith::MinNumFOp::getOperationName(),
      math::AbsFOp::getOperationName(),
      math::AbsIOp::getOperationName(),
      math::CeilOp::getOperationName(),
      math::CopySignOp::getOperationName(),
      math::FloorOp::getOperationName(),
      math::FmaOp::getOperationName(),
      math::IsFiniteOp::getOperationName(),
      math::IsNaNOp::getOperationName(),
      math::RoundEvenOp::getOperationName(),
      math::RoundOp::getOperationName(),
      math::SqrtOp::getOperationName(),
      math::TruncOp::getOperationName()};
  std::optional<OperationName> root = pattern->getRootKind();
  return root && llvm::is_contained(names, root->getStringRef());
}

static LogicalResult convert(ArrayRef<Operation *> ops, unsigned indexWidth,
                             StringRef vendorDialect,
                             VendorConversions addConversions) {
  if (ops.empty())
    return success();
  MLIRContext *context = ops.front()->getContext();
  LowerToLLVMOptions options(context);
  options.useBarePtrCallConv = true;
  options.overrideIndexBitwidth(indexWidth);
  LLVMTypeConverter converter(context, options);

  RewritePatternSet patterns(context);
  addConversions(converter, patterns);
  llvm::erase_if(patterns.getNativePatterns(), hasInstruction);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  // Only for the functions that the vendor's library has not taken.
  populateMathToLLVMConversionPatterns(converter, patterns,
                                       /*approximateLog1p=*/true,
                                       /*benefit=*/0);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);

  ConversionTarget target(*context);
  target.addLegalDialect<LLVM::LLVMDialect>();
  target.addLegalDialect(vendorDialect);
  target.addLegalOp<UnrealizedConversionCastOp>();
  return applyFullConversion(ops, target, std::move(patterns));
}

LogicalResult pooling::convertKernelsToLLVM(gpu::GPUModuleOp module,
                                            int64_t subgroupSize,
                                            StringRef vendorDialect,
                                            VendorConversions addConversions) {
  if (failed(checkShuffles(module, subgroupSize)) || failed(expandOps(module)))
    return failure();

  SmallVector<Operation *> narrow, wide;
  for (Operation &op : module.getOps()) {
    auto kernel = dyn_cast<gpu::GPUFuncOp>(op);
    (kernel && prepareNarrowIndex(kernel) ? narrow : wide).push_back(&op);
  }
  if (failed(lowerControlFlow(module)) ||
      failed(convert(narrow, 32, vendorDialect, addConversions)) ||
      failed(convert(wide, 64, vendorDialect, addConversions)))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
  splitConstantOffsets(module);

  // Only a later kernel or the host reads what an atomic writes, and the end
  // of the launch orders that. Anything stronger costs two fences.
  module.walk([](LLVM::AtomicRMWOp op) {
    op.setOrdering(LLVM::AtomicOrdering::monotonic);
  });
  return success();
}
