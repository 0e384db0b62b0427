//===- ParallelFor.c - Parallel loops on OpenMP's threads -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Runtime.h"

#include <pthread.h>
#include <stdbool.h>

// PyTorch's wheels carry libgomp, and LLVM's and Intel's runtimes export these
// entry points too, so a process keeps its one pool whichever it has. Clang's
// `#pragma omp` would need a second runtime beside libgomp.
// NOLINTBEGIN(readability-identifier-naming)
void GOMP_parallel(void (*body)(void *), void *data, unsigned numThreads,
                   unsigned flags);
int omp_get_max_threads(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
// NOLINTEND(readability-identifier-naming)

/// OpenMP ends the process if it cannot start as many threads as asked for.
enum { MaxThreads = 1024 };

/// libgomp waits for ever for the threads that a fork has left behind.
static bool hasLostThreads;

static void noteLostThreads(void) { hasLostThreads = true; }

static void watchForks(void) { pthread_atfork(NULL, NULL, noteLostThreads); }

typedef struct Loop {
  int64_t count;
  PoolingTask task;
  void *closure;
} Loop;

/// Each thread takes one run of iterations, the same in every call, so it finds
/// its part of the data in its own cache.
static void runShare(void *data) {
  const Loop *loop = data;
  int64_t thread = omp_get_thread_num();
  int64_t numThreads = omp_get_num_threads();
  int64_t share = loop->count / numThreads;
  int64_t rest = loop->count % numThreads;
  int64_t begin = thread * share + (thread < rest ? thread : rest);
  int64_t end = begin + share + (thread < rest);
  if (begin < end)
    loop->task(begin, end, loop->closure);
}

void poolingParallelFor(const PoolingContext *context, int64_t count,
                        PoolingTask task, void *closure) {
  int numThreads = context && context->numThreads > 0 ? context->numThreads
                                                      : omp_get_max_threads();
  if (numThreads == 1 || count == 1 || hasLostThreads) {
    task(0, count, closure);
    return;
  }
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watchForks);

  // A short loop still takes the whole team, since libgomp would end the
  // threads that a smaller one leaves out.
  Loop loop = {count, task, closure};
  GOMP_parallel(runShare, &loop,
                numThreads < MaxThreads ? numThreads : MaxThreads, 0);
}
