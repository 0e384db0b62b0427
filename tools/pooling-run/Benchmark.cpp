//===- Benchmark.cpp - Time a call on random input ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Benchmark.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>
#include <random>

using namespace llvm;
using namespace mlir::pooling;

/// Calls repeat for `kDuration`, but their number stays within these bounds.
constexpr size_t kMinCalls = 3, kMaxCalls = 10000;
constexpr std::chrono::seconds kDuration(1);

static const fltSemantics *getFloatSemantics(PoolingElementType type) {
  switch (type) {
  case POOLING_F64:
    return &APFloat::IEEEdouble();
  case POOLING_F32:
    return &APFloat::IEEEsingle();
  case POOLING_F16:
    return &APFloat::IEEEhalf();
  case POOLING_BF16:
    return &APFloat::BFloat();
  default:
    return nullptr;
  }
}

void mlir::pooling::fillRandomly(const HostTensor &tensor, uint64_t seed) {
  std::mt19937_64 generator(seed);
  const fltSemantics *semantics =
      getFloatSemantics(tensor.getType().elementType);
  size_t step = semantics ? APFloat::getSizeInBits(*semantics) / 8 : 1;
  MutableArrayRef<char> bytes = tensor.getBytes();
  for (size_t offset = 0; offset < bytes.size(); offset += step) {
    APInt bits(64, generator());
    if (semantics) {
      APFloat number(static_cast<double>(bits.getZExtValue() >> 11) * 0x1p-53);
      bool isInexact = false;
      // Rounding to the nearest could give 1.
      number.convert(*semantics, APFloat::rmTowardZero, &isInexact);
      bits = number.bitcastToAPInt();
    }
    StoreIntToMemory(bits, reinterpret_cast<uint8_t *>(&bytes[offset]), step);
  }
}

Expected<std::string> mlir::pooling::measure(function_ref<Error()> call,
                                             size_t bytes) {
  using Clock = std::chrono::steady_clock;
  SmallVector<double> microseconds;
  Clock::time_point deadline = Clock::now() + kDuration;
  while (microseconds.size() < kMinCalls ||
         (microseconds.size() < kMaxCalls && Clock::now() < deadline)) {
    Clock::time_point start = Clock::now();
    if (Error error = call())
      return error;
    std::chrono::duration<double, std::micro> time = Clock::now() - start;
    microseconds.push_back(time.count());
  }
  llvm::sort(microseconds);
  double median = microseconds[microseconds.size() / 2];
  return formatv(
             "time:      {0:F2} us (median of {1} calls; fastest {2:F2} us)\n"
             "bandwidth: {3:F2} GB/s ({4} bytes of inputs and outputs)\n",
             median, microseconds.size(), microseconds.front(),
             static_cast<double>(bytes) / median / 1e3, bytes)
      .str();
}
