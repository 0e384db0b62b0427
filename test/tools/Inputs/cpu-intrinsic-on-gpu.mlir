gpu.module @kernels {
  llvm.func @f() {
    llvm.call_intrinsic "llvm.x86.sse2.pause"() : () -> ()
    llvm.return
  }
}
