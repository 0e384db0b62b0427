// RUN: pooling-opt %s --split-input-file --verify-diagnostics --pooling-convert-launches-to-calls \
// RUN:   | FileCheck %s --implicit-check-not=gpu.

// An empty grid skips the launch, and a launch that fails returns its status.
// CHECK-LABEL: func.func @main(
// CHECK:         %[[EMPTY:.*]] = arith.cmpi eq, %[[BLOCKS:[^,]*]], %c0
// CHECK-NEXT:    cf.cond_br %[[EMPTY]], ^[[DONE:.*]], ^[[LAUNCH:.*]]
// CHECK-NEXT:  ^[[LAUNCH]]:
// CHECK-DAG:     llvm.mlir.addressof @kernels
// CHECK-DAG:     llvm.mlir.addressof @pool.name
// CHECK-DAG:     arith.index_cast %[[BLOCKS]] : index to i64
// CHECK-DAG:     memref.extract_aligned_pointer_as_index %arg0
// CHECK:         %[[STATUS:.*]] = llvm.call %{{.*}}(%arg3,
// CHECK:         return %[[STATUS]]
// CHECK-DAG:   llvm.mlir.global private constant @kernels("image\00") {{.*}}alignment = 8
// CHECK-DAG:   llvm.mlir.global private constant @pool.name("pool\00")
module attributes {gpu.container_module} {
  func.func @main(%x: memref<?xf32>, %y: memref<?xf32>, %workspace: memref<?xi8>, %context: !llvm.ptr) -> i32
      attributes {pooling.signature = (tensor<?xf32>) -> tensor<?xf32>, pooling.shapes = @main.shapes} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    %blocks = memref.dim %x, %c0 : memref<?xf32>
    gpu.launch_func @kernels::@pool blocks in (%blocks, %c1, %c1) threads in (%c128, %c1, %c1)
        args(%x : memref<?xf32>)
    %success = arith.constant 0 : i32
    return %success : i32
  }
  gpu.binary @kernels [#gpu.object<#nvvm.target, assembly = "image">]
}

// -----

module attributes {gpu.container_module} {
  func.func @no_context(%n: index) {
    // expected-error @below {{must lie directly in a function that follows the calling convention}}
    gpu.launch_func @kernels::@pool blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
  gpu.binary @kernels [#gpu.object<#nvvm.target, assembly = "image">]
}
