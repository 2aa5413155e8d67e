// Grok's definitions and expansion, lists of types, and the readers of numbers and times.
// Input: flags, definitions, a pattern, a list of types, then the rows.
#include "harrow/regex/grok.hpp"

#include "../support/arrays.hpp"
#include "target.hpp"

namespace harrow::fuzz {
namespace {

void convert_both_ways(const Column& column, const std::string& name, const ValueType& type) {
  require_equal(ValueType(type.spelling()).spelling(), type.spelling(), "a type's spelling");
  if (type.is_text()) return;
  const Values values = convert(column, type, name, OnError::kNull);
  require(values.size() == column.size(), "each row has a value");
  require(is_accepted([&] { convert(column, type, name); }) == (values.failures() == 0),
          "a conversion throws if, and only if, it would count a failure");
}

}  // namespace

void fuzz_one(Input input) {
  static const Grok kBuiltIn;
  const Flags flags = input.flags();
  const std::string_view definitions = input.piece();
  const std::string_view pattern = input.piece();
  const std::string_view types = input.piece();
  const test::Rows rows(input.pieces());

  is_accepted([&] {
    for (const auto& [name, type] : parse_types(types))
      convert_both_ways(rows.column(), name, type);
  });
  if (pattern.empty()) return;
  is_accepted([&] {
    Grok grok = kBuiltIn;
    grok.read_definitions(definitions, "input");
    Extractor extractor = grok.compile(pattern, flags, kLimits);
    is_accepted([&] { extractor.set_types(types); });
    const Records records = extractor.extract(rows.column(), OnError::kNull);
    require(records.columns.size() == extractor.fields().size(), "each field has a column");
    for (const auto& column : records.columns) {
      require(std::visit([](const auto& values) { return values.size(); }, column) ==
                  rows.column().size(),
              "each row has a value");
    }
  });
}

}  // namespace harrow::fuzz
