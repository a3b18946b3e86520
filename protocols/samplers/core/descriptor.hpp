#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "locus/models/base/spec.hpp"
#include "locus/models/exact/elimination.hpp"
#include "locus/protocols/samplers/core/analysis.hpp"
#include "locus/protocols/samplers/core/array_form.hpp"
#include "locus/protocols/samplers/core/chain.hpp"
#include "locus/protocols/samplers/core/guarantee.hpp"

namespace locus {

/// What is true of a sampler on any model.
struct SamplerFacts {
  std::string name;
  /// These two are for the help.
  std::string parameters;
  std::string summary;
  /// Spellings that are wrong on purpose, each with its mistake.
  std::vector<std::pair<std::string, std::string>> wrong_variants;
  /// It has a vertex form, of this style.
  bool is_distributed = true;
  Style style = Style::rounds;
  bool has_arrays = false;
  /// It takes every model, so only its pilot refuses, and a longer run may yet finish.
  bool may_need_patience = false;
};

struct SamplerRequest {
  /// These three are for chains.
  double epsilon = 0;
  std::optional<std::uint32_t> iterations;
  std::optional<Start> start;
  /// For samplers that stop by themselves: how long a pilot may run, if one is wanted.
  std::optional<Patience> pilot;
  /// For samplers that are not distributed.
  EliminationOptions limits;
};

/// A sampler on one model. It has a vertex form, an array form, or both.
struct PreparedSampler {
  Guarantee guarantee;
  /// For the graph of the LocalModel. Each vertex outputs its value.
  std::shared_ptr<const Protocol> vertex_form;
  /// That in which every vertex halts, if it is known.
  std::optional<std::uint32_t> last_round;
  /// Called only for the sampler that is chosen, so it may take long.
  std::function<std::shared_ptr<const ArrayForm>(Monitor&)> make_arrays;
  std::optional<PilotResult> pilot;
  /// These two are for chains.
  std::optional<Chain> chain;
  std::shared_ptr<const Proofs> proofs;
  /// A run that ends in no feasible state is an attempt that failed. The others are exact samples.
  bool may_reject = false;
  /// It is not distributed, and its pilot was so short that a distributed sampler should do too.
  bool is_easy = false;
};

/// All that the rest of the program knows of a built-in sampler. Markov chains derive from
/// ChainDescriptor instead. It is immutable, and held in a shared_ptr.
class SamplerDescriptor : public std::enable_shared_from_this<SamplerDescriptor> {
 public:
  explicit SamplerDescriptor(SamplerFacts facts) : facts_(std::move(facts)) {}
  virtual ~SamplerDescriptor() = default;

  const SamplerFacts& facts() const { return facts_; }
  const std::string& name() const { return facts_.name; }
  /// Null unless it runs for a number of iterations that is fixed beforehand.
  virtual const ChainDescriptor* as_chain() const { return nullptr; }

  /// This sampler with the parameters of `spec`. Every fault is an InputError.
  virtual std::shared_ptr<const SamplerDescriptor> with(const Spec& spec) const {
    spec.allow({});
    return shared_from_this();
  }

  /// False where a sampler for special models has nothing to offer. `auto` then passes over it, and
  /// does not mention it in a refusal.
  virtual bool is_meant_for(const Instance& /*instance*/) const { return true; }

  /// Throws a Refusal that gives just the obstacle, where the sampler does not apply or, unless
  /// iterations are requested, has no guarantee.
  virtual PreparedSampler prepare(ModelAnalysis& analysis, const SamplerRequest& request) const = 0;

 private:
  SamplerFacts facts_;
};

using SamplerHandle = std::shared_ptr<const SamplerDescriptor>;

/// Throws the Refusal of a sampler that knows no larger factors.
inline void require_pairwise(const Model& model) {
  if (!model.is_pairwise()) throw Refusal("it takes only factors of two variables");
}

}  // namespace locus
