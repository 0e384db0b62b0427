//===- Xla.cpp - The handler of XLA's custom calls ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A custom call has one attribute: the MLIR of a function whose tensors all
// start with a dynamic batch dimension. That text names the executable, so a
// program from XLA's cache or from another process finds its code. The leading
// dimensions of each buffer, however `vmap` and sharding have changed them,
// together make the batch.
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"
#include "XlaFfi.h"

#include "pooling/Compiler/TensorTypes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace nb = nanobind;
using namespace mlir::pooling;
using namespace mlir::pooling::python;

namespace {

/// The executables that programs have used. One that is dropped can be compiled
/// again from its name.
class Executables {
public:
  using Handle = std::shared_ptr<PoolingExecutable>;

  /// Is never destroyed, since XLA's threads may outlive static objects.
  static Executables &get() {
    static auto *instance = new Executables;
    return *instance;
  }

  void setCacheFolder(const std::string &folder);
  Handle find(std::string_view source);

private:
  static constexpr size_t kCapacity = 1024;

  std::mutex mutex;
  std::string cacheOption;
  std::map<std::string, Handle, std::less<>> bySource;
};

/// A parallel loop whose caller takes chunks too, and waits only for those that
/// have begun. So it ends even if all of XLA's threads are in such a loop.
class SharedLoop {
public:
  SharedLoop(int64_t count, int64_t chunks, PoolingTask task, void *closure)
      : count(count), chunks(chunks), task(task), closure(closure) {}

  void takeChunks();
  void wait();

private:
  int64_t count;
  int64_t chunks;
  PoolingTask task;
  void *closure;
  std::atomic<int64_t> nextChunk = 0;
  std::mutex mutex;
  std::condition_variable hasEnded;
  int64_t finishedChunks = 0;
};

/// What the allocator of one call gives out.
struct Results {
  const xla::BufferList &outputs;
  std::unique_ptr<void, void (*)(void *)> workspace{nullptr, std::free};
};

} // namespace

void Executables::setCacheFolder(const std::string &folder) {
  std::scoped_lock lock(mutex);
  cacheOption = folder.empty() ? "" : "cache=" + folder;
}

Executables::Handle Executables::find(std::string_view source) {
  std::unique_lock lock(mutex);
  if (auto found = bySource.find(source); found != bySource.end())
    return found->second;
  std::string option = cacheOption;
  // Programs that are running must not wait for the compiler.
  lock.unlock();
  const char *options[] = {option.empty() ? nullptr : option.c_str(), nullptr};
  PoolingExecutable *compiled = nullptr;
  check(poolingCompile(source.data(), source.size(), options, &compiled));
  Handle executable(compiled, poolingDestroy);
  lock.lock();
  if (bySource.size() >= kCapacity)
    bySource.clear();
  return bySource.emplace(source, executable).first->second;
}

void SharedLoop::takeChunks() {
  int64_t length = count / chunks, longer = count % chunks, taken = 0;
  auto start = [&](int64_t chunk) {
    return chunk * length + std::min(chunk, longer);
  };
  for (int64_t chunk = nextChunk++; chunk < chunks; chunk = nextChunk++) {
    task(start(chunk), start(chunk + 1), closure);
    ++taken;
  }
  std::scoped_lock lock(mutex);
  finishedChunks += taken;
  if (finishedChunks == chunks)
    hasEnded.notify_one();
}

void SharedLoop::wait() {
  std::unique_lock lock(mutex);
  hasEnded.wait(lock, [&] { return finishedChunks == chunks; });
}

/// Returns whether there is no `error`, and frees it otherwise.
static bool succeeded(const xla::Api &api, xla::Error *error) {
  if (!error)
    return true;
  xla::DestroyErrorArguments arguments = {{sizeof(arguments)}, error};
  api.destroyError(&arguments);
  return false;
}

/// The `parallelFor` hook. OpenMP's threads would compete with XLA's.
static void runOnThreadsOfXla(const PoolingContext *context, int64_t count,
                              PoolingTask task, void *closure) {
  const auto &frame = *static_cast<const xla::CallFrame *>(context->userData);
  const xla::Api &api = *frame.api;
  int64_t threads = 1;
  xla::CountThreadsArguments question = {
      {sizeof(question)}, frame.context, &threads};
  if (count == 1 || !succeeded(api, api.countThreads(&question)) ||
      threads <= 1) {
    task(0, count, closure);
    return;
  }

  // Several chunks for each thread even out the threads that start late.
  constexpr int64_t kChunksPerThread = 4;
  using Share = std::shared_ptr<SharedLoop>;
  Share loop = std::make_shared<SharedLoop>(
      count, std::min(count, threads * kChunksPerThread), task, closure);
  auto help = [](void *share) {
    (*std::unique_ptr<Share>(static_cast<Share *>(share)))->takeChunks();
  };
  for (int64_t helper = 1; helper < std::min(threads, count); ++helper) {
    auto share = std::make_unique<Share>(loop);
    xla::ScheduleArguments request = {
        {sizeof(request)}, frame.context, help, share.get()};
    if (succeeded(api, api.schedule(&request)))
      std::ignore = share.release();
  }
  loop->takeChunks();
  loop->wait();
}

/// Returns the sizes of `buffer` as a tensor of `type`, with its leading
/// dimensions merged. Returns none if it is no such tensor.
static llvm::SmallVector<int64_t> getSizesAs(const xla::Buffer &buffer,
                                             const PoolingTensorType &type) {
  if (type.rank == 0 || buffer.rank < type.rank - 1 ||
      buffer.dataType != xla::kDataTypes[type.elementType])
    return {};
  llvm::ArrayRef<int64_t> all(buffer.sizes, buffer.rank);
  llvm::SmallVector<int64_t> sizes = {
      llvm::product_of(all.drop_back(type.rank - 1))};
  llvm::append_range(sizes, all.take_back(type.rank - 1));
  if (!isInstance({type.elementType, type.rank, sizes.data()}, type))
    return {};
  return sizes;
}

/// The `PoolingAllocator`. The size of the workspace follows that of the batch,
/// which is unknown before XLA has partitioned the program.
static PoolingStatus allocate(void *userData, int32_t output,
                              const PoolingTensorType *type, void **buffer) {
  auto &results = *static_cast<Results *>(userData);
  if (output == POOLING_WORKSPACE) {
    results.workspace.reset(std::aligned_alloc(
        POOLING_WORKSPACE_ALIGNMENT,
        llvm::alignTo(type->sizes[0], POOLING_WORKSPACE_ALIGNMENT)));
    *buffer = results.workspace.get();
    return *buffer ? POOLING_SUCCESS : POOLING_INVALID_ARGUMENT;
  }
  const xla::Buffer &given = *results.outputs.buffers[output];
  *buffer = given.data;
  return getSizesAs(given, *type).empty() ? POOLING_INVALID_ARGUMENT
                                          : POOLING_SUCCESS;
}

static void run(xla::CallFrame &frame, const PoolingExecutable *executable) {
  llvm::ArrayRef<PoolingFunction> functions =
      getFunctions(*poolingGetModule(executable));
  if (functions.size() != 1 || functions[0].numInputs != frame.inputs.size ||
      functions[0].numOutputs != frame.outputs.size)
    throw Error("the source must be one function, with the operands and the "
                "results of the custom call");
  llvm::SmallVector<int64_t, 16> sizes;
  llvm::SmallVector<const void *> inputs;
  for (auto [number, type] : llvm::enumerate(getInputs(functions[0]))) {
    const xla::Buffer &buffer = *frame.inputs.buffers[number];
    llvm::SmallVector<int64_t> own = getSizesAs(buffer, type);
    if (own.empty())
      throw Error("input " + std::to_string(number) + " must be a " +
                  toString(type));
    llvm::append_range(sizes, own);
    inputs.push_back(buffer.data);
  }
  PoolingContext context = {};
  context.parallelFor = runOnThreadsOfXla;
  context.userData = &frame;
  Results results{frame.outputs};
  check(poolingCall(executable, 0, sizes.data(), inputs.data(), allocate,
                    &results, &context));
}

/// XLA calls this to learn our version, when it loads a program, and to run it.
static xla::Error *handle(xla::CallFrame *frame) try {
  xla::Extension *extension = frame->header.extension;
  if (extension && extension->type == xla::kMetadataExtension) {
    xla::Metadata &metadata =
        *reinterpret_cast<xla::MetadataExtension *>(extension)->metadata;
    metadata.version = {
        {sizeof(xla::Version)}, xla::kMajorVersion, xla::kMinorVersion};
    metadata.traits = 0;
    return nullptr;
  }
  const xla::AttributeList &attributes = frame->attributes;
  if (attributes.size != 1 || attributes.kinds[0] != xla::kStringAttribute)
    throw Error("the custom call must have one attribute, its source");
  const auto &source = *static_cast<const xla::String *>(attributes.values[0]);
  Executables::Handle executable =
      Executables::get().find({source.data, source.size});
  if (frame->stage == xla::kExecuteStage)
    run(*frame, executable.get());
  return nullptr;
} catch (const std::exception &error) {
  xla::CreateErrorArguments arguments = {
      {sizeof(arguments)}, error.what(), xla::kInvalidArgument};
  return frame->api->createError(&arguments);
}

void python::defineXla(nb::module_ &module) {
  module.def("xla_handler", [](const char *cacheFolder) {
    Executables::get().setCacheFolder(cacheFolder);
    return nb::capsule(reinterpret_cast<void *>(handle));
  });
}
