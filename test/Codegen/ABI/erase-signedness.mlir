// RUN: pooling-opt %s --split-input-file --pooling-erase-signedness --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @unsigned(%{{.*}}: tensor<?xi8>) -> (tensor<?xi8>, tensor<2xi8>)
// CHECK-SAME:    pooling.signature = (tensor<?xui8>) -> (tensor<?xui8>, tensor<2xui8>)
// CHECK:         arith.constant dense<[1, -1]> : tensor<2xi8>
// CHECK-NOT:     unrealized_conversion_cast
// CHECK:         arith.maxui
// CHECK-NOT:     unrealized_conversion_cast
func.func @unsigned(%x: tensor<?xui8>) -> (tensor<?xui8>, tensor<2xui8>) {
  %table = arith.constant dense<[1, 255]> : tensor<2xui8>
  %y = linalg.map ins(%x : tensor<?xui8>) outs(%x : tensor<?xui8>) (%in: ui8, %out: ui8) {
    %bits = builtin.unrealized_conversion_cast %in : ui8 to i8
    %floor = arith.constant 7 : i8
    %max = arith.maxui %bits, %floor : i8
    %result = builtin.unrealized_conversion_cast %max : i8 to ui8
    linalg.yield %result : ui8
  }
  return %y, %table : tensor<?xui8>, tensor<2xui8>
}

// -----

// A second run keeps the signature of the first.
// CHECK-LABEL: func.func @recorded
// CHECK-SAME:    pooling.signature = (tensor<2xui16>) -> ()
func.func @recorded(%x: tensor<2xi16>) attributes {pooling.signature = (tensor<2xui16>) -> ()} {
  return
}

// -----

// expected-error@+1 {{argument 1 of @scalar must be a dense ranked tensor of f64, f32, f16, bf16 or 8- to 64-bit integers, but is 'f32'}}
func.func @scalar(%x: tensor<2xf32>, %scale: f32) {
  return
}

// -----

// expected-error-re@+1 {{result 0 of @mask must be {{.*}}, but is 'tensor<2xi1>'}}
func.func @mask() -> tensor<2xi1> {
  %mask = arith.constant dense<true> : tensor<2xi1>
  return %mask : tensor<2xi1>
}

// -----

// expected-error@+1 {{a public function's name must be a C string}}
func.func @"a\00b"() {
  return
}
