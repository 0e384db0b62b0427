func.func @max(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func @norm(%x: tensor<2xf32>) -> (tensor<1xf32>, tensor<1xf32>) {
  %y = pooling.lp %x axes [0] global p 2.5 abs : tensor<2xf32> -> tensor<1xf32>
  %z = pooling.sum %x axes [0] global : tensor<2xf32> -> tensor<1xf32>
  return %y, %z : tensor<1xf32>, tensor<1xf32>
}
