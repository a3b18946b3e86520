#pragma once

#include <string>
#include <string_view>

#include "locus/harness/hosting/user_code.hpp"

namespace locus {

/// Whether somebody can type to a debugger, and see what it says.
bool has_terminal();

/// As NAME=VALUE: what python/locus/debugger.py is to do for this code.
std::string debugger_variable(const UserCode& code);

/// A Python child may not use the terminal, so its debugger speaks through us, in lines that begin
/// with this.
constexpr std::string_view debugger_mark = "pdb ";

/// Shows the rest of such a line. Returns a line for the child, with what the user
/// then types. No budget runs meanwhile.
std::string relay_debugger(std::string_view said, const Monitor& monitor);

}  // namespace locus
