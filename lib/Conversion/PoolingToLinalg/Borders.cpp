//===- Borders.cpp - Windows with a border --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Borders.h"

#include "pooling/Window/BorderPad.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;

Value pooling::padWithBorder(const WindowLayout &windows) {
  ImplicitLocOpBuilder &builder = windows.builder;
  SmallVector<OpFoldResult> low(windows.inputShape.size(),
                                builder.getIndexAttr(0));
  SmallVector<OpFoldResult> high = low;
  for (const PooledAxis &axis : windows.axes) {
    // With a stride, the overhang of a dynamic size is only a bound.
    bool mayExceedLimit = axis.hasLimitedBorder() && axis.stride > 1;
    low[axis.dim] = axis.low.getFoldResult(builder);
    high[axis.dim] = (mayExceedLimit ? min(axis.overhang, axis.borderLimit())
                                     : axis.overhang)
                         .getFoldResult(builder);
  }
  return createBorderPad(builder, windows.input, windows.getBorder(), low,
                         high);
}

/// Returns a type that holds the positions along `axis`, and their images.
static Type getPositionType(MLIRContext *context, const PooledAxis &axis) {
  return getIntegerUpTo(context, (axis.inputSize + axis.extent()) * 2 +
                                     axis.low + axis.overhang + axis.stride);
}

static Value getStart(GenericBuilder &b, const PooledAxis &axis, Value output) {
  Type type = getPositionType(b.getContext(), axis);
  return b.sub(b.mul(b.convert(output, type), b.constant(type, axis.stride)),
               b.capture(axis.low, type));
}

Value pooling::countReads(GenericBuilder &b, const PooledAxis &axis,
                          Value output, Value position) {
  Type type = getPositionType(b.getContext(), axis);
  position = b.convert(position, type);
  Value zero = b.constant(type, 0), one = b.constant(type, 1);
  Value start = getStart(b, axis, output);
  Value dilation = b.constant(type, axis.kernel.is(1) ? 1 : axis.dilation);
  Value last = b.capture(axis.inputSize - 1, type);
  auto isAt = [&](Value end) {
    return b.compare(CmpIPredicate::eq, position, end);
  };

  if (axis.border == Border::Edge) {
    Value kernel = b.capture(axis.kernel, type);
    auto countTapsBefore = [&](Value end) {
      Value distance = b.max(b.sub(end, start), zero);
      return b.min(b.createOrFold<arith::DivUIOp>(
                       b.add(distance, b.sub(dilation, one)), dilation),
                   kernel);
    };
    Value first = b.select(isAt(zero), zero, countTapsBefore(position));
    return b.sub(
        b.select(isAt(last), kernel, countTapsBefore(b.add(position, one))),
        first);
  }

  auto countTapsAt = [&](Value image) {
    Value distance = b.sub(image, start);
    Value isTap =
        b.compare(CmpIPredicate::ult, distance, b.capture(axis.extent(), type));
    Value rest = b.createOrFold<arith::RemUIOp>(distance, dilation);
    return b.select(b.both(isTap, b.compare(CmpIPredicate::eq, rest, zero)),
                    one, zero);
  };
  Value count = countTapsAt(position);
  if (axis.border == Border::Wrap) {
    Value size = b.capture(axis.inputSize, type);
    count = b.add(count, countTapsAt(b.sub(position, size)));
    return b.add(count, countTapsAt(b.add(position, size)));
  }
  if (axis.border == Border::Reflect)
    for (Value end : {zero, last})
      count =
          b.add(count, b.select(isAt(end), zero,
                                countTapsAt(b.sub(b.add(end, end), position))));
  return count;
}

Value pooling::repeatPerRead(GenericBuilder &b, ArrayRef<PooledAxis> axes,
                             Value term, ValueRange output,
                             ValueRange position) {
  Type type = term.getType();
  Value count = b.constant(type, 1), zero = b.constant(type, 0);
  for (const PooledAxis &axis : axes) {
    Value own = countReads(b, axis, output[axis.dim], position[axis.dim]);
    count = b.mul(count, b.convert(own, type));
  }
  return b.select(b.compare(arith::CmpFPredicate::OEQ, count, zero), zero,
                  b.mul(term, count));
}

Value pooling::getPositionRead(GenericBuilder &b, const PooledAxis &axis,
                               Value position) {
  if (!axis.hasBorder())
    return position;
  return buildBorderPosition(b, axis.border, position,
                             b.capture(axis.inputSize, position.getType()));
}

/// Returns the position, along each axis, that the window at `output` reads at
/// its tap with the row-major `number`.
static SmallVector<Value> locateTap(GenericBuilder &b,
                                    const WindowLayout &windows,
                                    ValueRange output, Value number) {
  SmallVector<Value> positions(windows.axes.size());
  for (const PooledAxis &axis : llvm::reverse(windows.axes)) {
    Value kernel = b.capture(axis.kernel, number.getType());
    Type type = getPositionType(b.getContext(), axis);
    Value tap = b.convert(b.createOrFold<arith::RemUIOp>(number, kernel), type,
                          /*isUnsigned=*/true);
    number = b.createOrFold<arith::DivUIOp>(number, kernel);
    Value start = getStart(b, axis, output[axis.dim]);
    positions[axis.number] = getPositionRead(
        b, axis, b.add(start, b.mul(tap, b.constant(type, axis.dilation))));
  }
  return positions;
}

Value pooling::getIndexOfTap(GenericBuilder &b, const WindowLayout &windows,
                             IndexSpaceAttr space, Type type, Value number) {
  SmallVector<Value> read = locateTap(b, windows, b.parallelLoops(), number);
  IndexSpace numbering = windows.getIndexSpace(space, type);
  Type integer = getIntegerUpTo(b.getContext(), numbering.size);
  Value index = numbering.linearize(b, integer, [&](int64_t dim) {
    const PooledAxis *axis = windows.findAxis(dim);
    return axis ? b.convert(read[axis->number], integer) : b.loop(dim, integer);
  });
  return b.reinterpret(b.convert(index, getSignless(type)), type);
}

Value pooling::readsOwnPosition(GenericBuilder &b, const WindowLayout &windows,
                                ValueRange output, Value number) {
  Value isOwn;
  for (auto [axis, read] :
       llvm::zip_equal(windows.axes, locateTap(b, windows, output, number)))
    isOwn = b.both(isOwn, b.compare(CmpIPredicate::eq, read,
                                    b.loop(axis.dim, read.getType())));
  return isOwn;
}

/// Returns a constant bound on one of the pads of `axis`.
static Index boundPad(const PooledAxis &axis, const Index &pad) {
  // Only SAME pads are dynamic.
  return pad.getConstant() ? pad : floorDiv(axis.extent(), 2);
}

/// A position near one end is also read by the windows at the other, so the
/// list goes on from the last window to the first.
static AxisTables tabulateCyclicReaders(const WindowLayout &windows,
                                        const PooledAxis &axis) {
  const Index &size = axis.inputSize, &outputs = axis.outputSize;
  auto isPositive = [](const Index &index) { return min(max(index, 0), 1); };
  auto getRange = [&](const Index &position) {
    // These count the windows of three rounds.
    IndexRange own = axis.outputsSpanning(position);
    Index begin = outputs + min(own.begin, outputs), end = outputs + own.end;
    Index fromHigh = min(axis.outputsSpanning(position + size).begin, outputs);
    begin =
        begin + (fromHigh - begin) * isPositive(axis.highReach() - position);
    Index toLow = outputs * 2 + axis.outputsSpanning(position - size).end;
    end = end + (toLow - end) * isPositive(position - size + axis.low + 1);
    Index rounds =
        isPositive(begin + 1 - outputs) + isPositive(begin + 1 - outputs * 2);
    return IndexRange{begin - rounds * outputs,
                      min(end, begin + outputs) - rounds * outputs};
  };
  Index pads = boundPad(axis, axis.low) + boundPad(axis, axis.overhang);
  AxisTables tables = windows.tabulateRanges(
      axis, size, ceilDiv((pads + axis.extent()) * 2, axis.stride) + 2,
      getRange);
  tables.period = outputs;
  return tables;
}

WindowAxis pooling::widenByBorder(const PooledAxis &axis) {
  if (!axis.hasBorder())
    return axis;
  // A window that lies mostly outside reads positions that it does not span.
  auto getExcess = [&](const Index &pad) {
    Index depth = boundPad(axis, pad) * (axis.border == Border::Edge ? 1 : 2);
    return max(depth - axis.extent() + 1, 0);
  };
  Index before = getExcess(axis.overhang), after = getExcess(axis.low);
  WindowAxis widened = axis;
  widened.kernel = before + axis.extent() + after;
  widened.dilation = 1;
  widened.low = axis.low + before;
  return widened;
}

AxisTables pooling::tabulateReaders(const WindowLayout &windows,
                                    const PooledAxis &axis) {
  if (axis.border == Border::Wrap)
    return tabulateCyclicReaders(windows, axis);
  WindowAxis widened = widenByBorder(axis);
  return windows.tabulateRanges(
      axis, axis.inputSize, widened.maxOutputsSpanning(),
      [&](const Index &position) { return widened.outputsSpanning(position); });
}
