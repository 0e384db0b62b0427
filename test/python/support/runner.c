//===- runner.c - Runs a compiled function between guard pages ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Serves the requests of instruction_sets.py on the standard input. A request
// holds a line with the path of a shared library, each input's sizes, and each
// input's elements. The reply is a status, and on success the number of
// outputs, the type, rank and sizes of each, and the elements of all from each
// of two runs.
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Runtime.h"

#include <dlfcn.h>
#include <err.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { MostTensors = 8, MostSizes = 64 };
enum { PageBytes = 4096, ArenaBytes = 256 << 20 };

typedef struct Buffers {
  int32_t count;
  size_t bytes[MostTensors];
  void *data[MostTensors];
} Buffers;

static void receive(void *data, size_t bytes) {
  if (fread(data, 1, bytes, stdin) != bytes)
    errx(1, "the request is cut short");
}

static void send(const void *data, size_t bytes) {
  if (fwrite(data, 1, bytes, stdout) != bytes)
    err(1, "cannot reply");
}

static void protect(char *pages, size_t bytes, int access) {
  // QEMU refuses an empty range.
  if (bytes && mprotect(pages, bytes, access) != 0)
    err(1, "mprotect");
}

static size_t roundUp(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

static void sendNumber(int64_t number) { send(&number, sizeof number); }

static Buffers measure(const PoolingTensorType *types, int32_t count,
                       const int64_t *sizes) {
  // Indexed by `PoolingElementType`.
  static const size_t elementBytes[] = {8, 4, 2, 2, 1, 2, 4, 8, 1, 2, 4, 8};
  Buffers buffers = {.count = count};
  for (int32_t i = 0; i < count; ++i) {
    buffers.bytes[i] = elementBytes[types[i].elementType];
    for (int32_t dim = 0; dim < types[i].rank; ++dim)
      buffers.bytes[i] *= (size_t)*sizes++;
  }
  return buffers;
}

/// Returns memory that ends, or starts, at a page that faults. It holds a copy
/// of `contents` and is read-only, or else holds bytes that differ by the side.
static void *allocate(char **arena, size_t bytes, bool atEnd,
                      const void *contents) {
  size_t whole = roundUp(bytes, PageBytes);
  char *pages = *arena + PageBytes;
  char *data = atEnd ? pages + whole - bytes : pages;
  if (contents) {
    memcpy(data, contents, bytes);
    protect(pages, whole, PROT_READ);
  } else {
    memset(data, atEnd ? 0xA5 : 0x3C, bytes);
  }
  protect(*arena, PageBytes, PROT_NONE);
  protect(pages + whole, PageBytes, PROT_NONE);
  *arena = pages + whole;
  return data;
}

static void runWhole(const PoolingContext *context, int64_t count,
                     PoolingTask task, void *closure) {
  task(0, count, closure);
}

static void runBackwards(const PoolingContext *context, int64_t count,
                         PoolingTask task, void *closure) {
  for (int64_t end = count; end > 0; --end)
    task(end - 1, end, closure);
}

static void sendTypes(const PoolingFunction *function, const int64_t *sizes) {
  sendNumber(function->numOutputs);
  for (int32_t i = 0; i < function->numOutputs; ++i) {
    sendNumber(function->outputs[i].elementType);
    sendNumber(function->outputs[i].rank);
    for (int32_t dim = 0; dim < function->outputs[i].rank; ++dim)
      sendNumber(*sizes++);
  }
}

/// Takes all buffers from `arena`, which is aligned to a page and is followed
/// by a page that faults.
static void serve(const PoolingFunction *function, char *arena) {
  int64_t inputSizes[MostSizes], outputSizes[MostSizes], workspaceBytes;
  size_t numSizes = 0;
  for (int32_t i = 0; i < function->numInputs; ++i)
    numSizes += (size_t)function->inputs[i].rank;
  receive(inputSizes, numSizes * sizeof(int64_t));
  Buffers given = measure(function->inputs, function->numInputs, inputSizes);
  for (int32_t i = 0; i < given.count; ++i) {
    given.data[i] = allocate(&arena, given.bytes[i], false, NULL);
    receive(given.data[i], given.bytes[i]);
  }

  const char *message;
  PoolingStatus status =
      function->shapes(inputSizes, outputSizes, &workspaceBytes, &message);
  Buffers runs[2];
  for (int atEnd = 0; atEnd < 2 && status == POOLING_SUCCESS; ++atEnd) {
    const void *inputs[MostTensors];
    for (int32_t i = 0; i < given.count; ++i)
      inputs[i] = allocate(&arena, given.bytes[i], atEnd, given.data[i]);
    Buffers *outputs = &runs[atEnd];
    *outputs = measure(function->outputs, function->numOutputs, outputSizes);
    for (int32_t i = 0; i < outputs->count; ++i)
      outputs->data[i] = allocate(&arena, outputs->bytes[i], atEnd, NULL);
    size_t bytes = roundUp((size_t)workspaceBytes, POOLING_WORKSPACE_ALIGNMENT);
    PoolingContext context = {.parallelFor = atEnd ? runWhole : runBackwards};
    status = function->run(inputSizes, inputs, outputs->data,
                           allocate(&arena, bytes, atEnd, NULL), &context);
  }

  sendNumber(status);
  if (status != POOLING_SUCCESS)
    return;
  sendTypes(function, outputSizes);
  for (int run = 0; run < 2; ++run)
    for (int32_t i = 0; i < runs[run].count; ++i)
      send(runs[run].data[i], runs[run].bytes[i]);
}

int main(void) {
  char *arena = mmap(NULL, ArenaBytes + PageBytes, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char path[PATH_MAX];
  while (fgets(path, sizeof path, stdin)) {
    path[strcspn(path, "\n")] = '\0';
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
      errx(1, "%s", dlerror());
    const PoolingModule *module = dlsym(library, "pooling_module");
    protect(arena, ArenaBytes, PROT_READ | PROT_WRITE);
    serve(module->functions, arena);
    if (fflush(stdout) != 0)
      err(1, "cannot reply");
    dlclose(library);
  }
  return 0;
}
