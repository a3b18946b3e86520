#include "locus/harness/maelstrom/lives.hpp"

#include <algorithm>

#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"

namespace locus::maelstrom {

Lives::Lives(const Plan& plan, Body greeting, Nodes& nodes, Post& post)
    : plan_(plan),
      greeting_(std::move(greeting)),
      nodes_(nodes),
      post_(post),
      lives_(plan.node_count()) {
  const auto add = [&](Vertex v, Periods Life::* periods, Period period) {
    (lives_[v].*periods).add(period);
    turns_.insert({{period.start, v}, {period.end, v}});
  };
  const ForEachKind follow{
      [&](const faults::Crash& crash) {
        add(crash.vertex, crash.amnesia ? &Life::dead : &Life::frozen, crash.when.period);
        add(crash.vertex, &Life::deaf, crash.when.period);
      },
      [&](const faults::Stop& stop) {
        add(stop.vertex, &Life::dead, {stop.when.period.start, never});
      },
      // Routes sees to these.
      [](const OneOf<faults::Cut, faults::Partition, faults::Slow> auto&) {},
      // A plan has none of these.
      [](const OneOf<faults::Byzantine, faults::Lie, faults::Corrupt, faults::Skew> auto&) {}};
  for (const BasicFault& part : parts_of(plan.network.faults, *plan.links))
    std::visit(follow, part);
  for (const Pause& pause : plan.pauses) add(pause.vertex, &Life::frozen, pause.period);
}

void Lives::start_all(const Monitor& monitor) {
  for (Vertex v = 0; v < lives_.size(); ++v) start(v);
  while (is_anyone_starting()) {
    monitor.check();
    constexpr Time slice = 20'000'000;
    for (const Post::Reply& reply : post_.advance(post_.now() + slice)) take(reply);
    check_deadlines(monitor);
  }
}

Time Lives::advance(const Monitor& monitor) {
  // One by one, so that however late we are, no kill is skipped.
  for (; !turns_.empty() && turns_.begin()->first <= post_.now(); turns_.erase(turns_.begin())) {
    follow_faults(turns_.begin()->second, turns_.begin()->first);
  }
  check_deadlines(monitor);
  return turns_.empty() ? never : turns_.begin()->first;
}

void Lives::start(Vertex node) {
  nodes_.start(node);
  post_.withhold(node);
  ask(node, Stage::initialising,
      {{"type", "init"}, {"node_id", plan_.names[node]}, {"node_ids", plan_.names}});
}

void Lives::ask(Vertex node, Stage stage, Body request) {
  lives_[node].stage = stage;
  lives_[node].deadline = post_.now() + plan_.init_timeout.count();
  request["msg_id"] = static_cast<int>(stage);
  post_.ask(plan_.clients + node, request);
}

void Lives::follow_faults(Vertex node, Time moment) {
  Life& life = lives_[node];
  life.is_deaf = life.deaf.contains(moment);
  if (life.dead.contains(moment)) {
    nodes_.kill(node);
    post_.release(node);
    life.stage = Stage::dead;
    life.is_frozen = false;
    return;
  }
  if (life.stage == Stage::dead) start(node);
  if (life.is_frozen == life.frozen.contains(moment)) return;
  life.is_frozen = !life.is_frozen;
  nodes_.process(node)->freeze(life.is_frozen);
  life.deadline = post_.now() + plan_.init_timeout.count();
}

void Lives::check_deadlines(const Monitor& monitor) {
  for (Vertex v = 0; v < lives_.size(); ++v) {
    if (!lives_[v].is_starting() || post_.now() < lives_[v].deadline) continue;
    throw NodeFailure(plan_, v,
                      lives_[v].stage == Stage::initialising
                          ? nodes_.explain_silence(v, monitor)
                          : fmt::format("sent no topology_ok within {} (--init-timeout); a node "
                                        "must answer topology, and flush its output",
                                        format_duration(plan_.init_timeout)));
  }
}

bool Lives::take(const Post::Reply& reply) {
  if (reply.client < plan_.clients) return false;
  const Vertex node = plan_.node_of(reply.client);
  Life& life = lives_[node];
  if (life.stage != Stage::initialising && life.stage != Stage::greeting) return false;
  const bool is_init = life.stage == Stage::initialising;
  const int id = static_cast<int>(life.stage);
  const std::string wanted = (is_init ? "init" : greeting_["type"].get<std::string>()) + "_ok";
  const Body& type = member(reply.body, "type");
  const bool is_answer = member(reply.body, "in_reply_to") == id;
  if (is_answer != (type == wanted)) {
    throw NodeFailure(
        plan_, node,
        fmt::format(R"(must answer with "type":"{}" and "in_reply_to":{}, but sent {})", wanted, id,
                    printable(shortened(reply.body.dump()))));
  }
  if (!is_answer) return false;
  try {
    if (!is_init) reject_strange_members(plan_.workload.name, reply.body);
  } catch (const CheckFailure& flaw) {
    throw NodeFailure(plan_, node, fmt::format("answered topology, but {}", flaw.what()));
  }
  if (is_init && !greeting_.is_null()) {
    ask(node, Stage::greeting, greeting_);
  } else {
    life.stage = Stage::ready;
    post_.release(node);
  }
  return true;
}

bool Lives::is_open(Vertex node) const {
  return lives_[node].stage == Stage::ready && !lives_[node].is_deaf;
}

bool Lives::is_anyone_starting() const {
  return std::ranges::any_of(lives_, &Life::is_starting);
}

}  // namespace locus::maelstrom
