#include "locus/models/base/residues.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <numbers>
#include <vector>

#include "locus/models/base/parallel.hpp"

namespace locus {
namespace {

std::uint32_t prime_below(std::uint32_t number) {
  while (true) {
    --number;
    std::uint32_t divisor = 2;
    while (divisor * divisor <= number && number % divisor != 0) ++divisor;
    if (divisor * divisor > number) return number;
  }
}

}  // namespace

Residue inverse_of(Residue number) {
  Residue result{1, number.prime};
  for (std::uint32_t exponent = number.prime - 2; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = result * number;
    number = number * number;
  }
  return result;
}

int residues_needed(double log_size) {
  // Each prime is above 2^30. One bit is for the sign, and one for the error of the logarithm.
  return static_cast<int>((log_size / std::numbers::ln2 + 2) / 30) + 1;
}

std::string digits_from_residues(double log_size, unsigned threads,
                                 const std::function<Residue(Residue one)>& residue_of) {
  boost::multiprecision::cpp_int number = 0;
  boost::multiprecision::cpp_int modulus = 1;
  std::uint32_t prime = 1U << 31U;
  for (int missing = residues_needed(log_size); missing > 0;) {
    std::vector<Residue> residues(missing);
    for (Residue& residue : residues) residue = {1, prime = prime_below(prime)};
    parallel_for(residues.size(), threads,
                 [&](std::size_t i) { residues[i] = residue_of(residues[i]); });
    for (const Residue residue : residues) {
      if (residue.value == 0) continue;
      const auto reduced = [&](const auto& large) {
        return Residue{integer_modulus(large, residue.prime), residue.prime};
      };
      number += modulus * ((residue + -reduced(number)) * inverse_of(reduced(modulus))).value;
      modulus *= residue.prime;
      --missing;
    }
  }
  if (2 * number > modulus) number = modulus - number;
  return number.str();
}

}  // namespace locus
