//===- WinnerKeys.h - An argmax as a plain maximum --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A key is one integer that holds an element and its position, such that the
// winner of a window has its greatest key. Keys may be reduced in any order, so
// large windows share their work as those of any maximum do.
//
//   key = (rank << rankShift) - (place << signBits) + sign
//
// `rank` orders the values, and is the same for both zeros. `place` grows in
// row-major order, so the first of equal values wins; it is added for a NaN
// that propagates, so the last of those wins. `sign` tells the zeros apart.
//
// Only the places of one window are ever compared. So a step along an axis need
// only outweigh one window's extent along the later axes, and places may carry
// into the rank. Adding the place of the window's start undoes that.
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_WINNERKEYS_H
#define LIB_CONVERSION_POOLINGTOLINALG_WINNERKEYS_H

#include "Reductions.h"

namespace mlir::pooling {

/// The tap that has the greatest or least value of a window.
struct Winner {
  Value value;
  /// Its distance from the window's start along each axis.
  SmallVector<Value> distances;
};

/// Whether keys can hold the taps of these windows, and are worth making.
bool suitsKeys(const WindowLayout &windows);

/// Returns the winner of each window under `fold`, as `epilogue` reads it. The
/// distances are meaningless for a window with no valid tap.
Winner findWinnerByKeys(const WindowLayout &windows, const Fold &fold,
                        GenericBuilder &epilogue);

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_WINNERKEYS_H
