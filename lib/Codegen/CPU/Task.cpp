//===- Task.cpp - A loop as a function of its own -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Task.h"

#include "pooling/Codegen/ABI/CallingConvention.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::pooling;

namespace {

/// Makes the kernel's values available in a task, as arguments or by computing
/// them again.
class Capturer {
public:
  Capturer(OpBuilder &caller, func::FuncOp kernel, Task &task)
      : caller(caller), kernel(kernel), task(task),
        callee(OpBuilder::atBlockBegin(&task.function.front())) {}

  void addParameter(Value value) {
    captured.map(value, task.function.front().addArgument(value.getType(),
                                                          value.getLoc()));
  }

  /// Returns the task's copy of `value`, or reports an error and returns null.
  Value capture(Value value);

  /// Sets the task's type and attributes once all is captured.
  void finish();

private:
  Value pass(Value value) {
    task.operands.push_back(value);
    return task.function.front().addArgument(value.getType(), value.getLoc());
  }
  Value passBuffer(TypedValue<MemRefType> buffer);

  /// Returns whether `buffer` may be passed as a `noalias` pointer.
  bool isDistinct(Value buffer) {
    if (auto view = buffer.getDefiningOp<memref::ViewOp>())
      return view.getSource() == getWorkspace(kernel);
    return llvm::is_contained(kernel.getArguments(), buffer) ||
           buffer.getDefiningOp<memref::AllocaOp>();
  }

  OpBuilder &caller;
  func::FuncOp kernel;
  Task &task;
  OpBuilder callee;
  IRMapping captured;
  SmallVector<BlockArgument> pointers;
  bool buffersAreDistinct = true;
};

} // namespace

Value Capturer::passBuffer(TypedValue<MemRefType> buffer) {
  Location loc = buffer.getLoc();
  Value address = arith::IndexCastOp::create(
      caller, loc, caller.getI64Type(),
      memref::ExtractAlignedPointerAsIndexOp::create(caller, loc, buffer));
  Value pointer = pass(LLVM::IntToPtrOp::create(
      caller, loc, caller.getType<LLVM::LLVMPointerType>(), address));
  pointers.push_back(cast<BlockArgument>(pointer));
  buffersAreDistinct &= isDistinct(buffer);

  SmallVector<Value> dynamicSizes;
  for (OpFoldResult size : memref::getMixedSizes(caller, loc, buffer))
    if (auto value = dyn_cast<Value>(size))
      dynamicSizes.push_back(capture(value));
  return createBufferAt(callee, loc, buffer.getType(), pointer, dynamicSizes);
}

Value Capturer::capture(Value value) {
  if (Value known = captured.lookupOrNull(value))
    return known;

  // Two views of one buffer must come from one pointer for `noalias` to hold.
  Operation *op = value.getDefiningOp();
  bool isView = isa_and_present<ViewLikeOpInterface>(op) && !isDistinct(value);
  if (isView || isa_and_present<memref::GetGlobalOp>(op) ||
      matchPattern(value, m_Constant())) {
    if (!llvm::all_of(op->getOperands(),
                      [&](Value operand) { return capture(operand); }))
      return {};
    callee.clone(*op, captured);
    return captured.lookup(value);
  }

  auto buffer = dyn_cast<TypedValue<MemRefType>>(value);
  if (buffer && buffer.getType().getLayout().isIdentity()) {
    captured.map(value, passBuffer(buffer));
  } else if (value.getType().isIndex() ||
             LLVM::isCompatibleType(value.getType())) {
    captured.map(value, pass(value));
  } else {
    emitError(value.getLoc(), "cannot pass a value of type ")
        << value.getType() << " to a loop";
    return {};
  }
  return captured.lookup(value);
}

void Capturer::finish() {
  func::FuncOp function = task.function;
  function.setType(
      callee.getFunctionType(function.front().getArgumentTypes(), {}));
  if (buffersAreDistinct)
    for (BlockArgument pointer : pointers)
      function.setArgAttr(pointer.getArgNumber(),
                          LLVM::LLVMDialect::getNoAliasAttrName(),
                          callee.getUnitAttr());
}

/// Moves the stack allocations in `op` before it. LLVM would otherwise grow the
/// stack in every iteration.
static LogicalResult hoistAllocas(Operation *op) {
  WalkResult result = op->walk([&](memref::AllocaOp alloca) -> WalkResult {
    for (Value size : alloca.getOperands())
      if (op->isAncestor(size.getParentRegion()->getParentOp()))
        return alloca.emitOpError("must have sizes from outside its loops");
    alloca->moveBefore(op);
    if (!alloca.getAlignment())
      alloca.setAlignment(POOLING_WORKSPACE_ALIGNMENT);
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

FailureOr<Task> pooling::outlineTask(OpBuilder &builder, SymbolTable &symbols,
                                     StringRef name, Operation *op,
                                     ValueRange parameters) {
  auto kernel = op->getParentOfType<func::FuncOp>();
  Task task;
  task.function =
      func::FuncOp::create(op->getLoc(), name, builder.getFunctionType({}, {}));
  task.function.setPrivate();
  symbols.insert(task.function, kernel->getIterator());
  Block *body = task.function.addEntryBlock();

  SetVector<Value> used(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  Capturer capturer(builder, kernel, task);
  for (Value parameter : parameters)
    capturer.addParameter(parameter);
  IRMapping copies;
  for (Value value : used) {
    Value copy = capturer.capture(value);
    if (!copy)
      return failure();
    copies.map(value, copy);
  }
  // The uses of a constant lie in all tasks, and are too many to search.
  op->walk([&](Operation *nested) {
    for (OpOperand &operand : nested->getOpOperands())
      if (Value copy = copies.lookupOrNull(operand.get()))
        operand.set(copy);
  });
  capturer.finish();

  op->moveBefore(body, body->end());
  OpBuilder end = OpBuilder::atBlockEnd(body);
  func::ReturnOp::create(end, op->getLoc());
  if (failed(hoistAllocas(op)))
    return failure();
  return task;
}
