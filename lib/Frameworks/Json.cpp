//===- Json.cpp - Descriptors as JSON, for other languages ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Frameworks/Json.h"

#include "Planner.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

using llvm::Expected;
namespace json = llvm::json;

Expected<RankedTensorType> frameworks::parseTensorType(MLIRContext *context,
                                                       StringRef text) {
  ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
  if (auto type = dyn_cast_or_null<RankedTensorType>(parseType(text, context)))
    return type;
  return llvm::createStringError("'" + text + "' is no ranked tensor type");
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

static bool convert(const json::Value &value, bool &result) {
  result = value.getAsBoolean().value_or(false);
  return value.getAsBoolean().has_value();
}

static bool convert(const json::Value &value, int64_t &result) {
  result = value.getAsInteger().value_or(0);
  return value.getAsInteger().has_value();
}

/// JSON has no number for an infinity, so a string such as "inf" will do.
static bool convert(const json::Value &value, float &result) {
  if (std::optional<StringRef> text = value.getAsString())
    return llvm::to_float(*text, result);
  result = static_cast<float>(value.getAsNumber().value_or(0));
  return value.getAsNumber().has_value();
}

static bool convert(const json::Value &value, Sizes &result) {
  const json::Array *list = value.getAsArray();
  result.clear();
  return list && llvm::all_of(*list, [&](const json::Value &entry) {
           return convert(entry, result.emplace_back());
         });
}

template <typename First, typename Second>
static bool convertPair(const json::Value &value, First &first,
                        Second &second) {
  const json::Array *list = value.getAsArray();
  return list && list->size() == 2 && convert(list->front(), first) &&
         convert(list->back(), second);
}

namespace {
/// A framework's name for an enumerator.
struct Choice {
  template <typename Enum>
  Choice(StringRef name, Enum value)
      : name(name), code(llvm::to_underlying(value)) {}

  StringRef name;
  int code;
};

/// Moves the members of a JSON object into a descriptor.
class Reader : public Requirements {
public:
  Reader(StringRef builder, RankedTensorType input, json::Object &members)
      : Requirements(builder), input(input), members(members) {}

  void read(StringRef name, bool &field) { readPlain(name, "a bool", field); }
  void read(StringRef name, int64_t &field) {
    readPlain(name, "an integer", field);
  }
  void read(StringRef name, float &field) {
    readPlain(name, "a number", field);
  }
  void read(StringRef name, Sizes &field) {
    readPlain(name, "a list of integers", field);
  }
  void read(StringRef name, acl::Size2D &field) {
    take(name, "[width, height]", [&](const json::Value &value) {
      return convertPair(value, field.width, field.height);
    });
  }
  void read(StringRef name, std::optional<Quantization> &field) {
    take(name, "[scale, zero point]", [&](const json::Value &value) {
      field.emplace();
      return convertPair(value, field->scale, field->zeroPoint);
    });
  }
  void read(StringRef name, RankedTensorType &field) {
    take(name, "a ranked tensor type", [&](const json::Value &value) {
      field =
          expectedToOptional(parseTensorType(input.getContext(),
                                             value.getAsString().value_or("")))
              .value_or(nullptr);
      return static_cast<bool>(field);
    });
  }
  void read(Quantizations &field) {
    read("input_quantization", field.input);
    read("output_quantization", field.output);
  }
  void readFormat(StringRef name, Format &field, unsigned spatialRank = 2) {
    readName(name, field,
             {{spatialRank == 2 ? "NCHW" : "NCDHW", Format::NCHW},
              {spatialRank == 2 ? "NHWC" : "NDHWC", Format::NHWC}});
  }

  /// Reads an enumerator that the framework knows only by name.
  template <typename Enum>
  void readName(StringRef name, Enum &field, ArrayRef<Choice> choices) {
    if (std::optional<int> code = choose(name, choices, /*hasCodes=*/false))
      field = static_cast<Enum>(*code);
  }
  /// Reads an enumerator by its name or its numeric code.
  template <typename Enum>
  void readCode(StringRef name, Enum &field, ArrayRef<Choice> choices) {
    if (std::optional<int> code = choose(name, choices, /*hasCodes=*/true))
      field = static_cast<Enum>(*code);
  }
  std::optional<int> choose(StringRef name, ArrayRef<Choice> choices,
                            bool hasCodes);

  template <typename Descriptor>
  Expected<Plan> finish(const Descriptor &descriptor) {
    if (!members.empty())
      require(false, "has no parameter '{0}'", members.begin()->first.str());
    if (!isValid())
      return getError();
    return getPlan(input, descriptor);
  }

private:
  void take(StringRef name, StringRef expected,
            function_ref<bool(const json::Value &)> accept);
  template <typename T>
  void readPlain(StringRef name, StringRef expected, T &field) {
    take(name, expected,
         [&](const json::Value &value) { return convert(value, field); });
  }

  RankedTensorType input;
  json::Object &members;
};
} // namespace

void Reader::take(StringRef name, StringRef expected,
                  function_ref<bool(const json::Value &)> accept) {
  if (const json::Value *value = members.get(name))
    require(value->getAsNull() || accept(*value), "{0} must be {1}, but is {2}",
            name, expected, *value);
  members.erase(name);
}

std::optional<int> Reader::choose(StringRef name, ArrayRef<Choice> choices,
                                  bool hasCodes) {
  SmallVector<std::string> names;
  for (const Choice &choice : choices)
    names.push_back(
        hasCodes ? llvm::formatv("{0} ({1})", choice.name, choice.code).str()
                 : choice.name.str());
  std::optional<int> code;
  take(name, "one of " + llvm::join(names, ", "),
       [&](const json::Value &value) {
         for (const Choice &choice : choices)
           if (value.getAsString() == choice.name ||
               (hasCodes && value.getAsInteger() == choice.code))
             code = choice.code;
         return code.has_value();
       });
  return code;
}

//===----------------------------------------------------------------------===//
// Descriptors
//===----------------------------------------------------------------------===//

static Expected<Plan> readCann(Reader &reader) {
  using cann::IndicesType;
  cann::MaxPool3dWithArgmax pool;
  reader.read("kernelSize", pool.kernelSize);
  reader.read("stride", pool.stride);
  reader.read("padding", pool.padding);
  reader.read("dilation", pool.dilation);
  reader.read("ceilMode", pool.ceilMode);
  reader.readCode(
      "indicesType", pool.indicesType,
      {{"INT32", IndicesType::Int32}, {"INT64", IndicesType::Int64}});
  reader.readFormat("format", pool.format, 3);
  return reader.finish(pool);
}

static Expected<Plan> readMnn(Reader &reader) {
  using namespace mnn;
  Pool pool;
  reader.read("padX", pool.padX);
  reader.read("padY", pool.padY);
  reader.read("isGlobal", pool.isGlobal);
  reader.read("kernelX", pool.kernelX);
  reader.read("kernelY", pool.kernelY);
  reader.read("strideX", pool.strideX);
  reader.read("strideY", pool.strideY);
  reader.readCode(
      "type", pool.type,
      {{"MAXPOOL", PoolType::MaxPool}, {"AVEPOOL", PoolType::AvePool}});
  reader.readCode("padType", pool.padType,
                  {{"CAFFE", PoolPadType::Caffe},
                   {"VALID", PoolPadType::Valid},
                   {"SAME", PoolPadType::Same}});
  reader.read("ceilModel", pool.ceilModel);
  reader.read("pads", pool.pads);
  reader.readCode("countType", pool.countType,
                  {{"DEFAULT", AvgPoolCountType::Default},
                   {"INCLUDE_PADDING", AvgPoolCountType::IncludePadding},
                   {"EXCLUDE_PADDING", AvgPoolCountType::ExcludePadding}});
  reader.readFormat("format", pool.format);
  return reader.finish(pool);
}

static void readOperation(Reader &reader, StringRef name,
                          nnapi::OperationCode &field) {
  using nnapi::OperationCode;
  reader.readCode(name, field,
                  {{"AVERAGE_POOL_2D", OperationCode::AveragePool2d},
                   {"L2_POOL_2D", OperationCode::L2Pool2d},
                   {"MAX_POOL_2D", OperationCode::MaxPool2d}});
}

template <typename Form>
static Expected<Plan> finishNnapi(Reader &reader, Form &pool) {
  using nnapi::FuseCode;
  readOperation(reader, "operation", pool.operation);
  reader.read("stride_width", pool.strideWidth);
  reader.read("stride_height", pool.strideHeight);
  reader.read("filter_width", pool.filterWidth);
  reader.read("filter_height", pool.filterHeight);
  reader.readCode("fuse_code", pool.fuseCode,
                  {{"NONE", FuseCode::None},
                   {"RELU", FuseCode::Relu},
                   {"RELU1", FuseCode::Relu1},
                   {"RELU6", FuseCode::Relu6}});
  reader.read("use_nchw", pool.useNchw);
  reader.read(pool.quantization);
  return reader.finish(pool);
}

static Expected<Plan> readNnapiExplicit(Reader &reader) {
  nnapi::ExplicitPool pool;
  reader.read("padding_left", pool.paddingLeft);
  reader.read("padding_right", pool.paddingRight);
  reader.read("padding_top", pool.paddingTop);
  reader.read("padding_bottom", pool.paddingBottom);
  return finishNnapi(reader, pool);
}

static Expected<Plan> readNnapiImplicit(Reader &reader) {
  using nnapi::PaddingCode;
  nnapi::ImplicitPool pool;
  reader.readCode("padding_scheme", pool.paddingScheme,
                  {{"SAME", PaddingCode::Same}, {"VALID", PaddingCode::Valid}});
  return finishNnapi(reader, pool);
}

static Expected<Plan> readAcl(Reader &reader) {
  using namespace acl;
  PoolingLayer layer;
  PoolingLayerInfo &info = layer.poolInfo;
  PadStrideInfo &steps = info.padStrideInfo;
  reader.readName("pool_type", info.poolType,
                  {{"MAX", PoolingType::Max},
                   {"AVG", PoolingType::Avg},
                   {"L2", PoolingType::L2}});
  reader.read("pool_size", info.poolSize);
  reader.readFormat("data_layout", info.dataLayout);
  reader.read("stride_x", steps.strideX);
  reader.read("stride_y", steps.strideY);
  reader.read("pad_left", steps.padLeft);
  reader.read("pad_right", steps.padRight);
  reader.read("pad_top", steps.padTop);
  reader.read("pad_bottom", steps.padBottom);
  reader.readName("round", steps.round,
                  {{"FLOOR", DimensionRoundingType::Floor},
                   {"CEIL", DimensionRoundingType::Ceil}});
  reader.read("exclude_padding", info.excludePadding);
  reader.read("is_global_pooling", info.isGlobalPooling);
  reader.read("fp_mixed_precision", info.fpMixedPrecision);
  reader.read("use_inf_as_limit", info.useInfAsLimit);
  reader.read("use_kernel_indices", info.useKernelIndices);
  reader.readName("backend", layer.backend,
                  {{"NEON", Backend::Neon}, {"OPENCL", Backend::OpenCL}});
  reader.read("has_indices", layer.hasIndices);
  reader.read(layer.quantization);
  reader.read("dst", layer.dstType);
  reader.read("indices", layer.indicesType);
  return reader.finish(layer);
}

static void readRoundMode(Reader &reader, StringRef name,
                          mindspore::RoundMode &field) {
  using mindspore::RoundMode;
  reader.readCode(name, field,
                  {{"FLOOR", RoundMode::Floor}, {"CEIL", RoundMode::Ceil}});
}

template <mindspore::Primitive Kind>
static Expected<Plan> readMindSpore(Reader &reader) {
  using namespace mindspore;
  PoolFusion pool;
  pool.primitive = Kind;
  reader.read("kernel_size", pool.kernelSize);
  reader.read("strides", pool.strides);
  reader.read("pad", pool.pad);
  reader.readCode("pad_mode", pool.padMode,
                  {{"PAD", PadMode::Pad},
                   {"SAME", PadMode::Same},
                   {"VALID", PadMode::Valid}});
  readRoundMode(reader, "round_mode", pool.roundMode);
  reader.readFormat("format", pool.format);
  reader.read("global", pool.global);
  reader.readCode("activation_type", pool.activationType,
                  {{"NO_ACTIVATION", ActivationType::NoActivation},
                   {"RELU", ActivationType::Relu},
                   {"RELU6", ActivationType::Relu6}});
  reader.read(pool.quantization);
  return reader.finish(pool);
}

template <nnrt::OperationType Kind>
static Expected<Plan> readNnrt(Reader &reader) {
  using namespace nnrt;
  Pool pool;
  pool.operation = Kind;
  reader.read("kernelSize", pool.kernelSize);
  reader.read("strides", pool.strides);
  if (std::optional<int> code = reader.choose(
          "padMode", {{"SAME", PadMode::Same}, {"VALID", PadMode::Valid}},
          /*hasCodes=*/true))
    pool.padMode = static_cast<PadMode>(*code);
  reader.read("padList", pool.padList);
  readRoundMode(reader, "roundMode", pool.roundMode);
  reader.read("global", pool.global);
  reader.readCode("activationType", pool.activationType,
                  {{"NONE", FuseType::None},
                   {"RELU", FuseType::Relu},
                   {"RELU6", FuseType::Relu6}});
  reader.readFormat("format", pool.format);
  reader.read(pool.quantization);
  return reader.finish(pool);
}

template <typename Descriptor>
static Expected<Plan> finishPaddle(Reader &reader, Descriptor &pool) {
  using paddle::Backend;
  reader.read("kernel_size", pool.kernelSize);
  reader.readName("backend", pool.backend,
                  {{"CPU", Backend::CPU}, {"CUDA", Backend::CUDA}});
  return reader.finish(pool);
}

template <typename Descriptor>
static void readPaddleWindow(Reader &reader, Descriptor &pool) {
  reader.read("strides", pool.strides);
  reader.read("paddings", pool.paddings);
  reader.read("ceil_mode", pool.ceilMode);
  reader.read("global_pooling", pool.globalPooling);
  reader.read("adaptive", pool.adaptive);
}

static void readPaddleOptions(Reader &reader, paddle::Pool &pool) {
  using paddle::PaddingAlgorithm;
  readPaddleWindow(reader, pool);
  reader.read("exclusive", pool.exclusive);
  reader.readFormat("data_format", pool.dataFormat, pool.spatialRank);
  reader.readName("padding_algorithm", pool.paddingAlgorithm,
                  {{"EXPLICIT", PaddingAlgorithm::Explicit},
                   {"SAME", PaddingAlgorithm::Same},
                   {"VALID", PaddingAlgorithm::Valid}});
}

template <unsigned SpatialRank>
static Expected<Plan> readPaddlePool(Reader &reader) {
  using paddle::PoolingType;
  paddle::Pool pool{SpatialRank};
  readPaddleOptions(reader, pool);
  reader.readName("pooling_type", pool.poolingType,
                  {{"max", PoolingType::Max}, {"avg", PoolingType::Avg}});
  return finishPaddle(reader, pool);
}

static Expected<Plan> readPaddleLp(Reader &reader) {
  paddle::LpPool pool;
  readPaddleOptions(reader, pool);
  reader.readName("pooling_type", pool.poolingType,
                  {{"lp", pool.poolingType}, {"", pool.poolingType}});
  reader.read("norm_type", pool.normType);
  return finishPaddle(reader, pool);
}

template <unsigned SpatialRank>
static Expected<Plan> readPaddleWithIndex(Reader &reader) {
  paddle::MaxPoolWithIndex pool{SpatialRank};
  readPaddleWindow(reader, pool);
  reader.read("dilations", pool.dilations);
  return finishPaddle(reader, pool);
}

template <unsigned SpatialRank>
static Expected<Plan> readPaddleFractional(Reader &reader) {
  paddle::FractionalMaxPool pool{SpatialRank};
  reader.read("output_size", pool.outputSize);
  reader.read("random_u", pool.randomU);
  reader.read("return_mask", pool.returnMask);
  return finishPaddle(reader, pool);
}

template <typename Descriptor>
static void readTensorFlowWindow(Reader &reader, Descriptor &pool) {
  using tensorflow::Padding;
  reader.read("ksize", pool.ksize);
  reader.read("strides", pool.strides);
  reader.readName("padding", pool.padding,
                  {{"SAME", Padding::Same},
                   {"VALID", Padding::Valid},
                   {"EXPLICIT", Padding::Explicit}});
}

template <tensorflow::Op Kind, unsigned SpatialRank>
static Expected<Plan> readTensorFlowPool(Reader &reader) {
  tensorflow::Pool pool;
  pool.op = Kind;
  readTensorFlowWindow(reader, pool);
  reader.read("explicit_paddings", pool.explicitPaddings);
  reader.readFormat("data_format", pool.dataFormat, SpatialRank);
  return reader.finish(pool);
}

static Expected<Plan> readTensorFlowArgmax(Reader &reader) {
  using tensorflow::IndexType;
  tensorflow::MaxPoolWithArgmax pool;
  readTensorFlowWindow(reader, pool);
  reader.readCode("Targmax", pool.targmax,
                  {{"int32", IndexType::Int32}, {"int64", IndexType::Int64}});
  reader.read("include_batch_in_index", pool.includeBatchInIndex);
  return reader.finish(pool);
}

static Expected<Plan> readTfLite(Reader &reader) {
  using tflite::Padding;
  using Function = tflite::ActivationFunctionType;
  tflite::Pool2D pool;
  readOperation(reader, "builtin_code", pool.builtinCode);
  reader.readCode("padding", pool.padding,
                  {{"SAME", Padding::Same}, {"VALID", Padding::Valid}});
  reader.read("stride_w", pool.strideW);
  reader.read("stride_h", pool.strideH);
  reader.read("filter_width", pool.filterWidth);
  reader.read("filter_height", pool.filterHeight);
  reader.readCode("fused_activation_function", pool.fusedActivationFunction,
                  {{"NONE", Function::None},
                   {"RELU", Function::Relu},
                   {"RELU_N1_TO_1", Function::ReluN1To1},
                   {"RELU6", Function::Relu6}});
  reader.read(pool.quantization);
  return reader.finish(pool);
}

using ReadDescriptor = Expected<Plan> (*)(Reader &);

static constexpr std::pair<StringRef, ReadDescriptor> kBuilders[] = {
    {"acl.pooling_layer", readAcl},
    {"cann.max_pool3d_with_argmax", readCann},
    {"mindspore.avg_pool_fusion",
     readMindSpore<mindspore::Primitive::AvgPoolFusion>},
    {"mindspore.max_pool_fusion",
     readMindSpore<mindspore::Primitive::MaxPoolFusion>},
    {"mnn.pool", readMnn},
    {"nnapi.explicit_pool", readNnapiExplicit},
    {"nnapi.implicit_pool", readNnapiImplicit},
    {"nnrt.avg_pool", readNnrt<nnrt::OperationType::AvgPool>},
    {"nnrt.max_pool", readNnrt<nnrt::OperationType::MaxPool>},
    {"paddle.fractional_max_pool2d", readPaddleFractional<2>},
    {"paddle.fractional_max_pool3d", readPaddleFractional<3>},
    {"paddle.lp_pool2d", readPaddleLp},
    {"paddle.max_pool2d_with_index", readPaddleWithIndex<2>},
    {"paddle.max_pool3d_with_index", readPaddleWithIndex<3>},
    {"paddle.pool2d", readPaddlePool<2>},
    {"paddle.pool3d", readPaddlePool<3>},
    {"tensorflow.avg_pool", readTensorFlowPool<tensorflow::Op::AvgPool, 2>},
    {"tensorflow.avg_pool3d", readTensorFlowPool<tensorflow::Op::AvgPool3D, 3>},
    {"tensorflow.max_pool", readTensorFlowPool<tensorflow::Op::MaxPool, 2>},
    {"tensorflow.max_pool3d", readTensorFlowPool<tensorflow::Op::MaxPool3D, 3>},
    {"tensorflow.max_pool_with_argmax", readTensorFlowArgmax},
    {"tflite.pool2d", readTfLite},
};

Expected<Plan> frameworks::getPlanFromJson(StringRef builder,
                                           RankedTensorType input,
                                           StringRef parameters) {
  const auto *entry = llvm::find_if(
      kBuilders, [&](const auto &entry) { return entry.first == builder; });
  if (entry == std::end(kBuilders))
    return llvm::createStringError("there is no builder '" + builder + "'");
  Expected<json::Value> value = json::parse(parameters);
  if (!value)
    return llvm::createStringError(builder + ": the parameters are no JSON: " +
                                   toString(value.takeError()));
  if (!value->getAsObject())
    return llvm::createStringError(builder +
                                   ": the parameters must be a JSON object");
  Reader reader(builder, input, *value->getAsObject());
  return entry->second(reader);
}
