//===- CudaDriver.cpp - NVIDIA's driver, loaded at run time ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "CudaDriver.h"

#include "pooling-c/Cuda.h"

using namespace mlir::pooling::runtime;

/// The first driver with libraries that are independent of a context.
static constexpr int kOldestVersion = 12000;

/// The kernel of ForwardFlag.h.
static constexpr char kForwardFlagPTX[] = R"(
.version 8.0
.target sm_75
.address_size 64
.visible .entry pooling_forward_flag(.param .u64 flag, .param .u64 report,
                                     .param .u64 name) {
  .reg .pred %isSet;
  .reg .b32 %value;
  .reg .b64 %flag, %report, %name;
  ld.param.u64 %flag, [flag];
  ld.param.u64 %report, [report];
  ld.param.u64 %name, [name];
  ld.u32 %value, [%flag];
  setp.ne.u32 %isSet, %value, 0;
  @%isSet st.volatile.u64 [%report], %name;
  ret;
}
)";

bool CudaDriver::load() {
  Binder bind = {dlopen("libcuda.so.1", RTLD_NOW), "the CUDA driver"};
  if (!bind.library)
    return fail(std::string("no CUDA driver was found: ") + dlerror());
  bind.describeErrorsWith("cuGetErrorName", "cuGetErrorString");
  forwardFlagImage = kForwardFlagPTX;

  int version = 0;
  if (!bind(getVersion, "cuDriverGetVersion") || !getVersion(&version))
    return false;
  if (version < kOldestVersion)
    return fail("the driver supports CUDA " + std::to_string(version / 1000) +
                "." + std::to_string(version % 1000 / 10) +
                ", but 12.0 or newer is needed");
  bool isBound =
      bind(init, "cuInit") && bind(countDevices, "cuDeviceGetCount") &&
      bind(unloadLibrary, "cuLibraryUnload") &&
      bind(getKernel, "cuLibraryGetKernel") && bind(launch, "cuLaunchKernel") &&
      bind(allocate, "cuMemAlloc_v2") && bind(deallocate, "cuMemFree_v2") &&
      bind(copyToDevice, "cuMemcpyHtoDAsync_v2") &&
      bind(copyToHost, "cuMemcpyDtoHAsync_v2") &&
      bind(synchronize, "cuStreamSynchronize") &&
      bind(registerHost, "cuMemHostRegister_v2") &&
      bind(unregisterHost, "cuMemHostUnregister") &&
      bind(getDevicePointer, "cuMemHostGetDevicePointer_v2") &&
      bind(launchOnHost, "cuLaunchHostFunc") &&
      bind(createEvent, "cuEventCreate") &&
      bind(recordEvent, "cuEventRecord") && bind(queryEvent, "cuEventQuery") &&
      bind(awaitEvent, "cuEventSynchronize") &&
      bind(destroyEvent, "cuEventDestroy_v2") &&
      bind(exchangeCaptureMode, "cuThreadExchangeStreamCaptureMode") &&
      bind(getCaptureInfo, "cuStreamGetCaptureInfo_v2") &&
      bind(createUserObject, "cuUserObjectCreate") &&
      bind(releaseUserObject, "cuUserObjectRelease") &&
      bind(retainInGraph, "cuGraphRetainUserObject") &&
      bind(getDevice, "cuDeviceGet") &&
      bind(getAttribute, "cuDeviceGetAttribute") &&
      bind(retainPrimary, "cuDevicePrimaryCtxRetain") &&
      bind(releasePrimary, "cuDevicePrimaryCtxRelease_v2") &&
      bind(getCurrent, "cuCtxGetCurrent") &&
      bind(getCurrentDevice, "cuCtxGetDevice") &&
      bind(pushCurrent, "cuCtxPushCurrent_v2") &&
      bind(popCurrent, "cuCtxPopCurrent_v2") &&
      bind(loadData, "cuLibraryLoadData") &&
      bind(identifyStream, "cuStreamGetId");
  if (!isBound)
    return false;

  Result result = init.address(0);
  if (result == kErrorNoDevice)
    return fail("the CUDA driver found no GPU");
  return check(init.name, result);
}

// The driver loads a library into each context on the first launch there.
bool CudaDriver::loadLibrary(Library &library, const void *image) const {
  return loadData(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0);
}

bool CudaDriver::getStreamId(Stream stream, unsigned long long &id) const {
  return identifyStream(stream, &id);
}

CudaDevice::~CudaDevice() {
  // This fails only once the driver has shut down, which frees everything.
  if (primary)
    driver.releasePrimary.address(device);
}

Context CudaDevice::getPrimaryContext() {
  std::lock_guard lock(mutex);
  int index = ordinal == POOLING_CUDA_CURRENT_DEVICE ? 0 : ordinal;
  if (!primary && !(driver.getDevice(&device, index) &&
                    driver.retainPrimary(&primary, device)))
    primary = nullptr;
  return primary;
}

bool CudaDevice::enter(int &isPushed) {
  Context current = nullptr;
  if (!driver.getCurrent(&current))
    return false;
  Context wanted = current && ordinal == POOLING_CUDA_CURRENT_DEVICE
                       ? current
                       : getPrimaryContext();
  isPushed = wanted != current;
  return wanted && (!isPushed || driver.pushCurrent(wanted));
}

bool CudaDevice::leave(int isPushed) {
  Context ours = nullptr;
  return !isPushed || driver.popCurrent(&ours);
}
