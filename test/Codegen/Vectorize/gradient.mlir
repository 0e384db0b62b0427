// The tables of a sliding gradient repeat, so its tiles read none, even for a
// dynamic size. That must survive upstream's clean-ups of the tables' formulas.

// RUN: pooling-opt %s --convert-pooling-to-linalg -o %t
// RUN: mlir-opt %t --canonicalize --cse -o %t.clean
// DEFINE: %{schedule} = sed '/"reduction"/s/ {$/ attrs = {pooling_codegen.schedule = #pooling_codegen.schedule<cpu, tile = [32], lanes = 8, unroll = 1>} {/'
// DEFINE: %{check} = pooling-opt --pooling-tile --pooling-vectorize-tiles | FileCheck %s --implicit-check-not='memref<?xi64>' --implicit-check-not=vector.gather
// RUN: %{schedule} %t | %{check}
// RUN: %{schedule} %t.clean | %{check}

// CHECK: vector.shuffle {{.*}} [0, 0, 1, 1, 2, 2, 3, 3]
func.func @repeating_tables(%dy: tensor<?xf32>, %x: tensor<?xf32>) -> tensor<?xf32> {
  %dx = pooling.avg_grad %dy, %x axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<?xf32>, tensor<?xf32> -> tensor<?xf32>
  return %dx : tensor<?xf32>
}
