//===- Extrema.cpp - Lower max and min ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Borders.h"
#include "Lowerings.h"
#include "Reductions.h"
#include "Results.h"
#include "WinnerKeys.h"

#include "pooling/Dialect/IR/ElementTypes.h"

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpFPredicate;
using arith::CmpIPredicate;
using Kind = arith::AtomicRMWKind;

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

static Kind getKind(PoolOpInterface op, Type type) {
  bool isMax = isa<MaxOp>(op);
  if (type.isUnsignedInteger())
    return isMax ? Kind::maxu : Kind::minu;
  if (type.isInteger())
    return isMax ? Kind::maxs : Kind::mins;
  if (op.getNan() == NanMode::Ignore)
    return isMax ? Kind::maxnumf : Kind::minnumf;
  return isMax ? Kind::maximumf : Kind::minimumf;
}

/// Returns the result for a window with no valid tap, which beats no tap.
static TypedAttr getStart(PoolOpInterface op, Type type) {
  bool isMax = isa<MaxOp>(op);
  auto floatType = dyn_cast<FloatType>(type);
  if (!floatType) {
    auto [least, greatest] = getIntegerRange(type);
    return getInteger(getSignless(type), isMax ? least : greatest);
  }
  const llvm::fltSemantics &semantics = floatType.getFloatSemantics();
  if (op.getNan() == NanMode::Ignore)
    return FloatAttr::get(type, APFloat::getQNaN(semantics));
  if (isMax && op.getAbs())
    return FloatAttr::get(type, APFloat::getZero(semantics));
  return FloatAttr::get(type, APFloat::getInf(semantics, /*Negative=*/isMax));
}

static Fold getFold(PoolOpInterface op) {
  Type type = getElementTypeOrSelf(op.getInput());
  TypedAttr start = getStart(op, type);
  Fold fold{getKind(op, type), start, /*pad=*/start, /*transform=*/{}};
  if (op.getAbs())
    fold.transform = [](ScalarBuilder &b, Value tap) { return b.abs(tap); };
  return fold;
}

static Value finishValue(ScalarBuilder &b, PoolOpInterface op, Value best) {
  Type type = getElementTypeOrSelf(op.getInput());
  if (type.isFloat())
    return finishFloat(b, op, best);
  RescaleAttr rescale = op.getRescaleAttr();
  if (!rescale && !op.getClampAttr())
    return b.reinterpret(best, type);

  double magnitude = getMagnitude(type);
  Bounded code{
      b.convert(best, b.getIntegerHolding(magnitude), type.isUnsignedInteger()),
      magnitude};
  if (rescale)
    code = b.add(code, b.bounded(-rescale.getInputZeroPoint()));
  return finishInteger(b, op, code, /*divisor=*/b.bounded(1));
}

//===----------------------------------------------------------------------===//
// Indices
//===----------------------------------------------------------------------===//

/// Whether `term` displaces `best`, which came from earlier taps.
static Value isBetter(ScalarBuilder &b, Kind kind, Value term, Value best) {
  auto orIsNan = [&](CmpFPredicate predicate) -> Value {
    Value isBeyond = b.compare(predicate, term, best);
    return arith::OrIOp::create(b, isBeyond,
                                b.compare(CmpFPredicate::UNO, term, term));
  };
  auto unlessIsNan = [&](CmpFPredicate predicate) {
    Value isBeyond = b.compare(predicate, term, best);
    return b.both(isBeyond, b.compare(CmpFPredicate::ORD, term, term));
  };
  switch (kind) {
  case Kind::maximumf:
    return orIsNan(CmpFPredicate::OGT);
  case Kind::minimumf:
    return orIsNan(CmpFPredicate::OLT);
  case Kind::maxnumf:
    return unlessIsNan(CmpFPredicate::UGT);
  case Kind::minnumf:
    return unlessIsNan(CmpFPredicate::ULT);
  case Kind::maxs:
    return b.compare(CmpIPredicate::sgt, term, best);
  case Kind::mins:
    return b.compare(CmpIPredicate::slt, term, best);
  case Kind::maxu:
    return b.compare(CmpIPredicate::ugt, term, best);
  case Kind::minu:
    return b.compare(CmpIPredicate::ult, term, best);
  default:
    llvm_unreachable("not a max or a min");
  }
}

namespace {
/// Splits the index of a tap into its window's origin and an offset from that,
/// which is the same in every window.
class TapNumbering {
public:
  TapNumbering(const WindowLayout &windows, IndexSpaceAttr attr,
               Type indexType);

  /// Returns the offset of the reduction's current tap.
  Value getCurrentOffset(GenericBuilder &b) const;
  /// Returns the index of the tap at `offset` in the epilogue's window. An
  /// offset of 0 stands for its first valid tap.
  Value getIndex(GenericBuilder &b, Value offset) const;
  /// The same for a valid tap at these `distances` from the window's start.
  Value getIndex(GenericBuilder &b, ArrayRef<Value> distances) const;

  Type getOffsetType() const { return offsetType; }

private:
  /// Returns the offset of a tap, given its number along each axis.
  Value getOffset(GenericBuilder &b, Type type,
                  function_ref<Value(const PooledAxis &)> getTap) const;
  Value getFirstValidTap(GenericBuilder &b, const PooledAxis &axis) const;
  /// Returns the index of the valid tap at `offset`, a `positionType`.
  Value addOrigin(GenericBuilder &b, Value offset) const;

  const WindowLayout &windows;
  IndexSpace space;
  bool isWithinWindow;
  Type indexType, offsetType, positionType;
  /// If the strides are dynamic, an offset would need 64 bits. Until the end it
  /// then is the tap's number along each axis, in a field of this many bits.
  int64_t fieldBits = 0;
};
} // namespace

TapNumbering::TapNumbering(const WindowLayout &windows, IndexSpaceAttr attr,
                           Type indexType)
    : windows(windows), space(windows.getIndexSpace(attr, indexType)),
      isWithinWindow(attr.isWithinWindow()), indexType(indexType) {
  Index maxOffset = 0, maxPosition = space.size;
  for (const PooledAxis &axis : windows.axes) {
    Index extent = isWithinWindow ? axis.kernel : axis.extent();
    maxOffset = maxOffset + (extent - 1) * space.strides[axis.dim];
    maxPosition = maxPosition + axis.inputSize + axis.extent();
  }
  offsetType = getIntegerUpTo(attr.getContext(), maxOffset);
  positionType = getIntegerUpTo(attr.getContext(), maxOffset + maxPosition);

  int64_t bits = 31 / static_cast<int64_t>(windows.axes.size());
  if (!maxOffset.getConstant() &&
      llvm::all_of(windows.axes, [&](const PooledAxis &axis) {
        return llvm::isUIntN(bits, axis.kernel.getConstant().value_or(-1));
      })) {
    fieldBits = bits;
    offsetType = IntegerType::get(attr.getContext(), 32);
  }
}

Value TapNumbering::getOffset(
    GenericBuilder &b, Type type,
    function_ref<Value(const PooledAxis &)> getTap) const {
  return space.linearize(b, type, [&](int64_t dim) {
    const PooledAxis *axis = windows.findAxis(dim);
    if (!axis)
      return b.constant(type, 0);
    Value tap = getTap(*axis);
    return isWithinWindow ? tap : b.mul(tap, b.constant(type, axis->dilation));
  });
}

Value TapNumbering::getCurrentOffset(GenericBuilder &b) const {
  if (fieldBits != 0) {
    Value fields = b.constant(offsetType, 0);
    for (const PooledAxis &axis : windows.axes)
      fields = b.add(
          fields, b.mul(b.reductionLoop(axis.number, offsetType),
                        b.constant(offsetType, 1 << fieldBits * axis.number)));
    return fields;
  }
  return getOffset(b, offsetType, [&](const PooledAxis &axis) {
    return b.reductionLoop(axis.number, offsetType);
  });
}

Value TapNumbering::getFirstValidTap(GenericBuilder &b,
                                     const PooledAxis &axis) const {
  Value zero = b.constant(positionType, 0);
  if (axis.low.is(0))
    return zero;
  Value start = windows.getStart(b, axis, positionType);
  Value padded = b.max(b.sub(zero, start), zero);
  padded = b.add(padded, b.constant(positionType, axis.dilation - 1));
  return b.createOrFold<arith::DivUIOp>(
      padded, b.constant(positionType, axis.dilation));
}

Value TapNumbering::getIndex(GenericBuilder &b, Value offset) const {
  auto getField = [&](const PooledAxis &axis) {
    Value shifted = b.createOrFold<arith::ShRUIOp>(
        offset, b.constant(offsetType, fieldBits * axis.number));
    Value field = arith::AndIOp::create(
        b, shifted,
        b.constant(offsetType, llvm::maskTrailingOnes<uint32_t>(fieldBits)));
    return b.convert(field, positionType, /*isUnsigned=*/true);
  };
  Value index = fieldBits != 0 ? getOffset(b, positionType, getField)
                               : b.convert(offset, positionType);
  // No valid tap has a lesser offset than the first, in any order of the axes.
  if (!windows.hasBorder() &&
      llvm::any_of(windows.axes,
                   [](const PooledAxis &axis) { return !axis.low.is(0); }))
    index = b.max(index, getOffset(b, positionType, [&](const auto &axis) {
                    return getFirstValidTap(b, axis);
                  }));
  return addOrigin(b, index);
}

Value TapNumbering::getIndex(GenericBuilder &b,
                             ArrayRef<Value> distances) const {
  return addOrigin(b, space.linearize(b, positionType, [&](int64_t dim) {
    const PooledAxis *axis = windows.findAxis(dim);
    if (!axis)
      return b.constant(positionType, 0);
    Value distance = b.convert(distances[axis->number], positionType);
    return b.createOrFold<arith::DivUIOp>(
        distance,
        b.constant(positionType,
                   isWithinWindow && !axis->kernel.is(1) ? axis->dilation : 1));
  }));
}

Value TapNumbering::addOrigin(GenericBuilder &b, Value offset) const {
  Value index = offset;
  if (!isWithinWindow)
    index = b.add(index, space.linearize(b, positionType, [&](int64_t dim) {
      const PooledAxis *axis = windows.findAxis(dim);
      return axis ? windows.getStart(b, *axis, positionType)
                  : b.loop(dim, positionType);
    }));
  if (windows.mayHaveEmptyWindows()) {
    Value zero = b.constant(positionType, 0);
    Value valid = windows.countTaps(b, /*divisor=*/{}, positionType);
    index = b.select(b.compare(CmpIPredicate::eq, valid, zero), zero, index);
  }
  return b.reinterpret(b.convert(index, getSignless(indexType)), indexType);
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

static SmallVector<Value> lowerExtremum(ImplicitLocOpBuilder &builder,
                                        PoolOpInterface op, Value indices) {
  WindowLayout windows(builder, op, op.getSamples());
  Fold fold = getFold(op);
  GenericBuilder epilogue(builder, windows.outputShape);
  if (!indices)
    return epilogue.yield(
        finishValue(epilogue, op, foldWindows(windows, fold, epilogue)));

  // With a border, a tap's position is no fixed offset from its window's.
  IndexSpaceAttr space = op.getIndexSpaceAttr();
  Type type = getElementTypeOrSelf(indices);
  bool locatesTap = windows.hasBorder() && !space.isWithinWindow();
  TapNumbering numbering(
      windows, locatesTap ? IndexSpaceAttr::get(op.getContext(), {}) : space,
      locatesTap
          ? getIntegerUpTo(op.getContext(), getProduct(windows.getKernel()))
          : type);
  if (suitsKeys(windows)) {
    Winner winner = findWinnerByKeys(windows, fold, epilogue);
    Value value = finishValue(epilogue, op, winner.value);
    return epilogue.yield(
        {value, numbering.getIndex(epilogue, winner.distances)});
  }
  // Halves are compared in f32, so a winner of their own type would be widened
  // again for each tap.
  TypedAttr start = fold.start;
  if (start.getType().isFloat())
    start = getStart(op, getAtLeastF32(start.getType()));
  SmallVector<Value> winners = reduceWindows(
      windows, fold.pad,
      {start, builder.getZeroAttr(numbering.getOffsetType())},
      [&](GenericBuilder &b, Value tap, ValueRange best) {
        Value term = b.convert(fold.transform ? fold.transform(b, tap) : tap,
                               start.getType());
        Value offset = numbering.getCurrentOffset(b);
        Value take = isBetter(b, fold.kind, term, best[0]);
        return SmallVector<Value>{b.select(take, term, best[0]),
                                  b.select(take, offset, best[1])};
      });
  Value value = finishValue(epilogue, op, epilogue.read(winners[0]));
  Value index = numbering.getIndex(epilogue, epilogue.read(winners[1]));
  if (locatesTap)
    index = getIndexOfTap(epilogue, windows, space, type, index);
  return epilogue.yield({value, index});
}

SmallVector<Value> pooling::lower(ImplicitLocOpBuilder &builder, MaxOp op) {
  return lowerExtremum(builder, op, op.getIndices());
}

SmallVector<Value> pooling::lower(ImplicitLocOpBuilder &builder, MinOp op) {
  return lowerExtremum(builder, op, op.getIndices());
}
