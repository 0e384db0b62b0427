//===- BufferSizes.h - The bytes that a call accesses -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_RUNTIME_BUFFERSIZES_H
#define POOLING_RUNTIME_BUFFERSIZES_H

#include "pooling-c/Runtime.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace mlir::pooling {

/// The size in bytes of each buffer of a call.
struct BufferSizes {
  /// Asks the shape function, which may refuse `inputSizes`.
  static std::optional<BufferSizes> get(const PoolingFunction &function,
                                        const int64_t *inputSizes) {
    size_t numOutputSizes = 0;
    for (int32_t index = 0; index < function.numOutputs; ++index)
      numOutputSizes += function.outputs[index].rank;
    std::vector<int64_t> outputSizes(numOutputSizes);
    int64_t workspace = 0;
    const char *message = nullptr;
    if (function.shapes(inputSizes, outputSizes.data(), &workspace, &message))
      return std::nullopt;
    return BufferSizes{
        measure(function.inputs, function.numInputs, inputSizes),
        measure(function.outputs, function.numOutputs, outputSizes.data()),
        static_cast<uint64_t>(workspace)};
  }

  static uint64_t getElementSize(PoolingElementType type) {
    switch (type) {
    case POOLING_F64:
    case POOLING_I64:
    case POOLING_U64:
      return 8;
    case POOLING_F32:
    case POOLING_I32:
    case POOLING_U32:
      return 4;
    case POOLING_F16:
    case POOLING_BF16:
    case POOLING_I16:
    case POOLING_U16:
      return 2;
    case POOLING_I8:
    case POOLING_U8:
      break;
    }
    return 1;
  }

  std::vector<uint64_t> inputs;
  std::vector<uint64_t> outputs;
  uint64_t workspace;

private:
  static std::vector<uint64_t> measure(const PoolingTensorType *types,
                                       int32_t count, const int64_t *sizes) {
    std::vector<uint64_t> bytes;
    for (const PoolingTensorType *type = types; type != types + count; ++type) {
      bytes.push_back(getElementSize(type->elementType));
      for (int32_t dim = 0; dim < type->rank; ++dim)
        bytes.back() *= *sizes++;
    }
    return bytes;
  }
};

} // namespace mlir::pooling

#endif // POOLING_RUNTIME_BUFFERSIZES_H
