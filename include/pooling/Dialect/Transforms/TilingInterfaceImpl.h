//===- TilingInterfaceImpl.h - Tiling of the pooling ops --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_TRANSFORMS_TILINGINTERFACEIMPL_H
#define POOLING_DIALECT_TRANSFORMS_TILINGINTERFACEIMPL_H

namespace mlir {
class DialectRegistry;

namespace pooling {

/// Lets upstream's tiling and fusion take the pooling ops. An op has one
/// parallel loop for each dimension of its results.
void registerTilingInterfaceExternalModels(DialectRegistry &registry);

} // namespace pooling
} // namespace mlir

#endif // POOLING_DIALECT_TRANSFORMS_TILINGINTERFACEIMPL_H
