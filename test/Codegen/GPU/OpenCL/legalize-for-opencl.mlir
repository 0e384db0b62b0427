// RUN: pooling-opt %s --pooling-legalize-for-opencl | FileCheck %s

module attributes {gpu.container_module} {
// CHECK: gpu.module @kernels [#pooling_codegen.target<gpu, {{.*}}scratch_bytes = 32768, {{.*}}shuffles = false>]
gpu.module @kernels {
  // CHECK-LABEL: @bits_kernel
  // CHECK-SAME:  opencl.narrow_index
  // CHECK:       arith.maxsi {{.*}} : i8
  // CHECK:       arith.trunci {{.*}} : i8 to i1
  gpu.func @bits_kernel(%a: i1, %b: i1, %y: memref<i1>) kernel {
    %0 = arith.maxsi %a, %b : i1
    memref.store %0, %y[] : memref<i1>
    gpu.return
  }

  // An index from the host may need all its bits.
  // CHECK-LABEL:   @loops_kernel
  // CHECK-NOT:     opencl.narrow_index
  // CHECK-NOT:     ceildiv
  // CHECK:         scf.for
  // CHECK-COUNT-3:   arith.addf {{.*}} : f32
  gpu.func @loops_kernel(%n: index, %x: memref<64xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %end = arith.ceildivsi %n, %c4 : index
    scf.parallel (%i) = (%c0) to (%end) step (%c4) {
      %lanes = vector.load %x[%i] : memref<64xf32>, vector<4xf32>
      %sum = vector.reduction <add>, %lanes : vector<4xf32> into f32
      memref.store %sum, %x[%i] : memref<64xf32>
    }
    gpu.return
  }
}
}
