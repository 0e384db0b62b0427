//===- Compilation.h - One source on its way to code ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_COMPILER_COMPILATION_H
#define POOLING_COMPILER_COMPILATION_H

#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/CPU/Machine.h"
#include "pooling/Compiler/Executable.h"
#include "pooling/Pipelines/CUDA.h"
#include "pooling/Pipelines/Pipelines.h"

#include "llvm/Support/MemoryBufferRef.h"

#include <memory>
#include <optional>
#include <string>

namespace mlir::pooling {

class Source;
struct Target;

/// What `Compilation::tune` times a function on.
struct TuningOptions {
  /// The shape of each input, for functions with dynamic sizes.
  SmallVector<SmallVector<int64_t>> shapes;
  /// The most threads to use, or 0 for the thread pool's default.
  int32_t threads = 0;
};

/// Takes one line of a report.
using Progress = function_ref<void(const std::string &line)>;

struct CompileOptions {
  /// Sets the option called `name`, for callers that hold options as text.
  llvm::Error set(StringRef name, StringRef value);

  std::string target = "cpu";
  /// The CPU that runs the kernels, or that launches them on a device.
  MachineOptions machine;
  /// The `rocm` targets read its `chips` and `assumeAligned` too.
  CUDAOptions cuda;
  /// The name of the `PoolingModule`.
  std::string symbol = kDefaultModuleSymbol.str();
  /// Where `load` keeps code for later processes. If empty, nowhere.
  std::string cacheFolder;
  /// The number of the OpenCL device that `load` uses, if not the first.
  std::optional<int32_t> device;
  /// Set if the schedules are to be tuned.
  std::optional<TuningOptions> tuning;
};

/// What can be made of a module once it has been through all stages.
enum class Artefact { LLVMIR, Assembly, Object };

/// The one driver behind the tools, the C API and Python. The source may be in
/// the form of any `Stage`. Errors are `StatusError`s, and those about the
/// source hold its diagnostics.
class Compilation {
public:
  static llvm::Expected<Compilation> parse(llvm::MemoryBufferRef text,
                                           const CompileOptions &options);
  Compilation(Compilation &&) noexcept;
  ~Compilation();

  ModuleOp getModule() const;

  /// Takes the module through the stages up to `last` that it has not had.
  llvm::Error lowerTo(Stage last);

  /// Takes the module to `Stage::Scheduled`, and times other schedules on this
  /// machine's device. One replaces the default only if it gives the same
  /// results and is clearly faster. A schedule in the source stays.
  llvm::Error tune(Progress progress);

  llvm::Expected<std::string> emit(Artefact artefact);

  /// Returns the device code without the host's, in a form of the target's such
  /// as "ptx". The module must not have reached `Stage::LLVM`, and is left at
  /// `Stage::Outlined`.
  llvm::Expected<std::string> emitImage(StringRef form);

  /// Returns a C header for the code, and leaves the module at `Stage::Kernel`
  /// or later. It must not have reached `Stage::LLVM`.
  llvm::Expected<std::string> emitHeader();

  /// Makes the module ready to run in this process. If the options ask for it,
  /// and the cache has no such code, this tunes first.
  llvm::Expected<std::unique_ptr<Executable>> load(Progress progress = {}) &&;

  /// Returns the warnings and remarks since the last call.
  std::string takeRemarks();

private:
  Compilation(std::unique_ptr<Source> source, const Target &target,
              Machine machine, CompileOptions options);
  /// `module` is at `Stage::LLVM`, and is the source's or a copy.
  llvm::Expected<std::string> translate(ModuleOp module, Artefact artefact);

  std::unique_ptr<Source> source;
  const Target &target;
  Machine machine;
  CompileOptions options;
  Stage stage;
};

/// Returns the shared library that `object` links into. `linker` is a C
/// compiler for the object's triple. If empty, it is one for the host, or LLD
/// for an ELF object of another architecture.
llvm::Expected<std::string> linkSharedLibrary(StringRef object,
                                              StringRef linker);

} // namespace mlir::pooling

#endif // POOLING_COMPILER_COMPILATION_H
