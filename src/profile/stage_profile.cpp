#include "harrow/profile/stage_profile.hpp"

#include <map>

#include "profile/metrics.hpp"
#include "profile/text.hpp"

namespace harrow::profile {
namespace {

// The nodes that every .cali file has without writing them.
constexpr int kUnsignedType = 2;
constexpr int kStringType = 3;
constexpr int kDoubleType = 5;
constexpr int kNameAttribute = 8;
constexpr int kFlagsAttribute = 10;
constexpr int kFirstFreeId = 12;
constexpr int kNoParent = -1;

constexpr int kImmediate = 1;
constexpr int kNested = 256;
constexpr int kGlobal = 512;
constexpr int kAggregatable = 2048;

std::string escaped(std::string_view text) {
  std::string out;
  for (const char c : valid_utf8(text)) {
    if (c == ',' || c == '=' || c == '\\' || c == '\n') out += '\\';
    // The format has no way to write other control characters.
    out += c == '\n' ? 'n' : (static_cast<unsigned char>(c) < ' ' ? ' ' : c);
  }
  return out;
}

struct CaliWriter {
  std::string text;
  int next_id = kFirstFreeId;

  int node(int attribute, std::string_view data, int parent) {
    text += concat("__rec=node,id=", next_id, ",attr=", attribute, ",data=", escaped(data),
                   parent == kNoParent ? "" : concat(",parent=", parent), "\n");
    return next_id++;
  }

  int attribute(std::string_view name, int flags, int description) {
    return node(kNameAttribute, name, node(kFlagsAttribute, std::to_string(flags), description));
  }
};

}  // namespace

std::string stage_profile(const std::vector<StageRecord>& stages, const Metadata& metadata) {
  CaliWriter out;
  const int alias = out.attribute("attribute.alias", 0, kStringType);
  const int unit = out.attribute("attribute.unit", 0, kStringType);
  const auto metric = [&](std::string_view name, const char* shown, std::string_view in, int type) {
    const int description = out.node(alias, shown, in.empty() ? type : out.node(unit, in, type));
    return std::to_string(out.attribute(name, kImmediate | kAggregatable, description));
  };
  const std::string metrics[] = {metric(kStageTime, "time", "sec", kDoubleType),
                                 metric(kStageCalls, "calls", "", kUnsignedType),
                                 metric(kStageBytes, "bytes", "byte", kUnsignedType),
                                 metric(kStageRows, "rows", "", kUnsignedType)};
  const std::string row_share = metric(kStageRowShare, "of rows", "%", kDoubleType);
  const int region = out.attribute("region", kNested, kStringType);

  std::map<std::pair<int, std::string>, int> nodes;
  std::map<int, std::uint64_t> rows_of_node;
  for (const StageRecord& stage : stages) {
    int node = kNoParent;
    std::uint64_t outer_rows = 0;
    for (const std::string& name : stage.path) {
      outer_rows = rows_of_node[node];
      const auto [entry, is_new] = nodes.try_emplace({node, name});
      if (is_new) entry->second = out.node(region, name, node);
      node = entry->second;
    }
    rows_of_node[node] = stage.rows;
    const bool has_share = outer_rows > 0 && stage.rows > 0;
    out.text +=
        concat("__rec=ctx,", node == kNoParent ? "" : concat("ref=", node, ","),
               "attr=", join(metrics, "="), has_share ? concat("=", row_share) : "", ",data=");
    append_value(stage.seconds, out.text);
    out.text += concat("=", stage.calls, "=", stage.bytes, "=", stage.rows, has_share ? "=" : "");
    if (has_share) append_value(100.0 * stage.rows / outer_rows, out.text);
    out.text += '\n';
  }

  int globals = kNoParent;
  for (const auto& [name, value] : metadata) {
    globals = out.node(out.attribute(name, kGlobal, kStringType), value, globals);
  }
  return out.text +
         concat("__rec=globals", globals == kNoParent ? "" : concat(",ref=", globals), "\n");
}

}  // namespace harrow::profile
