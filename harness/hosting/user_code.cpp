#include "locus/harness/hosting/user_code.hpp"

#include <dlfcn.h>
#include <sys/mman.h>

#include <filesystem>
#include <fstream>

#include "locus/harness/hosting/conversation.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/interface/plugin.hpp"

namespace locus {
namespace {

void require_file(const char* option, const std::string& path) {
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(path, unreadable) && std::ifstream(path)) return;
  throw InputError("{}: cannot read the file {}", option, in_quotes(path));
}

/// The library stays loaded for good, since its exceptions and messages may outlive its protocol.
const PluginEntry& plugin_entry(const char* option, const std::string& name,
                                const std::string& path, const char* symbol, const char* macro) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError("{}: cannot load {}", option, printable(dlerror()));
  const auto* entry = static_cast<const PluginEntry*>(dlsym(library, symbol));
  if (entry == nullptr) {
    throw InputError("{}: {} is not a Locus plug-in: its source lacks {}(...)", option,
                     in_quotes(name), macro);
  }
  if (entry->version != plugin_interface_version) {
    throw InputError(
        "{}: {} was built for plug-in interface version {}, and this Locus has version {}; "
        "build it again",
        option, in_quotes(name), entry->version, plugin_interface_version);
  }
  if (entry->layout != PluginEntry().layout) {
    throw InputError(
        "{}: {} was built with the headers of another Locus or another standard library; "
        "build it again",
        option, in_quotes(name));
  }
  return *entry;
}

std::shared_ptr<const Protocol> load_plugin(const char* option, const std::string& name,
                                            const std::string& path) {
  return plugin_entry(option, name, path, "locus_plugin_entry", "LOCUS_PLUGIN")
      .make(printable(name));
}

/// The loader gives each file one set of globals, so another set takes another file.
std::string copy_in_memory(const std::string& path) {
  // It stays open, so that no later copy gets the same name.
  const int copy = memfd_create("locus-plugin", MFD_CLOEXEC);
  std::string copy_path = fmt::format("/proc/self/fd/{}", copy);
  std::ofstream out(copy_path, std::ios::binary);
  if (!(out << std::ifstream(path, std::ios::binary).rdbuf() << std::flush)) {
    throw Refusal("cannot make a second copy of {}", in_quotes(path));
  }
  return copy_path;
}

}  // namespace

UserCode::Kind UserCode::kind() const {
  if (!module.empty()) return Kind::python;
  const std::string lower = lower_case(name);
  if (lower.starts_with("exec:")) return Kind::exec;
  return lower.ends_with(".py") ? Kind::python : Kind::plugin;
}

std::shared_ptr<const Protocol> UserCode::load_protocol(const char* option) const {
  if (kind() != Kind::exec && module.empty()) require_file(option, name);
  if (runs_in_child()) return host_protocol(*this);
  return load_plugin(option, name, std::filesystem::absolute(name));
}

std::shared_ptr<const Protocol> UserCode::load_isolated_protocol() const {
  return runs_in_child() ? load_protocol() : load_plugin("--protocol", name, copy_in_memory(name));
}

std::shared_ptr<const Checker> UserCode::load_checker() const {
  if (kind() == Kind::exec) throw InputError("--check: a checker of your own is a .py or .so file");
  if (module.empty()) require_file("--check", name);
  if (runs_in_child()) return host_checker(*this);
  return plugin_entry("--check", name, std::filesystem::absolute(name), "locus_checker_entry",
                      "LOCUS_CHECKER")
      .make_checker();
}

}  // namespace locus
