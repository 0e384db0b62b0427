//===- CudaDriver.h - NVIDIA's driver, loaded at run time -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_RUNTIME_CUDA_CUDADRIVER_H
#define POOLING_LIB_RUNTIME_CUDA_CUDADRIVER_H

#include "../GPU/Driver.h"

#include <mutex>

namespace mlir::pooling::runtime {

using Context = void *;

constexpr int kComputeCapabilityMajor = 75;
constexpr int kComputeCapabilityMinor = 76;

struct CudaDriver final : Driver {
  bool load();
  bool loadLibrary(Library &library, const void *image) const override;
  bool getStreamId(Stream stream, unsigned long long &id) const override;

  Entry<int *> getVersion;
  Entry<int *, int> getDevice;
  Entry<int *, int, int> getAttribute;
  Entry<Context *, int> retainPrimary;
  Entry<int> releasePrimary;
  Entry<Context *> getCurrent, popCurrent;
  Entry<int *> getCurrentDevice;
  Entry<Context> pushCurrent;

private:
  Entry<Library *, const void *, void *, void **, unsigned, void *, void **,
        unsigned>
      loadData;
  Entry<Stream, unsigned long long *> identifyStream;
};

/// The primary context of a GPU, or whichever context is current.
class CudaDevice final : public Device {
public:
  CudaDevice(const CudaDriver &driver, int32_t ordinal)
      : driver(driver), ordinal(ordinal) {}
  ~CudaDevice() override;

  bool enter(int &isPushed) override;
  bool leave(int isPushed) override;

private:
  Context getPrimaryContext();

  const CudaDriver &driver;
  const int32_t ordinal;
  std::mutex mutex;
  int device = 0;
  Context primary = nullptr;
};

} // namespace mlir::pooling::runtime

#endif // POOLING_LIB_RUNTIME_CUDA_CUDADRIVER_H
