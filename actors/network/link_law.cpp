#include "locus/actors/network/link_law.hpp"

#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

namespace locus {

LinkLaw::LinkLaw(const LinkProfile& profile)
    : mean(profile.delay.count()),
      jitter(profile.jitter.count()),
      distribution(profile.jitter == Duration::zero() ? Distribution::uniform
                                                      : profile.distribution),
      shortest((mean + 9) / 10),
      patience(mean + profile.jitter.count() * (distribution == Distribution::uniform ? 1 : 2)),
      nanoseconds_per_bit(profile.rate > 0 ? 1e9 / profile.rate : 0),
      first_loss(profile.loss),
      loss_after_loss(first_loss),
      loss_after_delivery(first_loss),
      duplicate(profile.duplicate),
      corrupt(profile.corrupt) {
  shortest = delay(0);
  if (profile.burst > 0 && profile.loss > 0 && profile.loss < 1) {
    loss_after_loss = Chance(1 - 1 / profile.burst);
    loss_after_delivery = Chance(profile.loss / (1 - profile.loss) / profile.burst);
  }
}

Time LinkLaw::unbounded_delay(std::uint32_t word) const {
  const double deviation = static_cast<double>(jitter) * standardised((word + 0.5) * 0x1p-32);
  return std::max(shortest, mean + static_cast<Time>(deviation));
}

double LinkLaw::standardised(double quantile) const {
  using namespace boost::math::policies;
  if (distribution == Distribution::normal) {
    return -std::numbers::sqrt2 *
           boost::math::erfc_inv(2 * quantile, policy<promote_double<false>>());
  }
  if (distribution == Distribution::exponential) return -std::log1p(-quantile) - 1;
  // Shape 3 is the heaviest whole-numbered tail that has a variance: mean 3/2, variance 3/4.
  return (1 / std::cbrt(1 - quantile) - 1.5) * 2 * std::numbers::inv_sqrt3;
}

}  // namespace locus
