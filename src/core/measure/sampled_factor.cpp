#include "core/measure/sampled_factor.h"

namespace minimaxr {
namespace {

struct SampledFactorSettings {
  double log_smallest = -690;  // smaller values have begun to lose digits
  double resolution = 0.25;    // times the lesser of 1 and the width of the support
  // The scan for peaks. Each doubling of its reach costs a tile on either side.
  double first_reach = 4096;   // from 0,
  double hint_reach = 16;      // or this many times any constant in the code
  double growth = 4096;        // while the largest value is the outermost
  double rising_reach = 1e14;  // where that stops
  double empty_reach = 1e100;  // where it stops if the density is 0 so far
  double level = 1e-11;        // log densities this close are equal: above the error of a fit
  double pole_level = 1e-6;    // the same beside a pole, where fits are rougher
  // The test for lost digits.
  double most_noise = 1e-6;  // in the log density
  double far_below = 14;     // noise counts as lost digits only this far below a peak: about log(1e6)
  // Of the top of a density: the most that cancellation, as in 1 - pnorm(theta), is taken to leave as noise.
  double cancellation = 1e-12;
};
constexpr SampledFactorSettings kSampledFactor;

// A pole has no width, so it is represented by the mode of the log distance from it: the point at which
// distance times density is greatest.
Peak peak_of_pole(const std::vector<double>& x, const std::vector<double>& y, const std::size_t pole) {
  Peak best{x[pole], 0};
  double most = -kInf;
  for (const int side : {-1, 1}) {
    for (std::size_t i = pole + side; i < x.size() && y[i] <= y[i - side] + kSampledFactor.pole_level;
         i += side) {
      const double distance = std::abs(x[i] - x[pole]);
      if (y[i] + std::log(distance) <= most) continue;
      most = y[i] + std::log(distance);
      best = {x[i], distance};
    }
  }
  return best;
}

Sampling sampling_of(const Interval& support, std::vector<double> hints) {
  Sampling sampling(support, std::min(1.0, support.width()) * kSampledFactor.resolution, std::move(hints));
  sampling.logarithmic = true;
  return sampling;
}

BatchFunction without_subnormals(const BatchFunction& log_f) {
  return [log_f](const std::vector<double>& theta) {
    Values logs = log_f(theta);
    for (double& value : logs.values) value = value < kSampledFactor.log_smallest ? -kInf : value;
    return logs;
  };
}

// The noise of a piece is judged at its highest value, so that none is granted where the density is large.
BatchFunction with_slack(const BatchFunction& log_f, const Interval& support) {
  return [=, top = kNaN](const std::vector<double>& theta) mutable {
    if (std::isnan(top)) top = trial_top(log_f, support);
    Values logs = log_f(theta);
    const double level = *std::max_element(logs.values.begin(), logs.values.end());
    if (std::isfinite(top - level))
      logs.slack +=
          kSampledFactor.cancellation * std::exp(std::min(top - level, -kSampledFactor.log_smallest));
    return logs;
  };
}

}  // namespace

double trial_top(const BatchFunction& log_f, const Interval& support) {
  std::vector<double> trial;
  for (int i = -15; i <= 15; ++i) {
    const double theta = support.bounded() ? support.middle() + support.width() * i / 32
                                           : support.clamp(0) + std::sinh((i + 0.5) / 2) / 16;
    if (support.contains(theta)) trial.push_back(theta);
  }
  double top = -kInf;
  for (const double value : log_f(trial).values) top = value < kInf ? std::max(top, value) : top;
  return top;
}

SampledFactor::SampledFactor(const BatchFunction& log_f, const Interval& support, std::vector<double> hints,
                             const Underflow underflow)
    : curve_(with_slack(underflow == Underflow::possible ? without_subnormals(log_f) : log_f, support),
             sampling_of(support, std::move(hints))),
      underflows_(underflow == Underflow::possible) {}

double SampledFactor::log_value(const double theta) const {
  return support().contains(theta) ? curve_(theta) : -kInf;
}

Block SampledFactor::log_ratio(const Nodes& theta, const double reference, const Accuracy accuracy) const {
  if (reference != reference_.x) reference_ = {reference, curve_(reference)};
  const Block ratio = curve_.minus(theta, reference_.y, accuracy).values;
  if (!std::isnan(sum([&](const std::size_t i) { return std::abs(ratio[i]); }))) return ratio;
  const std::vector<Peak> known = peaks();
  return tabulate([&](const std::size_t i) {
    if (!std::isnan(ratio[i])) return ratio[i];
    // Far out, a formula may overflow to Inf * 0 or Inf / Inf. That is told from a fault by where the mass
    // is.
    const double at = theta[i].value();
    const auto near = [&](const Peak& peak) {
      return std::abs(at - peak.location) < kUnderflowZ * peak.scale;
    };
    if (accuracy == Accuracy::rough || std::none_of(known.begin(), known.end(), near)) return -kInf;
    throw Failure("A density or weight is NA or NaN at theta = " + shown(at) + ".",
                  "It must be a number of at least 0 on all of its support.");
  });
}

std::vector<Peak> SampledFactor::peaks() const {
  if (!peaks_) peaks_ = scan_for_peaks();
  return *peaks_;
}

// The local maxima, out to far beyond every constant in the code.
std::vector<Peak> SampledFactor::scan_for_peaks() const {
  const Sampling& sampling = curve_.sampling();
  double reach = kSampledFactor.first_reach;
  for (const double place : sampling.hints)
    reach = std::max(reach, kSampledFactor.hint_reach * std::abs(place));
  for (const double end : {sampling.domain.lower, sampling.domain.upper}) {
    if (std::isfinite(end)) reach = std::max(reach, kSampledFactor.hint_reach * std::abs(end));
  }
  std::vector<double> x;
  std::vector<double> y;
  const auto scan = [&](const Interval& range) {
    x.clear();
    y.clear();
    curve_.for_each_piece({range.lower, 0}, {range.upper, 0}, [&](const Piece& piece) {
      const Block nodes = tabulate([&](const std::size_t i) {
        return piece.span.lower + piece.span.width() * (static_cast<double>(i) + 0.5) / kBlock;
      });
      const Block values = piece.minus(Nodes::at(nodes), 0);
      x.insert(x.end(), nodes.begin(), nodes.end());
      for (const double value : values) y.push_back(std::isnan(value) ? -kInf : value);
      return true;
    });
    return static_cast<std::size_t>(std::max_element(y.begin(), y.end()) - y.begin());
  };
  // Look further while the largest value is the outermost one.
  for (; reach < kSampledFactor.empty_reach; reach *= kSampledFactor.growth) {
    const std::size_t top = scan(sampling.domain.meet({-reach, reach}));
    const bool open = (top == 0 && sampling.domain.lower < -reach) ||
                      (top + 1 == y.size() && sampling.domain.upper > reach);
    if (y[top] > -kInf ? !open || reach > kSampledFactor.rising_reach || y.front() == y.back()
                       : sampling.domain.bounded())
      break;
  }

  std::vector<Peak> peaks;
  for (std::size_t i = 0, last = y.size() - 1; i <= last; ++i) {
    std::size_t end = i;
    while (end < last && std::abs(y[end + 1] - y[i]) < kSampledFactor.level) ++end;
    const bool top = y[i] > -kInf && (i == 0 || y[i - 1] < y[i]) && (end == last || y[end + 1] < y[i]);
    // A rise towards an infinite end is no peak.
    const bool runs_off =
        (i == 0 && std::isinf(sampling.domain.lower)) || (end == last && std::isinf(sampling.domain.upper));
    if (top && curve_.piece_at({x[i], 0}).singular()) {
      peaks.push_back(peak_of_pole(x, y, i));
    } else if (top && !runs_off) {
      // A normal log density falls by 1/2 over one standard deviation.
      std::size_t left = i;
      std::size_t right = end;
      while (left > 0 && y[left] > y[i] - 0.5 && y[left - 1] <= y[left] + kSampledFactor.level) --left;
      while (right < last && y[right] > y[i] - 0.5 && y[right + 1] <= y[right] + kSampledFactor.level)
        ++right;
      peaks.push_back({x[(i + end) / 2], (x[right] - x[left]) / 2});
    }
    i = end;
  }
  return peaks;
}

void SampledFactor::find_cuts(const Point& from, const Point& to, std::vector<Cut>& cuts) const {
  curve_.find_edges(from, to, cuts);
}

// Far below its top, code such as 1 - pnorm(theta) turns into noise and then into steps.
bool SampledFactor::has_lost_digits(const double theta) const {
  const double level = log_value(theta);
  if (underflows_ && level < kLogNearUnderflow) return true;
  const Piece piece = curve_.piece_at({theta, 0});
  const std::vector<double>& hints = curve_.sampling().hints;
  const auto jumps_unnamed = [&](const double at) {
    const auto named = [=](const double hint) {
      return std::abs(hint - at) <= kSampledFactor.most_noise * std::abs(at);
    };
    return support().surrounds(at) && std::none_of(hints.begin(), hints.end(), named) &&
           std::abs(curve_(at) - curve_(std::nextafter(at, -kInf))) > kSampledFactor.most_noise;
  };
  const bool noisy = piece.flat() ? jumps_unnamed(piece.span.lower) && jumps_unnamed(piece.span.upper)
                                  : piece.error > kSampledFactor.most_noise *
                                                      (1 + kSampledFactor.most_noise * std::abs(level));
  if (!noisy) return false;
  const std::vector<Peak> tops = peaks();
  return std::any_of(tops.begin(), tops.end(), [&](const Peak& peak) {
    return log_value(peak.location) > level + kSampledFactor.far_below;
  });
}

double SampledFactor::accuracy(const double theta) const {
  if (has_lost_digits(theta)) {
    throw LostDigits("The prior density underflows or has lost its digits near theta = " + shown(theta) +
                         ", where the data put the posterior.",
                     "Give its logarithm, with `log = TRUE`.");
  }
  return curve_.piece_at({theta, 0}).error;
}

}  // namespace minimaxr
