// RUN: pooling-opt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @around(
func.func @around(%x: tensor<?x8x9x4xf32>) -> (tensor<?x6x8x4xf32>, tensor<?x6x8x4xi64>) {
  // CHECK-NEXT: pooling.max %arg0 axes [1, 2] sliding<kernel = [3, 2]> indices<[3, 1, 2]> :
  // CHECK-NEXT: return
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x8x9x4xf32>
  %t_init = tensor.empty(%n) : tensor<?x4x8x9xf32>
  %t = linalg.transpose ins(%x : tensor<?x8x9x4xf32>) outs(%t_init : tensor<?x4x8x9xf32>) permutation = [0, 3, 1, 2]
  %y, %i = pooling.max %t axes [2, 3] sliding<kernel = [3, 2]> indices<[1, 2, 3]>
      : tensor<?x4x8x9xf32> -> tensor<?x4x6x8xf32>, tensor<?x4x6x8xi64>
  %ty_init = tensor.empty(%n) : tensor<?x6x8x4xf32>
  %ty = linalg.transpose ins(%y : tensor<?x4x6x8xf32>) outs(%ty_init : tensor<?x6x8x4xf32>) permutation = [0, 2, 3, 1]
  %ti_init = tensor.empty(%n) : tensor<?x6x8x4xi64>
  %ti = linalg.transpose ins(%i : tensor<?x4x6x8xi64>) outs(%ti_init : tensor<?x6x8x4xi64>) permutation = [0, 2, 3, 1]
  return %ty, %ti : tensor<?x6x8x4xf32>, tensor<?x6x8x4xi64>
}

// CHECK-LABEL: @clamp_inside(
func.func @clamp_inside(%x: tensor<1x8x9x4xf32>) -> tensor<1x6x8x4xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [1, 2] sliding<kernel = [3, 2]> clamp<min = 0.000000e+00> :
  // CHECK-NEXT: return
  %t_init = tensor.empty() : tensor<1x4x8x9xf32>
  %t = linalg.transpose ins(%x : tensor<1x8x9x4xf32>) outs(%t_init : tensor<1x4x8x9xf32>) permutation = [0, 3, 1, 2]
  %y = pooling.max %t axes [2, 3] sliding<kernel = [3, 2]>
      : tensor<1x4x8x9xf32> -> tensor<1x4x6x8xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x4x6x8xf32>
  %r = arith.maximumf %y, %zeros : tensor<1x4x6x8xf32>
  %tr_init = tensor.empty() : tensor<1x6x8x4xf32>
  %tr = linalg.transpose ins(%r : tensor<1x4x6x8xf32>) outs(%tr_init : tensor<1x6x8x4xf32>) permutation = [0, 2, 3, 1]
  return %tr : tensor<1x6x8x4xf32>
}

// CHECK-LABEL: @pooled_axes_swap(
func.func @pooled_axes_swap(%x: tensor<8x9xf32>) -> tensor<9x5xf32> {
  // CHECK-NEXT: %[[Y:.*]] = pooling.avg %arg0 axes [0, 1] sliding<kernel = [4, 3], low = [0, 2]> divisor<counted, low = [0, 1]> :
  // CHECK: linalg.transpose ins(%[[Y]] : tensor<5x9xf32>)
  %t_init = tensor.empty() : tensor<9x8xf32>
  %t = linalg.transpose ins(%x : tensor<8x9xf32>) outs(%t_init : tensor<9x8xf32>) permutation = [1, 0]
  %y = pooling.avg %t axes [0, 1] sliding<kernel = [3, 4], low = [2, 0]> divisor<counted, low = [1, 0]>
      : tensor<9x8xf32> -> tensor<9x5xf32>
  return %y : tensor<9x5xf32>
}

// CHECK-LABEL: @ties_depend_on_order(
func.func @ties_depend_on_order(%x: tensor<8x9xf32>) -> tensor<7x7xi64> {
  // CHECK: %[[T:.*]] = linalg.transpose ins(%arg0
  // CHECK: pooling.max %[[T]]
  %t_init = tensor.empty() : tensor<9x8xf32>
  %t = linalg.transpose ins(%x : tensor<8x9xf32>) outs(%t_init : tensor<9x8xf32>) permutation = [1, 0]
  %y, %i = pooling.max %t axes [0, 1] sliding<kernel = [3, 2]> indices<[0, 1]>
      : tensor<9x8xf32> -> tensor<7x7xf32>, tensor<7x7xi64>
  return %i : tensor<7x7xi64>
}

// CHECK-LABEL: @samples_depend_on_order(
func.func @samples_depend_on_order(%x: tensor<2x3x9xf32>, %u: tensor<3x2x1xf32>) -> tensor<3x2x3xf32> {
  // CHECK: %[[T:.*]] = linalg.transpose ins(%arg0
  // CHECK: pooling.max %[[T]]
  %t_init = tensor.empty() : tensor<3x2x9xf32>
  %t = linalg.transpose ins(%x : tensor<2x3x9xf32>) outs(%t_init : tensor<3x2x9xf32>) permutation = [1, 0, 2]
  %y = pooling.max %t, %u axes [2] fractional<size = [3], kernel = [2]>
      : tensor<3x2x9xf32>, tensor<3x2x1xf32> -> tensor<3x2x3xf32>
  return %y : tensor<3x2x3xf32>
}

// CHECK-LABEL: @transpose_is_used(
func.func @transpose_is_used(%x: tensor<8x9xf32>) -> (tensor<1x8xf32>, tensor<9x8xf32>) {
  // CHECK: %[[T:.*]] = linalg.transpose ins(%arg0
  // CHECK: pooling.max %[[T]]
  %t_init = tensor.empty() : tensor<9x8xf32>
  %t = linalg.transpose ins(%x : tensor<8x9xf32>) outs(%t_init : tensor<9x8xf32>) permutation = [1, 0]
  %y = pooling.max %t axes [0] global
      : tensor<9x8xf32> -> tensor<1x8xf32>
  return %y, %t : tensor<1x8xf32>, tensor<9x8xf32>
}

// CHECK-LABEL: @result_is_larger(
func.func @result_is_larger(%x: tensor<8x2xf32>) -> tensor<7x8xf32> {
  // CHECK: %[[T:.*]] = linalg.transpose ins(%arg0
  // CHECK: pooling.max %[[T]]
  %t_init = tensor.empty() : tensor<2x8xf32>
  %t = linalg.transpose ins(%x : tensor<8x2xf32>) outs(%t_init : tensor<2x8xf32>) permutation = [1, 0]
  %y = pooling.max %t axes [0] adaptive<size = [7]>
      : tensor<2x8xf32> -> tensor<7x8xf32>
  return %y : tensor<7x8xf32>
}

// CHECK-LABEL: @around_gradient(
func.func @around_gradient(%dy: tensor<3x4xf32>, %x: tensor<8x9xf32>) -> tensor<8x9xf32> {
  // CHECK-NEXT: pooling.avg_grad %arg0, %arg1 axes [0, 1] sliding<kernel = [6, 3], stride = [1, 2]> :
  // CHECK-NEXT: return
  %g_init = tensor.empty() : tensor<4x3xf32>
  %g = linalg.transpose ins(%dy : tensor<3x4xf32>) outs(%g_init : tensor<4x3xf32>) permutation = [1, 0]
  %t_init = tensor.empty() : tensor<9x8xf32>
  %t = linalg.transpose ins(%x : tensor<8x9xf32>) outs(%t_init : tensor<9x8xf32>) permutation = [1, 0]
  %dx = pooling.avg_grad %g, %t axes [0, 1] sliding<kernel = [3, 6], stride = [2, 1]>
      : tensor<4x3xf32>, tensor<9x8xf32> -> tensor<9x8xf32>
  %r_init = tensor.empty() : tensor<8x9xf32>
  %r = linalg.transpose ins(%dx : tensor<9x8xf32>) outs(%r_init : tensor<8x9xf32>) permutation = [1, 0]
  return %r : tensor<8x9xf32>
}

// CHECK-LABEL: @gradient_is_not_transposed_back(
func.func @gradient_is_not_transposed_back(%dy: tensor<1x4xf32>, %x: tensor<4x8xf32>) -> tensor<4x8xf32> {
  // CHECK: %[[G:.*]] = linalg.transpose ins(%arg0
  // CHECK: pooling.avg_grad %[[G]], %arg1
  %g_init = tensor.empty() : tensor<4x1xf32>
  %g = linalg.transpose ins(%dy : tensor<1x4xf32>) outs(%g_init : tensor<4x1xf32>) permutation = [1, 0]
  %dx = pooling.avg_grad %g, %x axes [1] global : tensor<4x1xf32>, tensor<4x8xf32> -> tensor<4x8xf32>
  return %dx : tensor<4x8xf32>
}

// CHECK-LABEL: @around_unpool(
func.func @around_unpool(%y: tensor<3x4xf32>, %i: tensor<3x4xi64>) -> tensor<6x4xf32> {
  // CHECK-NEXT: pooling.unpool %arg0, %arg1 axes [0] indices<[0]> :
  // CHECK-NEXT: return
  %ty_init = tensor.empty() : tensor<4x3xf32>
  %ty = linalg.transpose ins(%y : tensor<3x4xf32>) outs(%ty_init : tensor<4x3xf32>) permutation = [1, 0]
  %ti_init = tensor.empty() : tensor<4x3xi64>
  %ti = linalg.transpose ins(%i : tensor<3x4xi64>) outs(%ti_init : tensor<4x3xi64>) permutation = [1, 0]
  %x = pooling.unpool %ty, %ti axes [1] indices<[1]> : tensor<4x3xf32>, tensor<4x3xi64> -> tensor<4x6xf32>
  %r_init = tensor.empty() : tensor<6x4xf32>
  %r = linalg.transpose ins(%x : tensor<4x6xf32>) outs(%r_init : tensor<6x4xf32>) permutation = [1, 0]
  return %r : tensor<6x4xf32>
}

// CHECK-LABEL: @duplicates_depend_on_order(
func.func @duplicates_depend_on_order(%y: tensor<3x4xf32>, %i: tensor<3x4xi64>) -> tensor<6x4xf32> {
  // CHECK: pooling.unpool {{.*}} -> tensor<4x6xf32>
  %ty_init = tensor.empty() : tensor<4x3xf32>
  %ty = linalg.transpose ins(%y : tensor<3x4xf32>) outs(%ty_init : tensor<4x3xf32>) permutation = [1, 0]
  %ti_init = tensor.empty() : tensor<4x3xi64>
  %ti = linalg.transpose ins(%i : tensor<3x4xi64>) outs(%ti_init : tensor<4x3xi64>) permutation = [1, 0]
  %x = pooling.unpool %ty, %ti axes [1] indices<[0, 1]> : tensor<4x3xf32>, tensor<4x3xi64> -> tensor<4x6xf32>
  %r_init = tensor.empty() : tensor<6x4xf32>
  %r = linalg.transpose ins(%x : tensor<4x6xf32>) outs(%r_init : tensor<6x4xf32>) permutation = [1, 0]
  return %r : tensor<6x4xf32>
}

// Several ops lose their transposes together, though the pool's input has other readers.
// CHECK-LABEL: @around_several_ops
// CHECK-NOT:     linalg.transpose
// CHECK:         %[[MAX:.*]] = pooling.max %arg0 axes [1]
// CHECK:         %[[SUM:.*]] = linalg.generic {{.*}} ins(%arg0, %[[MAX]], %arg1 : tensor<2x8x3xf32>, tensor<2x8x3xf32>, tensor<3xf32>)
// CHECK:         %[[ALL:.*]] = tensor.concat dim(2) %[[MAX]], %[[SUM]]
// CHECK-NEXT:    return %[[ALL]]
func.func @around_several_ops(%x: tensor<2x8x3xf32>, %bias: tensor<3xf32>) -> tensor<2x8x6xf32> {
  %first = tensor.empty() : tensor<2x3x8xf32>
  %t = linalg.transpose ins(%x : tensor<2x8x3xf32>) outs(%first : tensor<2x3x8xf32>) permutation = [0, 2, 1]
  %max = pooling.max %t axes [2] sliding<kernel = [3], low = [1], high = [1]> : tensor<2x3x8xf32> -> tensor<2x3x8xf32>
  %sum = linalg.generic {
      indexing_maps = [affine_map<(n, c, w) -> (n, c, w)>, affine_map<(n, c, w) -> (n, c, w)>,
                       affine_map<(n, c, w) -> (c)>, affine_map<(n, c, w) -> (n, c, w)>],
      iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%t, %max, %bias : tensor<2x3x8xf32>, tensor<2x3x8xf32>, tensor<3xf32>) outs(%first : tensor<2x3x8xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32, %out: f32):
    %fma = math.fma %a, %b, %c : f32
    linalg.yield %fma : f32
  } -> tensor<2x3x8xf32>
  %all = tensor.concat dim(1) %max, %sum : (tensor<2x3x8xf32>, tensor<2x3x8xf32>) -> tensor<2x6x8xf32>
  %last = tensor.empty() : tensor<2x8x6xf32>
  %y = linalg.transpose ins(%all : tensor<2x6x8xf32>) outs(%last : tensor<2x8x6xf32>) permutation = [0, 2, 1]
  return %y : tensor<2x8x6xf32>
}
