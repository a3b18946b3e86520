#include <thread>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/readers/execution_reader.hpp"
#include "locus/harness/commands/workers/service.hpp"
#include "locus/harness/output/terminal.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

void report_certificates(const std::string& folder, Report& report, Monitor& /*monitor*/) {
  make_certificates(folder);
  report.set_text("folder", folder);
  report.line("made", folder + ", with ca.pem, worker.pem and client.pem");
  report.line("next",
              "copy ca.pem and worker.pem to a folder on each worker, and give that as "
              "--tls there and this one here");
}

Job prepare_worker(Settings& settings, Report& /*report*/, Monitor& /*monitor*/) {
  if (const auto folder = settings.text("make-certificates")) {
    return std::bind_front(report_certificates, *folder);
  }
  const auto credentials = settings.read(
      "tls", [](const std::string& folder) { return load_credentials(folder, Role::worker); });
  const auto read_address = [&](const std::string& text) {
    Address address = parse_address(text);
    require_tls_off_loopback(address, credentials.has_value());
    return address;
  };
  const Address address =
      settings.read("listen", read_address).value_or(Address{"127.0.0.1", 7400});
  return [=, threads = read_threads(settings)](Report& report, Monitor& monitor) {
    const Listener listener(address, credentials, [threads, credentials] {
      return open_service(threads, locus_version(), credentials);
    });
    log_line(fmt::format("locus {} is listening on {} with {}{}", locus_version(),
                         listener.address().text(), counted(threads, "thread"),
                         credentials ? ", behind mutual TLS" : ""));
    report.set_text("address", listener.address().text());
    while (!monitor.cancelled()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  };
}

}  // namespace

Command worker_command() {
  return {
      .name = "worker",
      .summary = "lend this machine to runs started elsewhere",
      .options = {"Lending", "tls", "threads"},
      .prepare = prepare_worker,
      .notes =
          "It serves until Ctrl-C. Give its address to sample, verify, marginals, run, count or\n"
          "sweep as --workers.\n\n"
          "Examples:\n"
          "  locus worker --listen 127.0.0.1:7400\n"
          "  locus worker --make-certificates certs\n"
          "  locus worker --listen 0.0.0.0:7400 --tls certs"};
}

}  // namespace locus
