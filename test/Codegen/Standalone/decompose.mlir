// RUN: pooling-opt %s --split-input-file --verify-diagnostics --pooling-decompose | FileCheck %s

// CHECK-LABEL: func @softmax(
// CHECK-NOT:     linalg.softmax
// CHECK-NOT:     math.exp
// CHECK:         arith.divf
func.func @softmax(%x: tensor<2x8xf32>) -> tensor<2x8xf32> {
  %y = linalg.softmax dimension(1) ins(%x : tensor<2x8xf32>) outs(%x : tensor<2x8xf32>) -> tensor<2x8xf32>
  return %y : tensor<2x8xf32>
}

// A size may be computed from a scalar, so it keeps the library's exact powers.
// CHECK-LABEL: func @scalar_power(
// CHECK-NEXT:    math.powf
func.func @scalar_power(%x: f32, %y: f32) -> f32 {
  %power = math.powf %x, %y : f32
  return %power : f32
}

// CHECK-LABEL: func @clamp(
// CHECK-NEXT:    %[[RAISED:.*]] = arith.maximumf %arg0, %arg1
// CHECK-NEXT:    arith.minimumf %[[RAISED]], %arg2
func.func @clamp(%x: f32, %low: f32, %high: f32) -> f32 {
  %y = math.clampf %x to [%low, %high] : f32
  return %y : f32
}

// CHECK-LABEL: func @dynamic_reshape(
// CHECK-NEXT:    %[[FLAT:.*]] = tensor.collapse_shape %arg0
// CHECK:         %[[ROWS:.*]] = tensor.extract %arg1
// CHECK-NEXT:    tensor.expand_shape %[[FLAT]] {{.*}} output_shape [%[[ROWS]], 4]
func.func @dynamic_reshape(%x: tensor<?x?xf32>, %shape: tensor<2xindex>) -> tensor<?x4xf32> {
  %y = tensor.reshape %x(%shape) : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}

// CHECK-LABEL: func @concat(
// CHECK-NEXT:    tensor.concat dim(0) %arg0, %arg0 :
func.func @concat(%x: tensor<2xf32>, %empty: tensor<0xf32>) -> tensor<4xf32> {
  %y = tensor.concat dim(0) %x, %empty, %x : (tensor<2xf32>, tensor<0xf32>, tensor<2xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func @splats(
// CHECK-NEXT:    arith.constant dense<1.000000e+00> : tensor<1024x1024xf32>
// CHECK:         linalg.fill {{.*}} -> tensor<1024x1025xf32>
func.func @splats() -> (tensor<1024x1024xf32>, tensor<1024x1025xf32>) {
  %small = arith.constant dense<1.0> : tensor<1024x1024xf32>
  %large = arith.constant dense<1.0> : tensor<1024x1025xf32>
  return %small, %large : tensor<1024x1024xf32>, tensor<1024x1025xf32>
}

// -----

func.func @sparse() -> tensor<100000000xf32> {
  // expected-error @below {{a sparse constant has at most 2^26 elements}}
  %y = arith.constant sparse<[[7]], [1.0]> : tensor<100000000xf32>
  return %y : tensor<100000000xf32>
}

// -----

// CHECK-LABEL: func @default_rounding(
// CHECK-NEXT:    arith.truncf %arg0 : tensor<4xf32>
func.func @default_rounding(%x: tensor<4xf32>) -> tensor<4xbf16> {
  %y = arith.truncf %x to_nearest_even : tensor<4xf32> to tensor<4xbf16>
  return %y : tensor<4xbf16>
}

// -----

func.func @directed_rounding(%x: tensor<4xf32>) -> tensor<4xbf16> {
  // expected-error @below {{only rounding to the nearest even is supported, but this op rounds toward_zero}}
  %y = arith.truncf %x toward_zero : tensor<4xf32> to tensor<4xbf16>
  return %y : tensor<4xbf16>
}
