#include "locus/harness/commands/command.hpp"

namespace locus {

const char* locus_version() {
  return LOCUS_VERSION;
}

}  // namespace locus
