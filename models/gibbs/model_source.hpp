#pragma once

#include <string>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/gibbs/named_models.hpp"
#include "locus/models/readers/input_source.hpp"

namespace locus {

/// Values to fix.
struct Conditions {
  /// A file in the UAI evidence format, or empty.
  std::string evidence;
  /// Each as "NAME=VALUE".
  std::vector<std::string> pins;
  /// For the evidence, and for the model's own files.
  InputSource input;
};

/// Whether the text stands for a file, and so not for a named model.
bool names_model_file(const std::string& text, const InputSource& input = {});

/// A UAI or DIMACS CNF file. The network joins the variables that share a factor, fixed or not.
Instance load_uai_instance(const std::string& path, const Conditions& conditions = {},
                           Monitor& monitor = no_monitor());

/// Any named model, with its lists or target graph read from where it says.
Instance load_instance(Graph graph, NamedModel named, const Conditions& conditions = {},
                       Monitor& monitor = no_monitor());

}  // namespace locus
