// RUN: pooling-opt %s --convert-pooling-to-linalg --cse | FileCheck %s

// The sign and two fields of 4 bits lie below a rank of 32.
// CHECK-LABEL: @overlapping
// CHECK:         %[[KEYS:.*]] = linalg.generic
// CHECK:           arith.bitcast %{{.*}} : f32 to i32
// CHECK:         linalg.pooling_nchw_max {{.*}} ins(%[[KEYS]], %{{.*}} : tensor<1x2x?x?xi64>, tensor<13x13xi64>)
// CHECK:           arith.bitcast %{{.*}} : i32 to f32
func.func @overlapping(%x: tensor<1x2x?x?xf32>) -> (tensor<1x2x?x?xf32>, tensor<1x2x?x?xi64>) {
  %y, %i = pooling.min %x axes [2, 3] sliding<kernel = [13, 13]> indices<[2, 3]>
      : tensor<1x2x?x?xf32> -> tensor<1x2x?x?xf32>, tensor<1x2x?x?xi64>
  return %y, %i : tensor<1x2x?x?xf32>, tensor<1x2x?x?xi64>
}

// CHECK-LABEL: @bytes
// CHECK:         arith.maxsi %{{.*}}, %{{.*}} : i32
// CHECK-NEXT:    linalg.yield
func.func @bytes(%x: tensor<4x100xi8>) -> (tensor<4x1xi8>, tensor<4x1xi64>) {
  %y, %i = pooling.max %x axes [1] global indices<[1]> : tensor<4x100xi8> -> tensor<4x1xi8>, tensor<4x1xi64>
  return %y, %i : tensor<4x1xi8>, tensor<4x1xi64>
}

// No key has room for an f64.
// CHECK-LABEL: @doubles
// CHECK-NOT:     arith.bitcast
// CHECK:         arith.cmpf ogt
func.func @doubles(%x: tensor<4x100xf64>) -> (tensor<4x1xf64>, tensor<4x1xi64>) {
  %y, %i = pooling.max %x axes [1] global indices<[1]> : tensor<4x100xf64> -> tensor<4x1xf64>, tensor<4x1xi64>
  return %y, %i : tensor<4x1xf64>, tensor<4x1xi64>
}
