//===- TextLimits.cpp - The limits on MLIR text ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0
//
//===----------------------------------------------------------------------===//
//
// MLIR's parser, printer and walkers recurse once for each bracket and for each
// operator of an affine expression, and the time to lex a shape grows with the
// square of its rank. A scan in linear time bounds all three. It need not
// follow malformed text exactly, since the parser stops there.
//
// The scan also finds the malformed lists on which the parser would crash.
//
//===----------------------------------------------------------------------===//

#include "pooling/Input/Input.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::pooling;

/// The parser makes room for all the results before the one that `%x#9` names.
static constexpr unsigned kMaxResultNumber = 65535;

namespace {
class Scanner {
public:
  explicit Scanner(llvm::MemoryBufferRef text)
      : text(text), rest(text.getBuffer()) {}

  llvm::Error scan();

private:
  /// An open bracket, and counts since its last comma.
  struct Bracket {
    char opener;
    unsigned operators = 0;
    size_t dimensions = 0;
  };

  StringRef takeToken();
  /// Skips spaces and comments first. Returns nothing at the end of the text.
  StringRef takeSignificantToken();
  bool takeIntegerList();
  bool introducesBadList(StringRef token);
  /// Returns how deep the nesting goes in `token`.
  unsigned visit(StringRef token);
  void close(char opener);
  bool isInside(char opener) const {
    return !brackets.empty() && brackets.back().opener == opener;
  }
  llvm::Error refuse(StringRef token, const Twine &message) const;

  llvm::MemoryBufferRef text;
  StringRef rest;
  SmallVector<Bracket> brackets;
  /// The open brackets and their operators.
  unsigned depth = 0;
  /// An alias nests as deep as its definition, which is taken to end with the
  /// first line that leaves no bracket open.
  llvm::StringMap<unsigned> aliasDepths;
  unsigned *currentAliasDepth = nullptr;
  /// The brackets around an op whose list of dimensions is still to come.
  std::optional<size_t> bracketsAroundList;
};
} // namespace

static bool isWordCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.' || c == '?';
}

static bool namesFarResult(StringRef token) {
  uint64_t number = 0;
  return token.consume_front("#") && !token.consumeInteger(10, number) &&
         number > kMaxResultNumber;
}

StringRef Scanner::takeToken() {
  size_t size = 1;
  auto extendWhile = [&](auto isPart) {
    while (size < rest.size() && isPart(rest[size]))
      ++size;
  };
  char first = rest.front();
  if (rest.starts_with("//")) {
    extendWhile([](char c) { return c != '\n' && c != '\r'; });
  } else if (rest.starts_with("->")) {
    size = 2;
  } else if (first == '"') {
    while (size < rest.size() && rest[size] != '"' && rest[size] != '\n')
      size += rest[size] == '\\' ? 2 : 1;
    ++size;
  } else if (StringRef("#!%^").contains(first)) {
    extendWhile([](char c) { return isWordCharacter(c) || c == '-'; });
  } else if (isWordCharacter(first)) {
    extendWhile(isWordCharacter);
  }
  StringRef token = rest.take_front(size);
  rest = rest.substr(size);
  return token;
}

StringRef Scanner::takeSignificantToken() {
  while ((rest = rest.ltrim()).starts_with("//"))
    takeToken();
  return rest.empty() ? StringRef() : takeToken();
}

bool Scanner::takeIntegerList() {
  if (takeSignificantToken() != "[")
    return false;
  StringRef token = takeSignificantToken();
  if (token == "]")
    return true;
  for (;; token = takeSignificantToken()) {
    if (token == "-")
      token = takeSignificantToken();
    int64_t value = 0;
    unsigned radix = token.consume_front("0x") ? 16 : 10;
    if (token.getAsInteger(radix, value))
      return false;
    if (token = takeSignificantToken(); token != ",")
      return token == "]";
  }
}

/// The parser that these ops share goes on with a null list after an error.
bool Scanner::introducesBadList(StringRef token) {
  if (token == "linalg.broadcast" || token == "linalg.reduce" ||
      token == "linalg.transpose")
    bracketsAroundList = brackets.size();
  if (bracketsAroundList != brackets.size() ||
      (token != "dimensions" && token != "permutation"))
    return false;
  bracketsAroundList.reset();
  llvm::SaveAndRestore lookAhead(rest);
  return takeSignificantToken() == "=" && !takeIntegerList();
}

void Scanner::close(char opener) {
  // A '<' that is still open here was a comparison.
  while (!brackets.empty()) {
    Bracket closed = brackets.pop_back_val();
    depth -= 1 + closed.operators;
    if (closed.opener == opener)
      return;
  }
}

unsigned Scanner::visit(StringRef token) {
  char first = token.front();
  if (StringRef("([{<").contains(first)) {
    brackets.push_back({first});
    ++depth;
  } else if (size_t kind = StringRef(")]}>").find(first);
             kind != StringRef::npos) {
    if (first != '>' || isInside('<'))
      close("([{<"[kind]);
  } else if (first == ',' && !brackets.empty()) {
    depth -= std::exchange(brackets.back().operators, 0);
    brackets.back().dimensions = 0;
  } else if (first == '\n' && brackets.empty()) {
    currentAliasDepth = nullptr;
  } else if (first == '#' || first == '!') {
    if (!brackets.empty() || !rest.ltrim().starts_with('='))
      return depth + aliasDepths.lookup(token);
    currentAliasDepth = &aliasDepths[token];
    *currentAliasDepth = 0;
  } else if (isInside('<')) {
    brackets.back().dimensions +=
        token.substr(0, token.find_first_not_of("0123456789?x")).count('x');
  } else if ((isInside('(') || isInside('[')) &&
             llvm::is_contained<StringRef>(
                 {"+", "-", "*", "mod", "floordiv", "ceildiv"}, token)) {
    ++brackets.back().operators;
    ++depth;
  }
  return depth;
}

llvm::Error Scanner::refuse(StringRef token, const Twine &message) const {
  StringRef before =
      text.getBuffer().take_front(token.data() - text.getBufferStart());
  size_t column = before.size() - (before.rfind('\n') + 1) + 1;
  return llvm::createStringError(text.getBufferIdentifier() + ":" +
                                 Twine(before.count('\n') + 1) + ":" +
                                 Twine(column) + ": error: " + message);
}

llvm::Error Scanner::scan() {
  while (!(rest = rest.ltrim(' ')).empty()) {
    StringRef token = takeToken();
    unsigned reached = visit(token);
    if (reached > kMaxNesting)
      return refuse(token, "the nesting reaches depth " + Twine(reached) +
                               ", but the limit is " + Twine(kMaxNesting));
    if (isInside('<') && brackets.back().dimensions > kMaxRank)
      return refuse(token, "a type has rank " +
                               Twine(brackets.back().dimensions) +
                               ", but the limit is " + Twine(kMaxRank));
    if (namesFarResult(token))
      return refuse(token, "a value names result " + token +
                               ", but the limit is " + Twine(kMaxResultNumber));
    if (introducesBadList(token))
      return refuse(token, "'" + token + "' needs a list of 64-bit integers");
    if (currentAliasDepth)
      *currentAliasDepth = std::max(*currentAliasDepth, reached);
  }
  return llvm::Error::success();
}

llvm::Error pooling::checkTextLimits(llvm::MemoryBufferRef text) {
  return Scanner(text).scan();
}
