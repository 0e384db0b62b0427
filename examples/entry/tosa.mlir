func.func @main(%x: tensor<1x1x4x1xi8>) -> tensor<1x1x2x1xi8> {
  %in = "tosa.const"() {values = dense<11> : tensor<1xi8>} : () -> tensor<1xi8>
  %out = "tosa.const"() {values = dense<-3> : tensor<1xi8>} : () -> tensor<1xi8>
  %y = tosa.avg_pool2d %x, %in, %out {
    kernel = array<i64: 1, 2>, stride = array<i64: 1, 2>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32
  } : (tensor<1x1x4x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2x1xi8>
  return %y : tensor<1x1x2x1xi8>
}
