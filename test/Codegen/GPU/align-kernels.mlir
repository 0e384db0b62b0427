// RUN: pooling-opt %s --pooling-align-kernels | FileCheck %s
// RUN: pooling-opt %s --pooling-align-kernels=assume-aligned \
// RUN:   | FileCheck %s --check-prefix=ASSUMED --implicit-check-not=_unaligned

// CHECK-LABEL: func.func @main
// CHECK-COUNT-2: memref.extract_aligned_pointer_as_index
// CHECK:         scf.if
// CHECK-NEXT:      gpu.launch_func @kernels::@vectors blocks
// CHECK-NEXT:    else
// CHECK-NEXT:      gpu.launch_func @kernels::@vectors_unaligned blocks
// CHECK-NEXT:    }
// CHECK-NEXT:    gpu.launch_func @kernels::@scalars blocks

// CHECK-LABEL: gpu.func @vectors(
// CHECK-SAME:      {llvm.align = 16 : i64}
// CHECK:         vector.load {{.*}} {alignment = 16 : i64} : memref<64xf16>, vector<16xf16>
// CHECK:         vector.load {{.*}} {alignment = 8 : i64} : memref<64xf16>, vector<4xf16>
// CHECK:         vector.store {{.*}} {alignment = 16 : i64}
// CHECK-LABEL: gpu.func @vectors_unaligned(
// CHECK-NOT:     align

// ASSUMED: vector.load {{.*}} {alignment = 16 : i64}
module attributes {gpu.container_module} {
  func.func @main(%in: memref<64xf16>, %out: memref<64xf16>) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @kernels::@vectors blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%in : memref<64xf16>, %out : memref<64xf16>)
    gpu.launch_func @kernels::@scalars blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%in : memref<64xf16>)
    return
  }

  gpu.module @kernels {
    gpu.func @vectors(%in: memref<64xf16>, %out: memref<64xf16>)
        workgroup(%shared: memref<4xf16, #gpu.address_space<workgroup>>) kernel {
      %c0 = arith.constant 0 : index
      %wide = vector.load %in[%c0] : memref<64xf16>, vector<16xf16>
      %narrow = vector.load %in[%c0] : memref<64xf16>, vector<4xf16>
      vector.store %wide, %out[%c0] : memref<64xf16>, vector<16xf16>
      gpu.return
    }
    gpu.func @scalars(%in: memref<64xf16>) kernel {
      gpu.return
    }
  }
}
