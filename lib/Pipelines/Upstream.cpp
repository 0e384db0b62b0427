//===- Upstream.cpp - How much of upstream the tools offer ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Pipelines/Registration.h"

#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"

using namespace mlir;

// A static link leaves out what these do not name.

void pooling::registerUpstreamDialects(DialectRegistry &registry) {
#ifdef POOLING_SELF_CONTAINED
  registerUsedDialects(registry);
#else
  registerAllDialects(registry);
  registerAllExtensions(registry);
#endif
}

void pooling::registerUpstreamPasses() {
#ifdef POOLING_SELF_CONTAINED
  registerUsedPasses();
#else
  registerAllPasses();
#endif
}
