#pragma once

#include <deque>
#include <utility>

#include "harrow/profile/ensemble.hpp"
#include "profile/text.hpp"

namespace harrow::profile {

/// Fills a table row by row. A cell that is not set is null, or an empty list.
class TableBuilder {
 public:
  using Type = TableColumn::Type;

  explicit TableBuilder(const std::vector<std::shared_ptr<const Run>>& runs) {
    pools_.push_back(std::make_shared<TextPool>());
    for (const auto& run : runs) {
      if (run->pool != pools_.back()) pools_.push_back(run->pool);
    }
  }

  /// A name that is taken, as by metadata called `path`, gets a `_` after it.
  TableColumn& column(std::string name, Type type, std::string unit = "") {
    while (!names_.insert(name).second) name += '_';
    return columns_.emplace_back(TableColumn{std::move(name), type, std::move(unit)});
  }

  TableColumn& list_column(std::string name, Type type) {
    TableColumn& list = column(std::move(name), type);
    list.offsets = {0};
    return list;
  }

  std::size_t rows() const { return rows_; }
  /// Returns the index of the first.
  std::size_t add_rows(std::size_t count) { return std::exchange(rows_, rows_ + count); }

  Value text(std::string_view text) { return &pools_[0]->keep(text); }
  static Value number(std::size_t count) { return unsigned_value(count); }

  static void set(TableColumn& column, std::size_t row, const Value& value) {
    if (row >= column.values.size()) column.values.resize(row + 1);
    column.values[row] = value;
    if (std::holds_alternative<const std::string*>(value)) column.type = Type::kText;
  }

  /// Lists must be set in the order of their rows.
  template <class Items>
  void set_list(TableColumn& column, std::size_t row, const Items& items) {
    column.offsets.resize(row + 1, column.offsets.back());
    for (const auto& item : items) {
      if constexpr (std::is_integral_v<std::decay_t<decltype(item)>>) {
        column.values.push_back(number(item));
      } else {
        column.values.push_back(text(item));
      }
    }
    column.offsets.push_back(std::ssize(column.values));
  }

  Table finish() && {
    Table table{rows_, {}, std::move(pools_)};
    for (TableColumn& column : columns_) {
      if (column.offsets.empty()) {
        column.values.resize(rows_);
      } else {
        column.offsets.resize(rows_ + 1, column.offsets.back());
      }
      table.columns.push_back(std::move(column));
    }
    return table;
  }

 private:
  std::size_t rows_ = 0;
  std::deque<TableColumn> columns_;  // so that references to them last
  std::unordered_set<std::string> names_;
  std::vector<std::shared_ptr<TextPool>> pools_;
};

/// The two columns that name a node.
class NodeColumns {
 public:
  explicit NodeColumns(TableBuilder& table)
      : table_(table),
        path_(table.list_column("path", TableColumn::Type::kText)),
        kernel_(table.column("kernel", TableColumn::Type::kText)) {}

  void set(std::size_t row, const CallTree& tree, NodeId id) {
    table_.set_list(path_, row, tree.path(id));
    if (tree[id].kind == NodeKind::kKernel)
      TableBuilder::set(kernel_, row, table_.text(tree[id].name));
  }

 private:
  TableBuilder& table_;
  TableColumn& path_;
  TableColumn& kernel_;
};

}  // namespace harrow::profile
