// A kernel has the signature of its source, also if a second run of the pipeline
// could infer more from what the first has folded.
// RUN: pooling-compile %s --emit=scheduled -o %t.mlir
// RUN: pooling-compile %t.mlir --emit=kernel -o - | FileCheck %s

// CHECK: pooling.signature = ({{.*}}) -> tensor<?xf32>
func.func @unpool(%y: tensor<4xf32>, %i: tensor<4xi32>, %like: tensor<8xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %like, %c0 : tensor<8xf32>
  %x = pooling.unpool %y, %i sizes [%n] axes [0] indices<[0]>
      : tensor<4xf32>, tensor<4xi32> -> tensor<?xf32>
  return %x : tensor<?xf32>
}
