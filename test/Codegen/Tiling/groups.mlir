// RUN: pooling-opt %s --split-input-file --pooling-tile --verify-diagnostics --mlir-print-local-scope | FileCheck %s

#maps = [affine_map<(n, o, j) -> (n, o + j)>, affine_map<(n, o, j) -> (j)>, affine_map<(n, o, j) -> (n, o)>]
#group = #pooling_codegen.group<0, box = [1, 32]>
#schedule = #pooling_codegen.schedule<cpu, tile = [1, 8], lanes = 8, unroll = 1>

// The first member computes a halo of 2, so its last tile moves back. Its
// scratch memory has a margin of one vector at both ends.
// CHECK-LABEL: @on_a_cpu
// CHECK:       affine.parallel (%[[N:.*]], %[[BOX:.*]]) = (0, 0) to (4, 2)
// CHECK-NEXT:    memref.alloca() {{.*}} memref<56xf32>
// CHECK-NEXT:    %[[PART:.*]] = memref.reinterpret_cast {{.*}} to memref<1x56xf32>
// CHECK:         affine.for %{{.*}}(d0 * 32)>(%[[BOX]]) to min {{.*}}(d0 * 32 + 34, 66)>(%[[BOX]]) step 8
// CHECK:           tile {{.*}} outs(%[[PART]] : memref<1x56xf32>) shifted [2] at [%[[N]], %[[BOX]] * 32 - 8]
// CHECK:         affine.for %{{.*}}(d0 * 32)>(%[[BOX]]) to min {{.*}}(d0 * 32 + 32, 64)>(%[[BOX]]) step 8
// CHECK-NEXT:      tile {{.*}} in %[[PART]], {{.*}} shifted [0] at [%[[N]], %[[BOX]] * 32 - 8]
// CHECK-NOT:   affine.parallel
func.func @on_a_cpu(%x: tensor<4x68xf32>, %window: tensor<3xf32>, %init66: tensor<4x66xf32>, %init64: tensor<4x64xf32>)
    -> tensor<4x64xf32> {
  %first = linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %window : tensor<4x68xf32>, tensor<3xf32>) outs(%init66 : tensor<4x66xf32>)
      attrs = {pooling_codegen.group = #group, pooling_codegen.schedule = #schedule} {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<4x66xf32>
  %second = linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%first, %window : tensor<4x66xf32>, tensor<3xf32>) outs(%init64 : tensor<4x64xf32>)
      attrs = {pooling_codegen.group = #group, pooling_codegen.schedule = #schedule} {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<4x64xf32>
  return %second : tensor<4x64xf32>
}

// -----

#maps = [affine_map<(n, o, j) -> (n, o + j)>, affine_map<(n, o, j) -> (j)>, affine_map<(n, o, j) -> (n, o)>]
#group = #pooling_codegen.group<0, box = [1, 32]>
#schedule = #pooling_codegen.schedule<cuda, tile = [1, 1], unroll = 1, block = 32>

// A block's threads share each member's outputs.
// CHECK-LABEL: @on_a_gpu
// CHECK:       affine.parallel ({{.*}}) = (0, 0) to (4, 2)
// CHECK-NEXT:    memref.alloca() : memref<34xf32, #gpu.address_space<workgroup>>
// CHECK:         affine.parallel (%{{.*}}) = (0) to (34)
// CHECK:         affine.parallel (%{{.*}}) = (0) to (32)
// CHECK:       } {pooling_codegen.mapping = #pooling_codegen.mapping<blocks, block = 32>}
func.func @on_a_gpu(%x: tensor<4x68xf32>, %window: tensor<3xf32>, %init66: tensor<4x66xf32>, %init64: tensor<4x64xf32>)
    -> tensor<4x64xf32> {
  %first = linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %window : tensor<4x68xf32>, tensor<3xf32>) outs(%init66 : tensor<4x66xf32>)
      attrs = {pooling_codegen.group = #group, pooling_codegen.schedule = #schedule} {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<4x66xf32>
  %second = linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%first, %window : tensor<4x66xf32>, tensor<3xf32>) outs(%init64 : tensor<4x64xf32>)
      attrs = {pooling_codegen.group = #group, pooling_codegen.schedule = #schedule} {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<4x64xf32>
  return %second : tensor<4x64xf32>
}

// -----

#maps = [affine_map<(n, o, j) -> (n, o + j)>, affine_map<(n, o, j) -> (j)>, affine_map<(n, o, j) -> (n, o)>]
#group = #pooling_codegen.group<0, box = [1, 12]>
#schedule = #pooling_codegen.schedule<cpu, tile = [1, 8], lanes = 8, unroll = 1>

// CHECK-LABEL:   @bad_box
// CHECK-COUNT-2: memref.alloc()
// CHECK-NOT:     shifted
func.func @bad_box(%x: tensor<4x68xf32>, %window: tensor<3xf32>, %init66: tensor<4x66xf32>, %init64: tensor<4x64xf32>)
    -> tensor<4x64xf32> {
  // expected-warning @below {{the pools of this group are tiled apart: its box must hold a multiple of 8 along dimension 1}}
  %first = linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %window : tensor<4x68xf32>, tensor<3xf32>) outs(%init66 : tensor<4x66xf32>)
      attrs = {pooling_codegen.group = #group, pooling_codegen.schedule = #schedule} {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<4x66xf32>
  %second = linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%first, %window : tensor<4x66xf32>, tensor<3xf32>) outs(%init64 : tensor<4x64xf32>)
      attrs = {pooling_codegen.group = #group, pooling_codegen.schedule = #schedule} {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<4x64xf32>
  return %second : tensor<4x64xf32>
}

// -----

// A result that only a concatenation reads goes straight into its buffer.
// CHECK-LABEL: @concatenated
// CHECK:       %[[ALL:.*]] = memref.alloc() : memref<6x8xf32>
// CHECK:       tile {{.*}} outs(%[[ALL]] : memref<6x8xf32>) shifted [2] at [-2, 0]
// CHECK:       %[[REST:.*]] = memref.subview %[[ALL]][0, 0] [2, 8] [1, 1]
// CHECK-NEXT:  materialize_in_destination %arg3 in writable %[[REST]]
// CHECK-NEXT:  %[[RESULT:.*]] = bufferization.to_tensor %[[ALL]]
// CHECK-NEXT:  return %[[RESULT]]
func.func @concatenated(%x: tensor<4x10xf32>, %window: tensor<3xf32>, %init: tensor<4x8xf32>, %other: tensor<2x8xf32>)
    -> tensor<6x8xf32> {
  %y = linalg.generic {
      indexing_maps = [affine_map<(n, o, j) -> (n, o + j)>, affine_map<(n, o, j) -> (j)>, affine_map<(n, o, j) -> (n, o)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %window : tensor<4x10xf32>, tensor<3xf32>) outs(%init : tensor<4x8xf32>)
      attrs = {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 8], lanes = 8, unroll = 1>} {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<4x8xf32>
  %all = tensor.concat dim(0) %other, %y : (tensor<2x8xf32>, tensor<4x8xf32>) -> tensor<6x8xf32>
  return %all : tensor<6x8xf32>
}

// CHECK-LABEL: @slices
// CHECK:       %[[INTO:.*]] = bufferization.to_buffer %arg3 {
// CHECK:       %[[FROM:.*]] = bufferization.to_buffer %arg0 read_only
// CHECK:       tile {{.*}} in %[[FROM]], {{.*}} outs(%[[INTO]] : memref<9x9xf32>) shifted [0, 2] at [-1, -2, -5, 0]
// CHECK-NOT:   insert_slice
func.func @slices(%x: tensor<5x20xf32>, %window: tensor<3xf32>, %init: tensor<4x8xf32>, %into: tensor<9x9xf32>)
    -> tensor<9x9xf32> {
  %part = tensor.extract_slice %x[1, 2] [4, 10] [1, 1] : tensor<5x20xf32> to tensor<4x10xf32>
  %y = linalg.generic {
      indexing_maps = [affine_map<(n, o, j) -> (n, o + j)>, affine_map<(n, o, j) -> (j)>, affine_map<(n, o, j) -> (n, o)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%part, %window : tensor<4x10xf32>, tensor<3xf32>) outs(%init : tensor<4x8xf32>)
      attrs = {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 8], lanes = 8, unroll = 1>} {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<4x8xf32>
  %all = tensor.insert_slice %y into %into[5, 0] [4, 8] [1, 1] : tensor<4x8xf32> into tensor<9x9xf32>
  return %all : tensor<9x9xf32>
}
