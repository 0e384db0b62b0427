//===- OpenCLTarget.cpp - The target opencl -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "OpenCLTarget.h"

#include "NativeExecutable.h"

#include "pooling-c/OpenCL.h"
#include "pooling/Compiler/Status.h"
#include "pooling/Pipelines/OpenCL.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;

static Error takeDriverError() {
  return makeError(POOLING_DEVICE_ERROR, poolingOpenCLLastError());
}

namespace {
class OpenCLExecutable : public NativeExecutable {
public:
  OpenCLExecutable(LoadedModule module, PoolingContext context)
      : NativeExecutable(std::move(module)), context(context) {}
  ~OpenCLExecutable() override { poolingOpenCLDestroyContext(&context); }

private:
  Error invoke(const Call &call, void *const *outputs, void *) const override {
    PoolingStatus status = poolingOpenCLRunOnCopies(
        &context, &call.function, call.inputSizes, call.inputs, outputs);
    return toError(call, status, poolingOpenCLLastError());
  }

  PoolingContext context;
};
} // namespace

Expected<std::unique_ptr<Executable>>
pooling::createForOpenCL(LoadedModule module, const CompileOptions &options) {
  PoolingContext context;
  if (poolingOpenCLCreateContext(options.device.value_or(0), &context))
    return takeDriverError();
  return std::make_unique<OpenCLExecutable>(std::move(module), context);
}

/// Returns the text of a `#pooling_codegen.target`.
static std::string describe(const PoolingOpenCLDevice &device) {
  // A GPU takes larger groups only from kernels that use few registers.
  constexpr int32_t kMaxGroupSize = 256;
  uint32_t groupSize = llvm::bit_floor<uint32_t>(
      std::clamp(device.maxGroupSize, 1, kMaxGroupSize));
  return llvm::formatv(
      "#pooling_codegen.target<gpu, vector_bits = 128, registers = 128, "
      "scratch_bytes = {0}, subgroup = {1}, max_block = {2}, "
      "saturating_threads = {3}, shuffles = false, f64 = {4}, "
      "atomic_bits = {5}>",
      std::min<int64_t>(device.localBytes, INT32_MAX), std::min(groupSize, 32U),
      groupSize, std::max(device.computeUnits, 1) * (device.isCPU ? 256 : 1024),
      device.hasF64 != 0, device.atomicBits);
}

Error pooling::fitToOpenCLDevice(CompileOptions &options) {
  PoolingOpenCLDevice device;
  if (poolingOpenCLGetDevice(options.device.value_or(0), &device))
    return takeDriverError();
  if (options.cuda.chips.empty())
    options.cuda.chips = {describe(device)};
  return Error::success();
}

/// Source text suits any chip that has the limits, so there is only one.
/// Several names give an unknown one.
static std::string getChip(const CompileOptions &options) {
  return llvm::join(options.cuda.chips, ",");
}

void pooling::buildForOpenCL(OpPassManager &pm, const CompileOptions &options,
                             StageRange stages) {
  buildOpenCLPipeline(pm, getChip(options), options.symbol, stages);
}

void pooling::buildOpenCLImage(OpPassManager &pm, const CompileOptions &options,
                               StringRef) {
  buildOpenCLImagePipeline(pm, getChip(options));
}
