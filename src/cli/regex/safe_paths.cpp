#include "cli/regex/safe_paths.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "files/io/errors.hpp"
#include "files/io/notices.hpp"
#include "files/io/output_file.hpp"
#include "files/read/identify.hpp"

namespace harrow::cli {
namespace {

using files::fail;
using files::InputPath;
using FileId = std::pair<dev_t, ino_t>;

/// Nothing unless it is a regular file. `standard` is the descriptor that "-" stands for.
std::optional<FileId> id_of(const std::string& path, int standard) {
  struct stat status{};
  const int result = path == "-" ? fstat(standard, &status) : stat(path.c_str(), &status);
  if (result != 0 || !S_ISREG(status.st_mode)) return {};
  return FileId(status.st_dev, status.st_ino);
}

struct OutputPath {
  bool is(const std::string& input) const { return id && id == id_of(input, STDIN_FILENO); }

  const char* option;
  std::string path;
  std::optional<FileId> id = id_of(path, STDOUT_FILENO);
};

std::vector<OutputPath> outputs_of(const Invocation& invocation) {
  std::vector<OutputPath> outputs{{"--output", invocation.output}};
  if (invocation.unmatched) outputs.push_back({"--unmatched", *invocation.unmatched});
  if (invocation.report) outputs.push_back({"--report", *invocation.report});
  if (invocation.profile) outputs.push_back({"--profile", *invocation.profile});
  return outputs;
}

bool are_one_place(const OutputPath& a, const OutputPath& b) {
  const auto place = [](const OutputPath& output) {
    return files::follow_links(output.path == "-" ? "/dev/stdout" : output.path);
  };
  if (a.id || b.id) return a.id == b.id;
  return a.path != "/dev/null" && b.path != "/dev/null" && place(a) == place(b);
}

std::optional<files::Format> format_of(const InputPath& input, const files::ReadOptions& options) {
  if (!input.is_regular || input.path == "-") return {};
  files::InputFile file(input.path);
  return files::unwrap_and_identify(file, options);
}

/// An earlier run's output in another format is skipped. One in the inputs' may be an input.
void refuse_if_like_inputs(const InputPath& output, const std::vector<InputPath>& inputs,
                           const files::ReadOptions& options) {
  const auto has_same_ending = [&](const InputPath& input) {
    return files::Endings(input.path).format == files::Endings(output.path).format;
  };
  if (!inputs.empty() && std::ranges::none_of(inputs, has_same_ending)) {
    const auto format = format_of(output, options);
    if (std::ranges::none_of(inputs,
                             [&](const auto& in) { return format_of(in, options) == format; }))
      return;
  }
  fail(output.path,
       "it is one of the input folder's files, and would be lost as an output: remove it first, or "
       "write elsewhere");
}

/// A tree of folders has files of all kinds, and grep -r passes over those that it cannot read.
bool has_lines(const InputPath& input, const files::ReadOptions& options) try {
  if (options.format != files::Format::kText || format_of(input, options) == files::Format::kText)
    return true;
  files::notify(input.path, "skipped: it is a table, which needs --column");
  return false;
} catch (const Error& error) {
  files::notify("", std::string("skipped ") + error.what());
  return false;
}

}  // namespace

bool is_among(const std::string& output, const std::vector<InputPath>& inputs) {
  const OutputPath written{"", output};
  return std::ranges::any_of(inputs,
                             [&](const InputPath& input) { return written.is(input.path); });
}

void refuse_to_replace(const std::string& output, const std::vector<std::string>& inputs,
                       std::string_view option) {
  const OutputPath written{"", output};
  for (const std::string& input : inputs) {
    if (written.is(input)) fail(input, fmt::format("it is read, so {} cannot replace it", option));
  }
}

std::vector<InputPath> find_safe_inputs(const Invocation& invocation) {
  const std::vector<OutputPath> outputs = outputs_of(invocation);
  std::vector<std::string> pattern_files = invocation.grep.pattern_files;
  if (takes_rules(invocation.command)) pattern_files.push_back(invocation.rules);
  if (!invocation.definitions.empty()) {
    for (const InputPath& file : files::find_inputs(invocation.definitions))
      pattern_files.push_back(file.path);
  }
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    refuse_to_replace(output->path, pattern_files, output->option);
    for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
      if (!are_one_place(*earlier, *output)) continue;
      fail(output->path, fmt::format("{} and {} cannot be written to one place", earlier->option,
                                     output->option));
    }
  }

  std::vector<InputPath> inputs;
  std::vector<InputPath> in_folders;  // and written to
  for (InputPath& input : files::find_inputs(invocation.inputs, invocation.grep.is_recursive)) {
    if (invocation.grep.is_recursive && input.is_in_folder() && !has_lines(input, invocation.read))
      continue;
    const auto output =
        std::ranges::find_if(outputs, [&](const auto& o) { return o.is(input.path); });
    if (output == outputs.end()) {
      inputs.push_back(std::move(input));
    } else if (files::is_written_in_place(output->path)) {
      fail(input.path, "it is also the output: -o FILE can replace a file safely");
    } else if (input.is_in_folder()) {
      in_folders.push_back(std::move(input));
    } else {
      if (output != outputs.begin()) refuse_to_replace(output->path, {input.path}, output->option);
      if (invocation.grep.summary != Summary::kNone)
        refuse_to_replace(output->path, {input.path}, "a count");
      inputs.push_back(std::move(input));
    }
  }
  for (const InputPath& output : in_folders) refuse_if_like_inputs(output, inputs, invocation.read);
  if (inputs.empty()) fail(invocation.inputs[0], "this folder has no file to read");
  return inputs;
}

}  // namespace harrow::cli
