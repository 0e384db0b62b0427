// RUN: pooling-opt %s --split-input-file --verify-diagnostics --pooling-codegen
// RUN: pooling-opt %s --split-input-file --verify-diagnostics --pooling-lower-tosa --pooling-codegen

func.func @wrong_rank(%x: tensor<8x16xf32>) -> tensor<7x16xf32> {
  // expected-error @below {{the schedule has 1 tile sizes for 2 dimensions}}
  %y = pooling.max %x axes [0] sliding<kernel = [2]> {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1]>}
      : tensor<8x16xf32> -> tensor<7x16xf32>
  return %y : tensor<7x16xf32>
}

// -----

func.func @not_converted(%x: tensor<1x4x4x2xi64>) -> tensor<1x2x2x2xi64> {
  // expected-error @below {{cannot take its schedule, because it has the element type i64}}
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>,
      pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 1, 1]>}
      : (tensor<1x4x4x2xi64>) -> tensor<1x2x2x2xi64>
  return %y : tensor<1x2x2x2xi64>
}
