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
  if (axis.isAdaptive()) {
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
static Value mayReach(GenericBuilder &b, const PooledAxis &axis,
                      const AxisTables &outputs, Value position) {
  // The bound shows that the reads need no guard.
  Value entry = b.createOrFold<arith::MinUIOp>(
      b.convert(position, b.getIndexType()),
      b.capture(axis.inputSize - 1, b.getIndexType()));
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

/// Returns whether the index names a tap of the current window, by working out
/// the position that it stands for.
static Value namesTap(GenericBuilder &b, const WindowLayout &windows,
                      SelectGradOp op, const IndexSpace &space) {
  SmallVector<AxisTables> fractional;
  if (isa<FractionalAttr>(windows.window))
    fractional = windows.getInverseTables();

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
    else if (op.getIndexSpace().isWithinWindow() && axis->low.is(0) &&
             axis->overhang.is(0))
      continue;
    else if (op.getIndexSpace().isWithinWindow())
      fits = isValidTap(b, windows, *axis, named[dim]);
    else if (!fractional.empty())
      fits = mayReach(b, *axis, fractional[axis->number], named[dim]);
    else
      fits = hasTapAt(b, windows, *axis, named[dim]);
    isValid = b.both(isValid, fits);
  }
  return isValid;
}

/// Whether the valid taps of a window are a box of a bounded size in the space
/// of the indices.
static bool hasBoxes(const WindowLayout &windows, SelectGradOp op) {
  return isa<SlidingAttr>(windows.window) &&
         !op.getIndexSpace().isWithinWindow() &&
         llvm::all_of(windows.axes, [](const PooledAxis &axis) {
           return axis.dilation == 1 && axis.kernel.getStatic() <= UINT16_MAX;
         });
}

/// Returns an i32 that is 0 if `isValid`.
static Value getFault(GenericBuilder &b, Value isValid) {
  Type type = b.getI32Type();
  return b.select(isValid, b.constant(type, 0), b.constant(type, -1));
}

/// Returns an i32 that is 0 if the index lies in such a box, without dividing.
/// From the box's corner, it is a few steps along each dimension.
static Value checkBox(GenericBuilder &b, const WindowLayout &windows,
                      SelectGradOp op, const IndexSpace &space) {
  Type type = getIntegerUpTo(b.getContext(), space.size * 2);
  Value index = b.read(op.getIndices()), isValid;
  Value rest = b.convert(
      index, type, getElementTypeOrSelf(op.getIndices()).isUnsignedInteger());
  auto tabulateTaps = [&](const PooledAxis &axis, bool wantsCount) {
    return b.read(tabulate(windows.builder, axis.dim, axis.outputSize, type,
                           axis.isStatic(), [&](const Index &output) {
                             return wantsCount ? axis.countTaps(output)
                                               : min(max(axis.start(output), 0),
                                                     axis.inputSize);
                           }));
  };
  rest = b.sub(rest, space.linearize(b, type, [&](int64_t dim) {
    const PooledAxis *axis = windows.findAxis(dim);
    return axis ? tabulateTaps(*axis, /*wantsCount=*/false) : b.loop(dim, type);
  }));

  for (int64_t dim : space.dims) {
    const PooledAxis *axis = windows.findAxis(dim);
    Value stride = b.capture(space.strides[dim], type);
    Value count =
        axis ? tabulateTaps(*axis, /*wantsCount=*/true) : b.constant(type, 1);
    isValid = b.both(isValid, isBelow(b, rest, b.mul(count, stride)));
    if (!axis || dim == space.dims.back())
      continue;
    // A subtraction that goes below zero wraps around, and is not the lesser.
    Index most =
        axis->isStatic() ? min(axis->kernel, axis->inputSize) : axis->kernel;
    for (uint64_t steps = llvm::bit_floor<uint64_t>(most.getStatic() - 1);
         steps > 0; steps /= 2) {
      Value distance =
          b.mul(stride, b.constant(type, static_cast<int64_t>(steps)));
      rest = arith::MinUIOp::create(b, rest, b.sub(rest, distance));
    }
  }
  Value fault = getFault(b, isValid);
  if (!index.getType().isInteger(64) || type.isInteger(64))
    return fault;
  // Comparing all 64 bits would make the masks of all comparisons change size.
  Value upperHalf =
      arith::ShRUIOp::create(b, index, b.constant(index.getType(), 32));
  return arith::OrIOp::create(b, fault, b.convert(upperHalf, type));
}

/// Returns for each plane whether any of `flags` is set. That is a global pool,
/// which runs on vectors where an assertion for each index would not.
static Value findAny(const WindowLayout &windows, Value flags, Shape &shape) {
  for (const PooledAxis &axis : windows.axes)
    shape[axis.dim] = 1;
  GenericBuilder b(windows.builder, shape, windows.axes.size());
  SmallVector<AffineExpr> position(
      b.getMultiDimIdentityMap(shape.size()).getResults());
  for (const PooledAxis &axis : windows.axes)
    position[axis.dim] = b.getAffineDimExpr(shape.size() + axis.number);
  Value flag = b.read(flags, position);
  Value any = b.accumulate(b.getZeroAttr(flag.getType()));
  return b.yield({arith::MaxUIOp::create(b, any, flag)}).front();
}

void pooling::checkWinners(const WindowLayout &windows, SelectGradOp op,
                           const IndexSpace &space) {
  GenericBuilder b(windows.builder, windows.outputShape);
  Value fault = hasBoxes(windows, op)
                    ? checkBox(b, windows, op, space)
                    : getFault(b, namesTap(b, windows, op, space));
  Value none = b.constant(fault.getType(), 0);
  if (windows.mayHaveEmptyWindows()) {
    Type type = getPositionType(windows, space);
    Value taps = windows.countTaps(b, /*divisor=*/{}, type);
    fault = b.select(b.compare(CmpIPredicate::eq, taps, b.constant(type, 0)),
                     none, fault);
  }
  auto report = [&](GenericBuilder &body, Value found) {
    windows.checks.within(body).require(
        body.compare(CmpIPredicate::eq, found,
                     body.constant(found.getType(), 0)),
        "an index is out of range for its window");
    body.yield({});
  };
  // No vector divides by a dynamic size.
  if (!hasBoxes(windows, op) && !space.size.getConstant())
    return report(b, fault);

  Shape planes = windows.outputShape;
  Value any = findAny(windows, b.yield(fault).front(), planes);
  GenericBuilder perPlane(windows.builder, planes);
  report(perPlane, perPlane.read(any));
}
