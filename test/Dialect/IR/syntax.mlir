// RUN: pooling-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @clauses_in_any_order
func.func @clauses_in_any_order(%x: tensor<9xf32>, %n: index) {
  // CHECK: max %arg0 axes [0] sliding<kernel = [3], stride = [2]> abs nan<ignore> indices<[0]> clamp<min = 0.000000e+00, max = 6.000000e+00> {host.note} :
  %y, %i = pooling.max %x clamp<max = 6.0, min = 0.0> indices<[0]> nan<ignore>
      sliding<stride = [2], kernel = [3]> abs axes [0] {host.note}
      : tensor<9xf32> -> tensor<4xf32>, tensor<4xi64>
  // CHECK: lp %arg0 axes [0] global p 2.000000e+00 abs divisor<kernel> acc_type f64 :
  %0 = pooling.lp %x axes [0] global acc_type f64 divisor<kernel> abs p 2.0 : tensor<9xf32> -> tensor<1xf32>
  // CHECK: unpool %{{.*}} sizes [%arg1] axes [0] indices<[0]> :
  %1 = pooling.unpool %y, %i indices<[0]> axes [0] sizes [%n] : tensor<4xf32>, tensor<4xi64> -> tensor<?xf32>
  // CHECK: select_grad %{{.*}} axes [0] sliding<kernel = [3], stride = [2]> indices<[0]> abs :
  %2 = pooling.select_grad %y, %x, %i abs indices<[0]> axes [0] sliding<kernel = [3], stride = [2]>
      : tensor<4xf32>, tensor<9xf32>, tensor<4xi64> -> tensor<9xf32>
  // CHECK: max %arg0 axes [0] global abs {name = "stem"} :
  %3 = pooling.max %x axes [0] global nan<propagate> {abs, name = "stem"} : tensor<9xf32> -> tensor<1xf32>
  return
}

// -----

func.func @unknown_parameter(%x: tensor<4xf32>) {
  // expected-error @+1 {{'sliding' has no parameter 'strides'; expected 'kernel', 'stride', 'dilation', 'low', 'high', 'padding', 'rounding' or 'border'}}
  %0 = pooling.max %x axes [0] sliding<kernel = [2], strides = [2]> : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @parameter_of_a_framework(%x: tensor<4xf32>) {
  // expected-error @+1 {{for 'ceil_mode', write sliding<..., rounding = ceil>}}
  %0 = pooling.max %x axes [0] sliding<kernel = [2], ceil_mode = true> : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @padding_as_amounts(%x: tensor<4xf32>) {
  // expected-error @+1 {{expected 'explicit', 'same_end' or 'same_begin' as 'padding'; amounts of padding go in 'low' and 'high'}}
  %0 = pooling.max %x axes [0] sliding<kernel = [2], padding = [1, 1]> : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @unknown_case(%x: tensor<4xf32>) {
  // expected-error @+1 {{expected 'valid', 'padded', 'mirrored', 'kernel', 'counted' or 'constant' as 'divisor'}}
  %0 = pooling.avg %x axes [0] global divisor<all> : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @value_without_a_name(%x: tensor<4xf32>) {
  // expected-error @+1 {{'adaptive' expects a parameter: 'size'}}
  %0 = pooling.max %x axes [0] adaptive<[2]> : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @missing_parameter(%x: tensor<4xf32>) {
  // expected-error @+1 {{'sliding' needs the parameter 'kernel'}}
  %0 = pooling.max %x axes [0] sliding<stride = [2]> : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @repeated_parameter(%x: tensor<4xf32>) {
  // expected-error @+1 {{'clamp' has more than one 'min'}}
  %0 = pooling.max %x axes [0] global clamp<min = 0.0, min = 1.0> : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @clause_of_another_op(%x: tensor<4xf32>) {
  // expected-error @+1 {{has no clause 'divisor'; expected 'axes', 'sliding', 'global', 'adaptive', 'fractional', 'acc_type', 'rescale' or 'clamp'}}
  %0 = pooling.sum %x axes [0] global divisor<padded> : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @clause_of_a_framework(%x: tensor<4xf32>) {
  // expected-error @+1 {{for 'count_include_pad', write divisor<padded>}}
  %0 = pooling.avg %x axes [0] global count_include_pad : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @two_windows(%x: tensor<4xf32>) {
  // expected-error @+1 {{has more than one 'window'}}
  %0 = pooling.max %x axes [0] global sliding<kernel = [2]> : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @missing_window(%x: tensor<4xf32>) {
  // expected-error @+1 {{needs the clause 'sliding', 'global', 'adaptive' or 'fractional'}}
  %0 = pooling.max %x axes [0] : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @missing_power(%x: tensor<4xf32>) {
  // expected-error @+1 {{needs the clause 'p'}}
  %0 = pooling.lp %x axes [0] global abs : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @clause_in_the_dictionary(%x: tensor<4xf32>) {
  // expected-error @+1 {{cannot take 4 : i64 as 'divisor'; write it as the clause 'divisor'}}
  %0 = pooling.avg %x axes [0] global {divisor = 4} : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @stray_ceil_mode(%x: tensor<4xf32>) {
  // expected-error @+1 {{has no attribute 'ceil_mode'; write sliding<..., rounding = ceil>, or ceil_drop as in PyTorch}}
  %0 = pooling.max %x axes [0] sliding<kernel = [2]> {ceil_mode = true} : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @stray_count_include_pad(%x: tensor<4xf32>) {
  // expected-error @+1 {{has no attribute 'count_include_pad'; write divisor<padded>}}
  %0 = pooling.avg %x axes [0] sliding<kernel = [2]> {count_include_pad = true} : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

func.func @stray_on_a_gradient(%x: tensor<4xf32>) {
  // expected-error @+1 {{has no attribute 'strides'; write sliding<..., stride = [...]>}}
  %0 = pooling.avg_grad %x, %x axes [0] sliding<kernel = [1]> {strides = [2]}
      : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
  return
}

// -----

func.func @stray_on_unpool(%x: tensor<4xf32>, %i: tensor<4xi64>) {
  // expected-error @+1 {{has no attribute 'data_format'; write axes [...]}}
  %0 = pooling.unpool %x, %i axes [0] indices<[0]> {data_format = "NCHW"}
      : tensor<4xf32>, tensor<4xi64> -> tensor<8xf32>
  return
}
