#include "locus/harness/commands/readers/search_reader.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "locus/actors/faults/fault.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::vector<std::string> without_repeats(const std::vector<std::string>& values) {
  std::vector<std::string> distinct;
  for (const std::string& value : values) {
    if (std::ranges::count(distinct, value) == 0) distinct.push_back(value);
  }
  return distinct;
}

const std::vector<std::string>& searched_fault_names() {
  static const std::vector<std::string> names = [] {
    // These are no [[fault]] tables, but options of the links, and [[change]] tables.
    std::vector<std::string> all{"delay", "duplicate", "corrupt"};
    for (const FaultDrawing& drawing : fault_drawings()) all.emplace_back(drawing.name);
    all.emplace_back("churn");
    return all;
  }();
  return names;
}

std::vector<std::string> read_fault_names(Settings& settings) {
  const std::vector<std::string>& known = searched_fault_names();
  std::vector<std::string> names;
  for (const std::string& list : settings.texts("faults")) {
    for (const std::string_view word : split(list, ',')) {
      const std::string name = lower_case(trim(word));
      if (name == "none") continue;
      if (std::ranges::count(known, names.emplace_back(name)) > 0) continue;
      settings.fail("faults",
                    fmt::format("{} is not none or one of {}", in_quotes(word), join(known, ", ")));
    }
  }
  return names;
}

std::vector<std::string> read_input_choices(Settings& settings) {
  std::vector<std::string> inputs;
  for (const std::string& list : settings.texts("each-input")) {
    for (const std::string_view word : split(list, ',')) inputs.emplace_back(trim(word));
  }
  for (const char* other : {"inputs", "input"}) {
    if (!inputs.empty() && settings.has(other)) settings.fail(other, "--each-input chooses them");
  }
  return without_repeats(inputs);
}

std::vector<std::string> read_lie_choices(Settings& settings) {
  constexpr std::size_t longest = 10'000;
  std::vector<std::string> lies;
  for (const std::string& list : settings.texts("lies")) {
    if (list.size() > longest) settings.fail("lies", "is over 10,000 characters long");
    const auto values = nlohmann::json::parse('[' + list + ']', nullptr, false);
    if (values.is_discarded() || values.empty()) {
      settings.fail("lies",
                    R"(expected JSON values with commas between, as in 0,1 or '"yes","no"')");
    }
    for (const nlohmann::json& value : values) {
      if (value.is_null()) settings.fail("lies", "null is silence, which is always among them");
      lies.push_back(value.dump());
    }
  }
  return without_repeats(lies);
}

}  // namespace

SearchOptions read_search_options(Settings& settings, std::vector<std::string> usual) {
  SearchOptions options{.each_input = read_input_choices(settings),
                        .lies = read_lie_choices(settings),
                        .each_ids = settings.flag("each-ids"),
                        .each_ports = settings.flag("each-ports")};
  if (settings.has("lies") || settings.has("adversary")) usual.emplace_back("byzantine");
  const std::vector<std::string> named =
      settings.has("faults") ? read_fault_names(settings) : usual;
  for (const std::string& name : searched_fault_names()) {
    if (std::ranges::count(named, name) > 0) options.faults.push_back(name);
  }
  if (const auto most = settings.count("max-faulty", 0, 1'000'000'000)) {
    options.max_faulty = static_cast<std::uint32_t>(*most);
  }
  if (const auto most = settings.count("max-strikes", 1, 1'000'000'000)) {
    options.max_strikes = static_cast<std::uint32_t>(*most);
  }
  if (options.lies.empty()) settings.decline("extra-lies", "without --lies");
  if (!options.lies.empty())
    options.extra_lies = static_cast<std::uint32_t>(
        settings.count("extra-lies", 0, 100).value_or(options.extra_lies));
  if (!options.lies.empty() && !options.allows("byzantine")) {
    settings.fail("lies", "has no effect unless --faults has byzantine");
  }
  if (!options.lies.empty() && settings.has("adversary")) {
    settings.fail("lies", "has no effect with --adversary, which says what a traitor sends");
  }
  if (options.each_ids && settings.has("ids")) settings.fail("ids", "--each-ids chooses them");
  for (const char* name : {"ports", "ports-of"}) {
    if (options.each_ports && settings.has(name)) settings.fail(name, "--each-ports chooses them");
  }
  return options;
}

}  // namespace locus
