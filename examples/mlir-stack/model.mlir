func.func @halve(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = "stack.halve"(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
