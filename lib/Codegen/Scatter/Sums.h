//===- Sums.h - The sums that a task is adding to ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCATTER_SUMS_H
#define POOLING_LIB_CODEGEN_SCATTER_SUMS_H

#include "../Builders/FlatMemRef.h"

namespace mlir::pooling {

/// The running sums of a band: in the result itself, or in a ring that holds
/// the positions which windows are passing over. If more terms may meet than
/// the bound on a sum's error allows, the ring holds f64, and sums of f64 terms
/// keep their rounding errors in a second ring.
class Sums {
public:
  /// Whether this many terms may be added one by one in their own type.
  static bool arePlain(double maxTerms);

  /// Keeps plain sums in `result`. If each has one term at most, the result may
  /// have a narrower type than the terms.
  Sums(ImplicitLocOpBuilder &b, const FlatMemRef &result, double maxTerms)
      : b(b), type(result.getElementType()), storedType(type),
        hasOneTerm(maxTerms == 1), buffer(result) {}
  /// Makes a ring of at least `size` sums of `type`, each of up to `maxTerms`
  /// terms, for each of `numTasks` tasks.
  Sums(ImplicitLocOpBuilder &b, TargetAttr target, Type type, double maxTerms,
       const Index &size, const Index &numTasks, int64_t lanes);

  bool areInPlace() const { return slots.is(0); }
  /// Gives `task` its ring, which is all 0.
  void startTask(const Index &task);
  /// Moves on to the band at `origin` of the result.
  void startBand(const Index &origin);
  /// Returns the slot of `position`, a scalar or a vector of integers.
  Value getSlot(Value position) const;
  /// Turns a vector of values into the terms that `add` takes.
  Value prepare(Value values) const;
  /// Whether a term of 0 leaves any sum as it is.
  bool takesZeros() const { return !hasOneTerm; }
  Type getTermType() const { return type; }
  void add(const Index &slot, Value term) const;
  /// Returns a ring's sums at a vector of positions, and resets them to 0.
  /// `position` is a multiple of its lanes.
  Value take(const Index &position) const;

private:
  Value exchangeForZeros(const Index &slot) const;

  ImplicitLocOpBuilder &b;
  TargetAttr target;
  Type type, storedType;
  bool hasOneTerm = false, isCompensated = false;
  int64_t lanes = 1;
  /// A ring's number of slots, which is a power of two, and of stored numbers.
  Index slots, length;
  /// Null if each task has its sums on the stack.
  Value workspace;
  std::optional<FlatMemRef> buffer;
  Index start;
};

/// Returns memory on the stack of a task, whose body `b` is in.
Value createTaskScratch(ImplicitLocOpBuilder &b, int64_t size, Type type);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCATTER_SUMS_H
