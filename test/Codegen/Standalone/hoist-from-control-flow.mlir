// RUN: pooling-opt %s --split-input-file --pooling-hoist-from-control-flow --verify-diagnostics --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @carried
// CHECK:         %[[NEXT:.*]] = memref.alloc
// CHECK:         %[[SLOT:.*]] = memref.alloc
// CHECK:         memref.copy %arg0, %[[SLOT]]
// CHECK-NEXT:    scf.for
// CHECK-NEXT:      linalg.abs ins(%[[SLOT]] {{.*}} outs(%[[NEXT]]
// CHECK-NEXT:      memref.copy %[[NEXT]], %[[SLOT]]
// CHECK:         return %[[SLOT]]
func.func @carried(%x: memref<4xf32>) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %y = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %x) -> memref<4xf32> {
    %next = memref.alloc() : memref<4xf32>
    linalg.abs ins(%old : memref<4xf32>) outs(%next : memref<4xf32>)
    scf.yield %next : memref<4xf32>
  }
  return %y : memref<4xf32>
}

// -----

// The first loop finds the most bytes, and the first check that fails.
// CHECK-LABEL: func.func @growing
// CHECK:         %[[DRY:.*]]:2 = scf.for
// CHECK:           arith.maxui
// CHECK:         %[[HOLDS:.*]] = arith.cmpi ne, %[[DRY]]#1, %c1
// CHECK:         cf.assert %[[HOLDS]], "too long"
// CHECK:         %[[SLOT:.*]] = memref.alloc(%[[DRY]]#0) : memref<?xi8>
// CHECK:         scf.for %[[I:.*]] = %c0
// CHECK-NEXT:      memref.view %[[SLOT]][%c0][%[[I]]]
// CHECK-NOT:       cf.assert
func.func @growing(%x: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %one = arith.constant 1.0 : f32
  %size = memref.dim %x, %c0 : memref<?xf32>
  scf.for %i = %c0 to %size step %c1 {
    %fits = arith.cmpi slt, %i, %c9 : index
    cf.assert %fits, "too long"
    %buffer = memref.alloc(%i) : memref<?xf32>
    linalg.fill ins(%one : f32) outs(%buffer : memref<?xf32>)
  }
  return
}

// -----

func.func @size_from_data(%x: memref<index>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = memref.load %x[] : memref<index>
  scf.for %i = %c0 to %count step %c1 {
    // expected-error @below {{the size of this tensor does not follow from the sizes of the inputs}}
    %buffer = memref.alloc(%i) : memref<?xindex>
    memref.store %i, %buffer[%c0] : memref<?xindex>
  }
  return
}

// -----

// The two copies of the terminator would overwrite each other's source.
// CHECK-LABEL: func.func @swapped
// CHECK:         memref.copy %arg0, %[[A:[^ ]*]] :
// CHECK-NEXT:    memref.copy %arg1, %[[B:[^ ]*]] :
// CHECK:         scf.for
// CHECK-NEXT:      linalg.abs ins(%[[B]] {{.*}} outs(%[[NEXT:[^ ]*]] :
// CHECK-NEXT:      memref.copy %[[A]], %[[SAVED:[^ ]*]] :
// CHECK-NEXT:      memref.copy %[[NEXT]], %[[A]] :
// CHECK-NEXT:      memref.copy %[[SAVED]], %[[B]] :
func.func @swapped(%x: memref<4xf32>, %y: memref<4xf32>) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %y)
      -> (memref<4xf32>, memref<4xf32>) {
    %next = memref.alloc() : memref<4xf32>
    linalg.abs ins(%b : memref<4xf32>) outs(%next : memref<4xf32>)
    scf.yield %next, %a : memref<4xf32>, memref<4xf32>
  }
  return %r#0 : memref<4xf32>
}

// -----

// Data chooses the branch, so the dry run compares the sizes that the two yield.
// CHECK-LABEL: func.func @controlled_by_data
// CHECK-DAG:     %[[X:.*]] = memref.dim %arg0
// CHECK-DAG:     %[[Y:.*]] = memref.dim %arg1
// CHECK:         arith.cmpi {{eq|ne}}, %[[Y]], %[[X]]
// CHECK:         cf.assert {{.*}} "the size of a tensor from scf.if would depend on data"
func.func @controlled_by_data(%x: memref<?xf32>, %y: memref<?xf32>, %flags: memref<i1>)
    -> memref<?xf32> {
  %flag = memref.load %flags[] : memref<i1>
  %r = scf.if %flag -> memref<?xf32> {
    scf.yield %x : memref<?xf32>
  } else {
    scf.yield %y : memref<?xf32>
  }
  return %r : memref<?xf32>
}

// -----

// The dry run visits a region that never runs, and must not read memory there.
func.func @data_in_dead_code(%x: memref<index>) {
  %c0 = arith.constant 0 : index
  %false = arith.constant false
  scf.if %false {
    %count = memref.load %x[] : memref<index>
    // expected-error @below {{the size of this tensor does not follow from the sizes of the inputs}}
    %buffer = memref.alloc(%count) : memref<?xindex>
    memref.store %count, %buffer[%c0] : memref<?xindex>
  }
  return
}
