#include "core/bayes/step_rule.h"

namespace minimaxr {
namespace {

struct StepRuleSettings {
  std::size_t least_atoms = 100;  // with fewer, the general fit is quick enough
  std::size_t most_atoms =
      6000;  // the work goes as their square, whereas that fit finds only what it is asked for
  double precision = 1e-13;    // of a step's place, in standard errors
  double farthest_log = 600;   // in a scale family, no step is sought at a larger logarithm of the MLE
  double farthest = 1e15;      // and in any other, beyond this many standard errors
  double least_stride = 1e-4;  // from one step towards the next, in standard errors
  double growth = 3;
};
constexpr StepRuleSettings kStepRule;

double log_total(const double* const logs, const std::size_t count) {
  const double top = *std::max_element(logs, logs + count);
  double total = 0;
  for (std::size_t first = 0; first < count && top > -kInf; first += kBlock) {
    const Block terms = exponentials(
        tabulate([&](const std::size_t i) { return first + i < count ? logs[first + i] - top : -kInf; }));
    total += sum([&](const std::size_t i) { return terms[i]; });
  }
  return top + std::log(total);
}

// Under a linear loss the action is a posterior quantile. With a monotone likelihood ratio it passes from one
// atom to the next where the posterior odds on the atoms above reach those of the loss's two slopes.
std::vector<Segment> quantile_steps(const Problem& problem, const std::vector<Measure::Atom>& atoms,
                                    const std::vector<double>& theta, const double direction) {
  const Model& model = *problem.model;
  const std::vector<double> truths = problem.estimand->at(theta);
  const double log_odds = direction * std::log(problem.loss->value(0, 1) / problem.loss->value(0, -1));
  const double farthest =
      model.scale_family() ? kStepRule.farthest_log / model.resolution() : kStepRule.farthest;
  std::vector<double> logs(theta.size());
  std::vector<Segment> steps{Segment::level(-kInf, truths.front())};
  double place = 0;  // of the last step, in standard errors from the first atom
  double stride = 1;
  for (std::size_t k = 1; k < theta.size(); ++k) {
    problem.progress(kNaN);
    const Function excess = [&](const double z) {
      const FactorPtr likelihood = model.likelihood(model.statistic(model.stepped(theta.front(), z)));
      for_each_block(theta, [&](const Block& some, const std::size_t first, const std::size_t count) {
        const Block ratios = likelihood->log_ratio(Nodes::at(some), theta[k], Accuracy::full);
        for (std::size_t i = 0; i < count; ++i) logs[first + i] = atoms[first + i].log_mass + ratios[i];
      });
      return log_total(&logs[k], logs.size() - k) - log_total(logs.data(), k) - log_odds;
    };
    Evaluated near{place, excess(place)};
    Evaluated far = near;
    const double side = near.y < 0 ? 1 : -1;
    for (double length = stride; side * far.y < 0 && side * far.x < farthest; length *= kStepRule.growth) {
      near = far;
      far.x = std::clamp(near.x + side * length, -farthest, farthest);
      far.y = excess(far.x);
    }
    // A posterior may settle before it reaches an atom, or never come back to one.
    if (side * far.y < 0 && side > 0) break;
    if (side * far.y < 0) {
      steps.back().value = truths[k];
      continue;
    }
    const double root =
        far.y == 0 ? far.x
                   : find_root(excess, side > 0 ? near : far, side > 0 ? far : near, kStepRule.precision);
    stride = std::max(kStepRule.least_stride, 2 * std::abs(root - place));
    place = root;
    steps.push_back(
        Segment::level(std::max(steps.back().from, model.stepped(theta.front(), place)), truths[k]));
  }
  return steps;
}

}  // namespace

std::vector<Segment> bayes_steps(const Problem& problem, const Measure& prior, const Function& action) {
  const Model& model = *problem.model;
  if (!problem.shortcuts || !model.on_line() || model.black_box() || !prior.parts.empty() ||
      prior.atoms.size() < kStepRule.least_atoms || prior.atoms.size() > kStepRule.most_atoms)
    return {};
  std::vector<Measure::Atom> atoms = prior.atoms;
  std::sort(atoms.begin(), atoms.end(),
            [](const Measure::Atom& a, const Measure::Atom& b) { return a.theta < b.theta; });
  std::vector<double> theta;
  for (Measure::Atom& atom : atoms) {
    if (!model.reaches(atom.theta)) return {};
    // The loss's weight acts as a part of the prior.
    atom.log_mass += std::log(problem.weight_at(atom.theta));
    if (!std::isfinite(atom.log_mass)) return {};
    theta.push_back(atom.theta);
  }
  if (model.regular()) {
    const Loss::Traits& traits = problem.loss->traits();
    const double direction = traits.linear && !traits.actions
                                 ? problem.estimand->direction({{theta.front(), theta.back()}, theta})
                                 : 0;
    return direction == 0 ? std::vector<Segment>() : quantile_steps(problem, atoms, theta, direction);
  }
  // Data that end at theta say only which atoms are still possible.
  std::vector<Segment> steps{Segment::level(-kInf, action(model.statistic(theta.front() / 2)))};
  for (std::size_t k = 0; k < theta.size(); ++k) {
    const double next = k + 1 < theta.size() ? theta[k + 1] : 2 * theta[k];
    steps.push_back(Segment::level(theta[k], action(model.statistic(Interval{theta[k], next}.middle()))));
    steps.back().closed = false;
  }
  return steps;
}

}  // namespace minimaxr
