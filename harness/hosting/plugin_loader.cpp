#include "locus/harness/hosting/plugin_loader.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <vector>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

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

bool is_early_plugin(const std::string& name) {
  void* library = dlopen(std::filesystem::absolute(name).c_str(), RTLD_NOW | RTLD_LOCAL);
  return library != nullptr &&
         std::ranges::any_of(
             std::array{"locus_plugin_entry", "locus_checker_entry"}, [&](const char* symbol) {
               const auto* entry = static_cast<const PluginEntry*>(dlsym(library, symbol));
               return entry != nullptr && entry->version == 2;
             });
}

const PluginEntry& load_plugin(const char* option, const std::string& name, const char* symbol,
                               const char* macro, bool copy) {
  const std::string path = copy ? copy_in_memory(name) : std::filesystem::absolute(name).string();
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError("{}: cannot load {}", option, printable(dlerror()));
  const auto* entry = static_cast<const PluginEntry*>(dlsym(library, symbol));
  if (entry == nullptr) {
    throw InputError("{}: {} is not a Locus plug-in: its source lacks {}(...)", option,
                     in_quotes(name), macro);
  }
  // Version 3 has only added to the ends of what the engine makes and a plug-in is lent.
  constexpr std::uint32_t layout_of_version_2 = 2540321272;
  if (entry->version == 2 && entry->layout == layout_of_version_2) return *entry;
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

}  // namespace locus
