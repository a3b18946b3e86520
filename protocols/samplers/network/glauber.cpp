#include "locus/protocols/interface/machine.hpp"
#include "locus/protocols/samplers/network/protocols.hpp"
#include "locus/protocols/samplers/network/schedulers.hpp"
#include "locus/protocols/samplers/rules/heat_bath.hpp"

namespace locus {
namespace {

/// A vertex that redraws its value from the conditional whenever its scheduler says so.
template <class Scheduler>
class Glauber {
 public:
  Glauber(const Local& local, const Chain& chain)
      : site_(chain.model->site(local.index())),
        scheduler_(local, chain),
        value_(first_value(site_, *chain.start, local.stream())),
        heard_(local.degree()) {}

  void step(Round& round) {
    for (Port port = 0; port < round.degree(); ++port) {
      if (!round.inbox()[port]) continue;
      MessageReader reader(round.inbox()[port]);
      scheduler_.hear(reader);
      heard_[port] = site_.read_value(reader, port);
    }
    const std::optional<std::uint32_t> iteration = scheduler_.turn(round);
    if (iteration) update(round, *iteration);
    if (Message message = scheduler_.say(round, iteration.has_value())) {
      site_.write_value(message, value_);
      round.broadcast(message);
    }
    if (scheduler_.is_done(round)) round.halt();
  }

  Value output() const { return value_; }
  std::string describe() const { return fmt::format("value {}", value_); }
  static std::string describe_message(const Message& message, const Chain& chain) {
    MessageReader reader(message);
    const std::string schedule = Scheduler::describe(reader, chain);
    return fmt::format("{}value {}", schedule, reader.get(chain.model->value_bits()));
  }

 private:
  void update(Round& round, std::uint32_t iteration) {
    round.mark(Mark::winner);
    const Value drawn = redraw(site_, heard_, Coin({round.stream(), iteration, draw::choice}));
    if (drawn == no_value) {
      round.mark(Mark::undefined_conditional);
    } else if (drawn != value_) {
      round.mark(Mark::accepted);
      value_ = drawn;
    }
  }

  Site site_;
  Scheduler scheduler_;
  Value value_;
  std::vector<Value> heard_;
};

}  // namespace

std::shared_ptr<const Protocol> glauber_protocol(const Chain& chain) {
  const std::string name = name_of(chain.kind);
  switch (chain.kind) {
    case ChainKind::chromatic:
      return make_protocol<Glauber<ChromaticScheduler>>(name, chain);
    case ChainKind::glauber:
      return make_protocol<Glauber<SequentialScheduler>>(name, chain);
    case ChainKind::hogwild:
      return make_protocol<Glauber<EveryoneScheduler>>(name, chain);
    default:
      return make_protocol<Glauber<LubyScheduler>>(name, chain);
  }
}

}  // namespace locus
