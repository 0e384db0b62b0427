//===- HostTensor.h - A tensor in the host's memory -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_TOOLS_POOLING_RUN_HOSTTENSOR_H
#define POOLING_TOOLS_POOLING_RUN_HOSTTENSOR_H

#include "pooling-c/Runtime.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <cstdlib>
#include <memory>

namespace mlir::pooling {

class HostTensor {
public:
  /// The elements are not initialised, and are aligned for a workspace.
  static llvm::Expected<HostTensor> allocate(const PoolingTensorType &type);

  /// Reads MLIR's form, such as `dense<[1.0, 2.0]> : tensor<2xf32>`.
  static llvm::Expected<HostTensor> parse(llvm::StringRef text);
  /// Allocates a tensor of a type such as `tensor<2xf32>`.
  static llvm::Expected<HostTensor> allocate(llvm::StringRef typeText);
  std::string print() const;

  PoolingTensorType getType() const {
    return {element, static_cast<int32_t>(shape.size()), shape.data()};
  }
  llvm::MutableArrayRef<char> getBytes() const { return {data.get(), size}; }

private:
  HostTensor() = default;

  PoolingElementType element = POOLING_U8;
  llvm::SmallVector<int64_t> shape;
  std::unique_ptr<char, void (*)(void *)> data{nullptr, std::free};
  size_t size = 0;
};

} // namespace mlir::pooling

#endif // POOLING_TOOLS_POOLING_RUN_HOSTTENSOR_H
