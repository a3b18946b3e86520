#pragma once

#include "locus/actors/network/options.hpp"

namespace locus {

class Network {
 public:
  Network(const Graph& /*graph*/, const NetworkOptions& /*options*/) {}
};

}  // namespace locus
