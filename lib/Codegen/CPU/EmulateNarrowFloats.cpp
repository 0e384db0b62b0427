//===- EmulateNarrowFloats.cpp - Compute f16 and bf16 in f32 --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/ABI/Utils.h"
#include "pooling/Codegen/CPU/Passes.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_EMULATENARROWFLOATSPASS
#include "pooling/Codegen/CPU/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;
using arith::CmpFPredicate;

static bool isNarrow(Type type) {
  return isa<Float16Type, BFloat16Type>(getElementTypeOrSelf(type));
}

/// Returns whether `op` computes on narrow floats, rather than moving them.
static bool computesOnNarrowFloats(Operation *op) {
  if (isa<arith::ConstantOp, arith::SelectOp, arith::BitcastOp>(op))
    return false;
  bool computes = isa_and_present<arith::ArithDialect, math::MathDialect>(
                      op->getDialect()) ||
                  isa<vector::ReductionOp, vector::FMAOp>(op);
  return computes && (llvm::any_of(op->getOperandTypes(), isNarrow) ||
                      llvm::any_of(op->getResultTypes(), isNarrow));
}

/// Returns whether `op` gives one of its operands, up to the sign.
static bool isExact(Operation *op) {
  if (auto reduction = dyn_cast<vector::ReductionOp>(op))
    return !llvm::is_contained(
        {vector::CombiningKind::ADD, vector::CombiningKind::MUL},
        reduction.getKind());
  return isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
             arith::MinNumFOp, arith::NegFOp, math::AbsFOp>(op);
}

namespace {

class Emulator {
public:
  explicit Emulator(ModuleOp module)
      : builder(module.getLoc(), module.getContext()) {}

  void emulate(Operation *op);

private:
  /// Returns `element`, or a vector of it with the shape of `value`.
  static Type getLike(Value value, Type element) {
    auto vector = dyn_cast<VectorType>(value.getType());
    return vector ? vector.clone(element) : element;
  }
  template <typename CastOp>
  Value convert(Value value, Type element) {
    return builder.createOrFold<CastOp>(getLike(value, element), value);
  }
  /// Applies `BinaryOp` to the integers `value` and `constant`.
  template <typename BinaryOp>
  Value apply(Value value, int64_t constant) {
    return builder.createOrFold<BinaryOp>(
        value, createScalarOrSplatConstant(builder, builder.getLoc(),
                                           value.getType(), constant));
  }

  Value extend(Value narrow);
  Value truncate(Value wide, Type element, bool exact);
  Value roundToOdd(Value value);

  ImplicitLocOpBuilder builder;
  /// The f32 that each result of an exact op was truncated from.
  DenseMap<Value, Value> exactSources;
};

} // namespace

Value Emulator::extend(Value narrow) {
  if (Value wide = exactSources.lookup(narrow))
    return wide;
  if (getElementTypeOrSelf(narrow).isF16())
    return arith::ExtFOp::create(builder, getLike(narrow, builder.getF32Type()),
                                 narrow);
  Value bits = convert<arith::ExtUIOp>(
      convert<arith::BitcastOp>(narrow, builder.getI16Type()),
      builder.getI32Type());
  return convert<arith::BitcastOp>(apply<arith::ShLIOp>(bits, 16),
                                   builder.getF32Type());
}

/// Converts f64 to f32 with round-to-odd, which avoids double rounding when the
/// result is narrowed further.
Value Emulator::roundToOdd(Value value) {
  Type i32 = builder.getI32Type();
  Value nearest = convert<arith::TruncFOp>(value, builder.getF32Type());
  Value widened =
      arith::ExtFOp::create(builder, value.getType(), nearest).getResult();
  auto getMagnitude = [&](Value wide) {
    return apply<arith::AndIOp>(
        convert<arith::BitcastOp>(wide, builder.getI64Type()), INT64_MAX);
  };
  Value isInexact =
      arith::CmpFOp::create(builder, CmpFPredicate::ONE, widened, value);
  Value grew =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::sgt,
                            getMagnitude(widened), getMagnitude(value));
  Value bits = convert<arith::BitcastOp>(nearest, i32);
  Value odd = apply<arith::OrIOp>(
      arith::SubIOp::create(builder, bits, convert<arith::ExtUIOp>(grew, i32)),
      1);
  return convert<arith::BitcastOp>(
      arith::SelectOp::create(builder, isInexact, odd, bits),
      builder.getF32Type());
}

Value Emulator::truncate(Value wide, Type element, bool exact) {
  if (element.isF16())
    return arith::TruncFOp::create(builder, getLike(wide, element), wide);

  Value bits = convert<arith::BitcastOp>(wide, builder.getI32Type());
  if (!exact) {
    // Round to nearest even: add 0x7fff plus the last kept bit, then truncate.
    Value isOdd = apply<arith::AndIOp>(apply<arith::ShRUIOp>(bits, 16), 1);
    Value rounded = arith::AddIOp::create(
        builder, apply<arith::AddIOp>(bits, 0x7fff), isOdd);
    // A NaN could carry into the sign, or lose all of its payload.
    constexpr int64_t kQuietBit = 1 << 22;
    bits = arith::SelectOp::create(
        builder, arith::CmpFOp::create(builder, CmpFPredicate::UNO, wide, wide),
        apply<arith::OrIOp>(bits, kQuietBit), rounded);
  }
  Value high = convert<arith::TruncIOp>(apply<arith::ShRUIOp>(bits, 16),
                                        builder.getI16Type());
  return convert<arith::BitcastOp>(high, element);
}

void Emulator::emulate(Operation *op) {
  builder.setLoc(op->getLoc());
  builder.setInsertionPoint(op);
  IRMapping extended;
  for (Value operand : op->getOperands())
    if (isNarrow(operand.getType()) && !extended.contains(operand))
      extended.map(operand, extend(operand));

  SmallVector<Value> results;
  if (isa<arith::ExtFOp, arith::TruncFOp>(op)) {
    Value value = extended.lookupOrDefault(op->getOperand(0));
    Type element = getElementTypeOrSelf(op->getResult(0));
    if (element.getIntOrFloatBitWidth() > 32)
      value = convert<arith::ExtFOp>(value, element);
    else if (getElementTypeOrSelf(value).isF64())
      value = roundToOdd(value);
    results.push_back(value);
  } else {
    for (Value result : builder.clone(*op, extended)->getResults()) {
      if (isNarrow(result.getType()))
        result.setType(getLike(result, builder.getF32Type()));
      results.push_back(result);
    }
  }

  for (auto [result, type] : llvm::zip_equal(results, op->getResultTypes())) {
    if (!isNarrow(type))
      continue;
    Value wide = result;
    result = truncate(wide, getElementTypeOrSelf(type), isExact(op));
    if (isExact(op))
      exactSources[result] = wide;
  }
  op->replaceAllUsesWith(results);
  op->erase();
}

namespace {
struct EmulateNarrowFloatsPass
    : pooling::impl::EmulateNarrowFloatsPassBase<EmulateNarrowFloatsPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    Emulator emulator(module);
    WalkResult result = module.walk([&](Operation *op) -> WalkResult {
      auto atomic = dyn_cast<memref::AtomicRMWOp>(op);
      if (atomic && atomic.getType().isBF16())
        return op->emitOpError("cannot be compiled on bf16");
      if (computesOnNarrowFloats(op))
        emulator.emulate(op);
      return WalkResult::advance();
    });
    if (result.wasInterrupted())
      return signalPassFailure();

    // LLVM converts even a bf16 that is only moved, by calling a library.
    reinterpretScalarTypes(module, [](Type type) -> Type {
      return type.isBF16() ? IntegerType::get(type.getContext(), 16) : type;
    });
    module.walk([](arith::BitcastOp cast) {
      if (cast.getType() == cast.getIn().getType())
        cast.replaceAllUsesWith(cast.getIn());
    });
    eraseDeadOps(module);
  }
};
} // namespace
