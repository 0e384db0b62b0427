// RUN: pooling-opt %s --pooling-lift-memref-pools | FileCheck %s
// RUN: pooling-opt %s --pooling-codegen --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefix=NEST --implicit-check-not=tensor --implicit-check-not=linalg.

// CHECK-LABEL: @filled
// CHECK-NOT:   linalg.fill {{.*}} memref
// CHECK:       %[[X:.*]] = bufferization.to_tensor %arg0 restrict :
// CHECK:       %[[START:.*]] = linalg.fill
// CHECK:       %[[Y:.*]] = linalg.generic {{.*}} ins(%[[X]], {{.*}} outs(%[[START]]
// CHECK:       materialize_in_destination %[[Y]] in restrict writable %arg2
// NEST-LABEL:  @filled
// NEST-NOT:    {{memref.alloc|memref.copy}}
// NEST:        vector_store
func.func @filled(%x: memref<1x9x16xf32, strided<[999, 32, 1], offset: 5>>, %window: memref<2xf32>, %y: memref<1x8x16xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%y : memref<1x8x16xf32>)
  linalg.pooling_nwc_sum ins(%x, %window : memref<1x9x16xf32, strided<[999, 32, 1], offset: 5>>, memref<2xf32>)
      outs(%y : memref<1x8x16xf32>)
  return
}

// Tiles may overlap, so a pool that adds to its output writes a copy first.
// CHECK-LABEL: @accumulating
// CHECK:       %[[START:.*]] = bufferization.to_tensor %arg2
// CHECK:       linalg.generic {{.*}} outs(%[[START]]
// NEST-LABEL:  @accumulating
// NEST:        %[[COPY:.*]] = memref.alloc
// NEST:        memref.copy %[[COPY]], %arg2
func.func @accumulating(%x: memref<1x9x16xf32>, %window: memref<2xf32>, %y: memref<1x8x16xf32>) {
  linalg.pooling_nwc_sum ins(%x, %window : memref<1x9x16xf32>, memref<2xf32>) outs(%y : memref<1x8x16xf32>)
  return
}
