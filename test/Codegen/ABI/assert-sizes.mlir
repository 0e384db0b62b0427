// RUN: pooling-opt %s --pooling-assert-sizes | FileCheck %s

// CHECK-LABEL: @cast
// CHECK:         %[[SIZE:.*]] = memref.dim
// CHECK:         %[[FITS:.*]] = arith.cmpi eq, %[[SIZE]], %c4
// CHECK:         cf.assert %[[FITS]], "a cast needs size 4 in dimension 1"
// CHECK-NEXT:    memref.cast
func.func @cast(%x: memref<2x?xf32>) -> memref<2x4xf32> {
  %y = memref.cast %x : memref<2x?xf32> to memref<2x4xf32>
  return %y : memref<2x4xf32>
}

// CHECK-LABEL: @views
// CHECK:         cf.assert {{.*}} "a slice leaves its tensor in dimension 0"
// CHECK:         cf.assert {{.*}} "the size of a tensor is negative"
// CHECK:         cf.assert {{.*}} "a result or an intermediate tensor has over 2^52 elements"
// CHECK:         cf.assert {{.*}} "the two sides of a copy differ in dimension 0"
// CHECK:         cf.assert {{.*}} "a reshape cannot split dimension 0 evenly"
func.func @views(%x: memref<?xf32>, %m: index, %n: index) -> memref<?x2xf32> {
  %slice = memref.subview %x[1] [%m] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: 1>>
  %y = memref.alloc(%n) : memref<?xf32>
  memref.copy %slice, %y : memref<?xf32, strided<[1], offset: 1>> to memref<?xf32>
  %pairs = memref.expand_shape %y [[0, 1]] output_shape [%m, 2] : memref<?xf32> into memref<?x2xf32>
  return %pairs : memref<?x2xf32>
}

// CHECK-LABEL: @windows
// CHECK:         cf.assert {{.*}} "operand 0 of linalg.pooling_ncw_max has the wrong size in dimension 2"
func.func @windows(%x: memref<1x1x?xf32>, %kernel: memref<3xf32>, %y: memref<1x1x?xf32>) {
  linalg.pooling_ncw_max ins(%x, %kernel : memref<1x1x?xf32>, memref<3xf32>) outs(%y : memref<1x1x?xf32>)
  return
}

// CHECK-LABEL: @nothing_to_check
// CHECK-NOT:     cf.assert
func.func @nothing_to_check(%x: memref<4xf32>, %y: memref<4xf32>, %z: memref<?xf32>) {
  memref.copy %x, %y : memref<4xf32> to memref<4xf32>
  %unused = memref.cast %z : memref<?xf32> to memref<4xf32>
  return
}
