// Lets test_arrow.py pass records between PyArrow and views.
#include <cstdint>
#include <cstdio>
#include <exception>
#include <string>

#include "harrow/layout/arrow.hpp"
#include "harrow/layout/vector.hpp"
#include "records.hpp"

namespace layout = harrow::layout;
using layout::test::Person;

extern "C" void make_people(int count, ArrowSchema* schema, ArrowArray* array) {
  layout::Vector<Person, layout::SoA> people;
  for (int i = 0; i < count; ++i) {
    const std::string name = "né " + std::to_string(i);
    people.push_back({static_cast<std::int16_t>(-i), name, {0.5F * i, 1}, std::string(i, '.')});
  }
  layout::to_arrow(std::move(people), schema, array);
}

// Imports the array and exports it again in its place. On failure it writes the reason.
extern "C" bool pass_through_view(ArrowSchema* schema, ArrowArray* array, char* reason,
                                  std::size_t reason_size) {
  try {
    layout::ArrowRecords<Person> people(*schema, array);
    schema->release(schema);
    layout::to_arrow(std::move(people), schema, array);
    return true;
  } catch (const std::exception& error) {
    std::snprintf(reason, reason_size, "%s", error.what());
    schema->release(schema);
    array->release(array);
    return false;
  }
}
