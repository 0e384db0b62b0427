// RUN: pooling-opt %s --split-input-file --verify-diagnostics

// Names start with the label of a constraint in docs/spec.md.

func.func @R1_size(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{result must have size 7 along axis 1, but has 8}}
  %0 = pooling.max %x axes [1] sliding<kernel = [3]>
      : tensor<2x9xf32> -> tensor<2x8xf32>
  return
}

// -----

func.func @R1_rank(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{result must have rank 2, but has rank 1}}
  %0 = pooling.avg %x axes [1] global
      : tensor<2x9xf32> -> tensor<2xf32>
  return
}

// -----

func.func @R1_indices(%x: tensor<?x?xf32>) {
  // expected-error @+1 {{indices must have size 7 along axis 1, but has 6}}
  %0:2 = pooling.max %x axes [1] sliding<kernel = [3]> indices<[1]>
      : tensor<?x?xf32> -> tensor<2x7xf32>, tensor<2x6xi64>
  return
}

// -----

func.func @R1_grad(%dy: tensor<2x9xf32>, %x: tensor<2x9xf32>) {
  // expected-error @+1 {{grad must have size 7 along axis 1, but has 9}}
  %0 = pooling.avg_grad %dy, %x axes [1] sliding<kernel = [3]>
      : tensor<2x9xf32>, tensor<2x9xf32> -> tensor<2x9xf32>
  return
}

// -----

func.func @R1_grad_by_result(%dy: tensor<2x9xf32>, %x: tensor<?x?xf32>) {
  // expected-error @+1 {{grad must have size 7 along axis 1, but has 9}}
  %0 = pooling.avg_grad %dy, %x axes [1] sliding<kernel = [3]>
      : tensor<2x9xf32>, tensor<?x?xf32> -> tensor<2x9xf32>
  return
}

// -----

func.func @R1_gradient_result(%dy: tensor<2x7xf32>, %x: tensor<2x9xf32>) {
  // expected-error @+1 {{result must have size 9 along axis 1, but has 7}}
  %0 = pooling.avg_grad %dy, %x axes [1] sliding<kernel = [3]>
      : tensor<2x7xf32>, tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @R1_lp_output(%dy: tensor<2x7xf32>, %x: tensor<2x9xf32>, %y: tensor<2x9xf32>) {
  // expected-error @+1 {{output must have size 7 along axis 1, but has 9}}
  %0 = pooling.lp_grad %dy, %x, %y axes [1] sliding<kernel = [3]> p 2.0
      : tensor<2x7xf32>, tensor<2x9xf32>, tensor<2x9xf32> -> tensor<2x9xf32>
  return
}

// -----

func.func @R1_unpool_indices(%y: tensor<2x9xf32>, %i: tensor<2x7xi64>) {
  // expected-error @+1 {{input must have size 7 along axis 1, but has 9}}
  %0 = pooling.unpool %y, %i axes [1] indices<[1]>
      : tensor<2x9xf32>, tensor<2x7xi64> -> tensor<2x9xf32>
  return
}

// -----

func.func @R1_unpool_batch(%y: tensor<2x7xf32>, %i: tensor<2x7xi64>) {
  // expected-error @+1 {{result must have size 2 along axis 0, but has 3}}
  %0 = pooling.unpool %y, %i axes [1] indices<[1]>
      : tensor<2x7xf32>, tensor<2x7xi64> -> tensor<3x9xf32>
  return
}

// -----

func.func @R1_unpool_grad(%dx: tensor<2x9xf32>, %i: tensor<2x7xi64>) {
  // expected-error @+1 {{result must have size 7 along axis 1, but has 9}}
  %0 = pooling.unpool_grad %dx, %i axes [1] indices<[1]>
      : tensor<2x9xf32>, tensor<2x7xi64> -> tensor<2x9xf32>
  return
}

// -----

func.func @R2_pool(%x: tensor<2x9xi8>) {
  // expected-error @+1 {{result must have element type 'i8', but has 'i32'}}
  %0 = pooling.sum %x axes [1] sliding<kernel = [3]>
      : tensor<2x9xi8> -> tensor<2x7xi32>
  return
}

// -----

func.func @R2_grad(%dy: tensor<2x7xf16>, %x: tensor<2x9xf32>) {
  // expected-error @+1 {{grad must have element type 'f32', but has 'f16'}}
  %0 = pooling.avg_grad %dy, %x axes [1] sliding<kernel = [3]>
      : tensor<2x7xf16>, tensor<2x9xf32> -> tensor<2x9xf32>
  return
}

// -----

func.func @R2_unpool(%y: tensor<2x7xf32>, %i: tensor<2x7xi64>) {
  // expected-error @+1 {{result must have element type 'f32', but has 'f64'}}
  %0 = pooling.unpool %y, %i axes [1] indices<[1]>
      : tensor<2x7xf32>, tensor<2x7xi64> -> tensor<2x9xf64>
  return
}

// -----

func.func @I1_no_space(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{needs indices<...> for its second result}}
  %0:2 = pooling.max %x axes [1] sliding<kernel = [3]>
      : tensor<2x9xf32> -> tensor<2x7xf32>, tensor<2x7xi64>
  return
}

// -----

func.func @I1_no_result(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{needs a second result for its indices}}
  %0 = pooling.min %x axes [1] sliding<kernel = [3]> indices<[1]>
      : tensor<2x9xf32> -> tensor<2x7xf32>
  return
}

// -----

func.func @I2_range(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{index dimension 2 is out of range for rank 2}}
  %0:2 = pooling.max %x axes [1] sliding<kernel = [3]> indices<[1, 2]>
      : tensor<2x9xf32> -> tensor<2x7xf32>, tensor<2x7xi64>
  return
}

// -----

func.func @I2_repeated(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{index dimension 1 is repeated}}
  %0:2 = pooling.max %x axes [1] sliding<kernel = [3]> indices<[1, 1]>
      : tensor<2x9xf32> -> tensor<2x7xf32>, tensor<2x7xi64>
  return
}

// -----

func.func @I2_missing_axis(%dy: tensor<2x7xf32>, %x: tensor<2x9xf32>, %i: tensor<2x7xi64>) {
  // expected-error @+1 {{index dimensions must include axis 1}}
  %0 = pooling.select_grad %dy, %x, %i axes [1] sliding<kernel = [3]> indices<[0]>
      : tensor<2x7xf32>, tensor<2x9xf32>, tensor<2x7xi64> -> tensor<2x9xf32>
  return
}

// -----

func.func @I2_empty(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{expected at least one dimension, or 'window'}}
  %0:2 = pooling.max %x axes [1] sliding<kernel = [3]> indices<[]>
      : tensor<2x9xf32> -> tensor<2x7xf32>, tensor<2x7xi64>
  return
}

// -----

func.func @I3_adaptive(%x: tensor<2x9xf32>) {
  // expected-error @+1 {{takes indices<window> only with a sliding window}}
  %0:2 = pooling.max %x axes [1] adaptive<size = [7]> indices<window>
      : tensor<2x9xf32> -> tensor<2x7xf32>, tensor<2x7xi64>
  return
}

// -----

func.func @I3_unpool(%y: tensor<2x7xf32>, %i: tensor<2x7xi64>) {
  // expected-error @+1 {{takes indices<window> only with a sliding window}}
  %0 = pooling.unpool %y, %i axes [1] indices<window>
      : tensor<2x7xf32>, tensor<2x7xi64> -> tensor<2x9xf32>
  return
}

// -----

func.func @I4_positions(%x: tensor<2x1073741825xf32>) {
  // expected-error @+1 {{index type 'i32' cannot hold the greatest index, 2147483649}}
  %0:2 = pooling.max %x axes [1] sliding<kernel = [3]> indices<[0, 1]>
      : tensor<2x1073741825xf32> -> tensor<?x?xf32>, tensor<?x?xi32>
  return
}

// -----

func.func @I4_taps(%x: tensor<?x?xf32>) {
  // expected-error @+1 {{index type 'ui32' cannot hold the greatest index, 4294967296}}
  %0:2 = pooling.max %x axes [1] sliding<kernel = [4294967297]> indices<window>
      : tensor<?x?xf32> -> tensor<?x?xf32>, tensor<?x?xui32>
  return
}

// -----

func.func @I4_byte(%x: tensor<?x?xf32>) {
  // expected-error @+1 {{index type 'i8' cannot hold the greatest index, 128}}
  %0:2 = pooling.max %x axes [0, 1] sliding<kernel = [3, 43]> indices<window>
      : tensor<?x?xf32> -> tensor<?x?xf32>, tensor<?x?xi8>
  return
}

// -----

func.func @U1_missing_size(%y: tensor<2x7xf32>, %i: tensor<2x7xi64>) {
  // expected-error @+1 {{expects one size for each of 1 dynamic axes, but got 0}}
  %0 = pooling.unpool %y, %i axes [1] indices<[1]>
      : tensor<2x7xf32>, tensor<2x7xi64> -> tensor<?x?xf32>
  return
}
