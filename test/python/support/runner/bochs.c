//===- bochs.c - The runner on a bare PC ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Bochs loads this program and one request into memory, where bochs.ld says,
// and copies the reply from a port to its standard output. A page fault finds
// no handler, which ends the emulation.
//
//===----------------------------------------------------------------------===//

#include "runner.h"

enum { ReplyPort = 0xE9, ShutdownPort = 0x8900 };

extern const PoolingModule runnerModule;
extern const char runnerRequest[];
extern char runnerArena[];
/// Maps all memory to itself. boot.S fills it.
extern volatile uint64_t runnerPageTable[];

static void writeToPort(uint16_t port, const void *data, size_t bytes) {
  __asm__ volatile("rep outsb"
                   : "+S"(data), "+c"(bytes)
                   : "d"(port)
                   : "memory");
}

void *memcpy(void *to, const void *from, size_t bytes) {
  void *end = to;
  __asm__ volatile("rep movsb" : "+D"(end), "+S"(from), "+c"(bytes)::"memory");
  return to;
}

void *memset(void *to, int byte, size_t bytes) {
  void *end = to;
  __asm__ volatile("rep stosb" : "+D"(end), "+c"(bytes) : "a"(byte) : "memory");
  return to;
}

void receive(void *data, size_t bytes) {
  static const char *next = runnerRequest;
  memcpy(data, next, bytes);
  next += bytes;
}

void send(const void *data, size_t bytes) {
  writeToPort(ReplyPort, data, bytes);
}

void protect(char *pages, size_t bytes, Access access) {
  // Bit 0 says that a page is present, and bit 1 that it is writable.
  static const uint64_t flags[] = {0, 1, 3};
  for (char *page = pages; page < pages + bytes; page += PageBytes) {
    uintptr_t address = (uintptr_t)page;
    runnerPageTable[address / PageBytes] = address | flags[access];
    __asm__ volatile("invlpg (%0)" ::"r"(page) : "memory");
  }
}

void runnerMain(void) {
  static const char marker[] = "\nreply\n", shutdown[] = "Shutdown";
  send(marker, sizeof marker - 1);
  serve(runnerModule.functions, runnerArena);
  writeToPort(ShutdownPort, shutdown, sizeof shutdown - 1);
}
