//===- ScratchFolder.h - Temporary files for other programs -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//-*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_CODEGEN_HOST_SCRATCHFOLDER_H
#define POOLING_CODEGEN_HOST_SCRATCHFOLDER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <utility>

namespace mlir::pooling {

/// A temporary folder that lasts as long as this object.
class ScratchFolder {
public:
  static llvm::Expected<ScratchFolder> create();
  ScratchFolder(ScratchFolder &&other) noexcept
      : path(std::exchange(other.path, {})) {}
  ~ScratchFolder();

  std::string getPath(const llvm::Twine &name) const;
  llvm::Error write(const llvm::Twine &name, llvm::StringRef contents) const;
  llvm::Expected<std::string> read(const llvm::Twine &name) const;

  /// Runs the program at the path `command[0]`. An error holds what it printed.
  llvm::Error run(llvm::ArrayRef<std::string> command) const;

private:
  explicit ScratchFolder(llvm::StringRef path) : path(path) {}

  std::string path;
};

} // namespace mlir::pooling

#endif // POOLING_CODEGEN_HOST_SCRATCHFOLDER_H
