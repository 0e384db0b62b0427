//===- OutlineTasks.cpp - Spread a kernel's loops over threads ------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "BadIndexFlag.h"
#include "Task.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Utils.h"
#include "pooling/Codegen/CPU/Passes.h"
#include "pooling/Codegen/Support/Utils.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_OUTLINETASKSPASS
#include "pooling/Codegen/CPU/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

static Value getIndex(ImplicitLocOpBuilder &builder, int64_t value) {
  return arith::ConstantIndexOp::create(builder, value);
}

static Value getTripCount(ImplicitLocOpBuilder &builder, Value lowerBound,
                          Value upperBound, Value step) {
  Value extent = builder.createOrFold<arith::MaxSIOp>(
      builder.createOrFold<arith::SubIOp>(upperBound, lowerBound),
      getIndex(builder, 0));
  return builder.createOrFold<arith::CeilDivUIOp>(extent, step);
}

static Value getProduct(ImplicitLocOpBuilder &builder, ValueRange factors) {
  Value product = getIndex(builder, 1);
  for (Value factor : factors)
    product = builder.createOrFold<arith::MulIOp>(factor, product);
  return product;
}

/// Returns how often the innermost of the reduction loops in `loop` iterates,
/// in one iteration of `loop`.
static Value getWorkPerIteration(ImplicitLocOpBuilder &builder,
                                 scf::ParallelOp loop) {
  SmallVector<Value> tripCounts;
  for (auto inner = loop.getOps<scf::ForOp>(); llvm::hasSingleElement(inner);) {
    scf::ForOp reduction = *inner.begin();
    if (!reduction.getStep().getType().isIndex() ||
        !llvm::all_of(reduction.getOperands(), [&](Value bound) {
          return loop.isDefinedOutsideOfLoop(bound);
        }))
      break;
    tripCounts.push_back(getTripCount(builder, reduction.getLowerBound(),
                                      reduction.getUpperBound(),
                                      reduction.getStep()));
    inner = reduction.getOps<scf::ForOp>();
  }
  return getProduct(builder, tripCounts);
}

/// Replaces `loop` by serial loops over its iterations [begin, end), a range
/// that is not empty, and returns an op that holds them. The outer loop runs
/// over rows, so divisions happen once a row, and the inner one is a plain loop
/// over the last dimension.
static Operation *flatten(scf::ParallelOp loop, ArrayRef<Value> tripCounts,
                          Value begin, Value end) {
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  auto scope = scf::ExecuteRegionOp::create(builder, TypeRange());
  builder.createBlock(&scope.getRegion());
  builder.setInsertionPoint(scf::YieldOp::create(builder));

  size_t innerDim = tripCounts.size() - 1;
  while (innerDim > 0 && matchPattern(tripCounts[innerDim], m_One()))
    --innerDim;
  Value rowSize = tripCounts[innerDim];
  Value zero = getIndex(builder, 0);
  Value one = getIndex(builder, 1);
  auto rows = scf::ForOp::create(
      builder, builder.createOrFold<arith::DivUIOp>(begin, rowSize),
      builder.createOrFold<arith::CeilDivUIOp>(end, rowSize), one);
  builder.setInsertionPointToStart(rows.getBody());

  SmallVector<Value> iterations(tripCounts.size(), zero);
  Value rest = rows.getInductionVar();
  for (size_t dim : llvm::reverse(llvm::seq(innerDim))) {
    if (dim == 0) {
      iterations[dim] = rest;
      break;
    }
    iterations[dim] =
        builder.createOrFold<arith::RemUIOp>(rest, tripCounts[dim]);
    rest = builder.createOrFold<arith::DivUIOp>(rest, tripCounts[dim]);
  }

  constexpr auto kNoWrap = arith::IntegerOverflowFlags::nsw;
  Value rowStart = builder.createOrFold<arith::MulIOp>(rows.getInductionVar(),
                                                       rowSize, kNoWrap);
  Value first = arith::MaxSIOp::create(
      builder, arith::SubIOp::create(builder, begin, rowStart, kNoWrap), zero);
  Value last = arith::MinSIOp::create(
      builder, arith::SubIOp::create(builder, end, rowStart, kNoWrap), rowSize);
  auto row = scf::ForOp::create(builder, first, last, one);
  builder.setInsertionPointToStart(row.getBody());
  iterations[innerDim] = row.getInductionVar();

  SmallVector<Value> inductionVars;
  for (auto [iteration, lowerBound, step] :
       llvm::zip_equal(iterations, loop.getLowerBound(), loop.getStep()))
    inductionVars.push_back(builder.createOrFold<arith::AddIOp>(
        builder.createOrFold<arith::MulIOp>(iteration, step, kNoWrap),
        lowerBound, kNoWrap));
  IRRewriter rewriter(builder);
  rewriter.eraseOp(loop.getBody()->getTerminator());
  rewriter.inlineBlockBefore(loop.getBody(), row.getBody()->getTerminator(),
                             inductionVars);
  rewriter.eraseOp(loop);
  deferBadIndexFlag(scope);
  return scope;
}

/// Converts between an index and the i64 that LLVM's ops take for it.
static Value castTo(ImplicitLocOpBuilder &builder, Type type, Value value) {
  if (value.getType() == type)
    return value;
  return builder.createOrFold<arith::IndexCastOp>(type, value);
}

/// Creates the `PoolingTask` that calls `task` with the fields of a closure.
static func::FuncOp createTrampoline(SymbolTable &symbols, func::FuncOp task,
                                     LLVM::LLVMStructType closureType) {
  ImplicitLocOpBuilder builder(task.getLoc(), task.getContext());
  Type index = builder.getIndexType();
  auto trampoline = func::FuncOp::create(
      builder, (task.getName() + ".entry").str(),
      builder.getFunctionType(
          {index, index, builder.getType<LLVM::LLVMPointerType>()}, {}));
  trampoline.setPrivate();
  symbols.insert(trampoline, std::next(task->getIterator()));

  builder.setInsertionPointToStart(trampoline.addEntryBlock());
  SmallVector<Value> arguments(trampoline.getArguments().drop_back());
  Value closure =
      LLVM::LoadOp::create(builder, closureType, trampoline.getArgument(2));
  for (auto [field, type] :
       llvm::enumerate(task.getArgumentTypes().drop_front(2)))
    arguments.push_back(
        castTo(builder, type,
               LLVM::ExtractValueOp::create(builder, closure,
                                            static_cast<int64_t>(field))));
  func::CallOp::create(builder, task, arguments);
  func::ReturnOp::create(builder);
  return trampoline;
}

/// Runs `count` iterations of `task` through the context's hook.
static void createParallelCall(ImplicitLocOpBuilder &builder,
                               SymbolTable &symbols, const Task &task,
                               Value count) {
  Type i64 = builder.getI64Type();
  Type pointerType = builder.getType<LLVM::LLVMPointerType>();
  SmallVector<Value> fields;
  for (Value operand : task.operands)
    fields.push_back(operand.getType().isIndex() ? castTo(builder, i64, operand)
                                                 : operand);
  auto closureType = LLVM::LLVMStructType::getLiteral(
      builder.getContext(), llvm::to_vector(ValueRange(fields).getTypes()));
  Value contents = LLVM::PoisonOp::create(builder, closureType);
  for (auto [position, field] : llvm::enumerate(fields))
    contents = LLVM::InsertValueOp::create(builder, contents, field,
                                           static_cast<int64_t>(position));
  // In a loop, the stack would grow with every iteration.
  auto entry = ImplicitLocOpBuilder::atBlockBegin(
      builder.getLoc(),
      &contents.getParentRegion()->getParentOfType<func::FuncOp>().front());
  Value closure =
      LLVM::AllocaOp::create(entry, pointerType, closureType,
                             arith::ConstantIntOp::create(entry, 1, 64));
  LLVM::StoreOp::create(builder, contents, closure);

  func::FuncOp trampoline =
      createTrampoline(symbols, task.function, closureType);
  Value function = func::ConstantOp::create(
      builder, trampoline.getFunctionType(), SymbolRefAttr::get(trampoline));
  Value address =
      UnrealizedConversionCastOp::create(builder, pointerType, function)
          .getResult(0);
  createHookCall(builder, builder.getLoc(),
                 offsetof(PoolingContext, parallelFor),
                 {castTo(builder, i64, count), address, closure});
}

/// Creates an scf.if of two callbacks, or only the one that a constant
/// `condition` selects.
static void createIf(ImplicitLocOpBuilder &builder, Value condition,
                     function_ref<void()> buildThen,
                     function_ref<void()> buildElse = nullptr) {
  if (matchPattern(condition, m_One()))
    return buildThen();
  if (matchPattern(condition, m_Zero()))
    return buildElse ? buildElse() : void();
  auto ifOp =
      scf::IfOp::create(builder, condition,
                        /*withElseRegion=*/static_cast<bool>(buildElse));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(ifOp.thenBlock());
  buildThen();
  if (buildElse) {
    builder.setInsertionPointToStart(ifOp.elseBlock());
    buildElse();
  }
}

/// Outlines `loop`, which uses threads if it has `minWork` innermost
/// iterations.
static LogicalResult outlineParallelLoop(SymbolTable &symbols, StringRef name,
                                         scf::ParallelOp loop,
                                         int64_t minWork) {
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  SmallVector<Value> tripCounts;
  for (auto [lowerBound, upperBound, step] : llvm::zip_equal(
           loop.getLowerBound(), loop.getUpperBound(), loop.getStep()))
    tripCounts.push_back(getTripCount(builder, lowerBound, upperBound, step));
  Value count = getProduct(builder, tripCounts);
  Value zero = getIndex(builder, 0);
  auto exceeds = [&](Value value, int64_t bound) {
    return builder.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::sgt, value,
                                               getIndex(builder, bound));
  };
  Value isNotEmpty = exceeds(count, 0);
  Value usesThreads = exceeds(count, 1);
  if (minWork > 0) {
    Value work =
        getProduct(builder, {count, getWorkPerIteration(builder, loop)});
    usesThreads = builder.createOrFold<arith::AndIOp>(
        usesThreads, exceeds(work, minWork - 1));
  }

  // Stands in for the range until the task's arguments exist.
  auto range = UnrealizedConversionCastOp::create(
      builder, TypeRange{count.getType(), count.getType()}, ValueRange());
  builder.setInsertionPointAfter(loop);
  FailureOr<Task> task = outlineTask(
      builder, symbols, name,
      flatten(loop, tripCounts, range.getResult(0), range.getResult(1)),
      range.getResults());
  if (failed(task))
    return failure();
  range.erase();

  createIf(
      builder, usesThreads,
      [&] { createParallelCall(builder, symbols, *task, count); },
      [&] {
        createIf(builder, isNotEmpty, [&] {
          SmallVector<Value> operands = {zero, count};
          llvm::append_range(operands, task->operands);
          func::CallOp::create(builder, task->function, operands);
        });
      });
  return success();
}

static LogicalResult outlineSerialLoop(SymbolTable &symbols, StringRef name,
                                       Operation *loop) {
  ImplicitLocOpBuilder builder(loop->getLoc(), loop->getNextNode());
  FailureOr<Task> task = outlineTask(builder, symbols, name, loop, {});
  if (succeeded(task))
    func::CallOp::create(builder, task->function, task->operands);
  return task;
}

/// Makes `kernel` return `POOLING_BAD_INDEX` if its flag is set.
static void returnIndexStatus(func::FuncOp kernel) {
  Operation *terminator = kernel.front().getTerminator();
  ImplicitLocOpBuilder builder(kernel.getLoc(), terminator);
  Value flag = memref::ViewOp::create(
      builder, MemRefType::get({}, builder.getI32Type()), getWorkspace(kernel),
      getIndex(builder, 0), ValueRange());
  Value isSet = arith::CmpIOp::create(
      builder, arith::CmpIPredicate::ne, memref::LoadOp::create(builder, flag),
      arith::ConstantIntOp::create(builder, 0, 32));
  terminator->setOperand(
      0, arith::SelectOp::create(
             builder, isSet,
             arith::ConstantIntOp::create(builder, POOLING_BAD_INDEX, 32),
             terminator->getOperand(0)));
}

/// Finds the outermost parallel loops, and the serial ones beside them. Control
/// flow around a parallel loop stays in the kernel, which has the context.
static void findNests(Operation *parent, SmallVectorImpl<Operation *> &nests) {
  for (Region &region : parent->getRegions()) {
    for (Operation &op : region.getOps()) {
      if (!isa<scf::ParallelOp>(op) &&
          containsOp(&op, llvm::IsaPred<scf::ParallelOp>))
        findNests(&op, nests);
      else if (isa<LoopLikeOpInterface>(op) && op.getNumResults() == 0)
        nests.push_back(&op);
    }
  }
}

namespace {
struct OutlineTasksPass
    : pooling::impl::OutlineTasksPassBase<OutlineTasksPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->setAttr(kHasTasksAttrName, UnitAttr::get(&getContext()));
    SymbolTable symbols(getOperation());
    for (func::FuncOp kernel : llvm::filter_to_vector(
             getOperation().getOps<func::FuncOp>(), isKernel))
      if (failed(outlineLoops(symbols, kernel)))
        return signalPassFailure();
  }

  LogicalResult outlineLoops(SymbolTable &symbols, func::FuncOp kernel) {
    if (!kernel.getBody().hasOneBlock())
      return kernel.emitError("expected a kernel of one block");
    // For a vectorised nest, the schedule has already decided on threads.
    SmallPtrSet<Operation *, 8> plainLoops;
    kernel.walk([&](scf::ParallelOp loop) {
      if (!containsOp(loop, llvm::IsaPred<vector::LoadOp>))
        plainLoops.insert(loop);
    });
    if (failed(lowerAffine(kernel)))
      return failure();

    SmallVector<Operation *> nests;
    findNests(kernel, nests);
    for (auto [number, loop] : llvm::enumerate(nests)) {
      // Uniquing names through the symbol table would take quadratic time.
      std::string name = (kernel.getName() + ".task").str();
      if (number > 0)
        name += "_" + std::to_string(number - 1);
      auto parallel = dyn_cast<scf::ParallelOp>(loop);
      int64_t minWork = plainLoops.contains(loop) ? minParallelWork : 0;
      if (failed(parallel
                     ? outlineParallelLoop(symbols, name, parallel, minWork)
                     : outlineSerialLoop(symbols, name, loop)))
        return failure();
    }
    if (kernel->hasAttr(kReportsBadIndexAttrName))
      returnIndexStatus(kernel);
    eraseDeadOps(kernel);
    return success();
  }
};
} // namespace
