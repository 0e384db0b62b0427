//===- Npy.cpp - NumPy's .npy files ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Npy.h"

#include "pooling/Compiler/TensorTypes.h"
#include "pooling/Input/Input.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace mlir::pooling;

constexpr StringLiteral kMagic = "\x93NUMPY";
/// Indexed by `PoolingElementType`.
constexpr StringLiteral kCodes[] = {"f8", "f4", "f2", "V2", "i1", "i2",
                                    "i4", "i8", "u1", "u2", "u4", "u8"};
constexpr bool kIsBigEndian = endianness::native == endianness::big;
constexpr char kNativeOrder = kIsBigEndian ? '>' : '<';
constexpr char kOtherOrder = kIsBigEndian ? '<' : '>';

namespace {
struct Header {
  PoolingElementType element;
  SmallVector<int64_t> shape;
  bool isSwapped;
  bool isColumnMajor;
};
} // namespace

/// Removes the header from the start of `file`, and returns its dictionary.
static Expected<StringRef> takeDictionary(StringRef &file) {
  if (file.starts_with("PK\3\4") || file.starts_with("PK\5\6"))
    return createStringError(
        "this is a zip archive, such as an .npz file; save "
        "each array on its own with numpy.save");
  if (!file.consume_front(kMagic) || file.size() < 6)
    return createStringError("not a .npy file");
  unsigned version = static_cast<unsigned char>(file.front());
  if (version < 1 || version > 3)
    return createStringError("unknown .npy version " + Twine(version));
  size_t length = version == 1 ? support::endian::read16le(file.data() + 2)
                               : support::endian::read32le(file.data() + 2);
  file = file.drop_front(version == 1 ? 4 : 6);
  if (file.size() < length)
    return createStringError("the file ends inside its header");
  StringRef dictionary = file.take_front(length);
  file = file.drop_front(length);
  return dictionary;
}

static Expected<Header> parseHeader(StringRef dictionary) {
  auto find = [&](StringRef key) {
    // Like any Python literal, the dictionary may use either kind of quote.
    StringRef rest = dictionary.split(key).second.ltrim("'\" ");
    return rest.consume_front(":") ? rest.ltrim() : StringRef();
  };
  auto refuse = [](StringRef key) {
    return createStringError("the header has no valid '" + key + "'");
  };
  Header header;

  StringRef type = find("descr");
  if (!type.starts_with('\'') && !type.starts_with('"'))
    return refuse("descr");
  type = type.drop_front().split(type.front()).first;
  if (type == "|b1")
    return createStringError(
        "the elements are booleans; convert them to uint8");
  const auto *code = llvm::find(kCodes, type.ltrim("<>|="));
  if (code == std::end(kCodes))
    return createStringError("unsupported element type '" + type + "'");
  header.element = static_cast<PoolingElementType>(code - kCodes);
  header.isSwapped = type.starts_with(kOtherOrder);

  StringRef order = find("fortran_order");
  header.isColumnMajor = order.starts_with("True");
  if (!header.isColumnMajor && !order.starts_with("False"))
    return refuse("fortran_order");

  StringRef shape = find("shape");
  if (!shape.consume_front("("))
    return refuse("shape");
  while (!(shape = shape.ltrim(", ")).starts_with(')')) {
    if (header.shape.size() == kMaxRank)
      return createStringError("the shape passes the limit of " +
                               Twine(kMaxRank) + " dimensions");
    if (shape.consumeInteger(10, header.shape.emplace_back()))
      return refuse("shape");
    // Python 2 marked long integers.
    shape.consume_front("L");
  }
  return header;
}

/// Copies the elements of a column-major `source` to `tensor`.
static void transpose(StringRef source, const HostTensor &tensor) {
  PoolingTensorType type = tensor.getType();
  size_t width = kElements[type.elementType].bytes;
  for (size_t element = 0; element < source.size() / width; ++element) {
    size_t rest = element;
    size_t position = 0;
    for (int64_t size : getShape(type)) {
      position = position * size + rest % size;
      rest /= size;
    }
    copy(source.substr(element * width, width),
         &tensor.getBytes()[position * width]);
  }
}

Expected<HostTensor> mlir::pooling::decodeNpy(StringRef file) {
  Expected<StringRef> dictionary = takeDictionary(file);
  if (!dictionary)
    return dictionary.takeError();
  Expected<Header> header = parseHeader(*dictionary);
  if (!header)
    return header.takeError();
  PoolingTensorType type = {header->element,
                            static_cast<int32_t>(header->shape.size()),
                            header->shape.data()};
  Expected<int64_t> size = countBytes(type);
  if (!size)
    return size.takeError();
  if (file.size() != static_cast<size_t>(*size))
    return createStringError("a " + toString(type) + " has " + Twine(*size) +
                             " bytes, but the file holds " +
                             Twine(file.size()));

  Expected<HostTensor> tensor = HostTensor::allocate(type);
  if (!tensor)
    return tensor;
  MutableArrayRef<char> bytes = tensor->getBytes();
  if (header->isColumnMajor)
    transpose(file, *tensor);
  else
    copy(file, bytes.begin());
  size_t width = kElements[type.elementType].bytes;
  if (header->isSwapped)
    for (char *element = bytes.begin(); element != bytes.end();
         element += width)
      std::reverse(element, element + width);
  return tensor;
}

std::string mlir::pooling::encodeNpy(const HostTensor &tensor) {
  PoolingTensorType type = tensor.getType();
  std::string dictionary =
      ("{'descr': '" + Twine(kNativeOrder) + kCodes[type.elementType] +
       "', 'fortran_order': False, 'shape': (")
          .str();
  for (int64_t size : getShape(type))
    dictionary += std::to_string(size) + ", ";
  dictionary += ")}";

  // Version 1.0, with the elements at a multiple of 64 bytes.
  char versionAndLength[] = {1, 0, 0, 0};
  size_t prefix = kMagic.size() + sizeof(versionAndLength);
  dictionary.resize(alignTo(prefix + dictionary.size() + 1, 64) - prefix, ' ');
  dictionary.back() = '\n';
  support::endian::write16le(&versionAndLength[2], dictionary.size());
  return (kMagic + toStringRef(ArrayRef(versionAndLength)) + dictionary +
          toStringRef(ArrayRef<char>(tensor.getBytes())))
      .str();
}
