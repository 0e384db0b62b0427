// Stands in for libamdhip64.so, on the model of a GPU that stands in for CUDA's
// driver. DRIVER_FAIL takes that one's names, and DRIVER_CHIP is AMD's name.

#include "../../CUDA/Inputs/driver.c"

// NOLINTBEGIN(readability-identifier-naming): The names are AMD's.

#define SAME(hip, cuda) __typeof__(cuda) hip __attribute__((alias(#cuda)))

SAME(hipInit, cuInit);
SAME(hipModuleUnload, cuLibraryUnload);
SAME(hipModuleGetFunction, cuLibraryGetKernel);
SAME(hipModuleLaunchKernel, cuLaunchKernel);
SAME(hipMalloc, cuMemAlloc_v2);
SAME(hipFree, cuMemFree_v2);
SAME(hipMemcpyHtoDAsync, cuMemcpyHtoDAsync_v2);
SAME(hipMemcpyDtoHAsync, cuMemcpyDtoHAsync_v2);
SAME(hipStreamSynchronize, cuStreamSynchronize);
SAME(hipHostRegister, cuMemHostRegister_v2);
SAME(hipHostUnregister, cuMemHostUnregister);
SAME(hipHostGetDevicePointer, cuMemHostGetDevicePointer_v2);
SAME(hipLaunchHostFunc, cuLaunchHostFunc);
SAME(hipEventCreateWithFlags, cuEventCreate);
SAME(hipEventRecord, cuEventRecord);
SAME(hipEventQuery, cuEventQuery);
SAME(hipEventSynchronize, cuEventSynchronize);
SAME(hipEventDestroy, cuEventDestroy_v2);
SAME(hipThreadExchangeStreamCaptureMode, cuThreadExchangeStreamCaptureMode);
SAME(hipStreamGetCaptureInfo_v2, cuStreamGetCaptureInfo_v2);
SAME(hipUserObjectCreate, cuUserObjectCreate);
SAME(hipUserObjectRelease, cuUserObjectRelease);
SAME(hipGraphRetainUserObject, cuGraphRetainUserObject);
SAME(hipGetDevice, cuCtxGetDevice);

__attribute__((constructor)) static void startOnFirstGPU(void) { current = 1; }

static const char *getChip(void) {
  const char *chip = getenv("DRIVER_CHIP");
  return chip ? chip : "gfx90a";
}

int hipDrvGetErrorName(int result, const char **name) {
  *name = "hipErrorUnknown";
  return 0;
}

int hipGetDeviceCount(int *count) {
  cuDeviceGetCount(count);
  return *count ? 0 : kNoDevice;
}

int hipSetDevice(int device) {
  printf("choose GPU %d\n", device);
  current = device + 1;
  return 0;
}

int hipGetDevicePropertiesR0600(char *properties, int device) {
  enum { kSize = 1472, kArchName = 1160 };
  memset(properties, 1, kSize);
  snprintf(properties + kArchName, kMost, "%s:sramecc+:xnack-", getChip());
  return 0;
}

int hipModuleLoadData(int **module, const char *image) {
  require(strncmp(image, "\177ELF", 4) == 0 ||
              strncmp(image, "__CLANG_OFFLOAD_BUNDLE__", 24) == 0,
          "the image is no code object");
  return cuLibraryLoadData(module, image);
}

// NOLINTEND(readability-identifier-naming)
