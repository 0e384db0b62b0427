//===- pooling-run.cpp - Compile a function and call it -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Benchmark.h"
#include "Driver.h"
#include "Npy.h"
#include "Tools.h"

#include "pooling-c/OpenCL.h"
#include "pooling/Compiler/RandomData.h"
#include "pooling/Compiler/TensorTypes.h"
#include "pooling/Input/Input.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ManagedStatic.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;
namespace cl = llvm::cl;

/// Prints OpenCL's devices and exits, as `--version` does.
static void listDevices() {
  int32_t count = 0;
  PoolingOpenCLDevice device;
  if (poolingOpenCLCountDevices(&count))
    std::exit(
        reportOutcome(llvm::createStringError(Twine(poolingOpenCLLastError())),
                      "pooling-run"));
  for (int32_t number = 0; !poolingOpenCLGetDevice(number, &device); ++number)
    llvm::outs() << number << ": " << device.name << " (" << device.platform
                 << "); " << device.localBytes / 1024
                 << " KiB of local memory, work-groups of "
                 << device.maxGroupSize
                 << (device.hasF64 ? ", f64\n" : ", no f64\n");
  std::exit(EXIT_SUCCESS);
}

namespace {
struct Flags {
  cl::list<std::string> inputNames{
      "input",
      cl::desc("The next input: a .npy file, or 'dense<...> : tensor<...>'"),
      cl::value_desc("file"), cl::cat(getToolOptions())};
  cl::list<std::string> outputPaths{
      "output",
      cl::desc("The .npy file for the next output (default: print them all)"),
      cl::value_desc("file"), cl::cat(getToolOptions())};
  cl::opt<std::string> functionName{
      "function",
      cl::desc("The function to call (default: the only one, or main)"),
      cl::value_desc("name"), cl::cat(getToolOptions())};
  cl::opt<unsigned> threads{
      "num-threads",
      cl::desc("The most threads to use (default: as OpenMP decides)"),
      cl::value_desc("count"), cl::cat(getToolOptions())};
  cl::opt<int32_t> device{"device", cl::desc("The OpenCL device (default: 0)"),
                          cl::value_desc("number"), cl::cat(getToolOptions())};
  cl::opt<bool> listsDevices{"list-devices",
                             cl::desc("List the OpenCL devices"),
                             cl::callback([](const bool &) { listDevices(); }),
                             cl::ValueDisallowed, cl::cat(getToolOptions())};
  cl::opt<bool> benchmark{
      "benchmark",
      cl::desc("Print the time and bandwidth of a call. Inputs that are left "
               "out, or given as 'tensor<...>', are random"),
      cl::cat(getToolOptions())};
};
} // namespace

static llvm::ManagedStatic<Flags> flags;

static Expected<const PoolingFunction &>
findFunction(ArrayRef<PoolingFunction> functions) {
  if (flags->functionName.empty() && functions.size() == 1)
    return functions.front();
  StringRef name =
      flags->functionName.empty() ? StringRef("main") : flags->functionName;
  SmallVector<StringRef> names;
  for (const PoolingFunction &function : functions)
    if (names.emplace_back(function.name) == name)
      return function;
  return llvm::createStringError("there is no function '" + name +
                                 "'; --function may be " +
                                 llvm::join(names, ", "));
}

static bool isTypeName(StringRef name) { return name.starts_with("tensor<"); }

static bool isRandom(size_t input) {
  return input >= flags->inputNames.size() ||
         isTypeName(flags->inputNames[input]);
}

static Expected<HostTensor> readInput(StringRef name) {
  if (name.starts_with("dense<"))
    return HostTensor::parse(name);
  if (isTypeName(name))
    return flags->benchmark
               ? HostTensor::allocate(name)
               : llvm::createStringError(
                     "'" + name +
                     "' has no values, which only --benchmark allows");
  auto file = readFile(name, /*maxBytes=*/UINT64_MAX);
  if (!file)
    return file.takeError();
  Expected<HostTensor> tensor = decodeNpy((*file)->getBuffer());
  if (!tensor)
    return llvm::createFileError(name, tensor.takeError());
  return tensor;
}

/// Allocates an input that the command line leaves out.
static Expected<HostTensor> allocateInput(size_t number,
                                          const PoolingTensorType &type) {
  std::string subject =
      "input " + std::to_string(number) + " is a " + toString(type);
  // Random indices would be out of range, and a random trip count endless.
  if (llvm::is_contained({POOLING_I32, POOLING_I64, POOLING_U32, POOLING_U64},
                         type.elementType))
    return llvm::createStringError(
        subject + ", which may hold indices; pass valid ones with --input "
                  "FILE.npy, or ask for random integers with --input "
                  "'tensor<...>'");
  if (llvm::is_contained(getShape(type), POOLING_DYNAMIC_SIZE))
    return llvm::createStringError(
        subject + "; give its sizes with --input 'tensor<...>'");
  return HostTensor::allocate(type);
}

static Expected<SmallVector<HostTensor>>
readInputs(const PoolingFunction &function) {
  size_t count = getInputs(function).size();
  if (flags->benchmark ? flags->inputNames.size() > count
                       : flags->inputNames.size() != count)
    return llvm::createStringError(
        "@" + Twine(function.name) + " takes the inputs " +
        toString(getInputs(function)) + ", but was given " +
        Twine(flags->inputNames.size()));
  SmallVector<HostTensor> inputs;
  for (auto [number, expected] : llvm::enumerate(getInputs(function))) {
    Expected<HostTensor> input = number < flags->inputNames.size()
                                     ? readInput(flags->inputNames[number])
                                     : allocateInput(number, expected);
    if (!input)
      return input.takeError();
    if (!isInstance(input->getType(), expected))
      return llvm::createStringError("input " + Twine(number) + " must be a " +
                                     toString(expected) + ", but is a " +
                                     toString(input->getType()));
    if (isRandom(number))
      fillRandomly(input->getBytes(), input->getType().elementType,
                   /*seed=*/number);
    inputs.push_back(std::move(*input));
  }
  return inputs;
}

namespace {
/// A call that can be repeated on the same buffers.
class Invocation {
public:
  Invocation(const Executable &executable, const PoolingFunction &function,
             ArrayRef<HostTensor> inputs)
      : executable(executable), function(function) {
    for (const HostTensor &input : inputs) {
      llvm::append_range(sizes, getShape(input.getType()));
      buffers.push_back(input.getBytes().data());
    }
  }

  Error run() {
    PoolingContext context = {};
    context.numThreads = std::min<unsigned>(flags->threads, INT32_MAX);
    return executable.run({function, sizes.data(), buffers.data(), context},
                          [&](int32_t output, const PoolingTensorType &type) {
                            return getBuffer(output, type);
                          });
  }
  ArrayRef<HostTensor> getResults() const { return results; }

private:
  /// Allocates only on the first call.
  Expected<void *> getBuffer(int32_t output, const PoolingTensorType &type) {
    bool isWorkspace = output == POOLING_WORKSPACE;
    SmallVector<HostTensor> &owner = isWorkspace ? workspace : results;
    size_t number = isWorkspace ? 0 : output;
    if (number == owner.size()) {
      Expected<HostTensor> tensor = HostTensor::allocate(type);
      if (!tensor)
        return tensor.takeError();
      owner.push_back(std::move(*tensor));
    }
    return owner[number].getBytes().data();
  }

  const Executable &executable;
  const PoolingFunction &function;
  SmallVector<int64_t> sizes;
  SmallVector<const void *> buffers;
  SmallVector<HostTensor> results, workspace;
};
} // namespace

/// Says what to do about an index out of range, if it may be a random one.
static Error explainBadIndex(const StatusError &error, size_t numInputs) {
  std::string message = error.message();
  if (error.getStatus() == POOLING_BAD_INDEX &&
      llvm::any_of(llvm::seq(numInputs), isRandom))
    message += "; in place of random values, pass valid ones with --input "
               "FILE.npy";
  return llvm::createStringError(message);
}

static SmallVector<OutputFile> encodeOutputs(ArrayRef<HostTensor> outputs) {
  SmallVector<OutputFile> files;
  for (auto [number, output] : llvm::enumerate(outputs))
    files.push_back(
        flags->outputPaths.empty()
            ? OutputFile{"-", output.print() + "\n"}
            : OutputFile{flags->outputPaths[number], encodeNpy(output)});
  return files;
}

static size_t countHeldBytes(ArrayRef<HostTensor> tensors) {
  size_t bytes = 0;
  for (const HostTensor &tensor : tensors)
    bytes += tensor.getBytes().size();
  return bytes;
}

static Error run() {
  CompileOptions options = getCompileOptions();
  if (flags->device.getNumOccurrences() != 0)
    options.device = flags->device;
  Expected<Compilation> compilation = parseSource(options);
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
  if (!flags->outputPaths.empty() &&
      flags->outputPaths.size() != getOutputs(*function).size())
    return llvm::createStringError(
        "@" + Twine(function->name) + " has the outputs " +
        toString(getOutputs(*function)) + ", but --output names " +
        Twine(flags->outputPaths.size()));

  Expected<SmallVector<HostTensor>> inputs = readInputs(*function);
  if (!inputs)
    return inputs.takeError();
  Invocation invocation(**executable, *function, *inputs);
  if (Error error = invocation.run())
    return llvm::handleErrors(std::move(error), [&](const StatusError &cause) {
      return explainBadIndex(cause, inputs->size());
    });
  if (!flags->benchmark)
    return writeFiles(encodeOutputs(invocation.getResults()));

  // The first call has touched all memory and started the threads.
  size_t bytes =
      countHeldBytes(*inputs) + countHeldBytes(invocation.getResults());
  Expected<std::string> report =
      measure([&] { return invocation.run(); }, bytes);
  if (!report)
    return report.takeError();
  SmallVector<OutputFile> files;
  if (!flags->outputPaths.empty())
    files = encodeOutputs(invocation.getResults());
  files.push_back({"-", *report});
  return writeFiles(files);
}

int poolingRunMain(int argc, char **argv) {
  (void)*flags; // Registers them.
  ToolHelp help = {"Compiles a function and calls it\n",
                   "cpu (default), cuda, opencl, rocm, "
                   "cuda-emulator,\nrocm-emulator or reference",
                   R"(
  pooling-run pool.mlir --input 'dense<[1., 4., 3., 2.]> : tensor<4xf32>'
  pooling-run pool.mlir --input x.npy --output y.npy --target=reference
  pooling-run pool.mlir --benchmark --input 'tensor<1000000xf32>'
)"};
  return runTool(argc, argv, help, run);
}
