//===- Elements.h - Elements and positions of tensors -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_REFERENCE_ELEMENTS_H
#define POOLING_LIB_REFERENCE_ELEMENTS_H

#include "pooling/Reference/Interpreter.h"

namespace mlir::pooling::reference {

using Coordinates = SmallVector<int64_t>;

/// Reads and writes the elements of one type. A `double` holds every value of
/// every type but `i64`, which only indices have.
class Format {
public:
  /// Returns nothing for a type that the interpreter does not know.
  static std::optional<Format> get(Type type);
  static Format of(const Tensor &tensor);

  int64_t getByteWidth() const { return byteWidth; }
  bool isFloat() const { return semantics != nullptr; }
  /// The extremes of the type, which for floats are the infinities.
  double getLeast() const;
  double getGreatest() const;

  /// Rounds to the nearest float, or saturates an integer.
  double convert(double value) const;

  double load(const Tensor &tensor, int64_t offset) const;
  int64_t loadInteger(const Tensor &tensor, int64_t offset) const;
  /// Stores `convert(value)`.
  void store(Tensor &tensor, int64_t offset, double value) const;
  void storeInteger(Tensor &tensor, int64_t offset, int64_t value) const;

private:
  const llvm::fltSemantics *semantics = nullptr;
  /// For 16-bit floats, the value of each bit pattern.
  const float *table = nullptr;
  int64_t byteWidth = 0;
  bool isUnsigned = false;
};

/// Whether a vector can have this many bytes. Asking it for more would abort.
bool canAllocate(double bytes);

/// Returns a tensor of zeros with the given shape as the value of `result`, or
/// reports that the shape contradicts its type or is too large.
FailureOr<Tensor> allocate(Value result, ArrayRef<int64_t> shape);

/// Checks that `op` has found `expected` as the shape of its operand `name`.
LogicalResult checkShape(Operation *op, StringRef name, const Tensor &operand,
                         ArrayRef<int64_t> expected);

/// Calls `visit` with each position of `shape` and its offset, in row-major
/// order.
void forEachPosition(ArrayRef<int64_t> shape,
                     function_ref<void(ArrayRef<int64_t>, int64_t)> visit);

int64_t getOffset(ArrayRef<int64_t> position, ArrayRef<int64_t> shape);
Coordinates getPosition(int64_t offset, ArrayRef<int64_t> shape);

/// Returns the entries of `list` at `dims`.
Coordinates pick(ArrayRef<int64_t> list, ArrayRef<int64_t> dims);

} // namespace mlir::pooling::reference

#endif // POOLING_LIB_REFERENCE_ELEMENTS_H
