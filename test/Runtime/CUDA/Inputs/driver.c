// Stands in for libcuda.so.1, and prints the calls that concern a run. Its
// memory is the host's. All streams share one queue, which runs only when
// somebody waits for it. Kernels do nothing, but for the runtime's own.
//
// It aborts where a GPU would fault, or a capture be invalidated.
//
// DRIVER_VERSION, DRIVER_GPUS and DRIVER_CHIP describe the machine, and
// DRIVER_FAIL names a function that fails. DRIVER_IMAGE names a file for the
// last image that is loaded, up to its first zero.

#include "driver.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming): The names are NVIDIA's.

enum { kNoDevice = 100, kNotReady = 600, kUnknown = 999 };
enum { kChipMajor = 75, kRelaxed = 2, kMost = 256 };

static int getSetting(const char *name, int otherwise) {
  const char *value = getenv(name);
  return value ? (int)strtol(value, NULL, 10) : otherwise;
}

static int getResult(const char *function) {
  const char *failing = getenv("DRIVER_FAIL");
  fflush(stdout);
  return failing && strcmp(failing, function) == 0 ? kUnknown : 0;
}

static void require(int holds, const char *fault) {
  if (holds)
    return;
  fprintf(stderr, "the driver faults: %s\n", fault);
  abort();
}

typedef struct Kernel {
  const int *isLoaded;
  char name[kMost];
} Kernel;

/// A launch, or a function of the host.
typedef struct Work {
  const Kernel *kernel;
  void (*function)(void *);
  void *arguments[3];
} Work;

typedef struct List {
  Work items[kMost];
  size_t size;
} List;

static List queue, graph, graphDestructors;
static size_t numRun;
static int isCapturing, captureMode;
static void *pinned[kMost];

static void append(List *list, Work work) {
  require(list->size < kMost, "too much work");
  list->items[list->size++] = work;
}

static void **findPinned(const void *address) {
  for (size_t i = 0; i < kMost; ++i)
    if (pinned[i] == address)
      return &pinned[i];
  require(0, "host memory is not pinned");
  return NULL;
}

static int forwardsFlag(const Kernel *kernel) {
  return strcmp(kernel->name, "pooling_forward_flag") == 0;
}

static void run(const Work *work) {
  if (work->function) {
    work->function(work->arguments[0]);
    return;
  }
  require(*work->kernel->isLoaded, "a kernel's code is unloaded");
  if (forwardsFlag(work->kernel) && *(int32_t *)work->arguments[0])
    *(void **)*findPinned(work->arguments[1]) = work->arguments[2];
}

static void runUpTo(size_t end) {
  while (numRun < end)
    run(&queue.items[numRun++]);
}

static void checkUnsafeCall(const char *function) {
  require(!isCapturing || captureMode == kRelaxed, function);
}

void driverCatchUp(void) { runUpTo(queue.size); }

void driverSetCapturing(int value) { isCapturing = value; }

void driverReplayGraph(void) {
  for (size_t i = 0; i < graph.size; ++i)
    run(&graph.items[i]);
}

void driverDestroyGraph(void) {
  for (size_t i = 0; i < graphDestructors.size; ++i)
    run(&graphDestructors.items[i]);
  graph.size = graphDestructors.size = 0;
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

int cuLibraryLoadData(int **library, const char *image, ...) {
  static int isLoaded[kMost];
  static size_t count;
  puts("load");
  const char *path = getenv("DRIVER_IMAGE");
  FILE *file = path ? fopen(path, "w") : NULL;
  if (file) {
    fputs(image, file);
    fclose(file);
  }
  *library = &isLoaded[count++];
  **library = 1;
  return getResult(__func__);
}

int cuLibraryUnload(int *library) {
  checkUnsafeCall(__func__);
  puts("unload");
  *library = 0;
  return getResult(__func__);
}

int cuLibraryGetKernel(Kernel **kernel, const int *library, const char *name) {
  static Kernel kernels[kMost];
  static size_t count;
  *kernel = &kernels[count++];
  (*kernel)->isLoaded = library;
  snprintf((*kernel)->name, kMost, "%s", name);
  return getResult(__func__);
}

int cuLaunchKernel(const Kernel *kernel, unsigned blocks, unsigned gridY,
                   unsigned gridZ, unsigned threads, unsigned blockY,
                   unsigned blockZ, unsigned sharedBytes, intptr_t stream,
                   void **arguments, void **extra) {
  Work work = {.kernel = kernel};
  printf("launch %s on GPU %d, stream %d", kernel->name, (int)current - 1,
         (int)stream);
  if (forwardsFlag(kernel)) {
    for (int i = 0; i < 3; ++i)
      work.arguments[i] = *(void **)arguments[i];
  } else if (strncmp(kernel->name, "pool_", strlen("pool_")) == 0) {
    // These kernels have an input and an output, in either order.
    uintptr_t first = *(uintptr_t *)arguments[0];
    uintptr_t second = *(uintptr_t *)arguments[1];
    printf(", with %#zx and %#zx", first < second ? first : second,
           first < second ? second : first);
  }
  puts("");
  if (getResult(__func__))
    return kUnknown;
  append(isCapturing ? &graph : &queue, work);
  return 0;
}

int cuLaunchHostFunc(intptr_t stream, void (*function)(void *), void *data) {
  append(isCapturing ? &graph : &queue,
         (Work){.function = function, .arguments = {data}});
  return 0;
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
  driverCatchUp();
  memcpy(target, source, bytes);
  return getResult(__func__);
}

int cuStreamSynchronize(intptr_t stream) {
  require(!isCapturing, __func__);
  puts("synchronize");
  driverCatchUp();
  return getResult(__func__);
}

int cuMemHostRegister_v2(void *address, size_t bytes, unsigned flags) {
  checkUnsafeCall(__func__);
  *findPinned(NULL) = address;
  return getResult(__func__);
}

int cuMemHostUnregister(void *address) {
  checkUnsafeCall(__func__);
  *findPinned(address) = NULL;
  return 0;
}

int cuMemHostGetDevicePointer_v2(void **mapped, void *address, unsigned flags) {
  *mapped = *findPinned(address);
  return 0;
}

int cuStreamGetId(intptr_t stream, unsigned long long *id) {
  require(!isCapturing, __func__);
  *id = stream;
  return 0;
}

/// An event is the length that the queue had when it was recorded.
int cuEventCreate(size_t **event, unsigned flags) {
  *event = calloc(1, sizeof(size_t));
  return 0;
}

int cuEventRecord(size_t *event, intptr_t stream) {
  require(!isCapturing, __func__);
  *event = queue.size;
  return 0;
}

int cuEventQuery(const size_t *event) {
  checkUnsafeCall(__func__);
  return numRun < *event ? kNotReady : 0;
}

int cuEventSynchronize(const size_t *event) {
  checkUnsafeCall(__func__);
  if (numRun < *event)
    puts("wait");
  runUpTo(*event);
  return getResult(__func__);
}

int cuEventDestroy_v2(size_t *event) {
  free(event);
  return 0;
}

int cuThreadExchangeStreamCaptureMode(int *mode) {
  int previous = captureMode;
  captureMode = *mode;
  *mode = previous;
  return 0;
}

int cuStreamGetCaptureInfo_v2(intptr_t stream, int *status, uint64_t *id,
                              List **destructors, void *dependencies,
                              size_t *numDependencies) {
  *status = isCapturing;
  if (destructors)
    *destructors = &graphDestructors;
  return 0;
}

typedef struct UserObject {
  Work destructor;
  unsigned references;
} UserObject;

int cuUserObjectCreate(UserObject **object, void *data, void (*destroy)(void *),
                       unsigned references, unsigned flags) {
  require(flags == 1, "a user object needs NO_DESTRUCTOR_SYNC");
  *object = malloc(sizeof(UserObject));
  **object =
      (UserObject){{.function = destroy, .arguments = {data}}, references};
  return 0;
}

int cuUserObjectRelease(UserObject *object, unsigned references) {
  object->references -= references;
  if (object->references == 0) {
    run(&object->destructor);
    free(object);
  }
  return 0;
}

static void releaseOnce(void *object) { cuUserObjectRelease(object, 1); }

int cuGraphRetainUserObject(List *destructors, UserObject *object,
                            unsigned references, unsigned flags) {
  require(references == 1 && flags == 0, "only one new reference is modelled");
  ++object->references;
  append(destructors, (Work){.function = releaseOnce, .arguments = {object}});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
