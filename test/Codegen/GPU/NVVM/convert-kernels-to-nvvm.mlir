// RUN: pooling-opt %s --pooling-convert-kernels-to-nvvm --canonicalize --cse | FileCheck %s

gpu.module @kernels {
  // Both taps are constant offsets from one base, computed in 32 bits.

  // CHECK-LABEL: llvm.func @taps
  // CHECK-SAME:      nvvm.maxntid = array<i32: 64, 1, 1>
  // CHECK-NOT:     i64
  // CHECK:         %[[BASE:.*]] = llvm.getelementptr %arg0[%{{.*}}] : (!llvm.ptr, i32)
  // CHECK:         llvm.getelementptr %[[BASE]][3]
  // CHECK:         llvm.getelementptr %[[BASE]][103]
  gpu.func @taps(%in: memref<65x100xf32>, %out: memref<64xf32>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %row = gpu.thread_id x
    %next = arith.addi %row, %c1 : index
    %a = memref.load %in[%row, %c3] : memref<65x100xf32>
    %b = memref.load %in[%next, %c3] : memref<65x100xf32>
    %sum = arith.addf %a, %b : f32
    memref.store %sum, %out[%row] : memref<64xf32>
    gpu.return
  }

  // CHECK-LABEL: llvm.func @large_buffer
  // CHECK:         llvm.getelementptr {{.*}} : (!llvm.ptr, i64)
  gpu.func @large_buffer(%out: memref<64x40000000xi8>, %value: i8) kernel {
    %row = gpu.thread_id x
    memref.store %value, %out[%row, %row] : memref<64x40000000xi8>
    gpu.return
  }

  // The quotient is small, but the product is not.

  // CHECK-LABEL: llvm.func @large_product
  // CHECK:         llvm.udiv {{.*}} : i64
  gpu.func @large_product(%out: memref<1024xi8>, %value: i8) kernel {
    %factor = arith.constant 100000007 : index
    %divisor = arith.constant 100000009 : index
    %thread = gpu.thread_id x
    %product = arith.muli %thread, %factor : index
    %position = arith.divui %product, %divisor : index
    memref.store %value, %out[%position] : memref<1024xi8>
    gpu.return
  }

  // Only the low bits of these are used, so 32 suffice, but they may wrap.

  // CHECK-LABEL: llvm.func @wrapping_product
  // CHECK:         llvm.mul %{{[0-9]+}}, %{{[0-9]+}} : i32
  // CHECK:         llvm.mul {{.*}} overflow<nsw> : i32
  gpu.func @wrapping_product(%out: memref<i32>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %large = arith.constant 100000007 : index
    %thread = gpu.thread_id x
    %wraps = arith.muli %thread, %large overflow<nsw> : index
    %fits = arith.muli %thread, %thread overflow<nsw> : index
    %both = arith.xori %wraps, %fits : index
    %low = arith.index_cast %both : index to i32
    memref.store %low, %out[] : memref<i32>
    gpu.return
  }

  // A bad index must not come into range by losing its high bits.

  // CHECK-LABEL: llvm.func @loaded_index
  // CHECK:         llvm.icmp "ult" {{.*}} : i64
  gpu.func @loaded_index(%in: memref<i64>, %out: memref<8xi8>, %value: i8) kernel {
    %c8 = arith.constant 8 : index
    %loaded = memref.load %in[] : memref<i64>
    %index = arith.index_cast %loaded : i64 to index
    %inside = arith.cmpi ult, %index, %c8 : index
    scf.if %inside {
      memref.store %value, %out[%index] : memref<8xi8>
    }
    gpu.return
  }

  // CHECK-LABEL: llvm.func @math
  // CHECK:         llvm.intr.maxnum({{.*}}) : (vector<2xf32>, vector<2xf32>)
  // CHECK:         llvm.intr.sqrt({{.*}}) : (vector<2xf32>)
  // CHECK-COUNT-2: llvm.call @__nv_powf
  gpu.func @math(%data: memref<4xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %a = vector.load %data[%c0] : memref<4xf32>, vector<2xf32>
    %b = vector.load %data[%c2] : memref<4xf32>, vector<2xf32>
    %max = arith.maxnumf %a, %b : vector<2xf32>
    %root = math.sqrt %max : vector<2xf32>
    %power = math.powf %root, %b : vector<2xf32>
    vector.store %power, %data[%c0] : memref<4xf32>, vector<2xf32>
    gpu.return
  }

  // Three halves fit two words.

  // CHECK-LABEL: llvm.func @shuffle
  // CHECK-COUNT-2: nvvm.shfl.sync bfly {{.*}} : i32
  // CHECK-NOT:     nvvm.shfl.sync
  gpu.func @shuffle(%data: memref<3xf16>) kernel {
    %c0 = arith.constant 0 : index
    %distance = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %own = vector.load %data[%c0] : memref<3xf16>, vector<3xf16>
    %other, %valid = gpu.shuffle xor %own, %distance, %width : vector<3xf16>
    vector.store %other, %data[%c0] : memref<3xf16>, vector<3xf16>
    gpu.return
  }
}
