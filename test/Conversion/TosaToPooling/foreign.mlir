// DEFINE: %{unname} = sed -E 's/%%[a-z0-9_]+/%%/g'
// RUN: pooling-opt %s | %{unname} > %t.before
// RUN: pooling-opt %s --convert-tosa-to-pooling | %{unname} > %t.after
// RUN: not diff -U0 %t.before %t.after | FileCheck %s --implicit-check-not='{{^[-+] }}'

// Only the pool changes, although the ops around it could be folded or erased.
// CHECK: - % = tosa.max_pool2d
// CHECK: + % = pooling.max
!in = tensor<1x2x2x1xf32>
!out = tensor<1x1x1x1xf32>
func.func @beside_a_pool(%x: !in) -> tensor<*xf32> {
  %c0 = arith.constant 0 : index
  %unused = arith.addi %c0, %c0 : index
  %zero = "tosa.const"() {values = dense<0.0> : !in} : () -> !in
  %same = tosa.add %x, %zero : (!in, !in) -> !in
  %y = tosa.max_pool2d %same {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (!in) -> !out
  %copy = tosa.identity %y : (!out) -> !out
  %unranked = tosa.abs %copy : (!out) -> tensor<*xf32>
  return %unranked : tensor<*xf32>
}
