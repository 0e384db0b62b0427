//===- Permute.cpp - Shuffle by a vector of indices -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Permute.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::pooling;

// CPUs have permutes for about the elements whose loads they can mask. Narrower
// ones are widened.
bool pooling::canPermute(TargetAttr target, int64_t lanes, int64_t bits) {
  bool hasMaskRegisters = target.hasMaskedLoads(16);
  return lanes > 1 && target.hasMaskedLoads(32) &&
         (hasMaskRegisters || bits <= 32) &&
         lanes * std::max<int64_t>(bits, hasMaskRegisters ? 16 : 32) <=
             target.getVectorBits();
}

// Neither MLIR nor LLVM has an op for this, but back ends know the idiom.
Value pooling::buildPermutes(ImplicitLocOpBuilder &b, ArrayRef<Value> vectors,
                             Value indices) {
  auto type = cast<VectorType>(indices.getType());
  int64_t lanes = type.getNumElements();
  auto getSplat = [&](int64_t value) {
    return createScalarOrSplatConstant(b, b.getLoc(), type, value);
  };
  Value inVector = arith::IndexCastUIOp::create(
      b, type.clone(b.getIndexType()),
      arith::AndIOp::create(b, indices, getSplat(lanes - 1)));
  ValueRange positions = vector::ToElementsOp::create(b, inVector).getResults();

  Value result;
  for (auto [number, source] : llvm::enumerate(vectors)) {
    SmallVector<Value> elements;
    for (Value position : positions)
      elements.push_back(
          vector::ExtractOp::create(b, source, OpFoldResult(position)));
    Value own = vector::FromElementsOp::create(b, source.getType(), elements);
    if (result) {
      Value first = getSplat(static_cast<int64_t>(number) * lanes);
      own = arith::SelectOp::create(
          b,
          arith::CmpIOp::create(b, arith::CmpIPredicate::sge, indices, first),
          own, result);
    }
    result = own;
  }
  return result;
}
