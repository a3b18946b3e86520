#include "locus/protocols/checkers/catalog.hpp"

#include <functional>

#include "locus/models/base/spec.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/checkers/answers.hpp"
#include "locus/protocols/checkers/linearizable.hpp"

namespace locus {
namespace {

using checks::Answers;
using Check = std::function<void(const Answers&)>;

template <void (*... Parts)(const Answers&)>
Check all_of(const Spec& spec) {
  spec.allow({});
  return [](const Answers& answers) { (Parts(answers), ...); };
}

Check coloring(const Spec& spec) {
  spec.allow({"q"});
  if (spec.count("q", 1) == 0) spec.fail("q must be at least 1");
  return [q = spec.count("q", 0)](const Answers& answers) {
    // The bound on the degrees that the vertices were told.
    const std::uint64_t max_degree = answers.problem().max_degree();
    checks::coloring(answers, q > 0 ? q : max_degree + 1);
  };
}

Check gather(const Spec& spec) {
  spec.allow({"radius"});
  return
      [radius = spec.count("radius")](const Answers& answers) { checks::balls(answers, radius); };
}

struct FinalCheck {
  Complaint check(const Scene& scene) const {
    try {
      demand(Answers(scene));
      return std::nullopt;
    } catch (const CheckFailure& failure) {
      return failure.what();
    }
  }

  Check demand;
};

struct Entry {
  CheckerInfo info;
  Check (*make)(const Spec&);
};

constexpr std::array<Entry, 15> entries{{
    {{"coloring[:q=Q]", "colours from 0 to Q - 1, and neighbours differ; Q is Δ + 1 by default"},
     coloring},
    {{"mis", "0 or 1: a maximal independent set"},
     all_of<checks::independent_set, checks::dominating_set>},
    {{"independent-set", "0 or 1: no two members are neighbours"}, all_of<checks::independent_set>},
    {{"dominating-set", "0 or 1: every vertex is a member or beside one"},
     all_of<checks::dominating_set>},
    {{"vertex-cover", "0 or 1: every edge touches a member"}, all_of<checks::vertex_cover>},
    {{"matching", "the partner's port or -1, and partners agree"}, all_of<checks::matching>},
    {{"maximal-matching", "the same, and no two neighbours are both unmatched"},
     all_of<checks::maximal_matching>},
    {{"leader", "0 or 1, with a single 1 in each component"}, all_of<checks::leader>},
    {{"flood", "the same as the root, and its input if that is a whole number"},
     all_of<checks::flood>},
    {{"size", "the number of vertices in the component"}, all_of<checks::component_size>},
    {{"bfs", "the distance from the root"}, all_of<checks::distances>},
    {{"gather:radius=R", "every edge with an end under R hops away, as a pair of ids"}, gather},
    {{"spanning-tree", "a list of ports: a spanning tree of each component"},
     all_of<checks::spanning_forest>},
    {{"mst", "the same, of least weight"}, all_of<checks::minimum_spanning_forest>},
    {{"mix", "the value of the benchmark's recurrence"}, all_of<checks::mix>},
}};

}  // namespace

std::vector<CheckerInfo> checker_list() {
  std::vector<CheckerInfo> list;
  list.reserve(entries.size());
  for (const Entry& entry : entries) list.push_back(entry.info);
  list.push_back({"linearizable:register", "the operations write, read and cas have one order"});
  list.push_back({"linearizable:kv", "the same for put, get, append and cas on keys"});
  return list;
}

std::shared_ptr<const Checker> make_checker(std::string_view text) {
  const Spec spec(text);
  std::vector<std::string> names{"linearizable"};
  if (spec.name() == names[0]) return linearizable_checker(spec);
  for (const auto& [info, make] : entries) {
    names.emplace_back(info.usage.substr(0, info.usage.find_first_of(":[")));
    if (names.back() != spec.name()) continue;
    return std::make_shared<CheckerOf<FinalCheck>>(FinalCheck{make(spec)});
  }
  throw InputError("--check: {} is neither a .py file nor a checker of `locus run --list`{}",
                   in_quotes(text), suggestion(spec.name(), names));
}

}  // namespace locus
