#pragma once

#include "locus/protocols/interface/checker.hpp"
#include "locus/protocols/interface/machine.hpp"
#include "locus/protocols/interface/share.hpp"

// All that a C++ plug-in includes. Write a state machine as machine.hpp describes, and name it:
//
//   LOCUS_PLUGIN(MyMachine)
//
// For `--check`, write a class as checker.hpp describes, in the same file or another:
//
//   LOCUS_CHECKER(MyRules)

namespace locus {

/// Raise it with every change to the layout, virtual functions or meaning of a type that a plug-in
/// sees. It is the version that users are told.
constexpr std::uint32_t plugin_interface_version = 3;

/// Catches a change that the version missed, and a standard library with other layouts.
template <class... Types>
constexpr std::uint32_t layout_of() {
  std::uint32_t hash = 0;
  ((hash = hash * 131 + static_cast<std::uint32_t>(sizeof(Types))), ...);
  return hash;
}

/// The first two fields keep their place in every version.
struct PluginEntry {
  std::uint32_t version = plugin_interface_version;
  std::uint32_t layout = layout_of<Graph, Problem, RunSetup, Message, Round, Reaction, Stimulus,
                                   MarkLog, Output, Share, Table, TurnExtras, Scene>();
  std::shared_ptr<const Protocol> (*make)(const std::string& name) = nullptr;
  std::shared_ptr<const Checker> (*make_checker)() = nullptr;
};

}  // namespace locus

#define LOCUS_PLUGIN(...)                                                                  \
  extern "C" [[gnu::visibility("default")]] const ::locus::PluginEntry locus_plugin_entry{ \
      .make = [](const std::string& name) { return ::locus::make_protocol<__VA_ARGS__>(name); }};

#define LOCUS_CHECKER(...)                                                                  \
  extern "C" [[gnu::visibility("default")]] const ::locus::PluginEntry locus_checker_entry{ \
      .make_checker = []() -> std::shared_ptr<const ::locus::Checker> {                     \
        return std::make_shared<::locus::CheckerOf<__VA_ARGS__>>();                         \
      }};
