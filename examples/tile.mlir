func.func @main(%x: tensor<9x9x8xf32>) -> tensor<9x9x8xf32> {
  %y = pooling.max %x axes [0, 1] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]>
      : tensor<9x9x8xf32> -> tensor<9x9x8xf32>
  return %y : tensor<9x9x8xf32>
}
