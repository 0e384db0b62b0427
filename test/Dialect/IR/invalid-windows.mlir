// RUN: pooling-opt %s --split-input-file --verify-diagnostics

// Names start with the label of a constraint in docs/spec.md.

func.func @A1_no_axes(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{expects at least one axis}}
  %0 = pooling.max %x axes [] global
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @A1_past_rank(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{axis 2 is out of range for rank 2}}
  %0 = pooling.max %x axes [2] global
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @A1_negative(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{axis -1 is out of range for rank 2}}
  %0 = pooling.max %x axes [-1] global
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @A2_repeated(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{axes must increase, but 1 follows 1}}
  %0 = pooling.max %x axes [1, 1] global
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W1_kernel(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{expects one kernel size for each of 1 axes, but got 2}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3, 3]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W1_pads(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{expects one low pad for each of 2 axes, but got 1}}
  %0 = pooling.max %x axes [0, 1] sliding<kernel = [1, 3], low = [0]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W1_fractional_kernel(%x: tensor<2x9xf32>, %u: tensor<2x1xf32>) {
  // expected-error @+1 {{expects one kernel size for each of 1 axes, but got 0}}
  %0 = pooling.max %x, %u axes [1] fractional<size = [7]>
      : tensor<2x9xf32>, tensor<2x1xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W2_kernel(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{kernel size along axis 1 must be at least 1, but is 0}}
  %0 = pooling.max %x axes [1] sliding<kernel = [0]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W2_stride(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{stride along axis 1 must be at least 1, but is 0}}
  %0 = pooling.max %x axes [0, 1] sliding<kernel = [1, 3], stride = [1, 0]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W2_dilation(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{dilation along axis 1 must be at least 1, but is -2}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3], dilation = [-2]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W2_pad(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{high pad along axis 1 must be at least 0, but is -1}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3], high = [-1]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W2_adaptive(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{output size along axis 1 must be at least 1, but is 0}}
  %0 = pooling.max %x axes [1] adaptive<size = [0]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W3_same_and_ceil(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{same_end padding takes no low, high or rounding}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3], padding = same_end, rounding = ceil>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W4_disjoint_kernel(%x: tensor<2x9xf32>, %u: tensor<2x1xf32>) {
  // expected-error @+1 {{disjoint windows take no kernel}}
  %0 = pooling.max %x, %u axes [1] fractional<size = [7], kernel = [2], placement = disjoint>
      : tensor<2x9xf32>, tensor<2x1xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W5_empty_axis(%x: tensor<2x0xf32>) {
  // expected-error @+1 {{cannot pool axis 1, which has size 0}}
  %0 = pooling.max %x axes [1] global
      : tensor<2x0xf32> -> tensor<2x1xf32>
  return
}

// -----

func.func @W6_sliding(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{no window fits along axis 1: one spans 11 cells, but the padded input has 10}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3], dilation = [5], low = [1]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W6_fractional(%x: tensor<2x9xf32>, %u: tensor<2x1xf32>) {
  // expected-error @+1 {{7 fractional windows of 4 taps do not fit along axis 1, which has size 9}}
  %0 = pooling.max %x, %u axes [1] fractional<size = [7], kernel = [4]>
      : tensor<2x9xf32>, tensor<2x1xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W6_empty_result(%x: tensor<?x?xf32>) {
  // expected-error @+1 {{result cannot be empty along axis 1}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3]>
      : tensor<?x?xf32> -> tensor<2x0xf32>
  return
}

// -----

func.func @W7_extent(%x: tensor<?x?xf32>) {
  // expected-error @+1 {{positions along axis 1 overflow 64 bits}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3], dilation = [4611686018427387904]>
      : tensor<?x?xf32> -> tensor<?x?xf32>
  return
}

// -----

func.func @W7_pads(%x: tensor<?x?xf32>) {
  // expected-error @+1 {{positions along axis 1 overflow 64 bits}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3], low = [9223372036854775807], high = [9223372036854775807]>
      : tensor<?x?xf32> -> tensor<?x?xf32>
  return
}

// -----

func.func @W7_adaptive(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{positions along axis 1 overflow 64 bits}}
  %0 = pooling.max %x axes [1] adaptive<size = [2305843009213693952]>
      : tensor<2x9xf32> -> tensor<?x?xf32>
  return
}

// -----

func.func @W7_counted_pads(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{positions along axis 1 overflow 64 bits}}
  %0 = pooling.avg %x axes [1] sliding<kernel = [3]> divisor<counted, high = [9223372036854775807]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W7_taps(%x: tensor<?x?xf32>) {
  // expected-error @+1 {{the number of taps overflows 64 bits}}
  %0 = pooling.max %x axes [0, 1] sliding<kernel = [4294967296, 4294967296]>
      : tensor<?x?xf32> -> tensor<?x?xf32>
  return
}

// -----

func.func @W7_results(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{the number of results overflows 64 bits}}
  %0 = pooling.max %x axes [0, 1] adaptive<size = [4294967296, 4294967296]>
      : tensor<2x9xf32> -> tensor<?x?xf32>
  return
}

// -----

func.func @W7_input(%x: tensor<4294967296x4294967296xf32>) {
  // expected-error @+1 {{the number of input elements overflows 64 bits}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3]>
      : tensor<4294967296x4294967296xf32> -> tensor<?x?xf32>
  return
}

// -----

func.func @S1_no_samples(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{needs samples for a fractional window}}
  %0 = pooling.max %x axes [1] fractional<size = [7], kernel = [2]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @S1_stray_samples(%x: tensor<2x9xf32>, %u: tensor<2x1xf32>) {
  // expected-error @+1 {{takes samples only with a fractional window}}
  %0 = pooling.max %x, %u axes [1] sliding<kernel = [3]>
      : tensor<2x9xf32>, tensor<2x1xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @S1_fractional_average(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{takes no fractional window}}
  %0 = pooling.avg %x axes [1] fractional<size = [7], kernel = [2]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @S1_fractional_gradient(%dy: tensor<2x7xf32>, %x: tensor<2x9xf32>) {
  // expected-error @+1 {{takes no fractional window}}
  %0 = pooling.avg_grad %dy, %x axes [1] fractional<size = [7], kernel = [2]>
      : tensor<2x7xf32>, tensor<2x9xf32> -> tensor<2x9xf32>
  return
}

// -----

func.func @S2_batch(%x: tensor<2x9xf32>, %u: tensor<3x1xf32>) {
  // expected-error @+1 {{samples must have size 2 along axis 0, but has 3}}
  %0 = pooling.max %x, %u axes [1] fractional<size = [7], kernel = [2]>
      : tensor<2x9xf32>, tensor<3x1xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @S2_axes(%x: tensor<2x9xf32>, %u: tensor<1x2xf32>) {
  // expected-error @+1 {{samples must have size 1 along axis 1, but has 2}}
  %0 = pooling.max %x, %u axes [1] fractional<size = [7], kernel = [2]>
      : tensor<2x9xf32>, tensor<1x2xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @unknown_window(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{has no clause 'tumbling'; expected 'axes', 'sliding', 'global', 'adaptive', 'fractional',}}
  %0 = pooling.max %x axes [1] tumbling
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @W7_padded_input(%x: tensor<2x2xf32>) {
  // expected-error @+1 {{the size of the padded input overflows 64 bits}}
  %0 = pooling.max %x axes [0, 1]
      sliding<kernel = [2, 2], dilation = [4294967296, 4294967296], low = [4294967296, 4294967296]>
      : tensor<2x2xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @B1_reflect(%x: tensor<4xf32>) {
  // expected-error @+1 {{windows reach 4 cells beyond axis 0 of size 4, but a reflect border has only 3}}
  %0 = pooling.sum %x axes [0] sliding<kernel = [5], low = [4], border = reflect>
      : tensor<4xf32> -> tensor<4xf32>
  return
}

// -----

func.func @B1_ceil(%x: tensor<2xf32>) {
  // expected-error @+1 {{windows reach 3 cells beyond axis 0 of size 2, but a wrap border has only 2}}
  %0 = pooling.sum %x axes [0] sliding<kernel = [1], stride = [4], rounding = ceil, border = wrap>
      : tensor<2xf32> -> tensor<2xf32>
  return
}

// -----

func.func @B2_padded(%x: tensor<4xf32>) {
  // expected-error @+1 {{a border leaves no padding for a padded divisor to count}}
  %0 = pooling.avg %x axes [0] sliding<kernel = [2], low = [1], border = edge> divisor<padded>
      : tensor<4xf32> -> tensor<4xf32>
  return
}

// -----

func.func @unknown_border(%x: tensor<4xf32>) {
  // expected-error @+1 {{expected 'none', 'edge', 'reflect' or 'wrap' as 'border'}}
  %0 = pooling.avg %x axes [0] sliding<kernel = [2], low = [1], border = symmetric>
      : tensor<4xf32> -> tensor<4xf32>
  return
}
