//===- WindowAxis.cpp - Windows along one axis ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Window/WindowAxis.h"

using namespace mlir;
using namespace mlir::pooling;

StringRef pooling::stringifyEnum(Border border) {
  switch (border) {
  case Border::None:
    return "none";
  case Border::Edge:
    return "edge";
  case Border::Reflect:
    return "reflect";
  case Border::Wrap:
    return "wrap";
  }
  return {};
}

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
  if (hasBorder())
    return {0, kernel};
  return tapsWithin(output, {0, inputSize}).intersect({0, length(output)});
}

Index WindowAxis::countTaps(const Index &output, const Index &countedLow,
                            const Index &countedHigh) const {
  if (isAdaptive() || hasBorder())
    return length(output);
  return tapsWithin(output, {0 - countedLow, inputSize + countedHigh})
      .intersect({0, kernel})
      .size();
}

Index WindowAxis::borderLimit() const {
  if (!hasLimitedBorder())
    return ShapedType::kDynamic;
  return border == Border::Reflect ? inputSize - 1 : inputSize;
}

/// Returns 1 if `index` is positive, and else 0.
static Index isPositive(const Index &index) { return min(max(index, 0), 1); }

Index WindowAxis::foldLow(const Index &position) const {
  if (border == Border::Wrap)
    return position + isPositive(0 - position) * inputSize;
  return max(position, border == Border::Reflect ? 0 - position : 0);
}

Index WindowAxis::foldHigh(const Index &position) const {
  Index last = inputSize - 1;
  if (border == Border::Reflect) {
    // A tap of an output past the last reads no further in than the last does.
    Index limited = min(position, last + (high.getConstant() ? high : last));
    return max(min(limited, last * 2 - limited), 0);
  }
  if (border == Border::Wrap)
    return min(position - isPositive(position - last) * inputSize, last);
  return min(position, last);
}

IndexRange WindowAxis::inputsRead(const IndexRange &outputs) const {
  Index first = start(outputs.begin);
  Index last = start(outputs.end - 1) + extent() - 1, end = inputSize - 1;
  if (border == Border::Reflect)
    std::tie(first, last) =
        std::pair(min(first, end * 2 - last), max(last, 0 - first));
  if (border == Border::Wrap) {
    Index crosses = isPositive(max(0 - first, last - end));
    first = first - first * crosses;
    last = last + (end - last) * crosses;
  }
  return {min(max(first, 0), end), min(max(last, 0), end) + 1};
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
  if (hasBorder() || (outputSize.is(1) && low.is(0)))
    return true;
  auto isKnownPositive = [](const Index &index) {
    return index.getConstant().value_or(0) > 0;
  };
  // Only pads can empty a window, unless its taps can step over all the data.
  return isKnownPositive(extent() - low) &&
         isKnownPositive(extent() - highReach()) &&
         (dilation == 1 || isKnownPositive(inputSize - dilation + 1));
}
