//===- Windows.h - The taps of each window, by enumeration ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_REFERENCE_WINDOWS_H
#define POOLING_LIB_REFERENCE_WINDOWS_H

#include "Elements.h"

#include "pooling/Dialect/IR/Pooling.h"

namespace mlir::pooling::reference {

/// A window along one axis: the taps `start + j * step` for `0 <= j < length`.
struct Span {
  int64_t start = 0;
  int64_t length = 0;
  int64_t step = 1;
  /// The valid taps are `validCount` in a row from the position `firstValid`.
  int64_t firstValid = 0;
  int64_t validCount = 0;
  /// How many taps the op's divisor counts.
  int64_t counted = 0;
};

/// The window of one element of a pool's result.
struct Window {
  /// Where that element lies in the result.
  ArrayRef<int64_t> position;
  int64_t offset = 0;
  /// One for each pooled axis.
  SmallVector<Span, 3> spans;

  bool isEmpty() const;
  /// The number of taps, valid or not.
  double getKernelSize() const;
};

/// The windows that an op lays over an input whose shape is now known.
class Windows {
public:
  /// Fails if the shape or the samples make the op invalid. The gradient of a
  /// fractional pool has no samples; each of its windows is the whole input.
  static FailureOr<Windows> get(WindowedOpInterface op,
                                ArrayRef<int64_t> inputShape,
                                const Tensor *samples = nullptr);

  ArrayRef<int64_t> getPooledShape() const { return pooledShape; }

  /// Visits the windows in row-major order.
  void forEach(function_ref<void(const Window &)> visit) const;

  /// Visits the offsets in the input that the valid taps read, in row-major
  /// order.
  void forEachTap(const Window &window,
                  function_ref<void(int64_t)> visit) const;

  /// Returns what the sum of `window` is divided by, if the op divides.
  int64_t getDivisor(const Window &window) const;

  /// Returns the index that names the valid tap with the row-major `number`.
  int64_t getIndex(const Window &window, int64_t number) const;

  /// Returns the offset of the valid tap that `index` names, if there is one.
  std::optional<int64_t> findTap(const Window &window, int64_t index) const;

private:
  /// The pads of a pooled axis, which only sliding windows have.
  struct Pads {
    int64_t low = 0, high = 0;
  };

  LogicalResult addAxis(WindowedOpInterface op, size_t number);
  LogicalResult checkSamples(Operation *op) const;
  double getSample(ArrayRef<int64_t> position, size_t number) const;
  /// Returns how far outside the data the op's divisor counts taps.
  Pads getCountedPads(size_t number) const;
  /// Returns the position that a valid tap at `position` reads.
  int64_t getPositionRead(size_t number, int64_t position) const;
  Span placeSpan(size_t number, int64_t output, double sample) const;
  Span getSpan(size_t number, int64_t output, double sample) const;

  Attribute attr;
  Border border = Border::None;
  DivisorAttr divisor;
  IndexSpaceAttr indexSpace;
  const Tensor *samples = nullptr;
  Coordinates axes, unpooledDims, inputShape, strides, pooledShape;
  SmallVector<Pads> pads;
};

/// Returns the position that `index` names over `dims` of `shape`, with the
/// other coordinates of `position`, unless it is out of range.
std::optional<Coordinates> decodeIndex(int64_t index, ArrayRef<int64_t> dims,
                                       ArrayRef<int64_t> shape,
                                       ArrayRef<int64_t> position);

} // namespace mlir::pooling::reference

#endif // POOLING_LIB_REFERENCE_WINDOWS_H
