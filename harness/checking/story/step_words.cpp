#include "locus/harness/checking/story/step_words.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Names and values. A state that has no such parts is one value without a name.
using StateParts = std::vector<std::pair<std::string, std::string>>;

/// For a message or an input.
constexpr std::size_t longest = 60;

/// The name before " = " with which the text begins, if any.
std::string_view leading_name(std::string_view text) {
  const std::string_view name = text.substr(0, text.find(' '));
  const bool is_plain = name.find_first_of("'\"([{,") == std::string_view::npos;
  return is_plain && text.substr(name.size()).starts_with(" = ") ? name : std::string_view();
}

/// From "a = 1, b = [2, 3]".
StateParts parts_of_state(std::string_view state) {
  StateParts parts;
  while (!state.empty()) {
    const std::string_view name = leading_name(state);
    if (!name.empty()) state.remove_prefix(name.size() + 3);
    std::size_t end = state.find(", ");
    while (end != std::string_view::npos && leading_name(state.substr(end + 2)).empty()) {
      end = state.find(", ", end + 1);
    }
    parts.emplace_back(name, state.substr(0, end));
    state.remove_prefix(end == std::string_view::npos ? state.size() : end + 2);
  }
  return parts;
}

StateParts parts_of_output(const Output& output) {
  const std::string text = to_json_text(output);
  const auto value = nlohmann::ordered_json::parse(text, nullptr, false);
  // The likes of {"$tuple":[1,2]} are one value.
  if (!value.is_object() || text.starts_with(R"({"$)")) return {{"output", text}};
  StateParts parts;
  for (const auto& [key, part] : value.items()) parts.emplace_back(key, json_line(part));
  return parts;
}

/// The output's changes first. A first step has no earlier state to differ from.
std::string describe_changes(const TraceEvent* before, const TraceEvent& after) {
  std::vector<std::string> changes;
  std::set<std::string> told;
  const auto compare = [&](const StateParts& old_parts, const StateParts& new_parts) {
    for (const auto& part : new_parts) {
      const auto& [name, value] = part;
      if (std::ranges::count(old_parts, part) > 0) continue;
      if (!told.insert(name.substr(name.rfind('.') + 1)).second) continue;
      changes.push_back((name.empty() ? "" : name + " = ") + shortened(value, 40));
    }
  };
  compare(parts_of_output(before != nullptr ? before->value : Output()),
          parts_of_output(after.value));
  if (before != nullptr) compare(parts_of_state(before->state), parts_of_state(after.state));
  constexpr std::size_t most_changes = 4;
  if (changes.size() > most_changes) {
    changes.resize(most_changes);
    changes.emplace_back("...");
  }
  return join(changes, ", ");
}

/// As in `1 from a, b and 0 from c`.
std::string describe_messages(const RecordedRun& run, const std::vector<PeerMessage>& messages,
                              std::string_view preposition) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const PeerMessage& it : messages) {
    const std::string words = shortened(run.protocol().describe(it.message), longest);
    auto group = std::ranges::find(groups, words, &decltype(groups)::value_type::first);
    if (group == groups.end()) group = groups.insert(group, {words, {}});
    group->second.push_back(run.request().graph->name(it.peer));
  }
  std::vector<std::string> phrases;
  phrases.reserve(groups.size());
  for (const auto& [words, names] : groups) {
    phrases.push_back(fmt::format("{} {} {}", words, preposition, join_first(names, 6)));
  }
  return shortened(join(phrases, " and "), 200);
}

/// Nothing for a message.
std::string describe_stimulus(const RecordedRun& run, const LoggedTurn& step,
                              const Stimulus& stimulus) {
  using enum Stimulus::Kind;
  const Graph& graph = *run.request().graph;
  if (stimulus.kind == link_up || stimulus.kind == link_down) {
    return fmt::format("{} its link to {}", stimulus.kind == link_up ? "gains" : "loses",
                       graph.name(graph.head(step.ports.at(stimulus.port).arc)));
  }
  if (stimulus.kind == timer) {
    return "wakes on timer " + shortened(run.protocol().describe_timer(stimulus.message), longest);
  }
  if (stimulus.kind == recovery) return "recovers";
  return stimulus.kind == corrupt ? "scrambles its state" : "";
}

std::vector<std::string> actions_of(const RecordedRun& run, std::size_t place,
                                    const StepInfluence& influence) {
  const LoggedTurn& step = run.step(place);
  std::vector<std::string> actions;
  if (step.restarts) {
    actions.emplace_back("starts afresh");
  } else if (!run.step_before(place)) {
    const std::vector<std::string>& inputs = run.request().task.problem.inputs;
    const bool has_input = !inputs.empty() && !inputs[step.vertex].empty();
    actions.push_back(has_input ? "starts with input " + shortened(inputs[step.vertex], longest)
                                : "starts");
  }
  actions.push_back(describe_stimulus(run, step, step.stimulus));
  for (const Stimulus& notice : step.notices)
    actions.push_back(describe_stimulus(run, step, notice));

  std::vector<PeerMessage> honest;
  std::vector<PeerMessage> forged;
  for (const std::size_t i : influence.received) {
    (run.source(place, step.received[i]) ? honest : forged).push_back(step.received[i]);
  }
  if (!honest.empty()) actions.push_back("gets " + describe_messages(run, honest, "from"));
  if (!forged.empty())
    actions.push_back(fmt::format("gets {} (forged)", describe_messages(run, forged, "from")));
  // An answer is told where it arrives.
  if (influence.received.empty() && !influence.sent.empty()) {
    actions.push_back("sends " + describe_messages(run, influence.sent, "to"));
  }
  if (step.error) actions.emplace_back("breaks");
  std::erase(actions, "");
  if (actions.empty()) actions.emplace_back(step.effects.halted ? "halts" : "steps");
  return actions;
}

}  // namespace

std::string describe_step(const RecordedRun& run, std::size_t place,
                          const StepInfluence& influence) {
  std::string text = fmt::format("{} {}", run.request().graph->name(run.step(place).vertex),
                                 join(actions_of(run, place, influence), ", "));
  if (const TraceEvent* after = run.traced(place)) {
    const std::optional<std::size_t> before = run.step_before(place);
    const std::string changes = describe_changes(before ? run.traced(*before) : nullptr, *after);
    if (!changes.empty()) text += ": " + changes;
  }
  return text;
}

std::string describe_loss(const TraceEvent& loss, const Graph& graph) {
  const std::string what = loss.payload.empty() ? fmt::format("the frame of round {}", loss.round)
                                                : shortened(loss.payload, longest);
  return fmt::format("{} never gets {} from {}", graph.name(loss.peer), what,
                     graph.name(loss.vertex));
}

}  // namespace locus
