// RUN: pooling-run %s --target=cuda-emulator --input 'dense<[4.0, 16.0]> : tensor<2xf32>' | FileCheck %s

// CHECK:      dense<[2.000000e+00, 4.000000e+00]>
// CHECK-NEXT: dense<[5.000000e-01, 2.500000e-01]>
// CHECK-NEXT: dense<[6.400000e+01, 4.096000e+03]>
func.func @main(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %three = arith.constant dense<3> : tensor<2xi32>
  %logarithm = math.log2 %x : tensor<2xf32>
  %root = math.rsqrt %x : tensor<2xf32>
  %cube = math.fpowi %x, %three : tensor<2xf32>, tensor<2xi32>
  return %logarithm, %root, %cube : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}
