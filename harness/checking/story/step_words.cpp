#include "locus/harness/checking/story/step_words.hpp"

#include <algorithm>
#include <map>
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

/// Puts one step into words.
class StepWriter {
 public:
  StepWriter(const RecordedRun& run, std::size_t place)
      : run_(run), graph_(*run.request().graph), place_(place), step_(run.step(place)) {}

  std::string write(const StepInfluence& influence) {
    std::string text =
        fmt::format("{} {}", graph_.name(step_.vertex), join(actions(influence), ", "));
    if (const TraceEvent* after = run_.traced(place_)) {
      const std::optional<std::size_t> before = run_.step_before(place_);
      const std::string changed = changes(before ? run_.traced(*before) : nullptr, *after);
      if (!changed.empty()) text += ": " + changed;
      // Only the file and the number, since the line itself would crowd out the rest.
      const std::string& line = after->waiting_line;
      if (!line.empty()) text += "; waits at " + line.substr(0, line.find(": "));
    }
    return owners_.empty() ? text : fmt::format("{} ({})", text, join_first(owners_, 6));
  }

 private:
  /// Notes whose identifiers the protocol's own words contain.
  std::string quote(const std::string& words, std::size_t most = longest) {
    const std::string text = shortened(words, most);
    const Problem& problem = run_.request().task.problem;
    const RunSetup setup{.problem = &problem, .seed = run_.request().execution.seed};
    constexpr std::string_view word_letters =
        "._0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (std::size_t end = 0, start = 0;
         problem.ids != Ids::none &&
         (start = text.find_first_of(word_letters, end)) != std::string::npos;) {
      end = text.find_first_not_of(word_letters, start);
      const std::string word = text.substr(start, end - start);
      const std::optional<std::uint64_t> id = to_count(word);
      const std::optional<Vertex> owner = id ? setup.vertex_with(*id) : std::nullopt;
      if (!owner || graph_.name(*owner) == word) continue;
      const std::string note = fmt::format("id {} is vertex {}", word, graph_.name(*owner));
      if (std::ranges::count(owners_, note) == 0) owners_.push_back(note);
    }
    return text;
  }

  /// The output's come first. A first step has no earlier state to differ from.
  std::string changes(const TraceEvent* before, const TraceEvent& after) {
    constexpr std::size_t most_changes = 4;
    std::vector<std::string> changes;
    std::set<std::string> told;
    const auto compare = [&](const StateParts& old_parts, const StateParts& new_parts) {
      for (const auto& part : new_parts) {
        const auto& [name, value] = part;
        if (std::ranges::count(old_parts, part) > 0 || changes.size() > most_changes) continue;
        if (!told.insert(name.substr(name.rfind('.') + 1)).second) continue;
        changes.push_back(changes.size() == most_changes
                              ? "..."
                              : (name.empty() ? "" : name + " = ") + quote(value, 40));
      }
    };
    compare(parts_of_output(before != nullptr ? before->value : Output()),
            parts_of_output(after.value));
    if (before != nullptr) compare(parts_of_state(before->state), parts_of_state(after.state));
    return join(changes, ", ");
  }

  /// As in `1 from a, b and 0 from c (2 times)`.
  std::string messages(const std::vector<PeerMessage>& all, std::string_view preposition) {
    std::vector<std::pair<Message, std::map<Vertex, int>>> groups;
    for (const PeerMessage& it : all) {
      auto group = std::ranges::find(groups, it.message, &decltype(groups)::value_type::first);
      if (group == groups.end()) group = groups.insert(group, {it.message, {}});
      ++group->second[it.peer];
    }
    constexpr std::size_t most_groups = 3;
    std::vector<std::string> phrases;
    for (const auto& [message, peers] : groups) {
      if (phrases.size() == most_groups)
        return fmt::format("{} and {} more", join(phrases, " and "), groups.size() - most_groups);
      std::vector<std::string> names;
      names.reserve(peers.size());
      for (const auto& [peer, count] : peers)
        names.push_back(graph_.name(peer) + (count > 1 ? fmt::format(" ({} times)", count) : ""));
      phrases.push_back(fmt::format("{} {} {}", quote(run_.protocol().describe(message)),
                                    preposition, join_first(names, 6)));
    }
    return join(phrases, " and ");
  }

  static std::string operations(const std::vector<OperationEvent>& events) {
    std::vector<std::string> phrases;
    for (const OperationEvent& it : events) {
      const std::string call = call_in_words(it.name, it.arguments);
      phrases.push_back(it.result ? fmt::format("ends {} → {}", call,
                                                shortened(to_json_text(*it.result), longest))
                                  : "begins " + call);
    }
    return join_first(phrases, 4);
  }

  /// Nothing for a message.
  std::string prompt(const Stimulus& stimulus) {
    using enum Stimulus::Kind;
    if (stimulus.kind == link_up || stimulus.kind == link_down) {
      return fmt::format("{} its link to {}", stimulus.kind == link_up ? "gains" : "loses",
                         graph_.name(graph_.head(step_.ports.at(stimulus.port).arc)));
    }
    if (stimulus.kind == timer)
      return "wakes on timer " + quote(run_.protocol().describe_timer(stimulus.message));
    if (stimulus.kind == recovery) return "recovers";
    if (stimulus.kind == noise) return "hears noise";
    return stimulus.kind == corrupt ? "scrambles its state" : "";
  }

  std::vector<std::string> actions(const StepInfluence& influence) {
    std::vector<std::string> actions;
    if (step_.restarts) {
      actions.emplace_back("starts afresh");
    } else if (!run_.step_before(place_)) {
      const std::vector<std::string>& inputs = run_.request().task.problem.inputs;
      const bool has_input = !inputs.empty() && !inputs[step_.vertex].empty();
      actions.push_back(has_input ? "starts with input " + shortened(inputs[step_.vertex], longest)
                                  : "starts");
    }
    actions.push_back(prompt(step_.stimulus));
    for (const Stimulus& notice : step_.notices) actions.push_back(prompt(notice));

    std::vector<PeerMessage> honest;
    std::vector<PeerMessage> forged;
    for (const std::size_t i : influence.received) {
      (run_.source(place_, step_.received[i]) ? honest : forged).push_back(step_.received[i]);
    }
    if (!honest.empty()) actions.push_back("gets " + messages(honest, "from"));
    if (!forged.empty())
      actions.push_back(fmt::format("gets {} (forged)", messages(forged, "from")));
    if (run_.is_second_copy(place_)) actions.back() += " again (the network duplicated it)";

    // Those that mattered to somebody, if any did.
    std::vector<PeerMessage> sent = step_.effects.sent;
    std::erase_if(sent, [&](const PeerMessage& it) {
      return !influence.sent.empty() &&
             std::ranges::count(influence.sent, it.message, &PeerMessage::message) == 0;
    });
    const TraceEvent* traced = run_.traced(place_);
    if (traced != nullptr) actions.push_back(operations(traced->operations));
    if (!sent.empty()) actions.push_back("sends " + messages(sent, "to"));
    if (step_.error) actions.emplace_back("breaks");
    std::erase(actions, "");
    if (actions.empty()) actions.emplace_back(step_.effects.halted ? "halts" : "steps");
    return actions;
  }

  const RecordedRun& run_;
  const Graph& graph_;
  std::size_t place_;
  const LoggedTurn& step_;
  std::vector<std::string> owners_;
};

}  // namespace

std::string describe_step(const RecordedRun& run, std::size_t place,
                          const StepInfluence& influence) {
  return StepWriter(run, place).write(influence);
}

std::string describe_loss(const TraceEvent& loss, const Graph& graph) {
  const std::string what = loss.payload.empty() ? fmt::format("the frame of round {}", loss.round)
                                                : shortened(loss.payload, longest);
  return fmt::format("{} never gets {} from {}", graph.name(loss.peer), what,
                     graph.name(loss.vertex));
}

}  // namespace locus
