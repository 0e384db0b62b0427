//===- Kernel.cpp - A gpu.func as OpenCL C --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"

#include "Memory.h"

#include "pooling/Runtime/OpenCLImage.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling::opencl;

namespace {
class KernelPrinter {
public:
  KernelPrinter(raw_ostream &stream, Preamble &preamble, unsigned indexBits)
      : out(stream, preamble, indexBits), memory(out) {}

  LogicalResult print(gpu::GPUFuncOp kernel);

private:
  /// The variables that carry values out of a region, or around a loop.
  using Variables = SmallVector<Pieces>;

  LogicalResult printSignature(gpu::GPUFuncOp kernel);
  LogicalResult printOp(Operation *op);
  /// Writes the only block of `region`, and assigns what it yields to
  /// `results`.
  LogicalResult printRegion(Region &region, const Variables &results);
  LogicalResult printFor(scf::ForOp loop);
  LogicalResult printWhile(scf::WhileOp loop);
  LogicalResult printIf(scf::IfOp branch);
  LogicalResult printSwitch(scf::IndexSwitchOp branch);
  bool printLeaf(Operation *op);

  /// Declares variables for `values`, which start as `inits` if there are any.
  Variables declare(ValueRange values, ValueRange inits = {});
  void bind(ValueRange values, const Variables &variables);
  void assign(const Variables &variables, ValueRange values);

  Emitter out;
  MemoryPrinter memory;
};
} // namespace

KernelPrinter::Variables KernelPrinter::declare(ValueRange values,
                                                ValueRange inits) {
  Variables variables;
  for (auto [index, value] : llvm::enumerate(values))
    variables.push_back(out.declare(
        value.getType(), inits.empty() ? Pieces() : out.get(inits[index])));
  bind(values, variables);
  return variables;
}

void KernelPrinter::bind(ValueRange values, const Variables &variables) {
  for (auto [value, names] : llvm::zip_equal(values, variables))
    out.bind(value, names);
}

void KernelPrinter::assign(const Variables &variables, ValueRange values) {
  // A loop may pass one of its variables on in another.
  Variables sources;
  for (auto [names, value] : llvm::zip_equal(variables, values)) {
    Pieces source = out.get(value);
    bool isOverwritten =
        source != names && llvm::is_contained(variables, source);
    sources.push_back(isOverwritten ? out.declare(value.getType(), source)
                                    : source);
  }
  for (auto [names, source] : llvm::zip_equal(variables, sources))
    for (auto [name, piece] : llvm::zip_equal(names, source))
      if (name != piece)
        out.line("{0} = {1};", name, piece);
}

LogicalResult KernelPrinter::printRegion(Region &region,
                                         const Variables &results) {
  if (!region.hasOneBlock())
    return region.getParentOp()->emitOpError(
        "has unstructured control flow, which the OpenCL target does not take");
  for (Operation &op : region.front().without_terminator())
    if (failed(printOp(&op)))
      return failure();
  Operation *terminator = region.front().getTerminator();
  auto condition = dyn_cast<scf::ConditionOp>(terminator);
  assign(results, condition ? condition.getArgs() : terminator->getOperands());
  if (condition)
    out.line("if (!{0}) break;", out.getScalar(condition.getCondition()));
  return success();
}

/// In a kernel with barriers, PoCL runs all work-items in step through a loop
/// whose bounds they share, even inside code that only some of them reach.
static bool mayBeRunInStep(scf::ForOp loop) {
  auto hasBarrier = [](Operation *root) {
    return root->walk([](gpu::BarrierOp) { return WalkResult::interrupt(); })
        .wasInterrupted();
  };
  auto kernel = loop->getParentOfType<gpu::GPUFuncOp>();
  return loop->getParentOp() != kernel && !hasBarrier(loop) &&
         hasBarrier(kernel);
}

LogicalResult KernelPrinter::printFor(scf::ForOp loop) {
  Variables carried = declare(loop.getRegionIterArgs(), loop.getInitArgs());
  bind(loop.getResults(), carried);
  CType type = out.getElement(loop.getInductionVar().getType());
  std::string name = out.makeName("i");
  std::string end = out.getScalar(loop.getUpperBound());
  out.bind(loop.getInductionVar(), {name});
  bool isSigned = !loop.getUnsignedCmp();
  std::string begin = out.getScalar(loop.getLowerBound());
  // This term is 0, but makes the bound each work-item's own.
  if (mayBeRunInStep(loop))
    begin += " + (get_local_id(0) >> 16)";
  out.open(format("for ({0} {1} = {2}; {3} < {4}; {1} += {5})", type.getName(),
                  name, begin, isSigned ? type.asSigned(name) : name,
                  isSigned ? type.asSigned(end) : end,
                  out.getScalar(loop.getStep())));
  LogicalResult result = printRegion(loop.getRegion(), carried);
  out.close();
  return result;
}

LogicalResult KernelPrinter::printWhile(scf::WhileOp loop) {
  Variables carried = declare(loop.getBeforeArguments(), loop.getInits());
  Variables results = declare(loop.getResults());
  bind(loop.getAfterArguments(), results);
  out.open("for (;;)");
  bool isPrinted = succeeded(printRegion(loop.getBefore(), results)) &&
                   succeeded(printRegion(loop.getAfter(), carried));
  out.close();
  return success(isPrinted);
}

LogicalResult KernelPrinter::printIf(scf::IfOp branch) {
  Variables results = declare(branch.getResults());
  out.open(format("if ({0})", out.getScalar(branch.getCondition())));
  if (failed(printRegion(branch.getThenRegion(), results)))
    return failure();
  if (!branch.getElseRegion().empty()) {
    out.close("else");
    if (failed(printRegion(branch.getElseRegion(), results)))
      return failure();
  }
  out.close();
  return success();
}

LogicalResult KernelPrinter::printSwitch(scf::IndexSwitchOp branch) {
  Variables results = declare(branch.getResults());
  CType type = out.getElement(branch.getArg().getType());
  std::string number = type.asSigned(out.getScalar(branch.getArg()));
  for (auto [index, value, region] :
       llvm::enumerate(branch.getCases(), branch.getCaseRegions())) {
    std::string test = format("if ({0} == {1}l)", number, value);
    index == 0 ? out.open(test) : out.close("else " + test);
    if (failed(printRegion(region, results)))
      return failure();
  }
  branch.getCases().empty() ? out.open("") : out.close("else");
  LogicalResult result = printRegion(branch.getDefaultRegion(), results);
  out.close();
  return result;
}

bool KernelPrinter::printLeaf(Operation *op) {
  auto query = [&](StringRef function) {
    return [this, function](auto place) {
      out.define(place, format("get_{0}({1})", function,
                               llvm::to_underlying(place.getDimension())));
      return true;
    };
  };
  return TypeSwitch<Operation *, bool>(op)
      .Case<gpu::ThreadIdOp>(query("local_id"))
      .Case<gpu::BlockIdOp>(query("group_id"))
      .Case<gpu::GlobalIdOp>(query("global_id"))
      .Case<gpu::BlockDimOp>(query("local_size"))
      .Case<gpu::GridDimOp>(query("num_groups"))
      .Case([&](gpu::BarrierOp) {
        out.line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
        return true;
      })
      .Case([&](arith::ConstantOp constant) {
        if (!isa<IntegerAttr, FloatAttr, DenseElementsAttr>(
                constant.getValue()))
          return false;
        out.bindConstant(constant, constant.getValue());
        return true;
      })
      .Case([&](ub::PoisonOp poison) {
        Attribute zero = Builder(op).getZeroAttr(poison.getType());
        if (zero)
          out.bindConstant(poison, zero);
        return zero != nullptr;
      })
      .Default([&](Operation *) {
        return memory.print(op) || printElementwise(out, op) ||
               printLaneMove(out, op);
      });
}

/// Fails unless OpenCL C can hold the values of `type`.
static LogicalResult checkType(Operation *op, Type type, Preamble &preamble) {
  auto vector = dyn_cast<VectorType>(type);
  Type element = getElementTypeOrSelf(type);
  if ((isa<ShapedType>(type) && !isa<VectorType, MemRefType>(type)) ||
      (vector && (vector.getRank() > 1 || vector.isScalable())) ||
      !CType::getElement(element, /*indexBits=*/64))
    return op->emitOpError("uses ") << type << ", which OpenCL C lacks";
  if (element.isF64())
    preamble.extensions.insert("cl_khr_fp64");
  return success();
}

LogicalResult KernelPrinter::printOp(Operation *op) {
  for (Type type : op->getResultTypes())
    if (failed(checkType(op, type, out.preamble)))
      return failure();
  if (op->getNumRegions() != 0 &&
      llvm::any_of(
          llvm::concat<Value>(ValueRange(op->getOperands()),
                              ValueRange(op->getResults())),
          [](Value value) { return isa<MemRefType>(value.getType()); }))
    return op->emitOpError("chooses among buffers, which the OpenCL target "
                           "cannot do in a kernel");
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](scf::ForOp loop) { return printFor(loop); })
      .Case([&](scf::WhileOp loop) { return printWhile(loop); })
      .Case([&](scf::IfOp branch) { return printIf(branch); })
      .Case([&](scf::IndexSwitchOp branch) { return printSwitch(branch); })
      .Case([&](scf::ExecuteRegionOp scope) {
        return printRegion(scope.getRegion(), declare(scope.getResults()));
      })
      .Default([&](Operation *) -> LogicalResult {
        if (printLeaf(op))
          return success();
        return op->emitOpError("has no translation to OpenCL C: ")
               << FunctionType::get(op->getContext(), op->getOperandTypes(),
                                    op->getResultTypes());
      });
}

/// Whether an op has the effect `Effect` on `buffer` or on a view of it.
template <typename Effect>
static bool isAccessed(Value buffer) {
  return llvm::any_of(buffer.getUsers(), [&](Operation *user) {
    return hasEffect<Effect>(user, buffer) ||
           llvm::any_of(user->getResults(), [](Value result) {
             return isa<MemRefType>(result.getType()) &&
                    isAccessed<Effect>(result);
           });
  });
}

LogicalResult KernelPrinter::printSignature(gpu::GPUFuncOp kernel) {
  std::string table, parameters;
  llvm::ListSeparator comma(",");
  for (auto [index, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    auto buffer = dyn_cast<MemRefType>(type);
    if (failed(checkType(kernel, type, out.preamble)))
      return failure();
    if (isa<VectorType>(type) ||
        (buffer && (!buffer.hasStaticShape() || buffer.getMemorySpace() ||
                    !buffer.getLayout().isIdentity())))
      return kernel.emitOpError("must take scalars and dense buffers of static "
                                "shape, but takes ")
             << type;
    Value argument = kernel.getArgument(index);
    CType stored = out.getElement(type).getStored();
    StringRef kind = kValueArgument;
    parameters += StringRef(comma);
    if (buffer) {
      bool isWritten = isAccessed<MemoryEffects::Write>(argument);
      kind = !isWritten                                  ? kReadArgument
             : isAccessed<MemoryEffects::Read>(argument) ? kUpdatedArgument
                                                         : kWrittenArgument;
      bool isUnique =
          kernel.getArgAttr(index, LLVM::LLVMDialect::getNoAliasAttrName()) !=
          nullptr;
      parameters += format("\n    __global {0}{1} *{2}arg{3}, ulong offset{3}",
                           isWritten ? "" : "const ", stored.getName(),
                           isUnique ? "restrict " : "", index);
    } else {
      parameters += format("\n    {0} arg{1}", stored.getName(), index);
    }
    table += format(" {0} {1}", kind, stored.bits / 8);
  }

  out.line("{0}{1}:{2}", kArgumentsPrefix, kernel.getName(), table);
  if (std::optional<ArrayRef<int32_t>> sizes = kernel.getKnownBlockSize())
    out.line("__attribute__((reqd_work_group_size({0:$[, ]})))",
             llvm::make_range(sizes->begin(), sizes->end()));
  out.open(format("__kernel void {0}({1})", kernel.getName(),
                  parameters.empty() ? "void" : parameters));
  return success();
}

LogicalResult KernelPrinter::print(gpu::GPUFuncOp kernel) {
  if (failed(printSignature(kernel)))
    return failure();
  for (auto [buffers, isLocal] :
       {std::pair{kernel.getWorkgroupAttributions(), true},
        {kernel.getPrivateAttributions(), false}}) {
    for (Value buffer : buffers) {
      if (failed(checkType(kernel, buffer.getType(), out.preamble)))
        return failure();
      auto type = cast<MemRefType>(buffer.getType());
      if (!type.hasStaticShape() || !type.getLayout().isIdentity())
        return kernel.emitOpError("has no array for ") << type;
      memory.declare(buffer, isLocal);
    }
  }
  for (auto [index, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    Value argument = kernel.getArgument(index);
    std::string name = format("arg{0}", index);
    if (isa<MemRefType>(type)) {
      out.line("{0} += offset{1};", name, index);
      memory.bind(argument, name);
    } else if (type.isInteger(1)) {
      out.define(argument, out.getElement(type).getStored().testLowBit(name));
    } else {
      out.bind(argument, {name});
    }
  }
  LogicalResult result = printRegion(kernel.getBody(), /*results=*/{});
  out.close();
  return result;
}

LogicalResult pooling::opencl::printKernel(gpu::GPUFuncOp kernel,
                                           Preamble &preamble,
                                           raw_ostream &stream) {
  StringRef name = kernel.getName();
  // The suffix keeps a name apart from OpenCL's, and from the printer's own.
  if (!kernel.isKernel() || !name.contains("_kernel") || name == "__kernel" ||
      llvm::isDigit(name.front()) ||
      !llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    return kernel.emitOpError("must be a kernel with a name such as "
                              "'pool_kernel' to become OpenCL C");
  // The host passes 64 bits for an index.
  bool isNarrow = kernel->hasAttr(kNarrowIndexAttrName) &&
                  llvm::none_of(kernel.getArgumentTypes(), [](Type type) {
                    return getElementTypeOrSelf(type).isIndex();
                  });
  return KernelPrinter(stream, preamble, isNarrow ? 32 : 64).print(kernel);
}
