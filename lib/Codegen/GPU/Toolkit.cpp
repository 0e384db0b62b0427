//===- Toolkit.cpp - The parts of the CUDA toolkit that the compiler uses -===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/Toolkit.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace mlir::pooling;
namespace fs = llvm::sys::fs;

static std::optional<std::string> findRoot() {
  for (StringRef name : {"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"})
    if (std::optional<std::string> root = llvm::sys::Process::GetEnv(name))
      return root;
  llvm::ErrorOr<std::string> ptxas = llvm::sys::findProgramByName("ptxas");
  SmallString<128> path;
  if (!ptxas || fs::real_path(*ptxas, path))
    return std::nullopt;
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(path)).str();
}

std::optional<Toolkit> Toolkit::find() {
  std::optional<std::string> root = findRoot();
  if (!root)
    return std::nullopt;
  Toolkit toolkit(*root);
  if (!fs::can_execute(toolkit.getToolPath("ptxas")) ||
      !fs::can_execute(toolkit.getToolPath("fatbinary")) ||
      !fs::exists(toolkit.getLibdevicePath()))
    return std::nullopt;
  return toolkit;
}

std::string Toolkit::getLibdevicePath() const {
  return root + "/nvvm/libdevice/libdevice.10.bc";
}

std::string Toolkit::getToolPath(StringRef name) const {
  return (root + "/bin/" + name).str();
}

static FailureOr<std::string> readFile(Location loc, StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return emitError(loc) << "cannot read " << path << ": "
                          << buffer.getError().message();
  return (*buffer)->getBuffer().str();
}

/// LLVM's `writeToOutput` would take over the signals of the host.
static LogicalResult writeFile(Location loc, StringRef path, StringRef text) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  if (!error) {
    stream << text;
    stream.close();
    error = stream.error();
    stream.clear_error();
  }
  if (error)
    return emitError(loc) << "cannot write " << path << ": " << error.message();
  return success();
}

/// Runs `command`, and reports what it printed to the file `log` if it fails.
static LogicalResult run(Location loc, ArrayRef<std::string> command,
                         StringRef log) {
  std::string reason;
  if (llvm::sys::ExecuteAndWait(
          command.front(), llvm::to_vector_of<StringRef>(command),
          /*Env=*/std::nullopt, /*Redirects=*/{std::nullopt, log, log},
          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &reason) == 0)
    return success();
  return emitError(loc) << command.front() << " failed: " << reason
                        << readFile(loc, log).value_or("");
}

FailureOr<std::string> Toolkit::createFatbin(Location loc,
                                             ArrayRef<ChipCode> codes) const {
  SmallString<128> folder;
  if (std::error_code error = fs::createUniqueDirectory("pooling", folder))
    return emitError(loc) << "cannot create a temporary folder: "
                          << error.message();
  llvm::scope_exit removeFolder(
      [&] { std::ignore = fs::remove_directories(folder); });

  std::string log = (folder + "/log").str();
  std::string fatbin = (folder + "/kernels.fatbin").str();
  SmallVector<std::string> pack = {getToolPath("fatbinary"), "-64",
                                   "--create=" + fatbin};
  for (const ChipCode &code : codes) {
    std::string chip = "sm_" + std::to_string(code.chip);
    std::string ptx = (folder + "/" + chip + ".ptx").str();
    std::string cubin = (folder + "/" + chip + ".cubin").str();
    if (failed(writeFile(loc, ptx, code.ptx)) ||
        failed(run(loc, {getToolPath("ptxas"), "-arch", chip, ptx, "-o", cubin},
                   log)))
      return failure();

    static constexpr const char *image = "--image3=kind={0},sm={1},file={2}";
    pack.push_back(llvm::formatv(image, "elf", code.chip, cubin));
    if (&code == &codes.back())
      pack.push_back(llvm::formatv(image, "ptx", code.chip, ptx));
  }
  if (failed(run(loc, pack, log)))
    return failure();
  return readFile(loc, fatbin);
}
