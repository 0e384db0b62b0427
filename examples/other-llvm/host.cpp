//===- host.cpp - A stack that has an MLIR of its own ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Compiler.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

#include <cstdio>
#include <cstdlib>
#include <string>

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: host MODEL\n");
    return EXIT_FAILURE;
  }
  // To this MLIR, pooling ops belong to an unregistered dialect.
  mlir::MLIRContext context;
  context.loadDialect<mlir::func::FuncDialect>();
  context.allowUnregisteredDialects();
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(argv[1], &context);
  if (!module)
    return EXIT_FAILURE;

  // Only text and plain buffers cross to the other MLIR.
  std::string text;
  llvm::raw_string_ostream stream(text);
  module->print(stream);

  const float x[] = {1, 3, 5, 9};
  const int64_t size = 4;
  float y[2];
  const void *inputs[] = {x};
  void *outputs[] = {y};
  PoolingExecutable *executable = nullptr;
  if (poolingCompile(text.data(), text.size(), nullptr, &executable) ||
      poolingRun(executable, /*function=*/0, &size, inputs, outputs,
                 /*workspace=*/nullptr, /*context=*/nullptr)) {
    fprintf(stderr, "%s\n", poolingLastError());
    return EXIT_FAILURE;
  }
  printf("%g %g\n", y[0], y[1]);
  poolingDestroy(executable);
  return EXIT_SUCCESS;
}
