//===- HipDriver.h - AMD's HIP runtime, loaded at run time ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_RUNTIME_HIP_HIPDRIVER_H
#define POOLING_LIB_RUNTIME_HIP_HIPDRIVER_H

#include "../GPU/Driver.h"

namespace mlir::pooling::runtime {

/// `hipDeviceProp_tR0600`, the layout of ROCm 6.0 and later.
struct alignas(8) DeviceProperties {
  char before[1160];
  /// Such as "gfx90a:sramecc+:xnack-".
  char chipAndModes[256];
  char after[56];
};

struct HipDriver final : Driver {
  bool load();
  bool loadLibrary(Library &library, const void *image) const override;
  bool getStreamId(Stream stream, unsigned long long &id) const override;

  Entry<int *> getCurrentDevice;
  Entry<int> setCurrentDevice;
  Entry<DeviceProperties *, int> getProperties;

private:
  Entry<Library *, const void *> loadData;
};

class HipDevice final : public Device {
public:
  HipDevice(const HipDriver &driver, int ordinal)
      : driver(driver), ordinal(ordinal) {}

  bool enter(int &previous) override {
    return driver.getCurrentDevice(&previous) &&
           (previous == ordinal || driver.setCurrentDevice(ordinal));
  }
  bool leave(int previous) override {
    return previous == ordinal || driver.setCurrentDevice(previous);
  }

private:
  const HipDriver &driver;
  const int ordinal;
};

} // namespace mlir::pooling::runtime

#endif // POOLING_LIB_RUNTIME_HIP_HIPDRIVER_H
