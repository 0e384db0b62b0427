// What the runtime asks of the driver, and what it makes of the answers.

// RUN: rm -rf %t && mkdir -p %t/driver %t/broken
// RUN: clang -shared -fPIC %S/Inputs/driver.c -o %t/driver/libcuda.so.1
// DEFINE: %{env} = env LD_LIBRARY_PATH=%t/driver
// DEFINE: %{run} = pooling-run %s --target=cuda --input 'dense<1.0> : tensor<1x4x4x8xf32>'

// An artefact needs only the runtime. It loads its code once, and then only
// launches, which is what lets a CUDA graph capture it.

// RUN: pooling-compile %s --target=cuda --chips=sm_90 -o %t/pool.o
// RUN: clang -I %S/../../../include %S/Inputs/launch.c %t/pool.o -o %t/launch \
// RUN:   -L %pooling_lib_dir -Wl,-rpath,%pooling_lib_dir -lPoolingCuda
// RUN: ldd %t/launch | FileCheck %s --check-prefix=LIBRARIES --implicit-check-not=LLVM
// RUN: %{env} %t/launch | FileCheck %s --check-prefix=LAUNCH --match-full-lines
// LIBRARIES:   libPoolingCuda.so
// LAUNCH:      retain GPU 1
// LAUNCH-NEXT: load
// LAUNCH-NEXT: launch pool_kernel on GPU 1, stream 7, with 0x1000 and 0x2000
// LAUNCH-NEXT: launch pool_kernel on GPU 1, stream 7, with 0x1000 and 0x2000
// LAUNCH-NEXT: launch pool_kernel_unaligned on GPU 1, stream 7, with 0x1004 and 0x2000
// LAUNCH-NEXT: wait
// LAUNCH-NEXT: unload
// LAUNCH-NEXT: release GPU 1

// RUN: %{env} %{run} | FileCheck %s --check-prefix=COPIES
// COPIES:      allocate 512
// COPIES-NEXT: allocate 128
// COPIES-NEXT: upload 512
// COPIES-NEXT: load
// COPIES-NEXT: launch pool_kernel on GPU 0, stream 0
// COPIES-NEXT: download 128
// COPIES-NEXT: synchronize
// COPIES-NEXT: free
// COPIES-NEXT: free

// RUN: touch %t/broken/libcuda.so.1
// RUN: not env LD_LIBRARY_PATH=%t/broken %{run} 2>&1 | FileCheck %s --check-prefix=NO-DRIVER
// NO-DRIVER: error: no CUDA driver was found: {{.*}}libcuda.so.1

// RUN: not %{env} DRIVER_VERSION=11080 %{run} 2>&1 | FileCheck %s --check-prefix=OLD-DRIVER
// OLD-DRIVER: error: the driver supports CUDA 11.8, but 12.0 or newer is needed

// RUN: not %{env} DRIVER_GPUS=0 %{run} 2>&1 | FileCheck %s --check-prefix=NO-GPU
// NO-GPU: error: the CUDA driver found no GPU

// RUN: not %{env} DRIVER_GPUS=1 %t/launch | FileCheck %s --check-prefix=ORDINAL
// ORDINAL: there is no GPU 1: the CUDA driver found 1

// RUN: not %{env} DRIVER_CHIP=70 %{run} 2>&1 | FileCheck %s --check-prefix=OLD-GPU
// OLD-GPU: error: the GPU is an sm_70, but sm_75 or newer is needed

// RUN: not %{env} DRIVER_FAIL=cuLaunchKernel %{run} 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: error: @pool failed: cannot launch pool_kernel: cuLaunchKernel failed with error 999: CUDA_ERROR_UNKNOWN

// RUN: not %{env} DRIVER_FAIL=cuMemAlloc_v2 %{run} 2>&1 | FileCheck %s --check-prefix=NO-MEMORY
// NO-MEMORY: error: @pool failed: cuMemAlloc_v2 failed with error 999

func.func @pool(%x: tensor<1x4x4x8xf32>) -> tensor<1x2x2x8xf32> {
  %y = pooling.max %x axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2]>
      : tensor<1x4x4x8xf32> -> tensor<1x2x2x8xf32>
  return %y : tensor<1x2x2x8xf32>
}
