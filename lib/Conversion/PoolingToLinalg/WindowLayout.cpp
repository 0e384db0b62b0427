//===- WindowLayout.cpp - Where the windows of one op lie -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "WindowLayout.h"

#include "Borders.h"

#include "pooling/Dialect/IR/Schedule.h"
#include "pooling/Dialect/IR/Windows.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::pooling;

static bool isKnownAtLeast(const Index &lhs, const Index &rhs) {
  return (lhs - rhs).getConstant().value_or(-1) >= 0;
}

static bool mayHaveEmptyWindow(const WindowAxis &axis, const Index &overhang) {
  if (axis.hasNoEmptyWindow() || (axis.low.is(0) && overhang.is(0)))
    return false;
  return axis.dilation > 1 || !isKnownAtLeast(axis.extent(), axis.low + 1) ||
         !isKnownAtLeast(axis.extent(), overhang + 1);
}

Value pooling::isOnTap(GenericBuilder &b, const PooledAxis &axis,
                       Value distance) {
  Type type = distance.getType();
  Value rest =
      arith::RemUIOp::create(b, distance, b.constant(type, axis.dilation));
  return b.compare(arith::CmpIPredicate::eq, rest, b.constant(type, 0));
}

/// Checks a dynamic `size` against the greatest for which positions along
/// `axis` fit in 64 bits, unless no memory holds a tensor that long.
static void checkPositionsFit(const Checks &checks, const WindowAxis &axis,
                              int64_t dim, const Index &size) {
  // SAME pads may be unknown, but total less than the extent.
  Index pads = axis.low.getConstant() ? axis.low + axis.high : axis.extent();
  Index room = axis.isAdaptive()
                   ? floorDiv(INT64_MAX, axis.outputSize)
                   : INT64_MAX - pads - axis.extent() - axis.stride;
  std::optional<int64_t> greatest = room.getConstant();
  if (greatest && *greatest < int64_t{1} << 52)
    checks.requireAtLeast(*greatest, size,
                          "positions along axis " + Twine(dim) +
                              " overflow 64 bits");
}

WindowLayout::WindowLayout(ImplicitLocOpBuilder &builder,
                           WindowedOpInterface op, Value samples)
    : builder(builder), checks(builder, op), input(op.getInput()),
      window(op.getWindow()), inputShape(getShape(builder, input)),
      outputShape(inputShape), isScheduled(hasSchedule(op)), samples(samples) {
  Shape pooledSizes;
  for (auto [dim, known] :
       llvm::zip_equal(op.getAxes(), getStaticWindowAxes(op))) {
    checks.requireAtLeast(inputShape[dim], 1,
                          "the pooled axis " + Twine(dim) + " is empty");
    checkPositionsFit(checks, known, dim, inputShape[dim]);
    pooledSizes.push_back(inputShape[dim]);
  }
  for (auto [number, dim, axis] :
       llvm::enumerate(op.getAxes(), getWindowAxes(window, pooledSizes))) {
    // Every use of the output size then shares one value.
    axis.outputSize = Index(builder, axis.outputSize.getFoldResult(builder));
    checks.requireAtLeast(axis.outputSize, 1,
                          "the window is larger than the padded axis " +
                              Twine(dim));
    outputShape[dim] = axis.outputSize;
    Index overhang = getOverhang(window, axis);
    if (axis.low.is(0) && overhang.is(0))
      axis.border = Border::None;
    if (axis.hasLimitedBorder())
      checks.requireAtLeast(axis.borderLimit(), max(axis.low, axis.highReach()),
                            "the windows reach beyond the " +
                                stringifyEnum(axis.border) +
                                " border of axis " + Twine(dim));
    axes.push_back({axis, static_cast<unsigned>(number), dim, overhang,
                    mayHaveEmptyWindow(axis, overhang)});
  }
  if (isa<FractionalAttr>(window))
    checkFractional();
}

Shape WindowLayout::getKernel() const {
  return llvm::map_to_vector(
      axes, [](const PooledAxis &axis) { return axis.kernel; });
}

bool WindowLayout::isElementwise() const {
  return isa<SlidingAttr>(window) &&
         llvm::all_of(axes, [](const PooledAxis &axis) {
           return axis.kernel.is(1) && axis.stride == 1 && axis.low.is(0) &&
                  axis.overhang.is(0);
         });
}

bool WindowLayout::mayHaveEmptyWindows() const {
  return llvm::any_of(axes, std::mem_fn(&PooledAxis::mayBeEmpty));
}

Border WindowLayout::getBorder() const {
  const PooledAxis *found =
      llvm::find_if(axes, std::mem_fn(&PooledAxis::hasBorder));
  return found == axes.end() ? Border::None : found->border;
}

const PooledAxis *WindowLayout::findAxis(int64_t dim) const {
  const PooledAxis *found = llvm::find_if(
      axes, [&](const PooledAxis &axis) { return axis.dim == dim; });
  return found == axes.end() ? nullptr : found;
}

std::optional<WindowLayout> WindowLayout::getMirrored(Value outputs) const {
  if (!isa<SlidingAttr>(window))
    return std::nullopt;
  WindowLayout mirrored = *this;
  mirrored.input = cast<TypedValue<RankedTensorType>>(outputs);
  std::swap(mirrored.inputShape, mirrored.outputShape);
  for (PooledAxis &axis : mirrored.axes) {
    std::swap(axis.inputSize, axis.outputSize);
    axis.low = axis.extent() - 1 - axis.low;
    axis.overhang = axis.high = axis.extent() - 1 - axis.high;
    if (axis.stride != 1 || !isKnownAtLeast(axis.low, 0) ||
        !isKnownAtLeast(axis.high, 0))
      return std::nullopt;
  }
  return mirrored;
}

IndexSpace WindowLayout::getIndexSpace(IndexSpaceAttr attr, Type type) const {
  SmallVector<int64_t> dims(attr.getDims());
  Shape shape = inputShape;
  if (attr.isWithinWindow()) {
    for (const PooledAxis &axis : axes) {
      dims.push_back(axis.dim);
      shape[axis.dim] = axis.kernel;
    }
  }
  IndexSpace space(dims, shape);
  checks.requireIndexable(space.size, type);
  return space;
}

//===----------------------------------------------------------------------===//
// Tables of windows
//===----------------------------------------------------------------------===//

AxisTables WindowLayout::tabulateRanges(
    const PooledAxis &axis, const Index &size, const Index &maxLength,
    function_ref<IndexRange(const Index &)> getRange) const {
  Index rounds = axis.border == Border::Wrap ? 2 : 1;
  Type type = getIntegerUpTo(builder.getContext(),
                             axis.inputSize + axis.outputSize * rounds);
  AxisTables result{
      axis.dim,
      tabulate(builder, axis.dim, size, type, axis.isStatic(),
               [&](const Index &i) { return getRange(i).begin; }),
      tabulate(builder, axis.dim, size, type, axis.isStatic(),
               [&](const Index &i) { return getRange(i).size(); }),
      maxLength};

  DenseIntElementsAttr lengths;
  if (matchPattern(result.length.tensor, m_Constant(&lengths))) {
    result.maxLength = 1;
    for (const APInt &length : lengths)
      result.maxLength = max(result.maxLength, length.getSExtValue());
  }
  return result;
}

ArrayRef<AxisTables> WindowLayout::getTables() const {
  if (!tables.empty())
    return tables;
  for (const PooledAxis &axis : axes) {
    auto getWindow = [&](const Index &output) {
      Index start = axis.start(output);
      return IndexRange{start, start + axis.length(output)};
    };
    tables.push_back(
        isa<FractionalAttr>(window)
            ? getFractionalTables(axis)
            : tabulateRanges(axis, axis.outputSize, axis.kernel, getWindow));
  }
  return tables;
}

SmallVector<AxisTables> WindowLayout::getInverseTables() const {
  return llvm::map_to_vector(axes, [&](const PooledAxis &axis) {
    bool isSliding = isa<SlidingAttr>(window);
    if (!isSliding && axis.outputSize.is(1))
      return tabulateRanges(axis, axis.inputSize, 1,
                            [](const Index &) { return IndexRange{0, 1}; });
    if (isa<FractionalAttr>(window))
      return getInverseFractionalTables(axis);
    if (axis.hasBorder())
      return tabulateReaders(*this, axis);
    return tabulateRanges(
        axis, axis.inputSize, axis.maxOutputsSpanning(),
        [&](const Index &position) { return axis.outputsSpanning(position); });
  });
}

Value WindowLayout::getStart(GenericBuilder &b, const PooledAxis &axis,
                             Type type) const {
  if (isa<AdaptiveAttr, FractionalAttr>(window))
    return b.convert(b.read(getTables()[axis.number].start), type);
  if (isa<GlobalAttr>(window))
    return b.constant(type, 0);
  Value output = b.loop(axis.dim, type);
  Value padded = b.mul(output, b.constant(type, axis.stride));
  return b.sub(padded, b.capture(axis.low, type));
}

//===----------------------------------------------------------------------===//
// Divisors
//===----------------------------------------------------------------------===//

static bool isKind(DivisorAttr divisor, DivisorKind kind) {
  return divisor && divisor.getKind() == kind;
}

/// Returns what `divisor` counts along `axis`, if that is the same everywhere.
static std::optional<Index> getUniformCount(const PooledAxis &axis,
                                            DivisorAttr divisor) {
  if (axis.isAdaptive()) {
    if (axis.outputSize.is(1))
      return axis.inputSize;
    if (axis.isStatic() &&
        axis.inputSize.getStatic() % axis.outputSize.getStatic() == 0)
      return axis.length(0);
    return std::nullopt;
  }
  if (isKind(divisor, DivisorKind::Kernel) || axis.hasBorder())
    return axis.kernel;
  auto [low, high] = getCountedPads(divisor, axis, axis.number);
  if (isKnownAtLeast(low, axis.low) && isKnownAtLeast(high, axis.overhang))
    return axis.kernel;
  if (axis.outputSize.is(1))
    return axis.countTaps(0, low, high);
  return std::nullopt;
}

Value WindowLayout::countTaps(GenericBuilder &b, DivisorAttr divisor, Type type,
                              ValueRange output) const {
  Value varying = b.constant(type, 1);
  Index uniform = 1;
  for (const PooledAxis &axis : axes) {
    if (std::optional<Index> count = getUniformCount(axis, divisor)) {
      uniform = uniform * *count;
      continue;
    }
    std::pair<Index, Index> pads = getCountedPads(divisor, axis, axis.number);
    Table counts = tabulate(builder, axis.dim, axis.outputSize, type,
                            axis.isStatic(), [&](const Index &o) {
                              return axis.countTaps(o, pads.first, pads.second);
                            });
    varying = b.mul(varying, output.empty()
                                 ? b.read(counts)
                                 : b.extract(counts.tensor, output[axis.dim]));
  }
  return b.mul(varying, b.capture(uniform, type));
}

bool WindowLayout::isUniform(DivisorAttr divisor) const {
  return isKind(divisor, DivisorKind::Constant) ||
         llvm::all_of(axes, [&](const PooledAxis &axis) {
           return getUniformCount(axis, divisor).has_value();
         });
}

Value WindowLayout::getDivisor(GenericBuilder &b, DivisorAttr divisor,
                               Type type, ValueRange output) const {
  if (isKind(divisor, DivisorKind::Constant))
    return b.constant(type, divisor.getValue());
  Value count = countTaps(b, divisor, type, output);
  return mayHaveEmptyWindows() ? b.max(count, b.constant(type, 1)) : count;
}
