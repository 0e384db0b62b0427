//===- PackByteExtrema.cpp - Maxima and minima of bytes, two at a time ----===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <array>

namespace mlir::pooling {
#define GEN_PASS_DEF_PACKBYTEEXTREMAPASS
#include "pooling/Codegen/GPU/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;

/// The even and the odd bytes of a vector, each as the high bytes of a vector
/// of `i16`. The low bytes are arbitrary.
using Halves = std::array<Value, 2>;

static Value reinterpret(ImplicitLocOpBuilder &b, Value value, unsigned width) {
  auto type = cast<VectorType>(value.getType());
  int64_t size = type.getNumElements() * type.getElementTypeBitWidth() / width;
  return vector::BitCastOp::create(
      b, VectorType::get(size, b.getIntegerType(width)), value);
}

/// Applies `Op` to each 32-bit word of `value` and `constant`.
template <typename Op>
static Value applyToWords(ImplicitLocOpBuilder &b, Value value,
                          uint32_t constant) {
  Value words = reinterpret(b, value, 32);
  auto splat =
      DenseElementsAttr::get(cast<ShapedType>(words.getType()), constant);
  return Op::create(b, words, arith::ConstantOp::create(b, splat));
}

static Halves split(ImplicitLocOpBuilder &b, Value bytes) {
  // A poison lane would spread to the others of its word.
  bytes = LLVM::FreezeOp::create(b, bytes);
  return {reinterpret(b, applyToWords<arith::ShLIOp>(b, bytes, 8), 16),
          reinterpret(b, bytes, 16)};
}

static Value join(ImplicitLocOpBuilder &b, Halves halves) {
  constexpr uint32_t kHighBytes = 0xff00ff00;
  for (Value &half : halves)
    half = applyToWords<arith::AndIOp>(b, half, kHighBytes);
  Value even = applyToWords<arith::ShRUIOp>(b, halves[0], 8);
  return reinterpret(b, arith::OrIOp::create(b, even, halves[1]), 8);
}

static bool isExtremumOfWords(Operation *op) {
  if (!isa<arith::MaxSIOp, arith::MaxUIOp, arith::MinSIOp, arith::MinUIOp>(op))
    return false;
  auto type = dyn_cast<VectorType>(op->getResult(0).getType());
  return type && type.getRank() == 1 && type.getElementType().isInteger(8) &&
         type.getNumElements() % 4 == 0;
}

namespace {
struct PackByteExtrema
    : pooling::impl::PackByteExtremaPassBase<PackByteExtrema> {
  void runOnOperation() override {
    DenseMap<Value, Halves> halvesOfResults;
    getOperation().walk([&](Operation *op) {
      if (!isExtremumOfWords(op))
        return;
      ImplicitLocOpBuilder b(op->getLoc(), op);
      auto getHalves = [&](Value bytes) {
        auto known = halvesOfResults.find(bytes);
        return known == halvesOfResults.end() ? split(b, bytes) : known->second;
      };
      Halves lhs = getHalves(op->getOperand(0));
      Halves rhs = getHalves(op->getOperand(1));
      Halves halves;
      for (auto [half, left, right] : llvm::zip_equal(halves, lhs, rhs))
        half = b.OpBuilder::create(op->getLoc(), op->getName().getIdentifier(),
                                   {left, right}, left.getType())
                   ->getResult(0);
      Value result = join(b, halves);
      halvesOfResults[result] = halves;
      op->getResult(0).replaceAllUsesWith(result);
      op->erase();
    });
  }
};
} // namespace
