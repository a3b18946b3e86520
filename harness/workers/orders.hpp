#pragma once

#include "locus/actors/engines/engines.hpp"
#include "locus/actors/remote/bytes.hpp"
#include "locus/harness/sweep/measures.hpp"
#include "locus/models/readers/input_files.hpp"

// What a client asks of a worker. After the greeting, each request starts with its Order.

namespace locus {

enum class Order : std::uint8_t {
  /// What all later orders but `row` are about.
  brief,
  row,
  runs,
  shards,
  blocks,
  batches,
};

/// The first request and its answer start with this. Its form is the same in every version.
std::string greeting(std::string_view version);

/// All that a worker needs to set up the client's work for itself.
struct Brief {
  Settings settings;
  FileContents files;
};

/// Whether the protocol or the checker is a user's code.
bool runs_code(const Settings& settings);
/// Those of the files that the settings name that are there to be read.
FileContents read_named_files(Settings settings);

/// Leaves out the options that say where results go and which processors work.
void pack_brief(ByteWriter& out, const Settings& settings, const FileContents& files);
/// Throws a Refusal if the settings name code, or hold an option that pack_brief leaves out.
Brief unpack_brief(ByteReader& in);

/// What may differ between a run and its brief.
struct RunTerms {
  Engine engine = Engine::lockstep;
  std::uint64_t seed = 0;
  std::uint64_t network_seed = 0;
  std::uint32_t max_rounds = no_limit;
  std::optional<std::uint32_t> iterations;
  /// For the worker to check that it has arrived at the same.
  std::string protocol;

  bool operator==(const RunTerms&) const = default;
};

/// An order about the samples from `first` on.
std::string sample_order(Order order, const RunTerms& terms, std::uint32_t first,
                         std::uint32_t count);
RunTerms unpack_terms(ByteReader& in);

std::string row_order(const Experiment& experiment, const Settings& settings,
                      const FileContents& files);
std::string pack_measurement(const Measurement& measurement);
Measurement unpack_measurement(const Experiment& experiment, std::string_view bytes);

}  // namespace locus
