// RUN: pooling-opt %s --pooling-vectorize-tiles --split-input-file --verify-diagnostics | FileCheck %s --implicit-check-not=linalg.

// A tile that was written by hand, in a loop of another dialect, gets the same code.
// CHECK-LABEL:   @by_hand
// CHECK:         scf.for
// CHECK-COUNT-3:   vector.load
// CHECK:           vector.store
func.func @by_hand(%x: tensor<65xf32>, %window: tensor<2xf32>, %init: tensor<64xf32>,
    %from: memref<65xf32>, %start: memref<64xf32>, %to: memref<64xf32>, %first: index, %end: index, %step: index) {
  %y = linalg.generic {
      indexing_maps = [affine_map<(o, j) -> (o + j)>, affine_map<(o, j) -> (j)>, affine_map<(o, j) -> (o)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%x, %window : tensor<65xf32>, tensor<2xf32>) outs(%init : tensor<64xf32>)
      attrs = {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [4], lanes = 4, unroll = 1>} {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<64xf32>
  scf.for %o = %first to %end step %step {
    pooling_codegen.tile %y[%o] [4] row 0 origins [0 to 60] interior [0]
        ins(%x, %init : tensor<65xf32>, tensor<64xf32> in %from, %start : memref<65xf32>, memref<64xf32>)
        outs(%to : memref<64xf32>) : tensor<64xf32>
  }
  return
}

// -----

func.func @missing_view(%x: tensor<65xf32>, %window: tensor<2xf32>, %init: tensor<64xf32>,
    %from: memref<65xf32>, %start: memref<64xf32>, %to: memref<64xf32>) {
  %y = linalg.generic {
      indexing_maps = [affine_map<(o, j) -> (o + j)>, affine_map<(o, j) -> (j)>, affine_map<(o, j) -> (o)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%x, %window : tensor<65xf32>, tensor<2xf32>) outs(%init : tensor<64xf32>)
      attrs = {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [4], lanes = 4, unroll = 1>} {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<64xf32>
  // expected-error @below {{is no tile of a pool: the pool reads a tensor that is not among its inputs}}
  pooling_codegen.tile %y[0] [4] row 0 origins [0] ins(%x : tensor<65xf32> in %from : memref<65xf32>)
      outs(%to : memref<64xf32>) : tensor<64xf32>
  return
}

// -----

func.func @no_pool(%x: tensor<8xf32>, %m: memref<8xf32>) {
  // expected-error @below {{is no tile of a pool: its values are not the results of a scheduled pool}}
  pooling_codegen.tile %x[0] [4] row 0 origins [0] ins(%x : tensor<8xf32> in %m : memref<8xf32>)
      outs(%m : memref<8xf32>) : tensor<8xf32>
  return
}
