//===- Cuda.cpp - The C API of the CUDA runtime ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Cuda.h"

#include "../GPU/Contexts.h"
#include "CudaDriver.h"

using namespace mlir::pooling::runtime;

static constexpr int32_t kOldestChip = 75;

static bool countDevices(const CudaDriver &driver, int32_t &count) {
  return driver.countDevices(&count) &&
         (count > 0 || fail("the CUDA driver found no GPU"));
}

/// Finds the GPU that `ordinal` stands for, without creating a context on it.
static bool findDevice(const CudaDriver &driver, int32_t ordinal, int &device) {
  int32_t count = 0;
  if (!countDevices(driver, count))
    return false;
  if (ordinal == POOLING_CUDA_CURRENT_DEVICE) {
    Context current = nullptr;
    return driver.getCurrent(&current) &&
           (current ? driver.getCurrentDevice(&device)
                    : driver.getDevice(&device, 0));
  }
  if (ordinal < 0 || ordinal >= count)
    return fail("there is no GPU " + std::to_string(ordinal) +
                ": the CUDA driver found " + std::to_string(count));
  return driver.getDevice(&device, ordinal);
}

static bool getChip(const CudaDriver &driver, int32_t ordinal, int32_t &chip) {
  int device = 0, major = 0, minor = 0;
  if (!findDevice(driver, ordinal, device) ||
      !driver.getAttribute(&major, kComputeCapabilityMajor, device) ||
      !driver.getAttribute(&minor, kComputeCapabilityMinor, device))
    return false;
  chip = (major * 10) + minor;
  return chip >= kOldestChip ||
         fail("the GPU is an sm_" + std::to_string(chip) + ", but sm_" +
              std::to_string(kOldestChip) + " or newer is needed");
}

const char mlir::pooling::runtime::kForeignContextMessage[] =
    "'context' is not from poolingCudaCreateContext";

PoolingStatus poolingCudaCountDevices(int32_t *count) {
  if (!count)
    return refuse("'count' is null");
  const CudaDriver *driver = getDriver<CudaDriver>();
  return driver && countDevices(*driver, *count) ? POOLING_SUCCESS
                                                 : POOLING_DEVICE_ERROR;
}

PoolingStatus poolingCudaGetDriverVersion(int32_t *version) {
  if (!version)
    return refuse("'version' is null");
  const CudaDriver *driver = getDriver<CudaDriver>();
  return driver && driver->getVersion(version) ? POOLING_SUCCESS
                                               : POOLING_DEVICE_ERROR;
}

PoolingStatus poolingCudaGetChip(int32_t device, int32_t *chip) {
  if (!chip)
    return refuse("'chip' is null");
  const CudaDriver *driver = getDriver<CudaDriver>();
  return driver && getChip(*driver, device, *chip) ? POOLING_SUCCESS
                                                   : POOLING_DEVICE_ERROR;
}

PoolingStatus poolingCudaCreateContext(int32_t device,
                                       PoolingContext *context) {
  if (!context)
    return refuse("'context' is null");
  *context = {};
  int32_t chip = 0;
  if (PoolingStatus status = poolingCudaGetChip(device, &chip))
    return status;
  const CudaDriver &driver = *getDriver<CudaDriver>();
  *context =
      createContext(driver, std::make_unique<CudaDevice>(driver, device));
  return POOLING_SUCCESS;
}

void poolingCudaDestroyContext(PoolingContext *context) {
  destroyContext(context);
}

PoolingStatus poolingCudaRun(const PoolingContext *context,
                             const PoolingFunction *function,
                             const int64_t *inputSizes,
                             const void *const *inputs, void *const *outputs,
                             void *workspace) {
  return run(context, function, inputSizes, inputs, outputs, workspace);
}

PoolingStatus poolingCudaPoll(const PoolingContext *context) {
  return poll(context);
}

PoolingStatus poolingCudaWait(const PoolingContext *context) {
  return wait(context);
}

PoolingStatus poolingCudaCallWhenFinished(const PoolingContext *context,
                                          void (*callback)(void *),
                                          void *data) {
  return callWhenFinished(context, callback, data);
}

PoolingStatus poolingCudaCheckIndices(const PoolingContext *context,
                                      const void *workspace) {
  return checkIndices(context, workspace);
}

PoolingStatus poolingCudaRunOnCopies(const PoolingContext *context,
                                     const PoolingFunction *function,
                                     const int64_t *inputSizes,
                                     const void *const *inputs,
                                     void *const *outputs) {
  return runOnCopies(context, function, inputSizes, inputs, outputs);
}

const char *poolingCudaLastError() { return getLastError().c_str(); }
