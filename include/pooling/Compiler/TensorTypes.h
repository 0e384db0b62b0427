//===- TensorTypes.h - The tensor types of the C ABI ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Needs only LLVM's headers, so that users of the C API can include it.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_COMPILER_TENSORTYPES_H
#define POOLING_COMPILER_TENSORTYPES_H

#include "pooling-c/Runtime.h"
#include "pooling/Compiler/Status.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"

#include <string>

namespace mlir::pooling {

struct ElementInfo {
  /// As MLIR spells it.
  llvm::StringLiteral name;
  /// As NumPy and PyTorch do.
  llvm::StringLiteral dtype;
  unsigned bytes;
};

/// Indexed by `PoolingElementType`.
inline constexpr ElementInfo kElements[] = {
    {"f64", "float64", 8},   {"f32", "float32", 4}, {"f16", "float16", 2},
    {"bf16", "bfloat16", 2}, {"i8", "int8", 1},     {"i16", "int16", 2},
    {"i32", "int32", 4},     {"i64", "int64", 8},   {"ui8", "uint8", 1},
    {"ui16", "uint16", 2},   {"ui32", "uint32", 4}, {"ui64", "uint64", 8}};
static_assert(std::size(kElements) == POOLING_U64 + 1);

inline llvm::ArrayRef<int64_t> getShape(const PoolingTensorType &type) {
  return {type.sizes, static_cast<size_t>(type.rank)};
}

inline llvm::ArrayRef<PoolingTensorType>
getInputs(const PoolingFunction &function) {
  return {function.inputs, static_cast<size_t>(function.numInputs)};
}

inline llvm::ArrayRef<PoolingTensorType>
getOutputs(const PoolingFunction &function) {
  return {function.outputs, static_cast<size_t>(function.numOutputs)};
}

inline llvm::ArrayRef<PoolingFunction>
getFunctions(const PoolingModule &module) {
  return {module.functions, static_cast<size_t>(module.numFunctions)};
}

/// Spells `type` as MLIR does.
inline std::string toString(const PoolingTensorType &type) {
  std::string text = "tensor<";
  for (int64_t size : getShape(type))
    text += size == POOLING_DYNAMIC_SIZE ? "?x" : std::to_string(size) + "x";
  return text + kElements[type.elementType].name.str() + ">";
}

inline std::string toString(llvm::ArrayRef<PoolingTensorType> types) {
  std::string text = "(";
  for (const PoolingTensorType &type : types)
    text += (&type == types.begin() ? "" : ", ") + toString(type);
  return text + ")";
}

/// Fails on a size that is negative, and on more bytes than an address holds.
inline llvm::Expected<int64_t> countBytes(const PoolingTensorType &type) {
  int64_t bytes = kElements[type.elementType].bytes;
  for (int64_t size : getShape(type)) {
    if (size < 0)
      return makeArgumentError("a tensor cannot have size " +
                               llvm::Twine(size));
    if (llvm::MulOverflow(bytes, size, bytes))
      return makeArgumentError("a " + toString(type) + " is too large");
  }
  return bytes;
}

/// Returns whether a tensor of `type` may stand where `declared` is expected.
inline bool isInstance(const PoolingTensorType &type,
                       const PoolingTensorType &declared) {
  return type.elementType == declared.elementType &&
         llvm::equal(getShape(type), getShape(declared),
                     [](int64_t size, int64_t expected) {
                       return size == expected ||
                              expected == POOLING_DYNAMIC_SIZE;
                     });
}

} // namespace mlir::pooling

#endif // POOLING_COMPILER_TENSORTYPES_H
