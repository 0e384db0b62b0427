// RUN: pooling-opt %s --canonicalize --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @values_and_indices
// CHECK-DAG:     %[[Y:.*]] = arith.constant dense<[5.000000e+00, 4.000000e+00]>
// CHECK-DAG:     %[[I:.*]] = arith.constant dense<[1, 2]>
// CHECK-NEXT:    return %[[Y]], %[[I]]
func.func @values_and_indices() -> (tensor<2xf32>, tensor<2xi64>) {
  %x = arith.constant dense<[1.0, 5.0, 4.0, 4.0]> : tensor<4xf32>
  %y, %i = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> indices<[0]>
      : tensor<4xf32> -> tensor<2xf32>, tensor<2xi64>
  return %y, %i : tensor<2xf32>, tensor<2xi64>
}

// CHECK-LABEL: @rounding
// CHECK-NEXT:    %[[Y:.*]] = arith.constant dense<[2, -2]> : tensor<2xi8>
// CHECK-NEXT:    return %[[Y]]
func.func @rounding() -> tensor<2xi8> {
  %x = arith.constant dense<[2, 3, -1, -2]> : tensor<4xi8>
  %y = pooling.avg %x axes [0] sliding<kernel = [2], stride = [2]> rescale<rounding = half_even>
      : tensor<4xi8> -> tensor<2xi8>
  return %y : tensor<2xi8>
}

// CHECK-LABEL: @gradient
// CHECK-NEXT:    %[[Y:.*]] = arith.constant dense<[1.000000e+00, 3.000000e+00, 2.000000e+00]>
// CHECK-NEXT:    return %[[Y]]
func.func @gradient() -> tensor<3xf32> {
  %g = arith.constant dense<[2.0, 4.0]> : tensor<2xf32>
  %x = arith.constant dense<0.0> : tensor<3xf32>
  %y = pooling.avg_grad %g, %x axes [0] sliding<kernel = [2]> : tensor<2xf32>, tensor<3xf32> -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: @large_splats
// CHECK-DAG:     %[[MEAN:.*]] = arith.constant dense<1.500000e+00> : tensor<64x2048x2048xf32>
// CHECK-DAG:     %[[SUM:.*]] = arith.constant dense<1.350000e+01> : tensor<64x4094x4094xf32>
// CHECK-DAG:     %[[MAX:.*]] = arith.constant dense<1.000000e+00> : tensor<64x1x1xf32>
// CHECK-NEXT:    return %[[MEAN]], %[[SUM]], %[[MAX]]
func.func @large_splats() -> (tensor<64x2048x2048xf32>, tensor<64x4094x4094xf32>, tensor<64x1x1xf32>) {
  %x = arith.constant dense<1.5> : tensor<64x4096x4096xf32>
  %mean = pooling.avg %x axes [1, 2] sliding<kernel = [3, 3], stride = [2, 2], padding = same_end>
      : tensor<64x4096x4096xf32> -> tensor<64x2048x2048xf32>
  %sum = pooling.sum %x axes [1, 2] sliding<kernel = [3, 3]>
      : tensor<64x4096x4096xf32> -> tensor<64x4094x4094xf32>
  %max = pooling.max %x axes [1, 2] global clamp<max = 1.0> : tensor<64x4096x4096xf32> -> tensor<64x1x1xf32>
  return %mean, %sum, %max : tensor<64x2048x2048xf32>, tensor<64x4094x4094xf32>, tensor<64x1x1xf32>
}

// In each of these, the last window differs from the others.
// CHECK-LABEL: @large_result_that_is_no_splat
// CHECK:         pooling.sum
// CHECK:         pooling.max
func.func @large_result_that_is_no_splat() -> (tensor<2049xf32>, tensor<4098xf32>) {
  %x = arith.constant dense<1.5> : tensor<4097xf32>
  %0 = pooling.sum %x axes [0] sliding<kernel = [2], stride = [2], rounding = ceil>
      : tensor<4097xf32> -> tensor<2049xf32>
  %1 = pooling.max %x axes [0] sliding<kernel = [2], high = [2]> : tensor<4097xf32> -> tensor<4098xf32>
  return %0, %1 : tensor<2049xf32>, tensor<4098xf32>
}

// CHECK-LABEL: @too_much_work
// CHECK:         pooling.sum
func.func @too_much_work() -> tensor<1xf32> {
  %x = arith.constant dense<1.5> : tensor<1000000000xf32>
  %y = pooling.sum %x axes [0] global : tensor<1000000000xf32> -> tensor<1xf32>
  return %y : tensor<1xf32>
}

// The op stays to report the index when it runs, and folding reports nothing.
// CHECK-LABEL: @index_out_of_range
// CHECK:         pooling.unpool
func.func @index_out_of_range() -> tensor<4xf32> {
  %y = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %i = arith.constant dense<[0, 4]> : tensor<2xi64>
  %x = pooling.unpool %y, %i axes [0] indices<[0]> : tensor<2xf32>, tensor<2xi64> -> tensor<4xf32>
  return %x : tensor<4xf32>
}
