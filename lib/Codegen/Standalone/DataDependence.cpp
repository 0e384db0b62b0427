//===- DataDependence.cpp - Values that depend on data --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "DataDependence.h"

#include "ControlFlow.h"

#include "pooling/Codegen/ABI/Utils.h"

#include "mlir/Analysis/DataFlow/ConstantPropagationAnalysis.h"
#include "mlir/Analysis/DataFlow/DeadCodeAnalysis.h"
#include "mlir/Analysis/DataFlow/SparseAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::dataflow;
using namespace mlir::pooling;

static bool isScalarArithmetic(Operation *op) {
  return op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         llvm::all_of(op->getResultTypes(),
                      [](Type type) { return type.isIntOrIndexOrFloat(); });
}

/// Whether `op` reads a size of a buffer that lies outside all control flow.
static bool isTopLevelSize(Operation *op) {
  auto size = dyn_cast<memref::DimOp>(op);
  return size && size.getConstantIndex() &&
         isa<func::FuncOp>(size.getSource().getParentRegion()->getParentOp());
}

namespace {

struct Taint {
  static Taint join(Taint lhs, Taint rhs) { return {lhs.isData || rhs.isData}; }
  bool operator==(Taint other) const { return isData == other.isData; }
  void print(raw_ostream &os) const { os << (isData ? "data" : "sizes"); }

  bool isData = false;
};

struct TaintLattice : Lattice<Taint> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TaintLattice)
  using Lattice::Lattice;
};

/// The framework follows the forwarded values. This class adds the transfer
/// function of plain ops, and control dependence.
class TaintAnalysis : public SparseForwardDataFlowAnalysis<TaintLattice> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TaintAnalysis)

  TaintAnalysis(DataFlowSolver &solver, const DenseSet<Value> &assumedInvariant)
      : SparseForwardDataFlowAnalysis(solver),
        assumedInvariant(assumedInvariant) {}

  LogicalResult initialize(Operation *top) override {
    top->walk([&](Operation *op) { visitControlDependence(op); });
    return SparseForwardDataFlowAnalysis::initialize(top);
  }

  LogicalResult visit(ProgramPoint *point) override {
    if (!point->isBlockStart())
      visitControlDependence(point->getPrevOp());
    return SparseForwardDataFlowAnalysis::visit(point);
  }

  LogicalResult visitOperation(Operation *op,
                               ArrayRef<const TaintLattice *> operands,
                               ArrayRef<TaintLattice *> results) override {
    bool readsData = llvm::any_of(operands, [](const TaintLattice *operand) {
      return operand->getValue().isData;
    });
    if (!isTopLevelSize(op) && (readsData || !isScalarArithmetic(op)))
      setAllToEntryStates(results);
    return success();
  }

  /// An induction variable depends on data only through control dependence.
  void visitNonControlFlowArguments(Operation *, const RegionSuccessor &,
                                    ArrayRef<TaintLattice *>,
                                    unsigned) override {}

protected:
  void setToEntryState(TaintLattice *lattice) override {
    propagateIfChanged(lattice, lattice->join(Taint{/*isData=*/true}));
  }

private:
  /// Ops with regions other than `scf` loops and branches are opaque: all that
  /// they define counts as data.
  void visitControlDependence(Operation *op) {
    if (op->getNumRegions() == 0)
      return;
    auto isData = [&](Value value) {
      return getLatticeElementFor(getProgramPointAfter(op), value)
          ->getValue()
          .isData;
    };
    if (isControlFlow(op) && llvm::none_of(getControlOperands(op), isData))
      return;
    SmallVector<Value> defined(op->getResults());
    for (Region &region : op->getRegions())
      llvm::append_range(defined, region.getArguments());
    for (Value value : defined)
      if (!assumedInvariant.contains(value))
        setToEntryState(getLatticeElement(value));
  }

  const DenseSet<Value> &assumedInvariant;
};

/// Sparse analyses skip the code that constants prove dead, but a dry run
/// visits that code too. Finding no constants keeps all of it live.
struct NoConstantPropagation : SparseConstantPropagation {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(NoConstantPropagation)
  using SparseConstantPropagation::SparseConstantPropagation;

  LogicalResult
  visitOperation(Operation *, ArrayRef<const Lattice<ConstantValue> *>,
                 ArrayRef<Lattice<ConstantValue> *> results) override {
    setAllToEntryStates(results);
    return success();
  }
};

} // namespace

DataDependence::DataDependence(func::FuncOp function,
                               const DenseSet<Value> &assumedInvariant)
    : solver(DataFlowConfig().setInterprocedural(false)) {
  solver.load<DeadCodeAnalysis>();
  solver.load<NoConstantPropagation>();
  solver.load<TaintAnalysis>(assumedInvariant);
  [[maybe_unused]] LogicalResult result = solver.initializeAndRun(function);
  assert(succeeded(result) && "none of these analyses fails");
}

bool DataDependence::isData(Value value) const {
  const auto *lattice = solver.lookupState<TaintLattice>(value);
  return lattice && lattice->getValue().isData;
}

bool DataDependence::isControlledByData(Operation *op) const {
  return llvm::any_of(getControlOperands(op),
                      [&](Value value) { return isData(value); });
}

DenseSet<Value>
DataDependence::getSliceWithoutData(ArrayRef<Value> roots) const {
  DenseSet<Value> slice;
  SmallVector<Value> worklist(roots);
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    if (isData(value) || !slice.insert(value).second)
      continue;
    Operation *op = value.getDefiningOp();
    if (!op)
      op = value.getParentRegion()->getParentOp();
    if (!isControlFlow(op)) {
      llvm::append_range(worklist, op->getOperands());
      continue;
    }
    worklist.append(getControlOperands(op));
    for (const auto &[operand, inputs] : getForwarding(op)) {
      if (!llvm::is_contained(inputs, value))
        continue;
      worklist.push_back(operand->get());
      // An operand is forwarded to all its successor inputs or to none.
      worklist.append(inputs);
    }
  }
  return slice;
}
