// RUN: pooling-opt %s --pooling-serialize-kernels='format=ptx chips=sm_90,sm_80' \
// RUN:   | FileCheck %s --check-prefix=PTX --implicit-check-not=gpu.module
// RUN: pooling-opt %s --pooling-serialize-kernels=format=bitcode | FileCheck %s --check-prefix=BITCODE
// RUN: not pooling-opt %s --pooling-serialize-kernels=chips=sm_70 2>&1 | FileCheck %s --check-prefix=OLD
// RUN: %if cuda-toolkit %{ pooling-opt %s --pooling-serialize-kernels=chips=sm_80 \
// RUN:   | FileCheck %s --check-prefix=FATBIN %}

// PTX is written for the oldest of the chips.
// PTX:      gpu.binary @kernels [#gpu.object<#nvvm.target<O = 3, chip = "sm_80">, assembly =
// PTX-SAME:   .target sm_80
// PTX-SAME:   .entry clear(
// PTX-SAME:   st.global

// Each image holds the magic number of its format.
// BITCODE: gpu.binary @kernels {{.*}} offload = "{{.*}}BC\C0\DE
// FATBIN:  gpu.binary @kernels {{.*}} "P\EDU\BA

// OLD: error: unsupported chip 'sm_70'

module attributes {gpu.container_module} {
  gpu.module @kernels {
    llvm.func @clear(%address: !llvm.ptr) attributes {gpu.kernel, nvvm.kernel} {
      %zero = llvm.mlir.constant(0 : i32) : i32
      llvm.store %zero, %address : i32, !llvm.ptr
      llvm.return
    }
  }
}
