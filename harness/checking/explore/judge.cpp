#include "locus/harness/checking/explore/judge.hpp"

#include <algorithm>

#include "locus/harness/checking/explore/global_state.hpp"
#include "locus/harness/runs/joint_checker.hpp"

namespace locus::exploring {

void Endings::add(std::vector<Output> outputs) {
  if (kept.size() < most_kept) {
    kept.insert(std::move(outputs));
  } else {
    has_more |= !kept.contains(outputs);
  }
}

Judge::Judge(const World& world, const Machines& machines)
    : world_(world), machines_(machines), checker_(std::shared_ptr<void>(), world.rules.checker) {
  if (const MayJudgeOperations* judge = operations_judge(checker_.get()))
    checker_ = joint_checker(history_checker(*judge, machines.journals(), journals_), checker_);
  if (checker_) duties_ = checker_->duties();
}

std::vector<Word> Judge::sight_of(Words state) const {
  std::vector<Word> sight;
  sight.reserve(world_.first_parcel() + 1);
  sight.assign(state.data(), state.data() + world_.first_parcel());
  for (std::size_t i = world_.first_gap(); i < sight.size(); ++i)
    sight[i] = std::max(sight[i], gap::spent);
  for (Vertex v = 0; v < world_.size(); ++v) {
    Word it = state[field::entries + v];
    const VertexState& own = machines_.state(entry::state(it));
    if ((it & entry::absent) != 0) it |= entry::down;
    if ((it & entry::stopped) != 0) it &= ~entry::down;
    sight[field::entries + v] =
        entry::of((it & entry::absent) != 0 ? 0 : own.output,
                  it & (entry::stopped | entry::byzantine | entry::down | entry::absent));
    if (world_.rules.powers.churn) sight.push_back(own.port_order);
  }
  return sight;
}

std::vector<Output> Judge::outputs_of(Words sight) const {
  std::vector<Output> outputs(world_.size());
  for (Vertex v = 0; v < world_.size(); ++v) {
    const Word it = sight[field::entries + v];
    if ((it & entry::byzantine) == 0) outputs[v] = machines_.output(entry::state(it));
  }
  return outputs;
}

const Judge::Verdict& Judge::ask(Question question, Words state, bool may_learn) {
  std::vector<Word> sight = sight_of(state);
  sight.push_back(static_cast<Word>(question));
  if (const Word known = sights_.find(sight); known != no_word) return *verdicts_[known];
  if (!may_learn) throw Unlearnt();
  verdicts_.push_back(std::make_unique<Verdict>(learn(question, sight)));
  sights_.add(sight);
  bytes_ += 2 * sizeof(Verdict);
  return *verdicts_.back();
}

Judge::Verdict Judge::put(Question question, Inspector& inspector, const Scene& scene) const {
  if (question == Question::invariant) return {.complaint = inspector.invariant(scene)};
  if (question == Question::conditions)
    return {.unmet = dynamic_cast<ConditionInspector&>(inspector).unmet(scene)};
  const bool is_cut_off =
      question == Question::check || (world_.in_rounds() && scene.now >= world_.rules.last_round);
  return {.complaint = judge_end(*checker_, inspector, scene, is_cut_off)};
}

Judge::Verdict Judge::learn(Question question, Words sight) {
  const bool has_conditions = locus::has_conditions(checker_.get());
  if (question == Question::end) endings_.add(outputs_of(sight));
  if ((question == Question::end && !duties_.check && !has_conditions) ||
      (question == Question::check && !duties_.check) ||
      (question == Question::conditions && !has_conditions))
    return {};
  recall(sight);
  const Scene scene = scene_of(sight);
  Verdict verdict = put(question, *inspector_, scene);
  present_memory_ = no_word;
  if (twin_ && !verdict.complaint) {
    const Verdict other = put(question, *twin_, later(scene));
    read_clock_ |= other.complaint || other.unmet != verdict.unmet;
  }
  if (auto* comparable = dynamic_cast<ComparableMemory*>(inspector_.get())) {
    read_clock_ |= comparable->has_read_clock();
  }
  if (read_clock_ && world_.pattern) throw PatternBroken();
  if (verdict.complaint || !watches()) return verdict;

  Word* known = known_memory(sight[field::which_case]);
  if (known != nullptr) present_memory_ = *known;
  if (present_memory_ == no_word && question == Question::invariant) {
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
    inspector_ = checker_->inspect();
    twin_.reset();
    twin_time_ = 0;
    auto* comparable = dynamic_cast<ComparableMemory*>(inspector_.get());
    if ((!world_.in_rounds() || world_.pattern) &&
        (comparable == nullptr || !comparable->watch_clock())) {
      twin_ = checker_->inspect();
    }
    outputs_.assign(world_.size(), {});
    standings_.assign(world_.size(), {});
  }
  for (; !history.empty(); history.pop_back()) {
    const Scene scene = scene_of(history.back());
    inspector_->invariant(scene);
    if (twin_) twin_->invariant(later(scene));
  }
}

Scene Judge::later(Scene scene) {
  constexpr double hour = 3600;
  scene.now = twin_time_ += hour;
  return scene;
}

Scene Judge::scene_of(Words sight) {
  changed_.clear();
  for (Vertex v = 0; v < world_.size(); ++v) {
    const Word it = sight[field::entries + v];
    const Standing standing{.stopped = (it & entry::stopped) != 0,
                            .down = (it & entry::down) != 0,
                            .byzantine = (it & entry::byzantine) != 0,
                            .absent = (it & entry::absent) != 0};
    const Output& output = machines_.output(entry::state(it));
    journals_[v] = machines_.journal(entry::state(it));
    if (standing == standings_[v] && output == outputs_[v]) continue;
    edition_ += standing == standings_[v] ? 0 : 1;
    standings_[v] = standing;
    outputs_[v] = output;
    changed_.push_back(v);
  }
  for (Vertex v = 0; world_.rules.powers.churn && v < ports_.size(); ++v) {
    PortTable ports;
    for (const Arc arc : machines_.arcs(sight[world_.first_parcel() + v]))
      ports.push_back({arc, world_.is_up(sight, arc)});
    if (ports == ports_[v]) continue;
    ++edition_;
    ports_[v] = std::move(ports);
    if (std::ranges::count(changed_, v) == 0) changed_.push_back(v);
  }
  const double now = sight[field::round] == 0 ? 0 : sight[field::round] - 1;
  return {world_.setup(problem_, ports_), outputs_, standings_, now, edition_, changed_};
}

}  // namespace locus::exploring
