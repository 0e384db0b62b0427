// RUN: pooling-opt %s --convert-pooling-to-linalg | FileCheck %s

// CHECK-LABEL: @global
// CHECK:         linalg.pooling_nchw_sum {{.*}}pooling.half, strides = dense<[11, 1]>
// CHECK-SAME:      tensor<1x3x3003x3000xf32>, tensor<11x3000xf32>) outs({{.*}} : tensor<1x3x273x1xf32>)
// CHECK:         ins({{.*}} : tensor<1x3x273x1xf32>, tensor<273xf32>) {{.*}} {pooling.half}
// CHECK:         arith.divf
func.func @global(%x: tensor<1x3x3000x3000xf32>) -> tensor<1x3x1x1xf32> {
  %y = pooling.avg %x axes [2, 3] global : tensor<1x3x3000x3000xf32> -> tensor<1x3x1x1xf32>
  return %y : tensor<1x3x1x1xf32>
}

// Overlapping windows share their chunks.
// CHECK-LABEL: @sliding
// CHECK:         ins({{.*}} : tensor<2000000xi8>, tensor<50000xi8>) outs({{.*}} : tensor<40xi8>)
// CHECK:         ins({{.*}} : tensor<40xi8>, tensor<20xi8>) outs({{.*}} : tensor<3xi8>)
func.func @sliding(%x: tensor<2000000xi8>) -> tensor<3xi8> {
  %y = pooling.max %x axes [0] sliding<kernel = [1000000], stride = [500000]> : tensor<2000000xi8> -> tensor<3xi8>
  return %y : tensor<3xi8>
}

// CHECK-LABEL: @many_windows
// CHECK-NOT:     pooling.half
func.func @many_windows(%x: tensor<256x1000000xf32>) -> tensor<256x1xf32> {
  %y = pooling.max %x axes [1] global : tensor<256x1000000xf32> -> tensor<256x1xf32>
  return %y : tensor<256x1xf32>
}
