// A convolution, pools with fused neighbours, a loop, a call and a product.

!image = tensor<1x3x34x34xf32>
!large = tensor<1x8x32x32xf32>
!small = tensor<1x8x16x16xf32>

func.func private @smooth(%x: !small) -> !small {
  %mean = pooling.avg %x axes [2, 3] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]>
      : !small -> !small
  %step = math.tanh %mean : !small
  %y = arith.addf %x, %step : !small
  return %y : !small
}

func.func @main(%image: !image, %filters: tensor<8x3x3x3xf32>, %bias: tensor<8xf32>,
                %weights: tensor<8x10xf32>) -> tensor<1x10xf32> {
  %zeros = arith.constant dense<0.0> : !large
  %convolved = linalg.conv_2d_nchw_fchw ins(%image, %filters : !image, tensor<8x3x3x3xf32>)
      outs(%zeros : !large) -> !large

  %empty = tensor.empty() : !large
  %biases = linalg.broadcast ins(%bias : tensor<8xf32>) outs(%empty : !large) dimensions = [0, 2, 3]
  %biased = arith.addf %convolved, %biases : !large
  %relu = arith.maximumf %biased, %zeros : !large
  %pooled = pooling.max %relu axes [2, 3]
      sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]> : !large -> !small

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %smoothed = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %pooled) -> !small {
    %y = func.call @smooth(%x) : (!small) -> !small
    scf.yield %y : !small
  }

  %means = pooling.avg %smoothed axes [2, 3] global : !small -> tensor<1x8x1x1xf32>
  %features = tensor.collapse_shape %means [[0], [1, 2, 3]] : tensor<1x8x1x1xf32> into tensor<1x8xf32>
  %start = arith.constant dense<0.0> : tensor<1x10xf32>
  %scores = linalg.matmul ins(%features, %weights : tensor<1x8xf32>, tensor<8x10xf32>)
      outs(%start : tensor<1x10xf32>) -> tensor<1x10xf32>
  return %scores : tensor<1x10xf32>
}
