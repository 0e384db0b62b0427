//===- Addressing.cpp - Cheap index arithmetic in kernels -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/Addressing.h"

#include "mlir/Analysis/DataFlow/DeadCodeAnalysis.h"
#include "mlir/Analysis/DataFlow/IntegerRangeAnalysis.h"
#include "mlir/Analysis/DataFlow/Utils.h"
#include "mlir/Analysis/DataFlowFramework.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::pooling;

//===----------------------------------------------------------------------===//
// The width of an index
//===----------------------------------------------------------------------===//

static bool isIndexLike(Type type) {
  return getElementTypeOrSelf(type).isIndex();
}

static bool isSmall(MemRefType type) {
  return !type.getElementType().isIndex() && type.hasStaticShape() &&
         type.getNumElements() <= kMaxNarrowOffset;
}

/// Whether the low 32 bits of the result of `op` depend only on the low 32 bits
/// of its indices. A memory access counts, since offsets into a small buffer
/// fit in 32 bits.
static bool ignoresHighBits(Operation *op) {
  if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op)) {
    auto type = dyn_cast<IntegerType>(getElementTypeOrSelf(op->getResult(0)));
    return type && type.getWidth() <= 32;
  }
  return isa<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::AndIOp,
             arith::OrIOp, arith::XOrIOp, arith::SelectOp, scf::YieldOp,
             vector::BroadcastOp, vector::FromElementsOp, vector::ShuffleOp,
             vector::LoadOp, vector::StoreOp, vector::GatherOp, memref::LoadOp,
             memref::StoreOp, memref::AtomicRMWOp>(op);
}

/// Whether `op` reads an index as unsigned, so that the width of a negative one
/// changes its result.
static bool countsSignBits(Operation *op) {
  return isa<arith::DivUIOp, arith::CeilDivUIOp, arith::RemUIOp, arith::ShRUIOp,
             arith::IndexCastUIOp>(op);
}

bool pooling::prepareNarrowIndex(gpu::GPUFuncOp kernel) {
  if (llvm::any_of(kernel.getArgumentTypes(), isIndexLike))
    return false;
  DataFlowSolver solver;
  dataflow::loadBaselineAnalyses(solver);
  solver.load<dataflow::IntegerRangeAnalysis>();
  if (failed(solver.initializeAndRun(kernel)))
    return false;

  auto getNarrowRange = [&](Value index) -> const ConstantIntRanges * {
    const auto *state =
        solver.lookupState<dataflow::IntegerValueRangeLattice>(index);
    if (!state || state->getValue().isUninitialized())
      return nullptr;
    const ConstantIntRanges &range = state->getValue().getValue();
    return range.smin().isSignedIntN(32) && range.smax().isSignedIntN(32)
               ? &range
               : nullptr;
  };
  auto fits = [&](Operation *user, Value operand) {
    if (auto type = dyn_cast<MemRefType>(operand.getType()))
      return isSmall(type);
    if (!isIndexLike(operand.getType()) || ignoresHighBits(user))
      return true;
    const ConstantIntRanges *range = getNarrowRange(operand);
    return range && !(countsSignBits(user) && range->smin().isNegative());
  };
  auto visit = [&](Operation *op) {
    const auto *block = solver.lookupState<dataflow::Executable>(
        solver.getProgramPointBefore(op->getBlock()));
    if (op != kernel && (!block || !block->isLive()))
      return WalkResult::advance();
    return llvm::all_of(op->getOperands(),
                        [&](Value operand) { return fits(op, operand); })
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  if (kernel.walk(visit).wasInterrupted())
    return false;

  kernel.walk([&](arith::ArithIntegerOverflowFlagsInterface op) {
    if (isIndexLike(op->getResult(0).getType()) &&
        !(llvm::all_of(op->getOperands(), getNarrowRange) &&
          getNarrowRange(op->getResult(0))))
      op->setAttr(op.getIntegerOverflowAttrName(),
                  arith::IntegerOverflowFlagsAttr::get(
                      op->getContext(), arith::IntegerOverflowFlags::none));
  });
  return true;
}

//===----------------------------------------------------------------------===//
// Constant offsets
//===----------------------------------------------------------------------===//

namespace {
/// A constant plus multiples of values, in wrapping arithmetic.
struct LinearSum {
  explicit LinearSum(Value value)
      : constant(value.getType().getIntOrFloatBitWidth(), 0) {
    add(value, constant + 1);
  }

  void add(Value value, const APInt &factor) {
    Operation *op = value.getDefiningOp();
    APInt known;
    auto matchesConstant = [&](Value candidate) {
      if (!matchPattern(candidate, m_ConstantInt(&known)))
        return false;
      // The attribute of a lowered index constant keeps its 64 bits.
      known = known.sextOrTrunc(factor.getBitWidth());
      return true;
    };
    if (matchesConstant(value)) {
      constant += factor * known;
    } else if (isa_and_present<LLVM::AddOp, LLVM::SubOp>(op)) {
      add(op->getOperand(0), factor);
      add(op->getOperand(1), isa<LLVM::AddOp>(op) ? factor : -factor);
    } else if (isa_and_present<LLVM::MulOp>(op) &&
               matchesConstant(op->getOperand(1))) {
      add(op->getOperand(0), factor * known);
    } else {
      terms.try_emplace(value, factor.getBitWidth(), 0).first->second += factor;
    }
  }

  APInt constant;
  llvm::MapVector<Value, APInt> terms;
};
} // namespace

static void splitConstantOffset(LLVM::GEPOp address) {
  if (address.getIndices().size() != 1 || address.getDynamicIndices().empty())
    return;
  Value offset = address.getDynamicIndices().front();
  Type type = offset.getType();
  if (!type.isInteger(32) && !type.isInteger(64))
    return;
  LinearSum sum(offset);
  if (sum.constant.abs().uge(kMaxNarrowOffset))
    return;

  // Neither part need be in bounds alone, so neither keeps the no-wrap flags.
  ImplicitLocOpBuilder b(address.getLoc(), address);
  Value variable = LLVM::ConstantOp::create(b, type, 0);
  for (const auto &[value, factor] : sum.terms)
    variable = LLVM::AddOp::create(
        b, variable,
        LLVM::MulOp::create(b, value,
                            LLVM::ConstantOp::create(b, type, factor)));
  Value result = address.getBase();
  for (Value part :
       {variable, LLVM::ConstantOp::create(b, type, sum.constant).getResult()})
    result = LLVM::GEPOp::create(b, address.getType(), address.getElemType(),
                                 result, part);
  address.replaceAllUsesWith(result);
  address.erase();
}

void pooling::splitConstantOffsets(Operation *root) {
  root->walk(splitConstantOffset);
}
