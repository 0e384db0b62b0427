//===- Prologue.cpp - From loaded elements to taps ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Prologue.h"

#include "BodyVectorizer.h"

using namespace mlir;
using namespace mlir::pooling;

Value pooling::buildPrologue(const TileContext &context,
                             ArrayRef<Coordinate> position, int64_t lanes,
                             Mask mask, Value loaded) {
  const Pool &pool = context.pool;
  linalg::GenericOp op = pool.prologue;
  if (!op)
    return loaded;
  BodyVectorizer body(context, op, position, lanes);
  body.mask = mask;
  for (OpOperand &operand : op->getOpOperands())
    if (skipCasts(operand.get()) == pool.source &&
        op.getMatchingIndexingMap(&operand).isIdentity())
      body.bind(op.getMatchingBlockArgument(&operand), loaded);
  return body.computeLanes(op.getBody()->getTerminator()->getOperand(0));
}
