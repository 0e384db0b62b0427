//===- WinnerCheck.cpp - Checking the indices of a gradient ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "WinnerCheck.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;

/// Returns a type that holds every index, and every distance between a position
/// and the start of a window. Vectors can divide 32-bit integers by constants.
static Type getPositionType(const WindowLayout &windows,
                            const IndexSpace &space) {
  MLIRContext *context = windows.builder.getContext();
  Type type = getIntegerUpTo(context, space.size);
  for (const PooledAxis &axis : windows.axes)
    if (type.isInteger(32))
      type = getIntegerUpTo(context, axis.low + axis.inputSize + axis.overhang);
  return type;
}

/// One unsigned comparison tests both ends of [0, size).
static Value isBelow(GenericBuilder &b, Value value, Value size) {
  return b.compare(CmpIPredicate::ult, value, size);
}

/// Returns whether the current window has a tap at `position` along `axis`.
static Value hasTapAt(GenericBuilder &b, const WindowLayout &windows,
                      const PooledAxis &axis, Value position) {
  Type type = position.getType();
  Value distance = b.sub(position, windows.getStart(b, axis, type));
  if (axis.isAdaptive) {
    Value length = b.read(windows.getTables()[axis.number].length);
    return isBelow(b, distance, b.convert(length, type));
  }
  Value isSpanned = isBelow(b, distance, b.capture(axis.extent(), type));
  if (axis.dilation == 1 || axis.kernel.is(1))
    return isSpanned;
  Value rest =
      arith::RemUIOp::create(b, distance, b.constant(type, axis.dilation));
  return b.both(isSpanned,
                b.compare(CmpIPredicate::eq, rest, b.constant(type, 0)));
}

/// Returns whether the current fractional window may reach `position`, given
/// the `outputs` that may reach each position along its axis.
static Value mayReach(GenericBuilder &b, const AxisTables &outputs,
                      Value position) {
  Value entry = b.convert(position, b.getIndexType());
  Value first = b.extract(outputs.start.tensor, entry);
  return isBelow(b, b.sub(b.loop(outputs.dim, first.getType()), first),
                 b.extract(outputs.length.tensor, entry));
}

/// Returns whether tap number `tap` of the current window is valid along
/// `axis`.
static Value isValidTap(GenericBuilder &b, const WindowLayout &windows,
                        const PooledAxis &axis, Value tap) {
  Type type = tap.getType();
  Value position = b.add(windows.getStart(b, axis, type),
                         b.mul(tap, b.constant(type, axis.dilation)));
  return isBelow(b, position, b.capture(axis.inputSize, type));
}

void pooling::checkWinners(const WindowLayout &windows, SelectGradOp op,
                           const IndexSpace &space) {
  SmallVector<AxisTables> fractional;
  if (isa<FractionalAttr>(windows.window))
    fractional = windows.getInverseTables();

  GenericBuilder b(windows.builder, windows.outputShape);
  Type type = getPositionType(windows, space);
  auto [index, isValid] = space.read(b, op.getIndices(), type);
  // Only tables are read at the named position, which must then exist.
  if (!fractional.empty())
    index = b.select(isValid, index, b.constant(type, 0));
  SmallVector<Value> named = space.delinearize(b, index);
  for (int64_t dim : space.dims) {
    const PooledAxis *axis = windows.findAxis(dim);
    Value fits;
    if (!axis)
      fits = b.compare(CmpIPredicate::eq, named[dim], b.loop(dim, type));
    else if (op.getIndexSpace().isWithinWindow())
      fits = isValidTap(b, windows, *axis, named[dim]);
    else if (!fractional.empty())
      fits = mayReach(b, fractional[axis->number], named[dim]);
    else
      fits = hasTapAt(b, windows, *axis, named[dim]);
    isValid = b.both(isValid, fits);
  }

  if (windows.mayHaveEmptyWindows()) {
    Value taps = windows.countTaps(b, /*divisor=*/{}, type);
    isValid = arith::OrIOp::create(
        b, isValid, b.compare(CmpIPredicate::eq, taps, b.constant(type, 0)));
  }
  windows.checks.within(b).require(isValid,
                                   "an index is out of range for its window");
  b.yield({});
}
