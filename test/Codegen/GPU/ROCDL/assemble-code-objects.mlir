// RUN: pooling-opt %s --pooling-assemble-code-objects=chips=gfx1100 | FileCheck %s
// CHECK: gpu.binary @kernels [#gpu.object<#rocdl.target<{{.*}}chip = "gfx1100"{{.*}}, bin = "\7FELF

// RUN: pooling-opt %s --pooling-assemble-code-objects | FileCheck %s --check-prefix=BUNDLE
// BUNDLE: bin = "__CLANG_OFFLOAD_BUNDLE__

// RUN: not pooling-opt %s --pooling-assemble-code-objects=chips=gfx942,sm_90 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CHIP
// CHIP: error: unsupported chip 'sm_90'; expected an AMD GPU from gfx900 on

// RUN: not env PATH=%t.missing ROCM_PATH=%t.missing %pooling_lib_dir/../bin/pooling-opt %s \
// RUN:   --pooling-assemble-code-objects 2>&1 | FileCheck %s --check-prefix=LINKER
// LINKER: error: a code object needs the linker ld.lld; install LLD, or set ROCM_PATH

gpu.module @kernels {
  llvm.func @nothing() attributes {gpu.kernel, rocdl.kernel} {
    llvm.return
  }
}
