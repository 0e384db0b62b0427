//===- Chains.cpp - Merge a max of maxima, or a min of minima -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Geometry.h"
#include "Patterns.h"

#include "pooling/Dialect/IR/Schedule.h"

#include <algorithm>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

/// Returns the windows of `op` along `dim`: single cells if it is not pooled.
static WindowAxis getAxisAlong(WindowedOpInterface op,
                               ArrayRef<ExplicitAxis> axes, int64_t dim) {
  for (auto [pooled, axis] : llvm::zip_equal(op.getAxes(), axes))
    if (pooled == dim)
      return axis.windows;
  return WindowAxis::sliding(op.getInput().getType().getDimSize(dim),
                             /*kernel=*/1, /*stride=*/1, /*dilation=*/1);
}

/// A pad of `second` stands for a window of `first` that does not exist, but
/// whose taps the merged window has. Returns whether those of them that are
/// valid also belong to a neighbour that does exist.
static bool padsAddNoTaps(const WindowAxis &first, const WindowAxis &second) {
  if (second.low.is(0) && second.high.is(0))
    return true;
  bool hasNeighbour =
      second.dilation == 1 &&
      max(second.low, second.high).getStatic() < second.kernel.getStatic();
  int64_t leastReach = first.highReach().getConstant().value_or(
      first.high.getStatic() - (first.stride - 1));
  return hasNeighbour && (second.high.is(0) || leastReach >= 0);
}

/// Returns the windows that hold the taps of the windows of `first` which those
/// of `second` fold, if they are evenly spaced.
static FailureOr<WindowAxis> compose(const WindowAxis &first,
                                     const WindowAxis &second) {
  std::optional<int64_t> stride =
      (Index(first.stride) * second.stride).getConstant();
  std::optional<int64_t> step =
      (Index(first.stride) * second.dilation).getConstant();
  if (!stride || !step || first.hasBorder() || second.hasBorder() ||
      !padsAddNoTaps(first, second))
    return failure();

  Index kernel = first.kernel;
  int64_t dilation = first.dilation;
  if (first.kernel.is(1)) {
    kernel = second.kernel;
    dilation = *step;
  } else if (!second.kernel.is(1)) {
    if (*step % dilation != 0 || *step / dilation > kernel.getStatic())
      return failure();
    kernel = kernel + (second.kernel - 1) * (*step / dilation);
  }
  return WindowAxis::sliding(first.inputSize, kernel, *stride, dilation)
      .padded(first.low + second.low * first.stride,
              first.high + second.high * first.stride);
}

namespace {

/// The loads and stores for each final result, with and without merging.
class Traffic {
public:
  void addAxis(const WindowAxis &first, const WindowAxis &second,
               const WindowAxis &merged) {
    firstTaps *= toReal(first.kernel);
    secondTaps *= toReal(second.kernel);
    mergedTaps *= toReal(merged.kernel);
    intermediates *= second.inputSize.getConstant()
                         ? toReal(second.inputSize) / toReal(second.outputSize)
                         : toReal(second.stride);
  }

  bool favoursMerging() const {
    return mergedTaps < intermediates * (firstTaps + 1) + secondTaps;
  }

private:
  static double toReal(const Index &index) {
    return static_cast<double>(index.getStatic());
  }

  double firstTaps = 1, secondTaps = 1, mergedTaps = 1, intermediates = 1;
};

template <typename SelectOp>
struct MergeChain : OpRewritePattern<SelectOp> {
  using OpRewritePattern<SelectOp>::OpRewritePattern;

  LogicalResult matchAndRewrite(SelectOp second,
                                PatternRewriter &rewriter) const override {
    auto first = second.getInput().template getDefiningOp<SelectOp>();
    if (!first || getOnlyReader(first.getOutput()) != second)
      return rewriter.notifyMatchFailure(second, "ends no chain");
    if (hasSchedule(first) || hasSchedule(second))
      return rewriter.notifyMatchFailure(second, "a schedule is for one pool");
    if (first.getIndices() || second.getIndices() || first.getRescale() ||
        first.getClamp() || second.getAbs() ||
        first.getNan() != second.getNan())
      return rewriter.notifyMatchFailure(second, "is more than one selection");
    FailureOr<ExplicitAxes> firstAxes = getExplicitAxes(first);
    FailureOr<ExplicitAxes> secondAxes = getExplicitAxes(second);
    if (failed(firstAxes) || failed(secondAxes))
      return rewriter.notifyMatchFailure(second, "windows are not explicit");

    SmallVector<int64_t> dims;
    std::set_union(first.getAxes().begin(), first.getAxes().end(),
                   second.getAxes().begin(), second.getAxes().end(),
                   std::back_inserter(dims));
    ExplicitAxes axes;
    Traffic traffic;
    for (int64_t dim : dims) {
      WindowAxis inner = getAxisAlong(first, *firstAxes, dim);
      WindowAxis outer = getAxisAlong(second, *secondAxes, dim);
      FailureOr<WindowAxis> merged = compose(inner, outer);
      if (failed(merged))
        return rewriter.notifyMatchFailure(second, "no window has these taps");
      traffic.addAxis(inner, outer, *merged);
      axes.push_back({*merged});
    }
    FailureOr<Geometry> geometry = Geometry::getCanonical(second, axes);
    if (failed(geometry) ||
        !geometry->connects(first.getInput(), dims, second.getOutput()))
      return rewriter.notifyMatchFailure(second, "would be invalid");
    if (!traffic.favoursMerging())
      return rewriter.notifyMatchFailure(second, "two pools are cheaper");

    rewriter.modifyOpInPlace(second, [&] {
      second.getInputMutable().set(first.getInput());
      second.setAxes(dims);
      second.setAbs(first.getAbs());
      geometry->applyTo(second);
    });
    return success();
  }
};

} // namespace

void pooling::detail::populateChainPatterns(RewritePatternSet &patterns) {
  patterns.add<MergeChain<MaxOp>, MergeChain<MinOp>>(patterns.getContext());
}
