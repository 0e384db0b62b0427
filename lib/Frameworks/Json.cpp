//===- Json.cpp - Descriptors as JSON, for other languages ----------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "pooling/Frameworks/Json.h"

#include "Planner.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::frameworks;

using llvm::Expected;
namespace json = llvm::json;

Expected<RankedTensorType> frameworks::parseTensorType(MLIRContext *context,
                                                       StringRef text) {
  ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
  if (auto type = dyn_cast_or_null<RankedTensorType>(parseType(text, context)))
    return type;
  return llvm::createStringError("'" + text + "' is no ranked tensor type");
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

static bool convert(const json::Value &value, bool &result) {
  result = value.getAsBoolean().value_or(false);
  return value.getAsBoolean().has_value();
}

static bool convert(const json::Value &value, int64_t &result) {
  result = value.getAsInteger().value_or(0);
  return value.getAsInteger().has_value();
}

/// JSON has no number for an infinity, so a string such as "inf" will do.
static bool convert(const json::Value &value, float &result) {
  if (std::optional<StringRef> text = value.getAsString())
    return llvm::to_float(*text, result);
  result = static_cast<float>(value.getAsNumber().value_or(0));
  return value.getAsNumber().has_value();
}

static bool convert(const json::Value &value, Sizes &result) {
  const json::Array *list = value.getAsArray();
  result.clear();
  return list && llvm::all_of(*list, [&](const json::Value &entry) {
           return convert(entry, result.emplace_back());
         });
}

template <typename First, typename Second>
static bool convertPair(const json::Value &value, First &first,
                        Second &second) {
  const json::Array *list = value.getAsArray();
  return list && list->size() == 2 && convert(list->front(), first) &&
         convert(list->back(), second);
}

namespace {
/// A framework's name for an enumerator.
struct Choice {
  StringRef name;
  int code;
};

/// Moves the members of a JSON object into a descriptor.
class Reader : public Requirements {
public:
  Reader(StringRef builder, unsigned spatialRank, RankedTensorType input,
         json::Object &members)
      : Requirements(builder), spatialRank(spatialRank), input(input),
        members(members) {}

  void read(StringRef name, bool &field) { readPlain(name, "a bool", field); }
  void read(StringRef name, int64_t &field) {
    readPlain(name, "an integer", field);
  }
  void read(StringRef name, float &field) {
    readPlain(name, "a number", field);
  }
  void read(StringRef name, Sizes &field) {
    readPlain(name, "a list of integers", field);
  }
  void read(StringRef name, acl::Size2D &field) {
    take(name, "[width, height]", [&](const json::Value &value) {
      return convertPair(value, field.width, field.height);
    });
  }
  void read(StringRef name, Quantization &field) {
    take(name, "[scale, zero point]", [&](const json::Value &value) {
      return convertPair(value, field.scale, field.zeroPoint);
    });
  }
  void read(StringRef name, RankedTensorType &field) {
    take(name, "a ranked tensor type", [&](const json::Value &value) {
      field =
          expectedToOptional(parseTensorType(input.getContext(),
                                             value.getAsString().value_or("")))
              .value_or(nullptr);
      return static_cast<bool>(field);
    });
  }
  void read(StringRef, Quantizations &field) {
    read("input_quantization", field.input);
    read("output_quantization", field.output);
  }
  void read(StringRef name, Format &field) {
    readEnum(name, field, /*hasCodes=*/false,
             {{spatialRank == 2 ? "NCHW" : "NCDHW",
               llvm::to_underlying(Format::NCHW)},
              {spatialRank == 2 ? "NHWC" : "NDHWC",
               llvm::to_underlying(Format::NHWC)}});
  }
  template <typename T>
  void read(StringRef name, std::optional<T> &field) {
    if (const json::Value *value = members.get(name);
        value && !value->getAsNull())
      read(name, field.emplace());
    members.erase(name);
  }
  /// Reads an enum or a struct of Descriptors.def.
  template <typename T>
  void read(StringRef name, T &field) {
    readDeclared(*this, name, field);
  }

  /// Reads an enumerator by its name or, with `hasCodes`, its numeric code.
  template <typename Enum>
  void readEnum(StringRef name, Enum &field, bool hasCodes,
                ArrayRef<Choice> choices) {
    if (std::optional<int> code = choose(name, choices, hasCodes))
      field = static_cast<Enum>(*code);
  }

  /// Reads all members over the defaults in `descriptor`, and plans it.
  template <typename Descriptor>
  Expected<Plan> plan(Descriptor descriptor) {
    read("", descriptor);
    if (!members.empty())
      require(false, "has no parameter '{0}'", members.begin()->first.str());
    if (!isValid())
      return getError();
    return getPlan(input, descriptor);
  }

private:
  std::optional<int> choose(StringRef name, ArrayRef<Choice> choices,
                            bool hasCodes);
  void take(StringRef name, StringRef expected,
            function_ref<bool(const json::Value &)> accept);
  template <typename T>
  void readPlain(StringRef name, StringRef expected, T &field) {
    take(name, expected,
         [&](const json::Value &value) { return convert(value, field); });
  }

  unsigned spatialRank;
  RankedTensorType input;
  json::Object &members;
};
} // namespace

void Reader::take(StringRef name, StringRef expected,
                  function_ref<bool(const json::Value &)> accept) {
  if (const json::Value *value = members.get(name))
    require(value->getAsNull() || accept(*value), "{0} must be {1}, but is {2}",
            name, expected, *value);
  members.erase(name);
}

std::optional<int> Reader::choose(StringRef name, ArrayRef<Choice> choices,
                                  bool hasCodes) {
  SmallVector<std::string> names;
  for (const Choice &choice : choices)
    names.push_back(
        hasCodes ? llvm::formatv("{0} ({1})", choice.name, choice.code).str()
                 : choice.name.str());
  std::optional<int> code;
  take(name, "one of " + llvm::join(names, ", "),
       [&](const json::Value &value) {
         for (const Choice &choice : choices)
           if (value.getAsString() == choice.name ||
               (hasCodes && value.getAsInteger() == choice.code))
             code = choice.code;
         return code.has_value();
       });
  return code;
}

//===----------------------------------------------------------------------===//
// Descriptors
//===----------------------------------------------------------------------===//

// A struct within another reads from the same object. A derived struct reads
// its own fields first, so it may take over a keyword of its base.
#define ENUM(Name, hasCodes, ...)                                              \
  static void readDeclared(Reader &reader, StringRef name, Name &field) {      \
    reader.readEnum(name, field, hasCodes, {__VA_ARGS__});                     \
  }
#define CASE(Enumerator, name, code) {name, code},
#define STRUCT(Name)                                                           \
  static void readDeclared(Reader &reader, StringRef, Name &fields) {
#define DERIVED(Name, Base)                                                    \
  STRUCT(Name)                                                                 \
  llvm::scope_exit readBase([&] { reader.read<Base>("", fields); });
#define FIELD(Type, name, keyword, ...) reader.read(#keyword, fields.name);
#define END }
#define CXX(...)
namespace mlir::pooling::frameworks {
#include "pooling/Frameworks/Descriptors.def"
} // namespace mlir::pooling::frameworks

namespace {
struct Entry {
  StringRef name;
  unsigned spatialRank;
  Expected<Plan> (*plan)(Reader &);
};
} // namespace

static constexpr Entry kBuilders[] = {
#define BUILDER(framework, name, Struct, initializer, spatialRank, ...)        \
  {#framework "." #name, spatialRank,                                          \
   [](Reader &reader) { return reader.plan(framework::Struct initializer); }},
#include "pooling/Frameworks/Descriptors.def"
};

Expected<Plan> frameworks::getPlanFromJson(StringRef builder,
                                           RankedTensorType input,
                                           StringRef parameters) {
  const auto *entry = llvm::find_if(
      kBuilders, [&](const Entry &entry) { return entry.name == builder; });
  if (entry == std::end(kBuilders))
    return llvm::createStringError("there is no builder '" + builder + "'");
  Expected<json::Value> value = json::parse(parameters);
  if (!value)
    return llvm::createStringError(builder + ": the parameters are no JSON: " +
                                   toString(value.takeError()));
  if (!value->getAsObject())
    return llvm::createStringError(builder +
                                   ": the parameters must be a JSON object");
  Reader reader(builder, entry->spatialRank, input, *value->getAsObject());
  return entry->plan(reader);
}
