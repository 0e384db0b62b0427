//===- Memory.cpp - Memrefs as pointers -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Memory.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::pooling::opencl;

void MemoryPrinter::bind(Value memref, StringRef pointer) {
  MLIRContext *context = memref.getContext();
  auto type = cast<MemRefType>(memref.getType());
  SmallVector<int64_t> strides(type.getRank(), 1);
  for (int64_t dim = type.getRank() - 2; dim >= 0; --dim)
    strides[dim] = strides[dim + 1] * type.getDimSize(dim + 1);
  views[memref] = {pointer.str(), getAsIndexOpFoldResult(context, 0),
                   getAsIndexOpFoldResult(context, type.getShape()),
                   getAsIndexOpFoldResult(context, strides)};
}

void MemoryPrinter::declare(Value memref, bool isLocal) {
  auto type = cast<MemRefType>(memref.getType());
  std::string name = out.makeName(isLocal ? "shared" : "array");
  out.line("{0}{1} {2}[{3}];", isLocal ? "__local " : "",
           out.getElement(type).getStored().getName(), name,
           std::max<int64_t>(type.getNumElements(), 1));
  bind(memref, name);
}

std::string MemoryPrinter::getOffset(Value memref, ValueRange indices,
                                     int64_t lane) const {
  const View &view = views.at(memref);
  SmallVector<std::string> terms;
  if (!isZeroInteger(view.offset))
    terms.push_back(out.getIndex(view.offset));
  for (auto [index, stride] : llvm::zip_equal(indices, view.strides))
    if (!isZeroInteger(index))
      terms.push_back(format(isOneInteger(stride) ? "{0}" : "{0} * {1}",
                             out.getScalar(index), out.getIndex(stride)));
  if (lane != 0 || terms.empty())
    terms.push_back(std::to_string(lane));
  return llvm::join(terms, " + ");
}

/// A sum of 32-bit offsets must wrap before it is added to a pointer.
static std::string getAddress(StringRef pointer, StringRef offset) {
  return format(offset.contains(' ') ? "{0} + ({1})" : "{0} + {1}", pointer,
                offset);
}

void MemoryPrinter::load(Value result, Value memref, ValueRange indices) {
  StringRef pointer = views.at(memref).pointer;
  Pieces pieces;
  int64_t lane = 0;
  for (CType type : out.split(result.getType())) {
    std::string offset = getOffset(memref, indices, lane);
    std::string stored = type.isVector()
                             ? format("vload{0}(0, {1})", type.lanes,
                                      getAddress(pointer, offset))
                             : format("{0}[{1}]", pointer, offset);
    pieces.push_back(type.isCondition() ? type.getStored().testLowBit(stored)
                                        : stored);
    lane += type.lanes;
  }
  out.define(result, pieces);
}

void MemoryPrinter::store(Value value, Value memref, ValueRange indices) {
  StringRef pointer = views.at(memref).pointer;
  int64_t lane = 0;
  for (auto [type, piece] :
       llvm::zip_equal(out.split(value.getType()), out.get(value))) {
    std::string offset = getOffset(memref, indices, lane);
    std::string stored = type.isCondition()
                             ? type.getStored().convert(type.asUnsigned(piece))
                             : piece;
    if (type.isVector())
      out.line("vstore{0}({1}, 0, {2});", type.lanes, stored,
               getAddress(pointer, offset));
    else
      out.line("{0}[{1}] = {2};", pointer, offset, stored);
    lane += type.lanes;
  }
}

SmallVector<std::string> MemoryPrinter::getElements(Value memref,
                                                    ValueRange indices,
                                                    int64_t lanes,
                                                    Value steps) const {
  SmallVector<std::string> offsets;
  if (steps) {
    CType type = out.getElement(steps.getType());
    for (const std::string &step : out.getScalars(steps))
      offsets.push_back(getOffset(memref, indices) + " + " +
                        type.asSigned(step));
  } else {
    for (int64_t lane : llvm::seq(lanes))
      offsets.push_back(getOffset(memref, indices, lane));
  }
  return llvm::map_to_vector(offsets, [&](const std::string &offset) {
    return format("{0}[{1}]", views.at(memref).pointer, offset);
  });
}

template <typename AccessOp>
bool MemoryPrinter::loadLanes(AccessOp op, ValueRange indices, Value steps) {
  SmallVector<Lane> lanes;
  for (auto [condition, element, otherwise] :
       llvm::zip_equal(out.getScalars(op.getMask()),
                       getElements(op.getBase(), indices,
                                   op.getVectorType().getNumElements(), steps),
                       out.getScalars(op.getPassThru())))
    lanes.push_back({format(condition == "true" ? "{1}" : "{0} ? {1} : {2}",
                            condition, element, otherwise)});
  out.defineLanes(op.getResult(), lanes);
  return true;
}

template <typename AccessOp>
bool MemoryPrinter::storeLanes(AccessOp op, ValueRange indices, Value steps) {
  for (auto [condition, element, scalar] :
       llvm::zip_equal(out.getScalars(op.getMask()),
                       getElements(op.getBase(), indices,
                                   op.getVectorType().getNumElements(), steps),
                       out.getScalars(op.getValueToStore())))
    out.line("if ({0}) {1} = {2};", condition, element, scalar);
  return true;
}

bool MemoryPrinter::update(memref::AtomicRMWOp op) {
  using Kind = arith::AtomicRMWKind;
  static const std::pair<Kind, StringRef> kFunctions[] = {
      {Kind::addi, "add"}, {Kind::andi, "and"}, {Kind::assign, "xchg"},
      {Kind::maxs, "max"}, {Kind::maxu, "max"}, {Kind::mins, "min"},
      {Kind::minu, "min"}, {Kind::ori, "or"},   {Kind::xori, "xor"}};
  const auto *found = llvm::find_if(
      kFunctions, [&](auto entry) { return entry.first == op.getKind(); });
  bool isWide = op.getType().isInteger(64);
  if (found == std::end(kFunctions) || !(isWide || op.getType().isInteger(32)))
    return false;
  if (isWide)
    out.preamble.extensions.insert(
        {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});

  CType type = out.getElement(op.getType());
  bool isSigned = op.getKind() == Kind::maxs || op.getKind() == Kind::mins;
  bool isLocal =
      gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(op.getMemRefType());
  std::string value = out.getScalar(op.getValue());
  std::string call = format(
      "{0}_{1}((volatile {2} {3} *)&{4}, {5})", isWide ? "atom" : "atomic",
      found->second, isLocal ? "__local" : "__global",
      isSigned ? type.getSignedName() : type.getName(),
      getElements(op.getMemref(), op.getIndices(), 1, {}).front(),
      isSigned ? type.asSigned(value) : value);
  if (op->use_empty())
    out.line("{0};", call);
  else
    out.define(op, call);
  return true;
}

bool MemoryPrinter::printView(Operation *op) {
  // Inserting into the map would move what `at` refers to.
  auto getSource = [&]() -> View { return views.at(op->getOperand(0)); };
  auto defineIndices = [&](ValueRange results, ArrayRef<OpFoldResult> indices) {
    for (auto [result, index] : llvm::zip_equal(results, indices))
      if (!result.use_empty())
        out.define(result, out.getIndex(index));
  };
  return TypeSwitch<Operation *, bool>(op)
      .Case([&](memref::AllocaOp alloca) {
        bool isLocal =
            gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(alloca.getType());
        if (!alloca.getType().hasStaticShape() ||
            !alloca.getType().getLayout().isIdentity() ||
            (isLocal && !isa<gpu::GPUFuncOp>(op->getParentOp())))
          return false;
        declare(alloca, isLocal);
        return true;
      })
      .Case([&](memref::GetGlobalOp table) {
        auto found = out.preamble.tables.find(table.getNameAttr().getAttr());
        if (found == out.preamble.tables.end())
          return false;
        bind(table, found->second);
        return true;
      })
      .Case<memref::CastOp, memref::AssumeAlignmentOp>([&](Operation *) {
        return views.try_emplace(op->getResult(0), getSource()).second;
      })
      .Case([&](memref::ReinterpretCastOp cast) {
        View view{getSource().pointer, cast.getMixedOffsets().front(),
                  cast.getMixedSizes(), cast.getMixedStrides()};
        return views.try_emplace(cast, view).second;
      })
      .Case([&](memref::ExtractStridedMetadataOp metadata) {
        View source = getSource();
        bind(metadata.getBaseBuffer(), source.pointer);
        defineIndices(metadata.getOffset(), source.offset);
        defineIndices(metadata.getSizes(), source.sizes);
        defineIndices(metadata.getStrides(), source.strides);
        return true;
      })
      .Case([&](memref::DimOp dim) {
        std::optional<int64_t> index = dim.getConstantIndex();
        View source = getSource();
        if (!index || static_cast<uint64_t>(*index) >= source.sizes.size())
          return false;
        defineIndices(dim.getResult(), source.sizes[*index]);
        return true;
      })
      .Default([](Operation *) { return false; });
}

bool MemoryPrinter::print(Operation *op) {
  return TypeSwitch<Operation *, bool>(op)
      .Case<memref::LoadOp, vector::LoadOp>([&](auto access) {
        load(access, op->getOperand(0), access.getIndices());
        return true;
      })
      .Case<memref::StoreOp, vector::StoreOp>([&](auto access) {
        store(op->getOperand(0), op->getOperand(1), access.getIndices());
        return true;
      })
      .Case([&](vector::MaskedLoadOp access) {
        return loadLanes(access, access.getIndices(), {});
      })
      .Case([&](vector::GatherOp access) {
        return loadLanes(access, access.getOffsets(), access.getIndices());
      })
      .Case([&](vector::MaskedStoreOp access) {
        return storeLanes(access, access.getIndices(), {});
      })
      .Case([&](vector::ScatterOp access) {
        return storeLanes(access, access.getOffsets(), access.getIndices());
      })
      .Case([&](memref::AtomicRMWOp atomic) { return update(atomic); })
      .Case([](memref::PrefetchOp) { return true; })
      .Default([&](Operation *) { return printView(op); });
}
