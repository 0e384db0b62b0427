module {
  func.func @main(%arg0: tensor<2x6xf32>, %arg1: tensor<2x6xui8>, %arg2: tensor<1x1xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x4xf32>, tensor<1x1xf32>, tensor<1x1xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xui32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x?xf32>, tensor<2x3xf32>, tensor<2x6xf32>, tensor<2x6xf32>, tensor<2x6xf32>) {
    %output = pooling.max %arg0 axes [1] sliding<kernel = [3], stride = [2], padding = same_end> : tensor<2x6xf32> -> tensor<2x3xf32>
    %output_0 = pooling.min %arg0 axes [1] sliding<kernel = [3], stride = [2], padding = same_begin> : tensor<2x6xf32> -> tensor<2x3xf32>
    %output_1 = pooling.max %arg0 axes [1] sliding<kernel = [2], stride = [3], dilation = [2], low = [1], high = [3], rounding = ceil_drop> : tensor<2x6xf32> -> tensor<2x3xf32>
    %output_2 = pooling.max %arg0 axes [1] sliding<kernel = [2], stride = [2], low = [1], rounding = ceil> : tensor<2x6xf32> -> tensor<2x4xf32>
    %output_3, %indices = pooling.max %arg0 axes [0, 1] global indices<[1, 0]> : tensor<2x6xf32> -> tensor<1x1xf32>, tensor<1x1xi32>
    %output_4, %indices_5 = pooling.max %arg0 axes [1] adaptive<size = [3]> abs indices<[1]> : tensor<2x6xf32> -> tensor<2x3xf32>, tensor<2x3xi64>
    %output_6 = pooling.max %arg0, %arg2 axes [1] fractional<size = [3], kernel = [2]> : tensor<2x6xf32>, tensor<1x1xf32> -> tensor<2x3xf32>
    %output_7 = pooling.min %arg0, %arg2 axes [1] fractional<size = [3], kernel = [3], placement = free> : tensor<2x6xf32>, tensor<1x1xf32> -> tensor<2x3xf32>
    %output_8 = pooling.max %arg0, %arg2 axes [1] fractional<size = [3], placement = disjoint> : tensor<2x6xf32>, tensor<1x1xf32> -> tensor<2x3xf32>
    %output_9, %indices_10 = pooling.min %arg0 axes [1] sliding<kernel = [4]> abs nan<ignore> indices<window> clamp<min = 2.000000e+00, max = 6.000000e+00> : tensor<2x6xf32> -> tensor<2x3xf32>, tensor<2x3xui32>
    %0 = pooling.avg %arg0 axes [1] sliding<kernel = [2], stride = [2], low = [1]> divisor<valid> acc_type f64 : tensor<2x6xf32> -> tensor<2x3xf32>
    %1 = pooling.avg %arg0 axes [1] sliding<kernel = [2], stride = [2], low = [1]> divisor<padded> clamp<min = 0.000000e+00> : tensor<2x6xf32> -> tensor<2x3xf32>
    %2 = pooling.avg %arg0 axes [1] sliding<kernel = [2], stride = [3], low = [1], high = [1]> divisor<mirrored> : tensor<2x6xf32> -> tensor<2x3xf32>
    %3 = pooling.avg %arg0 axes [1] sliding<kernel = [4], stride = [2], high = [1], rounding = ceil> divisor<kernel> : tensor<2x6xf32> -> tensor<2x3xf32>
    %4 = pooling.avg %arg0 axes [1] sliding<kernel = [4], stride = [2], low = [2]> divisor<counted, low = [0], high = [1]> : tensor<2x6xf32> -> tensor<2x3xf32>
    %5 = pooling.sum %arg0 axes [1] sliding<kernel = [4]> acc_type f64 clamp<max = 1.000000e+01> : tensor<2x6xf32> -> tensor<2x3xf32>
    %6 = pooling.lp %arg0 axes [1] sliding<kernel = [4]> p 1.000000e+00 abs divisor<constant, value = 8> scaled : tensor<2x6xf32> -> tensor<2x3xf32>
    %7 = pooling.lp %arg0 axes [1] sliding<kernel = [2], stride = [2]> p 2.000000e+00 acc_type f64 clamp<max = 9.000000e+00> : tensor<2x6xf32> -> tensor<2x3xf32>
    %8 = pooling.avg %arg1 axes [1] sliding<kernel = [4]> rescale<scale = 5.000000e-01, input_zero_point = 128, output_zero_point = -3, rounding = half_even> : tensor<2x6xui8> -> tensor<2x3xi8>
    %9 = pooling.avg %arg1 axes [1] sliding<kernel = [4]> rescale<output_zero_point = -100, rounding = half_away, division = reciprocal, round_last = true> : tensor<2x6xui8> -> tensor<2x3xi8>
    %10 = pooling.avg %arg1 axes [1] sliding<kernel = [4]> rescale<input_zero_point = 100, rounding = half_up, division = fixed24> : tensor<2x6xui8> -> tensor<2x3xi8>
    %output_11 = pooling.max %arg1 axes [1] sliding<kernel = [4]> rescale<scale = 2.500000e-01, rounding = floor> : tensor<2x6xui8> -> tensor<2x3xi8>
    %11 = pooling.sum %arg1 axes [1] sliding<kernel = [4]> rescale<scale = 1.250000e-01, input_zero_point = 99, rounding = trunc> : tensor<2x6xui8> -> tensor<2x3xi8>
    %12 = pooling.avg %arg1 axes [1] sliding<kernel = [4]> rescale<input_zero_point = 90, rounding = bias_trunc, division = fixed30> : tensor<2x6xui8> -> tensor<2x3xi8>
    %c7 = arith.constant 7 : index
    %13 = pooling.unpool %output_4, %indices_5 sizes [%c7] axes [1] indices<[1]> : tensor<2x3xf32>, tensor<2x3xi64> -> tensor<2x?xf32>
    %14 = pooling.unpool_grad %arg0, %indices_5 axes [1] indices<[1]> : tensor<2x6xf32>, tensor<2x3xi64> -> tensor<2x3xf32>
    %15 = pooling.select_grad %5, %arg0, %indices_5 axes [1] adaptive<size = [3]> indices<[1]> abs : tensor<2x3xf32>, tensor<2x6xf32>, tensor<2x3xi64> -> tensor<2x6xf32>
    %16 = pooling.avg_grad %5, %arg0 axes [1] sliding<kernel = [2], stride = [2], low = [1]> divisor<padded> : tensor<2x3xf32>, tensor<2x6xf32> -> tensor<2x6xf32>
    %17 = pooling.lp_grad %5, %arg0, %6 axes [1] sliding<kernel = [4]> p 1.000000e+00 abs divisor<constant, value = 8> scaled : tensor<2x3xf32>, tensor<2x6xf32>, tensor<2x3xf32> -> tensor<2x6xf32>
    return %output, %output_0, %output_1, %output_2, %output_3, %indices, %output_4, %output_6, %output_7, %output_8, %output_9, %indices_10, %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %output_11, %11, %12, %13, %14, %15, %16, %17 : tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x4xf32>, tensor<1x1xf32>, tensor<1x1xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xui32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x?xf32>, tensor<2x3xf32>, tensor<2x6xf32>, tensor<2x6xf32>, tensor<2x6xf32>
  }
}

