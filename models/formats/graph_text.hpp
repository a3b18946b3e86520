#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/graph/limits.hpp"

namespace locus {

constexpr int most_nesting = 100;
constexpr std::size_t most_attributes = 1000;

/// A graph file's clean text and the place that its reader has reached, which messages name.
class GraphText {
 public:
  GraphText(std::string_view text, std::string source, std::vector<std::string>* notes,
            Monitor& monitor, GraphLimits limits = {})
      : text_(text),
        source_(std::move(source)),
        notes_(notes),
        monitor_(monitor),
        limits_(limits) {}

  std::string_view text() const { return text_; }
  const std::string& source() const { return source_; }
  Monitor& monitor() const { return monitor_; }
  const GraphLimits& limits() const { return limits_; }

  std::size_t offset() const { return offset_; }
  /// Also reports progress, and throws once the work is cancelled.
  void move_to(std::size_t offset) {
    offset_ = offset;
    if (++moves_ % 16384 == 0) report_progress();
  }
  /// `piece` must lie within text().
  void move_to(std::string_view piece) { move_to(piece.data() - text_.data()); }

  /// It counts the lines from where it was last asked.
  std::size_t line() const;
  /// "FILE:LINE".
  std::string place() const;
  [[noreturn]] void fail(std::string_view cause) const;
  /// Tells the user of a choice that was made about the current line.
  void note(std::string_view remark) const;

  // These throw a Refusal past a limit.
  void check_nesting(int depth) const;
  /// Every attribute takes room for all its `owners`, so scattered ones could fill the memory.
  void check_attributes(std::size_t attributes, double owners) const;

 private:
  void report_progress();

  std::string_view text_;
  std::string source_;
  std::vector<std::string>* notes_;
  Monitor& monitor_;
  GraphLimits limits_;
  std::size_t offset_ = 0;
  std::size_t moves_ = 0;
  mutable std::size_t counted_offset_ = 0;
  mutable std::size_t counted_line_ = 1;
};

}  // namespace locus
