//===- Registration.h - Register dialects and passes ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PIPELINES_REGISTRATION_H
#define POOLING_PIPELINES_REGISTRATION_H

namespace mlir {
class DialectRegistry;

namespace pooling {

/// Adds this project's dialects, interfaces and transform ops to `registry`.
void registerDialects(DialectRegistry &registry);

/// Makes this project's passes and pipelines known to textual pipelines.
void registerPasses();

} // namespace pooling
} // namespace mlir

#endif // POOLING_PIPELINES_REGISTRATION_H
