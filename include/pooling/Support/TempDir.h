//===- TempDir.h - Temporary files for other programs -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_SUPPORT_TEMPDIR_H
#define POOLING_SUPPORT_TEMPDIR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <utility>

namespace mlir::pooling {

/// A temporary folder that lasts as long as this object.
class TempDir {
public:
  static llvm::Expected<TempDir> create();
  TempDir(TempDir &&other) noexcept : path(std::exchange(other.path, {})) {}
  ~TempDir();

  std::string getPath(const llvm::Twine &name) const;
  llvm::Error write(const llvm::Twine &name, llvm::StringRef contents) const;
  llvm::Expected<std::string> read(const llvm::Twine &name) const;

  /// Runs the program at the path `command[0]`. Returns what it printed, also
  /// in an error.
  llvm::Expected<std::string> run(llvm::ArrayRef<std::string> command) const;

private:
  explicit TempDir(llvm::StringRef path) : path(path) {}

  std::string path;
};

} // namespace mlir::pooling

#endif // POOLING_SUPPORT_TEMPDIR_H
