//===- Elements.cpp - Elements and positions of tensors -------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Elements.h"

#include "mlir/IR/TypeUtilities.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::reference;

//===----------------------------------------------------------------------===//
// Format
//===----------------------------------------------------------------------===//

template <typename T>
static T read(const Tensor &tensor, int64_t offset) {
  T value;
  std::memcpy(&value, tensor.bytes.data() + offset * sizeof(T), sizeof(T));
  return value;
}

template <typename T>
static void write(Tensor &tensor, int64_t offset, T value) {
  std::memcpy(tensor.bytes.data() + offset * sizeof(T), &value, sizeof(T));
}

static std::vector<float> tabulate(const llvm::fltSemantics &semantics) {
  std::vector<float> values(1 << 16);
  for (auto [bits, value] : llvm::enumerate(values))
    value = APFloat(semantics, APInt(16, bits)).convertToFloat();
  return values;
}

static APFloat roundTo(const llvm::fltSemantics &semantics, double value) {
  APFloat rounded(value);
  bool isInexact = false;
  rounded.convert(semantics, APFloat::rmNearestTiesToEven, &isInexact);
  return rounded;
}

std::optional<Format> Format::get(Type type) {
  if (!isa<Float64Type, Float32Type, Float16Type, BFloat16Type, IntegerType>(
          type))
    return std::nullopt;
  unsigned width = type.getIntOrFloatBitWidth();
  if (width != 8 && width != 16 && width != 32 && width != 64)
    return std::nullopt;

  Format format;
  format.byteWidth = width / 8;
  format.isUnsigned = type.isUnsignedInteger();
  if (auto floatType = dyn_cast<FloatType>(type))
    format.semantics = &floatType.getFloatSemantics();
  if (type.isF16()) {
    static const std::vector<float> halves = tabulate(APFloat::IEEEhalf());
    format.table = halves.data();
  } else if (type.isBF16()) {
    static const std::vector<float> bfloats = tabulate(APFloat::BFloat());
    format.table = bfloats.data();
  }
  return format;
}

Format Format::of(const Tensor &tensor) {
  return *get(tensor.type.getElementType());
}

double Format::getLeast() const { return isUnsigned ? 0 : -getGreatest() - 1; }

double Format::getGreatest() const {
  if (isFloat())
    return std::numeric_limits<double>::infinity();
  return static_cast<double>(llvm::maxUIntN(8 * byteWidth - !isUnsigned));
}

double Format::convert(double value) const {
  if (!isFloat())
    return std::clamp(value, getLeast(), getGreatest());
  if (table)
    return roundTo(*semantics, value).convertToDouble();
  return byteWidth == 4 ? static_cast<float>(value) : value;
}

double Format::load(const Tensor &tensor, int64_t offset) const {
  if (!isFloat())
    return static_cast<double>(loadInteger(tensor, offset));
  if (table)
    return table[read<uint16_t>(tensor, offset)];
  return byteWidth == 4 ? read<float>(tensor, offset)
                        : read<double>(tensor, offset);
}

int64_t Format::loadInteger(const Tensor &tensor, int64_t offset) const {
  auto extend = [&](uint64_t bits) {
    return isUnsigned ? static_cast<int64_t>(bits)
                      : llvm::SignExtend64(bits, 8 * byteWidth);
  };
  switch (byteWidth) {
  case 1:
    return extend(read<uint8_t>(tensor, offset));
  case 2:
    return extend(read<uint16_t>(tensor, offset));
  case 4:
    return extend(read<uint32_t>(tensor, offset));
  default:
    return read<int64_t>(tensor, offset);
  }
}

void Format::store(Tensor &tensor, int64_t offset, double value) const {
  if (!isFloat())
    storeInteger(tensor, offset, static_cast<int64_t>(convert(value)));
  else if (table)
    storeInteger(tensor, offset,
                 roundTo(*semantics, value).bitcastToAPInt().getSExtValue());
  else if (byteWidth == 4)
    write(tensor, offset, static_cast<float>(value));
  else
    write(tensor, offset, value);
}

void Format::storeInteger(Tensor &tensor, int64_t offset, int64_t value) const {
  switch (byteWidth) {
  case 1:
    return write(tensor, offset, static_cast<uint8_t>(value));
  case 2:
    return write(tensor, offset, static_cast<uint16_t>(value));
  case 4:
    return write(tensor, offset, static_cast<uint32_t>(value));
  default:
    return write(tensor, offset, value);
  }
}

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

bool reference::canAllocate(double bytes) {
  // Beyond this a size is taken for a mistake, even if the system grants it.
  constexpr double kMaxBytes = 1LL << 34;
  if (bytes > kMaxBytes)
    return false;
  // The compiler would otherwise assume that an unused allocation succeeds.
  void *volatile trial = std::malloc(static_cast<size_t>(bytes) + 1);
  bool fits = trial != nullptr;
  std::free(trial);
  return fits;
}

FailureOr<Tensor> reference::allocate(Value result, ArrayRef<int64_t> shape) {
  Operation *op = result.getDefiningOp();
  auto type = cast<TensorType>(result.getType());
  std::optional<Format> format = Format::get(type.getElementType());
  if (!format)
    return op->emitOpError() << "has the element type " << type.getElementType()
                             << ", which the interpreter does not know";
  auto bytes = static_cast<double>(format->getByteWidth());
  for (auto [dim, size] : llvm::enumerate(shape)) {
    if (size < 0)
      return op->emitOpError()
             << "would have size " << size << " along axis " << dim;
    bytes *= static_cast<double>(size);
  }
  RankedTensorType actual = type.clone(shape);
  if (failed(verifyCompatibleShape(type, actual)))
    return op->emitOpError() << "gives " << actual << ", but declares " << type;
  if (!canAllocate(bytes))
    return op->emitOpError()
           << "gives " << actual << ", which is too large for the interpreter";
  return Tensor{actual, std::vector<char>(static_cast<size_t>(bytes))};
}

LogicalResult reference::checkShape(Operation *op, StringRef name,
                                    const Tensor &operand,
                                    ArrayRef<int64_t> expected) {
  if (operand.type.getShape() != expected)
    return op->emitOpError() << "expects " << operand.type.clone(expected)
                             << " as " << name << ", but got " << operand.type;
  return success();
}

void reference::forEachPosition(
    ArrayRef<int64_t> shape,
    function_ref<void(ArrayRef<int64_t>, int64_t)> visit) {
  if (llvm::is_contained(shape, 0))
    return;
  Coordinates position(shape.size(), 0);
  int64_t count = ShapedType::getNumElements(shape);
  for (int64_t offset = 0; offset < count; ++offset) {
    visit(position, offset);
    for (size_t dim = shape.size(); dim-- > 0 && ++position[dim] == shape[dim];)
      position[dim] = 0;
  }
}

int64_t reference::getOffset(ArrayRef<int64_t> position,
                             ArrayRef<int64_t> shape) {
  int64_t offset = 0;
  for (size_t dim = 0; dim < shape.size(); ++dim)
    offset = offset * shape[dim] + position[dim];
  return offset;
}

Coordinates reference::getPosition(int64_t offset, ArrayRef<int64_t> shape) {
  Coordinates position(shape.size());
  for (size_t dim = shape.size(); dim-- > 0; offset /= shape[dim])
    position[dim] = offset % shape[dim];
  return position;
}

Coordinates reference::pick(ArrayRef<int64_t> list, ArrayRef<int64_t> dims) {
  return llvm::map_to_vector(dims, [&](int64_t dim) { return list[dim]; });
}
