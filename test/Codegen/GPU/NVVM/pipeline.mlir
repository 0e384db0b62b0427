// RUN: pooling-opt %s --pooling-to-cuda=format=ptx | FileCheck %s
// RUN: not pooling-opt %s --pooling-to-cuda=chips=sm_70 2>&1 | FileCheck %s --check-prefix=OLD

// Without a toolkit, PTX stands in for the fatbin.
// RUN: env CUDA_ROOT=%t.missing pooling-opt %s --pooling-to-cuda | FileCheck %s

// CHECK-NOT:  gpu.
// CHECK:      llvm.func internal @pool.kernel
// CHECK:      llvm.mlir.global private constant @kernels(
// CHECK-SAME:   .target sm_75
// CHECK-SAME:   .entry pool_kernel(
// CHECK-SAME:   ld.global.nc.v{{[24]}}
// CHECK-SAME:   .entry pool_kernel_unaligned(
// CHECK:      llvm.mlir.global external constant @pooling_module

// OLD: error: unsupported chip 'sm_70'; expected one of sm_75, sm_80,

func.func @pool(%x: tensor<1x8x8x16xf32>) -> tensor<1x4x4x16xf32> {
  %lowest = arith.constant 0xFF800000 : f32
  %window = tensor.empty() : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<1x4x4x16xf32>
  %start = linalg.fill ins(%lowest : f32) outs(%empty : tensor<1x4x4x16xf32>) -> tensor<1x4x4x16xf32>
  %y = linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>}
      ins(%x, %window : tensor<1x8x8x16xf32>, tensor<2x2xf32>)
      outs(%start : tensor<1x4x4x16xf32>) -> tensor<1x4x4x16xf32>
  return %y : tensor<1x4x4x16xf32>
}
