// Linalg that is no pool runs as plain loops, which LLVM vectorises.
// RUN: pooling-run %s --input 'dense<[[1., -2., 3.], [-4., 5., 6.]]> : tensor<2x3xf32>' | FileCheck %s
// CHECK:      dense<{{\[}}[1.000000e+00, 2.000000e+00, 3.000000e+00], [4.000000e+00, 5.000000e+00, 6.000000e+00]]>
// CHECK-NEXT: dense<{{\[}}[1.400000e+01, 3.200000e+01], [3.200000e+01, 7.700000e+01]]>

// RUN: pooling-compile %s --emit=llvm-ir --triple=x86_64-linux-gnu --cpu=x86-64-v3 | FileCheck %s --check-prefix=IR
// IR: call <8 x float> @llvm.fabs

func.func @llvm(%x: tensor<2x?xf32>) -> (tensor<2x?xf32>, tensor<2x2xf32>) {
  %abs = math.absf %x : tensor<2x?xf32>
  %zero = arith.constant dense<0.0> : tensor<2x2xf32>
  %products = linalg.matmul
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
      ins(%abs, %abs : tensor<2x?xf32>, tensor<2x?xf32>) outs(%zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %abs, %products : tensor<2x?xf32>, tensor<2x2xf32>
}
