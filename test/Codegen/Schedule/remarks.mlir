// RUN: pooling-opt %s --convert-pooling-to-linalg --convert-elementwise-to-linalg \
// RUN:   --pooling-fuse-elementwise --pooling-choose-schedule --remarks-filter=pooling \
// RUN:   --mlir-disable-threading -o /dev/null 2>&1 | FileCheck %s
// RUN: pooling-compile %s --emit=scheduled --remarks -o %t 2>&1 | FileCheck %s
// RUN: pooling-compile %s --emit=scheduled -o %t 2>&1 | FileCheck %s --check-prefix=QUIET --implicit-check-not=remark:

func.func @fused(%x: tensor<64xf32>) -> tensor<62xf32> {
  %exp = math.exp %x : tensor<64xf32>
  // CHECK: remark: [Analysis] Choice {{.*}} Function=fused {{.*}} Reason="of {{[0-9]+}} register tiles, [{{[0-9]+}}] has the least estimated cost, {{.*}}; next is [
  // CHECK: :[[@LINE+1]]:8: remark: [Passed] Scheduled {{.*}} Function=fused {{.*}} Prologue=true, Schedule="#pooling_codegen.schedule<cpu, tile
  %y = pooling.sum %exp axes [0] sliding<kernel = [3]> : tensor<64xf32> -> tensor<62xf32>
  return %y : tensor<62xf32>
}

func.func @costly_producer(%x: tensor<64xf32>) -> tensor<56xf32> {
  %exp = math.exp %x : tensor<64xf32>
  // CHECK: remark: [Passed] Scheduled {{.*}} Function=costly_producer {{.*}} Prologue=false
  %y = pooling.sum %exp axes [0] sliding<kernel = [9]> : tensor<64xf32> -> tensor<56xf32>
  return %y : tensor<56xf32>
}

func.func @padded_copy(%x: tensor<2x8xf32>) -> tensor<3x7xf32> {
  %one = arith.constant 1.0 : f32
  %padded = tensor.pad %x low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : tensor<2x8xf32> to tensor<3x8xf32>
  // CHECK: remark: [Missed] PaddedCopy {{.*}} Reason="only one pad, of pooled dimensions
  %y = pooling.sum %padded axes [1] sliding<kernel = [2]> : tensor<3x8xf32> -> tensor<3x7xf32>
  return %y : tensor<3x7xf32>
}

func.func @looked_up(%x: tensor<?xf32>) -> tensor<3xf32> {
  // CHECK: remark: [Missed] UnknownTables {{.*}} Reason="the tables of dimension 0 are neither constants nor in the form of a sliding window's gradient
  %y = pooling.sum %x axes [0] adaptive<size = [3]> : tensor<?xf32> -> tensor<3xf32>
  return %y : tensor<3xf32>
}

func.func @plain_loops(%x: tensor<8xf32>, %init: tensor<f32>) -> tensor<f32> {
  // CHECK: remark: [Missed] PlainLoops {{.*}} Reason="dimension 0 of its input is not indexed by
  // QUIET: remark: this reduction gets plain loops: dimension 0 of its input is not indexed by
  %y = linalg.generic {
      indexing_maps = [affine_map<(j) -> (j floordiv 2)>, affine_map<(j) -> (j)>, affine_map<(j) -> ()>],
      iterator_types = ["reduction"]}
      ins(%x, %x : tensor<8xf32>, tensor<8xf32>) outs(%init : tensor<f32>) {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<f32>
  return %y : tensor<f32>
}
