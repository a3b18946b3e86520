#pragma once

#include <condition_variable>
#include <thread>

#include "locus/harness/lab/http_server.hpp"
#include "locus/harness/lab/lab_run.hpp"

namespace locus {

/// Answers the page. It runs one command at a time, on a thread of its own.
///
///     GET  /             the page
///     POST /files        keeps an upload, and returns its number
///     POST /runs         starts a command, cancels the one before, and returns its number
///     GET  /runs/N/K     that run's progress, and what it has to show from the Kth part on
///     POST /cancel       cancels the run
class Lab {
 public:
  Lab(LabRequestReader read, std::string page);
  Lab(const Lab&) = delete;
  Lab& operator=(const Lab&) = delete;
  ~Lab();

  /// One thread at a time may call this.
  HttpResponse answer(HttpRequest request);

 private:
  HttpResponse route(HttpRequest request);
  LabRequest parse_request(const std::string& body) const;
  void start(LabRequest request);
  void work(const std::stop_token& stop);

  const LabRequestReader read_;
  const std::string page_;
  std::map<std::uint64_t, std::shared_ptr<const std::string>> uploads_;
  std::uint64_t upload_count_ = 0;
  std::shared_ptr<LabRun> latest_;
  std::uint64_t run_count_ = 0;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::shared_ptr<LabRun> waiting_;
  std::jthread worker_;
};

}  // namespace locus
