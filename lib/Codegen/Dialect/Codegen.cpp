//===- Codegen.cpp - The dialect and its attributes -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Codegen/Dialect/Codegen.h"

#include "pooling/Window/SizeList.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling;

#include "pooling/Codegen/Dialect/CodegenDialect.cpp.inc"
#include "pooling/Codegen/Dialect/CodegenEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "pooling/Codegen/Dialect/CodegenAttrs.cpp.inc"

void PoolingCodegenDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "pooling/Codegen/Dialect/CodegenAttrs.cpp.inc"
      >();
  addOperations<TileOp>();
}

LogicalResult
PoolingCodegenDialect::verifyOperationAttribute(Operation *op,
                                                NamedAttribute attribute) {
  StringRef name = attribute.getName();
  if ((name == getTargetAttrName() && !isa<TargetAttr>(attribute.getValue())) ||
      (name == getGroupAttrName() && !isa<GroupAttr>(attribute.getValue())) ||
      (name == getMappingAttrName() && !isa<MappingAttr>(attribute.getValue())))
    return op->emitError() << "'" << name << "' must be a #" << name
                           << ", but is " << attribute.getValue();
  return success();
}

using ErrorEmitter = function_ref<InFlightDiagnostic()>;

static LogicalResult verifyPowerOfTwo(ErrorEmitter emitError, StringRef name,
                                      int64_t value, int64_t least,
                                      int64_t greatest) {
  if (value >= least && value <= greatest && llvm::isPowerOf2_64(value))
    return success();
  InFlightDiagnostic error = emitError();
  error << "'" << name << "' must be a power of two ";
  if (least > 1)
    error << "from " << least << " ";
  return error << "up to " << greatest << ", but is " << value;
}

static LogicalResult verifyThreads(ErrorEmitter emitError, int64_t block,
                                   int64_t split, int64_t splitStride) {
  if (failed(
          verifyPowerOfTwo(emitError, "split", split, 1, kMaxScheduleFactor)) ||
      failed(verifyPowerOfTwo(emitError, "split_stride", splitStride, 1,
                              kMaxScheduleFactor)))
    return failure();
  int64_t teamSpan = split * splitStride;
  if (block < 1 || block > kMaxScheduleFactor || block % teamSpan != 0)
    return emitError() << "'block' must be a multiple of " << teamSpan
                       << " up to " << kMaxScheduleFactor << ", but is "
                       << block;
  return success();
}

//===----------------------------------------------------------------------===//
// ScheduleAttr
//===----------------------------------------------------------------------===//

ScheduleAttr ScheduleAttr::withLoops(int64_t lanes, LaneUse use) const {
  return get(getContext(), getProcessor(),
             SmallVector<int64_t>(getTile().size(), 1), lanes, use,
             /*unroll=*/0, /*task=*/{},
             /*prefetch=*/0, /*defer_nan=*/false, getBlock(), /*split=*/1,
             /*split_stride=*/1, getBox(), getCopyPlanes(), getTwoPasses());
}

LogicalResult ScheduleAttr::verify(ErrorEmitter emitError, Processor processor,
                                   ArrayRef<int64_t> tile, int64_t lanes,
                                   LaneUse, int64_t unroll,
                                   ArrayRef<int64_t> task, int64_t prefetch,
                                   bool deferNaN, int64_t block, int64_t split,
                                   int64_t splitStride, ArrayRef<int64_t> box,
                                   bool copyPlanes, bool twoPasses) {
  if (failed(
          verifyPowerOfTwo(emitError, "lanes", lanes, 1, kMaxScheduleFactor)))
    return failure();
  for (auto [name, sizes] : {std::pair{"tile", tile}, {"box", box}})
    for (int64_t size : sizes)
      if (size < 1 || size > kMaxScheduleFactor)
        return emitError() << "'" << name << "' sizes must lie in [1, "
                           << kMaxScheduleFactor << "], but one is " << size;
  for (auto [name, sizes] : {std::pair{"task", task}, {"box", box}})
    if (!sizes.empty() && sizes.size() != tile.size())
      return emitError() << "'" << name << "' has " << sizes.size()
                         << " sizes, but 'tile' has " << tile.size();
  for (int64_t size : task)
    if (size < 0 || size > INT32_MAX)
      return emitError() << "'task' sizes must lie in [0, 2^31), but one is "
                         << size;
  for (auto [name, value] :
       {std::pair{"unroll", unroll}, {"prefetch", prefetch}})
    if (value < 0 || value > INT32_MAX)
      return emitError() << "'" << name << "' must lie in [0, 2^31), but is "
                         << value;

  bool isStaged = copyPlanes || twoPasses;
  if (box.empty() ? isStaged : !isStaged && processor != Processor::Cpu)
    return emitError() << "'box' goes with 'copy_planes' or 'two_passes'";

  if (processor == Processor::Cpu) {
    if (block != 0 || split != 1 || splitStride != 1 || copyPlanes)
      return emitError() << "'block', 'split', 'split_stride' and "
                            "'copy_planes' are for cuda";
    return success();
  }
  if (!task.empty() || prefetch != 0 || deferNaN)
    return emitError() << "'task', 'prefetch' and 'defer_nan' are for cpu";
  return verifyThreads(emitError, block, split, splitStride);
}

//===----------------------------------------------------------------------===//
// TargetAttr and MappingAttr
//===----------------------------------------------------------------------===//

LogicalResult GroupAttr::verify(ErrorEmitter emitError, int64_t,
                                ArrayRef<int64_t> box) {
  for (int64_t size : box)
    if (size < 0 || size > kMaxBoxSize)
      return emitError() << "'box' must lie in [0, " << kMaxBoxSize
                         << "], but has " << size;
  return success();
}

TargetAttr TargetAttr::lookup(Operation *op) {
  for (; op; op = op->getParentOp())
    if (auto target = op->getAttrOfType<TargetAttr>(getTargetAttrName()))
      return target;
  return {};
}

LogicalResult TargetAttr::verify(ErrorEmitter emitError, TargetKind kind,
                                 int64_t vectorBits, int64_t registers,
                                 int64_t scratchBytes, int64_t maskedLoadBits,
                                 bool, int64_t shuffleBits, bool, bool,
                                 int64_t cacheLine, int64_t l1Bytes,
                                 int64_t l1Ways, int64_t l2Bytes,
                                 int64_t llcBytes, int64_t subgroup,
                                 int64_t maxBlock, int64_t saturatingThreads,
                                 bool, bool, int64_t atomicBits) {
  // A GPU's access holds at least one element of any type.
  int64_t leastBits = kind == TargetKind::Gpu ? 64 : 8;
  if (failed(verifyPowerOfTwo(emitError, "vector_bits", vectorBits, leastBits,
                              kMaxVectorBits)) ||
      failed(verifyPowerOfTwo(emitError, "shuffle_bits", shuffleBits, 64,
                              kMaxVectorBits)) ||
      failed(verifyPowerOfTwo(emitError, "cache_line", cacheLine, 16, 1024)) ||
      failed(verifyPowerOfTwo(emitError, "atomic_bits", atomicBits, 32, 64)) ||
      failed(verifyPowerOfTwo(emitError, "subgroup", subgroup, 1, 128)) ||
      failed(verifyPowerOfTwo(emitError, "max_block", maxBlock, subgroup,
                              kMaxScheduleFactor)))
    return failure();
  using Fact = std::tuple<StringRef, int64_t, int64_t>;
  for (auto [name, value, least] :
       {Fact{"registers", registers, 1},
        {"scratch_bytes", scratchBytes, 0},
        {"masked_load_bits", maskedLoadBits, 0},
        {"l1_ways", l1Ways, 1},
        {"l1_bytes", l1Bytes, l1Ways},
        {"l2_bytes", l2Bytes, 0},
        {"llc_bytes", llcBytes, 0},
        {"saturating_threads", saturatingThreads, 1}})
    if (value < least || value > INT32_MAX)
      return emitError() << "'" << name << "' must lie in [" << least
                         << ", 2^31), but is " << value;
  return success();
}

LogicalResult MappingAttr::verify(ErrorEmitter emitError, Worker worker,
                                  int64_t block, int64_t split,
                                  int64_t splitStride) {
  if (worker == Worker::Blocks && split != 1)
    return emitError() << "'split' is for 'threads'";
  return verifyThreads(emitError, block, split, splitStride);
}
