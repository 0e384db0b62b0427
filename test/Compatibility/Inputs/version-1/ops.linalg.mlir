module {
  func.func @main(%arg0: tensor<2x6xf32>, %arg1: tensor<2x6xui8>, %arg2: tensor<1x1xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x4xf32>, tensor<1x1xf32>, tensor<1x1xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xui32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x?xf32>, tensor<2x3xf32>, tensor<2x6xf32>, tensor<2x6xf32>, tensor<2x6xf32>) {
    %cst = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 0] high[0, 1] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst : f32
    } : tensor<2x6xf32> to tensor<2x7xf32>
    %0 = tensor.empty() : tensor<3xf32>
    %cst_0 = arith.constant 0xFF800000 : f32
    %1 = tensor.empty() : tensor<2x3xf32>
    %2 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded, %0 : tensor<2x7xf32>, tensor<3xf32>) outs(%2 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %171 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %171 : f32
    } -> tensor<2x3xf32>
    %cst_1 = arith.constant 0x7F800000 : f32
    %padded_2 = tensor.pad %arg0 low[0, 1] high[0, 0] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_1 : f32
    } : tensor<2x6xf32> to tensor<2x7xf32>
    %4 = tensor.empty() : tensor<3xf32>
    %cst_3 = arith.constant 0x7F800000 : f32
    %5 = tensor.empty() : tensor<2x3xf32>
    %6 = linalg.fill ins(%cst_3 : f32) outs(%5 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %7 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_2, %4 : tensor<2x7xf32>, tensor<3xf32>) outs(%6 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %171 = arith.minimumf %out, %in fastmath<nsz> : f32
      linalg.yield %171 : f32
    } -> tensor<2x3xf32>
    %cst_4 = arith.constant 0xFF800000 : f32
    %padded_5 = tensor.pad %arg0 low[0, 1] high[0, 2] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_4 : f32
    } : tensor<2x6xf32> to tensor<2x9xf32>
    %8 = tensor.empty() : tensor<2xf32>
    %cst_6 = arith.constant 0xFF800000 : f32
    %9 = tensor.empty() : tensor<2x3xf32>
    %10 = linalg.fill ins(%cst_6 : f32) outs(%9 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %11 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 3 + d2 * 2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_5, %8 : tensor<2x9xf32>, tensor<2xf32>) outs(%10 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %171 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %171 : f32
    } -> tensor<2x3xf32>
    %cst_7 = arith.constant 0xFF800000 : f32
    %padded_8 = tensor.pad %arg0 low[0, 1] high[0, 1] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_7 : f32
    } : tensor<2x6xf32> to tensor<2x8xf32>
    %12 = tensor.empty() : tensor<2xf32>
    %cst_9 = arith.constant 0xFF800000 : f32
    %13 = tensor.empty() : tensor<2x4xf32>
    %14 = linalg.fill ins(%cst_9 : f32) outs(%13 : tensor<2x4xf32>) -> tensor<2x4xf32>
    %15 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_8, %12 : tensor<2x8xf32>, tensor<2xf32>) outs(%14 : tensor<2x4xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %171 = arith.maximumf %out, %in fastmath<nsz> : f32
      linalg.yield %171 : f32
    } -> tensor<2x4xf32>
    %cst_10 = arith.constant 0xFF800000 : f32
    %16 = tensor.empty() : tensor<1x1xf32>
    %17 = linalg.fill ins(%cst_10 : f32) outs(%16 : tensor<1x1xf32>) -> tensor<1x1xf32>
    %c0_i32 = arith.constant 0 : i32
    %18 = tensor.empty() : tensor<1x1xi32>
    %19 = linalg.fill ins(%c0_i32 : i32) outs(%18 : tensor<1x1xi32>) -> tensor<1x1xi32>
    %20:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1)>, affine_map<(d0, d1, d2, d3) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%arg0 : tensor<2x6xf32>) outs(%17, %19 : tensor<1x1xf32>, tensor<1x1xi32>) {
    ^bb0(%in: f32, %out: f32, %out_55: i32):
      %171 = linalg.index 2 : index
      %172 = linalg.index 3 : index
      %173 = arith.index_cast %172 : index to i32
      %c2_i32 = arith.constant 2 : i32
      %174 = arith.muli %173, %c2_i32 : i32
      %175 = arith.index_cast %171 : index to i32
      %176 = arith.addi %174, %175 : i32
      %177 = arith.cmpf ogt, %in, %out : f32
      %178 = arith.cmpf uno, %in, %in : f32
      %179 = arith.ori %177, %178 : i1
      %180 = arith.select %179, %in, %out : f32
      %181 = arith.select %179, %176, %out_55 : i32
      linalg.yield %180, %181 : f32, i32
    } -> (tensor<1x1xf32>, tensor<1x1xi32>)
    %21 = tensor.empty() : tensor<2xf32>
    %cst_11 = arith.constant 0.000000e+00 : f32
    %22 = tensor.empty() : tensor<2x3xf32>
    %23 = linalg.fill ins(%cst_11 : f32) outs(%22 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %c0_i32_12 = arith.constant 0 : i32
    %24 = tensor.empty() : tensor<2x3xi32>
    %25 = linalg.fill ins(%c0_i32_12 : i32) outs(%24 : tensor<2x3xi32>) -> tensor<2x3xi32>
    %26:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %21 : tensor<2x6xf32>, tensor<2xf32>) outs(%23, %25 : tensor<2x3xf32>, tensor<2x3xi32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32, %out_56: i32):
      %171 = linalg.index 2 : index
      %172 = math.absf %in : f32
      %173 = arith.index_cast %171 : index to i32
      %174 = arith.cmpf ogt, %172, %out : f32
      %175 = arith.cmpf uno, %172, %172 : f32
      %176 = arith.ori %174, %175 : i1
      %177 = arith.select %176, %172, %out : f32
      %178 = arith.select %176, %173, %out_56 : i32
      linalg.yield %177, %178 : f32, i32
    } -> (tensor<2x3xf32>, tensor<2x3xi32>)
    %27 = tensor.empty() : tensor<2x3xf32>
    %28 = tensor.empty() : tensor<2x3xi64>
    %29:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%26#0, %26#1 : tensor<2x3xf32>, tensor<2x3xi32>) outs(%27, %28 : tensor<2x3xf32>, tensor<2x3xi64>) {
    ^bb0(%in: f32, %in_55: i32, %out: f32, %out_56: i64):
      %171 = linalg.index 1 : index
      %172 = arith.index_cast %171 : index to i32
      %c2_i32 = arith.constant 2 : i32
      %173 = arith.muli %172, %c2_i32 : i32
      %174 = arith.addi %in_55, %173 : i32
      %175 = arith.extsi %174 : i32 to i64
      linalg.yield %in, %175 : f32, i64
    } -> (tensor<2x3xf32>, tensor<2x3xi64>)
    %30 = tensor.empty() : tensor<3xi32>
    %31 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%30 : tensor<3xi32>) {
    ^bb0(%out: i32):
      %171 = linalg.index 0 : index
      %c0 = arith.constant 0 : index
      %c0_55 = arith.constant 0 : index
      %extracted = tensor.extract %arg2[%c0, %c0_55] : tensor<1x1xf32>
      %cst_56 = arith.constant 0.000000e+00 : f32
      %cst_57 = arith.constant 1.000000e+00 : f32
      %172 = arith.cmpf oge, %extracted, %cst_56 : f32
      %173 = arith.cmpf olt, %extracted, %cst_57 : f32
      %174 = arith.andi %172, %173 : i1
      cf.assert %174, "pooling.max: a sample is not in [0, 1)"
      %175 = arith.select %174, %extracted, %cst_56 : f32
      %176 = arith.index_cast %171 : index to i32
      %cst_58 = arith.constant 2.000000e+00 : f32
      %177 = arith.mulf %175, %cst_58 : f32
      %178 = arith.fptosi %177 : f32 to i32
      %179 = arith.sitofp %176 : i32 to f32
      %180 = arith.addf %179, %175 : f32
      %181 = arith.mulf %180, %cst_58 : f32
      %182 = arith.fptosi %181 : f32 to i32
      %183 = arith.subi %182, %178 : i32
      %c4_i32 = arith.constant 4 : i32
      %c2_i32 = arith.constant 2 : i32
      %184 = arith.cmpi eq, %176, %c2_i32 : i32
      %185 = arith.minsi %183, %c4_i32 : i32
      %186 = arith.select %184, %c4_i32, %185 : i32
      linalg.yield %186 : i32
    } -> tensor<3xi32>
    %cst_13 = arith.constant dense<2> : tensor<3xi32>
    %32 = tensor.empty() : tensor<2xf32>
    %cst_14 = arith.constant 0xFF800000 : f32
    %33 = tensor.empty() : tensor<2x3xf32>
    %34 = linalg.fill ins(%cst_14 : f32) outs(%33 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %35 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%31, %cst_13, %32 : tensor<3xi32>, tensor<3xi32>, tensor<2xf32>) outs(%34 : tensor<2x3xf32>) {
    ^bb0(%in: i32, %in_55: i32, %in_56: f32, %out: f32):
      %171 = linalg.index 0 : index
      %172 = linalg.index 2 : index
      %173 = arith.index_cast %in_55 : i32 to index
      %174 = arith.cmpi ult, %172, %173 : index
      %175 = scf.if %174 -> (f32) {
        %176 = arith.index_cast %in : i32 to index
        %177 = arith.addi %176, %172 : index
        %extracted = tensor.extract %arg0[%171, %177] : tensor<2x6xf32>
        %178 = arith.maximumf %out, %extracted fastmath<nsz> : f32
        scf.yield %178 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %175 : f32
    } -> tensor<2x3xf32>
    %36 = tensor.empty() : tensor<3xi32>
    %37 = tensor.empty() : tensor<3xi32>
    %38:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%36, %37 : tensor<3xi32>, tensor<3xi32>) {
    ^bb0(%out: i32, %out_55: i32):
      %171 = linalg.index 0 : index
      %c0 = arith.constant 0 : index
      %c0_56 = arith.constant 0 : index
      %extracted = tensor.extract %arg2[%c0, %c0_56] : tensor<1x1xf32>
      %cst_57 = arith.constant 0.000000e+00 : f32
      %cst_58 = arith.constant 1.000000e+00 : f32
      %172 = arith.cmpf oge, %extracted, %cst_57 : f32
      %173 = arith.cmpf olt, %extracted, %cst_58 : f32
      %174 = arith.andi %172, %173 : i1
      cf.assert %174, "pooling.min: a sample is not in [0, 1)"
      %175 = arith.select %174, %extracted, %cst_57 : f32
      %176 = arith.index_cast %171 : index to i32
      %cst_59 = arith.constant 1.500000e+00 : f32
      %177 = arith.mulf %175, %cst_59 : f32
      %178 = arith.fptosi %177 : f32 to i32
      %179 = arith.sitofp %176 : i32 to f32
      %180 = arith.addf %179, %175 : f32
      %181 = arith.mulf %180, %cst_59 : f32
      %182 = arith.fptosi %181 : f32 to i32
      %183 = arith.subi %182, %178 : i32
      %c3_i32 = arith.constant 3 : i32
      %184 = arith.addi %183, %c3_i32 : i32
      %c5_i32 = arith.constant 5 : i32
      %185 = arith.minsi %183, %c5_i32 : i32
      %c6_i32 = arith.constant 6 : i32
      %186 = arith.minsi %184, %c6_i32 : i32
      %187 = arith.subi %186, %185 : i32
      %c1_i32 = arith.constant 1 : i32
      %188 = arith.maxsi %187, %c1_i32 : i32
      %c3_i32_60 = arith.constant 3 : i32
      %189 = arith.minsi %188, %c3_i32_60 : i32
      linalg.yield %185, %189 : i32, i32
    } -> (tensor<3xi32>, tensor<3xi32>)
    %39 = tensor.empty() : tensor<3xf32>
    %cst_15 = arith.constant 0x7F800000 : f32
    %40 = tensor.empty() : tensor<2x3xf32>
    %41 = linalg.fill ins(%cst_15 : f32) outs(%40 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %42 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%38#0, %38#1, %39 : tensor<3xi32>, tensor<3xi32>, tensor<3xf32>) outs(%41 : tensor<2x3xf32>) {
    ^bb0(%in: i32, %in_55: i32, %in_56: f32, %out: f32):
      %171 = linalg.index 0 : index
      %172 = linalg.index 2 : index
      %173 = arith.index_cast %in_55 : i32 to index
      %174 = arith.cmpi ult, %172, %173 : index
      %175 = scf.if %174 -> (f32) {
        %176 = arith.index_cast %in : i32 to index
        %177 = arith.addi %176, %172 : index
        %extracted = tensor.extract %arg0[%171, %177] : tensor<2x6xf32>
        %178 = arith.minimumf %out, %extracted fastmath<nsz> : f32
        scf.yield %178 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %175 : f32
    } -> tensor<2x3xf32>
    %43 = tensor.empty() : tensor<3xi32>
    %44 = tensor.empty() : tensor<3xi32>
    %45:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%43, %44 : tensor<3xi32>, tensor<3xi32>) {
    ^bb0(%out: i32, %out_55: i32):
      %171 = linalg.index 0 : index
      %c0 = arith.constant 0 : index
      %c0_56 = arith.constant 0 : index
      %extracted = tensor.extract %arg2[%c0, %c0_56] : tensor<1x1xf32>
      %cst_57 = arith.constant 0.000000e+00 : f32
      %cst_58 = arith.constant 1.000000e+00 : f32
      %172 = arith.cmpf oge, %extracted, %cst_57 : f32
      %173 = arith.cmpf olt, %extracted, %cst_58 : f32
      %174 = arith.andi %172, %173 : i1
      cf.assert %174, "pooling.max: a sample is not in [0, 1)"
      %175 = arith.select %174, %extracted, %cst_57 : f32
      %176 = arith.index_cast %171 : index to i32
      %cst_59 = arith.constant 2.000000e+00 : f32
      %cst_60 = arith.constant 5.000000e-01 : f32
      %177 = arith.mulf %175, %cst_60 : f32
      %178 = arith.mulf %177, %cst_59 : f32
      %179 = arith.fptosi %178 : f32 to i32
      %180 = arith.sitofp %176 : i32 to f32
      %181 = arith.addf %180, %177 : f32
      %182 = arith.mulf %181, %cst_59 : f32
      %183 = arith.fptosi %182 : f32 to i32
      %184 = arith.subi %183, %179 : i32
      %c1_i32 = arith.constant 1 : i32
      %185 = arith.addi %176, %c1_i32 : i32
      %186 = arith.sitofp %185 : i32 to f32
      %187 = arith.addf %186, %177 : f32
      %188 = arith.mulf %187, %cst_59 : f32
      %189 = arith.fptosi %188 : f32 to i32
      %190 = arith.subi %189, %179 : i32
      %c5_i32 = arith.constant 5 : i32
      %191 = arith.minsi %184, %c5_i32 : i32
      %c6_i32 = arith.constant 6 : i32
      %192 = arith.minsi %190, %c6_i32 : i32
      %193 = arith.subi %192, %191 : i32
      %c1_i32_61 = arith.constant 1 : i32
      %194 = arith.maxsi %193, %c1_i32_61 : i32
      %c3_i32 = arith.constant 3 : i32
      %195 = arith.minsi %194, %c3_i32 : i32
      linalg.yield %191, %195 : i32, i32
    } -> (tensor<3xi32>, tensor<3xi32>)
    %46 = tensor.empty() : tensor<3xf32>
    %cst_16 = arith.constant 0xFF800000 : f32
    %47 = tensor.empty() : tensor<2x3xf32>
    %48 = linalg.fill ins(%cst_16 : f32) outs(%47 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %49 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%45#0, %45#1, %46 : tensor<3xi32>, tensor<3xi32>, tensor<3xf32>) outs(%48 : tensor<2x3xf32>) {
    ^bb0(%in: i32, %in_55: i32, %in_56: f32, %out: f32):
      %171 = linalg.index 0 : index
      %172 = linalg.index 2 : index
      %173 = arith.index_cast %in_55 : i32 to index
      %174 = arith.cmpi ult, %172, %173 : index
      %175 = scf.if %174 -> (f32) {
        %176 = arith.index_cast %in : i32 to index
        %177 = arith.addi %176, %172 : index
        %extracted = tensor.extract %arg0[%171, %177] : tensor<2x6xf32>
        %178 = arith.maximumf %out, %extracted fastmath<nsz> : f32
        scf.yield %178 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %175 : f32
    } -> tensor<2x3xf32>
    %50 = tensor.empty() : tensor<4xf32>
    %cst_17 = arith.constant 0x7FC00000 : f32
    %51 = tensor.empty() : tensor<2x3xf32>
    %52 = linalg.fill ins(%cst_17 : f32) outs(%51 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %c0_i32_18 = arith.constant 0 : i32
    %53 = tensor.empty() : tensor<2x3xi32>
    %54 = linalg.fill ins(%c0_i32_18 : i32) outs(%53 : tensor<2x3xi32>) -> tensor<2x3xi32>
    %55:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %50 : tensor<2x6xf32>, tensor<4xf32>) outs(%52, %54 : tensor<2x3xf32>, tensor<2x3xi32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32, %out_56: i32):
      %171 = linalg.index 2 : index
      %172 = math.absf %in : f32
      %173 = arith.index_cast %171 : index to i32
      %174 = arith.cmpf ult, %172, %out : f32
      %175 = arith.cmpf ord, %172, %172 : f32
      %176 = arith.andi %174, %175 : i1
      %177 = arith.select %176, %172, %out : f32
      %178 = arith.select %176, %173, %out_56 : i32
      linalg.yield %177, %178 : f32, i32
    } -> (tensor<2x3xf32>, tensor<2x3xi32>)
    %56 = tensor.empty() : tensor<2x3xf32>
    %57 = tensor.empty() : tensor<2x3xui32>
    %58:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%55#0, %55#1 : tensor<2x3xf32>, tensor<2x3xi32>) outs(%56, %57 : tensor<2x3xf32>, tensor<2x3xui32>) {
    ^bb0(%in: f32, %in_55: i32, %out: f32, %out_56: ui32):
      %cst_57 = arith.constant 2.000000e+00 : f32
      %171 = arith.maximumf %in, %cst_57 fastmath<nsz> : f32
      %cst_58 = arith.constant 6.000000e+00 : f32
      %172 = arith.minimumf %171, %cst_58 fastmath<nsz> : f32
      %173 = builtin.unrealized_conversion_cast %in_55 : i32 to ui32
      linalg.yield %172, %173 : f32, ui32
    } -> (tensor<2x3xf32>, tensor<2x3xui32>)
    %cst_19 = arith.constant 0.000000e+00 : f32
    %padded_20 = tensor.pad %arg0 low[0, 1] high[0, 0] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_19 : f32
    } : tensor<2x6xf32> to tensor<2x7xf32>
    %59 = tensor.empty() : tensor<2xf64>
    %cst_21 = arith.constant 0.000000e+00 : f64
    %60 = tensor.empty() : tensor<2x3xf64>
    %61 = linalg.fill ins(%cst_21 : f64) outs(%60 : tensor<2x3xf64>) -> tensor<2x3xf64>
    %62 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_20, %59 : tensor<2x7xf32>, tensor<2xf64>) outs(%61 : tensor<2x3xf64>) {
    ^bb0(%in: f32, %in_55: f64, %out: f64):
      %171 = arith.extf %in : f32 to f64
      %172 = arith.addf %out, %171 : f64
      linalg.yield %172 : f64
    } -> tensor<2x3xf64>
    %cst_22 = arith.constant dense<[1.000000e+00, 2.000000e+00, 2.000000e+00]> : tensor<3xf64>
    %63 = tensor.empty() : tensor<2x3xf32>
    %64 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%62, %cst_22 : tensor<2x3xf64>, tensor<3xf64>) outs(%63 : tensor<2x3xf32>) {
    ^bb0(%in: f64, %in_55: f64, %out: f32):
      %171 = arith.divf %in, %in_55 : f64
      %172 = arith.truncf %171 : f64 to f32
      linalg.yield %172 : f32
    } -> tensor<2x3xf32>
    %cst_23 = arith.constant 0.000000e+00 : f32
    %padded_24 = tensor.pad %arg0 low[0, 1] high[0, 0] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_23 : f32
    } : tensor<2x6xf32> to tensor<2x7xf32>
    %65 = tensor.empty() : tensor<2xf32>
    %cst_25 = arith.constant 0.000000e+00 : f32
    %66 = tensor.empty() : tensor<2x3xf32>
    %67 = linalg.fill ins(%cst_25 : f32) outs(%66 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %68 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_24, %65 : tensor<2x7xf32>, tensor<2xf32>) outs(%67 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %171 = arith.addf %out, %in : f32
      linalg.yield %171 : f32
    } -> tensor<2x3xf32>
    %69 = tensor.empty() : tensor<2x3xf32>
    %70 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%68 : tensor<2x3xf32>) outs(%69 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_55 = arith.constant 2.000000e+00 : f32
      %171 = arith.divf %in, %cst_55 : f32
      %cst_56 = arith.constant 0.000000e+00 : f32
      %172 = arith.maximumf %171, %cst_56 fastmath<nsz> : f32
      linalg.yield %172 : f32
    } -> tensor<2x3xf32>
    %cst_26 = arith.constant 0.000000e+00 : f32
    %padded_27 = tensor.pad %arg0 low[0, 1] high[0, 1] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_26 : f32
    } : tensor<2x6xf32> to tensor<2x8xf32>
    %71 = tensor.empty() : tensor<2xf32>
    %cst_28 = arith.constant 0.000000e+00 : f32
    %72 = tensor.empty() : tensor<2x3xf32>
    %73 = linalg.fill ins(%cst_28 : f32) outs(%72 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %74 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 3 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_27, %71 : tensor<2x8xf32>, tensor<2xf32>) outs(%73 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %171 = arith.addf %out, %in : f32
      linalg.yield %171 : f32
    } -> tensor<2x3xf32>
    %75 = tensor.empty() : tensor<2x3xf32>
    %76 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%74 : tensor<2x3xf32>) outs(%75 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_55 = arith.constant 2.000000e+00 : f32
      %171 = arith.divf %in, %cst_55 : f32
      linalg.yield %171 : f32
    } -> tensor<2x3xf32>
    %cst_29 = arith.constant 0.000000e+00 : f32
    %padded_30 = tensor.pad %arg0 low[0, 0] high[0, 2] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_29 : f32
    } : tensor<2x6xf32> to tensor<2x8xf32>
    %77 = tensor.empty() : tensor<4xf32>
    %cst_31 = arith.constant 0.000000e+00 : f32
    %78 = tensor.empty() : tensor<2x3xf32>
    %79 = linalg.fill ins(%cst_31 : f32) outs(%78 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %80 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_30, %77 : tensor<2x8xf32>, tensor<4xf32>) outs(%79 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %171 = arith.addf %out, %in : f32
      linalg.yield %171 : f32
    } -> tensor<2x3xf32>
    %81 = tensor.empty() : tensor<2x3xf32>
    %82 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%80 : tensor<2x3xf32>) outs(%81 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_55 = arith.constant 4.000000e+00 : f32
      %171 = arith.divf %in, %cst_55 : f32
      linalg.yield %171 : f32
    } -> tensor<2x3xf32>
    %cst_32 = arith.constant 0.000000e+00 : f32
    %padded_33 = tensor.pad %arg0 low[0, 2] high[0, 0] {
    ^bb0(%arg3: index, %arg4: index):
      tensor.yield %cst_32 : f32
    } : tensor<2x6xf32> to tensor<2x8xf32>
    %83 = tensor.empty() : tensor<4xf32>
    %cst_34 = arith.constant 0.000000e+00 : f32
    %84 = tensor.empty() : tensor<2x3xf32>
    %85 = linalg.fill ins(%cst_34 : f32) outs(%84 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %86 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%padded_33, %83 : tensor<2x8xf32>, tensor<4xf32>) outs(%85 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %171 = arith.addf %out, %in : f32
      linalg.yield %171 : f32
    } -> tensor<2x3xf32>
    %cst_35 = arith.constant dense<[2.000000e+00, 4.000000e+00, 4.000000e+00]> : tensor<3xf32>
    %87 = tensor.empty() : tensor<2x3xf32>
    %88 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%86, %cst_35 : tensor<2x3xf32>, tensor<3xf32>) outs(%87 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %171 = arith.divf %in, %in_55 : f32
      linalg.yield %171 : f32
    } -> tensor<2x3xf32>
    %89 = tensor.empty() : tensor<4xf64>
    %cst_36 = arith.constant 0.000000e+00 : f64
    %90 = tensor.empty() : tensor<2x3xf64>
    %91 = linalg.fill ins(%cst_36 : f64) outs(%90 : tensor<2x3xf64>) -> tensor<2x3xf64>
    %92 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %89 : tensor<2x6xf32>, tensor<4xf64>) outs(%91 : tensor<2x3xf64>) {
    ^bb0(%in: f32, %in_55: f64, %out: f64):
      %171 = arith.extf %in : f32 to f64
      %172 = arith.addf %out, %171 : f64
      linalg.yield %172 : f64
    } -> tensor<2x3xf64>
    %93 = tensor.empty() : tensor<2x3xf32>
    %94 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%92 : tensor<2x3xf64>) outs(%93 : tensor<2x3xf32>) {
    ^bb0(%in: f64, %out: f32):
      %171 = arith.truncf %in : f64 to f32
      %cst_55 = arith.constant 1.000000e+01 : f32
      %172 = arith.minimumf %171, %cst_55 fastmath<nsz> : f32
      linalg.yield %172 : f32
    } -> tensor<2x3xf32>
    %95 = tensor.empty() : tensor<4xf32>
    %cst_37 = arith.constant 0.000000e+00 : f32
    %96 = tensor.empty() : tensor<2x3xf32>
    %97 = linalg.fill ins(%cst_37 : f32) outs(%96 : tensor<2x3xf32>) -> tensor<2x3xf32>
    %98 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %95 : tensor<2x6xf32>, tensor<4xf32>) outs(%97 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %171 = math.absf %in : f32
      %172 = arith.addf %out, %171 : f32
      linalg.yield %172 : f32
    } -> tensor<2x3xf32>
    %99 = tensor.empty() : tensor<2x3xf32>
    %100 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%98 : tensor<2x3xf32>) outs(%99 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_55 = arith.constant 4.000000e+00 : f32
      %171 = arith.mulf %in, %cst_55 : f32
      %cst_56 = arith.constant 8.000000e+00 : f32
      %172 = arith.divf %171, %cst_56 : f32
      linalg.yield %172 : f32
    } -> tensor<2x3xf32>
    %101 = tensor.empty() : tensor<2xf64>
    %cst_38 = arith.constant 0.000000e+00 : f64
    %102 = tensor.empty() : tensor<2x3xf64>
    %103 = linalg.fill ins(%cst_38 : f64) outs(%102 : tensor<2x3xf64>) -> tensor<2x3xf64>
    %104 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 * 2 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %101 : tensor<2x6xf32>, tensor<2xf64>) outs(%103 : tensor<2x3xf64>) {
    ^bb0(%in: f32, %in_55: f64, %out: f64):
      %171 = arith.extf %in : f32 to f64
      %172 = arith.mulf %171, %171 : f64
      %173 = arith.addf %out, %172 : f64
      linalg.yield %173 : f64
    } -> tensor<2x3xf64>
    %105 = tensor.empty() : tensor<2x3xf32>
    %106 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%104 : tensor<2x3xf64>) outs(%105 : tensor<2x3xf32>) {
    ^bb0(%in: f64, %out: f32):
      %171 = math.sqrt %in : f64
      %172 = arith.truncf %171 : f64 to f32
      %cst_55 = arith.constant 9.000000e+00 : f32
      %173 = arith.minimumf %172, %cst_55 fastmath<nsz> : f32
      linalg.yield %173 : f32
    } -> tensor<2x3xf32>
    %107 = tensor.empty() : tensor<4xi16>
    %c0_i16 = arith.constant 0 : i16
    %108 = tensor.empty() : tensor<2x3xi16>
    %109 = linalg.fill ins(%c0_i16 : i16) outs(%108 : tensor<2x3xi16>) -> tensor<2x3xi16>
    %110 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg1, %107 : tensor<2x6xui8>, tensor<4xi16>) outs(%109 : tensor<2x3xi16>) {
    ^bb0(%in: ui8, %in_55: i16, %out: i16):
      %171 = builtin.unrealized_conversion_cast %in : ui8 to i8
      %172 = arith.extui %171 : i8 to i16
      %173 = arith.addi %out, %172 : i16
      linalg.yield %173 : i16
    } -> tensor<2x3xi16>
    %111 = tensor.empty() : tensor<2x3xi8>
    %112 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%110 : tensor<2x3xi16>) outs(%111 : tensor<2x3xi8>) {
    ^bb0(%in: i16, %out: i8):
      %c-512_i16 = arith.constant -512 : i16
      %171 = arith.addi %in, %c-512_i16 : i16
      %172 = arith.sitofp %171 : i16 to f64
      %cst_55 = arith.constant 4.000000e+00 : f64
      %cst_56 = arith.constant 5.000000e-01 : f64
      %173 = arith.mulf %172, %cst_56 : f64
      %174 = arith.divf %173, %cst_55 : f64
      %cst_57 = arith.constant -1.250000e+02 : f64
      %175 = arith.maximumf %174, %cst_57 fastmath<nsz> : f64
      %cst_58 = arith.constant 1.300000e+02 : f64
      %176 = arith.minimumf %175, %cst_58 fastmath<nsz> : f64
      %177 = math.roundeven %176 : f64
      %178 = arith.fptosi %177 : f64 to i32
      %c-3_i32 = arith.constant -3 : i32
      %179 = arith.addi %178, %c-3_i32 : i32
      %180 = arith.trunci %179 : i32 to i8
      linalg.yield %180 : i8
    } -> tensor<2x3xi8>
    %113 = tensor.empty() : tensor<4xi16>
    %c0_i16_39 = arith.constant 0 : i16
    %114 = tensor.empty() : tensor<2x3xi16>
    %115 = linalg.fill ins(%c0_i16_39 : i16) outs(%114 : tensor<2x3xi16>) -> tensor<2x3xi16>
    %116 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg1, %113 : tensor<2x6xui8>, tensor<4xi16>) outs(%115 : tensor<2x3xi16>) {
    ^bb0(%in: ui8, %in_55: i16, %out: i16):
      %171 = builtin.unrealized_conversion_cast %in : ui8 to i8
      %172 = arith.extui %171 : i8 to i16
      %173 = arith.addi %out, %172 : i16
      linalg.yield %173 : i16
    } -> tensor<2x3xi16>
    %117 = tensor.empty() : tensor<2x3xi8>
    %118 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%116 : tensor<2x3xi16>) outs(%117 : tensor<2x3xi8>) {
    ^bb0(%in: i16, %out: i8):
      %171 = arith.sitofp %in : i16 to f32
      %cst_55 = arith.constant 2.500000e-01 : f32
      %172 = arith.mulf %171, %cst_55 : f32
      %cst_56 = arith.constant -1.000000e+02 : f32
      %173 = arith.addf %172, %cst_56 : f32
      %cst_57 = arith.constant -1.280000e+02 : f32
      %174 = arith.maximumf %173, %cst_57 fastmath<nsz> : f32
      %cst_58 = arith.constant 1.270000e+02 : f32
      %175 = arith.minimumf %174, %cst_58 fastmath<nsz> : f32
      %176 = math.round %175 : f32
      %177 = arith.fptosi %176 : f32 to i32
      %178 = arith.trunci %177 : i32 to i8
      linalg.yield %178 : i8
    } -> tensor<2x3xi8>
    %119 = tensor.empty() : tensor<4xi16>
    %c0_i16_40 = arith.constant 0 : i16
    %120 = tensor.empty() : tensor<2x3xi16>
    %121 = linalg.fill ins(%c0_i16_40 : i16) outs(%120 : tensor<2x3xi16>) -> tensor<2x3xi16>
    %122 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg1, %119 : tensor<2x6xui8>, tensor<4xi16>) outs(%121 : tensor<2x3xi16>) {
    ^bb0(%in: ui8, %in_55: i16, %out: i16):
      %171 = builtin.unrealized_conversion_cast %in : ui8 to i8
      %172 = arith.extui %171 : i8 to i16
      %173 = arith.addi %out, %172 : i16
      linalg.yield %173 : i16
    } -> tensor<2x3xi16>
    %123 = tensor.empty() : tensor<2x3xi8>
    %124 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%122 : tensor<2x3xi16>) outs(%123 : tensor<2x3xi8>) {
    ^bb0(%in: i16, %out: i8):
      %c-400_i16 = arith.constant -400 : i16
      %171 = arith.addi %in, %c-400_i16 : i16
      %172 = arith.extsi %171 : i16 to i64
      %c4194304_i64 = arith.constant 4194304 : i64
      %173 = arith.muli %172, %c4194304_i64 : i64
      %c24_i64 = arith.constant 24 : i64
      %174 = arith.shrsi %173, %c24_i64 : i64
      %c16777216_i64 = arith.constant 16777216 : i64
      %c1_i64 = arith.constant 1 : i64
      %175 = arith.muli %174, %c16777216_i64 : i64
      %176 = arith.subi %173, %175 : i64
      %177 = arith.addi %176, %c1_i64 : i64
      %178 = arith.subi %c16777216_i64, %176 : i64
      %179 = arith.cmpi sgt, %177, %178 : i64
      %180 = arith.extui %179 : i1 to i64
      %181 = arith.addi %174, %180 : i64
      %182 = arith.trunci %181 : i64 to i16
      %c-128_i16 = arith.constant -128 : i16
      %183 = arith.maxsi %182, %c-128_i16 : i16
      %c127_i16 = arith.constant 127 : i16
      %184 = arith.minsi %183, %c127_i16 : i16
      %185 = arith.trunci %184 : i16 to i8
      linalg.yield %185 : i8
    } -> tensor<2x3xi8>
    %125 = tensor.empty() : tensor<4xi8>
    %c0_i8 = arith.constant 0 : i8
    %126 = tensor.empty() : tensor<2x3xi8>
    %127 = linalg.fill ins(%c0_i8 : i8) outs(%126 : tensor<2x3xi8>) -> tensor<2x3xi8>
    %128 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg1, %125 : tensor<2x6xui8>, tensor<4xi8>) outs(%127 : tensor<2x3xi8>) {
    ^bb0(%in: ui8, %in_55: i8, %out: i8):
      %171 = builtin.unrealized_conversion_cast %in : ui8 to i8
      %172 = arith.maxui %out, %171 : i8
      linalg.yield %172 : i8
    } -> tensor<2x3xi8>
    %129 = tensor.empty() : tensor<2x3xi8>
    %130 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%128 : tensor<2x3xi8>) outs(%129 : tensor<2x3xi8>) {
    ^bb0(%in: i8, %out: i8):
      %171 = arith.extui %in : i8 to i16
      %172 = arith.sitofp %171 : i16 to f64
      %cst_55 = arith.constant 2.500000e-01 : f64
      %173 = arith.mulf %172, %cst_55 : f64
      %cst_56 = arith.constant -1.280000e+02 : f64
      %174 = arith.maximumf %173, %cst_56 fastmath<nsz> : f64
      %cst_57 = arith.constant 1.270000e+02 : f64
      %175 = arith.minimumf %174, %cst_57 fastmath<nsz> : f64
      %176 = math.floor %175 : f64
      %177 = arith.fptosi %176 : f64 to i32
      %178 = arith.trunci %177 : i32 to i8
      linalg.yield %178 : i8
    } -> tensor<2x3xi8>
    %131 = tensor.empty() : tensor<4xi16>
    %c0_i16_41 = arith.constant 0 : i16
    %132 = tensor.empty() : tensor<2x3xi16>
    %133 = linalg.fill ins(%c0_i16_41 : i16) outs(%132 : tensor<2x3xi16>) -> tensor<2x3xi16>
    %134 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg1, %131 : tensor<2x6xui8>, tensor<4xi16>) outs(%133 : tensor<2x3xi16>) {
    ^bb0(%in: ui8, %in_55: i16, %out: i16):
      %171 = builtin.unrealized_conversion_cast %in : ui8 to i8
      %172 = arith.extui %171 : i8 to i16
      %173 = arith.addi %out, %172 : i16
      linalg.yield %173 : i16
    } -> tensor<2x3xi16>
    %135 = tensor.empty() : tensor<2x3xi8>
    %136 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%134 : tensor<2x3xi16>) outs(%135 : tensor<2x3xi8>) {
    ^bb0(%in: i16, %out: i8):
      %c-396_i16 = arith.constant -396 : i16
      %171 = arith.addi %in, %c-396_i16 : i16
      %172 = arith.sitofp %171 : i16 to f64
      %cst_55 = arith.constant 1.250000e-01 : f64
      %173 = arith.mulf %172, %cst_55 : f64
      %cst_56 = arith.constant -1.280000e+02 : f64
      %174 = arith.maximumf %173, %cst_56 fastmath<nsz> : f64
      %cst_57 = arith.constant 1.270000e+02 : f64
      %175 = arith.minimumf %174, %cst_57 fastmath<nsz> : f64
      %176 = arith.fptosi %175 : f64 to i32
      %177 = arith.trunci %176 : i32 to i8
      linalg.yield %177 : i8
    } -> tensor<2x3xi8>
    %137 = tensor.empty() : tensor<4xi16>
    %c0_i16_42 = arith.constant 0 : i16
    %138 = tensor.empty() : tensor<2x3xi16>
    %139 = linalg.fill ins(%c0_i16_42 : i16) outs(%138 : tensor<2x3xi16>) -> tensor<2x3xi16>
    %140 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d1 + d2)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg1, %137 : tensor<2x6xui8>, tensor<4xi16>) outs(%139 : tensor<2x3xi16>) {
    ^bb0(%in: ui8, %in_55: i16, %out: i16):
      %171 = builtin.unrealized_conversion_cast %in : ui8 to i8
      %172 = arith.extui %171 : i8 to i16
      %173 = arith.addi %out, %172 : i16
      linalg.yield %173 : i16
    } -> tensor<2x3xi16>
    %141 = tensor.empty() : tensor<2x3xi8>
    %142 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%140 : tensor<2x3xi16>) outs(%141 : tensor<2x3xi8>) {
    ^bb0(%in: i16, %out: i8):
      %c-360_i16 = arith.constant -360 : i16
      %171 = arith.addi %in, %c-360_i16 : i16
      %c2_i16 = arith.constant 2 : i16
      %172 = arith.addi %171, %c2_i16 : i16
      %c1073741825_i64 = arith.constant 1073741825 : i64
      %c32_i64 = arith.constant 32 : i64
      %c4294967296_i64 = arith.constant 4294967296 : i64
      %173 = arith.extsi %172 : i16 to i64
      %174 = arith.muli %173, %c1073741825_i64 : i64
      %175 = arith.shrsi %174, %c32_i64 : i64
      %c0_i64 = arith.constant 0 : i64
      %176 = arith.cmpi slt, %174, %c0_i64 : i64
      %177 = arith.muli %175, %c4294967296_i64 : i64
      %178 = arith.subi %174, %177 : i64
      %179 = arith.cmpi ne, %178, %c0_i64 : i64
      %180 = arith.andi %176, %179 : i1
      %181 = arith.extui %180 : i1 to i64
      %182 = arith.addi %175, %181 : i64
      %183 = arith.trunci %182 : i64 to i16
      %c-128_i16 = arith.constant -128 : i16
      %184 = arith.maxsi %183, %c-128_i16 : i16
      %c127_i16 = arith.constant 127 : i16
      %185 = arith.minsi %184, %c127_i16 : i16
      %186 = arith.trunci %185 : i16 to i8
      linalg.yield %186 : i8
    } -> tensor<2x3xi8>
    %alloc = memref.alloc() : memref<2x7xi32>
    %c-1_i32 = arith.constant -1 : i32
    linalg.fill ins(%c-1_i32 : i32) outs(%alloc : memref<2x7xi32>)
    linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%29#1 : tensor<2x3xi64>) {
    ^bb0(%in: i64):
      %171 = linalg.index 0 : index
      %172 = linalg.index 1 : index
      %c7_i64 = arith.constant 7 : i64
      %173 = arith.cmpi ult, %in, %c7_i64 : i64
      %174 = arith.index_cast %in : i64 to index
      cf.assert %173, "pooling.unpool: an index is out of range"
      scf.if %173 {
        %175 = arith.index_cast %171 : index to i32
        %c3_i32 = arith.constant 3 : i32
        %176 = arith.muli %175, %c3_i32 : i32
        %177 = arith.index_cast %172 : index to i32
        %178 = arith.addi %176, %177 : i32
        %179 = memref.atomic_rmw maxs %178, %alloc[%171, %174] : (i32, memref<2x7xi32>) -> i32
      }
      linalg.yield
    }
    %143 = bufferization.to_tensor %alloc restrict : memref<2x7xi32> to tensor<2x7xi32>
    %collapsed = tensor.collapse_shape %29#0 [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
    %144 = tensor.empty() : tensor<2x7xf32>
    %145 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%143 : tensor<2x7xi32>) outs(%144 : tensor<2x7xf32>) {
    ^bb0(%in: i32, %out: f32):
      %c0_i32_55 = arith.constant 0 : i32
      %171 = arith.cmpi sge, %in, %c0_i32_55 : i32
      %cst_56 = arith.constant 0.000000e+00 : f32
      %172 = scf.if %171 -> (f32) {
        %173 = arith.index_cast %in : i32 to index
        %extracted = tensor.extract %collapsed[%173] : tensor<6xf32>
        scf.yield %extracted : f32
      } else {
        scf.yield %cst_56 : f32
      }
      linalg.yield %172 : f32
    } -> tensor<2x7xf32>
    %cast = tensor.cast %145 : tensor<2x7xf32> to tensor<2x?xf32>
    %146 = tensor.empty() : tensor<2x3xf32>
    %147 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%29#1 : tensor<2x3xi64>) outs(%146 : tensor<2x3xf32>) {
    ^bb0(%in: i64, %out: f32):
      %171 = linalg.index 0 : index
      %c6_i64 = arith.constant 6 : i64
      %172 = arith.cmpi ult, %in, %c6_i64 : i64
      %173 = arith.index_cast %in : i64 to index
      cf.assert %172, "pooling.unpool_grad: an index is out of range"
      %cst_55 = arith.constant 0.000000e+00 : f32
      %174 = scf.if %172 -> (f32) {
        %extracted = tensor.extract %arg0[%171, %173] : tensor<2x6xf32>
        scf.yield %extracted : f32
      } else {
        scf.yield %cst_55 : f32
      }
      linalg.yield %174 : f32
    } -> tensor<2x3xf32>
    %cst_43 = arith.constant dense<[0, 2, 4]> : tensor<3xi32>
    %cst_44 = arith.constant dense<2> : tensor<3xi32>
    %148 = tensor.empty() : tensor<2x3xi32>
    %149 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%29#1, %cst_43, %cst_44 : tensor<2x3xi64>, tensor<3xi32>, tensor<3xi32>) outs(%148 : tensor<2x3xi32>) {
    ^bb0(%in: i64, %in_55: i32, %in_56: i32, %out: i32):
      %171 = arith.trunci %in : i64 to i32
      %172 = arith.subi %171, %in_55 : i32
      %173 = arith.cmpi ult, %172, %in_56 : i32
      %c0_i32_57 = arith.constant 0 : i32
      %c-1_i32_58 = arith.constant -1 : i32
      %174 = arith.select %173, %c0_i32_57, %c-1_i32_58 : i32
      %c32_i64 = arith.constant 32 : i64
      %175 = arith.shrui %in, %c32_i64 : i64
      %176 = arith.trunci %175 : i64 to i32
      %177 = arith.ori %174, %176 : i32
      linalg.yield %177 : i32
    } -> tensor<2x3xi32>
    %c0_i32_45 = arith.constant 0 : i32
    %150 = tensor.empty() : tensor<2x1xi32>
    %151 = linalg.fill ins(%c0_i32_45 : i32) outs(%150 : tensor<2x1xi32>) -> tensor<2x1xi32>
    %152 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%149 : tensor<2x3xi32>) outs(%151 : tensor<2x1xi32>) {
    ^bb0(%in: i32, %out: i32):
      %171 = arith.maxui %out, %in : i32
      linalg.yield %171 : i32
    } -> tensor<2x1xi32>
    linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%152 : tensor<2x1xi32>) {
    ^bb0(%in: i32):
      %c0_i32_55 = arith.constant 0 : i32
      %171 = arith.cmpi eq, %in, %c0_i32_55 : i32
      cf.assert %171, "pooling.select_grad: an index is out of range for its window"
      linalg.yield
    }
    %cst_46 = arith.constant dense<[0, 0, 1, 1, 2, 2]> : tensor<6xi32>
    %cst_47 = arith.constant dense<1> : tensor<6xi32>
    %153 = tensor.empty() : tensor<1xf32>
    %cst_48 = arith.constant 0.000000e+00 : f32
    %154 = tensor.empty() : tensor<2x6xf32>
    %155 = linalg.fill ins(%cst_48 : f32) outs(%154 : tensor<2x6xf32>) -> tensor<2x6xf32>
    %156 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%cst_46, %cst_47, %153 : tensor<6xi32>, tensor<6xi32>, tensor<1xf32>) outs(%155 : tensor<2x6xf32>) {
    ^bb0(%in: i32, %in_55: i32, %in_56: f32, %out: f32):
      %171 = linalg.index 0 : index
      %172 = linalg.index 1 : index
      %173 = linalg.index 2 : index
      %174 = arith.index_cast %in_55 : i32 to index
      %175 = arith.cmpi ult, %173, %174 : index
      %176 = scf.if %175 -> (f32) {
        %177 = arith.index_cast %in : i32 to index
        %178 = arith.addi %177, %173 : index
        %extracted = tensor.extract %94[%171, %178] : tensor<2x3xf32>
        %extracted_57 = tensor.extract %29#1[%171, %178] : tensor<2x3xi64>
        %179 = arith.trunci %extracted_57 : i64 to i32
        %180 = arith.index_cast %172 : index to i32
        %181 = arith.cmpi eq, %179, %180 : i32
        %cst_58 = arith.constant 0.000000e+00 : f32
        %182 = arith.select %181, %extracted, %cst_58 : f32
        %183 = arith.addf %out, %182 : f32
        scf.yield %183 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %176 : f32
    } -> tensor<2x6xf32>
    %157 = tensor.empty() : tensor<2x6xf32>
    %158 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%156, %arg0 : tensor<2x6xf32>, tensor<2x6xf32>) outs(%157 : tensor<2x6xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %cst_56 = arith.constant 0.000000e+00 : f32
      %171 = arith.negf %in : f32
      %172 = arith.cmpf olt, %in_55, %cst_56 : f32
      %173 = arith.select %172, %171, %in : f32
      %174 = arith.cmpf oeq, %in_55, %cst_56 : f32
      %175 = arith.select %174, %cst_56, %173 : f32
      linalg.yield %175 : f32
    } -> tensor<2x6xf32>
    %cst_49 = arith.constant dense<[0, 1, 1, 2, 2, 3]> : tensor<6xi32>
    %cst_50 = arith.constant dense<[1, 1, 1, 1, 1, 0]> : tensor<6xi32>
    %159 = tensor.empty() : tensor<1xf32>
    %cst_51 = arith.constant 0.000000e+00 : f32
    %160 = tensor.empty() : tensor<2x6xf32>
    %161 = linalg.fill ins(%cst_51 : f32) outs(%160 : tensor<2x6xf32>) -> tensor<2x6xf32>
    %162 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%cst_49, %cst_50, %159 : tensor<6xi32>, tensor<6xi32>, tensor<1xf32>) outs(%161 : tensor<2x6xf32>) {
    ^bb0(%in: i32, %in_55: i32, %in_56: f32, %out: f32):
      %171 = linalg.index 0 : index
      %172 = linalg.index 2 : index
      %173 = arith.index_cast %in_55 : i32 to index
      %174 = arith.cmpi ult, %172, %173 : index
      %175 = scf.if %174 -> (f32) {
        %176 = arith.index_cast %in : i32 to index
        %177 = arith.addi %176, %172 : index
        %extracted = tensor.extract %94[%171, %177] : tensor<2x3xf32>
        %178 = arith.addf %out, %extracted : f32
        scf.yield %178 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %175 : f32
    } -> tensor<2x6xf32>
    %163 = tensor.empty() : tensor<2x6xf32>
    %164 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%162 : tensor<2x6xf32>) outs(%163 : tensor<2x6xf32>) {
    ^bb0(%in: f32, %out: f32):
      %cst_55 = arith.constant 2.000000e+00 : f32
      %171 = arith.divf %in, %cst_55 : f32
      linalg.yield %171 : f32
    } -> tensor<2x6xf32>
    %cst_52 = arith.constant dense<[0, 0, 0, 0, 1, 2]> : tensor<6xi32>
    %cst_53 = arith.constant dense<[1, 2, 3, 3, 2, 1]> : tensor<6xi32>
    %165 = tensor.empty() : tensor<3xf32>
    %cst_54 = arith.constant 0.000000e+00 : f32
    %166 = tensor.empty() : tensor<2x6xf32>
    %167 = linalg.fill ins(%cst_54 : f32) outs(%166 : tensor<2x6xf32>) -> tensor<2x6xf32>
    %168 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%cst_52, %cst_53, %165, %arg0 : tensor<6xi32>, tensor<6xi32>, tensor<3xf32>, tensor<2x6xf32>) outs(%167 : tensor<2x6xf32>) {
    ^bb0(%in: i32, %in_55: i32, %in_56: f32, %in_57: f32, %out: f32):
      %171 = linalg.index 0 : index
      %172 = linalg.index 2 : index
      %173 = arith.index_cast %in_55 : i32 to index
      %174 = arith.cmpi ult, %172, %173 : index
      %175 = scf.if %174 -> (f32) {
        %176 = arith.index_cast %in : i32 to index
        %177 = arith.addi %176, %172 : index
        %extracted = tensor.extract %94[%171, %177] : tensor<2x3xf32>
        %cst_58 = arith.constant 4.000000e+00 : f32
        %178 = arith.mulf %extracted, %cst_58 : f32
        %cst_59 = arith.constant 8.000000e+00 : f32
        %179 = arith.divf %178, %cst_59 : f32
        %extracted_60 = tensor.extract %100[%171, %177] : tensor<2x3xf32>
        %cst_61 = arith.constant 0.000000e+00 : f32
        %180 = arith.cmpf oeq, %extracted_60, %cst_61 : f32
        %181 = arith.select %180, %cst_61, %179 : f32
        %182 = arith.addf %out, %181 : f32
        scf.yield %182 : f32
      } else {
        scf.yield %out : f32
      }
      linalg.yield %175 : f32
    } -> tensor<2x6xf32>
    %169 = tensor.empty() : tensor<2x6xf32>
    %170 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%168, %arg0 : tensor<2x6xf32>, tensor<2x6xf32>) outs(%169 : tensor<2x6xf32>) {
    ^bb0(%in: f32, %in_55: f32, %out: f32):
      %cst_56 = arith.constant 0.000000e+00 : f32
      %171 = arith.negf %in : f32
      %172 = arith.cmpf olt, %in_55, %cst_56 : f32
      %173 = arith.select %172, %171, %in : f32
      %174 = arith.cmpf oeq, %in_55, %cst_56 : f32
      %175 = arith.select %174, %cst_56, %173 : f32
      linalg.yield %175 : f32
    } -> tensor<2x6xf32>
    return %3, %7, %11, %15, %20#0, %20#1, %29#0, %35, %42, %49, %58#0, %58#1, %64, %70, %76, %82, %88, %94, %100, %106, %112, %118, %124, %130, %136, %142, %cast, %147, %158, %164, %170 : tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x4xf32>, tensor<1x1xf32>, tensor<1x1xi32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xui32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x3xi8>, tensor<2x?xf32>, tensor<2x3xf32>, tensor<2x6xf32>, tensor<2x6xf32>, tensor<2x6xf32>
  }
}
