//===- ValueBoundsOpInterfaceImpl.cpp - Sizes of results ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/Transforms/ValueBoundsOpInterfaceImpl.h"

#include "pooling/Dialect/IR/Windows.h"

#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;
using namespace mlir::pooling;

// Each of these returns size `dim` of the results of `op`.

static AffineExpr getResultSize(PoolOpInterface op, int64_t dim,
                                ValueBoundsConstraintSet &constraints) {
  const int64_t *position = llvm::find(op.getAxes(), dim);
  if (position == op.getAxes().end())
    return constraints.getExpr(op.getInput(), dim);
  WindowAxis axis = getStaticWindowAxes(op)[position - op.getAxes().begin()];
  if (std::optional<int64_t> size = axis.outputSize.getConstant())
    return constraints.getExpr(*size);

  // One window fits into an input of size `least`, and each further stride adds
  // another. SAME padding always fits one.
  auto window = cast<SlidingAttr>(op.getWindow());
  Index least = window.getPadding() == Padding::Explicit
                    ? axis.extent() - axis.low - getOverhang(window, axis)
                    : 1;
  AffineExpr slack =
      constraints.getExpr(op.getInput(), dim) - least.getStatic();
  return slack.floorDiv(axis.stride) + 1;
}

static AffineExpr getResultSize(UnpoolOp op, int64_t dim,
                                ValueBoundsConstraintSet &constraints) {
  if (!llvm::is_contained(op.getAxes(), dim))
    return constraints.getExpr(op.getInput(), dim);
  RankedTensorType type = op.getType();
  if (!type.isDynamicDim(dim))
    return constraints.getExpr(type.getDimSize(dim));
  size_t position = llvm::count_if(op.getAxes(), [&](int64_t axis) {
    return axis < dim && type.isDynamicDim(axis);
  });
  return constraints.getExpr(op.getSizes()[position]);
}

static AffineExpr getResultSize(UnpoolGradOp op, int64_t dim,
                                ValueBoundsConstraintSet &constraints) {
  return constraints.getExpr(op.getIndices(), dim);
}

template <typename OpTy, typename = std::enable_if_t<llvm::is_one_of<
                             OpTy, AvgGradOp, LpGradOp, SelectGradOp>::value>>
static AffineExpr getResultSize(OpTy op, int64_t dim,
                                ValueBoundsConstraintSet &constraints) {
  return constraints.getExpr(op.getInput(), dim);
}

namespace {
template <typename OpTy>
struct ValueBoundsModel
    : ValueBoundsOpInterface::ExternalModel<ValueBoundsModel<OpTy>, OpTy> {
  void
  populateBoundsForShapedValueDim(Operation *op, Value value, int64_t dim,
                                  ValueBoundsConstraintSet &constraints) const {
    AffineExpr size = getResultSize(cast<OpTy>(op), dim, constraints);
    constraints.bound(value)[dim] == size;
    // A pool without a window is invalid.
    auto pool = dyn_cast<PoolOpInterface>(op);
    if (pool && llvm::is_contained(pool.getAxes(), dim))
      constraints.bound(value)[dim] >= 1;
  }
};
} // namespace

template <typename... OpTys>
static void attachModels(MLIRContext &context) {
  (OpTys::template attachInterface<ValueBoundsModel<OpTys>>(context), ...);
}

void pooling::registerValueBoundsOpInterfaceExternalModels(
    DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, PoolingDialect *) {
    attachModels<
#define GET_OP_LIST
#include "pooling/Dialect/IR/PoolingOps.cpp.inc"
        >(*context);
  });
}
