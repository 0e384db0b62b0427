// RUN: pooling-opt %s --convert-tosa-to-pooling | FileCheck %s

// CHECK-LABEL: @pads_in_order
// CHECK-NEXT:    pooling.max %arg0 axes [1, 2]
// CHECK-SAME:      sliding<kernel = [3, 5], stride = [2, 1], low = [1, 3], high = [2, 4]> nan<ignore>
// CHECK-SAME:      : tensor<?x8x?x3xf32> -> tensor<?x5x?x3xf32>
func.func @pads_in_order(%x: tensor<?x8x?x3xf32>) -> tensor<?x5x?x3xf32> {
  %y = tosa.max_pool2d %x {kernel = array<i64: 3, 5>, stride = array<i64: 2, 1>, pad = array<i64: 1, 2, 3, 4>, nan_mode = IGNORE}
      : (tensor<?x8x?x3xf32>) -> tensor<?x5x?x3xf32>
  return %y : tensor<?x5x?x3xf32>
}

// CHECK-LABEL: @unranked
// CHECK-NEXT:    %[[X:.*]] = tensor.cast %arg0 : tensor<*xi8> to tensor<?x?x?x?xi8>
// CHECK-NEXT:    %[[Y:.*]] = pooling.max %[[X]] axes [1, 2] sliding<kernel = [2, 2]> :
// CHECK-NEXT:    tensor.cast %[[Y]] : tensor<?x?x?x?xi8> to tensor<*xi8>
func.func @unranked(%x: tensor<*xi8>) -> tensor<*xi8> {
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, nan_mode = IGNORE}
      : (tensor<*xi8>) -> tensor<*xi8>
  return %y : tensor<*xi8>
}

// The default accumulator is not written, and a constant goes with its last user.
// CHECK-LABEL: @accumulators
// CHECK-NEXT:    pooling.avg {{.*}} sliding<kernel = [2, 2]> acc_type f16 :
// CHECK-NEXT:    pooling.avg {{.*}} sliding<kernel = [2, 2]> :
func.func @accumulators(%x: tensor<1x3x3x1xf16>) -> tensor<1x1x1x1xf16> {
  %0 = "tosa.const"() {values = dense<0.0> : tensor<1xf16>} : () -> tensor<1xf16>
  %y = tosa.avg_pool2d %x, %0, %0 {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = f16}
      : (tensor<1x3x3x1xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x2x2x1xf16>
  %z = tosa.avg_pool2d %y, %0, %0 {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = f32}
      : (tensor<1x2x2x1xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x1x1x1xf16>
  return %z : tensor<1x1x1x1xf16>
}

// CHECK-LABEL: @neighbours_are_not_folded
// CHECK-NEXT:    tosa.const
// CHECK-NEXT:    tosa.identity
// CHECK-NEXT:    tensor.cast
// CHECK-NEXT:    pooling.avg {{.*}} rescale<input_zero_point = 200, output_zero_point = 200, rounding = half_up, division = fixed30>
// CHECK-NEXT:    tensor.cast
func.func @neighbours_are_not_folded(%x: tensor<1x2x2x1xui8>) -> tensor<1x1x1x1xui8> {
  %zero = "tosa.const"() {values = dense<200> : tensor<1xui8>} : () -> tensor<1xui8>
  %unused = tosa.identity %zero : (tensor<1xui8>) -> tensor<1xui8>
  %same = tensor.cast %x : tensor<1x2x2x1xui8> to tensor<1x2x2x1xui8>
  %y = tosa.avg_pool2d %same, %zero, %zero {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32}
      : (tensor<1x2x2x1xui8>, tensor<1xui8>, tensor<1xui8>) -> tensor<1x1x1x1xui8>
  %z = tensor.cast %y : tensor<1x1x1x1xui8> to tensor<1x1x1x1xui8>
  return %z : tensor<1x1x1x1xui8>
}

!quantized = !quant.uniform<i8:f32, 0.5:3>

// CHECK-LABEL:   @left_alone
// CHECK-COUNT-3:   tosa.max_pool2d
// CHECK-COUNT-2:   tosa.avg_pool2d
func.func @left_alone(%f8: tensor<1x2x2x1xf8E5M2>, %q: tensor<1x2x2x1x!quantized>,
                      %i8: tensor<1x2x2x1xi8>, %zero: tensor<1xi8>, %i32: tensor<1x2x2x1xi32>)
    -> (tensor<1x1x1x1xf8E5M2>, tensor<1x1x1x1x!quantized>, tensor<1x1x1x5xi8>, tensor<1x1x1x1xi8>, tensor<1x1x1x1xi32>) {
  %0 = tosa.max_pool2d %f8 {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x2x2x1xf8E5M2>) -> tensor<1x1x1x1xf8E5M2>
  %1 = tosa.max_pool2d %q {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x2x2x1x!quantized>) -> tensor<1x1x1x1x!quantized>
  %more_channels = tosa.max_pool2d %i8 {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x2x2x1xi8>) -> tensor<1x1x1x5xi8>
  %2 = tosa.avg_pool2d %i8, %zero, %zero {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32}
      : (tensor<1x2x2x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x1xi8>
  %c0 = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %3 = tosa.avg_pool2d %i32, %c0, %c0 {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32}
      : (tensor<1x2x2x1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1x1x1x1xi32>
  return %0, %1, %more_channels, %2, %3
      : tensor<1x1x1x1xf8E5M2>, tensor<1x1x1x1x!quantized>, tensor<1x1x1x5xi8>, tensor<1x1x1x1xi8>, tensor<1x1x1x1xi32>
}

// CHECK-LABEL: @window_too_large
// CHECK-NEXT:    tosa.max_pool2d
func.func @window_too_large(%x: tensor<1x1x2x1xf32>) -> tensor<1x?x?x1xf32> {
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x1x2x1xf32>) -> tensor<1x?x?x1xf32>
  return %y : tensor<1x?x?x1xf32>
}
