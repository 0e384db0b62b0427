//===- PoolingAttrs.cpp - The syntax of the attributes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Dialect/IR/Pooling.h"

#include "Spellings.h"

#include "pooling/Window/SizeList.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringExtras.h"

#include <functional>

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

using Sizes = SmallVector<int64_t>;

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

static ParseResult parseValue(AsmParser &parser, StringRef, Sizes &sizes) {
  FailureOr<Sizes> parsed = parseSizes(parser);
  sizes = parsed.value_or(Sizes());
  return LogicalResult(parsed);
}

static ParseResult parseValue(AsmParser &parser, StringRef, FloatAttr &real) {
  double value = 0;
  if (parser.parseFloat(value))
    return failure();
  real = parser.getBuilder().getF64FloatAttr(value);
  return success();
}

template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
static ParseResult parseValue(AsmParser &parser, StringRef, T &value) {
  return parser.parseInteger(value);
}

template <typename T, std::enable_if_t<std::is_enum_v<T>, int> = 0>
static ParseResult parseValue(AsmParser &parser, StringRef name, T &value) {
  // The cases of `Pooling_Enum` are numbered from 0.
  SmallVector<StringRef> keywords;
  while (!stringifyEnum(static_cast<T>(keywords.size())).empty())
    keywords.push_back(stringifyEnum(static_cast<T>(keywords.size())));
  StringRef keyword;
  if (succeeded(parser.parseOptionalKeyword(&keyword, keywords))) {
    value = static_cast<T>(llvm::find(keywords, keyword) - keywords.begin());
    return success();
  }
  InFlightDiagnostic error = parser.emitError(parser.getCurrentLocation());
  error << "expected " << listNames(keywords) << " as '" << name << "'";
  if constexpr (std::is_same_v<T, Padding>)
    error << "; amounts of padding go in 'low' and 'high'";
  return error;
}

static void printValue(AsmPrinter &printer, ArrayRef<int64_t> sizes) {
  printSizes(printer, sizes);
}

static void printValue(AsmPrinter &printer, FloatAttr real) {
  printer.printFloat(real.getValue());
}

static void printValue(AsmPrinter &printer, Border border) {
  printer << stringifyEnum(border);
}

template <typename T>
static void printValue(AsmPrinter &printer, T value) {
  printer << value;
}

//===----------------------------------------------------------------------===//
// Lists of `name = value`
//===----------------------------------------------------------------------===//

namespace {
/// A parameter that is not required defaults to its value-initialised type: an
/// empty list, null, 0, or the first case of an enum.
struct Parameter {
  StringLiteral name;
  bool isRequired = false;
};
} // namespace

constexpr bool kRequired = true;

/// Parses `name = value, ...>` into `values`, one for each of `parameters`.
template <typename AttrT, typename... Ts>
static ParseResult parseParameters(AsmParser &parser,
                                   ArrayRef<Parameter> parameters,
                                   Ts &...values) {
  const std::function<ParseResult(StringRef)> parsers[] = {
      [&](StringRef name) { return parseValue(parser, name, values); }...};
  SmallVector<StringRef> names =
      llvm::map_to_vector(parameters, [](Parameter parameter) {
        return StringRef(parameter.name);
      });
  auto emitError = [&](SMLoc loc) {
    return parser.emitError(loc) << "'" << AttrT::getMnemonic() << "' ";
  };

  llvm::SmallBitVector seen(parameters.size());
  auto parseOne = [&]() -> ParseResult {
    SMLoc loc = parser.getCurrentLocation();
    StringRef name;
    if (parser.parseOptionalKeyword(&name))
      return emitError(loc) << "expects a parameter: " << listNames(names);
    size_t position = llvm::find(names, name) - names.begin();
    if (position == names.size())
      return emitError(loc) << "has no parameter '" << name << "'"
                            << suggestNames(name, names);
    if (seen.test(position))
      return emitError(loc) << "has more than one '" << name << "'";
    seen.set(position);
    return failure(parser.parseEqual() || parsers[position](name));
  };
  SMLoc start = parser.getCurrentLocation();
  if (parser.parseOptionalGreater() &&
      (parser.parseCommaSeparatedList(parseOne) || parser.parseGreater()))
    return failure();
  for (auto [position, parameter] : llvm::enumerate(parameters))
    if (parameter.isRequired && !seen.test(position))
      return emitError(start)
             << "needs the parameter '" << parameter.name << "'";
  return success();
}

/// Prints `name = value, ...>`, with `prefix` before the first name.
template <typename... Ts>
static void printParameters(AsmPrinter &printer, StringRef prefix,
                            ArrayRef<Parameter> parameters, Ts... values) {
  const Parameter *next = parameters.begin();
  auto printOne = [&](auto value) {
    const Parameter &parameter = *next++;
    if (!parameter.isRequired && value == decltype(value)())
      return;
    printer << std::exchange(prefix, ", ") << parameter.name << " = ";
    printValue(printer, value);
  };
  (printOne(values), ...);
  printer << '>';
}

/// Parses `<name = value, ...>` as an `AttrT` whose parameters have types `Ts`.
template <typename AttrT, typename... Ts>
static Attribute parseStruct(AsmParser &parser,
                             ArrayRef<Parameter> parameters) {
  return std::apply(
      [&](Ts &&...values) -> Attribute {
        if (parser.parseLess() ||
            parseParameters<AttrT>(parser, parameters, values...))
          return {};
        return AttrT::get(parser.getContext(), values...);
      },
      std::tuple<Ts...>());
}

template <typename... Ts>
static void printStruct(AsmPrinter &printer, ArrayRef<Parameter> parameters,
                        Ts... values) {
  printParameters(printer << '<', "", parameters, values...);
}

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

constexpr Parameter kSliding[] = {
    {"kernel", kRequired}, {"stride"},   {"dilation"}, {"low"}, {"high"},
    {"padding"},           {"rounding"}, {"border"}};

Attribute SlidingAttr::parse(AsmParser &parser, Type) {
  return parseStruct<SlidingAttr, Sizes, Sizes, Sizes, Sizes, Sizes, Padding,
                     Rounding, Border>(parser, kSliding);
}

void SlidingAttr::print(AsmPrinter &printer) const {
  printStruct(printer, kSliding, getKernel(), getStride(), getDilation(),
              getLow(), getHigh(), getPadding(), getRounding(), getBorder());
}

constexpr Parameter kAdaptive[] = {{"size", kRequired}};

Attribute AdaptiveAttr::parse(AsmParser &parser, Type) {
  return parseStruct<AdaptiveAttr, Sizes>(parser, kAdaptive);
}

void AdaptiveAttr::print(AsmPrinter &printer) const {
  printStruct(printer, kAdaptive, getSize());
}

constexpr Parameter kFractional[] = {
    {"size", kRequired}, {"kernel"}, {"placement"}};

Attribute FractionalAttr::parse(AsmParser &parser, Type) {
  return parseStruct<FractionalAttr, Sizes, Sizes, Placement>(parser,
                                                              kFractional);
}

void FractionalAttr::print(AsmPrinter &printer) const {
  printStruct(printer, kFractional, getSize(), getKernel(), getPlacement());
}

constexpr Parameter kClamp[] = {{"min"}, {"max"}};

Attribute ClampAttr::parse(AsmParser &parser, Type) {
  return parseStruct<ClampAttr, FloatAttr, FloatAttr>(parser, kClamp);
}

void ClampAttr::print(AsmPrinter &printer) const {
  printStruct(printer, kClamp, getMin(), getMax());
}

constexpr Parameter kRescale[] = {{"scale"},
                                  {"input_zero_point"},
                                  {"output_zero_point"},
                                  {"rounding", kRequired},
                                  {"division"},
                                  {"round_last"}};

Attribute RescaleAttr::parse(AsmParser &parser, Type) {
  return parseStruct<RescaleAttr, FloatAttr, int64_t, int64_t, IntegerRounding,
                     Division, bool>(parser, kRescale);
}

void RescaleAttr::print(AsmPrinter &printer) const {
  printStruct(printer, kRescale, getScale(), getInputZeroPoint(),
              getOutputZeroPoint(), getRounding(), getDivision(),
              getRoundLast());
}

constexpr Parameter kDivisor[] = {{"low"}, {"high"}, {"value"}};

Attribute DivisorAttr::parse(AsmParser &parser, Type) {
  DivisorKind kind{};
  Sizes low, high;
  int64_t value = 0;
  if (parser.parseLess() || parseValue(parser, getMnemonic(), kind))
    return {};
  if (succeeded(parser.parseOptionalComma())
          ? parseParameters<DivisorAttr>(parser, kDivisor, low, high, value)
          : parser.parseGreater())
    return {};
  return get(parser.getContext(), kind, low, high, value);
}

void DivisorAttr::print(AsmPrinter &printer) const {
  printParameters(printer << '<' << getKind(), ", ", kDivisor, getLow(),
                  getHigh(), getValue());
}

Attribute IndexSpaceAttr::parse(AsmParser &parser, Type) {
  FailureOr<SmallVector<int64_t>> dims = SmallVector<int64_t>();
  if (parser.parseLess())
    return {};
  if (parser.parseOptionalKeyword("window")) {
    SMLoc loc = parser.getCurrentLocation();
    dims = parseSizes(parser);
    if (failed(dims))
      return {};
    if (dims->empty()) {
      parser.emitError(loc, "expected at least one dimension, or 'window'");
      return {};
    }
  }
  if (parser.parseGreater())
    return {};
  return get(parser.getContext(), *dims);
}

void IndexSpaceAttr::print(AsmPrinter &printer) const {
  printer << '<';
  if (isWithinWindow())
    printer << "window";
  else
    printSizes(printer, getDims());
  printer << '>';
}
