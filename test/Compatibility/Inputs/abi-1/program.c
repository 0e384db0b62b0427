// A program written against the first release of the C API.
// usage: program pools.mlir

#include "pooling-c/Compiler.h"
#include "pooling-c/Cuda.h"
#include "pooling-c/Emulator.h"
#include "pooling-c/Frameworks.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What a program that is already compiled depends on.
#define AT(type, field, offset)                                                \
  _Static_assert(offsetof(type, field) == (offset), #type "." #field)
#define IS(constant, value) _Static_assert((constant) == (value), #constant)
AT(PoolingTensorType, elementType, 0);
AT(PoolingTensorType, rank, 4);
AT(PoolingTensorType, sizes, 8);
IS(sizeof(PoolingTensorType), 16);
AT(PoolingContext, parallelFor, 0);
AT(PoolingContext, launch, 8);
AT(PoolingContext, stream, 16);
AT(PoolingContext, userData, 24);
AT(PoolingContext, numThreads, 32);
IS(sizeof(PoolingContext), 40);
AT(PoolingFunction, name, 0);
AT(PoolingFunction, inputs, 8);
AT(PoolingFunction, outputs, 16);
AT(PoolingFunction, numInputs, 24);
AT(PoolingFunction, numOutputs, 28);
AT(PoolingFunction, reportsBadIndex, 32);
AT(PoolingFunction, shapes, 40);
AT(PoolingFunction, run, 48);
IS(sizeof(PoolingFunction), 56);
AT(PoolingModule, abiVersion, 0);
AT(PoolingModule, numFunctions, 4);
AT(PoolingModule, functions, 8);
AT(PoolingQuantization, zeroPoint, 8);
IS(sizeof(PoolingNnapiOperation), 44);
IS(sizeof(PoolingTraffic), 16);
IS(POOLING_SUCCESS, 0);
IS(POOLING_INVALID_ARGUMENT, 1);
IS(POOLING_BAD_INDEX, 2);
IS(POOLING_COMPILE_ERROR, 3);
IS(POOLING_DEVICE_ERROR, 4);
IS(POOLING_F64, 0);
IS(POOLING_F32, 1);
IS(POOLING_F16, 2);
IS(POOLING_BF16, 3);
IS(POOLING_I8, 4);
IS(POOLING_I16, 5);
IS(POOLING_I32, 6);
IS(POOLING_I64, 7);
IS(POOLING_U8, 8);
IS(POOLING_U16, 9);
IS(POOLING_U32, 10);
IS(POOLING_U64, 11);
IS(POOLING_DYNAMIC_SIZE + 1, 0);
IS(POOLING_WORKSPACE + 1, 0);
IS(POOLING_CUDA_CURRENT_DEVICE + 1, 0);
IS(POOLING_WORKSPACE_ALIGNMENT, 64);

// The functions that need a GPU keep their names and types.
const struct {
  PoolingStatus (*countDevices)(int32_t *);
  PoolingStatus (*getChip)(int32_t, int32_t *);
  PoolingStatus (*createContext)(int32_t, PoolingContext *);
  void (*destroyContext)(PoolingContext *);
  PoolingStatus (*checkIndices)(const PoolingContext *, const void *);
  PoolingStatus (*runOnCopies)(const PoolingContext *, const PoolingFunction *,
                               const int64_t *, const void *const *,
                               void *const *);
  const char *(*lastError)(void);
} cuda = {poolingCudaCountDevices,  poolingCudaGetChip,
          poolingCudaCreateContext, poolingCudaDestroyContext,
          poolingCudaCheckIndices,  poolingCudaRunOnCopies,
          poolingCudaLastError};

#define EXPECT(condition)                                                      \
  do {                                                                         \
    if (!(condition)) {                                                        \
      fprintf(stderr, "line %d: %s\n%s\n", __LINE__, #condition,               \
              poolingLastError());                                             \
      exit(EXIT_FAILURE);                                                      \
    }                                                                          \
  } while (0)

/// The module that the first release compiled from pools.mlir.
extern const PoolingModule pools;

enum { Max, Unpool };
enum { Length = 1 << 20 };

static float input[Length], output[Length / 2];
static _Alignas(POOLING_WORKSPACE_ALIGNMENT) char workspace[4096];
static const void *const inputs[] = {input};
static void *const outputs[] = {output};

/// Checks the first `count` maxima, and clears them for the next run.
static void expectMaxima(int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    EXPECT(output[i] == input[(2 * i) + 1]);
    output[i] = 0;
  }
}

static void runBackwards(const PoolingContext *context, int64_t count,
                         PoolingTask task, void *closure) {
  ++*(int *)context->userData;
  while (count-- > 0)
    task(count, count + 1, closure);
}

static void callEntryPoints(const PoolingModule *module) {
  EXPECT(module->abiVersion == 1 && module->numFunctions == 2);
  const PoolingFunction *max = &module->functions[Max];
  EXPECT(strcmp(max->name, "max") == 0 && max->numInputs == 1);
  EXPECT(max->outputs[0].elementType == POOLING_F32);
  EXPECT(max->outputs[0].sizes[0] == POOLING_DYNAMIC_SIZE);

  int64_t size = 1, outputSize = 0, bytes = 0;
  const char *message = NULL;
  EXPECT(max->shapes(&size, &outputSize, &bytes, &message) ==
         POOLING_INVALID_ARGUMENT);
  EXPECT(message);
  size = Length;
  EXPECT(!max->shapes(&size, &outputSize, &bytes, &message));
  EXPECT(outputSize == Length / 2 && bytes <= (int64_t)sizeof(workspace));
  PoolingContext context = {poolingParallelFor, NULL, NULL, NULL, 2};
  EXPECT(!max->run(&size, inputs, outputs, workspace, &context));
  expectMaxima(outputSize);

  const PoolingFunction *unpool = &module->functions[Unpool];
  const int64_t sizes[] = {2, 2};
  const int32_t indices[] = {3, 4};
  const void *operands[] = {input, indices};
  EXPECT(unpool->reportsBadIndex);
  EXPECT(unpool->run(sizes, operands, outputs, workspace, &context) ==
         POOLING_BAD_INDEX);
  EXPECT(output[2] == 0 && output[3] == input[0]);
}

static PoolingExecutable *compile(const char *source, const char *option) {
  const char *options[] = {option, NULL};
  PoolingExecutable *executable = NULL;
  EXPECT(!poolingCompile(source, strlen(source), options, &executable));
  return executable;
}

static void runInTwoPhases(const char *source) {
  PoolingExecutable *executable = compile(source, NULL);
  callEntryPoints(poolingGetModule(executable));

  int64_t size = Length, outputSize = 0, bytes = 0;
  int loops = 0;
  PoolingContext context = {runBackwards, NULL, NULL, &loops, 0};
  EXPECT(!poolingGetSizes(executable, Max, &size, &outputSize, &bytes));
  EXPECT(!poolingRun(executable, Max, &size, inputs, outputs, workspace,
                     &context));
  EXPECT(loops > 0);
  expectMaxima(outputSize);
  EXPECT(poolingGetDeviceContext(executable, 0, &context) ==
         POOLING_INVALID_ARGUMENT);
  poolingDestroy(executable);

  EXPECT(poolingCompile("pool", 4, NULL, &executable) == POOLING_COMPILE_ERROR);
  EXPECT(!executable && strstr(poolingLastError(), ":1:1: error"));
}

static PoolingStatus allocate(void *userData, int32_t position,
                              const PoolingTensorType *type, void **buffer) {
  if (position != POOLING_WORKSPACE)
    *(int64_t *)userData = type->sizes[0];
  *buffer = position == POOLING_WORKSPACE ? (void *)workspace : output;
  return POOLING_SUCCESS;
}

static void runOnOtherTargets(const char *source) {
  int64_t size = 10, outputSize = 0;
  PoolingExecutable *executable = compile(source, "target=reference");
  EXPECT(!poolingCall(executable, Max, &size, inputs, allocate, &outputSize,
                      NULL));
  EXPECT(outputSize == 5);
  expectMaxima(outputSize);
  poolingDestroy(executable);

  executable = compile(source, "target=cuda-emulator");
  const PoolingFunction *max = &poolingGetModule(executable)->functions[Max];
  PoolingEmulator *emulator = poolingEmulatorCreate();
  EXPECT(!poolingEmulatorRun(emulator, max, &size, inputs, outputs, workspace));
  expectMaxima(outputSize);
  PoolingTraffic traffic;
  EXPECT(!poolingEmulatorMeasure(emulator, max, &size, inputs, outputs,
                                 workspace, 1, &traffic));
  EXPECT(traffic.sectors > 0 && !*poolingEmulatorLastError());
  poolingEmulatorDestroy(emulator);
  poolingDestroy(executable);
}

static void translateToNnapi(void *operation, const char *text, size_t size) {
  EXPECT(!poolingToNnapi(text, size, NULL, operation));
}

static void buildDescriptor(void) {
  const char *builder = "tensorflow.max_pool";
  const char *type = "tensor<1x8x8x3xf32>";
  const char *parameters = "{\"ksize\": [1, 3, 3, 1], \"strides\": [1, 2, 2, "
                           "1], \"padding\": \"SAME\"}";
  PoolingNnapiOperation operation = {0};
  EXPECT(!poolingValidateDescriptor(builder, type, parameters));
  EXPECT(!poolingBuildDescriptor(builder, type, parameters, translateToNnapi,
                                 &operation));
  EXPECT(operation.type == 17 && operation.operands[6] == 3);
}

int main(int argc, char **argv) {
  static char source[4096];
  FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
  EXPECT(file && fread(source, 1, sizeof(source) - 1, file) > 0);
  fclose(file);
  for (int i = 0; i < Length; ++i)
    input[i] = (float)i + 1;

  callEntryPoints(&pools);
  runInTwoPhases(source);
  runOnOtherTargets(source);
  buildDescriptor();
  return EXIT_SUCCESS;
}
