//===- KeepRareLoopsRolled.cpp - Keep cold code small ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_KEEPRARELOOPSROLLEDPASS
#include "pooling/Codegen/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

static LLVM::LoopAnnotationAttr getNoUnrolling(MLIRContext *context) {
  auto unroll = LLVM::LoopUnrollAttr::get(
      context, /*disable=*/BoolAttr::get(context, true), {}, {}, {}, {}, {},
      {});
  return LLVM::LoopAnnotationAttr::get(context, {}, {}, {}, unroll, {}, {}, {},
                                       {}, {}, {}, {}, {}, {}, {}, {});
}

namespace {
struct KeepRareLoopsRolledPass
    : pooling::impl::KeepRareLoopsRolledPassBase<KeepRareLoopsRolledPass> {
  void runOnOperation() override {
    getOperation()->walk([&](scf::IfOp branch) {
      if (!branch->removeDiscardableAttr(kRareAttrName))
        return;
      if (failed(lowerAffine(branch)))
        return signalPassFailure();
      branch.walk([&](scf::ForOp loop) {
        loop->setDiscardableAttr("loop_annotation",
                                 getNoUnrolling(&getContext()));
      });
    });
  }
};
} // namespace
