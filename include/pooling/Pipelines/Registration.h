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

/// Add upstream's dialects and passes: all of them, or in a self-contained
/// build only those of `registerUsedDialects` and `registerUsedPasses`.
void registerUpstreamDialects(DialectRegistry &registry);
void registerUpstreamPasses();

/// Adds the upstream dialects that the pipelines read or write, with their
/// interfaces and transform ops.
void registerUsedDialects(DialectRegistry &registry);

/// Adds upstream's passes on those dialects, and their conversions to LLVM.
void registerUsedPasses();

} // namespace pooling
} // namespace mlir

#endif // POOLING_PIPELINES_REGISTRATION_H
