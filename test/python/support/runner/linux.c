//===- linux.c - The runner as a Linux process ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Serves requests on the standard input until it ends. Each starts with a line
// that holds the path of a shared library.
//
//===----------------------------------------------------------------------===//

#include "runner.h"

#include <dlfcn.h>
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { ArenaBytes = 256 << 20 };

void receive(void *data, size_t bytes) {
  if (fread(data, 1, bytes, stdin) != bytes)
    errx(1, "the request is cut short");
}

void send(const void *data, size_t bytes) {
  if (fwrite(data, 1, bytes, stdout) != bytes)
    err(1, "cannot reply");
}

void protect(char *pages, size_t bytes, Access access) {
  static const int flags[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
  // QEMU refuses an empty range.
  if (bytes && mprotect(pages, bytes, flags[access]) != 0)
    err(1, "mprotect");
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
    protect(arena, ArenaBytes, ReadWrite);
    serve(module->functions, arena);
    if (fflush(stdout) != 0)
      err(1, "cannot reply");
    dlclose(library);
  }
  return 0;
}
