//===- Driver.h - The OpenCL library, loaded at run time --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_RUNTIME_OPENCL_DRIVER_H
#define POOLING_LIB_RUNTIME_OPENCL_DRIVER_H

#include "pooling-c/OpenCL.h"

#include <cstddef>
#include <memory>
#include <string>

namespace mlir::pooling::opencl {

// These mirror CL/cl.h, so that building needs no header.
using Result = int32_t;
using Name = uint32_t;
using Flags = uint64_t;
using Context = struct OpaqueContext *;
using DeviceId = _cl_device_id *;
using Kernel = struct OpaqueKernel *;
using Memory = _cl_mem *;
using Platform = struct OpaquePlatform *;
using Program = struct OpaqueProgram *;
using Queue = _cl_command_queue *;

constexpr Result kDeviceNotFound = -1, kPlatformNotFound = -1001;
constexpr Name kPlatformName = 0x0902;
constexpr Name kDeviceType = 0x1000, kDeviceComputeUnits = 0x1002,
               kDeviceMaxGroupSize = 0x1004, kDeviceMaxItemSizes = 0x1005,
               kDeviceMaxParameterBytes = 0x1017, kDeviceSingleConfig = 0x101B,
               kDeviceLocalBytes = 0x1023, kDeviceName = 0x102B,
               kDeviceExtensions = 0x1030, kDevicePlatform = 0x1031;
constexpr Name kContextPlatform = 0x1084;
constexpr Name kQueueContext = 0x1090, kQueueDevice = 0x1091,
               kQueueProperties = 0x1093;
constexpr Name kMemoryFlags = 0x1101, kMemorySize = 0x1102,
               kMemoryContext = 0x1106, kMemoryParent = 0x1107,
               kMemoryOffset = 0x1108;
constexpr Name kProgramBuildLog = 0x1183;
constexpr Name kKernelMaxGroupSize = 0x11B0, kKernelLocalBytes = 0x11B2;
constexpr Flags kTypeCPU = 1 << 1, kTypeGPU = 1 << 2, kTypeAll = 0xFFFFFFFF;
constexpr Flags kExactDivision = 1 << 7;
constexpr Flags kQueueOutOfOrder = 1 << 0;
constexpr Flags kMemoryReadWrite = 1 << 0, kMemoryWriteOnly = 1 << 1,
                kMemoryReadOnly = 1 << 2, kMemoryCopyHost = 1 << 5;

/// Records `message` as the calling thread's last error, and returns false.
bool fail(std::string message);
const std::string &getLastError();

/// Returns whether `result` is a success, and else records that `call` failed.
bool check(const char *call, Result result);

/// A function of the library. A call returns whether it succeeded.
template <typename... Arguments>
struct Entry {
  [[nodiscard]] bool operator()(Arguments... arguments) const {
    return check(name, address(arguments...));
  }

  const char *name;
  Result (*address)(Arguments...) = nullptr;
};

/// One of the `clGet...Info` functions, which ask about `Subjects`.
template <typename... Subjects>
struct Query {
  template <typename T>
  [[nodiscard]] bool operator()(Subjects... subjects, Name what,
                                T &value) const {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer.
    return check(name, address(subjects..., what, sizeof(T),
                               static_cast<void *>(&value), nullptr));
  }

  /// Asks for a string, or for the bytes of an array.
  [[nodiscard]] bool operator()(Subjects... subjects, Name what,
                                std::string &bytes) const {
    size_t size = 0;
    if (!check(name, address(subjects..., what, 0, nullptr, &size)))
      return false;
    bytes.resize(size);
    return check(name, address(subjects..., what, size, bytes.data(), nullptr));
  }

  const char *name;
  Result (*address)(Subjects..., Name, size_t, void *, size_t *) = nullptr;
};

template <typename Handle>
using Owned =
    std::unique_ptr<std::remove_pointer_t<Handle>, Result (*)(Handle)>;

/// A function that creates a `Handle`. A call returns null on failure.
template <typename Handle, typename... Arguments>
struct Creator {
  Owned<Handle> operator()(Arguments... arguments) const {
    Result result = 0;
    Handle handle = address(arguments..., &result);
    return {check(name, result) ? handle : nullptr, release.address};
  }

  const char *name;
  Entry<Handle> release;
  Handle (*address)(Arguments..., Result *) = nullptr;
};

struct Driver {
  /// Returns the library, or records why there is none.
  static const Driver *get();

  Entry<uint32_t, Platform *, uint32_t *> getPlatforms{"clGetPlatformIDs"};
  Entry<Platform, Flags, uint32_t, DeviceId *, uint32_t *> getDevices{
      "clGetDeviceIDs"};

  Query<Platform> askPlatform{"clGetPlatformInfo"};
  Query<DeviceId> askDevice{"clGetDeviceInfo"};
  Query<Queue> askQueue{"clGetCommandQueueInfo"};
  Query<Memory> askMemory{"clGetMemObjectInfo"};
  Query<Program, DeviceId> askBuild{"clGetProgramBuildInfo"};
  Query<Kernel, DeviceId> askKernel{"clGetKernelWorkGroupInfo"};

  Creator<Context, const intptr_t *, uint32_t, const DeviceId *, void *, void *>
      createContext{"clCreateContext", {"clReleaseContext"}};
  Creator<Queue, Context, DeviceId, Flags> createQueue{
      "clCreateCommandQueue", {"clReleaseCommandQueue"}};
  Creator<Memory, Context, Flags, size_t, const void *> createBuffer{
      "clCreateBuffer", {"clReleaseMemObject"}};
  Creator<Program, Context, uint32_t, const char **, const size_t *>
      createProgram{"clCreateProgramWithSource", {"clReleaseProgram"}};
  Creator<Kernel, Program, const char *> createKernel{"clCreateKernel",
                                                      {"clReleaseKernel"}};

  Entry<Queue> retainQueue{"clRetainCommandQueue"};
  Entry<Program, uint32_t, const DeviceId *, const char *, void *, void *>
      build{"clBuildProgram"};
  Entry<Kernel, uint32_t, size_t, const void *> setArgument{"clSetKernelArg"};
  Entry<Queue, Kernel, uint32_t, const size_t *, const size_t *, const size_t *,
        uint32_t, const void *, void *>
      launch{"clEnqueueNDRangeKernel"};
  Entry<Queue, Memory, uint32_t, size_t, size_t, void *, uint32_t, const void *,
        void *>
      read{"clEnqueueReadBuffer"};
  Entry<Queue> finish{"clFinish"};
};

} // namespace mlir::pooling::opencl

#endif // POOLING_LIB_RUNTIME_OPENCL_DRIVER_H
