#include "locus/harness/hosting/user_code.hpp"

#include <filesystem>
#include <fstream>

#include "locus/harness/hosting/conversation.hpp"
#include "locus/harness/hosting/plugin_loader.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

void require_file(const char* option, const std::string& path) {
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(path, unreadable) && std::ifstream(path)) return;
  throw InputError("{}: cannot read the file {}", option, in_quotes(path));
}

}  // namespace

UserCode::Kind UserCode::kind() const {
  if (!module.empty()) return Kind::python;
  const std::string lower = lower_case(name);
  if (lower.starts_with("exec:")) return Kind::exec;
  return lower.ends_with(".py") ? Kind::python : Kind::plugin;
}

bool UserCode::can_be_told_less() const {
  return is_hosted() || !is_early_plugin(name);
}

std::shared_ptr<const Protocol> UserCode::load_protocol(const char* option) const {
  if (kind() != Kind::exec && module.empty()) require_file(option, name);
  if (is_hosted()) return host_protocol(*this);
  return load_plugin(option, name, "locus_plugin_entry", "LOCUS_PLUGIN").make(printable(name));
}

std::shared_ptr<const Protocol> UserCode::load_isolated_protocol() const {
  if (is_hosted()) return load_protocol();
  return load_plugin("--protocol", name, "locus_plugin_entry", "LOCUS_PLUGIN", true)
      .make(printable(name));
}

std::shared_ptr<const Checker> UserCode::load_checker() const {
  if (kind() == Kind::exec) throw InputError("--check: a checker of your own is a .py or .so file");
  if (module.empty()) require_file("--check", name);
  if (is_hosted()) return host_checker(*this);
  return load_plugin("--check", name, "locus_checker_entry", "LOCUS_CHECKER").make_checker();
}

}  // namespace locus
