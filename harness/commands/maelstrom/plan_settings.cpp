#include "locus/harness/commands/maelstrom/plan_settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <variant>

#include "locus/harness/commands/maelstrom/cluster_settings.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/histories/isolation.hpp"

namespace locus::maelstrom {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t most_operations = 2'000'000;
constexpr std::uint32_t most_clients = 1'000;

/// A name that is no file here is looked for on the PATH, when the nodes start.
std::string parse_program(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::exists(path, missing)) {
    if (path.find('/') == std::string::npos) return path;
    throw InputError("there is no file {}", in_quotes(path));
  }
  if (!std::filesystem::is_regular_file(path)) throw InputError("{} is no file", in_quotes(path));
  if (access(path.c_str(), X_OK) != 0) {
    throw InputError("{} lacks the run bit; give it one with chmod +x {}", in_quotes(path),
                     printable(shell_word(path)));
  }
  std::string start(256, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.starts_with("#!") && start.substr(0, start.find('\n')).ends_with('\r')) {
    throw InputError("the first line of {} ends as on Windows; save it with LF line ends",
                     in_quotes(path));
  }
  return path.find('/') == std::string::npos ? "./" + path : path;
}

/// Maelstrom's times are in seconds, without a unit.
Duration read_seconds(Settings& settings, const char* name, Duration usual, Duration least = 1ms) {
  const auto parse = [](const std::string& text) {
    return parse_duration(to_number(trim(text)) ? text + "s" : text);
  };
  const Duration time = settings.read(name, parse).value_or(usual);
  if (time < least || time > 24h) {
    settings.fail(name, fmt::format("must be from {} to 24h", format_duration(least)));
  }
  return time;
}

std::uint32_t read_concurrency(Settings& settings, Vertex nodes) {
  const auto parse = [&](std::string_view text) {
    const bool is_each = (text = trim(text)).ends_with('n');
    const std::uint64_t count =
        to_count(text.substr(0, text.size() - (is_each ? 1 : 0))).value_or(0);
    const std::uint32_t factor = is_each ? nodes : 1;
    if (count == 0 || count > most_clients / factor) {
      throw InputError("{} is not from 1 to {} clients; write 10, or 2n for two at each node",
                       in_quotes(text), with_commas(most_clients));
    }
    return static_cast<std::uint32_t>(count) * factor;
  };
  return settings.read("concurrency", parse).value_or(nodes);
}

void read_workload(Settings& settings, Plan& plan, Report& report) {
  WorkloadOptions& workload = plan.workload;
  const std::vector<std::string> names = workload_names();
  workload.name = settings.has("workload") ? names[*settings.choice("workload", names)] : "lin-kv";
  if (workload.name.starts_with("txn-")) {
    workload.isolation = settings.read("consistency-models", histories::parse_isolation)
                             .value_or(histories::parse_isolation("strict-serializable"));
  } else if (settings.text("consistency-models")) {
    report.note(fmt::format("as in Maelstrom, {} ignores --consistency-models", workload.name));
  }
  // Few keys make operations meet; a register's search grows with the clients that share it.
  const std::uint64_t keys = workload.name == "lin-kv" ? 1 + plan.clients / 12 : 4;
  workload.key_count = settings.count("key-count", 1, 1'000'000).value_or(keys);
  workload.writes_per_key = settings.count("max-writes-per-key", 1).value_or(16);
  workload.longest_transaction = settings.count("max-txn-length", 1, 100'000).value_or(4);
}

void read_nemeses(Settings& settings, Plan& plan) {
  Nemeses& nemeses = plan.nemeses;
  const std::string list = settings.text("nemesis").value_or("");
  for (const std::string_view part : split(list, ',')) {
    const std::string_view name = trim(part);
    nemeses.partition |= name == "partition";
    nemeses.kill |= name == "kill";
    nemeses.pause |= name == "pause";
    if (name.empty() || name == "partition" || name == "kill" || name == "pause") continue;
    settings.fail("nemesis", in_quotes(name) + " is not one of partition, kill, pause");
  }
  nemeses.interval = read_seconds(settings, "nemesis-interval", 10s);
  if (!list.empty() && plan.time_limit / nemeses.interval > 10'000) {
    settings.fail("nemesis-interval", "must be at least a 10,000th of --time-limit");
  }
}

double parse_availability(const std::string& text) {
  const double share = trim(text) == "total" ? 1 : to_number(trim(text)).value_or(-1);
  if (share >= 0 && share <= 1) return share;
  throw InputError("{} is neither total nor a number from 0 to 1", in_quotes(text));
}

void read_pace(Settings& settings, Plan& plan) {
  plan.rate = settings.number("op-rate").value_or(5);
  if (plan.rate < 0) settings.fail("op-rate", "must not be negative");
  plan.time_limit = read_seconds(settings, "time-limit", 60s);
  const auto count = settings.count("operations", 1, most_operations);
  if (!count && plan.rate * to_milliseconds(plan.time_limit) / 1e3 > most_operations) {
    throw Refusal("--rate and --time-limit ask for over {} operations",
                  with_commas(most_operations));
  }
  plan.most_operations = count.value_or(2 * most_operations);
  // A client that waits for a node that is cut off tests nothing meanwhile.
  const Duration patience = plan.workload.name == "lin-kv" ? 1s : 5s;
  const Duration ten_hops = 10 * std::min<Duration>(plan.network.link.delay, 1h);
  plan.timeout = read_seconds(settings, "reply-timeout", std::max(patience, ten_hops));
  plan.init_timeout = read_seconds(settings, "init-timeout", 10s + plan.node_count() * 200ms);
  plan.recovery = read_seconds(settings, "recovery", 10s, 0s);
}

}  // namespace

Plan read_plan(Settings& settings, Report& report, Monitor& monitor) {
  Plan plan;
  settings.required_text("bin");
  plan.command = settings.texts("arguments");
  plan.command.insert(plan.command.begin(), *settings.read("bin", parse_program));
  read_cluster(settings, plan, report, monitor);
  plan.clients = read_concurrency(settings, plan.node_count());
  read_workload(settings, plan, report);
  read_pace(settings, plan);
  read_nemeses(settings, plan);
  plan.workload.stops_nodes = plan.nemeses.kill || plan.nemeses.pause ||
                              std::ranges::any_of(plan.network.faults, [](const Fault& fault) {
                                return std::holds_alternative<faults::Crash>(fault) ||
                                       std::holds_alternative<faults::Stop>(fault);
                              });
  plan.availability = settings.read("availability", parse_availability);
  plan.seed = read_seed(settings);
  plan.store = settings.text("store").value_or("store");
  plan.logs = {settings.flag("log-stderr"), settings.flag("log-net-send"),
               settings.flag("log-net-recv")};
  return plan;
}

}  // namespace locus::maelstrom
