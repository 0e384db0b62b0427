//===- BorderTaps.cpp - Loads taps beyond the ends of a row ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// A tile that does not know where the row ends selects each lane from up to
// three loads: that of the row itself, and one of each image of the row that
// the border shows. For a reflection and a chunk that starts 2 before the row:
//
//   row         [. . a b]
//   low image   [c b a .]    a load of [. a b c], reversed
//   taps        [c b a b]
//
//===----------------------------------------------------------------------===//

#include "TapLoader.h"

#include "../Builders/Shuffle.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::pooling;

int64_t TapLoader::resolve(int64_t offset) const {
  const TileAxis &axis = axes[rowDim];
  if (!axis.hasFixedBorder())
    return offset;
  const WindowAxis &window = context.windows[rowDim];
  int64_t pixelSize = context.row.pixelSize;
  int64_t element = offset - axis.alwaysValid.begin;
  Index pixel =
      window.foldHigh(window.foldLow(floorDiv(Index(element), pixelSize)));
  return axis.alwaysValid.begin + pixel.getStatic() * pixelSize +
         llvm::mod(element, pixelSize);
}

Value TapLoader::getLanesBelow(const Index &base, Image image, bool isEnd,
                               Chunk chunk) {
  Value &lanes = lanesBelow[{image, isEnd, chunk.offset, chunk.width}];
  if (lanes)
    return lanes;
  Index bound = (isEnd ? axes[rowDim].size : 0) - base;
  return lanes = buildFirstLanes(
             b, bound * context.row.pixelSize - chunk.offset, chunk.width,
             getBitWidth(context.source.getElementType()));
}

Value TapLoader::loadImage(Image image, SmallVector<Index> origin,
                           Chunk chunk) {
  const TileAxis &axis = axes[rowDim];
  int64_t pixelSize = context.row.pixelSize;
  auto getPixel = [&](int64_t offset) {
    return llvm::divideFloorSigned(offset, pixelSize);
  };
  bool isLow = image == Image::Low;
  Index &base = origin[rowDim];
  // How far the image moves from one pixel of the chunk to the next.
  int64_t step = 0;
  // The source may be scratch memory that holds no more than the taps read.
  Index lowest = 0;
  if (axis.border == Border::Wrap) {
    step = 1;
    base = isLow ? axis.base + axis.size : axis.base - axis.size;
  } else if (axis.border == Border::Reflect) {
    step = -1;
    if (const Index &high = context.windows[rowDim].high;
        !isLow && high.getConstant())
      lowest = max(axis.size - 1 - high, 0);
    base = (isLow ? 0 : (axis.size - 1) * 2) - axis.base;
  } else {
    Index nearest =
        axis.base + getPixel(chunk.offset + (isLow ? 0 : chunk.width - 1));
    base = min(max(nearest, 0), axis.size - 1);
  }

  SmallVector<int64_t> offsets = llvm::map_to_vector(
      llvm::seq(chunk.offset, chunk.offset + chunk.width), [&](int64_t own) {
        return getPixel(own) * step * pixelSize + llvm::mod(own, pixelSize);
      });
  int64_t first = step == 0 ? 0 : *llvm::min_element(offsets);
  int64_t width = step == 0 ? pixelSize : chunk.width;
  std::map<int64_t, Value> parts;
  return buildShuffles(
      b, llvm::map_to_vector(offsets, [&](int64_t offset) {
        Chunk part{offset - (offset - first) % width, width};
        Value &taps = parts[part.offset];
        if (!taps) {
          Mask inRow;
          if (step != 0)
            inRow.perLane =
                buildAnd(b,
                         buildNot(b, getLanesBelow(base - lowest, image,
                                                   /*isEnd=*/false, part)),
                         getLanesBelow(base, image, /*isEnd=*/true, part));
          taps =
              readTaps(context.spread(origin, part.offset, width), width, inRow,
                       /*inRows=*/Mask());
        }
        return Lane{taps, offset - part.offset};
      }));
}

Value TapLoader::loadAcrossBorder(ArrayRef<Index> origin, Chunk chunk) {
  const TileAxis &axis = axes[rowDim];
  Mask inRow = mask.narrow(b, buildValidLanes(llvm::to_vector(llvm::seq(
                                  chunk.offset, chunk.offset + chunk.width))));
  Value taps = readTaps(context.spread(origin, chunk.offset, chunk.width),
                        chunk.width, inRow, mask);
  if (axis.hasLowPad && chunk.offset < axis.alwaysValid.begin) {
    Value image = loadImage(Image::Low, llvm::to_vector(origin), chunk);
    taps = arith::SelectOp::create(
        b, getLanesBelow(axis.base, Image::Row, /*isEnd=*/false, chunk), image,
        taps);
  }
  if (axis.hasHighPad &&
      std::min(chunk.getSpan().end, axis.used.end) > axis.alwaysValid.end) {
    Value image = loadImage(Image::High, llvm::to_vector(origin), chunk);
    taps = arith::SelectOp::create(
        b, getLanesBelow(axis.base, Image::Row, /*isEnd=*/true, chunk), taps,
        image);
  }
  return taps;
}
