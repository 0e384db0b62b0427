//===- Pool.h - Recover a pool from linalg ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Reads windows, combiner and epilogue from the structure of the forms in
// docs/linalg-forms.md.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_MATCH_POOL_H
#define POOLING_CODEGEN_MATCH_POOL_H

#include "pooling/Support/LinalgForms.h"
#include "pooling/Window/WindowAxis.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Support/Error.h"

namespace mlir::pooling {

/// Tables that list the sliding windows which span each position, as those of a
/// gradient do.
struct InverseWindows {
  /// Their input is what the tables index, and their outputs are the taps.
  WindowAxis windows;
  /// Gives their number if that is dynamic.
  AffineMap count;
  SmallVector<Value> countOperands;
};

/// One dimension of the tensor that the windows lie over.
struct PoolDim {
  /// What is known statically. An unpooled dimension has windows of one tap.
  WindowAxis window;
  /// The reduction's loops over outputs and over taps, if it has them.
  std::optional<unsigned> outputLoop, tapLoop;
  /// The pads as IR, since `window` does not know the dynamic ones.
  OpFoldResult low, high;
  /// For a table, the values in the body that delimit a window.
  Value start, length;
  /// For a table, the tap's position in the body, unless that is a constant.
  Value position;
  /// Whether `position` may pass the end, and then reads from the start again.
  bool wraps = false;
  std::optional<InverseWindows> inverse;
  /// Whether one window covers exactly this dimension.
  bool isWhole = false;
  /// Whether this whole dimension is counted as a part of the next one.
  bool isMergedIntoNext = false;

  bool isPooled() const { return tapLoop.has_value(); }
};

/// A body of the form `op(accumulator, term)` whose terms may be reordered.
struct Combiner {
  Operation *op;
  Value term;
  TypedAttr identity;
  /// Whether combining a term twice does no harm, as with max and min.
  bool isIdempotent;

  /// Whether it is a max or min of floats that gives NaN if either one is.
  bool propagatesNaN() const {
    return isa<arith::MaximumFOp, arith::MinimumFOp>(op);
  }
  /// Whether it is such an op on f16 or bf16.
  bool isHalfExtremum() const {
    return propagatesNaN() && term.getType().getIntOrFloatBitWidth() == 16;
  }
};

/// A reduction over windows, with all that fuses into it.
struct Pool {
  linalg::GenericOp reduction;
  /// Turns elements of the source into taps, before they are padded; or null.
  linalg::GenericOp prologue;
  SmallVector<linalg::GenericOp> epilogue;

  /// The unpadded tensor that the windows lie over, and its value in the body.
  Value source, tap;
  /// What a tap outside the source reads; null without a pad, or with a
  /// border. If it is a constant, it may lie inside the pad's region.
  Value padValue;
  SmallVector<PoolDim, 0> dims;
  bool hasTables = false;

  /// The accumulators after one more tap.
  SmallVector<Value> nextAccumulators;
  std::optional<Combiner> combiner;
  /// Whether leaving out the padding changes no result.
  bool canSkipPadding = true;
  /// With tables, what the body computes from a tap's position alone.
  SmallVector<Value> positionValues;

  /// Recognises the pool whose reduction is `op`, or says why there is none.
  static llvm::Expected<Pool> match(linalg::GenericOp op);

  /// Recognises the pool that computes `results` from `inputs`, whoever else
  /// uses its ops.
  static llvm::Expected<Pool> matchBetween(ValueRange inputs,
                                           ValueRange results);

  /// The op that gives the pool's results.
  linalg::GenericOp getLastOp() const {
    return epilogue.empty() ? reduction : epilogue.back();
  }
  /// The elementwise ops and the reduction, in the order in which they run.
  SmallVector<linalg::GenericOp> getOps() const;
  /// Those and the pad, fills and casts between them.
  SmallVector<Operation *> getAllOps() const;
  /// The tensors that the pool reads from memory, its source first.
  SmallVector<Value> getInputs() const;
  /// Puts `values`, one for each of `dims`, in the order of the results'
  /// dimensions. Those of size 1 that the source lacks get `absent`.
  template <typename T>
  SmallVector<T> toResultDims(ArrayRef<T> values, const T &absent) const {
    SmallVector<T> result;
    for (AffineExpr expr : linalg::GenericOp(reduction)
                               .getIndexingMapsArray()
                               .back()
                               .getResults()) {
      auto loop = dyn_cast<AffineDimExpr>(expr);
      const PoolDim *own = llvm::find_if(dims, [&](const PoolDim &dim) {
        return loop && dim.outputLoop == loop.getPosition();
      });
      result.push_back(own == dims.end() ? absent : values[own - dims.begin()]);
    }
    return result;
  }
  /// The type that taps have in memory.
  Type getStoredType() const {
    return getSignless(prologue ? getElementTypeOrSelf(source) : tap.getType());
  }
  /// The values in the body that all windows over one tap have in common.
  ArrayRef<Value> getSharedValues() const {
    return hasTables ? ArrayRef(positionValues) : ArrayRef(tap);
  }
  /// Whether windows can share partial results, because they share their terms.
  bool isSeparable() const {
    return combiner &&
           (!hasTables || getSharedValues() == ArrayRef(combiner->term));
  }
  bool isSlidingGradient() const {
    return llvm::any_of(
        dims, [](const PoolDim &dim) { return dim.inverse.has_value(); });
  }
  /// The dimension along which source and results are contiguous.
  unsigned getInnermostDim() const;
  unsigned getLastPooledDim() const;
  /// The border of those dimensions that have one.
  Border getBorder() const;
  /// Whether a `tensor.pad` lies between the source and the reduction.
  bool isPadded() const { return padValue || getBorder() != Border::None; }
  /// The scalar that accumulator `index` starts from, if it is filled.
  Value getFillValue(unsigned index) const;
  /// Whether the start or length of the windows along `tableDim` changes from
  /// one output to the next along `dim`.
  bool tableVariesAlong(unsigned tableDim, unsigned dim) const;
  /// Whether `dim` has tables, and they are constants that only it indexes.
  bool hasConstantTables(unsigned dim) const;
  /// Whether a tap outside the source along `dim` may read the nearest edge
  /// instead, which needs no mask.
  bool canRepeatEdge(unsigned dim) const;
};

/// The width of an integer, index or float in memory.
inline unsigned getBitWidth(Type type) {
  return type.isIndex() ? IndexType::kInternalStorageBitWidth
                        : type.getIntOrFloatBitWidth();
}

/// Whether `op` only changes the signedness of a scalar integer.
bool isSignCast(Operation *op);
Value skipSignCasts(Value scalar);

/// Looks through `tensor.cast`.
Value skipCasts(Value tensor);

/// Returns `op` as a generic with its discardable attributes, or null if it has
/// no such form.
linalg::GenericOp generalize(linalg::LinalgOp op);

/// Returns, in order, the reductions under `root` that are meant as pools:
/// those with a window operand, a schedule or the mark of a global pool. With
/// `takesAll`, every reduction but a named contraction counts.
SmallVector<linalg::LinalgOp> findReductions(Operation *root, bool takesAll);

/// Returns `op` as a generic that `Pool::match` accepts. Otherwise this leaves
/// `op` as it is, and says why it is no pool.
llvm::Expected<linalg::GenericOp> generalizePool(linalg::LinalgOp op);

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_MATCH_POOL_H
