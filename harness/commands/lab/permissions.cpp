#include "locus/harness/commands/lab/permissions.hpp"

#include "locus/harness/options/catalogue.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/graph_source.hpp"
#include "locus/models/gibbs/model_source.hpp"
#include "locus/models/graph/lifts.hpp"

namespace locus {
namespace {

using Uploads = std::map<std::string, std::string>;

/// A value of an option that may name a file, made safe to pass on.
std::string admit_input(std::string_view option, const std::string& value, const Uploads& uploads) {
  if (uploads.contains(value)) return uploads.at(value);
  if (option == "graph" && is_generator(value)) return value;
  if (option == "start" && (value == "zeros" || value == "random")) return value;
  if (option == "ports" && (value == "sorted" || value == "random")) return value;
  if (const auto base = option == "graph" ? base_of_lift(value) : std::nullopt)
    return value.substr(0, value.size() - base->size()) +
           admit_input(option, std::string(*base), uploads);
  if (option == "model") {
    const NamedModel named = parse_named_model(value);
    const std::string& source = named.source;
    if (source.empty() && !names_model_file(value)) return value;
    if (!source.empty() && value.ends_with(source)) {
      const bool is_target = named.parameters.family == Family::homomorphism;
      return value.substr(0, value.size() - source.size()) +
             admit_input(is_target ? "graph" : "lists", source, uploads);
    }
  }
  throw InputError("{} is not {}a file that was uploaded or given to locus lab", in_quotes(value),
                   option == "graph" ? "a generator, or " : "");
}

}  // namespace

bool page_may_set(std::string_view option) {
  // It changes nothing of the run, and only adds to what is told of it.
  if (option == "story") return true;
  const OptionInfo* info = find_option(option);
  return info != nullptr && info->describes_run() && !info->has_any(Trait::protects_machine);
}

Settings admit(const Settings& asked, const Command& command, const Settings& granted,
               const Uploads& upload_paths) {
  Settings admitted = Settings(asked).take_tables();
  for (const auto& [name, entry] : asked.entries()) {
    const auto grant = granted.entries().find(name);
    const bool is_granted = grant != granted.entries().end() &&
                            grant->second.values == entry.values &&
                            !upload_paths.contains(entry.values[0]);
    if (!is_granted && !page_may_set(name)) {
      throw InputError("the lab does not take the option {}", in_quotes(name));
    }
    if (!command.takes(name))
      throw InputError("--{} has no effect on locus {}", name, command.name);
    for (const std::string& value : entry.values) {
      if (!is_granted && names_code(name, value)) {
        asked.fail(name, fmt::format("the page cannot name code; start locus lab --{} {}", name,
                                     printable(value)));
      }
      const bool may_open = !is_granted && find_option(name)->kind == ValueKind::input;
      try {
        admitted.add(name, may_open ? admit_input(name, value, upload_paths) : value);
      } catch (const InputError& error) {
        asked.fail(name, error.what());
      }
    }
  }
  return admitted;
}

}  // namespace locus
