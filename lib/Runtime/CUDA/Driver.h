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
using Event = void *;
using Graph = void *;
using Kernel = void *;
using Library = void *;
using Stream = void *;
using UserObject = void *;

constexpr int kComputeCapabilityMajor = 75;
constexpr int kComputeCapabilityMinor = 76;
constexpr Result kErrorNotReady = 600;
constexpr int kCaptureStatusActive = 1;
constexpr int kCaptureModeRelaxed = 2;
constexpr unsigned kEventDisableTiming = 2;
constexpr unsigned kUserObjectNoDestructorSync = 1;
constexpr unsigned kHostRegisterPortable = 1;
constexpr unsigned kHostRegisterDeviceMap = 2;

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

  Entry<void *, size_t, unsigned> registerHost{"cuMemHostRegister_v2"};
  Entry<void *> unregisterHost{"cuMemHostUnregister"};
  Entry<void **, void *, unsigned> getDevicePointer{
      "cuMemHostGetDevicePointer_v2"};

  Entry<Stream, void (*)(void *), void *> launchOnHost{"cuLaunchHostFunc"};
  Entry<Stream, unsigned long long *> getStreamId{"cuStreamGetId"};
  Entry<Event *, unsigned> createEvent{"cuEventCreate"};
  Entry<Event, Stream> recordEvent{"cuEventRecord"};
  Entry<Event> queryEvent{"cuEventQuery"};
  Entry<Event> awaitEvent{"cuEventSynchronize"};
  Entry<Event> destroyEvent{"cuEventDestroy_v2"};

  Entry<int *> exchangeCaptureMode{"cuThreadExchangeStreamCaptureMode"};
  Entry<Stream, int *, uint64_t *, Graph *, void *, size_t *> getCaptureInfo{
      "cuStreamGetCaptureInfo_v2"};
  Entry<UserObject *, void *, void (*)(void *), unsigned, unsigned>
      createUserObject{"cuUserObjectCreate"};
  Entry<UserObject, unsigned> releaseUserObject{"cuUserObjectRelease"};
  Entry<Graph, UserObject, unsigned, unsigned> retainInGraph{
      "cuGraphRetainUserObject"};
};

/// While a graph is being captured, by any thread, the driver refuses calls
/// that allocate or wait, and invalidates the capture. This scope allows them
/// on the calling thread, for work that is no part of any graph.
class RelaxedCaptureScope {
public:
  explicit RelaxedCaptureScope(const Driver &driver) : driver(driver) {
    driver.exchangeCaptureMode.address(&mode);
  }
  RelaxedCaptureScope(const RelaxedCaptureScope &) = delete;
  RelaxedCaptureScope &operator=(const RelaxedCaptureScope &) = delete;
  ~RelaxedCaptureScope() { driver.exchangeCaptureMode.address(&mode); }

private:
  const Driver &driver;
  int mode = kCaptureModeRelaxed;
};

} // namespace mlir::pooling::cuda

#endif // POOLING_LIB_RUNTIME_CUDA_DRIVER_H
