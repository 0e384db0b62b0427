//===- ParallelFor.c - Parallel loops on OpenMP's threads -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Runtime.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// PyTorch's wheels carry libgomp, and LLVM's and Intel's runtimes export these
// entry points too, so a process keeps its one pool whichever it has. Clang's
// `#pragma omp` would need a second runtime beside libgomp.
// NOLINTBEGIN(readability-identifier-naming)
void GOMP_parallel(void (*body)(void *), void *data, unsigned numThreads,
                   unsigned flags);
int omp_get_max_threads(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
int omp_in_parallel(void);
// NOLINTEND(readability-identifier-naming)

/// OpenMP ends the process if it cannot start as many threads as asked for.
enum { MaxThreads = 1024 };

typedef struct Loop {
  int64_t count;
  PoolingTask task;
  void *closure;
  int numThreads;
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

/// A short loop still takes the whole team, since libgomp would end the threads
/// that a smaller one leaves out.
static void runOnTeam(Loop *loop) {
  GOMP_parallel(runShare, loop, loop->numThreads, 0);
}

//===----------------------------------------------------------------------===//
// Forked processes
//===----------------------------------------------------------------------===//
//
// libgomp keeps a team for each thread that starts loops, and after a fork it
// waits for ever for the members that were left behind. Any library may have
// started that team, even before this one was loaded. So the thread that
// survived a fork hands its loops to a deputy, which gets a team of its own.

/// Returns whether Linux says that this process has not forked since its exec.
static bool isKnownUnforked(void) {
  enum { ForkedWithoutExec = 0x40, FieldsUpToFlags = 7 };
  FILE *file = fopen("/proc/self/stat", "re");
  if (!file)
    return false;
  char line[256] = "";
  size_t length = fread(line, 1, sizeof(line) - 1, file);
  (void)fclose(file);
  // The program's name is in brackets, and may hold any character.
  const char *field = memrchr(line, ')', length);
  for (int i = 0; field && i < FieldsUpToFlags; ++i)
    field = strchr(field + 1, ' ');
  return field && !(strtoul(field, NULL, 10) & ForkedWithoutExec);
}

static pid_t unforkedProcess;

__attribute__((constructor)) static void noteUnforkedProcess(void) {
  unforkedProcess = isKnownUnforked() ? getpid() : 0;
}

/// Only a process's first thread can have survived a fork, so this needs no
/// lock.
static struct {
  pid_t process;
  sem_t started;
  sem_t finished;
  Loop *loop;
} deputy;

static void await(sem_t *semaphore) {
  while (sem_wait(semaphore) != 0) // A signal has interrupted it.
    ;
}

static void *serveAsDeputy(void *unused) {
  for (;;) {
    await(&deputy.started);
    runOnTeam(deputy.loop);
    sem_post(&deputy.finished);
  }
  return unused;
}

/// Returns false if the deputy cannot be started.
static bool runOnDeputy(Loop *loop, pid_t process) {
  if (deputy.process != process) {
    sem_init(&deputy.started, 0, 0);
    sem_init(&deputy.finished, 0, 0);
    pthread_t thread;
    if (pthread_create(&thread, NULL, serveAsDeputy, NULL) != 0)
      return false;
    pthread_detach(thread);
    deputy.process = process;
  }
  deputy.loop = loop;
  sem_post(&deputy.started);
  await(&deputy.finished);
  return true;
}

void poolingParallelFor(const PoolingContext *context, int64_t count,
                        PoolingTask task, void *closure) {
  int numThreads = context && context->numThreads > 0 ? context->numThreads
                                                      : omp_get_max_threads();
  if (numThreads == 1 || count == 1) {
    task(0, count, closure);
    return;
  }
  Loop loop = {count, task, closure,
               numThreads < MaxThreads ? numThreads : MaxThreads};
  pid_t process = getpid();
  if (process == unforkedProcess || gettid() != process)
    runOnTeam(&loop);
  else if (omp_in_parallel() || !runOnDeputy(&loop, process))
    task(0, count, closure);
}
