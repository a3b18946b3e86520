#pragma once

#include <memory>
#include <string>

#include "locus/harness/experiments/sweep/measures.hpp"
#include "locus/harness/hosting/host.hpp"

namespace locus {

/// Starts a row's Python so that it notes the files that it opens. See python/locus/opened.py.
class FileLog final : public Hosting {
 public:
  FileLog();
  FileLog(const FileLog&) = delete;
  FileLog& operator=(const FileLog&) = delete;
  ~FileLog() override;

  std::unique_ptr<Host> start(const UserCode& code, const char* role) const override;

  /// Once the row has ended. Throws an InputError if a file has changed since it was opened.
  void add_to(Measurement& measurement) const;

 private:
  std::string path() const;

  int descriptor_;
};

}  // namespace locus
