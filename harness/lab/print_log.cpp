#include "locus/harness/lab/print_log.hpp"

#include <fmt/core.h>

#include "locus/models/base/text.hpp"

namespace locus {

void TextEnds::add(std::string_view text) {
  constexpr std::size_t kept = std::size_t{64} << 10U;
  const std::string_view start = text.substr(0, kept - head_.size());
  head_ += start;
  tail_ += text.substr(start.size());
  if (tail_.size() <= kept) return;
  dropped_ += tail_.size() - kept;
  tail_.erase(0, tail_.size() - kept);
}

std::string TextEnds::text(std::string_view remark) const {
  if (dropped_ == 0) return head_ + tail_;
  // Neither end is to show half a line, unless that is all it has.
  const std::string_view head = std::string_view(head_).substr(0, head_.rfind('\n'));
  const std::size_t first_end = tail_.find('\n');
  const std::string_view tail =
      std::string_view(tail_).substr(first_end < tail_.size() - 1 ? first_end + 1 : 0);
  const std::size_t missing = dropped_ + head_.size() - head.size() + tail_.size() - tail.size();
  return fmt::format("{}\n… {} left out{} …\n{}", head, counted(missing, "byte"), remark, tail);
}

}  // namespace locus
