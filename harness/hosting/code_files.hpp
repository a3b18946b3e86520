#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "locus/harness/hosting/user_code.hpp"

namespace locus {

/// The existing files that the code's name refers to: itself, or those among the words of an
/// `exec:` command, but for the targets of `>`.
std::vector<std::string> files_named_by(const UserCode& code);

/// The same for folders.
std::vector<std::string> folders_named_by(const UserCode& code);

/// An `exec:` command with `root` before each absolute path for which `moves` holds.
std::string with_paths_under(std::string_view command, const std::string& root,
                             const std::function<bool(const std::string&)>& moves);

/// The text of a file of source code. Empty for any other, or one that cannot be read.
std::string source_text(const std::filesystem::path& file);

/// The modules, in any language, that these files seem to import, directly or not: code beside them
/// or in `folder` whose name stands in a line such as `require "./helper"`. A folder that is named
/// so stands for all the code in it. Nothing is run, and only files and folders that `accepts` are
/// taken.
std::vector<std::filesystem::path> mentioned_modules(
    const std::vector<std::filesystem::path>& files, const std::filesystem::path& folder,
    const std::function<bool(const std::filesystem::path&)>& accepts);

/// The files that hold the code: scripts and programs among those named, and the Python modules
/// that they import, but for installed ones. A FILE.py is loaded to find out, if `may_run`.
/// Throws an Error if Python does not answer.
std::vector<std::string> source_files(const UserCode& code, bool may_run);

}  // namespace locus
