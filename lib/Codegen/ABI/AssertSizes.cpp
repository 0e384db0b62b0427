//===- AssertSizes.cpp - Assert the sizes in a whole function -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/ABI/Utils.h"
#include "pooling/Codegen/Support/SizeAssertions.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_ASSERTSIZESPASS
#include "pooling/Codegen/ABI/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

namespace {

struct AssertSizesPass : pooling::impl::AssertSizesPassBase<AssertSizesPass> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (isKernel(function))
      return;
    // An op that nothing uses must not cause a refusal.
    eraseDeadOps(function);
    walkThroughControlFlow(function, assertSizes);
    eraseDeadOps(function);
  }
};

} // namespace
