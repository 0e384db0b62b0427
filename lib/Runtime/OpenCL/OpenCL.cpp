//===- OpenCL.cpp - The C API of the OpenCL runtime -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/OpenCL.h"

#include "Launcher.h"

#include "pooling/Runtime/BufferSizes.h"

#include <algorithm>

using namespace mlir::pooling;
using namespace mlir::pooling::opencl;

static PoolingStatus refuse(std::string message) {
  fail(std::move(message));
  return POOLING_INVALID_ARGUMENT;
}

/// Marks our contexts. Generated code cannot take a `cl_mem` by itself.
static PoolingStatus refuseLaunch(const PoolingContext *, const void *,
                                  const char *, int64_t, int32_t, void **) {
  fail("a function that was compiled for OpenCL runs through poolingOpenCLRun");
  return POOLING_DEVICE_ERROR;
}

static Queue getQueue(const PoolingContext *context) {
  return static_cast<Queue>(context->stream);
}

/// Returns the launcher of `context`, or records why that is not usable.
static Launcher *getLauncher(const PoolingContext *context) {
  if (!context || context->launch != refuseLaunch) {
    fail("'context' is not from poolingOpenCLCreateContext");
    return nullptr;
  }
  auto *launcher = static_cast<Launcher *>(context->userData);
  return launcher->acceptsQueue(getQueue(context)) ? launcher : nullptr;
}

namespace {
/// What a call needs of one of its buffers.
struct Need {
  std::string name;
  uint64_t bytes, alignment;
};
} // namespace

/// Lists the needs of the inputs, the outputs and the workspace.
static bool findNeeds(const PoolingFunction *function,
                      const int64_t *inputSizes, std::vector<Need> &needs) {
  if (!function || !function->run)
    return fail("'function' is null, or has no code");
  std::optional<BufferSizes> sizes = BufferSizes::get(*function, inputSizes);
  if (!sizes)
    return fail(std::string("@") + function->name +
                " cannot take these sizes; its shape function says why");
  auto add = [&](const char *kind, const std::vector<uint64_t> &bytes,
                 const PoolingTensorType *types) {
    for (size_t index = 0; index < bytes.size(); ++index)
      needs.push_back({kind + std::to_string(index), bytes[index],
                       BufferSizes::getElementSize(types[index].elementType)});
  };
  add("input ", sizes->inputs, function->inputs);
  add("output ", sizes->outputs, function->outputs);
  needs.push_back(
      {"the workspace", sizes->workspace, POOLING_WORKSPACE_ALIGNMENT});
  return true;
}

namespace {
/// The bytes of a buffer, within the `cl_mem` that a sub-buffer is a part of.
struct Span {
  bool overlaps(const Span &other) const {
    return root == other.root && begin < other.end && other.begin < end;
  }

  Memory root = nullptr;
  uint64_t begin = 0, end = 0;
};
} // namespace

static bool inspect(const Launcher &launcher, const PoolingOpenCLBuffer *given,
                    const Need &need, Buffer &buffer, Span &span) {
  buffer.name = need.name;
  if (need.bytes == 0)
    return true;
  if (!given || !given->memory)
    return fail(need.name + " is null");
  buffer.memory = given->memory;
  buffer.offset = given->offset;
  auto ask = [&](Name what, auto &value) {
    return launcher.getDriver().askMemory(buffer.memory, what, value) ||
           fail(need.name + " is no buffer: " + getLastError());
  };
  Context context = nullptr;
  size_t size = 0, origin = 0;
  if (!ask(kMemoryContext, context) || !ask(kMemorySize, size) ||
      !ask(kMemoryFlags, buffer.flags) || !ask(kMemoryParent, span.root) ||
      !ask(kMemoryOffset, origin))
    return false;
  if (context != launcher.getContext())
    return fail(need.name + " belongs to another cl_context than the queue");
  if (buffer.offset % need.alignment != 0)
    return fail(need.name + " has the offset " + std::to_string(buffer.offset) +
                ", which is no multiple of " + std::to_string(need.alignment));
  if (buffer.offset > size || need.bytes > size - buffer.offset)
    return fail(need.name + " needs " + std::to_string(need.bytes) +
                " bytes from the offset " + std::to_string(buffer.offset) +
                ", but its cl_mem has " + std::to_string(size));
  span = {span.root ? span.root : buffer.memory, origin + buffer.offset,
          origin + buffer.offset + need.bytes};
  return true;
}

static PoolingStatus readFlag(const Launcher &launcher, Queue queue,
                              const Buffer &workspace) {
  int32_t flag = 0;
  if (!launcher.getDriver().read(queue, workspace.memory, /*waits=*/true,
                                 workspace.offset, sizeof(flag), &flag,
                                 /*numEvents=*/0, nullptr, nullptr))
    return POOLING_DEVICE_ERROR;
  if (!flag)
    return POOLING_SUCCESS;
  fail(
      "the run was given an index or a sample out of range, or a divisor of 0");
  return POOLING_BAD_INDEX;
}

PoolingStatus poolingOpenCLCountDevices(int32_t *count) {
  if (!count)
    return refuse("'count' is null");
  const std::vector<Device> *devices = Device::getAll();
  *count = devices ? static_cast<int32_t>(devices->size()) : 0;
  return devices ? POOLING_SUCCESS : POOLING_DEVICE_ERROR;
}

PoolingStatus poolingOpenCLGetDevice(int32_t device,
                                     PoolingOpenCLDevice *description) {
  if (!description)
    return refuse("'description' is null");
  const Device *found = Device::get(device);
  if (!found)
    return POOLING_DEVICE_ERROR;
  bool hasWideAtomics = found->hasExtension("cl_khr_int64_base_atomics") &&
                        found->hasExtension("cl_khr_int64_extended_atomics");
  *description = {found->id,
                  found->name.c_str(),
                  found->platformName.c_str(),
                  static_cast<int64_t>(found->localBytes),
                  static_cast<int32_t>(found->maxGroupSize),
                  static_cast<int32_t>(found->computeUnits),
                  hasWideAtomics ? 64 : 32,
                  found->hasExtension("cl_khr_fp64"),
                  (found->type & kTypeGPU) != 0,
                  (found->type & kTypeCPU) != 0};
  return POOLING_SUCCESS;
}

PoolingStatus poolingOpenCLCreateContextForQueue(Queue queue,
                                                 PoolingContext *context) {
  if (!queue || !context)
    return refuse("'queue' or 'context' is null");
  *context = {};
  std::unique_ptr<Launcher> launcher = Launcher::create(queue);
  if (!launcher)
    return POOLING_DEVICE_ERROR;
  context->launch = refuseLaunch;
  context->stream = queue;
  context->userData = launcher.release();
  return POOLING_SUCCESS;
}

PoolingStatus poolingOpenCLCreateContext(int32_t device,
                                         PoolingContext *context) {
  if (!context)
    return refuse("'context' is null");
  *context = {};
  const Device *found = Device::get(device);
  Context shared = found ? found->getSharedContext() : nullptr;
  if (!shared)
    return POOLING_DEVICE_ERROR;
  Owned<Queue> queue =
      Driver::get()->createQueue(shared, found->id, /*properties=*/0);
  return queue ? poolingOpenCLCreateContextForQueue(queue.get(), context)
               : POOLING_DEVICE_ERROR;
}

void poolingOpenCLDestroyContext(PoolingContext *context) {
  if (!context || context->launch != refuseLaunch)
    return;
  delete static_cast<Launcher *>(context->userData);
  *context = {};
}

PoolingStatus poolingOpenCLPrepare(const PoolingContext *context,
                                   const PoolingFunction *function,
                                   const int64_t *inputSizes) {
  Launcher *launcher = getLauncher(context);
  std::vector<Need> needs;
  if (!launcher || !findNeeds(function, inputSizes, needs))
    return POOLING_INVALID_ARGUMENT;
  return launcher->call(*function, inputSizes, {}, /*queue=*/nullptr);
}

PoolingStatus poolingOpenCLRun(const PoolingContext *context,
                               const PoolingFunction *function,
                               const int64_t *inputSizes,
                               const PoolingOpenCLBuffer *inputs,
                               const PoolingOpenCLBuffer *outputs,
                               const PoolingOpenCLBuffer *workspace) {
  Launcher *launcher = getLauncher(context);
  std::vector<Need> needs;
  if (!launcher || !findNeeds(function, inputSizes, needs))
    return POOLING_INVALID_ARGUMENT;
  std::vector<const PoolingOpenCLBuffer *> given;
  for (int32_t index = 0; index < function->numInputs; ++index)
    given.push_back(inputs ? inputs + index : nullptr);
  for (int32_t index = 0; index < function->numOutputs; ++index)
    given.push_back(outputs ? outputs + index : nullptr);
  given.push_back(workspace);

  std::vector<Buffer> buffers(needs.size());
  std::vector<Span> spans(needs.size());
  for (size_t index = 0; index < needs.size(); ++index) {
    if (!inspect(*launcher, given[index], needs[index], buffers[index],
                 spans[index]))
      return POOLING_INVALID_ARGUMENT;
    if (index < static_cast<size_t>(function->numInputs))
      continue;
    for (size_t earlier = 0; earlier < index; ++earlier)
      if (spans[index].overlaps(spans[earlier]))
        return refuse(needs[index].name + " overlaps " + needs[earlier].name);
  }
  return launcher->call(*function, inputSizes, buffers, getQueue(context));
}

PoolingStatus poolingOpenCLCheckIndices(const PoolingContext *context,
                                        const PoolingOpenCLBuffer *workspace) {
  Launcher *launcher = getLauncher(context);
  Need need{"the workspace", sizeof(int32_t), POOLING_WORKSPACE_ALIGNMENT};
  Buffer buffer;
  Span span;
  if (!launcher || !inspect(*launcher, workspace, need, buffer, span))
    return POOLING_INVALID_ARGUMENT;
  return readFlag(*launcher, getQueue(context), buffer);
}

PoolingStatus poolingOpenCLRunOnCopies(const PoolingContext *context,
                                       const PoolingFunction *function,
                                       const int64_t *inputSizes,
                                       const void *const *inputs,
                                       void *const *outputs) {
  Launcher *launcher = getLauncher(context);
  std::vector<Need> needs;
  if (!launcher || !findNeeds(function, inputSizes, needs))
    return POOLING_INVALID_ARGUMENT;
  const Driver &driver = launcher->getDriver();
  Queue queue = getQueue(context);

  auto numInputs = static_cast<size_t>(function->numInputs);
  std::vector<Owned<Memory>> owners;
  std::vector<Buffer> buffers(needs.size());
  for (size_t index = 0; index < needs.size(); ++index) {
    // OpenCL has no empty buffers.
    if (needs[index].bytes == 0)
      continue;
    bool isInput = index < numInputs;
    owners.push_back(driver.createBuffer(
        launcher->getContext(),
        isInput ? kMemoryReadOnly | kMemoryCopyHost : kMemoryReadWrite,
        needs[index].bytes, isInput ? inputs[index] : nullptr));
    buffers[index].memory = owners.back().get();
    if (!owners.back()) {
      fail("cannot allocate " + std::to_string(needs[index].bytes) +
           " bytes for " + needs[index].name + ": " + getLastError());
      return POOLING_DEVICE_ERROR;
    }
  }

  if (PoolingStatus status =
          launcher->call(*function, inputSizes, buffers, queue))
    return status;
  for (size_t index = numInputs; index + 1 < needs.size(); ++index)
    if (buffers[index].memory &&
        !driver.read(queue, buffers[index].memory, /*waits=*/true, /*offset=*/0,
                     needs[index].bytes, outputs[index - numInputs],
                     /*numEvents=*/0, nullptr, nullptr))
      return POOLING_DEVICE_ERROR;
  if (function->reportsBadIndex)
    return readFlag(*launcher, queue, buffers.back());
  return driver.finish(queue) ? POOLING_SUCCESS : POOLING_DEVICE_ERROR;
}

const char *poolingOpenCLLastError() { return getLastError().c_str(); }
