#pragma once

#include <string>

#include "locus/harness/checking/synthesis/synthesize.hpp"
#include "locus/harness/output/report.hpp"

namespace locus::synthesis {

/// As in "in 1 round, with identifiers below 6".
std::string terms_of(const Question& question, std::optional<Word> id_range);

/// The options with which `run` takes the algorithm on the first graph, and checks it.
std::string run_options(const Question& question);

/// The algorithm, as a Python protocol.
std::string python_for(const Question& question, const Answer& answer);

/// Reports `example`: what the algorithm does on the first graph.
void report_example(Report& report, const Question& question, Answer& answer);

/// Reports `witness`.
void report_witness(Report& report, const Question& question, Answer& answer);

}  // namespace locus::synthesis
