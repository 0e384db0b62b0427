// RUN: pooling-opt %s --split-input-file --verify-diagnostics --pooling-structure-control-flow \
// RUN:   --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @branches(
// CHECK-NOT:     cf.br
// CHECK:         scf.if
// CHECK:           arith.negf
// CHECK-NOT:     cf.br
// CHECK:         return
func.func @branches(%x: tensor<4xf32>, %flag: i1) -> tensor<4xf32> {
  cf.cond_br %flag, ^negate, ^done(%x : tensor<4xf32>)
^negate:
  %minus = arith.negf %x : tensor<4xf32>
  cf.br ^done(%minus : tensor<4xf32>)
^done(%y: tensor<4xf32>):
  return %y : tensor<4xf32>
}

// A select with one condition for each element stays.
// CHECK-LABEL: func @selects(
// CHECK-NEXT:    %[[WHOLE:.*]] = scf.if %arg2
// CHECK-NEXT:      scf.yield %arg0
// CHECK-NEXT:    } else {
// CHECK-NEXT:      scf.yield %arg1
// CHECK:         arith.select %arg3, %[[WHOLE]], %arg1
func.func @selects(%a: tensor<4xf32>, %b: tensor<4xf32>, %flag: i1, %flags: tensor<4xi1>)
    -> tensor<4xf32> {
  %whole = arith.select %flag, %a, %b : tensor<4xf32>
  %each = arith.select %flags, %whole, %b : tensor<4xi1>, tensor<4xf32>
  return %each : tensor<4xf32>
}

// CHECK-LABEL: func @affine_loop_of_tensors(
// CHECK:         scf.for
func.func @affine_loop_of_tensors(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = affine.for %i = 0 to 3 iter_args(%t = %x) -> tensor<4xf32> {
    %minus = arith.negf %t : tensor<4xf32>
    affine.yield %minus : tensor<4xf32>
  }
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func @affine_loop_of_buffers(
// CHECK-NEXT:    affine.for
func.func @affine_loop_of_buffers(%x: memref<4xf32>, %value: f32) {
  affine.for %i = 0 to 4 {
    affine.store %value, %x[%i] : memref<4xf32>
  }
  return
}

// -----

func.func private @inner(%n: index) -> index attributes {no_inline} {
  %half = affine.apply affine_map<()[s] -> (s floordiv 2)>()[%n] loc("half")
  return %half : index
}

func.func private @outer(%n: index) -> index {
  %half = call @inner(%n) : (index) -> index loc("outer")
  return %half : index
}

// Upstream's --inline refuses `no_inline`, and an affine.apply in an scf region.
// CHECK-LABEL: func @inlines(
// CHECK-NEXT:    scf.for %[[I:[^ ]*]] =
// CHECK-NEXT:      %[[HALF:.*]] = affine.apply {{.*}}[%[[I]]]
// CHECK-SAME:        loc(callsite("half" at callsite("outer" at "main")))
// CHECK-NEXT:      scf.yield %[[HALF]]
func.func @inlines(%begin: index, %end: index, %step: index) -> index {
  %last = scf.for %i = %begin to %end step %step iter_args(%old = %begin) -> index {
    %half = func.call @outer(%i) : (index) -> index loc("main")
    scf.yield %half : index
  }
  return %last : index
}

// -----

func.func private @external()

// CHECK-LABEL: func @recursive_and_external(
// CHECK-NEXT:    call @external
// CHECK-NEXT:    call @recursive_and_external
// CHECK-NEXT:    return
func.func @recursive_and_external() {
  call @external() : () -> ()
  call @recursive_and_external() : () -> ()
  return
}
