#include "core/search/maximum.h"

#include <utility>

#include "core/numerics/solve.h"
#include "core/search/sites.h"

namespace minimaxr {
namespace {

struct MaximumSettings {
  double tie = 1e-9;        // the promised accuracy: sites this close to the highest compete
  double constant = 1e-10;  // a risk that varies by a smaller share shows only the noise of a computed rule
  // a user's loss may jump, so its peak is sought again in this share of the bracket
  double narrowing = 1e-7;
  double narrowest = 1e-15;  // down to this share
  double error_growth = 10;  // a refined peak may have this many times the error of its site
  // extra sites, as shares of the way to the next; a parabola finds a peak within the last
  std::array<double, 4> beside_kink{1.0 / 3, 1.0 / 12, 1.0 / 64, 1.0 / 512};
  double clear_fall = 1e-6;  // the relative fall on both sides that makes a maximum a peak
  // closer than this share of the end, an estimate there would tie with theta
  double clear_of_ties = 1024 * kTie;
  // far closer to 0 than any constant in a loss, yet its sixth power does not underflow
  double deep = 1e-50;
  // a smaller relative difference may be only the rounding in a user's code
  double code_rounding = 1e-6;
  std::size_t beam = 4;          // peaks of the envelope that are followed; trades time against near ties
  std::size_t beam_points = 17;  // at which the envelope is taken in each round
  std::size_t few_breaks = 100;  // the rounds end when about this many breaks are left
  double least_range = 1e-12;    // or the range is this narrow
  // Bounds the second derivative of a probability, in standard errors. For a normal mean the bound is 0.5.
  double curvature = 4;
  std::size_t fewest_octaves =
      5;  // from which a limit is extrapolated; an estimand may underflow before them
  double envelope_accuracy = 1e-10;  // a tail at a count of 1e8, from the rounded ends of an interval
};
constexpr MaximumSettings kMaximum;

// Of two equal risks, prefers one that is attained, then the one nearer 0.
void keep_higher(Maximum& best, const Maximum& other) {
  best.least = std::min({best.least, other.least, other.risk.value});
  const bool tie = !best.risk.below(other.risk) && !other.risk.below(best.risk);
  const bool preferred =
      other.attained != best.attained ? other.attained : std::abs(other.theta) < std::abs(best.theta);
  if (!(tie ? preferred : best.risk.below(other.risk))) return;
  best.risk = other.risk;
  best.theta = other.theta;
  best.attained = other.attained;
}

// Where the standard error grows without bound, no rule keeps its errors small. So the risk comes as close as
// one likes to the highest value of a loss that levels off on both sides.
std::optional<double> saturation(const Problem& problem, const double end) {
  const Model& model = *problem.model;
  const Loss& loss = *problem.loss;
  if (end != kInf || problem.black_box() || !(model.discrete() || model.scale_family())) return std::nullopt;
  if (!loss.jumps() || !loss.traits().of_error || loss.traits().confined) return std::nullopt;
  const std::vector<double> far = loss.values_at({0, 0, 0}, {-1e100, 1e100, 1e200});
  return far[0] == far[1] && far[1] == far[2] && far[0] < kInf ? std::optional(far[0]) : std::nullopt;
}

// A risk that never settles has no limit to extrapolate. It is unbounded if its highest values double from
// the first third of the way out to the second, and again to the last. `inner` is the highest before those.
bool keeps_doubling(const std::vector<Approximation>& approach, const double inner) {
  std::array<double, 3> tops{inner, -kInf, -kInf};
  for (std::size_t i = 0; i < approach.size(); ++i) {
    double& top = tops[3 * i / approach.size()];
    top = std::max(top, approach[i].value - approach[i].error);
  }
  return tops[0] > 0 && tops[1] > 2 * tops[0] && tops[2] > 2 * tops[1];
}

class MaximumSearch {
 public:
  MaximumSearch(const Problem& problem, RiskFunction& risk) : problem_(problem), risk_(risk) {}

  Maximum run() {
    const Interval& space = problem_.space.range;
    const RiskFeatures features = risk_.features(kInf);
    const Grid grid = search_grid(problem_, features);
    Maximum best;
    if (!problem_.space.points.empty()) {
      for (const double theta : grid.theta) keep_higher(best, {risk_(theta), theta});
      return best;
    }
    // Code that breaks down far out restarts the search, which is better known before the costly detail.
    if (features.endless) {
      for (const double end : {grid.theta.front(), grid.theta.back()}) risk_(end);
    }
    std::vector<Break> breaks;
    const bool complete = risk_.find_breaks(grid.inner, breaks);
    const bool spanned = problem_.model->spans(space);
    if (complete && is_probability()) {
      best = maximise_between_jumps(grid.inner, grid.theta, std::move(breaks));
      for (const double side : {1.0, -1.0}) compare_with_envelope(grid, side, best);
    } else if (complete || !spanned) {
      best = maximise(make_sites(grid.theta, breaks));
      if (!spanned) compare_with_limits(grid, features, best);
    } else {
      best = beam_search(grid.theta);
    }
    for (const double end : {space.lower, space.upper}) compare_with_pole(end, best);
    if (best.risk.value == kInf && best.attained) check_overflow(best);
    // A constant risk is reported at 0, or for a scale at 1.
    const double origin = problem_.model->scale_family() ? 1 : 0;
    const Approximation level{
        best.risk.value,
        std::max(best.risk.error,
                 std::isfinite(best.risk.value) ? kMaximum.constant * std::abs(best.risk.value) : 0)};
    if (best.attained && best.least >= level.value - level.error && space.surrounds(origin) &&
        std::isfinite(problem_.estimand->at(origin))) {
      if (Approximation there = risk_(origin); !there.below(level)) {
        if (there.below(best.risk)) there.error = best.risk.value - there.value;
        best = {there, origin, true, false, best.least};
      }
    }
    best.searched = features.searched || !complete;
    return best;
  }

 private:
  Maximum maximise(std::vector<Site> sites) {
    sites_ = std::move(sites);
    risks_.clear();
    std::vector<double> values;
    risk_.prefetch(thetas_of(sites_));
    for (const Site& site : sites_) {
      problem_.progress(static_cast<double>(values.size()) / static_cast<double>(sites_.size()));
      risks_.push_back(risk_(site.theta));
      values.push_back(risks_.back().value);
    }
    // An interval holds its ends, so a miss is at its lower value at a jump, wherever rounding has put that.
    for (std::size_t i = 0; i < sites_.size() && sites_.size() > 1 && problem_.loss->traits().one_sided;
         ++i) {
      // The first and the last site have one neighbour, whose mirror image stands in for the other.
      const std::size_t left = i > 0 ? i - 1 : 1;
      const std::size_t right = i + 1 < sites_.size() ? i + 1 : i - 1;
      const double place = sites_[i].place;
      if (sites_[i].beside() || sites_[left].place != place || sites_[right].place != place) continue;
      const double mirror = 2 * place - sites_[left].theta;
      if (left == right && !problem_.space.range.surrounds(mirror)) continue;
      const double across = left == right ? risk_(mirror).value : values[right];
      risks_[i].value = values[i] = std::min({values[left], values[i], across});
    }
    // The best site is the one that is surely highest; noise far out must not win.
    double floor = -kInf;
    for (const Approximation& risk : risks_) floor = std::max(floor, risk.value - risk.error);
    Maximum best;
    std::size_t top = 0;
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      best.least = std::min(best.least, values[i] + risks_[i].error);
      if (values[i] + risks_[i].error < floor ||
          (values[i] - floor > kMaximum.tie * std::abs(floor) && risks_[i].error > 0))
        continue;
      if (values[i] < floor - kMaximum.tie * std::abs(floor)) continue;
      const double before = best.theta;
      keep_higher(best, {risks_[i], sites_[i].place, !sites_[i].beside() || is_reached(i)});
      if (best.theta != before || best.risk.value == values[i]) top = i;
    }
    if (std::isnan(best.theta)) {
      top = static_cast<std::size_t>(
          std::find_if(risks_.begin(), risks_.end(),
                       [&](const Approximation& r) { return r.value - r.error == floor; }) -
          risks_.begin());
      keep_higher(best, {risks_[top], sites_[top].place, !sites_[top].beside()});
    }
    if (!best.attained && std::isfinite(best.risk.value)) {
      // The site lies a little way from the jump, so go the rest of the way along its tangent.
      best.risk.value = 2 * best.risk.value - risk_(2 * sites_[top].theta - sites_[top].place).value;
    }

    std::vector<PeakBracket> brackets = brackets_near(best.risk.value);
    std::sort(brackets.begin(), brackets.end(),
              [](const PeakBracket& a, const PeakBracket& b) { return a.ceiling > b.ceiling; });
    for (const PeakBracket& bracket : brackets) {
      if (!(bracket.ceiling > best.risk.value + 2 * best.risk.error)) break;
      const Function depth = [&](const double theta) { return -risk_(theta).value; };
      Evaluated found = find_minimum(depth, bracket.range);
      // A user's loss may jump at a place that is not known, and then the top must be pinned down closely.
      for (double width = kMaximum.narrowing * bracket.range.width();
           problem_.loss->traits().black_box && width > kEpsilon * std::abs(found.x) &&
           width > kMaximum.narrowest * bracket.range.width();
           width *= kMaximum.narrowing) {
        const Evaluated closer = find_minimum(depth, bracket.range.meet({found.x - width, found.x + width}));
        if (closer.y < found.y) found = closer;
      }
      const Approximation risk = risk_(found.x);
      const bool refines = bracket.range.surrounds(best.theta) && risk.value > best.risk.value &&
                           risk.error < kMaximum.error_growth * best.risk.error;
      if (refines) best.risk.value = -kInf;
      // Of the equal peaks of a wave, the one nearest 0 is reported.
      const bool nearer = best.attained && std::abs(found.x) < std::abs(best.theta) - bracket.range.width();
      if (refines || nearer || best.risk.below(risk)) keep_higher(best, {risk, found.x});
    }
    return best;
  }

  bool is_probability() const {
    return problem_.loss->traits().one_sided && problem_.model->on_lattice() && !problem_.weight;
  }

  // Between two close jumps, a probability cannot rise much above its values at both ends. So those values
  // are taken first, and only the stretches that could hold the maximum are searched.
  Maximum maximise_between_jumps(const Interval& range, const std::vector<double>& grid,
                                 std::vector<Break> breaks) {
    breaks = merged_breaks(range, std::move(breaks));
    const Model& model = *problem_.model;
    std::vector<double> ceilings(breaks.size() - 1);
    Interval seen = Interval::none();
    double place = model.stabilise(breaks.front().theta);
    for (std::size_t i = 0; i < ceilings.size(); ++i) {
      if (i % kBlock == 0) problem_.progress(static_cast<double>(i) / static_cast<double>(ceilings.size()));
      const Interval stretch{breaks[i].theta + breaks[i].gap, breaks[i + 1].theta - breaks[i + 1].gap};
      const double before = std::exchange(place, model.stabilise(breaks[i + 1].theta));
      if (!(stretch.width() > 0)) continue;
      const double higher = std::max(risk_(stretch.lower).value, risk_(stretch.upper).value);
      ceilings[i] = higher + kMaximum.curvature * square(place - before) / 8;
      seen.cover(higher);
    }
    Maximum best;
    best.least = seen.lower;
    const auto competes = [&](const double ceiling) { return ceiling >= seen.upper * (1 - kMaximum.tie); };
    for (auto first = ceilings.begin();
         (first = std::find_if(first, ceilings.end(), competes)) != ceilings.end();) {
      const auto last = std::find_if_not(first, ceilings.end(), competes);
      const std::vector<Break> near(breaks.begin() + (first - ceilings.begin()),
                                    breaks.begin() + (last - ceilings.begin()) + 1);
      std::vector<double> theta{near.front().theta};
      theta.insert(theta.end(), std::upper_bound(grid.begin(), grid.end(), near.front().theta),
                   std::lower_bound(grid.begin(), grid.end(), near.back().theta));
      theta.push_back(near.back().theta);
      keep_higher(best, maximise(make_sites(theta, near)));
      first = last;
    }
    return best;
  }

  // Towards an end that the counts never reach, the jumps are endless and shrink to nothing. The curve
  // through their tops is smooth, so its limit can be extrapolated.
  void compare_with_envelope(const Grid& grid, const double side, Maximum& best) {
    std::vector<double> far;
    std::copy_if(grid.theta.begin(), grid.theta.end(), std::back_inserter(far), [&](const double theta) {
      return side * (theta - grid.inner.clamp(theta)) > 0 && std::isnormal(problem_.estimand->at(theta));
    });
    if (far.empty()) return;
    if (side < 0) std::reverse(far.begin(), far.end());
    std::vector<Approximation> approach;
    std::size_t top = 0;
    for (const double theta : far) {
      const double height = risk_.envelope(theta);
      approach.push_back({height, kMaximum.envelope_accuracy * height});
      if (height > approach[top].value) top = approach.size() - 1;
    }
    Approximation limit = limit_of(approach);
    if (!std::isfinite(limit.value + limit.error) || far.size() < kMaximum.fewest_octaves)
      limit = {approach.back().value, std::abs(approach.back().value - best.risk.value)};
    limit.value = Interval{0, 1}.clamp(limit.value);
    const Interval near =
        Interval::between(far[top] / std::exp2(side), far[std::min(top + 1, far.size() - 1)])
            .meet(problem_.space.range);
    std::vector<Break> breaks;
    if (best.risk.below(approach[top]) && limit.below(approach[top]) && risk_.find_breaks(near, breaks))
      keep_higher(best, maximise_between_jumps(near, {}, std::move(breaks)));
    const Interval& space = problem_.space.range;
    if (limit.value > best.risk.value + best.risk.error)
      best = {limit, side > 0 ? space.upper : space.lower, false, best.searched, best.least};
  }

  // The brackets among the sites. Around kinks the curvature changes too fast for a parabola through them,
  // and a shallow peak can hide. So near the `top` such a risk gets more sites, and ever closer ones at each
  // kink.
  std::vector<PeakBracket> brackets_near(const double top) {
    std::vector<Site> sites;
    std::vector<double> values;
    const auto add = [&](const std::size_t from, const std::size_t to, const double share) {
      const double theta = sites_[from].theta + share * (sites_[to].theta - sites_[from].theta);
      if (theta == sites.back().theta || theta == sites_[from].theta || theta == sites_[to].theta) return;
      sites.push_back({theta, theta});
      values.push_back(risk_(theta).value);
    };
    bool kinked = false;
    for (std::size_t i = 0; i < sites_.size(); ++i) kinked |= is_kink(i);
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      const std::size_t extra = is_kink(i)                    ? kMaximum.beside_kink.size()
                                : kinked && !sites_[i].corner ? 1
                                                              : 0;
      const std::size_t count = extra > 0 && comes_near(i, top) ? extra : 0;
      for (std::size_t k = 0; k < count; ++k) add(i, i - 1, kMaximum.beside_kink[k]);
      sites.push_back(sites_[i]);
      values.push_back(risks_[i].value);
      for (std::size_t k = count; k > 0; --k) add(i, i + 1, kMaximum.beside_kink[k - 1]);
    }
    return bracket_peaks(sites, values);
  }

  // Whether the risk has a kink at a site. A jump is three corners in a row, and a kink is one alone.
  bool is_kink(const std::size_t i) const {
    return i > 0 && i + 1 < sites_.size() && sites_[i].corner && !sites_[i - 1].corner &&
           !sites_[i + 1].corner;
  }

  // Whether the risk at an inner site is no further below the `top` than it moves from there to a neighbour.
  bool comes_near(const std::size_t i, const double top) const {
    const Approximation& risk = risks_[i];
    const double swing =
        std::max(std::abs(risks_[i - 1].value - risk.value), std::abs(risks_[i + 1].value - risk.value));
    return swing > 2 * risk.error && swing < kInf && risk.value + swing > top;
  }

  // Whether the risk at a jump itself is as high as beside it, given the slope on that side.
  bool is_reached(const std::size_t i) const {
    const bool right = sites_[i].theta > sites_[i].place;
    const std::size_t jump = right ? i - 1 : i + 1;
    const std::size_t inner = right ? i + 1 : i - 1;
    const double slope = (risks_[inner].value - risks_[i].value) / (sites_[inner].theta - sites_[i].theta);
    const double drift =
        problem_.loss->traits().one_sided ? 0 : std::abs(4 * slope * (sites_[i].theta - sites_[i].place));
    return risks_[jump].value + risks_[jump].error + risks_[i].error + drift >= risks_[i].value;
  }

  // Whether the risk clearly falls between a maximum and each infinite end. It is then no mere approach to a
  // limit.
  bool is_peak(const Maximum& best) const {
    const Approximation height{best.risk.value, kMaximum.clear_fall * std::abs(best.risk.value)};
    Interval lower = Interval::none();
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      if (risks_[i].below(height)) lower.cover(sites_[i].theta);
    }
    const Interval& space = problem_.space.range;
    return (problem_.model->reaches(space.lower) || lower.lower < best.theta) &&
           (problem_.model->reaches(space.upper) || lower.upper > best.theta);
  }

  // At an end of the natural space most data cannot occur, so the risk there does not show a pole of a user's
  // loss. This compares the best theta with the limit from inside.
  void compare_with_pole(const double end, Maximum& best) {
    const Model& model = *problem_.model;
    const Loss::Traits& loss = problem_.loss->traits();
    if (!loss.black_box || loss.of_error || !model.reaches(end) || model.natural_space().surrounds(end) ||
        best.risk.value == kInf)
      return;
    const Interval& space = problem_.space.range;
    const std::vector<double> distances =
        halving_distances(model, space.width(), kMaximum.clear_of_ties * std::abs(end));
    if (distances.empty()) return;
    std::vector<Approximation> approach;
    approach.reserve(distances.size());
    for (const double distance : distances)
      approach.push_back(risk_(end == space.lower ? end + distance : end - distance));
    const auto loosely = [&](const Approximation& risk) {
      return Approximation{risk.value, risk.error + kMaximum.code_rounding * std::abs(risk.value)};
    };
    const Approximation there = risk_(end);
    const Approximation limit = limit_of(approach);
    if (!there.below(loosely(approach.back())) || !there.below(loosely(limit))) return;
    // Doubles go much closer to 0 than the approach does, and the risk may yet turn back there.
    if (end == 0 && limit.value == kInf &&
        risk_(end == space.lower ? kMaximum.deep : -kMaximum.deep).below(approach.back()))
      return;
    // A risk that is level beside the end attains its limit.
    const bool beside = std::abs(best.theta - end) < distances.front() && !loosely(limit).below(best.risk) &&
                        approach.front().below(limit);
    if (!beside && !best.risk.below(limit)) return;
    best.risk = limit;
    best.theta = end;
    best.attained = false;
  }

  double highest_within(const Interval& range) const {
    double highest = -kInf;
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      if (range.contains(sites_[i].theta)) highest = std::max(highest, risks_[i].value);
    }
    return highest;
  }

  // Compares the best theta with the limits at the ends that cannot be reached.
  void compare_with_limits(const Grid& grid, const RiskFeatures& features, Maximum& best) const {
    const Interval& space = problem_.space.range;
    for (const double end : {space.upper, space.lower}) {
      if (problem_.model->reaches(end) || best.risk.value == kInf) continue;
      std::vector<std::size_t> inward(sites_.size());
      for (std::size_t i = 0; i < inward.size(); ++i) inward[i] = end > 0 ? inward.size() - 1 - i : i;
      std::vector<Approximation> approach;
      for (auto i = inward.begin(); !grid.inner.contains(sites_[*i].theta); ++i)
        approach.insert(approach.begin(), risks_[*i]);
      if (approach.empty()) continue;
      const std::optional<double> bound = saturation(problem_, end);
      Approximation limit = bound ? Approximation{*bound, 0} : limit_of(approach);
      const bool wavy = problem_.model->scale_family()
                            ? std::isfinite(end > 0 ? features.coarse.upper : features.coarse.lower)
                            : features.endless && problem_.model->horizon() == kInf;
      if (wavy && !bound) {
        if (!keeps_doubling(approach, highest_within(grid.inner))) continue;
        limit = {kInf, 0};
      }
      if (std::isinf(limit.error) || limit.below(best.risk)) continue;
      // A risk that equals its limit from some corner on has reached it. Otherwise it has merely run out of
      // digits.
      const auto lower = std::find_if(inward.begin(), inward.end(),
                                      [&](const std::size_t i) { return risks_[i].below(limit); });
      const bool level = lower == inward.end() || (lower != inward.begin() && sites_[*(lower - 1)].corner &&
                                                   lower - 1 != inward.begin());
      if (!level && ((best.attained && !is_peak(best)) || best.risk.below(limit))) {
        best.risk = best.risk.below(limit) || limit.error < best.risk.error
                        ? limit
                        : Approximation{limit.value, best.risk.error};
        best.theta = end;
        best.attained = false;
      }
    }
  }

  // An Inf far out may be an overflow of a risk that is finite everywhere and grows without bound.
  void check_overflow(Maximum& best) {
    if (problem_.model->spans(problem_.space.range)) return;
    const double end = best.theta > problem_.space.range.clamp(0) ? kInf : -kInf;
    double finite = kNaN;
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      const bool nearer =
          std::isnan(finite) || std::abs(sites_[i].theta - best.theta) < std::abs(finite - best.theta);
      if (std::isfinite(risks_[i].value) && nearer) finite = sites_[i].theta;
    }
    if (std::isnan(finite)) return;
    bool huge = false;
    const auto is_finite = [&](const double theta) {
      const double risk = huge ? kInf : risk_(theta).value;
      huge |= risk > kNearOverflow && risk < kInf;
      return risk < kInf;
    };
    is_finite(finite);
    find_boundary(is_finite, finite, best.theta);
    if (!huge) return;
    best.attained = false;
    best.theta =
        problem_.space.range.clamp(finite == best.theta ? end : std::copysign(kInf, best.theta - finite));
  }

  // The top of the few ripples around one theta.
  Maximum local_envelope(const double theta) {
    const double resolution = problem_.model->resolution();
    std::vector<Break> breaks;
    Interval window;
    const double count_step = 4 * square(resolution);
    for (double half = count_step; breaks.size() < 3 && half < std::max(4 * resolution, 2 * count_step);
         half *= 4) {
      breaks.clear();
      window = problem_.space.range.meet({theta - half, theta + half});
      if (!risk_.find_breaks(window, breaks)) break;
    }
    return maximise(make_sites({window.lower, window.upper}, breaks));
  }

  // With too many breaks to visit, the tops of the ripples form a smooth envelope. This closes in on its
  // highest brackets until few enough breaks are left.
  Maximum beam_search(const std::vector<double>& theta, const std::size_t beam = kMaximum.beam) {
    std::vector<Maximum> tops;
    Maximum best;
    for (const double at : theta) {
      tops.push_back(local_envelope(at));
      keep_higher(best, tops.back());
    }
    std::vector<std::size_t> brackets;
    for (std::size_t i = 0; i < theta.size(); ++i) {
      const auto above = [&](const std::size_t j) {
        return j >= theta.size() || tops[i].risk.value >= tops[j].risk.value;
      };
      if (above(i - 1) && above(i + 1)) brackets.push_back(i);
    }
    std::sort(brackets.begin(), brackets.end(), [&](const std::size_t a, const std::size_t b) {
      return tops[a].risk.value > tops[b].risk.value;
    });
    brackets.resize(std::min(brackets.size(), std::isfinite(best.risk.value) ? beam : 0));
    for (const std::size_t i : brackets) {
      const Interval range{theta[std::max<std::size_t>(i, 1) - 1], theta[std::min(i + 1, theta.size() - 1)]};
      const std::vector<double> finer = even_points(*problem_.model, range, kMaximum.beam_points);
      std::vector<Break> breaks;
      const bool narrow = range.width() < kMaximum.few_breaks * 4 * square(problem_.model->resolution());
      const bool last = narrow && (risk_.find_breaks(range, breaks) || range.width() < kMaximum.least_range);
      keep_higher(best, last ? maximise(make_sites(finer, breaks)) : beam_search(finer, 1));
    }
    return best;
  }

  const Problem& problem_;
  RiskFunction& risk_;
  std::vector<Site> sites_;
  std::vector<Approximation> risks_;
};

}  // namespace

Maximum find_maximum(const Problem& problem, RiskFunction& risk) {
  return MaximumSearch(problem, risk).run();
}

}  // namespace minimaxr
