// RUN: pooling-opt %s --pooling-tile --mlir-print-local-scope | FileCheck %s --implicit-check-not=vector. --implicit-check-not=gpu.launch

// Each subgroup lies at one position, so it takes one side of the branch.
// CHECK-LABEL: @interior
// CHECK:       affine.parallel (%{{.*}}, %{{.*}}) = (0, 0) to (16, 32)
// CHECK-NEXT:    affine.if
// CHECK-NEXT:      tile {{.*}} interior [1]
// CHECK-NEXT:    } else {
// CHECK-NEXT:      tile
// CHECK:       #pooling_codegen.mapping<threads, block = 64>
func.func @interior(%x: tensor<1x16x128xf32>, %window: tensor<3xf32>, %out: tensor<1x16x128xf32>) -> tensor<1x16x128xf32> {
  %start = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index):
    tensor.yield %start : f32
  } : tensor<1x16x128xf32> to tensor<1x18x128xf32>
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x16x128xf32>) -> tensor<1x16x128xf32>
  %y = linalg.pooling_nwc_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 4], lanes = 4, unroll = 1, block = 64>}
      ins(%padded, %window : tensor<1x18x128xf32>, tensor<3xf32>) outs(%init : tensor<1x16x128xf32>) -> tensor<1x16x128xf32>
  return %y : tensor<1x16x128xf32>
}

// With few channels a subgroup would diverge, so all tiles keep their guards.
// CHECK-LABEL: @divergent
// CHECK-NOT:   affine.if
// CHECK:       #pooling_codegen.mapping<threads
func.func @divergent(%x: tensor<1x16x8xf32>, %window: tensor<3xf32>, %out: tensor<1x16x8xf32>) -> tensor<1x16x8xf32> {
  %start = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index):
    tensor.yield %start : f32
  } : tensor<1x16x8xf32> to tensor<1x18x8xf32>
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x16x8xf32>) -> tensor<1x16x8xf32>
  %y = linalg.pooling_nwc_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 4], lanes = 4, unroll = 1, block = 64>}
      ins(%padded, %window : tensor<1x18x8xf32>, tensor<3xf32>) outs(%init : tensor<1x16x8xf32>) -> tensor<1x16x8xf32>
  return %y : tensor<1x16x8xf32>
}

// CHECK-LABEL: @copied_planes
// CHECK:       affine.parallel (%{{.*}}) = (0) to (2)
// CHECK-NEXT:    %[[IN:.*]] = memref.alloca() : memref<1x4x35xf32, #gpu.address_space<workgroup>>
// CHECK-NEXT:    %[[OUT:.*]] = memref.alloca() : memref<1x4x33xf32, #gpu.address_space<workgroup>>
// CHECK:         memref.copy %{{.*}}, %[[IN]]
// CHECK-NEXT:    affine.parallel (%{{.*}}, %{{.*}}) = (0, 0) to (4, 33)
// CHECK-NEXT:      tile {{.*}} in %[[IN]] {{.*}} outs(%[[OUT]]
// CHECK:         memref.copy %[[OUT]],
// CHECK-NEXT:  #pooling_codegen.mapping<blocks, block = 32>
func.func @copied_planes(%x: tensor<1x8x35xf32>, %window: tensor<3xf32>, %out: tensor<1x8x33xf32>) -> tensor<1x8x33xf32> {
  %start = arith.constant 0.0 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x8x33xf32>) -> tensor<1x8x33xf32>
  %y = linalg.pooling_ncw_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1], unroll = 1, block = 32, box = [1, 4, 33], copy_planes = true>}
      ins(%x, %window : tensor<1x8x35xf32>, tensor<3xf32>) outs(%init : tensor<1x8x33xf32>) -> tensor<1x8x33xf32>
  return %y : tensor<1x8x33xf32>
}
