//===- Windows.cpp - The taps of each window, by enumeration --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Windows.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <algorithm>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::reference;

using llvm::divideCeilSigned;
using llvm::divideFloorSigned;

static int64_t getOr(ArrayRef<int64_t> list, size_t number, int64_t omitted) {
  return list.empty() ? omitted : list[number];
}

bool Window::isEmpty() const {
  return llvm::any_of(spans, [](const Span &span) { return !span.validCount; });
}

double Window::getKernelSize() const {
  double size = 1;
  for (const Span &span : spans)
    size *= static_cast<double>(span.length);
  return size;
}

//===----------------------------------------------------------------------===//
// How many windows there are
//===----------------------------------------------------------------------===//

LogicalResult Windows::addAxis(WindowedOpInterface op, size_t number) {
  int64_t dim = axes[number], size = inputShape[dim];
  int64_t &outputs = pooledShape[dim];
  auto &[low, high] = pads.emplace_back();
  auto refuse = [&](StringRef reason) {
    return op.emitOpError() << "cannot pool axis " << dim << " of size " << size
                            << ": " << reason;
  };
  if (size == 0)
    return refuse("it is empty");

  if (auto sliding = dyn_cast<SlidingAttr>(attr)) {
    int64_t stride = getOr(sliding.getStride(), number, 1);
    int64_t extent = (sliding.getKernel()[number] - 1) *
                         getOr(sliding.getDilation(), number, 1) +
                     1;
    low = getOr(sliding.getLow(), number, 0);
    high = getOr(sliding.getHigh(), number, 0);
    // The verifier has checked the sum of the attributes.
    if (!llvm::checkedAdd(size, low + high + extent + stride))
      return refuse("positions overflow 64 bits");

    int64_t slack = size + low + high - extent;
    if (sliding.getPadding() != Padding::Explicit) {
      outputs = divideCeilSigned(size, stride);
      int64_t total = std::max<int64_t>((outputs - 1) * stride - slack, 0);
      low = sliding.getPadding() == Padding::SameEnd ? total / 2
                                                     : total - total / 2;
      high = total - low;
    } else if (sliding.getRounding() == Rounding::Floor) {
      outputs = divideFloorSigned(slack, stride) + 1;
    } else {
      outputs = divideCeilSigned(slack, stride) + 1;
      if (sliding.getRounding() == Rounding::CeilDrop &&
          (outputs - 1) * stride >= size + low)
        --outputs;
    }
    if (outputs < 1)
      return refuse("no window fits");
    border = sliding.getBorder();
    int64_t reach = std::max(low, (outputs - 1) * stride - low + extent - size);
    if ((border == Border::Reflect && reach >= size) ||
        (border == Border::Wrap && reach > size))
      return refuse("the windows reach beyond its border");
  } else if (auto fractional = dyn_cast<FractionalAttr>(attr)) {
    outputs = fractional.getSize()[number];
    if (outputs - 1 > size - getOr(fractional.getKernel(), number, 1))
      return refuse("the fractional windows do not fit");
  } else if (auto adaptive = dyn_cast<AdaptiveAttr>(attr)) {
    outputs = adaptive.getSize()[number];
    if (!llvm::checkedMul(size, outputs))
      return refuse("positions overflow 64 bits");
  } else {
    outputs = 1;
  }
  return success();
}

LogicalResult Windows::checkSamples(Operation *op) const {
  Coordinates expected = pick(inputShape, unpooledDims);
  for (auto [wanted, size] : llvm::zip(expected, samples->type.getShape()))
    if (size == 1)
      wanted = 1;
  expected.push_back(static_cast<int64_t>(axes.size()));
  if (failed(checkShape(op, "samples", *samples, expected)))
    return failure();

  Format format = Format::of(*samples);
  for (int64_t offset : llvm::seq(samples->type.getNumElements())) {
    double sample = format.load(*samples, offset);
    bool isInRange = sample >= 0 && sample < 1;
    if (!isInRange)
      return op->emitOpError() << "sample " << sample << " is not in [0, 1)";
  }
  return success();
}

FailureOr<Windows> Windows::get(WindowedOpInterface op,
                                ArrayRef<int64_t> inputShape,
                                const Tensor *samples) {
  Windows windows;
  windows.attr = op.getWindow();
  windows.divisor = op.getDivisorAttr();
  windows.indexSpace = op.getIndexSpaceAttr();
  windows.samples = samples;
  windows.axes.assign(op.getAxes());
  windows.inputShape.assign(inputShape);
  windows.pooledShape.assign(inputShape);
  // The strides of an empty tensor are not needed, and could overflow.
  if (!llvm::is_contained(inputShape, 0))
    windows.strides = computeStrides(inputShape);
  for (int64_t dim : llvm::seq<int64_t>(inputShape.size()))
    if (!llvm::is_contained(windows.axes, dim))
      windows.unpooledDims.push_back(dim);

  for (size_t number : llvm::seq(windows.axes.size()))
    if (failed(windows.addAxis(op, number)))
      return failure();
  if (samples && failed(windows.checkSamples(op)))
    return failure();
  return windows;
}

//===----------------------------------------------------------------------===//
// Where they lie
//===----------------------------------------------------------------------===//

/// Places fractional window `o` of `outputs`, computing in the type `Real`.
template <typename Real>
static Span placeFractional(Placement placement, int64_t size, int64_t outputs,
                            int64_t kernel, int64_t o, Real sample) {
  auto real = [](int64_t value) { return static_cast<Real>(value); };
  auto boundary = [&](int64_t i, Real shift, Real alpha) {
    return static_cast<int64_t>((real(i) + shift) * alpha) -
           static_cast<int64_t>(shift * alpha);
  };

  if (placement == Placement::Disjoint) {
    Real alpha = real(size) / real(outputs);
    int64_t base = size / outputs;
    Real shift =
        sample * std::min(real(base + 2) / alpha - 1,
                          real(size + 1 - base) / alpha - real(outputs - 1));
    int64_t start = boundary(o, shift, alpha);
    return {start, boundary(o + 1, shift, alpha) - start};
  }
  if (placement == Placement::Pinned && o == outputs - 1)
    return {size - kernel, kernel};
  if (o == 0)
    return {0, kernel};
  return {boundary(o, sample, real(size - kernel) / real(outputs - 1)), kernel};
}

Span Windows::placeSpan(size_t number, int64_t output, double sample) const {
  int64_t size = inputShape[axes[number]], outputs = pooledShape[axes[number]];
  if (auto sliding = dyn_cast<SlidingAttr>(attr))
    return {output * getOr(sliding.getStride(), number, 1) - pads[number].low,
            sliding.getKernel()[number],
            getOr(sliding.getDilation(), number, 1)};
  if (isa<AdaptiveAttr>(attr)) {
    int64_t start = divideFloorSigned(output * size, outputs);
    return {start, divideCeilSigned((output + 1) * size, outputs) - start};
  }
  if (!samples)
    return {0, size};

  auto fractional = cast<FractionalAttr>(attr);
  int64_t kernel = getOr(fractional.getKernel(), number, 0);
  Placement placement = fractional.getPlacement();
  Span span =
      samples->type.getElementType().isF32()
          ? placeFractional(placement, size, outputs, kernel, output,
                            static_cast<float>(sample))
          : placeFractional(placement, size, outputs, kernel, output, sample);
  // Rounding must not leave a window without a valid tap.
  return {std::min(span.start, size - 1), std::max<int64_t>(span.length, 1)};
}

Windows::Pads Windows::getCountedPads(size_t number) const {
  switch (divisor ? divisor.getKind() : DivisorKind::Valid) {
  case DivisorKind::Valid:
    return {0, 0};
  case DivisorKind::Padded:
    return pads[number];
  case DivisorKind::Mirrored:
    return {pads[number].low, pads[number].low};
  case DivisorKind::Counted:
    return {getOr(divisor.getLow(), number, 0),
            getOr(divisor.getHigh(), number, 0)};
  case DivisorKind::Kernel:
  case DivisorKind::Constant:
    return {INT64_MAX, INT64_MAX};
  }
  llvm_unreachable("unknown divisor");
}

/// Returns how many taps of `span` lie less than `distance` past `origin`. They
/// are searched, not listed, since nearly all of a vast window may be padding.
static int64_t countTapsBefore(const Span &span, int64_t origin,
                               int64_t distance) {
  auto taps = llvm::seq(span.length);
  return llvm::partition_point(taps,
                               [&](int64_t j) {
                                 return span.start + j * span.step - origin <
                                        distance;
                               }) -
         taps.begin();
}

Span Windows::getSpan(size_t number, int64_t output, double sample) const {
  Span span = placeSpan(number, output, sample);
  if (border != Border::None) {
    span.firstValid = span.start;
    span.validCount = span.counted = span.length;
    return span;
  }
  int64_t size = inputShape[axes[number]];
  int64_t skipped = countTapsBefore(span, 0, 0);
  span.validCount = countTapsBefore(span, size, 0) - skipped;
  if (span.validCount > 0)
    span.firstValid = span.start + skipped * span.step;
  Pads counted = getCountedPads(number);
  span.counted = countTapsBefore(span, size, counted.high) -
                 countTapsBefore(span, 0, -counted.low);
  return span;
}

int64_t Windows::getPositionRead(size_t number, int64_t position) const {
  int64_t size = inputShape[axes[number]], last = size - 1;
  switch (border) {
  case Border::None:
    return position;
  case Border::Edge:
    return std::clamp<int64_t>(position, 0, last);
  case Border::Reflect:
    return last - std::abs(last - std::abs(position));
  case Border::Wrap:
    return llvm::mod(position, size);
  }
  llvm_unreachable("unknown border");
}

double Windows::getSample(ArrayRef<int64_t> position, size_t number) const {
  ArrayRef<int64_t> shape = samples->type.getShape();
  Coordinates where = pick(position, unpooledDims);
  for (auto [coordinate, size] : llvm::zip(where, shape))
    if (size == 1)
      coordinate = 0;
  where.push_back(static_cast<int64_t>(number));
  return Format::of(*samples).load(*samples, getOffset(where, shape));
}

void Windows::forEach(function_ref<void(const Window &)> visit) const {
  Window window;
  window.spans.resize(axes.size());
  // The outputs that the spans are of. Only samples move a span otherwise.
  Coordinates placed(axes.size(), -1);
  forEachPosition(pooledShape, [&](ArrayRef<int64_t> position, int64_t offset) {
    window.position = position;
    window.offset = offset;
    for (size_t number = 0; number < axes.size(); ++number) {
      int64_t output = position[axes[number]];
      if (std::exchange(placed[number], output) != output || samples)
        window.spans[number] =
            getSpan(number, output, samples ? getSample(position, number) : 0);
    }
    visit(window);
  });
}

void Windows::forEachTap(const Window &window,
                         function_ref<void(int64_t)> visit) const {
  if (window.isEmpty())
    return;
  int64_t origin = 0;
  for (int64_t dim : unpooledDims)
    origin += window.position[dim] * strides[dim];
  auto descend = [&](auto &self, size_t number, int64_t offset) -> void {
    if (number == axes.size())
      return visit(offset);
    const Span &span = window.spans[number];
    for (int64_t j = 0; j < span.validCount; ++j)
      self(self, number + 1,
           offset + getPositionRead(number, span.firstValid + j * span.step) *
                        strides[axes[number]]);
  };
  descend(descend, /*number=*/0, origin);
}

int64_t Windows::getDivisor(const Window &window) const {
  if (divisor && divisor.getKind() == DivisorKind::Constant)
    return divisor.getValue();
  int64_t count = 1;
  for (const Span &span : window.spans)
    count *= span.counted;
  return std::max<int64_t>(count, 1);
}

//===----------------------------------------------------------------------===//
// How indices name taps
//===----------------------------------------------------------------------===//

int64_t Windows::getIndex(const Window &window, int64_t number) const {
  Coordinates position(window.position);
  for (auto [dim, span] : llvm::reverse(llvm::zip_equal(axes, window.spans))) {
    position[dim] = span.firstValid + number % span.validCount * span.step;
    number /= span.validCount;
  }
  if (!indexSpace.isWithinWindow()) {
    for (auto [axis, dim] : llvm::enumerate(axes))
      position[dim] = getPositionRead(axis, position[dim]);
    return getOffset(pick(position, indexSpace.getDims()),
                     pick(inputShape, indexSpace.getDims()));
  }
  int64_t index = 0;
  for (auto [dim, span] : llvm::zip_equal(axes, window.spans))
    index = index * span.length + (position[dim] - span.start) / span.step;
  return index;
}

std::optional<Coordinates> reference::decodeIndex(int64_t index,
                                                  ArrayRef<int64_t> dims,
                                                  ArrayRef<int64_t> shape,
                                                  ArrayRef<int64_t> position) {
  Coordinates sizes = pick(shape, dims);
  if (index < 0 || index >= ShapedType::getNumElements(sizes))
    return std::nullopt;
  Coordinates named(position);
  for (auto [dim, coordinate] :
       llvm::zip_equal(dims, getPosition(index, sizes)))
    named[dim] = coordinate;
  return named;
}

std::optional<int64_t> Windows::findTap(const Window &window,
                                        int64_t index) const {
  std::optional<Coordinates> position;
  if (indexSpace.isWithinWindow()) {
    Coordinates lengths(inputShape);
    for (auto [dim, span] : llvm::zip_equal(axes, window.spans))
      lengths[dim] = span.length;
    position = decodeIndex(index, axes, lengths, window.position);
    if (position)
      for (auto [number, dim, span] : llvm::enumerate(axes, window.spans))
        (*position)[dim] =
            getPositionRead(number, span.start + (*position)[dim] * span.step);
  } else {
    position =
        decodeIndex(index, indexSpace.getDims(), inputShape, window.position);
  }

  if (!position ||
      pick(*position, unpooledDims) != pick(window.position, unpooledDims))
    return std::nullopt;
  for (size_t number : llvm::seq(axes.size())) {
    const Span &span = window.spans[number];
    int64_t named = (*position)[axes[number]];
    int64_t distance = named - span.firstValid;
    bool isTap = distance >= 0 && distance % span.step == 0 &&
                 distance / span.step < span.validCount;
    auto readsIt = [&](int64_t j) {
      return getPositionRead(number, span.start + j * span.step) == named;
    };
    if (!isTap && (border == Border::None ||
                   llvm::none_of(llvm::seq(span.length), readsIt)))
      return std::nullopt;
  }
  return getOffset(*position, inputShape);
}
