// RUN: pooling-opt %s --pooling-tile --pooling-vectorize-tiles --mlir-print-local-scope | FileCheck %s --implicit-check-not=arith.subf --implicit-check-not=affine.for

// A short sum is one running sum.
// CHECK-LABEL: @short
// CHECK:       affine.for %{{.*}} = 0 to 25
func.func @short(%x: tensor<1x25x8xf32>, %window: tensor<25xf32>, %out: tensor<1x1x8xf32>) -> tensor<1x1x8xf32> {
  %start = arith.constant 0.0 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  %y = linalg.pooling_nwc_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 8], lanes = 8>}
      ins(%x, %window : tensor<1x25x8xf32>, tensor<25xf32>) outs(%init : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  return %y : tensor<1x1x8xf32>
}

// A longer one adds up blocks that each start from zero.
// CHECK-LABEL: @blocked
// CHECK:       affine.for %{{.*}} = 0 to 100 step 20
// CHECK-NEXT:    affine.for
func.func @blocked(%x: tensor<1x100x8xf32>, %window: tensor<100xf32>, %out: tensor<1x1x8xf32>) -> tensor<1x1x8xf32> {
  %start = arith.constant 0.0 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  %y = linalg.pooling_nwc_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 8], lanes = 8>}
      ins(%x, %window : tensor<1x100x8xf32>, tensor<100xf32>) outs(%init : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  return %y : tensor<1x1x8xf32>
}

// A long one has two levels of blocks, and Kahan summation above them.
// CHECK-LABEL:   @compensated
// CHECK:         affine.for %{{.*}} = 0 to 5000 step 128
// CHECK-NEXT:      affine.for {{.*}} step 16
// CHECK-NEXT:        affine.for
// CHECK-COUNT-3:   arith.subf
func.func @compensated(%x: tensor<1x5000x8xf32>, %window: tensor<5000xf32>, %out: tensor<1x1x8xf32>) -> tensor<1x1x8xf32> {
  %start = arith.constant 0.0 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  %y = linalg.pooling_nwc_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 8], lanes = 8>}
      ins(%x, %window : tensor<1x5000x8xf32>, tensor<5000xf32>) outs(%init : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  return %y : tensor<1x1x8xf32>
}

// A dynamic one picks the short or the long version.
// CHECK-LABEL:   @dynamic
// CHECK:         scf.if
// CHECK-NEXT:      affine.for
// CHECK:         } else {
// CHECK-COUNT-3:   affine.for
// CHECK-COUNT-3:   arith.subf
func.func @dynamic(%x: tensor<1x?x8xf32>, %window: tensor<?xf32>, %out: tensor<1x1x8xf32>) -> tensor<1x1x8xf32> {
  %start = arith.constant 0.0 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  %y = linalg.pooling_nwc_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 8], lanes = 8>}
      ins(%x, %window : tensor<1x?x8xf32>, tensor<?xf32>) outs(%init : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  return %y : tensor<1x1x8xf32>
}

// A maximum has no rounding error.
// CHECK-LABEL: @maximum
// CHECK:       affine.for %{{.*}} = 0 to 5000 iter_args
func.func @maximum(%x: tensor<1x5000x8xf32>, %window: tensor<5000xf32>, %out: tensor<1x1x8xf32>) -> tensor<1x1x8xf32> {
  %start = arith.constant 0xFF800000 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  %y = linalg.pooling_nwc_max {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 8], lanes = 8>}
      ins(%x, %window : tensor<1x5000x8xf32>, tensor<5000xf32>) outs(%init : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  return %y : tensor<1x1x8xf32>
}
