#include "pools.h"

#include <stdio.h>

int main(void) {
  const PoolingFunction *pool = POOLS_MAX;
  float x[6] = {1, 4, 3, 2, 5, 6}, y[3];
  int64_t inputSizes[] = {6}, outputSizes[1], workspaceBytes;
  const char *message;
  if (pool->shapes(inputSizes, outputSizes, &workspaceBytes, &message))
    return 1;

  const void *inputs[] = {x};
  void *outputs[] = {y};
  PoolingContext context = {.parallelFor = poolingParallelFor};
  if (workspaceBytes || pool->run(inputSizes, inputs, outputs, NULL, &context))
    return 1;
  printf("%s gives %d: %g %g %g\n", pool->name, (int)outputSizes[0], y[0], y[1],
         y[2]);

  inputSizes[0] = 1;
  int status = pool->shapes(inputSizes, outputSizes, &workspaceBytes, &message);
  printf("status %d: %s\n", status, message);
  printf("status %d\n", pool->run(inputSizes, inputs, outputs, NULL, &context));
}
