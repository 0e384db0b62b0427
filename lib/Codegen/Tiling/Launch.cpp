//===- Launch.cpp - Parts of a CUDA kernel --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Launch.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::pooling;

gpu::LaunchOp pooling::enterLaunch(ImplicitLocOpBuilder &b,
                                   const Index &numBlocks, int64_t blockSize) {
  Value one = Index(1).getValue(b), blocks = numBlocks.getValue(b);
  auto launch = gpu::LaunchOp::create(b, blocks, one, one,
                                      Index(blockSize).getValue(b), one, one);
  b.setInsertionPointToStart(&launch.getBody().front());
  b.setInsertionPoint(gpu::TerminatorOp::create(b));
  return launch;
}

Buffer pooling::addSharedBuffer(ImplicitLocOpBuilder &b, gpu::LaunchOp launch,
                                Type element, ArrayRef<int64_t> shape) {
  auto type = MemRefType::get(
      shape, element, AffineMap(),
      b.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup));
  return {b, launch.addWorkgroupAttribution(type, b.getLoc()),
          SmallVector<Index>(shape)};
}

SmallVector<Index> pooling::delinearize(ImplicitLocOpBuilder &b, Index number,
                                        ArrayRef<Index> sizes) {
  SmallVector<Index> coordinates(sizes.size());
  size_t first = 0;
  while (first + 1 < sizes.size() && sizes[first].is(1))
    ++first;
  for (size_t dim = sizes.size() - 1; dim > first; --dim) {
    if (sizes[dim].is(1))
      continue;
    // Unsigned ops spare the sign tests that an affine `mod` would need.
    Value lhs = number.getValue(b), rhs = sizes[dim].getValue(b);
    number = Index(b, b.createOrFold<arith::DivUIOp>(lhs, rhs));
    coordinates[dim] = Index(b, b.createOrFold<arith::RemUIOp>(lhs, rhs));
  }
  if (!sizes[first].is(1))
    coordinates[first] = number;
  return coordinates;
}
