//===- Bytecode.cpp - The version of the dialect's bytecode ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Bytecode.h"

using namespace mlir;
using namespace mlir::pooling::detail;

/// Bytecode stores an op's properties by position. So a new attribute, like a
/// new meaning of an old one, needs a new version and a reader for the old
/// ones. A file without a version has version 0, which is laid out like 1.
static constexpr uint64_t kVersion = 1;

void PoolingBytecodeInterface::writeVersion(
    DialectBytecodeWriter &writer) const {
  writer.writeVarInt(kVersion);
}

std::unique_ptr<DialectVersion>
PoolingBytecodeInterface::readVersion(DialectBytecodeReader &reader) const {
  uint64_t version;
  if (failed(reader.readVarInt(version)))
    return nullptr;
  if (version > kVersion) {
    reader.emitError() << "the pooling dialect has bytecode version " << version
                       << " in this file, but this release reads versions up "
                          "to "
                       << kVersion;
    return nullptr;
  }
  return std::make_unique<DialectVersion>();
}
