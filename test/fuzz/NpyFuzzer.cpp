//===- NpyFuzzer.cpp - Fuzzes the reader of .npy files --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Npy.h"

#include "pooling/Compiler/TensorTypes.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::pooling;

/// A file is refused with a reason, or gives a tensor that can be saved and
/// read again.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Expected<HostTensor> tensor = decodeNpy(toStringRef(ArrayRef(data, size)));
  if (!tensor) {
    if (toString(tensor.takeError()).empty())
      reportFatalInternalError("a refusal has no reason");
    return 0;
  }
  Expected<HostTensor> copy = decodeNpy(encodeNpy(*tensor));
  if (!copy)
    reportFatalInternalError(copy.takeError());
  if (toString(copy->getType()) != toString(tensor->getType()) ||
      copy->getBytes() != tensor->getBytes())
    reportFatalInternalError("saving changed the tensor");
  return 0;
}
