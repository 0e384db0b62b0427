// RUN: pooling-opt %s --convert-pooling-to-linalg --pooling-tile --pooling-vectorize-tiles | FileCheck %s

// Two windows of 3x2 taps have 4 rows, each of which takes one comparison. Each
// window then takes two more.
// CHECK-LABEL:   @shared_rows
// CHECK-COUNT-8:   arith.cmpi sgt, {{.*}} : vector<8xi32>
// CHECK-NOT:       arith.cmpi sgt
func.func @shared_rows(%x: tensor<4x2x8xi32>) -> (tensor<2x1x8xi32>, tensor<2x1x8xi8>) {
  %y, %i = pooling.max %x axes [0, 1] sliding<kernel = [3, 2]> indices<window>
      {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [2, 1, 8], lanes = 8, unroll = 2>}
      : tensor<4x2x8xi32> -> tensor<2x1x8xi32>, tensor<2x1x8xi8>
  return %y, %i : tensor<2x1x8xi32>, tensor<2x1x8xi8>
}

// Only the code for a tile with NaN tests each tap for it.
// CHECK-LABEL:   @deferred_nan
// CHECK-COUNT-2:   arith.cmpf ogt
// CHECK:           arith.cmpf uno
// CHECK:           scf.if
// CHECK:             affine.for {{.*}} = 0 to 3 iter_args
// CHECK:               arith.cmpf uno
func.func @deferred_nan(%x: tensor<3x8xf32>) -> (tensor<1x8xf32>, tensor<1x8xi8>) {
  %y, %i = pooling.max %x axes [0] sliding<kernel = [3]> indices<window>
      {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 8], lanes = 8, unroll = 1, defer_nan = true>}
      : tensor<3x8xf32> -> tensor<1x8xf32>, tensor<1x8xi8>
  return %y, %i : tensor<1x8xf32>, tensor<1x8xi8>
}
