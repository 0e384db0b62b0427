//===- Emitter.cpp - The text of one kernel -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::pooling::opencl;

static int64_t countLanes(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

CType Emitter::getElement(Type type) const {
  return *CType::getElement(getElementTypeOrSelf(type), indexBits);
}

SmallVector<CType, 1> Emitter::split(Type type) const {
  SmallVector<CType, 1> pieces;
  int64_t maxLanes = getElement(type).isWide() ? 1 : 16;
  for (int64_t left = countLanes(type); left > 0; left -= pieces.back().lanes)
    pieces.push_back(getElement(type).withLanes(static_cast<int64_t>(
        llvm::bit_floor<uint64_t>(std::min(left, maxLanes)))));
  return pieces;
}

std::string Emitter::getIndex(OpFoldResult index) const {
  if (auto value = dyn_cast<Value>(index))
    return getScalar(value);
  return CType{CType::Kind::Integer, indexBits}.getLiteral(
      cast<Attribute>(index));
}

SmallVector<Lane> Emitter::getLanes(Value value) const {
  SmallVector<Lane> lanes;
  if (auto found = constantLanes.find(value); found != constantLanes.end()) {
    for (Attribute lane : found->second)
      lanes.push_back({getElement(value.getType()).getLiteral(lane)});
    return lanes;
  }
  for (auto [type, piece] : llvm::zip_equal(split(value.getType()), get(value)))
    for (int64_t index : llvm::seq(type.lanes))
      lanes.push_back(type.isVector() ? Lane{piece, index} : Lane{piece});
  return lanes;
}

/// Selects `lanes`, which all have an index into the same vector.
static std::string swizzle(ArrayRef<Lane> lanes) {
  std::string text = lanes.front().source + ".s";
  for (const Lane &lane : lanes)
    text += llvm::hexdigit(*lane.index, /*LowerCase=*/true);
  return text;
}

static std::string toScalar(CType element, const Lane &lane) {
  if (!lane.index)
    return lane.source;
  return format(element.isCondition() ? "({0} != 0)" : "{0}", swizzle(lane));
}

SmallVector<std::string> Emitter::getScalars(Value value) const {
  return llvm::map_to_vector(getLanes(value), [&](const Lane &lane) {
    return toScalar(getElement(value.getType()), lane);
  });
}

void Emitter::bindConstant(Value value, Attribute constant) {
  SmallVector<Attribute> &lanes = constantLanes[value];
  if (auto elements = dyn_cast<DenseElementsAttr>(constant))
    llvm::append_range(lanes, elements.getValues<Attribute>());
  else
    lanes.push_back(constant);

  Pieces pieces;
  ArrayRef<Attribute> left = lanes;
  for (CType type : split(value.getType())) {
    ArrayRef<Attribute> own = left.take_front(type.lanes);
    left = left.drop_front(type.lanes);
    pieces.push_back(type.getVector(llvm::map_to_vector(
        llvm::all_equal(own) ? own.take_front() : own,
        [&](Attribute lane) { return type.getLiteral(lane); })));
  }
  bind(value, pieces);
}

std::string Emitter::makeName(StringRef prefix) {
  return (prefix + Twine(numNames++)).str();
}

Pieces Emitter::declare(Type type, ArrayRef<std::string> pieces) {
  Type element = getElementTypeOrSelf(type);
  StringRef prefix = element.isIndex() ? "i" : element.isInteger(1) ? "c" : "v";
  Pieces names;
  for (auto [index, piece] : llvm::enumerate(split(type)))
    line("{0} {1}{2};", piece.getName(), names.emplace_back(makeName(prefix)),
         pieces.empty() ? "" : " = " + pieces[index]);
  return names;
}

static std::string gather(CType type, ArrayRef<Lane> lanes) {
  if (!type.isVector())
    return toScalar(type, lanes.front());
  SmallVector<std::string> parts;
  while (!lanes.empty()) {
    const Lane &first = lanes.front();
    size_t count = 1;
    if (first.index) {
      count = llvm::bit_floor(lanes
                                  .take_while([&](const Lane &lane) {
                                    return lane.source == first.source;
                                  })
                                  .size());
      parts.push_back(swizzle(lanes.take_front(count)));
    } else {
      parts.push_back(
          format(type.isCondition() ? "-(int)({0})" : "{0}", first.source));
    }
    lanes = lanes.drop_front(count);
  }
  if (parts.size() == 1)
    return parts.front();
  if (static_cast<int64_t>(parts.size()) == type.lanes &&
      llvm::all_equal(parts))
    parts.resize(1);
  return type.getVector(parts);
}

void Emitter::defineLanes(Value value, ArrayRef<Lane> lanes) {
  Pieces pieces;
  for (CType type : split(value.getType())) {
    pieces.push_back(gather(type, lanes.take_front(type.lanes)));
    lanes = lanes.drop_front(type.lanes);
  }
  define(value, pieces);
}

void Emitter::open(StringRef head) {
  stream << head << (head.empty() ? "{\n" : " {\n");
  stream.indent();
}

void Emitter::close(StringRef next) {
  stream.unindent();
  if (next.empty())
    stream << "}\n";
  else
    open(("} " + next).str());
}
