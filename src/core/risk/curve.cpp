// A risk curve. Where many thetas lie close together and each needs a quadrature, a few are computed and the
// rest come from Chebyshev interpolation. See "Interpolated curves" in docs/methods.md.
#include <numeric>

#include "core/risk/expectation.h"

namespace minimaxr {
namespace {

struct CurveSettings {
  // with fewer, the fits that fail cost more than the others save
  std::size_t fewest_thetas = 3 * kBlock;
  double tolerance = 2e-12;       // of a fit, relative to the least value
  double lebesgue = 3;            // the Lebesgue constant: how much the nodes' errors can grow between them
  double node_tolerance = 2e-10;  // times that, it stays within the promised 1e-9
  // an interpolated risk with a larger relative error is computed instead
  double value_tolerance = 1e-10;
  double estimand_tolerance = 1e-14;  // an estimand must match its own interpolant to rounding
  // observations that test a user's density, in standard errors; not round, to miss its breaks
  std::array<double, 2> probes{-0.6173, 0.3119};
  double probe_fit = 1e-5;         // a log likelihood that is fitted worse than this tests nothing
  double probe_tolerance = 1e-10;  // it must match its interpolant to this
  double probe_margin = 10;        // plus this multiple of the fit's error
  // Halving a stretch about squares the error of its fit, so one that is worse than this is cut finer at
  // once,
  double hopeless_fit = 1e-6;
  double fitting_width = 2.7;  // into parts of this many standard errors, over which most risks converge
  double most_parts = 8;
  double narrowest = 1e4;  // in units of rounding: a narrower stretch has no distinct nodes to speak of
};
constexpr CurveSettings kCurve;

// One quantity along a stretch. A size that spans orders of magnitude is held by its logarithm.
struct Fitted {
  Piece piece;
  bool logged = false;

  Block at(const Block& theta) const {
    const Block y = piece.minus(Nodes::at(theta), 0);
    return logged ? exponentials(y) : y;
  }
};

std::optional<Fitted> fit_within(const Interval& span, const Block& x, const Block& y, const double allowed) {
  Piece piece = Piece::fit(span, x, y);
  if (piece.flat() && piece.error == 0) return Fitted{piece};
  piece.error = std::max(piece.error, 4 * kEpsilon * largest(y));
  if (!(piece.error <= allowed)) return std::nullopt;
  piece.trim(piece.error);
  return Fitted{piece};
}

std::optional<Fitted> fit_size(const Interval& span, const Block& x, const Block& y) {
  const double least = *std::min_element(y.begin(), y.end());
  if (const auto plain = fit_within(span, x, y, kCurve.tolerance * least)) return plain;
  if (!(least > 0)) return std::nullopt;
  const auto logs =
      fit_within(span, x, each(y, [](const double v) { return std::log(v); }), kCurve.tolerance);
  return logs ? std::optional(Fitted{logs->piece, true}) : std::nullopt;
}

// A loss with two kinks may have a notch between them, which a nearly constant rule copies into its risk.
double notch_width(const Loss& loss, const double truth) {
  const Loss::Traits& traits = loss.traits();
  if (traits.black_box || traits.exact_match) return 0;
  Interval errors = Interval::none();
  for (const Kink& kink : traits.kinks) errors.cover(kink.error_at(truth));
  return traits.kinks.size() > 1 ? errors.width() : kInf;
}

// A stretch of the thetas runs from `first` to just before `end`. Those of a smooth curve must be ascending.
class CurveInterpolator {
 public:
  CurveInterpolator(const Problem& problem, Expectation& expectation, const std::vector<double>& theta,
                    const std::vector<double>& truth)
      : problem_(problem), expectation_(expectation), theta_(theta), truth_(truth) {
    result_.reserve(theta.size());
  }

  std::vector<Moments> run(const bool smooth) {
    smooth ? trace(0, theta_.size()) : compute(0, theta_.size());
    return std::move(result_);
  }

 private:
  std::vector<double> stretch(const std::size_t first, const std::size_t end) const {
    return {theta_.data() + first, theta_.data() + end};
  }
  void report() const {
    problem_.progress(static_cast<double>(result_.size()) / static_cast<double>(theta_.size()));
  }

  void trace(const std::size_t first, const std::size_t end) {
    if (end - first < kCurve.fewest_thetas) return compute(first, end);
    std::size_t parts = 2;
    if (interpolate(first, end, parts)) return report();
    parts = std::max<std::size_t>(2, std::min(parts, (end - first) / kCurve.fewest_thetas));
    for (std::size_t i = 0; i < parts; ++i)
      trace(first + (end - first) * i / parts, first + (end - first) * (i + 1) / parts);
  }

  void compute(const std::size_t first, const std::size_t end) {
    expectation_.prefetch(stretch(first, end));
    for (std::size_t i = first; i < end; ++i) {
      if (i % 8 == 0) report();
      result_.push_back(expectation_.at(theta_[i], truth_[i], true));
    }
  }

  // Whether no detail of the risk can hide between the nodes.
  bool resolves(const Interval& span, const Block& x, const Block& truth) const {
    const Model& model = *problem_.model;
    const double widest = expectation_.smoothness(span);
    for (std::size_t i = 1; i < kBlock; ++i) {
      if (!(model.stabilise(x[i]) - model.stabilise(x[i - 1]) < widest &&
            std::abs(truth[i] - truth[i - 1]) < notch_width(*problem_.loss, truth[i])))
        return false;
    }
    return true;
  }

  // An estimand may do anything between the nodes, but it is known at every theta that was asked for.
  bool follows_estimand(const Piece& fit, const std::size_t first, const std::size_t end) const {
    for (std::size_t i = first; i < end && !problem_.estimand->identity(); ++i) {
      const double size = std::abs(fit.coefficients[0]) + std::abs(truth_[i]);
      if (!(std::abs(fit.minus(Point{theta_[i], 0}, truth_[i])) <= kCurve.estimand_tolerance * size))
        return false;
    }
    return true;
  }

  // Whether a user's density is smooth in theta here, judged by the likelihood of one observation. That is
  // taken from below the stretch if possible, since a density may break where the data meet theta.
  bool follows_model(const ContinuousModel& model, const Interval& span, const Block& x,
                     const std::size_t first, const std::size_t end) const {
    if (!model.black_box()) return true;
    for (const double z : kCurve.probes) {
      const double observation =
          model.typical(z < 0 ? span.lower : span.upper).value() + z * model.resolution();
      const FactorPtr likelihood = model.likelihood(observation);
      const std::vector<double> nodes = likelihood->log_values({x.begin(), x.end()});
      const Piece fit = Piece::fit(span, x, tabulate([&](const std::size_t i) { return nodes[i]; }));
      if (!(fit.error < kCurve.probe_fit && std::isfinite(nodes[0]))) continue;
      const std::vector<double> logs = likelihood->log_values(stretch(first, end));
      for (std::size_t i = first; i < end; ++i) {
        if (!(std::abs(fit.minus(Point{theta_[i], 0}, logs[i - first])) <
              kCurve.probe_tolerance + kCurve.probe_margin * fit.error))
          return false;
      }
      return true;
    }
    return false;
  }

  // Where it fails, it may say how many `parts` the stretch needs.
  bool interpolate(const std::size_t first, const std::size_t end, std::size_t& parts) {
    const Interval span{theta_[first], theta_[end - 1]};
    if (!(span.width() > kCurve.narrowest * kEpsilon * span.magnitude())) return false;
    const Block x = fitting_nodes(span);
    const std::vector<double> truths = problem_.estimand->at({x.begin(), x.end()});
    const Block truth = tabulate([&](const std::size_t i) { return truths[i]; });
    const auto on_line = [&](const ContinuousModel& model) {
      return follows_model(model, span, x, first, end);
    };
    if (!resolves(span, x, truth) || !follows_estimand(Piece::fit(span, x, truth), first, end) ||
        !dispatch(*problem_.model, on_line, [](const Model&) { return true; }))
      return false;

    Block risks;
    Block biases;
    Block variances;
    double node_error = 0;
    double spread = kInf;
    expectation_.prefetch({x.begin(), x.end()});
    for (std::size_t i = 0; i < kBlock; ++i) {
      const Moments node = expectation_.at(x[i], truth[i], true);
      if (!(node.risk.error < kCurve.node_tolerance * node.risk.value && node.risk.value < kInf))
        return false;
      risks[i] = node.risk.value;
      biases[i] = node.bias;
      variances[i] = node.variance;
      node_error = std::max(node_error, kCurve.lebesgue * node.risk.error / node.risk.value);
      spread = std::min(spread, std::abs(node.bias) + std::sqrt(node.variance));
    }
    const std::optional<Fitted> risk = fit_size(span, x, risks);
    const std::optional<Fitted> variance = fit_size(span, x, variances);
    const std::optional<Fitted> bias = fit_within(span, x, biases, kCurve.tolerance * spread);
    if (!risk && Piece::fit(span, x, risks).error > kCurve.hopeless_fit * largest(risks)) {
      const double width = problem_.model->stabilise(span.upper) - problem_.model->stabilise(span.lower);
      parts = static_cast<std::size_t>(std::min(kCurve.most_parts, std::ceil(width / kCurve.fitting_width)));
    }
    if (!risk || !variance || !bias) return false;

    for_each_block(stretch(first, end), [&](const Block& theta, std::size_t, const std::size_t count) {
      const std::array<Block, 3> values{risk->at(theta), bias->at(theta), variance->at(theta)};
      for (std::size_t i = 0; i < count; ++i) {
        const double value = values[0][i];
        const double misfit = 4 * risk->piece.error * (risk->logged ? value : 1);
        // Between two nodes the risk may dip so close to 0 that the fit has too few digits.
        result_.push_back(misfit < kCurve.value_tolerance * value
                              ? Moments{{value, node_error * value + misfit}, values[1][i], values[2][i]}
                              : expectation_.at(theta[i], truth_[result_.size()], true));
      }
    });
    return true;
  }

  const Problem& problem_;
  Expectation& expectation_;
  const std::vector<double>& theta_;
  const std::vector<double>& truth_;
  std::vector<Moments> result_;
};

}  // namespace

std::vector<Moments> trace_curve(const Problem& problem, Expectation& expectation,
                                 const std::vector<double>& theta, const std::vector<double>& truth) {
  // Sums grow long where the counts grow as theta goes to 0, and that is where a coverage has most of its
  // teeth.
  const bool long_sums = problem.model->on_lattice() && problem.model->excludes_zero();
  const bool smooth = problem.shortcuts && problem.space.points.empty() &&
                      theta.size() >= kCurve.fewest_thetas && (!expectation.exact() || long_sums);
  if (!smooth || std::is_sorted(theta.begin(), theta.end()))
    return CurveInterpolator(problem, expectation, theta, truth).run(smooth);
  std::vector<std::size_t> order(theta.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](const std::size_t a, const std::size_t b) { return theta[a] < theta[b]; });
  const auto ascending = [&](const std::vector<double>& values) {
    std::vector<double> sorted(values.size());
    std::transform(order.begin(), order.end(), sorted.begin(),
                   [&](const std::size_t i) { return values[i]; });
    return sorted;
  };
  const std::vector<Moments> sorted = trace_curve(problem, expectation, ascending(theta), ascending(truth));
  std::vector<Moments> result(theta.size());
  for (std::size_t i = 0; i < order.size(); ++i) result[order[i]] = sorted[i];
  return result;
}

}  // namespace minimaxr
