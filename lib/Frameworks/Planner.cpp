//===- Planner.cpp - Checks and steps that descriptors share --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

#include "Element.h"

#include "pooling/Dialect/IR/ElementTypes.h"
#include "pooling/Dialect/IR/Windows.h"
#include "pooling/Window/SizeList.h"

#include "mlir/Support/DebugStringHelper.h"
#include "llvm/Support/InterleavedRange.h"

#include <cmath>
#include <limits>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

/// No framework's kernels take a larger parameter.
static constexpr int64_t kGreatestParameter = INT32_MAX;

std::string frameworks::formatSizes(ArrayRef<int64_t> sizes) {
  return llvm::interleaved_array(sizes);
}

double frameworks::getGreatestFinite(Type type) {
  return APFloat::getLargest(cast<FloatType>(type).getFloatSemantics())
      .convertToDouble();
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
  window.dilation.resize(sizes.size(), 1);
  for (auto [number, size, kernel, dilation, low, high] : llvm::enumerate(
           sizes, window.kernel, window.dilation, window.low, window.high)) {
    int64_t extent = (kernel - 1) * dilation + 1;
    if (ShapedType::isDynamic(size) || size >= extent)
      continue;
    int64_t excess = extent - (size + low + high);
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

void Planner::setLeadingWindows(Sliding window, const Sizes &outputs) {
  window.padding = Padding::Explicit;
  window.rounding = Rounding::Floor;
  window.low.resize(sizes.size());
  window.high.clear();
  for (auto [size, count, kernel, stride, low] : llvm::zip_equal(
           sizes, outputs, window.kernel, window.stride, window.low)) {
    int64_t leastSize = ShapedType::isDynamic(size) ? 1 : size;
    window.high.push_back(
        std::max<int64_t>((count - 1) * stride + kernel - low - leastSize, 0));
  }
  setWindow(window);
  croppedSizes = outputs;
}

void Planner::setGlobalWindow() { plan.window = GlobalAttr::get(getContext()); }

SmallVector<WindowAxis, 3> Planner::getWindowAxes() const {
  if (!isValid())
    return {};
  return pooling::getWindowAxes(plan.window, llvm::to_vector_of<Index>(sizes));
}

bool Planner::mayHaveEmptyWindow() const {
  auto sliding = dyn_cast_or_null<SlidingAttr>(plan.window);
  if (!sliding || sliding.getPadding() != Padding::Explicit)
    return false;
  return llvm::any_of(getWindowAxes(), [&](const WindowAxis &axis) {
    if (axis.inputSize.getConstant())
      return !axis.hasNoEmptyWindow();
    return axis.dilation > 1 ||
           max(axis.low, getOverhang(sliding, axis)).getStatic() >=
               axis.kernel.getStatic();
  });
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

void Planner::clampToFinite() {
  if (!isValid() || isQuantized())
    return;
  Builder builder(getContext());
  double greatest = getGreatestFinite(getElementType());
  FloatAttr min = plan.clamp ? plan.clamp.getMin() : nullptr;
  FloatAttr max = plan.clamp ? plan.clamp.getMax() : nullptr;
  plan.clamp =
      builder.getAttr<ClampAttr>(min ? min : builder.getF64FloatAttr(-greatest),
                                 max ? max : builder.getF64FloatAttr(greatest));
}

void Planner::setStartValue(double start, std::optional<int64_t> index) {
  if (!isValid() || isQuantized())
    return;
  // A start that the type cannot hold overflows.
  if (start < -getGreatestFinite(getElementType()))
    start = -std::numeric_limits<double>::infinity();
  if (plan.clamp)
    start = std::max(start, plan.clamp.getMin().getValueAsDouble());
  else if (std::isfinite(start))
    plan.clamp = ClampAttr::get(
        getContext(), Builder(getContext()).getF64FloatAttr(start), /*max=*/{});

  // A clamp changes neither an index nor the NaN that `nan<ignore>` gives for
  // an empty window.
  if (index || (plan.nan == NanMode::Ignore && mayHaveEmptyWindow()))
    plan.epilogue = [=](Element &element) { element.startFrom(start, index); };
}

void Planner::divideEmptyWindowsByZero() {
  if (!isQuantized() && mayHaveEmptyWindow() &&
      (!plan.divisor || plan.divisor.getKind() != DivisorKind::Kernel))
    plan.epilogue = [](Element &element) { element.divideByZeroIfEmpty(); };
}

float Planner::requireRatio(Quantization from, Quantization to) {
  float ratio = from.scale / to.scale;
  require(std::isnormal(ratio),
          "the ratio of the scales {0:e} and {1:e} is out of range for f32",
          from.scale, to.scale);
  return ratio;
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
  float ratio = requireRatio(from, to);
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
    volume = volume * (axis.isAdaptive()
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
  bool isWide =
      plan.requantize || (plan.reduction == Reduction::Sum && plan.epilogue);
  plan.pooledType =
      input.clone(shape, isWide ? getIntegerType(32) : getElementType());
  for (auto [dim, size] : llvm::zip(plan.axes, croppedSizes))
    shape[dim] = size;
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
