#include "locus/harness/commands/workers/service.hpp"

#include "locus/harness/commands/readers/count_reader.hpp"
#include "locus/harness/commands/readers/sampling_reader.hpp"
#include "locus/harness/commands/readers/scenario_reader.hpp"
#include "locus/harness/commands/readers/worker_brief.hpp"
#include "locus/harness/commands/sweep/rows.hpp"
#include "locus/harness/experiments/workers/packed_results.hpp"
#include "locus/harness/experiments/workers/remote_count.hpp"
#include "locus/harness/experiments/workers/run_job.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/output/terminal.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

class Service {
 public:
  Service(unsigned threads, const std::string& version,
          const std::optional<Credentials>& credentials)
      : threads_(threads), greeting_(greeting(version)) {
    dialler_.heading = pack(Order::mail);
    dialler_.dial = [credentials, words = greeting_](const Address& address,
                                                     const Monitor& monitor) {
      auto connection = std::make_unique<Connection>(address, credentials, monitor);
      Unpacker::require(connection->ask(words, monitor).starts_with(words));
      return connection;
    };
  }

  std::string answer(std::string_view request, Monitor& monitor) {
    if (!is_greeted_) return greet(request);
    Unpacker in(request);
    const auto order = in.get<Order>();
    if (order == Order::row) return run_row(in, monitor);
    if (order == Order::mail) {
      PeerInbox::receive(in);
      return {};
    }
    if (order == Order::brief || order == Order::part) {
      Unpacker::require(!brief_ && !run_job_ && !count_job_);
      brief_ = in.get<Brief>();
      brief_->settings.set("threads", std::to_string(threads_));
      if (order == Order::brief) return {};
      auto part = in.get<GraphPart>();
      const auto graph = std::make_shared<const Graph>(graph_of(part));
      run_job_.emplace(read_scenario(brief_->settings, graph, monitor), std::move(part), monitor);
      return {};
    }
    if (order == Order::annealing) return count_job(monitor).answer(in, monitor);
    return run_job(monitor).answer(order, in, dialler_);
  }

 private:
  std::string greet(std::string_view request) {
    is_greeted_ = request == greeting_;
    if (!is_greeted_) {
      log_line(fmt::format("refused a client that runs {}", in_quotes(trim(request))));
    }
    return greeting_ + pack(threads_);
  }

  std::string run_row(Unpacker& in, const Monitor& monitor) const {
    const Experiment experiment = find_experiment(in.get<std::string>());
    auto row = in.get<Brief>();
    return pack(measure(experiment, std::move(row.settings), 1, monitor));
  }

  /// Only the first order tells what the brief is for. Its files are not needed after that.
  Settings take_brief() {
    Unpacker::require(brief_.has_value());
    return std::exchange(brief_, std::nullopt)->settings;
  }

  RunJob& run_job(Monitor& monitor) {
    if (run_job_) return *run_job_;
    Settings settings = take_brief();
    Report unread;
    if (!settings.has("model")) {
      const auto graph = std::make_shared<const Graph>(read_graph(settings, unread, monitor));
      return run_job_.emplace(read_scenario(settings, graph, monitor), std::nullopt, monitor);
    }
    Instance instance = read_instance_to_sample(settings, unread, monitor);
    const SamplingOptions options = read_sampling_options(settings, instance, monitor);
    const Execution execution = read_sampling_execution(settings, instance, options);
    return run_job_.emplace(std::move(instance), options, execution, monitor);
  }

  CountJob& count_job(Monitor& monitor) {
    if (count_job_) return *count_job_;
    Settings settings = take_brief();
    Report unread;
    Instance instance = read_instance(settings, unread, monitor);
    const CountOptions options = read_count_options(settings, instance.graph);
    return count_job_.emplace(std::move(instance), options, monitor);
  }

  unsigned threads_;
  std::string greeting_;
  PeerDialler dialler_;
  bool is_greeted_ = false;
  std::optional<Brief> brief_;
  std::optional<RunJob> run_job_;
  std::optional<CountJob> count_job_;
};

}  // namespace

Listener::Session open_service(unsigned threads, const std::string& version,
                               const std::optional<Credentials>& credentials) {
  return std::bind_front(&Service::answer,
                         std::make_shared<Service>(threads, version, credentials));
}

}  // namespace locus
