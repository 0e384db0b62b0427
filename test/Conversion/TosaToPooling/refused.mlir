// RUN: pooling-opt %s --split-input-file --verify-diagnostics --pooling-lower-tosa

// The conversion alone leaves each pool, and gives the same reason as a remark.
// RUN: pooling-opt %s --split-input-file --convert-tosa-to-pooling -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PLAIN
// RUN: pooling-opt %s --split-input-file --convert-tosa-to-pooling --remarks-filter=pooling -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ENGINE
// PLAIN:          remark: this pool is not converted: it has the quantized element type
// PLAIN-COUNT-4:  remark: this pool is not converted
// ENGINE:         [Missed] NotConverted {{.*}}Function=quantized{{.*}}it has the quantized element type

!q = !quant.uniform<i8:f32, 0.5:3>
func.func @quantized(%x: tensor<1x2x2x1x!q>) -> tensor<1x1x1x1x!q> {
  // expected-error @below {{has the quantized element type !quant.uniform<i8:f32, 5.000000e-01:3>; pool its storage type i8 instead}}
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x2x2x1x!q>) -> tensor<1x1x1x1x!q>
  return %y : tensor<1x1x1x1x!q>
}

// -----

func.func @fp8(%x: tensor<1x2x2x1xf8E5M2>) -> tensor<1x1x1x1xf8E5M2> {
  // expected-error @below {{has the element type f8E5M2, but a maximum takes f64, f32, f16, bf16, or integers}}
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x2x2x1xf8E5M2>) -> tensor<1x1x1x1xf8E5M2>
  return %y : tensor<1x1x1x1xf8E5M2>
}

// -----

func.func @more_channels(%x: tensor<1x2x2x1xi8>) -> tensor<1x1x1x5xi8> {
  // expected-error @below {{has the result type tensor<1x1x1x5xi8>, but pooling its input gives tensor<1x1x1x1xi8>}}
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x2x2x1xi8>) -> tensor<1x1x1x5xi8>
  return %y : tensor<1x1x1x5xi8>
}

// -----

func.func @zero_point(%x: tensor<1x2x2x1xi8>, %z: tensor<1xi8>) -> tensor<1x1x1x1xi8> {
  // expected-error @below {{has an input zero point that is not a constant}}
  %y = tosa.avg_pool2d %x, %z, %z {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32}
      : (tensor<1x2x2x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x1xi8>
  return %y : tensor<1x1x1x1xi8>
}

// -----

func.func @wide_average(%x: tensor<1x2x2x1xi64>) -> tensor<1x1x1x1xi64> {
  %z = "tosa.const"() {values = dense<0> : tensor<1xi64>} : () -> tensor<1xi64>
  // expected-error @below {{averages i64 to i64 in i32, but an average takes integers of 8 or 16 bits}}
  %y = tosa.avg_pool2d %x, %z, %z {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32}
      : (tensor<1x2x2x1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<1x1x1x1xi64>
  return %y : tensor<1x1x1x1xi64>
}
