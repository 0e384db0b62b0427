//===- WinnerCheck.cpp - Checking the indices of a gradient ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "WinnerCheck.h"

#include "Borders.h"
#include "pooling/Support/ScatterMark.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;

/// Returns a type that holds twice every index, and every distance between a
/// position and the start of a window. Vectors can divide 32-bit integers by
/// constants.
static Type getPositionType(const WindowLayout &windows,
                            const IndexSpace &space) {
  MLIRContext *context = windows.builder.getContext();
  Type type = getIntegerUpTo(context, space.size * 2);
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
  if (axis.hasBorder()) {
    Value reads = countReads(b, axis, b.parallelLoop(axis.dim), position);
    return b.compare(CmpIPredicate::ne, reads, b.constant(reads.getType(), 0));
  }
  Type type = position.getType();
  Value distance = b.sub(position, windows.getStart(b, axis, type));
  if (axis.isAdaptive()) {
    Value length = b.read(windows.getTables()[axis.number].length);
    return isBelow(b, distance, b.convert(length, type));
  }
  Value isSpanned = isBelow(b, distance, b.capture(axis.extent(), type));
  return axis.hasGaps() ? b.both(isSpanned, isOnTap(b, axis, distance))
                        : isSpanned;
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
  if (axis.hasBorder())
    return arith::ConstantOp::create(b, b.getBoolAttr(true));
  Type type = tap.getType();
  Value position = b.add(windows.getStart(b, axis, type),
                         b.mul(tap, b.constant(type, axis.dilation)));
  return isBelow(b, position, b.capture(axis.inputSize, type));
}

/// Returns the position type, or i16 if that holds the numbers of all taps and
/// positions. A vector has twice as many, and divides them in fewer steps.
static Type getNarrowType(const WindowLayout &windows, SelectGradOp op,
                          const IndexSpace &space) {
  auto fits = [](const Index &size) {
    return llvm::isInt<16>(size.getConstant().value_or(INT64_MAX));
  };
  if (op.getIndexSpace().isWithinWindow() && fits(space.size) &&
      llvm::all_of(windows.axes, [&](const PooledAxis &axis) {
        return fits(axis.low + axis.inputSize + axis.overhang);
      }))
    return windows.builder.getI16Type();
  return getPositionType(windows, space);
}

/// Returns whether the index names a tap of the current window, by working out
/// the position that it stands for.
static Value namesTap(GenericBuilder &b, const WindowLayout &windows,
                      SelectGradOp op, const IndexSpace &space) {
  SmallVector<AxisTables> fractional;
  if (isa<FractionalAttr>(windows.window))
    fractional = windows.getInverseTables();

  Type type = getNarrowType(windows, op, space);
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

/// Whether a window spans a box of a bounded size in the space of the indices.
static bool hasBoxes(const WindowLayout &windows, SelectGradOp op) {
  return isa<SlidingAttr>(windows.window) && !windows.hasBorder() &&
         !op.getIndexSpace().isWithinWindow() &&
         llvm::all_of(windows.axes, [](const PooledAxis &axis) {
           return axis.extent().getStatic() <= UINT16_MAX;
         });
}

/// Returns whether the index names a tap in such a box, without dividing by a
/// size. From the box's corner, it is a few steps along each dimension.
static Value liesInBox(GenericBuilder &b, const WindowLayout &windows,
                       SelectGradOp op, const IndexSpace &space) {
  Type type = getPositionType(windows, space);
  Value index = b.read(op.getIndices()), isValid;
  Value rest = b.convert(
      index, type, getElementTypeOrSelf(op.getIndices()).isUnsignedInteger());
  auto getFirst = [&](const PooledAxis &axis) {
    Value start = windows.getStart(b, axis, type);
    return axis.low.is(0) ? start : b.max(start, b.constant(type, 0));
  };
  auto getLength = [&](const PooledAxis &axis) {
    Value extent = b.capture(axis.extent(), type);
    if (axis.low.is(0) && axis.overhang.is(0))
      return extent;
    Value end = b.add(windows.getStart(b, axis, type), extent);
    return b.sub(b.min(end, b.capture(axis.inputSize, type)), getFirst(axis));
  };
  rest = b.sub(rest, space.linearize(b, type, [&](int64_t dim) {
    const PooledAxis *axis = windows.findAxis(dim);
    return axis ? getFirst(*axis) : b.loop(dim, type);
  }));

  for (int64_t dim : space.dims) {
    const PooledAxis *axis = windows.findAxis(dim);
    Value stride = b.capture(space.strides[dim], type);
    Value length = axis ? getLength(*axis) : b.constant(type, 1);
    isValid = b.both(isValid, isBelow(b, rest, b.mul(length, stride)));
    if (!axis)
      continue;
    bool isLast = dim == space.dims.back();
    Value taken = isLast ? rest : b.constant(type, 0);
    Index most = axis->isStatic() ? min(axis->extent(), axis->inputSize)
                                  : axis->extent();
    for (uint64_t steps = llvm::bit_floor<uint64_t>(most.getStatic() - 1);
         steps > 0 && !isLast; steps /= 2) {
      Value count = b.constant(type, static_cast<int64_t>(steps));
      Value leap = b.mul(stride, count);
      if (axis->hasGaps())
        taken = b.select(isBelow(b, rest, leap), taken, b.add(taken, count));
      // A subtraction that goes below zero wraps around, and is not the lesser.
      rest = arith::MinUIOp::create(b, rest, b.sub(rest, leap));
    }
    if (axis->hasGaps()) {
      Value distance = b.add(
          taken, b.sub(getFirst(*axis), windows.getStart(b, *axis, type)));
      isValid = b.both(isValid,
                       isOnTap(b, *axis, b.convert(distance, b.getI32Type())));
    }
  }
  if (!index.getType().isInteger(64) || type.isInteger(64))
    return isValid;
  // Comparing all 64 bits would make the masks of all comparisons change size.
  Value upperHalf =
      arith::ShRUIOp::create(b, index, b.constant(index.getType(), 32));
  return b.both(isValid,
                b.compare(CmpIPredicate::eq, b.convert(upperHalf, type),
                          b.constant(type, 0)));
}

/// Returns the target of the current index, if that is valid.
static Value getTarget(GenericBuilder &b, const WindowLayout &windows,
                       SelectGradOp op, const IndexSpace &space) {
  int64_t first = windows.axes.front().dim;
  IndexSpace plane(
      llvm::to_vector(llvm::seq<int64_t>(first, windows.inputShape.size())),
      windows.inputShape);
  Type type = getPositionType(windows, space);
  if (type.isInteger(32))
    type = getIntegerUpTo(b.getContext(), plane.size);
  Value index = space.read(b, op.getIndices(), type).index;
  bool isWithinWindow = op.getIndexSpace().isWithinWindow();

  // An index that numbers neighbouring dimensions in order needs no division.
  int64_t last = space.dims.back();
  if (!isWithinWindow && space.dims.front() <= last &&
      llvm::equal(space.dims, llvm::seq_inclusive(space.dims.front(), last))) {
    auto getLoopIf = [&](int64_t dim, bool isWanted) {
      return isWanted ? b.loop(dim, type) : b.constant(type, 0);
    };
    index = b.sub(index, space.linearize(b, type, [&](int64_t dim) {
      return getLoopIf(dim, dim < first);
    }));
    return plane.linearize(b, type, [&](int64_t dim) {
      return dim == last ? index : getLoopIf(dim, dim > last);
    });
  }
  SmallVector<Value> named = space.delinearize(b, index);
  return plane.linearize(b, type, [&](int64_t dim) {
    const PooledAxis *axis = windows.findAxis(dim);
    if (!axis)
      return b.loop(dim, type);
    if (!isWithinWindow)
      return named[dim];
    Value distance = b.mul(named[dim], b.constant(type, axis->dilation));
    return getPositionRead(b, *axis,
                           b.add(windows.getStart(b, *axis, type), distance));
  });
}

/// Returns for each plane the greatest of `flags`, read as unsigned. That is a
/// global pool, which runs on vectors where an assertion for each index would
/// not.
static Value findGreatest(const WindowLayout &windows, Value flags,
                          Shape &shape) {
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

Value pooling::checkWinners(const WindowLayout &windows, SelectGradOp op,
                            const IndexSpace &space, bool findsTargets) {
  GenericBuilder b(windows.builder, windows.outputShape);
  Value isValid = hasBoxes(windows, op) ? liesInBox(b, windows, op, space)
                                        : namesTap(b, windows, op, space);
  Type flagType = getNarrowType(windows, op, space).isInteger(16)
                      ? b.getI16Type()
                      : b.getI32Type();
  Value target =
      findsTargets ? getTarget(b, windows, op, space) : b.constant(flagType, 0);
  target = b.select(isValid, target, b.constant(target.getType(), kBadTarget));
  if (windows.mayHaveEmptyWindows()) {
    Type type = getPositionType(windows, space);
    Value taps = windows.countTaps(b, /*divisor=*/{}, type);
    target = b.select(b.compare(CmpIPredicate::eq, taps, b.constant(type, 0)),
                      b.constant(target.getType(), kNoTarget), target);
  }
  auto report = [&](GenericBuilder &body, Value found) {
    windows.checks.within(body).require(
        body.compare(CmpIPredicate::ne, found,
                     body.constant(found.getType(), kBadTarget)),
        "an index is out of range for its window");
    body.yield({});
  };
  // No vector divides by a dynamic size.
  if (!findsTargets && !hasBoxes(windows, op) && !space.size.getConstant()) {
    report(b, target);
    return {};
  }

  Shape planes = windows.outputShape;
  Value targets = b.yield(target).front();
  Value worst = findGreatest(windows, targets, planes);
  GenericBuilder perPlane(windows.builder, planes);
  report(perPlane, perPlane.read(worst));
  return findsTargets ? targets : Value();
}
