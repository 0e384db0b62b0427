//===- GenericBuilder.h - Build a linalg.generic from its body --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef LIB_CONVERSION_POOLINGTOLINALG_GENERICBUILDER_H
#define LIB_CONVERSION_POOLINGTOLINALG_GENERICBUILDER_H

#include "Arithmetic.h"
#include "pooling/Window/Index.h"

namespace mlir::pooling {

using Shape = SmallVector<Index>;

/// Returns the sizes of `tensor`. Only those that its type has are constants,
/// since the verifier has judged no others.
Shape getShape(ImplicitLocOpBuilder &builder, Value tensor);
SmallVector<OpFoldResult> getFoldResults(ImplicitLocOpBuilder &builder,
                                         ArrayRef<Index> shape);
Index getProduct(ArrayRef<Index> sizes);
/// Returns i32 if `bound` is a constant that it holds, and otherwise i64.
IntegerType getIntegerUpTo(MLIRContext *context, const Index &bound);

Value createEmpty(ImplicitLocOpBuilder &builder, ArrayRef<Index> shape,
                  Type elementType);
Value createFilled(ImplicitLocOpBuilder &builder, ArrayRef<Index> shape,
                   TypedAttr value);

/// Returns `tensor` as what a `tensor.extract` does not fold through.
Value pinElements(ImplicitLocOpBuilder &builder, Value tensor);

/// A tensor whose dimensions are indexed by some of a generic's loops.
struct Table {
  Value tensor;
  SmallVector<int64_t, 4> loops;
};

/// Returns `entry(i)` for each `i` below `size`, as a table over `loop`. If
/// `isStatic`, `entry` must map constants to constants, and a small table is a
/// constant too.
Table tabulate(ImplicitLocOpBuilder &builder, int64_t loop, const Index &size,
               Type type, bool isStatic,
               function_ref<Index(const Index &)> entry);

/// Builds the body of a `linalg.generic` first, and collects the operands as
/// the body asks for them. Until `yield` creates the op, the outer builder can
/// go on to create what the op will read. Values in the body are signless.
class GenericBuilder : public ScalarBuilder {
public:
  /// The op has a parallel loop for each dimension of `shape`, and then the
  /// reduction loops.
  GenericBuilder(ImplicitLocOpBuilder &outer, ArrayRef<Index> shape,
                 unsigned numReductions = 0);

  /// Adds an input and returns its element.
  Value read(Value tensor, ArrayRef<AffineExpr> position);
  Value read(const Table &table);
  /// Adds an input of the results' shape.
  Value read(Value tensor);
  /// Adds an unread input that gives the reduction loops their sizes.
  void boundReductions(ArrayRef<Index> sizes, Type elementType);
  /// Adds a result that begins as `start`, and returns its running value.
  Value accumulate(TypedAttr start);

  /// Reads an element of a tensor that is no operand.
  Value extract(Value tensor, ValueRange position);
  /// The same, with `kValuesAttrName`.
  Value extractScattered(Value tensor, ValueRange position);
  /// Returns the counter of a loop.
  Value loop(int64_t number, Type type);
  Value parallelLoop(int64_t number) { return loop(number, getIndexType()); }
  SmallVector<Value> parallelLoops();
  /// Returns the counter of the reduction loop `number`, counting from 0.
  Value reductionLoop(unsigned number, Type type);
  /// Computes an index outside the op, for use inside it.
  Value capture(const Index &index, Type type);

  /// Creates the op and returns its results. An op that would only copy its
  /// inputs is left out.
  SmallVector<Value> yield(ValueRange values);

private:
  SmallVector<AffineExpr> getLoopExprs(unsigned begin, unsigned end);
  AffineMap getMap(ArrayRef<AffineExpr> position);

  ImplicitLocOpBuilder &outer;
  Shape shape;
  unsigned numLoops;
  Region body;
  SmallVector<Value> counters;
  SmallVector<Value> inputs, inits;
  SmallVector<AffineMap> maps;
};

} // namespace mlir::pooling

#endif // LIB_CONVERSION_POOLINGTOLINALG_GENERICBUILDER_H
