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
// docs/frameworks.md lists where the results depart from the framework's.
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

//===----------------------------------------------------------------------===//
// Huawei CANN
//===----------------------------------------------------------------------===//

namespace cann {
enum class IndicesType { Int32 = 3, Int64 = 9 };

/// `aclnnMaxPool3dWithArgmax`. A list has one entry for all axes, or three.
struct MaxPool3dWithArgmax {
  Sizes kernelSize;
  /// Equal to the kernel if empty.
  Sizes stride;
  Sizes padding = {0};
  Sizes dilation = {1};
  bool ceilMode = false;
  IndicesType indicesType = IndicesType::Int32;
  Format format = Format::NCDHW;
};

llvm::Expected<Plan> getPlan(RankedTensorType, const MaxPool3dWithArgmax &);
} // namespace cann

//===----------------------------------------------------------------------===//
// Alibaba MNN
//===----------------------------------------------------------------------===//

namespace mnn {
enum class PoolType { MaxPool, AvePool };
enum class PoolPadType { Caffe, Valid, Same };
enum class AvgPoolCountType { Default, IncludePadding, ExcludePadding };

/// The `Pool` table of a model.
struct Pool {
  int64_t padX = 0, padY = 0;
  bool isGlobal = false;
  int64_t kernelX = 0, kernelY = 0;
  int64_t strideX = 0, strideY = 0;
  PoolType type = PoolType::MaxPool;
  PoolPadType padType = PoolPadType::Caffe;
  bool ceilModel = true;
  /// Top, left, bottom, right. Replaces `padX` and `padY` unless empty.
  Sizes pads;
  AvgPoolCountType countType = AvgPoolCountType::Default;
  Format format = Format::NCHW;
};

llvm::Expected<Plan> getPlan(RankedTensorType, const Pool &);
} // namespace mnn

//===----------------------------------------------------------------------===//
// Android NNAPI
//===----------------------------------------------------------------------===//

namespace nnapi {
enum class OperationCode { AveragePool2d = 1, L2Pool2d = 12, MaxPool2d = 17 };
enum class PaddingCode { Same = 1, Valid = 2 };
enum class FuseCode { None, Relu, Relu1, Relu6 };

/// The operands of the form with explicit padding.
struct ExplicitPool {
  OperationCode operation = OperationCode::MaxPool2d;
  int64_t paddingLeft = 0, paddingRight = 0, paddingTop = 0, paddingBottom = 0;
  int64_t strideWidth = 0, strideHeight = 0;
  int64_t filterWidth = 0, filterHeight = 0;
  FuseCode fuseCode = FuseCode::None;
  bool useNchw = false;
  Quantizations quantization;

  /// Returns operands 1 to 10. Operand 0 is the input.
  std::array<int32_t, 10> getOperands() const;
};

/// The operands of the form with implicit padding.
struct ImplicitPool {
  OperationCode operation = OperationCode::MaxPool2d;
  PaddingCode paddingScheme = PaddingCode::Valid;
  int64_t strideWidth = 0, strideHeight = 0;
  int64_t filterWidth = 0, filterHeight = 0;
  FuseCode fuseCode = FuseCode::None;
  bool useNchw = false;
  Quantizations quantization;
};

llvm::Expected<Plan> getPlan(RankedTensorType, const ExplicitPool &);
llvm::Expected<Plan> getPlan(RankedTensorType, const ImplicitPool &);

/// The way back: returns the operation that computes what `op` does, or why
/// NNAPI has none. An op on integers needs the quantization of its input.
llvm::Expected<ExplicitPool>
fromOp(PoolOpInterface op, std::optional<Quantization> quantization = {});
} // namespace nnapi

//===----------------------------------------------------------------------===//
// Arm Compute Library
//===----------------------------------------------------------------------===//

namespace acl {
/// `Neon` stands for the kernels that the library chooses on AArch64.
enum class Backend { Neon, OpenCL };
enum class PoolingType { Max, Avg, L2 };
enum class DimensionRoundingType { Floor, Ceil };

struct Size2D {
  int64_t width = 0, height = 0;
};

struct PadStrideInfo {
  int64_t strideX = 1, strideY = 1;
  int64_t padLeft = 0, padRight = 0, padTop = 0, padBottom = 0;
  DimensionRoundingType round = DimensionRoundingType::Floor;
};

struct PoolingLayerInfo {
  PoolingType poolType = PoolingType::Max;
  Size2D poolSize;
  Format dataLayout = Format::NCHW;
  PadStrideInfo padStrideInfo;
  bool excludePadding = false;
  bool isGlobalPooling = false;
  bool fpMixedPrecision = false;
  bool useInfAsLimit = true;
  bool useKernelIndices = false;
};

/// `NEPoolingLayer` or `CLPoolingLayer`. QASYMM8 is `ui8`, QASYMM8_SIGNED is
/// `i8` and U32 is `ui32`.
struct PoolingLayer {
  PoolingLayerInfo poolInfo;
  Backend backend = Backend::Neon;
  bool hasIndices = false;
  Quantizations quantization;
  /// The types that the caller expects. Each is checked unless it is null.
  RankedTensorType dstType, indicesType;
};

llvm::Expected<Plan> getPlan(RankedTensorType, const PoolingLayer &);
} // namespace acl

//===----------------------------------------------------------------------===//
// MindSpore Lite and OpenHarmony NNRt
//===----------------------------------------------------------------------===//

namespace mindspore {
enum class Primitive { MaxPoolFusion, AvgPoolFusion };
enum class PadMode { Pad, Same, Valid };
enum class RoundMode { Floor, Ceil };
enum class ActivationType { NoActivation = 0, Relu = 1, Relu6 = 3 };

struct PoolFusion {
  Primitive primitive = Primitive::MaxPoolFusion;
  /// Height, width. Empty strides are 1.
  Sizes kernelSize, strides;
  /// Top, bottom, left, right; or empty.
  Sizes pad;
  PadMode padMode = PadMode::Pad;
  RoundMode roundMode = RoundMode::Floor;
  Format format = Format::NCHW;
  bool global = false;
  ActivationType activationType = ActivationType::NoActivation;
  Quantizations quantization;
};

llvm::Expected<Plan> getPlan(RankedTensorType, const PoolFusion &);
} // namespace mindspore

namespace nnrt {
enum class OperationType { MaxPool, AvgPool };
enum class PadMode { Same, Valid };
using RoundMode = mindspore::RoundMode;
enum class FuseType { None, Relu, Relu6 };

/// `OH_NN_OPS_MAX_POOL` or `OH_NN_OPS_AVG_POOL`.
struct Pool {
  OperationType operation = OperationType::MaxPool;
  /// Height, width.
  Sizes kernelSize, strides;
  /// A mode, or else the pads: top, bottom, left, right.
  std::optional<PadMode> padMode;
  Sizes padList;
  RoundMode roundMode = RoundMode::Floor;
  bool global = false;
  FuseType activationType = FuseType::None;
  Format format = Format::NHWC;
  Quantizations quantization;
};

llvm::Expected<Plan> getPlan(RankedTensorType, const Pool &);
} // namespace nnrt

//===----------------------------------------------------------------------===//
// PaddlePaddle
//===----------------------------------------------------------------------===//

namespace paddle {
/// `CUDA` stands for Paddle's own kernels, not cuDNN's.
enum class Backend { CPU, CUDA };
enum class PoolingType { Max, Avg };
enum class PaddingAlgorithm { Explicit, Same, Valid };

/// `pool2d`, or as `Pool{3}`, `pool3d`.
struct Pool {
  unsigned spatialRank = 2;
  /// The output size if `adaptive`.
  Sizes kernelSize = {};
  Sizes strides = Sizes(spatialRank, 1);
  /// One for each axis, or two: before and after.
  Sizes paddings = Sizes(spatialRank, 0);
  bool ceilMode = false;
  bool exclusive = true;
  Format dataFormat = Format::NCHW;
  PoolingType poolingType = PoolingType::Max;
  bool globalPooling = false;
  bool adaptive = false;
  PaddingAlgorithm paddingAlgorithm = PaddingAlgorithm::Explicit;
  Backend backend = Backend::CPU;
};

/// `lp_pool2d`, with the pooling type "lp" whatever `poolingType` holds.
struct LpPool : Pool {
  float normType = 0;
};

/// `max_pool2d_with_index`, or with a rank of 3, `max_pool3d_with_index`.
struct MaxPoolWithIndex {
  unsigned spatialRank = 2;
  /// The output size if `adaptive`.
  Sizes kernelSize = {};
  Sizes strides = Sizes(spatialRank, 1);
  Sizes paddings = Sizes(spatialRank, 0);
  bool globalPooling = false;
  bool adaptive = false;
  bool ceilMode = false;
  Backend backend = Backend::CPU;
  Sizes dilations = Sizes(spatialRank, 1);
};

/// `fractional_max_pool2d`, or with a rank of 3, `fractional_max_pool3d`.
struct FractionalMaxPool {
  unsigned spatialRank = 2;
  Sizes outputSize = {};
  /// Zeros make the windows disjoint.
  Sizes kernelSize = Sizes(spatialRank, 0);
  /// For 0, Paddle draws a sample. Here the caller passes one to `build`.
  float randomU = 0;
  bool returnMask = true;
  Backend backend = Backend::CPU;
};

llvm::Expected<Plan> getPlan(RankedTensorType, const Pool &);
llvm::Expected<Plan> getPlan(RankedTensorType, const LpPool &);
llvm::Expected<Plan> getPlan(RankedTensorType, const MaxPoolWithIndex &);
llvm::Expected<Plan> getPlan(RankedTensorType, const FractionalMaxPool &);
} // namespace paddle

//===----------------------------------------------------------------------===//
// TensorFlow and TensorFlow Lite
//===----------------------------------------------------------------------===//

namespace tensorflow {
enum class Op { MaxPool, AvgPool, MaxPool3D, AvgPool3D };
enum class Padding { Same, Valid, Explicit };
enum class IndexType { Int32 = 3, Int64 = 9 };

/// Lists cover every dimension, in the order of `dataFormat`.
struct Pool {
  Op op = Op::MaxPool;
  Sizes ksize, strides;
  Padding padding = Padding::Valid;
  /// Before and after each dimension. Only `MaxPool` takes them.
  Sizes explicitPaddings;
  Format dataFormat = Format::NHWC;
};

struct MaxPoolWithArgmax {
  Sizes ksize, strides;
  Padding padding = Padding::Valid;
  IndexType targmax = IndexType::Int64;
  bool includeBatchInIndex = false;
};

llvm::Expected<Plan> getPlan(RankedTensorType, const Pool &);
llvm::Expected<Plan> getPlan(RankedTensorType, const MaxPoolWithArgmax &);
} // namespace tensorflow

namespace tflite {
/// NNAPI took over these codes.
using BuiltinOperator = nnapi::OperationCode;
enum class Padding { Same, Valid };
enum class ActivationFunctionType { None, Relu, ReluN1To1, Relu6 };

/// An operator and its `Pool2DOptions`.
struct Pool2D {
  BuiltinOperator builtinCode = BuiltinOperator::MaxPool2d;
  Padding padding = Padding::Same;
  int64_t strideW = 0, strideH = 0;
  int64_t filterWidth = 0, filterHeight = 0;
  ActivationFunctionType fusedActivationFunction = ActivationFunctionType::None;
  Quantizations quantization;
};

llvm::Expected<Plan> getPlan(RankedTensorType, const Pool2D &);
} // namespace tflite

} // namespace mlir::pooling::frameworks

#endif // POOLING_FRAMEWORKS_DESCRIPTORS_H
