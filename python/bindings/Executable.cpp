//===- Executable.cpp - Compiling and calling from Python -----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Array.h"
#include "Bindings.h"
#include "Signals.h"

#include "pooling-c/Cuda.h"
#include "pooling/Compiler/TensorTypes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/InterleavedRange.h"

#include <atomic>
#include <list>
#include <memory>
#include <optional>
#include <vector>

namespace nb = nanobind;
using namespace mlir::pooling;
using namespace mlir::pooling::python;
using llvm::Twine;

/// A smaller input is copied in microseconds, which spares compiling for it.
constexpr int64_t kMinBytesReadInOrder = 1 << 15;

namespace {

/// Arrays that queued kernels still use. Their library would give the memory of
/// a freed one to work on a stream of its own, which does not wait for ours.
struct Loan {
  std::vector<Array> arrays;
  /// The driver's thread sets this, possibly after the loan is gone.
  std::shared_ptr<std::atomic<bool>> isOver;
};

/// One call of a function, and the arrays that must outlive it.
class Call {
public:
  Call(const PoolingExecutable *executable, int32_t position,
       const PoolingFunction &function, std::list<Loan> &loans)
      : executable(executable), position(position), loans(loans),
        function(function), outputs(function.numOutputs) {}

  void chooseStream(const nb::tuple &arrays, nb::handle out);
  void setInputs(const nb::tuple &arrays);
  void setOutputs(nb::handle out);
  /// Returns the option `orders` of `poolingCompile` if code for the arrays'
  /// own orders would pay, and else an empty string.
  std::string describeOrders() const;
  /// Has `transposed`, which was compiled with those orders, take the call.
  void redirect(const PoolingExecutable *transposed);
  void makeRowMajor();
  nb::object run(int32_t threads, bool checkIndices);

private:
  void checkDevice(const Array &array, const Twine &name) const;
  void *getBuffer(int32_t output, const PoolingTensorType &type);
  void borrowForeignArrays();
  void awaitIndexCheck() const;

  /// The `PoolingAllocator`. Exceptions must not cross the C API.
  static PoolingStatus allocate(void *call, int32_t output,
                                const PoolingTensorType *type, void **buffer);

  const PoolingExecutable *executable;
  int32_t position;
  std::list<Loan> &loans;
  const PoolingFunction &function;
  /// Has a launch hook if the arrays are on a GPU.
  PoolingContext context = {};
  llvm::SmallVector<Array, 3> inputs;
  llvm::SmallVector<std::optional<Array>, 2> outputs;
  std::optional<Array> workspace;
  std::exception_ptr allocationFailure;
  bool hasGivenOutputs = false;
};

class Executable {
public:
  /// `compileForOrders` is None, or takes the option `orders` and returns an
  /// `Executable` or None.
  Executable(const nb::bytes &source, const nb::list &options, int32_t threads,
             nb::handle compileForOrders);
  Executable(const Executable &) = delete;
  Executable &operator=(const Executable &) = delete;
  ~Executable();

  nb::list getNames() const;
  int32_t countInputs(int32_t function) const;
  nb::object call(int32_t function, const nb::tuple &arrays, nb::handle out,
                  bool checkIndices) const;

private:
  const PoolingFunction &getFunction(int32_t position) const;

  std::unique_ptr<PoolingExecutable, void (*)(PoolingExecutable *)> executable{
      nullptr, poolingDestroy};
  int32_t threads;
  nb::object compileForOrders;
  /// The GIL guards this.
  mutable std::list<Loan> loans;
};

} // namespace

/// Throws unless `array` has `expected` as its type.
static void checkType(const Array &array, const PoolingTensorType &expected,
                      const Twine &name) {
  PoolingTensorType type = array.getType();
  if (!isInstance(type, expected))
    throw Error((name + " must be a " + toString(expected) + ", but is a " +
                 toString(type))
                    .str());
}

static bool isOnGPU(const Array &array) {
  return isGPU(array.getDevice().device_type);
}

void Call::checkDevice(const Array &array, const Twine &name) const {
  nb::dlpack::device device = array.getDevice();
  if (!isOnGPU(array) && device.device_type != nb::device::cpu::value &&
      device.device_type != nb::device::cuda_host::value)
    throw Error((name + " must be in the CPU's or a CUDA GPU's memory").str());
  if (isOnGPU(array) != (context.launch != nullptr) ||
      (context.launch && !inputs.empty() &&
       device.device_id != inputs.front().getDevice().device_id))
    throw Error((name + " must be on the same device as input 0").str());
}

static bool isSequence(nb::handle out) {
  return nb::isinstance<nb::tuple>(out) || nb::isinstance<nb::list>(out);
}

/// PyTorch's current stream if any array is its CUDA tensor, and otherwise the
/// default stream. Other libraries do not tell theirs.
void Call::chooseStream(const nb::tuple &arrays, nb::handle out) {
  auto follow = [&](nb::handle array) {
    std::optional<void *> stream = Array::getPyTorchStream(array);
    context.stream = stream.value_or(nullptr);
    return stream.has_value();
  };
  for (nb::handle array : arrays)
    if (follow(array))
      return;
  if (!isSequence(out)) {
    if (!out.is_none())
      follow(out);
    return;
  }
  for (nb::handle array : out)
    if (follow(array))
      return;
}

void Call::setInputs(const nb::tuple &arrays) {
  if (arrays.size() != getInputs(function).size())
    throw Error(("@" + Twine(function.name) + " takes the inputs " +
                 toString(getInputs(function)) + ", but was given " +
                 Twine(arrays.size()))
                    .str());
  for (auto [number, type] : llvm::enumerate(getInputs(function))) {
    std::string name = "input " + std::to_string(number);
    Array array(arrays[number], name, context.stream);
    checkType(array, type, name);
    if (number == 0 && isOnGPU(array)) {
      void *stream = context.stream;
      check(poolingGetDeviceContext(executable, array.getDevice().device_id,
                                    &context));
      context.stream = stream;
    }
    checkDevice(array, name);
    inputs.push_back(std::move(array));
  }
}

void Call::setOutputs(nb::handle out) {
  nb::tuple arrays = isSequence(out) ? nb::tuple(out) : nb::make_tuple(out);
  if (arrays.size() != outputs.size())
    throw Error(("@" + Twine(function.name) + " has the outputs " +
                 toString(getOutputs(function)) + ", but 'out' holds " +
                 Twine(arrays.size()))
                    .str());
  hasGivenOutputs = true;
  for (auto [number, output] : llvm::enumerate(outputs)) {
    std::string name = "output " + std::to_string(number);
    output.emplace(arrays[number], name, context.stream);
    checkDevice(*output, name);
    if (!output->isWritable())
      throw Error(name + " is read-only");
  }
}

static bool hasOtherOrder(const Array &array) {
  return !array.getOrder().empty();
}

static bool isWorthCompilingFor(const Array &array) {
  return hasOtherOrder(array) &&
         llvm::product_of(getShape(array.getType())) *
                 kElements[array.getType().elementType].bytes >=
             kMinBytesReadInOrder;
}

std::string Call::describeOrders() const {
  if (llvm::none_of(inputs, hasOtherOrder))
    return {};
  llvm::SmallVector<const Array *> arrays(llvm::make_pointer_range(inputs));
  bool pays = llvm::any_of(inputs, isWorthCompilingFor);
  for (const std::optional<Array> &output : outputs) {
    if (!output)
      continue;
    arrays.push_back(&*output);
    pays |= hasOtherOrder(*output);
  }
  if (!pays)
    return {};
  std::string orders = std::to_string(position);
  llvm::raw_string_ostream stream(orders);
  for (const Array *array : arrays)
    stream << ':' << llvm::interleaved(array->getOrder(), ",");
  return orders;
}

void Call::redirect(const PoolingExecutable *transposed) {
  // Errors must number the dimensions as the caller does.
  llvm::SmallVector<int64_t, 16> inputSizes, outputSizes;
  for (const Array &input : inputs)
    llvm::append_range(inputSizes, getShape(input.getType()));
  for (const PoolingTensorType &type : getOutputs(function))
    outputSizes.append(type.rank, 0);
  int64_t workspaceBytes = 0;
  check(poolingGetSizes(executable, position, inputSizes.data(),
                        outputSizes.data(), &workspaceBytes));
  const int64_t *sizes = outputSizes.data();
  for (auto [number, output, type] :
       llvm::enumerate(outputs, getOutputs(function))) {
    if (output)
      checkType(*output, {type.elementType, type.rank, sizes},
                "output " + Twine(number));
    sizes += type.rank;
  }

  for (Array &input : inputs)
    if (hasOtherOrder(input))
      input.transposeToRowMajor();
  for (std::optional<Array> &output : outputs)
    if (output && hasOtherOrder(*output))
      output->transposeToRowMajor();
  executable = transposed;
  position = 0;
}

void Call::makeRowMajor() {
  for (auto [number, output] : llvm::enumerate(outputs))
    if (output && !output->isDense())
      throw Error("output " + std::to_string(number) +
                  " must be dense, row-major and aligned");
  for (auto [number, input] : llvm::enumerate(inputs))
    if (!input.isDense())
      input = input.copy("input " + Twine(number));
}

void *Call::getBuffer(int32_t output, const PoolingTensorType &type) {
  std::optional<Array> &array =
      output == POOLING_WORKSPACE ? workspace : outputs[output];
  if (array) {
    checkType(*array, type, "output " + Twine(output));
    return array->getData();
  }
  nb::gil_scoped_acquire acquire;
  array = Array::allocate(type, inputs.empty() ? nullptr : &inputs.front());
  if (context.launch && !isOnGPU(*array))
    throw Error("only PyTorch can allocate GPU memory for this call, so input "
                "0 must be its tensor");
  return array->getData();
}

PoolingStatus Call::allocate(void *call, int32_t output,
                             const PoolingTensorType *type, void **buffer) {
  auto &self = *static_cast<Call *>(call);
  try {
    *buffer = self.getBuffer(output, *type);
    return POOLING_SUCCESS;
  } catch (...) {
    self.allocationFailure = std::current_exception();
    return POOLING_INVALID_ARGUMENT;
  }
}

void Call::borrowForeignArrays() {
  // Freeing an array may run Python code, and so another call of this function.
  std::list<Loan> ended;
  for (auto loan = loans.begin(); loan != loans.end();)
    if (auto current = loan++; *current->isOver)
      ended.splice(ended.end(), loans, current);
  std::vector<Array> arrays;
  for (const Array &input : inputs)
    if (input.isForeign())
      arrays.push_back(input);
  for (const std::optional<Array> &output : outputs)
    if (output && output->isForeign())
      arrays.push_back(*output);
  if (arrays.empty())
    return;

  using Flag = decltype(Loan::isOver);
  auto flag = std::make_unique<Flag>(std::make_shared<std::atomic<bool>>());
  loans.push_back({std::move(arrays), *flag});
  auto end = [](void *flag) {
    **std::unique_ptr<Flag>(static_cast<Flag *>(flag)) = true;
  };
  if (poolingCudaCallWhenFinished(&context, end, flag.get()))
    throw Error(poolingCudaLastError());
  std::ignore = flag.release();
}

void Call::awaitIndexCheck() const {
  nb::gil_scoped_release release;
  if (poolingCudaCheckIndices(&context, workspace->getData()))
    throw Error(poolingCudaLastError());
}

nb::object Call::run(int32_t threads, bool checkIndices) {
  llvm::SmallVector<int64_t, 16> sizes;
  llvm::SmallVector<const void *, 4> buffers;
  for (const Array &input : inputs) {
    llvm::append_range(sizes, getShape(input.getType()));
    buffers.push_back(input.getData());
  }
  context.numThreads = threads;
  if (threads == 0)
    adoptThreadCountOfPyTorch();

  PoolingStatus status;
  {
    nb::gil_scoped_release release;
    status = poolingCall(executable, position, sizes.data(), buffers.data(),
                         allocate, this, &context);
  }
  if (allocationFailure)
    std::rethrow_exception(allocationFailure);
  if (hasGivenOutputs && status != POOLING_INVALID_ARGUMENT)
    for (const std::optional<Array> &output : outputs)
      output->noteWritten();
  // A call that reports an earlier bad index has enqueued its kernels too.
  if (context.launch)
    borrowForeignArrays();
  check(status);
  if (checkIndices && context.launch && function.reportsBadIndex)
    awaitIndexCheck();

  if (outputs.size() == 1)
    return nb::borrow(outputs.front()->getObject());
  nb::list results;
  for (const std::optional<Array> &output : outputs)
    results.append(output->getObject());
  return nb::tuple(results);
}

Executable::Executable(const nb::bytes &source, const nb::list &options,
                       int32_t threads, nb::handle compileForOrders)
    : threads(threads), compileForOrders(nb::borrow(compileForOrders)) {
  std::vector<const char *> settings;
  for (nb::handle option : options)
    settings.push_back(nb::cast<const char *>(option));
  settings.push_back(nullptr);
  const char *text = source.c_str();
  size_t size = source.size();

  SignalWatch signals;
  PoolingExecutable *compiled = nullptr;
  PoolingStatus status;
  {
    nb::gil_scoped_release release;
    status = poolingCompileInterruptibly(
        text, size, settings.data(), SignalWatch::shouldStop,
        SignalWatch::print, &signals, &compiled);
  }
  executable.reset(compiled);
  signals.rethrow();
  check(status);
}

// No later call is left to report a bad index, and a destructor cannot raise.
Executable::~Executable() {
  std::string report;
  {
    nb::gil_scoped_release release;
    if (poolingWait(executable.get()) == POOLING_BAD_INDEX)
      report = poolingLastError();
    executable.reset();
  }
  nb::error_scope keepPendingException;
  if (!report.empty() &&
      PyErr_WarnFormat(PyExc_RuntimeWarning, 1, "%s", report.c_str()) != 0)
    PyErr_WriteUnraisable(nullptr);
}

nb::list Executable::getNames() const {
  nb::list names;
  for (const PoolingFunction &function :
       getFunctions(*poolingGetModule(executable.get())))
    names.append(nb::bytes(function.name));
  return names;
}

const PoolingFunction &Executable::getFunction(int32_t position) const {
  const PoolingModule &module = *poolingGetModule(executable.get());
  if (position < 0 || position >= module.numFunctions)
    throw nb::index_error();
  return module.functions[position];
}

int32_t Executable::countInputs(int32_t function) const {
  return getFunction(function).numInputs;
}

nb::object Executable::call(int32_t function, const nb::tuple &arrays,
                            nb::handle out, bool checkIndices) const {
  Call call(executable.get(), function, getFunction(function), loans);
  call.chooseStream(arrays, out);
  call.setInputs(arrays);
  if (!out.is_none())
    call.setOutputs(out);
  nb::object transposed = nb::none();
  if (std::string orders = call.describeOrders();
      !orders.empty() && !compileForOrders.is_none())
    transposed = compileForOrders(orders.c_str());
  if (!transposed.is_none())
    call.redirect(nb::cast<const Executable &>(transposed).executable.get());
  call.makeRowMajor();
  return call.run(threads, checkIndices);
}

void python::defineExecutable(nb::module_ &module) {
  nb::class_<Executable>(module, "Executable")
      .def(nb::init<const nb::bytes &, const nb::list &, int32_t, nb::handle>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("names", &Executable::getNames)
      .def("count_inputs", &Executable::countInputs)
      .def("call", &Executable::call, nb::arg(), nb::arg(), nb::arg().none(),
           nb::arg());
}
