//===- Driver.cpp - The OpenCL library, loaded at run time ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Driver.h"

#include <dlfcn.h>

#include <cstdlib>
#include <utility>

using namespace mlir::pooling;
using namespace mlir::pooling::opencl;

static thread_local std::string lastError;

bool opencl::fail(std::string message) {
  lastError = std::move(message);
  return false;
}

const std::string &opencl::getLastError() { return lastError; }

bool opencl::check(const char *call, Result result) {
  // OpenCL has no function that names an error.
  static constexpr std::pair<Result, const char *> kNames[] = {
      {-2, "DEVICE_NOT_AVAILABLE"},
      {-3, "COMPILER_NOT_AVAILABLE"},
      {-4, "MEM_OBJECT_ALLOCATION_FAILURE"},
      {-5, "OUT_OF_RESOURCES"},
      {-6, "OUT_OF_HOST_MEMORY"},
      {-11, "BUILD_PROGRAM_FAILURE"},
      {-30, "INVALID_VALUE"},
      {-34, "INVALID_CONTEXT"},
      {-36, "INVALID_COMMAND_QUEUE"},
      {-38, "INVALID_MEM_OBJECT"},
      {-43, "INVALID_BUILD_OPTIONS"},
      {-54, "INVALID_WORK_GROUP_SIZE"},
      {-61, "INVALID_BUFFER_SIZE"},
      {-63, "INVALID_GLOBAL_WORK_SIZE"}};
  if (result == 0)
    return true;
  std::string message =
      std::string(call) + " failed with error " + std::to_string(result);
  for (auto [code, name] : kNames)
    if (code == result)
      message += std::string(" (CL_") + name + ")";
  return fail(message);
}

/// Finds the library. A caller's queue belongs to the one that it has linked.
static bool openLibrary(void *&library) {
  const char *chosen = std::getenv("POOLING_OPENCL_LIBRARY");
  if (chosen && *chosen) {
    library = dlopen(chosen, RTLD_NOW);
    return library || fail(std::string("cannot load POOLING_OPENCL_LIBRARY: ") +
                           dlerror());
  }
  library = RTLD_DEFAULT;
  if (dlsym(library, "clGetPlatformIDs"))
    return true;
  // Android's has no version.
  for (const char *name : {"libOpenCL.so.1", "libOpenCL.so"})
    if ((library = dlopen(name, RTLD_NOW)))
      return true;
  return fail(std::string("no OpenCL library was found; install one, or name "
                          "it in POOLING_OPENCL_LIBRARY: ") +
              dlerror());
}

template <typename Function>
static bool bind(void *library, Function &function) {
  function.address = reinterpret_cast<decltype(function.address)>(
      dlsym(library, function.name));
  return function.address ||
         fail(std::string("the OpenCL library lacks ") + function.name);
}

static bool load(Driver &driver) {
  void *library = nullptr;
  auto bindAll = [&](auto &...entries) {
    return (bind(library, entries) && ...);
  };
  auto bindCreators = [&](auto &...creators) {
    return (bindAll(creators, creators.release) && ...);
  };
  return openLibrary(library) &&
         bindAll(driver.getPlatforms, driver.getDevices, driver.askPlatform,
                 driver.askDevice, driver.askQueue, driver.askMemory,
                 driver.askBuild, driver.askKernel, driver.retainQueue,
                 driver.build, driver.setArgument, driver.launch, driver.read,
                 driver.finish) &&
         bindCreators(driver.createContext, driver.createQueue,
                      driver.createBuffer, driver.createProgram,
                      driver.createKernel);
}

const Driver *Driver::get() {
  static Driver driver;
  static const std::string problem = load(driver) ? "" : lastError;
  if (problem.empty())
    return &driver;
  fail(problem);
  return nullptr;
}
