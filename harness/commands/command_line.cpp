#include "locus/harness/commands/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <string_view>

#include "locus/harness/commands/manual.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/output/terminal.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::string overview() {
  std::string text =
      "Locus emulates asynchronous networks for the LOCAL model.\n\n"
      "Usage: locus COMMAND [OPTIONS]\n\n";
  for (const Command& command : commands()) {
    text += fmt::format("  {:<11} {}\n", command.name, command.summary);
  }
  return text +
         "\nTry:\n  locus sample --graph torus:8x8 --model coloring:q=12 --loss 10%\n"
         "  locus COMMAND --help\n";
}

void declare_options(CLI::App& parser, const Command& command) {
  if (!command.positional.empty()) {
    CLI::Option* words = parser.add_option(command.positional)->type_name("");
    if (std::ranges::count(command.repeatable, command.positional) > 0) {
      words->expected(1, -1)->allow_extra_args();
    }
  }
  for (const OptionInfo& info : command.flags()) {
    const std::string name = fmt::format("--{}", info.name);
    const std::string help(info.help);
    CLI::Option* option =
        info.kind == ValueKind::flag
            ? parser.add_flag(name, help)
            : parser.add_option(name, help)->type_name(std::string(info.placeholder));
    option->group(std::string(info.heading))->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
}

[[noreturn]] void reject_word(const Command& command, const std::string& word) {
  if (!word.starts_with('-')) {
    throw InputError("unexpected {}; a value follows its option, as in --graph cycle:4",
                     in_quotes(word));
  }
  const std::string option = word.substr(0, word.find('='));
  const std::string name = option.substr(std::min(option.find_first_not_of('-'), option.size()));
  if (find_option(name) != nullptr && !command.takes(name)) {
    throw InputError("--{} has no effect on locus {}", name, command.name);
  }
  if (find_option(name) != nullptr && find_option(name)->has_any(Trait::file_only)) {
    throw InputError("--{0} is no longer an option; to repeat an old run, put {0} in a scenario",
                     name);
  }
  std::vector<std::string> known;
  for (const OptionInfo& other : command.flags()) known.push_back(fmt::format("--{}", other.name));
  throw InputError("unknown option {}{}", in_quotes(option), suggestion("--" + name, known));
}

/// With hyphens for what looks like one, and without the blanks that a shell does not split at.
std::string as_it_looks(std::string_view word) {
  constexpr std::array<std::string_view, 16> dashes{
      "\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2015", "\u2043", "\u2212",
      "\u2500", "\u2796", "\u2e3a", "\u30fc", "\ufe58", "\ufe63", "\uff0d", "\u00ad"};
  constexpr std::array<std::string_view, 7> blanks{"\u00a0", "\u2009", "\u200b", "\u202f",
                                                   "\u2060", "\u3000", "\ufeff"};
  std::string plain;
  while (!word.empty()) {
    const auto take = [&](std::string_view sign) {
      const bool is_next = word.starts_with(sign);
      if (is_next) word.remove_prefix(sign.size());
      return is_next;
    };
    if (std::ranges::any_of(dashes, take)) {
      plain += '-';
    } else if (!std::ranges::any_of(blanks, take)) {
      plain += word.front();
      word.remove_prefix(1);
    }
  }
  return plain;
}

/// Word processors and web pages turn hyphens into dashes, and such an option could pass for a
/// value.
void reject_false_dashes(const std::vector<std::string>& words) {
  bool is_value = false;
  for (const std::string& word : words) {
    const std::string typed = word.substr(0, word.find('='));
    const std::string plain = as_it_looks(typed);
    const std::string name = plain.substr(std::min(plain.find_first_not_of('-'), plain.size()));
    const bool is_name = name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) != 0;
    const OptionInfo* option = find_option(name);
    if (plain != typed && plain.starts_with('-') && (is_value ? option != nullptr : is_name)) {
      throw InputError(
          "{} has a dash or a blank that is not the keyboard's, as copied text often has; type "
          "{}{} "
          "by hand",
          in_quotes(typed), name.size() == 1 ? "-" : "--", printable(name));
    }
    is_value = word == "--" + name && option != nullptr && option->kind != ValueKind::flag;
  }
}

Settings settings_of(const CLI::App& parser, const Command& command, Settings settings) {
  for (const CLI::Option* option : parser.get_options()) {
    if (option->count() == 0) continue;
    const std::string& name = option->get_single_name();
    const OptionInfo* info = find_option(name);
    const bool repeatable = (info != nullptr && info->kind == ValueKind::repeated) ||
                            std::ranges::count(command.repeatable, name) > 0;
    if (option->count() > 1 && !repeatable) throw InputError("--{} is given twice", name);
    for (const std::string& value : option->results()) {
      if (value.starts_with("--")) throw InputError("--{} needs a value before {}", name, value);
      settings.add(name, value.empty() && option->get_expected() == 0 ? "true" : value);
    }
  }
  return settings;
}

}  // namespace

CommandLine parse_command_line(const std::vector<std::string>& arguments) {
  if (arguments.empty()) throw InputError("no command was given; locus --help lists them");
  reject_false_dashes(arguments);
  const std::string& first = arguments[0];
  if (first == "help" && arguments.size() == 2) return parse_command_line({arguments[1], "--help"});
  if (first == "--help" || first == "-h" || first == "help") return {.text = overview()};
  if (first == "--version") return {.text = fmt::format("locus {}\n", locus_version())};
  if (first == "--manual") return {.text = manual_page()};
  if (first == "--completion") return {.text = bash_completion()};

  const Command& command = find_command(first);
  CLI::App parser(command.summary, "locus " + command.name);
  parser.allow_extras()->footer(command.notes)->get_formatter()->column_width(34);
  parser.get_help_ptr()->group("General")->description("show this help");
  declare_options(parser, command);
  std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  Settings taken = command.take_words != nullptr ? command.take_words(words) : Settings();
  try {
    parser.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.text = parser.help()};
  } catch (const CLI::ParseError& error) {
    throw InputError("{}", printable(error.what()));
  }
  if (!parser.remaining().empty()) reject_word(command, parser.remaining().front());
  return {.command = &command, .settings = settings_of(parser, command, std::move(taken))};
}

ExitStatus run_program(const std::vector<std::string>& arguments) {
  CommandLine line;
  Report report = reported([&](Report&) { line = parse_command_line(arguments); });
  if (line.command != nullptr) {
    TerminalMonitor monitor;
    report = run_command(*line.command, line.settings, monitor);
    // A read that Ctrl-C cut short is no fault of the input's.
    if (monitor.cancelled() && report.status() == ExitStatus::bad_input) {
      report.fail(ExitStatus::interrupted, "interrupted");
    }
  }

  const auto json = line.settings.entries().find("json");
  const bool wants_json = json != line.settings.entries().end()
                              ? json->second.values[0] == "true"
                              : line.text.empty() && std::ranges::count(arguments, "--json") > 0;
  if (wants_json) {
    line.text = report.json_text() + '\n';
  } else if (report.status() != ExitStatus::bad_input) {
    line.text += report.summary();
  }
  if (std::fputs(line.text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    // A reader such as `head` has seen all that it wants, and needs no complaint.
    const bool has_left = errno == EPIPE;
    report.fail(ExitStatus::cannot_be_met,
                has_left ? report.error() : "cannot write to standard output");
  }
  if (!report.error().empty()) log_line("locus: " + report.error());
  return report.status();
}

}  // namespace locus
