//===- CpuCostlyTerms.cpp - CPU schedules for costly terms ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A register tile computes the terms in its halo again. If each is a power or
// an exponential, the tile is also small, since its code would otherwise be
// long.
//
//===----------------------------------------------------------------------===//

#include "CpuSchedule.h"

#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

/// From this many operations on, a term costs more than a trip through the
/// stack.
constexpr double kMinCostlyOps = 30;
/// Bound the size of the first sweep's code.
constexpr double kMaxTileOps = 1000;
constexpr int64_t kMaxTileLoads = 16, kMaxSideTaps = 8;
/// A second sweep's tile has enough outputs to interleave their epilogues.
constexpr int64_t kColumnTile = 4;
/// Of the rows of a box, few are then computed twice.
constexpr int64_t kMaxBoxTiles = 8;

/// A square root is one operation, but as slow as many.
static bool takesRoot(Operation *op) {
  APFloat exponent(0.0);
  return isa<math::SqrtOp>(op) ||
         (isa<math::PowFOp>(op) &&
          matchPattern(op->getOperand(1), m_ConstantFloat(&exponent)) &&
          !exponent.isInteger());
}

bool pooling::tryCostlyTerms(Candidate &candidate) {
  const Pool &pool = *candidate.pool;
  SmallVector<unsigned> columnDims = llvm::filter_to_vector(
      llvm::seq<unsigned>(pool.dims.size()),
      [&](unsigned dim) { return isColumnDim(pool, dim); });
  bool areSmall = llvm::all_of(pool.dims, [](const PoolDim &dim) {
    return !dim.isWhole &&
           dim.window.kernel.getConstant().value_or(INT64_MAX) <= kMaxSideTaps;
  });
  double mathOps = countMathOps(pool);
  for (linalg::GenericOp op : {pool.prologue, pool.reduction})
    if (op && containsOp(op, takesRoot))
      mathOps = std::max(mathOps, kMinCostlyOps);
  if (mathOps < kMinCostlyOps || columnDims.size() != 1 || !areSmall ||
      pool.hasTables || !candidate.canDivideWindows() ||
      findLongDim(pool, /*unroll=*/0))
    return false;
  unsigned column = columnDims.front(), last = pool.getLastPooledDim();
  const WindowAxis &rows = candidate.getWindow(column);
  if (rows.kernel.getStatic() <= rows.stride)
    return false;

  Candidate staged = candidate;
  staged.hasTwoSweeps = true;
  staged.unroll = 1;
  const WindowAxis &window = staged.getWindow(last);
  int64_t loads =
      std::min(static_cast<int64_t>(kMaxTileOps / mathOps), kMaxTileLoads);
  if (RowLayout row = staged.getRow(); row.dim == last)
    staged.setEvenTile(last, std::max<int64_t>(loads / 2 / window.stride, 1) *
                                 staged.lanes / row.pixelSize);
  else
    staged.setEvenTile(
        last, std::max<int64_t>(
                  (loads - window.kernel.getStatic()) / window.stride + 1, 2));
  staged.setEvenTile(column, kColumnTile);
  staged.box.assign(pool.dims.size(), 1);
  staged.box[column] = std::min(staged.getNumTiles(column), kMaxBoxTiles);
  if (!llvm::expectedToOptional(
          StagingTile::get(pool, staged.getAttr(), staged.target)))
    return false;
  staged.reason = "the terms are costly, so two sweeps through the stack "
                  "compute each about once";
  candidate = staged;
  return true;
}
