// RUN: pooling-opt %s --canonicalize=test-convergence --emit-bytecode | pooling-opt | FileCheck %s

// CHECK-LABEL: @no_pads(
func.func @no_pads(%x: tensor<8xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: sliding<kernel = [2], stride = [2]> :
  %y = pooling.avg %x axes [0] sliding<kernel = [2], stride = [2], high = [1], border = wrap>
      : tensor<8xf32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @ceil(
func.func @ceil(%x: tensor<8xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: sliding<kernel = [3], stride = [2], high = [1], border = reflect> :
  %y = pooling.avg %x axes [0] sliding<kernel = [3], stride = [2], rounding = ceil, border = reflect> divisor<kernel>
      : tensor<8xf32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @not_global(
func.func @not_global(%x: tensor<8xf32>) -> tensor<1xf32> {
  // CHECK-NEXT: sliding<kernel = [9], low = [1], border = edge> :
  %y = pooling.sum %x axes [0] sliding<kernel = [9], low = [1], border = edge>
      : tensor<8xf32> -> tensor<1xf32>
  return %y : tensor<1xf32>
}

// CHECK-LABEL: @max_with_edge(
func.func @max_with_edge(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: sliding<kernel = [3], low = [2]> :
  %y = pooling.max %x axes [0] sliding<kernel = [3], low = [2], border = edge>
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @min_with_reflection(
func.func @min_with_reflection(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: sliding<kernel = [3], low = [1], high = [1]> :
  %y = pooling.min %x axes [0] sliding<kernel = [3], padding = same_end, border = reflect>
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// The first window reads positions 2, 1 and 0.
// CHECK-LABEL: @reflection_adds_taps(
func.func @reflection_adds_taps(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: sliding<kernel = [3], low = [2], border = reflect> :
  %y = pooling.max %x axes [0] sliding<kernel = [3], low = [2], border = reflect>
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @dilated_edge(
func.func @dilated_edge(%x: tensor<8xf32>) -> tensor<7xf32> {
  // CHECK-NEXT: sliding<kernel = [2], dilation = [2], low = [1], border = edge> :
  %y = pooling.max %x axes [0] sliding<kernel = [2], dilation = [2], low = [1], border = edge>
      : tensor<8xf32> -> tensor<7xf32>
  return %y : tensor<7xf32>
}

// CHECK-LABEL: @edge_pad(
func.func @edge_pad(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [3], low = [2], high = [1], border = edge> :
  %p = tensor.pad %x low[2] high[1] {
  ^bb0(%i: index):
    %raised = affine.max affine_map<(i) -> (i - 2, 0)>(%i)
    %read = affine.min affine_map<(i) -> (i, 7)>(%raised)
    %element = tensor.extract %x[%read] : tensor<8xf32>
    tensor.yield %element : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.avg %p axes [0] sliding<kernel = [3]> : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @reflect_pad(
func.func @reflect_pad(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [3], low = [2], high = [1], border = reflect> :
  %p = tensor.pad %x low[2] high[1] {
  ^bb0(%i: index):
    %distance = affine.max affine_map<(i) -> (i - 2, 2 - i)>(%i)
    %read = affine.min affine_map<(i) -> (i, 14 - i)>(%distance)
    %element = tensor.extract %x[%read] : tensor<8xf32>
    tensor.yield %element : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.avg %p axes [0] sliding<kernel = [3]> : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// This is no border.
// CHECK-LABEL: @symmetric_pad(
func.func @symmetric_pad(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK: tensor.pad
  %p = tensor.pad %x low[2] high[1] {
  ^bb0(%i: index):
    %distance = affine.max affine_map<(i) -> (i - 2, 1 - i)>(%i)
    %read = affine.min affine_map<(i) -> (i, 15 - i)>(%distance)
    %element = tensor.extract %x[%read] : tensor<8xf32>
    tensor.yield %element : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.avg %p axes [0] sliding<kernel = [3]> : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @pad_from_elsewhere(
func.func @pad_from_elsewhere(%x: tensor<8xf32>, %other: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK: tensor.pad
  %p = tensor.pad %x low[2] high[1] {
  ^bb0(%i: index):
    %raised = affine.max affine_map<(i) -> (i - 2, 0)>(%i)
    %read = affine.min affine_map<(i) -> (i, 7)>(%raised)
    %element = tensor.extract %other[%read] : tensor<8xf32>
    tensor.yield %element : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.avg %p axes [0] sliding<kernel = [3]> : tensor<11xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @pool_with_pads(
func.func @pool_with_pads(%x: tensor<8xf32>) -> tensor<10xf32> {
  // CHECK: tensor.pad
  %p = tensor.pad %x low[2] high[1] {
  ^bb0(%i: index):
    %raised = affine.max affine_map<(i) -> (i - 2, 0)>(%i)
    %read = affine.min affine_map<(i) -> (i, 7)>(%raised)
    %element = tensor.extract %x[%read] : tensor<8xf32>
    tensor.yield %element : f32
  } : tensor<8xf32> to tensor<11xf32>
  %y = pooling.avg %p axes [0] sliding<kernel = [3], low = [1]> : tensor<11xf32> -> tensor<10xf32>
  return %y : tensor<10xf32>
}
