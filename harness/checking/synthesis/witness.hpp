#pragma once

#include <vector>

#include "locus/harness/checking/synthesis/views.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus::synthesis {

/// Labellings that no algorithm solves together.
struct Witness {
  std::vector<Labelling> labellings;
  /// Whether it is proved that an algorithm solves the rest if any one is left out.
  bool is_minimal = false;
};

/// `constraints` cannot all hold, and are those of the patches with identifiers below `id_range`.
/// If it is interrupted, `witness` is empty or the smallest so far.
void find_witness(Witness& witness, const Question& question, const std::vector<Patch>& patches,
                  std::optional<Word> id_range, const WordTable& constraints, Views& views,
                  const Monitor& monitor);

}  // namespace locus::synthesis
