#include <fmt/core.h>

#include "locus/harness/maelstrom/workloads/workload.hpp"

namespace locus::maelstrom {
namespace {

class Echo final : public Workload {
 public:
  explicit Echo(const WorkloadOptions& options) : excuses_silence_(options.stops_nodes) {}

  Body request(std::uint32_t /*client*/, Random& random) override {
    return {{"type", "echo"}, {"echo", fmt::format("Say {} again", random.below(1000))}};
  }

  void record(const Exchange& exchange) override {
    if (!exchange.is_ok()) {
      if (exchange.reply.is_null() && excuses_silence_) return;
      verdict_.add({"no-echo",
                    exchange.reply.is_null()
                        ? "a request got no reply. Does the node answer it, and flush its output?"
                        : "a request got an error, but each must get its echo",
                    {exchange.call.id}});
    } else if (any_in(exchange.reply, "echo") != exchange.request["echo"]) {
      verdict_.add({"wrong-echo", "the reply differs from the request", {exchange.call.id}});
    }
  }

  histories::Verdict judge(Monitor& /*monitor*/) override { return verdict_; }

 private:
  bool excuses_silence_;
  histories::Verdict verdict_;
};

}  // namespace

std::unique_ptr<Workload> echo_workload(const WorkloadOptions& options) {
  return std::make_unique<Echo>(options);
}

}  // namespace locus::maelstrom
