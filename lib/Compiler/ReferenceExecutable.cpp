//===- ReferenceExecutable.cpp - Running the interpreter ------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ReferenceExecutable.h"

#include "Buffers.h"
#include "ModuleTable.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Compiler/Status.h"
#include "pooling/Compiler/TensorTypes.h"
#include "pooling/Conversion/Passes.h"
#include "pooling/Reference/Interpreter.h"

#include "mlir/Pass/PassManager.h"

#include <mutex>

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;

static Error refuseTwoPhases() {
  return makeArgumentError("the reference target finds sizes by computing the "
                           "results, so it runs only through poolingCall");
}

namespace {
class ReferenceExecutable : public Executable {
public:
  ReferenceExecutable(std::unique_ptr<Source> source,
                      llvm::BumpPtrAllocator storage, PoolingModule table)
      : source(std::move(source)), storage(std::move(storage)), table(table) {}

  const PoolingModule &getModule() const override { return table; }
  Error getSizes(const PoolingFunction &, const int64_t *, int64_t *,
                 int64_t &) const override {
    return refuseTwoPhases();
  }
  Error run(const Call &, void *const *, void *) const override {
    return refuseTwoPhases();
  }
  Error run(const Call &call, Allocator allocate) const override;

private:
  Expected<SmallVector<Tensor>> evaluate(const Call &call) const;

  std::unique_ptr<Source> source;
  llvm::BumpPtrAllocator storage;
  PoolingModule table;
  /// Guards the source's context.
  mutable std::mutex mutex;
};
} // namespace

Expected<SmallVector<Tensor>>
ReferenceExecutable::evaluate(const Call &call) const {
  std::lock_guard lock(mutex);
  auto function =
      source->getModule().lookupSymbol<func::FuncOp>(call.function.name);
  if (!llvm::all_of(function.getArgumentTypes(), llvm::IsaPred<TensorType>))
    return makeArgumentError("the interpreter takes no function on buffers");

  SmallVector<Tensor> arguments;
  for (auto [number, type] :
       llvm::enumerate(withSizes(getInputs(call.function), call.inputSizes))) {
    const auto *data = static_cast<const char *>(call.inputs[number]);
    arguments.push_back(
        {cast<TensorType>(function.getArgumentTypes()[number])
             .clone(getShape(type)),
         std::vector<char>(data, data + llvm::cantFail(countBytes(type)))});
  }
  FailureOr<SmallVector<Tensor>> results = interpret(function, arguments);
  if (failed(results))
    return source->takeError(POOLING_INVALID_ARGUMENT);
  return std::move(*results);
}

Error ReferenceExecutable::run(const Call &call, Allocator allocate) const {
  BufferChecker checker;
  if (Error error = checker.addInputs(call))
    return error;
  Expected<SmallVector<Tensor>> results = evaluate(call);
  if (!results)
    return results.takeError();

  SmallVector<void *> outputs;
  for (auto [number, result] : llvm::enumerate(*results)) {
    auto output = static_cast<int32_t>(number);
    PoolingTensorType type = call.function.outputs[output];
    type.sizes = result.type.getShape().data();
    if (Error error = allocate(output, type).moveInto(outputs.emplace_back()))
      return error;
    if (Error error = checker.addOutput(output, type, outputs.back()))
      return error;
  }
  for (auto [result, output] : llvm::zip_equal(*results, outputs))
    llvm::copy(result.bytes, static_cast<char *>(output));
  return Error::success();
}

Expected<std::unique_ptr<Executable>>
pooling::createReferenceExecutable(std::unique_ptr<Source> source) {
  auto pm = PassManager::on<ModuleOp>(source->getModule().getContext());
  pm.addPass(createConvertTosaToPoolingPass());
  if (failed(pm.run(source->getModule())))
    return source->takeError(POOLING_COMPILE_ERROR);
  source->getModule().walk(inferResultRanks);
  llvm::BumpPtrAllocator storage;
  FailureOr<PoolingModule> table = describeModule(source->getModule(), storage);
  if (failed(table))
    return source->takeError(POOLING_COMPILE_ERROR);
  return std::make_unique<ReferenceExecutable>(std::move(source),
                                               std::move(storage), *table);
}
