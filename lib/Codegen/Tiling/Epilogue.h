//===- Epilogue.h - Finish and store outputs --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_TILING_EPILOGUE_H
#define POOLING_LIB_CODEGEN_TILING_EPILOGUE_H

#include "Kernel.h"

namespace mlir::pooling {

/// Runs the epilogue on the reduction's values for `lanes` outputs from
/// `output` on, and stores the results.
void buildEpilogue(const Kernel &kernel, ArrayRef<Index> output, int64_t lanes,
                   ValueRange reduced);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_TILING_EPILOGUE_H
