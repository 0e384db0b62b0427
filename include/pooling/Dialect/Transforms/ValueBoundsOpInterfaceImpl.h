//===- ValueBoundsOpInterfaceImpl.h - Sizes of results ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_DIALECT_TRANSFORMS_VALUEBOUNDSOPINTERFACEIMPL_H
#define POOLING_DIALECT_TRANSFORMS_VALUEBOUNDSOPINTERFACEIMPL_H

namespace mlir {
class DialectRegistry;

namespace pooling {

/// Lets upstream's value bounds analysis relate the sizes of the pooling ops'
/// results to those of their operands.
void registerValueBoundsOpInterfaceExternalModels(DialectRegistry &registry);

} // namespace pooling
} // namespace mlir

#endif // POOLING_DIALECT_TRANSFORMS_VALUEBOUNDSOPINTERFACEIMPL_H
