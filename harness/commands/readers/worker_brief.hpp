#pragma once

#include "locus/actors/remote/archive.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/models/readers/input_source.hpp"

namespace locus {

/// A job's options and input files: all that a worker needs to set the job up for itself.
struct Brief {
  Settings settings;
  /// Once loaded, they are the only files of the settings' environment instead.
  FileContents files;
};

/// Whether the protocol or the checker is a user's code.
bool runs_code(const Settings& settings);
/// The order to run a row of a sweep. None if it names code, or a file that cannot be read.
std::optional<std::string> row_order(const std::string& command, const Settings& settings);

/// Leaves out the options that say where results go and which processors work.
void save(Packer& out, const Brief& brief);
/// Throws a Refusal if the settings name code, or hold an option that `save` leaves out.
void load(Unpacker& in, Brief& brief);

}  // namespace locus
