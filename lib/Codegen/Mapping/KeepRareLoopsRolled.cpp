//===- KeepRareLoopsRolled.cpp - Keep cold code small ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Passes.h"

#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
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

/// Returns the op whose loops must stay rolled. That is `branch`, unless it
/// reads scratch memory in a loop over the tiles of one border. Unrolled, that
/// loop would read fixed addresses that are known to be safe, and LLVM would
/// hoist the rare work out of the branch and the loops around it.
static Operation *getRolledPart(scf::IfOp branch) {
  auto loop = dyn_cast<affine::AffineForOp>(branch->getParentOp());
  if (!loop || !isa<affine::AffineIfOp>(loop->getParentOp()))
    return branch;
  WalkResult scratchRead = branch.walk([](vector::LoadOp load) {
    auto buffer = load.getBase().getDefiningOp<memref::AllocaOp>();
    return buffer && buffer->hasAttr(kScratchAttrName) ? WalkResult::interrupt()
                                                       : WalkResult::advance();
  });
  return scratchRead.wasInterrupted() ? loop.getOperation() : branch;
}

namespace {
struct KeepRareLoopsRolledPass
    : pooling::impl::KeepRareLoopsRolledPassBase<KeepRareLoopsRolledPass> {
  void runOnOperation() override {
    SmallVector<scf::IfOp> branches;
    getOperation()->walk([&](scf::IfOp branch) {
      if (branch->removeDiscardableAttr(kRareAttrName))
        branches.push_back(branch);
    });
    for (scf::IfOp branch : branches) {
      Operation *part = getRolledPart(branch);
      bool includesParent = part != branch;
      if (failed(lowerAffine(part)))
        return signalPassFailure();
      (includesParent ? branch->getParentOp() : part)
          ->walk([&](scf::ForOp loop) {
            loop->setDiscardableAttr("loop_annotation",
                                     getNoUnrolling(&getContext()));
          });
    }
  }
};
} // namespace
