module {
  func.func @main(%arg0: tensor<2x6xf32>, %arg1: tensor<2x6xi8>, %arg2: tensor<1x1xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x4xf32>, tensor<1x1xf32>, tensor<1x1xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x?xf32>, tensor<2x3xf32>, tensor<2x6xf32>, tensor<2x6xf32>, tensor<2x6xf32>) attributes {pooling.signature = (tensor<2x6xf32>, tensor<2x6xui8>, tensor<1x1xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x4xf32>, tensor<1x1xf32>, tensor<1x1xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xui32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x?xf32>, tensor<2x3xf32>, tensor<2x6xf32>, tensor<2x6xf32>, tensor<2x6xf32>)} {
    %c-358_i16 = arith.constant -358 : i16
    %cst = arith.constant dense<[1, 2, 3, 3, 2, 1]> : tensor<6xi32>
    %cst_0 = arith.constant dense<[0, 0, 0, 0, 1, 2]> : tensor<6xi32>
    %cst_1 = arith.constant dense<[1, 1, 1, 1, 1, 0]> : tensor<6xi32>
    %cst_2 = arith.constant dense<[0, 1, 1, 2, 2, 3]> : tensor<6xi32>
    %cst_3 = arith.constant dense<1> : tensor<6xi32>
    %cst_4 = arith.constant dense<[0, 0, 1, 1, 2, 2]> : tensor<6xi32>
    %cst_5 = arith.constant dense<[0, 2, 4]> : tensor<3xi32>
    %c6_i64 = arith.constant 6 : i64
    %c7_i64 = arith.constant 7 : i64
    %c-1_i32 = arith.constant -1 : i32
    %c0_i64 = arith.constant 0 : i64
    %c4294967296_i64 = arith.constant 4294967296 : i64
    %c32_i64 = arith.constant 32 : i64
    %c1073741825_i64 = arith.constant 1073741825 : i64
    %cst_6 = arith.constant 1.250000e-01 : f64
    %c-396_i16 = arith.constant -396 : i16
    %cst_7 = arith.constant 1.270000e+02 : f64
    %cst_8 = arith.constant -1.280000e+02 : f64
    %cst_9 = arith.constant 2.500000e-01 : f64
    %c0_i8 = arith.constant 0 : i8
    %c127_i16 = arith.constant 127 : i16
    %c-128_i16 = arith.constant -128 : i16
    %c1_i64 = arith.constant 1 : i64
    %c16777216_i64 = arith.constant 16777216 : i64
    %c24_i64 = arith.constant 24 : i64
    %c4194304_i64 = arith.constant 4194304 : i64
    %c-400_i16 = arith.constant -400 : i16
    %cst_10 = arith.constant 1.270000e+02 : f32
    %cst_11 = arith.constant -1.280000e+02 : f32
    %cst_12 = arith.constant -1.000000e+02 : f32
    %cst_13 = arith.constant 2.500000e-01 : f32
    %c-3_i32 = arith.constant -3 : i32
    %cst_14 = arith.constant 1.300000e+02 : f64
    %cst_15 = arith.constant -1.250000e+02 : f64
    %cst_16 = arith.constant 5.000000e-01 : f64
    %cst_17 = arith.constant 4.000000e+00 : f64
    %c-512_i16 = arith.constant -512 : i16
    %c0_i16 = arith.constant 0 : i16
    %cst_18 = arith.constant 9.000000e+00 : f32
    %cst_19 = arith.constant 8.000000e+00 : f32
    %cst_20 = arith.constant 1.000000e+01 : f32
    %cst_21 = arith.constant dense<[2.000000e+00, 4.000000e+00, 4.000000e+00]> : tensor<3xf32>
    %cst_22 = arith.constant 4.000000e+00 : f32
    %cst_23 = arith.constant dense<[1.000000e+00, 2.000000e+00, 2.000000e+00]> : tensor<3xf64>
    %cst_24 = arith.constant 0.000000e+00 : f64
    %cst_25 = arith.constant 6.000000e+00 : f32
    %cst_26 = arith.constant 0x7FC00000 : f32
    %cst_27 = arith.constant 5.000000e-01 : f32
    %c1_i32 = arith.constant 1 : i32
    %c6_i32 = arith.constant 6 : i32
    %c5_i32 = arith.constant 5 : i32
    %c3_i32 = arith.constant 3 : i32
    %cst_28 = arith.constant 1.500000e+00 : f32
    %cst_29 = arith.constant dense<2> : tensor<3xi32>
    %c4_i32 = arith.constant 4 : i32
    %cst_30 = arith.constant 2.000000e+00 : f32
    %cst_31 = arith.constant 1.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %cst_32 = arith.constant 0.000000e+00 : f32
    %c2_i32 = arith.constant 2 : i32
    %c0_i32 = arith.constant 0 : i32
    %cst_33 = arith.constant 0x7F800000 : f32
    %cst_34 = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 0] high[0, 1] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_34 : f32
    } : tensor<2x6xf32> to tensor<2x7xf32>
    %0 = tensor.empty() : tensor<3xf32>
    %1 = tensor.empty() : tensor<2x3xf32>
    %2 = linalg.fill ins(%cst_34 : f32) outs(%1 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded, %0 : tensor<2x7xf32>, tensor<3xf32>) outs(%2 : tensor<2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1, defer_nan = true>} {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %84 : f32
    } -> tensor<2x3xf32>
    %padded_35 = tensor.pad %arg0 low[0, 1] high[0, 0] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_33 : f32
    } : tensor<2x6xf32> to tensor<2x7xf32>
    %4 = linalg.fill ins(%cst_33 : f32) outs(%1 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_35, %0 : tensor<2x7xf32>, tensor<3xf32>) outs(%4 : tensor<2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1, defer_nan = true>} {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = arith.minimumf %out, %in fastmath<nsz> : f32
      linalg.yield %84 : f32
    } -> tensor<2x3xf32>
    %padded_36 = tensor.pad %arg0 low[0, 1] high[0, 2] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_34 : f32
    } : tensor<2x6xf32> to tensor<2x9xf32>
    %6 = tensor.empty() : tensor<2xf32>
    %7 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 3 + d2 * 2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_36, %6 : tensor<2x9xf32>, tensor<2xf32>) outs(%2 : tensor<2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1, defer_nan = true>} {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %84 : f32
    } -> tensor<2x3xf32>
    %padded_37 = tensor.pad %arg0 low[0, 1] high[0, 1] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_34 : f32
    } : tensor<2x6xf32> to tensor<2x8xf32>
    %8 = tensor.empty() : tensor<2x4xf32>
    %9 = linalg.fill ins(%cst_34 : f32) outs(%8 : tensor<2x4xf32>) -> tensor<2x4xf32>
    %10 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_37, %6 : tensor<2x8xf32>, tensor<2xf32>) outs(%9 : tensor<2x4xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 4, unroll = 1, defer_nan = true>} {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %84 : f32
    } -> tensor<2x4xf32>
    %11 = tensor.empty() : tensor<1x1xf32>
    %12 = linalg.fill ins(%cst_34 : f32) outs(%11 : tensor<1x1xf32>) -> tensor<1x1xf32>
    %13 = tensor.empty() : tensor<1x1xi32>
    %14 = linalg.fill ins(%c0_i32 : i32) outs(%13 : tensor<1x1xi32>) -> tensor<1x1xi32>
    %15:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1)>, affine_map<(d0, d1, d2, d3) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%arg0 : tensor<2x6xf32>) outs(%12, %14 : tensor<1x1xf32>, tensor<1x1xi32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 1], unroll = 2>} {
    ^bb0(%in: f32, %out: f32, %out_42: i32):
      %84 = linalg.index 2 : index
      %85 = linalg.index 3 : index
      %86 = arith.index_cast %85 : index to i32
      %87 = arith.muli %86, %c2_i32 : i32
      %88 = arith.index_cast %84 : index to i32
      %89 = arith.addi %87, %88 : i32
      %90 = arith.cmpf ogt, %in, %out : f32
      %91 = arith.cmpf uno, %in, %in : f32
      %92 = arith.ori %90, %91 : i1
      %93 = arith.select %92, %in, %out : f32
      %94 = arith.select %92, %89, %out_42 : i32
      linalg.yield %93, %94 : f32, i32
    } -> (tensor<1x1xf32>, tensor<1x1xi32>)
    %16 = linalg.fill ins(%cst_32 : f32) outs(%1 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %17 = tensor.empty() : tensor<2x3xi32>
    %18 = linalg.fill ins(%c0_i32 : i32) outs(%17 : tensor<2x3xi32>) -> tensor<2x3xi32>
    %19:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %6 : tensor<2x6xf32>, tensor<2xf32>) outs(%16, %18 : tensor<2x3xf32>, tensor<2x3xi32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2, unroll = 1>} {
    ^bb0(%in: f32, %in_42: f32, %out: f32, %out_43: i32):
      %84 = linalg.index 2 : index
      %85 = math.absf %in : f32
      %86 = arith.index_cast %84 : index to i32
      %87 = arith.cmpf ogt, %85, %out : f32
      %88 = arith.cmpf uno, %85, %85 : f32
      %89 = arith.ori %87, %88 : i1
      %90 = arith.select %89, %85, %out : f32
      %91 = arith.select %89, %86, %out_43 : i32
      linalg.yield %90, %91 : f32, i32
    } -> (tensor<2x3xf32>, tensor<2x3xi32>)
    %20 = tensor.empty() : tensor<2x3xi64>
    %21:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%19#0, %19#1 : tensor<2x3xf32>, tensor<2x3xi32>) outs(%1, %20 : tensor<2x3xf32>, tensor<2x3xi64>) {
    ^bb0(%in: f32, %in_42: i32, %out: f32, %out_43: i64):
      %84 = linalg.index 1 : index
      %85 = arith.index_cast %84 : index to i32
      %86 = arith.muli %85, %c2_i32 : i32
      %87 = arith.addi %in_42, %86 : i32
      %88 = arith.extsi %87 : i32 to i64
      linalg.yield %in, %88 : f32, i64
    } -> (tensor<2x3xf32>, tensor<2x3xi64>)
    %22 = tensor.empty() : tensor<3xi32>
    %23 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%22 : tensor<3xi32>) {
    ^bb0(%out: i32):
      %84 = linalg.index 0 : index
      %extracted = tensor.extract %arg2[%c0, %c0] : tensor<1x1xf32>
      %85 = arith.cmpf oge, %extracted, %cst_32 : f32
      %86 = arith.cmpf olt, %extracted, %cst_31 : f32
      %87 = arith.andi %85, %86 : i1
      cf.assert %87, "pooling.max: a sample is not in [0, 1)"
      %88 = arith.select %87, %extracted, %cst_32 : f32
      %89 = arith.index_cast %84 : index to i32
      %90 = arith.mulf %88, %cst_30 : f32
      %91 = arith.fptosi %90 : f32 to i32
      %92 = arith.sitofp %89 : i32 to f32
      %93 = arith.addf %92, %88 : f32
      %94 = arith.mulf %93, %cst_30 : f32
      %95 = arith.fptosi %94 : f32 to i32
      %96 = arith.subi %95, %91 : i32
      %97 = arith.cmpi eq, %89, %c2_i32 : i32
      %98 = arith.minsi %96, %c4_i32 : i32
      %99 = arith.select %97, %c4_i32, %98 : i32
      linalg.yield %99 : i32
    } -> tensor<3xi32>
    %24 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%23, %cst_29, %6 : tensor<3xi32>, tensor<3xi32>, tensor<2xf32>) outs(%2 : tensor<2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2, unroll = 1>} {
    ^bb0(%in: i32, %in_42: i32, %in_43: f32, %out: f32):
      %84 = linalg.index 0 : index
      %85 = linalg.index 2 : index
      %86 = arith.index_cast %in_42 : i32 to index
      %87 = arith.cmpi ult, %85, %86 : index
      %88 = scf.if %87 -> (f32) {
        %89 = arith.index_cast %in : i32 to index
        %90 = arith.addi %89, %85 : index
        %extracted = tensor.extract %arg0[%84, %90] : tensor<2x6xf32>
        %91 = arith.maximumf %out, %extracted fastmath<nsz> : f32
        scf.yield %91 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %88 : f32
    } -> tensor<2x3xf32>
    %25:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%22, %22 : tensor<3xi32>, tensor<3xi32>) {
    ^bb0(%out: i32, %out_42: i32):
      %84 = linalg.index 0 : index
      %extracted = tensor.extract %arg2[%c0, %c0] : tensor<1x1xf32>
      %85 = arith.cmpf oge, %extracted, %cst_32 : f32
      %86 = arith.cmpf olt, %extracted, %cst_31 : f32
      %87 = arith.andi %85, %86 : i1
      cf.assert %87, "pooling.min: a sample is not in [0, 1)"
      %88 = arith.select %87, %extracted, %cst_32 : f32
      %89 = arith.index_cast %84 : index to i32
      %90 = arith.mulf %88, %cst_28 : f32
      %91 = arith.fptosi %90 : f32 to i32
      %92 = arith.sitofp %89 : i32 to f32
      %93 = arith.addf %92, %88 : f32
      %94 = arith.mulf %93, %cst_28 : f32
      %95 = arith.fptosi %94 : f32 to i32
      %96 = arith.subi %95, %91 : i32
      %97 = arith.addi %96, %c3_i32 : i32
      %98 = arith.minsi %96, %c5_i32 : i32
      %99 = arith.minsi %97, %c6_i32 : i32
      %100 = arith.subi %99, %98 : i32
      %101 = arith.maxsi %100, %c1_i32 : i32
      %102 = arith.minsi %101, %c3_i32 : i32
      linalg.yield %98, %102 : i32, i32
    } -> (tensor<3xi32>, tensor<3xi32>)
    %26 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%25#0, %25#1, %0 : tensor<3xi32>, tensor<3xi32>, tensor<3xf32>) outs(%4 : tensor<2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2, unroll = 1>} {
    ^bb0(%in: i32, %in_42: i32, %in_43: f32, %out: f32):
      %84 = linalg.index 0 : index
      %85 = linalg.index 2 : index
      %86 = arith.index_cast %in_42 : i32 to index
      %87 = arith.cmpi ult, %85, %86 : index
      %88 = scf.if %87 -> (f32) {
        %89 = arith.index_cast %in : i32 to index
        %90 = arith.addi %89, %85 : index
        %extracted = tensor.extract %arg0[%84, %90] : tensor<2x6xf32>
        %91 = arith.minimumf %out, %extracted fastmath<nsz> : f32
        scf.yield %91 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %88 : f32
    } -> tensor<2x3xf32>
    %27:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%22, %22 : tensor<3xi32>, tensor<3xi32>) {
    ^bb0(%out: i32, %out_42: i32):
      %84 = linalg.index 0 : index
      %extracted = tensor.extract %arg2[%c0, %c0] : tensor<1x1xf32>
      %85 = arith.cmpf oge, %extracted, %cst_32 : f32
      %86 = arith.cmpf olt, %extracted, %cst_31 : f32
      %87 = arith.andi %85, %86 : i1
      cf.assert %87, "pooling.max: a sample is not in [0, 1)"
      %88 = arith.select %87, %extracted, %cst_32 : f32
      %89 = arith.index_cast %84 : index to i32
      %90 = arith.mulf %88, %cst_27 : f32
      %91 = arith.mulf %90, %cst_30 : f32
      %92 = arith.fptosi %91 : f32 to i32
      %93 = arith.sitofp %89 : i32 to f32
      %94 = arith.addf %93, %90 : f32
      %95 = arith.mulf %94, %cst_30 : f32
      %96 = arith.fptosi %95 : f32 to i32
      %97 = arith.subi %96, %92 : i32
      %98 = arith.addi %89, %c1_i32 : i32
      %99 = arith.sitofp %98 : i32 to f32
      %100 = arith.addf %99, %90 : f32
      %101 = arith.mulf %100, %cst_30 : f32
      %102 = arith.fptosi %101 : f32 to i32
      %103 = arith.subi %102, %92 : i32
      %104 = arith.minsi %97, %c5_i32 : i32
      %105 = arith.minsi %103, %c6_i32 : i32
      %106 = arith.subi %105, %104 : i32
      %107 = arith.maxsi %106, %c1_i32 : i32
      %108 = arith.minsi %107, %c3_i32 : i32
      linalg.yield %104, %108 : i32, i32
    } -> (tensor<3xi32>, tensor<3xi32>)
    %28 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%27#0, %27#1, %0 : tensor<3xi32>, tensor<3xi32>, tensor<3xf32>) outs(%2 : tensor<2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2, unroll = 1>} {
    ^bb0(%in: i32, %in_42: i32, %in_43: f32, %out: f32):
      %84 = linalg.index 0 : index
      %85 = linalg.index 2 : index
      %86 = arith.index_cast %in_42 : i32 to index
      %87 = arith.cmpi ult, %85, %86 : index
      %88 = scf.if %87 -> (f32) {
        %89 = arith.index_cast %in : i32 to index
        %90 = arith.addi %89, %85 : index
        %extracted = tensor.extract %arg0[%84, %90] : tensor<2x6xf32>
        %91 = arith.maximumf %out, %extracted fastmath<nsz> : f32
        scf.yield %91 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %88 : f32
    } -> tensor<2x3xf32>
    %29 = tensor.empty() : tensor<4xf32>
    %30 = linalg.fill ins(%cst_26 : f32) outs(%1 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %31:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %29 : tensor<2x6xf32>, tensor<4xf32>) outs(%30, %18 : tensor<2x3xf32>, tensor<2x3xi32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 2], lanes = 2, unroll = 1>} {
    ^bb0(%in: f32, %in_42: f32, %out: f32, %out_43: i32):
      %84 = linalg.index 2 : index
      %85 = math.absf %in : f32
      %86 = arith.index_cast %84 : index to i32
      %87 = arith.cmpf ult, %85, %out : f32
      %88 = arith.cmpf ord, %85, %85 : f32
      %89 = arith.andi %87, %88 : i1
      %90 = arith.select %89, %85, %out : f32
      %91 = arith.select %89, %86, %out_43 : i32
      linalg.yield %90, %91 : f32, i32
    } -> (tensor<2x3xf32>, tensor<2x3xi32>)
    %32:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%31#0, %31#1 : tensor<2x3xf32>, tensor<2x3xi32>) outs(%1, %17 : tensor<2x3xf32>, tensor<2x3xi32>) {
    ^bb0(%in: f32, %in_42: i32, %out: f32, %out_43: i32):
      %84 = arith.maximumf %in, %cst_30 fastmath<nsz> : f32
      %85 = arith.minimumf %84, %cst_25 fastmath<nsz> : f32
      linalg.yield %85, %in_42 : f32, i32
    } -> (tensor<2x3xf32>, tensor<2x3xi32>)
    %padded_38 = tensor.pad %arg0 low[0, 1] high[0, 0] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_32 : f32
    } : tensor<2x6xf32> to tensor<2x7xf32>
    %33 = tensor.empty() : tensor<2xf64>
    %34 = tensor.empty() : tensor<2x3xf64>
    %35 = linalg.fill ins(%cst_24 : f64) outs(%34 : tensor<2x3xf64>) -> tensor<2x3xf64>
    %36 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_38, %33 : tensor<2x7xf32>, tensor<2xf64>) outs(%35 : tensor<2x3xf64>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1>} {
    ^bb0(%in: f32, %in_42: f64, %out: f64):
      %84 = arith.extf %in : f32 to f64
      %85 = arith.addf %out, %84 : f64
      linalg.yield %85 : f64
    } -> tensor<2x3xf64>
    %37 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%36, %cst_23 : tensor<2x3xf64>, tensor<3xf64>) outs(%1 : tensor<2x3xf32>) {
    ^bb0(%in: f64, %in_42: f64, %out: f32):
      %84 = arith.divf %in, %in_42 : f64
      %85 = arith.truncf %84 : f64 to f32
      linalg.yield %85 : f32
    } -> tensor<2x3xf32>
    %38 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_38, %6 : tensor<2x7xf32>, tensor<2xf32>) outs(%16 : tensor<2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1>} {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = arith.addf %out, %in : f32
      linalg.yield %84 : f32
    } -> tensor<2x3xf32>
    %39 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%38 : tensor<2x3xf32>) outs(%1 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %84 = arith.divf %in, %cst_30 : f32
      %85 = arith.maximumf %84, %cst_32 fastmath<nsz> : f32
      linalg.yield %85 : f32
    } -> tensor<2x3xf32>
    %padded_39 = tensor.pad %arg0 low[0, 1] high[0, 1] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_32 : f32
    } : tensor<2x6xf32> to tensor<2x8xf32>
    %40 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 3 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_39, %6 : tensor<2x8xf32>, tensor<2xf32>) outs(%16 : tensor<2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1>} {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = arith.addf %out, %in : f32
      linalg.yield %84 : f32
    } -> tensor<2x3xf32>
    %41 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%40 : tensor<2x3xf32>) outs(%1 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %84 = arith.divf %in, %cst_30 : f32
      linalg.yield %84 : f32
    } -> tensor<2x3xf32>
    %padded_40 = tensor.pad %arg0 low[0, 0] high[0, 2] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_32 : f32
    } : tensor<2x6xf32> to tensor<2x8xf32>
    %42 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_40, %29 : tensor<2x8xf32>, tensor<4xf32>) outs(%16 : tensor<2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1>} {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = arith.addf %out, %in : f32
      linalg.yield %84 : f32
    } -> tensor<2x3xf32>
    %43 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%42 : tensor<2x3xf32>) outs(%1 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %84 = arith.divf %in, %cst_22 : f32
      linalg.yield %84 : f32
    } -> tensor<2x3xf32>
    %padded_41 = tensor.pad %arg0 low[0, 2] high[0, 0] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_32 : f32
    } : tensor<2x6xf32> to tensor<2x8xf32>
    %44 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_41, %29 : tensor<2x8xf32>, tensor<4xf32>) outs(%16 : tensor<2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1>} {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = arith.addf %out, %in : f32
      linalg.yield %84 : f32
    } -> tensor<2x3xf32>
    %45 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%44, %cst_21 : tensor<2x3xf32>, tensor<3xf32>) outs(%1 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = arith.divf %in, %in_42 : f32
      linalg.yield %84 : f32
    } -> tensor<2x3xf32>
    %46 = tensor.empty() : tensor<4xf64>
    %47 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %46 : tensor<2x6xf32>, tensor<4xf64>) outs(%35 : tensor<2x3xf64>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1>} {
    ^bb0(%in: f32, %in_42: f64, %out: f64):
      %84 = arith.extf %in : f32 to f64
      %85 = arith.addf %out, %84 : f64
      linalg.yield %85 : f64
    } -> tensor<2x3xf64>
    %48 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%47 : tensor<2x3xf64>) outs(%1 : tensor<2x3xf32>) {
    ^bb0(%in: f64, %out: f32):
      %84 = arith.truncf %in : f64 to f32
      %85 = arith.minimumf %84, %cst_20 fastmath<nsz> : f32
      linalg.yield %85 : f32
    } -> tensor<2x3xf32>
    %49 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %29 : tensor<2x6xf32>, tensor<4xf32>) outs(%16 : tensor<2x3xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1>} {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = math.absf %in : f32
      %85 = arith.addf %out, %84 : f32
      linalg.yield %85 : f32
    } -> tensor<2x3xf32>
    %50 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%49 : tensor<2x3xf32>) outs(%1 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %84 = arith.mulf %in, %cst_22 : f32
      %85 = arith.divf %84, %cst_19 : f32
      linalg.yield %85 : f32
    } -> tensor<2x3xf32>
    %51 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %33 : tensor<2x6xf32>, tensor<2xf64>) outs(%35 : tensor<2x3xf64>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1>} {
    ^bb0(%in: f32, %in_42: f64, %out: f64):
      %84 = arith.extf %in : f32 to f64
      %85 = arith.mulf %84, %84 : f64
      %86 = arith.addf %out, %85 : f64
      linalg.yield %86 : f64
    } -> tensor<2x3xf64>
    %52 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%51 : tensor<2x3xf64>) outs(%1 : tensor<2x3xf32>) {
    ^bb0(%in: f64, %out: f32):
      %84 = math.sqrt %in : f64
      %85 = arith.truncf %84 : f64 to f32
      %86 = arith.minimumf %85, %cst_18 fastmath<nsz> : f32
      linalg.yield %86 : f32
    } -> tensor<2x3xf32>
    %53 = tensor.empty() : tensor<4xi16>
    %54 = tensor.empty() : tensor<2x3xi16>
    %55 = linalg.fill ins(%c0_i16 : i16) outs(%54 : tensor<2x3xi16>) -> tensor<2x3xi16>
    %56 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg1, %53 : tensor<2x6xi8>, tensor<4xi16>) outs(%55 : tensor<2x3xi16>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1>} {
    ^bb0(%in: i8, %in_42: i16, %out: i16):
      %84 = arith.extui %in : i8 to i16
      %85 = arith.addi %out, %84 : i16
      linalg.yield %85 : i16
    } -> tensor<2x3xi16>
    %57 = tensor.empty() : tensor<2x3xi8>
    %58 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%56 : tensor<2x3xi16>) outs(%57 : tensor<2x3xi8>) {
    ^bb0(%in: i16, %out: i8):
      %84 = arith.addi %in, %c-512_i16 : i16
      %85 = arith.sitofp %84 : i16 to f64
      %86 = arith.mulf %85, %cst_16 : f64
      %87 = arith.divf %86, %cst_17 : f64
      %88 = arith.maximumf %87, %cst_15 fastmath<nsz> : f64
      %89 = arith.minimumf %88, %cst_14 fastmath<nsz> : f64
      %90 = math.roundeven %89 : f64
      %91 = arith.fptosi %90 : f64 to i32
      %92 = arith.addi %91, %c-3_i32 : i32
      %93 = arith.trunci %92 : i32 to i8
      linalg.yield %93 : i8
    } -> tensor<2x3xi8>
    %59 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%56 : tensor<2x3xi16>) outs(%57 : tensor<2x3xi8>) {
    ^bb0(%in: i16, %out: i8):
      %84 = arith.sitofp %in : i16 to f32
      %85 = arith.mulf %84, %cst_13 : f32
      %86 = arith.addf %85, %cst_12 : f32
      %87 = arith.maximumf %86, %cst_11 fastmath<nsz> : f32
      %88 = arith.minimumf %87, %cst_10 fastmath<nsz> : f32
      %89 = math.round %88 : f32
      %90 = arith.fptosi %89 : f32 to i32
      %91 = arith.trunci %90 : i32 to i8
      linalg.yield %91 : i8
    } -> tensor<2x3xi8>
    %60 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%56 : tensor<2x3xi16>) outs(%57 : tensor<2x3xi8>) {
    ^bb0(%in: i16, %out: i8):
      %84 = arith.addi %in, %c-400_i16 : i16
      %85 = arith.extsi %84 : i16 to i64
      %86 = arith.muli %85, %c4194304_i64 : i64
      %87 = arith.shrsi %86, %c24_i64 : i64
      %88 = arith.muli %87, %c16777216_i64 : i64
      %89 = arith.subi %86, %88 : i64
      %90 = arith.addi %89, %c1_i64 : i64
      %91 = arith.subi %c16777216_i64, %89 : i64
      %92 = arith.cmpi sgt, %90, %91 : i64
      %93 = arith.extui %92 : i1 to i64
      %94 = arith.addi %87, %93 : i64
      %95 = arith.trunci %94 : i64 to i16
      %96 = arith.maxsi %95, %c-128_i16 : i16
      %97 = arith.minsi %96, %c127_i16 : i16
      %98 = arith.trunci %97 : i16 to i8
      linalg.yield %98 : i8
    } -> tensor<2x3xi8>
    %61 = tensor.empty() : tensor<4xi8>
    %62 = linalg.fill ins(%c0_i8 : i8) outs(%57 : tensor<2x3xi8>) -> tensor<2x3xi8>
    %63 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg1, %61 : tensor<2x6xi8>, tensor<4xi8>) outs(%62 : tensor<2x3xi8>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 4], lanes = 2, unroll = 1>} {
    ^bb0(%in: i8, %in_42: i8, %out: i8):
      %84 = arith.maxui %out, %in : i8
      linalg.yield %84 : i8
    } -> tensor<2x3xi8>
    %64 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%63 : tensor<2x3xi8>) outs(%57 : tensor<2x3xi8>) {
    ^bb0(%in: i8, %out: i8):
      %84 = arith.extui %in : i8 to i16
      %85 = arith.sitofp %84 : i16 to f64
      %86 = arith.mulf %85, %cst_9 : f64
      %87 = arith.maximumf %86, %cst_8 fastmath<nsz> : f64
      %88 = arith.minimumf %87, %cst_7 fastmath<nsz> : f64
      %89 = math.floor %88 : f64
      %90 = arith.fptosi %89 : f64 to i32
      %91 = arith.trunci %90 : i32 to i8
      linalg.yield %91 : i8
    } -> tensor<2x3xi8>
    %65 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%56 : tensor<2x3xi16>) outs(%57 : tensor<2x3xi8>) {
    ^bb0(%in: i16, %out: i8):
      %84 = arith.addi %in, %c-396_i16 : i16
      %85 = arith.sitofp %84 : i16 to f64
      %86 = arith.mulf %85, %cst_6 : f64
      %87 = arith.maximumf %86, %cst_8 fastmath<nsz> : f64
      %88 = arith.minimumf %87, %cst_7 fastmath<nsz> : f64
      %89 = arith.fptosi %88 : f64 to i32
      %90 = arith.trunci %89 : i32 to i8
      linalg.yield %90 : i8
    } -> tensor<2x3xi8>
    %66 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%56 : tensor<2x3xi16>) outs(%57 : tensor<2x3xi8>) {
    ^bb0(%in: i16, %out: i8):
      %84 = arith.addi %in, %c-358_i16 : i16
      %85 = arith.extsi %84 : i16 to i64
      %86 = arith.muli %85, %c1073741825_i64 : i64
      %87 = arith.shrsi %86, %c32_i64 : i64
      %88 = arith.cmpi slt, %86, %c0_i64 : i64
      %89 = arith.muli %87, %c4294967296_i64 : i64
      %90 = arith.subi %86, %89 : i64
      %91 = arith.cmpi ne, %90, %c0_i64 : i64
      %92 = arith.andi %88, %91 : i1
      %93 = arith.extui %92 : i1 to i64
      %94 = arith.addi %87, %93 : i64
      %95 = arith.trunci %94 : i64 to i16
      %96 = arith.maxsi %95, %c-128_i16 : i16
      %97 = arith.minsi %96, %c127_i16 : i16
      %98 = arith.trunci %97 : i16 to i8
      linalg.yield %98 : i8
    } -> tensor<2x3xi8>
    %alloc = memref.alloc() : memref<2x7xi32>
    linalg.fill ins(%c-1_i32 : i32) outs(%alloc : memref<2x7xi32>)
    linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%21#1 : tensor<2x3xi64>) {
    ^bb0(%in: i64):
      %84 = linalg.index 0 : index
      %85 = linalg.index 1 : index
      %86 = arith.cmpi ult, %in, %c7_i64 : i64
      %87 = arith.index_cast %in : i64 to index
      cf.assert %86, "pooling.unpool: an index is out of range"
      scf.if %86 {
        %88 = arith.index_cast %84 : index to i32
        %89 = arith.muli %88, %c3_i32 : i32
        %90 = arith.index_cast %85 : index to i32
        %91 = arith.addi %89, %90 : i32
        %92 = memref.atomic_rmw maxs %91, %alloc[%84, %87] : (i32, memref<2x7xi32>) -> i32
      }
      linalg.yield
    }
    %67 = bufferization.to_tensor %alloc restrict : memref<2x7xi32> to tensor<2x7xi32>
    %collapsed = tensor.collapse_shape %21#0 [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
    %68 = tensor.empty() : tensor<2x7xf32>
    %69 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%67 : tensor<2x7xi32>) outs(%68 : tensor<2x7xf32>) {
    ^bb0(%in: i32, %out: f32):
      %84 = arith.cmpi sge, %in, %c0_i32 : i32
      %85 = scf.if %84 -> (f32) {
        %86 = arith.index_cast %in : i32 to index
        %extracted = tensor.extract %collapsed[%86] : tensor<6xf32>
        scf.yield %extracted : f32
      } else {
        scf.yield %cst_32 : f32
      }
      linalg.yield %85 : f32
    } -> tensor<2x7xf32>
    %cast = tensor.cast %69 : tensor<2x7xf32> to tensor<2x?xf32>
    %70 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%21#1 : tensor<2x3xi64>) outs(%1 : tensor<2x3xf32>) {
    ^bb0(%in: i64, %out: f32):
      %84 = linalg.index 0 : index
      %85 = arith.cmpi ult, %in, %c6_i64 : i64
      %86 = arith.index_cast %in : i64 to index
      cf.assert %85, "pooling.unpool_grad: an index is out of range"
      %87 = scf.if %85 -> (f32) {
        %extracted = tensor.extract %arg0[%84, %86] : tensor<2x6xf32>
        scf.yield %extracted : f32
      } else {
        scf.yield %cst_32 : f32
      }
      linalg.yield %87 : f32
    } -> tensor<2x3xf32>
    %71 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%21#1, %cst_5 : tensor<2x3xi64>, tensor<3xi32>) outs(%17 : tensor<2x3xi32>) {
    ^bb0(%in: i64, %in_42: i32, %out: i32):
      %84 = arith.trunci %in : i64 to i32
      %85 = arith.subi %84, %in_42 : i32
      %86 = arith.cmpi ult, %85, %c2_i32 : i32
      %87 = arith.select %86, %c0_i32, %c-1_i32 : i32
      %88 = arith.shrui %in, %c32_i64 : i64
      %89 = arith.trunci %88 : i64 to i32
      %90 = arith.ori %87, %89 : i32
      linalg.yield %90 : i32
    } -> tensor<2x3xi32>
    %72 = tensor.empty() : tensor<2x1xi32>
    %73 = linalg.fill ins(%c0_i32 : i32) outs(%72 : tensor<2x1xi32>) -> tensor<2x1xi32>
    %74 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%71 : tensor<2x3xi32>) outs(%73 : tensor<2x1xi32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [2, 1], lanes = 16, lanes_over = taps>} {
    ^bb0(%in: i32, %out: i32):
      %84 = arith.maxui %out, %in : i32
      linalg.yield %84 : i32
    } -> tensor<2x1xi32>
    linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%74 : tensor<2x1xi32>) {
    ^bb0(%in: i32):
      %84 = arith.cmpi eq, %in, %c0_i32 : i32
      cf.assert %84, "pooling.select_grad: an index is out of range for its window"
      linalg.yield
    }
    %75 = tensor.empty() : tensor<1xf32>
    %76 = tensor.empty() : tensor<2x6xf32>
    %77 = linalg.fill ins(%cst_32 : f32) outs(%76 : tensor<2x6xf32>) -> tensor<2x6xf32>
    %78 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%cst_4, %cst_3, %75 : tensor<6xi32>, tensor<6xi32>, tensor<1xf32>) outs(%77 : tensor<2x6xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 8], lanes = 8, unroll = 1>} {
    ^bb0(%in: i32, %in_42: i32, %in_43: f32, %out: f32):
      %84 = linalg.index 0 : index
      %85 = linalg.index 1 : index
      %86 = arith.index_cast %in_42 : i32 to index
      %87 = arith.cmpi ugt, %86, %c0 : index
      %88 = scf.if %87 -> (f32) {
        %89 = arith.index_cast %in : i32 to index
        %extracted = tensor.extract %48[%84, %89] : tensor<2x3xf32>
        %extracted_44 = tensor.extract %21#1[%84, %89] : tensor<2x3xi64>
        %90 = arith.trunci %extracted_44 : i64 to i32
        %91 = arith.index_cast %85 : index to i32
        %92 = arith.cmpi eq, %90, %91 : i32
        %93 = arith.select %92, %extracted, %cst_32 : f32
        %94 = arith.addf %out, %93 : f32
        scf.yield %94 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %88 : f32
    } -> tensor<2x6xf32>
    %79 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%78, %arg0 : tensor<2x6xf32>, tensor<2x6xf32>) outs(%76 : tensor<2x6xf32>) {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = arith.negf %in : f32
      %85 = arith.cmpf olt, %in_42, %cst_32 : f32
      %86 = arith.select %85, %84, %in : f32
      %87 = arith.cmpf oeq, %in_42, %cst_32 : f32
      %88 = arith.select %87, %cst_32, %86 : f32
      linalg.yield %88 : f32
    } -> tensor<2x6xf32>
    %80 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%cst_2, %cst_1, %75 : tensor<6xi32>, tensor<6xi32>, tensor<1xf32>) outs(%77 : tensor<2x6xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 8], lanes = 8, unroll = 1>} {
    ^bb0(%in: i32, %in_42: i32, %in_43: f32, %out: f32):
      %84 = linalg.index 0 : index
      %85 = arith.index_cast %in_42 : i32 to index
      %86 = arith.cmpi ugt, %85, %c0 : index
      %87 = scf.if %86 -> (f32) {
        %88 = arith.index_cast %in : i32 to index
        %extracted = tensor.extract %48[%84, %88] : tensor<2x3xf32>
        %89 = arith.addf %out, %extracted : f32
        scf.yield %89 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %87 : f32
    } -> tensor<2x6xf32>
    %81 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%80 : tensor<2x6xf32>) outs(%76 : tensor<2x6xf32>) {
    ^bb0(%in: f32, %out: f32):
      %84 = arith.divf %in, %cst_30 : f32
      linalg.yield %84 : f32
    } -> tensor<2x6xf32>
    %82 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%cst_0, %cst, %0, %arg0 : tensor<6xi32>, tensor<6xi32>, tensor<3xf32>, tensor<2x6xf32>) outs(%77 : tensor<2x6xf32>) attrs =  {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 64], lanes = 8, unroll = 1>} {
    ^bb0(%in: i32, %in_42: i32, %in_43: f32, %in_44: f32, %out: f32):
      %84 = linalg.index 0 : index
      %85 = linalg.index 2 : index
      %86 = arith.index_cast %in_42 : i32 to index
      %87 = arith.cmpi ult, %85, %86 : index
      %88 = scf.if %87 -> (f32) {
        %89 = arith.index_cast %in : i32 to index
        %90 = arith.addi %89, %85 : index
        %extracted = tensor.extract %48[%84, %90] : tensor<2x3xf32>
        %91 = arith.mulf %extracted, %cst_22 : f32
        %92 = arith.divf %91, %cst_19 : f32
        %extracted_45 = tensor.extract %50[%84, %90] : tensor<2x3xf32>
        %93 = arith.cmpf oeq, %extracted_45, %cst_32 : f32
        %94 = arith.select %93, %cst_32, %92 : f32
        %95 = arith.addf %out, %94 : f32
        scf.yield %95 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %88 : f32
    } -> tensor<2x6xf32>
    %83 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%82, %arg0 : tensor<2x6xf32>, tensor<2x6xf32>) outs(%76 : tensor<2x6xf32>) {
    ^bb0(%in: f32, %in_42: f32, %out: f32):
      %84 = arith.negf %in : f32
      %85 = arith.cmpf olt, %in_42, %cst_32 : f32
      %86 = arith.select %85, %84, %in : f32
      %87 = arith.cmpf oeq, %in_42, %cst_32 : f32
      %88 = arith.select %87, %cst_32, %86 : f32
      linalg.yield %88 : f32
    } -> tensor<2x6xf32>
    return %3, %5, %7, %10, %15#0, %15#1, %21#0, %24, %26, %28, %32#0, %32#1, %37, %39, %41, %43, %45, %48, %50, %52, %58, %59, %60, %64, %65, %66, %cast, %70, %79, %81, %83 : tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x4xf32>, tensor<1x1xf32>, tensor<1x1xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x?xf32>, tensor<2x3xf32>, tensor<2x6xf32>, tensor<2x6xf32>, tensor<2x6xf32>
  }
}
