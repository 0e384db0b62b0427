//===- Toolkit.cpp - The parts of the CUDA toolkit that the compiler uses -===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/NVVM/Toolkit.h"

#include "pooling/Support/TempDir.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace mlir::pooling;
namespace fs = llvm::sys::fs;

static std::optional<std::string> findRoot() {
  for (StringRef name : {"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"})
    if (std::optional<std::string> root = llvm::sys::Process::GetEnv(name);
        root && !root->empty())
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

int Toolkit::queryVersion() const {
  llvm::Expected<TempDir> folder = TempDir::create();
  std::optional<std::string> output = llvm::expectedToOptional(
      folder ? folder->run({getToolPath("ptxas"), "--version"})
             : folder.takeError());
  // "Cuda compilation tools, release 13.0, V13.0.88"
  StringRef text = output ? StringRef(*output).split("release ").second : "";
  int major = 0, minor = 0;
  if (text.consumeInteger(10, major) || !text.consume_front(".") ||
      text.consumeInteger(10, minor))
    return 0;
  return (major * 1000) + (minor * 10);
}

/// Returns the first version whose `ptxas` reads the PTX that we write for
/// `chip`. Up to sm_90 that is PTX 8.0.
static int getFirstVersionFor(unsigned chip) {
  switch (chip) {
  case 100:
  case 120:
    return 12080;
  case 103:
  case 121:
    return 12090;
  case 110:
    return 13000;
  default:
    return 12000;
  }
}

bool Toolkit::canAssemble(ArrayRef<unsigned> chips) const {
  int version = queryVersion();
  return llvm::all_of(chips, [&](unsigned chip) {
    return version >= getFirstVersionFor(chip);
  });
}

// A driver loads the machine code of every toolkit up to its own major version.
bool Toolkit::suitsDriver(int driverVersion) const {
  return queryVersion() / 1000 <= driverVersion / 1000;
}

std::string Toolkit::getLibdevicePath() const {
  return root + "/nvvm/libdevice/libdevice.10.bc";
}

std::string Toolkit::getToolPath(StringRef name) const {
  return (root + "/bin/" + name).str();
}

llvm::Expected<std::string>
Toolkit::createFatbin(ArrayRef<ChipCode> codes) const {
  llvm::Expected<TempDir> folder = TempDir::create();
  if (!folder)
    return folder.takeError();
  SmallVector<std::string> pack = {getToolPath("fatbinary"), "-64",
                                   "--create=" + folder->getPath("all.fatbin")};
  for (const ChipCode &code : codes) {
    std::string chip = "sm_" + std::to_string(code.chip);
    std::string ptx = folder->getPath(chip + ".ptx");
    std::string cubin = folder->getPath(chip + ".cubin");
    if (llvm::Error error = folder->write(chip + ".ptx", code.ptx))
      return error;
    if (llvm::Error error =
            folder->run({getToolPath("ptxas"), "-arch", chip, ptx, "-o", cubin})
                .takeError())
      return error;

    static constexpr const char *image = "--image3=kind={0},sm={1},file={2}";
    pack.push_back(llvm::formatv(image, "elf", code.chip, cubin));
    if (&code == &codes.back())
      pack.push_back(llvm::formatv(image, "ptx", code.chip, ptx));
  }
  if (llvm::Error error = folder->run(pack).takeError())
    return error;
  return folder->read("all.fatbin");
}
