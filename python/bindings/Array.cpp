//===- Array.cpp - Python's arrays as buffers -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Array.h"

#include "Bindings.h"

#include "pooling/Compiler/TensorTypes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <array>

namespace nb = nanobind;
using namespace mlir::pooling;
using namespace mlir::pooling::python;
using llvm::Twine;

namespace {

/// DLPack's `DLPackExchangeAPI`, in major version 1.
struct ExchangeAPI {
  uint32_t majorVersion;
  uint32_t minorVersion;
  const void *previous;
  const void *managedTensorFunctions[3];
  int (*view)(void *object, nb::dlpack::dltensor *tensor);
  int (*getStream)(int32_t deviceType, int32_t device, void **stream);
};

// The handles below are never released, since the interpreter is gone by the
// time that static objects are destroyed.

/// A library's types, indexed by `PoolingElementType`.
using DTypes = std::array<nb::handle, std::size(kElements)>;

struct NumPy {
  static const NumPy &get();

  nb::handle getDType(PoolingElementType element) const;

  nb::handle module;
  nb::handle ndarray;
  /// Has no bfloat16 until `getDType` is asked for it.
  mutable DTypes dtypes;
};

struct PyTorch {
  /// Returns null while the program has not imported PyTorch.
  static const PyTorch *get();

  /// Returns whether PyTorch is recording the ops that run, for a replay.
  bool isTracing() const;
  /// Returns whether forward-mode autograd has a derivative for `object`.
  bool hasTangent(nb::handle object) const;

  nb::handle module;
  nb::handle tensor;
  nb::handle isJitTracing;
  nb::handle dispatchModes;
  nb::handle forwardAutograd;
  nb::handle incrementVersion;
  DTypes dtypes;
  /// Null if this PyTorch has none that fits.
  const ExchangeAPI *exchange = nullptr;
};

} // namespace

const NumPy &NumPy::get() {
  // The GIL guards this. A static's own lock could deadlock with an import.
  static NumPy numpy;
  if (!numpy.module) {
    nb::object module = nb::module_::import_("numpy");
    for (auto [number, element] : llvm::enumerate(kElements))
      if (number != POOLING_BF16)
        numpy.dtypes[number] =
            module.attr("dtype")(element.dtype.data()).release();
    numpy.ndarray = nb::getattr(module, "ndarray").release();
    numpy.module = module.release();
  }
  return numpy;
}

nb::handle NumPy::getDType(PoolingElementType element) const {
  // Importing ml_dtypes takes longer than most compilations.
  if (!dtypes[element])
    dtypes[element] =
        module.attr("dtype")(nb::module_::import_("ml_dtypes").attr("bfloat16"))
            .release();
  return dtypes[element];
}

/// Returns a module that the program has imported, or null.
static nb::object findModule(nb::handle name) {
  return nb::borrow(PyDict_GetItem(PyImport_GetModuleDict(), name.ptr()));
}

const PyTorch *PyTorch::get() {
  static PyTorch torch;
  if (torch.module)
    return &torch;
  nb::object module = findModule(nb::str("torch"));
  if (!module || !nb::hasattr(module, "Tensor"))
    return nullptr;
  for (auto [dtype, element] : llvm::zip_equal(torch.dtypes, kElements))
    dtype = nb::getattr(module, element.dtype.data(), nb::none()).release();
  torch.tensor = nb::getattr(module, "Tensor").release();
  nb::object native = module.attr("_C");
  torch.isJitTracing = nb::getattr(native, "_is_tracing").release();
  torch.incrementVersion = nb::getattr(native, "_increment_version").release();
  torch.dispatchModes =
      nb::module_::import_("torch.utils._python_dispatch").release();
  torch.forwardAutograd =
      nb::module_::import_("torch.autograd.forward_ad").release();
  nb::object capsule =
      nb::getattr(torch.tensor, "__dlpack_c_exchange_api__", nb::none());
  if (nb::isinstance<nb::capsule>(capsule)) {
    const auto *exchange =
        static_cast<ExchangeAPI *>(nb::borrow<nb::capsule>(capsule).data());
    if (exchange->majorVersion == 1 && exchange->view)
      torch.exchange = exchange;
  }
  torch.module = module.release();
  return &torch;
}

static bool hasType(nb::handle object, nb::handle type) {
  return PyObject_TypeCheck(object.ptr(),
                            reinterpret_cast<PyTypeObject *>(type.ptr()));
}

static nb::handle intern(const char *name) {
  return PyUnicode_InternFromString(name);
}

bool PyTorch::isTracing() const {
  static const nb::handle inMode = intern("_is_in_torch_dispatch_mode");
  if (isJitTracing().is(Py_True))
    return true;
  return nb::getattr(dispatchModes, inMode).is(Py_True) &&
         !nb::module_::import_("torch.fx.experimental.proxy_tensor")
              .attr("get_proxy_mode")()
              .is_none();
}

bool PyTorch::hasTangent(nb::handle object) const {
  static const nb::handle level = intern("_current_level");
  if (nb::cast<int>(nb::getattr(forwardAutograd, level)) < 0)
    return false;
  // In an op's kernel, autograd has seen to derivatives and cannot be asked.
  nb::object isBelowAutograd = module.attr("_C").attr(
      "_dispatch_tls_is_dispatch_key_excluded")("AutogradFunctionality");
  return isBelowAutograd.is(Py_False) &&
         !forwardAutograd.attr("unpack_dual")(object).attr("tangent").is_none();
}

void python::adoptThreadCountOfPyTorch() {
  static const nb::handle torchName = intern("torch");
  static thread_local bool isAdopted = false;
  if (isAdopted)
    return;
  nb::object module = findModule(torchName);
  if (!module || !nb::hasattr(module, "get_num_threads"))
    return;
  module.attr("get_num_threads")();
  isAdopted = true;
}

/// Returns the first line of an exception's message.
static std::string describe(const nb::python_error &error) {
  nb::str text(error.value());
  return llvm::StringRef(text.c_str()).split('\n').first.str();
}

[[noreturn]] static void refuseElements(const Twine &name, nb::handle object) {
  nb::str dtype(nb::getattr(object, "dtype", nb::str("unknown")));
  llvm::StringRef advice =
      llvm::StringRef(dtype.c_str()).ends_with("bool")
          ? "; no pool takes booleans, so convert it to uint8"
          : "";
  throw Error(
      (name + " has elements of the unsupported type " + dtype.c_str() + advice)
          .str());
}

static std::optional<PoolingElementType> getElement(nb::dlpack::dtype dtype) {
  using Code = nb::dlpack::dtype_code;
  constexpr Code kCodes[] = {Code::Float,  Code::Float, Code::Float,
                             Code::Bfloat, Code::Int,   Code::Int,
                             Code::Int,    Code::Int,   Code::UInt,
                             Code::UInt,   Code::UInt,  Code::UInt};
  for (auto [number, code, element] : llvm::enumerate(kCodes, kElements))
    if (dtype.code == static_cast<uint8_t>(code) &&
        dtype.bits == element.bytes * 8 && dtype.lanes == 1)
      return static_cast<PoolingElementType>(number);
  return std::nullopt;
}

Array::Array(nb::handle object, const Twine &name, void *stream)
    : object(nb::borrow(object)) {
  if (hasType(object, NumPy::get().ndarray))
    viewNumPy(name);
  else if (const PyTorch *torch = PyTorch::get();
           torch && hasType(object, torch->tensor))
    viewPyTorch(name, stream);
  else
    viewDLPack(name, stream);
  dense &= reinterpret_cast<uintptr_t>(data) % kElements[element].bytes == 0;
  if (llvm::is_contained(shape, 0)) {
    dense = true;
    order.clear();
  }
}

/// `strides` are not row-major, and count `unit` for each element.
void Array::findOrder(llvm::SmallVector<int64_t, 6> strides, int64_t unit) {
  // A dimension of size 1 may have any stride. It stays in front, or else next
  // to a neighbour, so that it parts no pooled axes.
  auto rank = static_cast<int64_t>(shape.size());
  auto isLong = [](int64_t size) { return size != 1; };
  int64_t first = llvm::find_if(shape, isLong) - shape.begin();
  int64_t end = shape.rend() - llvm::find_if(llvm::reverse(shape), isLong);
  for (int64_t dim : llvm::reverse(llvm::seq(rank)))
    if (shape[dim] == 1)
      strides[dim] =
          dim < first ? INT64_MAX : strides[std::min(dim + 1, end - 1)];

  llvm::append_range(order, llvm::seq(rank));
  llvm::sort(order, [&](int64_t lhs, int64_t rhs) {
    return std::pair(strides[rhs], lhs) < std::pair(strides[lhs], rhs);
  });
  for (int64_t dim : llvm::reverse(order)) {
    dense &= shape[dim] == 1 || strides[dim] == unit;
    unit *= shape[dim];
  }
}

void Array::transposeToRowMajor() {
  shape =
      llvm::map_to_vector<6>(order, [&](int64_t dim) { return shape[dim]; });
  order.clear();
}

void Array::viewNumPy(const Twine &name) {
  static const nb::handle dtypeName = intern("dtype");
  library = Library::NumPy;
  const NumPy &numpy = NumPy::get();
  if (!object.type().is(numpy.ndarray) &&
      nb::bool_(numpy.module.attr("ma").attr("is_masked")(object)))
    throw Error((name + " has masked elements, whose mask this call would "
                        "ignore; give them values with filled()")
                    .str());

  const DTypes &dtypes = numpy.dtypes;
  nb::object dtype = nb::getattr(object, dtypeName);
  const auto *found =
      llvm::find_if(dtypes, [&](nb::handle known) { return known.is(dtype); });
  if (found == dtypes.end()) {
    // An array in the other byte order needs a copy, as a strided one does.
    dense = nb::cast<bool>(dtype.attr("isnative"));
    if (!dense)
      dtype = dtype.attr("newbyteorder")();
    if (!dtypes[POOLING_BF16] && dtype.attr("name").equal(nb::str("bfloat16")))
      numpy.getDType(POOLING_BF16);
    found = llvm::find_if(
        dtypes, [&](nb::handle known) { return known && known.equal(dtype); });
  }
  if (found == dtypes.end())
    refuseElements(name, object);
  element = static_cast<PoolingElementType>(found - dtypes.begin());

  // Asking for no format lets bfloat16 through.
  Py_buffer buffer;
  if (PyObject_GetBuffer(object.ptr(), &buffer, PyBUF_STRIDES) != 0)
    throw nb::python_error();
  data = buffer.buf;
  shape.assign(buffer.shape, buffer.shape + buffer.ndim);
  if (!PyBuffer_IsContiguous(&buffer, 'C'))
    findOrder({buffer.strides, buffer.strides + buffer.ndim}, buffer.itemsize);
  writable = !buffer.readonly;
  PyBuffer_Release(&buffer);
}

void Array::viewPyTorch(const Twine &name, void *stream) {
  static const nb::handle requiresGrad = intern("requires_grad");
  static const nb::handle dispatch = intern("__torch_dispatch__");
  static const nb::handle isNegated = intern("is_neg");
  library = Library::PyTorch;
  const PyTorch &torch = *PyTorch::get();
  if (nb::getattr(object, requiresGrad).is(Py_True) &&
      torch.module.attr("is_grad_enabled")().is(Py_True))
    throw Error((name + " requires a gradient, which this call would not "
                        "record; detach it")
                    .str());
  if (torch.hasTangent(object))
    throw Error((name + " has a forward-mode derivative, which this call would "
                        "drop; detach it")
                    .str());
  if (torch.isTracing())
    throw Error("PyTorch is tracing, as in torch.jit.trace, make_fx or "
                "torch.export, and would leave this call out of the trace");
  if (!object.type().is(torch.tensor) &&
      !nb::getattr(object.type(), dispatch)
           .is(nb::getattr(torch.tensor, dispatch)))
    throw Error((name + " is a " + nb::inst_name(object).c_str() +
                 ", whose memory is not all that there is to it")
                    .str());

  nb::dlpack::dltensor tensor;
  if (!torch.exchange) {
    viewDLPack(name, stream);
  } else if (torch.exchange->view(object.ptr(), &tensor) == 0) {
    viewTensor(tensor, name);
  } else {
    throw Error(
        (name + " has no dense memory: " + describe(nb::python_error())).str());
  }
  // The memory of a lazily negated tensor does not hold its values.
  dense &= object.attr(isNegated)().is(Py_False);
}

/// Returns a capsule of `object` if that is on a GPU, and else `object`. Its
/// library makes `stream` wait for the work that produces the array.
static nb::object exportTo(void *stream, nb::handle object) {
  if (!nb::hasattr(object, "__dlpack_device__") ||
      !isGPU(
          nb::cast<int32_t>(nb::int_(object.attr("__dlpack_device__")()[0]))))
    return nb::borrow(object);
  // DLPack forbids 0, and numbers the legacy default stream 1.
  uintptr_t number = stream ? reinterpret_cast<uintptr_t>(stream) : 1;
  nb::object method = object.attr("__dlpack__");
  try {
    return method(nb::arg("stream") = number,
                  nb::arg("max_version") = nb::make_tuple(1, 0));
  } catch (const nb::python_error &error) {
    // Libraries from before DLPack 1.0 lack the second keyword.
    if (!error.matches(PyExc_TypeError))
      throw;
  }
  return method(nb::arg("stream") = number);
}

void Array::viewDLPack(const Twine &name, void *stream) {
  nb::object source;
  try {
    source = exportTo(stream, object);
  } catch (const nb::python_error &error) {
    if (!error.matches(PyExc_Exception))
      throw;
    throw Error((name + " cannot be exported: " + describe(error)).str());
  }
  nb::ndarray<> forWriting;
  writable = nb::try_cast(source, forWriting, /*convert=*/false);
  if (writable)
    exported = nb::ndarray<nb::ro>(forWriting);
  else
    nb::try_cast(source, exported, /*convert=*/false);
  if (!exported.is_valid())
    throw Error((name + " must be a NumPy or DLPack array, but is a " +
                 nb::inst_name(object).c_str())
                    .str());
  viewTensor({const_cast<void *>(exported.data()),
              {exported.device_type(), exported.device_id()},
              static_cast<int32_t>(exported.ndim()),
              exported.dtype(),
              const_cast<int64_t *>(exported.shape_ptr()),
              const_cast<int64_t *>(exported.stride_ptr())},
             name);
}

void Array::viewTensor(const nb::dlpack::dltensor &tensor, const Twine &name) {
  std::optional<PoolingElementType> known = getElement(tensor.dtype);
  if (!known)
    refuseElements(name, object);
  element = *known;
  data = static_cast<char *>(tensor.data) + tensor.byte_offset;
  device = tensor.device;
  shape.assign(tensor.shape, tensor.shape + tensor.ndim);
  int64_t stride = 1;
  for (int32_t dim = tensor.ndim - 1; dim >= 0 && tensor.strides; --dim) {
    if (shape[dim] != 1 && tensor.strides[dim] != stride)
      return findOrder({tensor.strides, tensor.strides + tensor.ndim}, 1);
    stride *= shape[dim];
  }
}

static nb::object toTuple(llvm::ArrayRef<int64_t> sizes) {
  nb::object tuple =
      nb::steal(PyTuple_New(static_cast<Py_ssize_t>(sizes.size())));
  for (auto [dim, size] : llvm::enumerate(sizes))
    PyTuple_SetItem(tuple.ptr(), dim, nb::int_(size).release().ptr());
  return tuple;
}

/// Each library has errors of its own for an array that is too large.
[[noreturn]] static void refuseAllocation(const PoolingTensorType &type,
                                          const nb::python_error &cause) {
  // An interrupt is no refusal.
  if (!cause.matches(PyExc_Exception))
    throw cause;
  throw Error("cannot allocate a " + toString(type) + ": " + describe(cause));
}

Array Array::allocate(const PoolingTensorType &type, const Array *like) try {
  static const nb::handle newEmpty = intern("new_empty");
  constexpr llvm::StringLiteral kName = "a new array";
  nb::object sizes = toTuple(getShape(type));
  if (like && like->library == Library::PyTorch) {
    // PyTorch parses separate sizes, and no keyword, in half the time.
    nb::object arguments = type.rank ? sizes : nb::make_tuple(sizes);
    nb::object keywords;
    if (type.elementType != like->element) {
      keywords = nb::dict();
      keywords["dtype"] = PyTorch::get()->dtypes[type.elementType];
    }
    nb::object tensor =
        nb::steal(PyObject_Call(nb::getattr(like->object, newEmpty).ptr(),
                                arguments.ptr(), keywords.ptr()));
    if (!tensor)
      throw nb::python_error();
    return {tensor, kName};
  }

  // NumPy aligns to 16 bytes, so every wider store would straddle cache lines.
  const NumPy &numpy = NumPy::get();
  uint64_t bytes = kElements[type.elementType].bytes;
  for (int64_t size : getShape(type))
    bytes *= size;
  Array memory(numpy.ndarray(bytes + POOLING_WORKSPACE_ALIGNMENT,
                             numpy.getDType(POOLING_U8)),
               kName);
  uintptr_t offset =
      -reinterpret_cast<uintptr_t>(memory.data) % POOLING_WORKSPACE_ALIGNMENT;
  return {numpy.ndarray(sizes, numpy.getDType(type.elementType), memory.object,
                        offset),
          kName};
} catch (const nb::python_error &cause) {
  refuseAllocation(type, cause);
}

Array Array::copy(const Twine &name) const try {
  if (library == Library::PyTorch) {
    nb::object format = PyTorch::get()->module.attr("contiguous_format");
    return {object.attr("clone")(nb::arg("memory_format") = format), name};
  }
  if (device.device_type != nb::device::cpu::value)
    throw Error((name + " must be dense and row-major").str());
  nb::object array = library == Library::NumPy
                         ? object
                         : NumPy::get().module.attr("from_dlpack")(object);
  return {array.attr("astype")(NumPy::get().getDType(element), "C"), name};
} catch (const nb::python_error &cause) {
  refuseAllocation(getType(), cause);
}

void Array::noteWritten() const {
  // Autograd compares versions to find that a tensor it saved has changed.
  if (library == Library::PyTorch)
    PyTorch::get()->incrementVersion(nb::make_tuple(object));
}

std::optional<void *> Array::getPyTorchStream(nb::handle object) {
  static const nb::handle isCuda = intern("is_cuda");
  const PyTorch *torch =
      hasType(object, NumPy::get().ndarray) ? nullptr : PyTorch::get();
  if (!torch || !hasType(object, torch->tensor) ||
      !nb::getattr(object, isCuda).is(Py_True))
    return std::nullopt;
  auto ordinal = nb::cast<int32_t>(object.attr("get_device")());
  if (!torch->exchange)
    return PyLong_AsVoidPtr(
        nb::getattr(torch->module.attr("cuda").attr("current_stream")(ordinal),
                    "cuda_stream")
            .ptr());
  void *stream = nullptr;
  if (torch->exchange->getStream(nb::device::cuda::value, ordinal, &stream))
    throw nb::python_error();
  return stream;
}
