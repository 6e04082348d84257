#include "core/search/display.h"

#include "core/search/sites.h"

namespace minimaxr {
namespace {

struct DisplaySettings {
  std::size_t even_points = 201;   // 200 steps give round thetas
  std::size_t most_breaks = 500;   // more could not be told apart in a plot
  std::size_t most_teeth = 4096;   // of a coverage; several to each pixel of a plot
  std::size_t most_points = 3000;  // refinement stops at this many
  int rounds = 5;                  // or after this many bisections
  double visible = 0.002;          // the share of a curve's height by which a chord may miss it
  double user_reach = 4096;        // standard errors in which a user's rule is surveyed
  double reach = 32;               // the same for any other
  double default_upper = 5;        // where a half line ends if the problem names no place
};
constexpr DisplaySettings kDisplay;

// Adds those of the candidates at which the curve is visibly off the chords between the points so far.
void add_detail(RiskFunction& risk, std::vector<double> candidates, std::vector<double>& theta) {
  std::map<double, double> known;
  Interval height{0, 0};
  const auto value = [&](const double at) {
    const auto [entry, fresh] = known.emplace(at, 0);
    if (fresh) entry->second = risk(at).value;
    if (std::isfinite(entry->second)) height.cover(entry->second);
    return entry->second;
  };
  risk.prefetch(theta);
  for (const double at : theta) value(at);
  risk.prefetch(candidates);
  for (const double at : candidates) value(at);
  for (int round = 0; round < kDisplay.rounds && !candidates.empty() && theta.size() < kDisplay.most_points;
       ++round) {
    std::vector<double> added;
    for (const double at : candidates) {
      const auto above = std::upper_bound(theta.begin(), theta.end(), at);
      if (above == theta.begin() || above == theta.end()) continue;
      const double share = (at - *(above - 1)) / (*above - *(above - 1));
      const double chord = (1 - share) * value(*(above - 1)) + share * value(*above);
      if (std::isfinite(chord) && std::abs(value(at) - chord) > kDisplay.visible * height.width())
        added.push_back(at);
    }
    append(theta, added);
    sort_unique(theta);
    candidates.clear();
    for (const double at : added) {
      const auto here = std::lower_bound(theta.begin(), theta.end(), at);
      append(candidates, {Interval{*(here - 1), at}.middle(), Interval{at, *(here + 1)}.middle()});
    }
    sort_unique(candidates);
  }
}

// The outermost breaks, where the teeth are deepest, and an even share of the rest.
std::vector<Break> thinned(std::vector<Break> breaks) {
  const std::size_t stride = breaks.size() / kDisplay.most_teeth + 1;
  std::stable_sort(breaks.begin(), breaks.end(),
                   [](const Break& a, const Break& b) { return a.theta < b.theta; });
  std::vector<Break> kept;
  for (std::size_t i = 0; i < breaks.size(); ++i) {
    if (i % stride == 0 || std::min(i, breaks.size() - i) < kDisplay.most_breaks) kept.push_back(breaks[i]);
  }
  return kept;
}

// From the lower end, or just above one that theta cannot take, to a round number well past the places.
Interval half_line_range(const Model& model, const Interval& space, const std::vector<double>& places) {
  double furthest = space.lower;
  for (const double theta : places) furthest = std::max(furthest, std::isfinite(theta) ? theta : 0);
  // With little exposure, one count stands for a large theta.
  const double least_unit = model.on_lattice() ? std::max(1.0, model.mle(1)) : 1;
  const double wanted = furthest > 0 ? 2 * furthest : kDisplay.default_upper * least_unit;
  const double unit = std::pow(10, std::floor(std::log10(wanted)));
  const double upper = space.bounded() ? space.upper : unit * std::ceil(wanted / unit);
  return {model.reaches(space.lower) ? space.lower : upper / kDisplay.even_points, upper};
}

}  // namespace

RiskFeatures display_features(std::vector<RiskFunction>& risks) {
  RiskFeatures features;
  for (RiskFunction& risk : risks)
    features.merge(
        risk.features(risk.rule().source == Rule::Source::user ? kDisplay.user_reach : kDisplay.reach));
  return features;
}

Interval display_range(const Problem& problem, const RiskFeatures& features,
                       const std::vector<double>& also) {
  const Interval& space = problem.space.range;
  const Model& model = *problem.model;
  if (model.spans(space)) return space;
  if (model.natural_space().lower == 0)
    return half_line_range(model, space, also.empty() ? features.anchors : also);
  Interval range = Interval::none();
  for (const std::vector<double>* const places : {&features.anchors, &also}) {
    for (const double theta : *places) range.cover(space.clamp(theta));
  }
  for (const double end : {space.lower, space.upper}) {
    if (std::isfinite(end)) range.cover(end);
  }
  if (!range.bounded()) range = {0, 0};
  const double margin = std::max(4 * problem.model->resolution(), range.width() / 4);
  // Round ends give round thetas.
  const double unit = std::pow(10, std::floor(std::log10(margin)));
  return space.meet(
      {unit * std::floor((range.lower - margin) / unit), unit * std::ceil((range.upper + margin) / unit)});
}

std::vector<double> display_grid(const Problem& problem, std::vector<RiskFunction>& risks,
                                 const std::vector<double>& also) {
  if (!problem.space.points.empty()) return problem.space.points;
  const RiskFeatures features = display_features(risks);
  const Interval range = display_range(problem, features, also);

  // A curve ends where a user's code breaks down.
  for (RiskFunction& risk : risks) {
    if (risk.rule().source == Rule::Source::formula && !problem.black_box()) continue;
    for (const double end : {range.lower, range.upper}) risk(end);
  }
  std::vector<double> theta(kDisplay.even_points, range.upper);
  for (std::size_t i = 0; i + 1 < kDisplay.even_points; ++i) {
    const double steps = kDisplay.even_points - 1;
    const auto step = static_cast<double>(i);
    theta[i] =
        i == 0 ? range.lower : range.clamp((range.lower * (steps - step) + range.upper * step) / steps);
  }
  std::vector<Break> breaks;
  const bool complete = std::all_of(risks.begin(), risks.end(),
                                    [&](RiskFunction& risk) { return risk.find_breaks(range, breaks); });
  // A coverage is all teeth, and an even grid would alias them.
  const bool teeth = problem.loss->traits().one_sided.has_value();
  if (teeth) breaks = thinned(std::move(breaks));
  if (complete && !breaks.empty() && (teeth || breaks.size() <= kDisplay.most_breaks))
    theta = thetas_of(make_sites(theta, breaks));
  const Model& model = *problem.model;
  const bool fine = model.stabilise(range.upper) - model.stabilise(range.lower) < kDisplay.even_points / 8.0;
  if (fine && !problem.black_box()) return theta;
  const std::vector<double> candidates = make_grid(problem, features, range).theta;
  for (RiskFunction& risk : risks) add_detail(risk, candidates, theta);
  return theta;
}

}  // namespace minimaxr
