#include "cli/profile/profile_recording.hpp"

#include "files/io/output_file.hpp"
#include "harrow/profile/stage_profile.hpp"
#include "harrow/regex/runtime.hpp"
#include "harrow/regex/stages.hpp"
#include "profile/text.hpp"

namespace harrow::cli {

void Recording::start(const std::string& file) {
  // `--profile access.log`, with the profile's name forgotten, must not replace the input.
  if (!file.ends_with(".cali"))
    profile::fail("--profile takes a name that ends in .cali, not ", profile::quote(file));
  {
    const files::OutputFile trial(file);
  }  // a bad path fails now, not after the work
  file_ = file;
  start_time_ = std::time(nullptr);
  start_recording_stages();
}

void Recording::finish(const char* command, const std::string& pattern) const {
  if (file_.empty()) return;
  std::vector<profile::StageRecord> stages;
  for (StageTotal& total : stop_recording_stages()) {
    stages.push_back({std::move(total.path), total.calls, total.seconds, total.bytes, total.rows});
  }
  files::OutputFile output(file_);
  output.write(stage_profile(stages, {{"harrow.version", HARROW_VERSION},
                                      {"command", command},
                                      {"pattern", pattern},
                                      {"threads", std::to_string(threads())},
                                      {"launchdate", std::to_string(start_time_)}}));
  output.commit();
}

}  // namespace harrow::cli
