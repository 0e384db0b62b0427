func.func @main(%x: tensor<2xf32>, %at: tensor<i64>) -> tensor<2xf32> {
  %ones = arith.constant dense<1.0> : vector<[4]xf32>
  %empty = tensor.empty() : tensor<2xvector<[4]xf32>>
  %vectors = linalg.map outs(%empty : tensor<2xvector<[4]xf32>>) (%old: vector<[4]xf32>) {
    linalg.yield %ones : vector<[4]xf32>
  }
  %number = tensor.extract %at[] : tensor<i64>
  %index = arith.index_cast %number : i64 to index
  %vector = tensor.extract %vectors[%index] : tensor<2xvector<[4]xf32>>
  %sum = vector.reduction <add>, %vector : vector<[4]xf32> into f32
  %y = tensor.insert %sum into %x[%index] : tensor<2xf32>
  return %y : tensor<2xf32>
}
