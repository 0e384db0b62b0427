!x = tensor<2x6xf32>
!y = tensor<2x3xf32>
!i = tensor<2x3xi64>
!q = tensor<2x6xui8>
!r = tensor<2x3xi8>

func.func @main(%x: !x, %q: !q, %u: tensor<1x1xf32>) -> (
    !y, !y, !y, tensor<2x4xf32>, tensor<1x1xf32>, tensor<1x1xi32>, !y, !y, !y, !y, !y, tensor<2x3xui32>,
    !y, !y, !y, !y, !y, !y, !y, !y,
    !r, !r, !r, !r, !r, !r,
    tensor<2x?xf32>, !y, !x, !x, !x) {
  // Windows.
  %same_end = pooling.max %x axes [1] sliding<kernel = [3], stride = [2], padding = same_end> : !x -> !y
  %same_begin = pooling.min %x axes [1] sliding<kernel = [3], stride = [2], padding = same_begin> : !x -> !y
  %drop = pooling.max %x axes [1]
      sliding<kernel = [2], stride = [3], dilation = [2], low = [1], high = [3], padding = explicit, rounding = ceil_drop> : !x -> !y
  %ceil = pooling.max %x axes [1] sliding<kernel = [2], stride = [2], low = [1], rounding = ceil> nan<propagate>
      : !x -> tensor<2x4xf32>
  %global:2 = pooling.max %x axes [0, 1] global indices<[1, 0]> : !x -> tensor<1x1xf32>, tensor<1x1xi32>
  %adaptive, %i = pooling.max %x axes [1] adaptive<size = [3]> abs indices<[1]> : !x -> !y, !i
  %pinned = pooling.max %x, %u axes [1] fractional<size = [3], kernel = [2], placement = pinned> : !x, tensor<1x1xf32> -> !y
  %free = pooling.min %x, %u axes [1] fractional<size = [3], kernel = [3], placement = free> : !x, tensor<1x1xf32> -> !y
  %disjoint = pooling.max %x, %u axes [1] fractional<size = [3], placement = disjoint> : !x, tensor<1x1xf32> -> !y
  %min:2 = pooling.min %x axes [1] sliding<kernel = [4], rounding = floor> abs nan<ignore> indices<window> clamp<min = 2.0, max = 6.0>
      : !x -> !y, tensor<2x3xui32>

  // Sums and their divisors.
  %valid = pooling.avg %x axes [1] sliding<kernel = [2], stride = [2], low = [1]> divisor<valid> acc_type f64 : !x -> !y
  %padded = pooling.avg %x axes [1] sliding<kernel = [2], stride = [2], low = [1]> divisor<padded> clamp<min = 0.0> : !x -> !y
  %mirrored = pooling.avg %x axes [1] sliding<kernel = [2], stride = [3], low = [1], high = [1]> divisor<mirrored> : !x -> !y
  %kernel = pooling.avg %x axes [1] sliding<kernel = [4], stride = [2], high = [1], rounding = ceil> divisor<kernel> : !x -> !y
  %counted = pooling.avg %x axes [1] sliding<kernel = [4], stride = [2], low = [2]> divisor<counted, low = [0], high = [1]> : !x -> !y
  %sum = pooling.sum %x axes [1] sliding<kernel = [4]> acc_type f64 clamp<max = 10.0> : !x -> !y
  %l1 = pooling.lp %x axes [1] sliding<kernel = [4]> p 1.0 abs divisor<constant, value = 8> scaled : !x -> !y
  %l2 = pooling.lp %x axes [1] sliding<kernel = [2], stride = [2]> p 2.0 acc_type f64 clamp<max = 9.0> : !x -> !y

  // Integers.
  %half_even = pooling.avg %q axes [1] sliding<kernel = [4]>
      rescale<scale = 0.5, input_zero_point = 128, output_zero_point = -3, rounding = half_even, division = exact> : !q -> !r
  %half_away = pooling.avg %q axes [1] sliding<kernel = [4]>
      rescale<output_zero_point = -100, rounding = half_away, division = reciprocal, round_last = true> : !q -> !r
  %half_up = pooling.avg %q axes [1] sliding<kernel = [4]> rescale<input_zero_point = 100, rounding = half_up, division = fixed24> : !q -> !r
  %floor = pooling.max %q axes [1] sliding<kernel = [4]> rescale<scale = 0.25, rounding = floor> : !q -> !r
  %trunc = pooling.sum %q axes [1] sliding<kernel = [4]> rescale<scale = 0.125, input_zero_point = 99, rounding = trunc> : !q -> !r
  %bias_trunc = pooling.avg %q axes [1] sliding<kernel = [4]> rescale<input_zero_point = 90, rounding = bias_trunc, division = fixed30> : !q -> !r

  // Inverses.
  %seven = arith.constant 7 : index
  %unpool = pooling.unpool %adaptive, %i sizes [%seven] axes [1] indices<[1]> : !y, !i -> tensor<2x?xf32>
  %unpool_grad = pooling.unpool_grad %x, %i axes [1] indices<[1]> : !x, !i -> !y
  %select_grad = pooling.select_grad %sum, %x, %i axes [1] adaptive<size = [3]> indices<[1]> abs : !y, !x, !i -> !x
  %avg_grad = pooling.avg_grad %sum, %x axes [1] sliding<kernel = [2], stride = [2], low = [1]> divisor<padded> : !y, !x -> !x
  %lp_grad = pooling.lp_grad %sum, %x, %l1 axes [1] sliding<kernel = [4]> p 1.0 abs divisor<constant, value = 8> scaled : !y, !x, !y -> !x

  return %same_end, %same_begin, %drop, %ceil, %global#0, %global#1, %adaptive, %pinned, %free, %disjoint, %min#0, %min#1,
      %valid, %padded, %mirrored, %kernel, %counted, %sum, %l1, %l2,
      %half_even, %half_away, %half_up, %floor, %trunc, %bias_trunc,
      %unpool, %unpool_grad, %select_grad, %avg_grad, %lp_grad
      : !y, !y, !y, tensor<2x4xf32>, tensor<1x1xf32>, tensor<1x1xi32>, !y, !y, !y, !y, !y, tensor<2x3xui32>,
        !y, !y, !y, !y, !y, !y, !y, !y,
        !r, !r, !r, !r, !r, !r,
        tensor<2x?xf32>, !y, !x, !x, !x
}
