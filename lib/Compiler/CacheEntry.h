//===- CacheEntry.h - An object file kept on disk ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_COMPILER_CACHEENTRY_H
#define POOLING_LIB_COMPILER_CACHEENTRY_H

#include "pooling/Compiler/Compilation.h"

#include <optional>
#include <string>

namespace mlir::pooling {

/// The file in `CompileOptions::cacheFolder` for one module. Its name is a hash
/// of all that decides the code, and it holds a checksum and the object file.
///
/// A cache only saves time, so nothing here reports a failure. Any number of
/// threads and processes may share a folder.
class CacheEntry {
public:
  /// Returns the entry for the code that runs `module` on this machine, whether
  /// or not it exists. There is none without a folder, or in a build that
  /// cannot be told from others.
  static std::optional<CacheEntry> locate(ModuleOp module,
                                          const CompileOptions &options);

  /// Returns the object file, unless the entry is missing or damaged.
  std::optional<std::string> read() const;

  /// Replaces the entry in one step, and now and then removes unused ones.
  void write(StringRef object) const;

private:
  CacheEntry(StringRef folder, StringRef key) : folder(folder), key(key) {}

  std::string getPath() const;
  std::string getChecksum(StringRef object) const;

  std::string folder;
  std::string key;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_COMPILER_CACHEENTRY_H
