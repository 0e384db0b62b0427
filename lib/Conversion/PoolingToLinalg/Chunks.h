//===- Chunks.h - Huge windows as two pools ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A few huge windows would leave most threads idle. So a first pool reduces
// chunks of them, which are cut along the first pooled axis, and a second
// reduces each window's chunks. The cuts follow from the shape alone, and so
// does the order of a sum.
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_CHUNKS_H
#define LIB_CONVERSION_POOLINGTOLINALG_CHUNKS_H

#include "WindowLayout.h"

namespace mlir::pooling {

/// Returns windows that are the chunks of `windows`, if those are worth
/// cutting.
std::optional<WindowLayout> cutIntoChunks(const WindowLayout &windows,
                                          bool isFloatSum);

/// Returns `windows` as they lie over `partials`, which are the results of
/// `chunks`.
WindowLayout joinChunks(const WindowLayout &windows, const WindowLayout &chunks,
                        Value partials);

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_CHUNKS_H
