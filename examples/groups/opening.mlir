// A top-hat filter: what an erosion and then a dilation take away.
!image = tensor<4x1080x1920xf32>
func.func @main(%x: !image) -> !image {
  %eroded = pooling.min %x axes [1, 2] sliding<kernel = [3, 3], padding = same_end> : !image -> !image
  %opened = pooling.max %eroded axes [1, 2] sliding<kernel = [3, 3], padding = same_end> : !image -> !image
  %y = arith.subf %x, %opened : !image
  return %y : !image
}
