// RUN: pooling-opt %s --pooling-outline-scratch-loops | FileCheck %s
// RUN: pooling-opt %s --pass-pipeline='builtin.module(func.func(pooling-outline-scratch-loops))' \
// RUN:   | FileCheck %s --check-prefix=NESTED --implicit-check-not=call
// NESTED:      affine.parallel
// NESTED-NEXT:   %[[TOP:.*]] = llvm.intr.stacksave
// NESTED:        llvm.intr.stackrestore %[[TOP]]
// NESTED-NEXT: }

// CHECK:      func.func private @nest_task(%[[I:.*]]: index, %[[M:.*]]: memref<8xf32>) attributes {llvm.linkage = #llvm.linkage<internal>, no_inline}
// CHECK-NEXT:   arith.constant 1.0
// CHECK-NEXT:   memref.alloca() : memref<64xf32>
// CHECK:        affine.store %{{.*}}, %[[M]][%[[I]]]
// CHECK:      func.func @nest
// CHECK:        affine.parallel
// CHECK-NEXT:     call @nest_task
func.func @nest(%m: memref<8xf32>) {
  %one = arith.constant 1.0 : f32
  affine.parallel (%i) = (0) to (8) {
    %scratch = memref.alloca() {pooling.scratch} : memref<64xf32>
    affine.store %one, %scratch[0] : memref<64xf32>
    %value = affine.load %scratch[0] : memref<64xf32>
    affine.store %value, %m[%i] : memref<8xf32>
  }
  return
}

// A host may pass memrefs as bare pointers.
// CHECK:      func.func private @dynamic_task(%{{.*}}: index, %{{.*}}: memref<f32>, %{{.*}}: index, %{{.*}}: index)
// CHECK-NEXT:   memref.reinterpret_cast
func.func @dynamic(%m: memref<?xf32, strided<[1], offset: ?>>) {
  affine.parallel (%i) = (0) to (8) {
    %scratch = memref.alloca() {pooling.scratch} : memref<64xf32>
    %value = affine.load %scratch[0] : memref<64xf32>
    affine.store %value, %m[%i] : memref<?xf32, strided<[1], offset: ?>>
  }
  return
}

// CHECK:      func.func @foreign
// CHECK-NEXT:   affine.for
// CHECK-NEXT:     memref.alloca
func.func @foreign() {
  affine.for %i = 0 to 8 {
    %own = memref.alloca() : memref<64xf32>
  }
  return
}
