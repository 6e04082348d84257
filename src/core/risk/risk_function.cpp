#include "core/risk/risk_function.h"

#include "core/numerics/solve.h"

namespace minimaxr {

namespace {

struct RiskSettings {
  // data at which a rule fails may move a risk by no more than this share
  double negligible_share = 1e-6;
  // a jump found by sampling is known to this share of theta or the standard error
  double sampled_gap = 1e-12;
  double edge_gap = 1e-13;             // the same for an edge of the model, the estimand or the weight
  double corner_gap = 1e-7;            // sampling locates a corner to about half the digits of theta
  std::size_t most_loss_pieces = 500;  // enough for a few poles, which take some 100 pieces each
  // if none of this many has a stray break, the others are taken to have none
  std::size_t trial_estimates = 32;
  double sign_margin = 100;    // a difference has a sign if it is this many times the error of the rule's fit
  std::size_t few_atoms = 64;  // the breaks of so few are all visited
  double faint_share = 1e-17;  // of a risk: a term below this is lost in its rounding
  double faint_step = 0.25;    // standard errors between the thetas at which that risk is taken
  int halvings = 40;           // of the distance to a point at which the risk is a limit
  int first_halvings = 4;      // those that are skipped, as too far out to follow a power law
};
constexpr RiskSettings kRisk;

Rule with_stand_ins(Rule rule) {
  rule.at = rule.patched(std::move(rule.at));
  for (Rule& part : rule.parts) part = with_stand_ins(std::move(part));
  return rule;
}

Approximation handicapped(const Problem& problem, const double theta, const Approximation& risk) {
  if (!problem.handicap) return risk;
  const Approximation added = problem.handicap->at(theta);
  return {risk.value + added.value, risk.error + added.error};
}

// Calls `visit(rule, stretch)` for each failure of a rule or of its parts.
template <class Visit>
void for_each_failure(const Rule& rule, const Visit& visit) {
  for (const Rule& part : rule.parts) for_each_failure(part, visit);
  // A visit may find more of them.
  for (std::size_t i = 0; rule.failures && i < rule.failures->failures().size(); ++i)
    visit(rule, FailedStretches::Stretch(rule.failures->failures()[i]));
}

// The thetas inside a range at which the loss of one estimate jumps, has a corner or has a pole.
std::vector<double> loss_edges(const Problem& problem, const double estimate, const Interval& range) {
  const Point from{range.lower, 0};
  const Point to{range.upper, 0};
  // However narrow the stretch that a loss spares, it is seen from where the estimate is right.
  std::vector<Point> exact;
  problem.estimand->curve().solve(estimate, 0, from, to, exact);
  std::vector<double> hints(exact.size());
  std::transform(exact.begin(), exact.end(), hints.begin(), [](const Point& at) { return at.value(); });
  const BatchFunction of_theta = [&](const std::vector<double>& theta) {
    return Values{problem.loss->values_at(problem.estimand->at(theta), std::vector(theta.size(), estimate))};
  };
  Piecewise curve(of_theta, problem.model->sampling(range, hints));
  std::vector<double> edges;
  std::size_t pieces = 0;
  curve.for_each_piece(from, to, [&](const Piece& piece) {
    if (piece.singular() && range.surrounds(piece.center)) edges.push_back(piece.center);
    if (curve.breaks_at_start(piece)) edges.push_back(piece.span.lower);
    return ++pieces < kRisk.most_loss_pieces;
  });
  return edges;
}

// Where the data end at theta, the risk also turns as the estimate at that end meets a kink of the loss. A
// flat piece of the rule is an atom of the estimate, and has its breaks as such.
void add_end_crossings(const Problem& problem, Piecewise& rule, const Kink& kink, const Interval& range,
                       std::vector<Break>& breaks) {
  rule.for_each_piece({range.lower, 0}, {range.upper, 0}, [&](const Piece& piece) {
    const Interval span = piece.span.meet(range);
    if (piece.flat() || !span.bounded() || !(span.width() > 0)) return true;
    const Function miss = [&](const double theta) {
      const double truth = problem.estimand->identity() ? theta : problem.estimand->curve()(theta);
      return piece.minus(Point{theta, 0}, truth) - kink.error_at(truth);
    };
    const Block theta = fitting_nodes(span);
    const Block y = each(theta, miss);
    for (std::size_t i = 1; i < kBlock; ++i) {
      const double noise =
          kRisk.sign_margin * (piece.error + kEpsilon * std::abs(piece.minus(Point{theta[i], 0}, 0)));
      if ((y[i - 1] < 0) != (y[i] < 0) && std::abs(y[i] - y[i - 1]) > noise)
        breaks.push_back({find_root(miss, {theta[i - 1], y[i - 1]}, {theta[i], y[i]}), 0});
    }
    return true;
  });
}

}  // namespace

std::vector<double> halving_distances(const Model& model, const double width, const double least) {
  // Beside an end of the natural space, the standard error is about the square of its usual size.
  const int first = std::ilogb(std::min(square(model.resolution()), width)) - kRisk.first_halvings;
  std::vector<double> distances;
  for (int power = first; power > first - kRisk.halvings && std::ldexp(1.0, power) > least; --power)
    distances.push_back(std::ldexp(1.0, power));
  return distances;
}

RiskFunction::RiskFunction(const Problem& problem, Rule rule)
    : problem_(&problem),
      rule_(std::make_unique<Rule>(with_stand_ins(std::move(rule)))),
      expectation_(make_expectation(problem, *rule_)) {}

RiskFunction::RiskFunction(const Problem& problem, std::unique_ptr<Expectation> expectation)
    : problem_(&problem), rule_(std::make_unique<Rule>()), expectation_(std::move(expectation)) {}

Moments RiskFunction::at(const double theta, const bool with_moments) {
  problem_->progress(kNaN);
  const double truth = problem_->estimand->at(theta);
  const double weight = problem_->weight_at(theta);
  check_defined(theta, truth, weight);
  Moments moments = expectation_->at(theta, truth, with_moments);
  if (judging_) judge_at(theta, moments);
  moments.risk = handicapped(*problem_, theta, weighted(theta, weight, moments.risk));
  return moments;
}

std::vector<Moments> RiskFunction::curve(const std::vector<double>& theta) {
  const std::vector<double> truth = problem_->estimand->at(theta);
  const std::vector<double> weight =
      problem_->weight ? problem_->weight->values(theta).values : std::vector(theta.size(), 1.0);
  for (std::size_t i = 0; i < theta.size(); ++i) check_defined(theta[i], truth[i], weight[i]);
  std::vector<Moments> result = trace_curve(*problem_, *expectation_, theta, truth);
  for (std::size_t i = 0; i < theta.size(); ++i) {
    judge_at(theta[i], result[i]);
    result[i].risk = handicapped(*problem_, theta[i], weighted(theta[i], weight[i], result[i].risk));
  }
  return result;
}

void RiskFunction::check_defined(const double theta, const double truth, const double weight) const {
  const Problem& problem = *problem_;
  problem.check_has_distribution(theta);
  if (!std::isfinite(truth + weight) && problem.space.points.empty()) {
    if (const auto failure = problem.estimand->breakdown(theta, truth)) throw Breakdown(*failure);
    if (const auto failure = problem.weight ? problem.weight->failures->at(theta, weight) : std::nullopt)
      throw Breakdown(*failure);
  }
  // About such a truth a fitted rule has no digits left to say on which side of the loss's jump it lies.
  const bool extreme = std::abs(truth) > kLargestFitted ||
                       (truth != theta && truth != 0 && std::abs(truth) < 1 / kLargestFitted);
  if (extreme && std::isfinite(truth) && problem.loss->jumps() && !exact())
    throw Breakdown("The estimand is about to underflow or overflow", theta);
  if (std::isnan(truth)) throw undefined_estimand(theta);
}

RiskFunction::LeftOut RiskFunction::left_out(const FailedStretches::Stretch& stretch,
                                             const double theta) const {
  const double chance = problem_->model->chance_within(stretch.range, theta);
  if (chance == 0) return {};
  return {chance, chance * std::abs(problem_->loss->value(problem_->estimand->at(theta), stretch.surrogate))};
}

void RiskFunction::judge(const Weighing& weigh, const double theta, Approximation& risk) {
  for_each_failure(*rule_, [&](const Rule& rule, const FailedStretches::Stretch& stretch) {
    const LeftOut left = weigh(stretch);
    const auto failure = [&] {
      return "The rule `" + rule.name + "` has no finite value for a statistic " +
             rule.failures->text(stretch);
    };
    if (!(left.chance < kNegligibleChance && left.risk <= kRisk.negligible_share * std::abs(risk.value))) {
      if (stretch.accidental) throw Breakdown(failure(), theta);
      throw rule.undefined(stretch.witness);
    }
    if (std::isfinite(risk.value)) risk.error += left.risk;
    if (stretch.accidental || left.chance > 0) omit(failure());
  });
}

void RiskFunction::judge_at(const double theta, Moments& moments) {
  Approximation& risk = moments.risk;
  if (moments.truncated) omit("The loss of the rule `" + rule_->name + "` has no finite value far out");
  if (risk.value == kInf) {
    if (const auto failure = problem_->loss->breakdown(kInf, theta)) throw Breakdown(*failure);
  }
  if (rule_->parts.empty() && (!rule_->failures || rule_->failures->failures().empty())) return;
  judge([&](const FailedStretches::Stretch& stretch) { return left_out(stretch, theta); }, theta, risk);
}

bool RiskFunction::marks_failure(const double theta) const {
  const Model& model = *problem_->model;
  bool marks = false;
  for_each_failure(*rule_, [&](const Rule&, const FailedStretches::Stretch& stretch) {
    marks |= stretch.accidental && (theta == stretch.surrogate || !model.natural_space().contains(theta) ||
                                    model.chance_within(stretch.range, theta) > kNegligibleChance);
  });
  return marks;
}

Approximation RiskFunction::weighted(const double theta, const double weight, const Approximation& risk) {
  if (weight == 0) return {0, 0};
  if (std::isfinite(weight)) return {weight * risk.value, weight * risk.error};
  return weight == kInf && risk.value > 0 ? Approximation{kInf, 0} : limit_at(theta);
}

// Where the weight is infinite or undefined at one point, the risk is its limit from inside the space.
Approximation RiskFunction::limit_at(const double theta) {
  const Model& model = *problem_->model;
  const double side = theta < problem_->space.range.upper ? 1 : -1;
  std::vector<Approximation> approach;
  for (const double distance :
       halving_distances(model, model.natural_space().width(), kEpsilon * std::abs(theta) / 2)) {
    const double near = theta + side * distance;
    const double weight = problem_->weight_at(near);
    if (std::isnan(weight)) {
      throw Failure("The weight is NA or NaN near theta = " + shown(theta) + ".",
                    "It must be defined on the whole space.");
    }
    const Approximation risk = expectation_->at(near, problem_->estimand->at(near), false).risk;
    approach.push_back(risk.value == 0 ? Approximation{}
                                       : Approximation{weight * risk.value, weight * risk.error});
  }
  return approach.empty() ? Approximation{} : limit_of(approach);
}

// Where the counts grow as theta goes to 0, the estimates crowd together without end, and so do their breaks.
// Most are at thetas that make their counts too unlikely to show in the risk.
bool RiskFunction::is_faint(const RuleAtom& atom, const double theta) {
  const Model& model = *problem_->model;
  const double chance = model.chance_within(atom.counts, theta);
  if (chance == 0 || chance > kRisk.faint_share) return chance == 0;
  // The risk is taken at the points of a grid on either side.
  const auto risk_at = [&](const double step) {
    const auto [entry, fresh] = grid_risks_.try_emplace(step);
    const double at = problem_->space.range.clamp(model.unstabilise(step * kRisk.faint_step));
    if (fresh) entry->second = expectation_->at(at, problem_->estimand->at(at), false).risk.value;
    return entry->second;
  };
  const double step = std::floor(model.stabilise(theta) / kRisk.faint_step);
  // A loss may be 0 at its kink, so its size is taken a standard error away.
  const double place = model.stabilise(theta);
  const std::vector<double> truths =
      problem_->estimand->at({model.unstabilise(place - 1), model.unstabilise(place + 1)});
  double size = 0;
  for (const double loss : problem_->loss->values_at(truths, {atom.estimate, atom.estimate}))
    size = std::max(size, std::abs(loss));
  return chance * size < kRisk.faint_share * std::min(risk_at(step), risk_at(step + 1));
}

bool RiskFunction::find_breaks(const Interval& range, std::vector<Break>& breaks) {
  const Problem& problem = *problem_;
  const Point from{range.lower, 0};
  const Point to{range.upper, 0};
  const Model& model = *problem.model;
  const bool identity = problem.estimand->identity();
  if (problem.handicap) {
    std::copy_if(problem.handicap->breaks.begin(), problem.handicap->breaks.end(), std::back_inserter(breaks),
                 [&](const Break& place) { return range.contains(place.theta); });
  }
  // A solver's rule has a risk that is level but for ripples, and names the theta of the highest.
  for (const double theta : rule_->hints) {
    if (rule_->source == Rule::Source::formula && range.surrounds(theta)) breaks.push_back({theta, 0});
  }
  std::vector<Cut> edges;
  model.find_edges(from, to, edges);
  if (!identity) problem.estimand->curve().find_edges(from, to, edges);
  if (problem.weight) problem.weight->factor->find_cuts(from, to, edges);
  // Where the data end at theta, the risk turns as theta passes a break of the rule.
  if (!model.regular() && rule_->outline) rule_->outline->find_edges(from, to, edges);
  for (const Cut& edge : edges) {
    if (range.contains(edge.at.value()))
      breaks.push_back({edge.at.value(),
                        kRisk.edge_gap * (std::abs(edge.at.value()) + model.resolution_at(edge.at.value()))});
  }

  for (const Kink& kink : problem.loss->traits().kinks) {
    if (!model.regular() && rule_->outline) add_end_crossings(problem, *rule_->outline, kink, range, breaks);
    if (kink.slope == -1) continue;
    Interval estimates;
    if (identity) {
      const double slack = 8 * kTie * (range.magnitude() + std::abs(kink.offset));
      estimates = Interval::none();
      for (const double end : {range.lower - slack, range.upper + slack})
        estimates.cover(end + kink.error_at(end));
    }
    const auto atoms = expectation_->atoms(range, estimates);
    if (!atoms) return false;
    std::vector<Evaluated> ends;
    for (const double end : {range.lower, range.upper}) {
      if (!identity && kink.kind == Kink::Kind::jump && std::isfinite(end))
        ends.push_back({end, problem.estimand->at(end)});
    }
    const bool crowded = model.on_lattice() && model.excludes_zero() && atoms->size() > kRisk.few_atoms;
    std::vector<Point> roots;
    for (const RuleAtom& atom : *atoms) {
      const Interval near = range.meet(atom.thetas);
      const double error = kink.error_for(atom.estimate);
      if (!(near.width() >= 0) || !std::isfinite(atom.estimate)) continue;
      roots.clear();
      if (identity) {
        roots.push_back({atom.estimate - error, 0});
      } else {
        problem.estimand->curve().solve(atom.estimate, -error, {near.lower, 0}, {near.upper, 0}, roots);
        // A root at an end of the range shows no change of sign.
        for (const Evaluated& end : ends) {
          if (end.y == atom.estimate - error && near.contains(end.x)) roots.push_back({end.x, 0});
        }
      }
      for (const Point& root : roots) {
        const double theta = root.value();
        const double resolution = model.resolution_at(theta);
        // A fitted estimand, or a kink that was found by sampling, is known to fewer digits than a tie.
        const double gap =
            identity && !problem.loss->traits().black_box
                ? 8 * kTie * std::max({std::abs(theta), std::abs(atom.estimate), std::abs(error), resolution})
                : kRisk.sampled_gap * std::max(std::abs(theta), resolution);
        if (std::abs(near.clamp(theta) - theta) <= gap && !(crowded && is_faint(atom, range.clamp(theta))))
          breaks.push_back({range.clamp(theta), kink.kind == Kink::Kind::jump ? gap : 0});
      }
    }
  }
  if (problem.loss->traits().black_box && !problem.loss->traits().of_error) find_stray_breaks(range, breaks);
  return true;
}

void RiskFunction::find_stray_breaks(const Interval& range, std::vector<Break>& breaks) {
  const Problem& problem = *problem_;
  const auto atoms = expectation_->atoms(range, {});
  if (!atoms) return;
  const std::vector<Kink>& kinks = problem.loss->traits().kinks;
  const std::size_t known = breaks.size();
  const auto scan = [&](const RuleAtom& atom) {
    const Interval near = range.meet(atom.thetas);
    if (!(near.width() > 0) || !near.bounded() || !std::isfinite(atom.estimate)) return;
    problem.progress(kNaN);
    for (const double theta : loss_edges(problem, atom.estimate, near)) {
      const double truth = problem.estimand->at(theta);
      const double resolution = problem.model->resolution_at(theta);
      const auto explains = [&](const Kink& kink) {
        const double share = kink.kind == Kink::Kind::jump ? kRisk.sampled_gap : kRisk.corner_gap;
        return kink.slope != -1 && std::abs(atom.estimate - truth - kink.error_at(truth)) <=
                                       share * std::max(std::abs(truth), resolution);
      };
      if (std::none_of(kinks.begin(), kinks.end(), explains))
        breaks.push_back({theta, kRisk.sampled_gap * std::max(std::abs(theta), resolution)});
    }
  };
  const std::size_t stride = atoms->size() / kRisk.trial_estimates + 1;
  for (std::size_t first = 0; first < stride && (first == 0 || breaks.size() > known); ++first) {
    for (std::size_t i = first; i < atoms->size(); i += stride) scan((*atoms)[i]);
  }
}

}  // namespace minimaxr
