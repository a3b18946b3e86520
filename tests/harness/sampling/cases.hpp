#pragma once

#include <map>
#include <string>
#include <vector>

#include "locus/harness/inference/sampling/sampler.hpp"

// Instances and short cuts for the tests of samplers.

namespace locus::test {

Instance named_instance(const std::string& graph, const std::string& model);

/// Three binary variables on a path, with soft and asymmetric tables, as a UAI file. The larger
/// model has a factor of all three as well.
std::string soft_model_text(bool with_triple);
Instance soft_instance(bool with_triple);

/// On a sparse random graph, which often has isolated vertices and several components: a named
/// model, or random asymmetric tables whose entries lie within `spread` of 1.
Instance random_instance(std::uint64_t seed, Vertex most_vertices, Value most_values,
                         double spread);

std::vector<State> samples_of(const SamplingPlan& plan, const Execution& execution,
                              std::uint32_t count, RunCost* cost = nullptr);

/// Every state, feasible or not, with the first variable changing fastest.
std::vector<State> all_states(const Model& model);
/// The Gibbs distribution over all_states, by brute force.
std::vector<double> gibbs_law(const Model& model);
std::size_t index_of(const Model& model, std::span<const Value> state);
double total_variation(std::span<const double> first, std::span<const double> second);
/// Between the Gibbs distribution and so many samples on `lockstep`.
double sampled_distance(const SamplingPlan& plan, std::uint32_t samples);

}  // namespace locus::test
