// The size is reified while the input is dynamic. Inlining into a caller that
// knows the size then evaluates the IR.
// RUN: pooling-opt %s --resolve-ranked-shaped-type-result-dims --inline --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=pooling.

!tensor = tensor<?x?xf32>

func.func private @sizes(%x: !tensor, %i: tensor<?x?xi64>, %n: index) -> tensor<10xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %floor = pooling.max %x axes [1] sliding<kernel = [2], stride = [4], dilation = [2]>
      : !tensor -> !tensor
  %ceil = pooling.avg %x axes [1] sliding<kernel = [2], stride = [5], rounding = ceil>
      : !tensor -> !tensor
  %drop = pooling.sum %x axes [1] sliding<kernel = [2], stride = [5], rounding = ceil_drop>
      : !tensor -> !tensor
  %same:2 = pooling.min %x axes [1] sliding<kernel = [9], stride = [3], padding = same_begin> indices<[1]>
      : !tensor -> !tensor, tensor<?x?xi64>
  %adaptive = pooling.lp %x axes [1] adaptive<size = [17]> p 2.0 : !tensor -> !tensor
  %global = pooling.max %x axes [1] global : !tensor -> !tensor
  %grad = pooling.avg_grad %global, %x axes [1] global : !tensor, !tensor -> !tensor
  %unpool = pooling.unpool %x, %i sizes [%n] axes [1] indices<[1]>
      : !tensor, tensor<?x?xi64> -> !tensor
  %gathered = pooling.unpool_grad %unpool, %i axes [1] indices<[1]>
      : !tensor, tensor<?x?xi64> -> !tensor
  %0 = tensor.dim %floor, %c0 : !tensor
  %1 = tensor.dim %floor, %c1 : !tensor
  %2 = tensor.dim %ceil, %c1 : !tensor
  %3 = tensor.dim %drop, %c1 : !tensor
  %4 = tensor.dim %same#1, %c1 : tensor<?x?xi64>
  %5 = tensor.dim %adaptive, %c1 : !tensor
  %6 = tensor.dim %global, %c1 : !tensor
  %7 = tensor.dim %grad, %c1 : !tensor
  %8 = tensor.dim %unpool, %c1 : !tensor
  %9 = tensor.dim %gathered, %c1 : !tensor
  %sizes = tensor.from_elements %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : tensor<10xindex>
  return %sizes : tensor<10xindex>
}

// CHECK-LABEL: @ten_inputs
// CHECK-NEXT: dense<[6, 2, 3, 2, 4, 17, 1, 10, 21, 10]>
func.func @ten_inputs(%x: tensor<6x10xf32>, %i: tensor<6x10xi64>) -> tensor<10xindex> {
  %0 = tensor.cast %x : tensor<6x10xf32> to !tensor
  %1 = tensor.cast %i : tensor<6x10xi64> to tensor<?x?xi64>
  %n = arith.constant 21 : index
  %sizes = call @sizes(%0, %1, %n) : (!tensor, tensor<?x?xi64>, index) -> tensor<10xindex>
  return %sizes : tensor<10xindex>
}
