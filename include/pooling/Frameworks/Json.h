//===- Json.h - Descriptors as JSON, for other languages --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_FRAMEWORKS_JSON_H
#define POOLING_FRAMEWORKS_JSON_H

#include "pooling/Frameworks/Plan.h"

#include "llvm/Support/Error.h"

namespace mlir::pooling::frameworks {

/// Plans the descriptor of a `builder` such as "paddle.pool2d". `parameters` is
/// a JSON object in the framework's own spelling, as docs/frameworks.md lists
/// it. One that is absent or null keeps its default.
llvm::Expected<Plan> getPlanFromJson(StringRef builder, RankedTensorType input,
                                     StringRef parameters);

/// Parses text such as "tensor<1x?x8xf32>".
llvm::Expected<RankedTensorType> parseTensorType(MLIRContext *context,
                                                 StringRef text);

} // namespace mlir::pooling::frameworks

#endif // POOLING_FRAMEWORKS_JSON_H
