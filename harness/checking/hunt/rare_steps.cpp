#include "locus/harness/checking/hunt/rare_steps.hpp"

#include <algorithm>
#include <cctype>

namespace locus {
namespace {

constexpr std::size_t cost_of_a_fault = 20;
constexpr std::size_t cost_of_a_use = 1;

std::string letters_of(std::string words) {
  constexpr std::size_t most_letters = 32;
  std::erase_if(words, [](unsigned char it) { return std::isalpha(it) == 0; });
  return words.substr(0, most_letters);
}

std::string shape_of_prompt(const LoggedTurn& step, const Protocol& protocol) {
  const Stimulus& stimulus = step.stimulus;
  const std::string kind = step.restarts ? "restart" : name_of(stimulus.kind);
  if (stimulus.kind == Stimulus::Kind::timer) {
    return kind + letters_of(protocol.describe_timer(stimulus.message));
  }
  return kind + (stimulus.message ? letters_of(protocol.describe(stimulus.message)) : "");
}

std::string shape_of_answer(const LoggedTurn& step, const Protocol& protocol) {
  const std::vector<PeerMessage>& sent = step.effects.sent;
  if (sent.empty()) return ".";
  return (sent.size() == 1 ? ">" : ">>") + letters_of(protocol.describe(sent[0].message));
}

}  // namespace

std::vector<StepSighting> sightings_in(const TurnLog& log, const Protocol& protocol, Time since) {
  using enum StepSighting::View;
  std::vector<StepSighting> sightings;
  std::set<std::string> seen;
  std::map<Vertex, std::string> last_shapes;
  std::map<std::pair<Vertex, std::string>, std::string> last_answers;
  for (std::size_t place = 0; place < log.turns.size(); ++place) {
    const LoggedTurn& step = log.turns[place];
    const std::string prompt = shape_of_prompt(step, protocol);
    const std::string answer = shape_of_answer(step, protocol);
    const std::string shape = prompt + answer;
    const std::string last_shape = std::exchange(last_shapes[step.vertex], shape);
    const std::string last_answer = std::exchange(last_answers[{step.vertex, prompt}], answer);
    if (step.now.count() <= since) continue;
    StepSighting sighting{.vertex = step.vertex, .time = step.now.count(), .place = place};
    if (!step.received.empty()) sighting.sender = step.received[0].peer;
    if (step.effects.sent.size() == 1) sighting.receiver = step.effects.sent[0].peer;
    const auto add = [&](StepSighting::View view, const std::string& earlier) {
      sighting.shape = earlier + shape;
      sighting.view = view;
      if (seen.insert(sighting.shape).second) sightings.push_back(sighting);
    };
    add(alone, "");
    add(pair, last_shape + ' ');
    if (!last_answer.empty() && last_answer != answer) add(change_of_mind, last_answer + '/');
  }
  return sightings;
}

double RareSteps::Shape::weight() const {
  const auto cost = static_cast<double>(1 + std::ranges::min_element(leads, {}, &Lead::cost)->cost);
  return 1 / (attention * attention * cost * cost);
}

void RareSteps::note(const Trial& trial, const std::vector<StepSighting>& sightings) {
  constexpr std::size_t most_shapes = 2000;
  constexpr std::size_t most_leads = 4;
  const auto shared = std::make_shared<const Trial>(trial);
  for (const StepSighting& step : sightings) {
    std::map<std::string, Shape>& shapes = shapes_.at(static_cast<std::size_t>(step.view));
    if (shapes.size() >= most_shapes && !shapes.contains(step.shape)) continue;
    Shape& shape = shapes[step.shape];
    shape.attention += 1 / shape.attention;
    const auto faults = static_cast<std::size_t>(std::ranges::count_if(
        trial.faults, [&](const Fault& it) { return when_of(it).period.start <= step.time; }));
    shape.leads.push_back({shared, step, step.place + cost_of_a_fault * faults});
    if (shape.leads.size() > most_leads) {
      shape.leads.erase(std::ranges::max_element(shape.leads, {}, &Lead::cost));
    }
  }
}

std::optional<RareSteps::Lead> RareSteps::pick(Random& random) {
  // The last view is as likely as the two others.
  auto& shapes = shapes_.at(std::min<std::size_t>(random.below(4), 2));
  double total = 0;
  for (const auto& [name, shape] : shapes) total += shape.weight();
  double left = total * random.uniform();
  for (auto& [name, shape] : shapes) {
    left -= shape.weight();
    if (left > 0) continue;
    ++shape.attention;
    Lead& lead = *std::ranges::min_element(shape.leads, {}, &Lead::cost);
    lead.cost += cost_of_a_use;
    return lead;
  }
  return std::nullopt;
}

}  // namespace locus
