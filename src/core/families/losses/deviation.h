#pragma once

#include "core/bayes/posterior.h"
#include "core/numerics/solve.h"

namespace minimaxr {

// Distances are relative to the scale of the posterior's peak.
struct DeviationSettings {
  double narrowest = 1e-7;   // the densities at the ends of a narrower window differ only by rounding
  double tolerance = 1e-14;  // of the root; also relative to c
  double accuracy = 1e-13;   // the action's stated error, which grows as the window narrows
  // Under several peaks, or beside atoms.
  std::array<double, 5> scan{-3, -1.2, 0, 1.2,
                             3};  // where an end or the centre of a window is tried, about each peak
  std::size_t most_atoms = 24;    // more are left to the general search
  double tie = 1e-12;             // so are two windows whose log odds are this close
  double least_chance = 1e-290;   // a smaller one has lost digits
  // Under one.
  double flat_test = 1e-6;  // the action is unique if the window is worse this far to either side
};
constexpr DeviationSettings kDeviation;

// 1 if |error| > c
class DeviationLoss final : public Loss {
 public:
  explicit DeviationLoss(const double c) : Loss(traits_of(c)), c_(c) {}

  Block values(const Errors& errors) const override {
    return tabulate([&](const std::size_t i) {
      return std::abs(errors.error[i]) > c_ + errors.slack(i, c_) ? 1.0 : 0.0;
    });
  }

  std::optional<Block> slopes(const Errors&) const override { return filled(0); }

  // Under one peak, the best window has the same density at both ends. This holds where the risk underflows
  // too.
  std::optional<Action> best_action(const Posterior& posterior) const override {
    const Distribution& distribution = posterior.distribution();
    const std::vector<Peak> peaks = distribution.peaks();
    if (!posterior.of_theta() || peaks.empty()) return std::nullopt;
    if (!distribution.atoms().empty() || peaks.size() > 1) return best_of_several(posterior);
    const Interval support = distribution.support();
    if (support.width() <= 2 * c_) return Action{support.middle(), support.width() == 2 * c_};
    const auto [location, scale] = peaks.front();
    const Interval fits{support.lower + c_, support.upper - c_};
    // A very narrow window sits on the mode.
    if (c_ < kDeviation.narrowest * scale) {
      const Action mode = posterior.mode();
      const double action = fits.clamp(mode.value);
      return Action{action, mode.unique, fits.surrounds(mode.value) ? mode.error + c_ : 0};
    }
    const Function imbalance = [&](const double a) {
      return error_of(distribution.log_density(support.clamp(a + c_)),
                      distribution.log_density(support.clamp(a - c_)));
    };
    const auto at = [&](const double a) { return Evaluated{fits.clamp(a), imbalance(fits.clamp(a))}; };
    const Evaluated left = at(location - c_ - scale);
    const Evaluated right = at(location + c_ + scale);
    if ((left.y > 0 && left.x == fits.lower) || left.x == right.x) return Action{left.x};
    if (right.y < 0 && right.x == fits.upper) return Action{right.x};
    if (!(left.y < 0 && right.y > 0)) return std::nullopt;
    const double action = find_root(imbalance, left, right, kDeviation.tolerance * std::min(c_, scale));
    // A flat top has many best windows.
    const double aside = std::max(kDeviation.flat_test * scale, 2 * kTie * std::abs(action));
    if (!(imbalance(action - aside) < 0 && imbalance(action + aside) > 0)) return std::nullopt;
    return Action::within(action, kDeviation.accuracy * scale * std::max(1.0, scale / c_));
  }

 private:
  // The best of the windows that no small move improves. Nothing if that is in doubt.
  std::optional<Action> best_of_several(const Posterior& posterior) const {
    const std::vector<Action> windows = local_windows(posterior.distribution());
    if (windows.size() < 2) return windows.empty() ? std::nullopt : std::optional(windows[0]);
    std::vector<std::pair<double, std::size_t>> ranks;
    for (std::size_t i = 0; i < windows.size(); ++i)
      ranks.emplace_back(log_odds_of_miss(posterior, windows[i].value), i);
    std::sort(ranks.begin(), ranks.end());
    if (!(ranks[1].first - ranks[0].first > kDeviation.tie)) return std::nullopt;
    return windows[ranks[0].second];
  }

  // Their ends have equal densities, or one lies on an atom or a break.
  std::vector<Action> local_windows(const Distribution& distribution) const {
    const std::vector<Peak> peaks = distribution.peaks();
    const Interval fits{distribution.support().lower + c_, distribution.support().upper - c_};
    if (!(fits.width() > 0) || distribution.atoms().size() > kDeviation.most_atoms) return {};
    const auto scale_at = [&](const double a) {
      const auto distance = [&](const Peak& peak) {
        return std::max(std::abs(a - peak.location) - c_, peak.scale) / peak.scale;
      };
      return std::min_element(peaks.begin(), peaks.end(),
                              [&](const Peak& p, const Peak& q) { return distance(p) < distance(q); })
          ->scale;
    };
    // It has the sign of the risk's slope.
    const Function imbalance = [&](const double a) {
      return c_ < kDeviation.narrowest * scale_at(a)
                 ? -distribution.log_density_slope(a)
                 : error_of(distribution.log_density(a + c_), distribution.log_density(a - c_));
    };
    std::vector<Action> windows;
    const auto beside = [&](const double a, const double side) {
      return a + side * 4 * kTie * (std::abs(a) + c_);
    };
    for (const Measure::Atom& atom : distribution.atoms()) {
      for (const double side : {-1.0, 1.0}) {
        const double a = atom.theta + side * c_;
        const double slope = side * imbalance(beside(a, -side));
        if (!(slope > 0 || slope < 0)) return {};
        if (slope < 0) windows.push_back({a});
      }
    }
    std::vector<double> corners;
    for (const double edge : distribution.edges()) append(corners, {edge - c_, edge + c_});
    std::vector<double> places;
    for (const double corner : corners) append(places, {beside(corner, -1), beside(corner, 1)});
    for (const auto& [location, scale] : peaks) {
      for (const double z : kDeviation.scan)
        append(places, {location - c_ + z * scale, location + z * scale, location + c_ + z * scale});
    }
    sort_unique(places);
    // A window that passes an end of the support gains by moving inward.
    Evaluated before{fits.lower, -1};
    places.push_back(kInf);
    for (const double place : places) {
      if (place <= fits.lower) continue;
      const Evaluated next =
          place < fits.upper ? Evaluated{place, imbalance(place)} : Evaluated{fits.upper, 1};
      if (!(next.y > 0 || next.y < 0)) return {};
      if (before.y < 0 && next.y > 0) {
        const Interval bracket{before.x, next.x};
        if (!bracket.bounded()) return {};
        const auto corner = std::find_if(corners.begin(), corners.end(),
                                         [&](const double at) { return bracket.contains(at); });
        const double scale = scale_at(bracket.middle());
        const double root = corner != corners.end() ? *corner
                                                    : find_root(imbalance, before, next,
                                                                kDeviation.tolerance * std::min(c_, scale));
        const double spread = c_ < kDeviation.narrowest * scale ? 1 : std::max(1.0, scale / c_);
        windows.push_back(
            Action::within(root, corner != corners.end() ? 0 : kDeviation.accuracy * scale * spread));
      }
      if (place >= fits.upper) break;
      before = next;
    }
    return windows;
  }

  // Odds keep their digits whether a miss is rare or all but certain. Where its chance underflows, the
  // largest density or atom that is left out stands for it.
  double log_odds_of_miss(const Posterior& posterior, const double a) const {
    const Distribution& distribution = posterior.distribution();
    double inside = distribution.continuous_mass({a - c_, a + c_});
    double log_left = std::max(distribution.log_density(a - c_), distribution.log_density(a + c_));
    for (const Measure::Atom& atom : distribution.atoms()) {
      const bool held = value(atom.theta, a) == 0;
      if (held) inside += std::exp(atom.log_mass);
      if (!held) log_left = std::max(log_left, atom.log_mass);
    }
    if (inside < 0.5) return std::log1p(-inside) - std::log(inside);
    const double outside = posterior.risk(*this, a).value;
    return outside > kDeviation.least_chance ? std::log(outside / inside)
                                             : std::log(kDeviation.least_chance) + std::min(log_left, 0.0);
  }

  static Traits traits_of(const double c) {
    Traits traits;
    traits.kinks = {{Kink::Kind::jump, -c}, {Kink::Kind::jump, c}};
    return traits;
  }

  double c_;
};

}  // namespace minimaxr
