//===- Main.c - Starts the tool that the build names ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Tools.h"

int main(int argc, char **argv) { return POOLING_TOOL_MAIN(argc, argv); }
