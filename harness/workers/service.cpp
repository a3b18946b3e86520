#include "locus/harness/workers/service.hpp"

#include "locus/harness/output/terminal.hpp"
#include "locus/harness/workers/remote_batches.hpp"
#include "locus/harness/workers/subject.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

class Service {
 public:
  Service(unsigned threads, const std::string& version)
      : threads_(threads), greeting_(greeting(version)) {}

  std::string answer(std::string_view request, Monitor& monitor) {
    if (!is_greeted_) return greet(request);
    ByteReader in(request);
    const Order order = in.get_kind(Order::batches);
    if (order == Order::row) return run_row(in, monitor);
    if (order == Order::brief) {
      ByteReader::require(!brief_ && !subject_ && !counted_);
      brief_ = unpack_brief(in);
      brief_->settings.set("threads", std::to_string(threads_));
      return {};
    }
    if (order == Order::batches) return set_up(counted_, monitor).answer(in, monitor);
    return set_up(subject_, monitor).answer(order, in);
  }

 private:
  std::string greet(std::string_view request) {
    is_greeted_ = request == greeting_;
    if (!is_greeted_) {
      log_line(fmt::format("refused a client that runs {}", in_quotes(trim(request))));
    }
    return ByteWriter().append(greeting_).put(threads_).take();
  }

  static std::string run_row(ByteReader& in, const Monitor& monitor) {
    const Experiment& experiment = find_experiment(in.get_text());
    Brief row = unpack_brief(in);
    const FileScope scope(FileScope::Mode::supply, row.files);
    return pack_measurement(measure(experiment, std::move(row.settings), 1, monitor));
  }

  /// Only the first order tells what the brief is for. Its files are not needed after that.
  template <class Work>
  Work& set_up(std::optional<Work>& work, Monitor& monitor) {
    if (work) return *work;
    ByteReader::require(brief_.has_value());
    Brief brief = *std::exchange(brief_, std::nullopt);
    const FileScope scope(FileScope::Mode::supply, brief.files);
    return work.emplace(std::move(brief.settings), monitor);
  }

  unsigned threads_;
  std::string greeting_;
  bool is_greeted_ = false;
  std::optional<Brief> brief_;
  std::optional<Subject> subject_;
  std::optional<CountSubject> counted_;
};

}  // namespace

Listener::Session open_service(unsigned threads, const std::string& version) {
  return std::bind_front(&Service::answer, std::make_shared<Service>(threads, version));
}

}  // namespace locus
