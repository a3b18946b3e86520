#pragma once

#include "locus/harness/options/settings.hpp"
#include "locus/harness/runs/task.hpp"

namespace locus {

/// Reads --protocol, --check, the changes and what read_problem does, and loads any code that they
/// name. `graph` is the network at the start. The monitor must outlive the task.
Task read_task(Settings& settings, std::shared_ptr<const Graph> graph,
               const Monitor& monitor = no_monitor());

/// Sets the task's problem, with its roles. It has its protocol and its graph.
void read_problem_of(Task& task, Settings& settings);

/// A user's code by its name, or a module of the library, with --timeout.
UserCode read_user_code(Settings& settings, const std::string& name, const Monitor& monitor,
                        std::string module = "");

/// `--coins`, or `--each-coin`.
std::optional<Falls> read_falls(Settings& settings, const UserCode& code, const Graph& graph);
/// For a protocol that is not in Python.
void refuse_falls(Settings& settings);

}  // namespace locus
