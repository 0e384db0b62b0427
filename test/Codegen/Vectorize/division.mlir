// RUN: pooling-opt %s --pooling-tile --pooling-vectorize-tiles | FileCheck %s

// A division of scalar indices is kept from trapping, as one of vectors is.
// CHECK-LABEL: @scalar_index
// CHECK:       %[[DIVISOR:.*]] = arith.select %{{.*}}, %c1, %{{.*}} : index
// CHECK:       arith.remui %{{.*}}, %[[DIVISOR]] : index
func.func @scalar_index(%x: tensor<8xi32>, %window: tensor<2xi32>, %out: tensor<7xi32>, %period: index) -> tensor<7xi32> {
  %y = linalg.generic {
      indexing_maps = [affine_map<(o, j) -> (o + j)>, affine_map<(o, j) -> (j)>, affine_map<(o, j) -> (o)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%x, %window : tensor<8xi32>, tensor<2xi32>) outs(%out : tensor<7xi32>)
      attrs = {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1]>} {
  ^bb0(%tap: i32, %unused: i32, %sum: i32):
    %o = linalg.index 0 : index
    %phase = arith.remui %o, %period : index
    %weight = arith.index_cast %phase : index to i32
    %term = arith.muli %tap, %weight : i32
    %next = arith.addi %sum, %term : i32
    linalg.yield %next : i32
  } -> tensor<7xi32>
  return %y : tensor<7xi32>
}
