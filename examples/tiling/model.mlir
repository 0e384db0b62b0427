// The means of the magnitudes, with fewer taps at both ends.
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %magnitudes = linalg.abs ins(%x : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %y = pooling.avg %magnitudes axes [0] sliding<kernel = [3], low = [1], high = [1]>
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}
