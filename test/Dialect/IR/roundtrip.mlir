// RUN: pooling-opt %s | FileCheck %s
// RUN: pooling-opt %s --mlir-print-op-generic | pooling-opt | FileCheck %s
// RUN: pooling-opt %s --emit-bytecode | pooling-opt | FileCheck %s

// CHECK-LABEL: @windows
func.func @windows(%x: tensor<2x12x12xf32>, %u: tensor<1x2xf32>) {
  // CHECK: axes [1, 2] sliding<kernel = [3, 2], stride = [2, 1], dilation = [1, 2], low = [1, 0], high = [1, 4], rounding = ceil_drop> :
  %0 = pooling.max %x axes [1, 2]
      sliding<kernel = [3, 2], stride = [2, 1], dilation = [1, 2], low = [1, 0], high = [1, 4], rounding = ceil_drop>
      : tensor<2x12x12xf32> -> tensor<2x7x13xf32>
  // CHECK: axes [0, 2] sliding<kernel = [2, 2], padding = same_begin> :
  %1 = pooling.max %x axes [0, 2] sliding<kernel = [2, 2], padding = same_begin>
      : tensor<2x12x12xf32> -> tensor<2x12x12xf32>
  // CHECK: axes [1] global :
  %2 = pooling.max %x axes [1] global : tensor<2x12x12xf32> -> tensor<2x1x12xf32>
  // CHECK: axes [2] adaptive<size = [17]> :
  %3 = pooling.max %x axes [2] adaptive<size = [17]> : tensor<2x12x12xf32> -> tensor<2x12x17xf32>
  // CHECK: axes [1, 2] fractional<size = [4, 5], kernel = [2, 2]> :
  %4 = pooling.max %x, %u axes [1, 2] fractional<size = [4, 5], kernel = [2, 2]>
      : tensor<2x12x12xf32>, tensor<1x2xf32> -> tensor<2x4x5xf32>
  // CHECK: axes [1, 2] fractional<size = [4, 5], placement = disjoint> :
  %5 = pooling.max %x, %u axes [1, 2] fractional<size = [4, 5], placement = disjoint>
      : tensor<2x12x12xf32>, tensor<1x2xf32> -> tensor<2x4x5xf32>
  return
}

// CHECK-LABEL: @reductions
func.func @reductions(%x: tensor<2x9xf16>, %q: tensor<2x9xui8>) {
  // CHECK: pooling.min {{.*}} abs nan<ignore> indices<window> clamp<max = 6.000000e+00> :
  %0:2 = pooling.min %x axes [1] sliding<kernel = [3]> abs nan<ignore> indices<window> clamp<max = 6.0>
      : tensor<2x9xf16> -> tensor<2x7xf16>, tensor<2x7xui32>
  // CHECK: pooling.max {{.*}} global indices<[1, 0]> :
  %1:2 = pooling.max %x axes [1] global indices<[1, 0]>
      : tensor<2x9xf16> -> tensor<2x1xf16>, tensor<2x1xi32>
  // CHECK: pooling.avg {{.*}} divisor<counted, low = [1], high = [0]> acc_type f16 :
  %2 = pooling.avg %x axes [1] sliding<kernel = [3]> divisor<counted, low = [1], high = [0]> acc_type f16
      : tensor<2x9xf16> -> tensor<2x7xf16>
  // CHECK: pooling.sum {{.*}} rescale<scale = 5.000000e-01, input_zero_point = 128, rounding = half_away, division = reciprocal, round_last = true> :
  %3 = pooling.sum %q axes [1] global
      rescale<scale = 0.5, input_zero_point = 128, rounding = half_away, division = reciprocal, round_last = true>
      : tensor<2x9xui8> -> tensor<2x1xi16>
  // CHECK: pooling.lp {{.*}} p 3.000000e+00 abs divisor<constant, value = -2> scaled :
  %4 = pooling.lp %x axes [1] sliding<kernel = [3]> p 3.0 abs divisor<constant, value = -2> scaled
      : tensor<2x9xf16> -> tensor<2x7xf16>
  return
}

// CHECK-LABEL: @inverses
func.func @inverses(%x: tensor<2x9xf32>, %y: tensor<2x7xf32>, %i: tensor<2x7xi64>, %w: index) {
  // CHECK: pooling.unpool %{{.*}}, %{{.*}} sizes [%{{.*}}] axes [1] indices<[0, 1]> :
  %0 = pooling.unpool %y, %i sizes [%w] axes [1] indices<[0, 1]>
      : tensor<2x7xf32>, tensor<2x7xi64> -> tensor<2x?xf32>
  // CHECK: pooling.unpool_grad {{.*}} axes [1] indices<[1]> :
  %1 = pooling.unpool_grad %x, %i axes [1] indices<[1]>
      : tensor<2x9xf32>, tensor<2x7xi64> -> tensor<2x7xf32>
  // CHECK: pooling.select_grad {{.*}} sliding<kernel = [3]> indices<[1]> abs :
  %2 = pooling.select_grad %y, %x, %i axes [1] sliding<kernel = [3]> indices<[1]> abs
      : tensor<2x7xf32>, tensor<2x9xf32>, tensor<2x7xi64> -> tensor<2x9xf32>
  // CHECK: pooling.avg_grad {{.*}} adaptive<size = [7]> divisor<kernel> :
  %3 = pooling.avg_grad %y, %x axes [1] adaptive<size = [7]> divisor<kernel>
      : tensor<2x7xf32>, tensor<2x9xf32> -> tensor<2x9xf32>
  // CHECK: pooling.lp_grad {{.*}} p 2.000000e+00 divisor<valid> scaled :
  %4 = pooling.lp_grad %y, %x, %y axes [1] sliding<kernel = [3]> p 2.0 divisor<valid> scaled
      : tensor<2x7xf32>, tensor<2x9xf32>, tensor<2x7xf32> -> tensor<2x9xf32>
  return
}

// A result may be more or less dynamic than what is inferred, an unpooled
// dimension may be empty, and a pad may exceed the kernel.
// CHECK-LABEL: @permitted
func.func @permitted(%x: tensor<0x9xf32>, %d: tensor<?x?xf32>) {
  // CHECK: tensor<0x9xf32> -> tensor<?x?xf32>
  %0 = pooling.max %x axes [1] sliding<kernel = [3], low = [5]> : tensor<0x9xf32> -> tensor<?x?xf32>
  // CHECK: tensor<?x?xf32> -> tensor<2x7xf32>
  %1 = pooling.max %d axes [1] sliding<kernel = [3]> : tensor<?x?xf32> -> tensor<2x7xf32>
  return
}
