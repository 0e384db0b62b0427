module {
  func.func @stem(%arg0: tensor<1x2x10x40xf32>) -> tensor<1x2x5x20xf32> attributes {pooling.signature = (tensor<1x2x10x40xf32>) -> tensor<1x2x5x20xf32>} {
    %cst = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 0, 0] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x2x10x40xf32> to tensor<1x2x11x41xf32>
    %0 = tensor.empty() : tensor<3x3xf32>
    %1 = tensor.empty() : tensor<1x2x5x20xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x2x5x20xf32>) -> tensor<1x2x5x20xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 * 2 + d4, d3 * 2 + d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %0 : tensor<1x2x11x41xf32>, tensor<3x3xf32>) outs(%2 : tensor<1x2x5x20xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 2], lanes = 2, unroll = 2, block = 256>} {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %4 = arith.maximumf %out, %in : f32
      linalg.yield %4 : f32
    } -> tensor<1x2x5x20xf32>
    return %3 : tensor<1x2x5x20xf32>
  }
  func.func @tasks(%arg0: tensor<2x2x7x20xf32>) -> tensor<2x2x7x20xf32> attributes {pooling.signature = (tensor<2x2x7x20xf32>) -> tensor<2x2x7x20xf32>} {
    %cst = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 2.000000e+00]> : tensor<20xf32>
    %cst_0 = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 2.000000e+00]> : tensor<7xf32>
    %cst_1 = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst_1 : f32
    } : tensor<2x2x7x20xf32> to tensor<2x2x9x22xf32>
    %0 = tensor.empty() : tensor<3x3xf32>
    %1 = tensor.empty() : tensor<2x2x7x20xf32>
    %2 = linalg.fill ins(%cst_1 : f32) outs(%1 : tensor<2x2x7x20xf32>) -> tensor<2x2x7x20xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 + d4, d3 + d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %0 : tensor<2x2x9x22xf32>, tensor<3x3xf32>) outs(%2 : tensor<2x2x7x20xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 2, 4], lanes = 4, unroll = 2, block = 64>} {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %5 = arith.addf %out, %in : f32
      linalg.yield %5 : f32
    } -> tensor<2x2x7x20xf32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3, %cst_0, %cst : tensor<2x2x7x20xf32>, tensor<7xf32>, tensor<20xf32>) outs(%1 : tensor<2x2x7x20xf32>) {
    ^bb0(%in: f32, %in_2: f32, %in_3: f32, %out: f32):
      %5 = arith.mulf %in_2, %in_3 : f32
      %6 = arith.divf %in, %5 : f32
      linalg.yield %6 : f32
    } -> tensor<2x2x7x20xf32>
    return %4 : tensor<2x2x7x20xf32>
  }
  func.func @defer_nan(%arg0: tensor<1x8x10x20xf32>) -> tensor<1x4x5x20xf32> attributes {pooling.signature = (tensor<1x8x10x20xf32>) -> tensor<1x4x5x20xf32>} {
    %cst = arith.constant 0x7F800000 : f32
    %0 = tensor.empty() : tensor<2x2xf32>
    %1 = tensor.empty() : tensor<1x4x5x20xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x4x5x20xf32>) -> tensor<1x4x5x20xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %0 : tensor<1x8x10x20xf32>, tensor<2x2xf32>) outs(%2 : tensor<1x4x5x20xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 4], lanes = 4, unroll = 2, block = 256>} {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %4 = arith.minimumf %out, %in : f32
      linalg.yield %4 : f32
    } -> tensor<1x4x5x20xf32>
    return %3 : tensor<1x4x5x20xf32>
  }
  func.func @scalar(%arg0: tensor<1x2x5x6xf64>) -> tensor<1x2x5x6xf64> attributes {pooling.signature = (tensor<1x2x5x6xf64>) -> tensor<1x2x5x6xf64>} {
    %cst = arith.constant 0.000000e+00 : f64
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f64
    } : tensor<1x2x5x6xf64> to tensor<1x2x7x8xf64>
    %0 = tensor.empty() : tensor<2x2xf64>
    %1 = tensor.empty() : tensor<1x2x5x6xf64>
    %2 = linalg.fill ins(%cst : f64) outs(%1 : tensor<1x2x5x6xf64>) -> tensor<1x2x5x6xf64>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 + d4 * 2, d3 + d5 * 2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %0 : tensor<1x2x7x8xf64>, tensor<2x2xf64>) outs(%2 : tensor<1x2x5x6xf64>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], block = 32>} {
    ^bb0(%in: f64, %in_0: f64, %out: f64):
      %4 = arith.addf %out, %in : f64
      linalg.yield %4 : f64
    } -> tensor<1x2x5x6xf64>
    return %3 : tensor<1x2x5x6xf64>
  }
  func.func @tap_loops(%arg0: tensor<1x8x8x8xf16>) -> tensor<1x5x5x8xf16> attributes {pooling.signature = (tensor<1x8x8x8xf16>) -> tensor<1x5x5x8xf16>} {
    %cst = arith.constant 0xFC00 : f16
    %padded = tensor.pad %arg0 low[0, 2, 2, 0] high[0, 3, 3, 0] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f16
    } : tensor<1x8x8x8xf16> to tensor<1x13x13x8xf16>
    %0 = tensor.empty() : tensor<5x5xf16>
    %1 = tensor.empty() : tensor<1x5x5x8xf16>
    %2 = linalg.fill ins(%cst : f16) outs(%1 : tensor<1x5x5x8xf16>) -> tensor<1x5x5x8xf16>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %0 : tensor<1x13x13x8xf16>, tensor<5x5xf16>) outs(%2 : tensor<1x5x5x8xf16>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 8], lanes = 8, block = 32>} {
    ^bb0(%in: f16, %in_0: f16, %out: f16):
      %4 = arith.maximumf %out, %in : f16
      linalg.yield %4 : f16
    } -> tensor<1x5x5x8xf16>
    return %3 : tensor<1x5x5x8xf16>
  }
  func.func @channels_last_bf16(%arg0: tensor<1x6x6x32xbf16>) -> tensor<1x3x3x32xbf16> attributes {pooling.signature = (tensor<1x6x6x32xbf16>) -> tensor<1x3x3x32xbf16>} {
    %cst = arith.constant 0xFF80 : bf16
    %0 = tensor.empty() : tensor<2x2xbf16>
    %1 = tensor.empty() : tensor<1x3x3x32xbf16>
    %2 = linalg.fill ins(%cst : bf16) outs(%1 : tensor<1x3x3x32xbf16>) -> tensor<1x3x3x32xbf16>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %0 : tensor<1x6x6x32xbf16>, tensor<2x2xbf16>) outs(%2 : tensor<1x3x3x32xbf16>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 8], lanes = 8, unroll = 2, block = 256>} {
    ^bb0(%in: bf16, %in_0: bf16, %out: bf16):
      %4 = arith.maximumf %out, %in : bf16
      linalg.yield %4 : bf16
    } -> tensor<1x3x3x32xbf16>
    return %3 : tensor<1x3x3x32xbf16>
  }
  func.func @three_channels(%arg0: tensor<1x4x40x3xf32>) -> tensor<1x2x20x3xf32> attributes {pooling.signature = (tensor<1x4x40x3xf32>) -> tensor<1x2x20x3xf32>} {
    %cst = arith.constant 4.000000e+00 : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<2x2xf32>
    %1 = tensor.empty() : tensor<1x2x20x3xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<1x2x20x3xf32>) -> tensor<1x2x20x3xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %0 : tensor<1x4x40x3xf32>, tensor<2x2xf32>) outs(%2 : tensor<1x2x20x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], unroll = 2, block = 256>} {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %5 = arith.addf %out, %in : f32
      linalg.yield %5 : f32
    } -> tensor<1x2x20x3xf32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3 : tensor<1x2x20x3xf32>) outs(%1 : tensor<1x2x20x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %5 = arith.divf %in, %cst : f32
      linalg.yield %5 : f32
    } -> tensor<1x2x20x3xf32>
    return %4 : tensor<1x2x20x3xf32>
  }
  func.func @narrow_rows(%arg0: tensor<5x7xf32>) -> tensor<5x7xf32> attributes {pooling.signature = (tensor<5x7xf32>) -> tensor<5x7xf32>} {
    %cst = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 1] high[0, 1] {
    ^bb0(%arg1: index, %arg2: index):
      tensor.yield %cst : f32
    } : tensor<5x7xf32> to tensor<5x9xf32>
    %0 = tensor.empty() : tensor<3xf32>
    %1 = tensor.empty() : tensor<5x7xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<5x7xf32>) -> tensor<5x7xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded, %0 : tensor<5x9xf32>, tensor<3xf32>) outs(%2 : tensor<5x7xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1], unroll = 1, block = 256>} {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %4 = arith.addf %out, %in : f32
      linalg.yield %4 : f32
    } -> tensor<5x7xf32>
    return %3 : tensor<5x7xf32>
  }
  func.func @volume(%arg0: tensor<1x4x4x6x16xi8>) -> tensor<1x2x2x3x16xi8> attributes {pooling.signature = (tensor<1x4x4x6x16xi8>) -> tensor<1x2x2x3x16xi8>} {
    %c-128_i8 = arith.constant -128 : i8
    %0 = tensor.empty() : tensor<2x2x2xi8>
    %1 = tensor.empty() : tensor<1x2x2x3x16xi8>
    %2 = linalg.fill ins(%c-128_i8 : i8) outs(%1 : tensor<1x2x2x3x16xi8>) -> tensor<1x2x2x3x16xi8>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6, d7) -> (d0, d1 * 2 + d5, d2 * 2 + d6, d3 * 2 + d7, d4)>, affine_map<(d0, d1, d2, d3, d4, d5, d6, d7) -> (d5, d6, d7)>, affine_map<(d0, d1, d2, d3, d4, d5, d6, d7) -> (d0, d1, d2, d3, d4)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%arg0, %0 : tensor<1x4x4x6x16xi8>, tensor<2x2x2xi8>) outs(%2 : tensor<1x2x2x3x16xi8>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1, 16], lanes = 16, unroll = 3, block = 256>} {
    ^bb0(%in: i8, %in_0: i8, %out: i8):
      %4 = arith.maxsi %out, %in : i8
      linalg.yield %4 : i8
    } -> tensor<1x2x2x3x16xi8>
    return %3 : tensor<1x2x2x3x16xi8>
  }
  func.func @quantized(%arg0: tensor<1x4x6x16xi8>) -> tensor<1x2x3x16xi8> attributes {pooling.signature = (tensor<1x4x6x16xui8>) -> tensor<1x2x3x16xi8>} {
    %cst = arith.constant 1.270000e+02 : f64
    %cst_0 = arith.constant -1.280000e+02 : f64
    %cst_1 = arith.constant 5.000000e-01 : f64
    %cst_2 = arith.constant 4.000000e+00 : f64
    %c-512_i16 = arith.constant -512 : i16
    %c0_i16 = arith.constant 0 : i16
    %0 = tensor.empty() : tensor<2x2xi16>
    %1 = tensor.empty() : tensor<1x2x3x16xi16>
    %2 = linalg.fill ins(%c0_i16 : i16) outs(%1 : tensor<1x2x3x16xi16>) -> tensor<1x2x3x16xi16>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %0 : tensor<1x4x6x16xi8>, tensor<2x2xi16>) outs(%2 : tensor<1x2x3x16xi16>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 16], lanes = 16, unroll = 2, block = 256>} {
    ^bb0(%in: i8, %in_3: i16, %out: i16):
      %6 = arith.extui %in : i8 to i16
      %7 = arith.addi %out, %6 : i16
      linalg.yield %7 : i16
    } -> tensor<1x2x3x16xi16>
    %4 = tensor.empty() : tensor<1x2x3x16xi8>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3 : tensor<1x2x3x16xi16>) outs(%4 : tensor<1x2x3x16xi8>) {
    ^bb0(%in: i16, %out: i8):
      %6 = arith.addi %in, %c-512_i16 : i16
      %7 = arith.sitofp %6 : i16 to f64
      %8 = arith.mulf %7, %cst_1 : f64
      %9 = arith.divf %8, %cst_2 : f64
      %10 = arith.maximumf %9, %cst_0 fastmath<nsz> : f64
      %11 = arith.minimumf %10, %cst fastmath<nsz> : f64
      %12 = math.round %11 : f64
      %13 = arith.fptosi %12 : f64 to i32
      %14 = arith.trunci %13 : i32 to i8
      linalg.yield %14 : i8
    } -> tensor<1x2x3x16xi8>
    return %5 : tensor<1x2x3x16xi8>
  }
  func.func @global(%arg0: tensor<2x3x12x12xf32>) -> tensor<2x3x1x1xf32> attributes {pooling.signature = (tensor<2x3x12x12xf32>) -> tensor<2x3x1x1xf32>} {
    %cst = arith.constant 1.440000e+02 : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<2x3x1x1xf32>
    %1 = linalg.fill ins(%cst_0 : f32) outs(%0 : tensor<2x3x1x1xf32>) -> tensor<2x3x1x1xf32>
    %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0 : tensor<2x3x12x12xf32>) outs(%1 : tensor<2x3x1x1xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], lanes = 4, lanes_over = taps, block = 256, split = 8>} {
    ^bb0(%in: f32, %out: f32):
      %4 = arith.addf %out, %in : f32
      linalg.yield %4 : f32
    } -> tensor<2x3x1x1xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%2 : tensor<2x3x1x1xf32>) outs(%0 : tensor<2x3x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %4 = arith.divf %in, %cst : f32
      linalg.yield %4 : f32
    } -> tensor<2x3x1x1xf32>
    return %3 : tensor<2x3x1x1xf32>
  }
  func.func @global_channels_last(%arg0: tensor<1x6x8x16xf32>) -> tensor<1x1x1x16xf32> attributes {pooling.signature = (tensor<1x6x8x16xf32>) -> tensor<1x1x1x16xf32>} {
    %cst = arith.constant 4.800000e+01 : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<1x1x1x16xf32>
    %1 = linalg.fill ins(%cst_0 : f32) outs(%0 : tensor<1x1x1x16xf32>) -> tensor<1x1x1x16xf32>
    %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d4, d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0 : tensor<1x6x8x16xf32>) outs(%1 : tensor<1x1x1x16xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 4], lanes = 4, block = 64, split = 4, split_stride = 4>} {
    ^bb0(%in: f32, %out: f32):
      %4 = arith.addf %out, %in : f32
      linalg.yield %4 : f32
    } -> tensor<1x1x1x16xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%2 : tensor<1x1x1x16xf32>) outs(%0 : tensor<1x1x1x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %4 = arith.divf %in, %cst : f32
      linalg.yield %4 : f32
    } -> tensor<1x1x1x16xf32>
    return %3 : tensor<1x1x1x16xf32>
  }
  func.func @split_over_warps(%arg0: tensor<3x512xf32>) -> tensor<3x1xf32> attributes {pooling.signature = (tensor<3x512xf32>) -> tensor<3x1xf32>} {
    %cst = arith.constant 0xFF800000 : f32
    %0 = tensor.empty() : tensor<3x1xf32>
    %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<3x1xf32>) -> tensor<3x1xf32>
    %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0 : tensor<3x512xf32>) outs(%1 : tensor<3x1xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1], lanes = 4, lanes_over = taps, block = 128, split = 64>} {
    ^bb0(%in: f32, %out: f32):
      %3 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %3 : f32
    } -> tensor<3x1xf32>
    return %2 : tensor<3x1xf32>
  }
  func.func @sliding_taps(%arg0: tensor<2x70xf32>) -> tensor<2x7xf32> attributes {pooling.signature = (tensor<2x70xf32>) -> tensor<2x7xf32>} {
    %cst = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 3] high[0, 2] {
    ^bb0(%arg1: index, %arg2: index):
      tensor.yield %cst : f32
    } : tensor<2x70xf32> to tensor<2x75xf32>
    %0 = tensor.empty() : tensor<21xf32>
    %1 = tensor.empty() : tensor<2x7xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<2x7xf32>) -> tensor<2x7xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 9 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded, %0 : tensor<2x75xf32>, tensor<21xf32>) outs(%2 : tensor<2x7xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1], block = 32, split = 8>} {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %4 = arith.addf %out, %in : f32
      linalg.yield %4 : f32
    } -> tensor<2x7xf32>
    return %3 : tensor<2x7xf32>
  }
  func.func @long_windows(%arg0: tensor<70x8xf32>) -> tensor<21x8xf32> attributes {pooling.signature = (tensor<70x8xf32>) -> tensor<21x8xf32>} {
    %cst = arith.constant 0xFF800000 : f32
    %0 = tensor.empty() : tensor<50xf32>
    %1 = tensor.empty() : tensor<21x8xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<21x8xf32>) -> tensor<21x8xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0 + d2, d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %0 : tensor<70x8xf32>, tensor<50xf32>) outs(%2 : tensor<21x8xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 4], lanes = 4, block = 256, split = 8, split_stride = 32>} {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %4 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %4 : f32
    } -> tensor<21x8xf32>
    return %3 : tensor<21x8xf32>
  }
  func.func @two_passes(%arg0: tensor<1x1x20x24xf32>) -> tensor<1x1x20x24xf32> attributes {pooling.signature = (tensor<1x1x20x24xf32>) -> tensor<1x1x20x24xf32>} {
    %cst = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 0, 4, 4] high[0, 0, 4, 4] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x1x20x24xf32> to tensor<1x1x28x32xf32>
    %0 = tensor.empty() : tensor<9x9xf32>
    %1 = tensor.empty() : tensor<1x1x20x24xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x1x20x24xf32>) -> tensor<1x1x20x24xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 + d4, d3 + d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %0 : tensor<1x1x28x32xf32>, tensor<9x9xf32>) outs(%2 : tensor<1x1x20x24xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 2, 4], lanes = 4, unroll = 1, block = 64, box = [1, 1, 4, 3], two_passes = true>} {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %4 = arith.addf %out, %in : f32
      linalg.yield %4 : f32
    } -> tensor<1x1x20x24xf32>
    return %3 : tensor<1x1x20x24xf32>
  }
  func.func @two_passes_channels_last(%arg0: tensor<1x13x11x8xf32>) -> tensor<1x7x6x8xf32> attributes {pooling.signature = (tensor<1x13x11x8xf32>) -> tensor<1x7x6x8xf32>} {
    %cst = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 3, 3, 0] high[0, 3, 3, 0] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x13x11x8xf32> to tensor<1x19x17x8xf32>
    %0 = tensor.empty() : tensor<7x7xf32>
    %1 = tensor.empty() : tensor<1x7x6x8xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x7x6x8xf32>) -> tensor<1x7x6x8xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %0 : tensor<1x19x17x8xf32>, tensor<7x7xf32>) outs(%2 : tensor<1x7x6x8xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 2, 1, 4], lanes = 4, block = 32, box = [1, 2, 3, 2], two_passes = true>} {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %4 = arith.maximumf %out, %in : f32
      linalg.yield %4 : f32
    } -> tensor<1x7x6x8xf32>
    return %3 : tensor<1x7x6x8xf32>
  }
  func.func @copy_planes(%arg0: tensor<1x8x5x7xf32>) -> tensor<1x8x5x7xf32> attributes {pooling.signature = (tensor<1x8x5x7xf32>) -> tensor<1x8x5x7xf32>} {
    %cst = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 2.000000e+00]> : tensor<7xf32>
    %cst_0 = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 2.000000e+00]> : tensor<5xf32>
    %cst_1 = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst_1 : f32
    } : tensor<1x8x5x7xf32> to tensor<1x8x7x9xf32>
    %0 = tensor.empty() : tensor<3x3xf32>
    %1 = tensor.empty() : tensor<1x8x5x7xf32>
    %2 = linalg.fill ins(%cst_1 : f32) outs(%1 : tensor<1x8x5x7xf32>) -> tensor<1x8x5x7xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 + d4, d3 + d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %0 : tensor<1x8x7x9xf32>, tensor<3x3xf32>) outs(%2 : tensor<1x8x5x7xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], unroll = 2, block = 64, box = [1, 4, 5, 7], copy_planes = true>} {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %5 = arith.addf %out, %in : f32
      linalg.yield %5 : f32
    } -> tensor<1x8x5x7xf32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3, %cst_0, %cst : tensor<1x8x5x7xf32>, tensor<5xf32>, tensor<7xf32>) outs(%1 : tensor<1x8x5x7xf32>) {
    ^bb0(%in: f32, %in_2: f32, %in_3: f32, %out: f32):
      %5 = arith.mulf %in_2, %in_3 : f32
      %6 = arith.divf %in, %5 : f32
      linalg.yield %6 : f32
    } -> tensor<1x8x5x7xf32>
    return %4 : tensor<1x8x5x7xf32>
  }
  func.func @copy_planes_two_passes(%arg0: tensor<1x4x7x9xf32>) -> tensor<1x4x7x9xf32> attributes {pooling.signature = (tensor<1x4x7x9xf32>) -> tensor<1x4x7x9xf32>} {
    %cst = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 0, 2, 2] high[0, 0, 2, 2] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x4x7x9xf32> to tensor<1x4x11x13xf32>
    %0 = tensor.empty() : tensor<5x5xf32>
    %1 = tensor.empty() : tensor<1x4x7x9xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x4x7x9xf32>) -> tensor<1x4x7x9xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 + d4, d3 + d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %0 : tensor<1x4x11x13xf32>, tensor<5x5xf32>) outs(%2 : tensor<1x4x7x9xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 2, 3], unroll = 1, block = 32, box = [1, 4, 4, 3], copy_planes = true, two_passes = true>} {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %4 = arith.maximumf %out, %in : f32
      linalg.yield %4 : f32
    } -> tensor<1x4x7x9xf32>
    return %3 : tensor<1x4x7x9xf32>
  }
  func.func @indices(%arg0: tensor<1x2x6x20xf32>) -> (tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>) attributes {pooling.signature = (tensor<1x2x6x20xf32>) -> (tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>)} {
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %c20_i32 = arith.constant 20 : i32
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 0, 0] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x2x6x20xf32> to tensor<1x2x7x21xf32>
    %0 = tensor.empty() : tensor<3x3xf32>
    %1 = tensor.empty() : tensor<1x2x3x10xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x2x3x10xf32>) -> tensor<1x2x3x10xf32>
    %3 = tensor.empty() : tensor<1x2x3x10xi32>
    %4 = linalg.fill ins(%c0_i32 : i32) outs(%3 : tensor<1x2x3x10xi32>) -> tensor<1x2x3x10xi32>
    %5:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 * 2 + d4, d3 * 2 + d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %0 : tensor<1x2x7x21xf32>, tensor<3x3xf32>) outs(%2, %4 : tensor<1x2x3x10xf32>, tensor<1x2x3x10xi32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 2], lanes = 2, unroll = 2, block = 256>} {
    ^bb0(%in: f32, %in_0: f32, %out: f32, %out_1: i32):
      %8 = linalg.index 4 : index
      %9 = linalg.index 5 : index
      %10 = arith.index_cast %8 : index to i32
      %11 = arith.muli %10, %c20_i32 : i32
      %12 = arith.index_cast %9 : index to i32
      %13 = arith.addi %11, %12 : i32
      %14 = arith.cmpf ogt, %in, %out : f32
      %15 = arith.cmpf uno, %in, %in : f32
      %16 = arith.ori %14, %15 : i1
      %17 = arith.select %16, %in, %out : f32
      %18 = arith.select %16, %13, %out_1 : i32
      linalg.yield %17, %18 : f32, i32
    } -> (tensor<1x2x3x10xf32>, tensor<1x2x3x10xi32>)
    %6 = tensor.empty() : tensor<1x2x3x10xi64>
    %7:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%5#0, %5#1 : tensor<1x2x3x10xf32>, tensor<1x2x3x10xi32>) outs(%1, %6 : tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>) {
    ^bb0(%in: f32, %in_0: i32, %out: f32, %out_1: i64):
      %8 = linalg.index 2 : index
      %9 = linalg.index 3 : index
      %10 = arith.index_cast %8 : index to i32
      %11 = arith.muli %10, %c2_i32 : i32
      %12 = arith.subi %c1_i32, %11 : i32
      %13 = arith.maxsi %12, %c0_i32 : i32
      %14 = arith.muli %13, %c20_i32 : i32
      %15 = arith.index_cast %9 : index to i32
      %16 = arith.muli %15, %c2_i32 : i32
      %17 = arith.subi %c1_i32, %16 : i32
      %18 = arith.maxsi %17, %c0_i32 : i32
      %19 = arith.addi %14, %18 : i32
      %20 = arith.maxsi %in_0, %19 : i32
      %21 = arith.subi %11, %c1_i32 : i32
      %22 = arith.muli %21, %c20_i32 : i32
      %23 = arith.subi %16, %c1_i32 : i32
      %24 = arith.addi %22, %23 : i32
      %25 = arith.addi %20, %24 : i32
      %26 = arith.extsi %25 : i32 to i64
      linalg.yield %in, %26 : f32, i64
    } -> (tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>)
    return %7#0, %7#1 : tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>
  }
  func.func @window_indices(%arg0: tensor<1x4x6x8xf32>) -> (tensor<1x2x3x8xf32>, tensor<1x2x3x8xi32>) attributes {pooling.signature = (tensor<1x4x6x8xf32>) -> (tensor<1x2x3x8xf32>, tensor<1x2x3x8xi32>)} {
    %c2_i32 = arith.constant 2 : i32
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant 0x7F800000 : f32
    %0 = tensor.empty() : tensor<2x2xf32>
    %1 = tensor.empty() : tensor<1x2x3x8xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x2x3x8xf32>) -> tensor<1x2x3x8xf32>
    %3 = tensor.empty() : tensor<1x2x3x8xi32>
    %4 = linalg.fill ins(%c0_i32 : i32) outs(%3 : tensor<1x2x3x8xi32>) -> tensor<1x2x3x8xi32>
    %5:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %0 : tensor<1x4x6x8xf32>, tensor<2x2xf32>) outs(%2, %4 : tensor<1x2x3x8xf32>, tensor<1x2x3x8xi32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 4], lanes = 4, unroll = 2, block = 256>} {
    ^bb0(%in: f32, %in_0: f32, %out: f32, %out_1: i32):
      %6 = linalg.index 4 : index
      %7 = linalg.index 5 : index
      %8 = arith.index_cast %6 : index to i32
      %9 = arith.muli %8, %c2_i32 : i32
      %10 = arith.index_cast %7 : index to i32
      %11 = arith.addi %9, %10 : i32
      %12 = arith.cmpf olt, %in, %out : f32
      %13 = arith.cmpf uno, %in, %in : f32
      %14 = arith.ori %12, %13 : i1
      %15 = arith.select %14, %in, %out : f32
      %16 = arith.select %14, %11, %out_1 : i32
      linalg.yield %15, %16 : f32, i32
    } -> (tensor<1x2x3x8xf32>, tensor<1x2x3x8xi32>)
    return %5#0, %5#1 : tensor<1x2x3x8xf32>, tensor<1x2x3x8xi32>
  }
  func.func @adaptive(%arg0: tensor<1x2x8x41xf32>) -> tensor<1x2x3x2xf32> attributes {pooling.signature = (tensor<1x2x8x41xf32>) -> tensor<1x2x3x2xf32>} {
    %cst = arith.constant 2.100000e+01 : f32
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant dense<[3.000000e+00, 4.000000e+00, 3.000000e+00]> : tensor<3xf32>
    %cst_1 = arith.constant 0.000000e+00 : f32
    %cst_2 = arith.constant dense<[0, 2, 5]> : tensor<3xi32>
    %cst_3 = arith.constant dense<[3, 4, 3]> : tensor<3xi32>
    %cst_4 = arith.constant dense<[0, 20]> : tensor<2xi32>
    %cst_5 = arith.constant dense<21> : tensor<2xi32>
    %0 = tensor.empty() : tensor<4x21xf32>
    %1 = tensor.empty() : tensor<1x2x3x2xf32>
    %2 = linalg.fill ins(%cst_1 : f32) outs(%1 : tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst_2, %cst_3, %cst_4, %cst_5, %0 : tensor<3xi32>, tensor<3xi32>, tensor<2xi32>, tensor<2xi32>, tensor<4x21xf32>) outs(%2 : tensor<1x2x3x2xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], block = 256, split = 8>} {
    ^bb0(%in: i32, %in_6: i32, %in_7: i32, %in_8: i32, %in_9: f32, %out: f32):
      %5 = linalg.index 1 : index
      %6 = linalg.index 4 : index
      %7 = linalg.index 5 : index
      %8 = arith.index_cast %in_6 : i32 to index
      %9 = arith.cmpi ult, %6, %8 : index
      %10 = arith.index_cast %in_8 : i32 to index
      %11 = arith.cmpi ult, %7, %10 : index
      %12 = arith.andi %9, %11 : i1
      %13 = scf.if %12 -> (f32) {
        %14 = arith.index_cast %in : i32 to index
        %15 = arith.addi %14, %6 : index
        %16 = arith.index_cast %in_7 : i32 to index
        %17 = arith.addi %16, %7 : index
        %extracted = tensor.extract %arg0[%c0, %5, %15, %17] : tensor<1x2x8x41xf32>
        %18 = arith.addf %out, %extracted : f32
        scf.yield %18 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %13 : f32
    } -> tensor<1x2x3x2xf32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3, %cst_0 : tensor<1x2x3x2xf32>, tensor<3xf32>) outs(%1 : tensor<1x2x3x2xf32>) {
    ^bb0(%in: f32, %in_6: f32, %out: f32):
      %5 = arith.mulf %in_6, %cst : f32
      %6 = arith.divf %in, %5 : f32
      linalg.yield %6 : f32
    } -> tensor<1x2x3x2xf32>
    return %4 : tensor<1x2x3x2xf32>
  }
  func.func @adaptive_indices(%arg0: tensor<1x7x8x8xf32>) -> (tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>) attributes {pooling.signature = (tensor<1x7x8x8xf32>) -> (tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>)} {
    %c0 = arith.constant 0 : index
    %c8_i32 = arith.constant 8 : i32
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant 0xFF800000 : f32
    %cst_0 = arith.constant dense<[0, 2, 4]> : tensor<3xi32>
    %cst_1 = arith.constant dense<3> : tensor<3xi32>
    %cst_2 = arith.constant dense<[0, 2, 5]> : tensor<3xi32>
    %cst_3 = arith.constant dense<[3, 4, 3]> : tensor<3xi32>
    %0 = tensor.empty() : tensor<3x4xf32>
    %1 = tensor.empty() : tensor<1x3x3x8xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x3x3x8xf32>) -> tensor<1x3x3x8xf32>
    %3 = tensor.empty() : tensor<1x3x3x8xi32>
    %4 = linalg.fill ins(%c0_i32 : i32) outs(%3 : tensor<1x3x3x8xi32>) -> tensor<1x3x3x8xi32>
    %5:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst_0, %cst_1, %cst_2, %cst_3, %0 : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3x4xf32>) outs(%2, %4 : tensor<1x3x3x8xf32>, tensor<1x3x3x8xi32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 4], lanes = 4, unroll = 2, block = 256>} {
    ^bb0(%in: i32, %in_4: i32, %in_5: i32, %in_6: i32, %in_7: f32, %out: f32, %out_8: i32):
      %8 = linalg.index 3 : index
      %9 = linalg.index 4 : index
      %10 = linalg.index 5 : index
      %11 = arith.index_cast %in_4 : i32 to index
      %12 = arith.cmpi ult, %9, %11 : index
      %13 = arith.index_cast %in_6 : i32 to index
      %14 = arith.cmpi ult, %10, %13 : index
      %15 = arith.andi %12, %14 : i1
      %16:2 = scf.if %15 -> (f32, i32) {
        %17 = arith.index_cast %in : i32 to index
        %18 = arith.addi %17, %9 : index
        %19 = arith.index_cast %in_5 : i32 to index
        %20 = arith.addi %19, %10 : index
        %extracted = tensor.extract %arg0[%c0, %18, %20, %8] : tensor<1x7x8x8xf32>
        %21 = arith.index_cast %9 : index to i32
        %22 = arith.muli %21, %c8_i32 : i32
        %23 = arith.index_cast %10 : index to i32
        %24 = arith.addi %22, %23 : i32
        %25 = arith.cmpf ogt, %extracted, %out : f32
        %26 = arith.cmpf uno, %extracted, %extracted : f32
        %27 = arith.ori %25, %26 : i1
        %28 = arith.select %27, %extracted, %out : f32
        %29 = arith.select %27, %24, %out_8 : i32
        scf.yield %28, %29 : f32, i32
      } else {
        scf.yield %out, %out_8 : f32, i32
      }
      linalg.yield %16#0, %16#1 : f32, i32
    } -> (tensor<1x3x3x8xf32>, tensor<1x3x3x8xi32>)
    %6 = tensor.empty() : tensor<1x3x3x8xi64>
    %7:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d1)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%5#0, %5#1, %cst_0, %cst_2 : tensor<1x3x3x8xf32>, tensor<1x3x3x8xi32>, tensor<3xi32>, tensor<3xi32>) outs(%1, %6 : tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>) {
    ^bb0(%in: f32, %in_4: i32, %in_5: i32, %in_6: i32, %out: f32, %out_7: i64):
      %8 = arith.muli %in_5, %c8_i32 : i32
      %9 = arith.addi %8, %in_6 : i32
      %10 = arith.addi %in_4, %9 : i32
      %11 = arith.extsi %10 : i32 to i64
      linalg.yield %in, %11 : f32, i64
    } -> (tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>)
    return %7#0, %7#1 : tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>
  }
  func.func @max_gradient(%arg0: tensor<1x2x3x10xf32>, %arg1: tensor<1x2x6x20xf32>, %arg2: tensor<1x2x3x10xi64>) -> tensor<1x2x6x20xf32> attributes {pooling.signature = (tensor<1x2x3x10xf32>, tensor<1x2x6x20xf32>, tensor<1x2x3x10xi64>) -> tensor<1x2x6x20xf32>} {
    %c0 = arith.constant 0 : index
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant dense<[1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 1]> : tensor<20xi32>
    %cst_1 = arith.constant dense<[0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9]> : tensor<20xi32>
    %cst_2 = arith.constant dense<[1, 2, 1, 2, 1, 1]> : tensor<6xi32>
    %cst_3 = arith.constant dense<[0, 0, 1, 1, 2, 2]> : tensor<6xi32>
    %c32_i64 = arith.constant 32 : i64
    %c-1_i32 = arith.constant -1 : i32
    %c0_i32 = arith.constant 0 : i32
    %c40_i32 = arith.constant 40 : i32
    %c20_i32 = arith.constant 20 : i32
    %cst_4 = arith.constant dense<[0, 1, 3]> : tensor<3xi32>
    %cst_5 = arith.constant dense<[0, 1, 3, 5, 7, 9, 11, 13, 15, 17]> : tensor<10xi32>
    %cst_6 = arith.constant dense<[2, 3, 3]> : tensor<3xi32>
    %cst_7 = arith.constant dense<[2, 3, 3, 3, 3, 3, 3, 3, 3, 3]> : tensor<10xi32>
    %0 = tensor.empty() : tensor<1x2x3x10xi32>
    %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2, %cst_4, %cst_5, %cst_6, %cst_7 : tensor<1x2x3x10xi64>, tensor<3xi32>, tensor<10xi32>, tensor<3xi32>, tensor<10xi32>) outs(%0 : tensor<1x2x3x10xi32>) {
    ^bb0(%in: i64, %in_8: i32, %in_9: i32, %in_10: i32, %in_11: i32, %out: i32):
      %9 = arith.trunci %in : i64 to i32
      %10 = arith.muli %in_8, %c20_i32 : i32
      %11 = arith.addi %10, %in_9 : i32
      %12 = arith.subi %9, %11 : i32
      %13 = arith.muli %in_10, %c20_i32 : i32
      %14 = arith.cmpi ult, %12, %13 : i32
      %15 = arith.subi %12, %c40_i32 : i32
      %16 = arith.minui %12, %15 : i32
      %17 = arith.subi %16, %c20_i32 : i32
      %18 = arith.minui %16, %17 : i32
      %19 = arith.cmpi ult, %18, %in_11 : i32
      %20 = arith.andi %14, %19 : i1
      %21 = arith.select %20, %c0_i32, %c-1_i32 : i32
      %22 = arith.shrui %in, %c32_i64 : i64
      %23 = arith.trunci %22 : i64 to i32
      %24 = arith.ori %21, %23 : i32
      linalg.yield %24 : i32
    } -> tensor<1x2x3x10xi32>
    %2 = tensor.empty() : tensor<1x2x1x1xi32>
    %3 = linalg.fill ins(%c0_i32 : i32) outs(%2 : tensor<1x2x1x1xi32>) -> tensor<1x2x1x1xi32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%1 : tensor<1x2x3x10xi32>) outs(%3 : tensor<1x2x1x1xi32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], lanes = 2, lanes_over = taps, block = 256, split = 4>} {
    ^bb0(%in: i32, %out: i32):
      %9 = arith.maxui %out, %in : i32
      linalg.yield %9 : i32
    } -> tensor<1x2x1x1xi32>
    linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%4 : tensor<1x2x1x1xi32>) {
    ^bb0(%in: i32):
      %9 = arith.cmpi eq, %in, %c0_i32 : i32
      cf.assert %9, "pooling.select_grad: an index is out of range for its window"
      linalg.yield
    }
    %5 = tensor.empty() : tensor<2x2xf32>
    %6 = tensor.empty() : tensor<1x2x6x20xf32>
    %7 = linalg.fill ins(%cst : f32) outs(%6 : tensor<1x2x6x20xf32>) -> tensor<1x2x6x20xf32>
    %8 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst_3, %cst_2, %cst_1, %cst_0, %5 : tensor<6xi32>, tensor<6xi32>, tensor<20xi32>, tensor<20xi32>, tensor<2x2xf32>) outs(%7 : tensor<1x2x6x20xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], unroll = 2, block = 256>} {
    ^bb0(%in: i32, %in_8: i32, %in_9: i32, %in_10: i32, %in_11: f32, %out: f32):
      %9 = linalg.index 1 : index
      %10 = linalg.index 2 : index
      %11 = linalg.index 3 : index
      %12 = linalg.index 4 : index
      %13 = linalg.index 5 : index
      %14 = arith.index_cast %in_8 : i32 to index
      %15 = arith.cmpi ult, %12, %14 : index
      %16 = arith.index_cast %in_10 : i32 to index
      %17 = arith.cmpi ult, %13, %16 : index
      %18 = arith.andi %15, %17 : i1
      %19 = scf.if %18 -> (f32) {
        %20 = arith.index_cast %in : i32 to index
        %21 = arith.addi %20, %12 : index
        %22 = arith.index_cast %in_9 : i32 to index
        %23 = arith.addi %22, %13 : index
        %extracted = tensor.extract %arg0[%c0, %9, %21, %23] : tensor<1x2x3x10xf32>
        %extracted_12 = tensor.extract %arg2[%c0, %9, %21, %23] : tensor<1x2x3x10xi64>
        %24 = arith.trunci %extracted_12 : i64 to i32
        %25 = arith.index_cast %10 : index to i32
        %26 = arith.muli %25, %c20_i32 : i32
        %27 = arith.index_cast %11 : index to i32
        %28 = arith.addi %26, %27 : i32
        %29 = arith.cmpi eq, %24, %28 : i32
        %30 = arith.select %29, %extracted, %cst : f32
        %31 = arith.addf %out, %30 : f32
        scf.yield %31 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %19 : f32
    } -> tensor<1x2x6x20xf32>
    return %8 : tensor<1x2x6x20xf32>
  }
  func.func @max_gradient_channels_last(%arg0: tensor<1x2x3x8xf32>, %arg1: tensor<1x4x6x8xf32>, %arg2: tensor<1x2x3x8xi64>) -> tensor<1x4x6x8xf32> attributes {pooling.signature = (tensor<1x2x3x8xf32>, tensor<1x4x6x8xf32>, tensor<1x2x3x8xi64>) -> tensor<1x4x6x8xf32>} {
    %c12_i32 = arith.constant 12 : i32
    %c2_i32 = arith.constant 2 : i32
    %c0 = arith.constant 0 : index
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant dense<1> : tensor<6xi32>
    %cst_1 = arith.constant dense<[0, 0, 1, 1, 2, 2]> : tensor<6xi32>
    %cst_2 = arith.constant dense<1> : tensor<4xi32>
    %cst_3 = arith.constant dense<[0, 0, 1, 1]> : tensor<4xi32>
    %c32_i64 = arith.constant 32 : i64
    %c-1_i32 = arith.constant -1 : i32
    %c0_i32 = arith.constant 0 : i32
    %c6_i32 = arith.constant 6 : i32
    %cst_4 = arith.constant dense<[0, 2]> : tensor<2xi32>
    %cst_5 = arith.constant dense<[0, 2, 4]> : tensor<3xi32>
    %0 = tensor.empty() : tensor<1x2x3x8xi32>
    %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d1)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2, %cst_4, %cst_5 : tensor<1x2x3x8xi64>, tensor<2xi32>, tensor<3xi32>) outs(%0 : tensor<1x2x3x8xi32>) {
    ^bb0(%in: i64, %in_6: i32, %in_7: i32, %out: i32):
      %9 = arith.trunci %in : i64 to i32
      %10 = arith.muli %in_6, %c6_i32 : i32
      %11 = arith.addi %10, %in_7 : i32
      %12 = arith.subi %9, %11 : i32
      %13 = arith.cmpi ult, %12, %c12_i32 : i32
      %14 = arith.subi %12, %c6_i32 : i32
      %15 = arith.minui %12, %14 : i32
      %16 = arith.cmpi ult, %15, %c2_i32 : i32
      %17 = arith.andi %13, %16 : i1
      %18 = arith.select %17, %c0_i32, %c-1_i32 : i32
      %19 = arith.shrui %in, %c32_i64 : i64
      %20 = arith.trunci %19 : i64 to i32
      %21 = arith.ori %18, %20 : i32
      linalg.yield %21 : i32
    } -> tensor<1x2x3x8xi32>
    %2 = tensor.empty() : tensor<1x1x1x8xi32>
    %3 = linalg.fill ins(%c0_i32 : i32) outs(%2 : tensor<1x1x1x8xi32>) -> tensor<1x1x1x8xi32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d4, d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%1 : tensor<1x2x3x8xi32>) outs(%3 : tensor<1x1x1x8xi32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 2], lanes = 2, unroll = 2, block = 256>} {
    ^bb0(%in: i32, %out: i32):
      %9 = arith.maxui %out, %in : i32
      linalg.yield %9 : i32
    } -> tensor<1x1x1x8xi32>
    linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%4 : tensor<1x1x1x8xi32>) {
    ^bb0(%in: i32):
      %9 = arith.cmpi eq, %in, %c0_i32 : i32
      cf.assert %9, "pooling.select_grad: an index is out of range for its window"
      linalg.yield
    }
    %5 = tensor.empty() : tensor<1x1xf32>
    %6 = tensor.empty() : tensor<1x4x6x8xf32>
    %7 = linalg.fill ins(%cst : f32) outs(%6 : tensor<1x4x6x8xf32>) -> tensor<1x4x6x8xf32>
    %8 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst_3, %cst_2, %cst_1, %cst_0, %5 : tensor<4xi32>, tensor<4xi32>, tensor<6xi32>, tensor<6xi32>, tensor<1x1xf32>) outs(%7 : tensor<1x4x6x8xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 4], lanes = 4, unroll = 2, block = 256>} {
    ^bb0(%in: i32, %in_6: i32, %in_7: i32, %in_8: i32, %in_9: f32, %out: f32):
      %9 = linalg.index 1 : index
      %10 = linalg.index 2 : index
      %11 = linalg.index 3 : index
      %12 = arith.index_cast %in_6 : i32 to index
      %13 = arith.cmpi ugt, %12, %c0 : index
      %14 = arith.index_cast %in_8 : i32 to index
      %15 = arith.cmpi ugt, %14, %c0 : index
      %16 = arith.andi %13, %15 : i1
      %17 = scf.if %16 -> (f32) {
        %18 = arith.index_cast %in : i32 to index
        %19 = arith.index_cast %in_7 : i32 to index
        %extracted = tensor.extract %arg0[%c0, %18, %19, %11] : tensor<1x2x3x8xf32>
        %extracted_10 = tensor.extract %arg2[%c0, %18, %19, %11] : tensor<1x2x3x8xi64>
        %20 = arith.trunci %extracted_10 : i64 to i32
        %21 = arith.index_cast %9 : index to i32
        %22 = arith.muli %21, %c6_i32 : i32
        %23 = arith.index_cast %10 : index to i32
        %24 = arith.addi %22, %23 : i32
        %25 = arith.cmpi eq, %20, %24 : i32
        %26 = arith.select %25, %extracted, %cst : f32
        %27 = arith.addf %out, %26 : f32
        scf.yield %27 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %17 : f32
    } -> tensor<1x4x6x8xf32>
    return %8 : tensor<1x4x6x8xf32>
  }
  func.func @avg_gradient(%arg0: tensor<1x2x3x10xf32>, %arg1: tensor<1x2x6x20xf32>) -> tensor<1x2x6x20xf32> attributes {pooling.signature = (tensor<1x2x3x10xf32>, tensor<1x2x6x20xf32>) -> tensor<1x2x6x20xf32>} {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00]> : tensor<10xf32>
    %cst_0 = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00]> : tensor<3xf32>
    %cst_1 = arith.constant 0.000000e+00 : f32
    %cst_2 = arith.constant dense<[0, 0, 1, 1, 2, 2]> : tensor<6xi32>
    %cst_3 = arith.constant dense<[1, 2, 1, 2, 1, 1]> : tensor<6xi32>
    %cst_4 = arith.constant dense<[0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9]> : tensor<20xi32>
    %cst_5 = arith.constant dense<[1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 1]> : tensor<20xi32>
    %0 = tensor.empty() : tensor<2x2xf32>
    %1 = tensor.empty() : tensor<1x2x6x20xf32>
    %2 = linalg.fill ins(%cst_1 : f32) outs(%1 : tensor<1x2x6x20xf32>) -> tensor<1x2x6x20xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst_2, %cst_3, %cst_4, %cst_5, %0 : tensor<6xi32>, tensor<6xi32>, tensor<20xi32>, tensor<20xi32>, tensor<2x2xf32>) outs(%2 : tensor<1x2x6x20xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], unroll = 2, block = 256>} {
    ^bb0(%in: i32, %in_6: i32, %in_7: i32, %in_8: i32, %in_9: f32, %out: f32):
      %4 = linalg.index 1 : index
      %5 = linalg.index 4 : index
      %6 = linalg.index 5 : index
      %7 = arith.index_cast %in_6 : i32 to index
      %8 = arith.cmpi ult, %5, %7 : index
      %9 = arith.index_cast %in_8 : i32 to index
      %10 = arith.cmpi ult, %6, %9 : index
      %11 = arith.andi %8, %10 : i1
      %12 = scf.if %11 -> (f32) {
        %13 = arith.index_cast %in : i32 to index
        %14 = arith.addi %13, %5 : index
        %15 = arith.index_cast %in_7 : i32 to index
        %16 = arith.addi %15, %6 : index
        %extracted = tensor.extract %arg0[%c0, %4, %14, %16] : tensor<1x2x3x10xf32>
        %extracted_10 = tensor.extract %cst_0[%14] : tensor<3xf32>
        %extracted_11 = tensor.extract %cst[%16] : tensor<10xf32>
        %17 = arith.mulf %extracted_10, %extracted_11 : f32
        %18 = arith.divf %extracted, %17 : f32
        %19 = arith.addf %out, %18 : f32
        scf.yield %19 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %12 : f32
    } -> tensor<1x2x6x20xf32>
    return %3 : tensor<1x2x6x20xf32>
  }
  func.func @adaptive_gradient(%arg0: tensor<1x3x3x8xf32>, %arg1: tensor<1x5x7x8xf32>) -> tensor<1x5x7x8xf32> attributes {pooling.signature = (tensor<1x3x3x8xf32>, tensor<1x5x7x8xf32>) -> tensor<1x5x7x8xf32>} {
    %cst = arith.constant 3.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant 1.000000e+00 : f32
    %cst_1 = arith.constant dense<[2.000000e+00, 3.000000e+00, 2.000000e+00]> : tensor<3xf32>
    %cst_2 = arith.constant 0.000000e+00 : f32
    %cst_3 = arith.constant dense<[0, 0, 1, 1, 2]> : tensor<5xi32>
    %cst_4 = arith.constant dense<[1, 2, 1, 2, 1]> : tensor<5xi32>
    %cst_5 = arith.constant dense<[0, 0, 0, 1, 1, 2, 2]> : tensor<7xi32>
    %cst_6 = arith.constant dense<[1, 1, 2, 1, 2, 1, 1]> : tensor<7xi32>
    %0 = tensor.empty() : tensor<2x2xf32>
    %1 = tensor.empty() : tensor<1x5x7x8xf32>
    %2 = linalg.fill ins(%cst_2 : f32) outs(%1 : tensor<1x5x7x8xf32>) -> tensor<1x5x7x8xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst_3, %cst_4, %cst_5, %cst_6, %0 : tensor<5xi32>, tensor<5xi32>, tensor<7xi32>, tensor<7xi32>, tensor<2x2xf32>) outs(%2 : tensor<1x5x7x8xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 4], lanes = 4, unroll = 2, block = 256>} {
    ^bb0(%in: i32, %in_7: i32, %in_8: i32, %in_9: i32, %in_10: f32, %out: f32):
      %4 = linalg.index 3 : index
      %5 = linalg.index 4 : index
      %6 = linalg.index 5 : index
      %7 = arith.index_cast %in_7 : i32 to index
      %8 = arith.cmpi ult, %5, %7 : index
      %9 = arith.index_cast %in_9 : i32 to index
      %10 = arith.cmpi ult, %6, %9 : index
      %11 = arith.andi %8, %10 : i1
      %12 = scf.if %11 -> (f32) {
        %13 = arith.index_cast %in : i32 to index
        %14 = arith.addi %13, %5 : index
        %15 = arith.index_cast %in_8 : i32 to index
        %16 = arith.addi %15, %6 : index
        %extracted = tensor.extract %arg0[%c0, %14, %16, %4] : tensor<1x3x3x8xf32>
        %extracted_11 = tensor.extract %cst_1[%14] : tensor<3xf32>
        %17 = arith.mulf %extracted_11, %cst : f32
        %18 = arith.divf %cst_0, %17 : f32
        %19 = arith.mulf %extracted, %18 : f32
        %20 = arith.addf %out, %19 : f32
        scf.yield %20 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %12 : f32
    } -> tensor<1x5x7x8xf32>
    return %3 : tensor<1x5x7x8xf32>
  }
  func.func @global_gradient(%arg0: tensor<1x2x1x1xf32>, %arg1: tensor<1x2x4x8xf32>) -> tensor<1x2x4x8xf32> attributes {pooling.signature = (tensor<1x2x1x1xf32>, tensor<1x2x4x8xf32>) -> tensor<1x2x4x8xf32>} {
    %c0 = arith.constant 0 : index
    %cst = arith.constant 3.200000e+01 : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant dense<0> : tensor<4xi32>
    %cst_2 = arith.constant dense<1> : tensor<4xi32>
    %cst_3 = arith.constant dense<0> : tensor<8xi32>
    %cst_4 = arith.constant dense<1> : tensor<8xi32>
    %0 = tensor.empty() : tensor<1x1xf32>
    %1 = tensor.empty() : tensor<1x2x4x8xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<1x2x4x8xf32>) -> tensor<1x2x4x8xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst_1, %cst_2, %cst_3, %cst_4, %0 : tensor<4xi32>, tensor<4xi32>, tensor<8xi32>, tensor<8xi32>, tensor<1x1xf32>) outs(%2 : tensor<1x2x4x8xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], unroll = 2, block = 256>} {
    ^bb0(%in: i32, %in_5: i32, %in_6: i32, %in_7: i32, %in_8: f32, %out: f32):
      %5 = linalg.index 1 : index
      %6 = arith.index_cast %in_5 : i32 to index
      %7 = arith.cmpi ugt, %6, %c0 : index
      %8 = arith.index_cast %in_7 : i32 to index
      %9 = arith.cmpi ugt, %8, %c0 : index
      %10 = arith.andi %7, %9 : i1
      %11 = scf.if %10 -> (f32) {
        %12 = arith.index_cast %in : i32 to index
        %13 = arith.index_cast %in_6 : i32 to index
        %extracted = tensor.extract %arg0[%c0, %5, %12, %13] : tensor<1x2x1x1xf32>
        %14 = arith.addf %out, %extracted : f32
        scf.yield %14 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %11 : f32
    } -> tensor<1x2x4x8xf32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3 : tensor<1x2x4x8xf32>) outs(%1 : tensor<1x2x4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %5 = arith.divf %in, %cst : f32
      linalg.yield %5 : f32
    } -> tensor<1x2x4x8xf32>
    return %4 : tensor<1x2x4x8xf32>
  }
  func.func @dynamic_max(%arg0: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> attributes {pooling.signature = (tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>} {
    %cst = arith.constant 0xFF800000 : f32
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?x?xf32>
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?x?xf32>
    %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?x?xf32>
    %dim_2 = tensor.dim %arg0, %c3 : tensor<?x?x?x?xf32>
    %0 = arith.cmpi sge, %dim_1, %c1 : index
    cf.assert %0, "pooling.max: the pooled axis 2 is empty"
    %1 = arith.cmpi sge, %dim_2, %c1 : index
    cf.assert %1, "pooling.max: the pooled axis 3 is empty"
    %2 = affine.apply affine_map<()[s0] -> ((s0 - 1) floordiv 2 + 1)>()[%dim_1]
    %3 = arith.cmpi sge, %2, %c1 : index
    cf.assert %3, "pooling.max: the window is larger than the padded axis 2"
    %4 = affine.apply affine_map<()[s0] -> ((s0 - 1) floordiv 2 + 1)>()[%dim_2]
    %5 = arith.cmpi sge, %4, %c1 : index
    cf.assert %5, "pooling.max: the window is larger than the padded axis 3"
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<?x?x?x?xf32> to tensor<?x?x?x?xf32>
    %6 = tensor.empty() : tensor<3x3xf32>
    %7 = tensor.empty(%dim, %dim_0, %2, %4) : tensor<?x?x?x?xf32>
    %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %9 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 * 2 + d4, d3 * 2 + d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %6 : tensor<?x?x?x?xf32>, tensor<3x3xf32>) outs(%8 : tensor<?x?x?x?xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 4, 1], unroll = 2, block = 256>} {
    ^bb0(%in: f32, %in_3: f32, %out: f32):
      %10 = arith.maximumf %out, %in : f32
      linalg.yield %10 : f32
    } -> tensor<?x?x?x?xf32>
    return %9 : tensor<?x?x?x?xf32>
  }
  func.func @dynamic_avg(%arg0: tensor<?x?x?x8xf32>) -> tensor<?x?x?x8xf32> attributes {pooling.signature = (tensor<?x?x?x8xf32>) -> tensor<?x?x?x8xf32>} {
    %cst = arith.constant 0.000000e+00 : f32
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?x8xf32>
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?x8xf32>
    %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?x8xf32>
    %0 = arith.cmpi sge, %dim_0, %c1 : index
    cf.assert %0, "pooling.avg: the pooled axis 1 is empty"
    %1 = arith.cmpi sge, %dim_1, %c1 : index
    cf.assert %1, "pooling.avg: the pooled axis 2 is empty"
    %2 = affine.apply affine_map<()[s0] -> ((s0 - 1) floordiv 2 + 1)>()[%dim_0]
    %3 = arith.cmpi sge, %2, %c1 : index
    cf.assert %3, "pooling.avg: the window is larger than the padded axis 1"
    %4 = affine.apply affine_map<()[s0] -> ((s0 - 1) floordiv 2 + 1)>()[%dim_1]
    %5 = arith.cmpi sge, %4, %c1 : index
    cf.assert %5, "pooling.avg: the window is larger than the padded axis 2"
    %padded = tensor.pad %arg0 low[0, 1, 1, 0] high[0, 1, 1, 0] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<?x?x?x8xf32> to tensor<?x?x?x8xf32>
    %6 = tensor.empty() : tensor<3x3xf32>
    %7 = tensor.empty(%dim, %2, %4) : tensor<?x?x?x8xf32>
    %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<?x?x?x8xf32>) -> tensor<?x?x?x8xf32>
    %9 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %6 : tensor<?x?x?x8xf32>, tensor<3x3xf32>) outs(%8 : tensor<?x?x?x8xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 4, 1, 4], lanes = 4, unroll = 2, block = 256>} {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %15 = arith.addf %out, %in : f32
      linalg.yield %15 : f32
    } -> tensor<?x?x?x8xf32>
    %10 = tensor.empty(%2) : tensor<?xf32>
    %11 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%10 : tensor<?xf32>) {
    ^bb0(%out: f32):
      %15 = linalg.index 0 : index
      %16 = affine.max affine_map<()[s0] -> (s0 * -2 + 1, 0)>()[%15]
      %17 = affine.min affine_map<()[s0, s1] -> (3, s0 - s1 * 2 + 1)>()[%dim_0, %15]
      %18 = affine.max affine_map<()[s0, s1] -> (0, s0 - s1)>()[%17, %16]
      %19 = arith.index_cast %18 : index to i64
      %20 = arith.sitofp %19 : i64 to f32
      linalg.yield %20 : f32
    } -> tensor<?xf32>
    %12 = tensor.empty(%4) : tensor<?xf32>
    %13 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%12 : tensor<?xf32>) {
    ^bb0(%out: f32):
      %15 = linalg.index 0 : index
      %16 = affine.max affine_map<()[s0] -> (s0 * -2 + 1, 0)>()[%15]
      %17 = affine.min affine_map<()[s0, s1] -> (3, s0 - s1 * 2 + 1)>()[%dim_1, %15]
      %18 = affine.max affine_map<()[s0, s1] -> (0, s0 - s1)>()[%17, %16]
      %19 = arith.index_cast %18 : index to i64
      %20 = arith.sitofp %19 : i64 to f32
      linalg.yield %20 : f32
    } -> tensor<?xf32>
    %14 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d1)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%9, %11, %13 : tensor<?x?x?x8xf32>, tensor<?xf32>, tensor<?xf32>) outs(%7 : tensor<?x?x?x8xf32>) {
    ^bb0(%in: f32, %in_2: f32, %in_3: f32, %out: f32):
      %15 = arith.mulf %in_2, %in_3 : f32
      %16 = arith.divf %in, %15 : f32
      linalg.yield %16 : f32
    } -> tensor<?x?x?x8xf32>
    return %14 : tensor<?x?x?x8xf32>
  }
  func.func @dynamic_global(%arg0: tensor<?x?x?x?xf32>) -> tensor<?x?x1x1xf32> attributes {pooling.signature = (tensor<?x?x?x?xf32>) -> tensor<?x?x1x1xf32>} {
    %cst = arith.constant 0.000000e+00 : f32
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?x?xf32>
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?x?xf32>
    %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?x?xf32>
    %dim_2 = tensor.dim %arg0, %c3 : tensor<?x?x?x?xf32>
    %0 = arith.cmpi sge, %dim_1, %c1 : index
    cf.assert %0, "pooling.avg: the pooled axis 2 is empty"
    %1 = arith.cmpi sge, %dim_2, %c1 : index
    cf.assert %1, "pooling.avg: the pooled axis 3 is empty"
    %2 = tensor.empty(%dim, %dim_0) : tensor<?x?x1x1xf32>
    %3 = linalg.fill ins(%cst : f32) outs(%2 : tensor<?x?x1x1xf32>) -> tensor<?x?x1x1xf32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0 : tensor<?x?x?x?xf32>) outs(%3 : tensor<?x?x1x1xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], block = 256, split = 16>} {
    ^bb0(%in: f32, %out: f32):
      %9 = arith.addf %out, %in : f32
      linalg.yield %9 : f32
    } -> tensor<?x?x1x1xf32>
    %5 = affine.apply affine_map<()[s0, s1] -> (s0 * s1)>()[%dim_1, %dim_2]
    %6 = arith.index_cast %5 : index to i64
    %7 = arith.sitofp %6 : i64 to f32
    %8 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%4 : tensor<?x?x1x1xf32>) outs(%2 : tensor<?x?x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %9 = arith.divf %in, %7 : f32
      linalg.yield %9 : f32
    } -> tensor<?x?x1x1xf32>
    return %8 : tensor<?x?x1x1xf32>
  }
  func.func @dynamic_adaptive(%arg0: tensor<?x?x?x?xf32>) -> tensor<?x?x2x3xf32> attributes {pooling.signature = (tensor<?x?x?x?xf32>) -> tensor<?x?x2x3xf32>} {
    %cst = arith.constant 0.000000e+00 : f32
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?x?xf32>
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?x?xf32>
    %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?x?xf32>
    %dim_2 = tensor.dim %arg0, %c3 : tensor<?x?x?x?xf32>
    %0 = arith.cmpi sge, %dim_1, %c1 : index
    cf.assert %0, "pooling.avg: the pooled axis 2 is empty"
    %1 = arith.cmpi sge, %dim_2, %c1 : index
    cf.assert %1, "pooling.avg: the pooled axis 3 is empty"
    %2 = affine.min affine_map<()[s0] -> (s0 floordiv 2 + 1, s0)>()[%dim_1]
    %3 = affine.min affine_map<()[s0] -> ((s0 - 2) floordiv 3 + 2, s0)>()[%dim_2]
    %4 = tensor.empty() : tensor<2xi64>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%4 : tensor<2xi64>) {
    ^bb0(%out: i64):
      %19 = linalg.index 0 : index
      %20 = affine.apply affine_map<()[s0, s1] -> ((s0 * s1) floordiv 2)>()[%19, %dim_1]
      %21 = arith.index_cast %20 : index to i64
      linalg.yield %21 : i64
    } -> tensor<2xi64>
    %6 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%4 : tensor<2xi64>) {
    ^bb0(%out: i64):
      %19 = linalg.index 0 : index
      %20 = affine.max affine_map<()[s0, s1] -> (-((s0 * s1) floordiv 2) + ((s0 + 1) * s1 - 1) floordiv 2 + 1, 0)>()[%19, %dim_1]
      %21 = arith.index_cast %20 : index to i64
      linalg.yield %21 : i64
    } -> tensor<2xi64>
    %7 = tensor.empty() : tensor<3xi64>
    %8 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%7 : tensor<3xi64>) {
    ^bb0(%out: i64):
      %19 = linalg.index 0 : index
      %20 = affine.apply affine_map<()[s0, s1] -> ((s0 * s1) floordiv 3)>()[%19, %dim_2]
      %21 = arith.index_cast %20 : index to i64
      linalg.yield %21 : i64
    } -> tensor<3xi64>
    %9 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%7 : tensor<3xi64>) {
    ^bb0(%out: i64):
      %19 = linalg.index 0 : index
      %20 = affine.max affine_map<()[s0, s1] -> (-((s0 * s1) floordiv 3) + ((s0 + 1) * s1 - 1) floordiv 3 + 1, 0)>()[%19, %dim_2]
      %21 = arith.index_cast %20 : index to i64
      linalg.yield %21 : i64
    } -> tensor<3xi64>
    %10 = tensor.empty(%2, %3) : tensor<?x?xf32>
    %11 = tensor.empty(%dim, %dim_0) : tensor<?x?x2x3xf32>
    %12 = linalg.fill ins(%cst : f32) outs(%11 : tensor<?x?x2x3xf32>) -> tensor<?x?x2x3xf32>
    %13 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%5, %6, %8, %9, %10 : tensor<2xi64>, tensor<2xi64>, tensor<3xi64>, tensor<3xi64>, tensor<?x?xf32>) outs(%12 : tensor<?x?x2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], block = 256, split = 16>} {
    ^bb0(%in: i64, %in_3: i64, %in_4: i64, %in_5: i64, %in_6: f32, %out: f32):
      %19 = linalg.index 0 : index
      %20 = linalg.index 1 : index
      %21 = linalg.index 4 : index
      %22 = linalg.index 5 : index
      %23 = arith.index_cast %in_3 : i64 to index
      %24 = arith.cmpi ult, %21, %23 : index
      %25 = arith.index_cast %in_5 : i64 to index
      %26 = arith.cmpi ult, %22, %25 : index
      %27 = arith.andi %24, %26 : i1
      %28 = scf.if %27 -> (f32) {
        %29 = arith.index_cast %in : i64 to index
        %30 = arith.addi %29, %21 : index
        %31 = arith.index_cast %in_4 : i64 to index
        %32 = arith.addi %31, %22 : index
        %extracted = tensor.extract %arg0[%19, %20, %30, %32] : tensor<?x?x?x?xf32>
        %33 = arith.addf %out, %extracted : f32
        scf.yield %33 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %28 : f32
    } -> tensor<?x?x2x3xf32>
    %14 = tensor.empty() : tensor<2xf32>
    %15 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%14 : tensor<2xf32>) {
    ^bb0(%out: f32):
      %19 = linalg.index 0 : index
      %20 = affine.apply affine_map<()[s0, s1] -> (((s0 + 1) * s1 - 1) floordiv 2 - (s0 * s1) floordiv 2 + 1)>()[%19, %dim_1]
      %21 = arith.index_cast %20 : index to i64
      %22 = arith.sitofp %21 : i64 to f32
      linalg.yield %22 : f32
    } -> tensor<2xf32>
    %16 = tensor.empty() : tensor<3xf32>
    %17 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%16 : tensor<3xf32>) {
    ^bb0(%out: f32):
      %19 = linalg.index 0 : index
      %20 = affine.apply affine_map<()[s0, s1] -> (((s0 + 1) * s1 - 1) floordiv 3 - (s0 * s1) floordiv 3 + 1)>()[%19, %dim_2]
      %21 = arith.index_cast %20 : index to i64
      %22 = arith.sitofp %21 : i64 to f32
      linalg.yield %22 : f32
    } -> tensor<3xf32>
    %18 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%13, %15, %17 : tensor<?x?x2x3xf32>, tensor<2xf32>, tensor<3xf32>) outs(%11 : tensor<?x?x2x3xf32>) {
    ^bb0(%in: f32, %in_3: f32, %in_4: f32, %out: f32):
      %19 = arith.mulf %in_3, %in_4 : f32
      %20 = arith.divf %in, %19 : f32
      linalg.yield %20 : f32
    } -> tensor<?x?x2x3xf32>
    return %18 : tensor<?x?x2x3xf32>
  }
  func.func @dynamic_two_passes(%arg0: tensor<?x?xf32>) -> tensor<?x?xf32> attributes {pooling.signature = (tensor<?x?xf32>) -> tensor<?x?xf32>} {
    %cst = arith.constant 0xFF800000 : f32
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
    %0 = arith.cmpi sge, %dim, %c1 : index
    cf.assert %0, "pooling.max: the pooled axis 0 is empty"
    %1 = arith.cmpi sge, %dim_0, %c1 : index
    cf.assert %1, "pooling.max: the pooled axis 1 is empty"
    cf.assert %0, "pooling.max: the window is larger than the padded axis 0"
    cf.assert %1, "pooling.max: the window is larger than the padded axis 1"
    %padded = tensor.pad %arg0 low[2, 2] high[2, 2] {
    ^bb0(%arg1: index, %arg2: index):
      tensor.yield %cst : f32
    } : tensor<?x?xf32> to tensor<?x?xf32>
    %2 = tensor.empty() : tensor<5x5xf32>
    %3 = tensor.empty(%dim, %dim_0) : tensor<?x?xf32>
    %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<?x?xf32>) -> tensor<?x?xf32>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0 + d2, d1 + d3)>, affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%padded, %2 : tensor<?x?xf32>, tensor<5x5xf32>) outs(%4 : tensor<?x?xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1], unroll = 2, block = 256>} {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %6 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %6 : f32
    } -> tensor<?x?xf32>
    return %5 : tensor<?x?xf32>
  }
  func.func @dynamic_indices(%arg0: tensor<?x?x?x?xf32>) -> (tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>) attributes {pooling.signature = (tensor<?x?x?x?xf32>) -> (tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>)} {
    %c2_i64 = arith.constant 2 : i64
    %c15_i32 = arith.constant 15 : i32
    %c32767_i32 = arith.constant 32767 : i32
    %c32768_i32 = arith.constant 32768 : i32
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant 0xFF800000 : f32
    %c2147483648 = arith.constant 2147483648 : index
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?x?xf32>
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?x?xf32>
    %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?x?xf32>
    %dim_2 = tensor.dim %arg0, %c3 : tensor<?x?x?x?xf32>
    %0 = arith.cmpi sge, %dim_1, %c1 : index
    cf.assert %0, "pooling.max: the pooled axis 2 is empty"
    %1 = arith.cmpi sge, %dim_2, %c1 : index
    cf.assert %1, "pooling.max: the pooled axis 3 is empty"
    %2 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_1]
    %3 = arith.cmpi sge, %2, %c1 : index
    cf.assert %3, "pooling.max: the window is larger than the padded axis 2"
    %4 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_2]
    %5 = arith.cmpi sge, %4, %c1 : index
    cf.assert %5, "pooling.max: the window is larger than the padded axis 3"
    %6 = affine.apply affine_map<()[s0, s1] -> (s0 * s1)>()[%dim_2, %dim_1]
    %7 = arith.cmpi sle, %6, %c2147483648 : index
    cf.assert %7, "pooling.max: the index space has too many positions for i32 indices"
    %8 = tensor.empty() : tensor<2x2xf32>
    %9 = tensor.empty(%dim, %dim_0, %2, %4) : tensor<?x?x?x?xf32>
    %10 = linalg.fill ins(%cst : f32) outs(%9 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %11 = tensor.empty(%dim, %dim_0, %2, %4) : tensor<?x?x?x?xi32>
    %12 = linalg.fill ins(%c0_i32 : i32) outs(%11 : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
    %13:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 * 2 + d4, d3 * 2 + d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %8 : tensor<?x?x?x?xf32>, tensor<2x2xf32>) outs(%10, %12 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 4, 1], unroll = 2, block = 256>} {
    ^bb0(%in: f32, %in_3: f32, %out: f32, %out_4: i32):
      %16 = linalg.index 4 : index
      %17 = linalg.index 5 : index
      %18 = arith.index_cast %16 : index to i32
      %19 = arith.index_cast %17 : index to i32
      %20 = arith.muli %19, %c32768_i32 : i32
      %21 = arith.addi %18, %20 : i32
      %22 = arith.cmpf ogt, %in, %out : f32
      %23 = arith.cmpf uno, %in, %in : f32
      %24 = arith.ori %22, %23 : i1
      %25 = arith.select %24, %in, %out : f32
      %26 = arith.select %24, %21, %out_4 : i32
      linalg.yield %25, %26 : f32, i32
    } -> (tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>)
    %14 = arith.index_cast %dim_2 : index to i64
    %15:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%13#0, %13#1 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>) outs(%9, %11 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>) {
    ^bb0(%in: f32, %in_3: i32, %out: f32, %out_4: i32):
      %16 = linalg.index 2 : index
      %17 = linalg.index 3 : index
      %18 = arith.andi %in_3, %c32767_i32 : i32
      %19 = arith.extui %18 : i32 to i64
      %20 = arith.muli %19, %14 : i64
      %21 = arith.shrui %in_3, %c15_i32 : i32
      %22 = arith.andi %21, %c32767_i32 : i32
      %23 = arith.extui %22 : i32 to i64
      %24 = arith.addi %20, %23 : i64
      %25 = arith.index_cast %16 : index to i64
      %26 = arith.muli %25, %c2_i64 : i64
      %27 = arith.muli %26, %14 : i64
      %28 = arith.index_cast %17 : index to i64
      %29 = arith.muli %28, %c2_i64 : i64
      %30 = arith.addi %27, %29 : i64
      %31 = arith.addi %24, %30 : i64
      %32 = arith.trunci %31 : i64 to i32
      linalg.yield %in, %32 : f32, i32
    } -> (tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>)
    return %15#0, %15#1 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>
  }
  func.func @dynamic_avg_gradient(%arg0: tensor<?x?x?x?xf32>, %arg1: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> attributes {pooling.signature = (tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>} {
    %cst = arith.constant 4.000000e+00 : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg1, %c0 : tensor<?x?x?x?xf32>
    %dim_1 = tensor.dim %arg1, %c1 : tensor<?x?x?x?xf32>
    %dim_2 = tensor.dim %arg1, %c2 : tensor<?x?x?x?xf32>
    %dim_3 = tensor.dim %arg1, %c3 : tensor<?x?x?x?xf32>
    %0 = arith.cmpi sge, %dim_2, %c1 : index
    cf.assert %0, "pooling.avg_grad: the pooled axis 2 is empty"
    %1 = arith.cmpi sge, %dim_3, %c1 : index
    cf.assert %1, "pooling.avg_grad: the pooled axis 3 is empty"
    %2 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_2]
    %3 = arith.cmpi sge, %2, %c1 : index
    cf.assert %3, "pooling.avg_grad: the window is larger than the padded axis 2"
    %4 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_3]
    %5 = arith.cmpi sge, %4, %c1 : index
    cf.assert %5, "pooling.avg_grad: the window is larger than the padded axis 3"
    %dim_4 = tensor.dim %arg0, %c0 : tensor<?x?x?x?xf32>
    %dim_5 = tensor.dim %arg0, %c1 : tensor<?x?x?x?xf32>
    %dim_6 = tensor.dim %arg0, %c2 : tensor<?x?x?x?xf32>
    %dim_7 = tensor.dim %arg0, %c3 : tensor<?x?x?x?xf32>
    %6 = arith.cmpi eq, %dim_4, %dim : index
    cf.assert %6, "pooling.avg_grad: the size of grad along axis 0 does not match the other operands"
    %7 = arith.cmpi eq, %dim_5, %dim_1 : index
    cf.assert %7, "pooling.avg_grad: the size of grad along axis 1 does not match the other operands"
    %8 = arith.cmpi eq, %dim_6, %2 : index
    cf.assert %8, "pooling.avg_grad: the size of grad along axis 2 does not match the other operands"
    %9 = arith.cmpi eq, %dim_7, %4 : index
    cf.assert %9, "pooling.avg_grad: the size of grad along axis 3 does not match the other operands"
    %10 = tensor.empty(%dim_2) : tensor<?xi64>
    %11 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%10 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %21 = linalg.index 0 : index
      %22 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%21]
      %23 = arith.index_cast %22 : index to i64
      linalg.yield %23 : i64
    } -> tensor<?xi64>
    %12 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%10 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %21 = linalg.index 0 : index
      %22 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%21]
      %23 = affine.min affine_map<()[s0, s1] -> (s0 floordiv 2 + 1, s1 floordiv 2)>()[%21, %dim_2]
      %24 = affine.max affine_map<()[s0, s1] -> (0, s0 - s1)>()[%23, %22]
      %25 = arith.index_cast %24 : index to i64
      linalg.yield %25 : i64
    } -> tensor<?xi64>
    %13 = tensor.empty(%dim_3) : tensor<?xi64>
    %14 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%13 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %21 = linalg.index 0 : index
      %22 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%21]
      %23 = arith.index_cast %22 : index to i64
      linalg.yield %23 : i64
    } -> tensor<?xi64>
    %15 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%13 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %21 = linalg.index 0 : index
      %22 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%21]
      %23 = affine.min affine_map<()[s0, s1] -> (s0 floordiv 2 + 1, s1 floordiv 2)>()[%21, %dim_3]
      %24 = affine.max affine_map<()[s0, s1] -> (0, s0 - s1)>()[%23, %22]
      %25 = arith.index_cast %24 : index to i64
      linalg.yield %25 : i64
    } -> tensor<?xi64>
    %16 = tensor.empty() : tensor<1x1xf32>
    %17 = tensor.empty(%dim, %dim_1, %dim_2, %dim_3) : tensor<?x?x?x?xf32>
    %18 = linalg.fill ins(%cst_0 : f32) outs(%17 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %19 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%11, %12, %14, %15, %16 : tensor<?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<1x1xf32>) outs(%18 : tensor<?x?x?x?xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 8, 1], unroll = 2, block = 256>} {
    ^bb0(%in: i64, %in_8: i64, %in_9: i64, %in_10: i64, %in_11: f32, %out: f32):
      %21 = linalg.index 0 : index
      %22 = linalg.index 1 : index
      %23 = arith.index_cast %in_8 : i64 to index
      %24 = arith.cmpi ugt, %23, %c0 : index
      %25 = arith.index_cast %in_10 : i64 to index
      %26 = arith.cmpi ugt, %25, %c0 : index
      %27 = arith.andi %24, %26 : i1
      %28 = scf.if %27 -> (f32) {
        %29 = arith.index_cast %in : i64 to index
        %30 = arith.index_cast %in_9 : i64 to index
        %extracted = tensor.extract %arg0[%21, %22, %29, %30] : tensor<?x?x?x?xf32>
        %31 = arith.addf %out, %extracted : f32
        scf.yield %31 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %28 : f32
    } -> tensor<?x?x?x?xf32>
    %20 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%19 : tensor<?x?x?x?xf32>) outs(%17 : tensor<?x?x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %21 = arith.divf %in, %cst : f32
      linalg.yield %21 : f32
    } -> tensor<?x?x?x?xf32>
    return %20 : tensor<?x?x?x?xf32>
  }
  func.func @dynamic_max_gradient(%arg0: tensor<?x?x?x?xf32>, %arg1: tensor<?x?x?x?xf32>, %arg2: tensor<?x?x?x?xi64>) -> tensor<?x?x?x?xf32> attributes {pooling.signature = (tensor<?x?x?x?xf32>, tensor<?x?x?x?xf32>, tensor<?x?x?x?xi64>) -> tensor<?x?x?x?xf32>} {
    %cst = arith.constant 0.000000e+00 : f32
    %c-1_i32 = arith.constant -1 : i32
    %c0_i32 = arith.constant 0 : i32
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg1, %c0 : tensor<?x?x?x?xf32>
    %dim_0 = tensor.dim %arg1, %c1 : tensor<?x?x?x?xf32>
    %dim_1 = tensor.dim %arg1, %c2 : tensor<?x?x?x?xf32>
    %dim_2 = tensor.dim %arg1, %c3 : tensor<?x?x?x?xf32>
    %0 = arith.cmpi sge, %dim_1, %c1 : index
    cf.assert %0, "pooling.select_grad: the pooled axis 2 is empty"
    %1 = arith.cmpi sge, %dim_2, %c1 : index
    cf.assert %1, "pooling.select_grad: the pooled axis 3 is empty"
    %2 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_1]
    %3 = arith.cmpi sge, %2, %c1 : index
    cf.assert %3, "pooling.select_grad: the window is larger than the padded axis 2"
    %4 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_2]
    %5 = arith.cmpi sge, %4, %c1 : index
    cf.assert %5, "pooling.select_grad: the window is larger than the padded axis 3"
    %dim_3 = tensor.dim %arg0, %c0 : tensor<?x?x?x?xf32>
    %dim_4 = tensor.dim %arg0, %c1 : tensor<?x?x?x?xf32>
    %dim_5 = tensor.dim %arg0, %c2 : tensor<?x?x?x?xf32>
    %dim_6 = tensor.dim %arg0, %c3 : tensor<?x?x?x?xf32>
    %6 = arith.cmpi eq, %dim_3, %dim : index
    cf.assert %6, "pooling.select_grad: the size of grad along axis 0 does not match the other operands"
    %7 = arith.cmpi eq, %dim_4, %dim_0 : index
    cf.assert %7, "pooling.select_grad: the size of grad along axis 1 does not match the other operands"
    %8 = arith.cmpi eq, %dim_5, %2 : index
    cf.assert %8, "pooling.select_grad: the size of grad along axis 2 does not match the other operands"
    %9 = arith.cmpi eq, %dim_6, %4 : index
    cf.assert %9, "pooling.select_grad: the size of grad along axis 3 does not match the other operands"
    %dim_7 = tensor.dim %arg2, %c0 : tensor<?x?x?x?xi64>
    %dim_8 = tensor.dim %arg2, %c1 : tensor<?x?x?x?xi64>
    %dim_9 = tensor.dim %arg2, %c2 : tensor<?x?x?x?xi64>
    %dim_10 = tensor.dim %arg2, %c3 : tensor<?x?x?x?xi64>
    %10 = arith.cmpi eq, %dim_7, %dim : index
    cf.assert %10, "pooling.select_grad: the size of indices along axis 0 does not match the other operands"
    %11 = arith.cmpi eq, %dim_8, %dim_0 : index
    cf.assert %11, "pooling.select_grad: the size of indices along axis 1 does not match the other operands"
    %12 = arith.cmpi eq, %dim_9, %2 : index
    cf.assert %12, "pooling.select_grad: the size of indices along axis 2 does not match the other operands"
    %13 = arith.cmpi eq, %dim_10, %4 : index
    cf.assert %13, "pooling.select_grad: the size of indices along axis 3 does not match the other operands"
    %14 = tensor.empty(%2) : tensor<?xi64>
    %15 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%14 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %36 = linalg.index 0 : index
      %37 = affine.max affine_map<()[s0] -> (0, s0 * 2)>()[%36]
      %38 = affine.min affine_map<()[s0, s1] -> (s1, s0)>()[%37, %dim_1]
      %39 = arith.index_cast %38 : index to i64
      linalg.yield %39 : i64
    } -> tensor<?xi64>
    %16 = arith.index_cast %dim_2 : index to i64
    %17 = tensor.empty(%4) : tensor<?xi64>
    %18 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%17 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %36 = linalg.index 0 : index
      %37 = affine.max affine_map<()[s0] -> (0, s0 * 2)>()[%36]
      %38 = affine.min affine_map<()[s0, s1] -> (s1, s0)>()[%37, %dim_2]
      %39 = arith.index_cast %38 : index to i64
      linalg.yield %39 : i64
    } -> tensor<?xi64>
    %19 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%14 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %36 = linalg.index 0 : index
      %37 = affine.max affine_map<()[s0] -> (s0 * -2, 0)>()[%36]
      %38 = affine.min affine_map<()[s0, s1] -> (2, s0 - s1 * 2)>()[%dim_1, %36]
      %39 = affine.max affine_map<()[s0, s1] -> (0, s0 - s1)>()[%38, %37]
      %40 = arith.index_cast %39 : index to i64
      linalg.yield %40 : i64
    } -> tensor<?xi64>
    %20 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%17 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %36 = linalg.index 0 : index
      %37 = affine.max affine_map<()[s0] -> (s0 * -2, 0)>()[%36]
      %38 = affine.min affine_map<()[s0, s1] -> (2, s0 - s1 * 2)>()[%dim_2, %36]
      %39 = affine.max affine_map<()[s0, s1] -> (0, s0 - s1)>()[%38, %37]
      %40 = arith.index_cast %39 : index to i64
      linalg.yield %40 : i64
    } -> tensor<?xi64>
    %21 = tensor.empty(%dim, %dim_0, %2, %4) : tensor<?x?x?x?xi32>
    %22 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2, %15, %18, %19, %20 : tensor<?x?x?x?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<?xi64>) outs(%21 : tensor<?x?x?x?xi32>) {
    ^bb0(%in: i64, %in_11: i64, %in_12: i64, %in_13: i64, %in_14: i64, %out: i32):
      %36 = arith.muli %in_11, %16 : i64
      %37 = arith.addi %36, %in_12 : i64
      %38 = arith.subi %in, %37 : i64
      %39 = arith.muli %in_13, %16 : i64
      %40 = arith.cmpi ult, %38, %39 : i64
      %41 = arith.subi %38, %16 : i64
      %42 = arith.minui %38, %41 : i64
      %43 = arith.cmpi ult, %42, %in_14 : i64
      %44 = arith.andi %40, %43 : i1
      %45 = arith.select %44, %c0_i32, %c-1_i32 : i32
      linalg.yield %45 : i32
    } -> tensor<?x?x?x?xi32>
    %23 = tensor.empty(%dim, %dim_0) : tensor<?x?x1x1xi32>
    %24 = linalg.fill ins(%c0_i32 : i32) outs(%23 : tensor<?x?x1x1xi32>) -> tensor<?x?x1x1xi32>
    %25 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%22 : tensor<?x?x?x?xi32>) outs(%24 : tensor<?x?x1x1xi32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 1], block = 256, split = 16>} {
    ^bb0(%in: i32, %out: i32):
      %36 = arith.maxui %out, %in : i32
      linalg.yield %36 : i32
    } -> tensor<?x?x1x1xi32>
    linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%25 : tensor<?x?x1x1xi32>) {
    ^bb0(%in: i32):
      %36 = arith.cmpi eq, %in, %c0_i32 : i32
      cf.assert %36, "pooling.select_grad: an index is out of range for its window"
      linalg.yield
    }
    %26 = tensor.empty(%dim_1) : tensor<?xi64>
    %27 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%26 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %36 = linalg.index 0 : index
      %37 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%36]
      %38 = arith.index_cast %37 : index to i64
      linalg.yield %38 : i64
    } -> tensor<?xi64>
    %28 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%26 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %36 = linalg.index 0 : index
      %37 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%36]
      %38 = affine.min affine_map<()[s0, s1] -> (s0 floordiv 2 + 1, s1 floordiv 2)>()[%36, %dim_1]
      %39 = affine.max affine_map<()[s0, s1] -> (0, s0 - s1)>()[%38, %37]
      %40 = arith.index_cast %39 : index to i64
      linalg.yield %40 : i64
    } -> tensor<?xi64>
    %29 = tensor.empty(%dim_2) : tensor<?xi64>
    %30 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%29 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %36 = linalg.index 0 : index
      %37 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%36]
      %38 = arith.index_cast %37 : index to i64
      linalg.yield %38 : i64
    } -> tensor<?xi64>
    %31 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%29 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %36 = linalg.index 0 : index
      %37 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%36]
      %38 = affine.min affine_map<()[s0, s1] -> (s0 floordiv 2 + 1, s1 floordiv 2)>()[%36, %dim_2]
      %39 = affine.max affine_map<()[s0, s1] -> (0, s0 - s1)>()[%38, %37]
      %40 = arith.index_cast %39 : index to i64
      linalg.yield %40 : i64
    } -> tensor<?xi64>
    %32 = tensor.empty() : tensor<1x1xf32>
    %33 = tensor.empty(%dim, %dim_0, %dim_1, %dim_2) : tensor<?x?x?x?xf32>
    %34 = linalg.fill ins(%cst : f32) outs(%33 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %35 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%27, %28, %30, %31, %32 : tensor<?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<1x1xf32>) outs(%34 : tensor<?x?x?x?xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 8, 1], unroll = 2, block = 256>} {
    ^bb0(%in: i64, %in_11: i64, %in_12: i64, %in_13: i64, %in_14: f32, %out: f32):
      %36 = linalg.index 0 : index
      %37 = linalg.index 1 : index
      %38 = linalg.index 2 : index
      %39 = linalg.index 3 : index
      %40 = arith.index_cast %in_11 : i64 to index
      %41 = arith.cmpi ugt, %40, %c0 : index
      %42 = arith.index_cast %in_13 : i64 to index
      %43 = arith.cmpi ugt, %42, %c0 : index
      %44 = arith.andi %41, %43 : i1
      %45 = scf.if %44 -> (f32) {
        %46 = arith.index_cast %in : i64 to index
        %47 = arith.index_cast %in_12 : i64 to index
        %extracted = tensor.extract %arg0[%36, %37, %46, %47] : tensor<?x?x?x?xf32>
        %extracted_15 = tensor.extract %arg2[%36, %37, %46, %47] : tensor<?x?x?x?xi64>
        %48 = arith.index_cast %38 : index to i64
        %49 = arith.muli %48, %16 : i64
        %50 = arith.index_cast %39 : index to i64
        %51 = arith.addi %49, %50 : i64
        %52 = arith.cmpi eq, %extracted_15, %51 : i64
        %53 = arith.select %52, %extracted, %cst : f32
        %54 = arith.addf %out, %53 : f32
        scf.yield %54 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %45 : f32
    } -> tensor<?x?x?x?xf32>
    return %35 : tensor<?x?x?x?xf32>
  }
  func.func @fused(%arg0: tensor<1x8x8x8xf32>) -> tensor<1x2x2x8xf32> attributes {pooling.signature = (tensor<1x8x8x8xf32>) -> tensor<1x2x2x8xf32>} {
    %cst = arith.constant 0xFF800000 : f32
    %cst_0 = arith.constant 4.000000e+00 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<1x8x8x8xf32>
    %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x8x8x8xf32>) outs(%0 : tensor<1x8x8x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %11 = arith.maximumf %in, %cst_1 fastmath<nsz> : f32
      linalg.yield %11 : f32
    } -> tensor<1x8x8x8xf32>
    %2 = tensor.empty() : tensor<2x2xf32>
    %3 = tensor.empty() : tensor<1x4x4x8xf32>
    %4 = linalg.fill ins(%cst_1 : f32) outs(%3 : tensor<1x4x4x8xf32>) -> tensor<1x4x4x8xf32>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%1, %2 : tensor<1x8x8x8xf32>, tensor<2x2xf32>) outs(%4 : tensor<1x4x4x8xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 4], lanes = 4, unroll = 2, block = 256>} {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %11 = arith.addf %out, %in : f32
      linalg.yield %11 : f32
    } -> tensor<1x4x4x8xf32>
    %6 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%5 : tensor<1x4x4x8xf32>) outs(%3 : tensor<1x4x4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %11 = arith.divf %in, %cst_0 : f32
      linalg.yield %11 : f32
    } -> tensor<1x4x4x8xf32>
    %7 = tensor.empty() : tensor<1x2x2x8xf32>
    %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<1x2x2x8xf32>) -> tensor<1x2x2x8xf32>
    %9 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%6, %2 : tensor<1x4x4x8xf32>, tensor<2x2xf32>) outs(%8 : tensor<1x2x2x8xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1, 4], lanes = 4, unroll = 2, block = 256>} {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %11 = arith.maximumf %out, %in : f32
      linalg.yield %11 : f32
    } -> tensor<1x2x2x8xf32>
    %10 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%9 : tensor<1x2x2x8xf32>) outs(%7 : tensor<1x2x2x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %11 = arith.negf %in : f32
      linalg.yield %11 : f32
    } -> tensor<1x2x2x8xf32>
    return %10 : tensor<1x2x2x8xf32>
  }
}
