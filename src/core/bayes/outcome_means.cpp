#include "core/bayes/outcome_means.h"

#include "core/bayes/peaks.h"
#include "core/numerics/kronrod.h"

namespace minimaxr {
namespace {

// For a bound on the error, which is loose.
constexpr double kTolerance = 1e-11;
// In standard errors.
constexpr double kWidestPanel = 6;
constexpr int kMostRounds = 12;
// Panels times outcomes, which bounds the memory.
constexpr double kMostShares = 1.5e6;
// A prior that is this far below its peak cannot matter to an outcome whose mass is at least kLeastMass.
constexpr double kLogNegligible = -600;
constexpr double kLeastMass = 1e-200;

// What a stretch of theta adds to one outcome's integrals.
struct Share {
  Estimate mass;
  Estimate moment;
  double size = 0;  // the absolute moment

  void add(const Share& other) {
    mass = {mass.value + other.mass.value, mass.error + other.mass.error};
    moment = {moment.value + other.moment.value, moment.error + other.moment.error};
    size += other.size;
  }
  bool errs_beyond(const Share& total, const double share) const {
    return mass.error > share * total.mass.value || moment.error > share * total.size;
  }
};

// It runs from `origin` for a signed `length`. A parabola smooths a square root at the origin.
struct Panel {
  Point origin;
  double length;
  bool parabola = false;
  std::vector<Share> shares{};
};

class SharedQuadrature {
 public:
  SharedQuadrature(const Problem& problem, const ListedModel& model, const Measure::Part& prior)
      : problem_(problem), model_(model), prior_(prior), peaks_(find_peaks(prior)) {}

  std::vector<Action> run() {
    std::vector<Action> means(model_.outcomes().size(), {kNaN});
    if (peaks_.empty() || !lay_panels()) return means;
    // Moments are taken about 0 or the truth that is nearest to it, so that a small mean keeps its digits.
    center_ = problem_.estimand->identity() ? prior_.support.clamp(0) : 0;
    std::vector<Share> totals = add_up();
    for (int round = 0; round < kMostRounds && refine(totals); ++round) totals = add_up();
    for (std::size_t k = 0; k < means.size(); ++k) {
      const Share& total = totals[k];
      if (!usable(total) || total.errs_beyond(total, kTolerance)) continue;
      const double mean = center_ + total.moment.value / total.mass.value;
      means[k] = {mean, true, kTolerance / 10 * total.size / total.mass.value + kEpsilon * std::abs(mean)};
    }
    return means;
  }

 private:
  static bool usable(const Share& total) {
    return total.mass.value > kLeastMass && std::isfinite(total.mass.error + total.moment.error + total.size);
  }
  bool affordable(const double panels) const {
    return panels * static_cast<double>(model_.outcomes().size()) <= kMostShares && panels < 2000;
  }
  Block log_prior(const Nodes& theta) const {
    return log_ratio(prior_, theta, peaks_.front().location, false);
  }
  bool negligible(const Point& theta) const { return log_prior(Nodes::at(theta))[0] < kLogNegligible; }

  // Returns false if the prior reaches too far.
  bool lay_panels() {
    const std::vector<Point> landmarks = lay_landmarks(peaks_, prior_.support, !prior_.support.bounded());
    for (std::size_t i = 1; i < landmarks.size(); ++i) {
      const Point& from = landmarks[i - 1];
      const Point& to = landmarks[i];
      const auto idle = [&](const Point& end) {
        return std::isinf(end.anchor) || (prior_.support.surrounds(end.value()) && negligible(end));
      };
      if (idle(from) && idle(to)) continue;
      const double start = model_.stabilise(from.value());
      const double length = model_.stabilise(to.value()) - start;
      const double count = std::ceil(length / kWidestPanel);
      if (!affordable(count + static_cast<double>(panels_.size()))) return false;
      std::vector<Cut> cuts{{from}, {to}};
      for (int k = 1; k < count; ++k) cuts.push_back({{model_.unstabilise(start + length * k / count), 0}});
      cover(from, to, cuts);
    }
    return affordable(static_cast<double>(panels_.size()));
  }

  void cover(const Point& from, const Point& to, std::vector<Cut>& cuts) {
    for (const FactorPtr& factor : prior_.factors) factor->find_cuts(from, to, cuts);
    if (!problem_.estimand->identity()) problem_.estimand->curve().find_edges(from, to, cuts);
    model_.find_edges(from, to, cuts);
    std::sort(cuts.begin(), cuts.end(), [](const Cut& a, const Cut& b) { return a.at < b.at; });
    for (std::size_t k = 1; k < cuts.size(); ++k) {
      const Point& a = cuts[k - 1].at;
      const Point& b = cuts[k].at;
      if (a < from || to < b || !(a < b)) continue;
      panels_.push_back(b.from(prior_.support.upper) == 0 ? Panel{b, a.from(b)} : Panel{a, b.from(a)});
    }
  }

  void evaluate(Panel& panel) const {
    problem_.progress(kNaN);
    const KronrodRule& rule = kronrod_rule();
    const Nodes nodes{filled(panel.origin.anchor), each(rule.node, [&](const double t) {
                        return panel.origin.offset + panel.length * (panel.parabola ? t * t : t);
                      })};
    const Block exact = nodes.values();
    std::vector<double> theta(kBlock);
    for (std::size_t i = 0; i < kBlock; ++i) theta[i] = prior_.support.clamp(exact[i]);
    const std::vector<double> truth = problem_.estimand->at(theta);
    const Block prior = exponentials(log_prior(nodes));
    const Block weight = tabulate([&](const std::size_t i) {
      return prior[i] * std::abs(panel.length) * (panel.parabola ? 2 * rule.node[i] : 1);
    });
    const auto integral = [&](const Block& terms) {
      Estimate result{dot(terms, rule.weight), 0};
      for (const Block& null : rule.null) result.error += std::abs(dot(terms, null));
      return result;
    };
    const std::vector<double> masses = model_.masses(theta);
    const std::size_t count = model_.outcomes().size();
    panel.shares.resize(count);
    for (std::size_t k = 0; k < count; ++k) {
      const Block joint = tabulate([&](const std::size_t i) { return weight[i] * masses[i * count + k]; });
      const Block moment = tabulate([&](const std::size_t i) { return joint[i] * (truth[i] - center_); });
      const double size = sum([&](const std::size_t i) { return rule.weight[i] * std::abs(moment[i]); });
      panel.shares[k] = {integral(joint), integral(moment), size};
    }
  }

  std::vector<Share> add_up() {
    std::vector<Share> totals(model_.outcomes().size());
    for (Panel& panel : panels_) {
      if (panel.shares.empty()) evaluate(panel);
      for (std::size_t k = 0; k < totals.size(); ++k) totals[k].add(panel.shares[k]);
    }
    return totals;
  }

  // Splits the panels that keep some outcome from its tolerance. Returns whether there were any.
  bool refine(const std::vector<Share>& totals) {
    std::vector<std::size_t> rough;
    for (std::size_t k = 0; k < totals.size(); ++k) {
      if (usable(totals[k]) && totals[k].errs_beyond(totals[k], kTolerance)) rough.push_back(k);
    }
    const std::size_t before = panels_.size();
    const double allowed = kTolerance / static_cast<double>(before);
    for (std::size_t i = 0; i < before && affordable(static_cast<double>(panels_.size())); ++i) {
      const auto errs = [&](const std::size_t k) {
        return panels_[i].shares[k].errs_beyond(totals[k], allowed);
      };
      if (std::any_of(rough.begin(), rough.end(), errs)) split(i);
    }
    return panels_.size() > before;
  }

  // Trouble in a panel at an end of the support is taken for a singularity there.
  void split(const std::size_t i) {
    const Point origin = panels_[i].origin;
    const double length = panels_[i].length;
    const bool at_end = origin.from(prior_.support.lower) == 0 || origin.from(prior_.support.upper) == 0;
    const double kept = length / (at_end ? 4 : 2);
    panels_[i] = {origin, kept, at_end};
    panels_.push_back({origin.moved(kept), length - kept});
  }

  const Problem& problem_;
  const ListedModel& model_;
  const Measure::Part& prior_;
  std::vector<Peak> peaks_;
  double center_ = 0;
  std::vector<Panel> panels_;
};

}  // namespace

std::vector<Action> outcome_means(const Problem& problem, const ListedModel& model,
                                  const Measure::Part& prior) {
  return SharedQuadrature(problem, model, prior).run();
}

}  // namespace minimaxr
