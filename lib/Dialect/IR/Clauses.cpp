//===- Clauses.cpp - The syntax of the ops' attributes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//

#include "Clauses.h"

#include "Spellings.h"

#include "pooling/Dialect/IR/Pooling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::pooling;
using namespace mlir::pooling::detail;

namespace {
/// One way to write a clause: a keyword, and what follows it.
struct Syntax {
  Clause clause;
  StringRef keyword;
  StringRef attrName;
  bool (*accepts)(Attribute);
  /// Returns null after an error.
  Attribute (*parse)(AsmParser &);
  void (*print)(AsmPrinter &, Attribute);
};
} // namespace

/// Returns the syntax of a keyword that is followed by an `AttrT`.
template <typename AttrT>
static Syntax describe(Clause clause, StringRef keyword, StringRef attrName) {
  auto parse = [](AsmParser &parser) -> Attribute {
    if constexpr (llvm::is_one_of<AttrT, UnitAttr, GlobalAttr>::value) {
      return AttrT::get(parser.getContext());
    } else {
      Type type;
      if constexpr (std::is_same_v<AttrT, FloatAttr>)
        type = parser.getBuilder().getF64Type();
      AttrT attr;
      return parser.parseCustomAttributeWithFallback(attr, type) ? AttrT()
                                                                 : attr;
    }
  };
  auto print = [](AsmPrinter &printer, Attribute attr) {
    if constexpr (llvm::is_one_of<AttrT, FloatAttr, TypeAttr>::value)
      (printer << ' ').printAttributeWithoutType(attr);
    else if constexpr (std::is_same_v<AttrT, DenseI64ArrayAttr>)
      cast<AttrT>(attr).print(printer << ' ');
    else if constexpr (!llvm::is_one_of<AttrT, UnitAttr, GlobalAttr>::value)
      cast<AttrT>(attr).print(printer);
  };
  auto accepts = [](Attribute attr) { return isa<AttrT>(attr); };
  return {clause, keyword, attrName, accepts, parse, print};
}

/// Returns all ways to write the given clauses, in their order.
static SmallVector<Syntax, 12> getSyntaxes(ArrayRef<Clause> required,
                                           ArrayRef<Clause> optional = {}) {
  static const Syntax all[] = {
      describe<UnitAttr>(kAbs, "abs", "abs"),
      describe<TypeAttr>(kAccType, "acc_type", "acc_type"),
      describe<DenseI64ArrayAttr>(kAxes, "axes", "axes"),
      describe<ClampAttr>(kClamp, "clamp", "clamp"),
      describe<DivisorAttr>(kDivisor, "divisor", "divisor"),
      describe<IndexSpaceAttr>(kIndices, "indices", "index_space"),
      describe<NanModeAttr>(kNan, "nan", "nan"),
      describe<FloatAttr>(kP, "p", "p"),
      describe<RescaleAttr>(kRescale, "rescale", "rescale"),
      describe<UnitAttr>(kScaled, "scaled", "scaled"),
      describe<SlidingAttr>(kWindow, "sliding", "window"),
      describe<GlobalAttr>(kWindow, "global", "window"),
      describe<AdaptiveAttr>(kWindow, "adaptive", "window"),
      describe<FractionalAttr>(kWindow, "fractional", "window"),
  };
  SmallVector<Syntax, 12> syntaxes;
  for (Clause clause : llvm::concat<const Clause>(required, optional))
    llvm::copy_if(all, std::back_inserter(syntaxes), [&](const Syntax &syntax) {
      return syntax.clause == clause;
    });
  return syntaxes;
}

static SmallVector<StringRef> getKeywords(ArrayRef<Syntax> syntaxes) {
  return llvm::map_to_vector(syntaxes, std::mem_fn(&Syntax::keyword));
}

/// Parses the attribute dictionary, which may also hold the attribute of a
/// clause. One of the wrong kind would be dropped when the op is created.
static ParseResult parseDictionary(OpAsmParser &parser,
                                   ArrayRef<Syntax> syntaxes,
                                   NamedAttrList &attributes) {
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseOptionalAttrDict(attributes))
    return failure();
  for (NamedAttribute attr : attributes) {
    auto named = llvm::make_filter_range(syntaxes, [&](const Syntax &syntax) {
      return syntax.attrName == attr.getName();
    });
    if (!named.empty() && llvm::none_of(named, [&](const Syntax &syntax) {
          return syntax.accepts(attr.getValue());
        }))
      return parser.emitError(loc)
             << "cannot take " << attr.getValue() << " as '"
             << attr.getName().getValue() << "'; write it as the clause "
             << listNames(getKeywords(llvm::to_vector<4>(named)));
  }
  return success();
}

/// `sizes` is null if the op has no such clause.
static ParseResult
parseAnyOrder(OpAsmParser &parser, ArrayRef<Clause> required,
              ArrayRef<Clause> optional,
              SmallVectorImpl<OpAsmParser::UnresolvedOperand> *sizes,
              NamedAttrList &attributes) {
  SmallVector<Syntax, 12> syntaxes = getSyntaxes(required, optional);
  SmallVector<StringRef> keywords = getKeywords(syntaxes);
  if (sizes)
    keywords.push_back("sizes");

  llvm::StringSet<> seen;
  SMLoc loc = parser.getCurrentLocation();
  for (StringRef keyword; succeeded(parser.parseOptionalKeyword(&keyword));
       loc = parser.getCurrentLocation()) {
    size_t position = llvm::find(keywords, keyword) - keywords.begin();
    if (position == keywords.size())
      return parser.emitError(loc) << "has no clause '" << keyword << "'"
                                   << suggestNames(keyword, keywords);
    bool isSizes = position == syntaxes.size();
    StringRef name = isSizes ? keyword : syntaxes[position].attrName;
    if (!seen.insert(name).second)
      return parser.emitError(loc) << "has more than one '" << name << "'";
    if (isSizes) {
      if (parser.parseOperandList(*sizes, OpAsmParser::Delimiter::Square))
        return failure();
    } else if (Attribute attr = syntaxes[position].parse(parser)) {
      attributes.append(name, attr);
    } else {
      return failure();
    }
  }

  for (Clause clause : required)
    if (auto ways = getSyntaxes(clause); !seen.contains(ways.front().attrName))
      return parser.emitError(loc, "needs the clause ")
             << listNames(getKeywords(ways));
  return parseDictionary(parser, syntaxes, attributes);
}

ParseResult pooling::detail::parseClauses(OpAsmParser &parser,
                                          ArrayRef<Clause> required,
                                          ArrayRef<Clause> optional,
                                          NamedAttrList &attributes) {
  return parseAnyOrder(parser, required, optional, nullptr, attributes);
}

ParseResult pooling::detail::parseClausesAndSizes(
    OpAsmParser &parser, ArrayRef<Clause> required,
    SmallVectorImpl<OpAsmParser::UnresolvedOperand> &sizes,
    NamedAttrList &attributes) {
  return parseAnyOrder(parser, required, /*optional=*/{}, &sizes, attributes);
}

static bool isDefault(Attribute attr) {
  auto nan = dyn_cast<NanModeAttr>(attr);
  return nan && nan.getValue() == NanMode::Propagate;
}

void pooling::detail::printClauses(OpAsmPrinter &printer, Operation *,
                                   ArrayRef<Clause> required,
                                   ArrayRef<Clause> optional,
                                   DictionaryAttr attributes) {
  SmallVector<StringRef> elided;
  llvm::ListSeparator separator(" ");
  for (const Syntax &syntax : getSyntaxes(required, optional)) {
    elided.push_back(syntax.attrName);
    Attribute attr = attributes.get(syntax.attrName);
    if (!attr || !syntax.accepts(attr) || isDefault(attr))
      continue;
    printer << StringRef(separator) << syntax.keyword;
    syntax.print(printer, attr);
  }
  printer.printOptionalAttrDict(attributes.getValue(), elided);
}

void pooling::detail::printClausesAndSizes(OpAsmPrinter &printer, Operation *op,
                                           ArrayRef<Clause> required,
                                           OperandRange sizes,
                                           DictionaryAttr attributes) {
  if (!sizes.empty())
    printer << "sizes [" << sizes << "] ";
  printClauses(printer, op, required, /*optional=*/{}, attributes);
}
