//===- Clauses.h - The syntax of the ops' attributes ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_DIALECT_IR_CLAUSES_H
#define POOLING_LIB_DIALECT_IR_CLAUSES_H

#include "mlir/IR/OpImplementation.h"

namespace mlir::pooling::detail {

/// One for each attribute that an op may have. PoolingBase.td shows examples.
enum Clause : uint8_t {
  kAbs,
  kAccType,
  kAxes,
  kClamp,
  kDivisor,
  kIndices,
  kNan,
  kP,
  kRescale,
  kScaled,
  kWindow,
};

/// Parses clauses in any order, and then an attribute dictionary.
ParseResult parseClauses(OpAsmParser &parser, ArrayRef<Clause> required,
                         ArrayRef<Clause> optional, NamedAttrList &attributes);
void printClauses(OpAsmPrinter &printer, Operation *op,
                  ArrayRef<Clause> required, ArrayRef<Clause> optional,
                  DictionaryAttr attributes);

/// The same for an op whose one optional clause is `sizes [%a, %b]`.
ParseResult
parseClausesAndSizes(OpAsmParser &parser, ArrayRef<Clause> required,
                     SmallVectorImpl<OpAsmParser::UnresolvedOperand> &sizes,
                     NamedAttrList &attributes);
void printClausesAndSizes(OpAsmPrinter &printer, Operation *op,
                          ArrayRef<Clause> required, OperandRange sizes,
                          DictionaryAttr attributes);

} // namespace mlir::pooling::detail

#endif // POOLING_LIB_DIALECT_IR_CLAUSES_H
