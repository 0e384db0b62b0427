// RUN: pooling-opt %s --convert-pooling-to-linalg --convert-elementwise-to-linalg --pooling-fuse-elementwise \
// RUN:   --pooling-group-pools --mlir-print-local-scope -o %t --remarks-filter=pooling 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s --input-file=%t
// Pools that have schedules stay as they are.
// RUN: pooling-opt %t --pooling-group-pools --mlir-print-local-scope | diff - %t

!image = tensor<8x512x256xf32>
!planes = tensor<64x16x16xf32>
!line = tensor<4x1000000xf32>


module attributes {pooling_codegen.target = #pooling_codegen.target<cpu, vector_bits = 256, registers = 16,
                                                                    scratch_bytes = 65536>} {
// A plane is too large for scratch memory, so a box is a band of rows.
// CHECK-LABEL: @chain
// CHECK:       "reduction"{{.*}} = [[CHAIN:#pooling_codegen.group<0, box = \[1, [1-9][0-9]*, 0\]>]], pooling_codegen.schedule
// CHECK:       "reduction"{{.*}} = [[CHAIN]], pooling_codegen.schedule
// CHECK:       ins(%arg0, %{{.*}} = [[CHAIN]]}
// CHECK:         arith.subf
// REMARK:      [Passed] Grouped | Category:pooling | Function=chain | {{.*}} Members=2
func.func @chain(%x: !image) -> !image {
  %0 = pooling.min %x axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> : !image -> !image
  %1 = pooling.max %0 axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> : !image -> !image
  %2 = arith.subf %x, %1 : !image
  return %2 : !image
}

// Siblings that meet in no op need no scratch memory.
// CHECK-LABEL:   @siblings
// CHECK-COUNT-2: "reduction"{{.*}}group<0,
// REMARK:        Grouped | Category:pooling | Function=siblings | {{.*}} Members=2, ScratchBytes=0
func.func @siblings(%x: !image) -> (!image, !image) {
  %0 = pooling.min %x axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> : !image -> !image
  %1 = pooling.max %x axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> : !image -> !image
  return %0, %1 : !image, !image
}

// Pools of one tap copy the input, and what stays in scratch memory.
// CHECK-LABEL: @concatenated
// CHECK:       %[[FIRST:[0-9]+]] = linalg.generic {{.*}}group<0,
// CHECK:         arith.maximumf
// CHECK-DAG:   %[[X:[0-9]+]] = linalg.generic {{.*}}(d0 + d3, d1, d2){{.*}} ins(%arg0, {{.*}}group<0,
// CHECK-DAG:   %[[COPY:[0-9]+]] = linalg.generic {{.*}}(d0 + d3, d1, d2){{.*}} ins(%[[FIRST]], {{.*}}group<0,
// CHECK:       tensor.pad %[[FIRST]]
// CHECK:       %[[SECOND:[0-9]+]] = linalg.generic {{.*}}group<0,
// CHECK:       tensor.concat dim(0) %[[X]], %[[COPY]], %[[SECOND]]
func.func @concatenated(%x: !planes) -> tensor<192x16x16xf32> {
  %0 = pooling.max %x axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> : !planes -> !planes
  %1 = pooling.max %0 axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> : !planes -> !planes
  %2 = tensor.concat dim(0) %x, %0, %1 : (!planes, !planes, !planes) -> tensor<192x16x16xf32>
  return %2 : tensor<192x16x16xf32>
}

// An op that reads a result moves behind the group.
// CHECK-LABEL:   @in_the_way
// CHECK-COUNT-2: "reduction"{{.*}}group<0,
// CHECK:         tensor.collapse_shape
func.func @in_the_way(%x: !image) -> (tensor<1048576xf32>, !image) {
  %0 = pooling.min %x axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> : !image -> !image
  %flat = tensor.collapse_shape %0 [[0, 1, 2]] : !image into tensor<1048576xf32>
  %1 = pooling.max %x axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> : !image -> !image
  return %flat, %1 : tensor<1048576xf32>, !image
}

// CHECK-NOT: pooling_codegen.group
// REMARK: [Missed] GroupCut | Category:pooling | Function=effect | Reason="an op between the two has an effect
func.func private @other()
func.func @effect(%x: !image) -> !image {
  %0 = pooling.min %x axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> : !image -> !image
  func.call @other() : () -> ()
  %1 = pooling.max %0 axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> : !image -> !image
  return %1 : !image
}

// An adaptive pool may read any row, and no plane fits.
// REMARK: GroupCut | Category:pooling | Function=whole_planes | Reason="no box of both fits in 65536 bytes
func.func @whole_planes(%x: !image) -> tensor<8x7x7xf32> {
  %0 = pooling.min %x axes [1, 2] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> : !image -> !image
  %1 = pooling.max %0 axes [1, 2] adaptive<size = [7, 7]> : !image -> tensor<8x7x7xf32>
  return %1 : tensor<8x7x7xf32>
}

// The halo would be most of the scratch memory.
// REMARK: GroupCut | Category:pooling | Function=long_halo | Reason="in boxes of [1, {{[0-9]+}}], both would take {{[0-9.]+}} times as long"
func.func @long_halo(%x: !line) -> !line {
  %0 = pooling.min %x axes [1] sliding<kernel = [9], padding = same_end> : !line -> !line
  %1 = pooling.max %0 axes [1] sliding<kernel = [15001], padding = same_end> : !line -> !line
  return %1 : !line
}

// Alone, the global pool would take wider vectors than a box allows.
// CHECK-LABEL: @long_plane
// CHECK:       group<0, {{.*}} lanes = 8, lanes_over = taps
func.func @long_plane(%x: tensor<16x40x128xf32>) -> tensor<16x1x1xf32> {
  %0 = pooling.sum %x axes [1, 2] sliding<kernel = [3, 3], padding = same_end> : tensor<16x40x128xf32> -> tensor<16x40x128xf32>
  %1 = pooling.max %0 axes [1, 2] global : tensor<16x40x128xf32> -> tensor<16x1x1xf32>
  return %1 : tensor<16x1x1xf32>
}
}
