#include "locus/protocols/samplers/bounds/bounds.hpp"

#include <fmt/core.h>

#include "locus/protocols/samplers/rules/coin.hpp"

namespace locus {
namespace {

/// A margin this small may be nothing but rounding.
constexpr double least_margin = 1e-9;

/// With ties losing, the least probability of beating so many random priorities.
double win_probability(Port degree) {
  return 1.0 / (degree + 1.0) - std::ldexp(1.0, -static_cast<int>(priority_bits));
}

}  // namespace

double Bound::at(std::uint32_t iterations) const {
  if (is_exact()) return iterations == 0 ? 1 : 0;
  if (!curve.empty())
    return std::min(1.0, curve[std::min<std::size_t>(iterations, curve.size() - 1)]);
  return std::min(1.0, weight * std::exp(-rate * iterations) + floor);
}

std::optional<std::uint32_t> Bound::iterations_for(double epsilon) const {
  if (is_exact()) return 1;
  if (!curve.empty()) {
    const auto place = std::ranges::find_if(curve, [=](double bound) { return bound <= epsilon; });
    if (place == curve.end()) return std::nullopt;
    return static_cast<std::uint32_t>(place - curve.begin());
  }
  if (epsilon <= floor) return std::nullopt;
  const double iterations = std::ceil(std::log(weight / (epsilon - floor)) / rate);
  if (iterations > max_iterations) return std::nullopt;
  return static_cast<std::uint32_t>(std::max(iterations, 1.0));
}

const Bound* Proofs::quickest(double epsilon) const {
  const auto best = std::ranges::min_element(
      bounds, {}, [=](const Bound& bound) { return bound.iterations_for(epsilon).value_or(~0U); });
  return best != bounds.end() && best->iterations_for(epsilon) ? &*best : nullptr;
}

const Bound* Proofs::tightest(std::uint32_t iterations) const {
  const auto best = std::ranges::min_element(
      bounds, {}, [=](const Bound& bound) { return bound.at(iterations); });
  return best != bounds.end() ? &*best : nullptr;
}

Proofs Prover::proofs(ChainKind kind, double activity, double epsilon) {
  const bool moves_everyone = kind != ChainKind::glauber && kind != ChainKind::async_metropolis &&
                              (kind != ChainKind::lazy_metropolis || activity == 1) &&
                              (kind != ChainKind::luby_glauber || model_.graph().arc_count() == 0);
  if (model_.model().factor_count() == 0 && (moves_everyone || model_.size() == 0)) {
    return {{{.condition = "the variables are independent, so one iteration is exact",
              .rate = -log_zero}}};
  }
  if (kind == ChainKind::hogwild) {
    return {.obstacle = "neighbours that move at once do not preserve the distribution"};
  }
  return is_metropolis(kind) ? metropolis(kind, activity) : dobrushin(kind, epsilon);
}

const Influences& Prover::influences() {
  if (!influences_) influences_.emplace(model_, monitor_);
  return *influences_;
}

double Prover::resolution() {
  if (resolution_) return *resolution_;
  // A weight is the exponential of a difference of logarithms, each rounded once.
  const auto rounding = [](const Table& table) {
    return 1 + std::abs(table.log_max()) + std::abs(table.log_min_positive());
  };
  resolution_ = 0;
  for (Variable v = 0; v < model_.size(); ++v) {
    const Site site = model_.site(v);
    double error = site.domain() * 0x1p-64;
    if (!site.is_coloring() || !site.prior().is_uniform) {
      error = site.domain() + rounding(site.unary());
      for (const Term& term : site.terms()) error += rounding(site.table(term));
      error *= 0x1p-51;
    }
    resolution_ = std::max(*resolution_, error);
  }
  return *resolution_;
}

Proofs Prover::dobrushin(ChainKind kind, double epsilon) {
  if (influences().undefined_at()) {
    return {.obstacle =
                "Dobrushin's condition fails: a variable's neighbours may leave it no value"};
  }
  double alpha = 0;
  double slowest = 1;
  double fastest = 0;
  for (Variable v = 0; v < model_.size(); ++v) {
    const double total = influences_->total_on(v);
    const double rate = (1 - total) * win_probability(model_.graph().degree(v));
    alpha = std::max(alpha, total);
    slowest = std::min(slowest, rate);
    fastest = std::max(fastest, rate);
  }
  const double n = model_.size();
  Proofs proofs{
      .obstacle = fmt::format("Dobrushin's condition fails: alpha = {:.4g} is not below 1", alpha)};
  if (alpha < 1 - least_margin) {
    const double rate = kind == ChainKind::luby_glauber ? slowest
                        : kind == ChainKind::glauber    ? (1 - alpha) * (1 / n - 0x1p-64)
                                                        : 1 - alpha;
    proofs.bounds.push_back(
        {.condition =
             fmt::format("Dobrushin's condition, alpha = {:.4g} < 1, delta = {:.4g}", alpha, rate),
         .weight = n,
         .rate = rate,
         .floor = n * resolution() / (1 - alpha)});
  }
  // Where all vertices are alike, following each by itself gains next to nothing.
  if (kind == ChainKind::luby_glauber && fastest > std::max(0.0, slowest) + least_margin) {
    const Bound* plain = proofs.quickest(epsilon);
    if (auto sharper = sharper_luby(epsilon, plain ? *plain->iterations_for(epsilon) : 1U << 16U)) {
      sharper->condition =
          fmt::format("Dobrushin's influences followed vertex by vertex, alpha = {:.4g}", alpha);
      proofs.bounds.push_back(std::move(*sharper));
    }
  }
  return proofs;
}

/// z[v] bounds the probability that two coupled copies of the chain differ at v.
std::optional<Bound> Prover::sharper_luby(double epsilon, std::uint32_t most_iterations) {
  const Graph& graph = model_.graph();
  constexpr std::uint64_t most_work = 100'000'000;
  const std::uint64_t affordable = most_work / (std::uint64_t{graph.arc_count()} + model_.size());
  if (affordable < std::min(most_iterations, 256U)) return std::nullopt;
  std::vector<double> z(model_.size(), 1);
  std::vector<double> next(z.size());
  const double rounding = resolution();
  Bound bound{.curve = {static_cast<double>(z.size())}};
  while (bound.curve.size() <= std::min<std::uint64_t>(most_iterations, affordable)) {
    monitor_.check();
    double sum = 0;
    for (Variable v = 0; v < z.size(); ++v) {
      const auto neighbours = graph.neighbours(v);
      const auto influences = influences_->on(v);
      double spread = rounding;
      for (Port port = 0; port < neighbours.size(); ++port) {
        spread += influences[port] * z[neighbours[port]];
      }
      const Port degree = graph.degree(v);
      next[v] = std::min(1.0, (1 - win_probability(degree)) * z[v] + spread / (degree + 1.0));
      sum += next[v];
    }
    if (sum > bound.curve.back() * (1 - least_margin)) break;
    bound.curve.push_back(sum);
    if (sum <= epsilon) return bound;
    std::swap(z, next);
  }
  return std::nullopt;
}

}  // namespace locus
