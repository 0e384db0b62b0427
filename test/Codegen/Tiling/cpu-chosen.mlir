// RUN: pooling-opt %s --convert-pooling-to-linalg --canonicalize --cse --pooling-choose-schedule --mlir-print-local-scope -o %t
// RUN: FileCheck %s --input-file=%t --check-prefixes=ALL,SCHEDULE
// RUN: pooling-opt %t --pooling-tile-to-affine --mlir-print-local-scope | FileCheck %s --check-prefixes=ALL,NEST --implicit-check-not='= linalg.' --implicit-check-not=vector.gather

// The ends of a dynamic row are masked vectors, and the rest needs no mask.
// ALL-LABEL: @dynamic_row
// NEST:      affine.vector_load {{.*}} vector<8xf32>
// NEST:      %[[VALID:.*]] = arith.andi {{.*}} : vector<8xi1>
// NEST:      vector.maskedload
// NEST:      arith.select %[[VALID]]
// NEST-NOT:  arith.addf {{.*}} : f32
func.func @dynamic_row(%x: tensor<4x?xf32>) -> tensor<4x?xf32> {
  %y = pooling.sum %x axes [1] sliding<kernel = [3], low = [1], high = [1]>
      : tensor<4x?xf32> -> tensor<4x?xf32>
  return %y : tensor<4x?xf32>
}

// A row of seven is one vector, and is stored as two halves that overlap.
// ALL-LABEL: @narrow_row
// SCHEDULE:  lanes = 8
// NEST:      vector.maskedload
// NEST:      vector.shuffle {{.*}} [0, 1, 2, 3]
// NEST:      vector.shuffle {{.*}} [3, 4, 5, 6]
func.func @narrow_row(%x: tensor<4x7xf32>) -> tensor<4x7xf32> {
  %y = pooling.sum %x axes [1] sliding<kernel = [3], low = [1], high = [1]>
      : tensor<4x7xf32> -> tensor<4x7xf32>
  return %y : tensor<4x7xf32>
}

// Eight pixels of three channels fill three vectors.
// ALL-LABEL:    @short_pixels
// SCHEDULE:     tile = [8, 8], lanes = 8
// NEST-COUNT-3: affine.vector_store {{.*}} vector<8xf32>
// NEST-NOT:     store
func.func @short_pixels(%x: tensor<16x3xf32>) -> tensor<8x3xf32> {
  %y = pooling.sum %x axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<16x3xf32> -> tensor<8x3xf32>
  return %y : tensor<8x3xf32>
}

// Rows are folded into the stack, and columns from there.
// ALL-LABEL: @two_passes
// SCHEDULE:  two_passes = true
// NEST:      %[[FOLDS:.*]] = memref.alloca()
// NEST:      vector{{.}}store %{{.*}}, %[[FOLDS]]
// NEST:      vector{{.}}load %[[FOLDS]]
func.func @two_passes(%x: tensor<40x40xf32>) -> tensor<16x16xf32> {
  %y = pooling.sum %x axes [0, 1] sliding<kernel = [25, 25]>
      : tensor<40x40xf32> -> tensor<16x16xf32>
  return %y : tensor<16x16xf32>
}

// Sixteen windows have all but their ends in common, and one loop folds that.
// ALL-LABEL: @long_windows
// SCHEDULE:  tile = [16, 8], lanes = 8
// NEST:      affine.for %{{.*}} = 15 to 998 iter_args(%{{[^,]*}}) -> (vector<8xf32>)
// NEST-NOT:  affine.for
func.func @long_windows(%x: tensor<1015x8xf32>) -> tensor<16x8xf32> {
  %y = pooling.sum %x axes [0] sliding<kernel = [1000]>
      : tensor<1015x8xf32> -> tensor<16x8xf32>
  return %y : tensor<16x8xf32>
}

// A gradient's tables repeat, so its nest reads none, even for a dynamic size.
// ALL-LABEL: @repeating_tables
// SCHEDULE:  lanes = 8, unroll = 1
// NEST-NOT:  memref<?xi64>
// NEST:      vector.shuffle {{.*}} [0, 0, 1, 1, 2, 2, 3, 3]
func.func @repeating_tables(%dy: tensor<?xf32>, %x: tensor<?xf32>) -> tensor<?xf32> {
  %dx = pooling.avg_grad %dy, %x axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<?xf32>, tensor<?xf32> -> tensor<?xf32>
  return %dx : tensor<?xf32>
}
