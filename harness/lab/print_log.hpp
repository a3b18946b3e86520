#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "locus/harness/hosting/host.hpp"

namespace locus {

/// Starts a user's code so that what it prints is kept.
class PrintLog : public Hosting {
 public:
  /// Once the code has ended.
  virtual std::string finish() = 0;
};

/// The lab's is in piped_log.cpp, and the playground has its own.
std::unique_ptr<PrintLog> make_print_log();

/// The first and the last lines of a text that comes in pieces.
class TextEnds {
 public:
  void add(std::string_view text);
  /// `remark` follows the number of bytes that are left out.
  std::string text(std::string_view remark) const;

 private:
  std::string head_;
  std::string tail_;
  /// The bytes between these two.
  std::size_t dropped_ = 0;
};

}  // namespace locus
