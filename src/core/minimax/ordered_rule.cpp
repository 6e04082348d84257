#include "core/minimax/ordered_rule.h"

#include <numeric>
#include <utility>

#include "core/minimax/newton_system.h"

namespace minimaxr {
namespace {

constexpr int kMaxSteps = 80;
constexpr double kToBoundary = 0.99;
// The step of derivatives in the place.
constexpr double kDifference = 2e-4;
// Derivatives this far below the largest are lost in its rounding by the time that they matter.
constexpr double kNegligible = 1e-12;

// In standard errors.
constexpr double kWidestEndArch = 12;

using Vector = std::vector<double>;

double along(const Pull& pull, const Vector& x) {
  return std::inner_product(pull.values.begin(), pull.values.end(), &x[pull.first], 0.0);
}

// A bound that the rule must keep: that of an arch by the level, or that of an estimate by the next.
struct Constraint {
  double slack = 0;
  double multiplier = 0;
  double excess = 0;  // of the bounded value plus the slack, over the bound
  double levels = 0;  // how often the level is in the bound
  Pull gradient{};    // in the estimates
};

// The arches of a rule. Truths and estimates are shares of the way through the actions, in the direction in
// which the truth grows with theta.
class Arches {
 public:
  struct Top {
    std::size_t arch;
    Interval window;  // of places
    double place = kNaN;
    double height = 0;
    Pull gradient{};
    Pull bend{};       // the Hessian in the estimates is its outer square,
    Pull curvature{};  // plus this diagonal
  };

  Arches(const Game& game, const CountExperiment& experiment)
      : arena_(game.arena), experiment_(experiment), linear_(game.problem.loss->traits().linear) {
    const Vector ends = game.problem.estimand->at({arena_.theta(0), arena_.theta(arena_.length())});
    const bool rising = ends[0] <= ends[1];
    start_ = (rising ? game.actions.lower : game.actions.upper) - experiment.origin();
    span_ = rising ? game.actions.width() : -game.actions.width();
    under_ = experiment.losses(filled(span_), filled(0))[0];
    over_ = experiment.losses(filled(0), filled(span_))[0];
    const int cells = std::max(12, static_cast<int>(3 * arena_.length()));
    for (int i = 0; i <= cells; ++i) {
      places_.push_back(i == cells ? arena_.length() : arena_.length() * i / cells);
      experiment.state(arena_.theta(places_.back()), states_.emplace_back());
    }
    last_ = experiment.outcomes() - 1;
    if (!linear_) return;
    // Counts that are rare even at an end of the space all get that end, so one estimate serves them.
    const double rare = 1e-3 * std::min(under_, over_) / (under_ + over_);
    const std::size_t first = quantile(states_.front(), rare);
    last_ = std::max(first, quantile(states_.back(), 1 - rare));
    first_ = first;
  }

  // The posterior means under a flat prior on the places.
  Vector first_rule() const {
    Vector moment(last_ - first_ + 1);
    Vector total(moment.size(), 1e-300);
    for (const State& state : states_) {
      for_each_outcome(state, [&](const std::size_t j, const double mass) {
        moment[j] += mass * truth(state);
        total[j] += mass;
      });
    }
    // They must rise strictly, and stay inside.
    const auto count = static_cast<double>(moment.size());
    double highest = 0;
    for (std::size_t j = 0; j < moment.size(); ++j) {
      highest = std::clamp(moment[j] / total[j], highest, 1.0);
      moment[j] = 0.98 * highest + 0.02 * static_cast<double>(j + 1) / (count + 1);
    }
    return moment;
  }

  // The first and the last arch are the rule's bias, which may have several humps, so each is sought in
  // stretches.
  std::vector<Top> tops() const {
    const double length = arena_.length();
    const std::size_t last = last_ - first_ + 1;
    const int stretches = static_cast<int>(std::ceil(std::min(length, kWidestEndArch)));
    const auto stretch = [&](const int i) { return Interval{0, length}.meet({i - 1.0, i + 0.0}); };
    std::vector<Top> tops;
    if (!linear_) {
      const auto count = static_cast<std::size_t>(std::max(4 * length, 2 * static_cast<double>(last)));
      const auto edge = [&](const std::size_t i) {
        return i == count ? length : length * static_cast<double>(i) / static_cast<double>(count);
      };
      for (std::size_t i = 0; i < count; ++i)
        tops.push_back({i * (last + 1) / count, {edge(i), edge(i + 1)}});
      return tops;
    }
    for (int i = 0; i <= stretches; ++i) tops.push_back({0, stretch(i)});
    for (std::size_t k = 1; k < last; ++k) tops.push_back({k, {0, length}});
    for (int i = stretches; i >= 0; --i)
      tops.push_back({last, {length - stretch(i).upper, length - stretch(i).lower}});
    return tops;
  }

  Table table(const Vector& rule) const {
    Table table(experiment_.blocks());
    for (std::size_t j = 0; j < experiment_.outcomes(); ++j)
      table[j / kBlock][j % kBlock] = start_ + span_ * std::clamp(rule[index(j)], 0.0, 1.0);
    return table;
  }

  // Moves each top to where it is for `rule`.
  void climb(const Vector& rule, std::vector<Top>& tops) {
    if (!linear_) {
      table_ = table(rule);
      for (Top& top : tops) {
        if (std::isnan(top.place)) top.place = top.window.middle();
        settle(rule, top.window, top);
      }
      return;
    }
    std::vector<Evaluated> best;
    for (const Top& top : tops) best.push_back({top.window.middle(), -kInf});
    Vector heights(rule.size() + 1);
    for (std::size_t i = 0; i < states_.size(); ++i) {
      std::fill(heights.begin(), heights.end(), 0);
      heights[0] = height(states_[i], 0, rule);
      for_each_outcome(states_[i], [&](const std::size_t j, const double mass) {
        heights[j + 1] += (under_ + over_) * mass * (truth(states_[i]) - rule[j]);
      });
      std::partial_sum(heights.begin(), heights.end(), heights.begin());
      for (std::size_t k = 0; k < tops.size(); ++k) {
        const double value = heights[tops[k].arch];
        if (tops[k].window.contains(places_[i]) && value > best[k].y) best[k] = {places_[i], value};
      }
    }
    for (std::size_t k = 0; k < tops.size(); ++k) {
      const Interval range = tops[k].window.meet({best[k].x - places_[1], best[k].x + places_[1]});
      if (!range.contains(tops[k].place)) tops[k].place = best[k].x;
      settle(rule, range, tops[k]);
    }
  }

 private:
  // Which estimate an outcome gets.
  std::size_t index(const std::size_t outcome) const { return std::clamp(outcome, first_, last_) - first_; }
  std::size_t quantile(const State& state, const double share) const {
    double left = 0;
    for_each_outcome(state, [&](std::size_t, const double mass) { left += share * mass; });
    std::size_t found = 0;
    for_each_outcome(state, [&](const std::size_t j, const double mass) {
      if (left > 0) found = j;
      left -= mass;
    });
    return found;
  }
  template <class F>
  void for_each_outcome(const State& state, const F& visit) const {
    const std::size_t first = state.first * kBlock;
    const std::size_t count = std::min(state.mass.size() * kBlock, experiment_.outcomes() - first);
    for (std::size_t i = 0; i < count; ++i) visit(index(first + i), state.mass[i / kBlock][i % kBlock]);
  }
  double truth(const State& state) const { return (state.truth[0][0] - start_) / span_; }
  double slope(const std::size_t outcome, const std::size_t arch) const {
    return outcome < arch ? -under_ : over_;
  }
  double height(const State& state, const std::size_t arch, const Vector& rule) const {
    if (!linear_) return experiment_.risk(state, table_);
    const double target = truth(state);
    double total = 0;
    for_each_outcome(state, [&](const std::size_t j, const double mass) {
      total += mass * slope(j, arch) * (rule[j] - target);
    });
    return total;
  }
  template <class F>
  void add_each(const State& state, const double factor, Pull& out, const F& f) const {
    for (std::size_t b = 0; b < state.mass.size(); ++b) {
      const Block value = experiment_.with_errors(state.truth[b], table_[state.first + b], f);
      for (std::size_t i = 0, j = (state.first + b) * kBlock; i < kBlock && j <= last_; ++i, ++j)
        out.values[j - out.first] += state.mass[b][i] > 0 ? factor * state.mass[b][i] * value[i] : 0;
    }
  }
  // Adds a multiple of the gradient at one place.
  void add(const State& state, const std::size_t arch, const double factor, Pull& out) const {
    if (!linear_)
      return add_each(state, factor * span_, out, [&](const Errors& errors) {
        return experiment_.loss().slopes(errors).value_or(Block{});
      });
    for_each_outcome(state, [&](const std::size_t j, const double mass) {
      out.values[j - out.first] += factor * mass * slope(j, arch);
    });
  }
  void clear(const State& below, const State& above, Pull& out) const {
    const auto end = [](const State& state) { return (state.first + state.mass.size()) * kBlock; };
    out.first = index(std::min(below.first, above.first) * kBlock);
    out.values.assign(index(std::max(end(below), end(above)) - 1) + 1 - out.first, 0);
  }

  // Newton's method in the place, inside a shrinking bracket.
  void settle(const Vector& rule, Interval range, Top& top) {
    const std::size_t arch = top.arch;
    const Interval& window = top.window;
    const double h = kDifference * arena_.unit();
    double bend = 0;
    for (int iteration = 0; iteration < 30; ++iteration) {
      const double centre = std::clamp(top.place, h, arena_.length() - h);
      std::array<double, 3> y{};
      for (std::size_t i = 0; i < 3; ++i) {
        experiment_.state(arena_.theta(centre + h * (static_cast<double>(i) - 1)), stencil_[i]);
        y[i] = height(stencil_[i], arch, rule);
      }
      bend = ((y[1] - y[0]) + (y[1] - y[2])) / square(h);
      const double rise = (y[2] - y[0]) / (2 * h) - bend * (top.place - centre);
      // The risk is flat in the place at an end of the natural space, so there the bend decides.
      const bool upwards =
          (std::abs(rise) < 1e-6 * std::abs(bend) && bend < 0 ? arena_.length() / 2 - top.place : rise) > 0;
      (upwards ? range.lower : range.upper) = top.place;
      const double newton = top.place + rise / bend;
      const bool trusted = bend > 0 && range.contains(newton);
      const double end = upwards ? range.upper : range.lower;
      const double next = trusted ? newton : iteration == 0 && !window.surrounds(end) ? end : range.middle();
      const double step = std::abs(next - std::exchange(top.place, next));
      if (step < (trusted ? 3e-5 : 1e-9) * arena_.unit()) break;
    }
    const double nearer = top.place < window.middle() ? window.lower : window.upper;
    if (std::abs(top.place - nearer) < 1e-6 * arena_.unit()) top.place = nearer;
    experiment_.state(arena_.theta(top.place), stencil_[1]);
    top.height = height(stencil_[1], arch, rule);
    clear(stencil_[1], stencil_[1], top.gradient);
    add(stencil_[1], arch, 1, top.gradient);
    top.gradient.trim(kNegligible);
    top.bend = {};
    if (!linear_) {
      clear(stencil_[1], stencil_[1], top.curvature);
      add_each(stencil_[1], square(span_), top.curvature,
               [&](const Errors& errors) { return experiment_.loss().curvatures(errors); });
    }
    if (top.place == nearer || !(bend > 0)) return;
    clear(stencil_[0], stencil_[2], top.bend);
    add(stencil_[0], arch, -1 / (2 * h * std::sqrt(bend)), top.bend);
    add(stencil_[2], arch, 1 / (2 * h * std::sqrt(bend)), top.bend);
    top.bend.trim(1e-6);
  }

  const Arena& arena_;
  const CountExperiment& experiment_;
  bool linear_;
  Table table_;
  double start_;
  double span_;
  double under_;
  double over_;
  std::size_t first_ = 0;  // the outcomes that have estimates of their own
  std::size_t last_ = 0;
  Vector places_;  // close enough to tell which hump of an arch is the highest
  std::vector<State> states_;
  std::array<State, 3> stencil_;
};

class OrderedRule {
 public:
  OrderedRule(const Game& game, const CountExperiment& experiment)
      : game_(game),
        experiment_(experiment),
        arches_(game, experiment),
        rule_(arches_.first_rule()),
        tops_(arches_.tops()),
        constraints_(tops_.size() + rule_.size() + 1) {
    arches_.climb(rule_, tops_);
    level_ = 1.3 * highest();
    double total = 0;
    for (std::size_t k = 0; k < tops_.size(); ++k) {
      arch(k) = {level_ - tops_[k].height, 0, 0, 1};
      total += 1 / arch(k).slack;
    }
    for (std::size_t k = 0; k <= rule_.size(); ++k) {
      order(k).slack = (k < rule_.size() ? rule_[k] : 1) - (k > 0 ? rule_[k - 1] : 0);
      order(k).gradient = k == 0              ? Pull{0, {-1}}
                          : k == rule_.size() ? Pull{k - 1, {1}}
                                              : Pull{k - 1, {1, -1}};
    }
    for (Constraint& each : constraints_) each.multiplier = 1 / (total * each.slack);
  }

  Solution run(const double tolerance) {
    Solution best{{{}, {}, -kInf}};
    for (int step = 1, tries = 0; step <= kMaxSteps && tries < 6; ++step) {
      game_.arena.progress(std::clamp(std::log(duality_gap() / level_) / std::log(tolerance), 0.0, 1.0));
      advance();
      arches_.climb(rule_, tops_);
      if (highest() < best.play.upper) {
        best.play.upper = highest();
        best.steps = experiment_.steps(arches_.table(rule_));
      }
      if (step < kMaxSteps && duality_gap() > std::max(0.03 * tolerance, 1e-14) * level_) continue;
      ++tries;
      // The first prior leaves out the arches that only the barrier keeps.
      for (const double least : {1.0, 0.0}) {
        offer_prior(least, best.play);
        if (best.play.gap() <= tolerance / 2) return best;
      }
    }
    return best;
  }

 private:
  struct Step {
    Vector rule;
    double level;
    Vector slack;
    Vector multiplier;
  };

  Constraint& arch(const std::size_t k) { return constraints_[k]; }
  Constraint& order(const std::size_t k) { return constraints_[tops_.size() + k]; }
  double highest() const {
    double height = -kInf;
    for (const Arches::Top& top : tops_) height = std::max(height, top.height);
    return height;
  }
  double duality_gap() const {
    double gap = 0;
    for (const Constraint& each : constraints_) gap += each.slack * each.multiplier;
    return gap;
  }

  // Keeps the prior of the multipliers that exceed `least` times their relative slack, if it is the best so
  // far.
  void offer_prior(const double least, Play& best) {
    std::map<double, double> atoms;
    for (std::size_t k = 0; k < tops_.size(); ++k) {
      if (arch(k).multiplier > least * arch(k).slack / level_)
        atoms[game_.arena.theta(tops_[k].place)] += arch(k).multiplier;
    }
    if (atoms.empty()) return;
    Play play{{}, {}, 0, best.upper};
    for (const auto& [theta, weight] : atoms) {
      play.theta.push_back(theta);
      play.weight.push_back(weight);
    }
    play.lower = least_bayes_risk(game_.problem, play);
    if (play.lower > best.lower) best = play;
  }

  // The Hessian of the barrier in the estimates is a sum of outer squares. This gives each estimate's
  // entries.
  std::vector<Pull> columns() {
    std::vector<Pull> columns(rule_.size());
    std::size_t row = 0;
    const auto put = [&](const Pull& pull, const double weight) {
      const double root = std::sqrt(weight);
      for (std::size_t j = pull.first; j < pull.end(); ++j) {
        Pull& column = columns[j];
        if (column.values.empty()) column.first = row;
        column.values.resize(row - column.first);
        column.values.push_back(root * pull.values[j - pull.first]);
      }
      ++row;
    };
    const auto put_barrier = [&](const Constraint& bound) {
      put(bound.gradient, bound.multiplier / bound.slack);
    };
    for (std::size_t k = 0; k < tops_.size(); ++k) {
      put(tops_[k].bend, arch(k).multiplier);
      put_barrier(arch(k));
      if (k == 0 || tops_[k].arch != tops_[k - 1].arch) put_barrier(order(tops_[k].arch));
    }
    return columns;
  }

  // Newton's step towards the given products of slack and multiplier.
  Step towards(const Vector& products, const NewtonSystem& system) const {
    Vector side(rule_.size());
    Vector border(rule_.size());
    double level_side = -1;
    double level_bend = 0;
    for (std::size_t c = 0; c < constraints_.size(); ++c) {
      const auto& [slack, multiplier, excess, levels, gradient] = constraints_[c];
      const double force = (products[c] + multiplier * excess) / slack;
      const double coupling = levels * multiplier / slack;
      for (std::size_t j = gradient.first; j < gradient.end(); ++j) {
        side[j] -= force * gradient.values[j - gradient.first];
        border[j] += coupling * gradient.values[j - gradient.first];
      }
      level_side += levels * force;
      level_bend += coupling;
    }
    const Vector free = system.solve(side);
    const Vector tied = system.solve(border);
    const auto bordered = [&](const Vector& x) {
      return std::inner_product(x.begin(), x.end(), border.begin(), 0.0);
    };
    Step step{free, (level_side + bordered(free)) / (level_bend - bordered(tied)), {}, {}};
    for (std::size_t j = 0; j < rule_.size(); ++j) step.rule[j] += step.level * tied[j];
    for (std::size_t c = 0; c < constraints_.size(); ++c) {
      const auto& [slack, multiplier, excess, levels, gradient] = constraints_[c];
      step.slack.push_back(levels * step.level - along(gradient, step.rule) - excess);
      step.multiplier.push_back((products[c] - multiplier * step.slack.back()) / slack - multiplier);
    }
    return step;
  }

  double longest(const Step& step) const {
    double size = 1;
    for (std::size_t c = 0; c < constraints_.size(); ++c) {
      if (step.slack[c] < 0) size = std::min(size, -kToBoundary * constraints_[c].slack / step.slack[c]);
      if (step.multiplier[c] < 0)
        size = std::min(size, -kToBoundary * constraints_[c].multiplier / step.multiplier[c]);
    }
    return size;
  }

  // Mehrotra's predictor and corrector.
  void advance() {
    for (std::size_t k = 0; k < tops_.size(); ++k) {
      arch(k).gradient = tops_[k].gradient;
      // An arch that is far below the level has the slack that it shows.
      if (level_ - tops_[k].height > arch(k).slack / 2) arch(k).slack = level_ - tops_[k].height;
      arch(k).excess = tops_[k].height + arch(k).slack - level_;
    }
    Vector diagonal(rule_.size());
    for (std::size_t k = 0; k < tops_.size(); ++k) {
      const Pull& curvature = tops_[k].curvature;
      for (std::size_t j = curvature.first; j < curvature.end(); ++j)
        diagonal[j] += arch(k).multiplier * curvature.values[j - curvature.first];
    }
    const NewtonSystem system(columns(), diagonal);
    Vector products(constraints_.size());
    const Step bold = towards(products, system);
    const double reach = longest(bold);
    const double barrier =
        std::max(0.01, std::pow(1 - reach, 2)) * duality_gap() / static_cast<double>(products.size());
    for (std::size_t c = 0; c < products.size(); ++c)
      products[c] = barrier - reach * bold.slack[c] * bold.multiplier[c];
    const Step step = towards(products, system);
    const double size = longest(step);
    for (std::size_t j = 0; j < rule_.size(); ++j) rule_[j] += size * step.rule[j];
    level_ += size * step.level;
    for (std::size_t c = 0; c < constraints_.size(); ++c) {
      constraints_[c].slack += size * step.slack[c];
      constraints_[c].multiplier += size * step.multiplier[c];
    }
  }

  const Game& game_;
  const CountExperiment& experiment_;
  Arches arches_;
  Vector rule_;
  std::vector<Arches::Top> tops_;
  std::vector<Constraint> constraints_;
  double level_ = 0;
};

}  // namespace

Solution solve_ordered(const Game& game, const CountExperiment& experiment, const double tolerance) {
  return OrderedRule(game, experiment).run(tolerance);
}

}  // namespace minimaxr
