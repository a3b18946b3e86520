#pragma once

#include <memory>
#include <vector>

#include "locus/harness/hosting/user_code.hpp"

namespace locus {

/// A user's protocol, with its vertices dealt out among fresh copies of the code that share no
/// variable. Neighbours get different copies wherever that is possible. For one run on one thread.
class SplitProtocol final : public Protocol {
 public:
  SplitProtocol(UserCode code, const Graph& graph, std::uint8_t copies);

  std::string name() const override { return copies_[0]->name(); }
  Style style() const override { return copies_[0]->style(); }
  std::unique_ptr<Program> instantiate(const RunSetup& setup) const override;
  Message forge(const Message& honest, Random& random) const override {
    return copies_[0]->forge(honest, random);
  }

  Message lie(const Message& honest, std::span<const Message> heard,
              Random& random) const override {
    return copies_[0]->lie(honest, heard, random);
  }

  /// By vertex, a hash of all that it has sent.
  const std::vector<std::uint64_t>& digests() const { return digests_; }

 private:
  class SplitProgram;

  bool in_children_;
  std::vector<std::uint8_t> copy_of_;
  std::vector<std::shared_ptr<const Protocol>> copies_;
  mutable std::vector<std::uint64_t> digests_;
};

}  // namespace locus
