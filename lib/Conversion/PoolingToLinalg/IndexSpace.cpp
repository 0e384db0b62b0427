//===- IndexSpace.cpp - How indices number positions ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "IndexSpace.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::pooling;

IndexSpace::IndexSpace(ArrayRef<int64_t> dims, ArrayRef<Index> shape)
    : dims(dims), strides(shape.size()), size(1) {
  for (int64_t dim : llvm::reverse(dims)) {
    strides[dim] = size;
    size = size * shape[dim];
  }
}

IndexSpace::Entry IndexSpace::read(GenericBuilder &b, Value indices,
                                   Type type) const {
  bool isUnsigned = getElementTypeOrSelf(indices).isUnsignedInteger();
  Value index = b.convert(b.read(indices), b.getI64Type(), isUnsigned);
  Value isInRange = b.compare(arith::CmpIPredicate::ult, index,
                              b.capture(size, b.getI64Type()));
  return {b.convert(index, type), isInRange};
}

Value IndexSpace::linearize(GenericBuilder &b, Type type,
                            function_ref<Value(int64_t)> getCoordinate) const {
  Value number = b.constant(type, 0);
  for (int64_t dim : dims) {
    Value coordinate = getCoordinate(dim);
    number = b.add(number, b.mul(coordinate, b.capture(strides[dim], type)));
  }
  return number;
}

SmallVector<Value> IndexSpace::delinearize(GenericBuilder &b,
                                           Value index) const {
  SmallVector<Value> position = b.parallelLoops();
  for (int64_t dim : dims) {
    Value stride = b.capture(strides[dim], index.getType());
    position[dim] = b.createOrFold<arith::DivUIOp>(index, stride);
    index = b.createOrFold<arith::RemUIOp>(index, stride);
  }
  return position;
}
