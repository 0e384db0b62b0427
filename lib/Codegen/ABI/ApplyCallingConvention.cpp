//===- ApplyCallingConvention.cpp - Turn functions into kernels -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ShapeFunction.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/ABI/Utils.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_APPLYCALLINGCONVENTIONPASS
#include "pooling/Codegen/ABI/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

static LogicalResult verifyCanBecomeKernel(func::FuncOp function) {
  if (failed(verifySignature(function)))
    return failure();
  FunctionType signature = getSignature(function);
  if (!areDenseBuffersOf(function.getArgumentTypes(), signature.getInputs()) ||
      !areDenseBuffersOf(function.getResultTypes(), signature.getResults()))
    return function.emitError() << "expected the bufferised form of "
                                << signature << " as the function's type";
  if (!function.getBody().hasOneBlock() ||
      !isa<func::ReturnOp>(function.front().getTerminator()))
    return function.emitError("cannot compile unstructured control flow");

  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    if (isa<CallOpInterface>(op))
      return op->emitError("cannot compile a call that is not inlined, such as "
                           "a recursive or external one");
    auto alloc = dyn_cast<memref::AllocOp>(op);
    if (alloc && op->getParentOp() != function)
      return op->emitError("cannot compile an allocation inside a region");
    if (alloc && (!alloc.getType().getLayout().isIdentity() ||
                  alloc.getType().getMemorySpace()))
      return op->emitError("cannot compile an allocation of ")
             << alloc.getType();
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

/// Returns the allocation that `buffer` is, or is a cast or reshape of, if any.
static memref::AllocOp findAllocation(Value buffer) {
  while (isa_and_present<memref::CastOp, memref::ExpandShapeOp,
                         memref::CollapseShapeOp>(buffer.getDefiningOp()))
    buffer = buffer.getDefiningOp()->getOperand(0);
  return buffer.getDefiningOp<memref::AllocOp>();
}

/// Returns the row-major strides for `sizes`, given the innermost stride
/// `step`.
static SmallVector<OpFoldResult> getDenseStrides(OpBuilder &builder,
                                                 Location loc,
                                                 ArrayRef<OpFoldResult> sizes,
                                                 OpFoldResult step) {
  SmallVector<OpFoldResult> strides(sizes.size(), step);
  AffineExpr product =
      builder.getAffineSymbolExpr(0) * builder.getAffineSymbolExpr(1);
  for (auto dim = static_cast<int64_t>(sizes.size()) - 2; dim >= 0; --dim)
    strides[dim] = affine::makeComposedFoldedAffineApply(
        builder, loc, product, {strides[dim + 1], sizes[dim + 1]});
  return strides;
}

/// Views the dense `output` as the buffer that `alloc` would have made.
static Value viewAsAllocation(OpBuilder &builder, Value output,
                              memref::AllocOp alloc) {
  if (output.getType() == alloc.getType() && alloc.getType().hasStaticShape())
    return output;
  SmallVector<OpFoldResult> sizes = alloc.getMixedSizes();
  return reinterpretBuffer(
      builder, alloc.getLoc(), alloc.getType(), output, builder.getIndexAttr(0),
      sizes,
      getDenseStrides(builder, alloc.getLoc(), sizes, builder.getIndexAttr(1)));
}

/// Upstream's lowering crashes on a dimension that is split into two dynamic
/// ones, so this replaces such an op by a `memref.reinterpret_cast`.
static void spellOutStrides(memref::ExpandShapeOp op) {
  MemRefType type = op.getResultType();
  if (llvm::all_of(op.getReassociationIndices(), [&](ArrayRef<int64_t> group) {
        return llvm::count_if(group, [&](int64_t dim) {
                 return type.isDynamicDim(dim);
               }) <= 1;
      }))
    return;
  IRRewriter rewriter(op);
  Location loc = op.getLoc();
  auto source =
      memref::ExtractStridedMetadataOp::create(rewriter, loc, op.getSrc());
  SmallVector<OpFoldResult> sizes = op.getMixedOutputShape(), strides;
  for (auto [group, step] : llvm::zip_equal(op.getReassociationIndices(),
                                            source.getConstifiedMixedStrides()))
    strides.append(getDenseStrides(
        rewriter, loc, ArrayRef(sizes).slice(group.front(), group.size()),
        step));
  rewriter.replaceOp(op, reinterpretBuffer(rewriter, loc, type, op.getSrc(),
                                           source.getOffset(), sizes, strides));
}

namespace {

class KernelBuilder {
public:
  explicit KernelBuilder(func::FuncOp function)
      : function(function), body(function.front()), rewriter(function),
        loc(function.getLoc()) {}

  LogicalResult build(SymbolTable &symbols);

private:
  /// Makes assertions inside loops set a flag, which is the first allocation.
  LogicalResult flagBadIndices();
  /// Adds an argument for each result, and notes which replace an allocation.
  void addOutputs();
  /// Adds the workspace, moves the other allocations into it, and returns its
  /// size in bytes.
  Value addWorkspace();
  /// Writes the results to the outputs, and returns a status instead.
  LogicalResult writeOutputs();

  func::FuncOp function;
  Block &body;
  IRRewriter rewriter;
  Location loc;
  SmallVector<Value> outputs;
  llvm::MapVector<Operation *, Value> outputOfAllocation;
};

} // namespace

LogicalResult KernelBuilder::flagBadIndices() {
  SmallVector<cf::AssertOp> assertions;
  function.walk([&](cf::AssertOp assertion) {
    if (assertion->getParentOp() != function)
      assertions.push_back(assertion);
  });
  if (assertions.empty())
    return success();
  function->setAttr(kReportsBadIndexAttrName, rewriter.getUnitAttr());

  rewriter.setInsertionPointToStart(&body);
  Value flag = memref::AllocOp::create(
      rewriter, loc, MemRefType::get({}, rewriter.getI32Type()));
  Value zero = arith::ConstantIntOp::create(rewriter, loc, 0, 32);
  auto clear = linalg::FillOp::create(rewriter, loc, zero, flag);

  for (cf::AssertOp assertion : assertions) {
    ImplicitLocOpBuilder builder(assertion.getLoc(), assertion);
    Value isBad =
        arith::XOrIOp::create(builder, assertion.getArg(),
                              arith::ConstantIntOp::create(builder, 1, 1));
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, isBad).thenBlock());
    memref::StoreOp::create(builder,
                            arith::ConstantIntOp::create(builder, 1, 32), flag);
    assertion.erase();
  }
  return lowerToParallelLoop(rewriter, clear);
}

void KernelBuilder::addOutputs() {
  for (Value result : body.getTerminator()->getOperands()) {
    outputs.push_back(body.addArgument(result.getType(), result.getLoc()));
    if (memref::AllocOp alloc = findAllocation(result))
      outputOfAllocation.try_emplace(alloc, outputs.back());
  }
}

Value KernelBuilder::addWorkspace() {
  Value workspace = body.addArgument(
      MemRefType::get(ShapedType::kDynamic, rewriter.getI8Type()), loc);
  DataLayout layout = DataLayout::closest(function);
  rewriter.setInsertionPointToStart(&body);
  Value offset = arith::ConstantIndexOp::create(rewriter, loc, 0);

  for (auto alloc :
       llvm::make_early_inc_range(function.getOps<memref::AllocOp>())) {
    if (outputOfAllocation.contains(alloc))
      continue;
    rewriter.setInsertionPoint(alloc);
    SmallVector<OpFoldResult> operands = alloc.getMixedSizes();
    AffineExpr bytes = rewriter.getAffineConstantExpr(static_cast<int64_t>(
        layout.getTypeSize(alloc.getType().getElementType())));
    for (unsigned dim : llvm::seq(operands.size()))
      bytes = bytes * rewriter.getAffineSymbolExpr(dim);
    bytes = bytes.ceilDiv(POOLING_WORKSPACE_ALIGNMENT) *
            POOLING_WORKSPACE_ALIGNMENT;
    // Composing this into the affine map would make the IR quadratic in size.
    Value next = rewriter.createOrFold<arith::AddIOp>(
        loc, offset,
        getValueOrCreateConstantIndexOp(rewriter, loc,
                                        affine::makeComposedFoldedAffineApply(
                                            rewriter, loc, bytes, operands)));

    rewriter.replaceOpWithNewOp<memref::ViewOp>(
        alloc, alloc.getType(), workspace, offset, alloc.getDynamicSizes());
    offset = next;
  }
  return offset;
}

LogicalResult KernelBuilder::writeOutputs() {
  Operation *terminator = body.getTerminator();
  for (auto [result, output] :
       llvm::zip_equal(terminator->getOperands(), outputs)) {
    if (outputOfAllocation.lookup(findAllocation(result)) == output)
      continue;
    rewriter.setInsertionPoint(terminator);
    if (failed(lowerToParallelLoop(
            rewriter, linalg::makeMemRefCopyOp(rewriter, terminator->getLoc(),
                                               result, output))))
      return failure();
  }
  for (auto [alloc, output] : outputOfAllocation) {
    rewriter.setInsertionPoint(alloc);
    rewriter.replaceOp(alloc, viewAsAllocation(rewriter, output,
                                               cast<memref::AllocOp>(alloc)));
  }
  rewriter.setInsertionPoint(terminator);
  terminator->setOperands(
      {arith::ConstantIntOp::create(rewriter, loc, POOLING_SUCCESS, 32)});
  return success();
}

LogicalResult KernelBuilder::build(SymbolTable &symbols) {
  function.walk([](memref::DeallocOp dealloc) { dealloc.erase(); });
  if (failed(flagBadIndices()))
    return failure();
  addOutputs();
  FailureOr<func::FuncOp> shapes =
      createShapeFunction(symbols, function, addWorkspace());
  if (failed(shapes) || failed(writeOutputs()))
    return failure();
  function.walk([](cf::AssertOp assertion) { assertion.erase(); });
  function.walk(spellOutStrides);
  eraseDeadOps(function);

  body.addArgument(rewriter.getType<LLVM::LLVMPointerType>(), loc);
  function->setAttr(kSignatureAttrName, TypeAttr::get(getSignature(function)));
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  function.setType(
      rewriter.getFunctionType(body.getArgumentTypes(), rewriter.getI32Type()));
  function->setAttr(kShapesAttrName, SymbolRefAttr::get(*shapes));
  return success();
}

namespace {
struct ApplyCallingConventionPass
    : pooling::impl::ApplyCallingConventionPassBase<
          ApplyCallingConventionPass> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    for (auto function : llvm::to_vector(getOperation().getOps<func::FuncOp>()))
      if (function.isPublic() && !isKernel(function) &&
          (failed(verifyCanBecomeKernel(function)) ||
           failed(KernelBuilder(function).build(symbols))))
        return signalPassFailure();
  }
};
} // namespace
