// RUN: pooling-opt %s --convert-pooling-to-linalg --canonicalize --pooling-attach-target=vector-bits=256 \
// RUN:   --pooling-add-variants --pooling-add-variants | FileCheck %s
// RUN: pooling-opt %s --convert-pooling-to-linalg --pooling-attach-target=target=cuda \
// RUN:   --pooling-add-variants | FileCheck %s --check-prefix=GPU

// GPU-NOT: .variant(

// CHECK-LABEL: func.func @channels(
// CHECK-SAME:    pooling.variants = [@channels.variant, @{{.*}}]
// CHECK:       func.func @channels.variant(%{{.*}}: tensor<?x?x3xf32>)
// CHECK-SAME:    pooling.signature = (tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
// CHECK:         linalg.generic {{.*}} outs(%{{.*}} : tensor<?x?x3xf32>)
// CHECK:       func.func @{{.*}}: tensor<?x?x1xf32>)
// CHECK:       func.func @{{.*}}: tensor<?x?x4xf32>)
// CHECK:       func.func @{{.*}}: tensor<?x?x2xf32>)
func.func @channels(%x: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %y = pooling.max %x axes [1] sliding<kernel = [3]> : tensor<?x?x?xf32> -> tensor<?x?x?xf32>
  return %y : tensor<?x?x?xf32>
}

// CHECK-LABEL: func.func @planes.variant(
// CHECK:         %[[MOST:.*]] = arith.constant 9 : index
// CHECK:         %[[FITS:.*]] = arith.cmpi sle, %{{.*}}, %[[MOST]]
// CHECK:         cf.assert %[[FITS]]
// CHECK:         pooling.short_row = 4
// CHECK:         pooling.short_row = 16
func.func @planes(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = pooling.max %x axes [1] sliding<kernel = [2], stride = [2]> : tensor<?x?xf32> -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// CHECK-LABEL: func.func @adaptive.variant(
// CHECK:         %[[FITS:.*]] = arith.cmpi sle, %[[RANGE:.*]], %c3
// CHECK:         cf.assert %[[FITS]]
// CHECK:         %[[WINDOW:.*]] = tensor.empty() : tensor<3xf32>
// CHECK:         linalg.generic {{.*}} %[[WINDOW]]
// CHECK:           arith.minui %{{.*}}, %[[RANGE]]
func.func @adaptive(%x: tensor<?xf32>) -> tensor<100xf32> {
  %y = pooling.max %x axes [0] adaptive<size = [100]> : tensor<?xf32> -> tensor<100xf32>
  return %y : tensor<100xf32>
}

// CHECK-LABEL: func.func @static_rows(
// CHECK-NOT:     .variant{{[^s]}}
func.func @static_rows(%x: tensor<?x8xf32>) -> tensor<?x6xf32> {
  %y = pooling.max %x axes [1] sliding<kernel = [3]> : tensor<?x8xf32> -> tensor<?x6xf32>
  return %y : tensor<?x6xf32>
}
func.func @declines(%x: tensor<?x?xf32>) -> tensor<?x?xf32> attributes {pooling.variants = []} {
  %y = pooling.max %x axes [1] sliding<kernel = [3]> : tensor<?x?xf32> -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
