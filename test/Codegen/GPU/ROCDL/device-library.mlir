// RUN: not env ROCM_PATH=%t.missing pooling-compile %s --target=rocm -o %t.o 2>&1 | FileCheck %s
// CHECK: error: a kernel calls __ocml_pow_f64 of ROCm's device library, but there is no {{.*}}.missing/amdgcn/bitcode/ocml.bc; set ROCM_PATH

// RUN: pooling-run %s --target=rocm-emulator --input 'dense<[[0.0, -2.0]]> : tensor<1x2xf64>' \
// RUN:   | FileCheck %s --check-prefix=EMULATED
// EMULATED: dense<{{2.0000|1.9999}}

func.func @power(%x: tensor<1x2xf64>) -> tensor<1x1xf64> {
  %y = pooling.lp %x axes [1] sliding<kernel = [2]> p 2.7 abs : tensor<1x2xf64> -> tensor<1x1xf64>
  return %y : tensor<1x1xf64>
}
