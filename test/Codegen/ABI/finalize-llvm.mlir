// RUN: pooling-opt %s --split-input-file --pooling-finalize-llvm --verify-diagnostics | FileCheck %s

// A masked load may start outside its buffer.
// CHECK-LABEL: llvm.func internal @addresses
// CHECK-NEXT:    llvm.getelementptr inbounds
// CHECK-NEXT:    llvm.getelementptr %
llvm.func @addresses(%base: !llvm.ptr, %mask: vector<4xi1>) {
  %plain = llvm.getelementptr %base[4] : (!llvm.ptr) -> !llvm.ptr, f32
  %masked = llvm.getelementptr %base[-1] : (!llvm.ptr) -> !llvm.ptr, f32
  %value = llvm.intr.masked.load %masked, %mask {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  llvm.store %value, %plain : vector<4xf32>, !llvm.ptr
  llvm.return
}

// CHECK:      llvm.func internal @".llvm.kernel"
// CHECK-NEXT:   llvm.call @".llvm.kernel"
llvm.func @llvm.kernel() {
  llvm.call @llvm.kernel() : () -> ()
  llvm.return
}

// -----

llvm.func @unconverted(%x: f32) -> f32 {
  // expected-error@+1 {{'math.erf' op cannot be compiled for this target}}
  %y = math.erf %x : f32
  llvm.return %y : f32
}
