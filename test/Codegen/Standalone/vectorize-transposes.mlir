// RUN: pooling-opt %s --pooling-vectorize-transposes | FileCheck %s

// CHECK-LABEL: @to_channels_first
// CHECK:         memref.collapse_shape {{.*}} into memref<2x400x24xf32>
// CHECK:         memref.collapse_shape {{.*}} into memref<2x24x400xf32>
// CHECK:         scf.parallel
// CHECK-COUNT-8:   vector.load {{.*}} vector<8xf32>
// CHECK-COUNT-24:  vector.shuffle
// CHECK-COUNT-8:   vector.store
// CHECK-NOT:     linalg.transpose
func.func @to_channels_first(%x: memref<2x20x20x24xf32>, %y: memref<2x24x20x20xf32>) {
  linalg.transpose ins(%x : memref<2x20x20x24xf32>) outs(%y : memref<2x24x20x20xf32>) permutation = [0, 3, 1, 2]
  return
}

// CHECK-LABEL: @dynamic
// CHECK:         scf.if
// CHECK:           vector.load {{.*}} vector<16xi8>
// CHECK:         else
// CHECK-NEXT:      linalg.transpose
func.func @dynamic(%x: memref<?x?xi8>, %y: memref<?x?xi8>) {
  linalg.transpose ins(%x : memref<?x?xi8>) outs(%y : memref<?x?xi8>) permutation = [1, 0]
  return
}

// CHECK-LABEL: @narrow_or_whole_rows
// CHECK-NOT:     vector.load
func.func @narrow_or_whole_rows(%x: memref<9000x3xf32>, %y: memref<3x9000xf32>,
                                %z: memref<64x64x64xf32>, %w: memref<64x64x64xf32>) {
  linalg.transpose ins(%x : memref<9000x3xf32>) outs(%y : memref<3x9000xf32>) permutation = [1, 0]
  linalg.transpose ins(%z : memref<64x64x64xf32>) outs(%w : memref<64x64x64xf32>) permutation = [1, 0, 2]
  return
}
