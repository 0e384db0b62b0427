//===- Reductions.cpp - Find the reductions that may be pools -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Match/Pool.h"

#include "Neighbours.h"

#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Support/LinalgForms.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;
using namespace mlir::pooling;

linalg::GenericOp pooling::generalize(linalg::LinalgOp op) {
  if (auto generic = dyn_cast<linalg::GenericOp>(*op))
    return generic;
  NamedAttrList attributes(op->getDiscardableAttrDictionary());
  attributes.erase(linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  IRRewriter rewriter(op);
  linalg::GenericOp generic =
      linalg::generalizeNamedOp(rewriter, op).value_or(nullptr);
  if (generic)
    generic->setDiscardableAttrs(attributes.getAttrs());
  return generic;
}

/// Whether an input that the body does not read bounds a reduction loop. A
/// convolution differs from a pool in reading that input.
static bool hasWindowOperand(linalg::LinalgOp op) {
  SmallVector<unsigned> tapLoops;
  op.getReductionDims(tapLoops);
  return llvm::any_of(op.getDpsInputOperands(), [&](OpOperand *input) {
    AffineMap map = op.getMatchingIndexingMap(input);
    return !op.payloadUsesValueFromOperand(input) &&
           llvm::any_of(tapLoops, [&](unsigned loop) {
             return map.isFunctionOfDim(loop);
           });
  });
}

static bool isNamedContraction(linalg::LinalgOp op) {
  return !isa<linalg::GenericOp>(op) &&
         llvm::count_if(op.getDpsInputOperands(), [&](OpOperand *input) {
           return op.payloadUsesValueFromOperand(input);
         }) != 1;
}

SmallVector<linalg::LinalgOp> pooling::findReductions(Operation *root,
                                                      bool takesAll) {
  SmallVector<linalg::LinalgOp> reductions;
  root->walk([&](linalg::LinalgOp op) {
    bool mayBePool =
        op.getNumReductionLoops() != 0 && !isNamedContraction(op) &&
        (hasWindowOperand(op) || op->hasAttr(kGlobalPoolAttrName) ||
         (takesAll && op.hasPureTensorSemantics()));
    if (mayBePool || op->hasAttr(getScheduleAttrName()))
      reductions.push_back(op);
  });
  return reductions;
}

llvm::Expected<linalg::GenericOp> pooling::generalizePool(linalg::LinalgOp op) {
  linalg::GenericOp generic = dyn_cast<linalg::GenericOp>(*op);
  if (!generic) {
    // The host's op must survive a refusal, so a copy is tried.
    Operation *copy = OpBuilder(op).clone(*op);
    generic = generalize(cast<linalg::LinalgOp>(copy));
    if (!generic) {
      copy->erase();
      return llvm::createStringError("it has no form as a linalg.generic");
    }
  }
  llvm::Error error = matchReduction(generic).takeError();
  if (generic != op.getOperation()) {
    if (error)
      generic.erase();
    else
      IRRewriter(op).replaceOp(op, generic);
  }
  if (error)
    return error;
  return generic;
}
