#pragma once

#include <cstdint>

namespace harrow::regex {

/// A rough guess of the byte's share of prose and logs. It only ranks choices.
double byte_frequency(std::uint8_t byte);

}  // namespace harrow::regex
