// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{time} = pooling-run %s --benchmark --num-threads=1

// The sizes come from the signature, from a type or from a value.
// RUN: %{time} --function=argmax --output y.npy --output i.npy | FileCheck %s -DBYTES=80
// RUN: %{time} --function=dynamic --input 'tensor<100xbf16>' | FileCheck %s -DBYTES=202
// RUN: %{time} --function=unpool --input 'tensor<4xf32>' --input i.npy | FileCheck %s -DBYTES=80
// CHECK-NOT:  {{.}}
// CHECK:      time: {{[0-9]+\.[0-9]+}} us (median of {{[0-9]+}} calls; fastest {{[0-9]+\.[0-9]+}} us)
// CHECK-NEXT: bandwidth: {{[0-9]+\.[0-9]+}} GB/s ([[BYTES]] bytes of inputs and outputs)
// CHECK-NOT:  {{.}}

// Random floats fill [0, 1), and do not round up to 1.
// RUN: %{time} --function=dynamic --input 'tensor<10000xbf16>' --output most.npy
// RUN: pooling-run %s --function=dynamic --input most.npy | FileCheck %s --check-prefix=MOST
// MOST: dense<9.96{{[0-9]*}}e-01>

// DEFINE: %{refuse} = not %{time} 2>> errors
// RUN: %{refuse} --function=dynamic
// RUN: %{refuse} --function=dynamic --input 'tensor<?xbf16>'
// RUN: %{refuse} --function=dynamic --input 'tensor<4xf32>'
// RUN: %{refuse} --function=argmax --input y.npy --input y.npy
// RUN: %{refuse} --function=unpool
// RUN: %{refuse} --function=unpool --input y.npy --input 'tensor<4xi64>'
// RUN: not pooling-run %s --function=argmax --input 'tensor<8xf32>' 2>> errors
// RUN: FileCheck %s --check-prefix=ERROR < errors
// ERROR:      input 0 is a tensor<?xbf16>; give its sizes with --input 'tensor<...>'
// ERROR-NEXT: 'tensor<?xbf16>': expected static sizes
// ERROR-NEXT: input 0 must be a tensor<?xbf16>, but is a tensor<4xf32>
// ERROR-NEXT: @argmax takes the inputs (tensor<8xf32>), but was given 2
// ERROR-NEXT: input 1 is a tensor<4xi64>, which may hold indices; pass valid ones with --input FILE.npy
// ERROR-NEXT: out of range{{.*}}; in place of random values, pass valid ones with --input FILE.npy
// ERROR-NEXT: 'tensor<8xf32>' has no values, which only --benchmark allows

func.func @dynamic(%x: tensor<?xbf16>) -> tensor<1xbf16> {
  %y = pooling.max %x axes [0] global : tensor<?xbf16> -> tensor<1xbf16>
  return %y : tensor<1xbf16>
}

func.func @argmax(%x: tensor<8xf32>) -> (tensor<4xf32>, tensor<4xi64>) {
  %y, %i = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> indices<[0]>
      : tensor<8xf32> -> tensor<4xf32>, tensor<4xi64>
  return %y, %i : tensor<4xf32>, tensor<4xi64>
}

func.func @unpool(%y: tensor<4xf32>, %i: tensor<4xi64>) -> tensor<8xf32> {
  %x = pooling.unpool %y, %i axes [0] indices<[0]> : tensor<4xf32>, tensor<4xi64> -> tensor<8xf32>
  return %x : tensor<8xf32>
}
