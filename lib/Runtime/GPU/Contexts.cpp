//===- Contexts.cpp - The calls that Cuda.h and Hip.h share ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Contexts.h"

#include "Launcher.h"

using namespace mlir::pooling;
using namespace mlir::pooling::runtime;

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

static bool hasLauncher(const PoolingContext *context) {
  return context && context->launch && context->userData;
}

PoolingStatus runtime::refuse(const char *message) {
  fail(message);
  return POOLING_INVALID_ARGUMENT;
}

PoolingContext runtime::createContext(const Driver &driver,
                                      std::unique_ptr<Device> device) {
  PoolingContext context = {};
  context.launch = launch;
  context.userData = new Launcher(driver, std::move(device));
  return context;
}

void runtime::destroyContext(PoolingContext *context) {
  if (!hasLauncher(context))
    return;
  Launcher::retire(std::unique_ptr<Launcher>(&getLauncher(context)));
  *context = {};
}

PoolingStatus runtime::run(const PoolingContext *context,
                           const PoolingFunction *function,
                           const int64_t *inputSizes, const void *const *inputs,
                           void *const *outputs, void *workspace) {
  if (!hasLauncher(context))
    return refuse(kForeignContextMessage);
  if (!function)
    return refuse("'function' is null");
  if (PoolingStatus status =
          function->run(inputSizes, inputs, outputs, workspace, context))
    return status;
  if (function->reportsBadIndex &&
      !getLauncher(context).forwardFlag(context->stream, workspace,
                                        function->name))
    return POOLING_DEVICE_ERROR;
  return poll(context);
}

PoolingStatus runtime::poll(const PoolingContext *context) {
  if (!hasLauncher(context))
    return refuse(kForeignContextMessage);
  const char *function = getLauncher(context).takeReport();
  if (!function)
    return POOLING_SUCCESS;
  fail(std::string("@") + function +
       " was given an index or a sample out of range, or a divisor of 0, in "
       "this or an earlier call on the GPU's memory");
  return POOLING_BAD_INDEX;
}

PoolingStatus runtime::wait(const PoolingContext *context) {
  if (!hasLauncher(context))
    return refuse(kForeignContextMessage);
  return getLauncher(context).wait() ? poll(context) : POOLING_DEVICE_ERROR;
}

PoolingStatus runtime::callWhenFinished(const PoolingContext *context,
                                        void (*callback)(void *), void *data) {
  if (!hasLauncher(context))
    return refuse(kForeignContextMessage);
  if (!callback)
    return refuse("'callback' is null");
  return getLauncher(context).callWhenFinished(context->stream, callback, data)
             ? POOLING_SUCCESS
             : POOLING_DEVICE_ERROR;
}

PoolingStatus runtime::checkIndices(const PoolingContext *context,
                                    const void *workspace) {
  if (!hasLauncher(context))
    return refuse(kForeignContextMessage);
  if (!workspace)
    return refuse("'workspace' is null");
  int32_t flag = 0;
  if (!getLauncher(context).readFlag(context->stream, workspace, flag))
    return POOLING_DEVICE_ERROR;
  // Polling also keeps a later run from reporting the same index again.
  PoolingStatus status = poll(context);
  if (status != POOLING_SUCCESS || !flag)
    return status;
  fail(
      "the run was given an index or a sample out of range, or a divisor of 0");
  return POOLING_BAD_INDEX;
}

PoolingStatus runtime::runOnCopies(const PoolingContext *context,
                                   const PoolingFunction *function,
                                   const int64_t *inputSizes,
                                   const void *const *inputs,
                                   void *const *outputs) {
  if (!hasLauncher(context))
    return refuse(kForeignContextMessage);
  if (!function)
    return refuse("'function' is null");
  return getLauncher(context).runOnCopies(*context, *function, inputSizes,
                                          inputs, outputs);
}
