module {
  func.func @stem(%arg0: tensor<1x2x10x40xf32>) -> tensor<1x2x5x20xf32> {
    %cst = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 0, 0] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x2x10x40xf32> to tensor<1x2x11x41xf32>
    %0 = tensor.empty() : tensor<3x3xf32>
    %cst_0 = arith.constant 0xFF800000 : f32
    %1 = tensor.empty() : tensor<1x2x5x20xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<1x2x5x20xf32>) -> tensor<1x2x5x20xf32>
    %3 = linalg.pooling_nchw_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%padded, %0 : tensor<1x2x11x41xf32>, tensor<3x3xf32>) outs(%2 : tensor<1x2x5x20xf32>) -> tensor<1x2x5x20xf32>
    return %3 : tensor<1x2x5x20xf32>
  }
  func.func @tasks(%arg0: tensor<2x2x7x20xf32>) -> tensor<2x2x7x20xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<2x2x7x20xf32> to tensor<2x2x9x22xf32>
    %0 = tensor.empty() : tensor<3x3xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %1 = tensor.empty() : tensor<2x2x7x20xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<2x2x7x20xf32>) -> tensor<2x2x7x20xf32>
    %3 = linalg.pooling_nchw_sum {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%padded, %0 : tensor<2x2x9x22xf32>, tensor<3x3xf32>) outs(%2 : tensor<2x2x7x20xf32>) -> tensor<2x2x7x20xf32>
    %cst_1 = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 2.000000e+00]> : tensor<7xf32>
    %cst_2 = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 2.000000e+00]> : tensor<20xf32>
    %4 = tensor.empty() : tensor<2x2x7x20xf32>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3, %cst_1, %cst_2 : tensor<2x2x7x20xf32>, tensor<7xf32>, tensor<20xf32>) outs(%4 : tensor<2x2x7x20xf32>) {
    ^bb0(%in: f32, %in_3: f32, %in_4: f32, %out: f32):
      %6 = arith.mulf %in_3, %in_4 : f32
      %7 = arith.divf %in, %6 : f32
      linalg.yield %7 : f32
    } -> tensor<2x2x7x20xf32>
    return %5 : tensor<2x2x7x20xf32>
  }
  func.func @defer_nan(%arg0: tensor<1x8x10x20xf32>) -> tensor<1x4x5x20xf32> {
    %0 = tensor.empty() : tensor<2x2xf32>
    %cst = arith.constant 0x7F800000 : f32
    %1 = tensor.empty() : tensor<1x4x5x20xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x4x5x20xf32>) -> tensor<1x4x5x20xf32>
    %3 = linalg.pooling_nhwc_min {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%arg0, %0 : tensor<1x8x10x20xf32>, tensor<2x2xf32>) outs(%2 : tensor<1x4x5x20xf32>) -> tensor<1x4x5x20xf32>
    return %3 : tensor<1x4x5x20xf32>
  }
  func.func @scalar(%arg0: tensor<1x2x5x6xf64>) -> tensor<1x2x5x6xf64> {
    %cst = arith.constant 0.000000e+00 : f64
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f64
    } : tensor<1x2x5x6xf64> to tensor<1x2x7x8xf64>
    %0 = tensor.empty() : tensor<2x2xf64>
    %cst_0 = arith.constant 0.000000e+00 : f64
    %1 = tensor.empty() : tensor<1x2x5x6xf64>
    %2 = linalg.fill ins(%cst_0 : f64) outs(%1 : tensor<1x2x5x6xf64>) -> tensor<1x2x5x6xf64>
    %3 = linalg.pooling_nchw_sum {dilations = dense<2> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%padded, %0 : tensor<1x2x7x8xf64>, tensor<2x2xf64>) outs(%2 : tensor<1x2x5x6xf64>) -> tensor<1x2x5x6xf64>
    return %3 : tensor<1x2x5x6xf64>
  }
  func.func @tap_loops(%arg0: tensor<1x8x8x8xf16>) -> tensor<1x5x5x8xf16> {
    %cst = arith.constant 0xFC00 : f16
    %padded = tensor.pad %arg0 low[0, 2, 2, 0] high[0, 3, 3, 0] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f16
    } : tensor<1x8x8x8xf16> to tensor<1x13x13x8xf16>
    %0 = tensor.empty() : tensor<5x5xf16>
    %cst_0 = arith.constant 0xFC00 : f16
    %1 = tensor.empty() : tensor<1x5x5x8xf16>
    %2 = linalg.fill ins(%cst_0 : f16) outs(%1 : tensor<1x5x5x8xf16>) -> tensor<1x5x5x8xf16>
    %3 = linalg.pooling_nhwc_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%padded, %0 : tensor<1x13x13x8xf16>, tensor<5x5xf16>) outs(%2 : tensor<1x5x5x8xf16>) -> tensor<1x5x5x8xf16>
    return %3 : tensor<1x5x5x8xf16>
  }
  func.func @channels_last_bf16(%arg0: tensor<1x6x6x32xbf16>) -> tensor<1x3x3x32xbf16> {
    %0 = tensor.empty() : tensor<2x2xbf16>
    %cst = arith.constant 0xFF80 : bf16
    %1 = tensor.empty() : tensor<1x3x3x32xbf16>
    %2 = linalg.fill ins(%cst : bf16) outs(%1 : tensor<1x3x3x32xbf16>) -> tensor<1x3x3x32xbf16>
    %3 = linalg.pooling_nhwc_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%arg0, %0 : tensor<1x6x6x32xbf16>, tensor<2x2xbf16>) outs(%2 : tensor<1x3x3x32xbf16>) -> tensor<1x3x3x32xbf16>
    return %3 : tensor<1x3x3x32xbf16>
  }
  func.func @three_channels(%arg0: tensor<1x4x40x3xf32>) -> tensor<1x2x20x3xf32> {
    %0 = tensor.empty() : tensor<2x2xf32>
    %cst = arith.constant 0.000000e+00 : f32
    %1 = tensor.empty() : tensor<1x2x20x3xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x2x20x3xf32>) -> tensor<1x2x20x3xf32>
    %3 = linalg.pooling_nhwc_sum {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%arg0, %0 : tensor<1x4x40x3xf32>, tensor<2x2xf32>) outs(%2 : tensor<1x2x20x3xf32>) -> tensor<1x2x20x3xf32>
    %4 = tensor.empty() : tensor<1x2x20x3xf32>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3 : tensor<1x2x20x3xf32>) outs(%4 : tensor<1x2x20x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_0 = arith.constant 4.000000e+00 : f32
      %6 = arith.divf %in, %cst_0 : f32
      linalg.yield %6 : f32
    } -> tensor<1x2x20x3xf32>
    return %5 : tensor<1x2x20x3xf32>
  }
  func.func @narrow_rows(%arg0: tensor<5x7xf32>) -> tensor<5x7xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 1] high[0, 1] {
    ^bb0(%arg1: index, %arg2: index):
      tensor.yield %cst : f32
    } : tensor<5x7xf32> to tensor<5x9xf32>
    %0 = tensor.empty() : tensor<3xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %1 = tensor.empty() : tensor<5x7xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<5x7xf32>) -> tensor<5x7xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded, %0 : tensor<5x9xf32>, tensor<3xf32>) outs(%2 : tensor<5x7xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %4 = arith.addf %out, %in : f32
      linalg.yield %4 : f32
    } -> tensor<5x7xf32>
    return %3 : tensor<5x7xf32>
  }
  func.func @volume(%arg0: tensor<1x4x4x6x16xi8>) -> tensor<1x2x2x3x16xi8> {
    %0 = tensor.empty() : tensor<2x2x2xi8>
    %c-128_i8 = arith.constant -128 : i8
    %1 = tensor.empty() : tensor<1x2x2x3x16xi8>
    %2 = linalg.fill ins(%c-128_i8 : i8) outs(%1 : tensor<1x2x2x3x16xi8>) -> tensor<1x2x2x3x16xi8>
    %3 = linalg.pooling_ndhwc_max {dilations = dense<1> : tensor<3xi64>, strides = dense<2> : tensor<3xi64>} ins(%arg0, %0 : tensor<1x4x4x6x16xi8>, tensor<2x2x2xi8>) outs(%2 : tensor<1x2x2x3x16xi8>) -> tensor<1x2x2x3x16xi8>
    return %3 : tensor<1x2x2x3x16xi8>
  }
  func.func @quantized(%arg0: tensor<1x4x6x16xui8>) -> tensor<1x2x3x16xi8> {
    %0 = tensor.empty() : tensor<2x2xi16>
    %c0_i16 = arith.constant 0 : i16
    %1 = tensor.empty() : tensor<1x2x3x16xi16>
    %2 = linalg.fill ins(%c0_i16 : i16) outs(%1 : tensor<1x2x3x16xi16>) -> tensor<1x2x3x16xi16>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %0 : tensor<1x4x6x16xui8>, tensor<2x2xi16>) outs(%2 : tensor<1x2x3x16xi16>) {
    ^bb0(%in: ui8, %in_0: i16, %out: i16):
      %6 = builtin.unrealized_conversion_cast %in : ui8 to i8
      %7 = arith.extui %6 : i8 to i16
      %8 = arith.addi %out, %7 : i16
      linalg.yield %8 : i16
    } -> tensor<1x2x3x16xi16>
    %4 = tensor.empty() : tensor<1x2x3x16xi8>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3 : tensor<1x2x3x16xi16>) outs(%4 : tensor<1x2x3x16xi8>) {
    ^bb0(%in: i16, %out: i8):
      %c-512_i16 = arith.constant -512 : i16
      %6 = arith.addi %in, %c-512_i16 : i16
      %7 = arith.sitofp %6 : i16 to f64
      %cst = arith.constant 4.000000e+00 : f64
      %cst_0 = arith.constant 5.000000e-01 : f64
      %8 = arith.mulf %7, %cst_0 : f64
      %9 = arith.divf %8, %cst : f64
      %cst_1 = arith.constant -1.280000e+02 : f64
      %10 = arith.maximumf %9, %cst_1 fastmath<nsz> : f64
      %cst_2 = arith.constant 1.270000e+02 : f64
      %11 = arith.minimumf %10, %cst_2 fastmath<nsz> : f64
      %12 = math.round %11 : f64
      %13 = arith.fptosi %12 : f64 to i32
      %14 = arith.trunci %13 : i32 to i8
      linalg.yield %14 : i8
    } -> tensor<1x2x3x16xi8>
    return %5 : tensor<1x2x3x16xi8>
  }
  func.func @global(%arg0: tensor<2x3x12x12xf32>) -> tensor<2x3x1x1xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<2x3x1x1xf32>
    %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<2x3x1x1xf32>) -> tensor<2x3x1x1xf32>
    %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0 : tensor<2x3x12x12xf32>) outs(%1 : tensor<2x3x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %5 = arith.addf %out, %in : f32
      linalg.yield %5 : f32
    } -> tensor<2x3x1x1xf32>
    %3 = tensor.empty() : tensor<2x3x1x1xf32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%2 : tensor<2x3x1x1xf32>) outs(%3 : tensor<2x3x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_0 = arith.constant 1.440000e+02 : f32
      %5 = arith.divf %in, %cst_0 : f32
      linalg.yield %5 : f32
    } -> tensor<2x3x1x1xf32>
    return %4 : tensor<2x3x1x1xf32>
  }
  func.func @global_channels_last(%arg0: tensor<1x6x8x16xf32>) -> tensor<1x1x1x16xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<1x1x1x16xf32>
    %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<1x1x1x16xf32>) -> tensor<1x1x1x16xf32>
    %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d4, d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0 : tensor<1x6x8x16xf32>) outs(%1 : tensor<1x1x1x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %5 = arith.addf %out, %in : f32
      linalg.yield %5 : f32
    } -> tensor<1x1x1x16xf32>
    %3 = tensor.empty() : tensor<1x1x1x16xf32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%2 : tensor<1x1x1x16xf32>) outs(%3 : tensor<1x1x1x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_0 = arith.constant 4.800000e+01 : f32
      %5 = arith.divf %in, %cst_0 : f32
      linalg.yield %5 : f32
    } -> tensor<1x1x1x16xf32>
    return %4 : tensor<1x1x1x16xf32>
  }
  func.func @split_over_warps(%arg0: tensor<3x512xf32>) -> tensor<3x1xf32> {
    %cst = arith.constant 0xFF800000 : f32
    %0 = tensor.empty() : tensor<3x1xf32>
    %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<3x1xf32>) -> tensor<3x1xf32>
    %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0 : tensor<3x512xf32>) outs(%1 : tensor<3x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %3 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %3 : f32
    } -> tensor<3x1xf32>
    return %2 : tensor<3x1xf32>
  }
  func.func @sliding_taps(%arg0: tensor<2x70xf32>) -> tensor<2x7xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 3] high[0, 2] {
    ^bb0(%arg1: index, %arg2: index):
      tensor.yield %cst : f32
    } : tensor<2x70xf32> to tensor<2x75xf32>
    %0 = tensor.empty() : tensor<21xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %1 = tensor.empty() : tensor<2x7xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<2x7xf32>) -> tensor<2x7xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 9 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded, %0 : tensor<2x75xf32>, tensor<21xf32>) outs(%2 : tensor<2x7xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %4 = arith.addf %out, %in : f32
      linalg.yield %4 : f32
    } -> tensor<2x7xf32>
    return %3 : tensor<2x7xf32>
  }
  func.func @long_windows(%arg0: tensor<70x8xf32>) -> tensor<21x8xf32> {
    %0 = tensor.empty() : tensor<50xf32>
    %cst = arith.constant 0xFF800000 : f32
    %1 = tensor.empty() : tensor<21x8xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<21x8xf32>) -> tensor<21x8xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0 + d2, d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %0 : tensor<70x8xf32>, tensor<50xf32>) outs(%2 : tensor<21x8xf32>) {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %4 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %4 : f32
    } -> tensor<21x8xf32>
    return %3 : tensor<21x8xf32>
  }
  func.func @two_passes(%arg0: tensor<1x1x20x24xf32>) -> tensor<1x1x20x24xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 0, 4, 4] high[0, 0, 4, 4] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x1x20x24xf32> to tensor<1x1x28x32xf32>
    %0 = tensor.empty() : tensor<9x9xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %1 = tensor.empty() : tensor<1x1x20x24xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<1x1x20x24xf32>) -> tensor<1x1x20x24xf32>
    %3 = linalg.pooling_nchw_sum {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%padded, %0 : tensor<1x1x28x32xf32>, tensor<9x9xf32>) outs(%2 : tensor<1x1x20x24xf32>) -> tensor<1x1x20x24xf32>
    return %3 : tensor<1x1x20x24xf32>
  }
  func.func @two_passes_channels_last(%arg0: tensor<1x13x11x8xf32>) -> tensor<1x7x6x8xf32> {
    %cst = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 3, 3, 0] high[0, 3, 3, 0] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x13x11x8xf32> to tensor<1x19x17x8xf32>
    %0 = tensor.empty() : tensor<7x7xf32>
    %cst_0 = arith.constant 0xFF800000 : f32
    %1 = tensor.empty() : tensor<1x7x6x8xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<1x7x6x8xf32>) -> tensor<1x7x6x8xf32>
    %3 = linalg.pooling_nhwc_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%padded, %0 : tensor<1x19x17x8xf32>, tensor<7x7xf32>) outs(%2 : tensor<1x7x6x8xf32>) -> tensor<1x7x6x8xf32>
    return %3 : tensor<1x7x6x8xf32>
  }
  func.func @copy_planes(%arg0: tensor<1x8x5x7xf32>) -> tensor<1x8x5x7xf32> {
    %cst = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x8x5x7xf32> to tensor<1x8x7x9xf32>
    %0 = tensor.empty() : tensor<3x3xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %1 = tensor.empty() : tensor<1x8x5x7xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<1x8x5x7xf32>) -> tensor<1x8x5x7xf32>
    %3 = linalg.pooling_nchw_sum {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%padded, %0 : tensor<1x8x7x9xf32>, tensor<3x3xf32>) outs(%2 : tensor<1x8x5x7xf32>) -> tensor<1x8x5x7xf32>
    %cst_1 = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 2.000000e+00]> : tensor<5xf32>
    %cst_2 = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 2.000000e+00]> : tensor<7xf32>
    %4 = tensor.empty() : tensor<1x8x5x7xf32>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3, %cst_1, %cst_2 : tensor<1x8x5x7xf32>, tensor<5xf32>, tensor<7xf32>) outs(%4 : tensor<1x8x5x7xf32>) {
    ^bb0(%in: f32, %in_3: f32, %in_4: f32, %out: f32):
      %6 = arith.mulf %in_3, %in_4 : f32
      %7 = arith.divf %in, %6 : f32
      linalg.yield %7 : f32
    } -> tensor<1x8x5x7xf32>
    return %5 : tensor<1x8x5x7xf32>
  }
  func.func @copy_planes_two_passes(%arg0: tensor<1x4x7x9xf32>) -> tensor<1x4x7x9xf32> {
    %cst = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 0, 2, 2] high[0, 0, 2, 2] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x4x7x9xf32> to tensor<1x4x11x13xf32>
    %0 = tensor.empty() : tensor<5x5xf32>
    %cst_0 = arith.constant 0xFF800000 : f32
    %1 = tensor.empty() : tensor<1x4x7x9xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<1x4x7x9xf32>) -> tensor<1x4x7x9xf32>
    %3 = linalg.pooling_nchw_max {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%padded, %0 : tensor<1x4x11x13xf32>, tensor<5x5xf32>) outs(%2 : tensor<1x4x7x9xf32>) -> tensor<1x4x7x9xf32>
    return %3 : tensor<1x4x7x9xf32>
  }
  func.func @indices(%arg0: tensor<1x2x6x20xf32>) -> (tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>) {
    %cst = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 0, 0] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<1x2x6x20xf32> to tensor<1x2x7x21xf32>
    %0 = tensor.empty() : tensor<3x3xf32>
    %cst_0 = arith.constant 0xFF800000 : f32
    %1 = tensor.empty() : tensor<1x2x3x10xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<1x2x3x10xf32>) -> tensor<1x2x3x10xf32>
    %c0_i32 = arith.constant 0 : i32
    %3 = tensor.empty() : tensor<1x2x3x10xi32>
    %4 = linalg.fill ins(%c0_i32 : i32) outs(%3 : tensor<1x2x3x10xi32>) -> tensor<1x2x3x10xi32>
    %5:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 * 2 + d4, d3 * 2 + d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%padded, %0 : tensor<1x2x7x21xf32>, tensor<3x3xf32>) outs(%2, %4 : tensor<1x2x3x10xf32>, tensor<1x2x3x10xi32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32, %out_2: i32):
      %9 = linalg.index 4 : index
      %10 = linalg.index 5 : index
      %11 = arith.index_cast %9 : index to i32
      %c20_i32 = arith.constant 20 : i32
      %12 = arith.muli %11, %c20_i32 : i32
      %13 = arith.index_cast %10 : index to i32
      %14 = arith.addi %12, %13 : i32
      %15 = arith.cmpf ogt, %in, %out : f32
      %16 = arith.cmpf uno, %in, %in : f32
      %17 = arith.ori %15, %16 : i1
      %18 = arith.select %17, %in, %out : f32
      %19 = arith.select %17, %14, %out_2 : i32
      linalg.yield %18, %19 : f32, i32
    } -> (tensor<1x2x3x10xf32>, tensor<1x2x3x10xi32>)
    %6 = tensor.empty() : tensor<1x2x3x10xf32>
    %7 = tensor.empty() : tensor<1x2x3x10xi64>
    %8:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%5#0, %5#1 : tensor<1x2x3x10xf32>, tensor<1x2x3x10xi32>) outs(%6, %7 : tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>) {
    ^bb0(%in: f32, %in_1: i32, %out: f32, %out_2: i64):
      %9 = linalg.index 2 : index
      %10 = linalg.index 3 : index
      %c0_i32_3 = arith.constant 0 : i32
      %11 = arith.index_cast %9 : index to i32
      %c2_i32 = arith.constant 2 : i32
      %12 = arith.muli %11, %c2_i32 : i32
      %c1_i32 = arith.constant 1 : i32
      %13 = arith.subi %12, %c1_i32 : i32
      %14 = arith.subi %c0_i32_3, %13 : i32
      %15 = arith.maxsi %14, %c0_i32_3 : i32
      %c20_i32 = arith.constant 20 : i32
      %16 = arith.muli %15, %c20_i32 : i32
      %c0_i32_4 = arith.constant 0 : i32
      %17 = arith.index_cast %10 : index to i32
      %c2_i32_5 = arith.constant 2 : i32
      %18 = arith.muli %17, %c2_i32_5 : i32
      %c1_i32_6 = arith.constant 1 : i32
      %19 = arith.subi %18, %c1_i32_6 : i32
      %20 = arith.subi %c0_i32_4, %19 : i32
      %21 = arith.maxsi %20, %c0_i32_4 : i32
      %22 = arith.addi %16, %21 : i32
      %23 = arith.maxsi %in_1, %22 : i32
      %24 = arith.index_cast %9 : index to i32
      %c2_i32_7 = arith.constant 2 : i32
      %25 = arith.muli %24, %c2_i32_7 : i32
      %c1_i32_8 = arith.constant 1 : i32
      %26 = arith.subi %25, %c1_i32_8 : i32
      %c20_i32_9 = arith.constant 20 : i32
      %27 = arith.muli %26, %c20_i32_9 : i32
      %28 = arith.index_cast %10 : index to i32
      %c2_i32_10 = arith.constant 2 : i32
      %29 = arith.muli %28, %c2_i32_10 : i32
      %c1_i32_11 = arith.constant 1 : i32
      %30 = arith.subi %29, %c1_i32_11 : i32
      %31 = arith.addi %27, %30 : i32
      %32 = arith.addi %23, %31 : i32
      %33 = arith.extsi %32 : i32 to i64
      linalg.yield %in, %33 : f32, i64
    } -> (tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>)
    return %8#0, %8#1 : tensor<1x2x3x10xf32>, tensor<1x2x3x10xi64>
  }
  func.func @window_indices(%arg0: tensor<1x4x6x8xf32>) -> (tensor<1x2x3x8xf32>, tensor<1x2x3x8xi32>) {
    %0 = tensor.empty() : tensor<2x2xf32>
    %cst = arith.constant 0x7F800000 : f32
    %1 = tensor.empty() : tensor<1x2x3x8xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<1x2x3x8xf32>) -> tensor<1x2x3x8xf32>
    %c0_i32 = arith.constant 0 : i32
    %3 = tensor.empty() : tensor<1x2x3x8xi32>
    %4 = linalg.fill ins(%c0_i32 : i32) outs(%3 : tensor<1x2x3x8xi32>) -> tensor<1x2x3x8xi32>
    %5:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %0 : tensor<1x4x6x8xf32>, tensor<2x2xf32>) outs(%2, %4 : tensor<1x2x3x8xf32>, tensor<1x2x3x8xi32>) {
    ^bb0(%in: f32, %in_0: f32, %out: f32, %out_1: i32):
      %6 = linalg.index 4 : index
      %7 = linalg.index 5 : index
      %8 = arith.index_cast %6 : index to i32
      %c2_i32 = arith.constant 2 : i32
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
  func.func @adaptive(%arg0: tensor<1x2x8x41xf32>) -> tensor<1x2x3x2xf32> {
    %cst = arith.constant dense<[0, 2, 5]> : tensor<3xi32>
    %cst_0 = arith.constant dense<[3, 4, 3]> : tensor<3xi32>
    %cst_1 = arith.constant dense<[0, 20]> : tensor<2xi32>
    %cst_2 = arith.constant dense<21> : tensor<2xi32>
    %0 = tensor.empty() : tensor<4x21xf32>
    %cst_3 = arith.constant 0.000000e+00 : f32
    %1 = tensor.empty() : tensor<1x2x3x2xf32>
    %2 = linalg.fill ins(%cst_3 : f32) outs(%1 : tensor<1x2x3x2xf32>) -> tensor<1x2x3x2xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst, %cst_0, %cst_1, %cst_2, %0 : tensor<3xi32>, tensor<3xi32>, tensor<2xi32>, tensor<2xi32>, tensor<4x21xf32>) outs(%2 : tensor<1x2x3x2xf32>) {
    ^bb0(%in: i32, %in_6: i32, %in_7: i32, %in_8: i32, %in_9: f32, %out: f32):
      %6 = linalg.index 0 : index
      %7 = linalg.index 1 : index
      %8 = linalg.index 4 : index
      %9 = linalg.index 5 : index
      %10 = arith.index_cast %in_6 : i32 to index
      %11 = arith.cmpi ult, %8, %10 : index
      %12 = arith.index_cast %in_8 : i32 to index
      %13 = arith.cmpi ult, %9, %12 : index
      %14 = arith.andi %11, %13 : i1
      %15 = scf.if %14 -> (f32) {
        %16 = arith.index_cast %in : i32 to index
        %17 = arith.addi %16, %8 : index
        %18 = arith.index_cast %in_7 : i32 to index
        %19 = arith.addi %18, %9 : index
        %extracted = tensor.extract %arg0[%6, %7, %17, %19] : tensor<1x2x8x41xf32>
        %20 = arith.addf %out, %extracted : f32
        scf.yield %20 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %15 : f32
    } -> tensor<1x2x3x2xf32>
    %cst_4 = arith.constant dense<[3.000000e+00, 4.000000e+00, 3.000000e+00]> : tensor<3xf32>
    %cst_5 = arith.constant dense<2.100000e+01> : tensor<2xf32>
    %4 = tensor.empty() : tensor<1x2x3x2xf32>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3, %cst_4, %cst_5 : tensor<1x2x3x2xf32>, tensor<3xf32>, tensor<2xf32>) outs(%4 : tensor<1x2x3x2xf32>) {
    ^bb0(%in: f32, %in_6: f32, %in_7: f32, %out: f32):
      %6 = arith.mulf %in_6, %in_7 : f32
      %7 = arith.divf %in, %6 : f32
      linalg.yield %7 : f32
    } -> tensor<1x2x3x2xf32>
    return %5 : tensor<1x2x3x2xf32>
  }
  func.func @adaptive_indices(%arg0: tensor<1x7x8x8xf32>) -> (tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>) {
    %cst = arith.constant dense<[0, 2, 4]> : tensor<3xi32>
    %cst_0 = arith.constant dense<3> : tensor<3xi32>
    %cst_1 = arith.constant dense<[0, 2, 5]> : tensor<3xi32>
    %cst_2 = arith.constant dense<[3, 4, 3]> : tensor<3xi32>
    %0 = tensor.empty() : tensor<3x4xf32>
    %cst_3 = arith.constant 0xFF800000 : f32
    %1 = tensor.empty() : tensor<1x3x3x8xf32>
    %2 = linalg.fill ins(%cst_3 : f32) outs(%1 : tensor<1x3x3x8xf32>) -> tensor<1x3x3x8xf32>
    %c0_i32 = arith.constant 0 : i32
    %3 = tensor.empty() : tensor<1x3x3x8xi32>
    %4 = linalg.fill ins(%c0_i32 : i32) outs(%3 : tensor<1x3x3x8xi32>) -> tensor<1x3x3x8xi32>
    %5:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst, %cst_0, %cst_1, %cst_2, %0 : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3x4xf32>) outs(%2, %4 : tensor<1x3x3x8xf32>, tensor<1x3x3x8xi32>) {
    ^bb0(%in: i32, %in_4: i32, %in_5: i32, %in_6: i32, %in_7: f32, %out: f32, %out_8: i32):
      %9 = linalg.index 0 : index
      %10 = linalg.index 3 : index
      %11 = linalg.index 4 : index
      %12 = linalg.index 5 : index
      %13 = arith.index_cast %in_4 : i32 to index
      %14 = arith.cmpi ult, %11, %13 : index
      %15 = arith.index_cast %in_6 : i32 to index
      %16 = arith.cmpi ult, %12, %15 : index
      %17 = arith.andi %14, %16 : i1
      %18:2 = scf.if %17 -> (f32, i32) {
        %19 = arith.index_cast %in : i32 to index
        %20 = arith.addi %19, %11 : index
        %21 = arith.index_cast %in_5 : i32 to index
        %22 = arith.addi %21, %12 : index
        %extracted = tensor.extract %arg0[%9, %20, %22, %10] : tensor<1x7x8x8xf32>
        %23 = arith.index_cast %11 : index to i32
        %c8_i32 = arith.constant 8 : i32
        %24 = arith.muli %23, %c8_i32 : i32
        %25 = arith.index_cast %12 : index to i32
        %26 = arith.addi %24, %25 : i32
        %27 = arith.cmpf ogt, %extracted, %out : f32
        %28 = arith.cmpf uno, %extracted, %extracted : f32
        %29 = arith.ori %27, %28 : i1
        %30 = arith.select %29, %extracted, %out : f32
        %31 = arith.select %29, %26, %out_8 : i32
        scf.yield %30, %31 : f32, i32
      } else {
        scf.yield %out, %out_8 : f32, i32
      }
      linalg.yield %18#0, %18#1 : f32, i32
    } -> (tensor<1x3x3x8xf32>, tensor<1x3x3x8xi32>)
    %6 = tensor.empty() : tensor<1x3x3x8xf32>
    %7 = tensor.empty() : tensor<1x3x3x8xi64>
    %8:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d1)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%5#0, %5#1, %cst, %cst_1 : tensor<1x3x3x8xf32>, tensor<1x3x3x8xi32>, tensor<3xi32>, tensor<3xi32>) outs(%6, %7 : tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>) {
    ^bb0(%in: f32, %in_4: i32, %in_5: i32, %in_6: i32, %out: f32, %out_7: i64):
      %c8_i32 = arith.constant 8 : i32
      %9 = arith.muli %in_5, %c8_i32 : i32
      %10 = arith.addi %9, %in_6 : i32
      %11 = arith.addi %in_4, %10 : i32
      %12 = arith.extsi %11 : i32 to i64
      linalg.yield %in, %12 : f32, i64
    } -> (tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>)
    return %8#0, %8#1 : tensor<1x3x3x8xf32>, tensor<1x3x3x8xi64>
  }
  func.func @max_gradient(%arg0: tensor<1x2x3x10xf32>, %arg1: tensor<1x2x6x20xf32>, %arg2: tensor<1x2x3x10xi64>) -> tensor<1x2x6x20xf32> {
    %cst = arith.constant dense<[0, 1, 3]> : tensor<3xi32>
    %cst_0 = arith.constant dense<[0, 1, 3, 5, 7, 9, 11, 13, 15, 17]> : tensor<10xi32>
    %cst_1 = arith.constant dense<[2, 3, 3]> : tensor<3xi32>
    %cst_2 = arith.constant dense<[2, 3, 3, 3, 3, 3, 3, 3, 3, 3]> : tensor<10xi32>
    %0 = tensor.empty() : tensor<1x2x3x10xi32>
    %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2, %cst, %cst_0, %cst_1, %cst_2 : tensor<1x2x3x10xi64>, tensor<3xi32>, tensor<10xi32>, tensor<3xi32>, tensor<10xi32>) outs(%0 : tensor<1x2x3x10xi32>) {
    ^bb0(%in: i64, %in_8: i32, %in_9: i32, %in_10: i32, %in_11: i32, %out: i32):
      %9 = arith.trunci %in : i64 to i32
      %c20_i32 = arith.constant 20 : i32
      %10 = arith.muli %in_8, %c20_i32 : i32
      %11 = arith.addi %10, %in_9 : i32
      %12 = arith.subi %9, %11 : i32
      %c20_i32_12 = arith.constant 20 : i32
      %13 = arith.muli %in_10, %c20_i32_12 : i32
      %14 = arith.cmpi ult, %12, %13 : i32
      %c40_i32 = arith.constant 40 : i32
      %15 = arith.subi %12, %c40_i32 : i32
      %16 = arith.minui %12, %15 : i32
      %17 = arith.subi %16, %c20_i32_12 : i32
      %18 = arith.minui %16, %17 : i32
      %19 = arith.cmpi ult, %18, %in_11 : i32
      %20 = arith.andi %14, %19 : i1
      %c0_i32_13 = arith.constant 0 : i32
      %c-1_i32 = arith.constant -1 : i32
      %21 = arith.select %20, %c0_i32_13, %c-1_i32 : i32
      %c32_i64 = arith.constant 32 : i64
      %22 = arith.shrui %in, %c32_i64 : i64
      %23 = arith.trunci %22 : i64 to i32
      %24 = arith.ori %21, %23 : i32
      linalg.yield %24 : i32
    } -> tensor<1x2x3x10xi32>
    %c0_i32 = arith.constant 0 : i32
    %2 = tensor.empty() : tensor<1x2x1x1xi32>
    %3 = linalg.fill ins(%c0_i32 : i32) outs(%2 : tensor<1x2x1x1xi32>) -> tensor<1x2x1x1xi32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%1 : tensor<1x2x3x10xi32>) outs(%3 : tensor<1x2x1x1xi32>) {
    ^bb0(%in: i32, %out: i32):
      %9 = arith.maxui %out, %in : i32
      linalg.yield %9 : i32
    } -> tensor<1x2x1x1xi32>
    linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%4 : tensor<1x2x1x1xi32>) {
    ^bb0(%in: i32):
      %c0_i32_8 = arith.constant 0 : i32
      %9 = arith.cmpi eq, %in, %c0_i32_8 : i32
      cf.assert %9, "pooling.select_grad: an index is out of range for its window"
      linalg.yield
    }
    %cst_3 = arith.constant dense<[0, 0, 1, 1, 2, 2]> : tensor<6xi32>
    %cst_4 = arith.constant dense<[1, 2, 1, 2, 1, 1]> : tensor<6xi32>
    %cst_5 = arith.constant dense<[0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9]> : tensor<20xi32>
    %cst_6 = arith.constant dense<[1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 1]> : tensor<20xi32>
    %5 = tensor.empty() : tensor<2x2xf32>
    %cst_7 = arith.constant 0.000000e+00 : f32
    %6 = tensor.empty() : tensor<1x2x6x20xf32>
    %7 = linalg.fill ins(%cst_7 : f32) outs(%6 : tensor<1x2x6x20xf32>) -> tensor<1x2x6x20xf32>
    %8 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst_3, %cst_4, %cst_5, %cst_6, %5 : tensor<6xi32>, tensor<6xi32>, tensor<20xi32>, tensor<20xi32>, tensor<2x2xf32>) outs(%7 : tensor<1x2x6x20xf32>) {
    ^bb0(%in: i32, %in_8: i32, %in_9: i32, %in_10: i32, %in_11: f32, %out: f32):
      %9 = linalg.index 0 : index
      %10 = linalg.index 1 : index
      %11 = linalg.index 2 : index
      %12 = linalg.index 3 : index
      %13 = linalg.index 4 : index
      %14 = linalg.index 5 : index
      %15 = arith.index_cast %in_8 : i32 to index
      %16 = arith.cmpi ult, %13, %15 : index
      %17 = arith.index_cast %in_10 : i32 to index
      %18 = arith.cmpi ult, %14, %17 : index
      %19 = arith.andi %16, %18 : i1
      %20 = scf.if %19 -> (f32) {
        %21 = arith.index_cast %in : i32 to index
        %22 = arith.addi %21, %13 : index
        %23 = arith.index_cast %in_9 : i32 to index
        %24 = arith.addi %23, %14 : index
        %extracted = tensor.extract %arg0[%9, %10, %22, %24] : tensor<1x2x3x10xf32>
        %extracted_12 = tensor.extract %arg2[%9, %10, %22, %24] : tensor<1x2x3x10xi64>
        %25 = arith.trunci %extracted_12 : i64 to i32
        %26 = arith.index_cast %11 : index to i32
        %c20_i32 = arith.constant 20 : i32
        %27 = arith.muli %26, %c20_i32 : i32
        %28 = arith.index_cast %12 : index to i32
        %29 = arith.addi %27, %28 : i32
        %30 = arith.cmpi eq, %25, %29 : i32
        %cst_13 = arith.constant 0.000000e+00 : f32
        %31 = arith.select %30, %extracted, %cst_13 : f32
        %32 = arith.addf %out, %31 : f32
        scf.yield %32 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %20 : f32
    } -> tensor<1x2x6x20xf32>
    return %8 : tensor<1x2x6x20xf32>
  }
  func.func @max_gradient_channels_last(%arg0: tensor<1x2x3x8xf32>, %arg1: tensor<1x4x6x8xf32>, %arg2: tensor<1x2x3x8xi64>) -> tensor<1x4x6x8xf32> {
    %cst = arith.constant dense<[0, 2]> : tensor<2xi32>
    %cst_0 = arith.constant dense<[0, 2, 4]> : tensor<3xi32>
    %cst_1 = arith.constant dense<2> : tensor<2xi32>
    %cst_2 = arith.constant dense<2> : tensor<3xi32>
    %0 = tensor.empty() : tensor<1x2x3x8xi32>
    %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d1)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d1)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2, %cst, %cst_0, %cst_1, %cst_2 : tensor<1x2x3x8xi64>, tensor<2xi32>, tensor<3xi32>, tensor<2xi32>, tensor<3xi32>) outs(%0 : tensor<1x2x3x8xi32>) {
    ^bb0(%in: i64, %in_8: i32, %in_9: i32, %in_10: i32, %in_11: i32, %out: i32):
      %9 = arith.trunci %in : i64 to i32
      %c6_i32 = arith.constant 6 : i32
      %10 = arith.muli %in_8, %c6_i32 : i32
      %11 = arith.addi %10, %in_9 : i32
      %12 = arith.subi %9, %11 : i32
      %c6_i32_12 = arith.constant 6 : i32
      %13 = arith.muli %in_10, %c6_i32_12 : i32
      %14 = arith.cmpi ult, %12, %13 : i32
      %15 = arith.subi %12, %c6_i32_12 : i32
      %16 = arith.minui %12, %15 : i32
      %17 = arith.cmpi ult, %16, %in_11 : i32
      %18 = arith.andi %14, %17 : i1
      %c0_i32_13 = arith.constant 0 : i32
      %c-1_i32 = arith.constant -1 : i32
      %19 = arith.select %18, %c0_i32_13, %c-1_i32 : i32
      %c32_i64 = arith.constant 32 : i64
      %20 = arith.shrui %in, %c32_i64 : i64
      %21 = arith.trunci %20 : i64 to i32
      %22 = arith.ori %19, %21 : i32
      linalg.yield %22 : i32
    } -> tensor<1x2x3x8xi32>
    %c0_i32 = arith.constant 0 : i32
    %2 = tensor.empty() : tensor<1x1x1x8xi32>
    %3 = linalg.fill ins(%c0_i32 : i32) outs(%2 : tensor<1x1x1x8xi32>) -> tensor<1x1x1x8xi32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d4, d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%1 : tensor<1x2x3x8xi32>) outs(%3 : tensor<1x1x1x8xi32>) {
    ^bb0(%in: i32, %out: i32):
      %9 = arith.maxui %out, %in : i32
      linalg.yield %9 : i32
    } -> tensor<1x1x1x8xi32>
    linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%4 : tensor<1x1x1x8xi32>) {
    ^bb0(%in: i32):
      %c0_i32_8 = arith.constant 0 : i32
      %9 = arith.cmpi eq, %in, %c0_i32_8 : i32
      cf.assert %9, "pooling.select_grad: an index is out of range for its window"
      linalg.yield
    }
    %cst_3 = arith.constant dense<[0, 0, 1, 1]> : tensor<4xi32>
    %cst_4 = arith.constant dense<1> : tensor<4xi32>
    %cst_5 = arith.constant dense<[0, 0, 1, 1, 2, 2]> : tensor<6xi32>
    %cst_6 = arith.constant dense<1> : tensor<6xi32>
    %5 = tensor.empty() : tensor<1x1xf32>
    %cst_7 = arith.constant 0.000000e+00 : f32
    %6 = tensor.empty() : tensor<1x4x6x8xf32>
    %7 = linalg.fill ins(%cst_7 : f32) outs(%6 : tensor<1x4x6x8xf32>) -> tensor<1x4x6x8xf32>
    %8 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst_3, %cst_4, %cst_5, %cst_6, %5 : tensor<4xi32>, tensor<4xi32>, tensor<6xi32>, tensor<6xi32>, tensor<1x1xf32>) outs(%7 : tensor<1x4x6x8xf32>) {
    ^bb0(%in: i32, %in_8: i32, %in_9: i32, %in_10: i32, %in_11: f32, %out: f32):
      %9 = linalg.index 0 : index
      %10 = linalg.index 1 : index
      %11 = linalg.index 2 : index
      %12 = linalg.index 3 : index
      %13 = linalg.index 4 : index
      %14 = linalg.index 5 : index
      %15 = arith.index_cast %in_8 : i32 to index
      %16 = arith.cmpi ult, %13, %15 : index
      %17 = arith.index_cast %in_10 : i32 to index
      %18 = arith.cmpi ult, %14, %17 : index
      %19 = arith.andi %16, %18 : i1
      %20 = scf.if %19 -> (f32) {
        %21 = arith.index_cast %in : i32 to index
        %22 = arith.addi %21, %13 : index
        %23 = arith.index_cast %in_9 : i32 to index
        %24 = arith.addi %23, %14 : index
        %extracted = tensor.extract %arg0[%9, %22, %24, %12] : tensor<1x2x3x8xf32>
        %extracted_12 = tensor.extract %arg2[%9, %22, %24, %12] : tensor<1x2x3x8xi64>
        %25 = arith.trunci %extracted_12 : i64 to i32
        %26 = arith.index_cast %10 : index to i32
        %c6_i32 = arith.constant 6 : i32
        %27 = arith.muli %26, %c6_i32 : i32
        %28 = arith.index_cast %11 : index to i32
        %29 = arith.addi %27, %28 : i32
        %30 = arith.cmpi eq, %25, %29 : i32
        %cst_13 = arith.constant 0.000000e+00 : f32
        %31 = arith.select %30, %extracted, %cst_13 : f32
        %32 = arith.addf %out, %31 : f32
        scf.yield %32 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %20 : f32
    } -> tensor<1x4x6x8xf32>
    return %8 : tensor<1x4x6x8xf32>
  }
  func.func @avg_gradient(%arg0: tensor<1x2x3x10xf32>, %arg1: tensor<1x2x6x20xf32>) -> tensor<1x2x6x20xf32> {
    %cst = arith.constant dense<[0, 0, 1, 1, 2, 2]> : tensor<6xi32>
    %cst_0 = arith.constant dense<[1, 2, 1, 2, 1, 1]> : tensor<6xi32>
    %cst_1 = arith.constant dense<[0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9]> : tensor<20xi32>
    %cst_2 = arith.constant dense<[1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 1]> : tensor<20xi32>
    %0 = tensor.empty() : tensor<2x2xf32>
    %cst_3 = arith.constant 0.000000e+00 : f32
    %1 = tensor.empty() : tensor<1x2x6x20xf32>
    %2 = linalg.fill ins(%cst_3 : f32) outs(%1 : tensor<1x2x6x20xf32>) -> tensor<1x2x6x20xf32>
    %cst_4 = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00]> : tensor<3xf32>
    %cst_5 = arith.constant dense<[2.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00]> : tensor<10xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst, %cst_0, %cst_1, %cst_2, %0 : tensor<6xi32>, tensor<6xi32>, tensor<20xi32>, tensor<20xi32>, tensor<2x2xf32>) outs(%2 : tensor<1x2x6x20xf32>) {
    ^bb0(%in: i32, %in_6: i32, %in_7: i32, %in_8: i32, %in_9: f32, %out: f32):
      %4 = linalg.index 0 : index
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
        %extracted = tensor.extract %arg0[%4, %5, %15, %17] : tensor<1x2x3x10xf32>
        %extracted_10 = tensor.extract %cst_4[%15] : tensor<3xf32>
        %extracted_11 = tensor.extract %cst_5[%17] : tensor<10xf32>
        %18 = arith.mulf %extracted_10, %extracted_11 : f32
        %19 = arith.divf %extracted, %18 : f32
        %20 = arith.addf %out, %19 : f32
        scf.yield %20 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %13 : f32
    } -> tensor<1x2x6x20xf32>
    return %3 : tensor<1x2x6x20xf32>
  }
  func.func @adaptive_gradient(%arg0: tensor<1x3x3x8xf32>, %arg1: tensor<1x5x7x8xf32>) -> tensor<1x5x7x8xf32> {
    %cst = arith.constant dense<[0, 0, 1, 1, 2]> : tensor<5xi32>
    %cst_0 = arith.constant dense<[1, 2, 1, 2, 1]> : tensor<5xi32>
    %cst_1 = arith.constant dense<[0, 0, 0, 1, 1, 2, 2]> : tensor<7xi32>
    %cst_2 = arith.constant dense<[1, 1, 2, 1, 2, 1, 1]> : tensor<7xi32>
    %0 = tensor.empty() : tensor<2x2xf32>
    %cst_3 = arith.constant 0.000000e+00 : f32
    %1 = tensor.empty() : tensor<1x5x7x8xf32>
    %2 = linalg.fill ins(%cst_3 : f32) outs(%1 : tensor<1x5x7x8xf32>) -> tensor<1x5x7x8xf32>
    %cst_4 = arith.constant dense<[2.000000e+00, 3.000000e+00, 2.000000e+00]> : tensor<3xf32>
    %cst_5 = arith.constant dense<3.000000e+00> : tensor<3xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d1)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst, %cst_0, %cst_1, %cst_2, %0 : tensor<5xi32>, tensor<5xi32>, tensor<7xi32>, tensor<7xi32>, tensor<2x2xf32>) outs(%2 : tensor<1x5x7x8xf32>) {
    ^bb0(%in: i32, %in_6: i32, %in_7: i32, %in_8: i32, %in_9: f32, %out: f32):
      %4 = linalg.index 0 : index
      %5 = linalg.index 3 : index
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
        %extracted = tensor.extract %arg0[%4, %15, %17, %5] : tensor<1x3x3x8xf32>
        %extracted_10 = tensor.extract %cst_4[%15] : tensor<3xf32>
        %extracted_11 = tensor.extract %cst_5[%17] : tensor<3xf32>
        %18 = arith.mulf %extracted_10, %extracted_11 : f32
        %cst_12 = arith.constant 1.000000e+00 : f32
        %19 = arith.divf %cst_12, %18 : f32
        %20 = arith.mulf %extracted, %19 : f32
        %21 = arith.addf %out, %20 : f32
        scf.yield %21 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %13 : f32
    } -> tensor<1x5x7x8xf32>
    return %3 : tensor<1x5x7x8xf32>
  }
  func.func @global_gradient(%arg0: tensor<1x2x1x1xf32>, %arg1: tensor<1x2x4x8xf32>) -> tensor<1x2x4x8xf32> {
    %cst = arith.constant dense<0> : tensor<4xi32>
    %cst_0 = arith.constant dense<1> : tensor<4xi32>
    %cst_1 = arith.constant dense<0> : tensor<8xi32>
    %cst_2 = arith.constant dense<1> : tensor<8xi32>
    %0 = tensor.empty() : tensor<1x1xf32>
    %cst_3 = arith.constant 0.000000e+00 : f32
    %1 = tensor.empty() : tensor<1x2x4x8xf32>
    %2 = linalg.fill ins(%cst_3 : f32) outs(%1 : tensor<1x2x4x8xf32>) -> tensor<1x2x4x8xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%cst, %cst_0, %cst_1, %cst_2, %0 : tensor<4xi32>, tensor<4xi32>, tensor<8xi32>, tensor<8xi32>, tensor<1x1xf32>) outs(%2 : tensor<1x2x4x8xf32>) {
    ^bb0(%in: i32, %in_4: i32, %in_5: i32, %in_6: i32, %in_7: f32, %out: f32):
      %6 = linalg.index 0 : index
      %7 = linalg.index 1 : index
      %8 = linalg.index 4 : index
      %9 = linalg.index 5 : index
      %10 = arith.index_cast %in_4 : i32 to index
      %11 = arith.cmpi ult, %8, %10 : index
      %12 = arith.index_cast %in_6 : i32 to index
      %13 = arith.cmpi ult, %9, %12 : index
      %14 = arith.andi %11, %13 : i1
      %15 = scf.if %14 -> (f32) {
        %16 = arith.index_cast %in : i32 to index
        %17 = arith.addi %16, %8 : index
        %18 = arith.index_cast %in_5 : i32 to index
        %19 = arith.addi %18, %9 : index
        %extracted = tensor.extract %arg0[%6, %7, %17, %19] : tensor<1x2x1x1xf32>
        %20 = arith.addf %out, %extracted : f32
        scf.yield %20 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %15 : f32
    } -> tensor<1x2x4x8xf32>
    %4 = tensor.empty() : tensor<1x2x4x8xf32>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3 : tensor<1x2x4x8xf32>) outs(%4 : tensor<1x2x4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_4 = arith.constant 3.200000e+01 : f32
      %6 = arith.divf %in, %cst_4 : f32
      linalg.yield %6 : f32
    } -> tensor<1x2x4x8xf32>
    return %5 : tensor<1x2x4x8xf32>
  }
  func.func @dynamic_max(%arg0: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?x?xf32>
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?x?xf32>
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?x?xf32>
    %c3 = arith.constant 3 : index
    %dim_2 = tensor.dim %arg0, %c3 : tensor<?x?x?x?xf32>
    %c1_3 = arith.constant 1 : index
    %0 = arith.cmpi sge, %dim_1, %c1_3 : index
    cf.assert %0, "pooling.max: the pooled axis 2 is empty"
    %c1_4 = arith.constant 1 : index
    %1 = arith.cmpi sge, %dim_2, %c1_4 : index
    cf.assert %1, "pooling.max: the pooled axis 3 is empty"
    %2 = affine.apply affine_map<()[s0] -> ((s0 - 1) floordiv 2 + 1)>()[%dim_1]
    %c1_5 = arith.constant 1 : index
    %3 = arith.cmpi sge, %2, %c1_5 : index
    cf.assert %3, "pooling.max: the window is larger than the padded axis 2"
    %4 = affine.apply affine_map<()[s0] -> ((s0 - 1) floordiv 2 + 1)>()[%dim_2]
    %c1_6 = arith.constant 1 : index
    %5 = arith.cmpi sge, %4, %c1_6 : index
    cf.assert %5, "pooling.max: the window is larger than the padded axis 3"
    %cst = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<?x?x?x?xf32> to tensor<?x?x?x?xf32>
    %6 = tensor.empty() : tensor<3x3xf32>
    %cst_7 = arith.constant 0xFF800000 : f32
    %7 = tensor.empty(%dim, %dim_0, %2, %4) : tensor<?x?x?x?xf32>
    %8 = linalg.fill ins(%cst_7 : f32) outs(%7 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %9 = linalg.pooling_nchw_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%padded, %6 : tensor<?x?x?x?xf32>, tensor<3x3xf32>) outs(%8 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    return %9 : tensor<?x?x?x?xf32>
  }
  func.func @dynamic_avg(%arg0: tensor<?x?x?x8xf32>) -> tensor<?x?x?x8xf32> {
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?x8xf32>
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?x8xf32>
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?x8xf32>
    %c1_2 = arith.constant 1 : index
    %0 = arith.cmpi sge, %dim_0, %c1_2 : index
    cf.assert %0, "pooling.avg: the pooled axis 1 is empty"
    %c1_3 = arith.constant 1 : index
    %1 = arith.cmpi sge, %dim_1, %c1_3 : index
    cf.assert %1, "pooling.avg: the pooled axis 2 is empty"
    %2 = affine.apply affine_map<()[s0] -> ((s0 - 1) floordiv 2 + 1)>()[%dim_0]
    %c1_4 = arith.constant 1 : index
    %3 = arith.cmpi sge, %2, %c1_4 : index
    cf.assert %3, "pooling.avg: the window is larger than the padded axis 1"
    %4 = affine.apply affine_map<()[s0] -> ((s0 - 1) floordiv 2 + 1)>()[%dim_1]
    %c1_5 = arith.constant 1 : index
    %5 = arith.cmpi sge, %4, %c1_5 : index
    cf.assert %5, "pooling.avg: the window is larger than the padded axis 2"
    %cst = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 1, 1, 0] high[0, 1, 1, 0] {
    ^bb0(%arg1: index, %arg2: index, %arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<?x?x?x8xf32> to tensor<?x?x?x8xf32>
    %6 = tensor.empty() : tensor<3x3xf32>
    %cst_6 = arith.constant 0.000000e+00 : f32
    %7 = tensor.empty(%dim, %2, %4) : tensor<?x?x?x8xf32>
    %8 = linalg.fill ins(%cst_6 : f32) outs(%7 : tensor<?x?x?x8xf32>) -> tensor<?x?x?x8xf32>
    %9 = linalg.pooling_nhwc_sum {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%padded, %6 : tensor<?x?x?x8xf32>, tensor<3x3xf32>) outs(%8 : tensor<?x?x?x8xf32>) -> tensor<?x?x?x8xf32>
    %10 = tensor.empty(%2) : tensor<?xf32>
    %11 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%10 : tensor<?xf32>) {
    ^bb0(%out: f32):
      %16 = linalg.index 0 : index
      %17 = affine.max affine_map<()[s0] -> (s0 * -2 + 1, 0)>()[%16]
      %18 = affine.min affine_map<()[s0, s1] -> (s0 - s1 * 2 + 1, 3)>()[%dim_0, %16]
      %19 = affine.max affine_map<()[s0, s1] -> (s0 - s1, 0)>()[%18, %17]
      %20 = arith.index_cast %19 : index to i64
      %21 = arith.sitofp %20 : i64 to f32
      linalg.yield %21 : f32
    } -> tensor<?xf32>
    %12 = tensor.empty(%4) : tensor<?xf32>
    %13 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%12 : tensor<?xf32>) {
    ^bb0(%out: f32):
      %16 = linalg.index 0 : index
      %17 = affine.max affine_map<()[s0] -> (s0 * -2 + 1, 0)>()[%16]
      %18 = affine.min affine_map<()[s0, s1] -> (s0 - s1 * 2 + 1, 3)>()[%dim_1, %16]
      %19 = affine.max affine_map<()[s0, s1] -> (s0 - s1, 0)>()[%18, %17]
      %20 = arith.index_cast %19 : index to i64
      %21 = arith.sitofp %20 : i64 to f32
      linalg.yield %21 : f32
    } -> tensor<?xf32>
    %14 = tensor.empty(%dim, %2, %4) : tensor<?x?x?x8xf32>
    %15 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d1)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%9, %11, %13 : tensor<?x?x?x8xf32>, tensor<?xf32>, tensor<?xf32>) outs(%14 : tensor<?x?x?x8xf32>) {
    ^bb0(%in: f32, %in_7: f32, %in_8: f32, %out: f32):
      %16 = arith.mulf %in_7, %in_8 : f32
      %17 = arith.divf %in, %16 : f32
      linalg.yield %17 : f32
    } -> tensor<?x?x?x8xf32>
    return %15 : tensor<?x?x?x8xf32>
  }
  func.func @dynamic_global(%arg0: tensor<?x?x?x?xf32>) -> tensor<?x?x1x1xf32> {
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?x?xf32>
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?x?xf32>
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?x?xf32>
    %c3 = arith.constant 3 : index
    %dim_2 = tensor.dim %arg0, %c3 : tensor<?x?x?x?xf32>
    %c1_3 = arith.constant 1 : index
    %0 = arith.cmpi sge, %dim_1, %c1_3 : index
    cf.assert %0, "pooling.avg: the pooled axis 2 is empty"
    %c1_4 = arith.constant 1 : index
    %1 = arith.cmpi sge, %dim_2, %c1_4 : index
    cf.assert %1, "pooling.avg: the pooled axis 3 is empty"
    %cst = arith.constant 0.000000e+00 : f32
    %2 = tensor.empty(%dim, %dim_0) : tensor<?x?x1x1xf32>
    %3 = linalg.fill ins(%cst : f32) outs(%2 : tensor<?x?x1x1xf32>) -> tensor<?x?x1x1xf32>
    %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0 : tensor<?x?x?x?xf32>) outs(%3 : tensor<?x?x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %10 = arith.addf %out, %in : f32
      linalg.yield %10 : f32
    } -> tensor<?x?x1x1xf32>
    %5 = affine.apply affine_map<()[s0, s1] -> (s0 * s1)>()[%dim_1, %dim_2]
    %6 = arith.index_cast %5 : index to i64
    %7 = arith.sitofp %6 : i64 to f32
    %8 = tensor.empty(%dim, %dim_0) : tensor<?x?x1x1xf32>
    %9 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%4 : tensor<?x?x1x1xf32>) outs(%8 : tensor<?x?x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %10 = arith.divf %in, %7 : f32
      linalg.yield %10 : f32
    } -> tensor<?x?x1x1xf32>
    return %9 : tensor<?x?x1x1xf32>
  }
  func.func @dynamic_adaptive(%arg0: tensor<?x?x?x?xf32>) -> tensor<?x?x2x3xf32> {
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?x?xf32>
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?x?xf32>
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?x?xf32>
    %c3 = arith.constant 3 : index
    %dim_2 = tensor.dim %arg0, %c3 : tensor<?x?x?x?xf32>
    %c1_3 = arith.constant 1 : index
    %0 = arith.cmpi sge, %dim_1, %c1_3 : index
    cf.assert %0, "pooling.avg: the pooled axis 2 is empty"
    %c1_4 = arith.constant 1 : index
    %1 = arith.cmpi sge, %dim_2, %c1_4 : index
    cf.assert %1, "pooling.avg: the pooled axis 3 is empty"
    %2 = affine.min affine_map<()[s0] -> (s0 floordiv 2 + 1, s0)>()[%dim_1]
    %3 = affine.min affine_map<()[s0] -> ((s0 - 2) floordiv 3 + 2, s0)>()[%dim_2]
    %4 = tensor.empty() : tensor<2xi64>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%4 : tensor<2xi64>) {
    ^bb0(%out: i64):
      %22 = linalg.index 0 : index
      %23 = affine.apply affine_map<()[s0, s1] -> ((s0 * s1) floordiv 2)>()[%22, %dim_1]
      %24 = arith.index_cast %23 : index to i64
      linalg.yield %24 : i64
    } -> tensor<2xi64>
    %6 = tensor.empty() : tensor<2xi64>
    %7 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%6 : tensor<2xi64>) {
    ^bb0(%out: i64):
      %22 = linalg.index 0 : index
      %23 = affine.max affine_map<()[s0, s1] -> ((s0 * s1) floordiv 2 + ((s0 + 1) * s1 - 1) floordiv 2 - ((s0 * s1) floordiv 2) * 2 + 1, 0)>()[%22, %dim_1]
      %24 = arith.index_cast %23 : index to i64
      linalg.yield %24 : i64
    } -> tensor<2xi64>
    %8 = tensor.empty() : tensor<3xi64>
    %9 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%8 : tensor<3xi64>) {
    ^bb0(%out: i64):
      %22 = linalg.index 0 : index
      %23 = affine.apply affine_map<()[s0, s1] -> ((s0 * s1) floordiv 3)>()[%22, %dim_2]
      %24 = arith.index_cast %23 : index to i64
      linalg.yield %24 : i64
    } -> tensor<3xi64>
    %10 = tensor.empty() : tensor<3xi64>
    %11 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%10 : tensor<3xi64>) {
    ^bb0(%out: i64):
      %22 = linalg.index 0 : index
      %23 = affine.max affine_map<()[s0, s1] -> ((s0 * s1) floordiv 3 + ((s0 + 1) * s1 - 1) floordiv 3 - ((s0 * s1) floordiv 3) * 2 + 1, 0)>()[%22, %dim_2]
      %24 = arith.index_cast %23 : index to i64
      linalg.yield %24 : i64
    } -> tensor<3xi64>
    %12 = tensor.empty(%2, %3) : tensor<?x?xf32>
    %cst = arith.constant 0.000000e+00 : f32
    %13 = tensor.empty(%dim, %dim_0) : tensor<?x?x2x3xf32>
    %14 = linalg.fill ins(%cst : f32) outs(%13 : tensor<?x?x2x3xf32>) -> tensor<?x?x2x3xf32>
    %15 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%5, %7, %9, %11, %12 : tensor<2xi64>, tensor<2xi64>, tensor<3xi64>, tensor<3xi64>, tensor<?x?xf32>) outs(%14 : tensor<?x?x2x3xf32>) {
    ^bb0(%in: i64, %in_5: i64, %in_6: i64, %in_7: i64, %in_8: f32, %out: f32):
      %22 = linalg.index 0 : index
      %23 = linalg.index 1 : index
      %24 = linalg.index 4 : index
      %25 = linalg.index 5 : index
      %26 = arith.index_cast %in_5 : i64 to index
      %27 = arith.cmpi ult, %24, %26 : index
      %28 = arith.index_cast %in_7 : i64 to index
      %29 = arith.cmpi ult, %25, %28 : index
      %30 = arith.andi %27, %29 : i1
      %31 = scf.if %30 -> (f32) {
        %32 = arith.index_cast %in : i64 to index
        %33 = arith.addi %32, %24 : index
        %34 = arith.index_cast %in_6 : i64 to index
        %35 = arith.addi %34, %25 : index
        %extracted = tensor.extract %arg0[%22, %23, %33, %35] : tensor<?x?x?x?xf32>
        %36 = arith.addf %out, %extracted : f32
        scf.yield %36 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %31 : f32
    } -> tensor<?x?x2x3xf32>
    %16 = tensor.empty() : tensor<2xf32>
    %17 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%16 : tensor<2xf32>) {
    ^bb0(%out: f32):
      %22 = linalg.index 0 : index
      %23 = affine.apply affine_map<()[s0, s1] -> (((s0 + 1) * s1 - 1) floordiv 2 - (s0 * s1) floordiv 2 + 1)>()[%22, %dim_1]
      %24 = arith.index_cast %23 : index to i64
      %25 = arith.sitofp %24 : i64 to f32
      linalg.yield %25 : f32
    } -> tensor<2xf32>
    %18 = tensor.empty() : tensor<3xf32>
    %19 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%18 : tensor<3xf32>) {
    ^bb0(%out: f32):
      %22 = linalg.index 0 : index
      %23 = affine.apply affine_map<()[s0, s1] -> (((s0 + 1) * s1 - 1) floordiv 3 - (s0 * s1) floordiv 3 + 1)>()[%22, %dim_2]
      %24 = arith.index_cast %23 : index to i64
      %25 = arith.sitofp %24 : i64 to f32
      linalg.yield %25 : f32
    } -> tensor<3xf32>
    %20 = tensor.empty(%dim, %dim_0) : tensor<?x?x2x3xf32>
    %21 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%15, %17, %19 : tensor<?x?x2x3xf32>, tensor<2xf32>, tensor<3xf32>) outs(%20 : tensor<?x?x2x3xf32>) {
    ^bb0(%in: f32, %in_5: f32, %in_6: f32, %out: f32):
      %22 = arith.mulf %in_5, %in_6 : f32
      %23 = arith.divf %in, %22 : f32
      linalg.yield %23 : f32
    } -> tensor<?x?x2x3xf32>
    return %21 : tensor<?x?x2x3xf32>
  }
  func.func @dynamic_two_passes(%arg0: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
    %c1_1 = arith.constant 1 : index
    %0 = arith.cmpi sge, %dim, %c1_1 : index
    cf.assert %0, "pooling.max: the pooled axis 0 is empty"
    %c1_2 = arith.constant 1 : index
    %1 = arith.cmpi sge, %dim_0, %c1_2 : index
    cf.assert %1, "pooling.max: the pooled axis 1 is empty"
    %c1_3 = arith.constant 1 : index
    %2 = arith.cmpi sge, %dim, %c1_3 : index
    cf.assert %2, "pooling.max: the window is larger than the padded axis 0"
    %c1_4 = arith.constant 1 : index
    %3 = arith.cmpi sge, %dim_0, %c1_4 : index
    cf.assert %3, "pooling.max: the window is larger than the padded axis 1"
    %cst = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[2, 2] high[2, 2] {
    ^bb0(%arg1: index, %arg2: index):
      tensor.yield %cst : f32
    } : tensor<?x?xf32> to tensor<?x?xf32>
    %4 = tensor.empty() : tensor<5x5xf32>
    %cst_5 = arith.constant 0xFF800000 : f32
    %5 = tensor.empty(%dim, %dim_0) : tensor<?x?xf32>
    %6 = linalg.fill ins(%cst_5 : f32) outs(%5 : tensor<?x?xf32>) -> tensor<?x?xf32>
    %7 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0 + d2, d1 + d3)>, affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%padded, %4 : tensor<?x?xf32>, tensor<5x5xf32>) outs(%6 : tensor<?x?xf32>) {
    ^bb0(%in: f32, %in_6: f32, %out: f32):
      %8 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %8 : f32
    } -> tensor<?x?xf32>
    return %7 : tensor<?x?xf32>
  }
  func.func @dynamic_indices(%arg0: tensor<?x?x?x?xf32>) -> (tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>) {
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?x?x?xf32>
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?x?xf32>
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?x?xf32>
    %c3 = arith.constant 3 : index
    %dim_2 = tensor.dim %arg0, %c3 : tensor<?x?x?x?xf32>
    %c1_3 = arith.constant 1 : index
    %0 = arith.cmpi sge, %dim_1, %c1_3 : index
    cf.assert %0, "pooling.max: the pooled axis 2 is empty"
    %c1_4 = arith.constant 1 : index
    %1 = arith.cmpi sge, %dim_2, %c1_4 : index
    cf.assert %1, "pooling.max: the pooled axis 3 is empty"
    %2 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_1]
    %c1_5 = arith.constant 1 : index
    %3 = arith.cmpi sge, %2, %c1_5 : index
    cf.assert %3, "pooling.max: the window is larger than the padded axis 2"
    %4 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_2]
    %c1_6 = arith.constant 1 : index
    %5 = arith.cmpi sge, %4, %c1_6 : index
    cf.assert %5, "pooling.max: the window is larger than the padded axis 3"
    %c2147483648 = arith.constant 2147483648 : index
    %6 = affine.apply affine_map<()[s0, s1] -> (s0 * s1)>()[%dim_2, %dim_1]
    %7 = arith.cmpi sle, %6, %c2147483648 : index
    cf.assert %7, "pooling.max: the index space has too many positions for i32 indices"
    %8 = tensor.empty() : tensor<2x2xf32>
    %cst = arith.constant 0xFF800000 : f32
    %9 = tensor.empty(%dim, %dim_0, %2, %4) : tensor<?x?x?x?xf32>
    %10 = linalg.fill ins(%cst : f32) outs(%9 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %c0_i32 = arith.constant 0 : i32
    %11 = tensor.empty(%dim, %dim_0, %2, %4) : tensor<?x?x?x?xi32>
    %12 = linalg.fill ins(%c0_i32 : i32) outs(%11 : tensor<?x?x?x?xi32>) -> tensor<?x?x?x?xi32>
    %13:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2 * 2 + d4, d3 * 2 + d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %8 : tensor<?x?x?x?xf32>, tensor<2x2xf32>) outs(%10, %12 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>) {
    ^bb0(%in: f32, %in_7: f32, %out: f32, %out_8: i32):
      %19 = linalg.index 4 : index
      %20 = linalg.index 5 : index
      %21 = arith.index_cast %19 : index to i32
      %22 = arith.index_cast %20 : index to i32
      %c32768_i32 = arith.constant 32768 : i32
      %23 = arith.muli %22, %c32768_i32 : i32
      %24 = arith.addi %21, %23 : i32
      %25 = arith.cmpf ogt, %in, %out : f32
      %26 = arith.cmpf uno, %in, %in : f32
      %27 = arith.ori %25, %26 : i1
      %28 = arith.select %27, %in, %out : f32
      %29 = arith.select %27, %24, %out_8 : i32
      linalg.yield %28, %29 : f32, i32
    } -> (tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>)
    %14 = arith.index_cast %dim_2 : index to i64
    %15 = arith.index_cast %dim_2 : index to i64
    %16 = tensor.empty(%dim, %dim_0, %2, %4) : tensor<?x?x?x?xf32>
    %17 = tensor.empty(%dim, %dim_0, %2, %4) : tensor<?x?x?x?xi32>
    %18:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%13#0, %13#1 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>) outs(%16, %17 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>) {
    ^bb0(%in: f32, %in_7: i32, %out: f32, %out_8: i32):
      %19 = linalg.index 2 : index
      %20 = linalg.index 3 : index
      %c32767_i32 = arith.constant 32767 : i32
      %21 = arith.andi %in_7, %c32767_i32 : i32
      %22 = arith.extui %21 : i32 to i64
      %23 = arith.muli %22, %14 : i64
      %c15_i32 = arith.constant 15 : i32
      %24 = arith.shrui %in_7, %c15_i32 : i32
      %c32767_i32_9 = arith.constant 32767 : i32
      %25 = arith.andi %24, %c32767_i32_9 : i32
      %26 = arith.extui %25 : i32 to i64
      %27 = arith.addi %23, %26 : i64
      %28 = arith.index_cast %19 : index to i64
      %c2_i64 = arith.constant 2 : i64
      %29 = arith.muli %28, %c2_i64 : i64
      %30 = arith.muli %29, %15 : i64
      %31 = arith.index_cast %20 : index to i64
      %c2_i64_10 = arith.constant 2 : i64
      %32 = arith.muli %31, %c2_i64_10 : i64
      %33 = arith.addi %30, %32 : i64
      %34 = arith.addi %27, %33 : i64
      %35 = arith.trunci %34 : i64 to i32
      linalg.yield %in, %35 : f32, i32
    } -> (tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>)
    return %18#0, %18#1 : tensor<?x?x?x?xf32>, tensor<?x?x?x?xi32>
  }
  func.func @dynamic_avg_gradient(%arg0: tensor<?x?x?x?xf32>, %arg1: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg1, %c0 : tensor<?x?x?x?xf32>
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %arg1, %c1 : tensor<?x?x?x?xf32>
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %arg1, %c2 : tensor<?x?x?x?xf32>
    %c3 = arith.constant 3 : index
    %dim_2 = tensor.dim %arg1, %c3 : tensor<?x?x?x?xf32>
    %c1_3 = arith.constant 1 : index
    %0 = arith.cmpi sge, %dim_1, %c1_3 : index
    cf.assert %0, "pooling.avg_grad: the pooled axis 2 is empty"
    %c1_4 = arith.constant 1 : index
    %1 = arith.cmpi sge, %dim_2, %c1_4 : index
    cf.assert %1, "pooling.avg_grad: the pooled axis 3 is empty"
    %2 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_1]
    %c1_5 = arith.constant 1 : index
    %3 = arith.cmpi sge, %2, %c1_5 : index
    cf.assert %3, "pooling.avg_grad: the window is larger than the padded axis 2"
    %4 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_2]
    %c1_6 = arith.constant 1 : index
    %5 = arith.cmpi sge, %4, %c1_6 : index
    cf.assert %5, "pooling.avg_grad: the window is larger than the padded axis 3"
    %c0_7 = arith.constant 0 : index
    %dim_8 = tensor.dim %arg0, %c0_7 : tensor<?x?x?x?xf32>
    %c1_9 = arith.constant 1 : index
    %dim_10 = tensor.dim %arg0, %c1_9 : tensor<?x?x?x?xf32>
    %c2_11 = arith.constant 2 : index
    %dim_12 = tensor.dim %arg0, %c2_11 : tensor<?x?x?x?xf32>
    %c3_13 = arith.constant 3 : index
    %dim_14 = tensor.dim %arg0, %c3_13 : tensor<?x?x?x?xf32>
    %6 = arith.cmpi eq, %dim_8, %dim : index
    cf.assert %6, "pooling.avg_grad: the size of grad along axis 0 does not match the other operands"
    %7 = arith.cmpi eq, %dim_10, %dim_0 : index
    cf.assert %7, "pooling.avg_grad: the size of grad along axis 1 does not match the other operands"
    %8 = arith.cmpi eq, %dim_12, %2 : index
    cf.assert %8, "pooling.avg_grad: the size of grad along axis 2 does not match the other operands"
    %9 = arith.cmpi eq, %dim_14, %4 : index
    cf.assert %9, "pooling.avg_grad: the size of grad along axis 3 does not match the other operands"
    %10 = tensor.empty(%dim_1) : tensor<?xi64>
    %11 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%10 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %24 = linalg.index 0 : index
      %25 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%24]
      %26 = arith.index_cast %25 : index to i64
      linalg.yield %26 : i64
    } -> tensor<?xi64>
    %12 = tensor.empty(%dim_1) : tensor<?xi64>
    %13 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%12 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %24 = linalg.index 0 : index
      %25 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%24]
      %26 = affine.min affine_map<()[s0, s1] -> (s0 floordiv 2 + 1, s1)>()[%24, %2]
      %27 = affine.max affine_map<()[s0, s1] -> (s0 - s1, 0)>()[%26, %25]
      %28 = arith.index_cast %27 : index to i64
      linalg.yield %28 : i64
    } -> tensor<?xi64>
    %14 = tensor.empty(%dim_2) : tensor<?xi64>
    %15 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%14 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %24 = linalg.index 0 : index
      %25 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%24]
      %26 = arith.index_cast %25 : index to i64
      linalg.yield %26 : i64
    } -> tensor<?xi64>
    %16 = tensor.empty(%dim_2) : tensor<?xi64>
    %17 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%16 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %24 = linalg.index 0 : index
      %25 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%24]
      %26 = affine.min affine_map<()[s0, s1] -> (s0 floordiv 2 + 1, s1)>()[%24, %4]
      %27 = affine.max affine_map<()[s0, s1] -> (s0 - s1, 0)>()[%26, %25]
      %28 = arith.index_cast %27 : index to i64
      linalg.yield %28 : i64
    } -> tensor<?xi64>
    %18 = tensor.empty() : tensor<1x1xf32>
    %cst = arith.constant 0.000000e+00 : f32
    %19 = tensor.empty(%dim, %dim_0, %dim_1, %dim_2) : tensor<?x?x?x?xf32>
    %20 = linalg.fill ins(%cst : f32) outs(%19 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %21 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%11, %13, %15, %17, %18 : tensor<?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<1x1xf32>) outs(%20 : tensor<?x?x?x?xf32>) {
    ^bb0(%in: i64, %in_15: i64, %in_16: i64, %in_17: i64, %in_18: f32, %out: f32):
      %24 = linalg.index 0 : index
      %25 = linalg.index 1 : index
      %26 = linalg.index 4 : index
      %27 = linalg.index 5 : index
      %28 = arith.index_cast %in_15 : i64 to index
      %29 = arith.cmpi ult, %26, %28 : index
      %30 = arith.index_cast %in_17 : i64 to index
      %31 = arith.cmpi ult, %27, %30 : index
      %32 = arith.andi %29, %31 : i1
      %33 = scf.if %32 -> (f32) {
        %34 = arith.index_cast %in : i64 to index
        %35 = arith.addi %34, %26 : index
        %36 = arith.index_cast %in_16 : i64 to index
        %37 = arith.addi %36, %27 : index
        %extracted = tensor.extract %arg0[%24, %25, %35, %37] : tensor<?x?x?x?xf32>
        %38 = arith.addf %out, %extracted : f32
        scf.yield %38 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %33 : f32
    } -> tensor<?x?x?x?xf32>
    %22 = tensor.empty(%dim, %dim_0, %dim_1, %dim_2) : tensor<?x?x?x?xf32>
    %23 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%21 : tensor<?x?x?x?xf32>) outs(%22 : tensor<?x?x?x?xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_15 = arith.constant 4.000000e+00 : f32
      %24 = arith.divf %in, %cst_15 : f32
      linalg.yield %24 : f32
    } -> tensor<?x?x?x?xf32>
    return %23 : tensor<?x?x?x?xf32>
  }
  func.func @dynamic_max_gradient(%arg0: tensor<?x?x?x?xf32>, %arg1: tensor<?x?x?x?xf32>, %arg2: tensor<?x?x?x?xi64>) -> tensor<?x?x?x?xf32> {
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %arg1, %c0 : tensor<?x?x?x?xf32>
    %c1 = arith.constant 1 : index
    %dim_0 = tensor.dim %arg1, %c1 : tensor<?x?x?x?xf32>
    %c2 = arith.constant 2 : index
    %dim_1 = tensor.dim %arg1, %c2 : tensor<?x?x?x?xf32>
    %c3 = arith.constant 3 : index
    %dim_2 = tensor.dim %arg1, %c3 : tensor<?x?x?x?xf32>
    %c1_3 = arith.constant 1 : index
    %0 = arith.cmpi sge, %dim_1, %c1_3 : index
    cf.assert %0, "pooling.select_grad: the pooled axis 2 is empty"
    %c1_4 = arith.constant 1 : index
    %1 = arith.cmpi sge, %dim_2, %c1_4 : index
    cf.assert %1, "pooling.select_grad: the pooled axis 3 is empty"
    %2 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_1]
    %c1_5 = arith.constant 1 : index
    %3 = arith.cmpi sge, %2, %c1_5 : index
    cf.assert %3, "pooling.select_grad: the window is larger than the padded axis 2"
    %4 = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%dim_2]
    %c1_6 = arith.constant 1 : index
    %5 = arith.cmpi sge, %4, %c1_6 : index
    cf.assert %5, "pooling.select_grad: the window is larger than the padded axis 3"
    %c0_7 = arith.constant 0 : index
    %dim_8 = tensor.dim %arg0, %c0_7 : tensor<?x?x?x?xf32>
    %c1_9 = arith.constant 1 : index
    %dim_10 = tensor.dim %arg0, %c1_9 : tensor<?x?x?x?xf32>
    %c2_11 = arith.constant 2 : index
    %dim_12 = tensor.dim %arg0, %c2_11 : tensor<?x?x?x?xf32>
    %c3_13 = arith.constant 3 : index
    %dim_14 = tensor.dim %arg0, %c3_13 : tensor<?x?x?x?xf32>
    %6 = arith.cmpi eq, %dim_8, %dim : index
    cf.assert %6, "pooling.select_grad: the size of grad along axis 0 does not match the other operands"
    %7 = arith.cmpi eq, %dim_10, %dim_0 : index
    cf.assert %7, "pooling.select_grad: the size of grad along axis 1 does not match the other operands"
    %8 = arith.cmpi eq, %dim_12, %2 : index
    cf.assert %8, "pooling.select_grad: the size of grad along axis 2 does not match the other operands"
    %9 = arith.cmpi eq, %dim_14, %4 : index
    cf.assert %9, "pooling.select_grad: the size of grad along axis 3 does not match the other operands"
    %c0_15 = arith.constant 0 : index
    %dim_16 = tensor.dim %arg2, %c0_15 : tensor<?x?x?x?xi64>
    %c1_17 = arith.constant 1 : index
    %dim_18 = tensor.dim %arg2, %c1_17 : tensor<?x?x?x?xi64>
    %c2_19 = arith.constant 2 : index
    %dim_20 = tensor.dim %arg2, %c2_19 : tensor<?x?x?x?xi64>
    %c3_21 = arith.constant 3 : index
    %dim_22 = tensor.dim %arg2, %c3_21 : tensor<?x?x?x?xi64>
    %10 = arith.cmpi eq, %dim_16, %dim : index
    cf.assert %10, "pooling.select_grad: the size of indices along axis 0 does not match the other operands"
    %11 = arith.cmpi eq, %dim_18, %dim_0 : index
    cf.assert %11, "pooling.select_grad: the size of indices along axis 1 does not match the other operands"
    %12 = arith.cmpi eq, %dim_20, %2 : index
    cf.assert %12, "pooling.select_grad: the size of indices along axis 2 does not match the other operands"
    %13 = arith.cmpi eq, %dim_22, %4 : index
    cf.assert %13, "pooling.select_grad: the size of indices along axis 3 does not match the other operands"
    %14 = tensor.empty(%2) : tensor<?xi64>
    %15 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%14 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %42 = linalg.index 0 : index
      %43 = affine.max affine_map<()[s0] -> (s0 * 2, 0)>()[%42]
      %44 = affine.min affine_map<()[s0, s1] -> (s0, s1)>()[%43, %dim_1]
      %45 = arith.index_cast %44 : index to i64
      linalg.yield %45 : i64
    } -> tensor<?xi64>
    %16 = arith.index_cast %dim_2 : index to i64
    %17 = tensor.empty(%4) : tensor<?xi64>
    %18 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%17 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %42 = linalg.index 0 : index
      %43 = affine.max affine_map<()[s0] -> (s0 * 2, 0)>()[%42]
      %44 = affine.min affine_map<()[s0, s1] -> (s0, s1)>()[%43, %dim_2]
      %45 = arith.index_cast %44 : index to i64
      linalg.yield %45 : i64
    } -> tensor<?xi64>
    %19 = arith.index_cast %dim_2 : index to i64
    %20 = tensor.empty(%2) : tensor<?xi64>
    %21 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%20 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %42 = linalg.index 0 : index
      %43 = affine.max affine_map<()[s0] -> (s0 * -2, 0)>()[%42]
      %44 = affine.min affine_map<()[s0, s1] -> (s0 - s1 * 2, 2)>()[%dim_1, %42]
      %45 = affine.max affine_map<()[s0, s1] -> (s0 - s1, 0)>()[%44, %43]
      %46 = arith.index_cast %45 : index to i64
      linalg.yield %46 : i64
    } -> tensor<?xi64>
    %22 = tensor.empty(%4) : tensor<?xi64>
    %23 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%22 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %42 = linalg.index 0 : index
      %43 = affine.max affine_map<()[s0] -> (s0 * -2, 0)>()[%42]
      %44 = affine.min affine_map<()[s0, s1] -> (s0 - s1 * 2, 2)>()[%dim_2, %42]
      %45 = affine.max affine_map<()[s0, s1] -> (s0 - s1, 0)>()[%44, %43]
      %46 = arith.index_cast %45 : index to i64
      linalg.yield %46 : i64
    } -> tensor<?xi64>
    %24 = tensor.empty(%dim, %dim_0, %2, %4) : tensor<?x?x?x?xi32>
    %25 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2, %15, %18, %21, %23 : tensor<?x?x?x?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<?xi64>) outs(%24 : tensor<?x?x?x?xi32>) {
    ^bb0(%in: i64, %in_23: i64, %in_24: i64, %in_25: i64, %in_26: i64, %out: i32):
      %42 = arith.muli %in_23, %16 : i64
      %43 = arith.addi %42, %in_24 : i64
      %44 = arith.subi %in, %43 : i64
      %45 = arith.muli %in_25, %19 : i64
      %46 = arith.cmpi ult, %44, %45 : i64
      %47 = arith.subi %44, %19 : i64
      %48 = arith.minui %44, %47 : i64
      %49 = arith.cmpi ult, %48, %in_26 : i64
      %50 = arith.andi %46, %49 : i1
      %c0_i32_27 = arith.constant 0 : i32
      %c-1_i32 = arith.constant -1 : i32
      %51 = arith.select %50, %c0_i32_27, %c-1_i32 : i32
      linalg.yield %51 : i32
    } -> tensor<?x?x?x?xi32>
    %c0_i32 = arith.constant 0 : i32
    %26 = tensor.empty(%dim, %dim_0) : tensor<?x?x1x1xi32>
    %27 = linalg.fill ins(%c0_i32 : i32) outs(%26 : tensor<?x?x1x1xi32>) -> tensor<?x?x1x1xi32>
    %28 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%25 : tensor<?x?x?x?xi32>) outs(%27 : tensor<?x?x1x1xi32>) {
    ^bb0(%in: i32, %out: i32):
      %42 = arith.maxui %out, %in : i32
      linalg.yield %42 : i32
    } -> tensor<?x?x1x1xi32>
    linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%28 : tensor<?x?x1x1xi32>) {
    ^bb0(%in: i32):
      %c0_i32_23 = arith.constant 0 : i32
      %42 = arith.cmpi eq, %in, %c0_i32_23 : i32
      cf.assert %42, "pooling.select_grad: an index is out of range for its window"
      linalg.yield
    }
    %29 = tensor.empty(%dim_1) : tensor<?xi64>
    %30 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%29 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %42 = linalg.index 0 : index
      %43 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%42]
      %44 = arith.index_cast %43 : index to i64
      linalg.yield %44 : i64
    } -> tensor<?xi64>
    %31 = tensor.empty(%dim_1) : tensor<?xi64>
    %32 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%31 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %42 = linalg.index 0 : index
      %43 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%42]
      %44 = affine.min affine_map<()[s0, s1] -> (s0 floordiv 2 + 1, s1)>()[%42, %2]
      %45 = affine.max affine_map<()[s0, s1] -> (s0 - s1, 0)>()[%44, %43]
      %46 = arith.index_cast %45 : index to i64
      linalg.yield %46 : i64
    } -> tensor<?xi64>
    %33 = tensor.empty(%dim_2) : tensor<?xi64>
    %34 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%33 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %42 = linalg.index 0 : index
      %43 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%42]
      %44 = arith.index_cast %43 : index to i64
      linalg.yield %44 : i64
    } -> tensor<?xi64>
    %35 = tensor.empty(%dim_2) : tensor<?xi64>
    %36 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%35 : tensor<?xi64>) {
    ^bb0(%out: i64):
      %42 = linalg.index 0 : index
      %43 = affine.max affine_map<()[s0] -> (s0 floordiv 2, 0)>()[%42]
      %44 = affine.min affine_map<()[s0, s1] -> (s0 floordiv 2 + 1, s1)>()[%42, %4]
      %45 = affine.max affine_map<()[s0, s1] -> (s0 - s1, 0)>()[%44, %43]
      %46 = arith.index_cast %45 : index to i64
      linalg.yield %46 : i64
    } -> tensor<?xi64>
    %37 = tensor.empty() : tensor<1x1xf32>
    %cst = arith.constant 0.000000e+00 : f32
    %38 = tensor.empty(%dim, %dim_0, %dim_1, %dim_2) : tensor<?x?x?x?xf32>
    %39 = linalg.fill ins(%cst : f32) outs(%38 : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
    %40 = arith.index_cast %dim_2 : index to i64
    %41 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d2)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%30, %32, %34, %36, %37 : tensor<?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<?xi64>, tensor<1x1xf32>) outs(%39 : tensor<?x?x?x?xf32>) {
    ^bb0(%in: i64, %in_23: i64, %in_24: i64, %in_25: i64, %in_26: f32, %out: f32):
      %42 = linalg.index 0 : index
      %43 = linalg.index 1 : index
      %44 = linalg.index 2 : index
      %45 = linalg.index 3 : index
      %46 = linalg.index 4 : index
      %47 = linalg.index 5 : index
      %48 = arith.index_cast %in_23 : i64 to index
      %49 = arith.cmpi ult, %46, %48 : index
      %50 = arith.index_cast %in_25 : i64 to index
      %51 = arith.cmpi ult, %47, %50 : index
      %52 = arith.andi %49, %51 : i1
      %53 = scf.if %52 -> (f32) {
        %54 = arith.index_cast %in : i64 to index
        %55 = arith.addi %54, %46 : index
        %56 = arith.index_cast %in_24 : i64 to index
        %57 = arith.addi %56, %47 : index
        %extracted = tensor.extract %arg0[%42, %43, %55, %57] : tensor<?x?x?x?xf32>
        %extracted_27 = tensor.extract %arg2[%42, %43, %55, %57] : tensor<?x?x?x?xi64>
        %58 = arith.index_cast %44 : index to i64
        %59 = arith.muli %58, %40 : i64
        %60 = arith.index_cast %45 : index to i64
        %61 = arith.addi %59, %60 : i64
        %62 = arith.cmpi eq, %extracted_27, %61 : i64
        %cst_28 = arith.constant 0.000000e+00 : f32
        %63 = arith.select %62, %extracted, %cst_28 : f32
        %64 = arith.addf %out, %63 : f32
        scf.yield %64 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %53 : f32
    } -> tensor<?x?x?x?xf32>
    return %41 : tensor<?x?x?x?xf32>
  }
  func.func @fused(%arg0: tensor<1x8x8x8xf32>) -> tensor<1x2x2x8xf32> {
    %cst = arith.constant dense<0.000000e+00> : tensor<1x8x8x8xf32>
    %0 = arith.maximumf %arg0, %cst : tensor<1x8x8x8xf32>
    %1 = tensor.empty() : tensor<2x2xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %2 = tensor.empty() : tensor<1x4x4x8xf32>
    %3 = linalg.fill ins(%cst_0 : f32) outs(%2 : tensor<1x4x4x8xf32>) -> tensor<1x4x4x8xf32>
    %4 = linalg.pooling_nhwc_sum {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%0, %1 : tensor<1x8x8x8xf32>, tensor<2x2xf32>) outs(%3 : tensor<1x4x4x8xf32>) -> tensor<1x4x4x8xf32>
    %5 = tensor.empty() : tensor<1x4x4x8xf32>
    %6 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%4 : tensor<1x4x4x8xf32>) outs(%5 : tensor<1x4x4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_2 = arith.constant 4.000000e+00 : f32
      %12 = arith.divf %in, %cst_2 : f32
      linalg.yield %12 : f32
    } -> tensor<1x4x4x8xf32>
    %7 = tensor.empty() : tensor<2x2xf32>
    %cst_1 = arith.constant 0xFF800000 : f32
    %8 = tensor.empty() : tensor<1x2x2x8xf32>
    %9 = linalg.fill ins(%cst_1 : f32) outs(%8 : tensor<1x2x2x8xf32>) -> tensor<1x2x2x8xf32>
    %10 = linalg.pooling_nhwc_max {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%6, %7 : tensor<1x4x4x8xf32>, tensor<2x2xf32>) outs(%9 : tensor<1x2x2x8xf32>) -> tensor<1x2x2x8xf32>
    %11 = arith.negf %10 : tensor<1x2x2x8xf32>
    return %11 : tensor<1x2x2x8xf32>
  }
}
