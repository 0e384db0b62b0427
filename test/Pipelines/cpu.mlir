// Kernels allocate nothing, copy nothing and call no library, on any CPU.
// DEFINE: %{check} = FileCheck %s --check-prefix=ASM --implicit-check-not='{{PLT|mem(cpy|set|move)|alloc|free|abort}}'
// RUN: pooling-compile %s --emit=asm --triple=x86_64-linux-gnu --cpu=x86-64-v4 | %{check} -DREGISTER=zmm
// RUN: pooling-compile %s --emit=asm --triple=x86_64-linux-gnu --cpu=x86-64-v3 | %{check} -DREGISTER=ymm
// RUN: pooling-compile %s --emit=asm --triple=x86_64-linux-gnu | %{check} -DREGISTER=xmm
// RUN: pooling-compile %s --emit=asm --triple=aarch64-linux-gnu | %{check} -DREGISTER=.4s
// ASM: stem.task:
// ASM: [[REGISTER]]

// Each pool is one nest, with no padded copy or fill in the workspace.
// RUN: pooling-compile %s --emit=kernel | FileCheck %s --check-prefix=KERNEL \
// RUN:   --implicit-check-not='{{memref\.(alloc\(|copy|view)|scf\.parallel|linalg\.yield|cf\.assert}}'
// KERNEL: func.func @stem(
// KERNEL: func.func @average(

// The vector width comes from the target.
// RUN: pooling-opt %s --pooling-to-cpu='vector-bits=128 symbol=table' | FileCheck %s --check-prefix=NARROW
// RUN: pooling-opt %s --pooling-to-cpu='vector-bits=512' | FileCheck %s --check-prefix=WIDE
// NARROW-NOT: vector<16xf32>
// NARROW:     llvm.mlir.global external constant @table()
// WIDE:       llvm.load {{.*}} -> vector<16xf32>
// WIDE:       llvm.mlir.global external constant @pooling_module()

func.func @stem(%x: tensor<1x16x16x16xf32>) -> tensor<1x8x8x16xf32> {
  %y = pooling.max %x axes [1, 2] sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]>
      : tensor<1x16x16x16xf32> -> tensor<1x8x8x16xf32>
  return %y : tensor<1x8x8x16xf32>
}

func.func @average(%x: tensor<?x64xbf16>) -> tensor<?x32xbf16> {
  %y = pooling.avg %x axes [1] sliding<kernel = [3], stride = [2], high = [1]>
      : tensor<?x64xbf16> -> tensor<?x32xbf16>
  return %y : tensor<?x32xbf16>
}
