//===- Regions.cpp - The part of an unpool that one thread owns -----------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Regions.h"

#include "../Builders/Loops.h"
#include "../Match/Neighbours.h"
#include "pooling/Support/LinalgForms.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::pooling;

/// Planes are split until there are about this many regions. It also bounds how
/// often an index is read if indices are in no order.
static constexpr int64_t kWantedRegions = 32;
static constexpr int64_t kMinRegionElements = 8192;
static constexpr int64_t kChunksPerRegion = 16;
/// Fewer elements are not worth waking a thread for.
static constexpr int64_t kMinTaskElements = 32768;

//===----------------------------------------------------------------------===//
// IndexBuilder
//===----------------------------------------------------------------------===//

Value IndexBuilder::constant(int64_t value) {
  return arith::ConstantIndexOp::create(*this, value);
}

Value IndexBuilder::add(Value lhs, Value rhs) {
  return createOrFold<arith::AddIOp>(lhs, rhs);
}

Value IndexBuilder::sub(Value lhs, Value rhs) {
  return createOrFold<arith::SubIOp>(lhs, rhs);
}

Value IndexBuilder::mul(Value lhs, Value rhs) {
  return createOrFold<arith::MulIOp>(lhs, rhs);
}

Value IndexBuilder::min(Value lhs, Value rhs) {
  return createOrFold<arith::MinUIOp>(lhs, rhs);
}

Value IndexBuilder::max(Value lhs, Value rhs) {
  return createOrFold<arith::MaxUIOp>(lhs, rhs);
}

Value IndexBuilder::div(Value lhs, Value rhs) {
  return createOrFold<arith::DivUIOp>(lhs, max(rhs, constant(1)));
}

Value IndexBuilder::ceilDiv(Value lhs, Value rhs) {
  return createOrFold<arith::CeilDivUIOp>(lhs, max(rhs, constant(1)));
}

Value IndexBuilder::isLess(Value lhs, Value rhs) {
  return createOrFold<arith::CmpIOp>(arith::CmpIPredicate::ult, lhs, rhs);
}

Value IndexBuilder::select(Value condition, Value ifTrue, Value ifFalse) {
  return createOrFold<arith::SelectOp>(condition, ifTrue, ifFalse);
}

Value IndexBuilder::product(ArrayRef<Value> factors) {
  Value result = constant(1);
  for (Value factor : factors)
    result = mul(factor, result);
  return result;
}

void IndexBuilder::loop(Value begin, Value end,
                        function_ref<void(Value)> body) {
  if (isZeroInteger(begin) && isOneInteger(end))
    return body(begin);
  auto op = scf::ForOp::create(*this, begin, end, constant(1));
  InsertionGuard guard(*this);
  setInsertionPointToStart(op.getBody());
  body(op.getInductionVar());
}

void IndexBuilder::scalarLoop(Value begin, Value end,
                              function_ref<void(Value)> body) {
  auto never = getAttr<LLVM::LoopVectorizeAttr>(
      /*disable=*/getBoolAttr(true), nullptr, nullptr, nullptr, nullptr,
      nullptr, nullptr);
  loop(begin, end, [&](Value number) {
    if (scf::ForOp op = scf::getForInductionVarOwner(number);
        op && number != begin)
      op->setDiscardableAttr(
          "loop_annotation",
          LLVM::LoopAnnotationAttr::get(getContext(), {}, never, {}, {}, {}, {},
                                        {}, {}, {}, {}, {}, {}, {}, {}, {}));
    body(number);
  });
}

Value IndexBuilder::viewFlat(Value tensor) {
  int64_t rank = cast<ShapedType>(tensor.getType()).getRank();
  if (rank != 1) {
    ReassociationIndices dims = llvm::to_vector(llvm::seq(rank));
    tensor = tensor::CollapseShapeOp::create(*this, tensor, dims);
  }
  // Any stride is accepted, so that no buffer is copied to fit.
  auto type = cast<ShapedType>(tensor.getType());
  auto layout = getAttr<StridedLayoutAttr>(
      ShapedType::kDynamic, ArrayRef<int64_t>{ShapedType::kDynamic});
  return viewAsMemRef(
      *this, tensor,
      MemRefType::get(type.getShape(), type.getElementType(), layout));
}

Value IndexBuilder::reinterpret(Value value, Type type) {
  if (value.getType() == type)
    return value;
  return UnrealizedConversionCastOp::create(*this, type, value).getResult(0);
}

//===----------------------------------------------------------------------===//
// Regions
//===----------------------------------------------------------------------===//

Regions::Regions(IndexBuilder &b, const UnpoolScatter &scatter,
                 ArrayRef<Value> shape)
    : b(b), scatter(scatter), shape(shape),
      indices(b.viewFlat(scatter.indices)) {
  size_t first = *llvm::min_element(scatter.dims), count = scatter.dims.size();
  SmallVector<Value> sourceShape = getValueOrCreateConstantIndexOp(
      b, b.getLoc(), tensor::getMixedSizes(b, b.getLoc(), scatter.indices));
  planes = b.product(shape.take_front(first));
  positions = b.product(shape.slice(first, count));
  channels = b.product(shape.drop_front(first + count));
  sources = b.product(ArrayRef(sourceShape).slice(first, count));

  Value parts =
      b.div(b.mul(positions, channels), b.constant(kMinRegionElements));
  parts = b.min(parts, b.div(b.constant(kWantedRegions), planes));
  // Windows mostly lie side by side. If a cut ran through a row of them, two
  // regions would read its indices, and mispredict whose each one is.
  Value one = b.constant(1), unit = one, step = one;
  for (size_t dim : llvm::reverse(llvm::seq(first, first + count))) {
    Value window = b.max(b.div(shape[dim], sourceShape[dim]), one);
    unit = b.select(b.isLess(one, shape[dim]), b.mul(window, step), unit);
    step = b.mul(step, shape[dim]);
  }
  maxRegionSize = b.min(
      b.mul(b.ceilDiv(b.ceilDiv(positions, parts), unit), unit), positions);
  regionsPerPlane = b.max(b.ceilDiv(positions, maxRegionSize), one);

  Value work = b.add(maxRegionSize, b.div(sources, regionsPerPlane));
  regionsPerTask = getShare(b.mul(work, channels));
  if (!isOneInteger(regionsPerPlane))
    findReachOfChunks();
}

Value Regions::getShare(Value work) {
  return b.ceilDiv(b.constant(kMinTaskElements), work);
}

void Regions::buildTasks(Value count, Value perTask,
                         function_ref<void(Value)> body) {
  Index tasks(b, b.ceilDiv(count, perTask));
  buildParallel(b, tasks, [&](ArrayRef<Index> numbers) {
    Value task = numbers.front().getValue(b);
    Value begin = b.mul(task, perTask);
    b.loop(begin, b.min(b.add(begin, perTask), count), body);
  });
}

Value Regions::readPosition(Value offset) {
  Value index = memref::LoadOp::create(b, indices, offset);
  index = b.reinterpret(index, getSignless(index.getType()));
  if (scatter.hasSignedIndices)
    index = arith::IndexCastOp::create(b, b.getIndexType(), index);
  else
    index = arith::IndexCastUIOp::create(b, b.getIndexType(), index);
  if (llvm::is_sorted(scatter.dims))
    return index;

  // The indices number the dimensions in another order than memory does.
  int64_t last = *llvm::max_element(scatter.dims);
  Value position = b.constant(0), rest = index;
  for (int64_t dim : llvm::reverse(scatter.dims)) {
    Value quotient =
        dim == scatter.dims.front() ? b.constant(0) : b.div(rest, shape[dim]);
    Value coordinate = b.sub(rest, b.mul(quotient, shape[dim]));
    Value stride = b.product(ArrayRef(shape).slice(dim + 1, last - dim));
    position = b.add(position, b.mul(coordinate, stride));
    rest = quotient;
  }
  return b.select(b.isLess(index, positions), position, positions);
}

void Regions::findReachOfChunks() {
  // A plane that turns out to be whole has no chunks.
  Value zero = b.constant(0), one = b.constant(1);
  chunksPerPlane =
      b.select(b.isLess(one, regionsPerPlane),
               b.mul(regionsPerPlane, b.constant(kChunksPerRegion)), zero);
  chunkSize = b.ceilDiv(sources, chunksPerPlane);
  Value chunks = b.mul(planes, chunksPerPlane);
  for (Value *table : {&leastNamed, &greatestNamed})
    *table = memref::AllocOp::create(
        b, ArrayRef<OpFoldResult>(getAsOpFoldResult(chunks)), b.getIndexType());

  Value share = getShare(b.mul(chunkSize, channels));
  buildTasks(chunks, share, [&](Value number) {
    Value plane = b.div(number, chunksPerPlane);
    Value chunk = b.sub(number, b.mul(plane, chunksPerPlane));
    auto getOffset = [&](Value ofChunk) {
      Value source = b.min(b.mul(ofChunk, chunkSize), sources);
      return b.mul(b.add(b.mul(plane, sources), source), channels);
    };
    Value begin = getOffset(chunk), end = getOffset(b.add(chunk, one));
    // Starting at the last position makes its region see every bad index.
    Value last = b.sub(positions, one);
    auto loop = scf::ForOp::create(
        b, begin, end, one, ValueRange{last, zero},
        [&](OpBuilder &, Location, Value offset, ValueRange reach) {
          Value position = readPosition(offset);
          scf::YieldOp::create(b, ValueRange{b.min(reach[0], position),
                                             b.max(reach[1], position)});
        });
    memref::StoreOp::create(b, loop.getResult(0), leastNamed, number);
    memref::StoreOp::create(b, loop.getResult(1), greatestNamed, number);
  });
}

void Regions::skipChunks(OwnedRegion &region, Value plane) {
  Value zero = b.constant(0), one = b.constant(1);
  Value end = b.add(region.begin, region.size);
  auto loop = scf::ForOp::create(
      b, zero, chunksPerPlane, one, ValueRange{chunksPerPlane, zero},
      [&](OpBuilder &, Location, Value chunk, ValueRange range) {
        Value number = b.add(b.mul(plane, chunksPerPlane), chunk);
        Value least = memref::LoadOp::create(b, leastNamed, number);
        Value greatest = memref::LoadOp::create(b, greatestNamed, number);
        Value mayName = arith::AndIOp::create(
            b, b.isLess(least, end),
            b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::uge, greatest,
                                          region.begin));
        scf::YieldOp::create(
            b, ValueRange{b.select(mayName, b.min(range[0], chunk), range[0]),
                          b.select(mayName, b.add(chunk, one), range[1])});
      });
  Value endSource =
      b.select(b.isLess(zero, chunksPerPlane),
               b.min(b.mul(loop.getResult(1), chunkSize), sources), sources);
  Value firstSource = b.min(b.mul(loop.getResult(0), chunkSize), endSource);
  region.endSource = b.add(region.firstSource, endSource);
  region.firstSource = b.add(region.firstSource, firstSource);
}

void Regions::forEach(function_ref<void(const OwnedRegion &)> body) {
  Value regions = b.mul(planes, regionsPerPlane);
  buildTasks(regions, regionsPerTask, [&](Value number) {
    Value plane = b.div(number, regionsPerPlane);
    Value part = b.sub(number, b.mul(plane, regionsPerPlane));
    OwnedRegion region;
    region.begin = b.min(b.mul(part, maxRegionSize), positions);
    region.size = b.min(b.sub(positions, region.begin), maxRegionSize);
    region.offset =
        b.mul(b.add(b.mul(plane, positions), region.begin), channels);
    region.firstSource = b.mul(plane, sources);
    region.endSource = b.add(region.firstSource, sources);
    if (leastNamed)
      skipChunks(region, plane);
    body(region);
  });
}
