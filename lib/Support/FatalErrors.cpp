//===- FatalErrors.cpp - Keeping LLVM from ending the process -------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Support/FatalErrors.h"

#include "pooling/Support/Interrupts.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/SaveAndRestore.h"

#include <csetjmp>
#include <mutex>

using namespace llvm;

// `CrashRecoveryContext` makes the same jump, but from handlers of signals that
// belong to the host.
static thread_local std::jmp_buf *recoveryPoint = nullptr;
static thread_local std::string fatalReason;

static void handleFatalError(void *, const char *reason, bool) {
  if (recoveryPoint) {
    fatalReason = StringRef(reason).split('\n').first;
    std::longjmp(*recoveryPoint, 1);
  }
  // The error is the host's, and LLVM ends the process after this.
  errs() << "LLVM ERROR: " << reason << "\n";
}

namespace {
/// Keeps the handler installed for as long as any instance lives.
class SharedFatalErrorHandler {
public:
  SharedFatalErrorHandler() {
    std::lock_guard lock(mutex);
    if (numUsers++ == 0)
      install_fatal_error_handler(handleFatalError);
  }
  ~SharedFatalErrorHandler() {
    std::lock_guard lock(mutex);
    if (--numUsers == 0)
      remove_fatal_error_handler();
  }

private:
  static inline std::mutex mutex;
  static inline unsigned numUsers = 0;
};
} // namespace

Error mlir::pooling::catchFatalErrors(function_ref<Error()> work) {
  SharedFatalErrorHandler handler;
  std::jmp_buf here;
  SaveAndRestore scope(recoveryPoint, &here);
  const void *prettyStack = SavePrettyStackState();
  if (setjmp(here) == 0)
    return work();
  RestorePrettyStackState(prettyStack);
  return createStringError("LLVM cannot compile this: " + fatalReason);
}

// Some back ends crash if they go on after an error.
void mlir::pooling::makeErrorsCatchable(LLVMContext &context) {
  makeBackEndInterruptible(context);
  context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *diagnostic, void *) {
        if (diagnostic->getSeverity() != DS_Error)
          return;
        std::string message;
        raw_string_ostream stream(message);
        DiagnosticPrinterRawOStream printer(stream);
        diagnostic->print(printer);
        reportFatalUsageError(StringRef(message));
      });
}
