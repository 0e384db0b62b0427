//===- pooling-run.cpp - Compile a function and call it -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Driver.h"
#include "Npy.h"

#include "pooling/Compiler/TensorTypes.h"
#include "pooling/Input/Input.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;
namespace cl = llvm::cl;

static cl::list<std::string> inputNames(
    "input",
    cl::desc("The next input: a .npy file, or 'dense<...> : tensor<...>'"),
    cl::value_desc("file"), cl::cat(getToolOptions()));
static cl::list<std::string> outputPaths(
    "output",
    cl::desc("The .npy file for the next output (default: print them all)"),
    cl::value_desc("file"), cl::cat(getToolOptions()));
static cl::opt<std::string> functionName(
    "function",
    cl::desc("The function to call (default: the only one, or main)"),
    cl::value_desc("name"), cl::cat(getToolOptions()));
static cl::opt<unsigned>
    threads("num-threads",
            cl::desc("The most threads to use (default: as OpenMP decides)"),
            cl::value_desc("count"), cl::cat(getToolOptions()));

static Expected<const PoolingFunction &>
findFunction(ArrayRef<PoolingFunction> functions) {
  if (functionName.empty() && functions.size() == 1)
    return functions.front();
  StringRef name = functionName.empty() ? StringRef("main") : functionName;
  SmallVector<StringRef> names;
  for (const PoolingFunction &function : functions)
    if (names.emplace_back(function.name) == name)
      return function;
  return llvm::createStringError("there is no function '" + name +
                                 "'; --function may be " +
                                 llvm::join(names, ", "));
}

static Expected<HostTensor> readInput(StringRef name) {
  if (name.starts_with("dense<"))
    return HostTensor::parse(name);
  auto file = readFile(name, /*maxBytes=*/UINT64_MAX);
  if (!file)
    return file.takeError();
  Expected<HostTensor> tensor = decodeNpy((*file)->getBuffer());
  if (!tensor)
    return llvm::createFileError(name, tensor.takeError());
  return tensor;
}

static Expected<SmallVector<HostTensor>>
readInputs(const PoolingFunction &function) {
  if (inputNames.size() != getInputs(function).size())
    return llvm::createStringError(
        "@" + Twine(function.name) + " takes the inputs " +
        toString(getInputs(function)) + ", but was given " +
        Twine(inputNames.size()));
  SmallVector<HostTensor> inputs;
  for (auto [name, expected] :
       llvm::zip_equal(inputNames, getInputs(function))) {
    Expected<HostTensor> input = readInput(name);
    if (!input)
      return input.takeError();
    if (!isInstance(input->getType(), expected))
      return llvm::createStringError(
          "input " + Twine(inputs.size()) + " must be a " + toString(expected) +
          ", but is a " + toString(input->getType()));
    inputs.push_back(std::move(*input));
  }
  return inputs;
}

static Expected<SmallVector<HostTensor>> call(const Executable &executable,
                                              const PoolingFunction &function,
                                              ArrayRef<HostTensor> inputs) {
  SmallVector<int64_t> sizes;
  SmallVector<const void *> buffers;
  for (const HostTensor &input : inputs) {
    llvm::append_range(sizes, getShape(input.getType()));
    buffers.push_back(input.getBytes().data());
  }
  PoolingContext context = {};
  context.numThreads = std::min<unsigned>(threads, INT32_MAX);

  SmallVector<HostTensor> outputs;
  SmallVector<HostTensor, 1> workspace;
  auto allocate = [&](int32_t output,
                      const PoolingTensorType &type) -> Expected<void *> {
    Expected<HostTensor> tensor = HostTensor::allocate(type);
    if (!tensor)
      return tensor.takeError();
    SmallVectorImpl<HostTensor> *owner = &outputs;
    if (output == POOLING_WORKSPACE)
      owner = &workspace;
    return owner->emplace_back(std::move(*tensor)).getBytes().data();
  };
  if (Error error = executable.run(
          {function, sizes.data(), buffers.data(), context}, allocate))
    return error;
  return outputs;
}

static Error writeOutputs(ArrayRef<HostTensor> outputs) {
  SmallVector<OutputFile> files;
  for (auto [number, output] : llvm::enumerate(outputs))
    files.push_back(outputPaths.empty()
                        ? OutputFile{"-", output.print() + "\n"}
                        : OutputFile{outputPaths[number], encodeNpy(output)});
  return writeFiles(files);
}

static Error run() {
  Expected<Compilation> compilation = parseSource(getCompileOptions());
  if (!compilation)
    return compilation.takeError();
  Expected<std::unique_ptr<Executable>> executable =
      std::move(*compilation).load();
  if (!executable)
    return executable.takeError();
  Expected<const PoolingFunction &> function =
      findFunction(getFunctions((*executable)->getModule()));
  if (!function)
    return function.takeError();
  if (!outputPaths.empty() &&
      outputPaths.size() != getOutputs(*function).size())
    return llvm::createStringError(
        "@" + Twine(function->name) + " has the outputs " +
        toString(getOutputs(*function)) + ", but --output names " +
        Twine(outputPaths.size()));

  Expected<SmallVector<HostTensor>> inputs = readInputs(*function);
  if (!inputs)
    return inputs.takeError();
  Expected<SmallVector<HostTensor>> outputs =
      call(**executable, *function, *inputs);
  return outputs ? writeOutputs(*outputs) : outputs.takeError();
}

int main(int argc, char **argv) {
  ToolHelp help = {"Compiles a function and calls it\n",
                   "cpu (default), cuda, cuda-emulator or reference", R"(
  pooling-run pool.mlir --input 'dense<[1., 4., 3., 2.]> : tensor<4xf32>'
  pooling-run pool.mlir --input x.npy --output y.npy --target=reference
)"};
  return runTool(argc, argv, help, run);
}
