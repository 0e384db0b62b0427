//===- BuildID.cpp - Telling builds of the compiler apart -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "BuildID.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/TargetParser/Host.h"

#include <cstring>
#include <link.h>

using namespace llvm;

/// Returns the GNU build ID among `notes`, or an empty string.
static StringRef findBuildIDNote(StringRef notes, uint64_t alignment) {
  ElfW(Nhdr) header;
  while (notes.size() >= sizeof(header)) {
    std::memcpy(&header, notes.data(), sizeof(header));
    uint64_t contents = alignTo(sizeof(header) + header.n_namesz, alignment);
    if (header.n_type == NT_GNU_BUILD_ID &&
        notes.substr(sizeof(header), header.n_namesz) == StringRef("GNU", 4))
      return notes.substr(contents, header.n_descsz);
    notes = notes.substr(alignTo(contents + header.n_descsz, alignment));
  }
  return "";
}

/// Returns the build ID of `binary` if it holds `address`, or an empty string.
static StringRef getBuildID(const dl_phdr_info &binary, uintptr_t address) {
  ArrayRef segments(binary.dlpi_phdr, binary.dlpi_phnum);
  auto holdsAddress = [&](const ElfW(Phdr) & segment) {
    return segment.p_type == PT_LOAD &&
           address - binary.dlpi_addr - segment.p_vaddr < segment.p_memsz;
  };
  if (none_of(segments, holdsAddress))
    return "";
  for (const auto &segment : segments) {
    if (segment.p_type != PT_NOTE)
      continue;
    StringRef notes(
        reinterpret_cast<const char *>(binary.dlpi_addr + segment.p_vaddr),
        segment.p_memsz);
    StringRef id =
        findBuildIDNote(notes, std::max<uint64_t>(segment.p_align, 4));
    if (!id.empty())
      return id;
  }
  return "";
}

/// Returns the build ID of the binary that holds `address`, or an empty string.
static StringRef findBuildID(uintptr_t address) {
  struct Search {
    uintptr_t address;
    StringRef id;
  } search = {address, ""};
  dl_iterate_phdr(
      [](dl_phdr_info *binary, size_t, void *data) -> int {
        auto &[address, id] = *static_cast<Search *>(data);
        id = getBuildID(*binary, address);
        return !id.empty();
      },
      &search);
  return search.id;
}

std::optional<std::string> mlir::pooling::getCompilerBuildID() {
  std::string ids;
  for (uintptr_t address :
       {reinterpret_cast<uintptr_t>(&findBuildID),
        reinterpret_cast<uintptr_t>(&mlir::verify),
        reinterpret_cast<uintptr_t>(&sys::getHostCPUName)}) {
    StringRef id = findBuildID(address);
    if (id.empty())
      return std::nullopt;
    ids += id;
  }
  return ids;
}
