// RUN: pooling-opt %s --pooling-tile --pooling-vectorize-tiles --split-input-file --verify-diagnostics --mlir-print-local-scope | FileCheck %s

// The 32 windows of a box reduce taps 33 to 998 once. Each of its tiles adds
// what lies before and after those.
// CHECK-LABEL: @box
// CHECK:       affine.for %{{.*}} = 33 to 998 iter_args
// CHECK:       affine.for %{{.*}} = 0 to 8 {
// CHECK:         .for {{.*}} iter_args
// CHECK:         .for {{.*}} iter_args
// CHECK-COUNT-4: vector.store
// CHECK-NOT:   vector.store
func.func @box(%x: tensor<1x1031x8xf32>, %window: tensor<1000xf32>, %out: tensor<1x32x8xf32>) -> tensor<1x32x8xf32> {
  %start = arith.constant 0xFF800000 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x32x8xf32>) -> tensor<1x32x8xf32>
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4, 8], lanes = 8, box = [1, 8, 1]>}
      ins(%x, %window : tensor<1x1031x8xf32>, tensor<1000xf32>) outs(%init : tensor<1x32x8xf32>) -> tensor<1x32x8xf32>
  return %y : tensor<1x32x8xf32>
}

// -----

func.func @unrolled(%x: tensor<1x14x6xf32>, %window: tensor<3xf32>, %init: tensor<1x12x6xf32>) -> tensor<1x12x6xf32> {
  // expected-error @below {{the schedule has a box and one sweep, which needs windows that are long along just one dimension}}
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 1], unroll = 1, box = [1, 2, 1]>}
      ins(%x, %window : tensor<1x14x6xf32>, tensor<3xf32>) outs(%init : tensor<1x12x6xf32>) -> tensor<1x12x6xf32>
  return %y : tensor<1x12x6xf32>
}

// -----

func.func @across(%x: tensor<1x14x6xf32>, %window: tensor<3xf32>, %init: tensor<1x12x6xf32>) -> tensor<1x12x6xf32> {
  // expected-error @below {{the schedule has several tiles in a box along dimension 2, along which the windows are not long}}
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 1], box = [1, 1, 2]>}
      ins(%x, %window : tensor<1x14x6xf32>, tensor<3xf32>) outs(%init : tensor<1x12x6xf32>) -> tensor<1x12x6xf32>
  return %y : tensor<1x12x6xf32>
}
