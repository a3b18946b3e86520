#include "locus/harness/checking/hunt/shrink.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "locus/actors/core/trace.hpp"
#include "locus/models/graph/numberings.hpp"

namespace locus {
namespace {

/// Notes a cut for each packet that is lost at random.
class LossLog final : public TraceSink {
 public:
  static constexpr std::size_t most_cuts = 4096;

  void record(const TraceEvent& event) override {
    if (event.kind != TraceEvent::Kind::packet || event.fate != TraceEvent::Fate::lost) return;
    if (cuts.size() < most_cuts) {
      // The arrival may depend on a queue, but the packet is surely on its way by then.
      cuts.emplace_back(faults::Cut::brief(event.vertex, event.peer, event.arrival.count()));
    }
  }

  std::vector<Fault> cuts;
};

void set_link_option(LinkProfile& link, std::string_view name, double value) {
  std::ranges::find(link_options(), name, &LinkOption::name)->field.set(link, value);
}

bool forgets(const Fault& fault) {
  const auto* crash = std::get_if<faults::Crash>(&fault);
  return crash != nullptr && crash->amnesia;
}

class Shrinker {
 public:
  Shrinker(const TrialRunner& runner, FailedTrial& failure, Monitor& monitor)
      : runner_(runner), failure_(failure), monitor_(monitor) {}

  void run() {
    do {
      progressed_ = false;
      drop_link_options();
      drop_some(&Trial::faults);
      // A hunt's changes come in pairs, of going and coming back.
      drop_some(&Trial::changes, 2);
      drop_some(&Trial::traitors);
      drop_some(&Trial::lies);
      drop_some(&Trial::holds);
      pin_down_losses();
      if (!progressed_) soften();
    } while (progressed_);
  }

 private:
  const Trial& trial() const { return failure_.trial; }
  bool may_vary(std::string_view link_option) const {
    return runner_.freedom().common_link_options.contains(link_option);
  }

  /// Keeps the change if the protocol still fails as it did.
  bool attempt(const std::function<void(Trial&)>& change) {
    monitor_.progress("shrinking", static_cast<double>(++attempts_), 0);
    Trial candidate = trial();
    change(candidate);
    std::erase_if(candidate.lies, [&](const ChosenLie& lie) {
      return std::ranges::count(candidate.traitors, lie.from) == 0;
    });
    if (!runner_.is_possible(candidate)) return false;
    // A failure that comes much later is no simpler.
    const bool is_violation = failure_.outcome.status == RunStatus::violated;
    const Time end = failure_.outcome.length.count() * 3 / 2 + 10 * candidate.link.delay.count();
    Outcome outcome = runner_.run(candidate, is_violation ? end : never);
    if (outcome.kind != failure_.outcome.kind) return false;
    failure_ = {std::move(candidate), std::move(outcome)};
    return progressed_ = true;
  }

  void drop_link_options() {
    const LinkProfile& given = runner_.request().execution.network.link;
    if (trial().link.delay != given.delay) {
      attempt([&](Trial& candidate) { candidate.link.delay = given.delay; });
    }
    for (const std::vector<std::string>& group : droppable_link_options()) {
      LinkProfile without = trial().link;
      for (const std::string& name : group) set_link_option(without, name, 0);
      if (without == trial().link || !may_vary(group[0])) continue;
      attempt([&](Trial& candidate) { candidate.link = without; });
    }
  }

  /// Delta debugging: leaves out all, then halves, quarters, and so on.
  template <class Item>
  void drop_some(std::vector<Item> Trial::* items, std::size_t unit = 1) {
    for (std::size_t units = (trial().*items).size() / unit; units > 0; units /= 2) {
      const std::size_t chunk = units * unit;
      for (std::size_t first = 0; first < (trial().*items).size();) {
        const bool dropped = attempt([&](Trial& candidate) {
          std::vector<Item>& all = candidate.*items;
          all.erase(all.begin() + first, all.begin() + std::min(first + chunk, all.size()));
        });
        if (!dropped) first += chunk;
      }
    }
  }

  /// Trades a rate of loss for the very losses, which can then be left out one by one.
  void pin_down_losses() {
    if (trial().link.loss == 0 || !may_vary("loss")) return;
    LossLog log;
    runner_.run(trial(), never, nullptr, &log);
    attempt([&](Trial& candidate) {
      candidate.link.loss = candidate.link.burst = 0;
      candidate.faults.insert(candidate.faults.end(), log.cuts.begin(), log.cuts.end());
    });
  }

  void soften() {
    for (const char* name : {"loss", "duplicate", "corrupt"}) {
      const LinkOption& option = *std::ranges::find(link_options(), name, &LinkOption::name);
      const double share = option.field.get(trial().link);
      if (share < 0.002 || !may_vary(name)) continue;
      attempt([&](Trial& candidate) { option.field.set(candidate.link, share / 2); });
    }
    for (std::size_t i = 0; i < trial().faults.size(); ++i) {
      for (const Fault& simpler : simpler_faults(trial().faults[i])) {
        // A plain crash is another kind of fault, which may not have been asked for.
        if (forgets(simpler) != forgets(trial().faults[i]) && !runner_.search().allows("crash"))
          continue;
        if (attempt([&](Trial& candidate) { candidate.faults[i] = simpler; })) break;
      }
    }
    for (std::size_t i = 0; i + 1 < trial().changes.size(); i += 2) soften_absence(i);
    shorten_longest_holds();
    for (std::size_t v = 0; v < trial().inputs.size(); ++v) {
      const std::string& first = runner_.search().each_input[0];
      if (trial().inputs[v] != first)
        attempt([&](Trial& candidate) { candidate.inputs[v] = first; });
    }
    if (!trial().ports.empty()) restore_ports(0, runner_.graph().vertex_count());
  }

  /// Gives as many of these vertices as it can their usual ports back.
  void restore_ports(Vertex first, Vertex last) {
    Numbering ports = trial().ports;
    for (Vertex v = first; v < last; ++v) std::ranges::sort(ports_at(runner_.graph(), v, ports));
    if (ports == trial().ports || attempt([&](Trial& candidate) { candidate.ports = ports; }))
      return;
    if (last - first == 1) return;
    restore_ports(first, std::midpoint(first, last));
    restore_ports(std::midpoint(first, last), last);
  }

  /// A long wait would squeeze all else into a corner of the run's picture.
  void shorten_longest_holds() {
    if (trial().holds.empty()) return;
    const Time longest = std::ranges::max(trial().holds, {}, &Cue::hold).hold;
    if (longest <= 2 * trial().link.delay.count()) return;
    attempt([&](Trial& candidate) {
      for (Cue& it : candidate.holds) it.hold /= it.hold == longest ? 2 : 1;
    });
  }

  void soften_absence(std::size_t going) {
    const When absence{{trial().changes[going].at, trial().changes[going + 1].at},
                       runner_.in_rounds()};
    for (const When& simpler : simpler_periods(absence)) {
      const bool holds = attempt([&](Trial& candidate) {
        candidate.changes[going].at = simpler.period.start;
        candidate.changes[going + 1].at = simpler.period.end;
      });
      if (holds) return;
    }
  }

  const TrialRunner& runner_;
  FailedTrial& failure_;
  Monitor& monitor_;
  std::uint64_t attempts_ = 0;
  bool progressed_ = false;
};

}  // namespace

void shrink(const TrialRunner& runner, FailedTrial& failure, Monitor& monitor) {
  Shrinker(runner, failure, monitor).run();
}

}  // namespace locus
