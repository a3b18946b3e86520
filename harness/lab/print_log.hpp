#pragma once

#include <array>
#include <memory>
#include <string>
#include <thread>

#include "locus/harness/hosting/host.hpp"

namespace locus {

/// Starts a user's code so that what it prints is kept, besides going on to our standard error.
class PrintLog final : public Hosting {
 public:
  PrintLog();
  PrintLog(const PrintLog&) = delete;
  PrintLog& operator=(const PrintLog&) = delete;
  ~PrintLog() override;

  std::unique_ptr<Host> start(const UserCode& code, const char* role) const override;

  /// Once the code has ended. Of a long log it returns the first and the last lines.
  std::string finish();

 private:
  void listen(const std::stop_token& stop);
  void keep(std::string_view text);

  std::array<int, 2> pipe_{};
  std::string head_;
  std::string tail_;
  /// The bytes between these two.
  std::size_t dropped_ = 0;
  std::jthread listener_;
};

}  // namespace locus
