// RUN: pooling-opt %s --pooling-normalize-reductions | FileCheck %s
// RUN: pooling-opt %s --pooling-codegen=cpu=generic --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefix=NEST --implicit-check-not=linalg. --implicit-check-not=tensor.extract
// RUN: pooling-opt %s --pooling-codegen=target=cuda --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefix=GPU --implicit-check-not=linalg. --implicit-check-not=tensor.extract

#output = affine_map<(n, o, j) -> (n, o)>
#window = affine_map<(n, o, j) -> (j)>
#taps = affine_map<(n, o, j) -> (n, o * 2 + j)>
#same = affine_map<(n, o) -> (n, o)>

// CHECK-LABEL: @adaptive_average
// CHECK-NOT:   tensor.pad
// CHECK:       %[[COUNTS:.*]] = arith.constant dense<3.000000e+00> : tensor<4xf32>
// CHECK:       %[[STARTS:.*]] = arith.constant dense<[0, 2, 5, 7]>
// CHECK:       %[[LENGTHS:.*]] = arith.constant dense<3> : tensor<4xi32>
// CHECK:       %[[SUMS:.*]] = linalg.generic {{.*}} ins(%{{.*}}, %[[STARTS]], %[[LENGTHS]] :
// CHECK:       scf.if
// CHECK:       tensor.extract %arg0
// CHECK:       linalg.generic {{.*}} ins(%[[COUNTS]] : {{.*}} outs(%[[SUMS]] :
// NEST-LABEL:  @adaptive_average
// NEST:        arith.addf {{.*}} : vector<
// GPU-LABEL:   @adaptive_average
// GPU:         gpu.launch
func.func @adaptive_average(%x: tensor<8x10xf32>) -> tensor<8x4xf32> {
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 0] high[0, 1] {
  ^bb0(%n: index, %i: index):
    tensor.yield %zero : f32
  } : tensor<8x10xf32> to tensor<8x11xf32>
  %window = tensor.empty() : tensor<4xi1>
  %counts = tensor.empty() : tensor<4xf32>
  %empty = tensor.empty() : tensor<8x4xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x4xf32>) -> tensor<8x4xf32>
  %y:2 = linalg.generic {indexing_maps = [#window, #output, affine_map<(n, o, j) -> (o)>],
                         iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%window : tensor<4xi1>) outs(%init, %counts : tensor<8x4xf32>, tensor<4xf32>) {
  ^bb0(%unused: i1, %sum: f32, %old: f32):
    %n = linalg.index 0 : index
    %o = linalg.index 1 : index
    %j = linalg.index 2 : index
    %scaled = arith.muli %o, %c10 : index
    %start = arith.floordivsi %scaled, %c4 : index
    %beyond = arith.addi %scaled, %c10 : index
    %end = arith.ceildivsi %beyond, %c4 : index
    %position = arith.addi %start, %j : index
    %element = tensor.extract %padded[%n, %position] : tensor<8x11xf32>
    %inside = arith.cmpi ult, %position, %end : index
    %tap = arith.select %inside, %element, %zero : f32
    %next = arith.addf %tap, %sum : f32
    %length = arith.subi %end, %start : index
    %integer = arith.index_cast %length : index to i64
    %count = arith.sitofp %integer : i64 to f32
    linalg.yield %next, %count : f32, f32
  } -> (tensor<8x4xf32>, tensor<4xf32>)
  %means = linalg.generic {indexing_maps = [affine_map<(n, o) -> (o)>, #same], iterator_types = ["parallel", "parallel"]}
      ins(%y#1 : tensor<4xf32>) outs(%y#0 : tensor<8x4xf32>) {
  ^bb0(%count: f32, %sum: f32):
    %mean = arith.divf %sum, %count : f32
    linalg.yield %mean : f32
  } -> tensor<8x4xf32>
  return %means : tensor<8x4xf32>
}

// Indices that nothing reads are dropped.
// CHECK-LABEL: @adaptive_maximum
// CHECK:       scf.if {{.*}} -> (f32)
// CHECK:       tensor.extract %arg0
// CHECK-NEXT:  arith.cmpf ogt
// NEST-LABEL:  @adaptive_maximum
// NEST:        arith.cmpf ogt, {{.*}} : vector<
// GPU-LABEL:   @adaptive_maximum
// GPU:         gpu.launch
func.func @adaptive_maximum(%x: tensor<8x10xf32>) -> tensor<8x4xf32> {
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %least = arith.constant 0xFF800000 : f32
  %padded = tensor.pad %x low[0, 0] high[0, 1] {
  ^bb0(%n: index, %i: index):
    tensor.yield %least : f32
  } : tensor<8x10xf32> to tensor<8x11xf32>
  %window = tensor.empty() : tensor<4xi1>
  %indices = tensor.empty() : tensor<8x4xi64>
  %init = arith.constant dense<0xFF800000> : tensor<8x4xf32>
  %y:2 = linalg.generic {indexing_maps = [#window, #output, #output], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%window : tensor<4xi1>) outs(%init, %indices : tensor<8x4xf32>, tensor<8x4xi64>) {
  ^bb0(%unused: i1, %best: f32, %old: i64):
    %n = linalg.index 0 : index
    %o = linalg.index 1 : index
    %j = linalg.index 2 : index
    %scaled = arith.muli %o, %c10 : index
    %start = arith.floordivsi %scaled, %c4 : index
    %beyond = arith.addi %scaled, %c10 : index
    %end = arith.ceildivsi %beyond, %c4 : index
    %position = arith.addi %start, %j : index
    %element = tensor.extract %padded[%n, %position] : tensor<8x11xf32>
    %inside = arith.cmpi ult, %position, %end : index
    %tap = arith.select %inside, %element, %least : f32
    %take = arith.cmpf ogt, %tap, %best : f32
    %value = arith.select %take, %tap, %best : f32
    %integer = arith.index_cast %position : index to i64
    %index = arith.select %take, %integer, %old : i64
    linalg.yield %value, %index : f32, i64
  } -> (tensor<8x4xf32>, tensor<8x4xi64>)
  return %y#0 : tensor<8x4xf32>
}

// CHECK-LABEL: @second_pass_for_indices
// CHECK:       linalg.generic {{.*}} ins(%arg1, %{{.*}}, %arg0 :
// CHECK-NOT:   tensor.extract
// CHECK:       arith.cmpf oeq
// NEST-LABEL:  @second_pass_for_indices
// NEST:        arith.cmpf oeq, {{.*}} : vector<
// GPU-LABEL:   @second_pass_for_indices
// GPU:         gpu.launch
func.func @second_pass_for_indices(%x: tensor<8x33xf32>, %maxima: tensor<8x16xf32>) -> tensor<8x16xi64> {
  %c2 = arith.constant 2 : index
  %none = arith.constant -1 : i64
  %window = tensor.empty() : tensor<3xi64>
  %init = arith.constant dense<-1> : tensor<8x16xi64>
  %y = linalg.generic {indexing_maps = [#output, #window, #output], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%maxima, %window : tensor<8x16xf32>, tensor<3xi64>) outs(%init : tensor<8x16xi64>) {
  ^bb0(%maximum: f32, %unused: i64, %old: i64):
    %n = linalg.index 0 : index
    %o = linalg.index 1 : index
    %j = linalg.index 2 : index
    %start = arith.muli %o, %c2 : index
    %position = arith.addi %start, %j : index
    %tap = tensor.extract %x[%n, %position] : tensor<8x33xf32>
    %wins = arith.cmpf oeq, %tap, %maximum : f32
    %integer = arith.index_cast %position : index to i64
    %candidate = arith.select %wins, %integer, %old : i64
    %open = arith.cmpi eq, %old, %none : i64
    %index = arith.select %open, %candidate, %old : i64
    linalg.yield %index : i64
  } -> tensor<8x16xi64>
  return %y : tensor<8x16xi64>
}

// The iota is computed, and its pad becomes a branch.
// CHECK-LABEL: @variadic
// CHECK:       %[[PADDED:.*]] = tensor.pad %arg0
// CHECK-NOT:   tensor.pad
// CHECK:       linalg.generic {{.*}} ins(%[[PADDED]], %{{[^,]*}} : {{.*}} {pooling.in_bounds}
// CHECK:       scf.if {{.*}} -> (i32)
// CHECK-NOT:   tensor.extract
// CHECK:       arith.index_cast
// NEST-LABEL:  @variadic
// NEST:        arith.cmpf oge, {{.*}} : vector<
// GPU-LABEL:   @variadic
// GPU:         gpu.launch
func.func @variadic(%x: tensor<8x32xf32>) -> (tensor<8x16xf32>, tensor<8x16xi32>) {
  %least = arith.constant 0xFF800000 : f32
  %none = arith.constant -1 : i32
  %empty = tensor.empty() : tensor<8x32xi32>
  %iota = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} outs(%empty : tensor<8x32xi32>) {
  ^bb0(%old: i32):
    %i = linalg.index 1 : index
    %integer = arith.index_cast %i : index to i32
    linalg.yield %integer : i32
  } -> tensor<8x32xi32>
  %values = tensor.pad %x low[0, 1] high[0, 0] {
  ^bb0(%n: index, %i: index):
    tensor.yield %least : f32
  } : tensor<8x32xf32> to tensor<8x33xf32>
  %indices = tensor.pad %iota low[0, 1] high[0, 0] {
  ^bb0(%n: index, %i: index):
    tensor.yield %none : i32
  } : tensor<8x32xi32> to tensor<8x33xi32>
  %window = tensor.empty() : tensor<3xf32>
  %init = arith.constant dense<0xFF800000> : tensor<8x16xf32>
  %unset = arith.constant dense<-1> : tensor<8x16xi32>
  %y:2 = linalg.generic {indexing_maps = [#taps, #taps, #window, #output, #output],
                         iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%values, %indices, %window : tensor<8x33xf32>, tensor<8x33xi32>, tensor<3xf32>)
      outs(%init, %unset : tensor<8x16xf32>, tensor<8x16xi32>) {
  ^bb0(%tap: f32, %own: i32, %unused: f32, %best: f32, %old: i32):
    %keep = arith.cmpf oge, %best, %tap : f32
    %value = arith.select %keep, %best, %tap : f32
    %index = arith.select %keep, %old, %own : i32
    linalg.yield %value, %index : f32, i32
  } -> (tensor<8x16xf32>, tensor<8x16xi32>)
  return %y#0, %y#1 : tensor<8x16xf32>, tensor<8x16xi32>
}

// The kernel reads both scalars itself.
// CHECK-LABEL: @scalars_from_tensors
// CHECK:       %[[PAD:.*]] = tensor.extract %arg2[]
// CHECK:       tensor.pad
// CHECK:       tensor.yield %[[PAD]]
// CHECK:       %[[SEED:.*]] = tensor.extract %arg1[]
// CHECK:       linalg.fill ins(%[[SEED]] :
// NEST-LABEL:  @scalars_from_tensors
// NEST:        arith.maximumf {{.*}} : vector<
// GPU-LABEL:   @scalars_from_tensors
// GPU:         gpu.launch
func.func @scalars_from_tensors(%x: tensor<1x15x16xf32>, %seed: tensor<f32>, %pad: tensor<f32>) -> tensor<1x15x16xf32> {
  %padded = tensor.pad %x low[0, 1, 0] high[0, 0, 0] {
  ^bb0(%n: index, %w: index, %c: index):
    %value = tensor.extract %pad[] : tensor<f32>
    tensor.yield %value : f32
  } : tensor<1x15x16xf32> to tensor<1x16x16xf32>
  %window = tensor.empty() : tensor<2xf32>
  %empty = tensor.empty() : tensor<1x15x16xf32>
  %init = linalg.broadcast ins(%seed : tensor<f32>) outs(%empty : tensor<1x15x16xf32>) dimensions = [0, 1, 2]
  %y = linalg.pooling_nwc_max ins(%padded, %window : tensor<1x16x16xf32>, tensor<2xf32>)
      outs(%init : tensor<1x15x16xf32>) -> tensor<1x15x16xf32>
  return %y : tensor<1x15x16xf32>
}

// Only a constant lets code generation skip the padding.
// CHECK-LABEL: @constant_scalars
// CHECK-NOT:   tensor<f32>
// CHECK:       %[[PAD:.*]] = arith.constant 0xFF800000 : f32
// CHECK:       tensor.yield %[[PAD]]
// CHECK:       %[[SEED:.*]] = arith.constant 0xFF800000 : f32
// CHECK:       linalg.fill ins(%[[SEED]] :
// NEST-LABEL:  @constant_scalars
// GPU-LABEL:   @constant_scalars
func.func @constant_scalars(%x: tensor<1x15x16xf32>) -> tensor<1x15x16xf32> {
  %seed = arith.constant dense<0xFF800000> : tensor<f32>
  %value = tensor.extract %seed[] : tensor<f32>
  %padded = tensor.pad %x low[0, 1, 0] high[0, 0, 0] {
  ^bb0(%n: index, %w: index, %c: index):
    tensor.yield %value : f32
  } : tensor<1x15x16xf32> to tensor<1x16x16xf32>
  %window = tensor.empty() : tensor<2xf32>
  %empty = tensor.empty() : tensor<1x15x16xf32>
  %init = linalg.fill ins(%value : f32) outs(%empty : tensor<1x15x16xf32>) -> tensor<1x15x16xf32>
  %y = linalg.pooling_nwc_max ins(%padded, %window : tensor<1x16x16xf32>, tensor<2xf32>)
      outs(%init : tensor<1x15x16xf32>) -> tensor<1x15x16xf32>
  return %y : tensor<1x15x16xf32>
}
