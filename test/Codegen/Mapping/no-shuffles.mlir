// RUN: pooling-opt %s --pooling-attach-target='target=opencl chip=mali' --pooling-tile-to-affine \
// RUN:   | FileCheck %s --implicit-check-not=gpu.shuffle --implicit-check-not=gpu.barrier

// A team of 64 meets twice: four members take over 16 results each, and then one
// takes over those four.
// CHECK-LABEL:    func @team
// CHECK:          gpu.launch {{.*}} workgroup(%{{.*}} : memref<1x128x1xf32, #gpu.address_space<workgroup>>)
// CHECK:          store {{.*}}workgroup
// CHECK:          gpu.barrier
// CHECK:          scf.if {{.*}} -> (f32)
// CHECK-COUNT-15:   load {{.*}}workgroup
// CHECK-NOT:        load
// CHECK:          else
// CHECK:          scf.if
// CHECK:            store {{.*}}workgroup
// CHECK:          gpu.barrier
// CHECK:          scf.if {{.*}} -> (f32)
// CHECK-COUNT-3:    load {{.*}}workgroup
// CHECK-NOT:        load
// CHECK:          else
func.func @team(%x: tensor<1x4x1024xf32>, %window: tensor<1024xf32>, %out: tensor<1x4x1xf32>) -> tensor<1x4x1xf32> {
  %start = arith.constant 0.0 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  %y = linalg.pooling_ncw_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1], lanes = 4, lanes_over = taps, block = 128, split = 64>}
      ins(%x, %window : tensor<1x4x1024xf32>, tensor<1024xf32>) outs(%init : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return %y : tensor<1x4x1xf32>
}
