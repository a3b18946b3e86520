#pragma once

#include "locus/harness/lab/lab_run.hpp"
#include "locus/harness/options/settings.hpp"

namespace locus {

/// The graphs, models, protocols and samplers that the page offers.
Json lab_menus();

/// A LabRequestReader. The page may repeat any option of `granted`, the lab's own command line.
LabRequest read_lab_request(const Settings& granted, const Json& json);

}  // namespace locus
