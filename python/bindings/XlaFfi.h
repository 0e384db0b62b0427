//===- XlaFfi.h - What a handler sees of XLA's C ABI ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// The layouts that version 0.3 of XLA's foreign function interface gives to the
// few structs that our handler reads. Stating them here lets a package that was
// built without JAX serve it. XLA only appends to a struct within one major
// version, so those that it allocates end here at the last field in use.
//
// test/python/jax_ffi/test_xla_abi.py holds all of this to jaxlib's own header.
//
//===----------------------------------------------------------------------===//

#ifndef POOLING_PYTHON_XLAFFI_H
#define POOLING_PYTHON_XLAFFI_H

#include <cstddef>
#include <cstdint>

namespace mlir::pooling::python::xla {

inline constexpr int32_t kMajorVersion = 0;
inline constexpr int32_t kMinorVersion = 3;

inline constexpr int32_t kMetadataExtension = 1;
inline constexpr int32_t kInvalidArgument = 3;
inline constexpr int32_t kExecuteStage = 3;
inline constexpr int32_t kStringAttribute = 4;

/// XLA's numbers for the element types, indexed by `PoolingElementType`.
inline constexpr int32_t kDataTypes[] = {12, 11, 10, 16, 2, 3,
                                         4,  5,  6,  7,  8, 9};

struct Error;
struct ExecutionContext;

struct Extension {
  size_t structSize;
  int32_t type;
  Extension *next;
};

/// Starts most structs.
struct Header {
  size_t structSize;
  Extension *extension = nullptr;
};

struct Version {
  Header header;
  int32_t majorVersion;
  int32_t minorVersion;
};

struct Metadata {
  size_t structSize;
  Version version;
  uint32_t traits;
};

/// Turns a call into a question about the handler.
struct MetadataExtension {
  Extension base;
  Metadata *metadata;
};

struct Buffer {
  Header header;
  int32_t dataType;
  void *data;
  int64_t rank;
  const int64_t *sizes;
};

struct BufferList {
  Header header;
  int64_t size;
  const int32_t *kinds;
  const Buffer *const *buffers;
};

struct String {
  const char *data;
  size_t size;
};

struct AttributeList {
  Header header;
  int64_t size;
  const int32_t *kinds;
  const String *const *names;
  const void *const *values;
};

struct CreateErrorArguments {
  Header header;
  const char *message;
  int32_t code;
};

struct DestroyErrorArguments {
  Header header;
  Error *error;
};

struct ScheduleArguments {
  Header header;
  ExecutionContext *context;
  void (*task)(void *data);
  void *data;
};

struct CountThreadsArguments {
  Header header;
  ExecutionContext *context;
  int64_t *count;
};

struct Api {
  Header header;
  Version version;
  const void *internal;
  Error *(*createError)(CreateErrorArguments *);
  const void *getErrorMessage;
  void (*destroyError)(DestroyErrorArguments *);
  const void *unused[8];
  Error *(*schedule)(ScheduleArguments *);
  Error *(*countThreads)(CountThreadsArguments *);
};

struct CallFrame {
  Header header;
  const Api *api;
  ExecutionContext *context;
  int32_t stage;
  BufferList inputs;
  BufferList outputs;
  AttributeList attributes;
};

} // namespace mlir::pooling::python::xla

#endif // POOLING_PYTHON_XLAFFI_H
