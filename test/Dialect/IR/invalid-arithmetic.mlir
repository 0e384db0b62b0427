// RUN: pooling-opt %s --split-input-file --verify-diagnostics

// Names start with the label of a constraint in docs/spec.md.

func.func @T1_abs(%x: tensor<2x9xi8>) {
  // expected-error @+1 {{abs needs floats, but the input holds 'i8'}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3]> abs
      : tensor<2x9xi8> -> tensor<2x7xi8>
  return
}

// -----

func.func @T1_acc_type(%x: tensor<2x9xi8>) {
  // expected-error @+1 {{acc_type needs floats, but the input holds 'i8'}}
  %0 = pooling.avg %x axes [1] sliding<kernel = [3]> acc_type f32
      : tensor<2x9xi8> -> tensor<2x7xi8>
  return
}

// -----

func.func @D1_pads(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{a padded divisor takes no low or high}}
  %0 = pooling.avg %x axes [1] sliding<kernel = [3]> divisor<padded, low = [1]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W2_counted_pad(%dy: tensor<2x7xf32>, %x: tensor<2x9xf32>) {
  // expected-error @+1 {{counted low pad along axis 1 must be at least 0, but is -1}}
  %0 = pooling.avg_grad %dy, %x axes [1] sliding<kernel = [3]> divisor<counted, low = [-1]>
      : tensor<2x7xf32>, tensor<2x9xf32> -> tensor<2x9xf32>
  return
}

// -----

func.func @D2_zero(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{a constant divisor needs a value other than 0}}
  %0 = pooling.avg %x axes [1] sliding<kernel = [3]> divisor<constant>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @D2_stray_value(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{a kernel divisor takes no value, but got 3}}
  %0 = pooling.avg %x axes [1] sliding<kernel = [3]> divisor<kernel, value = 3>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @L1_zero(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{p must be finite and not 0, but is 0}}
  %0 = pooling.lp %x axes [1] sliding<kernel = [3]> p 0.0
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @L1_infinite(%dy: tensor<2x7xf32>, %x: tensor<2x9xf32>, %y: tensor<2x7xf32>) {
  // expected-error @+1 {{p must be finite and not 0, but is INF}}
  %0 = pooling.lp_grad %dy, %x, %y axes [1] sliding<kernel = [3]> p 0x7FF0000000000000
      : tensor<2x7xf32>, tensor<2x9xf32>, tensor<2x7xf32> -> tensor<2x9xf32>
  return
}

// -----

func.func @L2_adaptive(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{cannot be scaled by the kernel of an adaptive window}}
  %0 = pooling.lp %x axes [1] adaptive<size = [7]> p 2.0 scaled
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @Q1_floats(%x: tensor<2x9xi8>) {
  // expected-error @+1 {{can rescale only integers, not 'i8' to 'f32'}}
  %0 = pooling.avg %x axes [1] sliding<kernel = [3]> rescale<rounding = trunc>
      : tensor<2x9xi8> -> tensor<2x7xf32>
  return
}

// -----

func.func @Q2_negative(%x: tensor<2x9xi8>) {
  // expected-error @+1 {{scale must be positive and in the normal range of f32, but is -5}}
  %0 = pooling.avg %x axes [1] sliding<kernel = [3]> rescale<scale = -5.0, rounding = trunc>
      : tensor<2x9xi8> -> tensor<2x7xi8>
  return
}

// -----

func.func @Q3_input(%x: tensor<2x9xi8>) {
  // expected-error @+1 {{input zero point 128 is out of range for 'i8'}}
  %0 = pooling.avg %x axes [1] sliding<kernel = [3]> rescale<input_zero_point = 128, rounding = trunc>
      : tensor<2x9xi8> -> tensor<2x7xi8>
  return
}

// -----

func.func @Q3_output(%x: tensor<2x9xi8>) {
  // expected-error @+1 {{output zero point -1 is out of range for 'ui8'}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3]> rescale<output_zero_point = -1, rounding = trunc>
      : tensor<2x9xi8> -> tensor<2x7xui8>
  return
}

// -----

func.func @Q4_scale(%x: tensor<2x9xi8>) {
  // expected-error @+1 {{fixed24 division needs a scale of 1, but got 2}}
  %0 = pooling.avg %x axes [1] sliding<kernel = [3]> rescale<scale = 2.0, rounding = floor, division = fixed24>
      : tensor<2x9xi8> -> tensor<2x7xi8>
  return
}

// -----

func.func @Q5_negative(%x: tensor<2x9xi8>) {
  // expected-error @+1 {{need a positive divisor, but got -3}}
  %0 = pooling.avg %x axes [1] sliding<kernel = [3]> divisor<constant, value = -3> rescale<rounding = bias_trunc>
      : tensor<2x9xi8> -> tensor<2x7xi8>
  return
}

// -----

func.func @C1_nan(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{cannot clamp to NaN}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3]> clamp<min = 0x7FF8000000000000>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @C1_fraction(%x: tensor<2x9xi8>) {
  // expected-error @+1 {{clamp bound 1.500000e+00 is no value of 'i8'}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3]> clamp<min = 1.5>
      : tensor<2x9xi8> -> tensor<2x7xi8>
  return
}

// -----

func.func @C1_range(%x: tensor<2x9xi8>) {
  // expected-error @+1 {{clamp bound 2.550000e+02 is no value of 'i8'}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3]> clamp<max = 255.0>
      : tensor<2x9xi8> -> tensor<2x7xi8>
  return
}

// -----

func.func @C2_crossed(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{clamp min 6.000000e+00 exceeds max 0}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3]> clamp<min = 6.0, max = 0.0>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}
