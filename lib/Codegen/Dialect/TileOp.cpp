//===- TileOp.cpp - One tile of a pool ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Dialect/Codegen.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::pooling;

/// A box of tiles, whose last takes along what is less than a vector.
constexpr int64_t kMaxTileSize = (kMaxScheduleFactor + 1) * kMaxScheduleFactor;

/// Parses `[%i * 2, 0]`, as in `affine.load`.
static ParseResult
parsePosition(OpAsmParser &parser,
              SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands,
              AffineMapAttr &map) {
  NamedAttrList unused;
  return parser.parseAffineMapOfSSAIds(operands, map, "map", unused);
}

static void printPosition(OpAsmPrinter &printer, Operation *,
                          ValueRange operands, AffineMapAttr map) {
  printer << '[';
  printer.printAffineMapOfSSAIds(map, operands);
  printer << ']';
}

/// Parses `[0, 0 to 63, 16 to ? step 32]`.
static ParseResult parseRanges(OpAsmParser &parser, DenseI64ArrayAttr &firsts,
                               DenseI64ArrayAttr &lasts,
                               DenseI64ArrayAttr &steps) {
  SmallVector<int64_t> first, last, step;
  auto parseRange = [&]() -> ParseResult {
    if (parser.parseInteger(first.emplace_back()))
      return failure();
    last.push_back(first.back());
    step.push_back(1);
    if (failed(parser.parseOptionalKeyword("to")))
      return success();
    if (succeeded(parser.parseOptionalQuestion()))
      last.back() = ShapedType::kDynamic;
    else if (parser.parseInteger(last.back()))
      return failure();
    if (failed(parser.parseOptionalKeyword("step")))
      return success();
    return parser.parseInteger(step.back());
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseRange))
    return failure();
  Builder &builder = parser.getBuilder();
  firsts = builder.getDenseI64ArrayAttr(first);
  lasts = builder.getDenseI64ArrayAttr(last);
  steps = builder.getDenseI64ArrayAttr(step);
  return success();
}

static void printRanges(OpAsmPrinter &printer, Operation *,
                        ArrayRef<int64_t> firsts, ArrayRef<int64_t> lasts,
                        ArrayRef<int64_t> steps) {
  printer << '[';
  llvm::interleaveComma(llvm::zip_equal(firsts, lasts, steps), printer,
                        [&](auto range) {
                          auto [first, last, step] = range;
                          printer << first;
                          if (ShapedType::isDynamic(last))
                            printer << " to ?";
                          else if (last != first || step != 1)
                            printer << " to " << last;
                          if (step != 1)
                            printer << " step " << step;
                        });
  printer << ']';
}

#define GET_OP_CLASSES
#include "pooling/Codegen/Dialect/CodegenOps.cpp.inc"

static LogicalResult verifyPosition(TileOp op, StringRef name,
                                    AffineMapAttr map, ValueRange operands) {
  if (map ? map.getValue().getNumResults() == op.getSizes().size() &&
                map.getValue().getNumInputs() == operands.size()
          : operands.empty())
    return success();
  return op.emitOpError() << "needs " << op.getSizes().size()
                          << " coordinates in its " << name;
}

/// Checks that each of `buffers` can hold the tensor at its position.
static LogicalResult verifyBuffers(TileOp op, StringRef name,
                                   ValueRange buffers, ValueRange tensors) {
  if (tensors.empty() || buffers.size() != tensors.size())
    return op.emitOpError() << "has " << buffers.size() << " " << name
                            << " for " << tensors.size() << " tensors";
  for (auto [buffer, tensor] :
       llvm::zip_equal(buffers.getTypes(), tensors.getTypes()))
    if (getElementTypeOrSelf(buffer) != getElementTypeOrSelf(tensor) ||
        cast<ShapedType>(buffer).getRank() !=
            cast<ShapedType>(tensor).getRank())
      return op.emitOpError() << "cannot hold " << tensor << " in " << buffer;
  return success();
}

static LogicalResult verifyShifts(TileOp op) {
  SmallVector<Value> buffers = op.getBuffers();
  int64_t numCoordinates = 0;
  for (int64_t number : op.getShifted()) {
    if (number < 0 || number >= static_cast<int64_t>(buffers.size()))
      return op.emitOpError() << "has no buffer " << number << " to shift";
    numCoordinates += cast<ShapedType>(buffers[number].getType()).getRank();
  }
  AffineMap map = op.getShiftMap().value_or(AffineMap::get(op.getContext()));
  if (map.getNumResults() != numCoordinates ||
      map.getNumInputs() != op.getShifts().size())
    return op.emitOpError()
           << "needs " << numCoordinates << " coordinates in its shifts";
  return success();
}

LogicalResult TileOp::verify() {
  auto rank = static_cast<int64_t>(getSizes().size());
  if (failed(
          verifyPosition(*this, "origin", getOriginMapAttr(), getOrigin())) ||
      failed(verifyPosition(*this, "view's origin", getViewOriginMapAttr(),
                            getViewOrigin())) ||
      failed(verifyPosition(*this, "destinations' origin",
                            getDestinationOriginMapAttr(),
                            getDestinationOrigin())) ||
      failed(verifyBuffers(*this, "views", getViews(), getInputs())) ||
      failed(verifyBuffers(*this, "destinations", getDestinations(),
                           getValues())) ||
      failed(verifyShifts(*this)))
    return failure();

  if (!llvm::all_equal({getSizes().size(), getFirstOrigins().size(),
                        getLastOrigins().size(), getOriginSteps().size()}))
    return emitOpError() << "needs " << rank << " ranges of origins";
  for (int64_t size : getSizes())
    if (size < 1 || size > kMaxTileSize)
      return emitOpError() << "sizes must lie in [1, " << kMaxTileSize
                           << "], but one is " << size;
  for (int64_t step : getOriginSteps())
    if (step < 1)
      return emitOpError() << "steps must be positive, but one is " << step;

  SmallVector<int64_t> dims(getInterior());
  llvm::append_range(dims, getPartial());
  dims.push_back(getRowAttr().getInt() + (getPixel() > 1));
  for (int64_t dim : dims)
    if (dim < 0 || dim >= rank)
      return emitOpError() << "has no dimension " << dim;
  return success();
}
