// RUN: pooling-opt %s --convert-pooling-to-linalg --cse --mlir-print-local-scope \
// RUN:   | FileCheck %s --implicit-check-not="= pooling."

// Code generation recognises each of these, with no remark.
// RUN: pooling-opt %s --convert-pooling-to-linalg --pooling-erase-signedness \
// RUN:   --canonicalize --cse --pooling-choose-schedule --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefix=SCHEDULE
// SCHEDULE-COUNT-6: #pooling_codegen.schedule

// CHECK-LABEL: func @unsigned_max
// CHECK:      %[[TAP:.*]] = builtin.unrealized_conversion_cast %{{.*}} : ui8 to i8
// CHECK-NEXT: arith.maxui %{{.*}}, %[[TAP]] : i8
// CHECK:      builtin.unrealized_conversion_cast %{{.*}} : i8 to ui8
func.func @unsigned_max(%x: tensor<1x8x4xui8>) -> tensor<1x8x4xui8> {
  %y = pooling.max %x axes [1] sliding<kernel = [2], low = [1]>
      : tensor<1x8x4xui8> -> tensor<1x8x4xui8>
  return %y : tensor<1x8x4xui8>
}

// The sum fits in 16 bits, and an f32 quotient of it rounds as the exact one does.
// CHECK-LABEL: func @narrow_average
// CHECK:      linalg.pooling_nwc_sum {{.*}} -> tensor<1x1x4xi16>
// CHECK:      arith.constant -2550 : i32
// CHECK:      arith.divf {{.*}} : f32
// CHECK:      math.roundeven
func.func @narrow_average(%x: tensor<1x255x4xi8>) -> tensor<1x1x4xi8> {
  %y = pooling.avg %x axes [1] sliding<kernel = [255]>
      rescale<input_zero_point = 10, rounding = half_even>
      : tensor<1x255x4xi8> -> tensor<1x1x4xi8>
  return %y : tensor<1x1x4xi8>
}

// CHECK-LABEL: func @wider_sum
// CHECK:      linalg.pooling_nwc_sum {{.*}} -> tensor<1x1x4xi32>
// CHECK:      arith.maxsi %{{.*}}, %c-128_i32
// CHECK:      arith.minsi %{{.*}}, %c127_i32
func.func @wider_sum(%x: tensor<1x256x4xi8>) -> tensor<1x1x4xi8> {
  %y = pooling.sum %x axes [1] sliding<kernel = [256]>
      : tensor<1x256x4xi8> -> tensor<1x1x4xi8>
  return %y : tensor<1x1x4xi8>
}

// CHECK-LABEL: func @beyond_f32
// CHECK:      arith.divui {{.*}} : i32
func.func @beyond_f32(%x: tensor<65536xi8>) -> tensor<1xi8> {
  %y = pooling.avg %x axes [0] global : tensor<65536xi8> -> tensor<1xi8>
  return %y : tensor<1xi8>
}

// CHECK-LABEL: func @beyond_32_bits
// CHECK:      arith.divf {{.*}} : f64
func.func @beyond_32_bits(%x: tensor<65536xi16>) -> tensor<1xi16> {
  %y = pooling.avg %x axes [0] global : tensor<65536xi16> -> tensor<1xi16>
  return %y : tensor<1xi16>
}

// CHECK-LABEL: func @beyond_f64
// CHECK:      cf.assert %{{.*}}, "pooling.avg: a window of integers has 2^31 taps or more"
// CHECK:      arith.divsi {{.*}} : i64
func.func @beyond_f64(%x: tensor<?xi32>) -> tensor<1xi32> {
  %y = pooling.avg %x axes [0] global : tensor<?xi32> -> tensor<1xi32>
  return %y : tensor<1xi32>
}

// The multiplier is floor((2^30 + 1) * 4 / 3).
// CHECK-LABEL: func @fixed_point
// CHECK:      %[[MULTIPLIER:.*]] = arith.constant 1431655766 : i64
// CHECK:      arith.muli %{{.*}}, %[[MULTIPLIER]]
// CHECK:      arith.shrsi %{{.*}}, %c32_i64
func.func @fixed_point(%x: tensor<9xi8>) -> tensor<7xi8> {
  %y = pooling.avg %x axes [0] sliding<kernel = [3]>
      rescale<rounding = half_up, division = fixed30> : tensor<9xi8> -> tensor<7xi8>
  return %y : tensor<7xi8>
}
