#include "locus/harness/checking/grading/sitting.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <csignal>
#include <nlohmann/json.hpp>

#include "locus/harness/hosting/code_files.hpp"
#include "locus/harness/hosting/process.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus {
namespace {

namespace fs = std::filesystem;

/// Unless the submission is a plug-in, the process that ends is Locus, and not the submission.
CaseMark mark_without_result(const ConfinedEnd& end, const GradedCase& it, bool in_plugin) {
  using enum ConfinedEnd::Kind;
  switch (end.kind) {
    case out_of_time:
      return {.reason = over_budget(it)};
    case out_of_memory:
      return {.reason =
                  fmt::format("it took more than {} MiB (memory)", with_commas(it.memory >> 20U))};
    case out_of_room:
      return {.reason =
                  fmt::format("it wrote more than {} MiB of files", Confinement().room >> 20U)};
    case too_much_output:
      return {.reason = "its result is too long to read"};
    case excused_out_of_memory:
      return {.is_graded = false, .reason = "the checker or the adversary took too much memory"};
    case starved:
      return {.is_graded = false, .reason = "the machine was too busy, or the checker too slow"};
    case signalled:
      return {.is_graded = in_plugin && end.code != SIGKILL,
              .reason = "it was killed by " + describe_signal(end.code)};
    case exited:
      break;
  }
  return {.is_graded = in_plugin,
          .reason = fmt::format("it ended the run with status {}, and without a result", end.code)};
}

/// A traceback ends with what matters, so the middle goes.
std::string within_reason(const std::string& text) {
  constexpr std::size_t half = 1000;
  if (text.size() <= 2 * half) return text;
  const auto start_of_character = [&](std::size_t place) {
    while (place > 0 && (static_cast<unsigned char>(text[place]) & 0xC0U) == 0x80U) --place;
    return place;
  };
  return text.substr(0, start_of_character(half)) + " ... " +
         text.substr(start_of_character(text.size() - half));
}

/// What stands in Python's quotes after `words`. Empty if they are not in the first line.
std::string quoted_after(std::string_view text, std::string_view words) {
  const std::size_t place = text.substr(0, text.find('\n')).find(words);
  if (place == std::string::npos) return "";
  text.remove_prefix(place + words.size());
  return std::string(text.substr(0, text.find('\'')));
}

/// As when a checker adds up outputs of which one is None.
bool is_about_shape(std::string_view reason) {
  return std::ranges::any_of(
      std::array{"Type", "Value", "Key", "Index", "Attribute"}, [&](const char* kind) {
        return reason.find(fmt::format("the checker broke on these outputs: {}Error", kind)) !=
               std::string_view::npos;
      });
}

}  // namespace

void copy_under(const std::string& root, const std::set<fs::path>& files) {
  fs::create_directories(root);
  for (const fs::path& file : files) {
    const fs::path copy = root + file.string();
    fs::create_directories(fs::is_directory(file) ? copy : copy.parent_path());
    if (!fs::is_directory(file)) fs::copy_file(file, copy, fs::copy_options::skip_existing);
  }
}

Sitting::Sitting(const Classroom& classroom, const GradedCase& it, std::string scenario,
                 const Submission& submission, const std::string& copies)
    : classroom_(classroom), case_(it), scenario_(std::move(scenario)), submission_(submission) {
  std::set<fs::path> shared{fs::current_path()};
  for (const std::string& input : it.inputs) shared.insert(full_path(input));
  fs::create_directories(folder_.path("own/tmp"));
  fs::copy(copies, root_, fs::copy_options::recursive);
  copy_under(root_, shared);
  const auto is_copied = [&](const std::string& path) {
    const auto next = submission.files.lower_bound(full_path(path));
    return next != submission.files.end() && lies_in(*next, full_path(path));
  };
  protocol_ = UserCode{.name = submission.protocol}.kind() == UserCode::Kind::exec
                  ? with_paths_under(submission.protocol, root_, is_copied)
                  : root_ + full_path(submission.protocol).string();
}

CaseOrder Sitting::order() const {
  const std::string temporary = folder_.path("own/tmp");
  CaseOrder order{.words = case_.words_for(protocol_, scenario_),
                  .protocol = protocol_,
                  .budget_ns = case_.budget.count(),
                  .meter = folder_.path("meter"),
                  .python = classroom_.installation.python(),
                  .hidden = classroom_.hidden,
                  .folder = root_ + fs::current_path().string(),
                  .readable = classroom_.readable,
                  .writable = folder_.path("own")};
  order.words.insert(order.words.end(), {"--threads", "1"});
  if (case_.command != "run") order.words.insert(order.words.end(), {"--out", found_});
  std::vector<std::string> modules;
  for (const fs::path& path : paths_in("PYTHONPATH")) {
    if (std::ranges::count(order.readable, real_path(path).string()) > 0) modules.push_back(path);
  }
  order.variables = {"PWD=" + order.folder, "TMPDIR=" + temporary, "XDG_CACHE_HOME=" + temporary,
                     "PYTHONPATH=" + join(modules, ":")};
  for (const std::string& input : case_.inputs) order.readable.push_back(input);
  if (!is_plugin()) return order;

  // Locus and the teacher's code are behind the same fence as a plug-in, and in its folder.
  for (std::size_t i = 3; i + 1 < order.words.size(); ++i) {
    std::string& value = order.words[i + 1];
    const std::string_view option =
        std::string_view(order.words[i]).substr(std::min<std::size_t>(2, order.words[i].size()));
    if (option == "scenario" || (names_code(option, value) && !value.starts_with("exec:")))
      value = order.readable.emplace_back(full_path(value));
  }
  for (const std::string& file : classroom_.teachers_files)
    order.listable.push_back(fs::path(file).parent_path());
  for (const auto* files : {&classroom_.teachers_files, &classroom_.teachers_data}) {
    order.readable.insert(order.readable.end(), files->begin(), files->end());
  }
  return order;
}

ConfinedEnd Sitting::run(const CaseOrder& order, std::chrono::nanoseconds time,
                         const Monitor& monitor) const {
  const Meter meter(order.meter);
  const std::string variable =
      fmt::format("{}={}", CaseOrder::variable, folder_.write("order", order.text()));
  return run_confined({"grade", "--json"}, variable, {time, case_.memory, order.writable}, meter,
                      monitor);
}

std::string Sitting::as_named(std::string text) const {
  // A traceback has the full path.
  boost::replace_all(text, "File \"" + root_, "File \"");
  boost::replace_all(text, protocol_, submission_.protocol);
  boost::replace_all(text, root_, "");
  return text;
}

CaseMark Sitting::mark_of(const ConfinedEnd& end) const {
  const auto result = Json::parse(end.output, nullptr, false);
  const auto text_of = [&](const char* key) {
    return result.contains(key) && result[key].is_string() ? as_named(result[key]) : "";
  };
  if (end.kind != ConfinedEnd::Kind::exited || !result.is_object()) {
    return mark_without_result(end, case_, is_plugin());
  }
  if (const auto mark = mark_unless_failed(case_, result, end.code == 0)) return *mark;
  CaseMark mark{.reason = within_reason(text_of("error")), .replay = text_of("replay")};
  std::string excuse = text_of("excused");
  // The process has not even got as far as the submission.
  if (!result.contains("over_budget")) excuse = "the machine may lack something";
  if (is_plugin() && mark.reason.starts_with("--protocol: "))
    excuse = "it may be built for another machine";
  if (!excuse.starts_with("the checker") && !excuse.starts_with("the adversary") &&
      wanted_anothers_file(mark.reason, excuse))
    return mark;
  if (excuse.starts_with("the checker") && is_about_shape(mark.reason))
    mark.reason_if_checker_works = mark.reason;
  if (!excuse.empty()) mark.reason = fmt::format("{}: {}", excuse, mark.reason);
  mark.is_graded = excuse.empty();
  return mark;
}

bool Sitting::wanted_anothers_file(const std::string& reason, std::string& excuse) const {
  fs::path missed = quoted_after(reason, "No such file or directory: '");
  if (missed.empty()) missed = quoted_after(reason, "Permission denied: '");
  if (const std::string module = quoted_after(reason, "No module named '"); !module.empty()) {
    missed =
        fs::path(submission_.protocol).parent_path() / boost::replace_all_copy(module, ".", "/");
    if (std::error_code absent; !fs::exists(missed, absent)) missed += ".py";
  }
  if (std::error_code absent; missed.empty() || !fs::exists(missed, absent)) return false;
  if (classroom_.roster.is_private(missed)) return true;
  excuse = fmt::format("it was not given {}", in_quotes(missed.string()));
  return false;
}

std::chrono::nanoseconds Sitting::rehearse(const Monitor& monitor) const {
  CaseOrder rehearsal = order();
  rehearsal.is_rehearsal = true;
  const ConfinedEnd end = run(rehearsal, std::chrono::hours(1), monitor);
  if (end.kind == ConfinedEnd::Kind::exited && end.code == 0) return end.time;
  throw Error(end.kind == ConfinedEnd::Kind::out_of_memory ? ExitStatus::bad_input
                                                           : ExitStatus::cannot_be_met,
              fmt::format("case {} fails even a protocol that has not started: {}",
                          in_quotes(case_.name), mark_of(end).reason));
}

CaseMark Sitting::mark(std::chrono::nanoseconds loading_time, const std::string& failure_file,
                       const Monitor& monitor) const {
  // The command keeps to its budget by itself where it can, and then has more to say.
  CaseMark mark =
      mark_of(run(order(), case_.budget + 2 * loading_time + std::chrono::seconds(3), monitor));
  if (mark.passed) return mark;
  // A plug-in could have left a link there.
  if (!mark.replay.empty() && fs::is_regular_file(fs::symlink_status(found_))) {
    const auto renamed = [&](const std::string& text) {
      return boost::replace_all_copy(text, shell_word(found_), shell_word(failure_file));
    };
    OutputFile file(failure_file);
    file.write(renamed(as_named(read_text(found_))));
    file.commit();
    mark.replay = renamed(mark.replay);
    return mark;
  }
  mark.replay = "locus";
  for (const std::string& word : case_.words_for(submission_.protocol, scenario_))
    mark.replay += ' ' + shell_word(word);
  return mark;
}

}  // namespace locus
