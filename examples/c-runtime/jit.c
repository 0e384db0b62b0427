// Compiles a pool in this process, and runs it on buffers of its own.

#include "pooling-c/Compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char source[] =
    "func.func @mean(%x: tensor<?xf32>) -> tensor<?xf32> {\n"
    "  %y = pooling.avg %x axes [0] sliding<kernel = [3], stride = [2]>\n"
    "      : tensor<?xf32> -> tensor<?xf32>\n"
    "  return %y : tensor<?xf32>\n"
    "}\n";

/// Prints the means of the `size` values at `x`, or why there are none.
static void printMeans(const PoolingExecutable *executable, const float *x,
                       int64_t size) {
  const int32_t function = 0;
  int64_t outputSize = 0;
  int64_t workspaceBytes = 0;
  if (poolingGetSizes(executable, function, &size, &outputSize,
                      &workspaceBytes)) {
    printf("refused: %s\n", poolingLastError());
    return;
  }

  float *y = malloc(outputSize * sizeof(float));
  void *workspace = aligned_alloc(POOLING_WORKSPACE_ALIGNMENT, workspaceBytes);
  const void *inputs[] = {x};
  void *outputs[] = {y};
  PoolingContext context = {.numThreads = 2};
  if (poolingRun(executable, function, &size, inputs, outputs, workspace,
                 &context)) {
    printf("failed: %s\n", poolingLastError());
  } else {
    for (int64_t i = 0; i < outputSize; ++i)
      printf("%g%c", y[i], i + 1 < outputSize ? ' ' : '\n');
  }
  free(workspace);
  free(y);
}

int main(void) {
  const char *options[] = {"target=cpu", NULL};
  PoolingExecutable *executable = NULL;
  if (poolingCompile(source, strlen(source), options, &executable)) {
    fprintf(stderr, "%s\n", poolingLastError());
    return EXIT_FAILURE;
  }
  const float x[] = {1, 2, 3, 4, 5, 6, 7};
  printMeans(executable, x, 7);
  printMeans(executable, x, 2);
  poolingDestroy(executable);
  return EXIT_SUCCESS;
}
