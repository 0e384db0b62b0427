//===- PendingLaunches.h - Launches that may still run ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_RUNTIME_GPU_PENDINGLAUNCHES_H
#define POOLING_LIB_RUNTIME_GPU_PENDINGLAUNCHES_H

#include "Driver.h"

#include <atomic>
#include <map>
#include <mutex>

namespace mlir::pooling::runtime {

/// Tracks the launches that still need their device code: those queued on a
/// stream, and those captured in a graph, which may replay them at any time.
class PendingLaunches {
public:
  explicit PendingLaunches(const Driver &driver) : driver(driver) {}

  /// Notes the launch that was just made on `stream`.
  bool add(Stream stream);

  /// Waits for the queued launches. It does not disturb a capture.
  bool wait();

  /// Frees what tracks the streams that have run their launches.
  void forgetFinished();

  /// This object must outlive every such graph.
  bool isInGraph() const { return numCaptured != 0; }

private:
  bool addCaptured(Graph graph);
  bool addQueued(Stream stream);

  const Driver &driver;
  std::atomic<int64_t> numCaptured = 0;

  std::recursive_mutex mutex;
  /// An event after the last launch on each stream. The key is the stream's ID,
  /// since the caller may destroy the stream and the driver reuse its handle.
  std::map<unsigned long long, Event> events;
};

} // namespace mlir::pooling::runtime

#endif // POOLING_LIB_RUNTIME_GPU_PENDINGLAUNCHES_H
