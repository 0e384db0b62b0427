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
