// RUN: pooling-opt %s --split-input-file --pooling-apply-calling-convention \
// RUN:   --pooling-outline-tasks=min-parallel-work=100 --canonicalize | FileCheck %s

// A task takes a range and its buffers. Sizes and constants are not arguments.
// CHECK-LABEL: func.func private @scheduled.task
// CHECK-SAME:    (%{{[^:]*}}: index, %{{[^:]*}}: index, %{{[^:]*}}: !llvm.ptr {llvm.noalias}, %{{[^:]*}}: !llvm.ptr {llvm.noalias})
// CHECK:         memref.alloca() {alignment = 64 : i64} : memref<8xf32>
// CHECK:         scf.for
// CHECK:           vector.load
// CHECK:       func.func private @scheduled.task.entry(%{{.*}}: index, %{{.*}}: index, %{{.*}}: !llvm.ptr)
// CHECK:       func.func @scheduled({{.*}}, %[[CONTEXT:.*]]: !llvm.ptr)
// CHECK:         %[[HOOK:.*]] = llvm.load %[[CONTEXT]]
// CHECK:         llvm.call %[[HOOK]](%[[CONTEXT]], %c6_i64,
func.func @scheduled(%x: memref<48xf32>) -> memref<48xf32>
    attributes {pooling.signature = (tensor<48xf32>) -> tensor<48xf32>} {
  %y = memref.alloc() : memref<48xf32>
  affine.parallel (%i, %j) = (0, 0) to (2, 3) {
    %tile = memref.alloca() : memref<8xf32>
    %in = affine.vector_load %x[%i * 24 + %j * 8] : memref<48xf32>, vector<8xf32>
    affine.vector_store %in, %tile[0] : memref<8xf32>, vector<8xf32>
    %last = affine.load %tile[7] : memref<8xf32>
    affine.store %last, %y[%i * 24 + %j * 8] : memref<48xf32>
  }
  return %y : memref<48xf32>
}

// -----

// CHECK-LABEL: func.func @little_work
// CHECK-NOT:     llvm.call
// CHECK:         call @little_work.task(%c0, %c99,
func.func @little_work(%x: memref<99xf32>) -> memref<99xf32>
    attributes {pooling.signature = (tensor<99xf32>) -> tensor<99xf32>} {
  return %x : memref<99xf32>
}

// -----

// CHECK-LABEL: func.func @unknown_work
// CHECK:         arith.cmpi sgt, %{{.*}}, %c99
// CHECK:         scf.if
// CHECK:           llvm.call
// CHECK:         else
// CHECK:           func.call @unknown_work.task
func.func @unknown_work(%x: memref<?xf32>) -> memref<?xf32>
    attributes {pooling.signature = (tensor<?xf32>) -> tensor<?xf32>} {
  return %x : memref<?xf32>
}

// -----

// Two views of one buffer come from one pointer.
// CHECK-LABEL: func.func private @two_views.task(%{{[^:]*}}: !llvm.ptr {llvm.noalias})
// CHECK:       func.func @two_views(
// CHECK-NOT:     llvm.call
// CHECK:         call @two_views.task
func.func @two_views() -> memref<2x2xf32> attributes {pooling.signature = () -> tensor<2x2xf32>} {
  %y = memref.alloc() : memref<2x2xf32>
  %flat = memref.collapse_shape %y [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  affine.for %i = 0 to 2 {
    %value = affine.load %flat[%i] : memref<4xf32>
    affine.store %value, %y[1, %i] : memref<2x2xf32>
  }
  return %y : memref<2x2xf32>
}

// -----

// CHECK-LABEL: func.func @bad_index(
// CHECK:         %[[FLAG:.*]] = memref.load
// CHECK:         %[[IS_SET:.*]] = arith.cmpi ne, %[[FLAG]], %c0_i32
// CHECK:         %[[STATUS:.*]] = arith.select %[[IS_SET]], %c2_i32, %c0_i32
// CHECK:         return %[[STATUS]]
func.func @bad_index(%indices: memref<4xi32>) attributes {pooling.signature = (tensor<4xi32>) -> ()} {
  %bound = arith.constant 9 : i32
  affine.for %i = 0 to 4 {
    %index = affine.load %indices[%i] : memref<4xi32>
    %fits = arith.cmpi ult, %index, %bound : i32
    cf.assert %fits, "bad index"
  }
  return
}
