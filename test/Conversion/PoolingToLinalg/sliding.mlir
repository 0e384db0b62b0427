// RUN: pooling-opt %s --convert-pooling-to-linalg --cse --mlir-print-local-scope \
// RUN:   | FileCheck %s --implicit-check-not="= pooling."

// Code generation recognises each of these, with no remark.
// RUN: pooling-opt %s --convert-pooling-to-linalg --pooling-erase-signedness \
// RUN:   --canonicalize --cse --pooling-choose-schedule --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefix=SCHEDULE
// SCHEDULE-COUNT-11: #pooling_codegen.schedule

// No window reaches the high pad, and nothing follows the reduction.
// CHECK-LABEL: func @named_max
// CHECK:      %[[START:.*]] = arith.constant 0xFF800000 : f32
// CHECK:      %[[PADDED:.*]] = tensor.pad %arg0 low[0, 1, 1, 0] high[0, 0, 0, 0]
// CHECK:        tensor.yield %[[START]]
// CHECK:      %[[INIT:.*]] = linalg.fill ins(%[[START]] : f32)
// CHECK:      %[[MAX:.*]] = linalg.pooling_nhwc_max
// CHECK-SAME:   dilations = dense<1>{{.*}} strides = dense<2>
// CHECK-SAME:   ins(%[[PADDED]], %{{.*}} : tensor<1x9x9x4xf32>, tensor<3x3xf32>) outs(%[[INIT]]
// CHECK-NEXT: return %[[MAX]]
func.func @named_max(%x: tensor<1x8x8x4xf32>) -> tensor<1x4x4x4xf32> {
  %y = pooling.max %x axes [1, 2]
      sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]>
      : tensor<1x8x8x4xf32> -> tensor<1x4x4x4xf32>
  return %y : tensor<1x4x4x4xf32>
}

// Upstream has no channels-first min.
// CHECK-LABEL: func @generic_min
// CHECK-NOT:  tensor.pad
// CHECK:      arith.constant 0x7F80 : bf16
// CHECK:      linalg.generic
// CHECK-SAME:   (d0, d1, d2 * 2 + d3 * 3)
// CHECK:        arith.minimumf {{.*}} fastmath<nsz> : bf16
func.func @generic_min(%x: tensor<1x4x9xbf16>) -> tensor<1x4x3xbf16> {
  %y = pooling.min %x axes [2] sliding<kernel = [2], stride = [2], dilation = [3]>
      : tensor<1x4x9xbf16> -> tensor<1x4x3xbf16>
  return %y : tensor<1x4x3xbf16>
}

// CHECK-LABEL: func @ignoring_nan
// CHECK:      %[[NAN:.*]] = arith.constant 0x7FC00000 : f32
// CHECK:      tensor.yield %[[NAN]]
// CHECK:      linalg.fill ins(%[[NAN]] : f32)
// CHECK:        %[[ABS:.*]] = math.absf
// CHECK-NEXT:   arith.maxnumf %{{.*}}, %[[ABS]]
func.func @ignoring_nan(%x: tensor<1x4x8xf32>) -> tensor<1x4x8xf32> {
  %y = pooling.max %x axes [2] sliding<kernel = [2], low = [1]> abs nan<ignore>
      : tensor<1x4x8xf32> -> tensor<1x4x8xf32>
  return %y : tensor<1x4x8xf32>
}

// Halves are summed in f32, and one epilogue divides, narrows and clamps.
// CHECK-LABEL: func @average_of_valid_taps
// CHECK:      %[[SUM:.*]] = linalg.pooling_nwc_sum {{.*}} -> tensor<2x4x3xf32>
// CHECK:      %[[COUNTS:.*]] = arith.constant dense<[2.0{{.*}}, 3.0{{.*}}, 3.0{{.*}}, 2.0{{.*}}]>
// CHECK:      linalg.generic {{.*}} ins(%[[SUM]], %[[COUNTS]] :
// CHECK-NOT:  linalg.generic
// CHECK:        arith.divf
// CHECK-NEXT:   arith.truncf
// CHECK:        arith.maximumf
// CHECK-NOT:  linalg.generic
func.func @average_of_valid_taps(%x: tensor<2x4x3xf16>) -> tensor<2x4x3xf16> {
  %y = pooling.avg %x axes [1] sliding<kernel = [3], low = [1], high = [1]>
      clamp<min = 0.0> : tensor<2x4x3xf16> -> tensor<2x4x3xf16>
  return %y : tensor<2x4x3xf16>
}

// CHECK-LABEL: func @average_with_one_divisor
// CHECK-NOT:  arith.constant dense
// CHECK:      %[[NINE:.*]] = arith.constant 9.0
// CHECK-NEXT: arith.divf %{{.*}}, %[[NINE]]
func.func @average_with_one_divisor(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = pooling.avg %x axes [0, 1]
      sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> divisor<padded>
      : tensor<?x?xf32> -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// This divisor has the bits of a dynamic size.
// CHECK-LABEL: func @least_divisor
// CHECK:      %[[DIVISOR:.*]] = arith.constant -9.22337203E+18 : f32
// CHECK-NEXT: arith.divf %{{.*}}, %[[DIVISOR]]
func.func @least_divisor(%x: tensor<8xf32>) -> tensor<1xf32> {
  %y = pooling.avg %x axes [0] global divisor<constant, value = -9223372036854775808>
      : tensor<8xf32> -> tensor<1xf32>
  return %y : tensor<1xf32>
}

// The pad is the value whose power is 0.
// CHECK-LABEL: func @harmonic
// CHECK:      %[[INF:.*]] = arith.constant 0x7F800000 : f32
// CHECK:      tensor.yield %[[INF]]
// CHECK:      math.powf
// CHECK-NEXT: arith.addf
// CHECK:      math.powf
func.func @harmonic(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = pooling.lp %x axes [0] sliding<kernel = [2], low = [1]> p -1.0
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: func @euclidean
// CHECK:      arith.mulf %[[TAP:.*]], %[[TAP]]
// CHECK-NOT:  math.powf
// CHECK:      math.sqrt
func.func @euclidean(%x: tensor<8xf32>) -> tensor<7xf32> {
  %y = pooling.lp %x axes [0] sliding<kernel = [2]> p 2.0 abs
      : tensor<8xf32> -> tensor<7xf32>
  return %y : tensor<7xf32>
}

// Indices stay 32 bits wide until they are stored.
// CHECK-LABEL: func @argmax
// CHECK:      %[[BEST:.*]]:2 = linalg.generic
// CHECK-NEXT: ^bb0(%[[TAP:.*]]: f32, %{{.*}}: f32, %[[MAX:.*]]: f32, %[[WHERE:.*]]: i32):
// CHECK:        %[[OFFSET:.*]] = arith.addi
// CHECK-NEXT:   %[[GREATER:.*]] = arith.cmpf ogt, %[[TAP]], %[[MAX]]
// CHECK-NEXT:   %[[NAN:.*]] = arith.cmpf uno, %[[TAP]], %[[TAP]]
// CHECK-NEXT:   %[[TAKE:.*]] = arith.ori %[[GREATER]], %[[NAN]]
// CHECK-NEXT:   arith.select %[[TAKE]], %[[TAP]], %[[MAX]]
// CHECK-NEXT:   arith.select %[[TAKE]], %[[OFFSET]], %[[WHERE]]
// CHECK:      linalg.generic {{.*}} ins(%[[BEST]]#0, %[[BEST]]#1 :
// CHECK:        %[[INDEX:.*]] = arith.extsi %{{.*}} : i32 to i64
// CHECK-NEXT:   linalg.yield %{{.*}}, %[[INDEX]]
func.func @argmax(%x: tensor<8x8xf32>) -> (tensor<4x4xf32>, tensor<4x4xi64>) {
  %y, %i = pooling.max %x axes [0, 1]
      sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1]> indices<[0, 1]>
      : tensor<8x8xf32> -> tensor<4x4xf32>, tensor<4x4xi64>
  return %y, %i : tensor<4x4xf32>, tensor<4x4xi64>
}

// CHECK-LABEL: func @argmax_over_long_rows
// CHECK:      linalg.generic {{.*}} outs(%{{.*}} : tensor<1x1xf32>, tensor<1x1xi64>)
// CHECK:        arith.select {{.*}} : i64
func.func @argmax_over_long_rows(%x: tensor<2x4294967296xf32>) -> tensor<1x1xi64> {
  %y, %i = pooling.max %x axes [0, 1] global indices<[0, 1]>
      : tensor<2x4294967296xf32> -> tensor<1x1xf32>, tensor<1x1xi64>
  return %i : tensor<1x1xi64>
}

// CHECK-LABEL: func @global
// CHECK:      linalg.generic
// CHECK-SAME:   (d0, d1, d2, d3, d4, d5) -> (d0, d4, d5, d3)
// CHECK-SAME:   (d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)
// CHECK-SAME:   ins(%arg0 : tensor<2x7x7x16xf32>) outs(%{{.*}} : tensor<2x1x1x16xf32>)
// CHECK:      arith.constant 4.9{{0*}}e+01
func.func @global(%x: tensor<2x7x7x16xf32>) -> tensor<2x1x1x16xf32> {
  %y = pooling.avg %x axes [1, 2] global
      : tensor<2x7x7x16xf32> -> tensor<2x1x1x16xf32>
  return %y : tensor<2x1x1x16xf32>
}

// CHECK-LABEL: func @unit_window
// CHECK-NOT:  "reduction"
// CHECK:      math.absf
func.func @unit_window(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = pooling.max %x axes [0] sliding<kernel = [1]> abs
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// The pass neither folds nor erases what is not its own.
// CHECK-LABEL: func private @other_ops
// CHECK-NEXT: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK-NEXT: %[[TWO:.*]] = arith.addi %[[ONE]], %[[ONE]]
// CHECK-NEXT: return %arg0, %[[TWO]]
func.func private @other_ops(%x: tensor<8xf32>) -> (tensor<8xf32>, i32) {
  %one = arith.constant 1 : i32
  %two = arith.addi %one, %one : i32
  %y = pooling.sum %x axes [0] sliding<kernel = [1]> : tensor<8xf32> -> tensor<8xf32>
  return %y, %two : tensor<8xf32>, i32
}
