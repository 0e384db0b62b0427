func.func @main(%x: tensor<1x2x16xf32>) -> tensor<1x2x8xf32> {
  %y = pooling.avg %x axes [2] sliding<kernel = [3], stride = [2], padding = same_end>
      : tensor<1x2x16xf32> -> tensor<1x2x8xf32>
  return %y : tensor<1x2x8xf32>
}
