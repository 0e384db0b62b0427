//===- Emitter.h - The text of one kernel -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_GPU_OPENCL_EMITTER_H
#define POOLING_LIB_CODEGEN_GPU_OPENCL_EMITTER_H

#include "CType.h"

#include "mlir/IR/Operation.h"
#include "mlir/Support/IndentedOstream.h"

#include <set>

namespace mlir::pooling::opencl {

/// What the kernels of a module need ahead of them.
struct Preamble {
  std::set<std::string> extensions, functions;
  /// The names of the constant tables, by their symbols.
  DenseMap<StringAttr, std::string> tables;
};

/// One expression for each of the C types that a value is split into.
using Pieces = SmallVector<std::string, 1>;

/// Lane number `index` of the C vector `source`, or without an index the scalar
/// expression `source`.
struct Lane {
  std::string source;
  std::optional<int64_t> index = std::nullopt;
};

/// Writes statements, and knows the expression of each value. That is a name or
/// a literal, so it can be repeated, and needs no brackets as an operand.
class Emitter {
public:
  Emitter(raw_ostream &stream, Preamble &preamble, unsigned indexBits)
      : preamble(preamble), stream(stream), indexBits(indexBits) {}

  /// Returns the C type of one element of a scalar, a vector or a memref.
  CType getElement(Type type) const;
  /// Splits `type` into powers of two: 21 lanes are 16, 4 and 1.
  SmallVector<CType, 1> split(Type type) const;

  const Pieces &get(Value value) const { return values.at(value); }
  std::string getScalar(Value value) const { return get(value).front(); }
  std::string getIndex(OpFoldResult index) const;
  SmallVector<Lane> getLanes(Value value) const;
  /// Returns each lane of `value` as a scalar.
  SmallVector<std::string> getScalars(Value value) const;

  /// Makes `value` stand for names or literals.
  void bind(Value value, Pieces pieces) { values[value] = std::move(pieces); }
  void bindConstant(Value value, Attribute constant);
  /// Writes variables of `type` with the values `pieces`, if there are any, and
  /// returns their names.
  Pieces declare(Type type, ArrayRef<std::string> pieces = {});
  void define(Value value, ArrayRef<std::string> pieces) {
    bind(value, declare(value.getType(), pieces));
  }
  void defineLanes(Value value, ArrayRef<Lane> lanes);
  std::string makeName(StringRef prefix);

  template <typename... Arguments>
  void line(const char *pattern, Arguments &&...arguments) {
    stream << format(pattern, std::forward<Arguments>(arguments)...) << '\n';
  }
  /// Writes `head` and an opening brace, and indents what follows.
  void open(StringRef head);
  /// Closes a block, and opens that of `next` if there is one.
  void close(StringRef next = "");

  Preamble &preamble;

private:
  raw_indented_ostream stream;
  unsigned indexBits;
  unsigned numNames = 0;
  DenseMap<Value, Pieces> values;
  DenseMap<Value, SmallVector<Attribute>> constantLanes;
};

/// Each of these writes `op` and returns true, or returns false if it does not
/// know the op.
bool printElementwise(Emitter &out, Operation *op);
bool printLaneMove(Emitter &out, Operation *op);
/// For an elementwise op with an `i128` among its operands or results.
bool printWideArithmetic(Emitter &out, Operation *op);

} // namespace mlir::pooling::opencl

#endif // POOLING_LIB_CODEGEN_GPU_OPENCL_EMITTER_H
