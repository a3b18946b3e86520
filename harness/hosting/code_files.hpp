#pragma once

#include <string>
#include <vector>

#include "locus/harness/hosting/user_code.hpp"

namespace locus {

/// The existing files that the code's name refers to: itself, or those among the words of an
/// `exec:` command, but for the targets of `>`.
std::vector<std::string> files_named_by(const UserCode& code);

/// The files that hold the code: scripts and programs among those named, and the Python modules
/// that they import, but for installed ones. A FILE.py is loaded to find out, if `may_run`.
/// Throws an Error if Python does not answer.
std::vector<std::string> source_files(const UserCode& code, bool may_run);

}  // namespace locus
