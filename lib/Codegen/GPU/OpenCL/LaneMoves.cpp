//===- LaneMoves.cpp - Vector ops that only move lanes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling::opencl;

using Lanes = SmallVector<Lane>;

static int64_t getFirst(ArrayAttr numbers) {
  return cast<IntegerAttr>(numbers[0]).getInt();
}

/// Any lane will do for a position that is poison.
static Lane pickLane(const Lanes &lanes, int64_t position) {
  return lanes[std::clamp<int64_t>(position, 0, llvm::size(lanes) - 1)];
}

/// OpenCL C cannot index a vector, so a dynamic position tries every lane.
static Lanes extract(Emitter &out, vector::ExtractOp op) {
  Lanes lanes = out.getLanes(op.getSource());
  if (op.getNumIndices() == 0)
    return lanes;
  OpFoldResult position = op.getMixedPosition().front();
  if (std::optional<int64_t> known = getConstantIntValue(position))
    return {pickLane(lanes, *known)};
  SmallVector<std::string> scalars = out.getScalars(op.getSource());
  std::string choice;
  for (auto [index, scalar] : llvm::enumerate(llvm::drop_end(scalars)))
    choice +=
        format("{0} == {1} ? {2} : ", out.getIndex(position), index, scalar);
  return {Lane{choice + scalars.back()}};
}

static Lanes insert(Emitter &out, vector::InsertOp op) {
  Lanes inserted = out.getLanes(op.getValueToStore());
  if (op.getNumIndices() == 0)
    return inserted;
  Lanes lanes = out.getLanes(op.getDest());
  OpFoldResult position = op.getMixedPosition().front();
  std::optional<int64_t> known = getConstantIntValue(position);
  for (auto [index, lane, scalar] :
       llvm::enumerate(lanes, out.getScalars(op.getDest()))) {
    if (!known)
      lane = {format("{0} == {1} ? {2} : {3}", out.getIndex(position), index,
                     inserted.front().source, scalar)};
    else if (*known == static_cast<int64_t>(index))
      lane = inserted.front();
  }
  return lanes;
}

static std::optional<Lanes> getResultLanes(Emitter &out, Operation *op) {
  auto concatenate = [&] {
    Lanes lanes;
    for (Value operand : op->getOperands())
      llvm::append_range(lanes, out.getLanes(operand));
    return lanes;
  };
  auto type = dyn_cast<VectorType>(op->getResult(0).getType());
  int64_t count = type ? type.getNumElements() : 1;
  auto permute = [&](function_ref<int64_t(int64_t)> getPosition) {
    Lanes all = concatenate(), lanes;
    for (int64_t index : llvm::seq(count))
      lanes.push_back(pickLane(all, getPosition(index)));
    return lanes;
  };

  using namespace vector;
  return TypeSwitch<Operation *, std::optional<Lanes>>(op)
      .Case<FromElementsOp, ShapeCastOp>(
          [&](Operation *) { return concatenate(); })
      // The source has one lane, or as many as the result.
      .Case([&](BroadcastOp) { return permute([](int64_t i) { return i; }); })
      .Case([&](ShuffleOp shuffle) {
        return permute([&](int64_t i) { return shuffle.getMask()[i]; });
      })
      .Case([&](InterleaveOp) {
        return permute([&](int64_t i) { return i / 2 + i % 2 * (count / 2); });
      })
      .Case([&](ExtractStridedSliceOp slice) {
        int64_t first = getFirst(slice.getOffsets());
        return permute([&](int64_t i) { return first + i; });
      })
      .Case([&](InsertStridedSliceOp slice) {
        Lanes lanes = out.getLanes(slice.getDest());
        llvm::copy(out.getLanes(slice.getValueToStore()),
                   lanes.begin() + getFirst(slice.getOffsets()));
        return lanes;
      })
      .Case([&](ExtractOp extraction) { return extract(out, extraction); })
      .Case([&](InsertOp insertion) { return insert(out, insertion); })
      .Default([](Operation *) { return std::nullopt; });
}

static bool printBitCast(Emitter &out, vector::BitCastOp op) {
  SmallVector<CType, 1> from = out.split(op.getSource().getType());
  SmallVector<CType, 1> to = out.split(op.getType());
  if (from.size() != 1 || to.size() != 1 || from.front().isCondition() ||
      to.front().isCondition())
    return false;
  out.define(op, format("as_{0}({1})", to.front().getName(),
                        out.getScalar(op.getSource())));
  return true;
}

bool pooling::opencl::printLaneMove(Emitter &out, Operation *op) {
  if (auto cast = dyn_cast<vector::BitCastOp>(op))
    return printBitCast(out, cast);
  // These deal the lanes out to their results in turn.
  if (isa<vector::ToElementsOp, vector::DeinterleaveOp>(op)) {
    Lanes all = out.getLanes(op->getOperand(0));
    for (OpResult result : op->getResults()) {
      Lanes lanes;
      for (size_t index = result.getResultNumber(); index < all.size();
           index += op->getNumResults())
        lanes.push_back(all[index]);
      if (!result.use_empty())
        out.defineLanes(result, lanes);
    }
    return true;
  }
  std::optional<Lanes> lanes =
      op->getNumResults() == 1 ? getResultLanes(out, op) : std::nullopt;
  if (lanes)
    out.defineLanes(op->getResult(0), *lanes);
  return lanes.has_value();
}
