//===- Module.cpp - The module pooling._native ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"

#include <cstring>

namespace nb = nanobind;
using namespace mlir::pooling::python;

NB_MODULE(_native, module) {
  // An executable may well outlive the interpreter, which is no leak.
  nb::set_leak_warnings(false);
  PyObject *error = PyErr_NewExceptionWithDoc(
      "pooling.Error", "Any refusal, with the diagnostic as its message.",
      PyExc_Exception, nullptr);
  module.attr("Error") = nb::handle(error);
  nb::register_exception_translator(
      [](const std::exception_ptr &thrown, void *type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error &refusal) {
          // A diagnostic quotes the source, which need not be UTF-8.
          const char *text = refusal.what();
          nb::object message = nb::steal(PyUnicode_DecodeUTF8(
              text, static_cast<Py_ssize_t>(std::strlen(text)), "replace"));
          PyErr_SetObject(static_cast<PyObject *>(type), message.ptr());
        }
      },
      error);
  defineDevices(module);
  defineExecutable(module);
  defineFrameworks(module);
  defineXla(module);
}
