// DEFINE: %{run} = pooling-run %s --input 'dense<[[[[1.], [7.], [3.]], [[4.], [5.], [9.]]]]> : tensor<1x2x3x1xf32>'
// RUN: %{run} | FileCheck %s
// RUN: %{run} --target=cuda-emulator | FileCheck %s
// RUN: %{run} --target=reference | FileCheck %s

// CHECK: [7.000000e+00], [9.000000e+00]{{.*}} : tensor<1x1x2x1xf32>
func.func @main(%x: tensor<1x2x3x1xf32>) -> tensor<*xf32> {
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x2x3x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
