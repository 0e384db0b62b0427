// Halves the height and the width of any number of planes.
func.func @halve(%x: tensor<?x4x4xf32>) -> tensor<?x2x2xf32> {
  %y = pooling.max %x axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2]>
      : tensor<?x4x4xf32> -> tensor<?x2x2xf32>
  return %y : tensor<?x2x2xf32>
}
