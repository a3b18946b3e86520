#pragma once

#include "locus/harness/runs/audit.hpp"

namespace locus {

/// Repeats a valid run with other ports, with no root, with loose bounds and without the
/// neighbours' identifiers. Reports as `depends_on` those changes with which it fails. That is no
/// failure of the report, since a protocol may be meant to rely on them.
void report_reliance(Report& report, const Auditee& auditee, const Checking& checking,
                     Monitor& monitor);

}  // namespace locus
