#pragma once

#include <string>

#include "locus/harness/lab/lab_run.hpp"

namespace locus {

/// Makes every run of the lessons, and writes them into one page that needs no server: index.html
/// in the folder. It replaces only a page of Locus's own.
void export_lessons(const std::string& folder, const LabRequestReader& read, Report& report,
                    Monitor& monitor);

}  // namespace locus
