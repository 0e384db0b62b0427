//===- Cuda.cpp - The C API of the CUDA runtime ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Cuda.h"

#include "Launcher.h"

using namespace mlir::pooling::cuda;

static constexpr int32_t kOldestChip = 75;

static Launcher &getLauncher(const PoolingContext *context) {
  return *static_cast<Launcher *>(context->userData);
}

static PoolingStatus launch(const PoolingContext *context, const void *image,
                            const char *name, int64_t gridSize,
                            int32_t blockSize, void **arguments) {
  if (getLauncher(context).launch(context->stream, image, name, gridSize,
                                  blockSize, arguments))
    return POOLING_SUCCESS;
  fail("cannot launch " + std::string(name) + ": " + getLastError());
  return POOLING_DEVICE_ERROR;
}

static bool countDevices(const Driver &driver, int32_t &count) {
  return driver.countDevices(&count) &&
         (count > 0 || fail("the CUDA driver found no GPU"));
}

/// Finds the GPU that `ordinal` stands for, without creating a context on it.
static bool findDevice(const Driver &driver, int32_t ordinal, Device &device) {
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

static bool getChip(const Driver &driver, int32_t ordinal, int32_t &chip) {
  Device device = 0;
  int major = 0, minor = 0;
  if (!findDevice(driver, ordinal, device) ||
      !driver.getAttribute(&major, kComputeCapabilityMajor, device) ||
      !driver.getAttribute(&minor, kComputeCapabilityMinor, device))
    return false;
  chip = (major * 10) + minor;
  return chip >= kOldestChip ||
         fail("the GPU is an sm_" + std::to_string(chip) + ", but sm_" +
              std::to_string(kOldestChip) + " or newer is needed");
}

static PoolingStatus refuse(const char *message) {
  fail(message);
  return POOLING_INVALID_ARGUMENT;
}

static bool isCudaContext(const PoolingContext *context) {
  return context && context->launch && context->userData;
}

constexpr char kNoCudaContext[] =
    "'context' is not from poolingCudaCreateContext";

PoolingStatus poolingCudaCountDevices(int32_t *count) {
  if (!count)
    return refuse("'count' is null");
  const Driver *driver = Driver::get();
  return driver && countDevices(*driver, *count) ? POOLING_SUCCESS
                                                 : POOLING_DEVICE_ERROR;
}

PoolingStatus poolingCudaGetDriverVersion(int32_t *version) {
  if (!version)
    return refuse("'version' is null");
  const Driver *driver = Driver::get();
  return driver && driver->getVersion(version) ? POOLING_SUCCESS
                                               : POOLING_DEVICE_ERROR;
}

PoolingStatus poolingCudaGetChip(int32_t device, int32_t *chip) {
  if (!chip)
    return refuse("'chip' is null");
  const Driver *driver = Driver::get();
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
  context->launch = launch;
  context->userData = new Launcher(*Driver::get(), device);
  return POOLING_SUCCESS;
}

void poolingCudaDestroyContext(PoolingContext *context) {
  if (!isCudaContext(context))
    return;
  Launcher::retire(std::unique_ptr<Launcher>(&getLauncher(context)));
  *context = {};
}

PoolingStatus poolingCudaRun(const PoolingContext *context,
                             const PoolingFunction *function,
                             const int64_t *inputSizes,
                             const void *const *inputs, void *const *outputs,
                             void *workspace) {
  if (!isCudaContext(context))
    return refuse(kNoCudaContext);
  if (!function)
    return refuse("'function' is null");
  if (PoolingStatus status =
          function->run(inputSizes, inputs, outputs, workspace, context))
    return status;
  if (function->reportsBadIndex &&
      !getLauncher(context).forwardFlag(context->stream, workspace,
                                        function->name))
    return POOLING_DEVICE_ERROR;
  return poolingCudaPoll(context);
}

PoolingStatus poolingCudaPoll(const PoolingContext *context) {
  if (!isCudaContext(context))
    return refuse(kNoCudaContext);
  const char *function = getLauncher(context).takeReport();
  if (!function)
    return POOLING_SUCCESS;
  fail(std::string("@") + function +
       " was given an index or a sample out of range, or a divisor of 0, in "
       "this or an earlier call on the GPU's memory");
  return POOLING_BAD_INDEX;
}

PoolingStatus poolingCudaWait(const PoolingContext *context) {
  if (!isCudaContext(context))
    return refuse(kNoCudaContext);
  return getLauncher(context).wait() ? poolingCudaPoll(context)
                                     : POOLING_DEVICE_ERROR;
}

PoolingStatus poolingCudaCallWhenFinished(const PoolingContext *context,
                                          void (*callback)(void *),
                                          void *data) {
  if (!isCudaContext(context))
    return refuse(kNoCudaContext);
  if (!callback)
    return refuse("'callback' is null");
  return getLauncher(context).callWhenFinished(context->stream, callback, data)
             ? POOLING_SUCCESS
             : POOLING_DEVICE_ERROR;
}

PoolingStatus poolingCudaCheckIndices(const PoolingContext *context,
                                      const void *workspace) {
  if (!isCudaContext(context))
    return refuse(kNoCudaContext);
  if (!workspace)
    return refuse("'workspace' is null");
  int32_t flag = 0;
  if (!getLauncher(context).readFlag(context->stream, workspace, flag))
    return POOLING_DEVICE_ERROR;
  // Polling also keeps a later run from reporting the same index again.
  PoolingStatus status = poolingCudaPoll(context);
  if (status != POOLING_SUCCESS || !flag)
    return status;
  fail(
      "the run was given an index or a sample out of range, or a divisor of 0");
  return POOLING_BAD_INDEX;
}

PoolingStatus poolingCudaRunOnCopies(const PoolingContext *context,
                                     const PoolingFunction *function,
                                     const int64_t *inputSizes,
                                     const void *const *inputs,
                                     void *const *outputs) {
  if (!isCudaContext(context))
    return refuse(kNoCudaContext);
  if (!function)
    return refuse("'function' is null");
  return getLauncher(context).runOnCopies(*context, *function, inputSizes,
                                          inputs, outputs);
}

const char *poolingCudaLastError() { return getLastError().c_str(); }
