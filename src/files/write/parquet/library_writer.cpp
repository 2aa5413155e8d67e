#include "files/write/parquet/library_writer.hpp"

#include <arrow/array/array_dict.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/thread_pool.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>

#include <algorithm>

#include "files/io/errors.hpp"
#include "files/values/plain_arrays.hpp"

namespace harrow::files {
namespace {

using parquet::schema::GroupNode;
using parquet::schema::Node;
using parquet::schema::NodePtr;
using parquet::schema::PrimitiveNode;
using Leaves = std::vector<const PrimitiveNode*>;

void add_leaves(const Node& node, Leaves& leaves) {
  if (node.is_primitive()) return leaves.push_back(static_cast<const PrimitiveNode*>(&node));
  const auto& group = static_cast<const GroupNode&>(node);
  for (int i = 0; i < group.field_count(); ++i) add_leaves(*group.field(i), leaves);
}

/// Whether the input's annotation says more than the one that came through Arrow's types.
bool says_more(const parquet::LogicalType& theirs, const parquet::LogicalType& ours) {
  return theirs.is_valid() && !theirs.is_none() && !theirs.is_list() && !theirs.is_map() &&
         (ours.is_none() || ours.is_string() || (ours.is_time() && theirs.is_time()));
}

/// Lists may be nested in other ways, so leaves are paired by their order.
NodePtr restore_types(const Node& node, std::span<const PrimitiveNode* const>& theirs) {
  auto type = node.logical_type();
  if (node.is_primitive()) {
    const auto& ours = static_cast<const PrimitiveNode&>(node);
    const PrimitiveNode& original = *theirs.front();
    theirs = theirs.subspan(1);
    if (says_more(*original.logical_type(), *type) &&
        original.logical_type()->is_applicable(ours.physical_type(), ours.type_length())) {
      type = original.logical_type();
    }
    return PrimitiveNode::Make(ours.name(), ours.repetition(), type, ours.physical_type(),
                               ours.type_length(), ours.field_id());
  }
  const auto& group = static_cast<const GroupNode&>(node);
  if (group.field_count() > 0 && group.field(0)->is_primitive()) {
    const Node& original = *theirs.front()->parent();
    if (original.name() == group.name() && says_more(*original.logical_type(), *type))
      type = original.logical_type();
  }
  parquet::schema::NodeVector fields;
  for (int i = 0; i < group.field_count(); ++i)
    fields.push_back(restore_types(*group.field(i), theirs));
  return GroupNode::Make(group.name(), group.repetition(), fields, type->is_none() ? nullptr : type,
                         group.field_id());
}

std::shared_ptr<GroupNode> root_of(const GroupNode& root, const parquet::FileMetaData* input) {
  parquet::schema::NodeVector columns;
  for (int i = 0; i < root.field_count(); ++i) {
    Leaves ours;
    Leaves theirs;
    add_leaves(*root.field(i), ours);
    const GroupNode* original = input != nullptr ? input->schema()->group_node() : nullptr;
    if (const int place = original ? original->FieldIndex(root.field(i)->name()) : -1; place >= 0)
      add_leaves(*original->field(place), theirs);
    std::span<const PrimitiveNode* const> paired = theirs.size() == ours.size() ? theirs : ours;
    columns.push_back(restore_types(*root.field(i), paired));
  }
  return std::static_pointer_cast<GroupNode>(
      GroupNode::Make(root.name(), root.repetition(), columns));
}

std::unique_ptr<parquet::ParquetFileWriter> open_file(
    const std::shared_ptr<arrow::io::OutputStream>& sink, const arrow::Schema& schema,
    const WriteOptions& options, const std::string& name) {
  const auto trial = unwrap(
      parquet::arrow::FileWriter::Open(
          schema, arrow::default_memory_pool(), std::make_shared<arrow::io::MockOutputStream>(),
          parquet_properties(), parquet::ArrowWriterProperties::Builder().store_schema()->build()),
      name);
  check(trial->Close(), name);
  const auto footer = trial->metadata();
  return parquet::ParquetFileWriter::Open(
      sink, root_of(*footer->schema()->group_node(), options.input_footer.get()),
      parquet_properties(), footer->key_value_metadata());
}

bool has_dictionary(const arrow::FieldVector& fields) {
  return std::ranges::any_of(fields, [](const auto& field) {
    return field->type()->id() == arrow::Type::DICTIONARY ||
           has_dictionary(field->type()->fields());
  });
}

/// Arrow can neither cut nor write a dictionary of views, which is what Polars makes of categories.
std::shared_ptr<arrow::RecordBatch> with_plain_dictionaries(
    std::shared_ptr<arrow::RecordBatch> batch) {
  for (int i = 0; i < batch->num_columns(); ++i) {
    const std::shared_ptr<arrow::Field> field = batch->schema()->field(i);
    if (!has_dictionary({field})) continue;
    const ArrayPointer column = without_views(batch->column(i), field->name());
    batch = unwrap(batch->SetColumn(i, field->WithType(column->type()), column), field->name());
  }
  return batch;
}

/// Arrow writes a dictionary whole, with the values of the rows that were dropped. So where rows
/// are dropped, a row group's batches are joined, and its dictionaries are cut to what it uses.
class LibraryWriter final : public TableWriter {
 public:
  LibraryWriter(const std::shared_ptr<arrow::io::OutputStream>& sink,
                const std::shared_ptr<arrow::Schema>& schema, const WriteOptions& options,
                std::string name)
      : name_(std::move(name)),
        cuts_dictionaries_(options.drops_rows && has_dictionary(schema->fields())) {
    check(arrow::SetCpuThreadPoolCapacity(static_cast<int>(options.threads)), name_);
    check(
        parquet::arrow::FileWriter::Make(
            arrow::default_memory_pool(), open_file(sink, *schema, options, name_), schema,
            parquet::ArrowWriterProperties::Builder().set_use_threads(options.threads > 1)->build(),
            &file_),
        name_);
  }

  PendingWrite prepare(const Batch& batch, const Highlights& /*highlights*/) override {
    return [this, rows = with_plain_dictionaries(batch)] { add(rows); };
  }

  void finish() override {
    write_held();
    check(file_->Close(), name_);
  }

 private:
  void add(const Batch& batch) {
    if (group_bytes_ >= kRowGroupBytes) {
      has_several_groups_ = true;
      write_held();
      check(file_->NewBufferedRowGroup(), name_);
      group_bytes_ = 0;
    }
    // A slice counts for its own rows, in the types for which Arrow can tell those.
    group_bytes_ +=
        arrow::util::ReferencedBufferSize(*batch).ValueOr(arrow::util::TotalBufferSize(*batch));
    if (cuts_dictionaries_) return held_.push_back(batch);
    check(file_->WriteRecordBatch(*batch), name_);
  }

  void write_held() {
    if (held_.empty()) return;
    // Joining fails if the dictionaries together are too many for their indices.
    if (auto joined = arrow::ConcatenateRecordBatches(held_); joined.ok()) held_ = {*joined};
    for (const Batch& batch : std::exchange(held_, {})) {
      arrow::ArrayDataVector columns = batch->column_data();
      for (auto& column : columns) column = without_unused_values(column);
      check(file_->WriteRecordBatch(
                *arrow::RecordBatch::Make(batch->schema(), batch->num_rows(), columns)),
            name_);
    }
  }

  std::shared_ptr<arrow::ArrayData> without_unused_values(
      const std::shared_ptr<arrow::ArrayData>& array) const {
    if (array->type->id() == arrow::Type::DICTIONARY) {
      // Readers join the row groups' dictionaries as they meet them, which would lose the order.
      if (has_several_groups_ && static_cast<const arrow::DictionaryType&>(*array->type).ordered())
        return array;
      return unwrap(arrow::DictionaryArray(array).Compact(), name_)->data();
    }
    auto copy = array->Copy();
    for (auto& child : copy->child_data) child = without_unused_values(child);
    return copy;
  }

  std::string name_;
  bool cuts_dictionaries_;
  std::unique_ptr<parquet::arrow::FileWriter> file_;
  arrow::RecordBatchVector held_;
  std::int64_t group_bytes_ = 0;
  bool has_several_groups_ = false;
};

}  // namespace

std::shared_ptr<parquet::WriterProperties> parquet_properties() {
  return parquet::WriterProperties::Builder().compression(parquet::Compression::SNAPPY)->build();
}

std::shared_ptr<parquet::FileMetaData> empty_footer(const arrow::Schema& schema,
                                                    const WriteOptions& options,
                                                    const std::string& name) {
  const auto file =
      open_file(std::make_shared<arrow::io::MockOutputStream>(), schema, options, name);
  file->Close();
  return file->metadata();
}

std::unique_ptr<TableWriter> make_library_parquet_writer(
    const std::shared_ptr<arrow::io::OutputStream>& sink,
    const std::shared_ptr<arrow::Schema>& schema, const WriteOptions& options,
    const std::string& name) {
  return std::make_unique<LibraryWriter>(
      sink, with_plain_dictionaries(empty_batch(schema))->schema(), options, name);
}

}  // namespace harrow::files
