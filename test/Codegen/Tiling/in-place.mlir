// RUN: pooling-opt %s --convert-pooling-to-linalg --pooling-choose-schedule --pooling-tile=in-place \
// RUN:   --pooling-vectorize-tiles -o %t
// RUN: mlir-opt %t --cse --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' \
// RUN:   --canonicalize --cse --canonicalize | FileCheck %s --implicit-check-not=memref.alloc --implicit-check-not=copy

// CHECK-LABEL: @into_memref
// CHECK:       vector_store
func.func @into_memref(%x: tensor<9x16xf32>, %out: memref<8x16xf32>) {
  %y = pooling.avg %x axes [0] sliding<kernel = [2]> : tensor<9x16xf32> -> tensor<8x16xf32>
  bufferization.materialize_in_destination %y in restrict writable %out : (tensor<8x16xf32>, memref<8x16xf32>) -> ()
  return
}

// CHECK-LABEL: @between_slices
// CHECK:       vector_store
func.func @between_slices(%x: tensor<20x50xf32>, %out: tensor<20x50xf32>) -> tensor<20x50xf32> {
  %from = tensor.extract_slice %x[1, 3] [9, 16] [2, 1] : tensor<20x50xf32> to tensor<9x16xf32>
  %y = pooling.sum %from axes [0] sliding<kernel = [2]> : tensor<9x16xf32> -> tensor<8x16xf32>
  %all = tensor.insert_slice %y into %out[5, 7] [8, 16] [1, 1] : tensor<8x16xf32> into tensor<20x50xf32>
  return %all : tensor<20x50xf32>
}

// CHECK-LABEL: @into_init
// CHECK:       vector_store
func.func @into_init(%x: tensor<1x9x16xf32>, %window: tensor<2xf32>, %out: tensor<1x8x16xf32>) -> tensor<1x8x16xf32> {
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%out : tensor<1x8x16xf32>) -> tensor<1x8x16xf32>
  %y = linalg.pooling_nwc_sum ins(%x, %window : tensor<1x9x16xf32>, tensor<2xf32>)
      outs(%init : tensor<1x8x16xf32>) -> tensor<1x8x16xf32>
  return %y : tensor<1x8x16xf32>
}

// Unsigned bytes keep their type in memory, and get vector code.
// CHECK-LABEL: @unsigned
// CHECK-SAME:  memref<9x32xui8>
// CHECK:       arith.maxui {{.*}} : vector<32xi8>
func.func @unsigned(%x: tensor<9x32xui8>, %out: memref<10x32xui8>) {
  %y = pooling.max %x axes [0] sliding<kernel = [2], low = [1], high = [1]> : tensor<9x32xui8> -> tensor<10x32xui8>
  bufferization.materialize_in_destination %y in restrict writable %out : (tensor<10x32xui8>, memref<10x32xui8>) -> ()
  return
}
