// RUN: pooling-opt %s --split-input-file --verify-diagnostics | pooling-opt --split-input-file | FileCheck %s

// CHECK: tile %{{.*}}[symbol(%[[I:.*]]) * 2, 0] [2, 3] row 0 pixel 3 origins [0 to ? step 2, 0] interior [1] partial [0]
// CHECK-SAME: ins({{.*}}) at [symbol(%[[I]]), 0] outs({{.*}}) at [1, 0]
func.func @f(%x: tensor<8x8xf32>, %m: memref<8x8xf32>, %i: index) {
  pooling_codegen.tile %x[symbol(%i) * 2, 0] [2, 3] row 0 pixel 3 origins [0 to ? step 2, 0] interior [1] partial [0]
      ins(%x : tensor<8x8xf32> in %m : memref<8x8xf32>) at [symbol(%i), 0]
      outs(%m : memref<8x8xf32>) at [1, 0] : tensor<8x8xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>, %m: memref<8x8xf32>, %i: index) {
  // expected-error @below {{needs 2 coordinates in its origin}}
  pooling_codegen.tile %x[0] [1, 1] row 1 origins [0, 0]
      ins(%x : tensor<8x8xf32> in %m : memref<8x8xf32>) outs(%m : memref<8x8xf32>) : tensor<8x8xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>, %m: memref<8x8xf32>, %i: index) {
  // expected-error @below {{needs 2 ranges of origins}}
  pooling_codegen.tile %x[0, 0] [1, 1] row 1 origins [0]
      ins(%x : tensor<8x8xf32> in %m : memref<8x8xf32>) outs(%m : memref<8x8xf32>) : tensor<8x8xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>, %m: memref<8x8xf32>, %i: index) {
  // expected-error @below {{sizes must lie in [1, 1049600], but one is 0}}
  pooling_codegen.tile %x[0, 0] [1, 0] row 1 origins [0, 0]
      ins(%x : tensor<8x8xf32> in %m : memref<8x8xf32>) outs(%m : memref<8x8xf32>) : tensor<8x8xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>, %m: memref<8x8xf32>, %i: index) {
  // expected-error @below {{has no dimension 2}}
  pooling_codegen.tile %x[0, 0] [1, 1] row 1 pixel 3 origins [0, 0]
      ins(%x : tensor<8x8xf32> in %m : memref<8x8xf32>) outs(%m : memref<8x8xf32>) : tensor<8x8xf32>
  return
}
