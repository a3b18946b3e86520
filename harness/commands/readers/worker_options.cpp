#include "locus/harness/commands/readers/worker_options.hpp"

#include "locus/harness/commands/readers/worker_brief.hpp"
#include "locus/harness/experiments/workers/orders.hpp"
#include "locus/harness/experiments/workers/pool.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::shared_ptr<Workers> make_workers(Settings& settings, std::string brief) {
  const auto credentials = settings.read(
      "tls", [](const std::string& folder) { return load_credentials(folder, Role::client); });
  std::vector<Address> addresses;
  for (const std::string& list : settings.texts("workers")) {
    for (const std::string_view text : split(list, ',')) {
      try {
        const Address address = parse_address(text);
        require_tls_off_loopback(address, credentials.has_value());
        if (std::ranges::count(addresses, address) > 0) {
          throw InputError("{} is given twice", address.text());
        }
        addresses.push_back(address);
      } catch (const InputError& error) {
        settings.fail("workers", error.what());
      }
    }
  }
  return std::make_shared<Workers>(
      std::make_shared<WorkerPool>(addresses, credentials, std::move(brief)));
}

}  // namespace

Job with_work_report(const std::shared_ptr<Workers>& workers, Job job) {
  if (!workers) return job;
  return [workers, job = std::move(job)](Report& report, Monitor& monitor) {
    try {
      job(report, monitor);
    } catch (const Error&) {
      report_tally(report, workers->pool().tally());
      throw;
    }
    report_tally(report, workers->pool().tally());
  };
}

std::shared_ptr<Workers> read_workers(Settings& settings) {
  settings.decline("tls", "without --workers");
  return settings.has("workers") ? make_workers(settings, {}) : nullptr;
}

std::shared_ptr<Workers> read_briefed_workers(Settings& settings, bool protocol_is_local) {
  if (!settings.has("workers")) return read_workers(settings);
  if (settings.has("trace")) settings.fail("trace", "cannot be recorded on --workers");
  read_seed(settings);
  Settings sent = settings;
  // Outputs are checked here.
  sent.erase("check");
  if (runs_code(sent)) {
    settings.fail("workers", "a worker runs no code that it is sent, and --protocol names code");
  }
  auto workers = make_workers(
      settings, pack(Order::brief, Brief{sent, settings.environment.input.take_recording()}));
  if (!protocol_is_local) return workers;
  // A part brings what these would say.
  for (const char* name : {"graph", "format", "root", "inputs"}) sent.erase(name);
  workers->pool().brief_for_parts = pack(Brief{std::move(sent)});
  return workers;
}

}  // namespace locus
