func.func @max(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func @unpool(%x: tensor<2xf32>, %i: tensor<2xi32>) -> tensor<4xf32> {
  %y = pooling.unpool %x, %i axes [0] indices<[0]> : tensor<2xf32>, tensor<2xi32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}
