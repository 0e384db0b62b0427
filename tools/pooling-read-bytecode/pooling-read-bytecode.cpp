//===- pooling-read-bytecode.cpp - Bytecode to text, in isolation ---------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// usage: pooling-read-bytecode FOLDER NAME any|registered
//
// The compiler starts this program, so that damaged bytecode cannot crash its
// host. It removes FOLDER/bytecode, and unless it crashes leaves FOLDER/text or
// FOLDER/errors. Errors speak of NAME. The last argument says which dialects
// may occur.
//
//===----------------------------------------------------------------------===//

#include "Tools.h"

#include "pooling/Input/Input.h"
#include "pooling/Pipelines/Registration.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SourceMgr.h"

#include <csignal>
#include <ctime>
#include <sys/prctl.h>
#include <sys/resource.h>

using namespace mlir;
using namespace mlir::pooling;
namespace fs = llvm::sys::fs;

static llvm::ExitOnError exitOnError;

static uint64_t getMappedBytes() {
  auto usage = exitOnError(llvm::errorOrToExpected(
      llvm::MemoryBuffer::getFileAsStream("/proc/self/statm")));
  return std::strtoull(usage->getBufferStart(), nullptr, 10) *
         llvm::sys::Process::getPageSizeEstimate();
}

/// Makes this process end, without a core dump or a sanitizer's report, if it
/// crashes or takes far more than a file of `size` bytes can need.
static void confine(uint64_t size) {
  prctl(PR_SET_DUMPABLE, 0);
  for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    std::signal(number, SIG_DFL);
  constexpr uint64_t kMebibyte = 1 << 20;
  uint64_t seconds = std::clock() / CLOCKS_PER_SEC + 2 + 4 * size / kMebibyte;
  for (auto [resource, most] :
       {std::pair{RLIMIT_CPU, seconds},
        {RLIMIT_AS, getMappedBytes() + 256 * kMebibyte + 128 * size},
        {RLIMIT_FSIZE, kMaxSourceBytes}}) {
    // This fails only where the host's own limit is lower.
    rlimit limit = {most, most};
    setrlimit(resource, &limit);
  }
}

/// Prints the module in `files`, or else its errors.
static LogicalResult print(const llvm::SourceMgr &files, StringRef name,
                           MLIRContext &context, raw_ostream &stream) {
  context.printOpOnDiagnostic(false);
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
      stream << describeOrigin(name, diagnostic.getLocation())
             << ": error: " << diagnostic << "\n";
  });
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(files, &context);
  if (!module)
    return failure();
  module->print(stream,
                OpPrintingFlags().printGenericOpForm().enableDebugInfo());
  return success();
}

int poolingReadBytecodeMain(int argc, char **argv) {
  if (argc != 4) {
    llvm::errs() << "This is a part of the pooling compiler. To print "
                    "bytecode, run: pooling-opt FILE\n";
    return EXIT_FAILURE;
  }
  exitOnError(llvm::errorCodeToError(fs::set_current_path(argv[1])));
  StringRef name = argv[2];
  DialectRegistry registry;
  registerUpstreamDialects(registry);
  registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects(StringRef(argv[3]) == "any");

  auto bytecode = exitOnError(readFile("bytecode"));
  llvm::SourceMgr files;
  files.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(bytecode->getBuffer(), name),
      SMLoc());
  std::error_code code;
  llvm::raw_fd_ostream draft("draft", code);
  exitOnError(llvm::errorCodeToError(code));
  confine(bytecode->getBufferSize());
  exitOnError(llvm::errorCodeToError(fs::remove("bytecode")));

  bool isRead = succeeded(print(files, name, context, draft));
  bool isComplete = draft.tell() != 0;
  draft.close();
  isComplete &= !draft.has_error();
  // After damage, destructors are no safer than the reader.
  std::_Exit(isComplete && !fs::rename("draft", isRead ? "text" : "errors")
                 ? EXIT_SUCCESS
                 : EXIT_FAILURE);
}
