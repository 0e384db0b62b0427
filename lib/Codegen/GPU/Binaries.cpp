//===- Binaries.cpp - Device code as the launch hook gets it --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/Binaries.h"

#include "llvm/Bitcode/BitcodeWriter.h"

using namespace mlir;

std::string pooling::writeEmulatorImage(const llvm::Module &module) {
  std::string bitcode;
  llvm::raw_string_ostream os(bitcode);
  llvm::WriteBitcodeToFile(module, os);
  // A launch hook gets no size with the image, and bitcode does not end itself.
  uint64_t size = bitcode.size();
  return std::string(reinterpret_cast<const char *>(&size), sizeof(size)) +
         bitcode;
}

void pooling::replaceByBinary(gpu::GPUModuleOp module, Attribute target,
                              gpu::CompilationTarget kind, StringRef image) {
  OpBuilder b(module);
  Attribute object = gpu::ObjectAttr::get(target, kind, b.getStringAttr(image));
  gpu::BinaryOp::create(b, module.getLoc(), module.getName(),
                        /*offloadingHandler=*/nullptr, ArrayRef(object));
  module.erase();
}
