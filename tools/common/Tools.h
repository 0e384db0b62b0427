//===- Tools.h - The entry points of the tools ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_TOOLS_COMMON_TOOLS_H
#define POOLING_TOOLS_COMMON_TOOLS_H

#include "pooling-c/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each tool is a library function, so that in a wheel all of them share one
// copy of the compiler. So a tool registers its options only when it starts.

POOLING_EXPORT int poolingCompileMain(int argc, char **argv);
POOLING_EXPORT int poolingLspServerMain(int argc, char **argv);
POOLING_EXPORT int poolingOptMain(int argc, char **argv);
POOLING_EXPORT int poolingReadBytecodeMain(int argc, char **argv);
POOLING_EXPORT int poolingRunMain(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif // POOLING_TOOLS_COMMON_TOOLS_H
