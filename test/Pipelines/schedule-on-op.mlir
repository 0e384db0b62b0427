// A schedule on a pooling op reaches the reduction that the op becomes.

// RUN: pooling-opt %s --convert-tosa-to-pooling --pooling-canonicalize --convert-pooling-to-linalg \
// RUN:   --pooling-fuse-elementwise --pooling-choose-schedule --verify-diagnostics | FileCheck %s
// RUN: pooling-compile %s --emit=scheduled | FileCheck %s
// RUN: pooling-opt %s --pooling-codegen --verify-diagnostics | FileCheck %s --check-prefix=GUEST

#two = #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2>

// CHECK-LABEL: @named
// CHECK:       "reduction"{{.*}} #pooling_codegen.schedule<cpu, tile = [1, 1, 2], lanes = 2>
// GUEST-LABEL: @named
// GUEST:       arith.addf {{.*}} : vector<2xf32>
func.func @named(%x: tensor<1x9x16xf32>) -> tensor<1x8x16xf32> {
  %y = pooling.avg %x axes [1] sliding<kernel = [2]>
      {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 2], lanes = 2>}
      : tensor<1x9x16xf32> -> tensor<1x8x16xf32>
  return %y : tensor<1x8x16xf32>
}

// CHECK-LABEL: @from_tosa
// CHECK:       "reduction"{{.*}} #pooling_codegen.schedule<cpu, tile = [1, 1, 1, 2], lanes = 2>
// GUEST-LABEL: @from_tosa
// GUEST:       arith.maximumf {{.*}} : vector<2xf32>
func.func @from_tosa(%x: tensor<1x4x4x16xf32>) -> tensor<1x2x2x16xf32> {
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>,
      pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 1, 2], lanes = 2>}
      : (tensor<1x4x4x16xf32>) -> tensor<1x2x2x16xf32>
  return %y : tensor<1x2x2x16xf32>
}

// The schedule goes to the gradient, and not to the check of its indices.
// CHECK-LABEL: @gradient
// CHECK:       outs(%{{.*}} : tensor<8x16xf32>) {{.*}} #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2>
func.func @gradient(%x: tensor<8x16xf32>, %dy: tensor<7x16xf32>, %indices: tensor<7x16xi64>) -> tensor<8x16xf32> {
  %dx = pooling.select_grad %dy, %x, %indices axes [0] sliding<kernel = [2]> indices<[0]> {pooling_codegen.schedule = #two}
      : tensor<7x16xf32>, tensor<8x16xf32>, tensor<7x16xi64> -> tensor<8x16xf32>
  return %dx : tensor<8x16xf32>
}

// CHECK-LABEL: @unused_indices_and_regular_windows
// CHECK:       outs(%{{[^,]*}} : tensor<4x16xf32>) {{.*}} #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2>
func.func @unused_indices_and_regular_windows(%x: tensor<8x16xf32>) -> tensor<4x16xf32> {
  %y:2 = pooling.max %x axes [0] adaptive<size = [4]> indices<[0]> {pooling_codegen.schedule = #two}
      : tensor<8x16xf32> -> tensor<4x16xf32>, tensor<4x16xi64>
  return %y#0 : tensor<4x16xf32>
}

// CHECK-LABEL: @chain_is_not_merged
// CHECK:       outs(%{{.*}} : tensor<4x16xf32>) {{.*}} #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2>
// CHECK:       outs(%{{.*}} : tensor<2x16xf32>)
func.func @chain_is_not_merged(%x: tensor<8x16xf32>) -> tensor<2x16xf32> {
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> {pooling_codegen.schedule = #two}
      : tensor<8x16xf32> -> tensor<4x16xf32>
  %z = pooling.max %y axes [0] sliding<kernel = [2], stride = [2]> : tensor<4x16xf32> -> tensor<2x16xf32>
  return %z : tensor<2x16xf32>
}

// CHECK-LABEL: @transpose_stays
// CHECK:       linalg.transpose
// CHECK:       outs(%{{.*}} : tensor<7x16xf32>) {{.*}} #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2>
func.func @transpose_stays(%x: tensor<16x8xf32>) -> tensor<7x16xf32> {
  %empty = tensor.empty() : tensor<8x16xf32>
  %t = linalg.transpose ins(%x : tensor<16x8xf32>) outs(%empty : tensor<8x16xf32>) permutation = [1, 0]
  %y = pooling.max %t axes [0] sliding<kernel = [2]> {pooling_codegen.schedule = #two} : tensor<8x16xf32> -> tensor<7x16xf32>
  return %y : tensor<7x16xf32>
}

// CHECK-LABEL: @constant_is_not_folded
// CHECK:       #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2>
func.func @constant_is_not_folded() -> tensor<1x2xf32> {
  %x = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %y = pooling.sum %x axes [0] global {pooling_codegen.schedule = #two} : tensor<2x2xf32> -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

// CHECK-LABEL: @no_reduction
// CHECK-NOT:   pooling_codegen.schedule
func.func @no_reduction(%x: tensor<4x16xf32>, %indices: tensor<4x16xi64>) -> tensor<8x16xf32> {
  // expected-remark @below {{the schedule is not used: each window has one tap, so there is no reduction to schedule}}
  %y = pooling.max %x axes [0] sliding<kernel = [1]> {pooling_codegen.schedule = #two} : tensor<4x16xf32> -> tensor<4x16xf32>
  // expected-remark @below {{the schedule is not used: this op only moves elements}}
  %z = pooling.unpool %y, %indices axes [0] indices<[0]> {pooling_codegen.schedule = #two}
      : tensor<4x16xf32>, tensor<4x16xi64> -> tensor<8x16xf32>
  return %z : tensor<8x16xf32>
}
