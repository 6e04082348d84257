#include "core/minimax/stretches.h"

#include "core/minimax/discretise.h"
#include "core/minimax/finite_game.h"
#include "core/minimax/mesh.h"

namespace minimaxr {
namespace {

struct StretchSettings {
  int rounds = 60;
  double gap_share = 0.5;     // of the tolerance. The rest is left for the general search for the maximum.
  double game_share = 0.25;   // of the tolerance, for each finite game. The rest is for the cuts.
  double tied_share = 1e-12;  // posterior costs this close tie: a log density rounds by so much in its tails
  double first_spacing = 1;   // of the first states on an interval, in standard errors
  // They may grow to this multiple and so many more, which is over twice what a monotone problem takes.
  std::size_t states_per_first = 10;
  std::size_t more_states = 200;
  double scans_per_step = 16;  // each step leaves a ripple in the risk
};
constexpr StretchSettings kStretches;

// The Bayes actions of one prior.
class BayesActions {
 public:
  BayesActions(const Problem& problem, const ContinuousModel& model, const PriorBounds& prior)
      : model_(model), weights_(prior.weight) {
    const std::vector<double>& actions = problem.loss->finite_actions();
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      const double theta = prior.theta[i];
      rows_.push_back({theta, {}, problem.loss->values_at(problem.estimand->at(theta), actions)});
      weights_[i] *= problem.weight_at(theta);
    }
  }

  // Adds the places where the action changes, as far as the ascending `probes` show.
  void find_changes(const std::vector<double>& probes, std::vector<double>& changes) {
    const Costs seen = costs_at(probes);
    std::size_t action = best(seen.front(), 0);
    for (std::size_t j = 1; j < probes.size(); ++j) {
      double from = probes[j - 1];
      for (std::size_t turn = 0; turn < seen[j].size() && best(seen[j], action) != action; ++turn) {
        const auto changed = [&](const double x) { return best(costs_at({x}).front(), action) != action; };
        from = find_boundary(changed, probes[j], from);
        changes.push_back(from);
        action = best(costs_at({from}).front(), action);
      }
    }
  }

 private:
  using Costs = std::vector<std::vector<double>>;  // for each observation, of each action

  Costs costs_at(const std::vector<double>& x) {
    for (GameRow& row : rows_) {
      row.mass = model_.log_densities(x, row.label);
      // A pole has no probability.
      for (double& mass : row.mass) mass = std::exp(mass) < kInf ? std::exp(mass) : 0;
    }
    Costs costs(x.size());
    for (std::size_t j = 0; j < x.size(); ++j) costs[j] = posterior_costs(rows_, weights_, j);
    return costs;
  }

  // A tie keeps the `present` action.
  static std::size_t best(const std::vector<double>& cost, const std::size_t present) {
    const auto least = std::min_element(cost.begin(), cost.end());
    return cost[present] > *least + kStretches.tied_share * std::abs(*least)
               ? static_cast<std::size_t>(least - cost.begin())
               : present;
  }

  const ContinuousModel& model_;
  std::vector<double> weights_;  // the prior's, times the loss's
  std::vector<GameRow> rows_;    // of the atoms, with densities for masses
};

// The least Bayes risk of any rule that is constant on each outcome.
double bayes_risk_on(const Problem& problem, const CountExperiment& experiment, const PriorBounds& prior) {
  std::vector<GameRow> rows;
  rows.reserve(prior.theta.size());
  for (const double theta : prior.theta) rows.push_back(game_row(problem, experiment, theta));
  double total = 0;
  for (std::size_t j = 0; j < experiment.outcomes(); ++j) {
    const std::vector<double> costs = posterior_costs(rows, prior.weight, j);
    total += *std::min_element(costs.begin(), costs.end());
  }
  return total;
}

// The data that have this chance below them at theta, where the data end.
double ending_quantile(const ContinuousModel& model, const double chance, const double theta) {
  if (chance <= 0 || chance >= 1) return chance <= 0 ? 0 : theta;
  return find_root([&](const double x) { return model.tail(x, theta) - chance; }, {0, -chance},
                   {theta, 1 - chance});
}

// Where the data would have been at `from` or beyond, the rule now takes this action.
void add_step(std::vector<Segment>& steps, const double from, const double action) {
  while (!steps.empty() && std::max(steps.back().from, 0.0) >= from) steps.pop_back();
  if (steps.empty() || steps.back().value != action)
    steps.push_back(Segment::level(steps.empty() ? -kInf : from, action));
}

// Between two states, where the data lie says nothing of which is true, and so can stand in for the draw that
// picks a branch.
std::vector<Segment> without_draw(const ContinuousModel& model, const std::vector<double>& states,
                                  const std::vector<Branch>& branches) {
  std::vector<Segment> steps;
  double lower = 0;
  for (const double upper : states) {
    const double start = model.tail(lower, upper);
    double drawn = 0;
    for (const Branch& branch : branches) {
      const auto after = std::partition_point(branch.steps.begin(), branch.steps.end(),
                                              [&](const Segment& step) { return step.from < upper; });
      if (const double action = (after - 1)->value; steps.empty() || action != steps.back().value)
        add_step(steps, drawn > 0 ? ending_quantile(model, start + drawn * (1 - start), upper) : lower,
                 action);
      drawn += branch.chance;
    }
    lower = upper;
  }
  return steps;
}

// The mean at theta of a number for each step.
template <class F>
double step_mean(const ContinuousModel& model, const std::vector<Segment>& steps, const double theta,
                 const F& value) {
  double mean = 0;
  double below = 0;
  for (std::size_t k = 0; k < steps.size() && below < 1; ++k) {
    const double next =
        k + 1 < steps.size() && steps[k + 1].from < theta ? model.tail(steps[k + 1].from, theta) : 1;
    if (next > below) mean += (next - below) * value(k);
    below = next;
  }
  return mean;
}

// A vertex of the program scatters tied actions over the stretches, and is then bad between the states. This
// is the monotone rule that passes from each action to the next with the same chance, at the theta where the
// next becomes the better. If there is just one such theta for each, it is as good everywhere (Karlin and
// Rubin 1956).
std::vector<Segment> rearranged(const Problem& problem, const ContinuousModel& model,
                                const std::vector<double>& states, const std::vector<Segment>& steps) {
  std::vector<double> actions = problem.loss->finite_actions();
  const std::vector<double> truths = problem.estimand->at(states);
  const double direction = truths.back() < truths.front() ? -1 : 1;
  if (direction < 0) std::reverse(actions.begin(), actions.end());
  std::vector<Segment> monotone{Segment::level(-kInf, actions.front())};
  for (std::size_t k = 1; k < actions.size(); ++k) {
    const auto gains = [&](const double theta) {
      const std::vector<double> loss =
          problem.loss->values_at(problem.estimand->at(theta), {actions[k - 1], actions[k]});
      return loss[1] < loss[0];
    };
    const auto first = std::find_if(states.begin(), states.end() - 1, gains);
    const double turn =
        first == states.begin() || !gains(*first) ? *first : find_boundary(gains, *first, *(first - 1));
    const double earlier = step_mean(model, steps, turn, [&](const std::size_t j) {
      return direction * steps[j].value < direction * actions[k] ? 1.0 : 0.0;
    });
    add_step(monotone, ending_quantile(model, earlier, turn), actions[k]);
  }
  return monotone;
}

// The theta and the risk of each local maximum of a step rule's risk, from the highest down.
std::vector<Evaluated> step_rule_peaks(const Game& game, const std::vector<Segment>& steps) {
  const Problem& problem = game.problem;
  std::vector<double> actions;
  actions.reserve(steps.size());
  for (const Segment& step : steps) actions.push_back(step.value);
  SupportDomain domain = cut_at_breaks(problem, game.domain(), steps).value_or(game.domain());
  domain.scan_spacing = std::min(
      domain.scan_spacing, domain.length() / (kStretches.scans_per_step * static_cast<double>(steps.size())));
  const Function risk = [&](const double place) {
    const double theta = domain.theta(place);
    const std::vector<double> losses = problem.loss->values_at(problem.estimand->at(theta), actions);
    const double mean = step_mean(*game.line, steps, theta, [&](const std::size_t k) { return losses[k]; });
    return problem.handicap_at(theta) + problem.weight_at(theta) * mean;
  };
  const std::vector<Evaluated> found = find_peaks(risk, domain, -kInf, PeakBits::precise);
  std::vector<Evaluated> peaks;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const bool below =
        (i > 0 && found[i].y < found[i - 1].y) || (i + 1 < found.size() && found[i].y < found[i + 1].y);
    if (domain.interval || !below) peaks.push_back({domain.theta(found[i].x), found[i].y});
  }
  std::sort(peaks.begin(), peaks.end(), [](const Evaluated& a, const Evaluated& b) { return a.y > b.y; });
  return peaks;
}

std::vector<double> first_states(const SupportDomain& domain) {
  if (domain.interval) return domain.grid(kStretches.first_spacing).corner_thetas();
  std::vector<double> states{domain.theta(domain.length())};
  double last = -kInf;
  for (const double place : domain.corners) {
    if (place - last >= kStretches.first_spacing) states.push_back(domain.theta(last = place));
  }
  return states;
}

// The mean of the atoms that are nearest to each of the `peaks`, ascending.
std::vector<double> centres_of(const PriorBounds& prior, const std::vector<double>& peaks) {
  std::map<double, Evaluated> groups;  // by peak: the mean and the weight
  for (std::size_t i = 0; i < prior.theta.size(); ++i) {
    const double theta = prior.theta[i];
    Evaluated& group =
        groups[*std::min_element(peaks.begin(), peaks.end(), [&](const double a, const double b) {
          return std::abs(a - theta) < std::abs(b - theta);
        })];
    group.y += prior.weight[i];
    group.x += prior.weight[i] / group.y * (theta - group.x);
  }
  std::vector<double> centres;
  centres.reserve(groups.size());
  for (const auto& group : groups) centres.push_back(group.second.x);
  return centres;
}

}  // namespace

Solution solve_on_ending_data(const Game& game) {
  const double tolerance = game.aim();
  const auto play = [&](const std::vector<double>& states) {
    Problem restricted = game.problem;
    restricted.space.points = states;
    return play_finite_game(restricted, *count_experiment(restricted, *restricted.loss),
                            kStretches.game_share * tolerance);
  };
  std::vector<double> states = first_states(game.domain());
  const std::size_t most = kStretches.more_states + kStretches.states_per_first * states.size();
  std::vector<double> tops;  // the peaks of the best rule
  Solution best{{{}, {}, -kInf, kInf}, {}, tolerance};
  PriorBounds& bounds = best.bounds;
  while (++bounds.iterations < kStretches.rounds) {
    sort_unique(states);
    const Solution found = play(states);
    bounds.raise_lower(found.bounds);
    const std::vector<Segment> scattered = without_draw(*game.line, states, found.branches);
    std::vector<Segment> steps = rearranged(game.problem, *game.line, states, scattered);
    std::vector<Evaluated> peaks = step_rule_peaks(game, steps);
    // The scattered rule is no better than the program's value.
    if (peaks[0].y > found.bounds.upper + tolerance * std::abs(peaks[0].y)) {
      if (std::vector<Evaluated> own = step_rule_peaks(game, scattered);
          own[0].y < peaks[0].y - tolerance * std::abs(own[0].y)) {
        steps = scattered;
        peaks = std::move(own);
      }
    }
    if (best.steps.empty() || peaks[0].y < bounds.upper) {
      bounds.upper = peaks[0].y;
      best.steps = steps;
      tops.clear();
      for (const Evaluated& peak : peaks) tops.push_back(peak.x);
    }
    const std::size_t before = states.size();
    for (const Evaluated& peak : peaks) {
      if (peak.y - found.bounds.upper > kStretches.game_share * tolerance * std::abs(peak.y))
        states.push_back(peak.x);
    }
    if (bounds.gap() <= kStretches.gap_share * tolerance || states.size() == before || states.size() > most)
      break;
  }
  bounds.upper = largest_risk(game.problem, best);
  if (!game.domain().interval) return best;
  // The states close in on each atom from both sides, and their centre of mass can stand for them.
  PriorBounds fewer = play(centres_of(bounds, tops)).bounds;
  fewer.upper = bounds.upper;
  fewer.iterations = bounds.iterations;
  if (fewer.gap() <= tolerance && fewer.theta.size() < bounds.theta.size()) bounds = fewer;
  return best;
}

Solution solve_on_stretches(const Problem& problem, const ContinuousModel& model,
                            const std::vector<double>& states, const double tolerance) {
  const std::vector<double> probes = make_mesh(model, states, 1, problem.progress).x;
  std::vector<double> cuts;
  for (const double theta : states) append(cuts, model.breaks(theta));
  sort_unique(cuts);
  Solution best{{{}, {}, -kInf, kInf}, {}, tolerance};
  for (int round = 0; round < kStretches.rounds && !(best.bounds.gap() <= kStretches.gap_share * tolerance);
       ++round) {
    const Solution found =
        play_finite_game(problem, *interval_experiment(problem, model, *problem.loss, cuts),
                         kStretches.game_share * tolerance);
    if (round == 0 || found.bounds.upper < best.bounds.upper) {
      best.bounds.upper = found.bounds.upper;
      best.branches = found.branches;
    }
    ++best.bounds.iterations;
    const std::size_t before = cuts.size();
    BayesActions(problem, model, found.bounds).find_changes(probes, cuts);
    for (const double theta : found.bounds.theta) append(cuts, model.breaks(theta));
    sort_unique(cuts);
    const double lower =
        bayes_risk_on(problem, *interval_experiment(problem, model, *problem.loss, cuts), found.bounds);
    best.bounds.raise_lower({found.bounds.theta, found.bounds.weight, lower});
    if (cuts.size() == before) break;
  }
  best.bounds.upper = largest_risk(problem, best);
  return best;
}

}  // namespace minimaxr
