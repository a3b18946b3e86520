#include "locus/models/base/monitor.hpp"

#include "locus/models/base/error.hpp"

namespace locus {

void Monitor::check() const {
  if (cancelled()) throw Interrupted("interrupted");
}

Monitor& no_monitor() {
  static Monitor monitor;
  return monitor;
}

}  // namespace locus
