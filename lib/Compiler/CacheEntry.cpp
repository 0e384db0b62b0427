//===- CacheEntry.cpp - An object file kept on disk -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "CacheEntry.h"

#include "BuildID.h"

#include "pooling/Codegen/CPU/AddressChecks.h"
#include "pooling/Codegen/GPU/NVVM/Toolkit.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/HashBuilder.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Host.h"

#include <map>

using namespace mlir;
using namespace mlir::pooling;
namespace fs = llvm::sys::fs;

using Hasher = llvm::HashBuilder<llvm::BLAKE3, llvm::endianness::native>;

constexpr size_t kChecksumBytes = LLVM_BLAKE3_OUT_LEN;
constexpr unsigned kMaxEntries = 10000;
constexpr std::chrono::hours kUnusedLifetime(30 * 24);

static void addHostCPU(Hasher &hasher) {
  // A hypervisor may hide some features of a CPU, so its name is not enough.
  std::map<std::string, bool> features;
  for (const auto &[feature, isPresent] : llvm::sys::getHostCPUFeatures())
    features.emplace(feature, isPresent);
  hasher.add(llvm::sys::getProcessTriple(), llvm::sys::getHostCPUName());
  hasher.addRange(features);
}

static void addToolkit(Hasher &hasher) {
  std::optional<Toolkit> toolkit = Toolkit::find();
  fs::file_status status;
  if (toolkit && !fs::status(toolkit->getLibdevicePath(), status))
    hasher.add(toolkit->getLibdevicePath(), status.getSize(),
               llvm::sys::toTimeT(status.getLastModificationTime()));
}

std::optional<CacheEntry> CacheEntry::locate(ModuleOp module,
                                             const CompileOptions &options) {
  // These bindings stop compiling when an option is added and not hashed.
  // A device counts through its limits, which are among the chips.
  const auto &[target, machine, cuda, symbol, folder, device, tuning] = options;
  const auto &[triple, cpu, features] = machine;
  const auto &[chips, format, assumeAligned] = cuda;
  if (folder.empty())
    return std::nullopt;
  std::optional<std::string> build = getCompilerBuildID();
  std::string bytecode;
  llvm::raw_string_ostream stream(bytecode);
  if (!build || failed(writeBytecodeToFile(module, stream)))
    return std::nullopt;

  Hasher hasher;
  hasher.add(*build, bytecode, target, symbol, triple, cpu, features, format,
             assumeAligned);
  hasher.addRange(chips);
  hasher.add(hasAddressSanitizer(), tuning.has_value());
  if (tuning) {
    const auto &[shapes, threads] = *tuning;
    hasher.add(threads, device.value_or(0), shapes.size());
    for (ArrayRef<int64_t> shape : shapes)
      hasher.add(shape);
  }
  addHostCPU(hasher);
  if (target == "cuda")
    addToolkit(hasher);
  return CacheEntry(folder, llvm::toHex(hasher.final(), /*LowerCase=*/true));
}

/// `pruneCache` removes only files with this prefix.
std::string CacheEntry::getPath() const { return folder + "/llvmcache-" + key; }

/// It covers the key, so that an entry is worthless under another's name.
std::string CacheEntry::getChecksum(StringRef object) const {
  return llvm::toStringRef(Hasher().add(key, object).final()).str();
}

std::optional<std::string> CacheEntry::read() const {
  // A mapped file would fault if it were cut short meanwhile.
  auto file = llvm::MemoryBuffer::getFile(getPath(), /*IsText=*/false,
                                          /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/true);
  if (!file)
    return std::nullopt;
  StringRef object = (*file)->getBuffer().substr(kChecksumBytes);
  if (!(*file)->getBuffer().starts_with(getChecksum(object)))
    return std::nullopt;
  return object.str();
}

static void removeUnusedEntries(StringRef folder) {
  llvm::CachePruningPolicy policy;
  policy.Expiration = kUnusedLifetime;
  policy.MaxSizeFiles = kMaxEntries;
  // With a limit on bytes, LLVM ends the process if the folder vanishes.
  policy.MaxSizePercentageOfAvailableSpace = 0;
  llvm::pruneCache(folder, policy);
}

// LLVM's `TempFile` and `localCache` would take over the host's signals.
void CacheEntry::write(StringRef object) const {
  int descriptor = -1;
  SmallString<128> draft;
  // Entries are run, so others must not be able to plant one.
  if (fs::create_directories(folder, /*IgnoreExisting=*/true, fs::owner_all) ||
      fs::createUniqueFile(getPath() + ".%%%%%%%%", descriptor, draft,
                           fs::OF_None, fs::all_read | fs::owner_write))
    return;
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  stream << getChecksum(object) << object;
  stream.close();
  if (stream.has_error() || fs::rename(draft, getPath()))
    (void)fs::remove(draft);
  stream.clear_error();
  removeUnusedEntries(folder);
}
