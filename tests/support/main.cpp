#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#include <iostream>

#include "support/skip.hpp"

namespace {

/// As in optional_cases.cmake.
constexpr int skipped_status = 77;
bool has_skipped = false;

}  // namespace

void locus::test::skip(std::string_view reason) {
  has_skipped = true;
  std::cout << "skipped: " << Catch::getResultCapture().getCurrentTestName() << ": " << reason
            << '\n';
}

// NOLINTNEXTLINE(bugprone-exception-escape): what escapes fails the test, as it should.
int main(int argc, char** argv) {
  if (Catch::Session().run(argc, argv) != 0) return 1;
  return has_skipped ? skipped_status : 0;
}
