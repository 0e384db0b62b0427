// The output of every stage is a source again, and gives the same results.
// DEFINE: %{stage} =
// DEFINE: %{check} = pooling-compile %s --emit=%{stage} | tee %t \
// DEFINE:   | pooling-run - --input 'dense<[[1, 250, 2, 0, 7]]> : tensor<1x5xui8>' | FileCheck %s \
// DEFINE:   && FileCheck %s --check-prefix=%{stage} < %t

// CHECK:      dense<{{\[}}[250, 7]]> : tensor<1x2xui8>
// CHECK-NEXT: dense<{{\[}}[1, 4]]> : tensor<1x2xi64>

// REDEFINE: %{stage} = canonical
// RUN: %{check}
// canonical: pooling.max {{.*}} -> tensor<1x?xui8>, tensor<1x?xi64>

// REDEFINE: %{stage} = linalg
// RUN: %{check}
// linalg-NOT: pooling_codegen
// linalg:     linalg.generic

// REDEFINE: %{stage} = scheduled
// RUN: %{check}
// scheduled: #pooling_codegen.schedule

// REDEFINE: %{stage} = affine
// RUN: %{check}
// affine: func.func @main(%{{.*}}: tensor
// affine: affine.for

// REDEFINE: %{stage} = kernel
// RUN: %{check}
// kernel: func.func @main(%{{.*}}: memref

// REDEFINE: %{stage} = outlined
// RUN: %{check}
// outlined: func.func private @main.task

// REDEFINE: %{stage} = llvm
// RUN: %{check}
// llvm: llvm.func internal @main.task

// RUN: not pooling-compile %t --emit=affine 2>&1 | FileCheck %s --check-prefix=BACKWARD
// BACKWARD: error: the source is already past the stage 'affine'

// RUN: not pooling-run %t --target=cuda-emulator 2>&1 | FileCheck %s --check-prefix=FOR-CPU
// FOR-CPU: error: the source was lowered for a CPU, not for the target 'cuda-emulator'
// RUN: pooling-compile %s --target=cuda-emulator --emit=llvm \
// RUN:   | not pooling-run - --input 'dense<1> : tensor<1x5xui8>' 2>&1 | FileCheck %s --check-prefix=FOR-GPU
// FOR-GPU: error: @main failed: the source was lowered for a GPU

func.func @main(%x: tensor<1x?xui8>) -> (tensor<?x?xui8>, tensor<?x?xi64>) {
  %y:2 = func.call @pool(%x) : (tensor<1x?xui8>) -> (tensor<?x?xui8>, tensor<?x?xi64>)
  return %y#0, %y#1 : tensor<?x?xui8>, tensor<?x?xi64>
}

func.func private @pool(%x: tensor<1x?xui8>) -> (tensor<?x?xui8>, tensor<?x?xi64>) {
  %y:2 = pooling.max %x axes [1] sliding<kernel = [3], stride = [2]> indices<[1]>
      : tensor<1x?xui8> -> tensor<?x?xui8>, tensor<?x?xi64>
  return %y#0, %y#1 : tensor<?x?xui8>, tensor<?x?xi64>
}
