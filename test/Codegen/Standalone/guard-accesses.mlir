// RUN: pooling-opt %s --pooling-guard-accesses | FileCheck %s

// CHECK-LABEL: func @element(
// CHECK-SAME:    %[[X:.*]]: memref<8xf32>, %[[AT:.*]]: index
// CHECK:         %[[INSIDE:.*]] = arith.cmpi ult, %[[AT]], %c8
// CHECK:         scf.if %[[INSIDE]] -> (f32) {
// CHECK-NEXT:      memref.load %[[X]][%[[AT]]] : memref<8xf32>
// CHECK:         } else {
// CHECK:           cf.assert %false
func.func @element(%x: memref<8xf32>, %at: index) -> f32 {
  %v = memref.load %x[%at] {pooling.needs_guard} : memref<8xf32>
  return %v : f32
}

// CHECK-LABEL: func @bounded_or_unmarked(
// CHECK-NOT:     scf.if
// CHECK:         return
func.func @bounded_or_unmarked(%x: memref<8xf32>, %at: index) {
  %c7 = arith.constant 7 : index
  %bounded = arith.minui %at, %c7 : index
  %v = memref.load %x[%bounded] {pooling.needs_guard} : memref<8xf32>
  memref.store %v, %x[%at] : memref<8xf32>
  return
}

// CHECK-LABEL: func @assertion_in_a_loop(
// CHECK:         scf.for
// CHECK-NEXT:      %[[FITS:.*]] = memref.load
// CHECK-NEXT:      cf.assert %[[FITS]]
// CHECK-NEXT:      scf.if %[[FITS]] {
// CHECK-NEXT:        memref.copy
func.func @assertion_in_a_loop(%flags: memref<?xi1>, %from: memref<8xf32>,
                               %to: memref<8xf32>, %begin: index, %end: index,
                               %step: index) {
  scf.for %i = %begin to %end step %step {
    %fits = memref.load %flags[%i] : memref<?xi1>
    cf.assert %fits, "a slice leaves its tensor"
    memref.copy %from, %to : memref<8xf32> to memref<8xf32>
  }
  return
}
