//===- Shuffle.cpp - Build a vector from lanes of others ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Shuffle.h"

#include "Mask.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::pooling;

Value pooling::sliceLanes(ImplicitLocOpBuilder &b, Value vector, int64_t first,
                          int64_t count) {
  return vector::ShuffleOp::create(
      b, vector, vector, llvm::to_vector(llvm::seq(first, first + count)));
}

/// If `mask` is a part of a rotation, makes it the whole one.
static void completeRotation(MutableArrayRef<int64_t> mask) {
  auto lanes = static_cast<int64_t>(mask.size());
  SetVector<int64_t> shifts;
  for (int64_t position : llvm::seq(lanes))
    if (mask[position] != vector::ShuffleOp::kPoisonIndex)
      shifts.insert(llvm::mod(mask[position] - position, lanes));
  if (shifts.size() == 1)
    for (int64_t position : llvm::seq(lanes))
      mask[position] = (position + shifts.front()) % lanes;
}

Value pooling::buildShuffles(ImplicitLocOpBuilder &b, ArrayRef<Lane> wanted) {
  constexpr int64_t kAny = vector::ShuffleOp::kPoisonIndex;
  auto lanes = static_cast<int64_t>(wanted.size());
  SetVector<Value> sources;
  for (Lane lane : wanted)
    if (lane.vector)
      sources.insert(lane.vector);

  // Each shuffle adds the lanes of one more source to those collected so far.
  Value collected = broadcastToLanes(b, sources.front(), lanes);
  SmallVector<int64_t> mask(lanes, kAny);
  auto take = [&](Value source, int64_t firstIndex) {
    for (auto [index, lane] : llvm::zip_equal(mask, wanted))
      if (lane.vector == source)
        index = firstIndex + lane.index;
  };
  take(sources.front(), 0);
  // LLVM 22 never finishes legalising some partial rotations of 64 bytes.
  if (sources.size() == 1 && lanes >= 64 &&
      cast<VectorType>(collected.getType()).getNumElements() == lanes)
    completeRotation(mask);
  if (sources.size() == 1)
    return b.createOrFold<vector::ShuffleOp>(collected, collected, mask);
  for (Value source : llvm::drop_begin(sources)) {
    take(source, cast<VectorType>(collected.getType()).getNumElements());
    collected = vector::ShuffleOp::create(
        b, collected, broadcastToLanes(b, source, lanes), mask);
    for (auto [position, index] : llvm::enumerate(mask))
      if (index != kAny)
        index = static_cast<int64_t>(position);
  }
  return collected;
}
