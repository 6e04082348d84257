#include "core/families/models/own_mle.h"

#include "core/measure/sampled_factor.h"
#include "core/numerics/minimise.h"
#include "core/problem/likeliest.h"

namespace minimaxr {
namespace {

struct OwnMleSettings {
  std::size_t examined = 6;    // observations whose likelihoods are scanned for a second peak
  double faint_peak = 30;      // a peak this far below another, in the logarithm, may be lost digits
  double least_dip = 1e-6;     // a shallower valley between two peaks is the error of the scan
  double short_of_end = 1e-7;  // a search by values can stop this share of its range short of an end
  // The branch and bound.
  std::size_t first_data = 5;    // so many order statistics are among the first nodes
  double resolved = 0.35;        // standard errors: so narrow a stretch is taken to hold one peak at most
  double resolved_rise = 1;      // a term that could rise by more between two nodes has not shown its peak,
  double hidden_rise = 30;       // and is allowed this much more
  double growth = 4;             // of the steps beyond the outermost nodes
  double rounding = 1e-9;        // of the terms, and the share of theta below which a width gives no slope
  std::size_t most_nodes = 400;  // a search that needs more gives way to the scan
  std::size_t most_terms = 200000;  // and so does a larger sample, as every term is kept at every node
  // The fit around a peak.
  double least_fall = 1e-3;  // it reaches to nodes this far below, so that rounding leaves it a shape
  double smooth = 1e-12;     // it is used if its relative error is below this
  double closer = 1.0 / 8;   // a second one reaches this share of the first to each side
  double tie_errors = 16;    // heights within this many of its errors are equal
};
constexpr OwnMleSettings kOwnMle;

// Where a piece is highest: at a root of its slope, with what the piece's error can move that, or at an end.
Approximation top_of(const Piece& piece) {
  const Interval& span = piece.span;
  const auto at = [](const Piece& f, const double theta) { return f.minus(Point{theta, 0}, 0); };
  const Piece slope = piece.derivative();
  const Piece bend = slope.derivative();
  const double error = std::max(piece.error, kEpsilon * std::abs(piece.coefficients[0]) / 2);
  const double end = at(piece, span.upper) > at(piece, span.lower) ? span.upper : span.lower;
  Approximation top{end, 0};
  double height = at(piece, end) - kOwnMle.tie_errors * error;
  std::vector<Point> roots;
  slope.solve(0, 0, {span.lower, 0}, {span.upper, 0}, roots);
  for (const Point& root : roots) {
    const double theta = root.value();
    if (!(at(bend, theta) < 0 && at(piece, theta) > height)) continue;
    height = at(piece, theta);
    // Differentiation magnifies an error by about the degree over the half width, and by its square at an
    // end.
    const double doubt = std::min(span.width(), 2 * kBlock * error / span.width() / -at(bend, theta));
    top = {std::abs(theta - end) < kBlock * doubt && at(piece, end) > height - kOwnMle.tie_errors * error
               ? end
               : theta,
           doubt};
  }
  return top;
}

// Branch and bound over theta, for a log likelihood whose terms each rise to one peak and then fall. Their
// sum may have many peaks. But between two nodes, a term is no higher than at the one nearer its own peak.
class TermwiseSearch {
 public:
  TermwiseSearch(const SampleLikelihood& likelihood, std::vector<double> sample, const Interval& range,
                 const std::vector<double>& barren_ends)
      : likelihood_(likelihood), range_(range) {
    std::sort(sample.begin(), sample.end());
    for (const double x : sample) {
      if (x_.empty() || x != x_.back()) {
        x_.push_back(x);
        counts_.push_back(0);
      }
      ++counts_.back();
    }
    breaks_ = likelihood.breaks(x_);
    sort_unique(breaks_);
    for (const double end : {range.lower, range.upper}) {
      if (std::isfinite(end) && std::find(barren_ends.begin(), barren_ends.end(), end) == barren_ends.end())
        wanted_.push_back(end);
    }
    // Theta is often of the size of the data.
    for (std::size_t k = 0; k < kOwnMle.first_data; ++k)
      want(x_[k * (x_.size() - 1) / (kOwnMle.first_data - 1)]);
    for (const double step : {-1.0, 1.0}) want(x_[x_.size() / 2] + step);
    if (wanted_.size() < 3 || range.bounded()) {
      const Interval near = range.bounded() ? range : range.meet({range.clamp(0) - 4, range.clamp(0) + 4});
      for (const double share : {0.25, 0.5, 0.75}) want(near.lower + share * near.width());
    }
  }

  // Nothing if the terms are not of that shape, or the maximum is not found.
  std::optional<Approximation> run() {
    while (!wanted_.empty()) {
      add_wanted();
      if (nodes_.size() < 2 || nodes_.size() > kOwnMle.most_nodes || !find_ceilings()) return std::nullopt;
      for (std::size_t j = 0; j <= nodes_.size(); ++j) {
        if (competes(j)) branch(j);
      }
    }
    return std::isfinite(best_) ? std::optional(polish()) : std::nullopt;
  }

 private:
  struct Node {
    double theta;
    double total;
    std::size_t first;  // of its terms
  };
  // Stretch j ends at node j. The first and the last lie outside the nodes.
  struct Stretch {
    double ceiling = 0;
    double change = 0;  // the sum of the terms' squared changes: its squared width in standard errors
  };

  void want(const double theta) {
    if (range_.surrounds(theta)) wanted_.push_back(theta);
  }

  double term(const std::size_t node, const std::size_t i) const { return terms_[nodes_[node].first + i]; }

  double total_of(const double* const terms) const {
    double total = 0;
    for (std::size_t i = 0; i < x_.size(); ++i) total += counts_[i] * terms[i];
    return total;
  }

  // Theta by theta.
  std::vector<double> terms_at(const std::vector<double>& thetas) const {
    std::vector<double> x;
    std::vector<double> theta;
    x.reserve(thetas.size() * x_.size());
    theta.reserve(x.capacity());
    for (const double at : thetas) {
      append(x, x_);
      theta.resize(x.size(), at);
    }
    return likelihood_.log_density(x, theta);
  }

  void add_wanted() {
    sort_unique(wanted_);
    std::size_t first = terms_.size();
    append(terms_, terms_at(wanted_));
    for (const double at : wanted_) {
      nodes_.push_back({at, total_of(&terms_[first]), first});
      best_ = std::max(best_, nodes_.back().total);
      first += x_.size();
    }
    std::sort(nodes_.begin(), nodes_.end(), [](const Node& a, const Node& b) { return a.theta < b.theta; });
    wanted_.clear();
  }

  // How far term i may rise from its highest node on the way to the next, if it goes on as it came.
  double rise(const std::size_t i, const std::size_t top, const std::size_t next) const {
    const std::size_t behind = 2 * top - next;
    const double from = nodes_[top].theta;
    const double run = behind < nodes_.size() ? std::abs(nodes_[behind].theta - from) : 0;
    const double width = std::abs(nodes_[next].theta - from);
    if (width <= kOwnMle.rounding * std::abs(from)) return 0;
    const bool sloped = run > kOwnMle.rounding * std::abs(from) && term(behind, i) > -kInf;
    return sloped ? (term(top, i) - term(behind, i)) * width / run : term(top, i) - term(next, i);
  }

  // Returns false if a term has a second peak.
  bool find_ceilings() {
    const std::size_t count = nodes_.size();
    stretches_.assign(count + 1, {});
    for (std::size_t i = 0; i < x_.size(); ++i) {
      std::size_t top = 0;
      for (std::size_t j = 1; j < count; ++j) top = term(j, i) > term(top, i) ? j : top;
      const double highest = term(top, i);
      if (!std::isfinite(highest)) return false;
      for (std::size_t j = 1; j < count; ++j) {
        const std::size_t inner = j <= top ? j : j - 1;
        const std::size_t outer = j <= top ? j - 1 : j;
        const double high = term(inner, i);
        if (term(outer, i) > high + kOwnMle.rounding * (1 + std::abs(high))) return false;
        const double above = high == highest ? rise(i, inner, outer) : 0;
        stretches_[j].ceiling +=
            counts_[i] * (high + above + (above > kOwnMle.resolved_rise ? kOwnMle.hidden_rise : 0));
        stretches_[j].change += counts_[i] * square(high - term(outer, i));
        if (above > kOwnMle.resolved_rise) stretches_[j].change = kInf;
      }
      for (const auto& [j, node] : {std::pair{std::size_t{0}, std::size_t{0}}, std::pair{count, count - 1}})
        stretches_[j].ceiling +=
            counts_[i] * (term(node, i) + (term(node, i) == highest ? kOwnMle.hidden_rise : 0));
    }
    return true;
  }

  bool competes(const std::size_t j) const {
    return stretches_[j].ceiling >= best_ - kOwnMle.rounding && stretches_[j].ceiling > -kInf;
  }

  void step_out(const double from, const double behind, const double end) {
    const double next =
        std::isinf(end) ? from + kOwnMle.growth * (from - behind) : end + (from - end) / kOwnMle.growth;
    if (next != from) want(next);
  }

  void branch(const std::size_t j) {
    const double first = nodes_.front().theta;
    const double last = nodes_.back().theta;
    if (j == 0) return step_out(first, std::max(nodes_[1].theta, first + (last - first) / 8), range_.lower);
    if (j == nodes_.size())
      return step_out(last, std::min(nodes_[j - 2].theta, last - (last - first) / 8), range_.upper);
    const Interval span{nodes_[j - 1].theta, nodes_[j].theta};
    const double gap = 2 * kEpsilon * span.magnitude();
    if (span.width() <= 4 * gap) return;
    const auto from = std::upper_bound(breaks_.begin(), breaks_.end(), span.lower);
    const auto to = std::lower_bound(from, breaks_.end(), span.upper);
    if (from != to) return want(*(from + (to - from) / 2));
    // The likelihood may end at a break, which is known only to rounding.
    if ((nodes_[j - 1].total > -kInf) != (nodes_[j].total > -kInf)) {
      if (from != breaks_.begin() && *(from - 1) == span.lower) return want(span.lower + gap);
      if (to != breaks_.end() && *to == span.upper) return want(span.upper - gap);
    }
    if (!(stretches_[j].change <= square(kOwnMle.resolved))) want(span.middle());
  }

  Approximation polish() const {
    std::size_t first = 0;
    std::size_t last = nodes_.size() - 1;
    while (!competes(first + 1) && first + 1 < last) ++first;
    while (!competes(last) && last > first + 1) --last;
    std::optional<Approximation> found = breaks_.empty() ? highest_smooth_peak(first, last) : std::nullopt;
    if (!found) found = highest_by_values(first, last);
    if (best_ < kLogNearUnderflow) likelihood_.whole(x_)->accuracy(found->value);
    return *found;
  }

  // Totals that differ by no more than a few roundings of this are equal.
  double size() const { return std::abs(best_) + static_cast<double>(x_.size()); }

  Approximation highest_by_values(const std::size_t first, const std::size_t last) const {
    std::vector<double> candidates;
    for (std::size_t j = first; j <= last; ++j) candidates.push_back(nodes_[j].theta);
    const Function depth = [&](const double theta) {
      const auto known = std::lower_bound(candidates.begin(), candidates.end(), theta);
      const bool node = known != candidates.end() && *known == theta;
      return best_ + size() -
             (node ? nodes_[first + (known - candidates.begin())].total : total_of(terms_at({theta}).data()));
    };
    const Minimum found = minimise({depth, nullptr}, candidates, {candidates.front(), candidates.back()});
    return {found.range.lower, found.error};
  }

  // Fits the total around each node that is no lower than its neighbours. Nothing if a fit fails.
  std::optional<Approximation> highest_smooth_peak(const std::size_t first, const std::size_t last) const {
    std::optional<Approximation> found;
    double height = -kInf;
    for (std::size_t j = first; j <= last; ++j) {
      const double total = nodes_[j].total;
      if ((j > first && nodes_[j - 1].total >= total) || (j < last && nodes_[j + 1].total > total)) continue;
      std::size_t left = j;
      std::size_t right = j;
      while (left > 0 && nodes_[left].total > total - kOwnMle.least_fall) --left;
      while (right + 1 < nodes_.size() && nodes_[right].total > total - kOwnMle.least_fall) ++right;
      // A likelihood that is level to rounding has no shape to fit.
      if (total - std::min(nodes_[left].total, nodes_[right].total) < kOwnMle.rounding * size())
        return std::nullopt;
      const Interval wide{nodes_[left].theta, nodes_[right].theta};
      Piece piece = fit(wide);
      Approximation peak = top_of(piece);
      // The rule for one observation is interpolated, and needs the last digits.
      if (piece.error > (x_.size() == 1 ? kTie : kOwnMle.smooth) * size()) {
        const double reach = kOwnMle.closer * wide.width();
        piece = fit(wide.meet({peak.value - reach, peak.value + reach}));
        peak = top_of(piece);
      }
      const bool cut_off = wide.surrounds(peak.value) && !piece.span.surrounds(peak.value);
      if (!(piece.error < kOwnMle.smooth * size()) || cut_off) return std::nullopt;
      const double value = piece.minus(Point{peak.value, 0}, 0);
      if (!(value > height + kOwnMle.smooth * size())) continue;
      height = value;
      found = peak;
    }
    return found;
  }

  Piece fit(const Interval& span) const {
    const Block at = fitting_nodes(span);
    const std::vector<double> terms = terms_at({at.begin(), at.end()});
    return Piece::fit(span, at,
                      tabulate([&](const std::size_t k) { return total_of(&terms[k * x_.size()]); }));
  }

  const SampleLikelihood& likelihood_;
  Interval range_;
  std::vector<double> x_;  // the distinct observations
  std::vector<double> counts_;
  std::vector<double> breaks_;
  std::vector<double> wanted_;  // the next nodes
  std::vector<Node> nodes_;     // ascending
  std::vector<double> terms_;
  std::vector<Stretch> stretches_;
  double best_ = -kInf;
};

bool has_second_peak(const Factor& likelihood) {
  std::vector<Evaluated> peaks;
  for (const Peak& peak : likelihood.peaks())
    peaks.push_back({peak.location, likelihood.log_value(peak.location)});
  std::sort(peaks.begin(), peaks.end(), [](const Evaluated& a, const Evaluated& b) { return a.y > b.y; });
  for (std::size_t k = 1; k < peaks.size() && peaks[k].y > peaks[0].y - kOwnMle.faint_peak; ++k) {
    for (int halvings = 1; halvings < static_cast<int>(kBlock); ++halvings) {
      const double between = peaks[k].x + std::ldexp(peaks[0].x - peaks[k].x, -halvings);
      if (likelihood.log_value(between) < peaks[k].y - kOwnMle.least_dip) return true;
    }
  }
  return false;
}

}  // namespace

// Scans the likelihoods of the least, the middle and the greatest observation.
void OwnMle::examine(std::vector<double> observations) {
  sort_unique(observations);
  std::vector<double> trial{observations.front(), observations[observations.size() / 2], observations.back()};
  sort_unique(trial);
  for (const double x : trial) unimodal_ = unimodal_ && !has_second_peak(*likelihood_.whole({x}));
  examined_ += trial.size();
  barren_ends_.clear();
  for (const double end : {likelihood_.space.lower, likelihood_.space.upper}) {
    if (std::isinf(end)) continue;
    const std::vector<double> logs = likelihood_.log_density(trial, std::vector(trial.size(), end));
    if (*std::max_element(logs.begin(), logs.end()) == -kInf) barren_ends_.push_back(end);
  }
}

Approximation OwnMle::likeliest(const std::vector<double>& sample, const Space& space) const {
  if (unimodal_ && space.points.empty() && sample.size() <= kOwnMle.most_terms) {
    if (const auto found = TermwiseSearch(likelihood_, sample, space.range, barren_ends_).run())
      return *found;
  }
  problem_.progress(kNaN);
  return {likeliest_theta(*likelihood_.whole(sample), space), 0};
}

// Only the way out from where theta was held back is searched: elsewhere, the code may repeat the same
// models.
Interval OwnMle::way_out(const double theta) const {
  const auto& [range, points] = problem_.space;
  const double size = range.bounded() ? range.width() : 1 + std::abs(theta);
  const double slack = points.empty() ? kOwnMle.short_of_end * size : 0;
  Interval way = likelihood_.space;
  const auto above = std::upper_bound(points.begin(), points.end(), theta);
  if (theta > range.lower + slack) way.lower = points.empty() ? theta : above[-2];
  if (theta < range.upper - slack) way.upper = points.empty() ? theta : *above;
  return way;
}

Values OwnMle::operator()(const std::vector<double>& observations, const std::size_t size) {
  std::vector<double> theta(observations.size() / size);
  if (examined_ < kOwnMle.examined && !theta.empty() && problem_.space.points.empty()) examine(observations);
  std::vector<double> errors;
  for (std::size_t k = 0; k < theta.size(); ++k) {
    if (k % kBlock == kBlock - 1) problem_.progress(kNaN);
    const std::vector<double> sample(&observations[k * size], &observations[k * size] + size);
    Approximation found = likeliest(sample, problem_.space);
    if (released_ && std::isfinite(found.value) && way_out(found.value).width() > 0)
      found = likeliest(sample, {way_out(found.value), {}});
    theta[k] = found.value;
    errors.push_back(found.error);
  }
  Values estimates = problem_.estimand->values(theta);
  // The median error, as the peak can be almost level at a single statistic.
  std::sort(errors.begin(), errors.end());
  if (problem_.estimand->identity() && !errors.empty())
    estimates.noise = std::abs(slope_) * errors[errors.size() / 2];
  for (double& value : estimates.values) value = intercept_ + slope_ * value;
  return estimates;
}

Rule searched_mle_rule(const Problem& problem, OwnMle mle) {
  const auto f = [mle = std::make_shared<OwnMle>(std::move(mle))](const std::vector<double>& x) {
    return (*mle)(x, 1);
  };
  return sampled_rule(problem, f, Rule::Source::user, {});
}

}  // namespace minimaxr
