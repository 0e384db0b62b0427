//===- Utils.cpp - Rewrites that several passes use -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Host/Utils.h"

#include "pooling/Codegen/Host/CallingConvention.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

void pooling::reinterpretScalarTypes(Operation *root,
                                     function_ref<Type(Type)> convert) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](Type type) -> std::optional<Type> {
    if (!type.isIntOrFloat())
      return std::nullopt;
    return convert(type);
  });
  replacer.addReplacement([&](IntegerAttr attr) -> Attribute {
    return IntegerAttr::get(replacer.replace(attr.getType()), attr.getValue());
  });
  replacer.addReplacement([&](FloatAttr attr) -> Attribute {
    Type type = convert(attr.getType());
    if (type == attr.getType())
      return attr;
    return IntegerAttr::get(type, attr.getValue().bitcastToAPInt());
  });
  replacer.addReplacement([&](DenseIntOrFPElementsAttr attr) -> Attribute {
    return attr.bitcast(replacer.replace(attr.getElementType()));
  });

  root->walk([&](Operation *op) {
    Attribute signature = op->removeDiscardableAttr(kSignatureAttrName);
    replacer.replaceElementsIn(op, /*replaceAttrs=*/true, /*replaceLocs=*/false,
                               /*replaceTypes=*/true);
    if (signature)
      op->setDiscardableAttr(kSignatureAttrName, signature);
  });
}

LogicalResult pooling::lowerToParallelLoop(RewriterBase &rewriter,
                                           linalg::LinalgOp op) {
  rewriter.setInsertionPoint(op);
  SmallVector<unsigned> order;
  op.getParallelDims(order);
  bool hasParallelLoops = !order.empty();
  op.getReductionDims(order);

  // Upstream makes one scf.parallel of each run of parallel loops.
  if (!llvm::is_sorted(order)) {
    FailureOr<linalg::GenericOp> generic =
        isa<linalg::GenericOp>(op) ? cast<linalg::GenericOp>(op)
                                   : linalg::generalizeNamedOp(rewriter, op);
    if (failed(generic) ||
        failed(linalg::interchangeGenericOp(rewriter, *generic, order)))
      return op.emitOpError("cannot have its parallel loops moved outward");
    op = *generic;
  }

  if (!hasParallelLoops) {
    Value zero = arith::ConstantIndexOp::create(rewriter, op.getLoc(), 0);
    Value one = arith::ConstantIndexOp::create(rewriter, op.getLoc(), 1);
    auto loop = scf::ParallelOp::create(rewriter, op.getLoc(), zero, one, one);
    rewriter.moveOpBefore(op, loop.getBody()->getTerminator());
  }

  rewriter.setInsertionPoint(op);
  if (failed(linalg::linalgOpToParallelLoops(rewriter, op)))
    return op.emitOpError("cannot be lowered to loops");
  rewriter.eraseOp(op);
  return success();
}

void pooling::eraseDeadOps(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != root && isOpTriviallyDead(op))
      op->erase();
  });
}
