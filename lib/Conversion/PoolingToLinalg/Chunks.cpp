//===- Chunks.cpp - Huge windows as two pools -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Chunks.h"

#include <cmath>
#include <numeric>

using namespace mlir;
using namespace mlir::pooling;

/// This many chunks in all fill a large GPU with blocks.
static constexpr double kWantedChunks = 1024;
/// Each is worth a task, with the channels of its taps, and has many more taps
/// than results.
static constexpr double kMinChunkElements = 32768, kMinChunkTaps = 64;
/// Fewer chunks to a window do not pay for a second pool.
static constexpr int64_t kMinChunks = 8;
/// With half the roundings, a float sum compensates more often, which only a
/// window that outgrows the caches hides. Threads can share more channels than
/// these without chunks.
static constexpr double kMinSummedElements = 1 << 21, kTaskChannels = 256;
/// Only whole dimensions are reduced as one run of memory, so chunks need rows
/// that fill several vectors.
static constexpr int64_t kMinRow = 64;

/// A dynamic size may be small.
static double atLeast(const Index &size) {
  return static_cast<double>(std::max<int64_t>(size.getStatic(), 1));
}

/// Returns how many taps along the first axis a chunk should have, or 0.
static int64_t chooseChunkLength(const WindowLayout &windows, bool isFloatSum) {
  const PooledAxis &first = windows.axes.front(), &last = windows.axes.back();
  double numWindows = 1, channels = 1, rowTaps = 1;
  for (auto [dim, size] : llvm::enumerate(windows.outputShape))
    (static_cast<int64_t>(dim) > last.dim ? channels : numWindows) *=
        atLeast(size);
  for (const PooledAxis &axis : llvm::drop_begin(windows.axes))
    rowTaps *= atLeast(axis.kernel);
  if ((channels == 1 && last.kernel.getStatic() < kMinRow) ||
      (isFloatSum &&
       atLeast(first.kernel) * rowTaps * std::min(channels, kTaskChannels) <
           kMinSummedElements))
    return 0;

  int64_t taps = first.kernel.getStatic();
  double least =
      std::max({kMinChunkElements / channels / rowTaps, kMinChunkTaps / rowTaps,
                static_cast<double>(taps) * numWindows / kWantedChunks});
  int64_t longest = taps / kMinChunks;
  if (least > static_cast<double>(longest))
    return 0;
  auto length = static_cast<int64_t>(std::ceil(least));
  // The last chunk of a global window may be short. Sliding windows must begin
  // and end between chunks.
  if (isa<GlobalAttr>(windows.window))
    return length;
  int64_t period = std::gcd(taps, first.stride);
  for (int64_t count = period / length; count > 0; --count)
    if (period % count == 0)
      return period / count <= longest ? period / count : 0;
  return 0;
}

/// Gives `windows` the attribute of its axes' kernels.
static void makeSliding(WindowLayout &windows) {
  SmallVector<int64_t> kernel =
      llvm::map_to_vector(windows.getKernel(), std::mem_fn(&Index::getStatic));
  windows.window =
      SlidingAttr::get(windows.builder.getContext(), kernel, {}, {}, {}, {},
                       Padding::Explicit, Rounding::Floor);
}

std::optional<WindowLayout> pooling::cutIntoChunks(const WindowLayout &windows,
                                                   bool isFloatSum) {
  const PooledAxis &first = windows.axes.front();
  if (windows.isScheduled || !isa<GlobalAttr, SlidingAttr>(windows.window) ||
      !llvm::all_of(windows.axes, std::mem_fn(&PooledAxis::isStatic)) ||
      first.dilation != 1 || first.stride > first.kernel.getStatic())
    return std::nullopt;
  int64_t length = chooseChunkLength(windows, isFloatSum);
  if (length == 0)
    return std::nullopt;

  WindowLayout chunks = windows;
  PooledAxis &axis = chunks.axes.front();
  axis.outputSize = ceilDiv(first.span(first.outputSize), length);
  axis.kernel = axis.stride = length;
  axis.high = axis.overhang = max(axis.highReach(), 0);
  chunks.outputShape[axis.dim] = axis.outputSize;
  makeSliding(chunks);
  return chunks;
}

WindowLayout pooling::joinChunks(const WindowLayout &windows,
                                 const WindowLayout &chunks, Value partials) {
  const PooledAxis &whole = windows.axes.front(), &cut = chunks.axes.front();
  WindowAxis axis = WindowAxis::sliding(
      cut.outputSize, ceilDiv(whole.kernel, cut.stride),
      llvm::divideCeilSigned(whole.stride, cut.stride), /*dilation=*/1);
  WindowLayout joined = windows;
  joined.input = cast<TypedValue<RankedTensorType>>(partials);
  joined.inputShape = chunks.outputShape;
  joined.axes = {{axis, /*number=*/0, whole.dim, /*overhang=*/0,
                  /*mayBeEmpty=*/false}};
  makeSliding(joined);
  return joined;
}
