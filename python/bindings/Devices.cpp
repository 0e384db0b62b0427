//===- Devices.cpp - Listing OpenCL's devices -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"

#include "pooling-c/OpenCL.h"

namespace nb = nanobind;
using namespace mlir::pooling;

static nb::list listOpenCLDevices() {
  auto check = [](PoolingStatus status) {
    if (status != POOLING_SUCCESS)
      throw python::Error(poolingOpenCLLastError());
  };
  int32_t count = 0;
  check(poolingOpenCLCountDevices(&count));
  nb::list devices;
  for (int32_t number = 0; number < count; ++number) {
    PoolingOpenCLDevice device;
    check(poolingOpenCLGetDevice(number, &device));
    devices.append(nb::make_tuple(
        nb::bytes(device.name), nb::bytes(device.platform), device.isGPU != 0,
        device.localBytes, device.maxGroupSize, device.hasF64 != 0));
  }
  return devices;
}

void python::defineDevices(nb::module_ &module) {
  module.def("list_opencl_devices", listOpenCLDevices);
}
