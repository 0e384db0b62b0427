//===- Launcher.h - The state behind an OpenCL context ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_RUNTIME_OPENCL_LAUNCHER_H
#define POOLING_LIB_RUNTIME_OPENCL_LAUNCHER_H

#include "Device.h"

#include <map>
#include <mutex>

namespace mlir::pooling::opencl {

/// A tensor or the workspace of one call.
struct Buffer {
  Memory memory = nullptr;
  uint64_t offset = 0;
  Flags flags = 0;
  /// Such as "input 0".
  std::string name;
};

/// What a `PoolingContext` keeps between calls. Functions that return false or
/// null have recorded why.
class Launcher {
public:
  /// Retains `queue`.
  static std::unique_ptr<Launcher> create(Queue queue);

  /// Checks that kernels can run on `other` too.
  bool acceptsQueue(Queue other) const;

  /// Calls `function`, whose inputs, outputs and workspace are `buffers`. Its
  /// kernels are enqueued on `queue`, or without one only built.
  PoolingStatus call(const PoolingFunction &function, const int64_t *inputSizes,
                     const std::vector<Buffer> &buffers, Queue queue);

  const Driver &getDriver() const { return driver; }
  Context getContext() const { return context; }

private:
  struct Argument {
    bool isBuffer, isRead, isWritten;
    /// The size of a value, or of a buffer's elements.
    size_t bytes;
  };
  struct LoadedKernel {
    Owned<Kernel> handle;
    std::vector<Argument> arguments;
    size_t maxGroupSize = 0;
  };
  struct Image {
    Owned<Program> program;
    std::map<std::string, LoadedKernel, std::less<>> kernels;
  };
  struct Call;

  Launcher(const Driver &driver, Device device, Context context, Queue queue)
      : driver(driver), device(std::move(device)), context(context),
        ownQueue(queue, driver.createQueue.release.address) {}

  Owned<Program> build(const char *source) const;
  std::optional<LoadedKernel> load(Program program, const char *source,
                                   const char *name) const;
  const LoadedKernel *getKernel(const void *image, const char *name);
  bool setArguments(const LoadedKernel &kernel, const Call &call,
                    void **values) const;
  bool launch(const Call &call, const void *image, const char *name,
              size_t gridSize, size_t groupSize, void **values);

  const Driver &driver;
  const Device device;
  /// The queue keeps it alive.
  Context context;
  Owned<Queue> ownQueue;

  /// A kernel holds its arguments, so they are set and used under this lock.
  std::mutex mutex;
  std::map<const void *, Image> images;
};

} // namespace mlir::pooling::opencl

#endif // POOLING_LIB_RUNTIME_OPENCL_LAUNCHER_H
