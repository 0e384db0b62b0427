// RUN: pooling-opt %s --pooling-expand-count-divisions --canonicalize --cse | FileCheck %s

gpu.module @kernels {
  memref.global "private" constant @counts : memref<3xf32> = dense<[2.0, 3.0, 2.0]>
  memref.global "private" constant @with_zero : memref<3xf32> = dense<[0.0, 3.0, 2.0]>

  // CHECK-LABEL: func.func @constant
  // CHECK:         %[[NINTH:.*]] = arith.constant 0.111111112
  // CHECK:         %[[ESTIMATE:.*]] = arith.mulf %arg0, %[[NINTH]]
  // CHECK:         math.fma %[[ESTIMATE]]
  // CHECK:         arith.minnumf
  // CHECK:         %[[QUOTIENT:.*]] = math.fma %{{.*}}, %[[NINTH]], %[[ESTIMATE]]
  // CHECK:         return %[[QUOTIENT]]
  func.func @constant(%sum: f32) -> f32 {
    %nine = arith.constant 9.0 : f32
    %mean = arith.divf %sum, %nine : f32
    return %mean : f32
  }

  // CHECK-LABEL: func.func @lanes_share_a_reciprocal
  // CHECK:         nvvm.rcp.approx.ftz.f
  // CHECK-NOT:     {{nvvm.rcp|arith.divf}}
  func.func @lanes_share_a_reciprocal(%sum: vector<4xf32>, %row: index, %column: index) -> vector<4xf32> {
    %table = memref.get_global @counts : memref<3xf32>
    %height = memref.load %table[%row] : memref<3xf32>
    %width = memref.load %table[%column] : memref<3xf32>
    %count = arith.mulf %height, %width : f32
    %counts = vector.broadcast %count : f32 to vector<4xf32>
    %mean = arith.divf %sum, %counts : vector<4xf32>
    return %mean : vector<4xf32>
  }

  // CHECK-LABEL: func.func @not_counts
  // CHECK-COUNT-4: arith.divf
  func.func @not_counts(%sum: f32, %unknown: f32, %row: index) -> f32 {
    %table = memref.get_global @with_zero : memref<3xf32>
    %count = memref.load %table[%row] : memref<3xf32>
    %fraction = arith.constant 1.5 : f32
    %huge = arith.constant 3.0e38 : f32
    %0 = arith.divf %sum, %count : f32
    %1 = arith.divf %0, %unknown : f32
    %2 = arith.divf %1, %fraction : f32
    %3 = arith.divf %2, %huge : f32
    return %3 : f32
  }
}
