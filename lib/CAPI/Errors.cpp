//===- Errors.cpp - Errors across the C API -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Errors.h"

#include "pooling-c/Compiler.h"
#include "pooling/Compiler/Status.h"

#include <new>
#include <stdexcept>

using namespace mlir;

static thread_local std::string lastError;

const char *poolingLastError() { return lastError.c_str(); }

PoolingStatus pooling::report(llvm::Error error) {
  PoolingStatus status = POOLING_SUCCESS;
  llvm::handleAllErrors(
      std::move(error),
      [&](const StatusError &known) {
        status = known.getStatus();
        lastError = known.message();
      },
      [&](const llvm::ErrorInfoBase &other) {
        status = POOLING_INVALID_ARGUMENT;
        lastError = other.message();
      });
  return status;
}

PoolingStatus pooling::report(llvm::function_ref<llvm::Error()> work) {
  try {
    return report(work());
  } catch (const std::bad_alloc &) {
    return report(makeArgumentError("there is not enough memory"));
  } catch (const std::length_error &) {
    return report(makeArgumentError("there is not enough memory"));
  }
}
