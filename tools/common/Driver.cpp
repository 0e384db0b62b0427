//===- Driver.cpp - What pooling-run and pooling-compile share ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Driver.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace mlir::pooling;

cl::OptionCategory &mlir::pooling::getToolOptions() {
  static cl::OptionCategory category("Options");
  return category;
}

static cl::opt<std::string> sourcePath(cl::Positional, cl::Required,
                                       cl::desc("FILE"),
                                       cl::cat(getToolOptions()));
static cl::opt<std::string>
    target("target", cl::init("cpu"),
           cl::desc("cpu (default), cuda, cuda-emulator or reference"),
           cl::value_desc("name"), cl::cat(getToolOptions()));
static cl::opt<std::string>
    cpu("cpu", cl::desc("The CPU, such as x86-64-v3 (default: this one)"),
        cl::value_desc("name"), cl::cat(getToolOptions()));
static cl::opt<std::string>
    features("features",
             cl::desc("Changes to the CPU's features, such as -avx512f"),
             cl::value_desc("list"), cl::cat(getToolOptions()));

int mlir::pooling::runTool(int argc, char **argv, StringRef overview,
                           function_ref<Error()> run) {
  InitLLVM init(argc, argv);
  cl::HideUnrelatedOptions(getToolOptions());
  cl::SetVersionPrinter(
      [](raw_ostream &stream) { stream << "pooling " POOLING_VERSION "\n"; });
  cl::ParseCommandLineOptions(argc, argv, overview);
  Error error = run();
  if (!error)
    return EXIT_SUCCESS;
  // A diagnostic has its own place and severity.
  std::string message = toString(std::move(error));
  if (!StringRef(message).split('\n').first.contains(": error: "))
    WithColor::error(errs(), sys::path::filename(argv[0]));
  errs() << message << "\n";
  return EXIT_FAILURE;
}

CompileOptions mlir::pooling::getCompileOptions() {
  CompileOptions options;
  options.target = target;
  options.machine.cpu = cpu;
  options.machine.features = features;
  return options;
}

Expected<Compilation>
mlir::pooling::parseSource(const CompileOptions &options) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> text =
      MemoryBuffer::getFileOrSTDIN(sourcePath);
  if (!text)
    return createFileError(sourcePath, text.getError());
  return Compilation::parse(**text, options);
}

static Error write(raw_fd_ostream &stream, const OutputFile &file) {
  stream << file.contents;
  stream.flush();
  std::error_code code = stream.error();
  stream.clear_error();
  return code ? createFileError(file.path, code) : Error::success();
}

/// Returns whether `path` is a pipe or a device, which cannot be replaced.
static bool isStream(StringRef path) {
  bool isOther = false;
  return path == "-" || (!sys::fs::is_other(path, isOther) && isOther);
}

/// Returns the file that `path` stands for, through any links.
static std::string resolve(StringRef path) {
  SmallString<256> resolved;
  if (sys::fs::real_path(path, resolved)) {
    resolved = path;
    (void)sys::fs::make_absolute(resolved);
    sys::path::remove_dots(resolved);
  }
  return resolved.str().str();
}

Error mlir::pooling::writeFiles(ArrayRef<OutputFile> files) {
  std::vector<std::pair<std::string, sys::fs::TempFile>> drafts;
  scope_exit discard([&] {
    for (auto &[path, draft] : drafts)
      consumeError(draft.discard());
  });
  StringSet<> paths;
  for (const OutputFile &file : files) {
    if (isStream(file.path))
      continue;
    std::string path = resolve(file.path);
    if (sys::fs::is_directory(path))
      return createFileError(file.path,
                             std::make_error_code(std::errc::is_a_directory));
    if (!paths.insert(path).second)
      return createStringError("two outputs go to '" + file.path + "'");
    Expected<sys::fs::TempFile> draft =
        sys::fs::TempFile::create(path + ".%%%%%%.tmp");
    if (!draft)
      return createFileError(file.path, draft.takeError());
    raw_fd_ostream stream(draft->FD, /*shouldClose=*/false);
    drafts.emplace_back(path, std::move(*draft));
    if (Error error = write(stream, file))
      return error;
  }

  for (const OutputFile &file : files) {
    if (!isStream(file.path))
      continue;
    std::error_code code;
    raw_fd_ostream stream(file.path, code);
    if (Error error =
            code ? createFileError(file.path, code) : write(stream, file))
      return error;
  }
  for (auto &[path, draft] : drafts)
    if (Error error = draft.keep(path))
      return createFileError(path, std::move(error));
  return Error::success();
}
