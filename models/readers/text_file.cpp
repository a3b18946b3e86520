#include "locus/models/readers/text_file.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

std::string read_text(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError("cannot read {}: {}", printable(path), std::strerror(errno));
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace locus
