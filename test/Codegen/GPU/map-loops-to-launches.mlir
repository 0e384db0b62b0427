// RUN: pooling-opt %s --pooling-map-loops-to-launches --cse --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @parallel
// CHECK-DAG:     %[[C4:.*]] = arith.constant 4 : index
// CHECK-DAG:     %[[C30:.*]] = arith.constant 30 : index
// CHECK-DAG:     %[[C256:.*]] = arith.constant 256 : index
// CHECK-DAG:     %[[C900:.*]] = arith.constant 900 : index
// CHECK:         gpu.launch blocks(%[[BLOCK:[^,]*]], {{.*}}) in (%{{.*}} = %[[C4]],
// CHECK-SAME:        threads(%[[THREAD:[^,]*]], {{.*}}) in (%{{.*}} = %[[C256]],
// CHECK:           %[[FIRST:.*]] = arith.muli %[[BLOCK]], %[[C256]]
// CHECK:           %[[ID:.*]] = arith.addi %[[FIRST]], %[[THREAD]]
// CHECK:           %[[INSIDE:.*]] = arith.cmpi ult, %[[ID]], %[[C900]]
// CHECK:           scf.if %[[INSIDE]]
// CHECK:             %[[J:.*]] = arith.remui %[[ID]], %[[C30]]
// CHECK:             %[[I:.*]] = arith.divui %[[ID]], %[[C30]]
// CHECK:             memref.store %{{.*}}[%[[I]], %[[J]]]
func.func @parallel(%out: memref<30x30xf32>, %value: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c30 = arith.constant 30 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%c30, %c30) step (%c1, %c1) {
    memref.store %value, %out[%i, %j] : memref<30x30xf32>
  }
  return
}

// -----

// The constant stays on the host; what depends on the load does not.

// CHECK-LABEL: func.func @scalar
// CHECK:         arith.constant 2.0
// CHECK:         gpu.launch
// CHECK-NEXT:      memref.load
// CHECK-NEXT:      arith.mulf
// CHECK-NEXT:      memref.store
// CHECK-NEXT:      gpu.terminator
func.func @scalar(%in: memref<f32>, %out: memref<f32>) {
  %x = memref.load %in[] : memref<f32>
  %two = arith.constant 2.0 : f32
  %y = arith.mulf %x, %two : f32
  memref.store %y, %out[] : memref<f32>
  return
}

// -----

func.func @host_read(%in: memref<i32>) -> i32 {
  // expected-error @below {{reads device memory for use on the host}}
  %x = memref.load %in[] : memref<i32>
  return %x : i32
}
