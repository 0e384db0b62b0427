//===- Inverses.cpp - Unpool and the gradients ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Ops.h"
#include "Windows.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::reference;

//===----------------------------------------------------------------------===//
// Unpool
//===----------------------------------------------------------------------===//

/// Calls `visit` with the offset of each index and of the position that it
/// names in a tensor of `shape`, in row-major order.
static LogicalResult
forEachNamedPosition(Operation *op, const Tensor &indices, IndexSpaceAttr space,
                     ArrayRef<int64_t> shape,
                     function_ref<void(int64_t, int64_t)> visit) {
  Format format = Format::of(indices);
  std::optional<int64_t> badIndex;
  forEachPosition(
      indices.type.getShape(), [&](ArrayRef<int64_t> position, int64_t offset) {
        int64_t index = format.loadInteger(indices, offset);
        if (auto named = decodeIndex(index, space.getDims(), shape, position))
          visit(offset, getOffset(*named, shape));
        else if (!badIndex)
          badIndex = index;
      });
  if (badIndex)
    return op->emitOpError()
           << "index " << *badIndex << " is out of range for "
           << ShapedType::getNumElements(pick(shape, space.getDims()))
           << " positions";
  return success();
}

LogicalResult reference::evaluate(UnpoolOp op, Frame &frame) {
  const Tensor &input = frame.getTensor(op.getInput());
  const Tensor &indices = frame.getTensor(op.getIndices());
  if (failed(checkShape(op, "indices", indices, input.type.getShape())))
    return failure();

  Coordinates shape(input.type.getShape());
  Coordinates sizes = frame.getSizes(getAsOpFoldResult(op.getSizes()));
  const int64_t *nextSize = sizes.begin();
  for (int64_t dim : op.getAxes())
    shape[dim] = op.getType().isDynamicDim(dim) ? *nextSize++
                                                : op.getType().getDimSize(dim);
  Tensor *output = frame.create(op.getOutput(), shape);
  if (!output)
    return failure();

  Format format = Format::of(input);
  return forEachNamedPosition(
      op, indices, op.getIndexSpace(), shape, [&](int64_t own, int64_t named) {
        format.store(*output, named, format.load(input, own));
      });
}

LogicalResult reference::evaluate(UnpoolGradOp op, Frame &frame) {
  const Tensor &grad = frame.getTensor(op.getGrad());
  const Tensor &indices = frame.getTensor(op.getIndices());
  Coordinates shape(indices.type.getShape());
  for (int64_t dim : op.getAxes())
    shape[dim] = grad.type.getDimSize(dim);
  if (failed(checkShape(op, "grad", grad, shape)))
    return failure();
  Tensor *result = frame.create(op.getInputGrad(), indices.type.getShape());
  if (!result)
    return failure();

  Format format = Format::of(grad);
  return forEachNamedPosition(
      op, indices, op.getIndexSpace(), shape, [&](int64_t own, int64_t named) {
        format.store(*result, own, format.load(grad, named));
      });
}

//===----------------------------------------------------------------------===//
// Gradients of pools
//===----------------------------------------------------------------------===//

/// Hands out the gradient `dy` of one window among the `sums` of its taps.
using Distribute =
    function_ref<void(const Windows &windows, const Window &window, double dy,
                      MutableArrayRef<double> sums)>;

/// Evaluates a gradient. `pooled` are the named operands that have the shape of
/// the pool's result; the first is `grad`.
static LogicalResult
evaluateGradient(WindowedOpInterface op, Frame &frame,
                 ArrayRef<std::pair<StringRef, Value>> pooled,
                 Distribute distribute) {
  const Tensor &input = frame.getTensor(op.getInput());
  FailureOr<Windows> windows = Windows::get(op, input.type.getShape());
  if (failed(windows))
    return failure();
  for (auto [name, value] : pooled)
    if (failed(checkShape(op, name, frame.getTensor(value),
                          windows->getPooledShape())))
      return failure();
  Tensor *result = frame.create(op->getResult(0), input.type.getShape());
  if (!result)
    return failure();

  const Tensor &grad = frame.getTensor(pooled.front().second);
  Format format = Format::of(input);
  if (!canAllocate(sizeof(double) *
                   static_cast<double>(input.type.getNumElements())))
    return op.emitOpError() << "has no memory for the sums of " << input.type;
  std::vector<double> sums(input.type.getNumElements());
  windows->forEach([&](const Window &window) {
    distribute(*windows, window, format.load(grad, window.offset), sums);
  });

  bool takesSign = op.getAbs();
  for (int64_t offset : llvm::seq(input.type.getNumElements())) {
    double x = format.load(input, offset), sum = sums[offset];
    if (takesSign && !std::isnan(x))
      sum = x > 0 ? sum : x < 0 ? -sum : 0;
    format.store(*result, offset, sum);
  }
  return success();
}

LogicalResult reference::evaluate(SelectGradOp op, Frame &frame) {
  const Tensor &indices = frame.getTensor(op.getIndices());
  Format format = Format::of(indices);
  std::optional<int64_t> badIndex;
  auto distribute = [&](const Windows &windows, const Window &window, double dy,
                        MutableArrayRef<double> sums) {
    if (window.isEmpty())
      return;
    int64_t index = format.loadInteger(indices, window.offset);
    if (std::optional<int64_t> tap = windows.findTap(window, index))
      sums[*tap] += dy;
    else if (!badIndex)
      badIndex = index;
  };
  if (failed(evaluateGradient(
          op, frame, {{"grad", op.getGrad()}, {"indices", op.getIndices()}},
          distribute)))
    return failure();
  if (badIndex)
    return op.emitOpError()
           << "index " << *badIndex << " is out of range for its window";
  return success();
}

LogicalResult reference::evaluate(AvgGradOp op, Frame &frame) {
  auto distribute = [](const Windows &windows, const Window &window, double dy,
                       MutableArrayRef<double> sums) {
    double share = dy / static_cast<double>(windows.getDivisor(window));
    windows.forEachTap(window, [&](int64_t tap) { sums[tap] += share; });
  };
  return evaluateGradient(op, frame, {{"grad", op.getGrad()}}, distribute);
}

LogicalResult reference::evaluate(LpGradOp op, Frame &frame) {
  const Tensor &input = frame.getTensor(op.getInput());
  const Tensor &output = frame.getTensor(op.getOutput());
  Format format = Format::of(input);
  double p = op.getPAttr().getValueAsDouble();
  auto distribute = [&](const Windows &windows, const Window &window, double dy,
                        MutableArrayRef<double> sums) {
    double y = format.load(output, window.offset);
    if (y == 0)
      return;
    if (op.getScaled())
      dy *= window.getKernelSize();
    if (op.getDivisor())
      dy /= static_cast<double>(windows.getDivisor(window));
    windows.forEachTap(window, [&](int64_t tap) {
      double x = format.load(input, tap);
      sums[tap] += dy * power((op.getAbs() ? std::abs(x) : x) / y, p - 1);
    });
  };
  return evaluateGradient(op, frame,
                          {{"grad", op.getGrad()}, {"output", op.getOutput()}},
                          distribute);
}
