// RUN: pooling-opt %s --split-input-file --pooling-apply-calling-convention --verify-diagnostics --canonicalize | FileCheck %s

// The result is computed in the output, and temporaries lie 64 bytes apart.
// CHECK-LABEL: func.func @buffers
// CHECK-SAME:    (%[[X:.*]]: memref<3xf32>, %[[Y:.*]]: memref<3xf32>, %[[WORKSPACE:.*]]: memref<?xi8>, %{{.*}}: !llvm.ptr) -> i32
// CHECK-SAME:    pooling.shapes = @buffers.shapes
// CHECK:         %[[A:.*]] = memref.view %[[WORKSPACE]][%c0]
// CHECK:         %[[B:.*]] = memref.view %[[WORKSPACE]][%c64]
// CHECK-NEXT:    linalg.abs ins(%[[X]] {{.*}} outs(%[[A]] :
// CHECK-NEXT:    linalg.abs ins(%[[A]] {{.*}} outs(%[[B]] :
// CHECK-NEXT:    linalg.abs ins(%[[B]] {{.*}} outs(%[[Y]] :
// CHECK-NEXT:    return %c0_i32
// CHECK:       func.func private @buffers.shapes(%{{.*}}: index) -> (i32, index, index)
// CHECK-SAME:    pooling.checks = ["input 0 must be a tensor<3xf32>"]
// CHECK:         return %c0_i32, %c3, %c128
func.func @buffers(%x: memref<3xf32>) -> memref<3xf32>
    attributes {pooling.signature = (tensor<3xf32>) -> tensor<3xf32>} {
  %a = memref.alloc() : memref<3xf32>
  %b = memref.alloc() : memref<3xf32>
  %y = memref.alloc() : memref<3xf32>
  linalg.abs ins(%x : memref<3xf32>) outs(%a : memref<3xf32>)
  linalg.abs ins(%a : memref<3xf32>) outs(%b : memref<3xf32>)
  linalg.abs ins(%b : memref<3xf32>) outs(%y : memref<3xf32>)
  return %y : memref<3xf32>
}

// -----

// CHECK-LABEL: func.func @returns_its_input
// CHECK-SAME:    (%[[X:.*]]: memref<3xf32>, %[[Y:.*]]: memref<3xf32>,
// CHECK:         scf.parallel
// CHECK-NEXT:      %[[VALUE:.*]] = memref.load %[[X]]
// CHECK-NEXT:      memref.store %[[VALUE]], %[[Y]]
func.func @returns_its_input(%x: memref<3xf32>) -> memref<3xf32>
    attributes {pooling.signature = (tensor<3xf32>) -> tensor<3xf32>} {
  return %x : memref<3xf32>
}

// -----

// The division comes after the check that guards it.
// CHECK-LABEL: func.func @checks
// CHECK-NOT:     cf.assert
// CHECK:       func.func private @checks.shapes(%[[SIZE:.*]]: index)
// CHECK-SAME:    pooling.checks = ["input 0 must be a tensor<?xf32>", "empty"]
// CHECK:         return %c1_i32
// CHECK:         return %c2_i32
// CHECK:         %[[SHARE:.*]] = arith.divui %c12, %[[SIZE]]
// CHECK:         return %c0_i32, %[[SHARE]], %c0
func.func @checks(%x: memref<?xf32>) -> memref<?xf32>
    attributes {pooling.signature = (tensor<?xf32>) -> tensor<?xf32>} {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %size = memref.dim %x, %c0 : memref<?xf32>
  %has_data = arith.cmpi sgt, %size, %c0 : index
  cf.assert %has_data, "empty"
  %share = arith.divui %c12, %size : index
  %y = memref.alloc(%share) : memref<?xf32>
  return %y : memref<?xf32>
}

// -----

// CHECK-LABEL: func.func @bad_index
// CHECK-SAME:    pooling.reports_bad_index
// CHECK:         %[[FLAG:.*]] = memref.view %{{.*}}[%c0][] : memref<?xi8> to memref<i32>
// CHECK:         memref.store %c0_i32, %[[FLAG]][]
// CHECK:         affine.for
// CHECK:           scf.if
// CHECK-NEXT:        memref.store %c1_i32, %[[FLAG]][]
// CHECK-NOT:     cf.assert
func.func @bad_index(%indices: memref<4xi32>) attributes {pooling.signature = (tensor<4xi32>) -> ()} {
  %bound = arith.constant 9 : i32
  affine.for %i = 0 to 4 {
    %index = affine.load %indices[%i] : memref<4xi32>
    %fits = arith.cmpi ult, %index, %bound : i32
    cf.assert %fits, "bad index"
  }
  return
}

// -----

func.func @size_from_data(%x: memref<i64>) -> memref<?xf32>
    attributes {pooling.signature = (tensor<i64>) -> tensor<?xf32>} {
  // expected-error@+1 {{does not follow from the sizes of the inputs}}
  %value = memref.load %x[] : memref<i64>
  %size = arith.index_cast %value : i64 to index
  %y = memref.alloc(%size) : memref<?xf32>
  return %y : memref<?xf32>
}

// -----

func.func @allocation_in_loop() {
  affine.for %i = 0 to 4 {
    // expected-error@+1 {{cannot compile an allocation inside a region}}
    %buffer = memref.alloc() : memref<f32>
  }
  return
}

// -----

func.func @recursive() {
  // expected-error@+1 {{cannot compile a call that is not inlined}}
  call @recursive() : () -> ()
  return
}

// -----

// expected-error@+1 {{expected the bufferised form of}}
func.func @tensors(%x: tensor<3xf32>) {
  return
}
