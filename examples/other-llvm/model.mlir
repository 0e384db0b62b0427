// A stack needs no dialect to write a pooling op in the generic form.
func.func @main(%x: tensor<4xf32>) -> tensor<2xf32> {
  %y = "pooling.avg"(%x) <{
    axes = array<i64: 0>,
    window = #pooling.sliding<kernel = [2], stride = [2]>
  }> : (tensor<4xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
