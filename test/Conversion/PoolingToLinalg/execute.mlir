// Upstream's own tools execute the conversion's output.
// RUN: pooling-opt %s --convert-pooling-to-linalg | %run_upstream | FileCheck %s
// RUN: pooling-opt %s --convert-pooling-to-linalg --canonicalize --cse \
// RUN:   | %run_upstream | FileCheck %s

func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI32(tensor<*xi32>)
func.func private @printMemrefI64(tensor<*xi64>)

// All-negative data shows that the pad never wins.
// CHECK-LABEL: named_max
// CHECK: data =
// CHECK-NEXT{LITERAL}: [[[-1, -3, -2]]]
func.func @named_max() {
  vector.print str "named_max\n"
  %x = arith.constant dense<[[[-1.0, -5.0, -3.0, -2.0, -4.0]]]> : tensor<1x1x5xf32>
  %y = pooling.max %x axes [2] sliding<kernel = [2], stride = [2], low = [1]>
      : tensor<1x1x5xf32> -> tensor<1x1x3xf32>
  %y_any = tensor.cast %y : tensor<1x1x3xf32> to tensor<*xf32>
  call @printMemrefF32(%y_any) : (tensor<*xf32>) -> ()
  return
}

// The last window counts the declared pad, but not the cell beyond it.
// CHECK-LABEL: ceil_average
// CHECK: data =
// CHECK-NEXT{LITERAL}: [1, 3, 5, 3]
func.func @ceil_average() {
  vector.print str "ceil_average\n"
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>
  %y = pooling.avg %x axes [0]
      sliding<kernel = [3], stride = [2], low = [1], high = [1], rounding = ceil>
      divisor<padded> : tensor<6xf32> -> tensor<4xf32>
  %y_any = tensor.cast %y : tensor<4xf32> to tensor<*xf32>
  call @printMemrefF32(%y_any) : (tensor<*xf32>) -> ()
  return
}

// CHECK-LABEL: dynamic_same
// CHECK: data =
// CHECK-NEXT{LITERAL}: [1.5, 3, 5]
func.func @dynamic_same() {
  vector.print str "dynamic_same\n"
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>
  %any = tensor.cast %x : tensor<6xf32> to tensor<?xf32>
  %y = pooling.avg %any axes [0]
      sliding<kernel = [3], stride = [2], padding = same_begin>
      : tensor<?xf32> -> tensor<?xf32>
  %y_any = tensor.cast %y : tensor<?xf32> to tensor<*xf32>
  call @printMemrefF32(%y_any) : (tensor<*xf32>) -> ()
  return
}

// CHECK-LABEL: global_sum
// CHECK: data =
// CHECK-NEXT{LITERAL}: [[9, 10]]
func.func @global_sum() {
  vector.print str "global_sum\n"
  %x = arith.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %y = pooling.sum %x axes [0] global clamp<max = 10.0>
      : tensor<3x2xf32> -> tensor<1x2xf32>
  %y_any = tensor.cast %y : tensor<1x2xf32> to tensor<*xf32>
  call @printMemrefF32(%y_any) : (tensor<*xf32>) -> ()
  return
}

// The windows are [0, 2), [1, 3), [3, 5) and [4, 6).
// CHECK-LABEL: adaptive_average
// CHECK: data =
// CHECK-NEXT{LITERAL}: [1.5, 2.5, 4.5, 5.5]
func.func @adaptive_average() {
  vector.print str "adaptive_average\n"
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>
  %y = pooling.avg %x axes [0] adaptive<size = [4]>
      : tensor<6xf32> -> tensor<4xf32>
  %y_any = tensor.cast %y : tensor<4xf32> to tensor<*xf32>
  call @printMemrefF32(%y_any) : (tensor<*xf32>) -> ()
  return
}

// CHECK-LABEL: norm
// CHECK: data =
// CHECK-NEXT{LITERAL}: [5, 13]
func.func @norm() {
  vector.print str "norm\n"
  %x = arith.constant dense<[3.0, -4.0, 5.0, 12.0]> : tensor<4xf32>
  %y = pooling.lp %x axes [0] sliding<kernel = [2], stride = [2]> p 2.0
      : tensor<4xf32> -> tensor<2xf32>
  %y_any = tensor.cast %y : tensor<2xf32> to tensor<*xf32>
  call @printMemrefF32(%y_any) : (tensor<*xf32>) -> ()
  return
}

// The windows hold a pad and -inf; a tie; two NaNs; and only pads.
// CHECK-LABEL: argmax
// CHECK: data =
// CHECK-NEXT{LITERAL}: [-inf, 7, nan, -inf]
// CHECK: data =
// CHECK-NEXT{LITERAL}: [0, 1, 4, 0]
func.func @argmax() {
  vector.print str "argmax\n"
  %x = arith.constant dense<[0xFF800000, 7.0, 7.0, 0x7FC00000, 0x7FC00000]> : tensor<5xf32>
  %y, %i = pooling.max %x axes [0]
      sliding<kernel = [2], stride = [2], low = [1], high = [2]> indices<[0]>
      : tensor<5xf32> -> tensor<4xf32>, tensor<4xi64>
  %y_any = tensor.cast %y : tensor<4xf32> to tensor<*xf32>
  call @printMemrefF32(%y_any) : (tensor<*xf32>) -> ()
  %i_any = tensor.cast %i : tensor<4xi64> to tensor<*xi64>
  call @printMemrefI64(%i_any) : (tensor<*xi64>) -> ()
  return
}

// CHECK-LABEL: column_major_argmin
// CHECK: data =
// CHECK-NEXT{LITERAL}: [[1, 0]]
// CHECK: data =
// CHECK-NEXT{LITERAL}: [[1, 4]]
func.func @column_major_argmin() {
  vector.print str "column_major_argmin\n"
  %x = arith.constant dense<[[5, 4, 0], [1, 3, 2]]> : tensor<2x3xi32>
  %y, %i = pooling.min %x axes [0, 1] sliding<kernel = [2, 2]> indices<[1, 0]>
      : tensor<2x3xi32> -> tensor<1x2xi32>, tensor<1x2xi32>
  %y_any = tensor.cast %y : tensor<1x2xi32> to tensor<*xi32>
  call @printMemrefI32(%y_any) : (tensor<*xi32>) -> ()
  %i_any = tensor.cast %i : tensor<1x2xi32> to tensor<*xi32>
  call @printMemrefI32(%i_any) : (tensor<*xi32>) -> ()
  return
}

// The step is 4 / 3, so the windows start at 0, 2, 3 and 4.
// CHECK-LABEL: fractional
// CHECK: data =
// CHECK-NEXT{LITERAL}: [2, 4, 5, 6]
func.func @fractional() {
  vector.print str "fractional\n"
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>
  %u = arith.constant dense<0.625> : tensor<1xf32>
  %y = pooling.max %x, %u axes [0] fractional<size = [4], kernel = [2]>
      : tensor<6xf32>, tensor<1xf32> -> tensor<4xf32>
  %y_any = tensor.cast %y : tensor<4xf32> to tensor<*xf32>
  call @printMemrefF32(%y_any) : (tensor<*xf32>) -> ()
  return
}

// Less the zero point, the means are 122.5, 1.5 and -2.5.
// CHECK-LABEL: quantized_average
// CHECK: data =
// CHECK-NEXT{LITERAL}: [132, 12, 8]
func.func @quantized_average() {
  vector.print str "quantized_average\n"
  %x = arith.constant dense<[250, 251, 129, 130, 125, 126]> : tensor<6xui8>
  %y = pooling.avg %x axes [0] sliding<kernel = [2], stride = [2]>
      rescale<input_zero_point = 128, output_zero_point = 10, rounding = half_even>
      : tensor<6xui8> -> tensor<3xi32>
  %y_any = tensor.cast %y : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%y_any) : (tensor<*xi32>) -> ()
  return
}

// The divisor is negative, and too large for an f64.
// CHECK-LABEL: exact_division
// CHECK: data =
// CHECK-NEXT{LITERAL}: [-1, 0]
func.func @exact_division() {
  vector.print str "exact_division\n"
  %x = arith.constant dense<[7, -7]> : tensor<2xi32>
  %y = pooling.avg %x axes [0] sliding<kernel = [1]>
      divisor<constant, value = -9007199254740993> rescale<rounding = floor>
      : tensor<2xi32> -> tensor<2xi32>
  %y_any = tensor.cast %y : tensor<2xi32> to tensor<*xi32>
  call @printMemrefI32(%y_any) : (tensor<*xi32>) -> ()
  return
}

// CHECK-LABEL: max_gradient
// CHECK: data =
// CHECK-NEXT{LITERAL}: [0, 0, 3, 0, 4]
func.func @max_gradient() {
  vector.print str "max_gradient\n"
  %dy = arith.constant dense<[1.0, 2.0, 4.0]> : tensor<3xf32>
  %x = arith.constant dense<0.0> : tensor<5xf32>
  %i = arith.constant dense<[2, 2, 4]> : tensor<3xi64>
  %dx = pooling.select_grad %dy, %x, %i axes [0] sliding<kernel = [3]> indices<[0]>
      : tensor<3xf32>, tensor<5xf32>, tensor<3xi64> -> tensor<5xf32>
  %dx_any = tensor.cast %dx : tensor<5xf32> to tensor<*xf32>
  call @printMemrefF32(%dx_any) : (tensor<*xf32>) -> ()
  return
}

// The windows count 2, 3 and 2 taps.
// CHECK-LABEL: average_gradient
// CHECK: data =
// CHECK-NEXT{LITERAL}: [11, 111, 110]
func.func @average_gradient() {
  vector.print str "average_gradient\n"
  %dy = arith.constant dense<[2.0, 30.0, 200.0]> : tensor<3xf32>
  %x = arith.constant dense<0.0> : tensor<3xf32>
  %dx = pooling.avg_grad %dy, %x axes [0]
      sliding<kernel = [3], low = [1], high = [1]>
      : tensor<3xf32>, tensor<3xf32> -> tensor<3xf32>
  %dx_any = tensor.cast %dx : tensor<3xf32> to tensor<*xf32>
  call @printMemrefF32(%dx_any) : (tensor<*xf32>) -> ()
  return
}

// CHECK-LABEL: norm_gradient
// CHECK: data =
// CHECK-NEXT{LITERAL}: [6, -8, 0, 0]
func.func @norm_gradient() {
  vector.print str "norm_gradient\n"
  %dy = arith.constant dense<10.0> : tensor<2xf32>
  %x = arith.constant dense<[3.0, -4.0, 0.0, 0.0]> : tensor<4xf32>
  %y = arith.constant dense<[5.0, 0.0]> : tensor<2xf32>
  %dx = pooling.lp_grad %dy, %x, %y axes [0] sliding<kernel = [2], stride = [2]> p 2.0
      : tensor<2xf32>, tensor<4xf32>, tensor<2xf32> -> tensor<4xf32>
  %dx_any = tensor.cast %dx : tensor<4xf32> to tensor<*xf32>
  call @printMemrefF32(%dx_any) : (tensor<*xf32>) -> ()
  return
}

// Of the two values for position 3, the last wins.
// CHECK-LABEL: unpool
// CHECK: data =
// CHECK-NEXT{LITERAL}: [[2, 0, 0, 5, 0]]
func.func @unpool() {
  vector.print str "unpool\n"
  %y = arith.constant dense<[[9.0, 2.0, 5.0]]> : tensor<1x3xf32>
  %i = arith.constant dense<[[3, 0, 3]]> : tensor<1x3xi64>
  %x = pooling.unpool %y, %i axes [1] indices<[1]>
      : tensor<1x3xf32>, tensor<1x3xi64> -> tensor<1x5xf32>
  %x_any = tensor.cast %x : tensor<1x5xf32> to tensor<*xf32>
  call @printMemrefF32(%x_any) : (tensor<*xf32>) -> ()
  return
}

// CHECK-LABEL: unpool_gradient
// CHECK: data =
// CHECK-NEXT{LITERAL}: [4, 1, 4]
func.func @unpool_gradient() {
  vector.print str "unpool_gradient\n"
  %dx = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %i = arith.constant dense<[3, 0, 3]> : tensor<3xi32>
  %dy = pooling.unpool_grad %dx, %i axes [0] indices<[0]>
      : tensor<4xf32>, tensor<3xi32> -> tensor<3xf32>
  %dy_any = tensor.cast %dy : tensor<3xf32> to tensor<*xf32>
  call @printMemrefF32(%dy_any) : (tensor<*xf32>) -> ()
  return
}

func.func @main() {
  call @named_max() : () -> ()
  call @ceil_average() : () -> ()
  call @dynamic_same() : () -> ()
  call @global_sum() : () -> ()
  call @adaptive_average() : () -> ()
  call @norm() : () -> ()
  call @argmax() : () -> ()
  call @column_major_argmin() : () -> ()
  call @fractional() : () -> ()
  call @quantized_average() : () -> ()
  call @exact_division() : () -> ()
  call @max_gradient() : () -> ()
  call @average_gradient() : () -> ()
  call @norm_gradient() : () -> ()
  call @unpool() : () -> ()
  call @unpool_gradient() : () -> ()
  return
}
