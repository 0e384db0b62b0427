// RUN: pooling-opt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @max(
func.func @max(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [3], low = [1], high = [2]> :
  %value = arith.constant 0xFF800000 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.max %p axes [0] sliding<kernel = [3]>
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @min(
func.func @min(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK-NEXT: pooling.min %arg0 axes [0] sliding<kernel = [3], low = [1], high = [2]> :
  %value = arith.constant 0x7F800000 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.min %p axes [0] sliding<kernel = [3]>
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @max_abs(
func.func @max_abs(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [3], low = [1], high = [2]> abs :
  %value = arith.constant 0.0 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.max %p axes [0] sliding<kernel = [3]> abs
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @ignored_nan(
func.func @ignored_nan(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [3], low = [1], high = [2]> nan<ignore> :
  %value = arith.constant 0x7FC00000 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.max %p axes [0] sliding<kernel = [3]> nan<ignore>
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @signed(
func.func @signed(%x: tensor<8xi8>) -> tensor<9xi8> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [3], low = [1], high = [2]> :
  %value = arith.constant -128 : i8
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : i8
  } : tensor<8xi8> to tensor<11xi8>
  %y = pooling.max %p axes [0] sliding<kernel = [3]>
      : tensor<11xi8> -> tensor<9xi8>
  return %y : tensor<9xi8>
}

// CHECK-LABEL: @unsigned(
func.func @unsigned(%x: tensor<8xui8>) -> tensor<9xui8> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [3], low = [1], high = [2]> :
  %bits = arith.constant 0 : i8
  %value = builtin.unrealized_conversion_cast %bits : i8 to ui8
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : ui8
  } : tensor<8xui8> to tensor<11xui8>
  %y = pooling.max %p axes [0] sliding<kernel = [3]>
      : tensor<11xui8> -> tensor<9xui8>
  return %y : tensor<9xui8>
}

// CHECK-LABEL: @sum(
func.func @sum(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK-NEXT: pooling.sum %arg0 axes [0] sliding<kernel = [3], low = [1], high = [2]> :
  %value = arith.constant 0.0 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.sum %p axes [0] sliding<kernel = [3]>
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @norm(
func.func @norm(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK-NEXT: pooling.lp %arg0 axes [0] sliding<kernel = [3], low = [1], high = [2]> p 2.000000e+00 :
  %value = arith.constant 0.0 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.lp %p axes [0] sliding<kernel = [3]> p 2.0
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// The zeros were data, so the average goes on counting them.
// CHECK-LABEL: @avg(
func.func @avg(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [3], low = [1], high = [2]> divisor<kernel> :
  %value = arith.constant 0.0 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.avg %p axes [0] sliding<kernel = [3]>
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @avg_with_own_pads(
func.func @avg_with_own_pads(%x: tensor<8xf32>) -> tensor<10xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [3], low = [2], high = [2]> divisor<counted, low = [1], high = [2]> :
  %value = arith.constant 0.0 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.avg %p axes [0] sliding<kernel = [3], low = [1]>
      : tensor<11xf32> -> tensor<10xf32>
  return %y : tensor<10xf32>
}

// CHECK-LABEL: @zero_point(
func.func @zero_point(%x: tensor<8xui8>) -> tensor<9xui8> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [3], low = [1], high = [2]> divisor<kernel> rescale<input_zero_point = 200, rounding = half_up> :
  %bits = arith.constant 200 : i8
  %value = builtin.unrealized_conversion_cast %bits : i8 to ui8
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : ui8
  } : tensor<8xui8> to tensor<11xui8>
  %y = pooling.avg %p axes [0] sliding<kernel = [3]> rescale<input_zero_point = 200, rounding = half_up>
      : tensor<11xui8> -> tensor<9xui8>
  return %y : tensor<9xui8>
}

// CHECK-LABEL: @global(
func.func @global(%x: tensor<8xf32>) -> tensor<1xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] global divisor<constant, value = 11> :
  %value = arith.constant 0.0 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.avg %p axes [0] global
      : tensor<11xf32> -> tensor<1xf32>
  return %y : tensor<1xf32>
}

// CHECK-LABEL: @dynamic(
func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [4], low = [1], high = [2]> :
  %value = arith.constant 0xFF800000 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<?xf32> to tensor<?xf32>
  %y = pooling.max %p axes [0] sliding<kernel = [4]>
      : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// With an empty source the pad is all that makes the pool valid.
// CHECK-LABEL: @window_fits_in_pads(
func.func @window_fits_in_pads(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK: %[[PADDED:.*]] = tensor.pad
  // CHECK: pooling.max %[[PADDED]]
  %value = arith.constant 0xFF800000 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<?xf32> to tensor<?xf32>
  %y = pooling.max %p axes [0] sliding<kernel = [3]>
      : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @max_of_zeros(
func.func @max_of_zeros(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK: %[[PADDED:.*]] = tensor.pad
  // CHECK: pooling.max %[[PADDED]]
  %value = arith.constant 0.0 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.max %p axes [0] sliding<kernel = [3]>
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @abs_of_infinity(
func.func @abs_of_infinity(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK: %[[PADDED:.*]] = tensor.pad
  // CHECK: pooling.max %[[PADDED]]
  %value = arith.constant 0xFF800000 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.max %p axes [0] sliding<kernel = [3]> abs
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @infinity_replaces_ignored_nan(
func.func @infinity_replaces_ignored_nan(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK: %[[PADDED:.*]] = tensor.pad
  // CHECK: pooling.max %[[PADDED]]
  %value = arith.constant 0xFF800000 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.max %p axes [0] sliding<kernel = [3]> nan<ignore>
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @indices(
func.func @indices(%x: tensor<8xf32>) -> (tensor<9xf32>, tensor<9xi64>) {
  // CHECK: %[[PADDED:.*]] = tensor.pad
  // CHECK: pooling.max %[[PADDED]]
  %value = arith.constant 0xFF800000 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y, %i = pooling.max %p axes [0] sliding<kernel = [3]> indices<[0]>
      : tensor<11xf32> -> tensor<9xf32>, tensor<9xi64>
  return %y, %i : tensor<9xf32>, tensor<9xi64>
}

// CHECK-LABEL: @not_the_zero_point(
func.func @not_the_zero_point(%x: tensor<8xui8>) -> tensor<9xui8> {
  // CHECK: %[[PADDED:.*]] = tensor.pad
  // CHECK: pooling.avg %[[PADDED]]
  %bits = arith.constant 0 : i8
  %value = builtin.unrealized_conversion_cast %bits : i8 to ui8
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : ui8
  } : tensor<8xui8> to tensor<11xui8>
  %y = pooling.avg %p axes [0] sliding<kernel = [3]> rescale<input_zero_point = 200, rounding = half_up>
      : tensor<11xui8> -> tensor<9xui8>
  return %y : tensor<9xui8>
}

// CHECK-LABEL: @negative_power(
func.func @negative_power(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK: %[[PADDED:.*]] = tensor.pad
  // CHECK: pooling.lp %[[PADDED]]
  %value = arith.constant 0.0 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.lp %p axes [0] sliding<kernel = [3]> p -1.0
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @unpooled_axis(
func.func @unpooled_axis(%x: tensor<8x2xf32>) -> tensor<9x3xf32> {
  // CHECK: %[[PADDED:.*]] = tensor.pad
  // CHECK: pooling.sum %[[PADDED]]
  %value = arith.constant 0.0 : f32
  %p = tensor.pad %x low[1, 0] high[2, 1] {
  ^bb0(%d0: index, %d1: index):
    tensor.yield %value : f32
  } : tensor<8x2xf32> to tensor<11x3xf32>
  %y = pooling.sum %p axes [0] sliding<kernel = [3]>
      : tensor<11x3xf32> -> tensor<9x3xf32>
  return %y : tensor<9x3xf32>
}

// CHECK-LABEL: @uneven_adaptive(
func.func @uneven_adaptive(%x: tensor<8xf32>) -> tensor<3xf32> {
  // CHECK: %[[PADDED:.*]] = tensor.pad
  // CHECK: pooling.avg %[[PADDED]]
  %value = arith.constant 0.0 : f32
  %p = tensor.pad %x low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.avg %p axes [0] adaptive<size = [3]>
      : tensor<11xf32> -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: @nofold(
func.func @nofold(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK: %[[PADDED:.*]] = tensor.pad
  // CHECK: pooling.sum %[[PADDED]]
  %value = arith.constant 0.0 : f32
  %p = tensor.pad %x nofold low[1] high[2] {
  ^bb0(%d0: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.sum %p axes [0] sliding<kernel = [3]>
      : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}
