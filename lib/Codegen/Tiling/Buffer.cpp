//===- Buffer.cpp - Scalar and vector accesses to a tensor ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Buffer.h"

#include "Loops.h"
#include "Shuffle.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::pooling;

Type pooling::getLanesType(Type element, int64_t lanes) {
  return lanes == 1 ? element : VectorType::get(lanes, element);
}

Value pooling::broadcastToLanes(ImplicitLocOpBuilder &b, Value value,
                                int64_t lanes) {
  if (lanes == 1 || isa<VectorType>(value.getType()))
    return value;
  return b.createOrFold<vector::BroadcastOp>(
      getLanesType(value.getType(), lanes), value);
}

Mask Mask::narrow(ImplicitLocOpBuilder &b, Value condition) const {
  if (condition && isa<VectorType>(condition.getType()))
    return {uniform, buildAnd(b, perLane, condition)};
  return {buildAnd(b, uniform, condition), perLane};
}

Value Mask::select(ImplicitLocOpBuilder &b, Value inside, Value outside) const {
  for (Value condition : {perLane, uniform})
    if (condition)
      inside = arith::SelectOp::create(b, condition, inside, outside);
  return inside;
}

static Value flatten(ImplicitLocOpBuilder &b, Value memref) {
  int64_t rank = cast<MemRefType>(memref.getType()).getRank();
  if (rank == 1)
    return memref;
  if (rank == 0)
    return memref::ExpandShapeOp::create(b, ArrayRef<int64_t>{1}, memref,
                                         ArrayRef<ReassociationIndices>());
  // The type that upstream infers from sizes 0 and dynamic does not verify.
  auto type = cast<MemRefType>(memref.getType());
  int64_t size =
      type.hasStaticShape() ? type.getNumElements() : ShapedType::kDynamic;
  auto flatType = MemRefType::get(size, type.getElementType(), AffineMap(),
                                  type.getMemorySpace());
  return memref::CollapseShapeOp::create(
      b, flatType, memref, ArrayRef{llvm::to_vector<2>(llvm::seq(rank))});
}

Buffer::Buffer(ImplicitLocOpBuilder &b, Value memref, ArrayRef<Index> sizes)
    : b(b), flat(flatten(b, memref)), sizes(sizes), strides(sizes.size()) {
  for (auto [size, stride] : llvm::reverse(llvm::zip_equal(sizes, strides))) {
    stride = numElements;
    numElements = Index(b, (numElements * size).getFoldResult(b));
  }
}

Buffer Buffer::movedTo(ArrayRef<Index> origin) const {
  Buffer moved = *this;
  moved.base = 0 - getOffset(origin);
  return moved;
}

Buffer Buffer::withPartIn(const Buffer &storage, const Index &first) const {
  Buffer part = *this;
  part.flat = storage.flat;
  part.numElements = storage.numElements;
  part.base = 0 - first;
  return part;
}

Index Buffer::getOffset(ArrayRef<Index> position) const {
  Index offset = base;
  for (auto [coordinate, stride] : llvm::zip_equal(position, strides))
    offset = offset + coordinate * stride;
  return offset;
}

/// Returns `mask` as one condition for each lane of `type`.
static Value getLaneConditions(ImplicitLocOpBuilder &b, Mask mask,
                               VectorType type) {
  Value all = mask.uniform ? mask.uniform
                           : arith::ConstantOp::create(b, b.getBoolAttr(true));
  return buildAnd(b, broadcastToLanes(b, all, type.getNumElements()),
                  mask.perLane);
}

Value Buffer::load(const Index &offset, int64_t lanes, Mask mask) const {
  Type type = getLanesType(getElementType(), lanes);
  auto vectorType = dyn_cast<VectorType>(type);
  if (vectorType && mask.perLane) {
    Value conditions = getLaneConditions(b, mask, vectorType);
    Value zero = arith::ConstantOp::create(b, b.getZeroAttr(type));
    return vector::MaskedLoadOp::create(b, vectorType, flat, offset.getValue(b),
                                        conditions, zero);
  }

  Index safe = offset;
  if (mask.uniform || mask.perLane) {
    Value wanted = offset.getValue(b);
    Value last = (numElements - lanes).getValue(b);
    safe = Index(b, b.createOrFold<arith::MinUIOp>(wanted, last));
  }
  SmallVector<Value> operands;
  AffineMap map = Index::getMap(b.getContext(), safe, operands);
  if (areAffineOperands(operands) && vectorType)
    return affine::AffineVectorLoadOp::create(b, vectorType, flat, map,
                                              operands);
  if (areAffineOperands(operands))
    return affine::AffineLoadOp::create(b, flat, map, operands);
  if (vectorType)
    return vector::LoadOp::create(b, vectorType, flat, safe.getValue(b));
  return memref::LoadOp::create(b, flat, safe.getValue(b));
}

Value Buffer::gather(Value offsets, Mask mask) const {
  VectorType type = cast<VectorType>(offsets.getType()).clone(getElementType());
  Value conditions = getLaneConditions(b, mask, type);
  Value zero = arith::ConstantOp::create(b, b.getZeroAttr(type));
  return vector::GatherOp::create(b, type, flat, Index(0).getValue(b), offsets,
                                  conditions, zero);
}

Value Buffer::gatherFromRow(const Index &offset, ArrayRef<int64_t> columns,
                            Mask mask) const {
  auto lanes = static_cast<int64_t>(columns.size());
  int64_t rowSize = sizes.back().getStatic();
  int64_t width = llvm::bit_floor<uint64_t>(std::min(lanes, rowSize));
  // Any mask may be what keeps the row itself in bounds.
  Mask rowMask{mask.uniform ? mask.uniform : mask.perLane, /*perLane=*/{}};
  SmallVector<Lane> wanted;
  Value chunk;
  int64_t begin = 0;
  for (int64_t column : columns) {
    // Only a lane that is masked off lies outside the row.
    column = std::clamp<int64_t>(column, 0, rowSize - 1);
    if (!chunk || column < begin || column >= begin + width) {
      begin = std::min(column, rowSize - width);
      chunk = load(offset + begin, width, rowMask);
    }
    wanted.push_back({chunk, column - begin});
  }
  return buildShuffles(b, wanted);
}

void Buffer::prefetch(const Index &offset) const {
  memref::PrefetchOp::create(b, flat, offset.getValue(b), /*isWrite=*/false,
                             /*localityHint=*/3, /*isDataCache=*/true);
}

void Buffer::store(Value value, const Index &offset) const {
  SmallVector<Value> operands;
  AffineMap map = Index::getMap(b.getContext(), offset, operands);
  bool isVector = isa<VectorType>(value.getType());
  if (areAffineOperands(operands) && isVector)
    affine::AffineVectorStoreOp::create(b, value, flat, map, operands);
  else if (areAffineOperands(operands))
    affine::AffineStoreOp::create(b, value, flat, map, operands);
  else if (isVector)
    vector::StoreOp::create(b, value, flat, offset.getValue(b));
  else
    memref::StoreOp::create(b, value, flat, offset.getValue(b));
}
