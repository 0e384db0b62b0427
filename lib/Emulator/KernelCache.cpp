//===- KernelCache.cpp - Compiles kernels for the host on first use -------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "KernelCache.h"

#include "Retarget.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/bit.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/TargetSelect.h"

#include <cmath>
#include <cstring>
#include <mutex>

using namespace llvm;
using namespace mlir::pooling::emulator;

// Code for the host calls these where it has no instruction, and GCC's runtime
// lacks some. A 16-bit float travels in the low half of a float register.

template <const fltSemantics &(*Semantics)(), typename Wide>
static float narrow(Wide wide) {
  APFloat value(wide);
  bool losesInfo = false;
  value.convert(Semantics(), APFloat::rmNearestTiesToEven, &losesInfo);
  return bit_cast<float>(
      static_cast<uint32_t>(value.bitcastToAPInt().getZExtValue()));
}

static float widenHalf(float half) {
  auto bits = static_cast<uint16_t>(bit_cast<uint32_t>(half));
  return APFloat(APFloat::IEEEhalf(), APInt(16, bits)).convertToFloat();
}

template <typename Float>
static Float reciprocalRoot(Float value) {
  return 1 / std::sqrt(value);
}

template <typename Float>
static Float integerPower(Float base, int32_t exponent) {
  return static_cast<Float>(std::pow(base, exponent));
}

/// Defines what kernels call: the conversions above, and in place of libdevice
/// the C library and the few functions that it lacks.
static Error defineLibrary(orc::LLJIT &jit) {
  // The host may have loaded it without making its symbols global.
  if (auto libm = expectedToOptional(
          orc::DynamicLibrarySearchGenerator::Load("libm.so.6", '\0')))
    jit.getProcessSymbolsJITDylib()->addGenerator(std::move(*libm));

  orc::SymbolMap symbols;
  auto define = [&](StringRef name, auto *function) {
    symbols[jit.mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(function),
                                          JITSymbolFlags::Exported};
  };
  define("__truncsfbf2", narrow<APFloat::BFloat, float>);
  define("__truncdfbf2", narrow<APFloat::BFloat, double>);
  define("__truncsfhf2", narrow<APFloat::IEEEhalf, float>);
  define("__truncdfhf2", narrow<APFloat::IEEEhalf, double>);
  define("__extendhfsf2", widenHalf);
  define("rsqrtf", reciprocalRoot<float>);
  define("rsqrt", reciprocalRoot<double>);
  define("powif", integerPower<float>);
  define("powi", integerPower<double>);
  return jit.getProcessSymbolsJITDylib()->define(
      orc::absoluteSymbols(std::move(symbols)));
}

static Expected<std::unique_ptr<orc::LLJIT>> createJIT() {
  static std::once_flag once;
  std::call_once(once, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
  });
  auto machine = orc::JITTargetMachineBuilder::detectHost();
  if (!machine)
    return machine.takeError();
  // Kernels run briefly, and spend that time in the hooks.
  machine->setCodeGenOptLevel(CodeGenOptLevel::None);
  // These convert to bf16 with denormals flushed, which a GPU does not.
  if (machine->getTargetTriple().isX86())
    machine->addFeatures({"-avx512bf16", "-avxneconvert"});

  auto jit = orc::LLJITBuilder()
                 .setJITTargetMachineBuilder(std::move(*machine))
                 .setPlatformSetUp(orc::setUpInactivePlatform)
                 .create();
  if (jit)
    if (Error error = defineLibrary(**jit))
      return error;
  return jit;
}

KernelCache::KernelCache() = default;
KernelCache::~KernelCache() = default;

Error KernelCache::compile(const void *image, StringRef name, Kernel &kernel) {
  uint64_t size = 0;
  const auto *bytes = static_cast<const unsigned char *>(image);
  const unsigned char *bitcode = bytes + sizeof(size);
  if (!isRawBitcode(bitcode, bitcode + sizeof(uint32_t)))
    return createStringError("the module was not compiled for the emulator");
  std::memcpy(&size, bytes, sizeof(size));

  if (!jit)
    if (Error error = createJIT().moveInto(jit))
      return error;
  auto context = std::make_unique<LLVMContext>();
  auto module = getLazyBitcodeModule(
      MemoryBufferRef(toStringRef(ArrayRef(bitcode, size)), name), *context);
  if (!module)
    return module.takeError();
  (*module)->setDataLayout(jit->getDataLayout());
  (*module)->setTargetTriple(jit->getTargetTriple());
  if (Error error = retarget(**module, name, kernel))
    return error;

  auto library = jit->createJITDylib(std::to_string(numLibraries++));
  if (!library)
    return library.takeError();
  if (Error error =
          jit->addIRModule(*library, {std::move(*module), std::move(context)}))
    return error;
  auto entry = jit->lookup(*library, kEntryName);
  if (!entry)
    return entry.takeError();
  kernel.entry = entry->toPtr<decltype(kernel.entry)>();
  return Error::success();
}

Expected<const Kernel &> KernelCache::get(const void *image, StringRef name) {
  auto [entry, isNew] = kernels.try_emplace({image, name.str()});
  if (isNew) {
    if (Error error = compile(image, name, entry->second)) {
      kernels.erase(entry);
      return error;
    }
  }
  return entry->second;
}
