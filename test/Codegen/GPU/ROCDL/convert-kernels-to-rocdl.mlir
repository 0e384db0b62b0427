// RUN: pooling-opt %s --pooling-convert-kernels-to-rocdl=chips=gfx90a,gfx942 | FileCheck %s
// RUN: not pooling-opt %s --pooling-convert-kernels-to-rocdl=chips=gfx942,gfx1100 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NARROW
// RUN: not pooling-opt %s --pooling-convert-kernels-to-nvvm 2>&1 | FileCheck %s --check-prefix=NARROW
// NARROW: error: 'gpu.shuffle' op spans 64 threads, but the chip's subgroups have 32

gpu.module @kernels {
  // CHECK: llvm.mlir.global private constant @table({{.*}}addr_space = 1
  memref.global "private" constant @table : memref<2xf16> = dense<[1.0, 2.0]>

  // CHECK-LABEL: llvm.func @variables(%{{.*}}: !llvm.ptr)
  // CHECK-SAME:    rocdl.flat_work_group_size = "2,2", rocdl.kernel
  // CHECK:         %[[ARRAY:.*]] = llvm.alloca {{.*}} -> !llvm.ptr<5>
  // CHECK:         llvm.addrspacecast %[[ARRAY]] : !llvm.ptr<5> to !llvm.ptr
  // CHECK:         %[[TABLE:.*]] = llvm.mlir.addressof @table : !llvm.ptr<1>
  // CHECK:         llvm.addrspacecast %[[TABLE]] : !llvm.ptr<1> to !llvm.ptr
  // CHECK:         rocdl.workitem.id.x
  // CHECK-NOT:     i64
  // CHECK:         llvm.return
  gpu.func @variables(%out: memref<2xf16>) kernel
      attributes {known_block_size = array<i32: 2, 1, 1>} {
    %array = memref.alloca() : memref<2xf16>
    %table = memref.get_global @table : memref<2xf16>
    %thread = gpu.thread_id x
    %value = memref.load %table[%thread] : memref<2xf16>
    memref.store %value, %array[%thread] : memref<2xf16>
    memref.store %value, %out[%thread] : memref<2xf16>
    gpu.return
  }

  // Only what has no instruction calls the device library.
  // CHECK-LABEL: llvm.func @math
  // CHECK-SAME:    rocdl.flat_work_group_size = "1,1024"
  // CHECK:         llvm.intr.sqrt
  // CHECK:         llvm.call @__ocml_exp_f64
  // CHECK-COUNT-2: rocdl.ds_bpermute
  gpu.func @math(%x: f64, %out: memref<f64>) kernel {
    %root = math.sqrt %x : f64
    %power = math.exp %root : f64
    %c32 = arith.constant 32 : i32
    %c64 = arith.constant 64 : i32
    %other, %valid = gpu.shuffle xor %power, %c32, %c64 : f64
    memref.store %other, %out[] : memref<f64>
    gpu.return
  }
}
