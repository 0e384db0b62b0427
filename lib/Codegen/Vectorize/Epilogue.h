//===- Epilogue.h - Finish and store outputs --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_EPILOGUE_H
#define POOLING_LIB_CODEGEN_VECTORIZE_EPILOGUE_H

#include "TileContext.h"

namespace mlir::pooling {

/// Runs the epilogue on the reduction's values for the `lanes` outputs at
/// `output`, and stores the first `numStored`. Others lie outside `mask`, or
/// repeat one of those.
void buildEpilogue(const TileContext &context, ArrayRef<Coordinate> output,
                   int64_t lanes, const Index &numStored, Mask mask,
                   ValueRange reduced);

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_EPILOGUE_H
