//===- OutlineKernels.cpp - Launches to kernels of one device module ------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Utils/GPUUtils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace mlir::pooling {
#define GEN_PASS_DEF_OUTLINEKERNELSPASS
#include "pooling/Codegen/GPU/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;

static SetVector<Value> getCaptures(gpu::LaunchOp launch) {
  SetVector<Value> captures;
  getUsedValuesDefinedAbove(launch.getBody(), captures);
  return captures;
}

/// Whether a kernel computes `value` for itself. Each `memref.view` of the
/// workspace stays an argument, so that it is known not to overlap the others.
static bool isRecomputed(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || isa<memref::ViewOp>(op))
    return false;
  return op->hasTrait<OpTrait::ConstantLike>() ||
         isa<memref::GetGlobalOp, memref::ExtractStridedMetadataOp,
             ViewLikeOpInterface>(op) ||
         (isa<VectorType>(value.getType()) && isPure(op));
}

static void sinkRecomputedValues(gpu::LaunchOp launch) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Value value : getCaptures(launch)) {
      if (!isRecomputed(value))
        continue;
      Operation *original = value.getDefiningOp();
      Operation *copy =
          OpBuilder::atBlockBegin(&launch.getBody().front()).clone(*original);
      replaceAllUsesInRegionWith(
          value, copy->getResult(cast<OpResult>(value).getResultNumber()),
          launch.getBody());
      if (isOpTriviallyDead(original))
        original->erase();
      changed = true;
    }
  }
}

/// Makes `launch` capture the dense `buffer` as its first element and its
/// dynamic sizes.
static void captureAsPointerAndSizes(gpu::LaunchOp launch, Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  Location loc = buffer.getLoc();
  OpBuilder b(launch);
  OpFoldResult zero = b.getIndexAttr(0);
  Value pointer = memref::ReinterpretCastOp::create(
      b, loc, MemRefType::get({}, type.getElementType()), buffer, zero,
      ArrayRef<OpFoldResult>(), ArrayRef<OpFoldResult>());
  SmallVector<OpFoldResult> sizes = memref::getMixedSizes(b, loc, buffer);

  b.setInsertionPointToStart(&launch.getBody().front());
  SmallVector<int64_t> staticStrides = type.getStridesAndOffset().first;
  SmallVector<OpFoldResult> strides =
      getAsIndexOpFoldResult(b.getContext(), staticStrides);
  for (int64_t dim = type.getRank() - 2; dim >= 0; --dim)
    if (ShapedType::isDynamic(staticStrides[dim]))
      strides[dim] =
          arith::MulIOp::create(
              b, loc, getValueOrCreateConstantIndexOp(b, loc, strides[dim + 1]),
              getValueOrCreateConstantIndexOp(b, loc, sizes[dim + 1]))
              .getResult();
  replaceAllUsesInRegionWith(buffer,
                             memref::ReinterpretCastOp::create(
                                 b, loc, type, pointer, zero, sizes, strides),
                             launch.getBody());
}

static LogicalResult prepareCaptures(gpu::LaunchOp launch) {
  sinkRecomputedValues(launch);
  for (Value value : getCaptures(launch)) {
    auto type = dyn_cast<MemRefType>(value.getType());
    if (!type)
      continue;
    if (!type.getLayout().isIdentity())
      return launch.emitOpError("uses a buffer that is not dense: ") << type;
    if (!type.hasStaticShape() || type.getNumElements() == 0)
      captureAsPointerAndSizes(launch, value);
  }
  return success();
}

/// Names a kernel after its function, in the characters that PTX allows.
static std::string getKernelName(gpu::LaunchOp launch) {
  std::string name =
      launch->getParentOfType<FunctionOpInterface>().getName().str();
  std::replace_if(
      name.begin(), name.end(), [](char c) { return !llvm::isAlnum(c); }, '_');
  // `__kernel` is a keyword of OpenCL C.
  if (name.empty() || name == "_")
    return "unnamed_kernel";
  return (llvm::isDigit(name.front()) ? "_" : "") + name + "_kernel";
}

static void outline(gpu::LaunchOp launch, SymbolTable &kernels) {
  SmallVector<Value> operands;
  gpu::GPUFuncOp kernel =
      outlineKernelFunc(launch, getKernelName(launch), operands);
  kernels.insert(kernel);

  OpBuilder b(launch);
  for (auto [index, operand] : llvm::enumerate(operands))
    if (isa<MemRefType>(operand.getType()))
      kernel.setArgAttr(index, LLVM::LLVMDialect::getNoAliasAttrName(),
                        b.getUnitAttr());
  // Only allocations in the entry block can be kept in registers.
  kernel.walk([&](memref::AllocaOp alloca) {
    if (alloca->getNumOperands() == 0)
      alloca->moveBefore(&kernel.front(), kernel.front().begin());
  });

  gpu::LaunchFuncOp::create(b, launch.getLoc(), kernel,
                            launch.getGridSizeOperandValues(),
                            launch.getBlockSizeOperandValues(),
                            /*dynamicSharedMemorySize=*/nullptr, operands);
  launch.erase();
}

namespace {
struct OutlineKernels : pooling::impl::OutlineKernelsPassBase<OutlineKernels> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<gpu::LaunchOp> launches;
    module.walk([&](gpu::LaunchOp launch) { launches.push_back(launch); });
    if (launches.empty())
      return;

    OpBuilder b(module.getContext());
    auto device = gpu::GPUModuleOp::create(b, module.getLoc(), "kernels");
    SymbolTable(module).insert(device);
    module->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                    b.getUnitAttr());
    for (auto global :
         llvm::make_early_inc_range(module.getOps<memref::GlobalOp>())) {
      global->moveBefore(device.getBody(), device.getBody()->end());
    }

    SymbolTable kernels(device);
    for (gpu::LaunchOp launch : launches) {
      if (failed(prepareCaptures(launch)))
        return signalPassFailure();
      outline(launch, kernels);
    }
  }
};
} // namespace
