//===- Driver.cpp - What CUDA and HIP have in common ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Driver.h"

#include <utility>

using namespace mlir::pooling;
using namespace mlir::pooling::runtime;

static thread_local std::string lastError;

using Describe = Result (*)(Result, const char **);
static Describe getErrorName, getErrorString;

bool runtime::fail(std::string message) {
  lastError = std::move(message);
  return false;
}

const std::string &runtime::getLastError() { return lastError; }

bool runtime::check(const char *call, Result result) {
  if (result == 0)
    return true;
  std::string message =
      std::string(call) + " failed with error " + std::to_string(result);
  for (Describe describe : {getErrorName, getErrorString})
    if (const char *text; describe && describe(result, &text) == 0)
      message += std::string(": ") + text;
  return fail(message);
}

void Binder::describeErrorsWith(const char *getName,
                                const char *getText) const {
  getErrorName = reinterpret_cast<Describe>(dlsym(library, getName));
  getErrorString = reinterpret_cast<Describe>(dlsym(library, getText));
}
