//===- Epilogue.cpp - Finish and store outputs ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Epilogue.h"

#include "BodyVectorizer.h"

using namespace mlir;
using namespace mlir::pooling;

void pooling::buildEpilogue(const TileContext &context,
                            ArrayRef<Coordinate> output, int64_t lanes,
                            const Index &numStored, Mask mask,
                            ValueRange reduced) {
  const Pool &pool = context.pool;
  linalg::GenericOp producer = pool.reduction;

  // The epilogue's loops are the dimensions of the reduction's results.
  SmallVector<Coordinate> position = pool.toResultDims(output, Coordinate());

  int64_t distance = lanes > 1 ? context.schedule.getPrefetch() : 0;
  SmallVector<Value> values(reduced);
  for (linalg::GenericOp op : pool.epilogue) {
    BodyVectorizer body(context, op, position, lanes);
    body.mask = mask;
    body.prefetchDistance = distance;
    for (OpOperand &operand : op->getOpOperands()) {
      auto result = dyn_cast<OpResult>(skipCasts(operand.get()));
      if (result && result.getOwner() == producer)
        body.bind(op.getMatchingBlockArgument(&operand),
                  values[result.getResultNumber()]);
    }
    values.clear();
    for (Value yielded : op.getBody()->getTerminator()->getOperands())
      values.push_back(body.computeLanes(yielded));
    producer = op;
  }
  for (auto [result, value] : llvm::zip_equal(context.results, values)) {
    Index offset = result.getLaneOffset(position);
    if (distance && !context.hasStagedResults)
      result.prefetch(offset + distance, lanes);
    result.store(value, offset, numStored);
  }
}
