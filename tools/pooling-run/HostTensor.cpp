//===- HostTensor.cpp - A tensor in the host's memory ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "HostTensor.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Compiler/TensorTypes.h"
#include "pooling/Input/Input.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/AsmState.h"

using namespace mlir;
using namespace mlir::pooling;
using llvm::Expected;

Expected<HostTensor> HostTensor::allocate(const PoolingTensorType &type) {
  Expected<int64_t> bytes = countBytes(type);
  if (!bytes)
    return bytes.takeError();
  HostTensor tensor;
  tensor.element = type.elementType;
  llvm::append_range(tensor.shape, getShape(type));
  tensor.size = *bytes;
  tensor.data.reset(static_cast<char *>(std::aligned_alloc(
      POOLING_WORKSPACE_ALIGNMENT,
      llvm::alignTo(tensor.size + 1, POOLING_WORKSPACE_ALIGNMENT))));
  if (!tensor.data)
    return llvm::createStringError("there is no memory for a " +
                                   toString(type));
  return tensor;
}

Expected<HostTensor> HostTensor::allocate(StringRef typeText) {
  if (llvm::Error error = checkTextLimits({typeText, "--input"}))
    return error;
  MLIRContext context(MLIRContext::Threading::DISABLED);
  std::string reason =
      "expected static sizes, and floats or 8- to 64-bit integers";
  context.getDiagEngine().registerHandler(
      [&](Diagnostic &diagnostic) { reason = diagnostic.str(); });
  auto type = dyn_cast_if_present<ShapedType>(parseType(typeText, &context));
  std::optional<PoolingElementType> element =
      type && type.hasStaticShape() ? getABIElementType(type.getElementType())
                                    : std::nullopt;
  if (!element)
    return llvm::createStringError("'" + typeText + "': " + reason);
  return allocate(
      {*element, static_cast<int32_t>(type.getRank()), type.getShape().data()});
}

Expected<HostTensor> HostTensor::parse(StringRef text) {
  if (llvm::Error error = checkTextLimits({text, "--input"}))
    return error;
  MLIRContext context(MLIRContext::Threading::DISABLED);
  std::string reason = "expected a tensor of floats or 8- to 64-bit integers";
  context.getDiagEngine().registerHandler(
      [&](Diagnostic &diagnostic) { reason = diagnostic.str(); });
  auto elements = dyn_cast_if_present<DenseIntOrFPElementsAttr>(
      parseAttribute(text, &context));
  std::optional<PoolingElementType> element =
      elements ? getABIElementType(elements.getElementType()) : std::nullopt;
  if (!element)
    return llvm::createStringError("'" + text + "': " + reason);

  ArrayRef<int64_t> shape = elements.getType().getShape();
  Expected<HostTensor> tensor =
      allocate({*element, static_cast<int32_t>(shape.size()), shape.data()});
  // A splat holds its element once.
  ArrayRef<char> raw = elements.getRawData();
  for (size_t done = 0; tensor && done < tensor->size; done += raw.size())
    llvm::copy(raw, tensor->data.get() + done);
  return tensor;
}

std::string HostTensor::print() const {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  auto type = cast<ShapedType>(parseType(toString(getType()), &context));
  AsmState state(&context,
                 OpPrintingFlags().printLargeElementsAttrWithHex(INT64_MAX));
  std::string text;
  llvm::raw_string_ostream stream(text);
  DenseElementsAttr::getFromRawBuffer(type, getBytes()).print(stream, state);
  return text;
}
