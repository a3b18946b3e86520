#include "locus/harness/commands/manual.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::string roff(std::string_view words) {
  std::string text(words);
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  // No line of it may pass for a request.
  boost::replace_all(text, "\n", "\n\\&");
  return "\\&" + text;
}

std::vector<std::string> options_of(const Command& command) {
  std::vector<std::string> options;
  for (const OptionInfo& it : command.flags()) options.push_back(fmt::format("--{}", it.name));
  return options;
}

constexpr const char* manual_head = R"(.TH LOCUS 1 "" "locus {}"
.SH NAME
locus \- emulate asynchronous networks for the LOCAL model
.SH SYNOPSIS
.B locus
.I command
.RI [ options ]
.SH DESCRIPTION
Each vertex of a graph is an actor, a synchronizer makes rounds out of a network that delays and
loses packets, and protocols plug in.
Results go to standard output, and progress and logs to standard error.
An option that would have no effect is an error.
.SH COMMANDS
.na
)";

constexpr const char* manual_tail = R"(.SH EXIT STATUS
.TP
0
Done.
.TP
1
A check failed, or a protocol broke or did not halt.
.TP
2
Bad usage or input.
.TP
3
A valid request that cannot be met: no guarantee, a limit, or a blocked run.
.TP
130
Interrupted.
.SH SEE ALSO
.B locus
.I command
.B \-\-help
lists the models, samplers and examples.
The full manual is installed in
.IR share/doc/locus .
)";

constexpr const char* completion_script = R"script(_locus() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  if [ "$COMP_CWORD" -eq 1 ]; then
    words='{}'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _locus locus
)script";

}  // namespace

std::string manual_page() {
  std::string page = fmt::format(fmt::runtime(manual_head), locus_version());
  for (const Command& command : commands()) {
    page += fmt::format(".TP\n.B {}\n{}\n.IP\n.nh\n{}\n.hy\n", command.name, roff(command.summary),
                        roff(join(options_of(command), " ")));
  }
  page += ".SH OPTIONS\nDefaults are in brackets.\n";
  std::string_view group;
  for (const OptionInfo& option : option_catalogue()) {
    if (option.has_any(Trait::file_only)) continue;
    if (option.heading != group) page += fmt::format(".SS {}\n", option.heading);
    group = option.heading;
    page += fmt::format(".TP\n\\fB\\-\\-{}\\fR \\fI{}\\fR\n{}\n", roff(option.name),
                        roff(option.placeholder), roff(option.help));
  }
  return page + manual_tail;
}

std::string bash_completion() {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : commands()) {
    names.push_back(command.name);
    cases += fmt::format("      {}) words='{} --help' ;;\n", command.name,
                         join(options_of(command), " "));
  }
  return fmt::format(fmt::runtime(completion_script), join(names, " ") + " --help --version",
                     cases);
}

}  // namespace locus
