// RUN: pooling-opt %s --pooling-emulate-narrow-floats | FileCheck %s --implicit-check-not=xbf16

// Each sum is rounded, as it would be in f16.
// CHECK-LABEL: @sums
// CHECK:         %[[SUM:.*]] = arith.addf {{.*}} : vector<8xf32>
// CHECK-NEXT:    %[[ROUNDED:.*]] = arith.truncf %[[SUM]] : vector<8xf32> to vector<8xf16>
// CHECK-NEXT:    arith.extf %[[ROUNDED]]
func.func @sums(%x: vector<8xf16>) -> vector<8xf16> {
  %twice = arith.addf %x, %x : vector<8xf16>
  %thrice = arith.addf %twice, %x : vector<8xf16>
  return %thrice : vector<8xf16>
}

// A chain of maxima stays in f32, and is narrowed without rounding.
// CHECK-LABEL: @maxima(%{{.*}}: vector<8xi16>, %{{.*}}: vector<8xi16>, %{{.*}}: vector<8xi16>) -> vector<8xi16>
// CHECK:         %[[FIRST:.*]] = arith.maximumf {{.*}} : vector<8xf32>
// CHECK-NOT:     arith.trunci
// CHECK:         arith.maximumf %[[FIRST]], {{.*}} : vector<8xf32>
// CHECK-NOT:     arith.addi
// CHECK:         arith.trunci
func.func @maxima(%a: vector<8xbf16>, %b: vector<8xbf16>, %c: vector<8xbf16>) -> vector<8xbf16> {
  %first = arith.maximumf %a, %b : vector<8xbf16>
  %second = arith.maximumf %first, %c : vector<8xbf16>
  return %second : vector<8xbf16>
}

// CHECK-LABEL: @moves(%{{.*}}: memref<i16>)
// CHECK-NEXT:    %[[ONE:.*]] = arith.constant 16256 : i16
// CHECK-NEXT:    memref.store %[[ONE]]
func.func @moves(%y: memref<bf16>) {
  %one = arith.constant 1.0 : bf16
  memref.store %one, %y[] : memref<bf16>
  return
}
