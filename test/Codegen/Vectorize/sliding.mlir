// RUN: pooling-opt %s --pooling-tile --pooling-vectorize-tiles --mlir-print-local-scope | FileCheck %s --implicit-check-not=linalg. --implicit-check-not=tensor.pad

// A row is loaded once and split into even and odd taps. The pad is one
// constant lane, and the interior has no test for it.
// CHECK-LABEL: @strided_row
// CHECK:       affine.parallel (%{{.*}}) = (0) to (4)
// CHECK:         %[[LOW:.*]] = affine.vector_load
// CHECK-NEXT:    %[[HIGH:.*]] = affine.vector_load
// CHECK-NEXT:    %[[ODD:.*]] = vector.shuffle %[[LOW]], %[[HIGH]] [1, 3, 5, 7]
// CHECK-NEXT:    vector.shuffle %cst{{.*}},  %[[ODD]] [0, 4, 5, 6]
// CHECK-NEXT:    vector.shuffle %[[LOW]], %[[HIGH]] [0, 2, 4, 6]
// CHECK:         affine.for %{{.*}} = 0 to 7
// CHECK-NOT:       arith.select
// CHECK:           affine.vector_store
func.func @strided_row(%x: tensor<1x4x64xf32>) -> tensor<1x4x32xf32> {
  %start = arith.constant 0xFF800000 : f32
  %padded = tensor.pad %x low[0, 0, 1] high[0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %start : f32
  } : tensor<1x4x64xf32> to tensor<1x4x65xf32>
  %window = tensor.empty() : tensor<3xf32>
  %empty = tensor.empty() : tensor<1x4x32xf32>
  %init = linalg.fill ins(%start : f32) outs(%empty : tensor<1x4x32xf32>) -> tensor<1x4x32xf32>
  %y = linalg.pooling_ncw_max {strides = dense<2> : tensor<1xi64>,
      pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 4], lanes = 4, unroll = 1, task = [0, 1, 0]>}
      ins(%padded, %window : tensor<1x4x65xf32>, tensor<3xf32>) outs(%init : tensor<1x4x32xf32>) -> tensor<1x4x32xf32>
  return %y : tensor<1x4x32xf32>
}

// Four windows of three taps load six vectors. Only border tiles select a pad.
// CHECK-LABEL: @shared_taps
// CHECK:       affine.if
// CHECK-COUNT-6: affine.vector_load
// CHECK-NOT:     {{vector.load|vector_load|arith.select}}
// CHECK:       } else {
// CHECK:         arith.select
func.func @shared_taps(%x: tensor<1x16x4xf32>) -> tensor<1x16x4xf32> {
  %start = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %start : f32
  } : tensor<1x16x4xf32> to tensor<1x18x4xf32>
  %window = tensor.empty() : tensor<3xf32>
  %empty = tensor.empty() : tensor<1x16x4xf32>
  %init = linalg.fill ins(%start : f32) outs(%empty : tensor<1x16x4xf32>) -> tensor<1x16x4xf32>
  %y = linalg.pooling_nwc_sum {strides = dense<1> : tensor<1xi64>,
      pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4, 4], lanes = 4, unroll = 1>}
      ins(%padded, %window : tensor<1x18x4xf32>, tensor<3xf32>) outs(%init : tensor<1x16x4xf32>) -> tensor<1x16x4xf32>
  return %y : tensor<1x16x4xf32>
}

// A loop over taps visits only the valid ones, and carries the accumulator.
// CHECK-LABEL: @clipped_loop
// CHECK:       affine.for %{{.*}} = max {{.*}} to min {{.*}} iter_args({{.*}}) -> (vector<4xf32>)
// CHECK-NEXT:    affine.vector_load
// CHECK-NEXT:    arith.addf
func.func @clipped_loop(%x: tensor<1x16x4xf32>) -> tensor<1x16x4xf32> {
  %start = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 4, 0] high[0, 4, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %start : f32
  } : tensor<1x16x4xf32> to tensor<1x24x4xf32>
  %window = tensor.empty() : tensor<9xf32>
  %empty = tensor.empty() : tensor<1x16x4xf32>
  %init = linalg.fill ins(%start : f32) outs(%empty : tensor<1x16x4xf32>) -> tensor<1x16x4xf32>
  %y = linalg.pooling_nwc_sum {strides = dense<1> : tensor<1xi64>,
      pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 4], lanes = 4>}
      ins(%padded, %window : tensor<1x24x4xf32>, tensor<9xf32>) outs(%init : tensor<1x16x4xf32>) -> tensor<1x16x4xf32>
  return %y : tensor<1x16x4xf32>
}

// CHECK-LABEL: @deferred_nan
// CHECK:       arith.cmpf ogt
// CHECK:       affine.vector_store
// CHECK:       %[[LANES:.*]] = arith.cmpf uno
// CHECK-NEXT:  %[[ANY:.*]] = vector.reduction <or>, %[[LANES]]
// CHECK-NEXT:  scf.if %[[ANY]]
// CHECK:         arith.maximumf {{.*}} : vector<4xf32>
func.func @deferred_nan(%x: tensor<1x16x4xf32>) -> tensor<1x8x4xf32> {
  %start = arith.constant 0xFF800000 : f32
  %window = tensor.empty() : tensor<2xf32>
  %empty = tensor.empty() : tensor<1x8x4xf32>
  %init = linalg.fill ins(%start : f32) outs(%empty : tensor<1x8x4xf32>) -> tensor<1x8x4xf32>
  %y = linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>,
      pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 4], lanes = 4, unroll = 1, defer_nan = true>}
      ins(%x, %window : tensor<1x16x4xf32>, tensor<2xf32>) outs(%init : tensor<1x8x4xf32>) -> tensor<1x8x4xf32>
  return %y : tensor<1x8x4xf32>
}

// A long window is redone by the same algorithm: one loop, for the taps that
// all four windows share.
// CHECK-LABEL: @long_deferred_nan
// CHECK:       vector.reduction <or>
// CHECK-NEXT:  scf.if
// CHECK-NEXT:    for %{{.*}} = {{.*}}3{{.*}} to {{.*}}98
// CHECK-NOT:     {{affine|scf}}.for
// CHECK-COUNT-4: vector{{.}}store
func.func @long_deferred_nan(%x: tensor<1x103x4xf32>) -> tensor<1x4x4xf32> {
  %start = arith.constant 0xFF800000 : f32
  %window = tensor.empty() : tensor<100xf32>
  %empty = tensor.empty() : tensor<1x4x4xf32>
  %init = linalg.fill ins(%start : f32) outs(%empty : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
  %y = linalg.pooling_nwc_max {
      pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4, 4], lanes = 4, defer_nan = true>}
      ins(%x, %window : tensor<1x103x4xf32>, tensor<100xf32>) outs(%init : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
  return %y : tensor<1x4x4xf32>
}

// CHECK-LABEL: @integer_keys
// CHECK:       arith.maxsi {{.*}} : vector<8xi16>
// CHECK:       arith.bitcast {{.*}} to vector<8xbf16>
func.func @integer_keys(%x: tensor<1x16x8xbf16>) -> tensor<1x8x8xbf16> {
  %start = arith.constant 0xFF80 : bf16
  %window = tensor.empty() : tensor<2xbf16>
  %empty = tensor.empty() : tensor<1x8x8xbf16>
  %init = linalg.fill ins(%start : bf16) outs(%empty : tensor<1x8x8xbf16>) -> tensor<1x8x8xbf16>
  %y = linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>,
      pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1, 8], lanes = 8, unroll = 1>}
      ins(%x, %window : tensor<1x16x8xbf16>, tensor<2xbf16>) outs(%init : tensor<1x8x8xbf16>) -> tensor<1x8x8xbf16>
  return %y : tensor<1x8x8xbf16>
}
