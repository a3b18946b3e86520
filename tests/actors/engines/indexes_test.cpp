// Each index is held to a plain search through all its entries.

#include <algorithm>
#include <catch2/catch.hpp>

#include "locus/actors/network/timeline.hpp"
#include "locus/actors/vertex/cue_index.hpp"
#include "locus/actors/vertex/timers.hpp"

using namespace locus;

namespace {

/// Some are too long to be kept in place.
Message timer_value(std::uint64_t number) {
  Message value = Message().put(number, 20);
  return number % 3 == 0 ? value.put(0, 64).put(number, 64) : value;
}

std::string any_words(Random& random, std::uint64_t most) {
  std::string words(random.below(most + 1), 'a');
  for (char& letter : words) letter = static_cast<char>('a' + random.below(3));
  return words;
}

}  // namespace

TEST_CASE("among many timers, a cancel removes just those that were set before it") {
  Random random(31, 0);
  Timers timers;
  std::vector<Timers::Timer> plain;
  std::size_t most = 0;
  for (std::uint32_t now = 0; now < 4000; ++now) {
    // Their number swells and shrinks.
    for (std::uint32_t place = 0; place < (now % 1000 < 200 ? 3U : 0U); ++place) {
      const Time due = now + 1 + static_cast<Time>(random.below(300));
      timers.set(plain.emplace_back(due, now, place, 0, false, timer_value(random.below(200))));
    }
    const Message cancelled = timer_value(random.below(200));
    timers.cancel(cancelled);
    std::erase_if(plain, [&](const Timers::Timer& it) { return it.value == cancelled; });
    most = std::max(most, plain.size());
    for (const Timers::Timer& it : plain) {
      if (it.due != now) continue;
      const auto taken = timers.take(Time{now});
      REQUIRE((taken && taken->turn == it.turn && taken->place == it.place));
    }
    std::erase_if(plain, [&](const Timers::Timer& it) { return it.due == now; });
    REQUIRE_FALSE(timers.take(Time{now}));
    if (now % 97 == 0) REQUIRE(timers.all().size() == plain.size());
  }
  CHECK(most > 5 * few_timers);
}

TEST_CASE("a turn that sets and cancels many timers leaves the right ones") {
  Random random(31, 1);
  MarkLog marks;
  Reaction reaction({}, 0, 0, marks);
  std::vector<Reaction::Timer> plain;
  for (int i = 0; i < 1000; ++i) {
    const Message value = timer_value(random.below(100));
    if (random.chance(0.3)) {
      reaction.cancel_timer(value);
      std::erase_if(plain, [&](const Reaction::Timer& it) { return it.value == value; });
    } else {
      reaction.set_timer(Duration(i), value);
      plain.push_back({Duration(i), value});
    }
  }
  REQUIRE(reaction.timers().size() > plain.size());
  settle_cancels(reaction.timers());
  CHECK((reaction.timers() == plain));
}

TEST_CASE("the first cue that fits is found, and all that fit count") {
  int found = 0;
  for (std::uint32_t number = 0; number < 200; ++number) {
    Random random(32, number);
    const auto vertex = [&] { return static_cast<Vertex>(random.below(2)); };
    std::vector<Cue> cues(1 + random.below(30));
    for (Cue& cue : cues) {
      if (random.chance(0.8)) cue.from = vertex();
      if (random.chance(0.5)) cue.to = vertex();
      if (cue.from && random.chance(0.7)) cue.number = 1 + random.below(5);
      if (random.chance(0.6)) cue.at = random.below(30);
      cue.contains = any_words(random, 3);
    }
    CueIndex index(cues);
    std::vector<std::uint32_t> seen(cues.size());
    for (int message = 0; message < 50; ++message) {
      const Edge way{vertex(), vertex()};
      const auto now = static_cast<Time>(random.below(30));
      const std::string words = any_words(random, 6);
      const Cue* first = nullptr;
      for (std::size_t i = 0; i < cues.size(); ++i) {
        const Cue& cue = cues[i];
        if (cue.from.value_or(way.from) != way.from || cue.to.value_or(way.to) != way.to) continue;
        if (words.find(cue.contains) == std::string::npos) continue;
        if (cue.number && ++seen[i] != *cue.number) continue;
        if (first == nullptr && now <= cue.at.value_or(now)) first = &cue;
      }
      int descriptions = 0;
      REQUIRE(index.first(now, way, [&] { return ++descriptions, std::string(words); }) == first);
      REQUIRE(descriptions <= 1);
      found += first != nullptr ? 1 : 0;
    }
  }
  CHECK(found > 2000);
  CHECK(found < 8000);
}

TEST_CASE("a timeline gives the latest value that holds, and each start and end") {
  for (std::uint32_t number = 0; number < 100; ++number) {
    Random random(33, number);
    Timeline<std::size_t> timeline;
    std::vector<Period> periods(random.below(9));
    for (std::size_t i = 0; i < periods.size(); ++i) {
      const auto start = static_cast<Time>(random.below(20));
      periods[i] = {start, random.chance(0.1) ? never : start + static_cast<Time>(random.below(8))};
      timeline.add(periods[i], i + 1);
    }
    for (Time now = -1; now < 30; ++now) {
      std::size_t latest = 0;
      Time next = never;
      for (std::size_t i = 0; i < periods.size(); ++i) {
        if (periods[i].contains(now)) latest = i + 1;
        if (periods[i].end > now) next = std::min(next, periods[i].end);
        if (periods[i].start > now) next = std::min(next, periods[i].start);
      }
      REQUIRE((timeline.at(now) == nullptr ? 0 : *timeline.at(now)) == latest);
      REQUIRE(timeline.next_change(now) == next);
    }
  }
}
