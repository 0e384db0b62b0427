//===- Planner.cpp - Checks and steps that descriptors share --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

#include "pooling/Dialect/IR/ElementTypes.h"
#include "pooling/Dialect/IR/Windows.h"
#include "pooling/Window/SizeList.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/Support/InterleavedRange.h"

#include <cmath>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

/// No framework's kernels take a larger parameter.
static constexpr int64_t kGreatestParameter = INT32_MAX;

std::string frameworks::formatSizes(ArrayRef<int64_t> sizes) {
  return llvm::interleaved_array(sizes);
}

ClampAttr frameworks::getClamp(Activation activation, Type elementType,
                               Quantization quantization) {
  if (activation == Activation::None)
    return {};
  Builder builder(elementType.getContext());
  auto getBound = [&](float real) {
    if (!elementType.isInteger())
      return builder.getF64FloatAttr(real);
    auto [least, greatest] = getIntegerRange(elementType);
    double code = static_cast<double>(quantization.zeroPoint) +
                  std::round(real / quantization.scale);
    return builder.getF64FloatAttr(std::clamp<double>(code, least, greatest));
  };
  if (activation == Activation::Relu1)
    return builder.getAttr<ClampAttr>(getBound(-1), getBound(1));
  return builder.getAttr<ClampAttr>(
      getBound(0), activation == Activation::Relu6 ? getBound(6) : nullptr);
}

//===----------------------------------------------------------------------===//
// The input and the parameters
//===----------------------------------------------------------------------===//

Planner::Planner(const Twine &subject, RankedTensorType input)
    : Requirements(subject), input(input) {
  getContext()->loadDialect<PoolingDialect>();
}

void Planner::requireElementType(ArrayRef<StringRef> types) {
  std::string type = debugString(getElementType());
  require(llvm::is_contained(types, type),
          "the input must hold one of {0}, but holds {1}",
          llvm::join(types, ", "), type);
}

void Planner::setAxes(unsigned spatialRank, Format format) {
  require(input.getRank() == spatialRank + 2,
          "the input must have rank {0}, but has rank {1}", spatialRank + 2,
          input.getRank());
  int64_t first = format == Format::NCHW ? 2 : 1;
  setAxes(llvm::to_vector(llvm::seq<int64_t>(first, first + spatialRank)));
}

void Planner::setAxes(ArrayRef<int64_t> axes) {
  plan.axes.assign(axes);
  sizes.clear();
  for (int64_t dim : axes) {
    int64_t size = isValid() ? input.getDimSize(dim) : 1;
    require(size != 0, "cannot pool axis {0}, which has size 0", dim);
    sizes.push_back(size);
  }
}

Sizes Planner::getStaticSizes(StringRef feature) {
  for (auto [dim, size] : llvm::zip_equal(plan.axes, sizes))
    require(ShapedType::isStatic(size),
            "{0} needs a static size along axis {1}", feature, dim);
  return isValid() ? sizes : Sizes(sizes.size(), 1);
}

int64_t Planner::getScalar(StringRef name, int64_t value, int64_t least) {
  require(value >= least, "{0} must be at least {1}, but is {2}", name, least,
          value);
  require(value <= kGreatestParameter, "{0} must fit in 32 bits, but is {1}",
          name, value);
  return isValid() ? value : least;
}

Sizes Planner::getList(StringRef name, const Sizes &list, size_t length,
                       int64_t least) {
  require(list.size() == length, "{0} must have {1} entries, but is {2}", name,
          length, formatSizes(list));
  for (auto [number, entry] : llvm::enumerate(list))
    getScalar(llvm::formatv("{0}[{1}]", name, number).str(), entry, least);
  return isValid() ? list : Sizes(length, least);
}

std::pair<Quantization, Quantization>
Planner::getQuantizations(const Quantizations &given) {
  if (!isQuantized())
    require(!given.input && !given.output, "{0} takes no quantization",
            getElementType());
  else
    require(given.input.has_value(), "{0} needs the quantization of the input",
            getElementType());
  if (!isQuantized() || !isValid())
    return {};

  auto check = [&](StringRef name, Quantization quantization) {
    auto [least, greatest] = getIntegerRange(getElementType());
    require(std::isnormal(quantization.scale) && quantization.scale > 0,
            "the {0} scale must be positive and finite, but is {1:e}", name,
            quantization.scale);
    require(least <= quantization.zeroPoint &&
                quantization.zeroPoint <= greatest,
            "the {0} zero point {1} is out of range for {2}", name,
            quantization.zeroPoint, getElementType());
    return isValid() ? quantization : Quantization();
  };
  return {check("input", *given.input),
          check("output", given.output.value_or(*given.input))};
}

//===----------------------------------------------------------------------===//
// Windows
//===----------------------------------------------------------------------===//

void Planner::setPadPairs(Sliding &window, ArrayRef<int64_t> pairs) {
  for (auto [number, pad] : llvm::enumerate(pairs))
    (number % 2 == 0 ? window.low : window.high).push_back(pad);
}

void Planner::requirePadsWithinKernel(const Sliding &window) {
  for (auto [dim, kernel, low, high] :
       llvm::zip(plan.axes, window.kernel, window.low, window.high))
    require(std::max(low, high) < kernel,
            "a pad must be less than the kernel, but along axis {0} it is {1} "
            "and the kernel is {2}",
            dim, std::max(low, high), kernel);
}

void Planner::makeRoomForKernel(Sliding &window, ArrayRef<int64_t> limits) {
  if (!isValid() || window.padding != Padding::Explicit)
    return;
  window.low.resize(sizes.size());
  window.high.resize(sizes.size());
  for (auto [number, size, kernel, low, high] :
       llvm::enumerate(sizes, window.kernel, window.low, window.high)) {
    if (ShapedType::isDynamic(size) || size >= kernel)
      continue;
    int64_t excess = kernel - (size + low + high);
    if (excess > 0 && (limits.empty() || excess <= limits[number]))
      high += excess;
  }
}

void Planner::setInputSizedKernel(Sliding window) {
  if (window.padding == Padding::Explicit && isAll(0, window.low) &&
      isAll(0, window.high))
    return setGlobalWindow();
  window.kernel = getStaticSizes("a padded global pool");
  setWindow(window);
}

void Planner::setWindow(const Sliding &window) {
  plan.window = SlidingAttr::get(
      getContext(), window.kernel, omitIfAll(1, window.stride),
      omitIfAll(1, window.dilation), omitIfAll(0, window.low),
      omitIfAll(0, window.high), window.padding, window.rounding);
}

void Planner::setGlobalWindow() { plan.window = GlobalAttr::get(getContext()); }

SmallVector<WindowAxis, 3> Planner::getWindowAxes() const {
  if (!isValid())
    return {};
  return pooling::getWindowAxes(plan.window, llvm::to_vector_of<Index>(sizes));
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

void Planner::skipNan() {
  if (!isQuantized())
    plan.nan = NanMode::Ignore;
}

void Planner::setDivisor(DivisorKind kind) {
  // An average counts the valid taps unless told otherwise.
  if (kind != DivisorKind::Valid || plan.reduction == Reduction::Lp)
    plan.divisor = DivisorAttr::get(getContext(), kind, {}, {}, /*value=*/0);
}

void Planner::setIndices(ArrayRef<int64_t> dims, Type type) {
  plan.indexSpace = IndexSpaceAttr::get(getContext(), dims);
  indexType = type;
}

void Planner::setActivation(Activation activation, Quantization output) {
  if (isValid())
    plan.clamp = getClamp(activation, getElementType(), output);
}

RescaleAttr Planner::getDivision(IntegerRounding rounding,
                                 Division division) const {
  return RescaleAttr::get(getContext(), /*scale=*/{}, /*input_zero_point=*/0,
                          /*output_zero_point=*/0, rounding, division,
                          /*round_last=*/false);
}

RescaleAttr Planner::getRescale(Quantization from, Quantization to,
                                IntegerRounding rounding, Division division,
                                bool roundLast) {
  float ratio = from.scale / to.scale;
  require(std::isnormal(ratio),
          "the ratio of the scales {0:e} and {1:e} is out of range for f32",
          from.scale, to.scale);
  FloatAttr scale =
      ratio == 1 ? FloatAttr() : Builder(getContext()).getF64FloatAttr(ratio);
  return RescaleAttr::get(getContext(), scale, from.zeroPoint, to.zeroPoint,
                          rounding, division, roundLast);
}

//===----------------------------------------------------------------------===//
// Results
//===----------------------------------------------------------------------===//

/// Returns `size`, or 1 if it is dynamic or 0: a factor that hides no overflow.
static Index asFactor(const Index &size) {
  return size.hasOverflowed() ? size : max(size.getConstant().value_or(1), 1);
}

/// Also covers what the verifier would find, which reports only diagnostics.
void Planner::inferTypes() {
  SmallVector<int64_t> shape(input.getShape());
  // Bounds the positions, the taps and the results all at once.
  Index volume = 1;
  for (auto [dim, size] : llvm::enumerate(shape))
    if (!llvm::is_contained(plan.axes, static_cast<int64_t>(dim)))
      volume = volume * asFactor(size);
  Index taps = 1;
  for (auto [dim, axis] : llvm::zip_equal(plan.axes, getWindowAxes())) {
    Index size = asFactor(axis.inputSize);
    volume = volume * (axis.isAdaptive
                           ? size * axis.outputSize
                           : size + asFactor(axis.extent()) + axis.stride +
                                 asFactor(axis.low) + asFactor(axis.high));
    taps = taps * asFactor(axis.kernel);
    shape[dim] = axis.outputSize.getStatic();
    require(axis.outputSize.getConstant().value_or(1) > 0,
            "no window fits along axis {0}: one spans {1} cells, but the "
            "padded input has {2}",
            dim, axis.extent().getStatic(),
            (axis.inputSize + axis.low + axis.high).getStatic());
  }
  if (!require(!volume.hasOverflowed(), "the sizes overflow 64 bits with {0}",
               plan.window))
    return;
  plan.outputType = input.clone(shape);
  if (!plan.indexSpace)
    return;

  plan.indicesType = input.clone(shape, indexType);
  Index count = plan.indexSpace.isWithinWindow() ? taps : 1;
  for (int64_t dim : plan.indexSpace.getDims())
    count = count * asFactor(input.getDimSize(dim));
  require(count.getStatic() - 1 <= getIntegerRange(indexType).second,
          "{0} cannot hold the greatest index, {1}", indexType,
          count.getStatic() - 1);
}

llvm::Expected<Plan> Planner::finish() {
  if (isValid())
    inferTypes();
  if (!isValid())
    return getError();
  return plan;
}

static PoolOpInterface buildPool(const Plan &plan, OpBuilder &builder,
                                 Location loc, Value input, Value samples,
                                 Type type) {
  DenseI64ArrayAttr axes = builder.getDenseI64ArrayAttr(plan.axes);
  switch (plan.reduction) {
  case Reduction::Max:
    return MaxOp::create(builder, loc, type, plan.indicesType, input, samples,
                         axes, plan.window, /*abs=*/UnitAttr(),
                         builder.getAttr<NanModeAttr>(plan.nan),
                         plan.indexSpace, plan.rescale, ClampAttr());
  case Reduction::Avg:
    return AvgOp::create(builder, loc, type, input, axes, plan.window,
                         plan.divisor, plan.accType, plan.rescale, ClampAttr());
  case Reduction::Lp:
    return LpOp::create(builder, loc, type, input, axes, plan.window,
                        builder.getF64FloatAttr(plan.p), /*abs=*/UnitAttr(),
                        plan.divisor, /*scaled=*/UnitAttr(), plan.accType,
                        ClampAttr());
  }
  llvm_unreachable("unknown reduction");
}

Results Plan::build(OpBuilder &builder, Location loc, Value input,
                    Value samples) const {
  if (sample)
    samples = arith::ConstantOp::create(
        builder, loc, DenseElementsAttr::get(samplesType, *sample));
  PoolOpInterface pool = buildPool(
      *this, builder, loc, input, samples,
      requantize ? outputType.clone(outputType.getShape(), builder.getI32Type())
                 : outputType);
  Value indices = indicesType ? pool->getResult(1) : Value();

  if (requantize) {
    // A window of one tap only rescales.
    Plan step;
    step.axes = axes;
    step.window =
        SlidingAttr::get(builder.getContext(), Sizes(axes.size(), 1), {}, {},
                         {}, {}, Padding::Explicit, Rounding::Floor);
    step.rescale = requantize;
    pool = buildPool(step, builder, loc, pool.getOutput(), /*samples=*/{},
                     outputType);
  }
  pool.setClampAttr(clamp);
  return {pool.getOutput(), indices};
}
