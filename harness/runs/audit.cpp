#include "locus/harness/runs/audit.hpp"

#include <algorithm>

#include "locus/actors/network/network.hpp"
#include "locus/harness/hosting/split.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

constexpr Vertex most_copies = 8;

struct Replay {
  RunResult result;
  std::vector<std::uint64_t> digests;
};

/// Runs fresh copies of the code.
class Replayer {
 public:
  Replayer(const Auditee& auditee, Monitor& monitor)
      : auditee_(auditee), code_(auditee.code), monitor_(monitor) {
    code_.quiet = true;
  }

  Replay run_split(std::uint8_t copies) const {
    const auto protocol = std::make_shared<SplitProtocol>(code_, auditee_.graph, copies);
    return {run(*auditee_.on_network(protocol), 0), protocol->digests()};
  }

  /// The second sample, in a copy of the code that has run the first, or that has not.
  Replay run_second(bool after_first) const {
    const auto protocol = auditee_.on_network(code_.load_isolated_protocol());
    if (after_first) run(*protocol, 0);
    return {run(*protocol, 1)};
  }

  /// How the second run differs from the first, if it does.
  std::optional<std::string> compare(const Replay& first, const Replay& second) const {
    const RunResult& before = first.result;
    const RunResult& after = second.result;
    if (before.status != after.status) {
      return "one run failed: " + (after.error.empty() ? before.error : after.error);
    }
    const auto [one, other] = std::ranges::mismatch(before.outputs, after.outputs);
    if (one != before.outputs.end()) {
      return fmt::format("vertex {} output {} instead of {}", name(one - before.outputs.begin()),
                         in_quotes(to_json_text(*other)), in_quotes(to_json_text(*one)));
    }
    const auto digest = std::ranges::mismatch(first.digests, second.digests).in1;
    if (digest != first.digests.end()) {
      return fmt::format("vertex {} sent other messages", name(digest - first.digests.begin()));
    }
    if (before.cost.rounds == after.cost.rounds) return std::nullopt;
    return fmt::format("it took {} instead of {}", counted(after.cost.rounds, "round"),
                       before.cost.rounds);
  }

 private:
  RunResult run(const Protocol& protocol, std::uint32_t sample) const {
    return auditee_.run(protocol, sample, monitor_);
  }

  std::string name(Vertex vertex) const { return printable(auditee_.name(vertex)); }

  const Auditee& auditee_;
  UserCode code_;
  Monitor& monitor_;
};

std::optional<std::string> audit(const Auditee& auditee, Monitor& monitor) {
  const Replayer replayer(auditee, monitor);
  const Replay whole = replayer.run_split(1);
  if (whole.result.status != RunStatus::complete) return "when run again, " + whole.result.error;
  if (const auto change = replayer.compare(whole, replayer.run_split(1))) {
    return "the protocol uses a clock, or randomness that is not the vertex's own: when run again "
           "with the same seed, " +
           *change + set_order_hint(auditee.execution.runtime);
  }
  const Vertex copies = std::clamp(auditee.graph.vertex_count(), 1U, most_copies);
  if (const auto change = replayer.compare(whole, replayer.run_split(copies))) {
    return fmt::format(
        "vertices share state, such as a global variable: split among {} copies of the code, {}",
        copies, *change);
  }
  return std::nullopt;
}

}  // namespace

RunResult Auditee::run(const Protocol& protocol, std::uint32_t sample, Monitor& monitor,
                       const Checking& checking) const {
  NetworkOptions faults = execution.network;
  const bool needs_time = protocol.style() != Style::rounds ||
                          why_unprotected(faults, *problem.graph) ||
                          execution.limits.end_time != never;
  if (faults.link.delay == Duration::zero()) faults.link.delay = default_virtual_delay;
  const Network network(*problem.graph, faults);
  RunOptions options =
      execution.options(needs_time ? Engine::simulated : Engine::lockstep, sample, 1);
  options.network = &network;
  options.checking = checking;
  return run_protocol(protocol, problem, options, monitor);
}

std::string set_order_hint(const std::string& runtime) {
  if (!runtime.starts_with("Python 3.10.") && !runtime.starts_with("Python 3.11.")) return "";
  return "; before Python 3.12 the cause may also be a set that holds None, in a container that "
         "does "
         "not let Locus fix the addresses";
}

void report_audit(Report& report, const Auditee& auditee, Monitor& monitor) {
  const std::optional<std::string> finding = audit(auditee, monitor);
  report.set_text("audit", finding ? "fail" : "pass");
  report.line("audit", finding ? "FAILED" : "passed: the same when run again, and when split up");
  if (finding) report.fail(ExitStatus::check_failed, "the audit failed: " + *finding);
}

void reject_leaks_between_runs(const Auditee& auditee, Monitor& monitor) {
  const Replayer replayer(auditee, monitor);
  const Replay clean = replayer.run_second(false);
  // The run itself is about to fail, and will say why.
  if (clean.result.status != RunStatus::complete) return;
  const auto change = replayer.compare(clean, replayer.run_second(true));
  // A protocol that differs even between fresh starts is random, which is for --audit to say.
  if (!change || replayer.compare(clean, replayer.run_second(false))) return;
  throw CheckFailure(
      "{} keeps state from one run to the next, so its runs are not independent: after another "
      "run, {}",
      printable(auditee.code.name), *change);
}

}  // namespace locus
