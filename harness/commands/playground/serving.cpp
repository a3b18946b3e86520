#include <nlohmann/json.hpp>
#include <utility>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/lab/lab_request.hpp"
#include "locus/harness/commands/playground/page_calls.hpp"
#include "locus/harness/commands/playground/typed_command.hpp"
#include "locus/harness/hosting/library.hpp"

namespace locus {
namespace {

/// Nobody can ask a worker that is busy, so it tells its news unasked. It needs no time limit,
/// since Stop ends the worker.
class TellingRun final : public LabRun {
 public:
  using LabRun::LabRun;

  void progress(std::string_view activity, double done, double total) override {
    LabRun::progress(activity, done, total);
    tell_if_due();
  }
  bool cancelled() const override {
    tell_if_due();
    return false;
  }
  void tell() const { page_tell(news(std::exchange(told_, part_count())).c_str()); }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds pause{100};

  void tell_if_due() const {
    if (Clock::now() < due_) return;
    tell();
    due_ = Clock::now() + pause;
  }

  mutable std::size_t told_ = 0;
  mutable Clock::time_point due_ = Clock::now() + pause;
};

/// The set-up of a lesson, which may name no code, just as in the lab.
LabRequest lesson_request(const Json& json) {
  std::map<std::string, std::string> uploads;
  for (const std::string name : json.at("files")) uploads[name] = name;
  return {.run = [=](const auto& /*paths*/, PageContent& content, Monitor& monitor) {
    return read_lab_request({}, json).run(uploads, content, monitor);
  }};
}

}  // namespace
}  // namespace locus

void locus_serve(const char* request) {
  using namespace locus;
  const Json json = Json::parse(request);
  LabRequest read = json.contains("words") ? typed_command(json["words"]) : lesson_request(json);
  read.is_awaited = true;
  TellingRun run(std::move(read));
  run.execute();
  run.tell();
}

const char* locus_menus() {
  using namespace locus;
  static const std::string text = [] {
    Json menus = lab_menus();
    for (const char* command : {"run", "hunt", "explore"}) {
      for (const OptionInfo& option : find_command(command).flags())
        menus["takes"][command].push_back(option.name);
    }
    for (const LibraryProtocol& protocol : library_protocols())
      menus["library"].push_back(protocol.name);
    return json_line(menus);
  }();
  return text.c_str();
}
