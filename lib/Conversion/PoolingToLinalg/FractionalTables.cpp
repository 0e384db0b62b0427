//===- FractionalTables.cpp - Where fractional windows lie ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "WindowLayout.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpFPredicate;
using arith::CmpIPredicate;

static Placement getPlacement(Attribute window) {
  return cast<FractionalAttr>(window).getPlacement();
}

/// Returns the mean step between windows, as a numerator and a denominator.
static std::pair<Index, Index> getStep(const PooledAxis &axis,
                                       Placement placement) {
  if (placement == Placement::Disjoint)
    return {axis.inputSize, axis.outputSize};
  return {axis.inputSize - axis.kernel, axis.outputSize - 1};
}

void WindowLayout::checkFractional() const {
  bool isDisjoint = getPlacement(window) == Placement::Disjoint;
  for (const PooledAxis &axis : axes)
    checks.requireAtLeast(
        axis.inputSize, axis.outputSize + (isDisjoint ? 0 : axis.kernel - 1),
        "the fractional windows do not fit along axis " + Twine(axis.dim));
  if (!samples)
    return;

  Shape sizes = getShape(builder, samples);
  const Index *size = sizes.begin();
  for (int64_t dim : llvm::seq<int64_t>(inputShape.size()))
    if (!findAxis(dim))
      checks.requireBroadcastable(
          *size++, inputShape[dim],
          "the samples do not match the input along axis " + Twine(dim));
  checks.requireEqual(*size, static_cast<int64_t>(axes.size()),
                      "the samples are not one for each pooled axis");
}

/// Returns `sample`, or 0 after reporting that it is out of range.
static Value checkSample(GenericBuilder &b, const Checks &checks,
                         Value sample) {
  Value zero = b.constant(sample.getType(), 0);
  Value one = b.constant(sample.getType(), 1);
  Value isNotNegative = b.compare(CmpFPredicate::OGE, sample, zero);
  Value isValid =
      b.both(isNotNegative, b.compare(CmpFPredicate::OLT, sample, one));
  checks.within(b).require(isValid, "a sample is not in [0, 1)");
  return b.select(isValid, sample, zero);
}

/// Returns the start and the end of window `output`, as the rounding of the
/// sample's type puts them. They may lie outside the data.
static std::pair<Value, Value> placeWindow(GenericBuilder &b,
                                           const PooledAxis &axis,
                                           Placement placement, Value sample,
                                           Value output) {
  Type real = sample.getType(), type = output.getType();
  auto [distance, steps] = getStep(axis, placement);
  Value step = b.capture(distance, real);
  step = b.div(step, b.capture(max(steps, 1), real));

  Value shift = sample;
  if (placement == Placement::Disjoint) {
    // The shift is limited so that every window has `base` taps or one more.
    Index base = floorDiv(axis.inputSize, axis.outputSize);
    auto getLimit = [&](const Index &cells, const Index &windows) {
      Value spanned = b.div(b.capture(cells, real), step);
      return b.sub(spanned, b.capture(windows, real));
    };
    Value first = getLimit(base + 2, 1);
    Value last = getLimit(axis.inputSize + 1 - base, axis.outputSize - 1);
    shift = b.mul(sample, b.min(first, last));
  }

  Value origin = b.convert(b.mul(shift, step), type);
  auto getBoundary = [&](Value number) {
    Value position = b.mul(b.add(b.convert(number, real), shift), step);
    return b.sub(b.convert(position, type), origin);
  };
  Value start = getBoundary(output);
  if (placement == Placement::Disjoint)
    return {start, getBoundary(b.add(output, b.constant(type, 1)))};

  if (placement == Placement::Pinned) {
    Value lastStart = b.capture(distance, type);
    Value isLast = b.compare(CmpIPredicate::eq, output, b.capture(steps, type));
    start = b.select(isLast, lastStart, b.min(start, lastStart));
  }
  return {start, b.add(start, b.capture(axis.kernel, type))};
}

AxisTables WindowLayout::getFractionalTables(const PooledAxis &axis) const {
  // The tables vary along `axis`, and wherever the samples do.
  Shape sampleSizes = getShape(builder, samples), shape;
  SmallVector<int64_t, 4> loops;
  SmallVector<int64_t> sampleDims;
  for (int64_t dim : llvm::seq<int64_t>(inputShape.size())) {
    bool isPooled = findAxis(dim) != nullptr;
    if (!isPooled)
      sampleDims.push_back(dim);
    if (isPooled ? dim == axis.dim
                 : !sampleSizes[sampleDims.size() - 1].is(1)) {
      loops.push_back(dim);
      shape.push_back(outputShape[dim]);
    }
  }

  GenericBuilder b(builder, shape);
  Type indexType = b.getIndexType();
  auto getCounter = [&](int64_t dim) {
    return b.parallelLoop(llvm::find(loops, dim) - loops.begin());
  };
  SmallVector<Value> position;
  for (auto [dim, size] : llvm::zip(sampleDims, sampleSizes)) {
    Value coordinate = size.is(1) ? b.constant(indexType, 0) : getCounter(dim);
    // A dynamic size may turn out to be 1.
    if (!size.getConstant())
      coordinate = b.min(coordinate, b.capture(size - 1, indexType));
    position.push_back(coordinate);
  }
  position.push_back(b.constant(indexType, axis.number));
  Value sample = checkSample(b, checks, b.extract(samples, position));

  Placement placement = getPlacement(window);
  Type type = getIntegerUpTo(b.getContext(), axis.inputSize * 4);
  auto [start, end] = placeWindow(b, axis, placement, sample,
                                  b.convert(getCounter(axis.dim), type));
  if (placement == Placement::Pinned)
    return {axis.dim,
            {b.yield(start).front(), loops},
            tabulate(builder, axis.dim, axis.outputSize, type,
                     /*isStatic=*/true,
                     [&](const Index &) { return axis.kernel; }),
            axis.kernel};

  start = b.min(start, b.capture(axis.inputSize - 1, type));
  end = b.min(end, b.capture(axis.inputSize, type));
  Value length = b.max(b.sub(end, start), b.constant(type, 1));
  length = b.min(length, b.capture(axis.kernel, type));
  SmallVector<Value> results = b.yield({start, length});
  return {axis.dim, {results[0], loops}, {results[1], loops}, axis.kernel};
}

AxisTables
WindowLayout::getInverseFractionalTables(const PooledAxis &axis) const {
  // A position times a number of windows has to fit in 64 bits.
  checks.requireAtLeast(int64_t{1} << 31, axis.inputSize,
                        "the fractional axis " + Twine(axis.dim) +
                            " has more than 2^31 cells");
  // Whatever the sample, window `o` starts less than a cell from `o * step`,
  // give or take the error of three roundings to f32.
  Index error = floorDiv(axis.inputSize, int64_t{1} << 22) + 1;
  Index before = axis.kernel + error, after = error + 1;
  std::pair<Index, Index> step = getStep(axis, getPlacement(window));
  auto getOutputs = [&](const Index &position) {
    IndexRange outputs{floorDiv((position - before) * step.second, step.first) +
                           1,
                       ceilDiv((position + after) * step.second, step.first)};
    return outputs.intersect({0, axis.outputSize});
  };
  Index maxLength = ceilDiv((before + after) * step.second, step.first);
  return tabulateRanges(axis, axis.inputSize,
                        maxLength.hasOverflowed() ? 1 : maxLength, getOutputs);
}
