// Which image the driver gets, for each pair of a toolkit and a driver.

// RUN: rm -rf %t && mkdir -p %t/cuda/bin %t/cuda/nvvm/libdevice && cd %t
// RUN: cp %S/Inputs/tool.sh cuda/bin/ptxas && cp %S/Inputs/tool.sh cuda/bin/fatbinary
// RUN: touch cuda/nvvm/libdevice/libdevice.10.bc
// RUN: clang -shared -fPIC %S/Inputs/driver.c -o libcuda.so.1
// DEFINE: %{env} = env LD_LIBRARY_PATH=%t DRIVER_IMAGE=image CUDA_ROOT=%t/cuda
// DEFINE: %{run} = pooling-run %s --target=cuda --input 'dense<1.0> : tensor<4xf32>' > /dev/null
// DEFINE: %{is-ptx} = grep -x '.version 8.0' image && rm image
// DEFINE: %{is-machine-code} = grep -x 'machine code' image && rm image

// RUN: %{env} RELEASE=13.0 DRIVER_VERSION=13000 %{run} && %{is-machine-code}
// RUN: %{env} RELEASE=12.0 DRIVER_VERSION=13000 %{run} && %{is-machine-code}
// RUN: %{env} RELEASE=12.9 DRIVER_VERSION=12020 %{run} && %{is-machine-code}
// RUN: %{env} RELEASE=13.0 DRIVER_VERSION=12080 %{run} && %{is-ptx}
// RUN: %{env} RELEASE=11.8 DRIVER_VERSION=12080 %{run} && %{is-ptx}
// RUN: %{env} RELEASE=unknown %{run} && %{is-ptx}

// An empty variable names no toolkit, and hides none.
// RUN: %{env} RELEASE=13.0 CUDA_ROOT= CUDA_HOME=%t/cuda %{run} && %{is-machine-code}
// RUN: ln -s %pooling_lib_dir/../bin/pooling-run cuda/bin
// RUN: %{env} RELEASE=13.0 CUDA_ROOT= CUDA_HOME= CUDA_PATH= PATH=%t/cuda/bin %{run} && %{is-machine-code}

// Ahead of time there is no driver, but the toolkit must know the chips.
// DEFINE: %{compile} = pooling-compile %s --target=cuda --chips=sm_100
// RUN: %{env} RELEASE=12.8 %{compile} --emit=asm | grep 'machine code'
// RUN: %{env} RELEASE=12.6 %{compile} --emit=asm | grep '.target sm_100'
// RUN: not %{env} RELEASE=12.6 %{compile} --emit=fatbin -o out 2>&1 | FileCheck %s
// CHECK: error: a fatbin needs a CUDA toolkit that knows its chips

func.func @main(%x: tensor<4xf32>) -> tensor<2xf32> {
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> : tensor<4xf32> -> tensor<2xf32>
  return %y : tensor<2xf32>
}
