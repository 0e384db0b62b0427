//===- Input.cpp - Admitting files and sources ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Input/Input.h"

#include "Bytecode.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;
using llvm::MemoryBuffer;
namespace fs = llvm::sys::fs;

using Contents = std::unique_ptr<MemoryBuffer>;

static std::string describeExcess(uint64_t size, uint64_t maxBytes) {
  return ("the input has " + Twine(size) + " bytes, but the limit is " +
          Twine(maxBytes))
      .str();
}

/// Whether `bytes` start as an ONNX model does, with two protobuf fields: the
/// IR version, then one of those from the producer's name to the graph. No MLIR
/// starts with the version's tag, which is a backspace.
static bool isOnnxModel(StringRef bytes) {
  return bytes.size() > 2 && bytes[0] == '\x08' &&
         StringRef("\x12\x1A\x22\x28\x32\x3A").contains(bytes[2]);
}

static Expected<Contents> readStream(fs::file_t file, StringRef name,
                                     uint64_t maxBytes) {
  // One buffer that doubles would need twice the limit.
  std::vector<std::string> pieces;
  std::vector<char> piece(1 << 16);
  for (uint64_t total = 0; total <= maxBytes; total += pieces.back().size()) {
    Expected<size_t> size = fs::readNativeFile(file, piece);
    if (!size)
      return size.takeError();
    if (*size == 0)
      return MemoryBuffer::getMemBufferCopy(llvm::join(pieces, ""), name);
    pieces.emplace_back(piece.data(), *size);
  }
  return llvm::createStringError("the input goes on past the limit of " +
                                 Twine(maxBytes) + " bytes");
}

static Expected<Contents> readOpenFile(fs::file_t file, StringRef name,
                                       uint64_t maxBytes) {
  fs::file_status status;
  if (fs::status(file, status) || !fs::is_regular_file(status))
    return readStream(file, name, std::min(maxBytes, kMaxSourceBytes));
  if (status.getSize() > maxBytes)
    return llvm::createStringError(describeExcess(status.getSize(), maxBytes));
  return llvm::errorOrToExpected(MemoryBuffer::getOpenFile(
      file, name, status.getSize(), /*RequiresNullTerminator=*/false));
}

Expected<Contents> pooling::readFile(StringRef path, uint64_t maxBytes) {
  auto read = [&]() -> Expected<Contents> {
    if (path == "-")
      return readStream(fs::getStdinHandle(), "<stdin>",
                        std::min(maxBytes, kMaxSourceBytes));
    Expected<fs::file_t> file = fs::openNativeFileForRead(path);
    if (!file)
      return file.takeError();
    llvm::scope_exit closeFile([&] { (void)fs::closeFile(*file); });
    return readOpenFile(*file, path, maxBytes);
  };
  Expected<Contents> contents = read();
  if (!contents)
    return llvm::createFileError(path, contents.takeError());
  return contents;
}

Expected<Contents> pooling::admitSource(llvm::MemoryBufferRef source,
                                        bool allowUnregisteredDialects) {
  StringRef name = source.getBufferIdentifier();
  StringRef text = source.getBuffer();
  if (isOnnxModel(text))
    return llvm::createStringError(
        name + ": error: this is an ONNX model, not MLIR; translate it with "
               "`python -m pooling.import_onnx MODEL -o FILE`, adding "
               "`--pools-only` for a whole network");
  if (text.size() > kMaxSourceBytes)
    return llvm::createStringError(
        name + ": error: " + describeExcess(text.size(), kMaxSourceBytes));

  std::string converted;
  ArrayRef<char> bytes(text.data(), text.size());
  if (isBytecode(source)) {
    if (Error error = convertBytecodeToText(source, allowUnregisteredDialects)
                          .moveInto(converted))
      return error;
    text = converted;
  } else if (llvm::hasUTF16ByteOrderMark(bytes) &&
             llvm::convertUTF16ToUTF8String(bytes, converted)) {
    text = converted;
  }
  text.consume_front("\xEF\xBB\xBF");

  // Diagnostics quote the buffer that has the name of their location, and
  // bytecode's locations are not places in this text.
  std::string textName = (name + (isBytecode(source) ? " as text" : "")).str();
  if (Error error = checkTextLimits({text, textName}))
    return error;
  return MemoryBuffer::getMemBufferCopy(text, textName);
}

std::string pooling::describeOrigin(StringRef name, Location location) {
  auto place = location->findInstanceOf<FileLineColLoc>();
  if (!place || place.getLine() == 0)
    return name.str();
  return (name + " (from " + place.getFilename().getValue() + ":" +
          Twine(place.getLine()) + ":" + Twine(place.getColumn()) + ")")
      .str();
}
