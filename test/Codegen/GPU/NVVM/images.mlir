// REQUIRES: cuda-toolkit

// Every chip assembles the types and ops that only later chips have
// instructions for.
// RUN: pooling-compile %s --target=cuda --emit=fatbin -o %t.fatbin
// RUN: grep -a -o -e '-arch sm_[0-9]*' %t.fatbin | FileCheck %s
// CHECK: sm_75
// CHECK: sm_80
// CHECK: sm_90

// RUN: pooling-compile %s --target=cuda --emit=ptx --chips=sm_90 | FileCheck %s --check-prefix=PTX
// PTX-NOT: .extern
// PTX-DAG: max.NaN.bf16x2
// PTX-DAG: max.u16x2

// RUN: not env CUDA_ROOT=%t.missing pooling-compile %s --target=cuda -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LIBDEVICE
// LIBDEVICE: error: a kernel calls __nv_pow of libdevice, but no CUDA toolkit was found; set CUDA_HOME

// RUN: not pooling-compile %s --emit=ptx 2>&1 | FileCheck %s --check-prefix=CPU
// CPU: error: only the target 'cuda' has such code, not 'cpu'

func.func @bf16(%x: tensor<1x2x8xbf16>) -> tensor<1x1x8xbf16> {
  %y = pooling.max %x axes [1] sliding<kernel = [2]> : tensor<1x2x8xbf16> -> tensor<1x1x8xbf16>
  return %y : tensor<1x1x8xbf16>
}

func.func @bytes(%x: tensor<1x2x16xui8>) -> tensor<1x1x16xui8> {
  %y = pooling.max %x axes [1] sliding<kernel = [2]> : tensor<1x2x16xui8> -> tensor<1x1x16xui8>
  return %y : tensor<1x1x16xui8>
}

func.func @power(%x: tensor<1x2xf64>) -> tensor<1x1xf64> {
  %y = pooling.lp %x axes [1] sliding<kernel = [2]> p 2.7 abs : tensor<1x2xf64> -> tensor<1x1xf64>
  return %y : tensor<1x1xf64>
}
