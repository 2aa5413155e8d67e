#include "harrow/regex/pairs.hpp"

#include <map>

#include "base/printable.hpp"
#include "base/thread_pool.hpp"
#include "columns/batch_reader.hpp"
#include "fields/pair_scanner.hpp"
#include "harrow/regex/stages.hpp"

namespace harrow {
namespace {

using columns::ArrayData;

/// Calls `visit` with each row's text, which is empty for a null.
void for_each_row(const Column& column, const auto& visit) {
  constexpr std::size_t kBytesAtOnce = std::size_t{64} << 10;
  const columns::Source& source = column.source();
  if (source.is_dictionary || column.device() != Device::kCpu) {
    const Array plain = column.copy_to(Device::kCpu);
    for (std::size_t row = 0; row < plain.size(); ++row) visit(plain.text(row));
    return;
  }
  for (const columns::RowRange range : divide_rows(source, 1, 0)) {
    columns::BatchReader batches(source, range);
    while (const auto batch = batches.next(kBytesAtOnce)) {
      stop_if_interrupted();
      const auto* text = reinterpret_cast<const char*>(batch->text);
      for (std::uint32_t row = 0; row < batch->rows; ++row)
        visit(std::string_view(text + batch->offsets[row], text + batch->offsets[row + 1]));
    }
  }
}

/// Numbers the keys of row after row, from those of the fields on.
class KeyPlaces {
 public:
  explicit KeyPlaces(const std::vector<Field>& fields) {
    for (const Field& field : fields) place_of(field.name);
  }

  const std::string& name(std::size_t place) const { return *keys_[place].name; }

  void start_row() {
    ++row_;
    guess_ = 0;
  }

  std::size_t take(std::string_view key) {
    // Rows mostly repeat one order.
    const std::size_t first = guess_ < keys_.size() && name(guess_) == key ? guess_ : place_of(key);
    std::size_t place = first;
    if (keys_[first].last_row != row_) keys_[first].copies = 1;
    while (keys_[place].last_row == row_)
      place = place_of(std::string(key) + "_" + std::to_string(++keys_[first].copies));
    keys_[place].last_row = row_;
    guess_ = place + 1;
    return place;
  }

 private:
  struct Key {
    const std::string* name;
    std::size_t last_row = 0;
    std::size_t copies = 1;  // in that row
  };

  std::size_t place_of(std::string_view key) {
    if (const auto found = places_.find(key); found != places_.end()) return found->second;
    keys_.push_back({&places_.emplace(key, keys_.size()).first->first});
    return keys_.size() - 1;
  }

  std::map<std::string, std::size_t, std::less<>> places_;
  std::vector<Key> keys_;
  std::size_t row_ = 0;
  std::size_t guess_ = 0;
};

}  // namespace

void Pairs::add_key(std::string_view key) {
  if (std::ranges::count(fields_, key, &Field::name) > 0) return;
  if (fields_.size() == kMostKeys) {
    throw LimitError(
        "the keys are past the limit of 1,000: name those that you want with --keys (keys= in "
        "Python)");
  }
  fields_.push_back({std::string(key), {Group(std::string(key))}});
}

void Pairs::add_keys_of(const Column& column) {
  KeyPlaces places(fields_);
  for_each_row(column, [&](std::string_view row) {
    places.start_row();
    for (fields::PairScanner scanner(row); scanner.next();) {
      const std::size_t place = places.take(scanner.key());
      if (place == fields_.size()) add_key(places.name(place));
    }
  });
}

Records Pairs::extract(const Column& column, OnError on_error) const {
  const Stage stage("pairs", 0, column.size());
  ArrayData table = ArrayData::struct_of({});
  for (const Field& field : fields_)
    table.children.push_back(ArrayData::of_text(column.source().type).named(field.name));
  KeyPlaces places(fields_);
  std::string scratch;
  for_each_row(column, [&](std::string_view text) {
    const std::size_t row = table.size();
    bool has_pair = false;
    places.start_row();
    for (fields::PairScanner scanner(text); scanner.next(); has_pair = true) {
      const std::size_t place = places.take(scanner.key());
      if (place < fields_.size()) {
        const std::string_view value = scanner.value(scratch);
        table.children[place].bytes.append({bytes_of(value), value.size()});
        table.children[place].validity.push_back(true);
      } else if (refuses_other_keys_) {
        throw UnknownKeyError(row, printable("there is a new key '" + places.name(place) + "'"));
      }
    }
    for (ArrayData& values : table.children) {
      if (values.validity.size() == row) values.validity.push_back(false);
      values.offsets.push_back(static_cast<std::uint32_t>(values.bytes.size()));
    }
    table.validity.push_back(has_pair);
  });
  table.finish();
  return records_of(Array(std::make_shared<const ArrayData>(std::move(table))), column, on_error);
}

}  // namespace harrow
