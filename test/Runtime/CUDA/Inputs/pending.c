// Runs an unpool while the GPU lags behind. The stand-in's kernels do nothing,
// so this program sets the flag that a bad index would.

#include "driver.h"
#include "pooling-c/Cuda.h"

#include <stdio.h>
#include <stdlib.h>

extern const PoolingModule pools;

static PoolingContext context;
static int32_t good = 0, bad = 1;

static void show(const char *call, PoolingStatus status) {
  printf("> %s: %s\n", call, status ? poolingCudaLastError() : "ok");
}

static void start(const char *title) {
  printf("> %s\n", title);
  if (poolingCudaCreateContext(0, &context))
    abort();
}

static void run(int32_t *workspace) {
  const int64_t sizes[] = {2, 2};
  const void *inputs[] = {(void *)0x1000, (void *)0x2000};
  void *output = (void *)0x3000;
  show("run", poolingCudaRun(&context, &pools.functions[1], sizes, inputs,
                             &output, workspace));
}

static void destroy(void) {
  puts("> destroy");
  poolingCudaDestroyContext(&context);
}

static void reportBadIndices(void) {
  start("reports");
  run(&bad);
  run(&good);
  driverCatchUp();
  run(&good);
  run(&good);

  context.stream = (void *)7;
  run(&bad);
  context.stream = NULL;
  show("wait", poolingCudaWait(&context));

  run(&bad);
  show("check", poolingCudaCheckIndices(&context, &bad));
  show("poll", poolingCudaPoll(&context));
  destroy();
}

static void destroyWithQueuedKernels(void) {
  start("queue");
  run(&good);
  // A garbage collector may do this in the middle of somebody's capture.
  driverSetCapturing(1);
  destroy();
  driverSetCapturing(0);
  driverCatchUp();
}

static void destroyBeforeGraph(void) {
  start("graph");
  int32_t flag = 1;
  driverSetCapturing(1);
  run(&flag);
  driverSetCapturing(0);
  driverReplayGraph();
  flag = 0;
  driverReplayGraph();
  show("poll", poolingCudaPoll(&context));
  destroy();

  flag = 1;
  driverReplayGraph();
  start("graph alive");
  destroy();
  driverDestroyGraph();
  start("graph gone");
  destroy();
}

int main(void) {
  reportBadIndices();
  destroyWithQueuedKernels();
  destroyBeforeGraph();
  return 0;
}
