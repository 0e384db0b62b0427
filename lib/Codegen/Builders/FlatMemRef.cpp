//===- FlatMemRef.cpp - Scalar and vector accesses ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "FlatMemRef.h"

#include "Loops.h"
#include "Shuffle.h"

#include "pooling/Codegen/Match/Pool.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

static Value flatten(ImplicitLocOpBuilder &b, Value memref) {
  if (auto shaped = memref.getDefiningOp<memref::ReinterpretCastOp>();
      shaped && shaped.getSource().getDefiningOp<memref::AllocaOp>())
    memref = shaped.getSource();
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

static SmallVector<Index> getSizes(ImplicitLocOpBuilder &b, Value memref) {
  return llvm::map_to_vector(memref::getMixedSizes(b, b.getLoc(), memref),
                             [&](OpFoldResult size) { return Index(b, size); });
}

FlatMemRef::FlatMemRef(ImplicitLocOpBuilder &b, TargetAttr target, Value memref)
    : FlatMemRef(b, target, memref, getSizes(b, memref)) {}

FlatMemRef::FlatMemRef(ImplicitLocOpBuilder &b, TargetAttr target, Value memref,
                       ArrayRef<Index> sizes)
    : b(b), target(target), sizes(sizes), strides(sizes.size()) {
  auto type = cast<MemRefType>(memref.getType());
  if (type.getLayout().isIdentity()) {
    flat = flatten(b, memref);
    for (auto [size, stride] : llvm::reverse(llvm::zip_equal(sizes, strides))) {
      stride = numElements;
      numElements = Index(b, (numElements * size).getFoldResult(b));
    }
    return;
  }

  auto layout = memref::ExtractStridedMetadataOp::create(b, memref);
  for (auto [size, stride, given] :
       llvm::zip_equal(sizes, strides, layout.getConstifiedMixedStrides())) {
    // MLIR cannot parse one of several results as an affine symbol, so the
    // maximum also gives the stride an op of its own.
    stride = max(Index(b, given), 0);
    numElements = numElements + (size - 1) * stride;
  }
  OpFoldResult length = max(numElements, 0).getFoldResult(b);
  numElements = Index(b, length);
  flat = memref::ReinterpretCastOp::create(
      b, layout.getBaseBuffer(), layout.getOffset(), ArrayRef(length),
      ArrayRef<OpFoldResult>(b.getIndexAttr(1)));
}

FlatMemRef FlatMemRef::movedTo(ArrayRef<Index> origin) const {
  FlatMemRef moved = *this;
  moved.base = 0 - getOffset(origin);
  return moved;
}

Type FlatMemRef::getElementType() const {
  return getSignless(getElementTypeOrSelf(flat));
}

llvm::MaybeAlign FlatMemRef::getAlignment(Type type) const {
  // A launch cannot ask for aligned shared memory; only its kernel can, later.
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || !target.needsAlignedVectors() ||
      gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(
          cast<MemRefType>(flat.getType())))
    return {};
  return llvm::Align(llvm::MinAlign(
      vector.getNumElements() * getBitWidth(vector.getElementType()) / 8,
      target.getVectorBytes()));
}

Index FlatMemRef::getOffset(ArrayRef<Index> position) const {
  Index offset = base;
  for (auto [coordinate, stride] : llvm::zip_equal(position, strides))
    offset = offset + coordinate * stride;
  return offset;
}

Index FlatMemRef::getLaneOffset(ArrayRef<Coordinate> position) const {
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

Value FlatMemRef::choose(Value condition, Type type,
                         function_ref<Value()> build,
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
Value FlatMemRef::loadClipped(const Index &offset, VectorType type) const {
  int64_t lanes = type.getNumElements();
  auto addLane = [&](const Index &lane, ArrayRef<Value> vector) {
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

Value FlatMemRef::load(const Index &offset, int64_t lanes, Mask mask) const {
  Type type = getLanesType(getElementType(), lanes);
  auto vectorType = dyn_cast<VectorType>(type);
  if (vectorType && mask.perLane) {
    if (!target.hasMaskedLoads(getBitWidth(getElementType())) &&
        !matchPattern(mask.perLane, m_Constant()))
      return loadClipped(offset, vectorType);
    Value conditions = getLaneConditions(b, mask, vectorType);
    Value zero = castSign(b, getStoredType(lanes), getZero(b, type));
    return castSign(
        b, type,
        vector::MaskedLoadOp::create(b, cast<VectorType>(zero.getType()), flat,
                                     offset.getValue(b), conditions, zero));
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
  return castSign(b, type, loadPlain(offset, lanes));
}

Value FlatMemRef::loadPlain(const Index &offset, int64_t lanes) const {
  auto type = dyn_cast<VectorType>(getStoredType(lanes));
  llvm::MaybeAlign alignment = getAlignment(getStoredType(lanes));
  SmallVector<Value> operands;
  AffineMap map = Index::getMap(b.getContext(), offset, operands);
  // An affine access cannot state its alignment.
  bool isAffine = areAffineOperands(operands) && !alignment;
  if (isAffine && type)
    return affine::AffineVectorLoadOp::create(b, type, flat, map, operands);
  if (isAffine)
    return affine::AffineLoadOp::create(b, flat, map, operands);
  if (type)
    return vector::LoadOp::create(b, type, flat, offset.getValue(b),
                                  /*nontemporal=*/false, alignment);
  return memref::LoadOp::create(b, flat, offset.getValue(b));
}

Value FlatMemRef::gather(Value offsets, Mask mask) const {
  VectorType type = cast<VectorType>(offsets.getType()).clone(getElementType());
  Value conditions = getLaneConditions(b, mask, type);
  Value zero =
      castSign(b, getStoredType(type.getNumElements()), getZero(b, type));
  return castSign(b, type,
                  vector::GatherOp::create(b, cast<VectorType>(zero.getType()),
                                           flat, Index(0).getValue(b), offsets,
                                           conditions, zero));
}

Value FlatMemRef::gatherNear(const Index &offset, ArrayRef<int64_t> steps,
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

void FlatMemRef::prefetch(const Index &offset, int64_t count) const {
  int64_t line = llvm::divideCeilSigned(target.getCacheLine() * 8,
                                        getBitWidth(getElementType()));
  for (int64_t next = 0; next < count; next += line)
    memref::PrefetchOp::create(b, flat, (offset + next).getValue(b),
                               /*isWrite=*/false,
                               /*localityHint=*/3, /*isDataCache=*/true);
}

void FlatMemRef::store(Value value, const Index &offset) const {
  SmallVector<Value> operands;
  AffineMap map = Index::getMap(b.getContext(), offset, operands);
  auto type = dyn_cast<VectorType>(value.getType());
  Type element = getElementTypeOrSelf(flat);
  value = castSign(b, type ? type.clone(element) : element, value);
  llvm::MaybeAlign alignment = getAlignment(value.getType());
  bool isAffine = areAffineOperands(operands) && !alignment;
  if (isAffine && type)
    affine::AffineVectorStoreOp::create(b, value, flat, map, operands);
  else if (isAffine)
    affine::AffineStoreOp::create(b, value, flat, map, operands);
  else if (type)
    vector::StoreOp::create(b, value, flat, offset.getValue(b),
                            /*nontemporal=*/false, alignment);
  else
    memref::StoreOp::create(b, value, flat, offset.getValue(b));
}

void FlatMemRef::store(Value value, const Index &offset,
                       const Index &count) const {
  auto type = dyn_cast<VectorType>(value.getType());
  if (!type || count.is(type.getNumElements()))
    return store(value, offset);

  int64_t lanes = type.getNumElements();
  // A few plain stores are no slower than one with a constant mask.
  if (std::optional<int64_t> known = count.getConstant()) {
    auto width = static_cast<int64_t>(llvm::bit_floor<uint64_t>(*known));
    for (int64_t begin = 0; begin < *known; begin += width) {
      int64_t first = std::min(begin, *known - width);
      store(sliceLanes(b, value, first, width), offset + first);
    }
    return;
  }
  unsigned bits = getBitWidth(getElementType());
  if (target.getMaskedStore()) {
    vector::MaskedStoreOp::create(b, flat, offset.getValue(b),
                                  buildFirstLanes(b, count, lanes, bits),
                                  castSign(b, getStoredType(lanes), value));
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
