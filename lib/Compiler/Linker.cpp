//===- Linker.cpp - Link an object into a shared library ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Compiler/Compilation.h"
#include "pooling/Compiler/Status.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace mlir::pooling;

namespace {
struct LinkCommand {
  std::string program;
  /// LLD is not told where another architecture's libraries are, so it leaves
  /// them to the program that loads the result.
  bool linksMath = true;
};
} // namespace

static std::optional<std::string> findFirstProgram(ArrayRef<StringRef> names) {
  for (StringRef name : names)
    if (ErrorOr<std::string> path = sys::findProgramByName(name))
      return *path;
  return std::nullopt;
}

static Expected<LinkCommand> findLinker(StringRef name, StringRef contents) {
  if (!name.empty()) {
    if (std::optional<std::string> path = findFirstProgram(name))
      return LinkCommand{*path};
    return makeArgumentError("cannot find the linker '" + name + "'");
  }
  auto file = object::ObjectFile::createObjectFile({contents, "the object"});
  if (!file)
    return file.takeError();
  Triple::ArchType arch = (*file)->getArch();
  if (!(*file)->isELF())
    return makeArgumentError("name the linker for a " +
                             (*file)->getFileFormatName() + " object");
  if (arch != Triple(sys::getProcessTriple()).getArch()) {
    if (auto path = findFirstProgram({"ld.lld-22", "ld.lld"}))
      return LinkCommand{*path, /*linksMath=*/false};
    return makeArgumentError("install LLD, or name the linker for " +
                             Triple::getArchTypeName(arch));
  }
  if (auto path = findFirstProgram({"cc", "clang-22", "clang", "gcc"}))
    return LinkCommand{*path};
  return makeError(POOLING_COMPILE_ERROR,
                   "cannot find a C compiler to link the shared library with");
}

Expected<std::string> mlir::pooling::linkSharedLibrary(StringRef object,
                                                       StringRef linker) {
  Expected<LinkCommand> command = findLinker(linker, object);
  if (!command)
    return command.takeError();
  StringRef program = command->program;
  SmallString<128> folder;
  if (std::error_code code = sys::fs::createUniqueDirectory("pooling", folder))
    return createFileError("the temporary folder", code);
  scope_exit cleanUp([&] { (void)sys::fs::remove_directories(folder); });

  std::string input = (folder + "/module.o").str();
  std::string output = (folder + "/module.so").str();
  std::string log = (folder + "/log").str();
  if (Error error = writeToOutput(input, [&](raw_ostream &stream) {
        stream << object;
        return Error::success();
      }))
    return error;

  SmallVector<StringRef> arguments = {program, "-shared", input, "-o", output};
  if (command->linksMath)
    arguments.push_back("-lm");
  std::string failure;
  if (sys::ExecuteAndWait(
          program, arguments,
          /*Env=*/std::nullopt, {StringRef(), StringRef(log), StringRef(log)},
          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &failure) != 0) {
    if (auto messages = MemoryBuffer::getFile(log))
      failure += (*messages)->getBuffer().rtrim();
    return makeError(POOLING_COMPILE_ERROR, program + " failed: " + failure);
  }
  ErrorOr<std::unique_ptr<MemoryBuffer>> library =
      MemoryBuffer::getFile(output);
  if (!library)
    return makeError(POOLING_COMPILE_ERROR, program + " wrote no library");
  return (*library)->getBuffer().str();
}
