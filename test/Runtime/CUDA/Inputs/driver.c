// Stands in for libcuda.so.1, and prints the calls that concern a run. Its
// memory is the host's, and its kernels do nothing.
//
// DRIVER_VERSION, DRIVER_GPUS and DRIVER_CHIP describe the machine, and
// DRIVER_FAIL names a function that fails.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming): The names are NVIDIA's.

enum { kNoDevice = 100, kUnknown = 999, kChipMajor = 75 };

static int getSetting(const char *name, int otherwise) {
  const char *value = getenv(name);
  return value ? (int)strtol(value, NULL, 10) : otherwise;
}

static int getResult(const char *function) {
  const char *failing = getenv("DRIVER_FAIL");
  fflush(stdout);
  return failing && strcmp(failing, function) == 0 ? kUnknown : 0;
}

/// A context is the ordinal of its GPU plus one.
static intptr_t current;

int cuGetErrorName(int result, const char **name) {
  *name = result == kUnknown ? "CUDA_ERROR_UNKNOWN" : "CUDA_ERROR_NO_DEVICE";
  return 0;
}

int cuDriverGetVersion(int *version) {
  *version = getSetting("DRIVER_VERSION", 13000);
  return 0;
}

int cuInit(unsigned flags) {
  return getSetting("DRIVER_GPUS", 2) ? getResult(__func__) : kNoDevice;
}

int cuDeviceGetCount(int *count) {
  *count = getSetting("DRIVER_GPUS", 2);
  return 0;
}

int cuDeviceGet(int *device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  int chip = getSetting("DRIVER_CHIP", 90);
  *value = attribute == kChipMajor ? chip / 10 : chip % 10;
  return 0;
}

int cuDevicePrimaryCtxRetain(intptr_t *context, int device) {
  printf("retain GPU %d\n", device);
  *context = device + 1;
  return getResult(__func__);
}

int cuDevicePrimaryCtxRelease_v2(int device) {
  printf("release GPU %d\n", device);
  return getResult(__func__);
}

int cuCtxGetCurrent(intptr_t *context) {
  *context = current;
  return 0;
}

int cuCtxGetDevice(int *device) {
  *device = (int)current - 1;
  return 0;
}

int cuCtxPushCurrent_v2(intptr_t context) {
  current = context;
  return 0;
}

int cuCtxPopCurrent_v2(intptr_t *context) {
  *context = current;
  current = 0;
  return 0;
}

int cuLibraryLoadData(const void **library, const void *image, ...) {
  puts("load");
  *library = image;
  return getResult(__func__);
}

int cuLibraryUnload(const void *library) {
  puts("unload");
  return getResult(__func__);
}

int cuLibraryGetKernel(const char **kernel, const void *library,
                       const char *name) {
  *kernel = name;
  return getResult(__func__);
}

int cuLaunchKernel(const char *kernel, unsigned blocks, unsigned gridY,
                   unsigned gridZ, unsigned threads, unsigned blockY,
                   unsigned blockZ, unsigned sharedBytes, intptr_t stream,
                   void **arguments, void **extra) {
  // The kernels have an input and an output, in either order.
  uintptr_t first = *(uintptr_t *)arguments[0];
  uintptr_t second = *(uintptr_t *)arguments[1];
  printf("launch %s on GPU %d, stream %d, with %#zx and %#zx\n", kernel,
         (int)current - 1, (int)stream, first < second ? first : second,
         first < second ? second : first);
  return getResult(__func__);
}

int cuMemAlloc_v2(void **address, size_t bytes) {
  printf("allocate %zu\n", bytes);
  if (getResult(__func__))
    return kUnknown;
  *address = calloc(bytes, 1);
  return 0;
}

int cuMemFree_v2(void *address) {
  puts("free");
  free(address);
  return getResult(__func__);
}

int cuMemcpyHtoDAsync_v2(void *target, const void *source, size_t bytes,
                         intptr_t stream) {
  printf("upload %zu\n", bytes);
  memcpy(target, source, bytes);
  return getResult(__func__);
}

int cuMemcpyDtoHAsync_v2(void *target, const void *source, size_t bytes,
                         intptr_t stream) {
  printf("download %zu\n", bytes);
  memcpy(target, source, bytes);
  return getResult(__func__);
}

int cuStreamSynchronize(intptr_t stream) {
  puts("synchronize");
  return getResult(__func__);
}

// NOLINTEND(readability-identifier-naming)
