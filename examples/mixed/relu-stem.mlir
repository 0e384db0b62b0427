// A ReLU and the stem of ResNet.
func.func @main(%x: tensor<1x64x112x112xf32>) -> tensor<1x64x56x56xf32> {
  %zeros = arith.constant dense<0.0> : tensor<1x64x112x112xf32>
  %relu = arith.maximumf %x, %zeros : tensor<1x64x112x112xf32>
  %y = pooling.max %relu axes [2, 3]
      sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]>
      : tensor<1x64x112x112xf32> -> tensor<1x64x56x56xf32>
  return %y : tensor<1x64x56x56xf32>
}
