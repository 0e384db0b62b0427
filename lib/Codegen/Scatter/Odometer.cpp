//===- Odometer.cpp - The coordinates of consecutive windows --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Odometer.h"

#include "../Builders/Loops.h"
#include "../Builders/Mask.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace mlir::pooling;

Odometer::Odometer(ImplicitLocOpBuilder &b, ArrayRef<Index> sizes,
                   unsigned firstAxis, Index planeSize, VectorType type)
    : b(b), sizes(sizes), firstAxis(firstAxis), planeSize(std::move(planeSize)),
      type(type), laneNumbers(sizes.size() + 1) {
  // Narrow divisions are faster, and no size above the lanes' makes a change.
  int64_t lanes = type.getNumElements();
  VectorType narrow = type.clone(b.getI32Type());
  auto convert = [&](Value value, Type to) {
    return getValueOrCreateCastToIndexLike(b, b.getLoc(), to, value);
  };
  Value rest = arith::ConstantOp::create(
      b, b.getI32VectorAttr(llvm::to_vector(llvm::seq<int32_t>(lanes))));
  auto widen = [&](Value digit) {
    return type == narrow ? digit : b.createOrFold<arith::ExtUIOp>(type, digit);
  };
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(sizes.size()))) {
    Value size = broadcastToLanes(
        b, convert(min(sizes[dim], lanes).getValue(b), b.getI32Type()), lanes);
    laneNumbers[dim] = widen(b.createOrFold<arith::RemUIOp>(rest, size));
    rest = b.createOrFold<arith::DivUIOp>(rest, size);
    if (dim == firstAxis)
      laneNumbers.back() =
          b.createOrFold<arith::MulIOp>(widen(rest), splat(this->planeSize));
  }
}

Value Odometer::splat(const Index &index) const {
  return broadcastToLanes(b,
                          b.createOrFold<arith::IndexCastOp>(
                              type.getElementType(), index.getValue(b)),
                          type.getNumElements());
}

Odometer::Reading Odometer::broadcast(const Index &number) const {
  // The first digit takes what lies beyond the last window.
  SmallVector<Index> radices{INT64_MAX};
  llvm::append_range(radices, sizes);
  SmallVector<Index> digits = delinearize(b, number, radices);
  Index plane = digits.front();
  for (unsigned dim : llvm::seq(firstAxis))
    plane = plane * sizes[dim] + digits[dim + 1];
  digits.push_back(plane * planeSize);
  return llvm::map_to_vector(llvm::drop_begin(digits),
                             [&](const Index &digit) { return splat(digit); });
}

Odometer::Reading Odometer::countFrom(const Index &number,
                                      const Index &origin) const {
  Reading first = broadcast(number);
  first.back() = b.createOrFold<arith::SubIOp>(first.back(), splat(origin));
  return add(first, laneNumbers);
}

Odometer::Reading Odometer::add(ArrayRef<Value> lhs,
                                ArrayRef<Value> rhs) const {
  Reading sum;
  for (auto [left, right] : llvm::zip_equal(lhs, rhs))
    sum.push_back(b.createOrFold<arith::AddIOp>(left, right));
  Value carry;
  auto addIfCarried = [&](Value &digit, const Index &amount) {
    if (carry)
      digit = arith::SelectOp::create(
          b, carry, arith::AddIOp::create(b, digit, splat(amount)), digit);
  };
  for (unsigned dim : llvm::reverse(llvm::seq<unsigned>(sizes.size()))) {
    if (!sizes[dim].is(1))
      addIfCarried(sum[dim], 1);
    // A digit to which nothing was added stays in range.
    if (!sizes[dim].is(1) && sum[dim] != lhs[dim]) {
      carry = arith::CmpIOp::create(b, arith::CmpIPredicate::uge, sum[dim],
                                    splat(sizes[dim]));
      addIfCarried(sum[dim], 0 - sizes[dim]);
    }
    if (dim == firstAxis)
      addIfCarried(sum.back(), planeSize);
  }
  return sum;
}
