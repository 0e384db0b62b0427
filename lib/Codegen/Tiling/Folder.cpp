//===- Folder.cpp - Apply a pool's combiner -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Folder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::pooling;

Folder::Folder(const Kernel &kernel)
    : b(kernel.b), combiner(*kernel.pool.combiner),
      accumulatorType(combiner.term.getType()), partialType(accumulatorType) {
  // CPUs cannot compare 16-bit floats. Widening once is exact for max and min.
  if (!kernel.schedule.isCuda() && isIdempotent() &&
      isa<Float16Type, BFloat16Type>(accumulatorType))
    partialType = b.getF32Type();
}

Value Folder::combine(Value lhs, Value rhs) const {
  if (!lhs || !rhs)
    return lhs ? lhs : rhs;
  // A fresh op, since reordering voids promises such as `nsw`.
  OperationState state(b.getLoc(), combiner.op->getName(), {lhs, rhs},
                       lhs.getType());
  if (isIdempotent() && isa<FloatType>(partialType))
    state.addAttribute("fastmath", b.getAttr<arith::FastMathFlagsAttr>(
                                       arith::FastMathFlags::nsz));
  return static_cast<OpBuilder &>(b).create(state)->getResult(0);
}

Value Folder::materialize(Value partial, int64_t lanes) const {
  if (!partial)
    partial = toPartial(arith::ConstantOp::create(b, combiner.identity));
  return broadcastToLanes(b, partial, lanes);
}

Value Folder::combineLanes(Value partial) const {
  auto type = dyn_cast<VectorType>(partial.getType());
  if (!type)
    return partial;
  // Halving spells the order out, which `vector.reduction` leaves open.
  for (int64_t half = type.getNumElements() / 2; half > 0; half /= 2) {
    auto slice = [&](int64_t begin) -> Value {
      return vector::ShuffleOp::create(
          b, partial, partial, llvm::to_vector(llvm::seq(begin, begin + half)));
    };
    Value low = slice(0);
    partial = combine(low, slice(half));
  }
  return vector::ExtractOp::create(b, partial, int64_t{0});
}

static Type withElementType(Value value, Type element) {
  auto type = dyn_cast<VectorType>(value.getType());
  return type ? type.clone(element) : element;
}

Value Folder::toPartial(Value term) const {
  if (partialType == accumulatorType)
    return term;
  return b.createOrFold<arith::ExtFOp>(withElementType(term, partialType),
                                       term);
}

Value Folder::fromPartial(Value partial) const {
  if (partialType == accumulatorType)
    return partial;
  return b.createOrFold<arith::TruncFOp>(
      withElementType(partial, accumulatorType), partial);
}
