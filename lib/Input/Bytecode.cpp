//===- Bytecode.cpp - Reading bytecode that may be damaged ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Bytecode has no checksum, and MLIR's reader believes the counts and indices
// in it: one wrong byte can make it write out of bounds, exhaust memory or
// loop. Each dialect decodes its own attributes, so no check made beforehand
// would be complete. The program pooling-read-bytecode therefore reads it, and
// answers in text.
//
//===----------------------------------------------------------------------===//

#include "Bytecode.h"

#include "pooling-c/Runtime.h"
#include "pooling/Support/TempDir.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;

/// The reader lies beside the shared libraries. This code is linked statically
/// into other people's programs too, so it looks for the smallest of them.
static std::string getReaderPath() {
  Dl_info runtime = {};
  dladdr(reinterpret_cast<void *>(poolingParallelFor), &runtime);
  return (llvm::sys::path::parent_path(runtime.dli_fname) +
          "/pooling-read-bytecode")
      .str();
}

Expected<std::string>
pooling::convertBytecodeToText(llvm::MemoryBufferRef bytecode,
                               bool allowUnregisteredDialects) {
  StringRef name = bytecode.getBufferIdentifier();
  auto cannotStart = [&](Error cause) {
    return llvm::createStringError(
        name + ": error: cannot start the bytecode reader: " +
        toString(std::move(cause)));
  };
  Expected<TempDir> folder = TempDir::create();
  if (!folder)
    return cannotStart(folder.takeError());
  if (Error error = folder->write("bytecode", bytecode.getBuffer()))
    return cannotStart(std::move(error));

  // The files tell how far the reader got. Its exit status is lost in a host
  // that reaps all its children.
  Error failure = folder
                      ->run({getReaderPath(), folder->getPath(""), name.str(),
                             allowUnregisteredDialects ? "any" : "registered"})
                      .takeError();
  if (llvm::sys::fs::exists(folder->getPath("bytecode")))
    return cannotStart(std::move(failure));
  llvm::consumeError(std::move(failure));
  if (auto text = llvm::expectedToOptional(folder->read("text")))
    return std::move(*text);
  if (auto errors = llvm::expectedToOptional(folder->read("errors")))
    return llvm::createStringError(StringRef(*errors).rtrim());
  return llvm::createStringError(
      name + ": error: the bytecode is damaged: its reader crashed, or passed "
             "the limits on time and memory");
}
