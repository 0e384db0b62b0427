//===- Checks.cpp - Run-time checks of dynamic sizes ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Checks.h"

#include "GenericBuilder.h"
#include "pooling/Dialect/IR/ElementTypes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::pooling;

static Value compare(ImplicitLocOpBuilder &builder,
                     arith::CmpIPredicate predicate, const Index &lhs,
                     const Index &rhs) {
  Value left = lhs.getValue(builder);
  return builder.createOrFold<arith::CmpIOp>(predicate, left,
                                             rhs.getValue(builder));
}

void Checks::require(Value condition, const Twine &problem) const {
  if (!matchPattern(condition, m_One()))
    cf::AssertOp::create(builder, condition,
                         (op->getName().getStringRef() + ": " + problem).str());
}

void Checks::requireAtLeast(const Index &size, const Index &least,
                            const Twine &problem) const {
  require(compare(builder, arith::CmpIPredicate::sge, size, least), problem);
}

void Checks::requireEqual(const Index &lhs, const Index &rhs,
                          const Twine &problem) const {
  require(compare(builder, arith::CmpIPredicate::eq, lhs, rhs), problem);
}

void Checks::requireBroadcastable(const Index &size, const Index &full,
                                  const Twine &problem) const {
  Value isFull = compare(builder, arith::CmpIPredicate::eq, size, full);
  Value isOne = compare(builder, arith::CmpIPredicate::eq, size, 1);
  require(builder.createOrFold<arith::OrIOp>(isFull, isOne), problem);
}

void Checks::requireShape(Value tensor, StringRef name,
                          ArrayRef<Index> shape) const {
  for (auto [dim, size] : llvm::enumerate(getShape(builder, tensor)))
    requireEqual(size, shape[dim],
                 "the size of " + name + " along axis " + Twine(dim) +
                     " does not match the other operands");
}

void Checks::requireIndexable(const Index &positions, Type type) const {
  if (type.isInteger(64))
    return;
  requireAtLeast(
      getIntegerRange(type).second + 1, positions,
      llvm::formatv("the index space has too many positions for {0} indices",
                    type));
}
