//===- Linker.cpp - Link an object into a shared library ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Compiler/Compilation.h"
#include "pooling/Compiler/Status.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace mlir::pooling;

static Expected<std::string> findLinker(StringRef name) {
  if (!name.empty()) {
    if (ErrorOr<std::string> path = sys::findProgramByName(name))
      return *path;
    return makeArgumentError("cannot find the linker '" + name + "'");
  }
  for (StringRef compiler : {"cc", "clang-22", "clang", "gcc"})
    if (ErrorOr<std::string> path = sys::findProgramByName(compiler))
      return *path;
  return makeError(POOLING_COMPILE_ERROR,
                   "cannot find a C compiler to link the shared library with");
}

Expected<std::string> mlir::pooling::linkSharedLibrary(StringRef object,
                                                       StringRef linker) {
  Expected<std::string> program = findLinker(linker);
  if (!program)
    return program.takeError();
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

  std::string failure;
  if (sys::ExecuteAndWait(
          *program, {*program, "-shared", input, "-o", output, "-lm"},
          /*Env=*/std::nullopt, {StringRef(), StringRef(log), StringRef(log)},
          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &failure) != 0) {
    if (auto messages = MemoryBuffer::getFile(log))
      failure += (*messages)->getBuffer().rtrim();
    return makeError(POOLING_COMPILE_ERROR, *program + " failed: " + failure);
  }
  ErrorOr<std::unique_ptr<MemoryBuffer>> library =
      MemoryBuffer::getFile(output);
  if (!library)
    return makeError(POOLING_COMPILE_ERROR, *program + " wrote no library");
  return (*library)->getBuffer().str();
}
