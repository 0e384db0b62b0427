llvm.mlir.global @pooling_module(0 : i64) : i64
llvm.func @f() {
  llvm.call_intrinsic "llvm.nvvm.exit"() : () -> ()
  llvm.return
}
