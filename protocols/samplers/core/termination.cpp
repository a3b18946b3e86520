#include "locus/protocols/samplers/core/termination.hpp"

#include <algorithm>

namespace locus {
namespace {

// A wave has one more bit, which is set towards the parent. Up and down carry a depth while the
// tree is being built, and after that one bit.
constexpr std::uint64_t wave = 1;
constexpr std::uint64_t up = 2;
constexpr std::uint64_t down = 3;

}  // namespace

std::vector<RootedComponent> rooted_components(const Graph& graph) {
  constexpr std::uint32_t unseen = ~0U;
  std::vector<std::uint32_t> depth(graph.vertex_count(), unseen);
  std::vector<RootedComponent> components;
  for (Vertex root = 0; root < graph.vertex_count(); ++root) {
    if (depth[root] != unseen) continue;
    depth[root] = 0;
    std::vector<Vertex> reached{root};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const Vertex other : graph.neighbours(reached[next])) {
        if (depth[other] != unseen) continue;
        depth[other] = depth[reached[next]] + 1;
        reached.push_back(other);
      }
    }
    const std::uint32_t height = depth[reached.back()];
    components.push_back({std::move(reached), height});
  }
  return components;
}

RootedModel::RootedModel(std::shared_ptr<const LocalModel> local_model)
    : model(std::move(local_model)), is_root(model->size()) {
  for (const RootedComponent& component : rooted_components(model->graph())) {
    is_root[component.vertices.front()] = true;
  }
}

TerminationDetector::TerminationDetector(const Local& local, bool is_root,
                                         std::uint64_t attempt_rounds)
    : bound_(local.max_vertices()),
      patience_(attempt_rounds + 3 * std::uint64_t{bound_} + 2),
      is_root_(is_root) {}

void TerminationDetector::report(bool finished) {
  has_reported_ = true;
  finished_ = finished_ && finished;
}

TerminationDetector::Call TerminationDetector::step(std::span<const Message> inbox,
                                                    std::span<Message> outbox) {
  for (Port port = 0; port < inbox.size(); ++port) {
    if (inbox[port]) hear(port, inbox[port]);
  }
  if (!depth_ && (is_root_ || parent_)) spread_wave(outbox);
  // Two rounds after its wave, a vertex has heard from all its children.
  if (!has_tree_ && depth_ && waited_ == *depth_ + 2) report(false);

  if (has_reported_ && !has_passed_up_ && children_heard_ >= children_.size()) {
    has_passed_up_ = true;
    if (is_root_) has_verdict_ = true;
    if (parent_) outbox[*parent_] = news(up);
  }
  if (has_verdict_ && !resumes_at_) {
    for (const Port child : children_) outbox[child] = news(down);
    if (finished_) return Call::stop;
    resumes_at_ = waited_ + height_ - std::min(height_, *depth_);
  }
  // Only garbled news can leave something to send in the round of a `go`.
  const auto is_sent = [](const Message& message) { return static_cast<bool>(message); };
  if (resumes_at_ && waited_ >= *resumes_at_ && std::ranges::none_of(outbox, is_sent)) {
    return resume();
  }
  return ++waited_ > patience_ ? Call::stop : Call::wait;
}

std::uint64_t TerminationDetector::idle_steps() const {
  std::uint64_t next = std::min(patience_, resumes_at_.value_or(patience_));
  if (!has_tree_ && depth_ && waited_ <= *depth_ + 2) next = std::min(next, *depth_ + 2);
  return next - std::min(next, waited_);
}

void TerminationDetector::hear(Port port, const Message& message) {
  MessageReader reader(message);
  const std::uint64_t tag = reader.get(tag_bits);
  if (tag == wave && !has_tree_) {
    if (!depth_ && !parent_ && !is_root_) parent_ = port;
    if (reader.get_flag() && depth_) children_.push_back(port);
    return;
  }
  const bool is_verdict = tag == down && port == parent_ && depth_;
  if (tag != up && !is_verdict) return;
  if (has_tree_) {
    finished_ = reader.get_flag() && finished_;
  } else {
    height_ = std::max(height_, reader.get_below(bound_));
  }
  has_verdict_ = has_verdict_ || is_verdict;
  children_heard_ += tag == up ? 1 : 0;
}

void TerminationDetector::spread_wave(std::span<Message> outbox) {
  depth_ = height_ = waited_;
  for (Port port = 0; port < outbox.size(); ++port) {
    outbox[port].put(wave, tag_bits).put_flag(port == parent_);
  }
}

Message TerminationDetector::news(std::uint64_t tag) const {
  Message message;
  message.put(tag, tag_bits);
  return has_tree_ ? message.put_flag(finished_) : message.put_below(height_, bound_);
}

TerminationDetector::Call TerminationDetector::resume() {
  has_tree_ = finished_ = true;
  has_reported_ = has_passed_up_ = has_verdict_ = false;
  waited_ = children_heard_ = 0;
  resumes_at_.reset();
  return Call::go;
}

std::string TerminationDetector::describe(MessageReader& reader) {
  const std::uint64_t tag = reader.get(tag_bits);
  if (tag == wave) return reader.get_flag() ? "you are my parent" : "wave";
  if (reader.bits_left() != 1) return "height " + std::to_string(reader.get(32));
  if (tag == up)
    return reader.get_flag() ? "my subtree has finished" : "my subtree has not finished";
  return reader.get_flag() ? "stop" : "try again";
}

}  // namespace locus
