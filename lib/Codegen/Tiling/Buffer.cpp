//===- Buffer.cpp - Scalar and vector accesses to a tensor ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Buffer.h"

#include "Loops.h"
#include "Shuffle.h"

#include "pooling/Codegen/Analysis/ScheduleCheck.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

constexpr int64_t kMaskedStoreBits = 512;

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

Index Buffer::getLaneOffset(ArrayRef<Coordinate> position) const {
  return getOffset(
      llvm::map_to_vector(position, std::mem_fn(&Coordinate::getFirstLane)));
}

/// Returns `mask` as one condition for each lane of `type`.
static Value getLaneConditions(ImplicitLocOpBuilder &b, Mask mask,
                               VectorType type) {
  Value all = mask.uniform ? mask.uniform
                           : arith::ConstantOp::create(b, b.getBoolAttr(true));
  return buildAnd(b, broadcastToLanes(b, all, type.getNumElements()),
                  mask.perLane);
}

Value Buffer::choose(Value condition, Type type, function_ref<Value()> build,
                     function_ref<Value()> orElse) const {
  if (!condition)
    return build();
  auto branch = scf::IfOp::create(b, type, condition, /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(b, build());
  b.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(b, orElse());
  return branch.getResult(0);
}

static Value getZero(ImplicitLocOpBuilder &b, Type type) {
  return arith::ConstantOp::create(b, b.getZeroAttr(type));
}

/// Loads the lanes that lie in the buffer. All do, except at its very ends.
Value Buffer::loadClipped(const Index &offset, VectorType type) const {
  int64_t lanes = type.getNumElements();
  auto addLane = [&](const Index &lane, ValueRange vector) {
    Value element = load(offset + lane, /*lanes=*/1);
    return SmallVector<Value>{
        vector::InsertOp::create(b, element, vector[0], lane.getFoldResult(b))};
  };
  return choose(
      buildAnd(b, buildIsLess(b, -1, offset),
               buildIsLess(b, offset + lanes - 1, numElements)),
      type, [&] { return load(offset, lanes); },
      [&] {
        return buildLoop(b, {0, 0 - offset}, {lanes, numElements - offset},
                         /*step=*/1, getZero(b, type), addLane)[0];
      });
}

Value Buffer::load(const Index &offset, int64_t lanes, Mask mask) const {
  Type type = getLanesType(getElementType(), lanes);
  auto vectorType = dyn_cast<VectorType>(type);
  if (vectorType && mask.perLane) {
    if (!hasCheapMasks(getElementType(), lanes) &&
        !matchPattern(mask.perLane, m_Constant()))
      return loadClipped(offset, vectorType);
    Value conditions = getLaneConditions(b, mask, vectorType);
    Value zero = getZero(b, type);
    return vector::MaskedLoadOp::create(b, vectorType, flat, offset.getValue(b),
                                        conditions, zero);
  }

  if (mask.uniform || mask.perLane) {
    auto loadInside = [&] {
      Value wanted = offset.getValue(b);
      Value last = (numElements - lanes).getValue(b);
      return load({b, b.createOrFold<arith::MinUIOp>(wanted, last)}, lanes);
    };
    return choose(buildIsLess(b, lanes - 1, numElements), type, loadInside,
                  [&] { return getZero(b, type); });
  }
  SmallVector<Value> operands;
  AffineMap map = Index::getMap(b.getContext(), offset, operands);
  if (areAffineOperands(operands) && vectorType)
    return affine::AffineVectorLoadOp::create(b, vectorType, flat, map,
                                              operands);
  if (areAffineOperands(operands))
    return affine::AffineLoadOp::create(b, flat, map, operands);
  if (vectorType)
    return vector::LoadOp::create(b, vectorType, flat, offset.getValue(b));
  return memref::LoadOp::create(b, flat, offset.getValue(b));
}

Value Buffer::gather(Value offsets, Mask mask) const {
  VectorType type = cast<VectorType>(offsets.getType()).clone(getElementType());
  Value conditions = getLaneConditions(b, mask, type);
  Value zero = getZero(b, type);
  return vector::GatherOp::create(b, type, flat, Index(0).getValue(b), offsets,
                                  conditions, zero);
}

Value Buffer::gatherNear(const Index &offset, ArrayRef<int64_t> steps,
                         Mask mask) const {
  int64_t first = *llvm::min_element(steps),
          end = *llvm::max_element(steps) + 1;
  auto width = static_cast<int64_t>(
      llvm::bit_floor(std::min<uint64_t>(steps.size(), end - first)));
  // Any mask may be what keeps `offset` itself in bounds.
  Mask whole{mask.uniform ? mask.uniform : mask.perLane, /*perLane=*/{}};
  SmallVector<Lane> wanted;
  Value chunk;
  int64_t begin = 0;
  for (int64_t step : steps) {
    if (!chunk || step < begin || step >= begin + width) {
      begin = std::min(step, end - width);
      chunk = load(offset + begin, width, whole);
    }
    wanted.push_back({chunk, step - begin});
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

void Buffer::store(Value value, const Index &offset, const Index &count) const {
  auto type = dyn_cast<VectorType>(value.getType());
  if (!type || count.is(type.getNumElements()))
    return store(value, offset);

  int64_t lanes = type.getNumElements();
  // Before AVX-512, a few plain stores are faster than one with a mask.
  if (std::optional<int64_t> known = count.getConstant()) {
    auto width = static_cast<int64_t>(llvm::bit_floor<uint64_t>(*known));
    for (int64_t begin = 0; begin < *known; begin += width) {
      int64_t first = std::min(begin, *known - width);
      store(sliceLanes(b, value, first, width), offset + first);
    }
    return;
  }
  unsigned bits = getBitWidth(getElementType());
  if (lanes * bits >= kMaskedStoreBits) {
    vector::MaskedStoreOp::create(b, flat, offset.getValue(b),
                                  buildFirstLanes(b, count, lanes, bits),
                                  value);
    return;
  }

  // Each bit of the count stores the lower half of what is left, or not.
  Value number = count.getValue(b), next = offset.getValue(b);
  for (int64_t width = lanes / 2; width > 0; width /= 2) {
    Value low = sliceLanes(b, value, 0, width),
          high = sliceLanes(b, value, width, width);
    Value bit = b.createOrFold<arith::AndIOp>(number, Index(width).getValue(b));
    auto branch =
        scf::IfOp::create(b, TypeRange{low.getType(), next.getType()},
                          arith::CmpIOp::create(b, arith::CmpIPredicate::eq,
                                                bit, Index(0).getValue(b)),
                          /*withElseRegion=*/true);
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(b, ValueRange{low, next});
    b.setInsertionPointToStart(branch.elseBlock());
    store(low, Index(b, next));
    scf::YieldOp::create(
        b, ValueRange{high, (Index(b, next) + width).getValue(b)});
    value = branch.getResult(0);
    next = branch.getResult(1);
  }
}
