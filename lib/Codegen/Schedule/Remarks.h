//===- Remarks.h - Name the remarks of the passes ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_LIB_CODEGEN_SCHEDULE_REMARKS_H
#define POOLING_LIB_CODEGEN_SCHEDULE_REMARKS_H

#include "pooling/Codegen/Passes.h"

#include "mlir/IR/Remarks.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::pooling {

inline remark::RemarkOpts describeRemark(StringRef name, Operation *op) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  return remark::RemarkOpts::name(name)
      .category(kRemarkCategory)
      .function(function ? function.getName() : "");
}

} // namespace mlir::pooling

#endif // POOLING_LIB_CODEGEN_SCHEDULE_REMARKS_H
