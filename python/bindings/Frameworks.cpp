//===- Frameworks.cpp - What pooling.frameworks calls ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"

#include "pooling-c/Frameworks.h"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <algorithm>

namespace nb = nanobind;
using namespace mlir::pooling;
using namespace mlir::pooling::python;

static std::string buildDescriptor(const char *builder, const char *inputType,
                                   const char *parameters) {
  std::string source;
  auto receive = [](void *result, const char *text, size_t size) {
    static_cast<std::string *>(result)->assign(text, size);
  };
  check(
      poolingBuildDescriptor(builder, inputType, parameters, receive, &source));
  return source;
}

static void validateDescriptor(const char *builder, const char *inputType,
                               const char *parameters) {
  check(poolingValidateDescriptor(builder, inputType, parameters));
}

static std::pair<int32_t, std::array<int32_t, 10>>
toNnapi(const std::string &source,
        std::optional<std::pair<float, int64_t>> scaleAndZeroPoint) {
  PoolingQuantization quantization{};
  if (scaleAndZeroPoint)
    quantization = {scaleAndZeroPoint->first, scaleAndZeroPoint->second};
  PoolingNnapiOperation operation{};
  check(poolingToNnapi(source.data(), source.size(),
                       scaleAndZeroPoint ? &quantization : nullptr,
                       &operation));
  std::array<int32_t, 10> operands{};
  std::copy_n(operation.operands, operands.size(), operands.begin());
  return {operation.type, operands};
}

void python::defineFrameworks(nb::module_ &module) {
  module.def("build_descriptor", buildDescriptor);
  module.def("validate_descriptor", validateDescriptor);
  module.def("to_nnapi", toNnapi, nb::arg(), nb::arg().none());
}
