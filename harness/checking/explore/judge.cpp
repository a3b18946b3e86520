#include "locus/harness/checking/explore/judge.hpp"

#include "locus/harness/checking/explore/global_state.hpp"

namespace locus::exploring {

void Endings::add(std::vector<Output> outputs) {
  if (kept.size() < most_kept) {
    kept.insert(std::move(outputs));
  } else {
    has_more |= !kept.contains(outputs);
  }
}

Judge::Judge(const World& world, const Machines& machines)
    : world_(world),
      machines_(machines),
      duties_(world.rules.checker != nullptr ? world.rules.checker->duties() : Checker::Duties()) {}

const Judge::Verdict& Judge::ask(bool is_end, Words state, bool may_learn) {
  const std::size_t end = field::entries + world_.size();
  std::vector<Word> sight(end + 1, is_end ? 1 : 0);
  for (std::size_t i = 0; i < field::entries; ++i) sight[i] = state[i];
  for (std::size_t i = field::entries; i < end; ++i) {
    const Word it = state[i];
    const Word output =
        (it & (entry::stopped | entry::absent)) != 0 ? 0 : machines_.state(entry::state(it)).output;
    sight[i] =
        entry::of(output, it & (entry::stopped | entry::byzantine | entry::down | entry::absent));
  }
  if (const Word known = sights_.find(sight); known != no_word) return *verdicts_[known];
  if (!may_learn) throw Unlearnt();
  verdicts_.push_back(std::make_unique<Verdict>(learn(is_end, sight)));
  sights_.add(sight);
  bytes_ += 2 * sizeof(Verdict);
  return *verdicts_.back();
}

Judge::Verdict Judge::learn(bool is_end, Words sight) {
  if (is_end) {
    std::vector<Output> outputs(world_.size());
    for (Vertex v = 0; v < world_.size(); ++v) {
      const Word it = sight[field::entries + v];
      if ((it & entry::byzantine) == 0) outputs[v] = machines_.output(entry::state(it));
    }
    endings_.add(std::move(outputs));
    if (!duties_.check) return {};
  }
  recall(sight);
  const Scene scene = scene_of(sight);
  Verdict verdict{.complaint = is_end ? inspector_->check(scene) : inspector_->invariant(scene)};
  present_memory_ = no_word;
  if (verdict.complaint || !watches()) return verdict;

  Word* known = known_memory(sight[field::which_case]);
  if (known != nullptr) present_memory_ = *known;
  if (present_memory_ == no_word && !is_end) {
    present_memory_ = static_cast<Word>(origins_.size());
    origins_.push_back(sights_.size());
    if (known != nullptr) *known = present_memory_;
  }
  verdict.memory = present_memory_;
  return verdict;
}

Word* Judge::known_memory(Word which_case) {
  auto* comparable = dynamic_cast<ComparableMemory*>(inspector_.get());
  const auto digest = comparable == nullptr ? std::nullopt : comparable->memory_digest();
  if (!digest) return nullptr;
  const auto [place, is_new] = memory_of_digest_.try_emplace({which_case, *digest}, no_word);
  if (is_new) bytes_ += 2 * sizeof(*place) + digest->size();
  return &place->second;
}

void Judge::recall(Words sight) {
  std::vector<Words> history;
  Word memory = sight[field::memory];
  while (memory != 0 && memory != present_memory_) {
    memory = history.emplace_back(sights_[origins_[memory]])[field::memory];
  }
  if (memory == 0) {
    inspector_.reset();
    problem_ = world_.problem_in(sight[field::which_case]);
    inspector_ = world_.rules.checker->inspect();
    outputs_.assign(world_.size(), {});
    standings_.assign(world_.size(), {});
  }
  for (; !history.empty(); history.pop_back()) inspector_->invariant(scene_of(history.back()));
}

Scene Judge::scene_of(Words sight) {
  changed_.clear();
  for (Vertex v = 0; v < world_.size(); ++v) {
    const Word it = sight[field::entries + v];
    const Standing standing{.stopped = (it & entry::stopped) != 0,
                            .down = (it & (entry::down | entry::absent)) != 0,
                            .byzantine = (it & entry::byzantine) != 0,
                            .absent = (it & entry::absent) != 0};
    const Output& output = machines_.output(entry::state(it));
    if (standing == standings_[v] && output == outputs_[v]) continue;
    edition_ += standing == standings_[v] ? 0 : 1;
    standings_[v] = standing;
    outputs_[v] = output;
    changed_.push_back(v);
  }
  for (Vertex v = 0; v < ports_.size(); ++v) {
    for (PortEnd& end : ports_[v]) {
      end.up = !standings_[v].absent && !standings_[world_.graph().head(end.arc)].absent;
    }
  }
  const double now = sight[field::round] == 0 ? 0 : sight[field::round] - 1;
  return {world_.setup(problem_, ports_), outputs_, standings_, now, edition_, changed_};
}

}  // namespace locus::exploring
