#include "core/minimax/smooth_player.h"

namespace minimaxr {
namespace {

Block slopes(const Experiment& experiment, const Block& truth, const Block& estimate) {
  return experiment.with_errors(truth, estimate, [&](const Errors& errors) {
    return experiment.loss().slopes(errors).value_or(Block{});
  });
}

}  // namespace

SmoothPlayer::SmoothPlayer(const Experiment& experiment, const Interval& actions)
    : experiment_(experiment),
      actions_{actions.lower - experiment.origin(), actions.upper - experiment.origin()},
      rule_(experiment.blocks()) {}

template <class F>
Block SmoothPlayer::total(const std::size_t block, const F& f) const {
  Block sums{};
  for (std::size_t k = 0; k < atoms_.size(); ++k) {
    const State& atom = atoms_[k];
    if (block < atom.first || block >= atom.first + atom.mass.size()) continue;
    const Block& mass = atom.mass[block - atom.first];
    const Block value = f(atom.truth[block - atom.first]);
    const double weight = weight_[k];
    sums = tabulate(
        [&](const std::size_t i) { return sums[i] + weight * mass[i] * (mass[i] > 0 ? value[i] : 0); });
  }
  return sums;
}

Block SmoothPlayer::curvature(const std::size_t block, const Block& estimate) const {
  return total(block, [&](const Block& truth) {
    return experiment_.with_errors(
        truth, estimate, [&](const Errors& errors) { return experiment_.loss().curvatures(errors); });
  });
}

// The estimates at which the posterior's mean slope is 0: Newton's method, kept inside a shrinking bracket.
Block SmoothPlayer::balance(const std::size_t block, Block estimate) const {
  Block lower = filled(actions_.lower);
  Block upper = filled(actions_.upper);
  Block last_step = filled(2 * actions_.width());
  for (int iteration = 0; iteration < 100; ++iteration) {
    const Block slope =
        total(block, [&](const Block& truth) { return slopes(experiment_, truth, estimate); });
    const Block bend = curvature(block, estimate);
    double largest = 0;
    for (std::size_t i = 0; i < kBlock; ++i) {
      if (slope[i] == 0 || last_step[i] == 0) continue;
      (slope[i] > 0 ? upper : lower)[i] = estimate[i];
      const Interval bracket{lower[i], upper[i]};
      const double newton = estimate[i] - slope[i] / bend[i];
      const bool trusted =
          bend[i] < kInf && bracket.contains(newton) && std::abs(newton - estimate[i]) < 0.7 * last_step[i];
      const double next = trusted ? newton : bracket.middle();
      const double step = std::abs(next - estimate[i]);
      // A short Newton step proves nothing beside a cusp, where the curvature is huge. A far shorter one
      // does.
      const bool settled = bracket.width() < 1e-14 * actions_.width() ||
                           (step < 1e-12 * actions_.width() && step < 1e-3 * last_step[i] && iteration > 0);
      last_step[i] = settled ? 0 : std::max(step, 1e-15 * actions_.width());
      largest = std::max(largest, last_step[i]);
      estimate[i] = next;
    }
    if (largest == 0) break;
  }
  return estimate;
}

std::vector<double> SmoothPlayer::respond(const std::vector<double>& theta,
                                          const std::vector<double>& weight) {
  weight_ = weight;
  atoms_.resize(theta.size());
  for (std::size_t k = 0; k < theta.size(); ++k) experiment_.state(theta[k], atoms_[k]);
  for (std::size_t block = 0; block < rule_.size(); ++block) {
    const Block marginal = total(block, [](const Block&) { return filled(1); });
    const Block moment = total(block, [](const Block& truth) { return truth; });
    const Block mean = tabulate([&](const std::size_t i) {
      return marginal[i] > 0 ? actions_.clamp(moment[i] / marginal[i]) : actions_.middle();
    });
    rule_[block] = experiment_.loss().traits().takes_mean ? mean : balance(block, mean);
  }
  stiffness_.clear();
  std::vector<double> risks;
  risks.reserve(atoms_.size());
  for (const State& atom : atoms_) risks.push_back(experiment_.risk(atom, rule_));
  return risks;
}

double SmoothPlayer::risk(const double theta) {
  experiment_.state(theta, scratch_);
  return experiment_.risk(scratch_, rule_);
}

double SmoothPlayer::pull(const double theta, Pull& out) {
  for (std::size_t block = stiffness_.size(); block < rule_.size(); ++block) {
    stiffness_.push_back(each(curvature(block, rule_[block]),
                              [](const double bend) { return bend > 1e-300 ? 1 / std::sqrt(bend) : 0; }));
  }
  const double value = SmoothPlayer::risk(theta);
  out.first = scratch_.first * kBlock;
  out.values.resize(scratch_.mass.size() * kBlock);
  for (std::size_t b = 0; b < scratch_.mass.size(); ++b) {
    const Block slope = slopes(experiment_, scratch_.truth[b], rule_[scratch_.first + b]);
    const Block& stiffness = stiffness_[scratch_.first + b];
    const Block pull = tabulate([&](const std::size_t i) {
      const double scale = scratch_.mass[b][i] * stiffness[i];
      return scale * (scale > 0 ? slope[i] : 0);
    });
    std::copy(pull.begin(), pull.end(), out.values.begin() + static_cast<std::ptrdiff_t>(b * kBlock));
  }
  return value;
}

}  // namespace minimaxr
