#include "locus/harness/experiments/workers/tally.hpp"

#include <nlohmann/json.hpp>

#include "locus/harness/output/report.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

struct UnitName {
  const char* one;
  const char* many;
  const char* qualifier = "";
};
/// In the order of WorkUnit.
constexpr std::array<UnitName, 6> unit_names{{{"sample", "samples"},
                                              {"vertex", "vertices", " of a split run"},
                                              {"batch", "batches", " of runs"},
                                              {"row", "rows"},
                                              {"edge", "edges", " of its graph"},
                                              {"packet", "packets", " between its parts"}}};

/// Adds the amounts to the object, and returns those that are not zero in words.
std::string describe_work(const WorkDone& done, Json& object) {
  std::vector<std::string> parts;
  for (std::size_t unit = 0; unit < unit_names.size(); ++unit) {
    const UnitName& name = unit_names[unit];
    const std::uint64_t amount = done.amounts[unit];
    object[name.many] = amount;
    if (amount > 0) parts.push_back(counted(amount, name.one, name.many) + name.qualifier);
  }
  return join(parts, ", ");
}

}  // namespace

void report_tally(Report& report, const WorkTally& tally) {
  Json workers = Json::array();
  for (const WorkTally::Worker& worker : tally.workers) {
    Json entry{{"address", worker.address},
               {"threads", worker.threads > 0 ? Json(worker.threads) : Json()},
               {"lost", worker.lost ? Json(*worker.lost) : Json()}};
    const std::string work = describe_work(worker.done, entry);
    report.line("worker",
                fmt::format("{} did {}{}", worker.address, work.empty() ? "nothing" : work,
                            worker.lost ? ", and was lost" : ""));
    workers.push_back(std::move(entry));
  }
  report.json()["workers"] = std::move(workers);
  const std::string rest = describe_work(tally.fell_back, report.json()["fell_back"]);
  if (!rest.empty()) report.line("fell back", rest + " to this machine");
}

}  // namespace locus
