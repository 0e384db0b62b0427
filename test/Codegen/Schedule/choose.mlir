// Checks the kind of schedule that each kind of pool gets, and that upstream's
// clean-ups of the printed linalg change none of them.

// RUN: pooling-opt %s --convert-pooling-to-linalg -o %t.linalg
// RUN: mlir-opt %t.linalg --canonicalize --cse --linalg-generalize-named-ops -o %t.generic

// DEFINE: %{options} =
// DEFINE: %{choose} = pooling-opt --pooling-choose-schedule="%{options}" --verify-diagnostics --mlir-print-local-scope
// DEFINE: %{keep} = grep -oE 'func @[a-z_]+|schedule<[^>]*>'
// DEFINE: %{run} = %{choose} %t.linalg | %{keep} > %t.schedules && \
// DEFINE:   %{choose} %t.generic | %{keep} | diff - %t.schedules && \
// DEFINE:   FileCheck %s --input-file=%t.schedules

// RUN: %{run} --check-prefixes=CHECK,AVX2
// REDEFINE: %{options} = vector-bits=128 vector-registers=32 native-maximum
// RUN: %{run} --check-prefixes=CHECK,NEON --implicit-check-not=defer_nan
// REDEFINE: %{options} = vector-bits=512 vector-registers=32
// RUN: %{run} --check-prefixes=CHECK,AVX512
// REDEFINE: %{options} = target=cuda
// RUN: %{run} --check-prefixes=CHECK,CUDA

// CHECK-LABEL: @channels_first
// AVX2-NEXT: lanes = 8, unroll = 2, task = {{.*}}, prefetch = {{.*}}, defer_nan = true>
// AVX512-NEXT: lanes = 16, unroll = 2, task = {{.*}}, defer_nan = true>
// NEON-NEXT: lanes = 4, unroll = 2, task =
// CUDA-NEXT: lanes = 2, unroll = 2, block = 256>
func.func @channels_first(%x: tensor<32x64x112x112xf32>) -> tensor<32x64x56x56xf32> {
  %y = pooling.max %x axes [2, 3] sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]>
      : tensor<32x64x112x112xf32> -> tensor<32x64x56x56xf32>
  return %y : tensor<32x64x56x56xf32>
}

// CHECK-LABEL: @part_of_each_pixel
// AVX2-NEXT: prefetch = 4096>
func.func @part_of_each_pixel(%x: tensor<1x28x28x1024xf32>) -> tensor<1x1x1x1024xf32> {
  %y = pooling.avg %x axes [1, 2] global : tensor<1x28x28x1024xf32> -> tensor<1x1x1x1024xf32>
  return %y : tensor<1x1x1x1024xf32>
}

// CHECK-LABEL: @channels_last
// AVX2-NEXT: lanes = 16, unroll = 2
// NEON-NEXT: lanes = 8, unroll = 2
// CUDA-NEXT: lanes = 8, unroll = 2
func.func @channels_last(%x: tensor<32x56x56x64xbf16>) -> tensor<32x28x28x64xbf16> {
  %y = pooling.max %x axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2]>
      : tensor<32x56x56x64xbf16> -> tensor<32x28x28x64xbf16>
  return %y : tensor<32x28x28x64xbf16>
}

// Too little work to wake a thread.
// CHECK-LABEL: @small
// AVX2-NEXT: lanes = 8, unroll = 1>
func.func @small(%x: tensor<4x64xf32>) -> tensor<4x32xf32> {
  %y = pooling.avg %x axes [1] sliding<kernel = [2], stride = [2]> : tensor<4x64xf32> -> tensor<4x32xf32>
  return %y : tensor<4x32xf32>
}

// CHECK-LABEL: @global
// AVX2-NEXT: lanes = 8, lanes_over = taps
// CUDA-NEXT: lanes = 4, lanes_over = taps, block = 256, split = 32>
func.func @global(%x: tensor<64x144x56x56xf32>) -> tensor<64x144x1x1xf32> {
  %y = pooling.avg %x axes [2, 3] global : tensor<64x144x56x56xf32> -> tensor<64x144x1x1xf32>
  return %y : tensor<64x144x1x1xf32>
}

// CHECK-LABEL: @large_window
// CUDA-NEXT: lanes = 4, {{.*}}two_passes = true>
func.func @large_window(%x: tensor<8x64x64x32xf32>) -> tensor<8x64x64x32xf32> {
  %y = pooling.max %x axes [1, 2] sliding<kernel = [15, 15], low = [7, 7], high = [7, 7]>
      : tensor<8x64x64x32xf32> -> tensor<8x64x64x32xf32>
  return %y : tensor<8x64x64x32xf32>
}

// These pixels all fall into one set of the L1 cache.
// CHECK-LABEL: @colliding_pixels
// AVX2-NEXT: tile = [1, 7, 7, 128], {{.*}}two_passes = true>
// AVX512-NEXT: tile = [1, 7, 7, 256], {{.*}}two_passes = true>
func.func @colliding_pixels(%x: tensor<1x13x13x1024xf32>) -> tensor<1x13x13x1024xf32> {
  %y = pooling.max %x axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]>
      : tensor<1x13x13x1024xf32> -> tensor<1x13x13x1024xf32>
  return %y : tensor<1x13x13x1024xf32>
}

// The first pool's chunks share nothing, so its accumulators are channels.
// CHECK-LABEL: @chunks_of_wide_pixels
// AVX2-NEXT: tile = [1, 1, 1, 1, 96]
func.func @chunks_of_wide_pixels(%x: tensor<1x8x8x8x2048xf32>) -> tensor<1x1x1x1x2048xf32> {
  %y = pooling.max %x axes [1, 2, 3] global : tensor<1x8x8x8x2048xf32> -> tensor<1x1x1x1x2048xf32>
  return %y : tensor<1x1x1x1x2048xf32>
}

// CHECK-LABEL: @odd_rows
// CUDA-NEXT: copy_planes = true>
func.func @odd_rows(%x: tensor<64x768x17x17xf32>) -> tensor<64x768x17x17xf32> {
  %y = pooling.avg %x axes [2, 3] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]>
      : tensor<64x768x17x17xf32> -> tensor<64x768x17x17xf32>
  return %y : tensor<64x768x17x17xf32>
}

// CHECK-LABEL: @dynamic
// AVX2-NEXT: lanes = 8, unroll = 2, task =
// CUDA-NEXT: unroll = 2, block = 256>
func.func @dynamic(%x: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
  %y = pooling.max %x axes [2, 3] sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]>
      : tensor<?x?x?x?xf32> -> tensor<?x?x?x?xf32>
  return %y : tensor<?x?x?x?xf32>
}

// CHECK-LABEL: @indices
// AVX2-NEXT: lanes = 8, unroll = 1
func.func @indices(%x: tensor<8x65xf32>) -> (tensor<8x32xf32>, tensor<8x32xi64>) {
  %y, %i = pooling.max %x axes [1] sliding<kernel = [3], stride = [2]> indices<[1]>
      : tensor<8x65xf32> -> tensor<8x32xf32>, tensor<8x32xi64>
  return %y, %i : tensor<8x32xf32>, tensor<8x32xi64>
}

// CHECK-LABEL: @adaptive
// AVX2-NEXT: lanes = 8, lanes_over = taps
// CUDA-NEXT: split = 8>
func.func @adaptive(%x: tensor<8x512x65x65xf32>) -> tensor<8x512x6x6xf32> {
  %y = pooling.avg %x axes [2, 3] adaptive<size = [6, 6]> : tensor<8x512x65x65xf32> -> tensor<8x512x6x6xf32>
  return %y : tensor<8x512x6x6xf32>
}

// The contiguous dimension is not the last pooled one, and is not unrolled.
// CHECK-LABEL: @single_column
// CUDA-NEXT: schedule<cuda
// CUDA-NOT: , lanes
func.func @single_column(%x: tensor<4x100x1xf32>) -> tensor<4x60x1xf32> {
  %y = pooling.sum %x axes [1, 2] sliding<kernel = [41, 3], low = [0, 1], high = [0, 1]>
      : tensor<4x100x1xf32> -> tensor<4x60x1xf32>
  return %y : tensor<4x60x1xf32>
}

// A strip of each plane prefetches that of the next plane.
// CHECK-LABEL: @strip
// AVX2-NEXT: prefetch = 12544
func.func @strip(%x: tensor<1x512x112x112xf32>, %row: index) -> tensor<1x512x8x56xf32> {
  %strip = tensor.extract_slice %x[0, 0, %row, 0] [1, 512, 16, 112] [1, 1, 1, 1]
      : tensor<1x512x112x112xf32> to tensor<1x512x16x112xf32>
  %y = pooling.max %strip axes [2, 3] sliding<kernel = [2, 2], stride = [2, 2]>
      : tensor<1x512x16x112xf32> -> tensor<1x512x8x56xf32>
  return %y : tensor<1x512x8x56xf32>
}

// One window gets four vectors of accumulators.
// CHECK-LABEL: @one_long_row
// AVX2-NEXT: lanes = 32, lanes_over = taps
func.func @one_long_row(%x: tensor<1x100000xf32>) -> tensor<1x1xf32> {
  %y = pooling.max %x axes [1] global : tensor<1x100000xf32> -> tensor<1x1xf32>
  return %y : tensor<1x1xf32>
}

// With lanes over outputs, a loop would shuffle each of the 11 rows.
// CHECK-LABEL: @large_windows_apart
// AVX512-NEXT: lanes_over = taps
func.func @large_windows_apart(%x: tensor<8x242x242xf32>) -> tensor<8x22x22xf32> {
  %y = pooling.sum %x axes [1, 2] sliding<kernel = [11, 11], stride = [11, 11]>
      : tensor<8x242x242xf32> -> tensor<8x22x22xf32>
  return %y : tensor<8x22x22xf32>
}

// CHECK-LABEL: @large_gradient
// AVX2-NEXT: prefetch = 1024
func.func @large_gradient(%dy: tensor<64x56x56xf32>, %x: tensor<64x112x112xf32>) -> tensor<64x112x112xf32> {
  %dx = pooling.avg_grad %dy, %x axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2]>
      : tensor<64x56x56xf32>, tensor<64x112x112xf32> -> tensor<64x112x112xf32>
  return %dx : tensor<64x112x112xf32>
}
