//===- Status.h - Errors that carry a status of the C ABI -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_COMPILER_STATUS_H
#define POOLING_COMPILER_STATUS_H

#include "pooling-c/Runtime.h"

#include "llvm/Support/Error.h"

#include <string>

namespace mlir::pooling {

class StatusError : public llvm::ErrorInfo<StatusError> {
public:
  StatusError(PoolingStatus status, const llvm::Twine &text)
      : status(status), text(text.str()) {}

  PoolingStatus getStatus() const { return status; }
  void log(llvm::raw_ostream &stream) const override { stream << text; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static inline char ID; // NOLINT(readability-identifier-naming)

private:
  PoolingStatus status;
  std::string text;
};

inline llvm::Error makeError(PoolingStatus status, const llvm::Twine &text) {
  return llvm::make_error<StatusError>(status, text);
}

inline llvm::Error makeArgumentError(const llvm::Twine &text) {
  return makeError(POOLING_INVALID_ARGUMENT, text);
}

} // namespace mlir::pooling

#endif // POOLING_COMPILER_STATUS_H
