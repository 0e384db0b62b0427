//===- Slices.cpp - Reach a slice inside its dense buffer -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Slices.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::pooling;

bool pooling::canLieInside(const BoundPool &whole, unsigned dim, int64_t offset,
                           int64_t size) {
  // Planes, pixels and merged dimensions are each one run of memory.
  if (whole.schedule.getCopyPlanes() || dim > whole.row.dim ||
      (dim > 0 && whole.pool.dims[dim - 1].isMergedIntoNext))
    return false;
  if (dim < whole.row.dim || !whole.target.needsAlignedVectors())
    return true;
  int64_t lanes = whole.schedule.getLanes();
  // A thread loads all the taps of its outputs in as few vectors as it can.
  if (lanes > 1 && whole.windows[dim].stride > 1)
    lanes = whole.target.getVectorBytes();
  return offset % lanes == 0 && size % lanes == 0;
}

static bool isSizeOf(OpFoldResult size, Value tensor, int64_t dim) {
  auto query = dyn_cast<Value>(size)
                   ? cast<Value>(size).getDefiningOp<tensor::DimOp>()
                   : nullptr;
  if (query)
    return query.getSource() == tensor && query.getConstantIndex() == dim;
  return isConstantIntValue(size,
                            cast<ShapedType>(tensor.getType()).getDimSize(dim));
}

std::optional<SmallVector<Index>>
pooling::findShift(const BoundPool &whole, OffsetSizeAndStrideOpInterface slice,
                   Value base) {
  ArrayRef<int64_t> shape = cast<ShapedType>(base.getType()).getShape();
  if (shape.size() != whole.windows.size() || !slice.hasUnitStride())
    return std::nullopt;
  SmallVector<Index> shift;
  for (auto [dim, offset, size] :
       llvm::enumerate(slice.getMixedOffsets(), slice.getMixedSizes())) {
    std::optional<int64_t> begin = getConstantIntValue(offset),
                           length = getConstantIntValue(size);
    bool isWhole =
        begin == 0 && isSizeOf(size, base, static_cast<int64_t>(dim));
    // No check is left to refuse a slice that leaves its tensor.
    if (!isWhole &&
        (!begin || !length || *begin < 0 || *length < 0 ||
         ShapedType::isDynamic(shape[dim]) || *begin > shape[dim] - *length ||
         !canLieInside(whole, dim, *begin, shape[dim])))
      return std::nullopt;
    shift.emplace_back(-*begin);
  }
  return shift;
}
