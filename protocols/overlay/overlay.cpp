#include "locus/protocols/overlay/overlay.hpp"

#include <algorithm>

#include "locus/models/base/text.hpp"
#include "locus/protocols/overlay/routes.hpp"

namespace locus {
namespace {

struct Layout {
  Graph logical;
  std::vector<Vertex> hosts;
  Routes routes;
  std::optional<std::uint32_t> last_round;
};

/// In even steps hosts step their guests and send the first hop; in odd steps relays send the
/// second. A bundle lists its routes' messages, with one bit for a message that repeats its
/// sender's last. So what a broadcast costs does not depend on what it says.
class OverlayProgram final : public Program {
 public:
  OverlayProgram(const Layout& layout, const Protocol& inner, const RunSetup& setup)
      : layout_(layout),
        logical_(layout.logical),
        routes_(layout.routes),
        network_(*setup.problem->graph),
        problem_{.graph = &logical_,
                 .ids = setup.problem->ids,
                 .params = setup.problem->params,
                 .iterations = setup.problem->iterations,
                 .shares = setup.problem->shares,
                 .tells_neighbour_ids = setup.problem->tells_neighbour_ids},
        setup_{.problem = &problem_,
               .seed = setup.seed,
               .sample = setup.sample,
               .first = routes_.first_guest[setup.first],
               .last = routes_.first_guest[setup.last],
               .monitor = setup.monitor},
        inner_(inner.instantiate(setup_)),
        inboxes_(logical_.arc_count()),
        outboxes_(logical_.arc_count()),
        in_transit_(logical_.arc_count()),
        closed_(logical_.arc_count()),
        halted_in_(logical_.vertex_count(), not_yet),
        wake_rounds_(logical_.vertex_count()) {}

  void step(std::span<Round> rounds) override {
    for (Round& round : rounds) {
      const unsigned hop = round.number() % 2;
      if (round.number() > 0) unpack(round, 1 - hop);
      if (hop == 0) step_guests(round);
      if (layout_.last_round && round.number() / 2 >= *layout_.last_round) {
        round.halt();
        continue;
      }
      pack(round, hop);
      is_done(round.index()) ? round.halt() : sleep_with_guests(round);
    }
  }

  Output output(Vertex host) override {
    std::vector<Output> outputs;
    collect(host, outputs);
    if (outputs.size() == 1) return outputs[0];
    std::vector<std::string> texts;
    texts.reserve(outputs.size());
    for (const Output& answer : outputs) texts.push_back(to_json_text(answer));
    return '[' + join(texts, ",") + ']';
  }

  void collect(Vertex host, std::vector<Output>& row) override {
    for (Vertex v = first_guest(host); v < first_guest(host + 1); ++v) inner_->collect(v, row);
  }

  std::string describe(Vertex host) override {
    std::vector<std::string> states;
    for (Vertex v = first_guest(host); v < first_guest(host + 1); ++v) {
      states.push_back(inner_->describe(v));
    }
    return join(states, "; ");
  }

 private:
  static constexpr std::uint32_t not_yet = ~0U;

  Vertex first_guest(Vertex host) const { return routes_.first_guest[host]; }
  Message& inbox_for(Arc route) { return inboxes_[logical_.reverse(route)]; }
  /// Whether the route's first hop says when its sender halts.
  bool announces_end(Arc route, unsigned hop) const {
    return hop == 0 && routes_.relayed[route] && !layout_.last_round;
  }

  void step_guests(Round& round) {
    const Vertex host = round.index();
    const std::uint32_t number = round.number() / 2;
    for (Vertex v = first_guest(host); v < first_guest(host + 1); ++v) {
      if (halted_in_[v] != not_yet) continue;
      const Arc first = logical_.first_arc(v);
      Round guest({setup_.seed, setup_.sample, v}, number,
                  {inboxes_.data() + first, logical_.degree(v)}, outboxes_.data() + first,
                  round.marks());
      if (number < wake_rounds_[v] && std::ranges::none_of(guest.inbox(), &Message::operator bool))
        continue;
      // As in a run without relays, it has extras if faults may take it down.
      TurnExtras extras;
      if (round.extras() != nullptr) guest.attach(extras);
      try {
        inner_->step({&guest, 1});
      } catch (const ProtocolFailure& failure) {
        throw ProtocolFailure(host, failure.what());
      }
      if (guest.halted()) halted_in_[v] = number;
      wake_rounds_[v] = guest.wake_round();
    }
    const Arc first = logical_.first_arc(first_guest(host));
    const Arc last = logical_.first_arc(first_guest(host + 1));
    for (Arc route = first; route < last; ++route) inboxes_[route] = Message();
    for (Arc route = first; route < last; ++route) {
      if (layout_.hosts[logical_.head(route)] == host)
        inbox_for(route) = std::move(outboxes_[route]);
    }
  }

  /// Whatever it has to relay wakes it.
  void sleep_with_guests(Round& round) const {
    const Vertex first = first_guest(round.index());
    const Vertex last = first_guest(round.index() + 1);
    std::uint32_t wake = std::min(layout_.last_round.value_or(not_yet), Round::no_round / 2);
    for (Vertex v = first; v < last; ++v) {
      if (halted_in_[v] == not_yet) wake = std::min(wake, wake_rounds_[v]);
    }
    if (wake <= round.number() / 2 + 1) return;
    for (Arc arc = logical_.first_arc(first); arc < logical_.first_arc(last); ++arc) {
      if (inboxes_[arc]) return;
    }
    round.sleep_until(2 * wake);
  }

  void pack(Round& round, unsigned hop) {
    for (Port port = 0; port < round.degree(); ++port) {
      Message bundle;
      Message previous;
      Vertex sender = 0;
      bool has_news = false;
      for (const Arc route : routes_.over[hop][network_.first_arc(round.index()) + port]) {
        if (std::exchange(sender, logical_.tail(route)) != logical_.tail(route)) previous = {};
        Message message = std::move(hop == 0 ? outboxes_[route] : in_transit_[route]);
        has_news |= static_cast<bool>(message);
        bundle.put_flag(message == previous);
        if (message != previous) bundle.put_message(message);
        previous = std::move(message);
        if (!announces_end(route, hop)) continue;
        const bool ends = halted_in_[logical_.tail(route)] == round.number() / 2;
        bundle.put_flag(ends);
        has_news |= ends;
      }
      if (has_news) round.send(port, std::move(bundle));
    }
  }

  void unpack(const Round& round, unsigned hop) {
    for (Port port = 0; port < round.degree(); ++port) {
      if (!round.inbox()[port]) continue;
      MessageReader bundle(round.inbox()[port]);
      Message message;
      const Arc incoming = network_.reverse(network_.first_arc(round.index()) + port);
      Vertex sender = 0;
      for (const Arc route : routes_.over[hop][incoming]) {
        if (std::exchange(sender, logical_.tail(route)) != logical_.tail(route)) message = {};
        if (!bundle.get_flag()) message = bundle.get_message();
        (hop == 0 && routes_.relayed[route] ? in_transit_[route] : inbox_for(route)) = message;
        if (announces_end(route, hop) && bundle.get_flag()) closed_[route] = 1;
      }
    }
  }

  bool is_done(Vertex host) const {
    for (Vertex v = first_guest(host); v < first_guest(host + 1); ++v) {
      if (halted_in_[v] == not_yet) return false;
    }
    for (Arc arc = network_.first_arc(host); arc < network_.first_arc(host + 1); ++arc) {
      for (const Arc route : routes_.over[1][arc]) {
        if (closed_[route] == 0) return false;
      }
    }
    return true;
  }

  const Layout& layout_;
  const Graph& logical_;
  const Routes& routes_;
  const Graph& network_;
  Problem problem_;
  RunSetup setup_;
  std::unique_ptr<Program> inner_;
  // By logical arc. Each entry belongs to one host: the receiver's, the sender's or the relay.
  std::vector<Message> inboxes_;
  std::vector<Message> outboxes_;
  std::vector<Message> in_transit_;
  std::vector<std::uint8_t> closed_;
  std::vector<std::uint32_t> halted_in_;
  std::vector<std::uint32_t> wake_rounds_;
};

class Overlay final : public Protocol {
 public:
  Overlay(std::shared_ptr<const Protocol> inner, Layout layout)
      : inner_(std::move(inner)), layout_(std::move(layout)) {}

  std::string name() const override { return inner_->name(); }
  std::unique_ptr<Program> instantiate(const RunSetup& setup) const override {
    return std::make_unique<OverlayProgram>(layout_, *inner_, setup);
  }

 private:
  std::shared_ptr<const Protocol> inner_;
  Layout layout_;
};

}  // namespace

std::shared_ptr<const Protocol> overlay(std::shared_ptr<const Protocol> inner, const Graph& network,
                                        const Graph& logical, std::vector<Vertex> hosts,
                                        std::optional<std::uint32_t> last_round) {
  Routes routes(network, logical, hosts);
  return std::make_shared<Overlay>(
      std::move(inner), Layout{logical, std::move(hosts), std::move(routes), last_round});
}

}  // namespace locus
