#pragma once

#include "locus/actors/remote/archive.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/models/readers/input_files.hpp"

namespace locus {

/// A job's options and input files: all that a worker needs to set the job up for itself.
struct Brief {
  Settings settings;
  FileContents files;
};

/// Whether the protocol or the checker is a user's code.
bool runs_code(const Settings& settings);
/// Those of the files that the settings name that are there to be read.
FileContents read_named_files(Settings settings);

/// Leaves out the options that say where results go and which processors work.
void save(Packer& out, const Brief& brief);
/// Throws a Refusal if the settings name code, or hold an option that `save` leaves out.
void load(Unpacker& in, Brief& brief);

}  // namespace locus
