// Where a risk function has detail: wherever the rule, the estimand or the weight has.
#include "core/numerics/solve.h"
#include "core/problem/lotteries.h"
#include "core/risk/count_table.h"
#include "core/risk/risk_function.h"

namespace minimaxr {
namespace {

struct FeatureSettings {
  std::size_t most_pieces = 1500;  // a function with more on one side of 0 is taken to go on like that
  double fine_piece = 0.25;        // so is one whose pieces stay below this share of a standard error,
  double fine_stretch = 12;        // for this many of those, past all its hints
  double endless_reach = 64.0;     // standard errors that a search then covers
  double computed_reach = 0x1p24;  // the same for a rule that the core computes
  // and for a user's code; both trade range against the digits left far out
  double sampled_reach = 0x1p36;
  int most_turns = 8;         // four periods of a wave, on each side of 0
  double noise_margin = 100;  // a step between two nodes counts if it is this many times the fit's error
  double narrow_tiles = 16;   // standard errors from 0 within which the tiles are narrow anyway
  double sharp_piece = 8;     // a piece of at most this many standard errors marks detail
  double least_piece = 1e-3;  // a narrower one gets no points of its own
  double parallel = 1e-9;     // a fitted slope this close to 1 never crosses the truth
  double far_error = 1e3;     // standard errors at which an exponential loss's rate is measured
  double least_shift = 4;     // standard errors; the grid about an anchor covers a smaller shift
  double near_horizon = 128;  // a named theta within this factor of the horizon is an anchor
  double past_horizon = 8;    // an anchor beyond this multiple of it is dropped
  // However large the sample, a single count varies on its own scale: these means are a standard error or two
  // apart.
  std::array<double, 3> single_counts{1, 4, 9};
};
constexpr FeatureSettings kFeatures;

// Follows a function outward piece by piece, and notes its first peaks and troughs. Those of a rule that
// stays close to the MLE are those of its distance from it.
class TurnFinder {
 public:
  TurnFinder(const double side, std::vector<double>& turns) : side_(side), turns_(turns) {}

  void follow(Piece piece) {
    if (left_ == 0 || piece.singular() || piece.straight() || !piece.span.bounded()) return;
    if (piece.form != form_) direction_ = 0;
    form_ = piece.form;
    piece.form = Piece::Form::series;
    Block x = fitting_nodes(piece.span);
    Block y = piece.minus(Nodes::at(x), 0);
    if (side_ < 0) {
      std::reverse(x.begin(), x.end());
      std::reverse(y.begin(), y.end());
    }
    const double noise = kFeatures.noise_margin * (piece.error + kEpsilon * largest(y));
    for (std::size_t i = 1; i < kBlock && left_ > 0; ++i) {
      if (!(std::abs(y[i] - y[i - 1]) > noise)) continue;
      const double direction = y[i] > y[i - 1] ? 1 : -1;
      if (direction == -direction_) {
        const auto [lower, upper] = std::minmax(x[std::max<std::size_t>(i, 2) - 2], x[i]);
        const Function depth = [&](const double at) { return direction * piece.minus(Point{at, 0}, 0); };
        turns_.push_back(find_minimum(depth, {lower, upper}).x);
        --left_;
      }
      direction_ = direction;
    }
  }

 private:
  double side_;
  std::vector<double>& turns_;
  Piece::Form form_ = Piece::Form::series;
  double direction_ = 0;
  int left_ = kFeatures.most_turns;
};

// Whether to add the thetas at which a straight piece equals theta: a rule does best at those.
enum class Crossings { ignore, add };

// Adds the places where a function breaks or bends sharply, from 0 outward to `reach` standard errors past
// its hints.
void survey(Piecewise& curve, const Problem& problem, const double reach, const Crossings crossings,
            RiskFeatures& features) {
  const Model& model = *problem.model;
  const Interval& space = problem.space.range;
  const double start = space.clamp(model.scale_family() ? 1 : 0);
  Interval wanted{start, start};
  for (const double hint : curve.sampling().hints) {
    if (model.reaches(hint)) wanted.cover(hint);
  }
  const Interval named = wanted;
  const auto beyond = [&](const double end, const double from, const double side) {
    return model.reaches(end) ? model.stepped(end, side * std::min(kUnderflowZ, model.horizon()))
                              : model.stepped(from, side * reach);
  };
  wanted = {beyond(space.lower, wanted.lower, -1), beyond(space.upper, wanted.upper, 1)};
  const Interval range = curve.sampled() ? wanted.meet(curve.sampling().domain) : Interval{};

  for (const double side : {1.0, -1.0}) {
    double at = range.clamp(start);
    if (side < 0) at = std::nextafter(at, -kInf);
    TurnFinder turns(side, features.turns);
    double fine_from = at;
    for (std::size_t count = 0; range.contains(at) && std::isfinite(at) && at < curve.sampling().domain.upper;
         ++count) {
      const Piece& piece = curve.piece_at({at, 0});
      const Interval span = piece.span;
      if (span.width() > kFeatures.fine_piece * curve.sampling().resolution_at(span.lower)) fine_from = at;
      const bool too_fine =
          !named.contains(at) &&
          std::abs(model.stabilise(at) - model.stabilise(fine_from)) > kFeatures.fine_stretch;
      if (count == kFeatures.most_pieces || too_fine) {
        const double end = side * std::max(side * fine_from, side * named.clamp(at));
        features.coarse = features.coarse.meet(side > 0 ? Interval{-kInf, end} : Interval{end, kInf});
        features.reach = std::min(features.reach, kFeatures.endless_reach);
        features.endless = true;
        break;
      }
      if (curve.sampling().black_box) turns.follow(piece);
      if (curve.breaks_at_start(piece) || piece.singular()) features.anchors.push_back(span.lower);
      if (curve.sampled() && !piece.straight()) {
        const double resolution = curve.sampling().resolution_at(span.lower);
        // Beside 0 the tiles are narrow to begin with, so there only a split is a sign.
        const bool routine =
            (model.scale_family() || span.magnitude() <= kFeatures.narrow_tiles * resolution) &&
            span.width() == curve.tile(at).width();
        if (span.width() <= kFeatures.sharp_piece * resolution && !routine)
          features.anchors.push_back(span.middle());
        if (span.width() > kFeatures.least_piece * resolution) {
          for (const double share : {0.125, 0.375, 0.625, 0.875})
            features.points.push_back(span.lower + share * span.width());
        }
      }
      if (crossings == Crossings::add && piece.straight() && std::isfinite(piece.coefficients[0])) {
        // Where the rule's line crosses the truth.
        const double inside =
            Interval{span.lower, span.upper}.clamp(piece.flat() ? piece.coefficients[0] : piece.center);
        const double excess =
            piece.form == Piece::Form::residual ? piece.coefficients[1] * piece.scale : piece.slope() - 1;
        const double crossing =
            piece.flat() ? piece.coefficients[0] : inside - piece.minus(Point{inside, 0}, inside) / excess;
        if (std::abs(excess) > (curve.sampled() ? kFeatures.parallel : 0) &&
            (piece.flat() || span.contains(crossing)))
          features.anchors.push_back(crossing);
      }
      at = side > 0 ? span.upper : std::nextafter(span.lower, -kInf);
    }
  }
}

// An exponential loss weighs the data as if theta lay elsewhere, so each detail shows again that far away.
void add_shifted_anchors(const Problem& problem, std::vector<double>& anchors) {
  const Loss& loss = *problem.loss;
  if (!problem.model->location_family() || !loss.traits().outgrows_tails || !loss.traits().of_error) return;
  if (loss.traits().black_box || loss.traits().confined) return;
  const double se = problem.model->resolution();
  const std::vector<double> own = anchors;
  for (const double far : {-kFeatures.far_error * se, kFeatures.far_error * se}) {
    const auto log_loss = [&](const double error) {
      return loss.log_values({Block{}, filled(error), filled(error)})[0];
    };
    const double shift = (log_loss(2 * far) - log_loss(far)) / far * square(se);
    if (!(std::abs(shift) > kFeatures.least_shift * se && std::isfinite(shift))) continue;
    for (const double anchor : own) anchors.push_back(anchor - shift);
  }
}

}  // namespace

void RiskFeatures::merge(const RiskFeatures& other) {
  append(anchors, other.anchors);
  append(points, other.points);
  append(turns, other.turns);
  endless |= other.endless;
  coarse = coarse.meet(other.coarse);
  everywhere |= other.everywhere;
  reach = std::min(reach, other.reach);
  searched |= other.searched;
  sums.insert(sums.end(), other.sums.begin(), other.sums.end());
}

double RiskFeatures::load(const double theta) const {
  double most = 0;
  for (const auto& sum : sums) most = std::max(most, sum->cost(theta) / sum->most_outcomes());
  return most;
}

RiskFeatures RiskFunction::features(const double reach) {
  const Problem& problem = *problem_;
  const Rule::Source source = rule_->source;
  RiskFeatures features;
  features.anchors = expectation_->anchors();
  for (const Rule& part : rule_->parts)
    features.merge(RiskFunction(problem.under(part.loss), part).features(reach));
  if (!rule_->parts.empty()) return features;
  const bool sampled = source == Rule::Source::user || problem.black_box();
  features.reach = std::min(reach, source == Rule::Source::computed ? kFeatures.computed_reach
                                   : sampled                        ? kFeatures.sampled_reach
                                                                    : kInf);
  features.reach = std::min({features.reach, problem.model->horizon(), expectation_->reach()});
  if (rule_->outline) {
    features.searched = source == Rule::Source::user;
    survey(*rule_->outline, problem, features.reach,
           problem.estimand->identity() ? Crossings::add : Crossings::ignore, features);
    const auto failing = [&](const double theta) { return marks_failure(theta); };
    for (std::vector<double>* const places : {&features.anchors, &features.turns})
      places->erase(std::remove_if(places->begin(), places->end(), failing), places->end());
    add_shifted_anchors(problem, features.anchors);
  } else {
    features.everywhere = problem.model->statistic_range().upper <= kCountTable.every_count_up_to;
    features.searched = !features.everywhere && source == Rule::Source::user;
  }
  // Where the search cannot go far, it must start from every place that the problem names.
  if (const Model& model = *problem.model; model.horizon() < kInf) {
    append(features.anchors, rule_->hints);
    for (const Kink& kink : problem.loss->traits().kinks) features.anchors.push_back(std::abs(kink.offset));
    // In a large sample, even a theta of 1 is past the horizon, and the risk need not have settled before it.
    std::vector<double> named = problem.estimand->curve().sampling().hints;
    if (problem.weight) append(named, problem.weight->factor->curve().sampling().hints);
    named.push_back(1);
    for (const double theta : named) {
      if (model.stabilise(theta) > model.horizon() / kFeatures.near_horizon)
        features.anchors.push_back(theta);
    }
    const auto idle = [&](const double theta) {
      return !model.natural_space().contains(theta) || !model.reaches(theta) ||
             (!model.scale_family() &&
              std::abs(model.stabilise(theta)) > kFeatures.past_horizon * model.horizon());
    };
    features.anchors.erase(std::remove_if(features.anchors.begin(), features.anchors.end(), idle),
                           features.anchors.end());
  }
  if (rule_->lotteries) {
    features.sums = {rule_->lotteries};
    for (const double count : kFeatures.single_counts) {
      if (reach == kInf && problem.model->horizon() < kInf)
        features.anchors.push_back(problem.model->one_observation()->mle(count));
    }
  }
  if (!problem.estimand->identity())
    survey(problem.estimand->curve(), problem, features.reach, Crossings::ignore, features);
  if (problem.weight) {
    Piecewise& weight = problem.weight->factor->curve();
    survey(weight, problem, features.reach, Crossings::ignore, features);
    // The data do not smooth a weight, so a peak at a number in its code may lie between any two sites.
    std::copy_if(weight.sampling().hints.begin(), weight.sampling().hints.end(),
                 std::back_inserter(features.turns), [&](const double theta) {
                   return problem.space.range.surrounds(theta) && problem.model->reaches(theta);
                 });
  }
  if (problem.handicap) {
    features.everywhere = true;
    append(features.points, problem.handicap->landmarks);
  }
  const bool coded = problem.loss->traits().black_box || problem.model->black_box();
  features.searched |=
      problem.space.points.empty() && (coded || features.endless || (problem.black_box() && !exact()));
  return features;
}

}  // namespace minimaxr
