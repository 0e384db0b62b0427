// RUN: pooling-opt %s --pooling-pack-byte-extrema --canonicalize | FileCheck %s

gpu.module @kernels {
  // CHECK-LABEL: func.func @chain
  // CHECK:         %[[EVEN:.*]] = arith.maxui {{.*}} : vector<4xi16>
  // CHECK:         %[[ODD:.*]] = arith.maxui {{.*}} : vector<4xi16>
  // CHECK-NOT:     arith.ori
  // CHECK:         arith.minsi %[[EVEN]], {{.*}} : vector<4xi16>
  // CHECK:         arith.minsi %[[ODD]], {{.*}} : vector<4xi16>
  // CHECK:         arith.ori {{.*}} : vector<2xi32>
  func.func @chain(%a: vector<8xi8>, %b: vector<8xi8>, %c: vector<8xi8>) -> vector<8xi8> {
    %max = arith.maxui %a, %b : vector<8xi8>
    %min = arith.minsi %max, %c : vector<8xi8>
    return %min : vector<8xi8>
  }

  // CHECK-LABEL: func.func @part_of_a_word
  // CHECK-NEXT:    arith.maxui {{.*}} : vector<2xi8>
  func.func @part_of_a_word(%a: vector<2xi8>, %b: vector<2xi8>) -> vector<2xi8> {
    %max = arith.maxui %a, %b : vector<2xi8>
    return %max : vector<2xi8>
  }
}
