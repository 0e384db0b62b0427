// RUN: pooling-opt %s --pooling-tile --pooling-vectorize-tiles --pooling-map-tiles --mlir-print-local-scope | FileCheck %s --implicit-check-not=linalg. --implicit-check-not=tensor.pad

// A thread loads one aligned vector, and the one element of its halo.
// CHECK-LABEL: @strided_row
// CHECK:       gpu.launch
// CHECK:         {{affine|memref}}.load
// CHECK:         vector.load {{.*}} {alignment = 16 : i64} : {{.*}} vector<4xf32>
// CHECK-NOT:     load
// CHECK:         vector.store {{.*}} {alignment = 8 : i64} : {{.*}} vector<2xf32>
func.func @strided_row(%x: tensor<1x4x64xf32>) -> tensor<1x4x32xf32> {
  %start = arith.constant 0xFF800000 : f32
  %padded = tensor.pad %x low[0, 0, 1] high[0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %start : f32
  } : tensor<1x4x64xf32> to tensor<1x4x65xf32>
  %window = tensor.empty() : tensor<3xf32>
  %empty = tensor.empty() : tensor<1x4x32xf32>
  %init = linalg.fill ins(%start : f32) outs(%empty : tensor<1x4x32xf32>) -> tensor<1x4x32xf32>
  %y = linalg.pooling_ncw_max {strides = dense<2> : tensor<1xi64>,
      pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 2], lanes = 2, unroll = 1, block = 64>}
      ins(%padded, %window : tensor<1x4x65xf32>, tensor<3xf32>) outs(%init : tensor<1x4x32xf32>) -> tensor<1x4x32xf32>
  return %y : tensor<1x4x32xf32>
}

// A team of two warps meets by shuffles, then in shared memory.
// CHECK-LABEL: @team
// CHECK:       gpu.launch {{.*}} workgroup
// CHECK-COUNT-5: gpu.shuffle xor
// CHECK-NOT:     gpu.shuffle
// CHECK:         gpu.barrier
func.func @team(%x: tensor<1x4x1024xf32>) -> tensor<1x4x1xf32> {
  %start = arith.constant 0.0 : f32
  %window = tensor.empty() : tensor<1024xf32>
  %empty = tensor.empty() : tensor<1x4x1xf32>
  %init = linalg.fill ins(%start : f32) outs(%empty : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  %y = linalg.pooling_ncw_sum {strides = dense<1> : tensor<1xi64>,
      pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1], lanes = 4, lanes_over = taps, block = 128, split = 64>}
      ins(%x, %window : tensor<1x4x1024xf32>, tensor<1024xf32>) outs(%init : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return %y : tensor<1x4x1xf32>
}

// Four rows of odd length are whole vectors together.
// CHECK-LABEL: @copied_planes
// CHECK:       gpu.launch
// CHECK:         vector.load {{.*}} : memref<280xf32>, vector<4xf32>
// CHECK:         gpu.barrier
// CHECK-NOT:     memref<280xf32>
// CHECK:         gpu.barrier
// CHECK:         vector.store {{.*}} : memref<280xf32>, vector<4xf32>
func.func @copied_planes(%x: tensor<1x8x35xf32>) -> tensor<1x8x35xf32> {
  %start = arith.constant 0xFF800000 : f32
  %padded = tensor.pad %x low[0, 0, 1] high[0, 0, 1] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %start : f32
  } : tensor<1x8x35xf32> to tensor<1x8x37xf32>
  %window = tensor.empty() : tensor<3xf32>
  %empty = tensor.empty() : tensor<1x8x35xf32>
  %init = linalg.fill ins(%start : f32) outs(%empty : tensor<1x8x35xf32>) -> tensor<1x8x35xf32>
  %y = linalg.pooling_ncw_max {strides = dense<1> : tensor<1xi64>,
      pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1], unroll = 1, block = 32, box = [1, 4, 35], copy_planes = true>}
      ins(%padded, %window : tensor<1x8x37xf32>, tensor<3xf32>) outs(%init : tensor<1x8x35xf32>) -> tensor<1x8x35xf32>
  return %y : tensor<1x8x35xf32>
}

// The threads of a block share each sweep, and a barrier separates the two.
// CHECK-LABEL: @two_sweeps
// CHECK:       gpu.launch {{.*}} workgroup(%{{.*}} : memref<1x10x8x4xf32, #gpu.address_space<workgroup>>)
// CHECK:         scf.for %{{.*}} = %{{.*}} to %c10{{.*}} step %c32
// CHECK:           vector.store {{.*}}workgroup
// CHECK:         gpu.barrier
// CHECK:         scf.for %{{.*}} = %{{.*}} to %c8{{.*}} step %c32
// CHECK:           vector.load {{.*}}workgroup
// CHECK-NOT:     gpu.barrier
func.func @two_sweeps(%x: tensor<2x10x10x4xf32>, %window: tensor<3x3xf32>, %init: tensor<2x8x8x4xf32>) -> tensor<2x8x8x4xf32> {
  %y = linalg.pooling_nhwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cuda,
      tile = [1, 8, 8, 4], lanes = 4, unroll = 1, block = 32, box = [1, 1, 1, 1], two_passes = true>}
      ins(%x, %window : tensor<2x10x10x4xf32>, tensor<3x3xf32>) outs(%init : tensor<2x8x8x4xf32>) -> tensor<2x8x8x4xf32>
  return %y : tensor<2x8x8x4xf32>
}
