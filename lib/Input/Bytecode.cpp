//===- Bytecode.cpp - Reading bytecode that may be damaged ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Bytecode has no checksum, and MLIR's reader believes the counts and indices
// in it: one wrong byte can make it write out of bounds, exhaust memory or
// loop. Each dialect decodes its own attributes, so no check made beforehand
// would be complete. The reader therefore runs in a child process, which
// answers in text.
//
//===----------------------------------------------------------------------===//

#include "Bytecode.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SourceMgr.h"

#include <csignal>
#include <ctime>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;
using namespace mlir::pooling;
using llvm::Expected;
using llvm::MemoryBufferRef;

// The last byte of a complete answer. MLIR prints none of them.
static constexpr char kEndOfModule = '\0';
static constexpr char kEndOfErrors = '\1';
static constexpr char kStalled = '\2';

static uint64_t getMappedBytes() {
  uint64_t pages = 0;
  auto usage = llvm::MemoryBuffer::getFileAsStream("/proc/self/statm");
  if (!usage || (*usage)->getBuffer().split(' ').first.getAsInteger(10, pages))
    return RLIM_INFINITY / 2;
  return pages * llvm::sys::Process::getPageSizeEstimate();
}

/// Makes the child end silently, and without running the host's handlers, if it
/// crashes or takes far more than a file of `size` bytes can need.
static void confine(uint64_t size) {
  for (int number = 1; number < NSIG; ++number)
    std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::atexit([] { _exit(EXIT_FAILURE); });
  prctl(PR_SET_DUMPABLE, 0);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);

  constexpr uint64_t kMebibyte = 1 << 20;
  uint64_t seconds = 2 + 4 * size / kMebibyte;
  for (auto [resource, most] :
       {std::pair{RLIMIT_CPU, seconds},
        {RLIMIT_AS, getMappedBytes() + 256 * kMebibyte + 128 * size},
        {RLIMIT_FSIZE, kMaxSourceBytes}}) {
    // This fails only where the host's own limit is lower.
    rlimit limit = {most, most};
    setrlimit(resource, &limit);
  }
}

/// A child inherits any lock that another thread held at the fork, such as that
/// of a static variable's first use, and would wait for it for ever. This makes
/// it say so in `file` once it has been idle for a while.
static void reportStallsTo(int file) {
  constexpr int kTickMicroseconds = 25'000, kIdleTicks = 4;
  constexpr std::clock_t kLeastWork = CLOCKS_PER_SEC / 2000;
  static int answerFile, idleTicks;
  static std::clock_t lastWork;
  answerFile = file;
  std::signal(SIGALRM, [](int) {
    std::clock_t work = std::clock();
    bool isIdle = work - std::exchange(lastWork, work) < kLeastWork;
    idleTicks = isIdle ? idleTicks + 1 : 0;
    if (idleTicks == kIdleTicks)
      _exit(write(answerFile, &kStalled, 1) == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
  });
  itimerval ticks = {{0, kTickMicroseconds}, {0, kTickMicroseconds}};
  setitimer(ITIMER_REAL, &ticks, nullptr);
}

/// The child's whole life. No exception may take it back into the host's code.
[[noreturn]] static void answer(MemoryBufferRef bytecode, MLIRContext &context,
                                int file) noexcept {
  confine(bytecode.getBufferSize());
  reportStallsTo(file);
  llvm::raw_fd_ostream stream(file, /*shouldClose=*/false);
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler([&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return;
    stream << describeOrigin(bytecode.getBufferIdentifier(),
                             diagnostic.getLocation())
           << ": error: " << diagnostic << "\n";
  });

  llvm::SourceMgr files;
  files.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(bytecode.getBuffer(),
                                           bytecode.getBufferIdentifier()),
      SMLoc());
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(files, &context);
  if (module)
    module->print(stream,
                  OpPrintingFlags().printGenericOpForm().enableDebugInfo());
  stream << (module ? kEndOfModule : kEndOfErrors);
  stream.flush();
  _exit(EXIT_SUCCESS);
}

/// Returns all that a child writes.
static llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
askChild(MemoryBufferRef bytecode, MLIRContext &context) {
  int file = memfd_create("pooling", MFD_CLOEXEC);
  if (file < 0)
    return llvm::errnoAsErrorCode();
  llvm::scope_exit closeFile([&] { close(file); });
  pid_t child = fork();
  if (child < 0)
    return llvm::errnoAsErrorCode();
  if (child == 0)
    answer(bytecode, context, file);
  // A host that reaps its children leaves no status, but the wait still ends.
  llvm::sys::RetryAfterSignal(-1, waitpid, child, nullptr, 0);
  return llvm::MemoryBuffer::getOpenFile(file, "", /*FileSize=*/-1);
}

Expected<std::string> pooling::convertBytecodeToText(MemoryBufferRef bytecode,
                                                     MLIRContext &context) {
  constexpr unsigned kMaxAttempts = 100;
  auto reply = askChild(bytecode, context);
  for (unsigned attempts = 1;
       reply && (*reply)->getBuffer().ends_with(kStalled); ++attempts) {
    if (attempts < kMaxAttempts)
      reply = askChild(bytecode, context);
    else
      reply = std::make_error_code(std::errc::resource_deadlock_would_occur);
  }

  std::string prefix = (bytecode.getBufferIdentifier() + ": error: ").str();
  if (!reply)
    return llvm::createStringError(
        prefix +
        "cannot start the bytecode reader: " + reply.getError().message());
  StringRef text = (*reply)->getBuffer();
  if (text.ends_with(kEndOfModule))
    return text.drop_back().str();
  if (text.ends_with(kEndOfErrors) && text.size() > 1)
    return llvm::createStringError(text.drop_back().rtrim());
  return llvm::createStringError(
      prefix + "the bytecode is damaged: its reader crashed, or passed the "
               "limits on time and memory");
}
