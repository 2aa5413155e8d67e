#pragma once

#include "cli/regex/input_rows.hpp"
#include "cli/regex/searcher.hpp"
#include "cli/regex/target.hpp"

namespace harrow::cli {

/// What grep makes of each batch by itself. Any thread may call it.
class Grep {
 public:
  /// The invocation and the searcher must outlive it.
  Grep(const Invocation& invocation, const Searcher& searcher, const files::InputTable& table);

  const Targets& targets() const { return targets_; }
  /// The rows in which any target has a match, or with -v the others. A null has none.
  Mask select(const InputRows& rows) const;
  /// For each row that is kept. They are in its column's text as that is shown.
  std::vector<Searcher::Spans> spans(const files::SourcedRows& rows, const Mask& kept) const;
  /// A row for each match that is not empty, with that in its column.
  files::SourcedRows only_matches(const files::SourcedRows& rows, const Mask& kept) const;

 private:
  const GrepOptions& options_;
  const Searcher& searcher_;
  Targets targets_;
};

}  // namespace harrow::cli
