// RUN: pooling-opt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @relu6(
func.func @relu6(%x: tensor<8xf32>) -> tensor<6xf32> {
  // CHECK-NEXT: %[[Y:.*]] = pooling.max {{.*}} clamp<min = 0.000000e+00, max = 6.000000e+00> :
  // CHECK-NEXT: return %[[Y]]
  %y0 = pooling.max %x axes [0] sliding<kernel = [3]>
      : tensor<8xf32> -> tensor<6xf32>
  %c0 = arith.constant dense<0.0> : tensor<6xf32>
  %y1 = arith.maximumf %y0, %c0 : tensor<6xf32>
  %c1 = arith.constant dense<6.0> : tensor<6xf32>
  %y2 = arith.minimumf %y1, %c1 : tensor<6xf32>
  return %y2 : tensor<6xf32>
}

// CHECK-LABEL: @integers(
func.func @integers(%x: tensor<8xi8>) -> tensor<6xi8> {
  // CHECK-NEXT: %[[Y:.*]] = pooling.max {{.*}} clamp<min = -5.000000e+00, max = 1.000000e+02> :
  // CHECK-NEXT: return %[[Y]]
  %y0 = pooling.max %x axes [0] sliding<kernel = [3]>
      : tensor<8xi8> -> tensor<6xi8>
  %c0 = arith.constant dense<100> : tensor<6xi8>
  %y1 = arith.minsi %y0, %c0 : tensor<6xi8>
  %c1 = arith.constant dense<-5> : tensor<6xi8>
  %y2 = arith.maxsi %y1, %c1 : tensor<6xi8>
  return %y2 : tensor<6xi8>
}

// CHECK-LABEL: @bounds_cross(
func.func @bounds_cross(%x: tensor<8xf32>) -> tensor<6xf32> {
  // CHECK-NEXT: %[[Y:.*]] = pooling.max {{.*}} clamp<min = 2.000000e+00, max = 2.000000e+00> :
  // CHECK-NEXT: return %[[Y]]
  %y0 = pooling.max %x axes [0] sliding<kernel = [3]> clamp<max = 1.0>
      : tensor<8xf32> -> tensor<6xf32>
  %c0 = arith.constant dense<2.0> : tensor<6xf32>
  %y1 = arith.maximumf %y0, %c0 : tensor<6xf32>
  return %y1 : tensor<6xf32>
}

// CHECK-LABEL: @no_nan(
func.func @no_nan(%x: tensor<8xf32>) -> tensor<6xf32> {
  // CHECK-NEXT: %[[Y:.*]] = pooling.max {{.*}} clamp<min = 0.000000e+00> :
  // CHECK-NEXT: return %[[Y]]
  %y0 = pooling.max %x axes [0] sliding<kernel = [3]>
      : tensor<8xf32> -> tensor<6xf32>
  %c0 = arith.constant dense<0.0> : tensor<6xf32>
  %y1 = arith.maxnumf %y0, %c0 fastmath<nnan> : tensor<6xf32>
  return %y1 : tensor<6xf32>
}

// CHECK-LABEL: @replaces_nan(
func.func @replaces_nan(%x: tensor<8xf32>) -> tensor<6xf32> {
  // CHECK-NOT: clamp
  // CHECK: arith.maxnumf
  %y0 = pooling.max %x axes [0] sliding<kernel = [3]>
      : tensor<8xf32> -> tensor<6xf32>
  %c0 = arith.constant dense<0.0> : tensor<6xf32>
  %y1 = arith.maxnumf %y0, %c0 : tensor<6xf32>
  return %y1 : tensor<6xf32>
}

// CHECK-LABEL: @other_signedness(
func.func @other_signedness(%x: tensor<8xi8>) -> tensor<6xi8> {
  // CHECK-NOT: clamp
  // CHECK: arith.maxui
  %y0 = pooling.max %x axes [0] sliding<kernel = [3]>
      : tensor<8xi8> -> tensor<6xi8>
  %c0 = arith.constant dense<3> : tensor<6xi8>
  %y1 = arith.maxui %y0, %c0 : tensor<6xi8>
  return %y1 : tensor<6xi8>
}

// CHECK-LABEL: @several_bounds(
func.func @several_bounds(%x: tensor<8xf32>) -> tensor<6xf32> {
  // CHECK-NOT: clamp
  // CHECK: arith.maximumf
  %y0 = pooling.max %x axes [0] sliding<kernel = [3]>
      : tensor<8xf32> -> tensor<6xf32>
  %c0 = arith.constant dense<[0.0, 0.0, 0.0, 0.0, 0.0, 1.0]> : tensor<6xf32>
  %y1 = arith.maximumf %y0, %c0 : tensor<6xf32>
  return %y1 : tensor<6xf32>
}

// CHECK-LABEL: @read_unclamped(
func.func @read_unclamped(%x: tensor<8xf32>) -> (tensor<6xf32>, tensor<6xf32>) {
  // CHECK-NOT: clamp
  // CHECK: arith.maximumf
  %y0 = pooling.max %x axes [0] sliding<kernel = [3]>
      : tensor<8xf32> -> tensor<6xf32>
  %c0 = arith.constant dense<0.0> : tensor<6xf32>
  %y1 = arith.maximumf %y0, %c0 : tensor<6xf32>
  return %y1, %y0 : tensor<6xf32>, tensor<6xf32>
}

// CHECK-LABEL: @dynamic_through_reshape(
func.func @dynamic_through_reshape(%x: tensor<?x8xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: global clamp<min = 0.000000e+00> :
  // CHECK-NEXT: tensor.collapse_shape
  // CHECK-NEXT: return
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %y = pooling.avg %x axes [1] global
      : tensor<?x8xf32> -> tensor<?x1xf32>
  %n = tensor.dim %y, %c0 : tensor<?x1xf32>
  %flat = tensor.collapse_shape %y [[0, 1]] : tensor<?x1xf32> into tensor<?xf32>
  %zeros = tensor.splat %zero[%n] : tensor<?xf32>
  %r = arith.maximumf %zeros, %flat : tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @unsigned(
func.func @unsigned(%x: tensor<8xui8>) -> tensor<6xi8> {
  // CHECK-NEXT: clamp<max = 2.000000e+02> :
  // CHECK-NOT: arith.minui
  %y = pooling.avg %x axes [0] sliding<kernel = [3]>
      : tensor<8xui8> -> tensor<6xui8>
  %bits = builtin.unrealized_conversion_cast %y : tensor<6xui8> to tensor<6xi8>
  %bound = arith.constant dense<200> : tensor<6xi8>
  %r = arith.minui %bits, %bound : tensor<6xi8>
  return %r : tensor<6xi8>
}
