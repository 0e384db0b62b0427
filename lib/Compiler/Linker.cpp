//===- Linker.cpp - Link an object into a shared library ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Compiler/Compilation.h"
#include "pooling/Compiler/Status.h"
#include "pooling/Support/TempDir.h"

#include "llvm/Object/ObjectFile.h"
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
  Expected<TempDir> folder = TempDir::create();
  if (!folder)
    return folder.takeError();
  if (Error error = folder->write("module.o", object))
    return error;

  SmallVector<std::string> arguments = {command->program, "-shared",
                                        folder->getPath("module.o"), "-o",
                                        folder->getPath("module.so")};
  if (command->linksMath)
    arguments.push_back("-lm");
  if (Error error = folder->run(arguments).takeError())
    return makeError(POOLING_COMPILE_ERROR, llvm::toString(std::move(error)));
  if (auto library = expectedToOptional(folder->read("module.so")))
    return std::move(*library);
  return makeError(POOLING_COMPILE_ERROR,
                   command->program + " wrote no library");
}
