#include "locus/harness/hosting/child_run.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <functional>
#include <iterator>
#include <utility>

#include "locus/actors/engines/engines.hpp"
#include "locus/actors/engines/watch.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/harness/hosting/conversation.hpp"
#include "locus/harness/hosting/idle_children.hpp"
#include "locus/harness/hosting/requests.hpp"
#include "locus/harness/hosting/run_order.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

namespace embedded {
/// harness/python_engine.cpp, with all that it uses. Empty in a build with sanitizers.
std::string_view python_engine();
}  // namespace embedded

namespace {

/// The paths of what the child must load, in order; or none.
const std::vector<std::string>& engine_libraries() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> paths;
    const std::string_view bytes = embedded::python_engine();
    const int file = bytes.empty() ? -1 : memfd_create("locus-engine", MFD_CLOEXEC);
    if (file < 0 || write(file, bytes.data(), bytes.size()) != std::ssize(bytes)) return paths;
    // The wheel has its own copies of these, where the child would not look.
    const auto note = [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
      const std::string_view path = library->dlpi_name;
      const std::string_view name = path.substr(path.rfind('/') + 1);
      if (name.starts_with("libfmt.") || name.starts_with("libutf8proc."))
        static_cast<std::vector<std::string>*>(found)->emplace_back(path);
      return 0;
    };
    dl_iterate_phdr(note, &paths);
    paths.push_back(fmt::format("/proc/{}/fd/{}", getpid(), file));
    return paths;
  }();
  return all;
}

/// Null unless it is Python whose children may hold the engine.
template <class Code>
IdleChildren* children_of(const Code* code) {
  const auto* hosted = dynamic_cast<const HasChildren*>(code);
  return hosted != nullptr && hosted->children().may_hold_engine ? &hosted->children() : nullptr;
}

bool can_leave(const Protocol& protocol, const Problem& problem, const RunOptions& options,
               const NetworkOptions& network) {
  const IdleChildren* children = children_of(&protocol);
  if (children == nullptr || children->code().hosts || options.engine == Engine::actors ||
      options.adversary != nullptr) {
    return false;
  }
  // A twin needs a second interpreter.
  for (const BasicFault& part : parts_of(network.faults, *problem.graph)) {
    if (const auto* traitor = std::get_if<faults::Byzantine>(&part);
        traitor != nullptr && traitor->twin)
      return false;
  }
  // A story's sink reads the log as it grows.
  if (options.trace != nullptr && options.turn_log != nullptr) return false;
  if (options.checking.watches()) return children_of(options.checking.checker) != nullptr;
  // Here a large graph's rounds are shared among several children, and one switch serves many
  // turns.
  const bool is_in_bulk = protocol.style() == Style::rounds &&
                          (options.engine == Engine::lockstep ||
                           (options.network->only_delays() && options.trace == nullptr));
  return !is_in_bulk || split_vertices(*problem.graph, options).size() <= 2;
}

RunOrder::Code code_of(const IdleChildren& children) {
  const UserCode& code = children.code();
  return {code.name, code.module, code.falls, code.roles, children.hello()};
}

/// Hands a run's events on. After a repetition has begun, it leaves out those that it has seen.
class TraceOnce final : public TraceSink {
 public:
  explicit TraceOnce(TraceSink* sink) : sink_(sink) {}

  void begin(std::uint32_t sample) override {
    if (!std::exchange(has_begun_, true)) sink_->begin(sample);
    place_ = 0;
  }
  void record(const TraceEvent& event) override {
    if (place_++ < passed_) return;
    ++passed_;
    sink_->record(event);
  }
  void end(const RunResult& result) override { sink_->end(result); }

 private:
  TraceSink* sink_;
  bool has_begun_ = false;
  std::uint64_t place_ = 0;
  std::uint64_t passed_ = 0;
};

class ChildRun {
 public:
  ChildRun(const Protocol& protocol, const Problem& problem, const RunOptions& options,
           Monitor& monitor)
      : protocol_(protocol),
        problem_(problem),
        options_(options),
        monitor_(monitor),
        children_(*children_of(&protocol)),
        trace_(options.trace) {
    const bool is_traced = options.trace != nullptr && options.engine != Engine::lockstep;
    options_.trace = is_traced ? &trace_ : nullptr;
  }

  RunResult run(const NetworkOptions& network) {
    std::unique_ptr<Conversation> child;
    std::string_view bytes;
    if (options_.trace != nullptr) trace_.begin(options_.sample);
    try {
      child = children_.borrow();
      write_request(child->compose(), order_for(network));
      const auto record = [&](const TraceEvent& event) { trace_.record(event); };
      bytes = child->carry_out({monitor_, [&](std::string_view news) { events_from(news, record); },
                                std::bind_front(&ChildRun::ask_checker, this)});
    } catch (const HostFailure& failure) {
      const bool has_begun = std::exchange(child, nullptr) != nullptr;
      return has_begun ? repeat_after(failure)
                       : run_protocol(protocol_, problem_, options_, monitor_);
    }
    if (bytes.empty()) {
      children_.may_hold_engine = false;
      children_.give_back(std::move(child));
      return run_protocol(protocol_, problem_, options_, monitor_);
    }
    if (checker_) children_of(options_.checking.checker)->give_back(std::move(checker_));
    RunAnswer answer = answer_from(bytes);
    if (answer.is_spent) child->give_up();
    children_.give_back(std::move(child));
    return answer.has_machine_failed ? repeat() : conclude(std::move(answer));
  }

 private:
  RunOrder order_for(const NetworkOptions& network) const {
    const Graph& graph = *problem_.graph;
    const GraphLabels& labels = graph.labels();
    RunOrder order{.vertex_count = graph.vertex_count(),
                   .edges = graph.edges(),
                   .labels = {.names = labels.names,
                              .first_number = labels.first_number,
                              .aliases = labels.aliases},
                   .problem = problem_,
                   .network = network,
                   .options = options_,
                   .protocol = code_of(children_),
                   .silence = silence_after(children_.code().timeout).what(),
                   .wants_trace = options_.trace != nullptr};
    if (options_.checking.watches()) {
      const IdleChildren& checkers = *children_of(options_.checking.checker);
      order.checker = code_of(checkers);
      order.has_guest = checkers.may_be_guest;
    } else {
      order.wants_history = operations_judge(options_.checking.checker) != nullptr;
    }
    if (problem_.shares != nullptr) {
      const RunSetup setup = RunInput{protocol_, problem_, options_}.setup(0, graph.vertex_count());
      order.shares.emplace();
      for (Vertex v = 0; v < setup.last; ++v)
        order.shares->push_back(requests::written_share(setup, v));
    }
    if (options_.turn_log != nullptr) order.log_capacity = options_.turn_log->capacity;
    return order;
  }

  /// For python/locus/engine.py. Paths go as bytes, since they need not be UTF-8.
  static void write_request(marshal::Writer& out, const RunOrder& order) {
    using marshal::Tag;
    out.open(Tag::list, 3).open(Tag::list, engine_libraries().size());
    for (const std::string& path : engine_libraries()) out.string(path, Tag::bytes);
    const std::optional<RunOrder::Code>& checker = order.checker;
    out.string(order.has_guest
                   ? UserCode{.name = checker->name, .module = checker->module}.python_path()
                   : "",
               Tag::bytes);
    out.string(to_bytes(order), Tag::bytes);
  }

  std::string ask_checker(std::string_view request) {
    try {
      if (!checker_) checker_ = children_of(options_.checking.checker)->borrow();
      return std::string(checker_->pass_on(request));
    } catch (const HostFailure& failure) {
      checker_.reset();
      return fmt::format(R"(!{{"error":{}}})", json_string(failure.what()));
    }
  }

  RunResult conclude(RunAnswer answer) {
    if (answer.error) throw_error(answer.error->first, answer.error->second);
    if (options_.turn_log != nullptr) *options_.turn_log = std::move(answer.log);
    if (!options_.checking.watches()) {
      const RunInput input{protocol_, problem_, options_};
      check_outputs(input, answer.result);
      judge_history(input, answer.history, answer.result);
    }
    if (options_.trace != nullptr) trace_.end(answer.result);
    return std::move(answer.result);
  }

  [[noreturn]] static void throw_error(ExitStatus status, const std::string& message) {
    if (status == ExitStatus::check_failed) throw CheckFailure("{}", message);
    if (status == ExitStatus::bad_input) throw InputError("{}", message);
    throw Refusal("{}", message);
  }

  /// Turn by turn, the same run shows who has failed, and when.
  RunResult repeat() {
    checker_.reset();
    UserCode code = children_.code();
    code.quiet = true;
    return run_protocol(*code.load_protocol(), problem_, options_, monitor_);
  }

  /// The engine has gone down with Python.
  RunResult repeat_after(const HostFailure& failure) {
    if (failure.kind == HostFailure::Kind::machine) children_.code().machine_alarm.raise();
    RunResult result = repeat();
    if (result.status != RunStatus::complete || result.complaint) return result;
    return {.status = RunStatus::protocol_error,
            .error = fmt::format("{}; that did not happen again when the run was repeated",
                                 failure.what())};
  }

  const Protocol& protocol_;
  const Problem& problem_;
  RunOptions options_;
  Monitor& monitor_;
  IdleChildren& children_;
  TraceOnce trace_;
  std::unique_ptr<Conversation> checker_;
};

}  // namespace

RunResult run_near_code(const Protocol& protocol, const Problem& problem, const RunOptions& options,
                        const NetworkOptions& network, Monitor& monitor) {
  if (!can_leave(protocol, problem, options, network) || engine_libraries().empty())
    return run_protocol(protocol, problem, options, monitor);
  return ChildRun(protocol, problem, options, monitor).run(network);
}

}  // namespace locus
