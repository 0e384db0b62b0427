//===- Driver.h - What CUDA and HIP have in common --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_RUNTIME_GPU_DRIVER_H
#define POOLING_LIB_RUNTIME_GPU_DRIVER_H

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>
#include <string>

namespace mlir::pooling::runtime {

// These mirror cuda.h and hip_runtime_api.h, which agree on them, so that
// building needs no toolkit.
using Result = int;
using Event = void *;
using Graph = void *;
using Kernel = void *;
using Library = void *;
using Stream = void *;
using UserObject = void *;

constexpr Result kErrorNoDevice = 100;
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

  const char *name = nullptr;
  Result (*address)(Arguments...) = nullptr;
};

/// Finds entries in a driver's shared library.
struct Binder {
  template <typename... Arguments>
  bool operator()(Entry<Arguments...> &entry, const char *name) const {
    entry.name = name;
    entry.address =
        reinterpret_cast<decltype(entry.address)>(dlsym(library, name));
    return entry.address || fail(std::string(subject) + " lacks " + name);
  }

  /// Makes `check` explain errors through these two functions.
  void describeErrorsWith(const char *getName, const char *getText) const;

  void *library;
  const char *subject;
};

/// A subclass binds every entry, and adds those that only its vendor has.
struct Driver {
  virtual bool loadLibrary(Library &library, const void *image) const = 0;
  /// Gives a number that tells `stream` from all others with queued work.
  virtual bool getStreamId(Stream stream, unsigned long long &id) const = 0;

  /// The image that holds `kForwardFlagName`, or null if every image does.
  const void *forwardFlagImage = nullptr;
  /// The most threads in all the blocks of a launch.
  int64_t maxThreads = INT64_MAX;

  Entry<unsigned> init;
  Entry<int *> countDevices;
  Entry<Library> unloadLibrary;
  Entry<Kernel *, Library, const char *> getKernel;
  Entry<Kernel, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
        unsigned, Stream, void **, void **>
      launch;
  Entry<void **, size_t> allocate;
  Entry<void *> deallocate;
  Entry<void *, const void *, size_t, Stream> copyToDevice, copyToHost;
  Entry<Stream> synchronize;

  Entry<void *, size_t, unsigned> registerHost;
  Entry<void *> unregisterHost;
  Entry<void **, void *, unsigned> getDevicePointer;

  Entry<Stream, void (*)(void *), void *> launchOnHost;
  Entry<Event *, unsigned> createEvent;
  Entry<Event, Stream> recordEvent;
  Entry<Event> queryEvent, awaitEvent, destroyEvent;

  Entry<int *> exchangeCaptureMode;
  Entry<Stream, int *, uint64_t *, Graph *, void *, size_t *> getCaptureInfo;
  Entry<UserObject *, void *, void (*)(void *), unsigned, unsigned>
      createUserObject;
  Entry<UserObject, unsigned> releaseUserObject;
  Entry<Graph, UserObject, unsigned, unsigned> retainInGraph;

protected:
  ~Driver() = default;
};

/// Returns the one `VendorDriver`, loaded on first use, or records why it
/// cannot be loaded.
template <typename VendorDriver>
const VendorDriver *getDriver() {
  static VendorDriver driver;
  static const std::string problem = driver.load() ? "" : getLastError();
  if (problem.empty())
    return &driver;
  fail(problem);
  return nullptr;
}

/// The GPU that a launcher runs on.
class Device {
public:
  virtual ~Device() = default;

  /// Makes it current on the calling thread. `leave` takes what this puts in
  /// `state`, and restores the caller's.
  virtual bool enter(int &state) = 0;
  virtual bool leave(int state) = 0;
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

} // namespace mlir::pooling::runtime

#endif // POOLING_LIB_RUNTIME_GPU_DRIVER_H
