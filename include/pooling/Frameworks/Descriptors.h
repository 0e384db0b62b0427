//===- Descriptors.h - Pools in the words of each framework -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A descriptor holds a framework's parameters in its own order, with its own
// defaults and numeric codes. `build` turns one into pooling ops:
//
//   frameworks::mnn::Pool pool;
//   pool.kernelX = pool.kernelY = 3;
//   pool.strideX = pool.strideY = 2;
//   FailureOr<frameworks::Results> results =
//       frameworks::build(builder, loc, input, pool);
//
// Descriptors.def declares the descriptors and their fields.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_FRAMEWORKS_DESCRIPTORS_H
#define POOLING_FRAMEWORKS_DESCRIPTORS_H

#include "pooling/Frameworks/Plan.h"

#include "llvm/Support/Error.h"

#include <array>
#include <optional>
#include <vector>

namespace mlir::pooling::frameworks {

using Sizes = std::vector<int64_t>;

enum class Format { NCHW, NHWC, NCDHW = NCHW, NDHWC = NHWC };

/// Says that a code `q` stands for `(q - zeroPoint) * scale`.
struct Quantization {
  float scale = 1;
  int64_t zeroPoint = 0;

  bool operator==(const Quantization &other) const {
    return scale == other.scale && zeroPoint == other.zeroPoint;
  }
};

/// An integer input needs a quantization. The output's defaults to the same.
struct Quantizations {
  std::optional<Quantization> input, output;
};

/// Returns why the framework, or this compiler, refuses to apply `descriptor`
/// to `input`. It builds nothing and emits no diagnostic.
template <typename Descriptor>
llvm::Error validate(RankedTensorType input, const Descriptor &descriptor) {
  return getPlan(input, descriptor).takeError();
}

/// Builds the ops for `descriptor`, or builds nothing and reports at `loc` why
/// not. `samples` is only for a fractional pool that would draw its own.
template <typename Descriptor>
FailureOr<Results> build(OpBuilder &builder, Location loc, Value input,
                         const Descriptor &descriptor, Value samples = {}) {
  auto type = dyn_cast<RankedTensorType>(input.getType());
  if (!type)
    return emitError(loc, "expects a ranked tensor, but got ")
           << input.getType();
  llvm::Expected<Plan> plan = getPlan(type, descriptor);
  if (!plan)
    return emitError(loc, toString(plan.takeError()));
  if (samples && !plan->needsSamples())
    return emitError(loc, "this descriptor takes no samples");
  if (plan->needsSamples() &&
      (!samples || samples.getType() != plan->samplesType))
    return emitError(loc, "this descriptor needs samples of type ")
           << plan->samplesType;
  return plan->build(builder, loc, input, samples);
}

#define ENUM(Name, hasCodes, ...) enum class Name { __VA_ARGS__ };
#define CASE(Enumerator, name, code) Enumerator = code,
#define STRUCT(Name) struct Name {
#define DERIVED(Name, Base) struct Name : Base {
#define FIELD(Type, name, keyword, initializer, Role) Type name = initializer;
// clang-format off
#define END };
// clang-format on
#define CXX(...) __VA_ARGS__;
#define BUILDER(framework, name, Struct, ...)                                  \
  namespace framework {                                                        \
  llvm::Expected<Plan> getPlan(RankedTensorType, const Struct &);              \
  }
#include "pooling/Frameworks/Descriptors.def"

namespace nnapi {
/// The way back: returns the operation that computes what `op` does, or why
/// NNAPI has none. An op on integers needs the quantization of its input.
llvm::Expected<ExplicitPool>
fromOp(PoolOpInterface op, std::optional<Quantization> quantization = {});
} // namespace nnapi

} // namespace mlir::pooling::frameworks

#endif // POOLING_FRAMEWORKS_DESCRIPTORS_H
