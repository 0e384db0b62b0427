// Ops other than pools run on the device too.

// DEFINE: %{run} = pooling-run %s --target=cuda-emulator --input 'dense<[1, 2, 3]> : tensor<3xi32>'

// The host runs this loop, and launches its body.
// RUN: %{run} --function=loop | FileCheck %s --check-prefix=LOOP
// LOOP: dense<[8, 16, 24]>
func.func @loop(%x: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tensor.dim %x, %c0 : tensor<?xi32>
  %y = scf.for %i = %c0 to %size step %c1 iter_args(%old = %x) -> tensor<?xi32> {
    %new = arith.addi %old, %old : tensor<?xi32>
    scf.yield %new : tensor<?xi32>
  }
  return %y : tensor<?xi32>
}

// The host cannot see the element, so one thread does all that depends on it.
// RUN: %{run} --function=broadcast | FileCheck %s --check-prefix=BROADCAST
// BROADCAST: dense<2> : tensor<4xi32>
func.func @broadcast(%x: tensor<3xi32>) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %element = tensor.extract %x[%c1] : tensor<3xi32>
  %y = tensor.splat %element : tensor<4xi32>
  return %y : tensor<4xi32>
}

// The host computes this scalar, in a type that it has no instruction for.
// RUN: %{run} --function=size | FileCheck %s --check-prefix=SIZE
// SIZE: dense<3.000000e+00> : tensor<2xbf16>
func.func @size(%x: tensor<?xi32>) -> tensor<2xbf16> {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %x, %c0 : tensor<?xi32>
  %integer = arith.index_cast %size : index to i32
  %float = arith.sitofp %integer : i32 to bf16
  %y = tensor.splat %float : tensor<2xbf16>
  return %y : tensor<2xbf16>
}
