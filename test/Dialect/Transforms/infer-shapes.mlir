// RUN: pooling-opt %s --pooling-infer-shapes --split-input-file --verify-diagnostics | FileCheck %s
// RUN: pooling-opt %s --pooling-infer-shapes=keep-signatures --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefix=KEPT

// CHECK-LABEL: @chain(
// CHECK-SAME: -> (tensor<?x2xf32>, tensor<?x4xi32>)
// KEPT: @chain({{.*}}) -> (tensor<?x?xf32>, tensor<?x?xi32>)
func.func @chain(%x: tensor<?x8xf32>) -> (tensor<?x?xf32>, tensor<?x?xi32>) {
  // CHECK-NEXT: pooling.max {{.*}} -> tensor<?x4xf32>, tensor<?x4xi32>
  %y, %i = pooling.max %x axes [1] sliding<kernel = [2], stride = [2]> indices<[1]>
      : tensor<?x8xf32> -> tensor<?x?xf32>, tensor<?x?xi32>
  // CHECK-NEXT: pooling.avg {{.*}} : tensor<?x4xf32> -> tensor<?x2xf32>
  %z = pooling.avg %y axes [1] sliding<kernel = [3]> : tensor<?x?xf32> -> tensor<?x?xf32>
  // CHECK-NEXT: return
  return %z, %i : tensor<?x?xf32>, tensor<?x?xi32>
}

// -----

// CHECK-LABEL: @upstream_ops(
// CHECK-SAME: -> tensor<1x7x2xf32>
func.func @upstream_ops(%x: tensor<2x8xf32>, %bias: tensor<?x?xf32>, %m: index, %n: index)
    -> tensor<?x?x?xf32> {
  %zero = arith.constant 0.0 : f32
  %0 = tensor.cast %x : tensor<2x8xf32> to tensor<?x?xf32>
  // CHECK: pooling.max %arg0 {{.*}} -> tensor<2x6xf32>
  %1 = pooling.max %0 axes [1] sliding<kernel = [3]> : tensor<?x?xf32> -> tensor<?x?xf32>
  // CHECK: arith.addf {{.*}} : tensor<2x6xf32>
  %2 = arith.addf %1, %bias : tensor<?x?xf32>
  // CHECK: tensor<2x6xf32> to tensor<2x7xf32>
  %3 = tensor.pad %2 low[0, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  %init = tensor.empty(%m, %n) : tensor<?x?xf32>
  // CHECK: linalg.transpose {{.*}} outs({{.*}} : tensor<7x2xf32>)
  %4 = linalg.transpose ins(%3 : tensor<?x?xf32>) outs(%init : tensor<?x?xf32>) permutation = [1, 0]
  // CHECK: tensor<7x2xf32> into tensor<14xf32>
  %5 = tensor.collapse_shape %4 [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  // CHECK: output_shape [1, 7, 2] : tensor<14xf32> into tensor<1x7x2xf32>
  %6 = tensor.expand_shape %5 [[0, 1, 2]] output_shape [1, %m, 2] : tensor<?xf32> into tensor<1x?x2xf32>
  %7 = tensor.cast %6 : tensor<1x?x2xf32> to tensor<?x7x?xf32>
  %8 = tensor.cast %7 : tensor<?x7x?xf32> to tensor<?x?x?xf32>
  return %8 : tensor<?x?x?xf32>
}

// -----

// CHECK-LABEL: @inverses(
// CHECK-SAME: -> (tensor<2x8xf32>, tensor<2x4xf32>, tensor<2x?xf32>)
func.func @inverses(%y: tensor<2x?xf32>, %i: tensor<?x4xi64>, %n: index)
    -> (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) {
  %c8 = arith.constant 8 : index
  // CHECK: pooling.unpool %arg0, %arg1 axes
  %x = pooling.unpool %y, %i sizes [%c8] axes [1] indices<[1]>
      : tensor<2x?xf32>, tensor<?x4xi64> -> tensor<?x?xf32>
  %z = pooling.sum %x axes [1] sliding<kernel = [5]> : tensor<?x?xf32> -> tensor<?x?xf32>
  %dx = pooling.avg_grad %z, %x axes [1] sliding<kernel = [5]>
      : tensor<?x?xf32>, tensor<?x?xf32> -> tensor<?x?xf32>
  // CHECK: pooling.unpool %arg0, %arg1 sizes [%arg2] axes
  %w = pooling.unpool %y, %i sizes [%n] axes [1] indices<[1]>
      : tensor<2x?xf32>, tensor<?x4xi64> -> tensor<?x?xf32>
  return %dx, %z, %w : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>
}

// -----

// What a type already says is kept, and callers keep the types that they know.
// CHECK-LABEL: @callee({{.*}}) -> tensor<3x?xf32>
func.func @callee(%x: tensor<?x8xf32>) -> tensor<3x?xf32> {
  // CHECK-NEXT: %[[Y:.*]] = pooling.max {{.*}} -> tensor<3x1xf32>
  // CHECK-NEXT: tensor.cast %[[Y]] : tensor<3x1xf32> to tensor<3x?xf32>
  %y = pooling.max %x axes [1] global : tensor<?x8xf32> -> tensor<3x?xf32>
  return %y : tensor<3x?xf32>
}

func.func @caller(%x: tensor<?x8xf32>) -> tensor<3x?xf32> {
  %y = call @callee(%x) : (tensor<?x8xf32>) -> tensor<3x?xf32>
  return %y : tensor<3x?xf32>
}

// -----

func.func @window_does_not_fit(%x: tensor<4xf32>) -> tensor<?xf32> {
  %y = pooling.max %x axes [0] sliding<kernel = [3]> : tensor<4xf32> -> tensor<?xf32>
  // expected-error @+1 {{no window fits along axis 0: one spans 3 cells, but the padded input has 2}}
  %z = pooling.max %y axes [0] sliding<kernel = [3]> : tensor<?xf32> -> tensor<?xf32>
  return %z : tensor<?xf32>
}

// -----

func.func @cast_cannot_hold(%x: tensor<4xf32>) -> tensor<3xf32> {
  %y = pooling.max %x axes [0] global : tensor<4xf32> -> tensor<?xf32>
  // expected-error @+1 {{expects size 3 along axis 0, but gets 1}}
  %z = tensor.cast %y : tensor<?xf32> to tensor<3xf32>
  return %z : tensor<3xf32>
}

// -----

func.func @pad_takes_too_much(%x: tensor<4xf32>, %zero: f32) -> tensor<?xf32> {
  %y = pooling.max %x axes [0] global : tensor<4xf32> -> tensor<?xf32>
  // expected-error @+1 {{would have size -2 along axis 0}}
  %z = tensor.pad %y low[-3] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %z : tensor<?xf32>
}

// -----

func.func @collapse_overflows(%x: tensor<4294967296x4294967296xf32>) -> tensor<?xf32> {
  %y = tensor.cast %x : tensor<4294967296x4294967296xf32> to tensor<?x?xf32>
  // expected-error @+1 {{has a size along axis 0 that overflows 64 bits}}
  %z = tensor.collapse_shape %y [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %top = pooling.max %z axes [0] global : tensor<?xf32> -> tensor<?xf32>
  return %top : tensor<?xf32>
}
