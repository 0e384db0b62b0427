//===- LowerToParallelLoops.cpp - Plain loops for linalg ops and copies ---===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/ABI/Utils.h"
#include "pooling/Codegen/Standalone/Passes.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_LOWERTOPARALLELLOOPSPASS
#include "pooling/Codegen/Standalone/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

namespace {
struct LowerToParallelLoopsPass
    : pooling::impl::LowerToParallelLoopsPassBase<LowerToParallelLoopsPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    WalkResult result = getOperation().walk([&](Operation *op) -> WalkResult {
      if (auto copy = dyn_cast<memref::CopyOp>(op)) {
        if (!llvm::all_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>))
          return op->emitOpError("cannot be compiled on unranked buffers");
        rewriter.setInsertionPoint(copy);
        op = linalg::makeMemRefCopyOp(rewriter, copy.getLoc(), copy.getSource(),
                                      copy.getTarget());
        rewriter.eraseOp(copy);
      }
      auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
      if (!linalgOp)
        return WalkResult::advance();
      if (!linalgOp.hasPureBufferSemantics())
        return op->emitOpError("must be bufferised first");
      return lowerToParallelLoop(rewriter, linalgOp);
    });
    if (result.wasInterrupted())
      return signalPassFailure();
    // Upstream loads every operand, even one that the body does not read.
    eraseDeadOps(getOperation());
  }
};
} // namespace
