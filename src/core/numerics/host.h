// What the core needs from its host: functions to call, and ways to report progress and failure.
#pragma once

#include <cmath>
#include <functional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace minimaxr {

struct Values {
  std::vector<double> values;
  double noise = 0;  // the absolute error, where the values come from a computation that knows it
  double slack = 0;  // jumps up to this size could be the code's noise, which has then to be measured
};

using BatchFunction = std::function<Values(const std::vector<double>&)>;

// One value for each pair of arguments.
using PairFunction =
    std::function<std::vector<double>(const std::vector<double>&, const std::vector<double>&)>;

// Called often during long work with the share that is done, or NaN where that is unknown. It may throw.
using Progress = std::function<void(double)>;

inline std::string shown(const double x, const int digits = 10) {
  std::ostringstream text;
  text.precision(digits);
  text << x;
  return text.str();
}

// A fault in the user's problem: what is wrong, then on a second line what to do.
class Failure : public std::runtime_error {
 public:
  Failure(const std::string& problem, const std::string& advice)
      : std::runtime_error(problem + "\n" + advice) {}
};

// A rule has no estimate for data that can occur.
class NoEstimate : public Failure {
 public:
  using Failure::Failure;
};

// No action has a finite posterior risk.
class InfiniteRisk : public Failure {
 public:
  using Failure::Failure;
};

// The risk at `theta` cannot be had, because a user's arithmetic under- or overflows.
class Breakdown : public Failure {
 public:
  Breakdown(const std::string& what, const double at)
      : Failure(what + ", which matters " +
                    (std::isnan(at) ? "under this prior" : "at theta = " + shown(at)) + ".",
                "If it underflows or overflows there, work with logarithms."),
        subject(what),
        theta(at) {}

  std::string subject;
  double theta;
};

// A sum over samples is past its limit.
class TooManyOutcomes : public Failure {
 public:
  TooManyOutcomes()
      : Failure("The observations that the rule reads have too many outcomes to sum over.",
                "Read fewer of them, or keep to where the counts are smaller.") {}
};

// A density's code has too few digits left where a posterior lies.
class LostDigits : public Failure {
 public:
  using Failure::Failure;
};

}  // namespace minimaxr
