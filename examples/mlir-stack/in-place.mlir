// Pools the left half of %image into %y, after bufferisation.
func.func @left_half(%image: memref<1x8x64x128xf32>, %y: memref<1x8x32x32xf32>) {
  %x = memref.subview %image[0, 0, 0, 0] [1, 8, 64, 64] [1, 1, 1, 1]
      : memref<1x8x64x128xf32> to memref<1x8x64x64xf32, strided<[65536, 8192, 128, 1]>>
  %window = memref.alloca() : memref<2x2xf32>
  %lowest = arith.constant 0xFF800000 : f32
  linalg.fill ins(%lowest : f32) outs(%y : memref<1x8x32x32xf32>)
  linalg.pooling_nchw_max {strides = dense<2> : tensor<2xi64>}
      ins(%x, %window : memref<1x8x64x64xf32, strided<[65536, 8192, 128, 1]>>, memref<2x2xf32>)
      outs(%y : memref<1x8x32x32xf32>)
  return
}
