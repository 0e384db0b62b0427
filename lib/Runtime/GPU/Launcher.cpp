//===- Launcher.cpp - The state behind a CUDA context ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Launcher.h"

#include "pooling/Runtime/BufferSizes.h"
#include "pooling/Runtime/ForwardFlag.h"
#include "pooling/Runtime/LaunchLimits.h"

#include <algorithm>
#include <list>
#include <optional>
#include <vector>

using namespace mlir::pooling;
using namespace mlir::pooling::runtime;

namespace {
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

template <typename Body>
bool Launcher::onDevice(Body body) {
  int state = 0;
  if (!device->enter(state))
    return false;
  bool succeeded = body();
  return device->leave(state) && succeeded;
}

Launcher::~Launcher() {
  // These fail only once the driver has shut down, which frees everything.
  RelaxedCaptureScope relaxed(driver);
  for (const auto &[address, image] : images)
    if (image.library)
      driver.unloadLibrary.address(image.library);
  if (report)
    onDevice([&] { return driver.unregisterHost(report.get()); });
  device.reset();
}

void Launcher::retire(std::unique_ptr<Launcher> launcher) {
  // Graphs may outlive static objects, so this is never destroyed.
  static auto &retired = *new std::list<std::unique_ptr<Launcher>>;
  static std::mutex retiredMutex;
  launcher->wait();
  std::lock_guard lock(retiredMutex);
  retired.push_back(std::move(launcher));
  retired.remove_if([](auto &other) { return !other->pending.isInGraph(); });
}

Kernel Launcher::getKernel(const void *address, const char *name) {
  std::lock_guard lock(mutex);
  Image &image = images[address];
  if (auto found = image.kernels.find(name); found != image.kernels.end())
    return found->second;
  RelaxedCaptureScope relaxed(driver);
  if (!image.library) {
    Library library = nullptr;
    if (!driver.loadLibrary(library, address))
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
  if (gridSize * blockSize > driver.maxThreads)
    return fail("a launch has at most " + std::to_string(driver.maxThreads) +
                " threads, not " + std::to_string(gridSize * blockSize));
  return onDevice([&] {
    Kernel kernel = getKernel(image, name);
    return kernel &&
           driver.launch(kernel, gridSize, 1, 1, blockSize, 1, 1,
                         /*sharedBytes=*/0, stream, arguments,
                         /*extra=*/nullptr) &&
           pending.add(stream);
  });
}

bool Launcher::callWhenFinished(Stream stream, void (*callback)(void *),
                                void *data) {
  return onDevice([&] {
    int status = 0;
    if (!driver.getCaptureInfo(stream, &status, nullptr, nullptr, nullptr,
                               nullptr))
      return false;
    if (status != kCaptureStatusActive)
      return driver.launchOnHost(stream, callback, data);
    // A graph would repeat the call on each replay.
    callback(data);
    return true;
  });
}

bool Launcher::readFlag(Stream stream, const void *workspace, int32_t &flag) {
  return onDevice([&] {
    return driver.copyToHost(&flag, workspace, sizeof(flag), stream) &&
           driver.synchronize(stream);
  });
}

const void *Launcher::getForwardFlagImage() {
  std::lock_guard lock(mutex);
  if (driver.forwardFlagImage)
    return driver.forwardFlagImage;
  for (const auto &[address, image] : images)
    if (image.library)
      return address;
  return nullptr;
}

bool Launcher::mapReport(void *&deviceAddress) {
  std::lock_guard lock(mutex);
  RelaxedCaptureScope relaxed(driver);
  if (!report) {
    auto page = std::make_unique<Report>();
    if (!driver.registerHost(page.get(), sizeof(Report),
                             kHostRegisterPortable | kHostRegisterDeviceMap))
      return false;
    report = std::move(page);
  }
  return driver.getDevicePointer(&deviceAddress, report.get(), /*flags=*/0);
}

bool Launcher::forwardFlag(Stream stream, const void *workspace,
                           const char *name) {
  const void *image = getForwardFlagImage();
  if (!image)
    return fail("no kernel has been launched that could set the flag");
  void *target = nullptr;
  void *arguments[] = {static_cast<void *>(&workspace),
                       static_cast<void *>(&target),
                       static_cast<void *>(&name)};
  return onDevice([&] {
    return mapReport(target) &&
           launch(stream, image, kForwardFlagName, /*gridSize=*/1,
                  /*blockSize=*/1, arguments);
  });
}

const char *Launcher::takeReport() {
  std::lock_guard lock(mutex);
  // The host writes only after the GPU has, so it erases no report unseen.
  return report && report->function ? report->function.exchange(nullptr)
                                    : nullptr;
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
  bool succeeded = onDevice([&] {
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
  pending.forgetFinished();
  if (!succeeded)
    return POOLING_DEVICE_ERROR;
  return skippedIndex ? POOLING_BAD_INDEX : POOLING_SUCCESS;
}
