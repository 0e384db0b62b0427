// RUN: pooling-opt %s --split-input-file --verify-diagnostics --pooling-attach-target='target=opencl chip=adreno' \
// RUN:   --pooling-legalize-for-opencl --gpu-module-to-binary

// expected-error @below {{An error happened while serializing the module}}
gpu.module @kernels {
  // expected-error @below {{the kernel needs 39200 bytes of local memory, but the device has 32768}}
  gpu.func @planes_kernel() workgroup(%a : memref<4900xf32, #gpu.address_space<workgroup>>,
                                      %b : memref<4900xf32, #gpu.address_space<workgroup>>) kernel {
    gpu.return
  }
}

// -----

// expected-error @below {{An error happened while serializing the module}}
gpu.module @kernels {
  // expected-error @below {{the kernel needs work-groups of 512, but the device takes at most 256}}
  gpu.func @wide_kernel() kernel attributes {known_block_size = array<i32: 512, 1, 1>} {
    gpu.return
  }
}

// -----

// expected-error @below {{An error happened while serializing the module}}
gpu.module @kernels {
  gpu.func @doubles_kernel(%x: f32, %y: memref<f32>) kernel {
    %wide = arith.extf %x : f32 to f64
    // expected-error @below {{this needs f64, which the device lacks}}
    %square = arith.mulf %wide, %wide : f64
    %narrow = arith.truncf %square : f64 to f32
    memref.store %narrow, %y[] : memref<f32>
    gpu.return
  }
}

// -----

// expected-error @below {{An error happened while serializing the module}}
gpu.module @kernels {
  gpu.func @atomic_kernel(%x: i64, %y: memref<i64>) kernel {
    // expected-error @below {{this needs atomic updates of 'i64', which the device lacks}}
    %old = memref.atomic_rmw maxs %x, %y[] : (i64, memref<i64>) -> i64
    gpu.return
  }
}

// -----

// expected-error @below {{An error happened while serializing the module}}
gpu.module @kernels {
  gpu.func @shuffle_kernel(%x: f32, %n: i32, %y: memref<f32>) kernel {
    // expected-error @below {{'gpu.shuffle' op has no translation to OpenCL C}}
    %other, %valid = gpu.shuffle xor %x, %n, %n : f32
    memref.store %other, %y[] : memref<f32>
    gpu.return
  }
}

// -----

// expected-error @below {{An error happened while serializing the module}}
gpu.module @kernels {
  // expected-error @below {{uses 'memref<i48>', which OpenCL C lacks}}
  gpu.func @odd_kernel(%y: memref<i48>) kernel {
    gpu.return
  }
}

// -----

// expected-error @below {{An error happened while serializing the module}}
gpu.module @kernels {
  // expected-error @below {{must be a kernel with a name such as 'pool_kernel'}}
  gpu.func @"a_kernel() {} void b"() kernel {
    gpu.return
  }
}
