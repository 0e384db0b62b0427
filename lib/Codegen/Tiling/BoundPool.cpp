//===- BoundPool.cpp - A pool with its memory -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "BoundPool.h"

using namespace mlir;
using namespace mlir::pooling;

void BoundPool::buildTile(const Tile &tile) const {
  SmallVector<Index> origin;
  SmallVector<int64_t> sizes, firsts, lasts, steps, interior, partial;
  for (auto [dim, range] : llvm::enumerate(tile.ranges)) {
    origin.push_back(range.origin);
    sizes.push_back(range.size);
    firsts.push_back(range.firstOrigin);
    lasts.push_back(range.lastOrigin.value_or(ShapedType::kDynamic));
    steps.push_back(range.alignment);
    if (range.isInterior)
      interior.push_back(static_cast<int64_t>(dim));
    if (range.mayOverrun)
      partial.push_back(static_cast<int64_t>(dim));
  }
  auto getMap = [&](ArrayRef<Index> position, SmallVector<Value> &operands) {
    return position.empty() ? AffineMapAttr()
                            : AffineMapAttr::get(Index::getMap(
                                  b.getContext(), position, operands));
  };
  SmallVector<int64_t> shifted;
  SmallVector<Index> shifts;
  for (const auto &[number, position] : viewShifts) {
    shifted.push_back(number);
    shifts.append(position);
  }
  for (const auto &[number, position] : destinationShifts) {
    shifted.push_back(static_cast<int64_t>(views.size()) + number);
    shifts.append(position);
  }
  SmallVector<Value> originOperands, viewOperands, destinationOperands,
      shiftOperands;
  AffineMapAttr shiftMap = getMap(shifts, shiftOperands);
  AffineMapAttr originMap = getMap(origin, originOperands);
  AffineMapAttr viewMap = getMap(viewOrigin, viewOperands);
  AffineMapAttr destinationMap = getMap(destinationOrigin, destinationOperands);
  TileOp::create(b, pool.getLastOp().getResults(), originOperands, inputs,
                 views, viewOperands, destinations, destinationOperands,
                 shiftOperands, originMap.getValue(), sizes, row.dim,
                 row.pixelSize, firsts, lasts, steps, interior, partial,
                 viewMap, destinationMap, shifted, shiftMap);
}
