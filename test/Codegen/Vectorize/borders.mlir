// RUN: pooling-opt %s --convert-pooling-to-linalg --pooling-tile --pooling-vectorize-tiles \
// RUN:   | FileCheck %s --implicit-check-not=tensor.pad --implicit-check-not=vector.gather

// The ends of a static row are constant shuffles of one load.
// CHECK-LABEL: @static_row
// CHECK:       %[[ROW:.*]] = affine.vector_load
// CHECK-DAG:   vector.shuffle %[[ROW]], %[[ROW]] [{{.*}}1{{.*}}]
// CHECK-NOT:   arith.select
func.func @static_row(%x: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %y = pooling.sum %x axes [1] sliding<kernel = [3], low = [1], high = [1], border = reflect>
      {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 8], lanes = 8, unroll = 1>}
      : tensor<4x8xf32> -> tensor<4x8xf32>
  return %y : tensor<4x8xf32>
}

// The ends of a dynamic row select between the row and its reversed image.
// CHECK-LABEL: @dynamic_row
// CHECK:       %[[IMAGE:.*]] = vector.shuffle {{.*}} [7, 6, 5, 4, 3, 2, 1, 0]
// CHECK:       arith.select %{{.*}}, %[[IMAGE]],
func.func @dynamic_row(%x: tensor<4x?xf32>) -> tensor<4x?xf32> {
  %y = pooling.sum %x axes [1] sliding<kernel = [3], low = [1], high = [1], border = reflect>
      {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 8], lanes = 8, unroll = 1>}
      : tensor<4x?xf32> -> tensor<4x?xf32>
  return %y : tensor<4x?xf32>
}

// Across rows, a border only moves the loads.
// CHECK-LABEL: @columns
// CHECK:       affine.max
// CHECK-NOT:   arith.select
func.func @columns(%x: tensor<32x8xf32>) -> tensor<32x8xf32> {
  %y = pooling.sum %x axes [0] sliding<kernel = [3], low = [1], high = [1], border = edge>
      {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [2, 8], lanes = 8, unroll = 1>}
      : tensor<32x8xf32> -> tensor<32x8xf32>
  return %y : tensor<32x8xf32>
}
