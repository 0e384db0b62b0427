module {
  func.func @stem(%arg0: tensor<1x2x10x40xf32>) -> tensor<1x2x5x20xf32> {
    %output = pooling.max %arg0 axes [2, 3] sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]> : tensor<1x2x10x40xf32> -> tensor<1x2x5x20xf32>
    return %output : tensor<1x2x5x20xf32>
  }
  func.func @tasks(%arg0: tensor<2x2x7x20xf32>) -> tensor<2x2x7x20xf32> {
    %0 = pooling.avg %arg0 axes [2, 3] sliding<kernel = [3, 3], stride = [1, 1], low = [1, 1], high = [1, 1]> : tensor<2x2x7x20xf32> -> tensor<2x2x7x20xf32>
    return %0 : tensor<2x2x7x20xf32>
  }
  func.func @defer_nan(%arg0: tensor<1x8x10x20xf32>) -> tensor<1x4x5x20xf32> {
    %output = pooling.min %arg0 axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2], low = [0, 0], high = [0, 0]> : tensor<1x8x10x20xf32> -> tensor<1x4x5x20xf32>
    return %output : tensor<1x4x5x20xf32>
  }
  func.func @scalar(%arg0: tensor<1x2x5x6xf64>) -> tensor<1x2x5x6xf64> {
    %0 = pooling.sum %arg0 axes [2, 3] sliding<kernel = [2, 2], stride = [1, 1], dilation = [2, 2], low = [1, 1], high = [1, 1]> : tensor<1x2x5x6xf64> -> tensor<1x2x5x6xf64>
    return %0 : tensor<1x2x5x6xf64>
  }
  func.func @tap_loops(%arg0: tensor<1x8x8x8xf16>) -> tensor<1x5x5x8xf16> {
    %output = pooling.max %arg0 axes [1, 2] sliding<kernel = [5, 5], stride = [2, 2], low = [2, 2], high = [2, 2], rounding = ceil> : tensor<1x8x8x8xf16> -> tensor<1x5x5x8xf16>
    return %output : tensor<1x5x5x8xf16>
  }
  func.func @channels_last_bf16(%arg0: tensor<1x6x6x32xbf16>) -> tensor<1x3x3x32xbf16> {
    %output = pooling.max %arg0 axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2], low = [0, 0], high = [0, 0]> : tensor<1x6x6x32xbf16> -> tensor<1x3x3x32xbf16>
    return %output : tensor<1x3x3x32xbf16>
  }
  func.func @three_channels(%arg0: tensor<1x4x40x3xf32>) -> tensor<1x2x20x3xf32> {
    %0 = pooling.avg %arg0 axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2], low = [0, 0], high = [0, 0]> : tensor<1x4x40x3xf32> -> tensor<1x2x20x3xf32>
    return %0 : tensor<1x2x20x3xf32>
  }
  func.func @narrow_rows(%arg0: tensor<5x7xf32>) -> tensor<5x7xf32> {
    %0 = pooling.sum %arg0 axes [1] sliding<kernel = [3], stride = [1], low = [1], high = [1]> : tensor<5x7xf32> -> tensor<5x7xf32>
    return %0 : tensor<5x7xf32>
  }
  func.func @volume(%arg0: tensor<1x4x4x6x16xi8>) -> tensor<1x2x2x3x16xi8> {
    %output = pooling.max %arg0 axes [1, 2, 3] sliding<kernel = [2, 2, 2], stride = [2, 2, 2], low = [0, 0, 0], high = [0, 0, 0]> : tensor<1x4x4x6x16xi8> -> tensor<1x2x2x3x16xi8>
    return %output : tensor<1x2x2x3x16xi8>
  }
  func.func @quantized(%arg0: tensor<1x4x6x16xui8>) -> tensor<1x2x3x16xi8> {
    %0 = pooling.avg %arg0 axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2], low = [0, 0], high = [0, 0]> rescale<scale = 5.000000e-01, input_zero_point = 128, rounding = half_away> : tensor<1x4x6x16xui8> -> tensor<1x2x3x16xi8>
    return %0 : tensor<1x2x3x16xi8>
  }
  func.func @global(%arg0: tensor<2x3x12x12xf32>) -> tensor<2x3x1x1xf32> {
    %0 = pooling.avg %arg0 axes [2, 3] global : tensor<2x3x12x12xf32> -> tensor<2x3x1x1xf32>
    return %0 : tensor<2x3x1x1xf32>
  }
  func.func @global_channels_last(%arg0: tensor<1x6x8x16xf32>) -> tensor<1x1x1x16xf32> {
    %0 = pooling.avg %arg0 axes [1, 2] global : tensor<1x6x8x16xf32> -> tensor<1x1x1x16xf32>
    return %0 : tensor<1x1x1x16xf32>
  }
  func.func @split_over_warps(%arg0: tensor<3x512xf32>) -> tensor<3x1xf32> {
    %output = pooling.max %arg0 axes [1] global : tensor<3x512xf32> -> tensor<3x1xf32>
    return %output : tensor<3x1xf32>
  }
  func.func @sliding_taps(%arg0: tensor<2x70xf32>) -> tensor<2x7xf32> {
    %0 = pooling.sum %arg0 axes [1] sliding<kernel = [21], stride = [9], low = [3], high = [3]> : tensor<2x70xf32> -> tensor<2x7xf32>
    return %0 : tensor<2x7xf32>
  }
  func.func @long_windows(%arg0: tensor<70x8xf32>) -> tensor<21x8xf32> {
    %output = pooling.max %arg0 axes [0] sliding<kernel = [50], stride = [1], low = [0], high = [0]> : tensor<70x8xf32> -> tensor<21x8xf32>
    return %output : tensor<21x8xf32>
  }
  func.func @two_passes(%arg0: tensor<1x1x20x24xf32>) -> tensor<1x1x20x24xf32> {
    %0 = pooling.sum %arg0 axes [2, 3] sliding<kernel = [9, 9], stride = [1, 1], low = [4, 4], high = [4, 4]> : tensor<1x1x20x24xf32> -> tensor<1x1x20x24xf32>
    return %0 : tensor<1x1x20x24xf32>
  }
  func.func @two_passes_channels_last(%arg0: tensor<1x13x11x8xf32>) -> tensor<1x7x6x8xf32> {
    %output = pooling.max %arg0 axes [1, 2] sliding<kernel = [7, 7], stride = [2, 2], low = [3, 3], high = [3, 3]> : tensor<1x13x11x8xf32> -> tensor<1x7x6x8xf32>
    return %output : tensor<1x7x6x8xf32>
  }
  func.func @copy_planes(%arg0: tensor<1x8x5x7xf32>) -> tensor<1x8x5x7xf32> {
    %0 = pooling.avg %arg0 axes [2, 3] sliding<kernel = [3, 3], stride = [1, 1], low = [1, 1], high = [1, 1]> : tensor<1x8x5x7xf32> -> tensor<1x8x5x7xf32>
    return %0 : tensor<1x8x5x7xf32>
  }
  func.func @copy_planes_two_passes(%arg0: tensor<1x4x7x9xf32>) -> tensor<1x4x7x9xf32> {
    %output = pooling.max %arg0 axes [2, 3] sliding<kernel = [5, 5], stride = [1, 1], low = [2, 2], high = [2, 2]> : tensor<1x4x7x9xf32> -> tensor<1x4x7x9xf32>
    return %output : tensor<1x4x7x9xf32>
  }
  func.func @indices(%arg0: tensor<1x2x6x20xf32>) -> (tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>) {
    %output, %indices = pooling.max %arg0 axes [2, 3] sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]> indices<[2, 3]> : tensor<1x2x6x20xf32> -> tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>
    return %output, %indices : tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>
  }
  func.func @window_indices(%arg0: tensor<1x4x6x8xf32>) -> (tensor<1x2x3x8xf32>, tensor<1x2x3x8xi32>) {
    %output, %indices = pooling.min %arg0 axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2], low = [0, 0], high = [0, 0]> indices<window> : tensor<1x4x6x8xf32> -> tensor<1x2x3x8xf32>, tensor<1x2x3x8xi32>
    return %output, %indices : tensor<1x2x3x8xf32>, tensor<1x2x3x8xi32>
  }
  func.func @adaptive(%arg0: tensor<1x2x8x41xf32>) -> tensor<1x2x3x2xf32> {
    %0 = pooling.avg %arg0 axes [2, 3] adaptive<size = [3, 2]> : tensor<1x2x8x41xf32> -> tensor<1x2x3x2xf32>
    return %0 : tensor<1x2x3x2xf32>
  }
  func.func @adaptive_indices(%arg0: tensor<1x7x8x8xf32>) -> (tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>) {
    %output, %indices = pooling.max %arg0 axes [1, 2] adaptive<size = [3, 3]> indices<[1, 2]> : tensor<1x7x8x8xf32> -> tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>
    return %output, %indices : tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>
  }
  func.func @max_gradient(%arg0: tensor<1x2x3x10xf32>, %arg1: tensor<1x2x6x20xf32>, %arg2: tensor<1x2x3x10xi64>) -> tensor<1x2x6x20xf32> {
    %0 = pooling.select_grad %arg0, %arg1, %arg2 axes [2, 3] sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]> indices<[2, 3]> : tensor<1x2x3x10xf32>, tensor<1x2x6x20xf32>, tensor<1x2x3x10xi64> -> tensor<1x2x6x20xf32>
    return %0 : tensor<1x2x6x20xf32>
  }
  func.func @max_gradient_channels_last(%arg0: tensor<1x2x3x8xf32>, %arg1: tensor<1x4x6x8xf32>, %arg2: tensor<1x2x3x8xi64>) -> tensor<1x4x6x8xf32> {
    %0 = pooling.select_grad %arg0, %arg1, %arg2 axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2], low = [0, 0], high = [0, 0]> indices<[1, 2]> : tensor<1x2x3x8xf32>, tensor<1x4x6x8xf32>, tensor<1x2x3x8xi64> -> tensor<1x4x6x8xf32>
    return %0 : tensor<1x4x6x8xf32>
  }
  func.func @avg_gradient(%arg0: tensor<1x2x3x10xf32>, %arg1: tensor<1x2x6x20xf32>) -> tensor<1x2x6x20xf32> {
    %0 = pooling.avg_grad %arg0, %arg1 axes [2, 3] sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]> : tensor<1x2x3x10xf32>, tensor<1x2x6x20xf32> -> tensor<1x2x6x20xf32>
    return %0 : tensor<1x2x6x20xf32>
  }
  func.func @adaptive_gradient(%arg0: tensor<1x3x3x8xf32>, %arg1: tensor<1x5x7x8xf32>) -> tensor<1x5x7x8xf32> {
    %0 = pooling.avg_grad %arg0, %arg1 axes [1, 2] adaptive<size = [3, 3]> : tensor<1x3x3x8xf32>, tensor<1x5x7x8xf32> -> tensor<1x5x7x8xf32>
    return %0 : tensor<1x5x7x8xf32>
  }
  func.func @global_gradient(%arg0: tensor<1x2x1x1xf32>, %arg1: tensor<1x2x4x8xf32>) -> tensor<1x2x4x8xf32> {
    %0 = pooling.avg_grad %arg0, %arg1 axes [2, 3] global : tensor<1x2x1x1xf32>, tensor<1x2x4x8xf32> -> tensor<1x2x4x8xf32>
    return %0 : tensor<1x2x4x8xf32>
  }
  func.func @dynamic_max(%arg0: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
    %output = pooling.max %arg0 axes [2, 3] sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]> : tensor<?x?x?x?xf32> -> tensor<?x?x?x?xf32>
    return %output : tensor<?x?x?x?xf32>
  }
  func.func @dynamic_avg(%arg0: tensor<?x?x?x8xf32>) -> tensor<?x?x?x8xf32> {
    %0 = pooling.avg %arg0 axes [1, 2] sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]> : tensor<?x?x?x8xf32> -> tensor<?x?x?x8xf32>
    return %0 : tensor<?x?x?x8xf32>
  }
  func.func @dynamic_global(%arg0: tensor<?x?x?x?xf32>) -> tensor<?x?x1x1xf32> {
    %0 = pooling.avg %arg0 axes [2, 3] global : tensor<?x?x?x?xf32> -> tensor<?x?x1x1xf32>
    return %0 : tensor<?x?x1x1xf32>
  }
  func.func @dynamic_adaptive(%arg0: tensor<?x?x?x?xf32>) -> tensor<?x?x2x3xf32> {
    %0 = pooling.avg %arg0 axes [2, 3] adaptive<size = [2, 3]> : tensor<?x?x?x?xf32> -> tensor<?x?x2x3xf32>
    return %0 : tensor<?x?x2x3xf32>
  }
  func.func @dynamic_two_passes(%arg0: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %output = pooling.max %arg0 axes [0, 1] sliding<kernel = [5, 5], stride = [1, 1], low = [2, 2], high = [2, 2]> : tensor<?x?xf32> -> tensor<?x?xf32>
    return %output : tensor<?x?xf32>
  }
  func.func @dynamic_indices(%arg0: tensor<?x?x?x?xf32>) -> (tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>) {
    %output, %indices = pooling.max %arg0 axes [2, 3] sliding<kernel = [2, 2], stride = [2, 2], low = [0, 0], high = [0, 0]> indices<[2, 3]> : tensor<?x?x?x?xf32> -> tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>
    return %output, %indices : tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>
  }
  func.func @dynamic_avg_gradient(%arg0: tensor<?x?x?x?xf32>, %arg1: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
    %0 = pooling.avg_grad %arg0, %arg1 axes [2, 3] sliding<kernel = [2, 2], stride = [2, 2], low = [0, 0], high = [0, 0]> : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32> -> tensor<?x?x?x?xf32>
    return %0 : tensor<?x?x?x?xf32>
  }
  func.func @dynamic_max_gradient(%arg0: tensor<?x?x?x?xf32>, %arg1: tensor<?x?x?x?xf32>, %arg2: tensor<?x?x?x?xi64>) -> tensor<?x?x?x?xf32> {
    %0 = pooling.select_grad %arg0, %arg1, %arg2 axes [2, 3] sliding<kernel = [2, 2], stride = [2, 2], low = [0, 0], high = [0, 0]> indices<[2, 3]> : tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>, tensor<?x?x?x?xi64> -> tensor<?x?x?x?xf32>
    return %0 : tensor<?x?x?x?xf32>
  }
  func.func @fused(%arg0: tensor<1x8x8x8xf32>) -> tensor<1x2x2x8xf32> {
    %cst = arith.constant dense<0.000000e+00> : tensor<1x8x8x8xf32>
    %0 = arith.maximumf %arg0, %cst : tensor<1x8x8x8xf32>
    %1 = pooling.avg %0 axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2]> : tensor<1x8x8x8xf32> -> tensor<1x4x4x8xf32>
    %output = pooling.max %1 axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2]> : tensor<1x4x4x8xf32> -> tensor<1x2x2x8xf32>
    %2 = arith.negf %output : tensor<1x2x2x8xf32>
    return %2 : tensor<1x2x2x8xf32>
  }
}

