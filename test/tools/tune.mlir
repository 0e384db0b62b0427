// RUN: pooling-compile %s --tune --tune-threads=1 --emit=scheduled 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REPORT <%t
// RUN: not pooling-compile %s --tune --triple=s390x-linux-gnu -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FOREIGN
// RUN: not pooling-compile %s --tune --emit=linalg 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: not pooling-compile %s --tune=4xx2 -o %t.o 2>&1 | FileCheck %s --check-prefix=SHAPE

// FOREIGN: cannot tune code that does not run here
// EARLY: --tune chooses schedules, which --emit=linalg does not have
// SHAPE: expected shapes to tune on such as 8x3x64x64, but got '4xx2'

// REPORT:      tuning @pairs, pool 1 of 1, from #pooling_codegen.schedule<cpu
// REPORT-NEXT: 1. {{.*}} us, {{.*}} of the best so far: #pooling_codegen.schedule<cpu
// REPORT-NOT:  dropped
// REPORT:      {{^(kept the default|chose)}}
// CHECK-LABEL: func.func @pairs
// CHECK:       pooling_codegen.schedule = #pooling_codegen.schedule<cpu
func.func @pairs(%x: tensor<64xf32>) -> tensor<32xf32> {
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> : tensor<64xf32> -> tensor<32xf32>
  return %y : tensor<32xf32>
}

// A function that cannot be timed keeps its default.
// REPORT-NEXT: cannot tune @dynamic: it needs a shape for each of its inputs (tensor<?xf32>)
// CHECK-LABEL: func.func @dynamic
// CHECK:       pooling_codegen.schedule = #pooling_codegen.schedule<cpu
func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}
