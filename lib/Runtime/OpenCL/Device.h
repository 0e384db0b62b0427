//===- Device.h - The devices and their limits ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_RUNTIME_OPENCL_DEVICE_H
#define POOLING_LIB_RUNTIME_OPENCL_DEVICE_H

#include "Driver.h"

#include <optional>
#include <vector>

namespace mlir::pooling::opencl {

/// Functions that return null or nothing have recorded why.
struct Device {
  static std::optional<Device> describe(const Driver &driver, DeviceId id);
  /// Returns the devices of all platforms, GPUs first. There is at least one.
  static const std::vector<Device> *getAll();
  static const Device *get(int32_t number);

  bool hasExtension(const std::string &extension) const;
  /// Returns the `cl_context` that the runtime's own queues on this device
  /// share. A GPU's takes long to create, and so is never released.
  Context getSharedContext() const;

  DeviceId id = nullptr;
  Platform platform = nullptr;
  std::string name, platformName, extensions;
  Flags type = 0, singleConfig = 0;
  uint64_t localBytes = 0;
  size_t maxGroupSize = 0, maxParameterBytes = 0;
  uint32_t computeUnits = 0;
};

} // namespace mlir::pooling::opencl

#endif // POOLING_LIB_RUNTIME_OPENCL_DEVICE_H
