//===- Driver.cpp - The CUDA driver, loaded at run time -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Driver.h"

#include <dlfcn.h>

#include <utility>

using namespace mlir::pooling;
using namespace mlir::pooling::cuda;

/// The first driver with libraries that are independent of a context.
static constexpr int kOldestVersion = 12000;
static constexpr Result kErrorNoDevice = 100;

static thread_local std::string lastError;

using Describe = Result (*)(Result, const char **);
static Describe getErrorName, getErrorString;

bool cuda::fail(std::string message) {
  lastError = std::move(message);
  return false;
}

const std::string &cuda::getLastError() { return lastError; }

bool cuda::check(const char *call, Result result) {
  if (result == 0)
    return true;
  std::string message =
      std::string(call) + " failed with error " + std::to_string(result);
  for (Describe describe : {getErrorName, getErrorString})
    if (const char *text; describe && describe(result, &text) == 0)
      message += std::string(": ") + text;
  return fail(message);
}

template <typename Entry>
static bool bind(void *library, Entry &entry) {
  entry.address =
      reinterpret_cast<decltype(entry.address)>(dlsym(library, entry.name));
  return entry.address ||
         fail(std::string("the CUDA driver lacks ") + entry.name);
}

static bool load(Driver &driver) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library)
    return fail(std::string("no CUDA driver was found: ") + dlerror());
  getErrorName = reinterpret_cast<Describe>(dlsym(library, "cuGetErrorName"));
  getErrorString =
      reinterpret_cast<Describe>(dlsym(library, "cuGetErrorString"));
  auto bindAll = [&](auto &...entries) {
    return (bind(library, entries) && ...);
  };

  int version = 0;
  if (!bindAll(driver.getVersion) || !driver.getVersion(&version))
    return false;
  if (version < kOldestVersion)
    return fail("the driver supports CUDA " + std::to_string(version / 1000) +
                "." + std::to_string(version % 1000 / 10) +
                ", but 12.0 or newer is needed");
  if (!bindAll(driver.init, driver.countDevices, driver.getDevice,
               driver.getAttribute, driver.retainPrimary, driver.releasePrimary,
               driver.getCurrent, driver.getCurrentDevice, driver.pushCurrent,
               driver.popCurrent, driver.loadLibrary, driver.unloadLibrary,
               driver.getKernel, driver.launch, driver.allocate,
               driver.deallocate, driver.copyToDevice, driver.copyToHost,
               driver.synchronize, driver.registerHost, driver.unregisterHost,
               driver.getDevicePointer, driver.launchOnHost, driver.getStreamId,
               driver.createEvent, driver.recordEvent, driver.queryEvent,
               driver.awaitEvent, driver.destroyEvent,
               driver.exchangeCaptureMode, driver.getCaptureInfo,
               driver.createUserObject, driver.releaseUserObject,
               driver.retainInGraph))
    return false;

  Result result = driver.init.address(0);
  if (result == kErrorNoDevice)
    return fail("the CUDA driver found no GPU");
  return check(driver.init.name, result);
}

const Driver *Driver::get() {
  static Driver driver;
  static const std::string problem = load(driver) ? "" : lastError;
  if (problem.empty())
    return &driver;
  fail(problem);
  return nullptr;
}
