//===- AddVariants.cpp - Copy functions for small sizes -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Standalone/Passes.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Variants.h"
#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Codegen/Match/Pool.h"
#include "pooling/Codegen/Support/Utils.h"
#include "pooling/Support/ShortRowMark.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_ADDVARIANTSPASS
#include "pooling/Codegen/Standalone/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

/// Bounds the time to compile: the most pools in all variants of a function.
constexpr size_t kMaxCopiedPools = 6;
/// The channels of images, the most common first, each with the most taps of a
/// window for which it is worth the time to compile.
constexpr std::pair<int64_t, int64_t> kFewChannels[] = {
    {3, INT64_MAX}, {1, 25}, {4, 25}, {2, 4}};
/// The most outputs in a short row, and the most rows in a small plane.
constexpr int64_t kShortRows[] = {4, 16}, kMaxRows = 32;
/// A larger window has enough work in each plane.
constexpr int64_t kMaxShortRowTaps = 32;
/// Adaptive windows are this long if they shrink a row to a half or a quarter.
constexpr int64_t kShortWindows[] = {3, 5};

/// Restricts the copy of a function, given the copy of its pool.
using Restriction = std::function<void(const Pool &)>;

static void requireAtMost(ImplicitLocOpBuilder &b, Value size, int64_t most) {
  Value bound = arith::ConstantIndexOp::create(b, most);
  cf::AssertOp::create(
      b, arith::CmpIOp::create(b, arith::CmpIPredicate::sle, size, bound),
      "the sizes are too large for this variant");
}

static void fixChannels(const Pool &pool, int64_t channels) {
  auto argument = cast<BlockArgument>(skipCasts(pool.source));
  auto declared = cast<RankedTensorType>(argument.getType());
  auto b = OpBuilder::atBlockBegin(argument.getOwner());
  auto dynamic =
      tensor::CastOp::create(b, argument.getLoc(), declared, argument);
  argument.replaceAllUsesExcept(dynamic, dynamic);
  SmallVector<int64_t> shape(declared.getShape());
  shape[pool.getInnermostDim()] = channels;
  argument.setType(declared.clone(shape));
  auto function = cast<func::FuncOp>(argument.getOwner()->getParentOp());
  function.setType(b.getFunctionType(function.front().getArgumentTypes(),
                                     function.getResultTypes()));
}

static void boundPlanes(const Pool &pool, int64_t outputs) {
  ImplicitLocOpBuilder b(pool.reduction->getLoc(), pool.reduction);
  for (auto [index, dim] : llvm::enumerate(pool.dims)) {
    if (!dim.isPooled() || dim.window.inputSize.getConstant())
      continue;
    const WindowAxis &window = dim.window;
    int64_t count = index == pool.getInnermostDim() ? outputs : kMaxRows;
    Index inputs = window.span(count + 1) - 1 -
                   window.low.getConstant().value_or(0) -
                   window.high.getConstant().value_or(0);
    requireAtMost(
        b, tensor::DimOp::create(b, pool.source, static_cast<int64_t>(index)),
        inputs.getConstant().value_or(0));
  }
  pool.reduction->setDiscardableAttr(kShortRowAttrName,
                                     b.getI64IntegerAttr(outputs));
}

/// Returns the window operand, if nothing else bounds the taps along the row.
static OpOperand *findWindowOperand(const Pool &pool) {
  linalg::GenericOp op = pool.reduction;
  unsigned loop = *pool.dims[pool.getInnermostDim()].tapLoop;
  SmallVector<std::pair<Value, unsigned>> bounds;
  op.mapIterationSpaceDimToAllOperandDims(loop, bounds);
  for (OpOperand *input : op.getDpsInputOperands())
    if (bounds.size() == 1 && input->get() == bounds.front().first &&
        !op.payloadUsesValueFromOperand(input))
      return input;
  return nullptr;
}

/// Returns the test `tap < length` of the last pooled dimension.
static Operation *getLengthTest(const Pool &pool) {
  auto guard = pool.tap.getDefiningOp()->getParentOfType<scf::IfOp>();
  Operation *test = guard.getCondition().getDefiningOp();
  while (auto both = dyn_cast<arith::AndIOp>(test))
    test = both.getRhs().getDefiningOp();
  return test;
}

static void boundWindows(const Pool &pool, int64_t taps) {
  linalg::GenericOp op = pool.reduction;
  const PoolDim &row = pool.dims[pool.getInnermostDim()];
  OpOperand *window = findWindowOperand(pool);
  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<OpFoldResult> sizes =
      tensor::getMixedSizes(b, op.getLoc(), window->get());
  OpFoldResult &size =
      sizes[*op.getMatchingIndexingMap(window).getResultPosition(
          b.getAffineDimExpr(*row.tapLoop))];
  Value range = getValueOrCreateConstantIndexOp(b, op.getLoc(), size);
  requireAtMost(b, range, taps);
  size = b.getIndexAttr(taps);
  window->set(
      tensor::EmptyOp::create(b, sizes, getElementTypeOrSelf(window->get())));

  // The old range also cut off any window that the tables made longer.
  Operation *test = getLengthTest(pool);
  b.setInsertionPoint(test);
  test->replaceUsesOfWith(row.length,
                          arith::MinUIOp::create(b, row.length, range));
}

/// Other ops, such as slices, may turn invalid at any later stage once they
/// know a size that the program does not expect.
static bool mayRefuseStaticSizes(Operation *op) {
  return llvm::any_of(op->getOperandTypes(),
                      llvm::IsaPred<BaseMemRefType, TensorType>) &&
         !isa<linalg::LinalgOp, tensor::CastOp, tensor::DimOp,
              tensor::ExtractOp, tensor::PadOp, func::ReturnOp>(op);
}

static SmallVector<Restriction> listRestrictions(const Pool &pool) {
  unsigned innermost = pool.getInnermostDim();
  const PoolDim &row = pool.dims[innermost];
  auto argument = dyn_cast<BlockArgument>(skipCasts(pool.source));
  if (!argument || !isa<func::FuncOp>(pool.reduction->getParentOp()))
    return {};
  auto forEach = [](ArrayRef<int64_t> sizes,
                    void (*apply)(const Pool &, int64_t)) {
    return llvm::map_to_vector(sizes, [&](int64_t size) -> Restriction {
      return [=](const Pool &copy) { apply(copy, size); };
    });
  };

  if (pool.hasTables) {
    // A gradient, whose outputs are dynamic, has few windows over each of them.
    ArrayRef<int64_t> bounds =
        ArrayRef(kShortWindows)
            .drop_back(row.window.outputSize.getConstant() ? 0 : 1);
    if (row.isPooled() && !row.inverse && !row.window.kernel.getConstant() &&
        !row.window.outputSize.is(1) && findWindowOperand(pool) &&
        pool.reduction->isAncestor(getLengthTest(pool)))
      return forEach(bounds, boundWindows);
    return {};
  }
  if (innermost == 0 || row.window.inputSize.getConstant() ||
      !cast<ShapedType>(argument.getType()).isDynamicDim(innermost) ||
      llvm::any_of(pool.dims, std::mem_fn(&PoolDim::isWhole)))
    return {};
  Index taps = 1;
  for (const PoolDim &dim : pool.dims)
    taps = taps * dim.window.kernel;
  if (!row.isPooled()) {
    if (containsOp(pool.reduction->getParentOp(), mayRefuseStaticSizes))
      return {};
    SmallVector<int64_t> counts;
    for (auto [channels, mostTaps] : kFewChannels)
      if (taps.getConstant().value_or(INT64_MAX) <= mostTaps)
        counts.push_back(channels);
    return forEach(counts, fixChannels);
  }
  if (!pool.dims.front().isPooled() &&
      taps.getConstant().value_or(INT64_MAX) <= kMaxShortRowTaps)
    return forEach(kShortRows, boundPlanes);
  return {};
}

/// Returns nothing if some reduction has a schedule, or is no pool.
static SmallVector<Pool, 0> matchPools(func::FuncOp function) {
  SmallVector<Pool, 0> pools;
  for (linalg::LinalgOp op : findReductions(function, /*takesAll=*/true)) {
    if (op->hasAttr(getScheduleAttrName()))
      return {};
    std::optional<linalg::GenericOp> generic =
        llvm::expectedToOptional(generalizePool(op));
    if (!generic)
      return {};
    pools.push_back(llvm::cantFail(Pool::match(*generic)));
  }
  return pools;
}

namespace {
struct AddVariantsPass : pooling::impl::AddVariantsPassBase<AddVariantsPass> {
  void runOnOperation() override;
  LogicalResult propagateSizes(func::FuncOp variant);
  void addVariants(func::FuncOp function, SymbolTable &symbols);
};
} // namespace

/// Whether `op` ends a chain of casts that no tensor can pass.
static bool isImpossibleCast(Operation *op) {
  auto cast = dyn_cast<tensor::CastOp>(op);
  return cast && failed(verifyCompatibleShape(
                     skipCasts(cast.getSource()).getType(), cast.getType()));
}

/// Fails without a message if some op cannot take the new static sizes.
LogicalResult AddVariantsPass::propagateSizes(func::FuncOp variant) {
  ScopedDiagnosticHandler silence(&getContext(), [](Diagnostic &) {});
  OpPassManager cleanUp(func::FuncOp::getOperationName());
  cleanUp.addPass(createCanonicalizerPass());
  return success(
      succeeded(runPipeline(cleanUp, variant)) && succeeded(verify(variant)) &&
      !containsOp(variant, isImpossibleCast) && !matchPools(variant).empty());
}

void AddVariantsPass::addVariants(func::FuncOp function, SymbolTable &symbols) {
  SmallVector<Pool, 0> pools = matchPools(function);
  SmallVector<Restriction> restrictions;
  const Pool *first = llvm::find_if(pools, [&](const Pool &pool) {
    restrictions = listRestrictions(pool);
    return !restrictions.empty();
  });
  if (first == pools.end() || pools.size() > kMaxCopiedPools)
    return;

  SmallVector<Attribute> names;
  Block::iterator next = std::next(function->getIterator());
  for (const Restriction &restriction :
       ArrayRef(restrictions).take_front(kMaxCopiedPools / pools.size())) {
    IRMapping copies;
    auto variant = cast<func::FuncOp>(function->clone(copies));
    variant.setName((function.getName() + ".variant").str());
    variant->setAttr(kSignatureAttrName, TypeAttr::get(getSignature(function)));
    symbols.insert(variant, next);
    restriction(llvm::cantFail(Pool::match(cast<linalg::GenericOp>(
        copies.lookup(static_cast<Operation *>(first->reduction))))));
    if (variant.getFunctionType() != function.getFunctionType() &&
        failed(propagateSizes(variant)))
      symbols.erase(variant);
    else
      names.push_back(SymbolRefAttr::get(variant));
  }
  numVariants += names.size();
  function->setAttr(kVariantsAttrName, ArrayAttr::get(&getContext(), names));
}

void AddVariantsPass::runOnOperation() {
  SymbolTable symbols(getOperation());
  for (func::FuncOp function : getListedFunctions(getOperation())) {
    TargetAttr target = TargetAttr::lookup(function);
    if (target && !target.isGpu() && !function->hasAttr(kVariantsAttrName) &&
        function.getBody().hasOneBlock())
      addVariants(function, symbols);
  }
}
