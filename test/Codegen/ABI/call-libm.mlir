// RUN: pooling-opt %s --pooling-call-libm | FileCheck %s

// CHECK-DAG: func.func private @erff(f32) -> f32
// CHECK-DAG: func.func private @log1p(f64) -> f64
// CHECK-DAG: func.func private @expm1f(f32) -> f32

// LLVM has an intrinsic for `exp`.
// CHECK-LABEL: func @scalars(
// CHECK-NEXT:    %[[ERF:.*]] = call @erff(%arg0)
// CHECK-NEXT:    math.exp %[[ERF]]
// CHECK-NEXT:    call @log1p(%arg1)
func.func @scalars(%x: f32, %y: f64) -> (f32, f64) {
  %0 = math.erf %x : f32
  %1 = math.exp %0 : f32
  %2 = math.log1p %y : f64
  return %1, %2 : f32, f64
}

// CHECK-LABEL:   func @one_call_for_each_lane(
// CHECK-COUNT-2:   call @expm1f(
// CHECK-NOT:       call
// CHECK:           return
func.func @one_call_for_each_lane(%x: vector<2xf32>) -> vector<2xf32> {
  %y = math.expm1 %x : vector<2xf32>
  return %y : vector<2xf32>
}
