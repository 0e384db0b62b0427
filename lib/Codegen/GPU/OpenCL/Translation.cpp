//===- Translation.cpp - From a gpu.module to OpenCL C --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/GPU/OpenCL/Translation.h"

#include "Kernel.h"

#include "pooling/Codegen/Dialect/Codegen.h"
#include "pooling/Runtime/OpenCLImage.h"

#include "mlir/Dialect/GPU/IR/CompilationInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::opencl;

static LogicalResult printTable(memref::GlobalOp global, Preamble &preamble,
                                raw_ostream &stream) {
  constexpr size_t kElementsPerLine = 8;
  auto values =
      dyn_cast_if_present<ElementsAttr>(global.getConstantInitValue());
  Type element = global.getType().getElementType();
  std::optional<CType> type = CType::getElement(element, /*indexBits=*/64);
  if (!isa_and_present<DenseElementsAttr>(values) || !type)
    return global.emitOpError(
        "must be a dense constant of numbers to become OpenCL C");
  if (element.isF64())
    preamble.extensions.insert("cl_khr_fp64");

  std::string name = format("table{0}", preamble.tables.size());
  stream << "\n__constant " << type->getStored().getName() << ' ' << name
         << "[] = {" << (values.empty() ? "0" : "");
  for (auto [index, value] : llvm::enumerate(values.getValues<Attribute>()))
    stream << (index % kElementsPerLine == 0 ? "\n    " : " ")
           << type->getLiteral(value) << ',';
  stream << "\n};\n";
  preamble.tables[global.getSymNameAttr()] = name;
  return success();
}

LogicalResult pooling::translateToOpenCL(gpu::GPUModuleOp module,
                                         raw_ostream &stream) {
  Preamble preamble;
  std::string text;
  llvm::raw_string_ostream body(text);
  for (auto global : module.getOps<memref::GlobalOp>())
    if (!SymbolTable::symbolKnownUseEmpty(global, module) &&
        failed(printTable(global, preamble, body)))
      return failure();
  for (auto kernel : module.getOps<gpu::GPUFuncOp>())
    if (failed(printKernel(kernel, preamble, body << '\n')))
      return failure();

  // A fused product and sum would round differently from device to device.
  stream << "#pragma OPENCL FP_CONTRACT OFF\n";
  for (const std::string &extension : preamble.extensions)
    stream << kExtensionPrefix << extension << " : enable\n";
  for (const std::string &function : preamble.functions)
    stream << '\n' << function << '\n';
  stream << text;
  return success();
}

static int64_t countLocalBytes(gpu::GPUFuncOp kernel) {
  SmallVector<Value> buffers(kernel.getWorkgroupAttributions());
  kernel.walk([&](memref::AllocaOp alloca) {
    if (gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(alloca.getType()))
      buffers.push_back(alloca);
  });
  int64_t bytes = 0;
  for (Value buffer : buffers) {
    auto type = cast<MemRefType>(buffer.getType());
    CType element = *CType::getElement(type.getElementType(), /*indexBits=*/64);
    bytes += type.getNumElements() * (element.getStored().bits / 8);
  }
  return bytes;
}

/// Refuses what `target` cannot do, in a kernel that has a translation.
static LogicalResult checkLimits(gpu::GPUFuncOp kernel, TargetAttr target) {
  if (int64_t bytes = countLocalBytes(kernel); bytes > target.getScratchBytes())
    return emitError(kernel.getLoc(), "the kernel needs ")
           << bytes << " bytes of local memory, but the device has "
           << target.getScratchBytes();
  if (std::optional<ArrayRef<int32_t>> sizes = kernel.getKnownBlockSize();
      sizes && sizes->front() > target.getMaxBlock())
    return emitError(kernel.getLoc(), "the kernel needs work-groups of ")
           << sizes->front() << ", but the device takes at most "
           << target.getMaxBlock();

  auto isF64 = [](Type type) { return getElementTypeOrSelf(type).isF64(); };
  auto visit = [&](Operation *op) -> WalkResult {
    if (!target.getF64() && llvm::any_of(op->getOperandTypes(), isF64))
      return emitError(op->getLoc(), "this needs f64, which the device lacks");
    auto atomic = dyn_cast<memref::AtomicRMWOp>(op);
    if (atomic &&
        atomic.getType().getIntOrFloatBitWidth() > target.getAtomicBits())
      return emitError(op->getLoc(), "this needs atomic updates of ")
             << atomic.getType() << ", which the device lacks";
    return WalkResult::advance();
  };
  return failure(kernel.walk(visit).wasInterrupted());
}

namespace {
struct OpenCLTarget : gpu::TargetAttrInterface::FallbackModel<OpenCLTarget> {
  std::optional<SmallVector<char, 0>>
  serializeToObject(Attribute target, Operation *op,
                    const gpu::TargetOptions &) const {
    auto module = cast<gpu::GPUModuleOp>(op);
    SmallVector<char, 0> text;
    llvm::raw_svector_ostream stream(text);
    if (failed(translateToOpenCL(module, stream)))
      return std::nullopt;
    for (auto kernel : module.getOps<gpu::GPUFuncOp>())
      if (failed(checkLimits(kernel, cast<TargetAttr>(target))))
        return std::nullopt;
    return text;
  }

  Attribute createObject(Attribute target, Operation *,
                         const SmallVector<char, 0> &text,
                         const gpu::TargetOptions &) const {
    return gpu::ObjectAttr::get(
        target, gpu::CompilationTarget::Assembly,
        StringAttr::get(target.getContext(),
                        StringRef(text.data(), text.size())));
  }
};
} // namespace

void pooling::registerOpenCLTargetInterfaceExternalModels(
    DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, PoolingCodegenDialect *) {
    TargetAttr::attachInterface<OpenCLTarget>(*context);
  });
}
