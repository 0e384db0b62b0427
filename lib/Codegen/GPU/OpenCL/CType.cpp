//===- CType.cpp - The types and literals of OpenCL C ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "CType.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::pooling::opencl;

std::optional<CType> CType::getElement(Type type, unsigned indexBits) {
  if (type.isIndex())
    return CType{Kind::Integer, indexBits};
  if (type.isInteger(1))
    return CType{Kind::Condition, 32};
  if (type.isF32() || type.isF64())
    return CType{Kind::Float, type.getIntOrFloatBitWidth()};
  if (type.isF16() || type.isBF16())
    return CType{Kind::Integer, 16};
  for (unsigned bits : {8, 16, 32, 64, 128})
    if (type.isInteger(bits))
      return CType{Kind::Integer, bits};
  return std::nullopt;
}

std::string CType::getSuffix() const {
  return isVector() ? std::to_string(lanes) : "";
}

std::string CType::getSignedName() const {
  static constexpr const char *kNames[] = {"char", "short", "int", "long",
                                           "long2"};
  return kNames[llvm::Log2_32(bits / 8)] + getSuffix();
}

std::string CType::getName() const {
  if (isCondition())
    return isVector() ? getSignedName() : "bool";
  if (isFloat())
    return (bits == 32 ? "float" : "double") + getSuffix();
  return "u" + getSignedName();
}

static std::string spellInteger(const APInt &value) {
  unsigned bits = value.getBitWidth();
  // The outer brackets let `.x` follow.
  if (bits == 128)
    return format("((ulong2)({0}, {1}))", spellInteger(value.trunc(64)),
                  spellInteger(value.extractBits(64, 64)));
  if (bits < 32)
    return format("({0}){1}", bits == 8 ? "uchar" : "ushort",
                  value.getZExtValue());
  // The negation of an unsigned number wraps, and reads better.
  return llvm::toString(value, /*Radix=*/10, /*Signed=*/true) +
         (bits == 32 ? "u" : "ul");
}

/// The macro `NAN` need not be a constant expression.
static std::string spellFloat(const APFloat &value, StringRef suffix) {
  if (!value.isFinite())
    return format("({0}.0{1} / 0.0{1})",
                  value.isNaN() ? 0 : (value.isNegative() ? -1 : 1), suffix);
  SmallString<32> digits;
  value.toString(digits, /*FormatPrecision=*/0, /*FormatMaxPadding=*/6);
  if (digits.find_first_of(".E") == StringRef::npos)
    digits += ".0";
  return (digits + suffix).str();
}

std::string CType::getLiteral(Attribute value) const {
  if (auto real = dyn_cast<FloatAttr>(value))
    return isFloat() ? spellFloat(real.getValue(), bits == 32 ? "f" : "")
                     : spellInteger(real.getValue().bitcastToAPInt());
  APInt integer = cast<IntegerAttr>(value).getValue();
  if (!isCondition())
    return spellInteger(integer.zextOrTrunc(bits));
  if (isVector())
    return integer.isZero() ? "0" : "-1";
  return integer.isZero() ? "false" : "true";
}

std::string CType::getSplat(int64_t value) const {
  return getVector(spellInteger(
      APInt(bits, value, /*isSigned=*/true, /*implicitTrunc=*/true)));
}

std::string CType::getVector(ArrayRef<std::string> parts) const {
  if (!isVector())
    return parts.front();
  return format("({0})({1})", getName(), llvm::join(parts, ", "));
}

std::string CType::asSigned(StringRef value) const {
  if (isCondition())
    return format(isVector() ? "{0}" : "-(int){0}", value);
  return format(isVector() ? "as_{1}({0})" : "({1}){0}", value,
                getSignedName());
}

std::string CType::asUnsigned(StringRef value) const {
  return format(isCondition() && isVector() ? "-{0}" : "{0}", value);
}

std::string CType::fromSigned(StringRef value) const {
  return format(isVector() ? "as_{1}({0})" : "{0}", value, getName());
}

std::string CType::convert(StringRef value) const {
  return format(isVector() ? "convert_{1}({0})" : "({1}){0}", value, getName());
}

std::string CType::convertToSigned(StringRef value) const {
  return format(isVector() ? "convert_{1}({0})" : "({1}){0}", value,
                getSignedName());
}

std::string CType::toCondition(StringRef comparison) const {
  return format(isVector() && bits != 32 ? "convert_int{1}({0})" : "{0}",
                comparison, lanes);
}

std::string CType::testLowBit(StringRef value) const {
  return toCondition(
      format("({0} & {1}) != {2}", value, getSplat(1), getSplat(0)));
}
