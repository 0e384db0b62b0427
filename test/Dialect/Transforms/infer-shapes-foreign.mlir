// RUN: pooling-opt %s -o %t.before
// RUN: pooling-opt %s --pooling-infer-shapes -o %t.after
// RUN: not diff -U0 %t.before %t.after | FileCheck %s --implicit-check-not='{{^[-+] }}'

// Only the pool, the op that feeds it and the function's first result change.
// CHECK: - func.func @beside_a_pool({{.*}}) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>)
// CHECK: + func.func @beside_a_pool({{.*}}) -> (tensor<4xf32>, tensor<?xf32>, tensor<?xf32>)
// CHECK: - %{{.*}} = math.absf %cast : tensor<?xf32>
// CHECK: - %{{.*}} = pooling.max {{.*}} : tensor<?xf32> -> tensor<?xf32>
// CHECK: - return {{.*}} : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
// CHECK: + %{{.*}} = math.absf %arg0 : tensor<8xf32>
// CHECK: + %{{.*}} = pooling.max {{.*}} : tensor<8xf32> -> tensor<4xf32>
// CHECK: + return {{.*}} : tensor<4xf32>, tensor<?xf32>, tensor<?xf32>
func.func @beside_a_pool(%x: tensor<8xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %unused = arith.addi %c0, %c0 : index
  %any = tensor.cast %x : tensor<8xf32> to tensor<?xf32>
  %foreign = arith.negf %any : tensor<?xf32>
  %magnitudes = math.absf %any : tensor<?xf32>
  %y = pooling.max %magnitudes axes [0] sliding<kernel = [2], stride = [2]> : tensor<?xf32> -> tensor<?xf32>
  return %y, %foreign, %any : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// RUN: pooling-opt %s --pooling-infer-shapes=all-ops | FileCheck %s --check-prefix=ALL
// ALL: @without_a_pool({{.*}}) -> tensor<6xf32>
func.func @without_a_pool(%x: tensor<2x3xf32>) -> tensor<?xf32> {
  %any = tensor.cast %x : tensor<2x3xf32> to tensor<?x?xf32>
  %flat = tensor.collapse_shape %any [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  return %flat : tensor<?xf32>
}
