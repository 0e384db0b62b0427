//===- Utils.cpp - Rewrites that several passes use -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/ABI/Utils.h"

#include "pooling/Codegen/ABI/CallingConvention.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "llvm/ADT/TypeSwitch.h"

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

OpFoldResult pooling::buildSize(OpBuilder &builder, Value buffer, int64_t dim) {
  Location loc = buffer.getLoc();
  auto ask = [&]() -> OpFoldResult {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointAfterValue(buffer);
    return memref::DimOp::create(builder, loc, buffer, dim).getResult();
  };
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (type && dim >= 0 && dim < type.getRank() && !type.isDynamicDim(dim))
    return builder.getIndexAttr(type.getDimSize(dim));
  if (!type || dim < 0 || dim >= type.getRank() || !buffer.getDefiningOp())
    return ask();

  return TypeSwitch<Operation *, OpFoldResult>(buffer.getDefiningOp())
      .Case([&](memref::CastOp op) {
        return buildSize(builder, op.getSource(), dim);
      })
      .Case<memref::AllocOp, memref::ReinterpretCastOp>(
          [&](auto op) { return op.getMixedSizes()[dim]; })
      // A subview drops only static dimensions, so the dynamic ones line up.
      .Case<memref::SubViewOp, memref::ViewOp>(
          [&](auto op) { return op.getSizes()[type.getDynamicDimIndex(dim)]; })
      .Case([&](memref::ExpandShapeOp op) {
        return op.getMixedOutputShape()[dim];
      })
      .Case([&](memref::CollapseShapeOp op) {
        SmallVector<ReassociationIndices> groups = op.getReassociationIndices();
        Value product = arith::ConstantIndexOp::create(builder, loc, 1);
        for (int64_t part : groups[dim]) {
          Value size = getValueOrCreateConstantIndexOp(
              builder, loc, buildSize(builder, op.getSrc(), part));
          product = builder.createOrFold<arith::MulIOp>(loc, product, size);
        }
        return product;
      })
      .Default([&](Operation *) { return ask(); });
}

Value pooling::reinterpretBuffer(OpBuilder &builder, Location loc,
                                 MemRefType type, Value buffer,
                                 OpFoldResult offset,
                                 ArrayRef<OpFoldResult> sizes,
                                 ArrayRef<OpFoldResult> strides) {
  // The verifier wants an entry to be dynamic exactly where the type's is.
  auto conform = [&](ArrayRef<OpFoldResult> entries, ArrayRef<int64_t> known) {
    SmallVector<OpFoldResult> result;
    for (auto [entry, expected] : llvm::zip_equal(entries, known))
      result.push_back(
          ShapedType::isStatic(expected)
              ? OpFoldResult(builder.getIndexAttr(expected))
              : getValueOrCreateConstantIndexOp(builder, loc, entry));
    return result;
  };
  auto [staticStrides, staticOffset] = type.getStridesAndOffset();
  return memref::ReinterpretCastOp::create(
      builder, loc, type, buffer, conform(offset, staticOffset).front(),
      conform(sizes, type.getShape()), conform(strides, staticStrides));
}

bool pooling::isControlFlow(Operation *op) {
  return isa<scf::ForOp, scf::IfOp, scf::IndexSwitchOp, scf::WhileOp>(op);
}

void pooling::walkThroughControlFlow(Operation *op,
                                     function_ref<void(Operation *)> visit) {
  for (Region &region : op->getRegions()) {
    for (Operation &nested : llvm::make_early_inc_range(region.getOps())) {
      if (isControlFlow(&nested))
        walkThroughControlFlow(&nested, visit);
      visit(&nested);
    }
  }
}

bool pooling::allocates(Operation *op) {
  bool found = false;
  walkThroughControlFlow(
      op, [&](Operation *nested) { found |= isa<memref::AllocOp>(nested); });
  return found;
}
