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

Error NativeExecutable::toError(const Call &call, PoolingStatus status,
                                llvm::StringRef deviceError) {
  if (status == POOLING_SUCCESS)
    return Error::success();
  std::string name = std::string("@") + call.function.name;
  if (status == POOLING_BAD_INDEX)
    return makeError(status,
                     name + " was given an index or a sample out of range");
  return makeError(status, name + " failed" +
                               (deviceError.empty() ? "" : ": ") + deviceError);
}
