//===- Array.h - Python's arrays as buffers ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PYTHON_ARRAY_H
#define POOLING_PYTHON_ARRAY_H

#include "pooling-c/Runtime.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <optional>

namespace mlir::pooling::python {

inline bool isGPU(int32_t deviceType) {
  return deviceType == nanobind::device::cuda::value ||
         deviceType == nanobind::device::cuda_managed::value;
}

/// A NumPy array, a PyTorch tensor or any other DLPack array, whose memory this
/// keeps alive. The first two are read without running Python code, which would
/// take longer than a small kernel.
class Array {
public:
  /// Throws an `Error` that speaks of `name` if `object` is no array, or has
  /// elements that the ABI lacks. Another library's array on a GPU is made
  /// ready for work on `stream`.
  Array(nanobind::handle object, const llvm::Twine &name,
        void *stream = nullptr);

  /// Returns PyTorch's current stream if `object` is its CUDA tensor.
  static std::optional<void *> getPyTorchStream(nanobind::handle object);

  /// Returns a new array that is aligned for a workspace. It is a tensor on the
  /// device of `like` if that is PyTorch's, and is otherwise NumPy's.
  static Array allocate(const PoolingTensorType &type, const Array *like);

  /// Returns a copy for which `isDense` holds.
  Array copy(const llvm::Twine &name) const;

  /// Tells the array's library that the elements have changed.
  void noteWritten() const;

  nanobind::handle getObject() const { return object; }
  void *getData() const { return data; }
  PoolingTensorType getType() const {
    return {element, static_cast<int32_t>(shape.size()), shape.data()};
  }
  nanobind::dlpack::device getDevice() const { return device; }

  /// Returns whether the elements are row-major, adjacent, aligned and in this
  /// machine's byte order.
  bool isDense() const { return dense && order.empty(); }
  /// If `isDense` would hold for a transpose of the array, lists the dimensions
  /// from the outermost in memory. Otherwise this is empty.
  llvm::ArrayRef<int64_t> getOrder() const {
    return dense ? llvm::ArrayRef(order) : llvm::ArrayRef<int64_t>();
  }
  /// Becomes that transpose, though of the same object.
  void transposeToRowMajor();
  bool isWritable() const { return writable; }
  /// Returns whether the array is neither NumPy's nor PyTorch's.
  bool isForeign() const { return library == Library::Other; }

private:
  enum class Library { NumPy, PyTorch, Other };

  void viewNumPy(const llvm::Twine &name);
  void viewPyTorch(const llvm::Twine &name, void *stream);
  void viewDLPack(const llvm::Twine &name, void *stream);
  void viewTensor(const nanobind::dlpack::dltensor &tensor,
                  const llvm::Twine &name);
  void findOrder(llvm::SmallVector<int64_t, 6> strides, int64_t unit);

  nanobind::object object;
  /// Holds what an `Other` array has exported.
  nanobind::ndarray<nanobind::ro> exported;
  Library library = Library::Other;
  void *data = nullptr;
  PoolingElementType element = POOLING_U8;
  llvm::SmallVector<int64_t, 6> shape;
  llvm::SmallVector<int64_t, 0> order;
  nanobind::dlpack::device device = {nanobind::device::cpu::value, 0};
  bool dense = true;
  bool writable = true;
};

/// Has OpenMP follow `torch.set_num_threads` on the calling thread, as PyTorch
/// does only once the thread runs one of its own loops.
void adoptThreadCountOfPyTorch();

} // namespace mlir::pooling::python

#endif // POOLING_PYTHON_ARRAY_H
