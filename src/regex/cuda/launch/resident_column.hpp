#pragma once

#include <deque>

#include "columns/source.hpp"
#include "regex/cuda/launch/device_array.hpp"
#include "regex/cuda/launch/search.hpp"

namespace harrow::regex::cuda {

/// A column that is on a device already, checked and as rows that lie end to end. Views and
/// dictionaries are gathered for that; other columns are read in place.
class ResidentColumn {
 public:
  ResidentColumn(const Stream& stream, const columns::Source& source);

  const SurveyedRows& rows() const { return rows_; }
  /// An unfinished copy.
  DeviceArray copy() const;

 private:
  SurveyedRows survey(Rows rows) const;
  SurveyedRows read_text(const columns::Chunk& chunk);
  template <class Cut>
  SurveyedRows gather(std::size_t count, const char* problem, Cut cut);

  const Stream& stream_;
  columns::TextType type_;
  std::deque<DeviceArray> gathered_;
  SurveyedRows rows_;
};

}  // namespace harrow::regex::cuda
