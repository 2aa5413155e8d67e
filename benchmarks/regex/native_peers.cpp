// PCRE2's JIT and Hyperscan over an Arrow string column, for peers.py. Each is compiled once and
// called once a row, and PCRE2 builds its output in buffers that it keeps between runs.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <hs/hs.h>
#include <pcre2.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace {

class Peer {
 public:
  virtual ~Peer() = default;
  /// Returns the sum of the numbers in the result, or the bytes of text in it.
  virtual std::int64_t run(const std::int32_t* offsets, const char* text, std::int64_t rows) = 0;
};

class Hyperscan final : public Peer {
 public:
  static std::unique_ptr<Peer> compile(const char* pattern, bool unicode) {
    auto peer = std::make_unique<Hyperscan>();
    const unsigned flags = HS_FLAG_SINGLEMATCH | (unicode ? HS_FLAG_UTF8 | HS_FLAG_UCP : 0);
    hs_compile_error_t* error = nullptr;
    if (hs_compile(pattern, flags, HS_MODE_BLOCK, nullptr, &peer->database_, &error) !=
        HS_SUCCESS) {
      hs_free_compile_error(error);
      return nullptr;
    }
    if (hs_alloc_scratch(peer->database_, &peer->scratch_) != HS_SUCCESS) return nullptr;
    return peer;
  }
  ~Hyperscan() override {
    hs_free_scratch(scratch_);
    hs_free_database(database_);
  }

  std::int64_t run(const std::int32_t* offsets, const char* text, std::int64_t rows) override {
    const match_event_handler stop = [](auto...) { return 1; };
    std::int64_t matching = 0;
    for (std::int64_t i = 0; i < rows; ++i) {
      matching += hs_scan(database_, text + offsets[i], offsets[i + 1] - offsets[i], 0, scratch_,
                          stop, nullptr) == HS_SCAN_TERMINATED;
    }
    return matching;
  }

 private:
  hs_database_t* database_ = nullptr;
  hs_scratch_t* scratch_ = nullptr;
};

/// No benchmark pattern matches the empty text, so the search simply goes on from a match's end.
class Pcre2 final : public Peer {
 public:
  Pcre2(pcre2_code* code, std::string_view operation, std::string_view replacement)
      : code_(code),
        data_(pcre2_match_data_create_from_pattern(code, nullptr)),
        spans_(pcre2_get_ovector_pointer(data_)),
        outputs_(pcre2_get_ovector_count(data_)),
        operation_(operation) {
    for (std::size_t at = 0; (at = replacement.find('\\')) != std::string_view::npos;) {
      template_.emplace_back(replacement.substr(0, at), replacement[at + 1] - '0');
      replacement.remove_prefix(at + 2);
    }
    template_end_ = replacement;
  }
  ~Pcre2() override {
    pcre2_match_data_free(data_);
    pcre2_code_free(code_);
  }

  std::int64_t run(const std::int32_t* offsets, const char* text, std::int64_t rows) override {
    const auto each_row = [&](auto process) {
      results_.clear();
      for (Output& output : outputs_) output.clear();
      std::int64_t sum = 0;
      for (std::int64_t i = 0; i < rows; ++i) {
        row_ = {text + offsets[i], text + offsets[i + 1]};
        sum += results_.emplace_back(process());
      }
      return sum;
    };
    if (operation_ == "contains") return each_row([&] { return int{find(0)}; });
    if (operation_ == "count") return each_row([&] { return scan([](auto) {}, [](auto) {}); });
    if (operation_ == "extract") each_row([&] { return extract(); });
    if (operation_ == "findall") each_row([&] { return findall(); });
    if (operation_ == "replace") each_row([&] { return replace(); });
    if (operation_ == "split") each_row([&] { return split(); });
    std::int64_t bytes = 0;
    for (const Output& output : outputs_) bytes += std::ssize(output.text);
    return bytes;
  }

 private:
  struct Output {
    void add(std::string_view last_piece) { ends.push_back(text.append(last_piece).size()); }
    void clear() {
      text.clear();
      ends.clear();
    }
    std::string text;
    std::vector<std::uint32_t> ends;
  };

  bool find(std::size_t from) {
    return pcre2_jit_match(code_, reinterpret_cast<PCRE2_SPTR>(row_.data()), row_.size(), from, 0,
                           data_, nullptr) > 0;
  }

  std::string_view group(std::size_t number) const {
    if (spans_[2 * number] == PCRE2_UNSET) return {};
    return {row_.data() + spans_[2 * number], row_.data() + spans_[2 * number + 1]};
  }

  int scan(auto before_match, auto after_last) {
    int matches = 0;
    std::size_t done = 0;
    for (; find(done); done = spans_[1], ++matches)
      before_match(row_.substr(done, spans_[0] - done));
    after_last(row_.substr(done));
    return matches;
  }

  int extract() {
    const bool found = find(0);
    for (std::size_t i = 1; i < outputs_.size(); ++i) outputs_[i].add(found ? group(i) : "");
    return int{found};
  }

  int findall() {
    return scan([&](auto) { outputs_[0].add(group(0)); }, [](auto) {});
  }

  int split() {
    const auto add = [&](std::string_view piece) { outputs_[0].add(piece); };
    return scan(add, add);
  }

  int replace() {
    std::string& text = outputs_[0].text;
    const auto substitute = [&](std::string_view before) {
      text += before;
      for (const auto& [piece, number] : template_) text.append(piece).append(group(number));
      text += template_end_;
    };
    return scan(substitute, [&](std::string_view rest) { outputs_[0].add(rest); });
  }

  pcre2_code* code_;
  pcre2_match_data* data_;
  const PCRE2_SIZE* spans_;
  std::vector<Output> outputs_;
  std::string operation_;
  std::vector<std::pair<std::string, int>> template_;
  std::string template_end_;
  std::vector<std::int32_t> results_;
  std::string_view row_;
};

}  // namespace

// The two that compile return null for a pattern that the engine refuses.
extern "C" {

void* compile_hyperscan(const char* pattern, bool unicode) {
  return Hyperscan::compile(pattern, unicode).release();
}

void* compile_pcre2(const char* pattern, bool unicode, const char* operation,
                    const char* replacement) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern), PCRE2_ZERO_TERMINATED,
                                   unicode ? PCRE2_UTF | PCRE2_UCP : 0, &error, &offset, nullptr);
  if (code != nullptr && pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) == 0) {
    return static_cast<Peer*>(new Pcre2(code, operation, replacement));
  }
  pcre2_code_free(code);
  return nullptr;
}

std::int64_t run_peer(void* peer, const std::int32_t* offsets, const char* text,
                      std::int64_t rows) {
  return static_cast<Peer*>(peer)->run(offsets, text, rows);
}

void free_peer(void* peer) { delete static_cast<Peer*>(peer); }
}
