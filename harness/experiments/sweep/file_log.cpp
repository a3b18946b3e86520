#include "locus/harness/experiments/sweep/file_log.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cstring>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "locus/harness/experiments/sweep/file_digests.hpp"
#include "locus/harness/hosting/child_host.hpp"

namespace locus {

FileLog::FileLog() : descriptor_(memfd_create("locus-opened", MFD_CLOEXEC)) {
  if (descriptor_ < 0) throw Refusal("cannot share memory with Python: {}", std::strerror(errno));
}

FileLog::~FileLog() {
  close(descriptor_);
}

std::string FileLog::path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
}

std::unique_ptr<Host> FileLog::start(const UserCode& code, const char* role) const {
  if (code.kind() != UserCode::Kind::python || !code.module.empty()) return start_child(code, role);
  return start_child(code, role, {.variables = {"LOCUS_OPENED_LOG=" + path()}});
}

void FileLog::add_to(Measurement& measurement) const {
  std::multimap<std::string, nlohmann::json> read;
  std::set<std::string> written;
  std::ifstream log(path());
  for (std::string line; std::getline(log, line);) {
    const auto entry = nlohmann::json::parse(line, nullptr, false);
    if (!entry.is_array() || entry[0] == "unseen") {
      measurement.may_have_read_more = true;
    } else if (entry[0] == "wrote") {
      written.insert(entry[1].get<std::string>());
    } else {
      read.emplace(entry[1], entry[2]);
    }
  }
  for (const auto& [file, changed] : read) {
    struct stat status{};
    const bool exists = stat(file.c_str(), &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) continue;
    // What the code writes too is its own cache or log, and a pipe cannot be read again.
    if (written.contains(file) || (exists && !S_ISREG(status.st_mode))) {
      measurement.may_have_read_more = true;
      continue;
    }
    const nlohmann::json now =
        exists ? nlohmann::json(status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec)
               : nullptr;
    if (now != changed) throw changed_under_sweep(file);
    measurement.files_read.push_back(file);
  }
}

}  // namespace locus
