//===- TileContext.cpp - A pool and the memory of a tile ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TileContext.h"

using namespace mlir;
using namespace mlir::pooling;

TileContext TileContext::withLoops(int64_t lanes, LaneUse use) const {
  TileContext looped = *this;
  looped.schedule = schedule.withLoops(lanes, use);
  looped.longDim.reset();
  looped.defersNaN = looped.mayReadPastRow = false;
  return looped;
}

SmallVector<Coordinate> TileContext::spread(ArrayRef<Index> origin,
                                            int64_t offset, int64_t lanes,
                                            int64_t count) const {
  SmallVector<Coordinate> position = llvm::map_to_vector(
      origin, [](const Index &first) { return Coordinate{first}; });
  for (int64_t lane : llvm::seq(lanes)) {
    int64_t element = offset + std::min(lane, count - 1);
    position[row.dim].steps.push_back(
        llvm::divideFloorSigned(element, row.pixelSize));
    if (row.pixelSize > 1)
      position[row.dim + 1].steps.push_back(llvm::mod(element, row.pixelSize));
  }
  for (Coordinate &coordinate : position)
    if (llvm::all_equal(coordinate.steps))
      coordinate = {coordinate.getFirstLane()};
  return position;
}

SmallVector<Coordinate>
TileContext::getLoops(ArrayRef<Coordinate> output) const {
  SmallVector<Coordinate> loops(
      linalg::GenericOp(pool.reduction).getNumLoops());
  for (auto [dim, coordinate] : llvm::zip_equal(pool.dims, output))
    if (dim.outputLoop)
      loops[*dim.outputLoop] = coordinate;
  return loops;
}
