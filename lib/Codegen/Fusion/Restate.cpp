//===- Restate.cpp - Pools in the forms of other front ends ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Restate.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::pooling;

linalg::GenericOp pooling::createLike(ImplicitLocOpBuilder &b,
                                      linalg::GenericOp op, ValueRange inputs,
                                      ValueRange inits,
                                      ArrayRef<AffineMap> maps,
                                      BodyBuilder buildBody) {
  NamedAttrList attributes(op->getDiscardableAttrDictionary());
  attributes.erase(linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  return linalg::GenericOp::create(
      b, inits.getTypes(), inputs, inits, maps, op.getIteratorTypesArray(),
      [&](OpBuilder &builder, Location loc, ValueRange arguments) {
        ImplicitLocOpBuilder body(loc, builder);
        IRMapping copies;
        for (linalg::IndexOp index : op.getOps<linalg::IndexOp>())
          body.clone(*index, copies);
        linalg::YieldOp::create(body, buildBody(body, arguments, copies));
      },
      attributes.getAttrs());
}

namespace {
/// A size as a number or a value, or else as a dimension of a tensor.
using SizeOrigin = std::pair<OpFoldResult, std::optional<unsigned>>;
} // namespace

/// Follows a size back to where it comes from. Upstream's value bounds would
/// need the host to have registered their models.
static SizeOrigin traceSize(Value tensor, unsigned dim) {
  auto getNumber = [&](int64_t size) {
    return SizeOrigin(getAsIndexOpFoldResult(tensor.getContext(), size), {});
  };
  auto type = cast<ShapedType>(tensor.getType());
  if (type.hasRank() && !type.isDynamicDim(dim))
    return getNumber(type.getDimSize(dim));
  if (auto castOp = tensor.getDefiningOp<tensor::CastOp>())
    return traceSize(castOp.getSource(), dim);
  if (auto op = tensor.getDefiningOp<DestinationStyleOpInterface>())
    return traceSize(op.getTiedOpOperand(cast<OpResult>(tensor))->get(), dim);
  if (auto pad = tensor.getDefiningOp<tensor::PadOp>();
      pad && !pad.getPaddedDims().test(dim))
    return traceSize(pad.getSource(), dim);

  auto empty = tensor.getDefiningOp<tensor::EmptyOp>();
  if (!empty)
    return {tensor, dim};
  Value size = empty.getDynamicSize(dim);
  if (std::optional<int64_t> number = getConstantIntValue(size))
    return getNumber(*number);
  auto query = size.getDefiningOp<tensor::DimOp>();
  int64_t index = query ? query.getConstantIndex().value_or(-1) : -1;
  if (index < 0 || !query.getSource().getType().hasRank() ||
      index >= query.getSource().getType().getRank())
    return {size, {}};
  return traceSize(query.getSource(), index);
}

bool pooling::spansDimension(linalg::GenericOp op, unsigned loop, Value tensor,
                             unsigned dim) {
  SmallVector<std::pair<Value, unsigned>> bounds;
  op.mapIterationSpaceDimToAllOperandDims(loop, bounds);
  return llvm::any_of(bounds, [&](std::pair<Value, unsigned> bound) {
    return traceSize(bound.first, bound.second) == traceSize(tensor, dim);
  });
}

bool pooling::hasOutputLoopsFirst(linalg::GenericOp op, size_t rank) {
  return op.getNumParallelLoops() == rank &&
         op.getNumReductionLoops() <= rank &&
         llvm::all_of(ArrayRef(op.getIteratorTypesArray()).take_front(rank),
                      linalg::isParallelIterator);
}
