#pragma once

#include "locus/harness/lab/lab_run.hpp"
#include "locus/harness/options/settings.hpp"

namespace locus {

/// A LabRequestReader. The page may repeat any option of `granted`, the lab's own command line.
LabRequest read_lab_request(const Settings& granted, const Json& json);

}  // namespace locus
