// Teams go through upstream's own conversions, for any subgroup and element.

// DEFINE: %{target} =
// DEFINE: %{convert} =
// DEFINE: %{run} = pooling-opt %s --pooling-attach-target='%{target}' --pooling-tile-to-affine \
// DEFINE:   | mlir-opt --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' \
// DEFINE:       --canonicalize --gpu-launch-sink-index-computations --gpu-kernel-outlining --expand-strided-metadata --lower-affine --convert-scf-to-cf \
// DEFINE:   | mlir-opt --pass-pipeline='builtin.module(gpu.module(%{convert}, reconcile-unrealized-casts))' \
// DEFINE:   | FileCheck %s --implicit-check-not=gpu.shuffle --implicit-check-not=vector.

// REDEFINE: %{target} = target=rocm chip=gfx90a
// REDEFINE: %{convert} = convert-gpu-to-rocdl{chipset=gfx90a}
// RUN: %{run} --check-prefixes=CHECK,WAVE64 --implicit-check-not=barrier

// REDEFINE: %{target} = target=cuda
// REDEFINE: %{convert} = convert-gpu-to-nvvm
// RUN: %{run} --check-prefixes=CHECK,WARP32

// A team of 64 is one wavefront, or two warps that meet in shared memory.
// CHECK-LABEL:    llvm.func @singles_kernel
// CHECK:          llvm.load {{.*}} {alignment = 16 : i64} : {{.*}} -> vector<4xf32>
// WAVE64-COUNT-6: rocdl.ds_{{swizzle|bpermute}}
// WAVE64-NOT:     rocdl.ds_
// WARP32-COUNT-5: nvvm.shfl.sync bfly
// WARP32-NOT:     nvvm.shfl.sync
// WARP32:         nvvm.barrier
func.func @singles(%x: tensor<1x4x1024xf32>, %window: tensor<1024xf32>, %out: tensor<1x4x1xf32>) -> tensor<1x4x1xf32> {
  %start = arith.constant 0.0 : f32
  %init = linalg.fill ins(%start : f32) outs(%out : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  %y = linalg.pooling_ncw_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1], lanes = 4, lanes_over = taps, block = 128, split = 64>}
      ins(%x, %window : tensor<1x4x1024xf32>, tensor<1024xf32>) outs(%init : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return %y : tensor<1x4x1xf32>
}

// CHECK-LABEL: llvm.func @halves_kernel
// WARP32:      nvvm.shfl.sync bfly {{.*}} : i32 ->
func.func @halves(%x: tensor<1x4x1024xf16>, %window: tensor<1024xf16>, %out: tensor<1x4x1xf16>) -> tensor<1x4x1xf16> {
  %start = arith.constant 0xFC00 : f16
  %init = linalg.fill ins(%start : f16) outs(%out : tensor<1x4x1xf16>) -> tensor<1x4x1xf16>
  %y = linalg.pooling_ncw_max {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1], lanes = 8, lanes_over = taps, block = 128, split = 32>}
      ins(%x, %window : tensor<1x4x1024xf16>, tensor<1024xf16>) outs(%init : tensor<1x4x1xf16>) -> tensor<1x4x1xf16>
  return %y : tensor<1x4x1xf16>
}

// CHECK-LABEL: llvm.func @bytes_kernel
// WARP32:      nvvm.shfl.sync bfly {{.*}} : i32 ->
func.func @bytes(%x: tensor<1x4x1024xi8>, %window: tensor<1024xi8>, %out: tensor<1x4x1xi8>) -> tensor<1x4x1xi8> {
  %start = arith.constant -128 : i8
  %init = linalg.fill ins(%start : i8) outs(%out : tensor<1x4x1xi8>) -> tensor<1x4x1xi8>
  %y = linalg.pooling_ncw_max {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1], lanes = 16, lanes_over = taps, block = 128, split = 32>}
      ins(%x, %window : tensor<1x4x1024xi8>, tensor<1024xi8>) outs(%init : tensor<1x4x1xi8>) -> tensor<1x4x1xi8>
  return %y : tensor<1x4x1xi8>
}

// CHECK-LABEL:     llvm.func @doubles_kernel
// WARP32-COUNT-10: nvvm.shfl.sync bfly {{.*}} : i32 ->
func.func @doubles(%x: tensor<1x4x1024xf64>, %window: tensor<1024xf64>, %out: tensor<1x4x1xf64>) -> tensor<1x4x1xf64> {
  %start = arith.constant 0.0 : f64
  %init = linalg.fill ins(%start : f64) outs(%out : tensor<1x4x1xf64>) -> tensor<1x4x1xf64>
  %y = linalg.pooling_ncw_sum {pooling_codegen.schedule = #pooling_codegen.schedule<cuda, tile = [1, 1, 1], lanes = 2, lanes_over = taps, block = 128, split = 32>}
      ins(%x, %window : tensor<1x4x1024xf64>, tensor<1024xf64>) outs(%init : tensor<1x4x1xf64>) -> tensor<1x4x1xf64>
  return %y : tensor<1x4x1xf64>
}
