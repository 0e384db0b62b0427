//===- EmitModuleTable.cpp - C entry points and their table ---------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "ShapeFunction.h"

#include "pooling/Codegen/ABI/CallingConvention.h"
#include "pooling/Codegen/ABI/Passes.h"
#include "pooling/Codegen/ABI/Variants.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::pooling {
#define GEN_PASS_DEF_EMITMODULETABLEPASS
#include "pooling/Codegen/ABI/Passes.h.inc"
} // namespace mlir::pooling

using namespace mlir;
using namespace mlir::pooling;

namespace {

/// A field of a constant: an `IntegerAttr`, or the symbol that it points to.
using Field = Attribute;

/// A kernel with its shape function.
struct Version {
  func::FuncOp kernel, shapes;
};

/// Appends entry points and constants to a module.
class TableEmitter {
public:
  explicit TableEmitter(ModuleOp module)
      : symbols(module), builder(module.getLoc(), module.getContext()),
        pointerType(builder.getType<LLVM::LLVMPointerType>()) {}

  LogicalResult emit(ArrayRef<func::FuncOp> kernels, StringRef symbol);

private:
  /// Returns the variants of `kernel`, and last of all `kernel` itself.
  FailureOr<SmallVector<Version>> findVersions(func::FuncOp kernel);
  /// Appends the fields of their `PoolingFunction`.
  void describe(ArrayRef<Version> versions, SmallVectorImpl<Field> &fields);
  Field emitTensorTypes(const Twine &name, TypeRange types);
  Field emitShapesEntry(const Twine &name, ArrayRef<Version> versions);
  Field emitRunEntry(const Twine &name, ArrayRef<Version> versions);
  Value callKernel(LLVM::LLVMFuncOp entry, func::FuncOp kernel,
                   func::CallOp call);

  /// Defines a struct of `fields`. C's structs here have no padding, so this
  /// serves for an array of them too.
  LLVM::GlobalOp createConstant(const Twine &name, ArrayRef<Field> fields);
  Field emitConstant(const Twine &name, ArrayRef<Field> fields) {
    return SymbolRefAttr::get(createConstant(name, fields));
  }
  Field emitString(const Twine &name, StringRef text);

  /// Starts a function from `numArguments` pointers to a status.
  LLVM::LLVMFuncOp startEntry(const Twine &name, unsigned numArguments);
  /// Calls each shape function until one succeeds, and then returns the status
  /// that `onSuccess` gives. Continues in the block where all have failed, and
  /// returns the number of the check that the last one failed.
  Value tryVersions(ArrayRef<Version> versions, Value inputSizes,
                    function_ref<Value(func::FuncOp, func::CallOp)> onSuccess);
  Value getElementAddress(Type type, Value array, LLVM::GEPArg index) {
    return LLVM::GEPOp::create(builder, pointerType, type, array, index);
  }
  Value loadElement(Type type, Value array, LLVM::GEPArg index) {
    return LLVM::LoadOp::create(builder, type,
                                getElementAddress(type, array, index));
  }
  Value getI32(int32_t value) {
    return arith::ConstantIntOp::create(builder, value, 32);
  }

  SymbolTable symbols;
  ImplicitLocOpBuilder builder;
  Type pointerType;
};

} // namespace

LLVM::GlobalOp TableEmitter::createConstant(const Twine &name,
                                            ArrayRef<Field> fields) {
  auto type = LLVM::LLVMStructType::getLiteral(
      builder.getContext(), llvm::map_to_vector(fields, [&](Field field) {
        auto integer = dyn_cast<IntegerAttr>(field);
        return integer ? integer.getType() : pointerType;
      }));
  OpBuilder::InsertionGuard guard(builder);
  builder.clearInsertionPoint();
  auto global =
      LLVM::GlobalOp::create(builder, type, /*isConstant=*/true,
                             LLVM::Linkage::Private, name.str(), Attribute());
  symbols.insert(global);

  builder.createBlock(&global.getInitializerRegion());
  Value value = LLVM::ZeroOp::create(builder, type);
  for (auto [position, field] : llvm::enumerate(fields)) {
    Value element;
    if (auto integer = dyn_cast<IntegerAttr>(field))
      element = LLVM::ConstantOp::create(builder, integer);
    else
      element = LLVM::AddressOfOp::create(builder, pointerType,
                                          cast<FlatSymbolRefAttr>(field));
    value = LLVM::InsertValueOp::create(builder, value, element,
                                        static_cast<int64_t>(position));
  }
  LLVM::ReturnOp::create(builder, value);
  return global;
}

Field TableEmitter::emitString(const Twine &name, StringRef text) {
  OpBuilder::InsertionGuard guard(builder);
  builder.clearInsertionPoint();
  return SymbolRefAttr::get(symbols.insert(LLVM::GlobalOp::create(
      builder, LLVM::LLVMArrayType::get(builder.getI8Type(), text.size() + 1),
      /*isConstant=*/true, LLVM::Linkage::Private, name.str(),
      builder.getStringAttr(text.str() + '\0'))));
}

Field TableEmitter::emitTensorTypes(const Twine &name, TypeRange types) {
  SmallVector<Field> fields;
  for (auto [number, type] : llvm::enumerate(types)) {
    auto tensor = cast<ShapedType>(type);
    SmallVector<Field> sizes;
    for (int64_t size : tensor.getShape())
      sizes.push_back(builder.getI64IntegerAttr(
          ShapedType::isDynamic(size) ? POOLING_DYNAMIC_SIZE : size));
    llvm::append_values(
        fields,
        builder.getI32IntegerAttr(*getABIElementType(tensor.getElementType())),
        builder.getI32IntegerAttr(static_cast<int32_t>(tensor.getRank())),
        emitConstant(name + "." + Twine(number), sizes));
  }
  return emitConstant(name, fields);
}

LLVM::LLVMFuncOp TableEmitter::startEntry(const Twine &name,
                                          unsigned numArguments) {
  builder.clearInsertionPoint();
  auto entry = LLVM::LLVMFuncOp::create(
      builder, name.str(),
      LLVM::LLVMFunctionType::get(
          builder.getI32Type(), SmallVector<Type>(numArguments, pointerType)));
  symbols.insert(entry);
  builder.setInsertionPointToStart(entry.addEntryBlock(builder));
  return entry;
}

Value TableEmitter::tryVersions(
    ArrayRef<Version> versions, Value inputSizes,
    function_ref<Value(func::FuncOp, func::CallOp)> onSuccess) {
  SmallVector<Value> sizes;
  for (int32_t position :
       llvm::seq(func::FuncOp(versions.back().shapes).getNumArguments()))
    sizes.push_back(arith::IndexCastOp::create(
        builder, builder.getIndexType(),
        loadElement(builder.getI64Type(), inputSizes, position)));

  Value check;
  for (auto [kernel, shapes] : versions) {
    auto call = func::CallOp::create(builder, shapes, sizes);
    check = call.getResult(0);
    Value passed = arith::CmpIOp::create(builder, arith::CmpIPredicate::eq,
                                         check, getI32(0));
    Block *current = builder.getBlock();
    Region *body = current->getParent();
    Block *accept = builder.createBlock(body, body->end());
    LLVM::ReturnOp::create(builder, onSuccess(kernel, call));
    Block *next = builder.createBlock(body, body->end());
    builder.setInsertionPointToEnd(current);
    LLVM::CondBrOp::create(builder, passed, accept, next);
    builder.setInsertionPointToStart(next);
  }
  return check;
}

Field TableEmitter::emitShapesEntry(const Twine &name,
                                    ArrayRef<Version> versions) {
  func::FuncOp shapes = versions.back().shapes;
  SmallVector<Field> messages;
  for (auto [number, message] :
       llvm::enumerate(shapes->getAttrOfType<ArrayAttr>(kChecksAttrName)
                           .getAsValueRange<StringAttr>()))
    messages.push_back(emitString(name + ".check." + Twine(number), message));
  LLVM::GlobalOp messageTable = createConstant(name + ".checks", messages);

  LLVM::LLVMFuncOp entry = startEntry(name + ".shapes_entry", 4);
  Value inputSizes = entry.getArgument(0);
  Value outputSizes = entry.getArgument(1);
  Value workspaceBytes = entry.getArgument(2);
  Value message = entry.getArgument(3);

  Type sizeType = builder.getI64Type();
  Value check =
      tryVersions(versions, inputSizes, [&](func::FuncOp, func::CallOp call) {
        // These blocks may be merged, and LLVM's branches cannot pass an index.
        ImplicitLocOpBuilder early(call.getLoc(), call->getNextNode());
        SmallVector<Value> sizes;
        for (Value size : call.getResults().drop_front())
          sizes.push_back(arith::IndexCastOp::create(early, sizeType, size));
        LLVM::StoreOp::create(builder, sizes.pop_back_val(), workspaceBytes);
        for (auto [position, size] : llvm::enumerate(sizes))
          LLVM::StoreOp::create(
              builder, size,
              getElementAddress(sizeType, outputSizes,
                                static_cast<int32_t>(position)));
        return getI32(POOLING_SUCCESS);
      });

  Value position = arith::SubIOp::create(builder, check, getI32(1));
  Value table = LLVM::AddressOfOp::create(builder, messageTable);
  LLVM::StoreOp::create(builder, loadElement(pointerType, table, position),
                        message);
  LLVM::ReturnOp::create(builder, getI32(POOLING_INVALID_ARGUMENT));
  return SymbolRefAttr::get(entry);
}

/// `call` is that of the kernel's shape function.
Value TableEmitter::callKernel(LLVM::LLVMFuncOp entry, func::FuncOp kernel,
                               func::CallOp call) {
  // The buffers' addresses and sizes, in the order of the kernel's arguments.
  FunctionType signature = getSignature(kernel);
  SmallVector<Value> addresses;
  for (int32_t input : llvm::seq(signature.getNumInputs()))
    addresses.push_back(loadElement(pointerType, entry.getArgument(1), input));
  for (int32_t output : llvm::seq(signature.getNumResults()))
    addresses.push_back(loadElement(pointerType, entry.getArgument(2), output));
  addresses.push_back(entry.getArgument(3));
  SmallVector<Value> sizes(call.getOperands());
  llvm::append_range(sizes, call.getResults().drop_front());

  SmallVector<Value> arguments;
  const Value *size = sizes.begin();
  for (auto [address, type] :
       llvm::zip_first(addresses, kernel.getArgumentTypes())) {
    auto bufferType = cast<MemRefType>(type);
    SmallVector<Value> dynamicSizes;
    for (int64_t staticSize : bufferType.getShape()) {
      if (ShapedType::isDynamic(staticSize))
        dynamicSizes.push_back(*size);
      ++size;
    }
    arguments.push_back(createBufferAt(builder, builder.getLoc(), bufferType,
                                       address, dynamicSizes));
  }
  arguments.push_back(entry.getArgument(4));
  return func::CallOp::create(builder, kernel, arguments).getResult(0);
}

Field TableEmitter::emitRunEntry(const Twine &name,
                                 ArrayRef<Version> versions) {
  LLVM::LLVMFuncOp entry = startEntry(name + ".run_entry", 5);
  tryVersions(versions, entry.getArgument(0),
              [&](func::FuncOp kernel, func::CallOp call) {
                return callKernel(entry, kernel, call);
              });
  LLVM::ReturnOp::create(builder, getI32(POOLING_INVALID_ARGUMENT));
  return SymbolRefAttr::get(entry);
}

void TableEmitter::describe(ArrayRef<Version> versions,
                            SmallVectorImpl<Field> &fields) {
  func::FuncOp kernel = versions.back().kernel;
  StringRef name = kernel.getName();
  // A kernel gives up its name, which may be that of a function in libm.
  for (auto [own, shapes] : versions) {
    symbols.remove(own);
    own->remove();
    own.setName((own.getName() + ".kernel").str());
    own.setPrivate();
    symbols.insert(own, shapes->getIterator());
  }

  FunctionType signature = getSignature(kernel);
  auto getCount = [&](unsigned count) {
    return builder.getI32IntegerAttr(static_cast<int32_t>(count));
  };
  fields.append(
      {emitString(name + ".name", name),
       emitTensorTypes(name + ".inputs", signature.getInputs()),
       emitTensorTypes(name + ".outputs", signature.getResults()),
       getCount(signature.getNumInputs()), getCount(signature.getNumResults()),
       getCount(kernel->hasAttr(kReportsBadIndexAttrName)),
       emitShapesEntry(name, versions), emitRunEntry(name, versions)});

  for (auto [own, shapes] : versions) {
    for (StringRef attr : {kSignatureAttrName, kShapesAttrName,
                           kReportsBadIndexAttrName, kVariantsAttrName})
      own->removeAttr(attr);
    shapes->removeAttr(kChecksAttrName);
  }
}

/// A kernel may have been written or edited by hand.
static LogicalResult verifyKernel(func::FuncOp kernel, func::FuncOp shapes) {
  if (failed(verifySignature(kernel)))
    return failure();
  FunctionType signature = getSignature(kernel);
  auto tensors = llvm::to_vector_of<Type>(signature.getInputs());
  llvm::append_range(tensors, signature.getResults());
  tensors.push_back(
      RankedTensorType::get(ShapedType::kDynamic, Builder(kernel).getI8Type()));
  ArrayRef<Type> arguments = kernel.getArgumentTypes();
  if (arguments.empty() || !areDenseBuffersOf(arguments.drop_back(), tensors) ||
      kernel.getNumResults() != 1)
    return kernel.emitError("expected the kernel of a ") << signature;

  auto checks =
      shapes ? shapes->getAttrOfType<ArrayAttr>(kChecksAttrName) : nullptr;
  if (!checks || !llvm::all_of(checks, llvm::IsaPred<StringAttr>) ||
      shapes.getFunctionType() != getShapeFunctionType(signature))
    return kernel.emitError("expected a shape function for ") << signature;
  return success();
}

FailureOr<SmallVector<Version>>
TableEmitter::findVersions(func::FuncOp kernel) {
  auto lookUp = [&](Attribute attr) {
    auto name = dyn_cast_if_present<FlatSymbolRefAttr>(attr);
    return name ? symbols.lookup<func::FuncOp>(name.getAttr()) : nullptr;
  };
  llvm::SetVector<func::FuncOp> kernels;
  if (auto names = kernel->getAttrOfType<ArrayAttr>(kVariantsAttrName)) {
    for (Attribute name : names) {
      func::FuncOp variant = lookUp(name);
      if (!variant || !isKernel(variant) ||
          getSignature(variant) != getSignature(kernel))
        return kernel.emitError("expected the variant ")
               << name << " to be a kernel with the same signature";
      kernels.insert(variant);
    }
  }
  kernels.insert(kernel);

  SmallVector<Version> versions;
  for (func::FuncOp own : kernels) {
    versions.push_back({own, lookUp(own->getAttr(kShapesAttrName))});
    if (failed(verifyKernel(own, versions.back().shapes)))
      return failure();
  }
  return versions;
}

LogicalResult TableEmitter::emit(ArrayRef<func::FuncOp> kernels,
                                 StringRef symbol) {
  SmallVector<Field> functions;
  for (func::FuncOp kernel : kernels) {
    FailureOr<SmallVector<Version>> versions = findVersions(kernel);
    if (failed(versions))
      return failure();
    describe(*versions, functions);
  }

  if (Operation *other = symbols.lookup(symbol))
    return other->emitError("the module table needs the name @") << symbol;
  LLVM::GlobalOp table = createConstant(
      symbol, {builder.getI32IntegerAttr(POOLING_ABI_VERSION),
               builder.getI32IntegerAttr(static_cast<int32_t>(kernels.size())),
               emitConstant(symbol + ".functions", functions)});
  table.setLinkage(LLVM::Linkage::External);
  return success();
}

namespace {
struct EmitModuleTablePass
    : pooling::impl::EmitModuleTablePassBase<EmitModuleTablePass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto kernels = llvm::filter_to_vector(getListedFunctions(module), isKernel);
    if (kernels.empty()) {
      module.emitError("the module has no public function to compile");
      return signalPassFailure();
    }
    if (failed(TableEmitter(module).emit(kernels, symbol)))
      signalPassFailure();
  }
};
} // namespace
