//===- acl_runner.cpp - Runs one NEPoolingLayer ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// Takes the numbers that test_acl.py lists as arguments and the input's bytes
// on stdin. Writes the rank-4 output shape as int32, the output and any
// indices, or nothing if the library refuses the layer.
//
//===----------------------------------------------------------------------===//

#include "arm_compute/core/utils/misc/ShapeCalculator.h"
#include "arm_compute/runtime/NEON/functions/NEPoolingLayer.h"
#include "arm_compute/runtime/Scheduler.h"
#include "arm_compute/runtime/Tensor.h"

#include <cstdio>
#include <cstdlib>

using namespace arm_compute;

int main(int, char **argv) {
  auto real = [&] { return std::strtof(*++argv, nullptr); };
  auto next = [&] { return static_cast<int>(real()); };
  auto size = [&] { return static_cast<unsigned>(real()); };
  const DataType types[] = {DataType::F32, DataType::F16, DataType::QASYMM8,
                            DataType::QASYMM8_SIGNED};
  DataType type = types[next()];
  TensorShape shape{size(), size(), size(), size()};
  QuantizationInfo quantization{real(), next()};

  PoolingLayerInfo info;
  info.pool_type = static_cast<PoolingType>(next());
  info.pool_size = Size2D{size(), size()};
  info.data_layout = next() ? DataLayout::NHWC : DataLayout::NCHW;
  info.pad_stride_info =
      PadStrideInfo{size(),
                    size(),
                    size(),
                    size(),
                    size(),
                    size(),
                    static_cast<DimensionRoundingType>(next())};
  info.exclude_padding = next();
  info.is_global_pooling = next();
  info.fp_mixed_precision = next();
  info.use_inf_as_limit = next();
  info.use_kernel_indices = next();
  bool hasIndices = next();

  TensorInfo source(shape, 1, type, quantization);
  source.set_data_layout(info.data_layout);
  TensorInfo result = source;
  result.set_tensor_shape(
      misc::shape_calculator::compute_pool_shape(source, info));
  TensorInfo positions = result;
  positions.set_data_type(DataType::U32);
  if (!NEPoolingLayer::validate(&source, &result, info,
                                hasIndices ? &positions : nullptr))
    return 0;

  Tensor x, y, indices;
  x.allocator()->init(source);
  y.allocator()->init(result);
  indices.allocator()->init(positions);
  Scheduler::set(Scheduler::Type::ST);
  NEPoolingLayer layer;
  layer.configure(&x, &y, info, hasIndices ? &indices : nullptr);
  for (Tensor *tensor : {&x, &y, &indices})
    tensor->allocator()->allocate();
  std::fread(x.buffer(), 1, source.total_size(), stdin);
  layer.run();

  for (int dim = 3; dim >= 0; --dim) {
    int32_t extent = result.dimension(dim);
    std::fwrite(&extent, sizeof extent, 1, stdout);
  }
  std::fwrite(y.buffer(), 1, result.total_size(), stdout);
  if (hasIndices)
    std::fwrite(indices.buffer(), 1, positions.total_size(), stdout);
}
