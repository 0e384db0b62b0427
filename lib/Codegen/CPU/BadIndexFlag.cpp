//===- BadIndexFlag.cpp - The flag for bad indices on a CPU ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "BadIndexFlag.h"

#include "pooling/Codegen/ABI/CallingConvention.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::pooling;

/// The flag is the first allocation in the workspace.
static bool isFlag(Value buffer, func::FuncOp kernel) {
  auto view = buffer.getDefiningOp<memref::ViewOp>();
  return kernel->hasAttr(kReportsBadIndexAttrName) && view &&
         view.getSource() == getWorkspace(kernel) &&
         isZeroInteger(view.getByteShift());
}

/// Defers `report`, a conditional store to the flag, until the end of `body`.
static void defer(memref::StoreOp report, Block &body) {
  auto b = ImplicitLocOpBuilder::atBlockBegin(report.getLoc(), &body);
  Value zero = arith::ConstantIntOp::create(b, 0, 32);
  Value seen = memref::AllocaOp::create(b, MemRefType::get({}, b.getI32Type()));
  memref::StoreOp::create(b, zero, seen);

  b.setInsertionPoint(body.getTerminator());
  Value value = memref::LoadOp::create(b, seen);
  Value isSet = arith::CmpIOp::create(b, arith::CmpIPredicate::ne, value, zero);
  b.setInsertionPointToStart(scf::IfOp::create(b, isSet).thenBlock());
  memref::StoreOp::create(b, value, report.getMemRef());

  b.setInsertionPoint(report);
  value = memref::LoadOp::create(b, seen);
  report.getValueMutable().set(
      arith::OrIOp::create(b, value, report.getValue()));
  report.getMemrefMutable().set(seen);
}

void pooling::deferBadIndexFlag(scf::ExecuteRegionOp scope) {
  auto kernel = scope->getParentOfType<func::FuncOp>();
  SmallVector<memref::StoreOp> reports;
  scope.walk([&](memref::StoreOp store) {
    if (isa<scf::IfOp>(store->getParentOp()) &&
        isFlag(store.getMemRef(), kernel))
      reports.push_back(store);
  });
  for (memref::StoreOp report : reports)
    defer(report, scope.getRegion().front());
}
