#include "core/minimax/experiment.h"

namespace minimaxr {
namespace {

// What the two kinds of experiment share.
class ScalarExperiment : public Experiment {
 public:
  ScalarExperiment(const Problem& problem, const Loss& loss)
      : problem_(problem), loss_(loss), origin_(loss.traits().of_error ? problem.estimand->at(problem.space.range.middle()) : 0) {
    if (!std::isfinite(origin_)) origin_ = 0;
  }

  const Loss& loss() const override { return loss_; }
  double origin() const override { return origin_; }

 protected:
  // On an interval the risk is never tiny, so far tails can go. Between distant points it lies in the tails.
  bool keeps_tails() const { return !problem_.space.points.empty(); }

  void finish(const double theta, State& state) const {
    state.truth.assign(state.mass.size(), filled(problem_.estimand->at(theta) - origin_));
    if (!std::isfinite(state.truth[0][0])) {
      throw Failure("The estimand is not finite at theta = " + shown(theta) + ", so every rule has infinite maximum risk.",
                    "Restrict `space` to where it is finite.");
    }
    if (!problem_.weight) return;
    const double weight = problem_.weight->values({theta}).values[0];
    if (!std::isfinite(weight)) {
      throw Failure("The weight is not finite at theta = " + shown(theta) + ".",
                    "The solver allows that only at an end of the natural space.");
    }
    for (Block& mass : state.mass) mass = each(mass, [=](const double value) { return weight * value; });
  }

  const Problem& problem_;

 private:
  const Loss& loss_;
  double origin_;
};

class CountExperiment final : public ScalarExperiment {
 public:
  CountExperiment(const Problem& problem, const Loss& loss)
      : ScalarExperiment(problem, loss),
        model_(dynamic_cast<const LatticeModel&>(*problem.model)),
        ratios_(static_cast<std::size_t>(model_.window(problem.space.range.upper).upper) + 1),
        masses_(ratios_.size()) {
    for (std::size_t k = 0; k < ratios_.size(); ++k) ratios_[k] = model_.ratio(static_cast<double>(k));
  }

  std::size_t blocks() const override { return (ratios_.size() + kBlock - 1) / kBlock; }

  void state(const double theta, State& out) const override {
    const double least = keeps_tails() ? 1e-300 : 1e-24;
    const double tilt = model_.tilt(theta);
    const auto mode = static_cast<std::size_t>(model_.mode(theta));
    std::size_t low = mode;
    std::size_t high = mode;
    double total = masses_[mode] = 1;
    // The count next to the mode is kept however rare, as an infinite weight may rest on it.
    for (; high + 1 < masses_.size() && masses_[high] > least; ++high) total += masses_[high + 1] = masses_[high] * (ratios_[high] * tilt);
    for (; low > 0 && masses_[low] > least; --low) total += masses_[low - 1] = masses_[low] * (1 / (ratios_[low - 1] * tilt));
    out.first = low / kBlock;
    out.mass.assign(high / kBlock - out.first + 1, Block{});
    const double scale = 1 / total;
    for (std::size_t k = low; k <= high; ++k) out.mass[k / kBlock - out.first][k % kBlock] = scale * masses_[k];
    finish(theta, out);
  }

 private:
  const LatticeModel& model_;
  std::vector<double> ratios_;
  mutable std::vector<double> masses_;
};

class LineExperiment final : public ScalarExperiment {
 public:
  LineExperiment(const Problem& problem, const Loss& loss, const double step)
      : ScalarExperiment(problem, loss),
        model_(dynamic_cast<const ContinuousModel&>(*problem.model)),
        step_(step * model_.resolution()),
        reach_((keeps_tails() ? kRungs.back() : kRungs[1]) * model_.resolution()),
        // The nodes lie evenly about the middle of the space, so a symmetric problem stays so.
        blocks_(static_cast<std::size_t>((problem.space.range.width() + 2 * reach_) / (step_ * kBlock)) + 1),
        start_{problem.space.range.middle(), -step_ * (static_cast<double>(blocks_ * kBlock) - 1) / 2} {}

  std::size_t blocks() const override { return blocks_; }

  void state(const double theta, State& out) const override {
    const auto block_at = [&](const double distance) {
      const double index = (distance - start_.from(theta)) / (step_ * kBlock);
      return static_cast<std::size_t>(std::clamp(index, 0.0, static_cast<double>(blocks_ - 1)));
    };
    out.first = block_at(-reach_);
    out.mass.resize(block_at(reach_) - out.first + 1);
    for (std::size_t b = 0; b < out.mass.size(); ++b) {
      const double first = start_.offset + step_ * static_cast<double>((out.first + b) * kBlock);
      const Nodes x{filled(start_.anchor), tabulate([&](const std::size_t i) { return first + step_ * static_cast<int>(i); })};
      out.mass[b] = each(exponentials(model_.log_density(x, theta)), [&](const double density) { return step_ * density; });
    }
    finish(theta, out);
  }

 private:
  const ContinuousModel& model_;
  double step_;
  double reach_;
  std::size_t blocks_;
  Point start_;
};

}  // namespace

double expected(const Block& mass, const Block& value) {
  const double total = dot(mass, value);
  return !std::isnan(total) ? total : sum([&](const std::size_t i) { return mass[i] > 0 ? mass[i] * value[i] : 0; });
}

double Experiment::risk(const State& state, const Table& rule) const {
  double risk = state.floor;
  for (std::size_t b = 0; b < state.mass.size(); ++b) risk += expected(state.mass[b], losses(state.truth[b], rule[state.first + b]));
  return risk;
}

std::unique_ptr<Experiment> count_experiment(const Problem& problem, const Loss& loss) {
  return std::make_unique<CountExperiment>(problem, loss);
}

std::unique_ptr<Experiment> line_experiment(const Problem& problem, const Loss& loss, const double step) {
  return std::make_unique<LineExperiment>(problem, loss, step);
}

}  // namespace minimaxr
