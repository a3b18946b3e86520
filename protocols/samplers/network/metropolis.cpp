#include <fmt/core.h>

#include "locus/protocols/interface/machine.hpp"
#include "locus/protocols/samplers/network/protocols.hpp"
#include "locus/protocols/samplers/rules/filter.hpp"
#include "locus/protocols/samplers/rules/heat_bath.hpp"

namespace locus {
namespace {

/// LocalMetropolis, lazy or not. A message has the value, the proposal, the active bit if lazy, and
/// a coin for each soft factor that the sender comes first in and shares with the receiver. Every
/// member of a scope then makes the same check.
class Metropolis {
 public:
  Metropolis(const Local& local, const Chain& chain)
      : chain_(&chain), site_(chain.model->site(local.index())) {
    move_.value = first_value(site_, *chain.start, local.stream());
  }

  void step(Round& round) {
    if (round.number() > 0 && move_.active && passes_checks(round)) {
      round.mark(Mark::accepted);
      move_.value = move_.proposal;
    }
    if (round.number() >= chain_->iterations) {
      move_.active = false;
      return round.halt();
    }
    draw_move(round);
    send(round);
  }

  Value output() const { return move_.value; }
  std::string describe() const { return words(move_); }
  static std::string describe_message(const Message& message, const Chain& chain) {
    MessageReader reader(message);
    std::string text = words({static_cast<Value>(reader.get(chain.model->value_bits())),
                              static_cast<Value>(reader.get(chain.model->value_bits())),
                              !is_lazy(chain) || reader.get_flag()});
    if (reader.bits_left() > 0) text += fmt::format(", coin {:.4f}", read_coin(reader));
    return text;
  }

 private:
  struct Heard {
    MessageReader coins;
    Move move;
  };

  static bool is_lazy(const Chain& chain) { return chain.kind == ChainKind::lazy_metropolis; }
  static double read_coin(MessageReader& reader) {
    return to_unit(reader.get(coin_bits) << (64 - coin_bits));
  }
  static std::string words(const Move& move) {
    return move.active ? fmt::format("value {}, proposes {}", move.value, move.proposal)
                       : fmt::format("value {}", move.value);
  }

  bool flips(const Term& term) const {
    return term.position == 0 || chain_->flaw == Flaw::separate_coins;
  }

  double probability(const Term& term, std::span<const Move> members) const {
    if (chain_->flaw != Flaw::no_third_filter) return pass_probability(site_.table(term), members);
    const Move& other = members[1 - term.position];
    return pair_weight(site_, term, move_.proposal, other.proposal) *
           pair_weight(site_, term, move_.proposal, other.value);
  }

  void draw_move(Round& round) {
    move_.active = !is_lazy(*chain_) || round.stream().word(round.number(), draw::activity) <
                                            activity_threshold(chain_->activity);
    move_.proposal = move_.value;
    if (!move_.active) return;
    move_.proposal = propose(site_.prior(), Coin({round.stream(), round.number(), draw::choice}));
    round.mark(Mark::proposal, move_.proposal);
  }

  void send(Round& round) {
    Message message;
    site_.write_value(message, move_.value);
    site_.write_value(message, move_.proposal);
    if (is_lazy(*chain_)) message.put_flag(move_.active);
    round.broadcast(message);

    coins_.clear();
    for (std::uint32_t rank = 0; rank < site_.terms().size(); ++rank) {
      const Term& term = site_.terms()[rank];
      const Table& table = site_.table(term);
      if (!flips(term) || !needs_coin(table)) continue;
      const std::uint64_t bits = Coin(check_address(round.stream(), round.number(), rank)).bits();
      coins_.push_back(to_unit(bits));
      if (chain_->flaw == Flaw::separate_coins) continue;
      for (std::uint32_t position = 1; position < table.arity(); ++position) {
        round.outbox()[site_.port(term, position)].put(bits >> (64 - coin_bits), coin_bits);
      }
    }
  }

  bool passes_checks(Round& round) const {
    thread_local std::vector<Heard> heard;
    thread_local std::vector<Move> members;
    heard.clear();
    for (Port port = 0; port < round.degree(); ++port) {
      MessageReader reader(round.inbox()[port]);
      const Move move{site_.read_value(reader, port), site_.read_value(reader, port),
                      !is_lazy(*chain_) || reader.get_flag()};
      heard.push_back({reader, move});
    }

    bool passed = true;
    auto own_coin = coins_.begin();
    for (const Term& term : site_.terms()) {
      const Table& table = site_.table(term);
      bool is_complete = true;
      members.assign(table.arity(), move_);
      for (std::uint32_t position = 0; position < table.arity(); ++position) {
        if (position == term.position) continue;
        members[position] = heard[site_.port(term, position)].move;
        is_complete = is_complete && round.inbox()[site_.port(term, position)];
      }
      const Port peer = site_.port(term, term.position == 0 ? 1 : 0);
      double coin = 0;
      if (needs_coin(table)) coin = flips(term) ? *own_coin++ : read_coin(heard[peer].coins);
      if (is_complete && coin < probability(term, members)) continue;
      round.mark(Mark::failed_check, peer);
      passed = false;
    }
    return passed;
  }

  const Chain* chain_;
  Site site_;
  Move move_{.active = false};
  /// Those that this vertex flipped in the present iteration.
  std::vector<double> coins_;
};

}  // namespace

std::shared_ptr<const Protocol> metropolis_protocol(const Chain& chain) {
  return make_protocol<Metropolis>(name_of(chain.kind), chain);
}

}  // namespace locus
