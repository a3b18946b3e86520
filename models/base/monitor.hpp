#pragma once

#include <string_view>

namespace locus {

/// How long work reports its progress and learns that it should stop. Any thread may call it.
/// The base class shows nothing and never cancels.
class Monitor {
 public:
  virtual ~Monitor() = default;

  /// `total` is 0 when it is unknown. Cheap enough to call a few thousand times a second.
  virtual void progress(std::string_view /*activity*/, double /*done*/, double /*total*/) {}
  virtual bool cancelled() const { return false; }

  /// Throws Interrupted once the work is cancelled.
  void check() const;
};

/// Hides the progress of an inner piece of work, but still cancels it.
class QuietMonitor : public Monitor {
 public:
  explicit QuietMonitor(const Monitor& outer) : outer_(outer) {}
  bool cancelled() const override { return outer_.cancelled(); }

 private:
  const Monitor& outer_;
};

Monitor& no_monitor();

}  // namespace locus
