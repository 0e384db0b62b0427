//===- Index.h - Static or dynamic index arithmetic -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_WINDOW_INDEX_H
#define POOLING_WINDOW_INDEX_H

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypeInterfaces.h"
#include "mlir/IR/OpDefinition.h"

#include <optional>

namespace mlir::pooling {

/// A size or a position, so that one formula serves a verifier and a lowering.
///
/// Arithmetic on constants folds. Arithmetic on SSA values builds up an affine
/// expression, which becomes IR in `getValue`, `min` and `max`, at the current
/// insertion point of the builder that came with the values. A dynamic size
/// without a value is unknown, and so is all that is computed from it.
class Index {
public:
  /// A constant, or an unknown for `ShapedType::kDynamic`.
  Index(int64_t size = 0);
  /// An index-typed value or constant. `builder` must outlive all results.
  Index(ImplicitLocOpBuilder &builder, OpFoldResult value);

  /// Returns dimension `dim` of a tensor or memref.
  static Index dim(ImplicitLocOpBuilder &builder, Value shaped, int64_t dim);

  std::optional<int64_t> getConstant() const;
  bool is(int64_t value) const { return getConstant() == value; }
  /// Returns the constant, or `ShapedType::kDynamic`.
  int64_t getStatic() const {
    return getConstant().value_or(ShapedType::kDynamic);
  }
  /// Whether constants overflowed 64 bits on the way here. The index is then
  /// unknown.
  bool hasOverflowed() const { return kind == Kind::Overflowed; }

  /// These need an index that is not unknown.
  Value getValue(ImplicitLocOpBuilder &builder) const;
  OpFoldResult getFoldResult(ImplicitLocOpBuilder &builder) const;
  /// Returns a map with one result for each index, and fills in its operands.
  /// Operands that are valid affine symbols become symbols.
  static AffineMap getMap(MLIRContext *context, ArrayRef<Index> indices,
                          SmallVectorImpl<Value> &operands);

  /// The inverse of `getMap`.
  static SmallVector<Index, 4> fromMap(ImplicitLocOpBuilder &builder,
                                       AffineMap map, ValueRange operands);

  friend Index operator+(const Index &lhs, const Index &rhs);
  friend Index operator-(const Index &lhs, const Index &rhs);
  friend Index operator*(const Index &lhs, const Index &rhs);
  /// Divisors are positive.
  friend Index floorDiv(const Index &lhs, const Index &rhs);
  friend Index ceilDiv(const Index &lhs, const Index &rhs);
  friend Index min(const Index &lhs, const Index &rhs);
  friend Index max(const Index &lhs, const Index &rhs);

private:
  enum class Kind { Constant, Symbolic, Unknown, Overflowed };

  static Index
  combine(const Index &lhs, const Index &rhs,
          function_ref<std::optional<int64_t>(int64_t, int64_t)> fold,
          function_ref<Index(ImplicitLocOpBuilder &)> build);
  static Index apply(AffineExprKind op, const Index &lhs, const Index &rhs,
                     function_ref<std::optional<int64_t>(int64_t, int64_t)>);
  /// Returns the expression with its symbols numbered by position in `values`,
  /// to which missing operands are appended.
  AffineExpr getExpr(MLIRContext *context,
                     SmallVectorImpl<Value> &values) const;

  Kind kind = Kind::Constant;
  int64_t constant = 0;
  /// Symbol i of `expr` stands for `operands[i]`.
  AffineExpr expr;
  SmallVector<Value, 2> operands;
  ImplicitLocOpBuilder *builder = nullptr;
};

Index floorDiv(const Index &lhs, const Index &rhs);
Index ceilDiv(const Index &lhs, const Index &rhs);
Index min(const Index &lhs, const Index &rhs);
Index max(const Index &lhs, const Index &rhs);

/// The half-open range [begin, end). It is empty if `end <= begin`.
struct IndexRange {
  Index begin, end;

  Index size() const { return max(end - begin, 0); }
  IndexRange intersect(const IndexRange &other) const {
    return {max(begin, other.begin), min(end, other.end)};
  }
};

} // namespace mlir::pooling

#endif // POOLING_WINDOW_INDEX_H
