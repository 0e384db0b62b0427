//===- CType.h - The types and literals of OpenCL C -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_GPU_OPENCL_CTYPE_H
#define POOLING_LIB_CODEGEN_GPU_OPENCL_CTYPE_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Types.h"
#include "llvm/Support/FormatVariadic.h"

#include <string>

namespace mlir::pooling::opencl {

template <typename... Arguments>
std::string format(const char *pattern, Arguments &&...arguments) {
  // A pattern need not use every argument.
  return llvm::formatv(/*Validate=*/false, pattern,
                       std::forward<Arguments>(arguments)...);
}

/// A scalar, or a vector of 2, 4, 8 or 16 lanes.
///
/// Integers are unsigned, so that they wrap, and signed ops cast them. An `f16`
/// or a `bf16` is the integer of its bits. An `i1` is a `bool`, and a vector of
/// them is what a comparison of `int`s gives: lanes of 0 or -1. An `i128` is
/// a `ulong2` of its halves, and has no vectors.
struct CType {
  enum class Kind : uint8_t { Condition, Integer, Float };

  /// Returns nothing if OpenCL C has no such element.
  static std::optional<CType> getElement(Type type, unsigned indexBits);

  CType withLanes(int64_t count) const { return {kind, bits, count}; }
  /// The integers of the same size.
  CType getInteger() const { return {Kind::Integer, bits, lanes}; }
  /// The type in memory and among a kernel's arguments.
  CType getStored() const {
    return isCondition() ? CType{Kind::Integer, 8, lanes} : *this;
  }
  bool isCondition() const { return kind == Kind::Condition; }
  bool isFloat() const { return kind == Kind::Float; }
  bool isWide() const { return bits == 128; }
  bool isVector() const { return lanes > 1; }

  std::string getName() const;
  /// The name of the signed integers of the same size.
  std::string getSignedName() const;
  /// The "4" of `float4` and `vload4`.
  std::string getSuffix() const;

  /// Spells one lane, from an integer or a float attribute.
  std::string getLiteral(Attribute value) const;
  /// Spells the integer `value` in every lane.
  std::string getSplat(int64_t value) const;
  /// Builds a value from the expressions of its lanes, or of runs of them.
  std::string getVector(ArrayRef<std::string> parts) const;

  /// Reads `value` as a signed or an unsigned integer.
  std::string asSigned(StringRef value) const;
  std::string asUnsigned(StringRef value) const;
  /// Takes back a value of the type that `getSignedName` names.
  std::string fromSigned(StringRef value) const;
  /// Converts a number with as many lanes to this type, or to its signed twin.
  std::string convert(StringRef value) const;
  std::string convertToSigned(StringRef value) const;
  /// Turns a comparison of two values of this type into a condition.
  std::string toCondition(StringRef comparison) const;
  /// Turns the low bit of an integer of this type into a condition.
  std::string testLowBit(StringRef value) const;

  Kind kind;
  unsigned bits;
  int64_t lanes = 1;
};

} // namespace mlir::pooling::opencl

#endif // POOLING_LIB_CODEGEN_GPU_OPENCL_CTYPE_H
