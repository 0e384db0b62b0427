// One correct kernel, into which each RUN line edits a fault.

// DEFINE: %{run} = pooling-run - --target=cuda-emulator --input 'dense<[1, 2, 3, 4, 5, 6, 7, 8]> : tensor<8xi32>'

// RUN: %{run} < %s | FileCheck %s
// CHECK: dense<[7, 8, 5, 6, 3, 4, 1, 2]>

// RUN: sed '/gpu.barrier/d' %s | not %{run} 2>&1 | FileCheck %s --check-prefix=RACE
// RACE: kernel reverse_kernel: block 0, thread 2: race at offset 16 of a shared array: another thread read it with no barrier in between

// RUN: sed 's/in\[%%own\]/in[%%thread]/' %s | not %{run} 2>&1 | FileCheck %s --check-prefix=MISALIGNED
// MISALIGNED: thread 1: misaligned read of 8 bytes at offset 4 of input 0

// RUN: sed 's/in\[%%own\]/in[%%next]/' %s | not %{run} 2>&1 | FileCheck %s --check-prefix=READ
// READ: thread 3: out-of-bounds read of 8 bytes at offset 32 of input 0, which has 32 bytes

// RUN: sed 's/out\[%%own\]/out[%%next]/' %s | not %{run} 2>&1 | FileCheck %s --check-prefix=WRITE
// WRITE: thread 3: out-of-bounds write of 8 bytes at offset 32 of output 0

// RUN: sed 's/shared\[%%own\]/shared[%%next]/' %s | not %{run} 2>&1 | FileCheck %s --check-prefix=SHARED
// SHARED: thread 3: out-of-bounds write of 8 bytes at offset 32 of a shared array

// RUN: sed 's/out\[%%own\]/in[%%own]/' %s | not %{run} 2>&1 | FileCheck %s --check-prefix=INPUT
// INPUT: forbidden write of 8 bytes at offset 0 of input 0

// RUN: sed 's/gpu.barrier/scf.if %%is_first { & } else { & & }/' %s \
// RUN:   | not %{run} 2>&1 | FileCheck %s --check-prefix=DIVERGENT
// DIVERGENT: threads wait at different barriers

// RUN: sed '/^ *%%threads/s/4/1025/' %s | not %{run} 2>&1 | FileCheck %s --check-prefix=BLOCK
// BLOCK: a block has 1 to 1024 threads, not 1025

// RUN: sed '/^ *%%blocks/s/1/2147483648/' %s | not %{run} 2>&1 | FileCheck %s --check-prefix=GRID
// GRID: a grid has 1 to 2147483647 blocks, not 2147483648

// RUN: sed '/^!shared/s/8x/12289x/' %s | not %{run} 2>&1 | FileCheck %s --check-prefix=CAPACITY
// CAPACITY: a block has at most 49152 bytes of shared memory, not 49156

!shared = memref<8xi32, #gpu.address_space<workgroup>>

func.func @reverse(%input: tensor<8xi32>) -> tensor<8xi32> {
  %blocks = arith.constant 1 : index
  %threads = arith.constant 4 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %in = bufferization.to_buffer %input read_only : tensor<8xi32> to memref<8xi32>
  %out = memref.alloc() : memref<8xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
      threads(%thread, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1)
      workgroup(%shared: !shared) {
    %is_first = arith.cmpi eq, %thread, %c0 : index
    %own = arith.muli %thread, %c2 : index
    %next = arith.addi %own, %c2 : index
    %opposite = arith.subi %c6, %own : index
    %pair = vector.load %in[%own] : memref<8xi32>, vector<2xi32>
    vector.store %pair, %shared[%own] : !shared, vector<2xi32>
    gpu.barrier
    %other = vector.load %shared[%opposite] : !shared, vector<2xi32>
    vector.store %other, %out[%own] : memref<8xi32>, vector<2xi32>
    gpu.terminator
  }
  %result = bufferization.to_tensor %out restrict writable : memref<8xi32> to tensor<8xi32>
  return %result : tensor<8xi32>
}
