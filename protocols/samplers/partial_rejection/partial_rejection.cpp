#include <fmt/core.h>

#include "locus/protocols/interface/machine.hpp"
#include "locus/protocols/samplers/core/descriptor.hpp"
#include "locus/protocols/samplers/core/termination.hpp"
#include "locus/protocols/samplers/rules/exclusion.hpp"
#include "locus/protocols/samplers/rules/heat_bath.hpp"

namespace locus {
namespace {

/// An occupied vertex with an occupied neighbour is bad. Bad vertices and all their neighbours draw
/// again. Once nobody is bad nothing changes, so running on until the verdict does no harm.
class PartialRejection {
 public:
  PartialRejection(const Local& local, const LocalModel& model)
      : site_(model.site(local.index())), value_(first_value(site_, {}, local.stream())) {}

  void begin(Round& round, std::uint32_t length) {
    left_ = length;
    send(round, false, value_ == 1);
  }

  std::optional<bool> step(Round& round) {
    const bool flagged = any_rival_says_yes(round);
    if (!sent_badness_) {
      is_bad_ = value_ == 1 && flagged;
      send(round, true, is_bad_);
      return std::nullopt;
    }
    if (is_bad_ || flagged) {
      round.mark(Mark::winner);
      value_ = propose(site_.prior(), Coin({round.stream(), redraws_++, draw::choice}));
    }
    if (--left_ == 0) return !is_bad_;
    send(round, false, value_ == 1);
    return std::nullopt;
  }

  Value value() const { return value_; }
  std::string describe() const { return fmt::format("value {}{}", value_, is_bad_ ? ", bad" : ""); }
  static std::string describe_message(MessageReader& reader) {
    if (reader.get_flag()) return reader.get_flag() ? "bad" : "not bad";
    return reader.get_flag() ? "value 1" : "value 0";
  }

 private:
  void send(Round& round, bool badness, bool flag) {
    sent_badness_ = badness;
    round.broadcast(
        Message().put(0, TerminationDetector::tag_bits).put_flag(badness).put_flag(flag));
  }

  /// A neighbour that shares no factor, as a pinned one, is no rival.
  bool any_rival_says_yes(const Round& round) const {
    for (const Term& term : site_.terms()) {
      for (std::uint32_t position = 0; position < site_.table(term).arity(); ++position) {
        if (position == term.position) continue;
        const Message& message = round.inbox()[site_.port(term, position)];
        if (message.peek(TerminationDetector::tag_bits + 1, 1) != 0) return true;
      }
    }
    return false;
  }

  Site site_;
  Value value_;
  std::uint32_t left_ = 0;
  std::uint32_t redraws_ = 0;
  bool sent_badness_ = false;
  bool is_bad_ = false;
};

bool allows_at_most_one(const Table& table) {
  if (table.kind() == Table::Kind::count) return table.fewest_ones() == 0 && table.most_ones() == 1;
  return is_exclusion(table);
}

/// Every variable is binary and may be 0, and every factor allows at most one 1.
bool is_hardcore(const Model& model) {
  for (Variable v = 0; v < model.variable_count(); ++v) {
    if (model.domain(v) != 2) return false;
    if (!model.factors_of(v).empty() && !model.unary(v).allows(0)) return false;
  }
  return std::ranges::all_of(model.tables(), allows_at_most_one);
}

class PartialRejectionDescriptor final : public SamplerDescriptor {
 public:
  PartialRejectionDescriptor()
      : SamplerDescriptor({.name = "partial-rejection", .summary = "exact, for hardcore models"}) {}

  PreparedSampler prepare(ModelAnalysis& analysis, const SamplerRequest& request) const override {
    if (!is_hardcore(analysis.model()))
      throw Refusal("it takes only hardcore models and matchings");
    PreparedSampler prepared{.guarantee = {Guarantee::Kind::exact, 0, "partial rejection sampling"},
                             .vertex_form = make_protocol<RepeatUntilFinished<PartialRejection>>(
                                 name(), RootedModel(analysis.local_model()))};
    if (request.pilot) prepared.pilot = analysis.pilot(*prepared.vertex_form, *request.pilot);
    return prepared;
  }
};

}  // namespace

SamplerHandle partial_rejection_sampler() {
  return std::make_shared<PartialRejectionDescriptor>();
}

}  // namespace locus
