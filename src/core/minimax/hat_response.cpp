#include "core/minimax/hat_response.h"

#include "core/minimax/best_response.h"
#include "core/numerics/gauss.h"

namespace minimaxr {
namespace {

struct HatResponseSettings {
  // The added term's curvature, as a share of the posterior risk's over a standard error. Less would leave
  // Newton's method blind to a jump of the rule, and more would slow the centres.
  double firmness = 0.01;
  double least_firmness = 1e-3;  // of the mean over the nodes
  // In widths of a hat. Further from a kink its two points serve, which beside a corner they do exactly.
  double near_corner = 0.15;
  double near_cusp = 0.5;
  double least_scale = 1e-3;    // of that width over the domain's length, where the data give the truth away
  double least_secant = 1e-10;  // in standard errors: a shorter difference of slopes would be rounding
  double first_step = 0.03;     // of the precision: a longer step is always tried
  double shrink = 0.7;   // a secant step is taken only if it is this much shorter than the last but one
  int most_steps = 100;  // over twice what bisection alone needs
};
constexpr HatResponseSettings kHatResponse;

double dot_blocks(const std::vector<Block>& a, const std::vector<Block>& b) {
  double total = 0;
  for (std::size_t k = 0; k < a.size(); ++k) total += expected(a[k], b[k]);
  return total;
}

double marginal_of(const std::vector<Block>& joint) {
  double total = 0;
  for (const Block& masses : joint) total += sum([&](const std::size_t i) { return masses[i]; });
  return total;
}

// Adds a multiple of each hat's mass times its term to the `totals`, which have a block of room at the end.
void add_terms(const NodeMasses& hats, const std::vector<Block>& terms, const double factor,
               std::vector<double>& totals) {
  for (std::size_t b = 0; b < terms.size(); ++b) {
    double* const total = &totals[hats.first + b * kBlock];
    const Block& mass = hats.blocks[b].mass;
    const Block sums =
        tabulate([&](const std::size_t i) { return total[i] + factor * mass[i] * terms[b][i]; });
    std::copy(sums.begin(), sums.end(), total);
  }
}

// The ascending corners of the triangular distribution that has the mean, the variance and, as nearly as it
// can, the skewness of two points. In standard deviations, they are the roots of z^3 - 6 z - 10 skewness.
std::array<double, 3> triangle(const double low, const double mean, const double high) {
  const double sd = std::sqrt((high - mean) * (mean - low));
  const double skewness = ((high - mean) - (mean - low)) / sd;
  const double radius = std::sqrt(8.0);
  const double top = radius * std::cos(std::acos(std::clamp(5 * skewness / radius, -1.0, 1.0)) / 3);
  const double half = std::sqrt(std::max(0.0, 6 - 0.75 * square(top)));
  return {mean - sd * (top / 2 + half), mean + sd * std::min(half - top / 2, top), mean + sd * top};
}

}  // namespace

HatResponse::HatResponse(const Game& game, const SpreadPrior& prior, HatTable table,
                         const std::vector<double>& guess, const double precision)
    : loss_(game.smooth_loss()),
      truths_(game.problem.estimand->range(game.problem.space)),
      actions_(game.actions),
      inside_(inner_actions(game)),
      precision_(precision),
      floor_(std::move(table.floor)),
      weight_(prior.weight) {
  const std::vector<Kink>& kinks = loss_.traits().kinks;
  kinked_.resize(kinks.size() * prior.hats.size(), Interval::none());
  for (std::size_t h = 0; h < prior.hats.size() && !kinks.empty(); ++h) {
    const Hat& hat = prior.hats[h];
    const Function& theta = game.domain().theta;
    const std::vector<double> truths =
        game.problem.estimand->at({theta(hat.lower), theta(hat.peak), theta(hat.upper)});
    for (std::size_t k = 0; k < kinks.size(); ++k) {
      Interval& near = kinked_[k * prior.hats.size() + h];
      for (const double truth : truths) near.cover(truth + kinks[k].error_at(truth));
      const double margin =
          (kinks[k].kind == Kink::Kind::corner ? kHatResponse.near_corner : kHatResponse.near_cusp) *
          near.width();
      near = {near.lower - margin, near.upper + margin};
      if (hat.atom() && game.sharp() && inside_.surrounds(near.lower)) stops_.push_back(near.lower);
    }
  }
  sort_unique(stops_);
  weight_.resize(weight_.size() + kBlock);
  const double least_scale =
      kHatResponse.least_scale * actions_.width() / std::max(1.0, game.domain().length());
  for (NodeMasses& hats : table.nodes) {
    const std::optional<double> start = guess.empty() ? std::nullopt : std::optional(guess[nodes_.size()]);
    Node& node = nodes_.emplace_back(Node{std::move(hats)});
    node.scale = least_scale;
    prepare(node, start);
  }
  // A loss may be level wherever some node's truths lie.
  double total = 0;
  double pull = 0;
  for (const Node& node : nodes_) {
    total += node.marginal;
    pull += node.firmness * node.marginal;
  }
  for (Node& node : nodes_) {
    node.firmness = std::max({node.firmness, kHatResponse.least_firmness * pull / total, std::sqrt(kTiny)});
    node.pull = node.firmness * node.marginal;
    node.curvature = node.pull / kHatResponse.firmness;
  }
}

void HatResponse::weigh(const NodeMasses& hats) {
  joint_.clear();
  for (const NodeMasses::Hats& block : hats.blocks) {
    const double* const weight = &weight_[hats.first + joint_.size() * kBlock];
    joint_.push_back(tabulate([&](const std::size_t i) { return weight[i] * block.mass[i]; }));
  }
}

void HatResponse::prepare(Node& node, const std::optional<double> guess) {
  const NodeMasses& hats = node.hats;
  weigh(hats);
  node.marginal = marginal_of(joint_);
  double moment = 0;
  for (std::size_t b = 0; b < joint_.size(); ++b) moment += dot(joint_[b], hats.blocks[b].mean);
  node.centre = node.estimate =
      actions_.clamp(guess.value_or(node.marginal > 0 ? moment / node.marginal : actions_.middle()));
  if (!(node.marginal > 0)) return;
  double squares = 0;
  for (std::size_t b = 0; b < joint_.size(); ++b) {
    const NodeMasses::Hats& block = hats.blocks[b];
    joint_[b] = block.mass;
    squares +=
        dot(block.mass, each(block.low, [&](const double truth) { return square(truth - node.estimate); }));
  }
  const double total = marginal_of(joint_);
  node.scale = std::max(node.scale, std::sqrt(squares / total));
  // Past the ends of the actions, the slope would show a kink at an atom there.
  const Interval around = actions_.meet({node.estimate - node.scale, node.estimate + node.scale});
  double bend = 0;
  for (const GaussNode& side : kGauss2) {
    average(Term::slope, hats, point_in(around, side.share), node.slopes);
    bend += std::abs(dot_blocks(joint_, node.slopes)) / (total * node.scale);
  }
  node.firmness = kHatResponse.firmness * bend;

  node.slopes.clear();
}

Block HatResponse::terms(const Term term, const Block& truth, const double estimate) const {
  const Block estimates = filled(estimate);
  const Block error = each(truth, [=](const double value) { return estimate - value; });
  const Errors errors{truth, estimates, error};
  return term == Term::value ? loss_.values(errors) : loss_.slopes(errors).value_or(Block{});
}

// Gauss's rule on each part of the triangle, between its corners and the kinks.
void HatResponse::add_split_rule(const NodeMasses& hats, const std::size_t i, const double estimate) {
  const NodeMasses::Hats& block = hats.blocks[i / kBlock];
  const auto [lower, peak, upper] =
      triangle(block.low[i % kBlock], block.mean[i % kBlock], block.high[i % kBlock]);
  cuts_ = {lower, peak, upper};
  for (const Kink& kink : loss_.traits().kinks) {
    const double truth = estimate - kink.error_for(estimate);
    if (lower < truth && truth < upper)
      cuts_.insert(std::upper_bound(cuts_.begin(), cuts_.end(), truth), truth);
  }
  for (std::size_t k = 1; k < cuts_.size(); ++k) {
    const Interval part{cuts_[k - 1], cuts_[k]};
    if (!(part.width() > 0)) continue;
    const double foot = part.upper <= peak ? lower : upper;
    const double factor = 2 * part.width() / ((peak - foot) * (upper - lower));
    for (const GaussNode& node : kGauss3) {
      split_truth_.push_back(point_in(part, node.share));
      split_share_.push_back(node.weight * factor * (part.lower - foot + node.share * part.width()));
      split_hat_.push_back(i);
    }
  }
}

void HatResponse::average(const Term term, const NodeMasses& hats, const double estimate,
                          std::vector<Block>& out) {
  const Loss::Traits& traits = loss_.traits();
  out.clear();
  for (const NodeMasses::Hats& block : hats.blocks) {
    if (traits.linear) {
      out.push_back(terms(term, block.mean, estimate));
      continue;
    }
    const Block low = terms(term, block.low, estimate);
    const Block high = terms(term, block.high, estimate);
    out.push_back(
        tabulate([&](const std::size_t i) { return low[i] + block.high_share[i] * (high[i] - low[i]); }));
  }
  split_truth_.clear();
  split_share_.clear();
  split_hat_.clear();
  for (std::size_t start = hats.first; start < kinked_.size(); start += floor_.size()) {
    for (std::size_t i = 0; i < hats.count; ++i) {
      if (!kinked_[start + i].surrounds(estimate)) continue;
      const NodeMasses::Hats& block = hats.blocks[i / kBlock];
      if (!(block.low[i % kBlock] < block.mean[i % kBlock] &&
            block.mean[i % kBlock] < block.high[i % kBlock]) ||
          (start != hats.first && std::find(split_hat_.begin(), split_hat_.end(), i) != split_hat_.end()))
        continue;
      out[i / kBlock][i % kBlock] = 0;
      add_split_rule(hats, i, estimate);
    }
  }
  for_each_block(split_truth_, [&](const Block& truth, const std::size_t first, const std::size_t size) {
    // A loss may be defined only for the truths that there are.
    const Block values =
        terms(term, traits.of_error ? truth : each(truth, [&](const double t) { return truths_.clamp(t); }),
              estimate);
    for (std::size_t k = 0; k < size; ++k) {
      const std::size_t i = split_hat_[first + k];
      out[i / kBlock][i % kBlock] += split_share_[first + k] * values[k];
    }
  });
}

// The secant method on the slope, safeguarded by bisection as in Dekker's.
void HatResponse::settle(Node& node) {
  const double least = std::max(precision_ * node.scale, 2 * kTie * actions_.magnitude());
  double estimate = inside_.clamp(node.estimate);
  if (node.slopes.empty()) average(Term::slope, node.hats, estimate, node.slopes);
  const auto slope_now = [&] {
    return dot_blocks(joint_, node.slopes) + node.pull * (estimate - node.centre);
  };
  double slope = slope_now();
  Interval bracket;
  std::array<double, 2> last_steps{kInf, kInf};
  bool across = false;  // the last step was across a stop
  for (int k = 0; k < kHatResponse.most_steps; ++k) {
    (slope > 0 ? bracket.upper : bracket.lower) = estimate;
    node.free =
        estimate != (slope > 0 ? inside_.lower : inside_.upper) && !(across && bracket.width() < least);
    double next = estimate - slope / node.curvature;
    // The curvature that is left from the last prior may be far too high.
    const double enough = k == 0 ? kHatResponse.first_step * least : least;
    if (!node.free || !(std::abs(next - estimate) > enough) || bracket.width() < least) break;
    if (bracket.bounded() &&
        !(bracket.surrounds(next) && std::abs(next - estimate) < kHatResponse.shrink * last_steps[0]))
      next = bracket.middle();
    next = inside_.clamp(next);
    across = false;
    for (const double stop : stops_) {
      if (!Interval::between(estimate, next).contains(stop)) continue;
      across = std::abs(stop - estimate) < least / 2;
      next = inside_.clamp(stop + std::copysign(least / 4, across ? -slope : slope));
    }
    const double step = next - estimate;
    last_steps = {last_steps[1], std::abs(step)};
    estimate = next;
    average(Term::slope, node.hats, estimate, node.slopes);
    const double change = slope_now() - slope;
    slope += change;
    if (!across && (std::abs(step) > kHatResponse.least_secant * node.scale || k > 1))
      node.curvature = std::max(node.pull, change / step);
  }
  node.estimate = inside_.surrounds(estimate) ? estimate
                  : estimate == inside_.lower ? actions_.lower
                                              : actions_.upper;
}

std::vector<double> HatResponse::respond(const std::vector<double>& weight) {
  std::copy(weight.begin(), weight.end(), weight_.begin());
  std::vector<double> risks = floor_;
  risks.resize(weight_.size());
  std::vector<Block> losses;
  for (Node& node : nodes_) {
    if (!(node.marginal > 0)) continue;
    weigh(node.hats);
    const double marginal = marginal_of(joint_);
    node.curvature = node.pull + (node.curvature - node.pull) * marginal / node.marginal;
    node.marginal = marginal;
    settle(node);
    average(Term::value, node.hats, node.estimate, losses);
    add_terms(node.hats, losses, 1, risks);
  }
  risks.resize(floor_.size());
  return risks;
}

void HatResponse::recentre(std::vector<double>& risks) {
  risks.resize(weight_.size());
  for (Node& node : nodes_) {
    if (!(node.marginal > 0)) continue;
    const double slope = node.pull * (node.centre - node.estimate);
    const double pull = node.firmness * node.marginal;
    node.curvature += pull - node.pull;
    node.pull = pull;
    node.centre = node.estimate;
    const double shift =
        node.free ? actions_.clamp(node.estimate - slope / node.curvature) - node.estimate : 0;
    add_terms(node.hats, node.slopes, shift, risks);
  }
  risks.resize(floor_.size());
}

std::vector<BandedVector> HatResponse::scaled_gradients() const {
  std::vector<BandedVector> rows(floor_.size());
  std::size_t column = 0;
  for (const Node& node : nodes_) {
    if (!node.free) continue;
    const double scale = gradient_scale(node.curvature);
    for (std::size_t i = 0; i < node.hats.count; ++i) {
      BandedVector& row = rows[node.hats.first + i];
      if (row.values.empty()) row.first = column;
      if (row.end() < column) row.values.resize(column - row.first);
      row.values.push_back(node.hats.mass(i) * node.slopes[i / kBlock][i % kBlock] * scale);
    }
    ++column;
  }
  return rows;
}

}  // namespace minimaxr
