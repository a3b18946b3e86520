#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace locus {

class Report;

enum class WorkUnit : std::uint8_t {
  /// Whole runs, with or without an engine.
  samples,
  /// Of a split run.
  vertices,
  /// Of a count's runs.
  batches,
  rows,
  /// Those that a worker held for a split run.
  edges,
  /// Those that went from one part of a split run to another.
  packets,
};

struct WorkDone {
  std::array<std::uint64_t, 6> amounts{};

  void add(WorkUnit unit, std::uint64_t amount) {
    amounts.at(static_cast<std::size_t>(unit)) += amount;
  }
};

/// Who did how much of a command's work. Only results that the client took are counted.
struct WorkTally {
  struct Worker {
    std::string address;
    /// 0 until it has answered.
    unsigned threads = 0;
    /// Why it was given up, if it was.
    std::optional<std::string> lost;
    WorkDone done;
  };

  std::vector<Worker> workers;
  /// What was meant for the workers, and was left to the client.
  WorkDone fell_back;
};

/// The keys `workers` and `fell_back`, and their lines.
void report_tally(Report& report, const WorkTally& tally);

}  // namespace locus
