#include <memory>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/counting/exact_count.hpp"
#include "locus/harness/execution/execution.hpp"
#include "locus/harness/instance/instance_settings.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/models/exact/uai_results.hpp"

namespace locus {
namespace {

enum class Method : std::uint8_t { automatic, exact, elimination, enumeration };

ExactCount count_with(Method method, const Model& model, const EliminationOptions& options,
                      Monitor& monitor) {
  if (method == Method::enumeration) {
    return count_by_enumeration(model, enumerate(model, {}, monitor));
  }
  if (method == Method::elimination) {
    return count_by_elimination(Elimination(model, monitor), options, monitor);
  }
  return count_exactly(model, options, monitor);
}

Job prepare_count(Settings& settings, Report& report, Monitor& monitor) {
  const auto method = static_cast<Method>(
      settings.choice("method", {"auto", "exact", "elimination", "enumeration"}).value_or(0));
  const std::optional<std::string> out = settings.text("out");
  if (out && extension_of(*out) != ".pr") settings.fail("out", "count writes a .PR file");
  EliminationOptions options;
  if (method != Method::enumeration) {
    options = read_elimination_options(settings);
    options.threads = read_threads(settings);
  }
  const auto instance = std::make_shared<const Instance>(read_instance(settings, report, monitor));

  return [=](Report& result, Monitor& progress) {
    std::optional<OutputFile> file;
    if (out) file.emplace(*out);
    const ExactCount count = count_with(method, instance->model, options, progress);
    report_exact_count(result, count);
    if (file) {
      file->write(pr_text(count.log_z));
      file->commit();
      result.line("written", *out);
    }
  };
}

}  // namespace

Command count_command() {
  return {.name = "count",
          .summary = "the partition function: how many colourings, matchings, ...",
          .options = {"Graph", "Model", "Counting", "Limits", "threads", "out"},
          .prepare = prepare_count,
          .notes = model_help()};
}

}  // namespace locus
