//===- TempDir.cpp - Running other programs on temporary files ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Support/TempDir.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using mlir::pooling::TempDir;

Expected<TempDir> TempDir::create() {
  SmallString<128> path;
  if (std::error_code code = sys::fs::createUniqueDirectory("pooling", path))
    return createFileError("the temporary folder", code);
  return TempDir(path);
}

TempDir::~TempDir() {
  if (!path.empty())
    (void)sys::fs::remove_directories(path);
}

std::string TempDir::getPath(const Twine &name) const {
  return (path + "/" + name).str();
}

// LLVM's `writeToOutput` would take over the host's signals.
Error TempDir::write(const Twine &name, StringRef contents) const {
  std::error_code code;
  raw_fd_ostream stream(getPath(name), code);
  if (!code) {
    stream << contents;
    stream.close();
    code = stream.error();
    stream.clear_error();
  }
  return code ? createFileError(getPath(name), code) : Error::success();
}

Expected<std::string> TempDir::read(const Twine &name) const {
  auto buffer = MemoryBuffer::getFile(getPath(name));
  if (!buffer)
    return createFileError(getPath(name), buffer.getError());
  return (*buffer)->getBuffer().str();
}

// Given a limit, `ExecuteAndWait` would fork and take over SIGALRM. Without, it
// calls `posix_spawn`.
Expected<std::string> TempDir::run(ArrayRef<std::string> command) const {
  std::string log = getPath("log"), reason;
  if (sys::ExecuteAndWait(command.front(), to_vector_of<StringRef>(command),
                          /*Env=*/std::nullopt,
                          {StringRef(), StringRef(log), StringRef(log)},
                          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &reason) == 0)
    return read("log");
  if (std::optional<std::string> output = expectedToOptional(read("log")))
    reason += StringRef(*output).rtrim();
  return createStringError(command.front() + " failed: " + reason);
}
