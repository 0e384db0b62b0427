// RUN: pooling-opt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @same_end(
func.func @same_end(%x: tensor<8xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [3], stride = [2], high = [1]> :
  %y = pooling.max %x axes [0] sliding<kernel = [3], stride = [2], padding = same_end>
      : tensor<8xf32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @same_begin_dilated(
func.func @same_begin_dilated(%x: tensor<8xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [3], stride = [2], dilation = [2], low = [2], high = [1]> :
  %y = pooling.max %x axes [0] sliding<kernel = [3], stride = [2], dilation = [2], padding = same_begin>
      : tensor<8xf32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @same_dynamic_unit_stride(
func.func @same_dynamic_unit_stride(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [4], low = [1], high = [2]> :
  %y = pooling.max %x axes [0] sliding<kernel = [4], padding = same_end>
      : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// The pads depend on the size.
// CHECK-LABEL: @same_dynamic_stays(
func.func @same_dynamic_stays(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [3], stride = [2], padding = same_end> :
  %y = pooling.max %x axes [0] sliding<kernel = [3], stride = [2], dilation = [1], padding = same_end>
      : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @ceil(
func.func @ceil(%x: tensor<8xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [3], stride = [2], high = [1]> :
  %y = pooling.max %x axes [0] sliding<kernel = [3], stride = [2], rounding = ceil>
      : tensor<8xf32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @ceil_drop(
func.func @ceil_drop(%x: tensor<5xf32>) -> tensor<3xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [2], stride = [2], low = [1]> :
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2], low = [1], high = [1], rounding = ceil_drop>
      : tensor<5xf32> -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: @ceil_dynamic(
func.func @ceil_dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [2], stride = [3], high = [3]> :
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [3], high = [1], rounding = ceil>
      : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @ceil_drop_dynamic(
func.func @ceil_drop_dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [2], stride = [3], high = [1]> :
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [3], rounding = ceil_drop>
      : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @ceil_drop_dynamic_drops_only_one(
func.func @ceil_drop_dynamic_drops_only_one(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [2], stride = [2], high = [5]> :
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2], high = [6], rounding = ceil_drop>
      : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// The mean of [1..6] is [1, 3, 5, 3]: the pad that rounding adds is not counted.
// CHECK-LABEL: @ceil_keeps_counted_pads(
func.func @ceil_keeps_counted_pads(%x: tensor<6xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [3], stride = [2], low = [1], high = [2]> divisor<counted, low = [1], high = [1]> :
  %y = pooling.avg %x axes [0] sliding<kernel = [3], stride = [2], low = [1], high = [1], rounding = ceil> divisor<padded>
      : tensor<6xf32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @untouched_pad(
func.func @untouched_pad(%x: tensor<8xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [3], stride = [2], low = [1]> divisor<kernel> :
  %y = pooling.avg %x axes [0] sliding<kernel = [3], stride = [2], low = [1], high = [1]> divisor<padded>
      : tensor<8xf32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @dynamic_pad_stays(
func.func @dynamic_pad_stays(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [3], stride = [2], high = [1]> :
  %y = pooling.max %x axes [0] sliding<kernel = [3], stride = [2], high = [1]>
      : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @defaults(
func.func @defaults(%x: tensor<4x4xf32>) -> tensor<4x3xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0, 1] sliding<kernel = [1, 2]> :
  %y = pooling.max %x axes [0, 1] sliding<kernel = [1, 2], stride = [1, 1], dilation = [5, 1], low = [0, 0]>
      : tensor<4x4xf32> -> tensor<4x3xf32>
  return %y : tensor<4x3xf32>
}

// CHECK-LABEL: @stride_of_one_window(
func.func @stride_of_one_window(%x: tensor<5xf32>) -> tensor<1xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [3], stride = [3]> :
  %y = pooling.max %x axes [0] sliding<kernel = [3], stride = [9]>
      : tensor<5xf32> -> tensor<1xf32>
  return %y : tensor<1xf32>
}

// CHECK-LABEL: @mirrored(
func.func @mirrored(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [4], low = [1], high = [2]> divisor<counted, low = [1], high = [1]> :
  %y = pooling.avg %x axes [0] sliding<kernel = [4], low = [1], high = [2]> divisor<mirrored>
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @counts_no_pad(
func.func @counts_no_pad(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [3], high = [2]> :
  %y = pooling.avg %x axes [0] sliding<kernel = [3], high = [2]> divisor<counted, low = [4]>
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @constant_is_kernel(
func.func @constant_is_kernel(%x: tensor<8xf32>) -> tensor<7xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [3], low = [1]> divisor<kernel> :
  %y = pooling.avg %x axes [0] sliding<kernel = [3], low = [1]> divisor<constant, value = 3>
      : tensor<8xf32> -> tensor<7xf32>
  return %y : tensor<7xf32>
}

// CHECK-LABEL: @constant_stays(
func.func @constant_stays(%x: tensor<8xf32>) -> tensor<6xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [3]> divisor<constant, value = 4> :
  %y = pooling.avg %x axes [0] sliding<kernel = [3]> divisor<constant, value = 4>
      : tensor<8xf32> -> tensor<6xf32>
  return %y : tensor<6xf32>
}

// CHECK-LABEL: @power_mean_keeps_a_divisor(
func.func @power_mean_keeps_a_divisor(%x: tensor<8xf32>) -> tensor<6xf32> {
  // CHECK-NEXT: pooling.lp %arg0 axes [0] sliding<kernel = [3]> p 2.000000e+00 divisor<valid> :
  %y = pooling.lp %x axes [0] sliding<kernel = [3]> p 2.0 divisor<kernel>
      : tensor<8xf32> -> tensor<6xf32>
  return %y : tensor<6xf32>
}

// CHECK-LABEL: @whole_input(
func.func @whole_input(%x: tensor<?x7x5xf32>) -> tensor<?x1x1xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [1, 2] global :
  %y = pooling.avg %x axes [1, 2] sliding<kernel = [7, 5]> divisor<padded>
      : tensor<?x7x5xf32> -> tensor<?x1x1xf32>
  return %y : tensor<?x1x1xf32>
}

// CHECK-LABEL: @whole_input_and_counted_pads(
func.func @whole_input_and_counted_pads(%x: tensor<7xf32>) -> tensor<1xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] global divisor<constant, value = 9> :
  %y = pooling.avg %x axes [0] sliding<kernel = [9], low = [1], high = [1]> divisor<padded>
      : tensor<7xf32> -> tensor<1xf32>
  return %y : tensor<1xf32>
}

// CHECK-LABEL: @whole_input_with_window_indices(
func.func @whole_input_with_window_indices(%x: tensor<7xf32>) -> (tensor<1xf32>, tensor<1xi32>) {
  // CHECK-NEXT: pooling.max %arg0 axes [0] global indices<[0]> :
  %y, %i = pooling.max %x axes [0] sliding<kernel = [7]> indices<window>
      : tensor<7xf32> -> tensor<1xf32>, tensor<1xi32>
  return %y, %i : tensor<1xf32>, tensor<1xi32>
}

// CHECK-LABEL: @window_indices_number_pads(
func.func @window_indices_number_pads(%x: tensor<7xf32>) -> (tensor<1xf32>, tensor<1xi32>) {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [8], low = [1]> indices<window> :
  %y, %i = pooling.max %x axes [0] sliding<kernel = [8], low = [1]> indices<window>
      : tensor<7xf32> -> tensor<1xf32>, tensor<1xi32>
  return %y, %i : tensor<1xf32>, tensor<1xi32>
}

// CHECK-LABEL: @scale_counts_pads(
func.func @scale_counts_pads(%x: tensor<7xf32>) -> tensor<1xf32> {
  // CHECK-NEXT: pooling.lp %arg0 axes [0] sliding<kernel = [8], low = [1]> p 2.000000e+00 scaled :
  %y = pooling.lp %x axes [0] sliding<kernel = [8], low = [1]> p 2.000000e+00 scaled
      : tensor<7xf32> -> tensor<1xf32>
  return %y : tensor<1xf32>
}

// CHECK-LABEL: @dilation_skips_cells(
func.func @dilation_skips_cells(%x: tensor<7xf32>) -> tensor<1xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [4], dilation = [2]> :
  %y = pooling.max %x axes [0] sliding<kernel = [4], dilation = [2]>
      : tensor<7xf32> -> tensor<1xf32>
  return %y : tensor<1xf32>
}

// CHECK-LABEL: @one_axis_is_not_whole(
func.func @one_axis_is_not_whole(%x: tensor<7x5xf32>) -> tensor<1x4xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0, 1] sliding<kernel = [7, 2]> :
  %y = pooling.max %x axes [0, 1] sliding<kernel = [7, 2]>
      : tensor<7x5xf32> -> tensor<1x4xf32>
  return %y : tensor<1x4xf32>
}

// CHECK-LABEL: @adaptive_even(
func.func @adaptive_even(%x: tensor<12x6xf32>) -> tensor<4x6xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0, 1] sliding<kernel = [3, 1], stride = [3, 1]> :
  %y = pooling.avg %x axes [0, 1] adaptive<size = [4, 6]>
      : tensor<12x6xf32> -> tensor<4x6xf32>
  return %y : tensor<4x6xf32>
}

// CHECK-LABEL: @adaptive_remainder_one(
func.func @adaptive_remainder_one(%x: tensor<10xf32>) -> tensor<3xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [4], stride = [3]> :
  %y = pooling.max %x axes [0] adaptive<size = [3]>
      : tensor<10xf32> -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: @adaptive_uneven(
func.func @adaptive_uneven(%x: tensor<11xf32>) -> tensor<3xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] adaptive<size = [3]> :
  %y = pooling.max %x axes [0] adaptive<size = [3]>
      : tensor<11xf32> -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: @adaptive_enlarging(
func.func @adaptive_enlarging(%x: tensor<1xf32>) -> tensor<7xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] adaptive<size = [7]> :
  %y = pooling.max %x axes [0] adaptive<size = [7]>
      : tensor<1xf32> -> tensor<7xf32>
  return %y : tensor<7xf32>
}

// CHECK-LABEL: @adaptive_dynamic(
func.func @adaptive_dynamic(%x: tensor<?xf32>) -> tensor<2xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] adaptive<size = [2]> :
  %y = pooling.max %x axes [0] adaptive<size = [2]>
      : tensor<?xf32> -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @adaptive_to_one(
func.func @adaptive_to_one(%x: tensor<?x7xf32>) -> tensor<1x1xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0, 1] global :
  %y = pooling.avg %x axes [0, 1] adaptive<size = [1, 1]> divisor<kernel>
      : tensor<?x7xf32> -> tensor<1x1xf32>
  return %y : tensor<1x1xf32>
}

// CHECK-LABEL: @pad_would_overflow(
func.func @pad_would_overflow(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [2], stride = [4000000000000000000], rounding = ceil> :
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [4000000000000000000], rounding = ceil>
      : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @global_would_overflow(
func.func @global_would_overflow(%x: tensor<?x4611686018427387904xf32>) -> tensor<1x1xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0, 1] adaptive<size = [1, 1]> :
  %y = pooling.avg %x axes [0, 1] adaptive<size = [1, 1]>
      : tensor<?x4611686018427387904xf32> -> tensor<1x1xf32>
  return %y : tensor<1x1xf32>
}

// CHECK-LABEL: @gradient(
func.func @gradient(%dy: tensor<4xf32>, %x: tensor<6xf32>) -> tensor<6xf32> {
  // CHECK-NEXT: pooling.avg_grad %arg0, %arg1 axes [0] sliding<kernel = [3], stride = [2], low = [1], high = [2]> divisor<counted, low = [1], high = [1]> :
  %dx = pooling.avg_grad %dy, %x axes [0] sliding<kernel = [3], stride = [2], low = [1], high = [1], rounding = ceil> divisor<padded>
      : tensor<4xf32>, tensor<6xf32> -> tensor<6xf32>
  return %dx : tensor<6xf32>
}
