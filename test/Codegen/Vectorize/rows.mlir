// RUN: pooling-opt %s --pooling-tile --pooling-vectorize-tiles --mlir-print-local-scope -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=CHECK,MASKS --implicit-check-not='= linalg.' --implicit-check-not=vector.gather

// The same schedules for a CPU that has no masked loads.
// RUN: pooling-opt %s --pooling-attach-target='triple=x86_64-linux-gnu cpu=x86-64' --pooling-tile --pooling-vectorize-tiles \
// RUN:   | FileCheck %s --check-prefix=PLAIN --implicit-check-not=maskedload
// PLAIN: @dynamic_row

// The ends of a dynamic row are masked vectors, and the rest needs no mask.
// CHECK-LABEL: @dynamic_row
// CHECK:       affine.vector_load {{.*}} vector<8xf32>
// MASKS:       %[[VALID:.*]] = arith.andi {{.*}} : vector<8xi1>
// MASKS:       vector.maskedload
// MASKS:       arith.select %[[VALID]]
// CHECK-NOT:   arith.addf {{.*}} : f32
func.func @dynamic_row(%x: tensor<1x4x?xf32>, %window: tensor<3xf32>, %out: tensor<1x4x?xf32>) -> tensor<1x4x?xf32> {
  %start = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 0, 1] high[0, 0, 1] {
  ^bb0(%i0: index, %i1: index, %i2: index):
    tensor.yield %start : f32
  } : tensor<1x4x?xf32> to tensor<1x4x?xf32>
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x4x?xf32>) -> tensor<1x4x?xf32>
  %y = linalg.pooling_ncw_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 16], lanes = 8, unroll = 1>}
      ins(%padded, %window : tensor<1x4x?xf32>, tensor<3xf32>) outs(%init : tensor<1x4x?xf32>) -> tensor<1x4x?xf32>
  return %y : tensor<1x4x?xf32>
}

// A row of seven is one vector, and is stored as two halves that overlap.
// CHECK-LABEL: @narrow_row
// MASKS:       vector.maskedload
// CHECK:       vector.shuffle {{.*}} [0, 1, 2, 3]
// CHECK:       vector.shuffle {{.*}} [3, 4, 5, 6]
func.func @narrow_row(%x: tensor<1x4x7xf32>, %window: tensor<3xf32>, %out: tensor<1x4x7xf32>) -> tensor<1x4x7xf32> {
  %start = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 0, 1] high[0, 0, 1] {
  ^bb0(%i0: index, %i1: index, %i2: index):
    tensor.yield %start : f32
  } : tensor<1x4x7xf32> to tensor<1x4x9xf32>
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x4x7xf32>) -> tensor<1x4x7xf32>
  %y = linalg.pooling_ncw_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 8], lanes = 8, unroll = 1>}
      ins(%padded, %window : tensor<1x4x9xf32>, tensor<3xf32>) outs(%init : tensor<1x4x7xf32>) -> tensor<1x4x7xf32>
  return %y : tensor<1x4x7xf32>
}

// Eight pixels of three channels fill three vectors.
// CHECK-LABEL:   @short_pixels
// CHECK-COUNT-3: affine.vector_store {{.*}} vector<8xf32>
// CHECK-NOT:     store
func.func @short_pixels(%x: tensor<1x16x3xf32>, %window: tensor<2xf32>, %out: tensor<1x8x3xf32>) -> tensor<1x8x3xf32> {
  %start = arith.constant 0.0 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x8x3xf32>) -> tensor<1x8x3xf32>
  %y = linalg.pooling_nwc_sum {strides = dense<2> : tensor<1xi64>,
      pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 8, 8], lanes = 8, unroll = 1>}
      ins(%x, %window : tensor<1x16x3xf32>, tensor<2xf32>) outs(%init : tensor<1x8x3xf32>) -> tensor<1x8x3xf32>
  return %y : tensor<1x8x3xf32>
}

// Rows are reduced into the stack, and columns from there.
// CHECK-LABEL: @two_sweeps
// CHECK:       %[[SCRATCH:.*]] = memref.alloca()
// CHECK:       vector{{.}}store %{{.*}}, %[[SCRATCH]]
// CHECK:       vector{{.}}load %[[SCRATCH]]
func.func @two_sweeps(%x: tensor<1x1x40x40xf32>, %window: tensor<25x25xf32>, %out: tensor<1x1x16x16xf32>) -> tensor<1x1x16x16xf32> {
  %start = arith.constant 0.0 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x1x16x16xf32>) -> tensor<1x1x16x16xf32>
  %y = linalg.pooling_nchw_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 8, 16], lanes = 8, unroll = 1, box = [1, 1, 2, 1], two_passes = true>}
      ins(%x, %window : tensor<1x1x40x40xf32>, tensor<25x25xf32>) outs(%init : tensor<1x1x16x16xf32>) -> tensor<1x1x16x16xf32>
  return %y : tensor<1x1x16x16xf32>
}

// Sixteen windows have all but their ends in common, and one loop reduces that.
// It compares integers that are ordered as the floats are.
// CHECK-LABEL: @long_windows
// CHECK:       affine.for %{{.*}} = 15 to 998 iter_args(%{{[^,]*}}) -> (vector<8xi32>)
// CHECK-NOT:   affine.for
func.func @long_windows(%x: tensor<1x1015x8xf32>, %window: tensor<1000xf32>, %out: tensor<1x16x8xf32>) -> tensor<1x16x8xf32> {
  %start = arith.constant 0xFF800000 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x16x8xf32>) -> tensor<1x16x8xf32>
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 16, 8], lanes = 8>}
      ins(%x, %window : tensor<1x1015x8xf32>, tensor<1000xf32>) outs(%init : tensor<1x16x8xf32>) -> tensor<1x16x8xf32>
  return %y : tensor<1x16x8xf32>
}
