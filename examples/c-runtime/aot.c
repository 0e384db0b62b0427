// Runs the kernel that pooling-compile has made of pool.mlir.

#include "pool.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const PoolingFunction *halve = POOL_HALVE;
  float x[16];
  for (int i = 0; i < 16; ++i)
    x[i] = (float)i;

  const int64_t inputSizes[] = {1, 4, 4};
  int64_t outputSizes[3];
  int64_t workspaceBytes = 0;
  const char *message = NULL;
  if (halve->shapes(inputSizes, outputSizes, &workspaceBytes, &message)) {
    fprintf(stderr, "%s\n", message);
    return EXIT_FAILURE;
  }

  int64_t count = outputSizes[0] * outputSizes[1] * outputSizes[2];
  float *y = malloc(count * sizeof(float));
  void *workspace = aligned_alloc(POOLING_WORKSPACE_ALIGNMENT, workspaceBytes);
  const void *inputs[] = {x};
  void *outputs[] = {y};
  PoolingContext context = {.parallelFor = poolingParallelFor};
  PoolingStatus status =
      halve->run(inputSizes, inputs, outputs, workspace, &context);
  for (int64_t i = 0; i < count && status == POOLING_SUCCESS; ++i)
    printf("%g%c", y[i], i + 1 < count ? ' ' : '\n');
  free(workspace);
  free(y);
  return status == POOLING_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
