// RUN: pooling-opt %s --pooling-bufferize | FileCheck %s

// The caller's input is dense, and is not written even where that would save a buffer.
// CHECK-LABEL: func.func @input_is_kept
// CHECK-SAME:    (%[[X:.*]]: memref<?xf32>{{.*}}) -> memref<?xf32>
// CHECK:         %[[Y:.*]] = memref.alloc
// CHECK:         linalg.abs ins(%[[X]] : memref<?xf32>) outs(%[[Y]] : memref<?xf32>)
// CHECK:         return %[[Y]]
func.func @input_is_kept(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = linalg.abs ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK: func.func private @external(memref<2xf32>)
func.func private @external(tensor<2xf32>)

// Only the accesses that were on tensors are marked.
// CHECK-LABEL: func.func @marks
// CHECK-NEXT:    %[[V:.*]] = memref.load %arg0[%arg2] {pooling.needs_guard}
// CHECK-NEXT:    memref.store %[[V]], %arg1[%arg2] :
// CHECK-NEXT:    %[[W:.*]] = memref.load %arg1[%arg3] :
// CHECK-NEXT:    %[[COPY:.*]] = memref.alloc
// CHECK-NEXT:    memref.copy %arg0, %[[COPY]]
// CHECK-NEXT:    memref.store %[[W]], %[[COPY]][%arg3] {pooling.needs_guard}
func.func @marks(%x: tensor<8xf32>, %buffer: memref<8xf32>, %i: index, %j: index) -> tensor<8xf32> {
  %v = tensor.extract %x[%i] : tensor<8xf32>
  memref.store %v, %buffer[%i] : memref<8xf32>
  %w = memref.load %buffer[%j] : memref<8xf32>
  %y = tensor.insert %w into %x[%j] : tensor<8xf32>
  return %y : tensor<8xf32>
}
