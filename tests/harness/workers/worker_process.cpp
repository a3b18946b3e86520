#include "harness/workers/worker_process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>
#include <numeric>
#include <thread>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "support/program.hpp"
#include "support/skip.hpp"

namespace locus::test {

void wait_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("waited in vain");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

Background::Background(const std::string& command) {
  const std::string script = fmt::format("cd {}; exec {} >>{} 2>>{}", folder_.path(), command,
                                         folder_.write("out", ""), folder_.write("err", ""));
  id_ = fork();
  if (id_ < 0) throw std::runtime_error("cannot fork");
  if (id_ == 0) _exit(execl("/bin/sh", "sh", "-c", script.c_str(), nullptr));
}

Background::~Background() {
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::string Background::announced_address() const {
  wait_until([&] { return err().find('\n') != std::string::npos; });
  const std::string said = err();
  const std::string_view lead = "listening on ";
  if (said.find(lead) == std::string::npos) throw std::runtime_error(said);
  const std::size_t start = said.find(lead) + lead.size();
  return said.substr(start, said.find_first_of(" \n", start) - start);
}

nlohmann::json Background::result() const {
  siginfo_t end{};
  wait_until([&] {
    return waitid(P_PID, id_, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
  });
  nlohmann::json object = nlohmann::json::parse(out());
  object["exit"] = end.si_status;
  return object;
}

WorkerProcess::WorkerProcess(const std::string& options, const std::string& wrapper,
                             const std::string& host)
    : Background(fmt::format("{} {} worker --listen {}:0 --threads 1 {}", wrapper, program_path(),
                             host, options)),
      address(announced_address()) {}

std::uint64_t WorkerProcess::time_worked() const {
  const std::string status = contents_of(fmt::format("/proc/{}/stat", id()));
  return to_count(split(status, ' ').at(13)).value_or(0);
}

nlohmann::json WorkerProcess::during(const std::string& arguments,
                                     const std::function<void(const Background&)>& meddle) const {
  const std::uint64_t idle = time_worked();
  const Background client(program_path() + " " + arguments + " --json");
  wait_until([&] { return time_worked() >= idle + 10 || !client.out().empty(); });
  REQUIRE(client.out().empty());
  meddle(client);
  return client.result();
}

DelayingRelay::DelayingRelay(const std::string& target, const std::string& wrapper,
                             const std::string& host)
    : Background(fmt::format("{} python3 '{}' {} {}", wrapper,
                             std::filesystem::absolute("tests/harness/workers/relay.py").string(),
                             host, target)),
      address(announced_address()) {}

TlsFolder::TlsFolder() {
  REQUIRE(locus_json("worker --make-certificates " + path())["exit"] == 0);
}

nlohmann::json findings(nlohmann::json result) {
  for (const char* key : {"wall_s", "workers", "fell_back"}) result.erase(key);
  return result;
}

std::vector<std::uint64_t> shares(const nlohmann::json& result, const std::string& unit) {
  INFO(result.value("error", nlohmann::json()).dump()
       << result.value("workers", nlohmann::json()).dump());
  REQUIRE(result.at("exit") == 0);
  for (const char* work : {"samples", "vertices", "batches", "rows"})
    CHECK(result.at("fell_back").at(work) == 0);
  std::vector<std::uint64_t> done;
  for (const nlohmann::json& worker : result.at("workers")) {
    CHECK(worker.at("lost").is_null());
    done.push_back(worker.at(unit).get<std::uint64_t>());
  }
  return done;
}

std::uint64_t total(const std::vector<std::uint64_t>& shares) {
  return std::accumulate(shares.begin(), shares.end(), std::uint64_t{0});
}

bool skipped_without(const std::string& command) {
  const Outcome outcome = shell(command);
  if (outcome.status != 0) skip("`" + command + "` fails: " + outcome.err);
  return outcome.status != 0;
}

}  // namespace locus::test
