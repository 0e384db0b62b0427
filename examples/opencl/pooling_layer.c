// Does the job of Arm Compute Library's CLPoolingLayer: validates a layer in
// Arm's words, configures it, and runs it on this program's own queue and
// buffer.

#define CL_TARGET_OPENCL_VERSION 120

#include "pooling-c/Frameworks.h"
#include "pooling-c/OpenCL.h"

#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/// QASYMM8 is `ui8`, and U32 is `ui32`.
typedef struct Layer {
  const char *name;
  const char *source;
  const char *parameters;
} Layer;

static const Layer quantizedAverage = {
    "QASYMM8 average", "tensor<1x4x4x1xui8>",
    "{\"backend\": \"OPENCL\", \"data_layout\": \"NHWC\","
    " \"pool_type\": \"AVG\", \"pool_size\": [3, 3], \"exclude_padding\": true,"
    " \"stride_x\": 2, \"stride_y\": 2, \"pad_left\": 1, \"pad_top\": 1,"
    " \"input_quantization\": [0.5, 10], \"output_quantization\": [0.25, 3]}"};

#define MAX_WITH_INDICES                                                       \
  "{\"backend\": \"OPENCL\", \"data_layout\": \"NHWC\","                       \
  " \"pool_type\": \"MAX\", \"pool_size\": [2, 2],"                            \
  " \"stride_x\": 2, \"stride_y\": 2, \"has_indices\": true}"

static const Layer halfMaximum = {"F16 maximum", "tensor<1x4x4x1xf16>",
                                  MAX_WITH_INDICES};
static const Layer quantizedMaximum = {"QASYMM8 maximum", "tensor<1x4x4x1xui8>",
                                       MAX_WITH_INDICES};

static const int64_t sourceSizes[] = {1, 4, 4, 1};
enum { NumInputs = 16, NumOutputs = 4 };

/// Where the tensors lie in the one buffer. They need no more alignment than
/// their elements.
enum { SourceAt = 2, ResultAt = 34, IndicesAt = 44, ArenaBytes = 60 };

static void require(bool holds, const char *problem) {
  if (holds)
    return;
  fprintf(stderr, "%s\n", problem);
  exit(EXIT_FAILURE);
}

static void checkRuntime(PoolingStatus status) {
  require(status == POOLING_SUCCESS, poolingOpenCLLastError());
}

static void compile(void *executable, const char *text, size_t size) {
  const char *options[] = {"target=opencl", "device=0", NULL};
  PoolingStatus status =
      poolingCompile(text, size, options, (PoolingExecutable **)executable);
  require(status == POOLING_SUCCESS, poolingLastError());
}

/// Runs `layer` on `source`, or returns false if the layer is not valid.
static bool run(const Layer *layer, cl_command_queue queue, cl_mem arena,
                const void *source, size_t bytes) {
  const char *builder = "acl.pooling_layer";
  printf("%s:", layer->name);
  if (poolingValidateDescriptor(builder, layer->source, layer->parameters)) {
    printf(" refused: %s\n", poolingLastError());
    return false;
  }

  // Configuring compiles, and has the driver build the program.
  PoolingExecutable *executable = NULL;
  PoolingStatus status = poolingBuildDescriptor(
      builder, layer->source, layer->parameters, compile, (void *)&executable);
  require(status == POOLING_SUCCESS, poolingLastError());
  const PoolingFunction *function = poolingGetModule(executable)->functions;
  PoolingContext context;
  checkRuntime(poolingOpenCLCreateContextForQueue(queue, &context));
  checkRuntime(poolingOpenCLPrepare(&context, function, sourceSizes));

  // Running only enqueues, here behind a write that nobody waits for.
  require(!clEnqueueWriteBuffer(queue, arena, CL_FALSE, SourceAt, bytes, source,
                                0, NULL, NULL),
          "cannot write the source");
  PoolingOpenCLBuffer input = {arena, SourceAt};
  PoolingOpenCLBuffer outputs[] = {{arena, ResultAt}, {arena, IndicesAt}};
  checkRuntime(poolingOpenCLRun(&context, function, sourceSizes, &input,
                                outputs, /*workspace=*/NULL));

  poolingOpenCLDestroyContext(&context);
  poolingDestroy(executable);
  return true;
}

static void fetch(cl_command_queue queue, cl_mem arena, size_t offset,
                  void *values, size_t bytes) {
  require(!clEnqueueReadBuffer(queue, arena, CL_TRUE, offset, bytes, values, 0,
                               NULL, NULL),
          "cannot read a result");
}

int main(void) {
  PoolingOpenCLDevice device;
  checkRuntime(poolingOpenCLGetDevice(0, &device));
  cl_context context = clCreateContext(NULL, 1, &device.id, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device.id, 0, NULL);
  cl_mem arena =
      clCreateBuffer(context, CL_MEM_READ_WRITE, ArenaBytes, NULL, NULL);
  require(context && queue && arena, "cannot set up OpenCL");

  // The F16 values from 1024 on are whole numbers, one for each code.
  const cl_half half1024 = 0x6400;
  cl_uchar codes[NumInputs];
  cl_half halves[NumInputs];
  for (int i = 0; i < NumInputs; ++i) {
    codes[i] = (cl_uchar)(10 + (i * 7 % NumInputs));
    halves[i] = (cl_half)(half1024 + (i * 7 % NumInputs));
  }

  if (run(&quantizedAverage, queue, arena, codes, sizeof(codes))) {
    cl_uchar means[NumOutputs];
    fetch(queue, arena, ResultAt, means, sizeof(means));
    for (int i = 0; i < NumOutputs; ++i)
      printf(" %d", means[i]);
    printf("\n");
  }
  if (run(&halfMaximum, queue, arena, halves, sizeof(halves))) {
    cl_half maxima[NumOutputs];
    cl_uint indices[NumOutputs];
    fetch(queue, arena, ResultAt, maxima, sizeof(maxima));
    fetch(queue, arena, IndicesAt, indices, sizeof(indices));
    for (int i = 0; i < NumOutputs; ++i)
      printf(" %d at %u", 1024 + maxima[i] - half1024, indices[i]);
    printf("\n");
  }
  run(&quantizedMaximum, queue, arena, codes, sizeof(codes));

  clReleaseMemObject(arena);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return EXIT_SUCCESS;
}
