//===- ShapeInference.cpp - Result shapes of the ops ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Labels such as (W1) name the constraints of docs/spec.md.
//
//===----------------------------------------------------------------------===//

#include "ShapeInference.h"

#include "pooling/Dialect/IR/Windows.h"

#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

InFlightDiagnostic pooling::detail::emitSilentError(MLIRContext *context) {
  InFlightDiagnostic error = emitError(UnknownLoc::get(context));
  error.abandon();
  return error;
}

//===----------------------------------------------------------------------===//
// Window attributes
//===----------------------------------------------------------------------===//

LogicalResult pooling::detail::verifyAxes(EmitError emitError,
                                          ArrayRef<int64_t> axes,
                                          int64_t rank) {
  // (A1)
  if (axes.empty())
    return emitError() << "expects at least one axis";
  for (auto [number, axis] : llvm::enumerate(axes)) {
    if (axis < 0 || axis >= rank)
      return emitError() << "axis " << axis << " is out of range for rank "
                         << rank;
    // (A2)
    if (number > 0 && axis <= axes[number - 1])
      return emitError() << "axes must increase, but " << axis << " follows "
                         << axes[number - 1];
  }
  return success();
}

LogicalResult pooling::detail::verifyList(EmitError emitError, StringRef name,
                                          ArrayRef<int64_t> list,
                                          ArrayRef<int64_t> axes,
                                          int64_t least) {
  // (W1)
  if (list.size() != axes.size())
    return emitError() << "expects one " << name << " for each of "
                       << axes.size() << " axes, but got " << list.size();
  // (W2)
  for (auto [axis, entry] : llvm::zip_equal(axes, list))
    if (entry < least)
      return emitError() << name << " along axis " << axis
                         << " must be at least " << least << ", but is "
                         << entry;
  return success();
}

LogicalResult pooling::detail::verifyOptionalList(EmitError emitError,
                                                  StringRef name,
                                                  ArrayRef<int64_t> list,
                                                  ArrayRef<int64_t> axes,
                                                  int64_t least) {
  return list.empty() ? success()
                      : verifyList(emitError, name, list, axes, least);
}

static LogicalResult verifySliding(EmitError emitError, SlidingAttr window,
                                   ArrayRef<int64_t> axes) {
  auto verify = [&](StringRef name, ArrayRef<int64_t> list, int64_t least) {
    return succeeded(verifyOptionalList(emitError, name, list, axes, least));
  };
  if (failed(
          verifyList(emitError, "kernel size", window.getKernel(), axes, 1)) ||
      !verify("stride", window.getStride(), 1) ||
      !verify("dilation", window.getDilation(), 1) ||
      !verify("low pad", window.getLow(), 0) ||
      !verify("high pad", window.getHigh(), 0))
    return failure();
  // (W3)
  if (window.getPadding() != Padding::Explicit &&
      (!window.getLow().empty() || !window.getHigh().empty() ||
       window.getRounding() != Rounding::Floor))
    return emitError() << stringifyPadding(window.getPadding())
                       << " padding takes no low, high or rounding";
  return success();
}

static LogicalResult verifyFractional(EmitError emitError,
                                      FractionalAttr window,
                                      ArrayRef<int64_t> axes) {
  if (failed(verifyList(emitError, "output size", window.getSize(), axes, 1)))
    return failure();
  if (window.getPlacement() != Placement::Disjoint)
    return verifyList(emitError, "kernel size", window.getKernel(), axes, 1);
  // (W4)
  if (!window.getKernel().empty())
    return emitError() << "disjoint windows take no kernel";
  return success();
}

static LogicalResult verifyWindow(EmitError emitError, Attribute window,
                                  ArrayRef<int64_t> axes) {
  if (auto sliding = dyn_cast<SlidingAttr>(window))
    return verifySliding(emitError, sliding, axes);
  if (auto fractional = dyn_cast<FractionalAttr>(window))
    return verifyFractional(emitError, fractional, axes);
  if (auto adaptive = dyn_cast<AdaptiveAttr>(window))
    return verifyList(emitError, "output size", adaptive.getSize(), axes, 1);
  if (!isa<GlobalAttr>(window))
    return emitError() << "expects a window, but got " << window;
  return success();
}

//===----------------------------------------------------------------------===//
// Pooled shapes
//===----------------------------------------------------------------------===//

std::optional<int64_t>
pooling::detail::multiplyStaticSizes(ArrayRef<int64_t> sizes) {
  std::optional<int64_t> product = 1;
  // Sizes of 0 are left out, or they would hide an overflow among the strides.
  for (int64_t size : sizes)
    if (product && size > 0)
      product = llvm::checkedMul(*product, size);
  return product;
}

/// Whether a position or a size along `axis` exceeds 64 bits.
static bool overflows(const WindowAxis &axis) {
  if (axis.isAdaptive())
    return (axis.inputSize * axis.outputSize).hasOverflowed();
  // The input comes last: once it is unknown, no overflow would show.
  Index span =
      axis.extent() + axis.stride + axis.low + axis.high + axis.inputSize;
  return span.hasOverflowed() || axis.outputSize.hasOverflowed() ||
         axis.highReach().hasOverflowed();
}

/// Checks that the windows fit along dimension `dim`.
static LogicalResult verifyFit(EmitError emitError, Attribute window,
                               const WindowAxis &axis, int64_t dim) {
  // (W7)
  if (overflows(axis))
    return emitError() << "positions along axis " << dim
                       << " overflow 64 bits with " << window;
  std::optional<int64_t> size = axis.inputSize.getConstant();
  if (!size)
    return success();

  // (W6)
  int64_t outputs = axis.outputSize.getStatic();
  if (outputs < 1)
    return emitError() << "no window fits along axis " << dim << ": one spans "
                       << axis.extent().getStatic()
                       << " cells, but the padded input has "
                       << (axis.inputSize + axis.low + axis.high).getStatic();
  // (B1)
  if (int64_t reach = max(axis.low, axis.highReach()).getStatic();
      axis.hasLimitedBorder() && reach > axis.borderLimit().getStatic())
    return emitError() << "windows reach " << reach << " cells beyond axis "
                       << dim << " of size " << *size << ", but a "
                       << stringifyEnum(axis.border) << " border has only "
                       << axis.borderLimit().getStatic();
  if (auto fractional = dyn_cast<FractionalAttr>(window)) {
    int64_t kernel =
        fractional.getKernel().empty() ? 1 : axis.kernel.getStatic();
    if (outputs - 1 > *size - kernel)
      return emitError() << outputs << " fractional windows of " << kernel
                         << " taps do not fit along axis " << dim
                         << ", which has size " << *size;
  }
  return success();
}

FailureOr<SmallVector<int64_t>>
pooling::inferPooledShape(EmitError emitError, ArrayRef<int64_t> inputShape,
                          ArrayRef<int64_t> axes, Attribute window) {
  if (failed(verifyAxes(emitError, axes, inputShape.size())) ||
      failed(verifyWindow(emitError, window, axes)))
    return failure();

  SmallVector<Index> sizes;
  for (int64_t dim : axes) {
    // (W5)
    if (inputShape[dim] == 0)
      return emitError() << "cannot pool axis " << dim << ", which has size 0";
    sizes.push_back(inputShape[dim]);
  }

  SmallVector<int64_t> shape(inputShape), padded(inputShape), kernel;
  for (auto [dim, axis] : llvm::zip_equal(axes, getWindowAxes(window, sizes))) {
    if (failed(verifyFit(emitError, window, axis, dim)))
      return failure();
    shape[dim] = axis.outputSize.getStatic();
    padded[dim] =
        (axis.low + axis.inputSize + max(axis.highReach(), 0)).getStatic();
    kernel.push_back(axis.kernel.getStatic());
  }

  // (W7)
  if (!multiplyStaticSizes(inputShape))
    return emitError() << "the number of input elements overflows 64 bits";
  if (!multiplyStaticSizes(shape))
    return emitError() << "the number of results overflows 64 bits with "
                       << window;
  if (!multiplyStaticSizes(kernel))
    return emitError() << "the number of taps overflows 64 bits with "
                       << window;
  if (!multiplyStaticSizes(padded))
    return emitError() << "the size of the padded input overflows 64 bits with "
                       << window;
  return shape;
}

//===----------------------------------------------------------------------===//
// Type inference
//===----------------------------------------------------------------------===//

LogicalResult pooling::detail::inferPoolTypes(std::optional<Location> location,
                                              Value input,
                                              DenseI64ArrayAttr axes,
                                              Attribute window, bool hasIndices,
                                              SmallVectorImpl<Type> &types) {
  auto type = dyn_cast<RankedTensorType>(input.getType());
  if (!type || !axes || !window)
    return emitOptionalError(location,
                             "a pool needs a ranked tensor, axes and a window");
  auto emitError = [&] {
    return location ? mlir::emitError(*location)
                    : emitSilentError(type.getContext());
  };
  FailureOr<SmallVector<int64_t>> shape =
      inferPooledShape(emitError, type.getShape(), axes, window);
  if (failed(shape))
    return failure();
  types.push_back(type.clone(*shape));
  if (hasIndices)
    types.push_back(
        type.clone(*shape, IntegerType::get(type.getContext(), 64)));
  return success();
}

LogicalResult
pooling::detail::inferGradientType(std::optional<Location> location, Value grad,
                                   Value like, SmallVectorImpl<Type> &types) {
  auto type = dyn_cast<RankedTensorType>(like.getType());
  if (!type)
    return emitOptionalError(location, "a gradient needs ranked tensors");
  types.push_back(type.clone(getElementTypeOrSelf(grad)));
  return success();
}

//===----------------------------------------------------------------------===//
// Reification
//===----------------------------------------------------------------------===//

/// Returns the shape of `result`, asking `getSize` for its dynamic dimensions.
static SmallVector<OpFoldResult>
reifyShape(ImplicitLocOpBuilder &builder, Value result,
           function_ref<Index(int64_t)> getSize) {
  SmallVector<OpFoldResult> shape;
  for (auto [dim, size] :
       llvm::enumerate(cast<ShapedType>(result.getType()).getShape())) {
    if (ShapedType::isStatic(size))
      shape.push_back(builder.getIndexAttr(size));
    else
      shape.push_back(getSize(dim).getValue(builder));
  }
  return shape;
}

LogicalResult
pooling::detail::reifyPoolShapes(PoolOpInterface op, OpBuilder &opBuilder,
                                 ReifiedRankedShapedTypeDims &shapes) {
  ImplicitLocOpBuilder builder(op.getLoc(), opBuilder);
  SmallVector<Index> sizes, pooledSizes;
  for (int64_t dim : llvm::seq(op.getInput().getType().getRank()))
    sizes.push_back(Index::dim(builder, op.getInput(), dim));
  for (int64_t dim : op.getAxes())
    pooledSizes.push_back(sizes[dim]);
  for (auto [dim, axis] : llvm::zip_equal(
           op.getAxes(), getWindowAxes(op.getWindow(), pooledSizes)))
    sizes[dim] = axis.outputSize;

  for (Value result : op->getResults())
    shapes.push_back(
        reifyShape(builder, result, [&](int64_t dim) { return sizes[dim]; }));
  return success();
}

LogicalResult
pooling::detail::reifyShapeLike(Operation *op, Value like, OpBuilder &opBuilder,
                                ReifiedRankedShapedTypeDims &shapes) {
  ImplicitLocOpBuilder builder(op->getLoc(), opBuilder);
  shapes.push_back(reifyShape(builder, op->getResult(0), [&](int64_t dim) {
    return Index::dim(builder, like, dim);
  }));
  return success();
}

LogicalResult UnpoolOp::reifyResultShapes(OpBuilder &opBuilder,
                                          ReifiedRankedShapedTypeDims &shapes) {
  ImplicitLocOpBuilder builder(getLoc(), opBuilder);
  auto nextSize = getSizes().begin();
  shapes.push_back(reifyShape(builder, getOutput(), [&](int64_t dim) {
    return llvm::is_contained(getAxes(), dim)
               ? Index(builder, *nextSize++)
               : Index::dim(builder, getInput(), dim);
  }));
  return success();
}
