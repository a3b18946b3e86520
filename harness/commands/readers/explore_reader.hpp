#pragma once

#include "locus/harness/checking/explore/request.hpp"
#include "locus/harness/options/settings.hpp"

namespace locus::exploring {

/// The monitor must outlive the request.
Request read_request(Settings& settings, Report& report, Monitor& monitor);

}  // namespace locus::exploring
