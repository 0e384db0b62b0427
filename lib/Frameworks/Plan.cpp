//===- Plan.cpp - The ops that a descriptor stands for --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Frameworks/Plan.h"

#include "Element.h"

#include "pooling/Dialect/IR/Windows.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

static SmallVector<WindowAxis, 3> getAxes(ImplicitLocOpBuilder &builder,
                                          const Plan &plan, Value input) {
  SmallVector<Index> sizes;
  for (int64_t dim : plan.axes)
    sizes.push_back(Index::dim(builder, input, dim));
  return getWindowAxes(plan.window, sizes);
}

/// Builds a `linalg.generic` that computes a tensor of `shape` for each of
/// `elementTypes`, one element at a time.
static ResultRange
buildElementwise(ImplicitLocOpBuilder &builder, ValueRange inputs,
                 ArrayRef<OpFoldResult> shape, TypeRange elementTypes,
                 function_ref<SmallVector<Value>(ValueRange)> computeElements) {
  builder.getContext()->loadDialect<linalg::LinalgDialect>();
  SmallVector<Value> inits;
  for (Type type : elementTypes)
    inits.push_back(tensor::EmptyOp::create(builder, shape, type));
  SmallVector<AffineMap> maps(inputs.size() + inits.size(),
                              builder.getMultiDimIdentityMap(shape.size()));
  SmallVector<utils::IteratorType> iterators(shape.size(),
                                             utils::IteratorType::parallel);
  auto buildBody = [&](OpBuilder &, Location, ValueRange elements) {
    linalg::YieldOp::create(builder, computeElements(elements));
  };
  return linalg::GenericOp::create(builder, ValueRange(inits).getTypes(),
                                   inputs, inits, maps, iterators, buildBody)
      ->getResults();
}

static void assertRoomForKernel(ImplicitLocOpBuilder &builder, const Plan &plan,
                                Value input) {
  builder.getContext()->loadDialect<cf::ControlFlowDialect>();
  for (auto [dim, kernel] :
       llvm::zip_equal(plan.axes, cast<SlidingAttr>(plan.window).getKernel())) {
    Value size = Index::dim(builder, input, dim).getValue(builder);
    Value fits = arith::CmpIOp::create(builder, arith::CmpIPredicate::sge, size,
                                       Index(kernel).getValue(builder));
    std::string message = llvm::formatv(
        "dynamic axis {0} is shorter than the kernel, {1}", dim, kernel);
    cf::AssertOp::create(builder, fits, message);
  }
}

static Value dropHalfOfLeftover(ImplicitLocOpBuilder &builder, const Plan &plan,
                                Value input) {
  SmallVector<OpFoldResult> sizes =
      tensor::getMixedSizes(builder, builder.getLoc(), input);
  SmallVector<OpFoldResult> offsets(sizes.size(), builder.getIndexAttr(0));
  SmallVector<OpFoldResult> ones(sizes.size(), builder.getIndexAttr(1));
  for (auto [dim, axis] :
       llvm::zip_equal(plan.axes, getAxes(builder, plan, input))) {
    Index dropped = floorDiv(max(0 - axis.highReach(), 0), 2);
    offsets[dim] = dropped.getFoldResult(builder);
    sizes[dim] = (axis.inputSize - dropped).getFoldResult(builder);
  }
  return builder.createOrFold<tensor::ExtractSliceOp>(input, offsets, sizes,
                                                      ones);
}

/// Returns `input` with copies of its edges in place of the plan's padding, and
/// takes that padding out of `plan`.
static Value replicateEdges(ImplicitLocOpBuilder &builder, Plan &plan,
                            Value input) {
  SmallVector<WindowAxis, 3> axes = getAxes(builder, plan, input);
  SmallVector<OpFoldResult> shape =
      tensor::getMixedSizes(builder, builder.getLoc(), input);
  for (auto [dim, axis] : llvm::zip_equal(plan.axes, axes))
    shape[dim] = (axis.low + axis.inputSize + getOverhang(plan.window, axis))
                     .getFoldResult(builder);
  auto readNearest = [&](ValueRange) -> SmallVector<Value> {
    SmallVector<Value> position;
    for (size_t dim : llvm::seq(shape.size()))
      position.push_back(linalg::IndexOp::create(builder, dim));
    for (auto [dim, axis] : llvm::zip_equal(plan.axes, axes))
      position[dim] = min(max(Index(builder, position[dim]) - axis.low, 0),
                          axis.inputSize - 1)
                          .getValue(builder);
    return {tensor::ExtractOp::create(builder, input, position)};
  };
  auto sliding = cast<SlidingAttr>(plan.window);
  plan.window = SlidingAttr::get(builder.getContext(), sliding.getKernel(),
                                 sliding.getStride(), sliding.getDilation(), {},
                                 {}, Padding::Explicit, Rounding::Floor);
  return buildElementwise(builder, /*inputs=*/{}, shape,
                          getElementTypeOrSelf(input), readNearest)
      .front();
}

static PoolOpInterface buildPool(ImplicitLocOpBuilder &builder,
                                 const Plan &plan, Value input, Value samples) {
  DenseI64ArrayAttr axes = builder.getDenseI64ArrayAttr(plan.axes);
  Type type = plan.pooledType;
  switch (plan.reduction) {
  case Reduction::Max:
    return MaxOp::create(builder, type, plan.indicesType, input, samples, axes,
                         plan.window, /*abs=*/UnitAttr(),
                         builder.getAttr<NanModeAttr>(plan.nan),
                         plan.indexSpace, plan.rescale, ClampAttr());
  case Reduction::Avg:
    return AvgOp::create(builder, type, input, axes, plan.window, plan.divisor,
                         plan.accType, plan.rescale, ClampAttr());
  case Reduction::Lp:
    return LpOp::create(builder, type, input, axes, plan.window,
                        builder.getF64FloatAttr(plan.p), /*abs=*/UnitAttr(),
                        plan.divisor, /*scaled=*/UnitAttr(), plan.accType,
                        ClampAttr());
  case Reduction::Sum:
    return SumOp::create(builder, type, input, axes, plan.window, plan.accType,
                         plan.rescale, ClampAttr());
  }
  llvm_unreachable("unknown reduction");
}

/// A window of one tap only rescales.
static PoolOpInterface buildRequantize(ImplicitLocOpBuilder &builder,
                                       const Plan &plan, Value codes) {
  Plan step;
  step.axes = plan.axes;
  step.window = SlidingAttr::get(
      builder.getContext(), SmallVector<int64_t>(plan.axes.size(), 1), {}, {},
      {}, {}, Padding::Explicit, Rounding::Floor);
  step.rescale = plan.requantize;
  step.pooledType = plan.outputType;
  return buildPool(builder, step, codes, /*samples=*/{});
}

static Results buildEpilogue(ImplicitLocOpBuilder &builder, const Plan &plan,
                             Value input, Results results) {
  // `arith` takes signless integers only, so unsigned indices pass by, and
  // unsigned codes get their type afterwards.
  Type outputType = plan.outputType.getElementType();
  SmallVector<Value> inputs = {results.output};
  SmallVector<Type> types = {
      outputType.isInteger()
          ? builder.getIntegerType(outputType.getIntOrFloatBitWidth())
          : outputType};
  bool hasIndices =
      results.indices && plan.indicesType.getElementType().isSignlessInteger();
  if (hasIndices) {
    inputs.push_back(results.indices);
    types.push_back(plan.indicesType.getElementType());
  }

  SmallVector<WindowAxis, 3> axes = getAxes(builder, plan, input);
  ResultRange rewritten = buildElementwise(
      builder, inputs,
      tensor::getMixedSizes(builder, builder.getLoc(), results.output), types,
      [&](ValueRange elements) -> SmallVector<Value> {
        Element element(builder, plan, axes, elements[0],
                        hasIndices ? elements[1] : Value());
        plan.epilogue(element);
        if (hasIndices)
          return {element.value, element.index};
        return {element.value};
      });
  results.output = rewritten.front();
  if (hasIndices)
    results.indices = rewritten.back();
  if (outputType.isUnsignedInteger())
    results.output = UnrealizedConversionCastOp::create(
                         builder, plan.outputType, results.output)
                         .getResult(0);
  return results;
}

static Value cropToOutput(ImplicitLocOpBuilder &builder, const Plan &plan,
                          Value pooled) {
  SmallVector<OpFoldResult> sizes =
      tensor::getMixedSizes(builder, builder.getLoc(), pooled);
  for (int64_t dim : plan.axes)
    sizes[dim] = builder.getIndexAttr(plan.outputType.getDimSize(dim));
  SmallVector<OpFoldResult> zeros(sizes.size(), builder.getIndexAttr(0));
  SmallVector<OpFoldResult> ones(sizes.size(), builder.getIndexAttr(1));
  return tensor::ExtractSliceOp::create(builder, pooled, zeros, sizes, ones);
}

Results Plan::build(OpBuilder &outer, Location loc, Value input,
                    Value samples) const {
  ImplicitLocOpBuilder builder(loc, outer);
  if (sample)
    samples = arith::ConstantOp::create(
        builder, DenseElementsAttr::get(samplesType, *sample));
  if (needsRoomForKernel)
    assertRoomForKernel(builder, *this, input);
  if (centersWindows)
    input = dropHalfOfLeftover(builder, *this, input);
  Plan rest = *this;
  if (replicatesEdges)
    input = replicateEdges(builder, rest, input);

  PoolOpInterface pool = buildPool(builder, rest, input, samples);
  Value indices = indicesType ? pool->getResult(1) : Value();
  if (requantize)
    pool = buildRequantize(builder, rest, pool.getOutput());
  pool.setClampAttr(clamp);
  Results results{pool.getOutput(), indices};
  if (epilogue)
    results = buildEpilogue(builder, rest, input, results);
  if (pooledType.getShape() != outputType.getShape())
    results.output = cropToOutput(builder, rest, results.output);
  return results;
}
