#include "locus/harness/experiments/workers/service.hpp"

#include "locus/harness/output/terminal.hpp"
#include "locus/harness/experiments/workers/brief.hpp"
#include "locus/harness/experiments/workers/remote_count.hpp"
#include "locus/harness/experiments/workers/remote_rows.hpp"
#include "locus/harness/experiments/workers/run_job.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

class Service {
 public:
  Service(CommandTable commands, unsigned threads, const std::string& version,
          const std::optional<Credentials>& credentials)
      : commands_(commands), threads_(threads), greeting_(greeting(version)) {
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
      const FileScope scope(FileScope::Mode::supply, brief_->files);
      run_job_.emplace(std::move(brief_->settings), in.get<GraphPart>(), monitor);
      return {};
    }
    if (order == Order::annealing) return set_up(count_job_, monitor).answer(in, monitor);
    return set_up(run_job_, monitor).answer(order, in, dialler_);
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
    const Experiment experiment = find_experiment(commands_, in.get<std::string>());
    auto row = in.get<Brief>();
    const FileScope scope(FileScope::Mode::supply, row.files);
    return pack(measure(experiment, std::move(row.settings), 1, monitor));
  }

  /// Only the first order tells what the brief is for. Its files are not needed after that.
  template <class Work>
  Work& set_up(std::optional<Work>& work, Monitor& monitor) {
    if (work) return *work;
    Unpacker::require(brief_.has_value());
    Brief brief = *std::exchange(brief_, std::nullopt);
    const FileScope scope(FileScope::Mode::supply, brief.files);
    return work.emplace(std::move(brief.settings), monitor);
  }

  CommandTable commands_;
  unsigned threads_;
  std::string greeting_;
  PeerDialler dialler_;
  bool is_greeted_ = false;
  std::optional<Brief> brief_;
  std::optional<RunJob> run_job_;
  std::optional<CountJob> count_job_;
};

}  // namespace

Listener::Session open_service(CommandTable commands, unsigned threads, const std::string& version,
                               const std::optional<Credentials>& credentials) {
  return std::bind_front(&Service::answer,
                         std::make_shared<Service>(commands, threads, version, credentials));
}

}  // namespace locus
