#include "core/search/sites.h"

namespace minimaxr {
namespace {

struct SiteSettings {
  // distances are in standard errors; a smooth risk has no narrower detail than 1
  double fine_step = 1.0 / 3;
  double fine_reach = 10;          // the step is fine this far from an anchor
  double fine_up_to = 300;         // and everywhere in a space no wider than this
  double fewest_steps = 32.0;      // in such a space
  double fewest_wide_steps = 128;  // in a wider one that is bounded
  double margin = 256;             // the detailed part ends this far beyond the anchors
  double count_margin = 40;        // less on counts, where each step outward has more kinks and longer sums
  double slow_growth = 5;          // within the margin, a step is the distance from the fine part over this
  double farthest = 0x1p44;        // beyond this a double hardly resolves a standard error
  double open_reach = 64;          // the least reach towards an infinite end, in widths of the detailed part
  int scale_octaves = 16;          // doublings of theta beyond the detail, in a scale family
  int wavy_octaves = 6;            // fewer where a wave has ever more periods in a standard error
  int count_octaves = 9;           // the least number on counts, for a limit to be extrapolated from
  // A sum over samples is far costlier. It has half the margin, and goes out by half octaves.
  double sample_load = 1.0 / 16;  // it takes no more than the least number past this share of its limit
  // Where the counts grow as theta goes to 0, each halving of theta doubles the cost of a sum.
  int fewest_halvings = 6;         // beyond the detailed part
  int anchor_octaves = 4;          // an anchor extends that part to no less than this many above the horizon
  double least_detail = 1.0 / 8;   // it reaches down to this share of the largest theta in any case
  std::size_t most_anchors = 400;  // trades time against detail far from 0
  std::array<double, 3> end_steps{0.1, 0.01, 0.001};  // extra points beside an end of the natural space
  double spike_step = 1.0 / 48;    // the step for a user's density, which may have an unseen spike
  double most_spike_sites = 1000;  // bounds the time that this takes
  double clear_of_corner = 1e-6;   // the share of a step by which a site must clear a corner
};
constexpr SiteSettings kSites;

std::vector<double> stabilised_anchors(const Model& model, const RiskFeatures& features,
                                       const Interval& range) {
  std::vector<double> anchors;
  for (const double theta : features.anchors) {
    if (model.reaches(range.clamp(theta))) anchors.push_back(model.stabilise(range.clamp(theta)));
  }
  for (const double end : {range.lower, range.upper}) {
    if (model.reaches(end)) anchors.push_back(model.stabilise(end));
  }
  if (anchors.empty()) anchors.push_back(0);
  std::sort(anchors.begin(), anchors.end());
  anchors.erase(
      std::unique(anchors.begin(), anchors.end(), [](const double a, const double b) { return b - a < 2; }),
      anchors.end());
  if (anchors.size() > kSites.most_anchors) {
    std::sort(anchors.begin(), anchors.end(),
              [](const double a, const double b) { return std::abs(a) < std::abs(b); });
    anchors.resize(kSites.most_anchors);
    std::sort(anchors.begin(), anchors.end());
  }
  return anchors;
}

// Where the detailed part begins, for counts that grow as theta goes to 0. It is a power of 2.
double least_detailed(const Model& model, const double least_anchor, const double upper) {
  const double horizon = model.unstabilise(-model.horizon());
  const double anchored =
      std::max(model.unstabilise(least_anchor) / 2, std::ldexp(horizon, kSites.anchor_octaves));
  const double theta =
      std::min({anchored, std::ldexp(horizon, kSites.count_octaves), kSites.least_detail * upper});
  return std::ldexp(1.0, std::ilogb(theta));
}

}  // namespace

std::vector<double> even_points(const Model& model, const Interval& range, const std::size_t count) {
  const Interval u{model.stabilise(range.lower), model.stabilise(range.upper)};
  std::vector<double> theta(count);
  for (std::size_t i = 0; i < count; ++i) {
    theta[i] = range.clamp(
        model.unstabilise(u.lower + u.width() * static_cast<double>(i) / static_cast<double>(count - 1)));
  }
  theta.front() = range.lower;
  theta.back() = range.upper;
  return theta;
}

Grid make_grid(const Problem& problem, const RiskFeatures& features, const Interval& range) {
  if (!problem.space.points.empty()) return {problem.space.range, problem.space.points};
  const Model& model = *problem.model;
  const std::vector<double> anchors = stabilised_anchors(model, features, range);
  const bool scale = model.scale_family();
  const double pace = features.sums.empty() ? 1 : 0.5;
  const double margin =
      scale ? model.horizon()
            : std::min(model.discrete() ? pace * kSites.count_margin : kSites.margin, features.reach / 4);
  Grid grid{{model.reaches(range.lower) ? range.lower : model.unstabilise(anchors.front() - margin),
             model.reaches(range.upper) ? range.upper : model.unstabilise(anchors.back() + margin)},
            {}};
  const Interval& coarse = features.coarse;
  const bool wavy_below = scale && !model.reaches(range.lower) && grid.inner.surrounds(coarse.lower);
  const bool wavy_above = scale && !model.reaches(range.upper) && grid.inner.surrounds(coarse.upper);
  if (wavy_below) grid.inner.lower = coarse.lower / 2;
  if (wavy_above) grid.inner.upper = coarse.upper;
  const bool towards_zero = model.on_lattice() && !model.reaches(range.lower);
  if (towards_zero) grid.inner.lower = least_detailed(model, anchors.front(), grid.inner.upper);
  const Interval u{model.stabilise(grid.inner.lower), model.stabilise(grid.inner.upper)};
  if (features.everywhere || u.width() <= kSites.fine_up_to) {
    grid.theta = even_points(
        model, grid.inner,
        static_cast<std::size_t>(std::max(kSites.fewest_steps, u.width() / kSites.fine_step)) + 1);
  } else {
    grid.theta = {grid.inner.lower, grid.inner.upper};
    const double widest = range.bounded() || scale ? u.width() / kSites.fewest_wide_steps : kInf;
    for (double at = u.lower; at < u.upper;) {
      const auto above = std::lower_bound(anchors.begin(), anchors.end(), at);
      const double distance = std::min(above == anchors.end() ? kInf : *above - at,
                                       above == anchors.begin() ? kInf : at - *(above - 1));
      at += std::max(
          {kSites.fine_step,
           std::min((distance - kSites.fine_reach) / (distance < kSites.margin ? kSites.slow_growth : 2),
                    widest),
           4 * kEpsilon * std::abs(at)});
      if (at < u.upper - kSites.fine_step / 2) grid.theta.push_back(model.unstabilise(at));
    }
  }
  // A risk can turn quickly beside an end of the natural space, where the standard error vanishes.
  for (const double side : {1.0, -1.0}) {
    const double end = side > 0 ? range.lower : range.upper;
    if (!model.reaches(end) || model.natural_space().surrounds(end)) continue;
    for (const double step : kSites.end_steps)
      grid.theta.push_back(range.clamp(model.unstabilise(model.stabilise(end) + side * step)));
  }
  sort_unique(grid.theta);
  std::vector<double> extra;
  for (const double theta : features.points) {
    if (!grid.inner.surrounds(theta)) continue;
    const auto above = std::lower_bound(grid.theta.begin(), grid.theta.end(), theta);
    if (std::min(*above - theta, theta - *(above - 1)) > (*above - *(above - 1)) / 8) extra.push_back(theta);
  }
  append(grid.theta, extra);

  if (scale) {
    for (int octave = 1; octave <= kSites.scale_octaves; ++octave) {
      const bool near = octave <= kSites.wavy_octaves;
      if (!model.reaches(range.lower) && (near || !wavy_below))
        grid.theta.push_back(std::ldexp(grid.inner.lower, -octave));
      if (!model.reaches(range.upper) && (near || !wavy_above))
        grid.theta.push_back(std::ldexp(grid.inner.upper, octave));
    }
  } else if (towards_zero) {
    for (int octave = 1;; ++octave) {
      const double far = std::ldexp(grid.inner.lower, -octave);
      if (octave > kSites.fewest_halvings && -model.stabilise(far) > model.horizon()) break;
      grid.theta.push_back(far);
    }
  } else if (model.on_lattice()) {
    // A risk may ripple between counts. Powers of two keep one place in the ripple, so a limit can be
    // extrapolated from them.
    for (int octave = 1; std::isinf(range.upper); ++octave) {
      const double far = std::exp2(std::ilogb(grid.inner.upper) + pace * octave);
      if (octave > kSites.count_octaves && model.stabilise(far) > std::min(features.reach, model.horizon()))
        break;
      if (octave > kSites.count_octaves && features.load(far) > kSites.sample_load) break;
      grid.theta.push_back(far);
    }
  } else {
    const bool open = features.reach > kSites.margin || features.endless;
    const double reach =
        std::max(std::min(features.reach, kSites.farthest), open ? kSites.open_reach * u.width() : 0);
    for (double distance = 2 * u.width(); distance <= reach; distance *= 2) {
      if (std::isinf(range.lower)) grid.theta.push_back(model.unstabilise(u.middle() - distance / 2));
      if (std::isinf(range.upper)) grid.theta.push_back(model.unstabilise(u.middle() + distance / 2));
    }
  }
  sort_unique(grid.theta);
  return grid;
}

// A user's density may have a spike that was never located. It copies any detail of the rule into the risk.
Grid search_grid(const Problem& problem, RiskFeatures features) {
  const Model& model = *problem.model;
  const Interval& space = problem.space.range;
  if (model.black_box() && !model.discrete() && features.anchors.size() > 1 && model.spans(space)) {
    const double sites = (model.stabilise(space.upper) - model.stabilise(space.lower)) / kSites.spike_step;
    append(
        features.points,
        even_points(model, space, static_cast<std::size_t>(std::clamp(sites, 2.0, kSites.most_spike_sites))));
  }
  append(features.anchors, features.turns);
  Grid grid = make_grid(problem, features, space);
  if (features.load(grid.theta.back()) > 1) throw TooManyOutcomes();
  return grid;
}

std::vector<Break> merged_breaks(const Interval& range, std::vector<Break> breaks) {
  breaks.push_back({range.lower, 0});
  breaks.push_back({range.upper, 0});
  std::stable_sort(breaks.begin(), breaks.end(),
                   [](const Break& a, const Break& b) { return a.theta < b.theta; });
  std::vector<Break> merged;
  for (const Break& next : breaks) {
    if (merged.empty() || next.theta - merged.back().theta >
                              std::max({next.gap, merged.back().gap, kTie * std::abs(next.theta)})) {
      merged.push_back(next);
    } else {
      merged.back() = {next.theta == range.upper ? next.theta : merged.back().theta,
                       std::max(next.gap, merged.back().gap)};
    }
  }
  return merged;
}

std::vector<Site> make_sites(const std::vector<double>& grid, std::vector<Break> breaks) {
  const std::vector<Break> merged = merged_breaks({grid.front(), grid.back()}, std::move(breaks));
  std::vector<Site> sites;
  sites.reserve(grid.size() + 2 * merged.size());
  auto next = grid.begin();
  for (std::size_t i = 0; i < merged.size(); ++i) {
    const Break& here = merged[i];
    sites.push_back({here.theta, here.theta, true});
    if (i + 1 == merged.size()) break;
    const Break& there = merged[i + 1];
    const Interval piece{here.theta + here.gap, there.theta - there.gap};
    if (!(piece.width() > 0)) continue;
    if (here.gap > 0) sites.push_back({piece.lower, here.theta, true});
    const std::size_t before = sites.size();
    for (; next != grid.end() && *next < piece.upper; ++next) {
      // A site hard by a corner would make a poor parabola.
      const double spacing = next == grid.begin() ? 0 : std::min(*next - *(next - 1), piece.width());
      if (std::min(*next - piece.lower, piece.upper - *next) >
          (i == 0 && *next - piece.lower < piece.upper - *next ? 0 : kSites.clear_of_corner * spacing)) {
        sites.push_back({*next, *next});
      }
    }
    if (sites.size() == before) sites.push_back({piece.middle(), piece.middle()});
    if (there.gap > 0) sites.push_back({piece.upper, there.theta, true});
  }
  return sites;
}

std::vector<double> thetas_of(const std::vector<Site>& sites) {
  std::vector<double> theta(sites.size());
  std::transform(sites.begin(), sites.end(), theta.begin(), [](const Site& site) { return site.theta; });
  return theta;
}

std::vector<PeakBracket> bracket_peaks(const std::vector<Site>& sites, const std::vector<double>& values) {
  std::vector<PeakBracket> brackets;
  for (std::size_t i = 1; i + 1 < sites.size(); ++i) {
    if (sites[i].corner) continue;
    const double left = sites[i].theta - sites[i - 1].theta;
    const double right = sites[i + 1].theta - sites[i].theta;
    const double rise = (values[i] - values[i - 1]) / left;
    const double fall = (values[i] - values[i + 1]) / right;
    const double bend = (rise + fall) / (left + right);
    if (!(bend > 0 && bend < kInf)) continue;
    // Twice what the parabola through the three sites can add between two of them.
    const double slack = bend * square(std::max(left, right)) / 2;
    if (rise >= 0 && fall >= 0) {
      brackets.push_back({{sites[i - 1].theta, sites[i + 1].theta}, values[i] + slack});
    } else if (rise < 0 && sites[i - 1].corner && rise + 3 * bend * left > 0) {
      brackets.push_back({{sites[i - 1].theta, sites[i].theta}, values[i - 1] + slack});
    } else if (fall < 0 && sites[i + 1].corner && fall + 3 * bend * right > 0) {
      brackets.push_back({{sites[i].theta, sites[i + 1].theta}, values[i + 1] + slack});
    }
  }
  return brackets;
}

}  // namespace minimaxr
