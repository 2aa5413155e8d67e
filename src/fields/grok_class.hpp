#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace harrow::fields {

/// Appends the character class at the start of `text` to a pattern, and returns its length there:
/// all of the text if it is not closed.
///
/// Grok's definitions were written for Oniguruma, in which a class may hold classes, as in
/// `[[a-f]_]` or `[a-z&&[^x]]`. One that closes when read that way is spelt anew without nesting.
/// In any other, `[` is a character.
std::size_t append_grok_class(std::string_view text, std::string& pattern);

}  // namespace harrow::fields
