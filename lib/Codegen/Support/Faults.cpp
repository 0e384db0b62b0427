//===- Faults.cpp - Accesses and divisions that may fault -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Support/Faults.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

using namespace mlir;
using namespace mlir::pooling;

/// Returns the values that the integer `value` may take, going by the last
/// `depth` ops that compute it.
static ConstantIntRanges getRange(Value value, unsigned depth = 6) {
  unsigned width = ConstantIntRanges::getStorageBitwidth(value.getType());
  ConstantIntRanges range = ConstantIntRanges::maxRange(width);
  if (auto index = value.getDefiningOp<linalg::IndexOp>()) {
    int64_t size = index->getParentOfType<linalg::LinalgOp>()
                       .getStaticLoopRanges()[index.getDim()];
    return size > 0 ? ConstantIntRanges::fromUnsigned(APInt(width, 0),
                                                      APInt(width, size - 1))
                    : range;
  }
  auto op = value.getDefiningOp<InferIntRangeInterface>();
  if (!op || depth == 0 || !isa<arith::ArithDialect>(op->getDialect()) ||
      !llvm::all_of(op->getOperandTypes(),
                    [](Type type) { return type.isIntOrIndex(); }))
    return range;
  // Upstream assumes that such an op keeps its promise not to overflow.
  if (auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(*op);
      flags && (flags.hasNoSignedWrap() || flags.hasNoUnsignedWrap()))
    return range;
  op.inferResultRanges(
      llvm::map_to_vector(
          op->getOperands(),
          [&](Value operand) { return getRange(operand, depth - 1); }),
      [&](Value, const ConstantIntRanges &inferred) { range = inferred; });
  return range;
}

bool pooling::isKnownBelow(Value index, int64_t size) {
  return ShapedType::isStatic(size) && getRange(index).umax().ult(size);
}

bool pooling::isPlainIndex(tensor::ExtractOp read, Value index) {
  return isa<linalg::LinalgOp>(read->getParentOp()) &&
         (index.getDefiningOp<linalg::IndexOp>() || getConstantIntValue(index));
}

static bool isSignedDivision(Operation *op) {
  return isa<arith::CeilDivSIOp, arith::DivSIOp, arith::FloorDivSIOp,
             arith::RemSIOp, index::CeilDivSOp, index::DivSOp,
             index::FloorDivSOp, index::RemSOp>(op);
}

static bool isUnsignedDivision(Operation *op) {
  return isa<arith::CeilDivUIOp, arith::DivUIOp, arith::RemUIOp,
             index::CeilDivUOp, index::DivUOp, index::RemUOp>(op);
}

/// Whether the division `op` may be of the least integer by -1.
static bool mayOverflow(Operation *op) {
  ConstantIntRanges divisor = getRange(op->getOperand(1));
  return isSignedDivision(op) && divisor.umax().isAllOnes() &&
         getRange(op->getOperand(0)).smin().isMinSignedValue();
}

bool pooling::mayTrap(Operation *op) {
  return (isSignedDivision(op) || isUnsignedDivision(op)) &&
         op->getResult(0).getType().isIntOrIndex() &&
         (getRange(op->getOperand(1)).umin().isZero() || mayOverflow(op));
}

Value pooling::buildHasQuotient(ImplicitLocOpBuilder &b, Operation *op) {
  auto differs = [&](Value value, const APInt &bits) {
    Value constant =
        arith::ConstantOp::create(b, b.getIntegerAttr(value.getType(), bits));
    return b.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::ne, value,
                                         constant);
  };
  Value dividend = op->getOperand(0), divisor = op->getOperand(1);
  unsigned width = ConstantIntRanges::getStorageBitwidth(divisor.getType());
  Value isNotZero = differs(divisor, APInt::getZero(width));
  if (!mayOverflow(op))
    return isNotZero;
  Value isNotLeast = differs(dividend, APInt::getSignedMinValue(width));
  Value fits = b.createOrFold<arith::OrIOp>(
      isNotLeast, differs(divisor, APInt::getAllOnes(width)));
  return b.createOrFold<arith::AndIOp>(isNotZero, fits);
}

bool pooling::dependsOn(Value value, function_ref<bool(Value)> isWanted) {
  SetVector<Value> sources;
  sources.insert(value);
  // The set grows as it is read.
  for (size_t next = 0; next < sources.size();) {
    Value source = sources[next++];
    if (isWanted(source))
      return true;
    Operation *op = source.getDefiningOp();
    if (!op)
      op = source.getParentRegion()->getParentOp();
    if (isa<FunctionOpInterface, ShapedDimOpInterface>(op))
      continue;
    auto loop = dyn_cast<scf::ForOp>(op);
    auto argument = dyn_cast<BlockArgument>(source);
    if (argument && isa<linalg::LinalgOp>(op))
      sources.insert(op->getOperand(argument.getArgNumber()));
    else if (loop && source == loop.getInductionVar())
      sources.insert_range(op->getOperands().drop_back(op->getNumResults()));
    else
      op->walk([&](Operation *in) { sources.insert_range(in->getOperands()); });
  }
  return false;
}

bool pooling::dependsOnElements(Value value) {
  return dependsOn(
      value, [](Value source) { return isa<ShapedType>(source.getType()); });
}
