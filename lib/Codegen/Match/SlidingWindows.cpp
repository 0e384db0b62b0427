//===- SlidingWindows.cpp - Windows from indexing maps --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Body.h"
#include "Windows.h"

#include "pooling/Window/BorderPad.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/AffineExprVisitor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::createStringError;

/// Larger steps and pads could overflow the offsets within a tile.
constexpr int64_t kMaxStep = int64_t{1} << 40;

/// Reads `expr` as `output * stride + tap * dilation`, where either may lack.
static FailureOr<PoolDim> matchDim(linalg::GenericOp op, AffineExpr expr) {
  unsigned numLoops = op.getNumLoops();
  SimpleAffineExprFlattener flattener(numLoops, /*numSymbols=*/0);
  if (!expr.isPureAffine() || failed(flattener.walkPostOrder(expr)) ||
      flattener.numLocals != 0)
    return failure();
  ArrayRef<int64_t> factors = flattener.operandExprStack.back();
  if (factors.back() != 0)
    return failure();

  PoolDim dim;
  SmallVector<int64_t> ranges = op.getStaticLoopRanges();
  dim.window.outputSize = 1;
  for (auto [loop, type] : llvm::enumerate(op.getIteratorTypesArray())) {
    if (factors[loop] == 0)
      continue;
    bool isTap = linalg::isReductionIterator(type);
    std::optional<unsigned> &role = isTap ? dim.tapLoop : dim.outputLoop;
    if (role || factors[loop] < 0 || factors[loop] > kMaxStep)
      return failure();
    role = loop;
    (isTap ? dim.window.kernel : dim.window.outputSize) = ranges[loop];
    (isTap ? dim.window.dilation : dim.window.stride) = factors[loop];
  }
  return dim;
}

/// Returns the value that `pad` fills in, if the pool can absorb the pad.
static Value getAbsorbablePadValue(tensor::PadOp pad, ArrayRef<PoolDim> dims) {
  for (auto [dim, low, high] :
       llvm::zip_equal(dims, pad.getMixedLowPad(), pad.getMixedHighPad()))
    if ((!dim.isPooled() && !(isZeroInteger(low) && isZeroInteger(high))) ||
        getConstantIntValue(low).value_or(0) > kMaxStep)
      return {};
  Value value = pad.getConstantPaddingValue();
  return value ? skipSignCasts(value) : value;
}

static Index getStaticIndex(OpFoldResult value) {
  return getConstantIntValue(value).value_or(ShapedType::kDynamic);
}

/// Returns the border that `pad` adds, if the pool can absorb the pad. An outer
/// dimension may have one without being pooled, as in a first sweep.
static Border getAbsorbableBorder(tensor::PadOp pad, ArrayRef<PoolDim> dims) {
  bool isOuter = false;
  for (size_t index : llvm::reverse(llvm::seq(dims.size()))) {
    const PoolDim &dim = dims[index];
    int64_t low = getStaticIndex(pad.getMixedLowPad()[index]).getStatic();
    int64_t high = getStaticIndex(pad.getMixedHighPad()[index]).getStatic();
    bool takesBorder = dim.outputLoop &&
                       (dim.isPooled() || (isOuter && dim.window.stride == 1));
    if (low > kMaxStep || (!takesBorder && (low != 0 || high != 0)))
      return Border::None;
    isOuter |= dim.isPooled();
  }
  return matchBorderPad(pad);
}

llvm::Error pooling::matchSlidingWindows(Pool &pool) {
  linalg::GenericOp op = pool.reduction;
  SmallVector<OpOperand *> tapped = getTappedInputs(op);
  if (tapped.empty())
    return createStringError("it reads no input along its reduction loops");
  if (!haveSameMap(op, tapped))
    return createStringError("it reads %zu inputs at different positions along "
                             "its reduction loops, as a convolution does",
                             tapped.size());
  OpOperand *input = tapped.front();
  for (AffineExpr expr : op.getMatchingIndexingMap(input).getResults()) {
    FailureOr<PoolDim> dim = matchDim(op, expr);
    if (failed(dim))
      return createStringError(
          "dimension %zu of its input is not indexed by output * stride + tap "
          "* "
          "dilation, with positive factors of at most 2^40",
          pool.dims.size());
    pool.dims.push_back(*dim);
  }

  pool.source = skipCasts(input->get());
  pool.tap = op.getMatchingBlockArgument(input);
  pool.nextAccumulators = op.getBody()->getTerminator()->getOperands();
  auto pad = pool.source.getDefiningOp<tensor::PadOp>();
  Border border = Border::None;
  if (pad && !(pool.padValue = getAbsorbablePadValue(pad, pool.dims)))
    border = getAbsorbableBorder(pad, pool.dims);
  if (pool.padValue || border != Border::None) {
    pool.source = skipCasts(pad.getSource());
    for (auto [dim, low, high] : llvm::zip_equal(
             pool.dims, pad.getMixedLowPad(), pad.getMixedHighPad())) {
      dim.low = low;
      dim.high = high;
      dim.window.low = getStaticIndex(low);
      dim.window.high = getStaticIndex(high);
      if (!dim.window.low.is(0) || !dim.window.high.is(0))
        dim.window.border = border;
    }
  }

  auto type = cast<ShapedType>(pool.source.getType());
  for (auto [dim, size] : llvm::zip_equal(pool.dims, type.getShape())) {
    WindowAxis &window = dim.window;
    window.inputSize = size;
    bool isUnpadded = window.low.is(0) && window.high.is(0);
    dim.isWhole = dim.isPooled() && isUnpadded && window.dilation == 1 &&
                  (!dim.outputLoop ||
                   (window.kernel.is(size) && window.outputSize.is(1)));
    // A cast may have told the loops more than the source's type does.
    if (dim.isWhole && window.kernel.getConstant())
      window.inputSize = window.kernel;
    if (!dim.isPooled() && isUnpadded && window.stride == 1 && dim.outputLoop &&
        window.outputSize.getConstant())
      window.inputSize = window.outputSize;
  }
  return llvm::Error::success();
}
