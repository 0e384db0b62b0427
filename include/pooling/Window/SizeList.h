//===- SizeList.h - The syntax of a list of sizes ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_WINDOW_SIZELIST_H
#define POOLING_WINDOW_SIZELIST_H

#include "mlir/IR/OpImplementation.h"

namespace mlir::pooling {

/// Parses a list such as `[3, 3]`, which may be empty.
inline FailureOr<SmallVector<int64_t>> parseSizes(AsmParser &parser) {
  SmallVector<int64_t> sizes;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
        return parser.parseInteger(sizes.emplace_back());
      }))
    return failure();
  return sizes;
}

inline void printSizes(AsmPrinter &printer, ArrayRef<int64_t> sizes) {
  printer << '[' << sizes << ']';
}

/// Returns `list`, or nothing if all its entries have the value that is
/// `implied` then.
inline ArrayRef<int64_t> omitIfAll(int64_t implied, ArrayRef<int64_t> list) {
  bool isImplied =
      llvm::all_of(list, [&](int64_t entry) { return entry == implied; });
  return isImplied ? ArrayRef<int64_t>() : list;
}

} // namespace mlir::pooling

#endif // POOLING_WINDOW_SIZELIST_H
