// RUN: pooling-opt %s --split-input-file --pooling-apply-calling-convention \
// RUN:   --pooling-emit-module-table=symbol=table --verify-diagnostics | FileCheck %s

// The kernel gives up its name, which libm uses too.
// CHECK:       func.func private @pow.kernel
// CHECK:       llvm.mlir.global private constant @pow.name("pow\00")
// CHECK:       llvm.mlir.global private constant @pow.inputs.0()
// CHECK:         llvm.mlir.constant(-1 : i64)
// CHECK:         llvm.mlir.constant(5 : i64)
// POOLING_U8, and the rank.
// CHECK:       llvm.mlir.global private constant @pow.inputs()
// CHECK:         llvm.mlir.constant(8 : i32)
// CHECK:         llvm.mlir.constant(2 : i32)
// CHECK:       llvm.func @pow.shapes_entry
// CHECK:       llvm.func @pow.run_entry
// CHECK:         call @pow.shapes
// CHECK:         llvm.cond_br
// CHECK:         call @pow.kernel
// CHECK:       llvm.mlir.global external constant @table()
func.func @pow(%x: memref<?x5xi8>) attributes {pooling.signature = (tensor<?x5xui8>) -> ()} {
  return
}

// -----

// A variant has no entry of its own.
// CHECK-NOT:   @small.name
// CHECK:       llvm.func @any.run_entry
// CHECK:         call @small.shapes
// CHECK:         call @small.kernel
// CHECK:         call @any.shapes
// CHECK:         call @any.kernel
// CHECK-NOT:   @small.name
func.func @any(%x: memref<?xi8>)
    attributes {pooling.signature = (tensor<?xi8>) -> (), pooling.variants = [@small]} {
  return
}
func.func @small(%x: memref<3xi8>) attributes {pooling.signature = (tensor<?xi8>) -> ()} {
  return
}

// -----

// expected-error@+1 {{expected the variant @other to be a kernel with the same signature}}
func.func @any(%x: memref<?xi8>)
    attributes {pooling.signature = (tensor<?xi8>) -> (), pooling.variants = [@other]} {
  return
}
func.func @other(%x: memref<3xi8>) attributes {pooling.signature = (tensor<3xi8>) -> ()} {
  return
}

// -----

// expected-error@+1 {{the module has no public function to compile}}
module {
}

// -----

// expected-error@+1 {{the module table needs the name @table}}
memref.global "private" constant @table : memref<i32> = dense<1>
func.func @f() {
  return
}

// -----

// expected-error@+1 {{expected the kernel of a '(tensor<2xf32>) -> ()'}}
func.func @edited(%x: memref<2xf64>, %workspace: memref<?xi8>, %context: !llvm.ptr) -> i32
    attributes {pooling.signature = (tensor<2xf32>) -> (), pooling.shapes = @edited} {
  %success = arith.constant 0 : i32
  return %success : i32
}

// -----

// expected-error@+1 {{expected a shape function for '() -> ()'}}
func.func @alone(%workspace: memref<?xi8>, %context: !llvm.ptr) -> i32
    attributes {pooling.signature = () -> (), pooling.shapes = @missing} {
  %success = arith.constant 0 : i32
  return %success : i32
}
