// RUN: pooling-opt %s --pooling-choose-schedule --split-input-file --verify-diagnostics --mlir-print-local-scope | FileCheck %s

// CHECK: linalg.generic {{.*}}schedule<cpu, tile = [1, 5, 2], lanes = 2>
func.func @kept(%x: tensor<1x14x6xf32>, %window: tensor<3xf32>, %init: tensor<1x12x6xf32>) -> tensor<1x12x6xf32> {
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 5, 2], lanes = 2>}
      ins(%x, %window : tensor<1x14x6xf32>, tensor<3xf32>) outs(%init : tensor<1x12x6xf32>) -> tensor<1x12x6xf32>
  return %y : tensor<1x12x6xf32>
}

// -----

func.func @no_schedule(%x: tensor<1x14x6xf32>, %window: tensor<3xf32>, %init: tensor<1x12x6xf32>) -> tensor<1x12x6xf32> {
  // expected-error @below {{the schedule must be a #pooling_codegen.schedule, but is 4 : i64}}
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = 4}
      ins(%x, %window : tensor<1x14x6xf32>, tensor<3xf32>) outs(%init : tensor<1x12x6xf32>) -> tensor<1x12x6xf32>
  return %y : tensor<1x12x6xf32>
}

// -----

func.func @rank(%x: tensor<1x14x6xf32>, %window: tensor<3xf32>, %init: tensor<1x12x6xf32>) -> tensor<1x12x6xf32> {
  // expected-error @below {{the schedule has 2 tile sizes for 3 dimensions}}
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1]>}
      ins(%x, %window : tensor<1x14x6xf32>, tensor<3xf32>) outs(%init : tensor<1x12x6xf32>) -> tensor<1x12x6xf32>
  return %y : tensor<1x12x6xf32>
}

// -----

func.func @partial_vector(%x: tensor<1x14x6xf32>, %window: tensor<3xf32>, %init: tensor<1x12x6xf32>) -> tensor<1x12x6xf32> {
  // expected-error @below {{the schedule has a tile of 6 along dimension 2, which is no multiple of its 4 lanes}}
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 6], lanes = 4>}
      ins(%x, %window : tensor<1x14x6xf32>, tensor<3xf32>) outs(%init : tensor<1x12x6xf32>) -> tensor<1x12x6xf32>
  return %y : tensor<1x12x6xf32>
}

// -----

func.func @box_along_rows(%x: tensor<1x9x66x8xf32>, %window: tensor<3x3xf32>, %init: tensor<1x7x64x8xf32>) -> tensor<1x7x64x8xf32> {
  // expected-error @below {{the schedule has several tiles in a box along dimension 2, which its second sweep does not reduce}}
  %y = linalg.pooling_nhwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 1, 1], box = [1, 2, 2, 1], two_passes = true>}
      ins(%x, %window : tensor<1x9x66x8xf32>, tensor<3x3xf32>) outs(%init : tensor<1x7x64x8xf32>) -> tensor<1x7x64x8xf32>
  return %y : tensor<1x7x64x8xf32>
}

// -----

func.func @deep_stack(%x: tensor<1x900x66x8xf32>, %window: tensor<3x3xf32>, %init: tensor<1x898x64x8xf32>) -> tensor<1x898x64x8xf32> {
  // expected-error @below {{the schedule needs more than 131072 bytes of stack}}
  %y = linalg.pooling_nhwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 8, 8, 8], lanes = 8, box = [1, 99, 1, 1], two_passes = true>}
      ins(%x, %window : tensor<1x900x66x8xf32>, tensor<3x3xf32>) outs(%init : tensor<1x898x64x8xf32>) -> tensor<1x898x64x8xf32>
  return %y : tensor<1x898x64x8xf32>
}

// -----

module attributes {pooling_codegen.target = #pooling_codegen.target<gpu, vector_bits = 128, registers = 255, scratch_bytes = 49152, subgroup = 32>} {
func.func @misaligned(%x: tensor<1x14x6xf32>, %window: tensor<3xf32>, %init: tensor<1x12x6xf32>) -> tensor<1x12x6xf32> {
  // expected-error @below {{the schedule has 4 lanes, which must divide the outputs along dimension 2 to be aligned}}
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 4], lanes = 4, block = 32>}
      ins(%x, %window : tensor<1x14x6xf32>, tensor<3xf32>) outs(%init : tensor<1x12x6xf32>) -> tensor<1x12x6xf32>
  return %y : tensor<1x12x6xf32>
}
}

// -----

module attributes {pooling_codegen.target = #pooling_codegen.target<gpu, vector_bits = 128, registers = 255, scratch_bytes = 49152, subgroup = 64>} {
func.func @partial_subgroup(%x: tensor<1x14x6xf32>, %window: tensor<3xf32>, %init: tensor<1x12x6xf32>) -> tensor<1x12x6xf32> {
  // expected-error @below {{the schedule has a block of 32 threads, but the target needs a multiple of 64 up to 1024}}
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1], block = 32>}
      ins(%x, %window : tensor<1x14x6xf32>, tensor<3xf32>) outs(%init : tensor<1x12x6xf32>) -> tensor<1x12x6xf32>
  return %y : tensor<1x12x6xf32>
}
}

// -----

func.func @strided_taps(%x: tensor<1x14x6xf32>, %window: tensor<3xf32>, %init: tensor<1x12x6xf32>) -> tensor<1x12x6xf32> {
  // expected-error @below {{the schedule has lanes over taps that are not contiguous}}
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 1], lanes = 2, lanes_over = taps>}
      ins(%x, %window : tensor<1x14x6xf32>, tensor<3xf32>) outs(%init : tensor<1x12x6xf32>) -> tensor<1x12x6xf32>
  return %y : tensor<1x12x6xf32>
}

// -----

func.func @sum(%x: tensor<1x14x6xf32>, %window: tensor<3xf32>, %init: tensor<1x12x6xf32>) -> tensor<1x12x6xf32> {
  // expected-error @below {{the schedule defers NaNs, which needs an unrolled sliding maximumf or minimumf}}
  %y = linalg.pooling_nwc_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 1], unroll = 1, defer_nan = true>}
      ins(%x, %window : tensor<1x14x6xf32>, tensor<3xf32>) outs(%init : tensor<1x12x6xf32>) -> tensor<1x12x6xf32>
  return %y : tensor<1x12x6xf32>
}

// -----

func.func @other_target(%x: tensor<1x14x6xf32>, %window: tensor<3xf32>, %init: tensor<1x12x6xf32>) -> tensor<1x12x6xf32> {
  // expected-error @below {{the schedule is for cuda, but the target is cpu}}
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1], block = 32>}
      ins(%x, %window : tensor<1x14x6xf32>, tensor<3xf32>) outs(%init : tensor<1x12x6xf32>) -> tensor<1x12x6xf32>
  return %y : tensor<1x12x6xf32>
}
