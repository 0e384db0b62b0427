//===- Npy.h - NumPy's .npy files -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// NumPy has no bf16 of its own. It saves that of `ml_dtypes` as two opaque
// bytes, so these stand for bf16 here.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_TOOLS_POOLING_RUN_NPY_H
#define POOLING_TOOLS_POOLING_RUN_NPY_H

#include "HostTensor.h"

namespace mlir::pooling {

/// Reads the contents of a file in any version, byte order and element order.
llvm::Expected<HostTensor> decodeNpy(llvm::StringRef file);

std::string encodeNpy(const HostTensor &tensor);

} // namespace mlir::pooling

#endif // POOLING_TOOLS_POOLING_RUN_NPY_H
