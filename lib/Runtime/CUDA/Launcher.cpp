//===- Launcher.cpp - The launch hook for NVIDIA GPUs ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Driver.h"
#include "pooling-c/Cuda.h"
#include "pooling/Runtime/LaunchLimits.h"

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>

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

  bool checkDevice();
  bool getChip(int32_t &chip);
  bool launch(Stream stream, const void *image, const char *name,
              int64_t gridSize, int32_t blockSize, void **arguments);
  bool readFlag(Stream stream, const void *address, int32_t &flag);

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

bool Launcher::getChip(int32_t &chip) {
  return inContext([&] {
    Device current = 0;
    int major = 0, minor = 0;
    if (!driver.getCurrentDevice(&current) ||
        !driver.getAttribute(&major, kComputeCapabilityMajor, current) ||
        !driver.getAttribute(&minor, kComputeCapabilityMinor, current))
      return false;
    chip = major * 10 + minor;
    return true;
  });
}

bool Launcher::checkDevice() {
  int count = 0;
  if (!driver.countDevices(&count))
    return false;
  if (ordinal < POOLING_CUDA_CURRENT_DEVICE || ordinal >= count)
    return fail("there is no GPU " + std::to_string(ordinal) +
                ": the CUDA driver found " + std::to_string(count));
  int32_t chip = 0;
  if (!getChip(chip))
    return false;
  return chip >= kOldestChip ||
         fail("the GPU is an sm_" + std::to_string(chip) + ", but sm_" +
              std::to_string(kOldestChip) + " or newer is needed");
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

PoolingStatus poolingCudaCreateContext(int32_t device,
                                       PoolingContext *context) {
  *context = {};
  const Driver *driver = Driver::get();
  if (!driver)
    return POOLING_DEVICE_ERROR;
  auto launcher = std::make_unique<Launcher>(*driver, device);
  if (!launcher->checkDevice())
    return POOLING_DEVICE_ERROR;
  context->launch = launch;
  context->userData = launcher.release();
  return POOLING_SUCCESS;
}

void poolingCudaDestroyContext(PoolingContext *context) {
  delete static_cast<Launcher *>(context->userData);
  *context = {};
}

PoolingStatus poolingCudaGetChip(const PoolingContext *context, int32_t *chip) {
  return getLauncher(context).getChip(*chip) ? POOLING_SUCCESS
                                             : POOLING_DEVICE_ERROR;
}

PoolingStatus poolingCudaCheckIndices(const PoolingContext *context,
                                      const void *workspace) {
  int32_t flag = 0;
  if (!getLauncher(context).readFlag(context->stream, workspace, flag))
    return POOLING_DEVICE_ERROR;
  return flag ? POOLING_BAD_INDEX : POOLING_SUCCESS;
}

const char *poolingCudaLastError() { return getLastError().c_str(); }
