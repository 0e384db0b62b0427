//===- NearTaps.h - Taps from tables, without gathers -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_VECTORIZE_NEARTAPS_H
#define POOLING_LIB_CODEGEN_VECTORIZE_NEARTAPS_H

#include "BodyVectorizer.h"

#include <map>

namespace mlir::pooling {

/// The windows of one vector of outputs, if tables start them at different
/// places, but close together. Plain loads around them then hold every tap.
///
/// Along a pooled row, a permute picks a tap from a few vectors of that row:
///
///   row       [a b c d] [e f g h]
///   starts     0 1 3 4
///   tap 1     [b c e f]
///
/// With channels in the lanes, their starts may differ by one along each pooled
/// dimension, as those of fractional windows do, and selects pick the tap.
class NearTaps {
public:
  /// Lists the values of `numVectors` to try in turn.
  static SmallVector<int64_t> listSpans(const TileContext &context,
                                        const Tile &tile);

  /// `output` has computed its starts. A row's taps come from `numVectors`.
  NearTaps(const TileContext &context, BodyVectorizer &output, int64_t lanes,
           int64_t numVectors);

  /// Whether the windows are close enough, or null if they need no gathers.
  Value getCondition() const { return condition; }
  /// Whether the taps are picked by permutes.
  bool isAlongRow() const { return !rowMasks.empty(); }
  size_t getNumVectors() const { return rowMasks.size(); }

  /// Binds in `body` what it computes from its tap's position. Calls with the
  /// same `loaded` share loads, if their `unrolled` taps are all that differs.
  using Loads = std::map<SmallVector<int64_t>, SmallVector<Value>>;
  void bindTap(BodyVectorizer &body, ArrayRef<int64_t> unrolled,
               Loads &loaded) const;

  /// Returns `inBody` along the piece of the row that the tap of `body` is in.
  SmallVector<Value> loadRow(BodyVectorizer &body, Value inBody) const;
  /// Picks tap number `tap` of each window from such a `row`.
  Value pick(ArrayRef<Value> row, const Index &tap) const;

private:
  /// A dimension along which the starts differ.
  struct Axis {
    unsigned dim;
    /// The least start, and what each lane adds: an integer along the row, and
    /// otherwise a condition that stands for 1.
    Index base;
    Value excess;
  };

  void addRow(Value starts, int64_t numVectors);
  void addChannels(unsigned dim, Value starts);
  void require(Value eachLane);
  /// Returns where the tap of `body` lies for a window at the least starts.
  SmallVector<Coordinate> getFirstTap(BodyVectorizer &body) const;
  Value computeAt(const BodyVectorizer &body, Value inBody,
                  ArrayRef<Coordinate> position, Mask mask) const;
  Value computeInside(const BodyVectorizer &body, Value inBody,
                      SmallVector<Coordinate> position) const;

  const TileContext &context;
  ImplicitLocOpBuilder &b;
  int64_t lanes;
  /// The lanes that hold outputs; null stands for all.
  Value live;
  SmallVector<Axis, 1> axes;
  /// For each vector of the row, the lanes that lie in the source.
  SmallVector<Value> rowMasks;
  Value condition;
};

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_VECTORIZE_NEARTAPS_H
