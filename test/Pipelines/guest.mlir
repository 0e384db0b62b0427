// Each pass of the guest pipeline leaves the ops beside a pool as they are,
// however much a canonicaliser would like to change them.

// DEFINE: %{check} = --verify-diagnostics --mlir-print-local-scope -o %t && FileCheck %s --input-file=%t && cp %t %t.in
// RUN: pooling-opt %s --pooling-attach-target %{check}
// RUN: pooling-opt %t.in --convert-tosa-to-pooling %{check}
// RUN: pooling-opt %t.in --pooling-canonicalize %{check} && FileCheck %s --input-file=%t --check-prefix=CANONICAL
// RUN: pooling-opt %t.in --convert-pooling-to-linalg %{check}
// RUN: pooling-opt %t.in --pooling-lift-memref-pools %{check}
// RUN: pooling-opt %t.in --pooling-fuse-elementwise %{check}
// RUN: pooling-opt %t.in --pooling-absorb-slices %{check}
// RUN: pooling-opt %t.in --pooling-choose-schedule %{check}
// RUN: pooling-opt %t.in --pooling-tile=in-place %{check}
// RUN: pooling-opt %t.in --pooling-vectorize-tiles %{check}
// RUN: pooling-opt %t.in --pooling-map-tiles %{check}
// RUN: pooling-opt %t.in --pooling-keep-rare-loops-rolled %{check}
// RUN: pooling-opt %t.in --pooling-outline-scratch-loops %{check}
// RUN: pooling-opt %t.in --pooling-detach-target %{check}

// RUN: pooling-opt %s --pooling-codegen %{check} && mlir-opt %t | FileCheck %s --check-prefix=VECTOR
// RUN: pooling-opt %s --pooling-codegen=target=cuda %{check} && mlir-opt %t | FileCheck %s --check-prefix=GPU

// Other reductions are taken only on request.
// RUN: pooling-opt %s --pooling-codegen=all-reductions 2>/dev/null | FileCheck %s --check-prefix=ALL
// ALL-NOT: linalg.reduce

// CANONICAL: pooling.sum {{.*}} sliding<kernel = [2], stride = [2]>
// VECTOR:    vector_store
// GPU:       gpu.launch

// CHECK-LABEL: @beside
func.func @beside(%x: tensor<4x64xf32>, %other: tensor<?xf32>, %init: tensor<f32>, %weights: tensor<2xf32>, %seven: tensor<7xf32>)
    -> (tensor<4x32xf32>, tensor<4x64xf32>, tensor<4x64xf32>, tensor<f32>, tensor<7xf32>, index) {
  // Its result is also returned, so it cannot join the pool.
  // CHECK: linalg.exp {host.tag} ins(%arg0
  %exp = linalg.exp {host.tag} ins(%x : tensor<4x64xf32>) outs(%x : tensor<4x64xf32>) -> tensor<4x64xf32>
  %y = pooling.sum %exp axes [1] adaptive<size = [32]> : tensor<4x64xf32> -> tensor<4x32xf32>
  // It shares the pool's input, but neither needs the other.
  // CHECK: linalg.abs ins(
  %abs = linalg.abs ins(%exp : tensor<4x64xf32>) outs(%exp : tensor<4x64xf32>) -> tensor<4x64xf32>

  // CHECK-NEXT: %[[TWO:.*]] = arith.constant 2 : index
  // CHECK-NEXT: %[[FOUR:.*]] = arith.addi %[[TWO]], %[[TWO]]
  // CHECK-NEXT: arith.muli %[[FOUR]], %[[FOUR]]
  // CHECK-NEXT: %[[APPLY:.*]] = affine.apply {{.*}}(%[[FOUR]])
  %two = arith.constant 2 : index
  %four = arith.addi %two, %two : index
  %dead = arith.muli %four, %four : index
  %five = affine.apply affine_map<(d0) -> (d0 + 1)>(%four)
  // CHECK-NEXT: %[[EIGHT:.*]] = tensor.cast
  %eight = tensor.cast %other : tensor<?xf32> to tensor<8xf32>
  // CHECK-NEXT: linalg.reduce { arith.addf } ins(%[[EIGHT]] {{.*}} {host.strict}
  %sum = linalg.reduce { arith.addf } ins(%eight : tensor<8xf32>) outs(%init : tensor<f32>) dimensions = [0] {host.strict}
  // CHECK-NEXT: linalg.generic {{.*}} ins(%[[EIGHT]], %arg3 {{.*}}) outs(%arg4 : tensor<7xf32>) {
  %convolved = linalg.generic {
      indexing_maps = [affine_map<(o, j) -> (o + j)>, affine_map<(o, j) -> (j)>, affine_map<(o, j) -> (o)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%eight, %weights : tensor<8xf32>, tensor<2xf32>) outs(%seven : tensor<7xf32>) {
  ^bb0(%tap: f32, %weight: f32, %total: f32):
    %product = arith.mulf %tap, %weight : f32
    %next = arith.addf %total, %product : f32
    linalg.yield %next : f32
  } -> tensor<7xf32>
  // CHECK: return {{.*}}, %[[APPLY]] :
  return %y, %abs, %exp, %sum, %convolved, %five
      : tensor<4x32xf32>, tensor<4x64xf32>, tensor<4x64xf32>, tensor<f32>, tensor<7xf32>, index
}
