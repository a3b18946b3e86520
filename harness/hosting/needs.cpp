#include "locus/harness/hosting/needs.hpp"

#include <nlohmann/json.hpp>

#include "locus/harness/hosting/host.hpp"

namespace locus {

std::vector<std::string> Needs::param_keys() const {
  std::vector<std::string> keys;
  for (const Param& param : params.value_or(std::vector<Param>())) keys.push_back(param.key);
  return keys;
}

Needs parse_needs(const nlohmann::json& json) try {
  Needs needs{json.at("conditions"), {}, json.at("inputs"), json.at("example")};
  if (!json.at("params").is_null()) needs.params.emplace();
  for (const nlohmann::json& it : json.at("params")) {
    needs.params->push_back({it.at(0), it.at(1), it.at(2)});
  }
  return needs;
} catch (const nlohmann::json::exception&) {
  throw HostFailure("what it needs is not declared as the manual says");
}

}  // namespace locus
