//===- Targets.cpp - What differs between targets -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Targets.h"

#include "CUDATargets.h"
#include "DeviceExecutable.h"
#include "NativeExecutable.h"
#include "OpenCLTarget.h"
#include "ROCmTargets.h"

#include "pooling/Compiler/Status.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::pooling;

namespace {
class CPUExecutable : public NativeExecutable {
public:
  using NativeExecutable::NativeExecutable;

private:
  llvm::Error invoke(const Call &call, void *const *outputs,
                     void *workspace) const override {
    PoolingContext context = call.context;
    if (!context.parallelFor)
      context.parallelFor = poolingParallelFor;
    // A late stage of another target is a valid source too.
    context.launch = [](auto...) { return POOLING_DEVICE_ERROR; };
    PoolingStatus status = call.function.run(call.inputSizes, call.inputs,
                                             outputs, workspace, &context);
    return toError(call, status, "the source was lowered for a GPU");
  }
};
} // namespace

static void buildForCPU(OpPassManager &pm, const CompileOptions &options,
                        StageRange stages) {
  const MachineOptions &cpu = options.machine;
  buildCPUPipeline(pm, {"cpu", /*chip=*/"", cpu.triple, cpu.cpu, cpu.features},
                   options.symbol, stages);
}

static llvm::Expected<std::unique_ptr<Executable>>
createForCPU(LoadedModule module, const CompileOptions &) {
  return std::make_unique<CPUExecutable>(std::move(module));
}

constexpr Target kTargets[] = {
    {"cpu", buildForCPU, createForCPU},
    {"cuda", buildForCUDA, createForCUDA, fitToDevices, kCUDAImageForms,
     buildCUDAImage},
    {"cuda-emulator", buildForEmulator, createForEmulator},
    {"opencl", buildForOpenCL, createForOpenCL, fitToOpenCLDevice,
     kOpenCLImageForms, buildOpenCLImage},
    {"reference", nullptr, nullptr},
    {"rocm", buildForROCm, createForROCm, fitToAMDDevices, kROCmImageForms,
     buildROCmImage},
    {"rocm-emulator", buildForROCmEmulator, createForEmulator},
};

llvm::Expected<const Target &> pooling::findTarget(StringRef name) {
  for (const Target &target : kTargets)
    if (target.name == name)
      return target;
  auto names = llvm::map_range(
      kTargets, [](const Target &target) -> StringRef { return target.name; });
  return makeArgumentError("unknown target '" + name + "'; the targets are " +
                           llvm::join(names, ", "));
}

llvm::Expected<const Target &> pooling::findTargetOfImage(StringRef form) {
  for (const Target &target : kTargets)
    if (llvm::is_contained(target.imageForms, form))
      return target;
  return makeArgumentError("cannot emit '" + form + "'; see --help");
}
