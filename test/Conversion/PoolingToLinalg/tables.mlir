// RUN: pooling-opt %s --convert-pooling-to-linalg --cse --mlir-print-local-scope \
// RUN:   | FileCheck %s --implicit-check-not="= pooling."

// Code generation recognises each of these, with no remark.
// RUN: pooling-opt %s --convert-pooling-to-linalg --pooling-erase-signedness \
// RUN:   --canonicalize --cse --pooling-choose-schedule --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefix=SCHEDULE
// SCHEDULE-COUNT-9: #pooling_codegen.schedule

// CHECK-LABEL: func @adaptive
// CHECK:      %[[STARTS:.*]] = arith.constant dense<[0, 2, 5]> : tensor<3xi32>
// CHECK:      %[[LENGTHS:.*]] = arith.constant dense<[3, 4, 3]> : tensor<3xi32>
// CHECK:      %[[BOUND:.*]] = tensor.empty() : tensor<4xf32>
// CHECK:      linalg.generic {{.*}} ins(%[[STARTS]], %[[LENGTHS]], %[[BOUND]] :
// CHECK-NEXT: ^bb0(%[[START_ENTRY:.*]]: i32, %[[LENGTH_ENTRY:.*]]: i32, %{{.*}}: f32, %[[SUM:.*]]: f32):
// CHECK-NEXT:   %[[N:.*]] = linalg.index 0
// CHECK-NEXT:   %[[J:.*]] = linalg.index 2
// CHECK-NEXT:   %[[LENGTH:.*]] = arith.index_cast %[[LENGTH_ENTRY]]
// CHECK-NEXT:   %[[INSIDE:.*]] = arith.cmpi ult, %[[J]], %[[LENGTH]]
// CHECK-NEXT:   scf.if %[[INSIDE]]
// CHECK-NEXT:     %[[START:.*]] = arith.index_cast %[[START_ENTRY]]
// CHECK-NEXT:     %[[POSITION:.*]] = arith.addi %[[START]], %[[J]]
// CHECK-NEXT:     %[[TAP:.*]] = tensor.extract %arg0[%[[N]], %[[POSITION]]]
// CHECK-NEXT:     arith.addf %[[SUM]], %[[TAP]]
// CHECK:        } else {
// CHECK-NEXT:     scf.yield %[[SUM]]
func.func @adaptive(%x: tensor<2x8xf32>) -> tensor<2x3xf32> {
  %y = pooling.avg %x axes [1] adaptive<size = [3]> : tensor<2x8xf32> -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// CHECK-LABEL: func @dynamic_adaptive
// CHECK:      %[[STARTS:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<3xi64>)
// CHECK:      %[[LENGTHS:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<3xi64>)
// CHECK:      linalg.generic {{.*}} ins(%[[STARTS]], %[[LENGTHS]], %{{.*}} : {{.*}}, tensor<?xf32>)
func.func @dynamic_adaptive(%x: tensor<2x?xf32>) -> tensor<2x3xf32> {
  %y = pooling.max %x axes [1] adaptive<size = [3]> : tensor<2x?xf32> -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// CHECK-LABEL: func @large_table
// CHECK-NOT:  arith.constant dense
// CHECK:      linalg.generic {{.*}} outs(%{{.*}} : tensor<5000xi32>)
func.func @large_table(%x: tensor<7001xf32>) -> tensor<5000xf32> {
  %y = pooling.max %x axes [0] adaptive<size = [5000]>
      : tensor<7001xf32> -> tensor<5000xf32>
  return %y : tensor<5000xf32>
}

// The starts vary only where the samples do, and pinned windows have one length.
// CHECK-LABEL: func @fractional
// CHECK:      %[[STARTS:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<8x4xi32>)
// CHECK:        cf.assert %{{.*}}, "pooling.max: a sample is not in [0, 1)"
// CHECK:      %[[LENGTHS:.*]] = arith.constant dense<2> : tensor<4xi32>
// CHECK:      linalg.generic
// CHECK-SAME:   (d0, d1, d2, d3) -> (d1, d2)
// CHECK-SAME:   ins(%[[STARTS]], %[[LENGTHS]],
func.func @fractional(%x: tensor<2x8x9xf32>, %u: tensor<1x8x1xf32>) -> tensor<2x8x4xf32> {
  %y = pooling.max %x, %u axes [2] fractional<size = [4], kernel = [2]>
      : tensor<2x8x9xf32>, tensor<1x8x1xf32> -> tensor<2x8x4xf32>
  return %y : tensor<2x8x4xf32>
}

// The tables list the outputs whose windows hold each input position.
// CHECK-LABEL: func @select_grad
// CHECK:      arith.constant dense<[0, 0, 0, 1, 1]>
// CHECK-NEXT: arith.constant dense<[1, 1, 2, 1, 1]>
// CHECK:      %[[DY:.*]] = tensor.extract %arg0[%[[OUTPUT:.*]]]
// CHECK-NEXT: %[[INDEX:.*]] = tensor.extract %arg2[%[[OUTPUT]]]
// CHECK-NEXT: %[[LOW_HALF:.*]] = arith.trunci %[[INDEX]] : i64 to i32
// CHECK:      %[[IS_OWN:.*]] = arith.cmpi eq, %[[LOW_HALF]],
// CHECK-NEXT: arith.select %[[IS_OWN]], %[[DY]],
func.func @select_grad(%dy: tensor<2xf32>, %x: tensor<5xf32>, %i: tensor<2xi64>) -> tensor<5xf32> {
  %dx = pooling.select_grad %dy, %x, %i axes [0] sliding<kernel = [3], stride = [2]>
      indices<[0]> : tensor<2xf32>, tensor<5xf32>, tensor<2xi64> -> tensor<5xf32>
  return %dx : tensor<5xf32>
}

// No sample moves a window far, so this gathers from 4 of the 50 outputs.
// CHECK-LABEL: func @fractional_grad
// CHECK:      linalg.generic {{.*}} : tensor<71xi32>, tensor<71xi32>, tensor<4xf32>)
func.func @fractional_grad(%dy: tensor<50xf32>, %x: tensor<71xf32>, %i: tensor<50xi64>) -> tensor<71xf32> {
  %dx = pooling.select_grad %dy, %x, %i axes [0] fractional<size = [50], kernel = [2]>
      indices<[0]> : tensor<50xf32>, tensor<71xf32>, tensor<50xi64> -> tensor<71xf32>
  return %dx : tensor<71xf32>
}

// CHECK-LABEL: func @avg_grad
// CHECK:      %[[COUNTS:.*]] = arith.constant dense<[2.0{{.*}}, 3.0{{.*}}, 2.0{{.*}}]>
// CHECK:      %[[DY:.*]] = tensor.extract %arg0[%[[OUTPUT:.*]]]
// CHECK-NEXT: %[[COUNT:.*]] = tensor.extract %[[COUNTS]][%[[OUTPUT]]]
// CHECK-NEXT: arith.divf %[[DY]], %[[COUNT]]
func.func @avg_grad(%dy: tensor<3xf32>, %x: tensor<5xf32>) -> tensor<5xf32> {
  %dx = pooling.avg_grad %dy, %x axes [0] sliding<kernel = [3], stride = [2], low = [1], high = [1]>
      : tensor<3xf32>, tensor<5xf32> -> tensor<5xf32>
  return %dx : tensor<5xf32>
}

// At stride 1 it needs no tables: it is a sliding sum with mirrored pads.
// CHECK-LABEL: func @mirrored_grad
// CHECK:      arith.divf
// CHECK:      tensor.pad %{{.*}} low[1] high[3]
// CHECK-NOT:  tensor.extract
func.func @mirrored_grad(%dy: tensor<5xf32>, %x: tensor<6xf32>) -> tensor<6xf32> {
  %dx = pooling.avg_grad %dy, %x axes [0] sliding<kernel = [4], low = [2]>
      : tensor<5xf32>, tensor<6xf32> -> tensor<6xf32>
  return %dx : tensor<6xf32>
}

// A dilated window spans positions that are not its taps.
// CHECK-LABEL: func @dilated_grad
// CHECK:      arith.remui
// CHECK:      arith.select
// CHECK:      linalg.generic
// CHECK:      arith.divf
func.func @dilated_grad(%dy: tensor<2xf32>, %x: tensor<6xf32>) -> tensor<6xf32> {
  %dx = pooling.avg_grad %dy, %x axes [0] sliding<kernel = [2], stride = [3], dilation = [2]>
      : tensor<2xf32>, tensor<6xf32> -> tensor<6xf32>
  return %dx : tensor<6xf32>
}

// CHECK-LABEL: func @global_lp_grad
// CHECK:      arith.constant dense<0> : tensor<6xi32>
// CHECK-NEXT: arith.constant dense<1> : tensor<6xi32>
// CHECK-NOT:  math.powf
func.func @global_lp_grad(%dy: tensor<1xf32>, %x: tensor<6xf32>, %y: tensor<1xf32>) -> tensor<6xf32> {
  %dx = pooling.lp_grad %dy, %x, %y axes [0] global p 2.0
      : tensor<1xf32>, tensor<6xf32>, tensor<1xf32> -> tensor<6xf32>
  return %dx : tensor<6xf32>
}

// CHECK-LABEL: func @unpool
// CHECK:      %[[WINNERS:.*]] = memref.alloc() : memref<2x6xi32>
// CHECK:      linalg.fill ins(%c-1_i32 : i32) outs(%[[WINNERS]]
// CHECK:      cf.assert %[[IN_RANGE:.*]], "pooling.unpool: an index is out of range"
// CHECK-NEXT: scf.if %[[IN_RANGE]]
// CHECK:        memref.atomic_rmw maxs %{{.*}}, %[[WINNERS]]
// CHECK:      %[[VALUES:.*]] = tensor.collapse_shape %arg0
// CHECK:      tensor.extract %[[VALUES]]
func.func @unpool(%y: tensor<2x3xf32>, %i: tensor<2x3xi64>) -> tensor<2x6xf32> {
  %x = pooling.unpool %y, %i axes [1] indices<[1]>
      : tensor<2x3xf32>, tensor<2x3xi64> -> tensor<2x6xf32>
  return %x : tensor<2x6xf32>
}
