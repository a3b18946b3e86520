#include <fmt/core.h>

#include <algorithm>

#include "locus/protocols/classic/algorithms.hpp"
#include "locus/protocols/interface/machine.hpp"

namespace locus::classic {
namespace {

bool is_prime(std::uint64_t number) {
  for (std::uint64_t factor = 2; factor * factor <= number; ++factor) {
    if (number % factor == 0) return false;
  }
  return number >= 2;
}

/// A colour's digits in base q are the coefficients of a polynomial modulo q.
std::uint64_t evaluate(std::uint64_t colour, std::uint64_t x, std::uint64_t q) {
  std::uint64_t value = 0;
  for (std::uint64_t power = 1; colour > 0; colour /= q, power = power * x % q) {
    value = (value + colour % q * power) % q;
  }
  return value;
}

/// Two polynomials of degree d agree at d points at most, so a prime q > Δ·d leaves everyone a
/// point of its own. Returns it for the least d that has a polynomial for each colour.
std::uint64_t choose_field(std::uint64_t colours, std::uint64_t max_degree) {
  for (std::uint64_t degree = 1;; ++degree) {
    std::uint64_t q = max_degree * degree + 1;
    while (!is_prime(q)) ++q;
    std::uint64_t rest = colours - 1;
    for (std::uint64_t digit = 0; digit <= degree; ++digit) rest /= q;
    if (rest == 0) return q;
  }
}

/// Linial's O(Δ²) colours in O(log* n) rounds, then Δ + 1 colours in at most O(Δ²) more.
class Linial {
 public:
  explicit Linial(const Local& local)
      : max_degree_(local.max_degree()), colour_(local.id()), bound_(local.id_bound()) {}

  void step(Round& round) {
    std::vector<std::uint64_t> heard;
    for (const Message& message : round.inbox()) {
      if (message) heard.push_back(message.peek(0, 63));
    }
    if (earlier_) {
      taken_.insert(taken_.end(), heard.begin(), heard.end());
    } else if (round.number() == 0 || shrink(heard)) {
      return round.broadcast(Message().put_below(colour_, bound_));
    } else {
      earlier_ = std::ranges::count_if(heard, [&](std::uint64_t other) { return other < colour_; });
    }
    // Once the neighbours of lower colour have chosen, take the least colour that they left.
    if (taken_.size() < *earlier_) return round.sleep();
    std::ranges::sort(taken_);
    colour_ = 0;
    for (const std::uint64_t other : taken_) colour_ += other == colour_ ? 1 : 0;
    bound_ = std::uint64_t{max_degree_} + 1;
    round.broadcast(Message().put_below(colour_, bound_));
    round.halt();
  }

  std::uint64_t output() const { return colour_; }
  std::string describe() const { return fmt::format("colour {} of {}", colour_, bound_); }
  static unsigned message_width(const Local& local) {
    return bits_for(std::max(local.id_bound(), std::uint64_t{local.max_degree()} + 1));
  }
  static std::string describe_message(const Message& message) {
    return fmt::format("colour {}", message.peek(0, 64));
  }

 private:
  /// The new colour is a point on the vertex's own polynomial that is on no neighbour's.
  bool shrink(const std::vector<std::uint64_t>& neighbours) {
    const std::uint64_t q = choose_field(bound_, max_degree_);
    if (q * q >= bound_) return false;
    std::uint64_t x = 0;
    const auto meets = [&](std::uint64_t other) {
      return evaluate(other, x, q) == evaluate(colour_, x, q);
    };
    while (x + 1 < q && std::ranges::any_of(neighbours, meets)) ++x;
    colour_ = x * q + evaluate(colour_, x, q);
    bound_ = q * q;
    return true;
  }

  Port max_degree_;
  std::uint64_t colour_;
  std::uint64_t bound_;
  /// How many neighbours choose first; known once the colours shrink no further.
  std::optional<std::size_t> earlier_;
  std::vector<std::uint64_t> taken_;
};

}  // namespace

std::shared_ptr<const Protocol> linial() {
  return make_protocol<Linial>("linial");
}

}  // namespace locus::classic
