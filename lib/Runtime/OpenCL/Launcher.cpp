//===- Launcher.cpp - The state behind an OpenCL context ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Launcher.h"

#include "pooling/Runtime/OpenCLImage.h"

#include <cstring>
#include <sstream>

using namespace mlir::pooling::opencl;

// Generated code adds offsets to the addresses of its buffers, but never reads
// through them. A `cl_mem` has no address, so a buffer gets a made-up one, with
// its number in the top bits.
constexpr unsigned kOffsetBits = 48;
constexpr size_t kMaxBuffers = (size_t{1} << (64 - kOffsetBits)) - 1;

static void *getAddress(size_t buffer) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void *>(uintptr_t{buffer + 1} << kOffsetBits);
}

struct Launcher::Call {
  Launcher &launcher;
  const std::vector<Buffer> &buffers;
  Queue queue;
};

static bool describeQueue(const Driver &driver, Queue queue, Context &context,
                          DeviceId &device) {
  Flags properties = 0;
  return driver.askQueue(queue, kQueueContext, context) &&
         driver.askQueue(queue, kQueueDevice, device) &&
         driver.askQueue(queue, kQueueProperties, properties) &&
         (!(properties & kQueueOutOfOrder) ||
          fail("the queue runs its commands out of order, but each kernel "
               "needs the results of those before it"));
}

std::unique_ptr<Launcher> Launcher::create(Queue queue) {
  const Driver *driver = Driver::get();
  Context context = nullptr;
  DeviceId id = nullptr;
  if (!driver || !describeQueue(*driver, queue, context, id))
    return nullptr;
  std::optional<Device> device = Device::describe(*driver, id);
  if (!device || !driver->retainQueue(queue))
    return nullptr;
  return std::unique_ptr<Launcher>(
      new Launcher(*driver, std::move(*device), context, queue));
}

bool Launcher::acceptsQueue(Queue other) const {
  if (other == ownQueue.get())
    return true;
  if (!other)
    return fail("the context's stream is null, and must be a queue");
  Context otherContext = nullptr;
  DeviceId otherDevice = nullptr;
  return describeQueue(driver, other, otherContext, otherDevice) &&
         ((otherContext == context && otherDevice == device.id) ||
          fail("the context's stream is a queue of another cl_context or "
               "device than the one that it was created for"));
}

/// Returns the rest of each line of `source` that starts with `prefix`.
static std::vector<std::string> findLines(const char *source,
                                          const std::string &prefix) {
  std::vector<std::string> lines;
  std::string start = '\n' + prefix;
  while ((source = std::strstr(source, start.c_str()))) {
    source += start.size();
    lines.emplace_back(source, std::strcspn(source, "\n"));
  }
  return lines;
}

Owned<Program> Launcher::build(const char *source) const {
  for (const std::string &line : findLines(source, kExtensionPrefix)) {
    std::string extension = line.substr(0, line.find(' '));
    if (!device.hasExtension(extension)) {
      fail("it needs " + extension + ", which " + device.name + " lacks");
      return {nullptr, nullptr};
    }
  }
  std::string options = "-cl-std=CL1.2 -w";
  if (device.singleConfig & kExactDivision)
    options +=
        " -cl-fp32-correctly-rounded-divide-sqrt -DPOOLING_EXACT_DIVISION";
  Owned<Program> program = driver.createProgram(context, 1, &source, nullptr);
  if (!program || driver.build(program.get(), 1, &device.id, options.c_str(),
                               /*callback=*/nullptr, /*data=*/nullptr))
    return program;
  std::string message = getLastError() + " on " + device.name, log;
  if (driver.askBuild(program.get(), device.id, kProgramBuildLog, log))
    message += ":\n" + log.substr(0, log.find('\0'));
  fail(message);
  return {nullptr, nullptr};
}

std::optional<Launcher::LoadedKernel>
Launcher::load(Program program, const char *source, const char *name) const {
  LoadedKernel kernel{driver.createKernel(program, name), {}};
  uint64_t localBytes = 0;
  if (!kernel.handle ||
      !driver.askKernel(kernel.handle.get(), device.id, kKernelMaxGroupSize,
                        kernel.maxGroupSize) ||
      !driver.askKernel(kernel.handle.get(), device.id, kKernelLocalBytes,
                        localBytes))
    return std::nullopt;

  std::istringstream table(
      findLines(source, kArgumentsPrefix + std::string(name) + ':').front());
  size_t parameterBytes = 0, bytes = 0;
  for (std::string kind; table >> kind >> bytes;) {
    bool isBuffer = kind != kValueArgument;
    kernel.arguments.push_back(
        {isBuffer, kind != kWrittenArgument, kind != kReadArgument, bytes});
    parameterBytes += isBuffer ? sizeof(Memory) + sizeof(uint64_t) : bytes;
  }
  auto fits = [&](uint64_t needed, uint64_t limit, const char *what) {
    return needed <= limit ||
           fail("it needs " + std::to_string(needed) + " bytes of " + what +
                ", but " + device.name + " has " + std::to_string(limit));
  };
  if (!fits(localBytes, device.localBytes, "local memory") ||
      !fits(parameterBytes, device.maxParameterBytes, "arguments"))
    return std::nullopt;
  return kernel;
}

const Launcher::LoadedKernel *Launcher::getKernel(const void *image,
                                                  const char *name) {
  const char *source = static_cast<const char *>(image);
  auto built = images.find(image);
  if (built != images.end())
    if (auto found = built->second.kernels.find(name);
        found != built->second.kernels.end())
      return &found->second;

  if (findLines(source, kArgumentsPrefix + std::string(name) + ':').empty()) {
    fail("the module was not compiled for the target 'opencl'");
    return nullptr;
  }
  if (built == images.end()) {
    Owned<Program> program = build(source);
    if (!program)
      return nullptr;
    built = images.emplace(image, Image{std::move(program), {}}).first;
  }
  std::optional<LoadedKernel> kernel =
      load(built->second.program.get(), source, name);
  if (!kernel)
    return nullptr;
  return &built->second.kernels.emplace(name, std::move(*kernel)).first->second;
}

bool Launcher::setArguments(const LoadedKernel &kernel, const Call &call,
                            void **values) const {
  uint32_t position = 0;
  auto set = [&](size_t bytes, const void *value) {
    return driver.setArgument(kernel.handle.get(), position++, bytes, value);
  };
  for (const Argument &argument : kernel.arguments) {
    const void *value = *values++;
    if (!argument.isBuffer) {
      if (!set(argument.bytes, value))
        return false;
      continue;
    }
    uint64_t address = *static_cast<const uint64_t *>(value);
    uint64_t number = (address >> kOffsetBits) - 1;
    if (number >= call.buffers.size())
      return fail("it takes a buffer that is none of the call's");
    const Buffer &buffer = call.buffers[number];
    if (argument.isRead && (buffer.flags & kMemoryWriteOnly))
      return fail("it reads " + buffer.name + ", which is CL_MEM_WRITE_ONLY");
    if (argument.isWritten && (buffer.flags & kMemoryReadOnly))
      return fail("it writes " + buffer.name + ", which is CL_MEM_READ_ONLY");
    uint64_t offset = (buffer.offset + address % (uint64_t{1} << kOffsetBits)) /
                      argument.bytes;
    if (!set(sizeof(Memory), static_cast<const void *>(&buffer.memory)) ||
        !set(sizeof(offset), &offset))
      return false;
  }
  return true;
}

bool Launcher::launch(const Call &call, const void *image, const char *name,
                      size_t gridSize, size_t groupSize, void **values) {
  std::lock_guard lock(mutex);
  const LoadedKernel *kernel = getKernel(image, name);
  if (!kernel)
    return false;
  if (size_t most = std::min(kernel->maxGroupSize, device.maxGroupSize);
      groupSize > most)
    return fail("it needs work-groups of " + std::to_string(groupSize) +
                ", but " + device.name + " takes at most " +
                std::to_string(most));
  size_t numItems = gridSize * groupSize;
  return !call.queue ||
         (setArguments(*kernel, call, values) &&
          driver.launch(call.queue, kernel->handle.get(), /*dimensions=*/1,
                        /*origin=*/nullptr, &numItems, &groupSize,
                        /*numEvents=*/0, nullptr, nullptr));
}

PoolingStatus Launcher::call(const PoolingFunction &function,
                             const int64_t *inputSizes,
                             const std::vector<Buffer> &buffers, Queue queue) {
  size_t count = size_t{1} + function.numInputs + function.numOutputs;
  if (count > kMaxBuffers) {
    fail("the function has more than " + std::to_string(kMaxBuffers) +
         " buffers");
    return POOLING_INVALID_ARGUMENT;
  }
  std::vector<void *> addresses(count);
  for (size_t number = 0; number < count; ++number)
    addresses[number] = getAddress(number);

  Call state{*this, buffers, queue};
  PoolingContext hooks = {};
  hooks.userData = &state;
  hooks.launch = [](const PoolingContext *self, const void *image,
                    const char *name, int64_t gridSize, int32_t groupSize,
                    void **values) {
    const Call &call = *static_cast<const Call *>(self->userData);
    if (call.launcher.launch(call, image, name, gridSize, groupSize, values))
      return POOLING_SUCCESS;
    fail("cannot launch " + std::string(name) + ": " + getLastError());
    return POOLING_DEVICE_ERROR;
  };
  return function.run(inputSizes, addresses.data(),
                      addresses.data() + function.numInputs, addresses.back(),
                      &hooks);
}
