// RUN: pooling-opt %s --convert-pooling-to-linalg --pooling-attach-target='target=cpu triple=x86_64-linux-gnu cpu=x86-64-v4' --pooling-scatter-by-region \
// RUN:   | FileCheck %s --implicit-check-not=pooling.scatter --implicit-check-not=pooling.targets
// RUN: pooling-opt %s --convert-pooling-to-linalg --pooling-attach-target=target=cuda --pooling-scatter-by-region \
// RUN:   | FileCheck %s --check-prefix=GPU --implicit-check-not=pooling.scatter --implicit-check-not=affine.parallel

// The only allocation is the result.
// CHECK-LABEL: @planes
// CHECK-NOT:     linalg
// CHECK:         %[[RESULT:.*]] = memref.alloc() : memref<64x40000xf32>
// CHECK-NOT:     memref.alloc
// CHECK:         affine.parallel (%{{.*}}) = (0) to (64)
// CHECK:           cf.assert %{{.*}}, "pooling.unpool: an index is out of range"
// CHECK:         bufferization.to_tensor %[[RESULT]]
// CHECK-NEXT:    return
// GPU-LABEL: @planes
// GPU:         memref.atomic_rmw
func.func @planes(%y: tensor<64x100xf32>, %i: tensor<64x100xi64>) -> tensor<64x40000xf32> {
  %x = pooling.unpool %y, %i axes [1] indices<[1]> : tensor<64x100xf32>, tensor<64x100xi64> -> tensor<64x40000xf32>
  return %x : tensor<64x40000xf32>
}

// Threads share one large plane, after they have found what each chunk of the indices names.
// CHECK-LABEL:   @one_plane
// CHECK-COUNT-2:   memref.alloc() : memref<512xindex>
// CHECK:           affine.parallel
// CHECK:             arith.maxui
// CHECK:           affine.parallel (%{{.*}}) = (0) to (32)
func.func @one_plane(%y: tensor<500000xf32>, %i: tensor<500000xi32>) -> tensor<1000000xf32> {
  %x = pooling.unpool %y, %i axes [0] indices<[0]> : tensor<500000xf32>, tensor<500000xi32> -> tensor<1000000xf32>
  return %x : tensor<1000000xf32>
}

// CHECK-LABEL: @dimensions_apart
// CHECK:         memref.atomic_rmw
func.func @dimensions_apart(%y: tensor<2x3x4xf32>, %i: tensor<2x3x4xi32>) -> tensor<2x3x8xf32> {
  %x = pooling.unpool %y, %i axes [2] indices<[0, 2]> : tensor<2x3x4xf32>, tensor<2x3x4xi32> -> tensor<2x3x8xf32>
  return %x : tensor<2x3x8xf32>
}

// The loop checks the indices too, and 40 terms need sums in f64.
// CHECK-LABEL: @many_windows_overlap
// CHECK-NOT:     linalg
// CHECK:         affine.parallel
// CHECK:           memref.alloca() {pooling.scratch} : memref<1024xf64>
// CHECK:           arith.addf {{.*}} : f64
// CHECK:           cf.assert %{{.*}}, "pooling.select_grad: an index is out of range for its window"
// CHECK-NOT:     linalg
// GPU-LABEL: @many_windows_overlap
// GPU:         arith.addf {{.*}} : f32
func.func @many_windows_overlap(%dy: tensor<8x61xf32>, %x: tensor<8x100xf32>, %i: tensor<8x61xi64>) -> tensor<8x100xf32> {
  %dx = pooling.select_grad %dy, %x, %i axes [1] sliding<kernel = [40]> indices<[1]>
      : tensor<8x61xf32>, tensor<8x100xf32>, tensor<8x61xi64> -> tensor<8x100xf32>
  return %dx : tensor<8x100xf32>
}

// Neighbours down the rows mostly share their winner, so only their totals are scattered.
// CHECK-LABEL: @runs_merge
// CHECK:         math.cttz
func.func @runs_merge(%dy: tensor<92x96xf32>, %x: tensor<100x96xf32>, %i: tensor<92x96xi64>) -> tensor<100x96xf32> {
  %dx = pooling.select_grad %dy, %x, %i axes [0, 1] sliding<kernel = [9, 3], low = [0, 1], high = [0, 1]> indices<[0, 1]>
      : tensor<92x96xf32>, tensor<100x96xf32>, tensor<92x96xi64> -> tensor<100x96xf32>
  return %dx : tensor<100x96xf32>
}

// CHECK-LABEL: @few_windows_overlap
// CHECK-NOT:     affine.parallel
// CHECK:         arith.addf {{.*}} : f32
func.func @few_windows_overlap(%dy: tensor<8x49xf32>, %x: tensor<8x100xf32>, %i: tensor<8x49xi64>) -> tensor<8x100xf32> {
  %dx = pooling.select_grad %dy, %x, %i axes [1] sliding<kernel = [3], stride = [2]> indices<[1]>
      : tensor<8x49xf32>, tensor<8x100xf32>, tensor<8x49xi64> -> tensor<8x100xf32>
  return %dx : tensor<8x100xf32>
}

// One vector takes the windows of several planes, and no run merges.
// CHECK-LABEL: @short_rows
// CHECK:         affine.parallel
// CHECK:           vector<16xi64>
// CHECK-NOT:       math.cttz
// CHECK:           arith.addf {{.*}} : f32
func.func @short_rows(%dy: tensor<512x3xf32>, %x: tensor<512x4xf32>, %i: tensor<512x3xi64>) -> tensor<512x4xf32> {
  %dx = pooling.select_grad %dy, %x, %i axes [1] sliding<kernel = [2]> indices<[1]>
      : tensor<512x3xf32>, tensor<512x4xf32>, tensor<512x3xi64> -> tensor<512x4xf32>
  return %dx : tensor<512x4xf32>
}

// Without overlap, halves are stored in the result, with no ring of sums.
// CHECK-LABEL: @no_overlap
// CHECK-NOT:     memref.alloca() {{.*}}xf32>
// CHECK:         affine.parallel
// CHECK-NOT:       memref.alloca() {{.*}}xf32>
// CHECK:           arith.truncf {{.*}} to vector<16xf16>
// CHECK-NOT:       arith.addf {{.*}} : f{{16|32}}
// CHECK:         return
func.func @no_overlap(%dy: tensor<8x50xf16>, %x: tensor<8x1000xf16>, %i: tensor<8x50xi64>) -> tensor<8x1000xf16> {
  %dx = pooling.select_grad %dy, %x, %i axes [1] sliding<kernel = [20], stride = [20]> indices<[1]>
      : tensor<8x50xf16>, tensor<8x1000xf16>, tensor<8x50xi64> -> tensor<8x1000xf16>
  return %dx : tensor<8x1000xf16>
}

// Few terms are added in the result, which is the host's own memory.
// CHECK-LABEL: @destination
// CHECK-SAME:    %[[OUT:[^:]*]]: memref<100xf32>
// CHECK-NOT:     memref.alloc(
// CHECK:         affine.parallel
// CHECK:           arith.addf {{.*}} : f32
// CHECK-NEXT:      store {{.*}} %[[OUT]]
// CHECK-NOT:     materialize_in_destination
// CHECK:         return
func.func @destination(%dy: tensor<84xf32>, %x: tensor<100xf32>, %i: tensor<84xi8>, %out: memref<100xf32>) {
  %dx = pooling.select_grad %dy, %x, %i axes [0] sliding<kernel = [17]> indices<window>
      : tensor<84xf32>, tensor<100xf32>, tensor<84xi8> -> tensor<100xf32>
  bufferization.materialize_in_destination %dx in restrict writable %out : (tensor<100xf32>, memref<100xf32>) -> ()
  return
}

#all = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: @rounding_mode
// CHECK:         affine.parallel
// CHECK-NOT:       arith.truncf %{{[^ ]*}} : {{.*}}f16
// CHECK:           arith.truncf {{.*}} upward : vector<16xf32> to vector<16xf16>
func.func @rounding_mode(%dy: tensor<8x50xf32>, %x: tensor<8x1000xf32>, %i: tensor<8x50xi64>) -> tensor<8x1000xf16> {
  %dx = pooling.select_grad %dy, %x, %i axes [1] sliding<kernel = [20], stride = [20]> indices<[1]>
      : tensor<8x50xf32>, tensor<8x1000xf32>, tensor<8x50xi64> -> tensor<8x1000xf32>
  %empty = tensor.empty() : tensor<8x1000xf16>
  %y = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
      ins(%dx : tensor<8x1000xf32>) outs(%empty : tensor<8x1000xf16>) {
  ^bb0(%wide: f32, %init: f16):
    %narrow = arith.truncf %wide upward : f32 to f16
    linalg.yield %narrow : f16
  } -> tensor<8x1000xf16>
  return %y : tensor<8x1000xf16>
}
