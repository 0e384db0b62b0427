//===- NativeExecutable.cpp - Running generated code ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "NativeExecutable.h"

#include "Buffers.h"

#include "pooling/Compiler/Status.h"
#include "pooling/Compiler/TensorTypes.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;

Error NativeExecutable::getSizes(const PoolingFunction &function,
                                 const int64_t *inputSizes,
                                 int64_t *outputSizes,
                                 int64_t &workspaceBytes) const {
  TensorTypes inputs = withSizes(getInputs(function), inputSizes);
  // The shape function's arithmetic could overflow on larger ones.
  for (const PoolingTensorType &type : inputs)
    if (Error error = countBytes(type).takeError())
      return error;
  const char *message = nullptr;
  if (function.shapes(inputSizes, outputSizes, &workspaceBytes, &message))
    return makeArgumentError("@" + llvm::Twine(function.name) +
                             " cannot take " + toString(inputs) + ": " +
                             message);
  for (const PoolingTensorType &type :
       withSizes(getOutputs(function), outputSizes))
    if (Error error = countBytes(type).takeError())
      return error;
  return Error::success();
}

Error NativeExecutable::run(const Call &call, void *const *outputs,
                            void *workspace) const {
  return run(call, [&](int32_t output, const PoolingTensorType &) {
    return output == POOLING_WORKSPACE ? workspace : outputs[output];
  });
}

Error NativeExecutable::run(const Call &call, Allocator allocate) const {
  llvm::ArrayRef<PoolingTensorType> outputTypes = getOutputs(call.function);
  llvm::SmallVector<int64_t, 16> outputSizes(countSizes(outputTypes));
  int64_t workspaceBytes = 0;
  if (Error error = getSizes(call.function, call.inputSizes, outputSizes.data(),
                             workspaceBytes))
    return error;

  BufferChecker checker;
  if (Error error = checker.addInputs(call))
    return error;
  auto obtain = [&](int32_t output, const PoolingTensorType &type,
                    void *&buffer) -> Error {
    if (Error error = allocate(output, type).moveInto(buffer))
      return error;
    return checker.addOutput(output, type, buffer);
  };

  llvm::SmallVector<void *, 4> outputs;
  for (auto [number, type] :
       llvm::enumerate(withSizes(outputTypes, outputSizes.data())))
    if (Error error =
            obtain(static_cast<int32_t>(number), type, outputs.emplace_back()))
      return error;
  void *workspace = nullptr;
  if (workspaceBytes != 0)
    if (Error error = obtain(POOLING_WORKSPACE,
                             {POOLING_U8, 1, &workspaceBytes}, workspace))
      return error;
  return invoke(call, outputs.data(), workspace);
}

template <typename T>
static std::string describeRange(const void *data, int64_t bytes) {
  llvm::ArrayRef values(static_cast<const T *>(data), bytes / sizeof(T));
  auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  return std::to_string(*least) + " to " + std::to_string(*greatest);
}

/// A kernel only sets a flag, so that its loops stay vectorised. But an index
/// that is out of range is mostly the least or the greatest of an input.
static std::string describeIndices(const Call &call) {
  std::string text;
  for (auto [number, type] :
       llvm::enumerate(withSizes(getInputs(call.function), call.inputSizes))) {
    auto *describe = type.elementType == POOLING_I32   ? describeRange<int32_t>
                     : type.elementType == POOLING_U32 ? describeRange<uint32_t>
                     : type.elementType == POOLING_I64 ? describeRange<int64_t>
                                                       : nullptr;
    int64_t bytes = llvm::cantFail(countBytes(type));
    if (describe && bytes != 0)
      text += "; input " + std::to_string(number) + " ranges from " +
              describe(call.inputs[number], bytes);
  }
  return text;
}

Error NativeExecutable::toError(const Call &call, PoolingStatus status,
                                llvm::StringRef deviceError) {
  if (status == POOLING_SUCCESS)
    return Error::success();
  std::string name = std::string("@") + call.function.name;
  // Only a call on the host's memory waits for this status.
  if (status == POOLING_BAD_INDEX)
    return makeError(
        status,
        name +
            " was given an index or a sample out of range, or a divisor of 0" +
            describeIndices(call));
  return makeError(status, name + " failed" +
                               (deviceError.empty() ? "" : ": ") + deviceError);
}
