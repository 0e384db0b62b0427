// RUN: pooling-compile %s --target=opencl --emit=opencl -o %t.cl
// RUN: FileCheck %s --input-file=%t.cl --implicit-check-not=cl_khr_fp16
// RUN: clang -x cl -cl-std=CL1.2 --target=spir64 -Xclang -cl-ext=-cl_khr_fp16 -fsyntax-only %t.cl

// CHECK: #pragma OPENCL FP_CONTRACT OFF
// CHECK: vload_half4(0, (const half *)&bits)
// CHECK: vstore_half4_rte(x, 0, (half *)&bits)

// CHECK:      __constant float table0[] = {
// CHECK-NEXT:   0.5f, (-1.0f / 0.0f),
memref.global "private" constant @weights : memref<2xf32> = dense<[0.5, 0xFF800000]>

// CHECK:      // Arguments of pool_kernel: read 2 update 4 write 2
// CHECK-NEXT: __attribute__((reqd_work_group_size(4, 1, 1)))
// CHECK-NEXT: __kernel void pool_kernel(
// CHECK-NEXT:     __global const ushort *restrict arg0, ulong offset0,
// CHECK-NEXT:     __global uint *restrict arg1, ulong offset1,
// CHECK:        __local float [[SHARED:shared[0-9]+]][16];
// CHECK-NEXT:   arg0 += offset0;
// CHECK:        uint [[THREAD:i[0-9]+]] = get_local_id(0);
// CHECK:        ushort4 [[BITS:v[0-9]+]] = vload4(0, arg0 + ([[THREAD]] * 4u));
// CHECK:        float4 [[X:v[0-9]+]] = from_half4([[BITS]]);
// CHECK:        vstore4([[X]], 0, [[SHARED]] + ([[THREAD]] * 4u));
// CHECK-NEXT:   barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
// CHECK:        for (uint {{.*}}) {
// CHECK:          float4 [[TAP:v[0-9]+]] = vload4(0, [[SHARED]] +
// CHECK:          = [[MOST:v[0-9]+]] > [[TAP]] || isnan([[MOST]]) ? [[MOST]] : [[TAP]];
// CHECK:        }
// Seven lanes are pieces of 4, 2 and 1.
// CHECK:        float4 {{v[0-9]+}} = (float4)([[MOST]].s32, [[X]].s01);
// CHECK-NEXT:   float2 {{v[0-9]+}} = [[X]].s23;
// CHECK-NEXT:   float {{v[0-9]+}} = [[MOST]].s0;
// CHECK:        atomic_max((volatile __global int *)&arg1[0], (int)
// CHECK:        to_half4([[MOST]])
func.func @pool(%x: memref<4x4xf16>, %count: memref<i32>, %y: memref<4x4xf16>,
                %workspace: memref<?xi8>, %context: !llvm.ptr) -> i32
    attributes {pooling.shapes = @pool.shapes,
                pooling.signature = (tensor<4x4xf16>) -> (tensor<i32>, tensor<4x4xf16>)} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %weights = memref.get_global @weights : memref<2xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1)
             workgroup(%shared : memref<4x4xf32, #gpu.address_space<workgroup>>) {
    %bits = vector.load %x[%t, %c0] : memref<4x4xf16>, vector<4xf16>
    %own = arith.extf %bits : vector<4xf16> to vector<4xf32>
    vector.store %own, %shared[%t, %c0] : memref<4x4xf32, #gpu.address_space<workgroup>>, vector<4xf32>
    gpu.barrier
    %most = scf.for %row = %c0 to %t step %c1 iter_args(%partial = %own) -> vector<4xf32> {
      %tap = vector.load %shared[%row, %c0] : memref<4x4xf32, #gpu.address_space<workgroup>>, vector<4xf32>
      %next = arith.maximumf %partial, %tap fastmath<nsz> : vector<4xf32>
      scf.yield %next : vector<4xf32>
    }
    %mixed = vector.shuffle %most, %own [3, 2, 4, 5, 6, 7, 0] : vector<4xf32>, vector<4xf32>
    %lane = vector.extract %mixed[%t] : f32 from vector<7xf32>
    %side = arith.andi %t, %c1 : index
    %weight = memref.load %weights[%side] : memref<2xf32>
    %product = arith.mulf %lane, %weight : f32
    %whole = arith.fptosi %product : f32 to i32
    %old = memref.atomic_rmw maxs %whole, %count[] : (i32, memref<i32>) -> i32
    %narrow = arith.truncf %most : vector<4xf32> to vector<4xf16>
    vector.store %narrow, %y[%t, %c0] : memref<4x4xf16>, vector<4xf16>
    gpu.terminator
  }
  %success = arith.constant 0 : i32
  return %success : i32
}
func.func private @pool.shapes(index, index) -> (i32, index, index, index) attributes {pooling.checks = []}
