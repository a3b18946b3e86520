#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "locus/models/readers/input_source.hpp"

namespace locus {

struct ChangeFile;
class Hosting;
class RunObserver;

/// Learns whether work fails through the machine rather than through what was asked: memory runs
/// out, or a program cannot start. Such work is worth retrying. Its copies share what they learn.
class MachineAlarm {
 public:
  void raise() const { *is_raised_ = true; }
  bool is_raised() const { return *is_raised_; }

 private:
  std::shared_ptr<std::atomic<bool>> is_raised_ = std::make_shared<std::atomic<bool>>(false);
};

/// Where a command runs, as opposed to what it is asked to do.
struct Environment {
  InputSource input;
  /// The file of `--changes`, once it has been read.
  std::shared_ptr<const ChangeFile> changes;
  /// Where users' code runs. Null stands for child processes.
  const Hosting* hosting = nullptr;
  /// Set where a page will show the work: under --report, and in the lab.
  RunObserver* observer = nullptr;
  /// Set for one run among many, whose costs must be repeatable: `actors` is then no default.
  bool in_bulk = false;
  /// Set for a case of `grade`, where all work is charged to the submission.
  bool is_graded = false;
  /// If set, `--out` may only repeat the bytes that are in its file, and this says why.
  std::string objection_to_result;
  MachineAlarm machine_alarm;
};

}  // namespace locus
