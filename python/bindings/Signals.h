//===- Signals.h - Ctrl-C during a compilation ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PYTHON_BINDINGS_SIGNALS_H
#define POOLING_PYTHON_BINDINGS_SIGNALS_H

#include <nanobind/nanobind.h>

#include <chrono>
#include <cstdint>
#include <optional>

namespace mlir::pooling::python {

/// Runs Python's signal handlers while the compiler has the thread. Create it
/// with the GIL held.
class SignalWatch {
public:
  SignalWatch() {
    nanobind::object threading = nanobind::module_::import_("threading");
    isMainThread = threading.attr("get_ident")().equal(
        threading.attr("main_thread")().attr("ident"));
  }

  /// A `PoolingInterruptHook`, which stops once a handler has raised.
  static int32_t shouldStop(void *watch) {
    return static_cast<SignalWatch *>(watch)->runHandlers();
  }

  /// A `PoolingProgressHook` that writes to `sys.stderr`. A handler may run
  /// meanwhile, so what that raises ends the compilation too.
  static void print(void *watch, const char *line) {
    nanobind::gil_scoped_acquire acquire;
    try {
      nanobind::print(nanobind::bytes(line).attr("decode")("utf-8", "replace"),
                      nanobind::handle(),
                      nanobind::module_::import_("sys").attr("stderr"));
    } catch (nanobind::python_error &error) {
      static_cast<SignalWatch *>(watch)->raised.emplace(std::move(error));
    }
  }

  /// Throws what a handler has raised, if any has.
  void rethrow() {
    if (raised)
      throw std::move(*raised);
  }

private:
  using Clock = std::chrono::steady_clock;
  /// Another thread may take milliseconds to give up the GIL.
  static constexpr std::chrono::milliseconds kInterval{100};

  bool runHandlers() {
    if (raised || !isMainThread || Clock::now() < next)
      return raised.has_value();
    nanobind::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals() != 0)
      raised.emplace();
    next = Clock::now() + kInterval;
    return raised.has_value();
  }

  /// Only that thread runs handlers.
  bool isMainThread;
  Clock::time_point next = Clock::now() + kInterval;
  std::optional<nanobind::python_error> raised;
};

} // namespace mlir::pooling::python

#endif // POOLING_PYTHON_BINDINGS_SIGNALS_H
