//===- Launcher.h - The state behind a CUDA context -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_RUNTIME_GPU_LAUNCHER_H
#define POOLING_LIB_RUNTIME_GPU_LAUNCHER_H

#include "Driver.h"
#include "PendingLaunches.h"

#include "pooling-c/Runtime.h"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

namespace mlir::pooling::runtime {

/// What a `PoolingContext` keeps between launches. Functions that return false
/// have recorded why.
class Launcher {
public:
  Launcher(const Driver &driver, std::unique_ptr<Device> device)
      : driver(driver), device(std::move(device)), pending(driver) {}
  Launcher(const Launcher &) = delete;
  Launcher &operator=(const Launcher &) = delete;
  ~Launcher();

  /// Waits for the queued launches of `launcher`, and deletes it. If a graph
  /// holds one of its launches, the first call after the graph is gone does so.
  static void retire(std::unique_ptr<Launcher> launcher);

  bool launch(Stream stream, const void *image, const char *name,
              int64_t gridSize, int32_t blockSize, void **arguments);
  bool wait() { return pending.wait(); }
  bool callWhenFinished(Stream stream, void (*callback)(void *), void *data);

  /// Waits for `stream`, and reads the bad-index flag of a `workspace`.
  bool readFlag(Stream stream, const void *workspace, int32_t &flag);

  /// Enqueues a kernel that reports the function `name` to the host if the
  /// bad-index flag of `workspace` is set by then.
  bool forwardFlag(Stream stream, const void *workspace, const char *name);

  /// Returns the function that was reported since the last call, or null.
  const char *takeReport();

  PoolingStatus runOnCopies(const PoolingContext &context,
                            const PoolingFunction &function,
                            const int64_t *inputSizes,
                            const void *const *inputs, void *const *outputs);

private:
  /// Runs `body` with the device current, and then restores the caller's.
  template <typename Body>
  bool onDevice(Body body);

  /// Loads the image on first use.
  Kernel getKernel(const void *image, const char *name);
  const void *getForwardFlagImage();
  bool mapReport(void *&deviceAddress);

  struct Image {
    Library library = nullptr;
    std::map<std::string, Kernel, std::less<>> kernels;
  };

  /// Host memory that the GPU writes. The driver pins whole pages.
  struct alignas(4096) Report {
    std::atomic<const char *> function = nullptr;
  };

  const Driver &driver;
  std::unique_ptr<Device> device;
  PendingLaunches pending;

  std::mutex mutex;
  std::map<const void *, Image> images;
  /// Null until a run needs it.
  std::unique_ptr<Report> report;
};

} // namespace mlir::pooling::runtime

#endif // POOLING_LIB_RUNTIME_GPU_LAUNCHER_H
