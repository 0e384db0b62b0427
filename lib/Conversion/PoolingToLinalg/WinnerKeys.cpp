//===- WinnerKeys.cpp - An argmax as a plain maximum ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "WinnerKeys.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpIPredicate;
using Kind = arith::AtomicRMWKind;

/// Making a key and taking it apart cost about as much as comparing taps in
/// order does with this many windows over an input, in all or along one axis.
static constexpr double kMinOverlap = 32, kMinAxisOverlap = 16;
/// Lanes or threads share a window that has rows this long, or this many taps.
/// A global window has no neighbours to fill a vector with.
static constexpr int64_t kMinRowTaps = 8, kMinGlobalRowTaps = 4,
                         kMinSharedTaps = 1024;
/// No memory holds an axis this long.
static constexpr double kMaxDynamicSize = 0x1p48;

namespace {
/// Where the parts of a key lie.
struct KeyFormat {
  /// Fails if no integer of up to 64 bits holds every key.
  static std::optional<KeyFormat> get(const WindowLayout &windows);

  /// Returns the place of a position, shifted past the sign.
  Value getPlace(GenericBuilder &b, const WindowLayout &windows,
                 function_ref<Value(const PooledAxis &)> getCoordinate) const;

  IntegerType type;
  /// The lowest bit and the width of the field of each axis.
  SmallVector<int64_t, 3> shifts, widths;
  int64_t rankShift = 0;
};

/// Makes keys, and takes them apart.
class Keys {
public:
  Keys(const WindowLayout &windows, const Fold &fold);

  /// Returns a tensor with the key of each element of the input.
  Value encode() const;
  /// Reads `key` as the greatest of the current window.
  Winner decode(GenericBuilder &b, Value key) const;
  /// Returns what is below every key.
  TypedAttr getLeast() const {
    return getInteger(format.type, llvm::minIntN(format.type.getWidth()));
  }

private:
  Value encodeFloat(GenericBuilder &b, Value term, Value place) const;
  Value decodeValue(GenericBuilder &b, Value key) const;
  /// Returns the rank of a NaN that wins, shifted into place.
  Value getNaNRank(GenericBuilder &b) const;
  Value constant(GenericBuilder &b, int64_t value) const {
    return b.constant(format.type, value);
  }
  Value shiftLeft(GenericBuilder &b, Value value, int64_t bits) const {
    return b.createOrFold<arith::ShLIOp>(value, constant(b, bits));
  }
  Value shiftRight(GenericBuilder &b, Value value, int64_t bits) const {
    return b.createOrFold<arith::ShRSIOp>(value, constant(b, bits));
  }
  Value keepLow(GenericBuilder &b, Value value, int64_t bits) const {
    return b.createOrFold<arith::AndIOp>(value,
                                         constant(b, (int64_t{1} << bits) - 1));
  }

  const WindowLayout &windows;
  const Fold &fold;
  KeyFormat format;
  Type valueType;
  unsigned valueBits;
  bool isMax, propagatesNaN;
};
} // namespace

std::optional<KeyFormat> KeyFormat::get(const WindowLayout &windows) {
  Type element = windows.getElementType();
  KeyFormat format;
  format.shifts.resize(windows.axes.size());
  format.widths.resize(windows.axes.size());
  format.rankShift = element.isFloat() ? 1 : 0;
  double places = 0;
  for (const PooledAxis &axis : llvm::reverse(windows.axes)) {
    std::optional<int64_t> extent = axis.extent().getConstant();
    if (!extent)
      return std::nullopt;
    double size = axis.isStatic()
                      ? static_cast<double>(axis.inputSize.getStatic())
                      : kMaxDynamicSize;
    places += std::ldexp(size + static_cast<double>(*extent),
                         static_cast<int>(format.rankShift));
    format.shifts[axis.number] = format.rankShift;
    format.rankShift += format.widths[axis.number] =
        llvm::Log2_64_Ceil(*extent);
  }
  int rankBits = static_cast<int>(element.getIntOrFloatBitWidth()) -
                 (element.isUnsignedInteger() ? 0 : 1);
  double greatest =
      std::ldexp(1, rankBits + static_cast<int>(format.rankShift)) + places;
  if (greatest >= 0x1p62)
    return std::nullopt;
  format.type =
      IntegerType::get(element.getContext(), greatest < 0x1p31 ? 32 : 64);
  return format;
}

Value KeyFormat::getPlace(
    GenericBuilder &b, const WindowLayout &windows,
    function_ref<Value(const PooledAxis &)> getCoordinate) const {
  Value place = b.constant(type, 0);
  for (const PooledAxis &axis : windows.axes) {
    Value coordinate = getCoordinate(axis);
    Value step = b.constant(type, int64_t{1} << shifts[axis.number]);
    place = b.add(place, b.mul(coordinate, step));
  }
  return place;
}

Keys::Keys(const WindowLayout &windows, const Fold &fold)
    : windows(windows), fold(fold), format(*KeyFormat::get(windows)),
      valueType(fold.start.getType()),
      valueBits(valueType.getIntOrFloatBitWidth()),
      isMax(llvm::is_contained(
          {Kind::maximumf, Kind::maxnumf, Kind::maxs, Kind::maxu}, fold.kind)),
      propagatesNaN(fold.kind == Kind::maximumf ||
                    fold.kind == Kind::minimumf) {}

Value Keys::getNaNRank(GenericBuilder &b) const {
  APFloat nan =
      APFloat::getQNaN(cast<FloatType>(valueType).getFloatSemantics());
  return constant(b, nan.bitcastToAPInt().getSExtValue() << format.rankShift);
}

/// The bits of a float's magnitude order it as an integer.
Value Keys::encodeFloat(GenericBuilder &b, Value term, Value place) const {
  Value bits =
      b.convert(arith::BitcastOp::create(b, b.getIntegerType(valueBits), term),
                format.type);
  Value zero = constant(b, 0), one = constant(b, 1);
  Value magnitude =
      shiftLeft(b, keepLow(b, bits, valueBits - 1), format.rankShift);
  Value isNegative = b.compare(CmpIPredicate::slt, bits, zero);
  Value key = isMax ? b.select(isNegative, b.sub(one, magnitude), magnitude)
                    : b.select(isNegative, b.add(magnitude, one),
                               b.sub(zero, magnitude));
  Value isNaN = b.compare(arith::CmpFPredicate::UNO, term, term);
  if (!propagatesNaN)
    return b.sub(b.select(isNaN, b.sub(zero, getNaNRank(b)), key), place);
  key = b.sub(key, place);
  return b.select(isNaN, b.add(place, getNaNRank(b)), key);
}

Value Keys::encode() const {
  GenericBuilder b(windows.builder, windows.inputShape);
  bool isUnsigned = windows.getElementType().isUnsignedInteger();
  Value term = fold.getTerm(b, b.read(windows.input), isUnsigned);
  Value place = format.getPlace(b, windows, [&](const PooledAxis &axis) {
    return b.loop(axis.dim, format.type);
  });
  if (valueType.isFloat())
    return b.yield(encodeFloat(b, term, place)).front();
  Value rank = b.convert(term, format.type, isUnsigned);
  if (!isMax)
    rank = b.sub(constant(b, 0), rank);
  return b.yield(b.sub(shiftLeft(b, rank, format.rankShift), place)).front();
}

Value Keys::decodeValue(GenericBuilder &b, Value key) const {
  Type bitsType = b.getIntegerType(valueBits);
  Value rank = shiftRight(b, key, format.rankShift);
  Value negated = b.sub(constant(b, 0), rank);
  if (!valueType.isFloat())
    return b.convert(isMax ? rank : negated, bitsType);
  Value magnitude = b.max(rank, negated);
  Value bits =
      arith::OrIOp::create(b, magnitude, shiftLeft(b, key, valueBits - 1));
  return arith::BitcastOp::create(b, valueType, b.convert(bits, bitsType));
}

Winner Keys::decode(GenericBuilder &b, Value key) const {
  Value start = format.getPlace(b, windows, [&](const PooledAxis &axis) {
    return windows.getStart(b, axis, format.type);
  });
  // Counted down from the greatest, a distance borrows nothing from the rank.
  Value allFields = constant(b, (int64_t{1} << format.rankShift) -
                                    (int64_t{1} << format.shifts.back()));
  Value aligned = b.add(key, b.add(start, allFields));
  Value fields = arith::XOrIOp::create(b, aligned, allFields);
  if (propagatesNaN) {
    Value isNaN = b.compare(CmpIPredicate::sge, key, getNaNRank(b));
    fields = b.select(isNaN, b.sub(key, start), fields);
  }

  Winner winner{decodeValue(b, fields), {}};
  if (windows.mayHaveEmptyWindows()) {
    Value isEmpty = b.compare(CmpIPredicate::eq, key,
                              arith::ConstantOp::create(b, getLeast()));
    winner.value = b.select(isEmpty, arith::ConstantOp::create(b, fold.start),
                            winner.value);
  }
  for (auto [shift, width] : llvm::zip_equal(format.shifts, format.widths))
    winner.distances.push_back(keepLow(b, shiftRight(b, fields, shift), width));
  return winner;
}

bool pooling::suitsKeys(const WindowLayout &windows) {
  // A key holds a position, which does not tell the taps of a border apart.
  if (isa<FractionalAttr>(windows.window) || windows.hasBorder() ||
      !KeyFormat::get(windows))
    return false;
  double taps = 1, overlap = 1;
  for (const PooledAxis &axis : windows.axes) {
    auto kernel = static_cast<double>(axis.kernel.getStatic());
    taps *= kernel;
    if (!isa<SlidingAttr>(windows.window))
      continue;
    double alongAxis = kernel / static_cast<double>(axis.stride);
    if (alongAxis >= kMinAxisOverlap)
      return true;
    overlap *= alongAxis;
  }
  const PooledAxis &row = windows.axes.back();
  bool hasLongRows =
      row.dim + 1 == static_cast<int64_t>(windows.inputShape.size()) &&
      row.kernel.getStatic() >=
          (row.outputSize.is(1) ? kMinGlobalRowTaps : kMinRowTaps) &&
      (!isa<SlidingAttr>(windows.window) || row.outputSize.is(1) ||
       row.stride >= kMinRowTaps);
  return overlap >= kMinOverlap || hasLongRows || taps >= kMinSharedTaps;
}

Winner pooling::findWinnerByKeys(const WindowLayout &windows, const Fold &fold,
                                 GenericBuilder &epilogue) {
  Keys keys(windows, fold);
  if (isa<AdaptiveAttr>(windows.window))
    (void)windows.getTables();
  WindowLayout overKeys = windows;
  overKeys.input = cast<TypedValue<RankedTensorType>>(keys.encode());
  Fold greatest{Kind::maxs, keys.getLeast(), keys.getLeast(), /*transform=*/{}};
  return keys.decode(epilogue, foldWindows(overKeys, greatest, epilogue));
}
