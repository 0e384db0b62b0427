//===- Sums.cpp - The sums that a task is adding to -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Sums.h"

#include "../Builders/Loops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::pooling;

/// The bound on a sum's error allows one chain of this many terms.
static constexpr double kMaxPlainTerms = 32;

bool Sums::arePlain(double maxTerms) { return maxTerms <= kMaxPlainTerms; }

Value pooling::createTaskScratch(ImplicitLocOpBuilder &b, int64_t size,
                                 Type type) {
  auto op = memref::AllocaOp::create(b, MemRefType::get(size, type));
  op->setDiscardableAttr(kScratchAttrName, b.getUnitAttr());
  return op;
}

/// `size` is at least 2.
static Index roundUpToPowerOfTwo(ImplicitLocOpBuilder &b, const Index &size) {
  if (std::optional<int64_t> known = size.getConstant())
    return static_cast<int64_t>(llvm::bit_ceil<uint64_t>(*known));
  Value below =
      arith::IndexCastOp::create(b, b.getI64Type(), (size - 1).getValue(b));
  Value mask =
      arith::ShRUIOp::create(b, arith::ConstantIntOp::create(b, -1, 64),
                             math::CountLeadingZerosOp::create(b, below));
  return Index(b, arith::IndexCastOp::create(b, b.getIndexType(), mask)
                      .getResult()) +
         1;
}

Sums::Sums(ImplicitLocOpBuilder &b, TargetAttr target, Type type,
           double maxTerms, const Index &size, const Index &numTasks,
           int64_t lanes)
    : b(b), target(target), type(type),
      storedType(arePlain(maxTerms) ? type : b.getF64Type()),
      isCompensated(!arePlain(maxTerms) && type.isF64()), lanes(lanes),
      slots(roundUpToPowerOfTwo(b, max(size, lanes))),
      length(slots * (isCompensated ? 2 : 1)) {
  if (length.getConstant().value_or(INT64_MAX) >
      target.getScratchBytes() * 8 / storedType.getIntOrFloatBitWidth())
    workspace = memref::AllocOp::create(
        b, ArrayRef((numTasks * length).getFoldResult(b)), storedType);
}

void Sums::startTask(const Index &task) {
  if (areInPlace())
    return;
  buffer.emplace(b, target,
                 workspace
                     ? workspace
                     : createTaskScratch(b, length.getStatic(), storedType));
  start = workspace ? task * length : 0;
  Value zeros = arith::ConstantOp::create(
      b, b.getZeroAttr(getLanesType(storedType, lanes)));
  buildLoop(b, Index(0), floorDiv(length, lanes), [&](const Index &vector) {
    buffer->store(zeros, start + vector * lanes);
  });
}

void Sums::startBand(const Index &origin) {
  if (areInPlace())
    start = origin;
}

Value Sums::getSlot(Value position) const {
  if (areInPlace())
    return position;
  Value mask = getValueOrCreateCastToIndexLike(
      b, b.getLoc(), getElementTypeOrSelf(position), (slots - 1).getValue(b));
  if (isa<VectorType>(position.getType()))
    mask = broadcastToLanes(b, mask, lanes);
  return b.createOrFold<arith::AndIOp>(position, mask);
}

Value Sums::prepare(Value values) const {
  if (!hasOneTerm)
    return values;
  // A sum starts from 0, and so is never -0.
  auto wide = cast<VectorType>(values.getType());
  values = arith::AddFOp::create(
      b, values, arith::ConstantOp::create(b, b.getZeroAttr(wide)));
  return wide.getElementType() == type
             ? values
             : arith::TruncFOp::create(b, wide.clone(type), values);
}

void Sums::add(const Index &slot, Value term) const {
  if (hasOneTerm)
    return buffer->store(term, start + slot);
  term = convertScalarToDtype(b, b.getLoc(), term, storedType,
                              /*isUnsignedCast=*/false);
  Value old = buffer->load(start + slot, /*lanes=*/1);
  Value sum = arith::AddFOp::create(b, old, term);
  buffer->store(sum, start + slot);
  if (!isCompensated)
    return;
  // Knuth's two-sum gives the exact error of that addition.
  Value ofTerm = arith::SubFOp::create(b, sum, old);
  Value ofOld = arith::SubFOp::create(b, sum, ofTerm);
  Value oldError = arith::SubFOp::create(b, old, ofOld);
  Value error = arith::AddFOp::create(b, oldError,
                                      arith::SubFOp::create(b, term, ofTerm));
  Index offset = start + slots + slot;
  buffer->store(
      arith::AddFOp::create(b, buffer->load(offset, /*lanes=*/1), error),
      offset);
}

Value Sums::exchangeForZeros(const Index &slot) const {
  Value old = buffer->load(start + slot, lanes);
  buffer->store(arith::ConstantOp::create(b, b.getZeroAttr(old.getType())),
                start + slot);
  return old;
}

Value Sums::take(const Index &position) const {
  Index slot(b, getSlot(position.getValue(b)));
  Value sum = exchangeForZeros(slot);
  if (storedType != type)
    return arith::TruncFOp::create(b, getLanesType(type, lanes), sum);
  if (!isCompensated)
    return sum;
  // The error of an infinite sum is NaN.
  Value error = exchangeForZeros(slots + slot);
  Value isNaN =
      arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, error, error);
  return arith::SelectOp::create(b, isNaN, sum,
                                 arith::AddFOp::create(b, sum, error));
}
