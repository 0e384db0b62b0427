//===- Driver.h - The CUDA driver, loaded at run time -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_RUNTIME_CUDA_DRIVER_H
#define POOLING_LIB_RUNTIME_CUDA_DRIVER_H

#include <cstddef>
#include <cstdint>
#include <string>

namespace mlir::pooling::cuda {

// These mirror cuda.h, so that building needs no toolkit.
using Result = int;
using Device = int;
using Context = void *;
using Kernel = void *;
using Library = void *;
using Stream = void *;

constexpr int kComputeCapabilityMajor = 75;
constexpr int kComputeCapabilityMinor = 76;

/// Records `message` as the calling thread's last error, and returns false.
bool fail(std::string message);
const std::string &getLastError();

/// Returns whether `result` is a success, and else records that `call` failed.
bool check(const char *call, Result result);

/// A function of the driver. A call returns whether it succeeded.
template <typename... Arguments>
struct Entry {
  [[nodiscard]] bool operator()(Arguments... arguments) const {
    return check(name, address(arguments...));
  }

  const char *name;
  Result (*address)(Arguments...) = nullptr;
};

struct Driver {
  /// Returns the initialised driver, or records why there is none.
  static const Driver *get();

  Entry<int *> getVersion{"cuDriverGetVersion"};
  Entry<unsigned> init{"cuInit"};
  Entry<int *> countDevices{"cuDeviceGetCount"};
  Entry<Device *, int> getDevice{"cuDeviceGet"};
  Entry<int *, int, Device> getAttribute{"cuDeviceGetAttribute"};
  Entry<Context *, Device> retainPrimary{"cuDevicePrimaryCtxRetain"};
  Entry<Device> releasePrimary{"cuDevicePrimaryCtxRelease_v2"};
  Entry<Context *> getCurrent{"cuCtxGetCurrent"};
  Entry<Device *> getCurrentDevice{"cuCtxGetDevice"};
  Entry<Context> pushCurrent{"cuCtxPushCurrent_v2"};
  Entry<Context *> popCurrent{"cuCtxPopCurrent_v2"};
  Entry<Library *, const void *, void *, void **, unsigned, void *, void **,
        unsigned>
      loadLibrary{"cuLibraryLoadData"};
  Entry<Library> unloadLibrary{"cuLibraryUnload"};
  Entry<Kernel *, Library, const char *> getKernel{"cuLibraryGetKernel"};
  Entry<Kernel, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
        unsigned, Stream, void **, void **>
      launch{"cuLaunchKernel"};
  Entry<void **, size_t> allocate{"cuMemAlloc_v2"};
  Entry<void *> deallocate{"cuMemFree_v2"};
  Entry<void *, const void *, size_t, Stream> copyToDevice{
      "cuMemcpyHtoDAsync_v2"};
  Entry<void *, const void *, size_t, Stream> copyToHost{
      "cuMemcpyDtoHAsync_v2"};
  Entry<Stream> synchronize{"cuStreamSynchronize"};
};

} // namespace mlir::pooling::cuda

#endif // POOLING_LIB_RUNTIME_CUDA_DRIVER_H
