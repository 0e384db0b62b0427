// Clang's own tool reads the bundle, and each code object has its chip's waves.
// RUN: pooling-compile %s --target=rocm --emit=hsaco -o %t.hsaco
// DEFINE: %{id} = hipv4-amdgcn-amd-amdhsa-
// RUN: clang-offload-bundler --unbundle --type=o --input=%t.hsaco \
// RUN:   --targets=%{id}-gfx90a,%{id}-gfx942,%{id}-gfx1100 --output=%t.0 --output=%t.1 --output=%t.2
// RUN: llvm-readelf --file-header --notes %t.0 | FileCheck %s -DCHIP=gfx90a -DWAVE=64
// RUN: llvm-readelf --file-header --notes %t.1 | FileCheck %s -DCHIP=gfx942 -DWAVE=64
// RUN: llvm-readelf --file-header --notes %t.2 | FileCheck %s -DCHIP=gfx1100 -DWAVE=32
// CHECK:     ABI Version: 3
// CHECK:     Type: DYN
// CHECK:     .wavefront_size: [[WAVE]]
// CHECK:     .name: pooling_forward_flag
// CHECK:     amdhsa.target: amdgcn-amd-amdhsa--[[CHIP]]

// Subnormals are kept, a product and a sum stay apart, and maxima stay packed.
// RUN: pooling-compile %s --target=rocm --chips=gfx942 --assume-aligned --emit=hsaco -o %t.hsaco
// RUN: llvm-objdump -D --section=.rodata %t.hsaco | FileCheck %s --check-prefix=MODE
// RUN: llvm-objdump -d %t.hsaco | FileCheck %s --check-prefix=CODE --implicit-check-not=fma
// MODE:     .amdhsa_float_denorm_mode_32 3
// CODE-DAG: global_load_dwordx4
// CODE-DAG: v_pk_max_u16
// CODE-DAG: ds_bpermute_b32

// One schedule serves all chips, so it is that of the smallest waves.
// RUN: pooling-compile %s --target=rocm --chips=gfx90a,gfx942 --emit=scheduled | grep 'subgroup = 64'
// RUN: pooling-compile %s --target=rocm --emit=scheduled | grep 'subgroup = 32'

// RUN: pooling-opt %s --pooling-to-rocm='chips=gfx90a symbol=pools' | FileCheck %s --check-prefix=HOST
// HOST-NOT: gpu.
// HOST:     llvm.mlir.global {{.*}} @pools

// RUN: not pooling-compile %s --target=cuda --emit=hsaco -o %t 2>&1 | FileCheck %s --check-prefix=CUDA
// CUDA: error: only the target 'rocm' has such code, not 'cuda'

func.func @bytes(%x: tensor<1x2x16xui8>) -> tensor<1x1x16xui8> {
  %y = pooling.max %x axes [1] sliding<kernel = [2]> : tensor<1x2x16xui8> -> tensor<1x1x16xui8>
  return %y : tensor<1x1x16xui8>
}

func.func @squares(%x: tensor<4x1024xf32>) -> tensor<4x1xf32> {
  %squares = arith.mulf %x, %x : tensor<4x1024xf32>
  %y = pooling.sum %squares axes [1] global : tensor<4x1024xf32> -> tensor<4x1xf32>
  return %y : tensor<4x1xf32>
}
