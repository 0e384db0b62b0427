//===- TileWork.h - What a tile takes ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCHEDULE_TILEWORK_H
#define POOLING_LIB_CODEGEN_SCHEDULE_TILEWORK_H

#include "Candidate.h"

namespace mlir::pooling {

/// An estimate of what the tiler builds for one tile, counted in vectors.
struct TileWork {
  explicit TileWork(const Candidate &candidate);

  double loads = 1, combines = 0, outputs = 1;
  /// The inputs that no other tile would need to load, and the outputs.
  double streamed = 0;
  /// The loads that the code spells out, leaving aside loops over taps.
  double unrolledLoads = 1;
  /// The share of the loads whose position may lie in a pad.
  double guardedShare = 0;
  /// The partial results that wait for later outputs.
  double live = 1;
  /// The rows loaded, in all and for each one that no other tile loads.
  double rows = 1, rowOverlap = 1;
  /// The computed outputs for each one that is stored, given partial tiles.
  double overrun = 1;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCHEDULE_TILEWORK_H
