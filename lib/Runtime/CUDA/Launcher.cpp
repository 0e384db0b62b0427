//===- Launcher.cpp - The launch hook for NVIDIA GPUs ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Driver.h"
#include "pooling-c/Cuda.h"
#include "pooling/Runtime/BufferSizes.h"
#include "pooling/Runtime/LaunchLimits.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

using namespace mlir::pooling;
using namespace mlir::pooling::cuda;

static constexpr int32_t kOldestChip = 75;

namespace {
/// What a `PoolingContext` keeps between launches.
class Launcher {
public:
  Launcher(const Driver &driver, int32_t ordinal)
      : driver(driver), ordinal(ordinal) {}
  Launcher(const Launcher &) = delete;
  Launcher &operator=(const Launcher &) = delete;
  ~Launcher();

  bool launch(Stream stream, const void *image, const char *name,
              int64_t gridSize, int32_t blockSize, void **arguments);
  bool readFlag(Stream stream, const void *address, int32_t &flag);
  PoolingStatus runOnCopies(const PoolingContext &context,
                            const PoolingFunction &function,
                            const int64_t *inputSizes,
                            const void *const *inputs, void *const *outputs);

private:
  /// Runs `body` with the right CUDA context current, and then restores the
  /// caller's.
  template <typename Body>
  bool inContext(Body body);

  Context getPrimaryContext();
  Kernel getKernel(const void *image, const char *name);

  struct Image {
    /// The driver loads it into each context on the first launch there.
    Library library = nullptr;
    std::map<std::string, Kernel, std::less<>> kernels;
  };

  const Driver &driver;
  const int32_t ordinal;

  std::mutex mutex;
  Device device = 0;
  Context primary = nullptr;
  std::map<const void *, Image> images;
};

/// Device memory that lasts as long as this object.
class Allocations {
public:
  explicit Allocations(const Driver &driver) : driver(driver) {}
  Allocations(const Allocations &) = delete;
  Allocations &operator=(const Allocations &) = delete;
  ~Allocations() {
    // This fails only after an earlier failure, whose message must stay.
    for (void *address : addresses)
      if (address)
        driver.deallocate.address(address);
  }

  /// Appends one buffer for each of `sizes`. An empty one is null.
  bool add(const std::vector<uint64_t> &sizes) {
    return std::all_of(sizes.begin(), sizes.end(), [&](uint64_t size) {
      void **address = &addresses.emplace_back();
      return size == 0 || driver.allocate(address, size);
    });
  }

  void *const *data() const { return addresses.data(); }

private:
  const Driver &driver;
  std::vector<void *> addresses;
};
} // namespace

Launcher::~Launcher() {
  // These fail only once the driver has shut down, which frees everything.
  for (const auto &[address, image] : images)
    if (image.library)
      std::ignore = driver.unloadLibrary(image.library);
  if (primary)
    std::ignore = driver.releasePrimary(device);
}

Context Launcher::getPrimaryContext() {
  std::lock_guard lock(mutex);
  int index = ordinal == POOLING_CUDA_CURRENT_DEVICE ? 0 : ordinal;
  if (!primary && !(driver.getDevice(&device, index) &&
                    driver.retainPrimary(&primary, device)))
    primary = nullptr;
  return primary;
}

template <typename Body>
bool Launcher::inContext(Body body) {
  Context current = nullptr;
  if (!driver.getCurrent(&current))
    return false;
  if (current && ordinal == POOLING_CUDA_CURRENT_DEVICE)
    return body();
  Context wanted = getPrimaryContext();
  if (!wanted)
    return false;
  if (wanted == current)
    return body();
  if (!driver.pushCurrent(wanted))
    return false;
  bool succeeded = body();
  return driver.popCurrent(&wanted) && succeeded;
}

Kernel Launcher::getKernel(const void *address, const char *name) {
  std::lock_guard lock(mutex);
  Image &image = images[address];
  if (auto found = image.kernels.find(name); found != image.kernels.end())
    return found->second;
  if (!image.library) {
    Library library = nullptr;
    if (!driver.loadLibrary(&library, address, nullptr, nullptr, 0, nullptr,
                            nullptr, 0))
      return nullptr;
    image.library = library;
  }
  Kernel kernel = nullptr;
  if (!driver.getKernel(&kernel, image.library, name))
    return nullptr;
  return image.kernels[name] = kernel;
}

bool Launcher::launch(Stream stream, const void *image, const char *name,
                      int64_t gridSize, int32_t blockSize, void **arguments) {
  if (std::optional<std::string> problem =
          checkLaunchLimits(gridSize, blockSize))
    return fail(*problem);
  return inContext([&] {
    Kernel kernel = getKernel(image, name);
    return kernel && driver.launch(kernel, gridSize, 1, 1, blockSize, 1, 1,
                                   /*sharedBytes=*/0, stream, arguments,
                                   /*extra=*/nullptr);
  });
}

bool Launcher::readFlag(Stream stream, const void *address, int32_t &flag) {
  return inContext([&] {
    return driver.copyToHost(&flag, address, sizeof(flag), stream) &&
           driver.synchronize(stream);
  });
}

PoolingStatus Launcher::runOnCopies(const PoolingContext &context,
                                    const PoolingFunction &function,
                                    const int64_t *inputSizes,
                                    const void *const *inputs,
                                    void *const *outputs) {
  std::optional<BufferSizes> sizes = BufferSizes::get(function, inputSizes);
  if (!sizes)
    return POOLING_INVALID_ARGUMENT;
  auto copyAll = [&](const auto &copy, void *const *targets,
                     const void *const *sources,
                     const std::vector<uint64_t> &bytes) {
    for (size_t index = 0; index < bytes.size(); ++index)
      if (bytes[index] != 0 &&
          !copy(targets[index], sources[index], bytes[index], context.stream))
        return false;
    return true;
  };

  int32_t skippedIndex = 0;
  bool succeeded = inContext([&] {
    Allocations in(driver), out(driver), workspace(driver);
    return in.add(sizes->inputs) && out.add(sizes->outputs) &&
           workspace.add({sizes->workspace}) &&
           copyAll(driver.copyToDevice, in.data(), inputs, sizes->inputs) &&
           function.run(inputSizes, in.data(), out.data(), *workspace.data(),
                        &context) == POOLING_SUCCESS &&
           copyAll(driver.copyToHost, outputs, out.data(), sizes->outputs) &&
           (function.reportsBadIndex
                ? readFlag(context.stream, *workspace.data(), skippedIndex)
                : driver.synchronize(context.stream));
  });
  if (!succeeded)
    return POOLING_DEVICE_ERROR;
  return skippedIndex ? POOLING_BAD_INDEX : POOLING_SUCCESS;
}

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
  delete static_cast<Launcher *>(context->userData);
  *context = {};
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
  return flag ? POOLING_BAD_INDEX : POOLING_SUCCESS;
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
