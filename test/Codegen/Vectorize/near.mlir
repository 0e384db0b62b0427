// RUN: pooling-opt %s --convert-pooling-to-linalg --pooling-tile --pooling-vectorize-tiles | FileCheck %s
// RUN: pooling-compile %s --triple=x86_64-linux-gnu --cpu=x86-64-v3 --emit=asm -o - | FileCheck %s --check-prefix=X86

// X86: vperm{{d|ps}}

// CHECK-LABEL:  @along_rows
// CHECK:          vector.reduction <and>
// CHECK:          scf.if
// CHECK-COUNT-2:    vector.maskedload
// CHECK-NOT:        vector.gather
// CHECK-COUNT-4:    vector.from_elements
// CHECK:          else
// CHECK:            vector.gather
func.func @along_rows(%x: tensor<12xf32>, %u: tensor<1xf32>) -> tensor<8xf32> {
  %y = pooling.max %x, %u axes [0] fractional<size = [8], kernel = [2]>
      {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [8], lanes = 8, unroll = 1>}
      : tensor<12xf32>, tensor<1xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// Two taps, each at one of two places, take three loads.
// CHECK-LABEL:  @along_channels
// CHECK:          vector.reduction <and>
// CHECK:          scf.if
// CHECK-COUNT-3:    vector.load {{.*}} vector<8xf32>
// CHECK-NOT:        vector.{{load|gather}}
// CHECK:          else
// CHECK:            vector.gather
func.func @along_channels(%x: tensor<12x8xf32>, %u: tensor<8x1xf32>) -> tensor<8x8xf32> {
  %y = pooling.max %x, %u axes [0] fractional<size = [8], kernel = [2]>
      {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [1, 8], lanes = 8, unroll = 1>}
      : tensor<12x8xf32>, tensor<8x1xf32> -> tensor<8x8xf32>
  return %y : tensor<8x8xf32>
}
