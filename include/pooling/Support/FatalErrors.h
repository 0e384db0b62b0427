//===- FatalErrors.h - Keeping LLVM from ending the process -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_SUPPORT_FATALERRORS_H
#define POOLING_SUPPORT_FATALERRORS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace mlir::pooling {

/// Calls `work`, and returns a fatal error of LLVM, such as an instruction that
/// a back end cannot select. This is only for LLVM's back ends, which have no
/// other way to refuse their input.
///
/// The frames of `work` are then abandoned and what they own is leaked, so they
/// should own all that the error could leave half done. LLVM has one handler of
/// fatal errors for the process, which is ours only while a thread is in here.
llvm::Error catchFatalErrors(llvm::function_ref<llvm::Error()> work);

/// Makes the errors of `context`, and an interrupt, ones that
/// `catchFatalErrors` catches, and drops its warnings. By default it prints
/// both, and exits on an error.
void makeErrorsCatchable(llvm::LLVMContext &context);

} // namespace mlir::pooling

#endif // POOLING_SUPPORT_FATALERRORS_H
