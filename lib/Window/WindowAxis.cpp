//===- WindowAxis.cpp - Windows along one axis ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Window/WindowAxis.h"

using namespace mlir;
using namespace mlir::pooling;

WindowAxis WindowAxis::global(const Index &inputSize) {
  return {inputSize, /*outputSize=*/1, /*kernel=*/inputSize};
}

WindowAxis WindowAxis::adaptive(const Index &inputSize,
                                const Index &outputSize) {
  // Both ends are rounded outwards, by less than one cell each.
  Index longest = ceilDiv(inputSize - 1, outputSize) + 1;
  WindowAxis axis{inputSize, outputSize, min(longest, inputSize)};
  axis.kind = Kind::Adaptive;
  return axis;
}

WindowAxis WindowAxis::tabulated(const Index &inputSize,
                                 const Index &outputSize,
                                 const Index &maxTaps) {
  WindowAxis axis{inputSize, outputSize, maxTaps};
  axis.kind = Kind::Tabulated;
  return axis;
}

WindowAxis WindowAxis::sliding(const Index &inputSize, const Index &kernel,
                               int64_t stride, int64_t dilation) {
  return WindowAxis{inputSize, 0, kernel, stride, dilation}.padded(0, 0);
}

/// The room that the first window has to slide in.
static Index getSlack(const WindowAxis &axis) {
  return axis.inputSize + axis.low + axis.high - axis.extent();
}

WindowAxis WindowAxis::padded(const Index &low, const Index &high) const {
  WindowAxis axis = *this;
  axis.low = low;
  axis.high = high;
  axis.outputSize = floorDiv(getSlack(axis), stride) + 1;
  return axis;
}

WindowAxis WindowAxis::paddedSame(bool oddCellAtEnd) const {
  WindowAxis axis = *this;
  axis.outputSize = ceilDiv(inputSize, stride);
  // At stride 1 the pads do not depend on the size, which may be unknown.
  Index total =
      stride == 1
          ? extent() - 1
          : max((axis.outputSize - 1) * stride + extent() - inputSize, 0);
  axis.low = oddCellAtEnd ? floorDiv(total, 2) : ceilDiv(total, 2);
  axis.high = total - axis.low;
  return axis;
}

WindowAxis WindowAxis::roundedUp() const {
  WindowAxis axis = *this;
  axis.outputSize = ceilDiv(getSlack(axis), stride) + 1;
  return axis;
}

WindowAxis WindowAxis::droppingLastOutside() const {
  WindowAxis axis = *this;
  Index startingInside = ceilDiv(inputSize + low, stride);
  axis.outputSize = max(min(outputSize, startingInside), outputSize - 1);
  return axis;
}

Index WindowAxis::highReach() const {
  if (kind != Kind::Sliding)
    return 0;
  return start(outputSize - 1) + extent() - inputSize;
}

Index WindowAxis::start(const Index &output) const {
  assert(kind != Kind::Tabulated && "only the table knows");
  if (isAdaptive())
    return floorDiv(output * inputSize, outputSize);
  return output * stride - low;
}

Index WindowAxis::length(const Index &output) const {
  assert(kind != Kind::Tabulated && "only the table knows");
  if (isAdaptive())
    return ceilDiv((output + 1) * inputSize, outputSize) - start(output);
  return kernel;
}

IndexRange WindowAxis::tapsWithin(const Index &output,
                                  const IndexRange &positions) const {
  Index first = start(output);
  return {ceilDiv(positions.begin - first, dilation),
          ceilDiv(positions.end - first, dilation)};
}

IndexRange WindowAxis::validTaps(const Index &output) const {
  return tapsWithin(output, {0, inputSize}).intersect({0, length(output)});
}

Index WindowAxis::countTaps(const Index &output, const Index &countedLow,
                            const Index &countedHigh) const {
  if (isAdaptive())
    return length(output);
  return tapsWithin(output, {0 - countedLow, inputSize + countedHigh})
      .intersect({0, kernel})
      .size();
}

IndexRange WindowAxis::interior() const {
  if (kind != Kind::Sliding)
    return {0, outputSize};
  Index begin = min(ceilDiv(low, stride), outputSize);
  Index end = floorDiv(inputSize + low - extent(), stride) + 1;
  return {begin, max(min(end, outputSize), begin)};
}

IndexRange WindowAxis::outputsSpanning(const Index &position) const {
  assert(kind != Kind::Tabulated && "only the table knows");
  if (isAdaptive())
    return {floorDiv(position * outputSize, inputSize),
            ceilDiv((position + 1) * outputSize, inputSize)};
  return windowsSpanning(position).intersect({0, outputSize});
}

IndexRange WindowAxis::windowsSpanning(const Index &position) const {
  return {ceilDiv(position + low - extent() + 1, stride),
          floorDiv(position + low, stride) + 1};
}

IndexRange WindowAxis::spannedInside() const {
  return IndexRange{start(-1) + extent(), start(outputSize)}.intersect(
      {0, inputSize});
}

Index WindowAxis::maxOutputsSpanning() const {
  if (isAdaptive())
    return adaptive(outputSize, inputSize).kernel;
  Index overlapping = ceilDiv(extent(), stride);
  return outputSize.getConstant() ? min(overlapping, outputSize) : overlapping;
}

bool WindowAxis::hasNoEmptyWindow() const {
  if (kind != Kind::Sliding)
    return isAdaptive();
  if (outputSize.is(1) && low.is(0))
    return true;
  auto isPositive = [](const Index &index) {
    return index.getConstant().value_or(0) > 0;
  };
  // Only pads can empty a window, unless its taps can step over all the data.
  return isPositive(extent() - low) && isPositive(extent() - highReach()) &&
         (dilation == 1 || isPositive(inputSize - dilation + 1));
}
