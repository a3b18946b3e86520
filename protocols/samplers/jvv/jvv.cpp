#include "locus/protocols/samplers/jvv/jvv.hpp"

#include <fmt/core.h>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/protocols/interface/machine.hpp"
#include "locus/protocols/samplers/jvv/patch.hpp"

namespace locus {
namespace {

/// Time passes in phases of `reach` rounds. In the first, every vertex floods its record. In each
/// later one the leaders of one class move, and flood the values that they changed. A message is a
/// list of such news, each after the name of the vertex that it comes from.
class Jvv {
 public:
  Jvv(const Local& local, const std::shared_ptr<const LocalModel>& model, const JvvTuning& tuning)
      : tuning_(tuning),
        id_(local.index()),
        count_(model->size()),
        domain_(model->model().largest_domain()),
        rank_(tuning.decomposition.ranks[id_]),
        value_(tuning.origin[id_]) {
    if (tuning.decomposition.leaders[rank_] == id_) patch_.emplace(tuning.radius);
    hear(id_, SiteRecord::of(*model, id_, rank_, value_).write(count_));
  }

  void step(Round& round) {
    for (const Message& message : round.inbox()) {
      for (MessageReader reader(message); reader.bits_left() > 0;) {
        const auto source = static_cast<Variable>(reader.get_below(count_));
        hear(source, reader.get_message());
      }
    }
    const std::uint32_t reach = tuning_.decomposition.reach;
    if (round.number() / reach > phase_) {
      phase_ = round.number() / reach;
      heard_ = {};
      gossip_ = {};
      if (patch_ && phase_ == tuning_.decomposition.classes[rank_] + 1) move(round);
    }
    if (gossip_) round.broadcast(std::exchange(gossip_, {}));
    if (round.number() >= tuning_.rounds()) return round.halt();
    round.sleep_until((phase_ + 1) * reach);
  }

  Value output() const { return has_rejected_ ? max_domain : value_; }
  std::string describe() const {
    if (has_rejected_) return "rejects";
    return phase_ == 0 ? "learning the model nearby"
                       : fmt::format("cluster {}: value {}", rank_, value_);
  }
  static std::string describe_message(const Message& message,
                                      const std::shared_ptr<const LocalModel>& /*model*/,
                                      const JvvTuning& /*tuning*/) {
    return fmt::format("{} bits of news", message.bits());
  }

 private:
  void hear(Variable source, const Message& news) {
    if (!heard_.insert(source).second) return;
    gossip_.put_below(source, count_).put_message(news);
    if (phase_ == 0) {
      if (patch_) patch_->add(SiteRecord::read(news, count_, domain_));
      return;
    }
    for (MessageReader reader(news); reader.bits_left() > 0;) {
      const auto v = static_cast<Variable>(reader.get_below(count_));
      const auto value = static_cast<Value>(reader.get_below(domain_));
      if (v == id_) value_ = value;
      if (patch_) values_[v] = value;
    }
  }

  void move(Round& round) {
    Patch::Move move;
    try {
      move = patch_->move(rank_, values_, round.random());
      has_rejected_ = !round.random().chance(std::exp(tuning_.log_scales[rank_] + move.log_ratio));
    } catch (const Refusal&) {
      // Only lost or garbled news can lead here.
      has_rejected_ = true;
    }
    patch_.reset();
    Message news = Message::signal();
    for (const auto& [v, value] : move.changes) news.put_below(v, count_).put_below(value, domain_);
    hear(id_, news);
    round.mark(Mark::proposal, value_);
    if (!has_rejected_) round.mark(Mark::accepted);
  }

  const JvvTuning& tuning_;
  Variable id_;
  Variable count_;
  Value domain_;
  std::uint32_t rank_;
  Value value_;
  std::uint32_t phase_ = 0;
  bool has_rejected_ = false;
  /// Whose news it has passed on in this phase.
  std::unordered_set<Variable> heard_;
  /// What to broadcast in this round.
  Message gossip_;
  /// These two are for a leader that has yet to move.
  std::optional<Patch> patch_;
  NewValues values_;
};

}  // namespace

std::shared_ptr<const Protocol> jvv_protocol(std::shared_ptr<const LocalModel> model,
                                             JvvTuning tuning) {
  return make_protocol<Jvv>("jvv", std::move(model), std::move(tuning));
}

}  // namespace locus
