//===- OpenCLImage.h - The argument table of an image -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The image of the OpenCL target is its source text. The launch hook gets only
// the addresses of a kernel's arguments, so a comment ahead of each kernel
// lists the kind and the size in bytes of each:
//
//   // Arguments of pool_kernel: read 4 write 4 value 8
//
// A buffer's size is that of its elements. In the kernel, its offset in
// elements follows it as a `ulong`.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_RUNTIME_OPENCLIMAGE_H
#define POOLING_RUNTIME_OPENCLIMAGE_H

namespace mlir::pooling::opencl {

constexpr char kArgumentsPrefix[] = "// Arguments of ";
constexpr char kValueArgument[] = "value";
constexpr char kReadArgument[] = "read";
constexpr char kWrittenArgument[] = "write";
constexpr char kUpdatedArgument[] = "update";

/// Starts a line that names an extension that the image needs.
constexpr char kExtensionPrefix[] = "#pragma OPENCL EXTENSION ";

} // namespace mlir::pooling::opencl

#endif // POOLING_RUNTIME_OPENCLIMAGE_H
