//===- pooling-compile.cpp - Compile ahead of time ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Driver.h"
#include "Tools.h"

#include "pooling/Codegen/Passes.h"

#include "mlir/IR/Remarks.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/ManagedStatic.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Error;
using llvm::Expected;
namespace cl = llvm::cl;

namespace {
struct Flags {
  cl::opt<std::string> outputPath{
      "o", cl::init("-"), cl::desc("The file to write"), cl::value_desc("file"),
      cl::cat(getToolOptions())};
  cl::opt<std::string> emitted{
      "emit",
      cl::desc(
          "MLIR after a stage: canonical, linalg, scheduled, tiled,\naffine, "
          "kernel, outlined or llvm. Or code: llvm-ir, asm, object, shared "
          "or header.\nOr device code alone: ptx, fatbin, hsaco or "
          "opencl\n(default: "
          "shared for a .so file, else object)"),
      cl::value_desc("form"), cl::cat(getToolOptions())};
  cl::opt<std::string> headerPath{
      "header", cl::desc("Also write the C header of the code"),
      cl::value_desc("file"), cl::cat(getToolOptions())};
  cl::opt<std::string> triple{
      "triple", cl::desc("The triple to compile for (default: this one)"),
      cl::value_desc("triple"), cl::cat(getToolOptions())};
  cl::opt<std::string> symbol{
      "symbol", cl::init(kDefaultModuleSymbol.str()),
      cl::desc("The name of the PoolingModule (default: pooling_module)"),
      cl::value_desc("name"), cl::cat(getToolOptions())};
  cl::opt<std::string> linker{
      "linker", cl::desc("The C compiler that links a shared library"),
      cl::value_desc("program"), cl::cat(getToolOptions())};
  cl::opt<std::string> chips{
      "chips",
      cl::desc("The GPUs to compile for (default: sm_75,sm_80,sm_90,\nor "
               "gfx90a,gfx942,gfx1100). For opencl: generic, mali or adreno"),
      cl::value_desc("list"), cl::cat(getToolOptions())};
  cl::opt<bool> assumeAligned{
      "assume-aligned",
      cl::desc("Leave out the GPU kernels for buffers not aligned to 16 bytes"),
      cl::cat(getToolOptions())};
  cl::opt<std::string> tune{
      "tune", cl::ValueOptional,
      cl::desc("Time other schedules on this machine, and keep the fastest.\n"
               "Dynamic sizes need the inputs' shapes, such as 8x3x64x64"),
      cl::value_desc("shapes"), cl::cat(getToolOptions())};
  cl::opt<std::string> tuneThreads{
      "tune-threads", cl::desc("Tune on this many threads (default: OpenMP's)"),
      cl::value_desc("count"), cl::cat(getToolOptions())};
  cl::opt<bool> remarks{
      "remarks", cl::desc("Report each pool's schedule, or why it has none"),
      cl::cat(getToolOptions())};
};
} // namespace

static llvm::ManagedStatic<Flags> flags;

static void enableRemarks(MLIRContext &context) {
  remark::RemarkCategories categories;
  categories.passed = categories.missed = categories.analysis =
      kRemarkCategory.str();
  // Only a streamer can fail to start.
  (void)remark::enableOptimizationRemarks(
      context, /*streamer=*/nullptr,
      std::make_unique<remark::RemarkEmittingPolicyAll>(), categories,
      /*printAsEmitRemarks=*/true);
}

static std::optional<Stage> findStage(StringRef name) {
  for (Stage stage :
       llvm::enum_seq_inclusive(Stage::Canonical, Stage::LLVM,
                                llvm::force_iteration_on_noniterable_enum))
    if (getStageName(stage) == name)
      return stage;
  return std::nullopt;
}

static Expected<std::string> emit(Compilation &compilation, StringRef form) {
  if (std::optional<Stage> stage = findStage(form)) {
    if (Error error = compilation.lowerTo(*stage))
      return error;
    std::string text;
    llvm::raw_string_ostream(text) << compilation.getModule() << "\n";
    return text;
  }
  if (form == "header")
    return compilation.emitHeader();
  if (form == "llvm-ir")
    return compilation.emit(Artefact::LLVMIR);
  if (form == "asm")
    return compilation.emit(Artefact::Assembly);

  if (llvm::is_contained({"fatbin", "hsaco", "object", "shared"}, form) &&
      flags->outputPath == "-" && llvm::outs().is_displayed())
    return llvm::createStringError("name the file to write with -o");
  if (form != "object" && form != "shared")
    return compilation.emitImage(form);
  Expected<std::string> object = compilation.emit(Artefact::Object);
  if (!object || form == "object")
    return object;
  return linkSharedLibrary(*object, flags->linker);
}

static Error tune(Compilation &compilation, StringRef form) {
  if (findStage(form).value_or(Stage::LLVM) < Stage::Scheduled)
    return llvm::createStringError(
        "--tune chooses schedules, which --emit=" + form + " does not have");
  return compilation.tune(
      [](const std::string &line) { llvm::errs() << line << "\n"; });
}

static Error compile() {
  CompileOptions options = getCompileOptions();
  options.machine.triple = flags->triple;
  options.symbol = flags->symbol;
  options.cuda.assumeAligned = flags->assumeAligned;
  if (!flags->chips.empty())
    if (Error error = options.set("chips", flags->chips))
      return error;
  for (cl::opt<std::string> *flag : {&flags->tune, &flags->tuneThreads})
    if (flag->getNumOccurrences() != 0)
      if (Error error = options.set(flag->ArgStr, *flag))
        return error;
  Expected<Compilation> compilation = parseSource(options);
  if (!compilation)
    return compilation.takeError();
  if (flags->remarks)
    enableRemarks(*compilation->getModule().getContext());

  StringRef form = flags->emitted;
  if (form.empty())
    form = StringRef(flags->outputPath).ends_with(".so") ? "shared" : "object";
  if (options.tuning)
    if (Error error = tune(*compilation, form))
      return error;
  SmallVector<OutputFile> files;
  if (!flags->headerPath.empty()) {
    if (findStage(form))
      return llvm::createStringError("--header goes with code, not with "
                                     "--emit=" +
                                     form);
    files.push_back({flags->headerPath, ""});
    if (Error error = compilation->emitHeader().moveInto(files.back().contents))
      return error;
  }
  files.push_back({flags->outputPath, ""});
  Error error = emit(*compilation, form).moveInto(files.back().contents);
  llvm::errs() << compilation->takeRemarks();
  return error ? std::move(error) : writeFiles(files);
}

int poolingCompileMain(int argc, char **argv) {
  (void)*flags; // Registers them.
  ToolHelp help = {
      "Compiles pools ahead of time\n",
      "cpu (default), cuda, opencl, rocm, cuda-emulator or rocm-emulator",
      R"(
  pooling-compile pool.mlir -o pool.so --header=pool.h
  pooling-compile pool.mlir --emit=scheduled
  pooling-compile pool.mlir --target=cuda --chips=sm_90 --emit=ptx
)"};
  return runTool(argc, argv, help, compile);
}
