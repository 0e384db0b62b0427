// RUN: pooling-opt %s --pooling-keep-rare-loops-rolled -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=pooling.
// RUN: mlir-opt %t --canonicalize --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-translate --mlir-to-llvmir | FileCheck %s --check-prefix=LLVM

// CHECK:      affine.for
// CHECK:        scf.if
// CHECK:          scf.for
// CHECK:          } {loop_annotation =
// LLVM:       llvm.loop.unroll.disable
func.func @nest(%m: memref<8x13xf32>, %isRare: i1, %value: f32) {
  affine.for %i = 0 to 8 {
    scf.if %isRare {
      affine.for %j = 0 to 13 {
        affine.store %value, %m[%i, %j] : memref<8x13xf32>
      }
    } {pooling.rare}
  }
  return
}

// CHECK-LABEL: @border
// CHECK:      memref.alloca() {pooling.scratch}
// CHECK:      affine.for
// CHECK:        affine.if
// CHECK-NOT:      affine.for
// CHECK:          scf.for
// CHECK-NEXT:       scf.if
// CHECK:          } {loop_annotation =
func.func @border(%m: memref<32xf32>, %isRare: i1) {
  %scratch = memref.alloca() {pooling.scratch} : memref<32xf32>
  affine.for %i = 0 to 2 {
    affine.if affine_set<(i) : (i == 0)>(%i) {
      affine.for %j = 0 to 2 {
        scf.if %isRare {
          %taps = vector.load %scratch[%j] : memref<32xf32>, vector<16xf32>
          vector.store %taps, %m[%j] : memref<32xf32>, vector<16xf32>
        } {pooling.rare}
      }
    }
  }
  return
}
