//===- Frameworks.cpp - Pools in the words of each framework --------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling-c/Frameworks.h"

#include "Errors.h"

#include "pooling/Compiler/Compilation.h"
#include "pooling/Compiler/Status.h"
#include "pooling/Frameworks/Descriptors.h"
#include "pooling/Frameworks/Json.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;
using llvm::Expected;

/// Returns the type of the input, and the plan for it.
static Expected<std::pair<RankedTensorType, Plan>>
readDescriptor(MLIRContext &context, const char *builder, const char *inputType,
               const char *parameters) {
  if (!builder || !inputType || !parameters)
    return makeArgumentError("'builder', 'inputType' or 'parameters' is null");
  Expected<RankedTensorType> type = parseTensorType(&context, inputType);
  if (!type)
    return type.takeError();
  Expected<Plan> plan = getPlanFromJson(builder, *type, parameters);
  if (!plan)
    return plan.takeError();
  return std::pair(*type, *plan);
}

static std::string printFunction(StringRef name, RankedTensorType inputType,
                                 const Plan &plan) {
  MLIRContext *context = inputType.getContext();
  context->loadDialect<func::FuncDialect>();
  OpBuilder builder(context);
  Location loc = builder.getUnknownLoc();
  SmallVector<Type> inputs = {inputType}, outputs = {plan.outputType};
  if (plan.needsSamples())
    inputs.push_back(plan.samplesType);
  if (plan.indicesType)
    outputs.push_back(plan.indicesType);

  OwningOpRef<func::FuncOp> function =
      func::FuncOp::create(loc, name, builder.getFunctionType(inputs, outputs));
  Block *body = function->addEntryBlock();
  builder.setInsertionPointToStart(body);
  Results results =
      plan.build(builder, loc, body->getArgument(0),
                 plan.needsSamples() ? body->getArgument(1) : Value());
  SmallVector<Value> returned = {results.output};
  if (results.indices)
    returned.push_back(results.indices);
  func::ReturnOp::create(builder, loc, returned);

  std::string text;
  llvm::raw_string_ostream stream(text);
  function->print(stream);
  return text;
}

PoolingStatus poolingValidateDescriptor(const char *builder,
                                        const char *inputType,
                                        const char *parameters) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  return report(
      readDescriptor(context, builder, inputType, parameters).takeError());
}

PoolingStatus poolingBuildDescriptor(const char *builder, const char *inputType,
                                     const char *parameters,
                                     PoolingTextReceiver receive,
                                     void *userData) {
  if (!receive)
    return report(makeArgumentError("'receive' is null"));
  MLIRContext context(MLIRContext::Threading::DISABLED);
  auto descriptor = readDescriptor(context, builder, inputType, parameters);
  if (!descriptor)
    return report(descriptor.takeError());
  std::string text = printFunction(StringRef(builder).split('.').second,
                                   descriptor->first, descriptor->second);
  receive(userData, text.data(), text.size());
  return POOLING_SUCCESS;
}

/// Returns the operation for the pool that is all that `module` computes.
static Expected<nnapi::ExplicitPool>
convertOnlyPool(ModuleOp module, std::optional<Quantization> quantization) {
  SmallVector<PoolOpInterface> pools;
  Operation *other = nullptr;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto pool = dyn_cast<PoolOpInterface>(op))
      pools.push_back(pool);
    // A check of the input's sizes changes no result.
    else if (!isa<ModuleOp, func::FuncOp, func::ReturnOp, tensor::DimOp,
                  arith::CmpIOp, cf::AssertOp>(op) &&
             !op->hasTrait<OpTrait::ConstantLike>() && !other)
      other = op;
  });
  if (pools.size() != 1)
    return makeArgumentError("expects one pool, but the module has " +
                             Twine(pools.size()));
  // What is wrong with the pool says more than the ops that a builder added.
  Expected<nnapi::ExplicitPool> pool =
      nnapi::fromOp(pools.front(), quantization);
  if (pool && other)
    return makeArgumentError("expects a pool alone, but the module also has '" +
                             other->getName().getStringRef() + "'");
  return pool;
}

PoolingStatus poolingToNnapi(const char *source, size_t size,
                             const PoolingQuantization *quantization,
                             PoolingNnapiOperation *operation) {
  if (!source || !operation)
    return report(makeArgumentError("'source' or 'operation' is null"));
  Expected<Compilation> compilation =
      Compilation::parse({StringRef(source, size), "<source>"}, {});
  if (!compilation)
    return report(compilation.takeError());
  std::optional<Quantization> given;
  if (quantization)
    given = {quantization->scale, quantization->zeroPoint};
  Expected<nnapi::ExplicitPool> pool =
      convertOnlyPool(compilation->getModule(), given);
  if (!pool)
    return report(pool.takeError());
  operation->type = llvm::to_underlying(pool->operation);
  llvm::copy(pool->getOperands(), operation->operands);
  return POOLING_SUCCESS;
}
