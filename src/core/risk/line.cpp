// Expectation over a continuous statistic, by quadrature that is cut at the rule's edges and wherever the
// rule meets a kink of the loss. See "Integrals over the line" in docs/methods.md.
#include "core/numerics/solve.h"
#include "core/problem/squared_error.h"
#include "core/risk/expectation.h"

namespace minimaxr {
namespace {

struct LineSettings {
  double widest_step = 2.5;  // standard errors between the nodes of an interpolated curve
  // of a rule that are scanned for atoms; trades time against a complete search
  std::size_t most_pieces = 2000;
  double narrowest_atom = 1e-9;   // in standard errors: a narrower flat piece is not an atom
  double past_turn = 30;          // multiples of a fit's error by which an estimate is moved past a turn
  double bias_rounding = 1e-13;   // a bias below this share of the spread may be reported as 0
  double exact_rule = 1e-12;      // in standard errors: a smaller error in the rule moves no jump
  double across_jump = 1e3;       // multiples of that error at which the height of a jump is measured
  double rounded_share = 1e-12;   // a rule this close to a value has reached it by rounding
  double clear_change = 1e-6;     // one whose fit is further from it has not
  double beside_landmark = 1e-3;  // in standard errors: tail probes avoid a break at the landmark itself
  double before_edge = 0.999;     // the share of the way to an overflow at which the trend is read
  double log_overflow = 300;      // an Inf next to a larger log loss is an overflow
  // so is one next to a larger estimate, whose square is about to overflow
  double estimate_overflow = 1e150;
  double least_fall = 1e-6;    // a log integrand that falls by less is taken not to fall
  double log_negligible = 50;  // a tail ends where the log integrand is this far below its top
  std::size_t least_steps =
      100;  // a rule of this many steps is summed from the tails, which saves a panel for each
  double tail_error = 1e-14;  // of the chance of a step, as a share of the tail beyond it
};
constexpr LineSettings kLine;

class LineExpectation final : public Expectation {
 public:
  LineExpectation(const Loss& loss, const ContinuousModel& model, const Rule& rule)
      : model_(model),
        loss_(loss),
        rule_(rule),
        curve_(*rule.curve),
        relative_(model.scale_family() || model.black_box()),
        base_(loss_.traits().of_error ? loss_.values({Block{}, Block{}, Block{}})[0] : 0) {
    if (curve_.sampled() || model.black_box()) return;
    curve_.for_each_piece({-kLargestFitted, 0}, {kLargestFitted, 0}, [&](const Piece& piece) {
      steps_.push_back({piece.span.upper, piece.flat() ? piece.coefficients[0] : kNaN});
      return std::isfinite(steps_.back().y);
    });
    if (steps_.size() < kLine.least_steps || !std::isfinite(steps_.back().y)) steps_.clear();
  }

  Moments at(const double theta, const double truth, const bool with_moments) override {
    if (!steps_.empty() && !loss_.traits().outgrows_tails && std::isfinite(truth)) {
      if (const Moments summed = sum_steps(theta, truth); std::isfinite(summed.risk.value)) return summed;
    }
    theta_ = theta;
    truth_ = filled(truth);
    const std::vector<Point> landmarks = model_.landmarks(theta);
    // Deviations are taken from a typical estimate, so that the variance does not cancel.
    center_ = curve_.minus(model_.typical(theta), 0);
    if (!std::isfinite(center_)) center_ = 0;

    Moments result;
    const auto integrate_within = [&](const std::vector<Point>& reach) {
      misplaced_ = 0;
      const Integrals integrals = integrate(integrand(true, with_moments), reach);
      result.risk = {integrals[0].value, integrals[0].error + misplaced_};
      if (with_moments) set_moments(integrals, result);
    };
    outgrown_ = false;
    truncated_ = false;
    if (!loss_.traits().outgrows_tails) integrate_within(landmarks);
    if (loss_.traits().outgrows_tails || (outgrown_ && std::isfinite(result.risk.value))) {
      std::vector<Point> reach = landmarks;
      result.risk = {kInf, 0};
      if (extend(reach, -1) && extend(reach, 1)) integrate_within(reach);
    }
    // An infinite risk ends the refinement, of the moments too.
    if (with_moments && std::isinf(result.risk.value))
      set_moments(integrate(integrand(false, true), landmarks), result);
    result.truncated = truncated_;
    return result;
  }

  bool exact() const override { return false; }

  // The density spreads any detail of the rule over a standard error, and a single straight line has none.
  double smoothness(const Interval& thetas) override {
    const auto& kinks = loss_.traits().kinks;
    if (curve_.sampled() || model_.black_box() || kinks.size() > 1) return kLine.widest_step;
    const Interval seen = model_.cover(thetas, kUnderflowZ);
    return curve_.piece_at({seen.lower, 0}).holds({seen.upper, 0}) ? kInf : kLine.widest_step;
  }

  std::optional<std::vector<RuleAtom>> atoms(const Interval& thetas, const Interval& estimates) override {
    std::vector<RuleAtom> found;
    std::size_t pieces = 0;
    const double reach = std::min(kUnderflowZ, model_.horizon());
    const auto around = [&](const Interval& range) {
      return Interval{model_.stepped(range.lower, -reach), model_.stepped(range.upper, reach)};
    };
    const Interval near = around(thetas);
    rule_.outline->for_each_piece({near.lower, 0}, {near.upper, 0}, [&](const Piece& piece) {
      if (piece.flat() && estimates.contains(piece.coefficients[0]) &&
          piece.span.width() > kLine.narrowest_atom * model_.resolution_at(near.clamp(piece.span.lower))) {
        found.push_back({piece.coefficients[0], around(piece.span)});
      }
      if (loss_.jumps() && rule_.source != Rule::Source::computed) {
        for (const double x : turns_of(piece, near)) {
          // Just past a turn, so that rounding leaves no sliver of the data on the other side of the jump.
          const double value = piece.minus(Point{x, 0}, 0);
          const double past =
              piece.span.surrounds(x) ? kLine.past_turn * piece.error + 8 * kTie * std::abs(value) : 0;
          const double estimate =
              value - std::copysign(past, piece.derivative().derivative().minus(Point{x, 0}, 0));
          if (estimates.contains(estimate)) found.push_back({estimate, around({x, x})});
        }
      }
      return ++pieces < kLine.most_pieces;
    });
    if (pieces >= kLine.most_pieces) return std::nullopt;
    return found;
  }

 private:
  // Each step's chance is a difference of tails that point away from theta, so a small one keeps its digits.
  Moments sum_steps(const double theta, const double truth) const {
    const Interval near = model_.cover({theta, theta}, kUnderflowZ);
    std::vector<double> estimates;
    std::vector<double> chances;
    std::vector<double> tails;
    Evaluated last{-kInf, 0};
    for (const Evaluated& step : steps_) {
      if (step.x <= near.lower) continue;
      const double tail = step.x < near.upper ? model_.tail(step.x, theta) : 0;
      const bool central = last.x <= theta && (step.x > theta || step.x >= near.upper);
      estimates.push_back(step.y);
      chances.push_back(central ? std::max(0.0, 1 - last.y - tail) : std::abs(tail - last.y));
      tails.push_back(central ? 1 : std::max(tail, last.y));
      if (step.x >= near.upper) break;
      last = {step.x, tail};
    }
    const std::vector<double> losses = loss_.values_at(truth, estimates);
    Moments result{{}, 0, 0};
    for (std::size_t k = 0; k < chances.size(); ++k) {
      // A tail's error is shared by the steps on either side of it.
      const double change = k > 0 ? losses[k] - losses[k - 1] : 0;
      result.risk += {chances[k] * losses[k],
                      kLine.tail_error * (std::abs(change) * tails[k] + std::abs(losses[k]) * chances[k])};
      result.bias += chances[k] * (estimates[k] - truth);
    }
    for (std::size_t k = 0; k < chances.size(); ++k)
      result.variance += chances[k] * square(estimates[k] - truth - result.bias);
    result.bias = beyond_rounding(result.bias, kLine.bias_rounding * std::sqrt(result.variance));
    return result;
  }

  // Where a sloping piece turns, starts at a break or ends at one. The estimate's density breaks at its
  // values there, so a loss with a jump gives the risk a corner, much as at an atom.
  std::vector<double> turns_of(const Piece& piece, const Interval& near) const {
    if (piece.flat() || piece.singular()) return {};
    const Interval span = piece.span;
    std::vector<Point> roots;
    if (!piece.straight()) piece.derivative().solve(0, 0, {span.lower, 0}, {span.upper, 0}, roots);
    std::vector<double> places;
    places.reserve(roots.size() + 2);
    for (const Point& root : roots) places.push_back(root.value());
    for (const double end : {span.lower, span.upper}) {
      if (near.surrounds(end) && model_.statistic_range().surrounds(end) &&
          rule_.outline->breaks_at_start(rule_.outline->piece_at({end, 0})))
        places.push_back(end);
    }
    return places;
  }

  void set_moments(const Integrals& integrals, Moments& result) const {
    const double rounding = std::min(integrals[1].error, kLine.bias_rounding * std::sqrt(integrals[2].value));
    result.bias = beyond_rounding(error_of(truth_[0], center_) + integrals[1].value, rounding);
    double second = integrals[2].value;
    // The squares may only have overflowed. As a risk, they are held as logarithms and followed outward.
    if (second == kInf && std::isfinite(integrals[1].value) && rule_.source == Rule::Source::user) {
      const SquaredError squared;
      second = LineExpectation(squared, model_, rule_).at(theta_, center_, false).risk.value;
    }
    result.variance = std::isfinite(second) ? std::max(0.0, second - square(integrals[1].value)) : kInf;
  }

  Integrand integrand(const bool with_loss, const bool with_moments) {
    Integrand integrand;
    integrand.channels = with_moments ? 3 : 1;
    integrand.sample = [this, with_loss, with_moments](const Nodes& nodes, const Accuracy accuracy,
                                                       IntegrandSample& sample) {
      sample.log_weight = model_.log_density(nodes, theta_);
      std::optional<Nodes> spared;
      if (accuracy == Accuracy::rough && model_.black_box() && !loss_.traits().outgrows_tails)
        spared = without_impossible(nodes, sample);
      const Nodes& x = spared ? *spared : nodes;
      if (with_loss) {
        sample_loss(x, accuracy, sample);
      } else {
        sample.value[0] = filled(1);
      }
      if (!with_moments) return;
      sample.value[1] = defined(x, curve_.minus(x, center_, accuracy).values, accuracy, sample);
      sample.value[2] = each(sample.value[1], square);
    };
    integrand.find_cuts = [this](const Point& from, const Point& to, std::vector<Cut>& cuts) {
      model_.find_cuts(theta_, from, to, cuts);
      const std::size_t first = cuts.size();
      curve_.find_cuts(from, to, cuts);
      for (std::size_t i = first; i < cuts.size() && rule_.rounded_jumps; ++i)
        misplaced_ += rounded_at(cuts[i].at);
      for (const Kink& kink : loss_.traits().kinks) {
        roots_.clear();
        curve_.solve(truth_[0], kink.error_at(truth_[0]), from, to, roots_);
        for (const Point& root : roots_) {
          cuts.push_back(kink.cut_at(root));
          if (kink.kind == Kink::Kind::jump && !loss_.traits().confined)
            misplaced_ += misplaced_at(root, kink);
        }
      }
    };
    return integrand;
  }

  // An error in the rule moves the place where it meets a jump of the loss, and so the mass on either side.
  double misplaced_at(const Point& root, const Kink& jump) const {
    const Piece& piece = curve_.piece_at(root);
    // Code that adds a constant to x rounds the same way at every node, which no fit can show.
    const bool rounded = curve_.sampled() && piece.form == Piece::Form::series;
    const double doubt =
        std::max(piece.error, rounded ? kEpsilon * std::abs(root.value() * curve_.slope(root.value())) : 0);
    if (!(doubt > kLine.exact_rule * model_.resolution_at(theta_))) return 0;
    const double estimate = truth_[0] + jump.error_at(truth_[0]);
    const double step = kLine.across_jump * doubt + 8 * kTie * std::abs(estimate);
    const double height = loss_.value(truth_[0], estimate + step) - loss_.value(truth_[0], estimate - step);
    const double moved = std::exp(model_.log_density(Nodes::at(root), theta_)[0]) *
                         std::abs(height * doubt / curve_.slope(root.value()));
    return std::isfinite(moved) ? moved : 0;
  }

  // The same for a jump of the rule itself, whose place is rounded.
  double rounded_at(const Point& jump) const {
    const double doubt = kEpsilon * std::abs(jump.value());
    if (!(doubt > kLine.exact_rule * model_.resolution_at(theta_))) return 0;
    const auto loss_at = [&](const double step) {
      return loss_.value(truth_[0], curve_.minus(jump.moved(step), 0));
    };
    return std::exp(model_.log_density(Nodes::at(jump), theta_)[0]) * doubt *
           std::abs(loss_at(doubt) - loss_at(-doubt));
  }

  // A user's likelihood is slow and rough for data far beyond underflow, so no rule is asked about those.
  Nodes without_impossible(Nodes x, IntegrandSample& sample) const {
    for (std::size_t i = 0; i < kBlock; ++i) {
      if (sample.log_weight[i] > 2 * kLogUnderflow) continue;
      sample.log_weight[i] = -kInf;
      x.set(i, model_.typical(theta_));
    }
    return x;
  }

  void sample_loss(const Nodes& x, const Accuracy accuracy, IntegrandSample& sample) {
    const double truth = truth_[0];
    const bool finite = std::isfinite(truth);
    const Piecewise::Result rule = curve_.minus(x, finite ? truth : 0, accuracy);
    const Block known = defined(x, rule.values, accuracy, sample);
    const Block estimate = loss_.traits().of_error && finite
                               ? each(known, [=](const double e) { return truth + e; })
                               : defined(x, curve_.minus(x, 0, accuracy).values, accuracy, sample);
    const Block error =
        finite ? known : each(estimate, [=](const double value) { return error_of(truth, value); });
    const Errors errors{truth_, estimate, error, rule.flat && accuracy == Accuracy::full ? kTie : 0};
    store_loss(loss_, errors, sample);
    if (sample.logged || !(largest(sample.value[0]) < kInf)) drop_accidents(x, errors, sample);
    outgrown_ |= sample.logged && rule_.source == Rule::Source::user;
    if (accuracy == Accuracy::full) store_noise(loss_, errors, rule.error, base_, sample);
    if (sample.noisy && relative_) share_noise(estimate, sample);
  }

  // Leaves out data of negligible chance whose infinite loss is an accident of a user's arithmetic.
  void drop_accidents(const Nodes& x, const Errors& errors, IntegrandSample& sample) {
    for (std::size_t i = 0; i < kBlock; ++i) {
      if (sample.value[0][i] < kInf || sample.log_weight[i] == -kInf ||
          !is_negligible(sample.log_weight[i], x[i].from(theta_)))
        continue;
      if (loss_.traits().finite_errors.contains(errors.error[i]) && !is_rounded_to(errors.estimate[i], x[i]))
        continue;
      sample.value[0][i] = sample.logged ? -kInf : 0;
      truncated_ = true;
    }
  }

  // Whether a user's rule has this value at x only by rounding, as exp(x) is 0 and pnorm(x) is 1. It is then
  // all but equal to it well before it gets there.
  bool is_rounded_to(const double value, const Point& x) const {
    if (rule_.source != Rule::Source::user || !std::isfinite(value)) return false;
    // The fit rules out most places, and spares the search below.
    const double typical = model_.typical(theta_).value();
    const double inward =
        curve_.minus(Point{model_.stepped(x.value(), typical > x.value() ? 0.25 : -0.25), 0}, value);
    if (std::abs(inward) > kLine.clear_change * std::abs(center_ - value) && center_ != value) return false;
    const auto estimate = [&](const double mle) { return rule_.at({model_.statistic(mle)}).values[0]; };
    const double rounded = estimate(x.value());
    if (const auto known = rounded_.find(rounded); known != rounded_.end()) return known->second;
    if (estimate(typical) == rounded) return false;
    const double edge =
        find_boundary([&](const double mle) { return estimate(mle) != rounded; }, typical, x.value());
    const double before = estimate(model_.stepped(edge, typical > edge ? 0.25 : -0.25));
    return rounded_[rounded] =
               std::abs(before - rounded) < kLine.rounded_share * std::abs(estimate(typical) - rounded);
  }

  // Where the nodes span many octaves, the fit's error is that of its largest value, and the others have
  // less.
  static void share_noise(const Block& estimate, IntegrandSample& sample) {
    const double most = largest(estimate);
    if (!(most > 0 && most < kInf)) return;
    for (std::size_t i = 0; i < kBlock; ++i) sample.noise[i] *= std::abs(estimate[i]) / most;
  }

  // Refuses a missing estimate, unless its chance underflows.
  Block defined(const Nodes& x, Block values, const Accuracy accuracy, IntegrandSample& sample) const {
    if (!std::isnan(sum([&](const std::size_t i) { return std::abs(values[i]); }))) return values;
    const double floor = kLogUnderflow - std::log(model_.resolution_at(theta_));
    for (std::size_t i = 0; i < kBlock; ++i) {
      if (!std::isnan(values[i])) continue;
      if (sample.log_weight[i] > floor && (accuracy == Accuracy::full || std::isnan(curve_.minus(x[i], 0))))
        throw rule_.undefined(model_.statistic(x[i].value()));
      values[i] = center_ - truth_[0];
      sample.log_weight[i] = -kInf;
    }
    return values;
  }

  // The logarithm of the loss times the density.
  Block log_terms(const Nodes& x, Block& log_loss) {
    IntegrandSample sample;
    sample.log_weight = model_.log_density(x, theta_);
    sample_loss(x, outgrown_ ? Accuracy::full : Accuracy::rough, sample);
    log_loss =
        each(sample.value[0], [&](const double v) { return sample.logged ? v : std::log(std::abs(v)); });
    return tabulate([&](const std::size_t i) {
      return sample.log_weight[i] > -kInf ? sample.log_weight[i] + log_loss[i] : -kInf;
    });
  }

  // The quadrature follows a power law itself, but may stop before an exponential loss shows.
  bool outgrows_power_law(const double side) {
    const double far = model_.stepped(theta_, 4 * side * model_.horizon());
    Block log_loss;
    return log_terms(Nodes::at(Point{far, 0}), log_loss)[0] + std::log(std::abs(far)) > -kLogUnderflow;
  }

  // For a loss that can outgrow the density: moves the landmarks of one side out as far as the integrand
  // matters, or in to where the loss overflows. Returns false if the integral is infinite.
  bool extend(std::vector<Point>& landmarks, const double side) {
    const double end = (side < 0 ? landmarks.front() : landmarks.back()).value();
    if (!model_.support(theta_).surrounds(end)) return model_.reaches(end) || !outgrows_power_law(side);
    if (side < 0) std::reverse(landmarks.begin(), landmarks.end());
    const std::size_t middle =
        static_cast<std::size_t>(std::find_if(landmarks.begin(), landmarks.end(),
                                              [&](const Point& p) { return side * p.from(theta_) >= 0; }) -
                                 landmarks.begin());
    const std::size_t usual = landmarks.size();
    while (landmarks.size() < middle + kBlock) {
      const Point& outer = landmarks.back();
      landmarks.push_back(model_.scale_family() && side < 0 ? Point{outer.value() / 2, 0}
                                                            : Point{theta_, 2 * outer.from(theta_)});
    }
    Nodes x;
    for (std::size_t i = 0; i < kBlock; ++i)
      x.set(i, landmarks[middle + i].moved(side * kLine.beside_landmark *
                                           model_.resolution_at(landmarks[middle + i].value())));
    Block log_loss;
    Block term = log_terms(x, log_loss);
    std::size_t last = static_cast<std::size_t>(std::find(term.begin(), term.end(), kInf) - term.begin());
    if (last == 0) return false;
    if (last < kBlock) {
      const auto term_at = [&](const double step) {
        return log_terms(Nodes::at(Point{theta_, step}), log_loss)[0];
      };
      const double inner = x[last - 1].from(theta_);
      const double edge =
          find_boundary([&](const double step) { return term_at(step) < kInf; }, inner, x[last].from(theta_));
      const double before = term_at(kLine.before_edge * edge);
      term[last] = term_at(edge);
      const bool overflow = log_loss[0] > kLine.log_overflow ||
                            std::abs(curve_.minus(Point{theta_, edge}, 0)) > kLine.estimate_overflow;
      if (!overflow || term[last] > before - kLine.least_fall) return false;
      landmarks[middle + last] = {theta_, edge};
    } else if (--last; term[last] > term[last - 1]) {
      return false;
    }
    const double top = *std::max_element(term.begin(), term.begin() + static_cast<std::ptrdiff_t>(last) + 1);
    while (middle + last >= usual && term[last - 1] <= top - kLine.log_negligible &&
           term[last] <= term[last - 1])
      --last;
    landmarks.resize(middle + last + 1);
    if (side < 0) std::reverse(landmarks.begin(), landmarks.end());
    return true;
  }

  const ContinuousModel& model_;
  const Loss& loss_;
  const Rule& rule_;
  Piecewise& curve_;
  bool relative_;  // the nodes of one panel may differ by many orders of magnitude
  double base_;    // the loss of no error, where that is one number
  double theta_ = 0;
  Block truth_{};
  double center_ = 0;
  double misplaced_ = 0;   // the risk's error from where the rule meets jumps of the loss
  bool outgrown_ = false;  // a user's rule has met a huge loss, which may outgrow the density
  bool truncated_ = false;
  mutable std::map<double, bool> rounded_;  // by estimate
  std::vector<Point> roots_;
  std::vector<Evaluated> steps_;  // their upper ends and estimates, if the rule is many steps
};

}  // namespace

std::unique_ptr<Expectation> integrate_over_line(const Problem& problem, const ContinuousModel& model,
                                                 const Rule& rule) {
  return std::make_unique<LineExpectation>(*problem.loss, model, rule);
}

}  // namespace minimaxr
