//===- HipDriver.cpp - AMD's HIP runtime, loaded at run time --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "HipDriver.h"

using namespace mlir::pooling::runtime;

/// The handle `hipStreamPerThread`.
static constexpr uintptr_t kStreamPerThread = 2;

/// Prefers the version that the process uses already, since buffers and streams
/// mean nothing to another.
static void *openLibrary() {
  for (int flags : {RTLD_NOW | RTLD_NOLOAD, RTLD_NOW})
    for (const char *name : {"libamdhip64.so.7", "libamdhip64.so.6"})
      if (void *library = dlopen(name, flags))
        return library;
  return nullptr;
}

bool HipDriver::load() {
  Binder bind = {openLibrary(), "the HIP runtime"};
  if (!bind.library)
    return fail(std::string("no HIP runtime of ROCm 6 or 7 was found: ") +
                dlerror());
  bind.describeErrorsWith("hipDrvGetErrorName", "hipDrvGetErrorString");
  maxThreads = UINT32_MAX;
  bool isBound =
      bind(init, "hipInit") && bind(countDevices, "hipGetDeviceCount") &&
      bind(unloadLibrary, "hipModuleUnload") &&
      bind(getKernel, "hipModuleGetFunction") &&
      bind(launch, "hipModuleLaunchKernel") && bind(allocate, "hipMalloc") &&
      bind(deallocate, "hipFree") && bind(copyToDevice, "hipMemcpyHtoDAsync") &&
      bind(copyToHost, "hipMemcpyDtoHAsync") &&
      bind(synchronize, "hipStreamSynchronize") &&
      bind(registerHost, "hipHostRegister") &&
      bind(unregisterHost, "hipHostUnregister") &&
      bind(getDevicePointer, "hipHostGetDevicePointer") &&
      bind(launchOnHost, "hipLaunchHostFunc") &&
      bind(createEvent, "hipEventCreateWithFlags") &&
      bind(recordEvent, "hipEventRecord") &&
      bind(queryEvent, "hipEventQuery") &&
      bind(awaitEvent, "hipEventSynchronize") &&
      bind(destroyEvent, "hipEventDestroy") &&
      bind(exchangeCaptureMode, "hipThreadExchangeStreamCaptureMode") &&
      bind(getCaptureInfo, "hipStreamGetCaptureInfo_v2") &&
      bind(createUserObject, "hipUserObjectCreate") &&
      bind(releaseUserObject, "hipUserObjectRelease") &&
      bind(retainInGraph, "hipGraphRetainUserObject") &&
      bind(getCurrentDevice, "hipGetDevice") &&
      bind(setCurrentDevice, "hipSetDevice") &&
      bind(getProperties, "hipGetDevicePropertiesR0600") &&
      bind(loadData, "hipModuleLoadData");
  if (!isBound)
    return false;

  int count = 0;
  if (countDevices.address(&count) == kErrorNoDevice)
    return fail("the HIP runtime found no GPU");
  return init(0);
}

// A module belongs to the current device, and a launcher keeps to one.
bool HipDriver::loadLibrary(Library &library, const void *image) const {
  return loadData(&library, image);
}

// Streams have IDs only from ROCm 7.1 on, so their handles stand in.
bool HipDriver::getStreamId(Stream stream, unsigned long long &id) const {
  static thread_local char thisThread;
  id = reinterpret_cast<uintptr_t>(stream);
  if (id == kStreamPerThread)
    id = reinterpret_cast<uintptr_t>(&thisThread);
  return true;
}
