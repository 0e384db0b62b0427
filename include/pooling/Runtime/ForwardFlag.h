//===- ForwardFlag.h - How a GPU reports a bad index ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_RUNTIME_FORWARDFLAG_H
#define POOLING_RUNTIME_FORWARDFLAG_H

namespace mlir::pooling {

/// The kernel `(flag, report, name)` that does `if (*flag) *report = name`. A
/// copy of the flag would not do: that of a later run could overwrite it before
/// the host has looked.
constexpr char kForwardFlagName[] = "pooling_forward_flag";

} // namespace mlir::pooling

#endif // POOLING_RUNTIME_FORWARDFLAG_H
