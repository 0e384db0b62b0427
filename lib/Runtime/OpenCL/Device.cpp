//===- Device.cpp - The devices and their limits --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Device.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

using namespace mlir::pooling::opencl;

std::optional<Device> Device::describe(const Driver &driver, DeviceId id) {
  Device device;
  device.id = id;
  std::string itemSizes;
  auto ask = [&](Name what, auto &value) {
    return driver.askDevice(id, what, value);
  };
  if (!ask(kDevicePlatform, device.platform) ||
      !driver.askPlatform(device.platform, kPlatformName,
                          device.platformName) ||
      !ask(kDeviceName, device.name) ||
      !ask(kDeviceExtensions, device.extensions) ||
      !ask(kDeviceType, device.type) ||
      !ask(kDeviceSingleConfig, device.singleConfig) ||
      !ask(kDeviceLocalBytes, device.localBytes) ||
      !ask(kDeviceMaxGroupSize, device.maxGroupSize) ||
      !ask(kDeviceMaxItemSizes, itemSizes) ||
      !ask(kDeviceMaxParameterBytes, device.maxParameterBytes) ||
      !ask(kDeviceComputeUnits, device.computeUnits))
    return std::nullopt;
  for (std::string *text :
       {&device.name, &device.platformName, &device.extensions})
    text->resize(std::strlen(text->c_str()));
  size_t maxAlongFirst = device.maxGroupSize;
  itemSizes.copy(reinterpret_cast<char *>(&maxAlongFirst), sizeof(size_t));
  device.maxGroupSize = std::min(device.maxGroupSize, maxAlongFirst);
  return device;
}

/// Calls one of the two functions that list things, which give the error `none`
/// for an empty list.
template <typename T, typename Function, typename... Arguments>
static bool list(std::vector<T> &items, const Function &function, Result none,
                 Arguments... arguments) {
  uint32_t count = 0;
  Result result = function.address(arguments..., 0, nullptr, &count);
  if (result == none)
    return true;
  items.resize(count);
  return check(function.name, result) &&
         (count == 0 || function(arguments..., count, items.data(), nullptr));
}

static bool findAll(std::vector<Device> &devices) {
  const Driver *driver = Driver::get();
  std::vector<Platform> platforms;
  if (!driver || !list(platforms, driver->getPlatforms, kPlatformNotFound))
    return false;
  if (platforms.empty())
    return fail("no OpenCL device was found: no driver is installed");
  // One broken driver must not hide the others.
  std::string problem = "the drivers have none";
  std::vector<Device> others;
  for (Platform platform : platforms) {
    std::vector<DeviceId> ids;
    if (!list(ids, driver->getDevices, kDeviceNotFound, platform, kTypeAll)) {
      problem = getLastError();
      continue;
    }
    for (DeviceId id : ids) {
      if (std::optional<Device> device = Device::describe(*driver, id))
        (device->type & kTypeGPU ? devices : others).push_back(*device);
      else
        problem = getLastError();
    }
  }
  devices.insert(devices.end(), others.begin(), others.end());
  return !devices.empty() || fail("no OpenCL device was found: " + problem);
}

const std::vector<Device> *Device::getAll() {
  static std::vector<Device> devices;
  static const std::string problem = findAll(devices) ? "" : getLastError();
  if (problem.empty())
    return &devices;
  fail(problem);
  return nullptr;
}

const Device *Device::get(int32_t number) {
  const std::vector<Device> *devices = getAll();
  if (!devices)
    return nullptr;
  if (number >= 0 && static_cast<size_t>(number) < devices->size())
    return &(*devices)[number];
  std::string message =
      "there is no OpenCL device " + std::to_string(number) + ", but only";
  for (size_t index = 0; index < devices->size(); ++index)
    message += (index ? ", " : " ") + std::to_string(index) + " (" +
               (*devices)[index].name + ")";
  fail(message);
  return nullptr;
}

bool Device::hasExtension(const std::string &extension) const {
  return (' ' + extensions + ' ').find(' ' + extension + ' ') !=
         std::string::npos;
}

Context Device::getSharedContext() const {
  static std::mutex mutex;
  static std::map<DeviceId, Context> contexts;
  std::lock_guard lock(mutex);
  Context &context = contexts[id];
  const intptr_t properties[] = {kContextPlatform,
                                 reinterpret_cast<intptr_t>(platform), 0};
  if (!context)
    context = Driver::get()
                  ->createContext(properties, 1, &id, /*callback=*/nullptr,
                                  /*data=*/nullptr)
                  .release();
  return context;
}
