// RUN: pooling-opt %s --split-input-file --verify-diagnostics --transform-interpreter | FileCheck %s
// RUN: pooling-opt %s --split-input-file | pooling-opt --split-input-file | FileCheck %s --check-prefix=SYNTAX

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func.func @chosen
  // CHECK:       arith.maxsi {{.*}} : vector<2xi32>
  func.func @chosen(%x: tensor<8x16xf32>) -> tensor<7x16xf32> {
    %y = pooling.max %x axes [0] sliding<kernel = [2]> : tensor<8x16xf32> -> tensor<7x16xf32>
    return %y : tensor<7x16xf32>
  }
  // CHECK-LABEL: func.func @other
  // CHECK-NEXT:  pooling.max {{.*}} {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2>}
  func.func @other(%x: tensor<8x16xf32>) -> tensor<7x16xf32> {
    %y = pooling.max %x axes [0] sliding<kernel = [2]> : tensor<8x16xf32> -> tensor<7x16xf32>
    return %y : tensor<7x16xf32>
  }
  // SYNTAX: transform.pooling.set_schedule #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2> on %{{.*}} : !transform.any_op
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %pools = transform.structured.match ops{["pooling.max"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.pooling.set_schedule #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2> on %pools : !transform.any_op
    %function = transform.structured.match attributes {sym_name = "chosen"} in %root : (!transform.any_op) -> !transform.any_op
    %compiled = transform.pooling.apply_codegen %function : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// Each task frees its scratch memory.
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func.func @scratch(
  // CHECK:       llvm.intr.stacksave
  // CHECK:       memref.alloca
  // CHECK:       llvm.intr.stackrestore
  func.func @scratch(%x: tensor<4x9x16xf32>) -> tensor<4x8x15xf32> {
    %y = pooling.max %x axes [1, 2] sliding<kernel = [2, 2]> {pooling_codegen.schedule =
        #pooling_codegen.schedule<cpu, tile = [1, 1, 1], task = [1, 0, 0], box = [1, 8, 1], two_passes = true>}
        : tensor<4x9x16xf32> -> tensor<4x8x15xf32>
    return %y : tensor<4x8x15xf32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %compiled = transform.pooling.apply_codegen %function : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: module @device {
  // CHECK:       gpu.launch
  // expected-remark @below {{compiled}}
  module @device {
    func.func @sums(%x: tensor<64x256xf32>, %init: tensor<64xf32>) -> tensor<64xf32> {
      %y = linalg.reduce {arith.addf} ins(%x : tensor<64x256xf32>) outs(%init : tensor<64xf32>) dimensions = [1]
      return %y : tensor<64xf32>
    }
  }
  // SYNTAX: transform.pooling.apply_codegen %{{.*}} target = "cuda" chip = "sm_90" all_reductions :
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %module = transform.structured.match attributes {sym_name = "device"} in %root : (!transform.any_op) -> !transform.any_op
    %compiled = transform.pooling.apply_codegen %module all_reductions chip = "sm_90" target = "cuda"
        : (!transform.any_op) -> !transform.any_op
    transform.debug.emit_remark_at %compiled, "compiled" : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %zero = arith.constant 0 : index
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{'arith.constant' has no reduction to schedule}}
    transform.pooling.set_schedule #pooling_codegen.schedule<cpu, tile = [1]> on %op : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %zero = arith.constant 0 : index
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{needs a module or a function, but gets 'arith.constant'}}
    %compiled = transform.pooling.apply_codegen %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @below {{the chip 'sm_90' needs a GPU's target}}
  func.func private @declared()
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{code generation failed}}
    %compiled = transform.pooling.apply_codegen %function chip = "sm_90" : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
