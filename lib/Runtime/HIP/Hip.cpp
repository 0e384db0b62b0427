//===- Hip.cpp - The C API of the HIP runtime -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Hip.h"

#include "../GPU/Contexts.h"
#include "HipDriver.h"

#include <cstring>

using namespace mlir::pooling::runtime;

const char mlir::pooling::runtime::kForeignContextMessage[] =
    "'context' is not from poolingHipCreateContext";

/// Returns the driver if it has the GPU `ordinal`, which becomes a true one.
static const HipDriver *findDevice(int32_t &ordinal) {
  int32_t count = 0;
  if (poolingHipCountDevices(&count))
    return nullptr;
  const auto *driver = getDriver<HipDriver>();
  if (ordinal == POOLING_HIP_CURRENT_DEVICE)
    return driver->getCurrentDevice(&ordinal) ? driver : nullptr;
  if (ordinal >= 0 && ordinal < count)
    return driver;
  fail("there is no GPU " + std::to_string(ordinal) +
       ": the HIP runtime found " + std::to_string(count));
  return nullptr;
}

PoolingStatus poolingHipCountDevices(int32_t *count) {
  if (!count)
    return refuse("'count' is null");
  const auto *driver = getDriver<HipDriver>();
  return driver && driver->countDevices(count) ? POOLING_SUCCESS
                                               : POOLING_DEVICE_ERROR;
}

PoolingStatus poolingHipGetChip(int32_t device, const char **chip) {
  if (!chip)
    return refuse("'chip' is null");
  static thread_local DeviceProperties properties;
  const HipDriver *driver = findDevice(device);
  if (!driver || !driver->getProperties(&properties, device))
    return POOLING_DEVICE_ERROR;
  char *name = properties.chipAndModes;
  name[std::strcspn(name, ":")] = '\0';
  *chip = name;
  return POOLING_SUCCESS;
}

PoolingStatus poolingHipCreateContext(int32_t device, PoolingContext *context) {
  if (!context)
    return refuse("'context' is null");
  *context = {};
  const HipDriver *driver = findDevice(device);
  if (!driver)
    return POOLING_DEVICE_ERROR;
  *context =
      createContext(*driver, std::make_unique<HipDevice>(*driver, device));
  return POOLING_SUCCESS;
}

void poolingHipDestroyContext(PoolingContext *context) {
  destroyContext(context);
}

PoolingStatus poolingHipRun(const PoolingContext *context,
                            const PoolingFunction *function,
                            const int64_t *inputSizes,
                            const void *const *inputs, void *const *outputs,
                            void *workspace) {
  return run(context, function, inputSizes, inputs, outputs, workspace);
}

PoolingStatus poolingHipPoll(const PoolingContext *context) {
  return poll(context);
}

PoolingStatus poolingHipWait(const PoolingContext *context) {
  return wait(context);
}

PoolingStatus poolingHipCallWhenFinished(const PoolingContext *context,
                                         void (*callback)(void *), void *data) {
  return callWhenFinished(context, callback, data);
}

PoolingStatus poolingHipCheckIndices(const PoolingContext *context,
                                     const void *workspace) {
  return checkIndices(context, workspace);
}

PoolingStatus poolingHipRunOnCopies(const PoolingContext *context,
                                    const PoolingFunction *function,
                                    const int64_t *inputSizes,
                                    const void *const *inputs,
                                    void *const *outputs) {
  return runOnCopies(context, function, inputSizes, inputs, outputs);
}

const char *poolingHipLastError() { return getLastError().c_str(); }
