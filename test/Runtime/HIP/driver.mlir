// What the runtime asks of HIP, and what it makes of the answers. The programs
// are those that test the CUDA runtime, with HIP's names.

// RUN: rm -rf %t && mkdir -p %t/broken && cd %t
// RUN: clang -shared -fPIC %S/Inputs/hip.c -Wl,-soname,libamdhip64.so.6 -o libamdhip64.so.6
// RUN: ln -s libamdhip64.so.6 libamdhip64.so.7
// DEFINE: %{cuda} = %S/../CUDA
// DEFINE: %{link} = clang -I %S/../../../include -I %{cuda}/Inputs \
// DEFINE:   -L %pooling_lib_dir -Wl,-rpath,%pooling_lib_dir:%t -lPoolingHip libamdhip64.so.6
// DEFINE: %{run} = pooling-run %s --target=rocm --input 'dense<1.0> : tensor<1x4x4x8xf32>'
// DEFINE: %{env} = env LD_LIBRARY_PATH=%t

// An artefact needs only the runtime, which gives the thread its own GPU back.

// RUN: pooling-compile %s --target=rocm -o pool.o
// RUN: sed -e /DriverVersion/d -e s/Cuda/Hip/g %{cuda}/Inputs/launch.c > launch.c
// RUN: %{link} launch.c pool.o -o launch
// RUN: ldd launch | FileCheck %s --check-prefix=LIBRARIES --implicit-check-not=LLVM
// RUN: ./launch | FileCheck %s --check-prefix=LAUNCH --match-full-lines
// LIBRARIES:   libPoolingHip.so
// LAUNCH:      choose GPU 1
// LAUNCH-NEXT: load
// LAUNCH-NEXT: launch pool_kernel on GPU 1, stream 7, with 0x1000 and 0x2000
// LAUNCH-NEXT: choose GPU 0
// LAUNCH-NEXT: choose GPU 1
// LAUNCH-NEXT: launch pool_kernel on GPU 1, stream 7, with 0x1000 and 0x2000
// LAUNCH:      launch pool_kernel_unaligned on GPU 1, stream 7, with 0x1004 and 0x2000
// LAUNCH-NEXT: choose GPU 0
// LAUNCH-NEXT: wait
// LAUNCH-NEXT: unload

// RUN: not env DRIVER_GPUS=1 ./launch | FileCheck %s --check-prefix=ORDINAL
// ORDINAL: there is no GPU 1: the HIP runtime found 1

// Bad indices, queued kernels and graphs. The image has the kernel that reports.

// RUN: pooling-compile %S/../../Compatibility/Inputs/abi-1/pools.mlir --target=rocm --chips=gfx90a \
// RUN:   --symbol=pools -o pools.o
// RUN: sed s/Cuda/Hip/g %{cuda}/Inputs/pending.c > pending.c
// RUN: %{link} pending.c pools.o -o pending
// RUN: ./pending | grep -vE '^(launch|load)' | FileCheck %s --check-prefix=PENDING --match-full-lines
// PENDING:      > reports
// PENDING-NEXT: > run: ok
// PENDING-NEXT: > run: ok
// PENDING-NEXT: > run: @unpool was given an index {{.*}}
// PENDING-NEXT: > run: ok
// PENDING:      > wait: @unpool was given an index {{.*}}
// PENDING:      > queue
// PENDING:      > destroy
// PENDING-NEXT: wait
// PENDING-NEXT: unload
// PENDING-NEXT: > graph
// PENDING:      > poll: @unpool was given an index {{.*}}
// PENDING-NOT:  unload
// PENDING:      > graph gone
// PENDING-NEXT: > destroy
// PENDING-NEXT: unload

// RUN: %{env} DRIVER_CHIP=gfx1201 %{run} | FileCheck %s --check-prefix=COPIES
// COPIES:      allocate 512
// COPIES-NEXT: allocate 128
// COPIES-NEXT: upload 512
// COPIES-NEXT: load
// COPIES-NEXT: launch pool_kernel on GPU 0, stream 0
// COPIES-NEXT: download 128
// COPIES-NEXT: synchronize
// COPIES-NEXT: free
// COPIES-NEXT: free

// RUN: touch broken/libamdhip64.so.6 broken/libamdhip64.so.7
// RUN: not env LD_LIBRARY_PATH=%t/broken %{run} 2>&1 | FileCheck %s --check-prefix=NO-DRIVER
// NO-DRIVER: error: no HIP runtime of ROCm 6 or 7 was found: {{.*}}libamdhip64.so

// RUN: not %{env} DRIVER_GPUS=0 %{run} 2>&1 | FileCheck %s --check-prefix=NO-GPU
// NO-GPU: error: the HIP runtime found no GPU

// RUN: not %{env} DRIVER_CHIP=gfx803 %{run} 2>&1 | FileCheck %s --check-prefix=OLD-GPU
// OLD-GPU: error: unsupported chip 'gfx803'

// RUN: not %{env} DRIVER_FAIL=cuLaunchKernel %{run} 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: error: @pool failed: cannot launch pool_kernel: hipModuleLaunchKernel failed with error 999: hipErrorUnknown

func.func @pool(%x: tensor<1x4x4x8xf32>) -> tensor<1x2x2x8xf32> {
  %y = pooling.max %x axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2]>
      : tensor<1x4x4x8xf32> -> tensor<1x2x2x8xf32>
  return %y : tensor<1x2x2x8xf32>
}
