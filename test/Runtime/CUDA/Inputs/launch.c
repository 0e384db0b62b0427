// Runs a compiled module on GPU 1 and stream 7: twice on aligned buffers, then
// on a misaligned one.

#include "pooling-c/Cuda.h"

#include <stdio.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern const PoolingModule pooling_module;

static int refusesNulls(void) {
  PoolingContext foreign = {0};
  poolingCudaDestroyContext(NULL);
  return poolingCudaCountDevices(NULL) == POOLING_INVALID_ARGUMENT &&
         poolingCudaGetDriverVersion(NULL) == POOLING_INVALID_ARGUMENT &&
         poolingCudaPoll(&foreign) == POOLING_INVALID_ARGUMENT &&
         poolingCudaWait(NULL) == POOLING_INVALID_ARGUMENT &&
         poolingCudaRun(&foreign, pooling_module.functions, NULL, NULL, NULL,
                        NULL) == POOLING_INVALID_ARGUMENT &&
         poolingCudaGetChip(0, NULL) == POOLING_INVALID_ARGUMENT &&
         poolingCudaCreateContext(0, NULL) == POOLING_INVALID_ARGUMENT &&
         poolingCudaCheckIndices(&foreign, "") == POOLING_INVALID_ARGUMENT &&
         poolingCudaRunOnCopies(NULL, pooling_module.functions, NULL, NULL,
                                NULL) == POOLING_INVALID_ARGUMENT;
}

int main(void) {
  if (!refusesNulls())
    return 1;
  PoolingContext context;
  if (poolingCudaCreateContext(1, &context)) {
    puts(poolingCudaLastError());
    return 1;
  }
  context.stream = (void *)7;
  const int64_t sizes[] = {1, 4, 4, 8};
  const void *inputs[] = {(void *)0x1000, (void *)0x1000, (void *)0x1004};
  void *output = (void *)0x2000;
  for (int call = 0; call < 3; ++call)
    if (pooling_module.functions->run(sizes, &inputs[call], &output, NULL,
                                      &context))
      return 1;
  poolingCudaDestroyContext(&context);
  return 0;
}
