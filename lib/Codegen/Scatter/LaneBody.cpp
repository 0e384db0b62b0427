//===- LaneBody.cpp - Elementwise ops in a scatter ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "LaneBody.h"

#include "../Match/Neighbours.h"
#include "pooling/Codegen/Match/Pool.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::pooling;

FlatMemRef pooling::viewForLoops(ImplicitLocOpBuilder &b, TargetAttr target,
                                 Value tensor) {
  auto type = cast<ShapedType>(tensor.getType());
  return {
      b, target,
      viewAsMemRef(b, tensor,
                   MemRefType::get(type.getShape(), type.getElementType()))};
}

Value pooling::computeOnLanes(ImplicitLocOpBuilder &b, linalg::GenericOp op,
                              int64_t lanes, ValueRange loops,
                              function_ref<Value(OpOperand &)> read) {
  IRMapping values;
  auto lookUp = [&](Value value) {
    return values.contains(value) ? values.lookup(value)
                                  : castToSignless(b, value);
  };
  for (OpOperand *input : op.getDpsInputOperands())
    if (op.payloadUsesValueFromOperand(input))
      values.map(op.getMatchingBlockArgument(input), read(*input));
  for (Operation &scalar : op.getBody()->without_terminator()) {
    SmallVector<Value> operands =
        llvm::map_to_vector(scalar.getOperands(), lookUp);
    if (auto index = dyn_cast<linalg::IndexOp>(scalar)) {
      values.map(index.getResult(), loops[index.getDim()]);
      continue;
    }
    if (isSignCast(&scalar)) {
      values.map(scalar.getResult(0), operands.front());
      continue;
    }
    int64_t width =
        llvm::any_of(ValueRange(operands).getTypes(), llvm::IsaPred<VectorType>)
            ? lanes
            : 1;
    for (Value &operand : operands)
      operand = broadcastToLanes(b, operand, width);
    Operation *copy = b.clone(scalar, values);
    copy->setOperands(operands);
    for (Value result : copy->getResults())
      result.setType(getLanesType(result.getType(), width));
  }
  return broadcastToLanes(b, lookUp(op.getBody()->back().getOperand(0)), lanes);
}
