// RUN: pooling-opt %s --pooling-outline-kernels --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @my.pool
// CHECK-SAME:      %[[IN:[^:]*]]: memref<?x8xf32>
// CHECK:         %[[SCRATCH:.*]] = memref.view
// CHECK:         %[[POINTER:.*]] = memref.reinterpret_cast %[[IN]] {{.*}} to memref<f32>
// CHECK:         %[[ROWS:.*]] = memref.dim %[[IN]]
// CHECK:         gpu.launch_func @kernels::@my_pool_kernel
// CHECK-SAME:        args(%[[POINTER]] : memref<f32>, %[[ROWS]] : index, %[[SCRATCH]] : memref<4xf32>)
// CHECK:       gpu.module @kernels
// CHECK:         memref.global "private" constant @table
// CHECK:         gpu.func @my_pool_kernel(%{{.*}}: memref<f32> {llvm.noalias}, %{{.*}}: index, %{{.*}}: memref<4xf32> {llvm.noalias})
// CHECK-SAME:        known_block_size = array<i32: 4, 1, 1>
// CHECK-DAG:       memref.reinterpret_cast {{.*}} to memref<?x8xf32>
// CHECK-DAG:       memref.collapse_shape
// CHECK-DAG:       memref.get_global @table
memref.global "private" constant @table : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>

func.func @my.pool(%in: memref<?x8xf32>, %workspace: memref<?xi8>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : index
  %table = memref.get_global @table : memref<4xf32>
  %flat = memref.collapse_shape %in [[0, 1]] : memref<?x8xf32> into memref<?xf32>
  %scratch = memref.view %workspace[%c64][] : memref<?xi8> to memref<4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %x = memref.load %flat[%tx] : memref<?xf32>
    %weight = memref.load %table[%tx] : memref<4xf32>
    %y = arith.mulf %x, %weight : f32
    memref.store %y, %scratch[%tx] : memref<4xf32>
    gpu.terminator
  }
  return
}

// -----

func.func @strided(%out: memref<4xindex, strided<[2]>>) {
  %c1 = arith.constant 1 : index
  // expected-error @below {{uses a buffer that is not dense: 'memref<4xindex, strided<[2]>>'}}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %tx, %out[%tx] : memref<4xindex, strided<[2]>>
    gpu.terminator
  }
  return
}
