// The library that a Python child loads to carry out whole runs. python/locus/engine.py calls it,
// and hosting/child_run.cpp gives the orders.

#include <sys/types.h>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "locus/actors/engines/engines.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/harness/hosting/conversation.hpp"
#include "locus/harness/hosting/requests.hpp"
#include "locus/harness/hosting/run_order.hpp"
#include "locus/harness/hosting/vitals.hpp"
#include "locus/models/base/budget_clock.hpp"

namespace locus {

struct PyObject;

/// Functions of Python's stable interface. Given by address, they need no header or library.
struct PythonApi {
  PyObject* (*new_bytes)(const char*, ssize_t);
  int (*read_bytes)(PyObject*, char**, ssize_t*);
  PyObject* (*call)(PyObject*, ...);
  void (*release)(PyObject*);
  void (*clear_error)();
};

namespace {

/// One of Python's from bytes to bytes.
class PythonFunction {
 public:
  PythonFunction(const PythonApi& api, PyObject* function) : api_(api), function_(function) {}
  PythonFunction(const PythonFunction&) = delete;
  PythonFunction& operator=(const PythonFunction&) = delete;
  ~PythonFunction() { api_.release(result_); }

  /// The result is valid until the next call.
  std::string_view operator()(std::string_view bytes) {
    api_.release(std::exchange(result_, nullptr));
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size follows.
    if (PyObject* argument = api_.new_bytes(bytes.data(), std::ssize(bytes))) {
      result_ = api_.call(function_, argument, nullptr);
      api_.release(argument);
    }
    char* start = nullptr;
    ssize_t size = 0;
    if (result_ == nullptr || api_.read_bytes(result_, &start, &size) != 0) {
      api_.clear_error();
      throw HostFailure("Python was interrupted, or is out of memory", HostFailure::Kind::machine);
    }
    return {start, static_cast<std::size_t>(size)};
  }

 private:
  const PythonApi& api_;
  PyObject* function_;
  PyObject* result_ = nullptr;
};

/// The interpreter around us, as one run sees it.
struct Interpreter final : Hosting, Monitor {
  Interpreter(const PythonApi& functions, Vitals& shared, const RunOrder& given,
              PyObject* of_protocol, PyObject* of_checker)
      : api(functions), vitals(shared), order(given), protocol(of_protocol), checker(of_checker) {}

  std::unique_ptr<Host> start(const UserCode& code, const char* role) const override;
  void progress(std::string_view /*activity*/, double done, double /*total*/) override {
    vitals.round.store(done, std::memory_order_relaxed);
  }

  /// The engines ask this just before they look at their budget.
  bool cancelled() const override {
    if (vitals.excused != 0)
      excuse_from_budgets(std::chrono::nanoseconds(vitals.excused.exchange(0)));
    return false;
  }

  void wait_for_locus() const {
    using namespace std::chrono_literals;
    while (std::chrono::steady_clock::now() > vitals.last_look.load() + 1s)
      std::this_thread::sleep_for(20ms);
  }
  /// Only we write it.
  void beat() const {
    vitals.beats.store(vitals.beats.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

  const PythonApi& api;
  Vitals& vitals;
  const RunOrder& order;
  PyObject* protocol;
  PyObject* checker;
  mutable bool has_protocol = false;
  mutable bool has_failed = false;
};

class InterpreterHost final : public Host {
 public:
  /// Code in another process has a timeout of its own, which Locus sees to.
  InterpreterHost(const Interpreter& python, PyObject* respond, std::string_view hello,
                  bool is_here)
      : python_(python), respond_(python.api, respond), hello_(hello), is_here_(is_here) {}

  std::string_view exchange(std::string_view request) override {
    // To be greeted again, the user's file would have to run once more.
    if (!hello_.empty()) return std::exchange(hello_, {});
    Vitals& vitals = python_.vitals;
    const auto silence = [&] { return HostFailure(python_.order.silence); };
    python_.wait_for_locus();
    if (!is_here_) return unless_error(respond_(request));
    std::string_view answer;
    python_.beat();
    try {
      answer = unless_error(respond_(request));
    } catch (const HostFailure& failure) {
      python_.beat();
      python_.has_failed = true;
      throw vitals.timed_out.exchange(false) ? with_traceback(silence(), failure) : failure;
    }
    python_.beat();
    if (!vitals.timed_out) return answer;
    vitals.timed_out = false;
    python_.has_failed = true;
    throw silence();
  }
  std::atomic<std::uint32_t>& speaker() override { return python_.vitals.speaker; }

 private:
  const Interpreter& python_;
  PythonFunction respond_;
  std::string_view hello_;
  bool is_here_;
};

std::unique_ptr<Host> Interpreter::start(const UserCode& /*code*/, const char* role) const {
  if (std::string_view(role) != "protocol")
    return std::make_unique<InterpreterHost>(*this, checker, order.checker.value().hello,
                                             order.has_guest);
  if (std::exchange(has_protocol, true))
    throw Refusal("one Python cannot hold two copies of a protocol");
  return std::make_unique<InterpreterHost>(*this, protocol, order.protocol.hello, true);
}

/// Sends the events to Locus, many at a time.
class TraceSender final : public TraceSink {
 public:
  TraceSender(const PythonApi& api, PyObject* send) : send_(api, send) {}

  void record(const TraceEvent& event) override {
    bytes_ += to_bytes(event);
    if (bytes_.size() > 1U << 14U) flush();
  }
  void flush() {
    if (!bytes_.empty()) send_(std::exchange(bytes_, {}));
  }

 private:
  PythonFunction send_;
  std::string bytes_;
};

void carry_out(RunOrder& order, Interpreter& python, TraceSink& trace, const MachineAlarm& alarm,
               RunAnswer& answer) {
  const auto user_code = [&](const RunOrder::Code& code) {
    return UserCode{.name = code.name,
                    .module = code.module,
                    .falls = code.falls,
                    .roles = code.roles,
                    .machine_alarm = alarm,
                    .hosting = &python};
  };
  const Graph graph(order.vertex_count, std::exchange(order.edges, {}), std::move(order.labels));
  const Network network(graph, order.network);
  const auto protocol = host_protocol(user_code(order.protocol));
  const auto checker = order.checker ? host_checker(user_code(*order.checker)) : nullptr;
  order.problem.graph = &graph;
  std::optional<requests::WrittenShares> shares;
  if (order.shares) order.problem.shares = &shares.emplace(std::move(*order.shares));
  RunOptions& options = order.options;
  // Python is called on the thread that holds its lock.
  options.threads = 1;
  options.network = &network;
  options.checking.checker = checker.get();
  if (order.wants_trace) options.trace = &trace;
  if (order.log_capacity) options.turn_log = &(answer.log = {*order.log_capacity});
  answer.result = run_protocol(*protocol, order.problem, options, python,
                               order.wants_history ? &answer.history : nullptr);
}

RunAnswer answer_to(RunOrder order, const PythonApi& api, Vitals& vitals, PyObject* protocol,
                    PyObject* checker, PyObject* send) {
  Interpreter python(api, vitals, order, protocol, checker);
  TraceSender trace(api, send);
  const MachineAlarm alarm;
  RunAnswer answer;
  try {
    carry_out(order, python, trace, alarm, answer);
  } catch (const Error& error) {
    answer.error = {error.status(), error.what()};
  }
  answer.has_machine_failed = alarm.is_raised();
  if (!answer.has_machine_failed) trace.flush();
  answer.is_spent =
      python.has_failed || answer.error || answer.result.status == RunStatus::protocol_error;
  return answer;
}

}  // namespace
}  // namespace locus

/// `protocol` and `checker` answer requests, and `send` passes news on. Returns a RunAnswer, as
/// bytes.
extern "C" locus::PyObject* locus_run(const locus::PythonApi* api, locus::Vitals* vitals,
                                      const char* bytes, std::size_t size,
                                      locus::PyObject* protocol, locus::PyObject* checker,
                                      locus::PyObject* send) noexcept {
  using namespace locus;
  ++vitals->beats;
  std::string packed;
  try {
    packed = to_bytes(answer_to(order_from({bytes, size}), *api, *vitals, protocol, checker, send));
  } catch (const std::exception&) {
    // What is left is a lack of memory.
    packed = to_bytes(RunAnswer{.has_machine_failed = true, .is_spent = true});
  }
  ++vitals->beats;
  return api->new_bytes(packed.data(), std::ssize(packed));
}
