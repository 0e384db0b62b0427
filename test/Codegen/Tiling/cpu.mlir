// RUN: pooling-opt %s --pooling-tile --mlir-print-local-scope -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=vector.
// What is tiled already stays as it is.
// RUN: pooling-opt %t --pooling-tile --mlir-print-local-scope | diff - %t

// A padded row has a head, a loop over its interior, and a tail.
// CHECK-LABEL: @row
// CHECK:       affine.parallel (%[[C:.*]]) = (0) to (4)
// CHECK-NEXT:    tile %{{.*}}[0, %[[C]], 0] [1, 1, 4] row 2 origins [0, 0 to 3, 0] ins
// CHECK-NEXT:    affine.for %[[W:.*]] = 0 to 6
// CHECK-NEXT:      tile %{{.*}}[0, %[[C]], %[[W]] * 8 + 4] [1, 1, 8] row 2 origins [0, 0 to 3, 4 to 44 step 8] interior [2]
// CHECK-NEXT:    }
// CHECK-NEXT:    tile %{{.*}}[0, %[[C]], 52] [1, 1, 8]
func.func @row(%x: tensor<1x4x60xf32>, %window: tensor<3xf32>, %out: tensor<1x4x60xf32>) -> tensor<1x4x60xf32> {
  %start = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 0, 1] high[0, 0, 1] {
  ^bb0(%i0: index, %i1: index, %i2: index):
    tensor.yield %start : f32
  } : tensor<1x4x60xf32> to tensor<1x4x62xf32>
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x4x60xf32>) -> tensor<1x4x60xf32>
  %y = linalg.pooling_ncw_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 8], lanes = 4, unroll = 1, task = [0, 1, 0]>}
      ins(%padded, %window : tensor<1x4x62xf32>, tensor<3xf32>) outs(%init : tensor<1x4x60xf32>) -> tensor<1x4x60xf32>
  return %y : tensor<1x4x60xf32>
}

// Along any other dimension, a branch tells whole interior tiles from the rest.
// CHECK-LABEL: @interior
// CHECK:       affine.for %{{.*}} = 0 to 5
// CHECK-NEXT:    affine.if
// CHECK-NEXT:      tile {{.*}} origins [0, 0 to 12 step 4, 0] interior [1] ins
// CHECK-NEXT:    } else {
// CHECK-NEXT:      tile {{.*}} origins [0, 0 to 16 step 4, 0] partial [1] ins
func.func @interior(%x: tensor<1x18x4xf32>, %window: tensor<3xf32>, %out: tensor<1x18x4xf32>) -> tensor<1x18x4xf32> {
  %start = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index):
    tensor.yield %start : f32
  } : tensor<1x18x4xf32> to tensor<1x20x4xf32>
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x18x4xf32>) -> tensor<1x18x4xf32>
  %y = linalg.pooling_nwc_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4, 4], lanes = 4, unroll = 1>}
      ins(%padded, %window : tensor<1x20x4xf32>, tensor<3xf32>) outs(%init : tensor<1x18x4xf32>) -> tensor<1x18x4xf32>
  return %y : tensor<1x18x4xf32>
}

// Two sweeps are two pools, whose tiles meet in a task's stack.
// CHECK-LABEL: @two_sweeps
// CHECK:       %[[ROWS:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<1x1x40x16xf32>)
// CHECK:       %[[COLUMNS:.*]] = linalg.generic {{.*}} ins(%[[ROWS]],
// CHECK:       affine.parallel
// CHECK-NEXT:    memref.alloca() {alignment = 64 : i64, pooling.scratch}
// CHECK:         %[[SCRATCH:.*]] = memref.reinterpret_cast
// CHECK:         affine.for
// CHECK-NEXT:      tile %[[ROWS]]{{.*}} [1, 1, 1, 16] {{.*}} outs(%[[SCRATCH]] : memref<1x1x40x16xf32>) at [
// CHECK:         tile %[[COLUMNS]]{{.*}} [1, 1, 8, 8] {{.*}} in %[[SCRATCH]] : {{.*}}) at [
func.func @two_sweeps(%x: tensor<1x1x40x40xf32>, %window: tensor<25x25xf32>, %out: tensor<1x1x16x16xf32>) -> tensor<1x1x16x16xf32> {
  %start = arith.constant 0.0 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x1x16x16xf32>) -> tensor<1x1x16x16xf32>
  %y = linalg.pooling_nchw_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 8, 16], lanes = 8, unroll = 1, box = [1, 1, 2, 1], two_passes = true>}
      ins(%x, %window : tensor<1x1x40x40xf32>, tensor<25x25xf32>) outs(%init : tensor<1x1x16x16xf32>) -> tensor<1x1x16x16xf32>
  return %y : tensor<1x1x16x16xf32>
}
