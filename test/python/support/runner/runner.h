//===- runner.h - Runs a compiled function on another machine ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// `serve` answers one request of instruction_sets.py. Each machine defines the
// other functions.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_TEST_RUNNER_H
#define POOLING_TEST_RUNNER_H

#include "pooling-c/Runtime.h"

#include <stddef.h>

enum { PageBytes = 4096 };

typedef enum Access { NoAccess, ReadOnly, ReadWrite } Access;

void receive(void *data, size_t bytes);
void send(const void *data, size_t bytes);
void protect(char *pages, size_t bytes, Access access);

/// Takes all buffers from `arena`, which is aligned to a page and is followed
/// by pages that fault.
void serve(const PoolingFunction *function, char *arena);

#endif // POOLING_TEST_RUNNER_H
