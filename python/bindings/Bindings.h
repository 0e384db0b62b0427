//===- Bindings.h - The parts of pooling._native ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PYTHON_BINDINGS_H
#define POOLING_PYTHON_BINDINGS_H

#include "pooling-c/Compiler.h"

#include <nanobind/nanobind.h>

#include <stdexcept>

namespace mlir::pooling::python {

/// Reaches Python as `pooling.Error`.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Throws what the C API last reported, unless `status` is success.
inline void check(PoolingStatus status) {
  if (status != POOLING_SUCCESS)
    throw Error(poolingLastError());
}

void defineDevices(nanobind::module_ &module);
void defineExecutable(nanobind::module_ &module);
void defineFrameworks(nanobind::module_ &module);
void defineXla(nanobind::module_ &module);

} // namespace mlir::pooling::python

#endif // POOLING_PYTHON_BINDINGS_H
