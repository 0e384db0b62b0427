//===- Buffers.cpp - Checks on the buffers of a call ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Buffers.h"

#include "pooling/Compiler/Status.h"
#include "pooling/Compiler/TensorTypes.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;

TensorTypes pooling::withSizes(llvm::ArrayRef<PoolingTensorType> types,
                               const int64_t *sizes) {
  TensorTypes sized(types);
  for (PoolingTensorType &type : sized) {
    type.sizes = sizes;
    sizes += type.rank;
  }
  return sized;
}

size_t pooling::countSizes(llvm::ArrayRef<PoolingTensorType> types) {
  size_t count = 0;
  for (const PoolingTensorType &type : types)
    count += type.rank;
  return count;
}

std::string BufferChecker::Buffer::getName() const {
  if (number == POOLING_WORKSPACE)
    return "the workspace";
  return (isInput ? "input " : "output ") + std::to_string(number);
}

Error BufferChecker::add(bool isInput, int32_t number,
                         const PoolingTensorType &type, const void *data) {
  llvm::Expected<int64_t> bytes = countBytes(type);
  if (!bytes || *bytes == 0)
    return bytes.takeError();
  auto begin = reinterpret_cast<uintptr_t>(data);
  Buffer buffer = {isInput, number, begin, begin + *bytes};
  if (!data)
    return makeArgumentError(buffer.getName() + " is null");
  unsigned alignment = number == POOLING_WORKSPACE
                           ? POOLING_WORKSPACE_ALIGNMENT
                           : kElements[type.elementType].bytes;
  if (begin % alignment != 0)
    return makeArgumentError(buffer.getName() + " is not aligned to " +
                             llvm::Twine(alignment) + " bytes");
  for (const Buffer &other : buffers)
    if (!isInput && buffer.begin < other.end && other.begin < buffer.end)
      return makeArgumentError(buffer.getName() + " overlaps " +
                               other.getName());
  buffers.push_back(buffer);
  return Error::success();
}

Error BufferChecker::addInputs(const Call &call) {
  for (auto [number, type] :
       llvm::enumerate(withSizes(getInputs(call.function), call.inputSizes)))
    if (Error error = add(/*isInput=*/true, static_cast<int32_t>(number), type,
                          call.inputs[number]))
      return error;
  return Error::success();
}

Error BufferChecker::addOutput(int32_t output, const PoolingTensorType &type,
                               const void *data) {
  return add(/*isInput=*/false, output, type, data);
}
