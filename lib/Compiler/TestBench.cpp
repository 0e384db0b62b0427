//===- TestBench.cpp - Runs versions of one function ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "TestBench.h"

#include "Buffers.h"

#include "pooling/Compiler/RandomData.h"
#include "pooling/Compiler/TensorTypes.h"

#include <chrono>
#include <cmath>

using namespace mlir::pooling;
using namespace llvm;

/// A timed call takes at least this long, and this many times its overhead.
constexpr double kMinSeconds = 1e-3, kMinOverheads = 4;
constexpr int64_t kMaxRuns = 1 << 20;
/// Two sums that each meet the specification differ by up to this many ulp of
/// their accumulator, and so by at most two of a narrower result.
constexpr double kSumUlps = 64, kNarrowUlps = 2;
/// Makes an output that a version leaves unwritten differ from the right one.
constexpr char kUnwritten = 0x5A;

/// What `repeatKernel` runs, since a kernel has no closure.
static thread_local PoolingKernel repeatedKernel;
static thread_local int64_t numRepeats;

/// Stands in for a kernel. A device's runtime then copies the tensors once for
/// all runs, whichever runtime it is.
static PoolingStatus repeatKernel(const int64_t *inputSizes,
                                  const void *const *inputs,
                                  void *const *outputs, void *workspace,
                                  const PoolingContext *context) {
  for (int64_t run = 0; run < numRepeats; ++run)
    if (PoolingStatus status =
            repeatedKernel(inputSizes, inputs, outputs, workspace, context))
      return status;
  return POOLING_SUCCESS;
}

Error TestBench::allocate(Buffer &buffer, const PoolingTensorType &type) {
  Expected<int64_t> bytes = countBytes(type);
  if (!bytes)
    return bytes.takeError();
  if (buffer.data && buffer.size >= static_cast<size_t>(*bytes))
    return Error::success();
  buffer.size = *bytes;
  buffer.element = type.elementType;
  buffer.data.reset(static_cast<char *>(std::aligned_alloc(
      POOLING_WORKSPACE_ALIGNMENT,
      alignTo(buffer.size + 1, POOLING_WORKSPACE_ALIGNMENT))));
  if (!buffer.data)
    return makeArgumentError("there is no memory for a " + toString(type));
  fill(buffer.getBytes(), kUnwritten);
  return Error::success();
}

Expected<double> TestBench::run(const Executable &version, int64_t count) {
  PoolingFunction function = *version.getModule().functions;
  repeatedKernel = std::exchange(function.run, repeatKernel);
  numRepeats = count;
  // Only a run clears the flag.
  if (count == 0)
    function.reportsBadIndex = 0;
  SmallVector<const void *> addresses;
  for (const Buffer &input : inputs)
    addresses.push_back(input.data.get());
  outputs.resize(function.numOutputs);
  auto getBuffer = [&](int32_t output,
                       const PoolingTensorType &type) -> Expected<void *> {
    Buffer &buffer = output == POOLING_WORKSPACE ? workspace : outputs[output];
    if (Error error = allocate(buffer, type))
      return error;
    return buffer.data.get();
  };

  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
  if (Error error = version.run(
          {function, inputSizes.data(), addresses.data(), context}, getBuffer))
    return error;
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Error TestBench::prepare(const Executable &original, ArrayRef<int64_t> sizes) {
  inputSizes = sizes;
  for (auto [seed, type] : enumerate(withSizes(
           getInputs(*original.getModule().functions), sizes.data()))) {
    Buffer &input = inputs.emplace_back();
    if (Error error = allocate(input, type))
      return error;
    fillRandomly(input.getBytes(), input.element, seed);
  }
  if (Error error = run(original, 1).takeError())
    return error;
  expected = std::exchange(outputs, {});
  return calibrate(original);
}

Error TestBench::calibrate(const Executable &original) {
  // Each figure is the lesser of two, in case another process interferes.
  auto measure = [&](int64_t count, double &seconds) -> Error {
    double other = 0;
    if (Error error = run(original, count).moveInto(other))
      return error;
    Error error = run(original, count).moveInto(seconds);
    seconds = std::min(seconds, other);
    return error;
  };
  if (Error error = measure(0, overhead))
    return error;
  for (double seconds = 0; numRuns < kMaxRuns; numRuns *= 2) {
    if (Error error = measure(numRuns, seconds))
      return error;
    if (seconds >= std::max(kMinSeconds, kMinOverheads * overhead))
      break;
  }
  return Error::success();
}

Expected<double> TestBench::time(const Executable &version) {
  Expected<double> seconds = run(version, numRuns);
  if (!seconds)
    return seconds;
  return std::max(*seconds - overhead, *seconds / 2) /
         static_cast<double>(numRuns);
}

static double readFloat(const fltSemantics &semantics, const char *address) {
  APInt bits(APFloat::getSizeInBits(semantics), 0);
  LoadIntFromMemory(bits, reinterpret_cast<const uint8_t *>(address),
                    bits.getBitWidth() / 8);
  return APFloat(semantics, bits).convertToDouble();
}

/// An epilogue may cancel a sum, so the error is held to the largest result.
static double getTolerance(const fltSemantics &semantics, ArrayRef<char> right,
                           size_t step) {
  double largest = 0;
  for (size_t offset = 0; offset < right.size(); offset += step)
    if (double value = readFloat(semantics, &right[offset]);
        std::isfinite(value))
      largest = std::max(largest, std::abs(value));
  return std::ldexp(
      largest * (step < sizeof(float) ? kNarrowUlps : kSumUlps),
      1 - static_cast<int>(APFloat::semanticsPrecision(semantics)));
}

static bool areAlike(ArrayRef<char> found, ArrayRef<char> right,
                     PoolingElementType element, bool mayRound) {
  const fltSemantics *semantics = getFloatSemantics(element);
  if (found == right || !semantics)
    return found == right;
  size_t step = kElements[element].bytes;
  double tolerance = mayRound ? getTolerance(*semantics, right, step) : 0;
  for (size_t offset = 0; offset < right.size(); offset += step) {
    double lhs = readFloat(*semantics, &found[offset]);
    double rhs = readFloat(*semantics, &right[offset]);
    if (!(lhs == rhs || std::abs(lhs - rhs) <= tolerance ||
          (std::isnan(lhs) && std::isnan(rhs))))
      return false;
  }
  return true;
}

Error TestBench::check(const Executable &version, bool mayRound) {
  for (const Buffer &output : outputs)
    fill(output.getBytes(), kUnwritten);
  if (Error error = run(version, 1).takeError())
    return error;
  for (auto [number, found, right] : enumerate(outputs, expected))
    if (!areAlike(found.getBytes(), right.getBytes(), right.element, mayRound))
      return createStringError("output %zu differs from the default's", number);
  return Error::success();
}
