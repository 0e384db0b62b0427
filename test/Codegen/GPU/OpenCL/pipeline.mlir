// RUN: pooling-opt %s --pooling-to-opencl=chip=mali | FileCheck %s
// CHECK: llvm.mlir.global private constant @kernels("#pragma OPENCL {{.*}}__kernel void stem_kernel(
// CHECK: llvm.mlir.global external constant @pooling_module

// A phone's host code imports nothing, and a stage resumes.
// RUN: pooling-compile %s --target=opencl --chips=adreno --emit=outlined \
// RUN:   | pooling-compile - --target=opencl --chips=adreno --triple=aarch64-linux-android -o %t.o
// RUN: llvm-objdump -f -t %t.o | FileCheck %s --check-prefix=ARM --implicit-check-not='*UND*'
// ARM: architecture: aarch64
// ARM: pooling_module

// RUN: not pooling-compile %s --target=opencl --chips=mali,adreno --emit=opencl 2>&1 | FileCheck %s --check-prefix=CHIP
// CHIP: unknown chip 'mali,adreno' for opencl; the chips are generic, mali and adreno
// RUN: not pooling-compile %s --emit=opencl 2>&1 | FileCheck %s --check-prefix=TARGET
// TARGET: only the target 'opencl' has such code, not 'cpu'
// RUN: not pooling-run %s --device=0 2>&1 | FileCheck %s --check-prefix=DEVICE
// DEVICE: only the target 'opencl' takes a device, not 'cpu'

// RUN: not env POOLING_OPENCL_LIBRARY=%t.missing pooling-run %s --target=opencl 2>&1 | FileCheck %s --check-prefix=LIBRARY
// RUN: not env POOLING_OPENCL_LIBRARY=%t.missing pooling-run --list-devices 2>&1 | FileCheck %s --check-prefix=LIBRARY
// LIBRARY: error: cannot load POOLING_OPENCL_LIBRARY: {{.*}}missing
// RUN: not env POOLING_OPENCL_LIBRARY=libm.so.6 pooling-run %s --target=opencl 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: error: the OpenCL library lacks clGetPlatformIDs

func.func @stem(%x: tensor<?x8x8x16xf16>) -> tensor<?x4x4x16xf16> {
  %y = pooling.max %x axes [1, 2] sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1]>
      : tensor<?x8x8x16xf16> -> tensor<?x4x4x16xf16>
  return %y : tensor<?x4x4x16xf16>
}
