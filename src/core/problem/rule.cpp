#include "core/problem/rule.h"

#include "core/numerics/solve.h"

namespace minimaxr {
namespace {

struct CountFitSettings {
  double every_count_up_to = 400;  // with more, a fit is quicker than solving each
  double end_counts = 24;          // these, at either end, are always solved
  double jump_clearance = 1e-3;    // and so is one that is this close to the end of a piece, in counts
  double far_counts = 1e4;         // from here on, a level stretch of the estimand is taken from its fit
};
constexpr CountFitSettings kCountFit;

double likeliest_point(const Model& model, const std::vector<double>& points, const double statistic) {
  // The likelihood is unimodal, so only the two points around its peak compete. The smaller wins a tie.
  const auto above = std::lower_bound(points.begin(), points.end(), model.mle(statistic));
  if (above == points.begin()) return points.front();
  if (above == points.end()) return points.back();
  const FactorPtr likelihood = model.profile_likelihood(statistic);
  const double lower = likelihood->log_value(*(above - 1));
  const double upper = likelihood->log_value(*above);
  return upper > lower && !(upper - lower <= 8 * kTie * std::abs(upper)) ? *above : *(above - 1);
}

// In standard errors. Nearer than this, the cancellation below costs at most three digits.
constexpr double kFarFromZero = 1e3;

// Far from 0, an intercept and a slope nearly cancel where the line meets the truth, so it is held from
// there. That point is rounded, as the two numbers were, and the error says by how much.
Piece line_of(const Segment& s, const Interval& span, const Model& model) {
  const auto miss = [&](const double x) {
    return std::fma(s.excess, x, s.value) + (s.slope - (s.excess + 1)) * x;
  };
  const double guess = -s.value / s.excess;
  const double fixed = guess - miss(guess) / s.excess;
  if (s.pivot != 0 || s.slope == 0 || !std::isfinite(fixed) ||
      std::abs(fixed) < kFarFromZero * model.resolution_at(std::abs(fixed)))
    return Piece::line(span, s.pivot, s.value, s.slope, s.excess);
  Piece line = Piece::line(span, fixed, fixed, s.slope, s.excess);
  line.error = std::abs(miss(fixed));
  return line;
}

// The estimand's value if it is constant over the thetas of a run of far counts, as a tail chance is once it
// has underflowed. The risk is then 0, and its sum visits every count whose mass does not underflow.
std::optional<double> far_level(const Problem& problem, const std::vector<double>& counts,
                                const std::vector<double>& theta) {
  if (!problem.model->on_lattice() || !problem.space.points.empty() ||
      counts.size() < kCountFit.every_count_up_to || counts.front() < kCountFit.far_counts ||
      !std::is_sorted(counts.begin(), counts.end()))
    return std::nullopt;
  const Piece& piece = problem.estimand->curve().piece_at({theta.front(), 0}, Accuracy::rough);
  const bool level = piece.flat() && piece.error == 0 && piece.span.surrounds(theta.front()) &&
                     piece.span.surrounds(theta.back());
  return level ? std::optional(piece.coefficients[0]) : std::nullopt;
}

Rule estimand_rule(const Problem& problem, const Function& theta_of, const Function& finish) {
  const auto f = [=](const std::vector<double>& statistics) {
    std::vector<double> theta(statistics.size());
    std::transform(statistics.begin(), statistics.end(), theta.begin(), theta_of);
    const std::optional<double> level = far_level(problem, statistics, theta);
    Values estimates = level ? Values{std::vector(theta.size(), *level)} : problem.estimand->values(theta);
    std::transform(estimates.values.begin(), estimates.values.end(), estimates.values.begin(), finish);
    return estimates;
  };
  std::vector<double> hints = problem.estimand->curve().sampling().hints;
  append(hints, problem.space.points);
  for (const double end : {problem.space.range.lower, problem.space.range.upper}) {
    if (std::isfinite(end)) hints.push_back(end);
  }
  return sampled_rule(problem, f, Rule::Source::user, hints, Infinities::failures);
}

// An estimate that rests on lost digits is NaN.
BatchFunction unless_digits_are_lost(BatchFunction f) {
  return [f = std::move(f)](const std::vector<double>& statistics) {
    const auto attempt = [&](const std::vector<double>& some) -> std::optional<Values> {
      try {
        return f(some);
      } catch (const LostDigits&) {
        return std::nullopt;
      }
    };
    if (std::optional<Values> all = attempt(statistics)) return std::move(*all);
    Values estimates;
    for (const double statistic : statistics) {
      const Values one = attempt({statistic}).value_or(Values{{kNaN}});
      estimates.values.push_back(one.values[0]);
      estimates.noise = std::max(estimates.noise, one.noise);
    }
    return estimates;
  };
}

// A constant in the code may stand for a statistic or for an MLE.
FailedStretches::Settings failure_settings(const std::shared_ptr<const Model>& model,
                                           const std::vector<double>& hints, const Infinities infinities) {
  FailedStretches::Settings settings{model->statistic_range(), model->discrete() ? 1 : model->resolution(),
                                     hints, infinities == Infinities::allowed};
  for (const double hint : hints) {
    if (const double statistic = model->statistic(hint); std::isfinite(statistic))
      settings.hints.push_back(statistic);
  }
  if (model->discrete())
    settings.next = [model](const double from, const double side) {
      return model->next_statistic(from, side);
    };
  return settings;
}

}  // namespace

NoEstimate Rule::undefined(const double statistic) const {
  return {"The rule `" + name +
              "` returns NA or NaN for data that can occur (statistic = " + shown(statistic) + ").",
          "It must give an answer for every possible sample. Treat such data apart with `if`, or work with "
          "logarithms if it underflows or overflows."};
}

BatchFunction Rule::patched(BatchFunction f) const {
  if (!failures) return f;
  return
      [f = unless_digits_are_lost(std::move(f)), failures = failures](const std::vector<double>& statistics) {
        Values estimates = f(statistics);
        failures->patch(statistics, estimates.values);
        return estimates;
      };
}

Rule straight_rule(const Problem& problem, const std::vector<Segment>& segments) {
  std::vector<Piece> pieces;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const Segment& s = segments[i];
    const Interval span{s.from, i + 1 < segments.size() ? segments[i + 1].from : kInf};
    pieces.push_back(line_of(s, span, *problem.model));
  }
  const auto at = [segments, model = problem.model](const std::vector<double>& statistics) {
    Values estimates{statistics};
    for (double& value : estimates.values) {
      const double mle = model->mle(value);
      const Segment& s =
          *std::prev(std::partition_point(segments.begin() + 1, segments.end(), [&](const Segment& segment) {
            return mle - segment.from > (segment.closed ? -kTie : kTie) * std::abs(segment.from) ||
                   (segment.closed && mle == segment.from);
          }));
      value = s.slope == 0 ? s.value : s.value + s.slope * (mle - s.pivot);
    }
    return estimates;
  };
  const auto curve = std::make_shared<Piecewise>(pieces);
  return {Rule::Source::formula, at, curve, curve};
}

Rule sampled_rule(const Problem& problem, const BatchFunction& f, const Rule::Source source,
                  std::vector<double> hints, const Infinities infinities) {
  const std::shared_ptr<const Model> model = problem.model;
  Rule rule{source, f, nullptr, nullptr, std::move(hints)};
  rule.failures = std::make_shared<FailedStretches>(unless_digits_are_lost(f),
                                                    failure_settings(model, rule.hints, infinities));
  if (model->discrete()) return rule;
  const BatchFunction of_mle = [model, patched = rule.patched(f)](std::vector<double> x) {
    for (double& value : x) value = model->statistic(value);
    return patched(x);
  };
  const bool black_box = source == Rule::Source::user;
  Sampling sampling = model->sampling(model->statistic_range(), rule.hints);
  sampling.black_box = black_box;
  rule.outline = std::make_shared<Piecewise>(of_mle, sampling);
  // A user's density may have tails too long to cover with even tiles.
  sampling.doubling = false;
  rule.curve =
      black_box && !model->black_box() ? std::make_shared<Piecewise>(of_mle, sampling) : rule.outline;
  return rule;
}

Rule mixed_rule(std::vector<Rule> parts, std::vector<double> chances) {
  Rule mixed;
  for (const Rule& part : parts) mixed.source = std::max(mixed.source, part.source);
  mixed.parts = std::move(parts);
  mixed.chances = std::move(chances);
  return mixed;
}

void interpolate_counts(Rule& rule, const Model& model) {
  const double last = model.statistic_range().upper;
  if (!model.on_lattice() || last <= kCountFit.every_count_up_to) return;
  // The fit is laid along the MLE if that is linear in the count, and is then the rule's outline too.
  const double unit = model.mean_parameter() ? model.mle(1) : 1;
  const BatchFunction direct = rule.at;
  const auto of_mle = [=](std::vector<double> mle) {
    for (double& value : mle) value /= unit;
    return direct(mle);
  };
  const Interval inner{kCountFit.end_counts * unit, (last - kCountFit.end_counts) * unit};
  const auto curve = std::make_shared<Piecewise>(of_mle, model.sampling(inner).built_in());
  if (model.mean_parameter()) rule.outline = curve;
  rule.at = [=](const std::vector<double>& counts) {
    Values estimates{counts};
    for_each_block(counts, [&](const Block& block, const std::size_t first, const std::size_t count) {
      const Block mle = each(block, [&](const double k) { return inner.clamp(k * unit); });
      const Piecewise::Result fitted = curve->minus(Nodes::at(mle), 0);
      estimates.noise = std::max(estimates.noise, fitted.error);
      for (std::size_t i = 0; i < count; ++i) {
        // A piece may end at a jump of the rule, and the fit cannot tell on which side a count there lies.
        const Interval span = curve->piece_at({mle[i], 0}).span;
        const bool clear =
            std::min(mle[i] - span.lower, span.upper - mle[i]) > kCountFit.jump_clearance * unit;
        estimates.values[first + i] = clear ? fitted.values[i] : direct({block[i]}).values[0];
      }
    });
    return estimates;
  };
}

Rule likeliest_rule(const Problem& problem) {
  const Space& space = problem.space;
  if (problem.estimand->identity() && space.points.empty()) {
    std::vector<Segment> segments;
    const Interval natural = problem.model->natural_space();
    const bool cut_below = space.range.lower > natural.lower;
    if (cut_below) segments.push_back(Segment::level(-kInf, space.range.lower));
    segments.push_back({cut_below ? space.range.lower : -kInf, 0, 0, 1, 0, true});
    if (space.range.upper < natural.upper)
      segments.push_back(Segment::level(space.range.upper, space.range.upper));
    return straight_rule(problem, segments);
  }
  const auto theta_of = [space, model = problem.model](const double statistic) {
    return space.points.empty() ? space.range.clamp(model->mle(statistic))
                                : likeliest_point(*model, space.points, statistic);
  };
  return estimand_rule(problem, theta_of, [](const double value) { return value; });
}

Rule linear_rule(const Problem& problem, const double slope, const double intercept) {
  if (problem.estimand->identity() || slope == 0)
    return straight_rule(problem, {{-kInf, 0, intercept, slope, slope - 1, true}});
  return estimand_rule(
      problem, [model = problem.model](const double statistic) { return model->mle(statistic); },
      [=](const double value) { return intercept + slope * value; });
}

}  // namespace minimaxr
