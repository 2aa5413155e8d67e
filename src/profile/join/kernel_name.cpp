// Demanglers agree on the structure of a name and differ in its spelling. So this parses just the
// structure that the differences need (lists, the terms in them, and qualified names in those) and
// writes each part back in one spelling. It accepts any text: what it cannot place stays a token.
#include "profile/join/kernel_name.hpp"

#include <algorithm>

#include "profile/join/name_scanner.hpp"

namespace harrow::profile {
namespace {

using List = std::vector<Tokens>;

/// One part of a term: a qualified name, a literal, a bracketed list or a symbol.
struct Item {
  Tokens tokens;
  bool is_name = false;
  bool is_local = false;  ///< a name within a function
  bool has_parameters = false;
  std::string last_word;
  List last_arguments;

  bool is_qualifier() const {
    return tokens.size() == 1 && (tokens[0] == "const" || tokens[0] == "volatile");
  }
};

/// Thrown for text that is no C++ name, or one past all reason.
struct NoName {};

bool is_placeholder(std::string_view token) {
  if (token.ends_with("::")) token.remove_suffix(2);
  return token.size() > 1 && token[0] == 'T' && parse<std::uint16_t>(token.substr(1)) > 0;
}

std::size_t placeholder_index(const std::string& token) { return std::stoul(token.substr(1)) - 1; }

bool is_builtin(const Tokens& type) {
  constexpr std::string_view kWords[] = {"bool",  "char",   "short",  "int",     "long",
                                         "float", "double", "signed", "unsigned"};
  return std::ranges::all_of(type,
                             [&](auto& word) { return std::ranges::count(kWords, word) > 0; });
}

class NameParser {
 public:
  NameParser(std::string_view text, Dialect dialect) : in_(text), dialect_(dialect) {}

  KernelName parse_kernel() && {
    std::vector<Item> items = parse_items('\0');
    if (items.empty() || (items.size() > 1 && !items.back().has_parameters)) throw NoName{};
    // What comes before the function is its return type.
    Item& function = items.back();
    name_.tokens = std::move(function.tokens);
    name_.function = std::move(function.last_word);
    name_.arguments = std::move(function.last_arguments);
    name_.has_parameters = function.has_parameters;
    return std::move(name_);
  }

 private:
  static constexpr int kMaxDepth = 200;

  void append(Tokens& to, const Tokens& more) {
    // Template arguments that are put in for T1 could double a name at each level.
    constexpr std::size_t kMostBytesCopied = std::size_t{16} << 20;
    for (const std::string& token : more) copied_ += token.size();
    if (copied_ > kMostBytesCopied) throw NoName{};
    to.insert(to.end(), more.begin(), more.end());
  }

  /// An empty pack leaves an empty term in Nsight Compute's spelling, and none in GNU's.
  void append_list(Tokens& to, const char* open, const List& list, const char* close) {
    to.emplace_back(open);
    const std::size_t start = to.size();
    for (const Tokens& term : list) {
      if (!term.empty() && to.size() > start) to.emplace_back(",");
      append(to, term);
    }
    to.emplace_back(close);
  }

  /// After the opening bracket. A `)` also ends what a less-than sign only seemed to open.
  List parse_list(char close) {
    if (++depth_ > kMaxDepth) throw NoName{};
    List list;
    do {
      list.push_back(arrange(parse_items(close)));
    } while (in_.accept(","));
    in_.accept({&close, 1});
    --depth_;
    if (close == ')' && list == List{{"void"}}) list.clear();
    return list;
  }

  std::vector<Item> parse_items(char close) {
    std::vector<Item> items;
    for (in_.skip_spaces(); !in_.at_end(); in_.skip_spaces()) {
      const char next = in_.peek();
      if (close != '\0' && (next == ',' || next == ')' || (next == close && !in_.sees(">="))))
        break;
      if (in_.sees_word() || in_.sees_lambda()) {
        items.push_back(parse_name());
      } else if (in_.sees_number()) {
        std::string number = in_.take_number();
        items.push_back({{in_.take_suffix(), std::move(number)}});
      } else if (in_.accept("(")) {
        items.push_back(parse_group());
      } else {
        items.push_back({{in_.take_symbol()}});
      }
    }
    return items;
  }

  Item parse_group() {
    const List list = parse_list(')');
    if (list.size() == 1 && in_.sees_number()) {
      return {{concat("(", join(list[0], " "), ")"), in_.take_number()}};
    }
    Item group;
    append_list(group.tokens, "(", list, ")");
    return group;
  }

  /// Drops the return type of the function around a local name, and moves `const` to the right.
  Tokens arrange(std::vector<Item> items) {
    auto base = std::ranges::find_if_not(items, &Item::is_qualifier);
    const auto local = std::ranges::find_if(items, &Item::is_local);
    if (local != items.end()) {
      const bool returns_pointer =
          !std::all_of(base, local, [](auto& item) { return item.is_name; });
      base = items.erase(returns_pointer ? items.begin() : base, local);
    }
    std::rotate(items.begin(), base, std::ranges::find_if_not(base, items.end(), &Item::is_name));
    Tokens term;
    for (Item& item : items) {
      if (term.empty())
        term = std::move(item.tokens);
      else
        append(term, item.tokens);
    }
    return term;
  }

  Item parse_name() {
    Item name{.is_name = true};
    name.tokens.reserve(8);
    LambdaName place;
    std::string scope;
    for (bool has_more = true; has_more;) {
      const bool is_lambda = in_.sees_lambda();
      const std::size_t size_before = name.tokens.size();
      name.last_word = is_lambda ? "" : in_.take_word();
      if (is_lambda) {
        parse_lambda(name.tokens, place);
      } else if (name.last_word == "true" || name.last_word == "false") {
        return {{"(bool)", name.last_word == "true" ? "1" : "0"}};
      } else {
        name.tokens.push_back(name.last_word);
      }
      if (!is_lambda && place.numbers.empty()) place.function = scope + name.last_word;
      scope = name.last_word + "::";
      parse_brackets(name);
      has_more = in_.accept("::");
      if (!has_more) break;
      name.is_local = name.is_local || name.has_parameters;
      if (name.tokens.size() == size_before + 1) {
        name.tokens.back() += "::";
      } else {
        name.tokens.emplace_back("::");
      }
      has_more = in_.sees_word() || in_.sees_lambda();
    }
    return name;
  }

  /// The template arguments and parameters of one component of a name, if it has any.
  void parse_brackets(Item& name) {
    name.last_arguments.clear();
    const bool is_comparison =
        is_placeholder(name.last_word) &&
        (contains("(=<T", std::string(1, in_.peek(1))) || is_digit(in_.peek(1)));
    // Garbling can give arguments to a name that has them already.
    while (!is_comparison && in_.accept("<")) {
      name.last_arguments = parse_list('>');
      append_list(name.tokens, "<", name.last_arguments, ">");
    }
    name.has_parameters = !in_.sees_word() && in_.accept("(");
    if (!name.has_parameters) return;
    List parameters = parse_list(')');
    if (dialect_ == Dialect::kNsight && !name.last_arguments.empty()) {
      parameters = substitute(parameters, name.last_arguments);
    }
    append_list(name.tokens, "(", parameters, ")");
    const auto qualifiers = in_.take_scope_qualifiers();
    if (qualifiers && !qualifiers->empty()) name.tokens.push_back(*qualifiers);
  }

  void parse_lambda(Tokens& tokens, LambdaName& place) {
    if (!in_.accept("{lambda")) in_.accept("[lambda");
    if (in_.accept("<")) parse_list('>');
    List parameters = in_.accept("(") ? parse_list(')') : List{};
    for (Tokens& parameter : parameters) {
      for (std::string& token : parameter) {
        if (dialect_ == Dialect::kNsight && is_placeholder(token)) token.replace(0, 1, "auto:");
      }
      place.builtin_signatures += is_builtin(parameter) ? join(parameter, " ") + "," : "?,";
    }
    const std::string number = in_.take_instance();
    Tokens lambda{"{lambda}"};
    append_list(lambda, "(", parameters, ")");
    lambda.push_back("#" + number);

    // Only garbling gives a lambda without a scope, and that says nothing of where it is defined.
    if (!tokens.empty() && !place.function.empty()) {
      if (std::ranges::count(place.numbers, '.') > kMaxDepth) throw NoName{};
      if (!place.numbers.empty()) name_.lambdas.back().is_innermost = false;
      place.numbers += concat(place.numbers.empty() ? "" : ".", number);
      place.signatures += join(lambda, " ");
      place.builtin_signatures += ";";
      name_.lambdas.push_back(place);
    }
    append(tokens, lambda);
  }

  /// A pack is taken to be the last of the template's parameters.
  List substitute(const List& parameters, const List& arguments) {
    List concrete;
    for (const Tokens& parameter : parameters) {
      const auto placeholder = std::ranges::find_if(parameter, is_placeholder);
      if (placeholder == parameter.end() || parameter.back() != "...") {
        concrete.push_back(substitute(parameter, arguments, 0));
        continue;
      }
      const Tokens pattern(parameter.begin(), parameter.end() - 1);
      const std::size_t first = placeholder_index(*placeholder);
      for (std::size_t i = first; i < arguments.size(); ++i) {
        if (!arguments[i].empty()) concrete.push_back(substitute(pattern, arguments, i - first));
      }
    }
    return concrete;
  }

  Tokens substitute(const Tokens& pattern, const List& arguments, std::size_t place_in_pack) {
    Tokens type;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      const std::string& token = pattern[i];
      const std::size_t index =
          is_placeholder(token) ? placeholder_index(token) + place_in_pack : arguments.size();
      if (index >= arguments.size() || arguments[index].empty()) {
        type.push_back(token);
        continue;
      }
      append(type, arguments[index]);
      const auto next_is = [&](const char* text) {
        return i + 1 < pattern.size() && pattern[i + 1] == text;
      };
      if (token.ends_with("::") && type.back() != ">") {
        type.back() += "::";
      } else if (token.ends_with("::")) {
        type.emplace_back("::");
      }
      // A second const adds nothing, and neither does a reference to a reference.
      if ((type.back() == "const" || type.back() == "&") && next_is("const")) ++i;
      while (type.back() == "&" && next_is("&")) ++i;
    }
    return type;
  }

  NameScanner in_;
  Dialect dialect_;
  KernelName name_;
  int depth_ = 0;
  std::size_t copied_ = 0;
};

}  // namespace

std::string KernelName::text() const { return join(tokens, " "); }

bool is_cast(std::string_view token) {
  return token.size() > 2 && token.starts_with('(') && !token.starts_with(NameScanner::kAnonymous);
}

KernelName parse_kernel_name(std::string_view text, Dialect dialect) {
  try {
    return NameParser(text, dialect).parse_kernel();
  } catch (const NoName&) {
    return {{std::string(text)}, std::string(text)};
  }
}

}  // namespace harrow::profile
