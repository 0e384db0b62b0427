module {
  func.func @main(%arg0: tensor<1x4x8xf32>) -> (tensor<1x3x8xf32>, tensor<1x4x1xf32>) attributes {pooling.signature = (tensor<1x4x8xf32>) -> (tensor<1x3x8xf32>, tensor<1x4x1xf32>)} {
    %cst = arith.constant 8.000000e+00 : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 0, 1] high[0, 0, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index):
      tensor.yield %cst_1 : f32
    } : tensor<1x4x8xf32> to tensor<1x4x10xf32>
    %0 = tensor.empty() : tensor<2x3xf32>
    %1 = tensor.empty() : tensor<1x3x8xf32>
    %2 = linalg.fill ins(%cst_1 : f32) outs(%1 : tensor<1x3x8xf32>) -> tensor<1x3x8xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d0, d1 + d3, d2 + d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d3, d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %0 : tensor<1x4x10xf32>, tensor<2x3xf32>) outs(%2 : tensor<1x3x8xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 2, 4], lanes = 4, unroll = 2, task = [1, 1, 0], prefetch = 16, defer_nan = true>} {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %8 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %8 : f32
    } -> tensor<1x3x8xf32>
    %4 = tensor.empty() : tensor<1x4x1xf32>
    %5 = linalg.fill ins(%cst_0 : f32) outs(%4 : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
    %6 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%arg0 : tensor<1x4x8xf32>) outs(%5 : tensor<1x4x1xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 2, 1], lanes = 4, lanes_over = taps>} {
    ^bb0(%in: f32, %out: f32):
      %8 = arith.addf %out, %in : f32
      linalg.yield %8 : f32
    } -> tensor<1x4x1xf32>
    %7 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%6 : tensor<1x4x1xf32>) outs(%4 : tensor<1x4x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %8 = arith.divf %in, %cst : f32
      linalg.yield %8 : f32
    } -> tensor<1x4x1xf32>
    return %3, %7 : tensor<1x3x8xf32>, tensor<1x4x1xf32>
  }
}
