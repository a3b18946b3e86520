#include "locus/harness/checking/explore/outlook.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "locus/harness/checking/explore/components.hpp"

namespace locus::exploring {
namespace {

void sort_out(std::vector<Word>& words) {
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
}

std::vector<Word> components_of(const std::vector<Transition*>& turns, Word states) {
  std::vector<Arrow> arrows;
  arrows.reserve(turns.size());
  for (const Transition* it : turns) arrows.emplace_back(it->from, it->state);
  return strong_components(states, arrows);
}

}  // namespace

bool Outlook::review() {
  const std::vector<Transition*>& taken = machines_.taken();
  if (reviewed_ == taken.size()) return false;
  successors_.resize(machines_.state_count());
  for (; reviewed_ < taken.size(); ++reviewed_) {
    const Transition& it = *taken[reviewed_];
    if (it.from != it.state) successors_[it.from].push_back(it.state);
  }
  arrivals_ = {};
  answers_.clear();
  find_recurring();
  find_channels();
  return true;
}

/// Such a turn lies on a cycle of its vertex, and a timer or the letter of another such causes it.
void Outlook::find_recurring() {
  std::vector<Transition*> turns = machines_.taken();
  for (Transition* it : turns) it->recurs = it->is_timer || it->letter != no_word;
  const auto is_out = [](const Transition* it) { return !it->recurs; };
  for (std::erase_if(turns, is_out); !turns.empty();) {
    const std::vector<Word> components = components_of(turns, machines_.state_count());
    std::vector<std::vector<Transition*>> readers(machines_.letter_count());
    std::vector<std::size_t> senders(machines_.letter_count());
    for (Transition* it : turns) {
      it->recurs = components[it->from] == components[it->state];
      if (!it->recurs) continue;
      if (!it->is_timer) readers[it->letter].push_back(it);
      for (const Word letter : it->sent) ++senders[letter];
    }
    std::vector<Word> unsent;
    // A traitor sends other letters than its turns say.
    for (Word letter = 0; letter < senders.size() && world_.rules.powers.lies.empty(); ++letter) {
      if (senders[letter] == 0) unsent.push_back(letter);
    }
    for (std::size_t next = 0; next < unsent.size(); ++next) {
      for (Transition* it : readers[unsent[next]]) {
        it->recurs = false;
        for (const Word letter : it->sent) {
          if (--senders[letter] == 0) unsent.push_back(letter);
        }
      }
    }
    if (std::erase_if(turns, is_out) == 0) break;
  }
  has_loops_ = !turns.empty();
}

void Outlook::find_channels() {
  std::vector<Transition*> turns = machines_.taken();
  channels_of_state_ = components_of(turns, machines_.state_count());
  const auto component = [&](const Transition* it) { return channels_of_state_[it->from]; };
  std::ranges::sort(turns, {}, component);
  channel_lists_ = {};
  std::vector<Word> list_of_component(channels_of_state_.size(), channel_lists_.add({}));
  std::vector<Word> letter_of_channel(machines_.letter_count(), no_word);
  std::vector<Word> list;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    const Words later = channel_lists_[list_of_component[channels_of_state_[turns[i]->state]]];
    list.insert(list.end(), later.begin(), later.end());
    for (const Word letter : turns[i]->sent) {
      Word& first = letter_of_channel[machines_.letter(letter).channel];
      list.push_back(first = first == no_word ? letter : first);
    }
    if (i + 1 < turns.size() && component(turns[i + 1]) == component(turns[i])) continue;
    sort_out(list);
    list_of_component[component(turns[i])] = channel_lists_.add(list);
    list.clear();
  }
  for (Word& it : channels_of_state_) it = list_of_component[it];
}

std::vector<bool> Outlook::may_get_more(Words state) const {
  // On a FIFO link, all that is sent waits behind what is on its way. That is in order of channels.
  const Words parcels =
      world_.rules.links == LinkMode::fifo ? state.subspan(world_.first_parcel()) : Words();
  const auto channel_of = [&](Word it) { return machines_.letter(parcel::letter(it)).channel; };
  std::vector<bool> may_get(world_.size());
  for (const Word it : state.subspan(field::entries, world_.size())) {
    if (entry::state(it) >= channels_of_state_.size()) continue;
    for (const Word number : channel_lists_[channels_of_state_[entry::state(it)]]) {
      const Letter& letter = machines_.letter(number);
      if (!std::ranges::binary_search(parcels, letter.channel, {}, channel_of))
        may_get[letter.to] = true;
    }
  }
  return may_get;
}

bool Outlook::is_idle(Words state, Word letter, bool may_learn, unsigned answers_deep) {
  const Word sender = state[field::entries + machines_.letter(letter).from];
  const Word receiver = state[field::entries + machines_.letter(letter).to];
  if ((sender & entry::byzantine) != 0) return false;
  Word known = arrivals_.find(std::array{entry::state(receiver), letter});
  if (known == no_word) {
    if (!may_learn) throw Unlearnt();
    keep(entry::state(receiver), letter, find_answers(entry::state(receiver), letter));
    known = arrivals_.find(std::array{entry::state(receiver), letter});
  }
  const Answers& answers = answers_[known];
  return answers && std::ranges::all_of(*answers, [&](Word answer) {
           return answers_deep > 0 && is_idle(state, answer, may_learn, answers_deep - 1);
         });
}

Outlook::Answers Outlook::find_answers(Word state, Word letter) {
  std::vector<Word> answers;
  std::vector<Word> states{state};
  std::unordered_set<Word> is_listed{state};
  for (std::size_t next = 0; next < states.size(); ++next) {
    const Word it = states[next];
    if (const Word known = arrivals_.find(std::array{it, letter}); known != no_word) {
      if (!answers_[known]) return std::nullopt;
      answers.insert(answers.end(), answers_[known]->begin(), answers_[known]->end());
      continue;
    }
    const Transition& effect =
        machines_.probe(std::array{it, static_cast<Word>(Cause::letter), letter});
    if (!effect.error.empty() || effect.state != it || effect.timers_set > 0 ||
        effect.next != nullptr)
      return std::nullopt;
    answers.insert(answers.end(), effect.sent.begin(), effect.sent.end());
    if (it >= successors_.size()) continue;
    for (const Word later : successors_[it]) {
      if (is_listed.insert(later).second) states.push_back(later);
    }
  }
  sort_out(answers);
  for (std::size_t i = 1; answers.empty() && i < states.size(); ++i)
    keep(states[i], letter, answers);
  return answers;
}

void Outlook::keep(Word state, Word letter, const Answers& answers) {
  if (arrivals_.add(std::array{state, letter}) == answers_.size()) answers_.push_back(answers);
}

}  // namespace locus::exploring
