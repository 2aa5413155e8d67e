// Extracts two groups from a column given as plain offsets and bytes.
#include <cstdint>
#include <iostream>
#include <string_view>
#include <vector>

#include "harrow/regex/pattern.hpp"

int main() {
  const std::string_view bytes = "GET /catalognot a requestPOST /basket";
  const std::vector<std::int32_t> offsets = {0, 12, 25, 37};

  const harrow::Pattern request(R"(^(?P<verb>[A-Z]+) (?P<path>\S+))");
  const harrow::Array result = request.extract(harrow::Column(offsets, bytes));

  for (std::size_t row = 0; row < result.size(); ++row) {
    if (result.is_null(row)) continue;
    std::cout << result.child(1).text(row) << " by " << result.child(0).text(row) << '\n';
  }
}
