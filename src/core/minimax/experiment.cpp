#include "core/minimax/experiment.h"

#include "core/models/listed.h"

namespace minimaxr {
namespace {

// On an interval the risk is never tiny, so far tails can go. Between distant points it lies in the tails.
bool keeps_tails(const Problem& problem) { return !problem.space.points.empty(); }

double origin_of(const Problem& problem, const Loss& loss) {
  const double origin = loss.traits().of_error ? problem.estimand->at(problem.space.range.middle()) : 0;
  return std::isfinite(origin) ? origin : 0;
}

// Adds the truth and the loss's weight to a state that has its masses.
void finish(const Problem& problem, const double theta, const double origin, State& state) {
  const double truth = problem.estimand->at(theta);
  if (std::isnan(truth)) throw undefined_estimand(theta);
  state.truth.assign(state.mass.size(), filled(truth - origin));
  if (!problem.weight) return;
  const double weight = problem.weight->values({theta}).values[0];
  if (!std::isfinite(weight)) {
    throw Failure("The weight is not finite at theta = " + shown(theta) + ".",
                  "The solver allows that only where an interval ends with the natural space.");
  }
  for (Block& mass : state.mass) mass = each(mass, [=](const double value) { return weight * value; });
}

class Counts final : public CountExperiment {
 public:
  Counts(const Problem& problem, const Loss& loss)
      : problem_(problem),
        loss_(loss),
        model_(dynamic_cast<const LatticeModel&>(*problem.model)),
        origin_(origin_of(problem, loss)),
        least_(keeps_tails(problem) ? 1e-300 : 1e-24),
        first_(last_count(problem.space.range.lower, -1)) {
    const double last = last_count(problem.space.range.upper, 1);
    for (std::size_t k = 0; statistic(k) <= last; ++k) ratios_.push_back(model_.ratio(statistic(k)));
    masses_.resize(ratios_.size());
  }

  std::size_t outcomes() const override { return ratios_.size(); }
  double statistic(const std::size_t outcome) const override { return first_ + static_cast<double>(outcome); }
  const Loss& loss() const override { return loss_; }
  double origin() const override { return origin_; }

  void state(const double theta, State& out) const override {
    const double tilt = model_.tilt(theta);
    const auto mode = static_cast<std::size_t>(model_.mode(theta) - first_);
    std::size_t low = mode;
    std::size_t high = mode;
    double total = masses_[mode] = 1;
    for (; high + 1 < masses_.size() && masses_[high] > least_; ++high)
      total += masses_[high + 1] = masses_[high] * (ratios_[high] * tilt);
    for (; low > 0 && masses_[low] > least_; --low)
      total += masses_[low - 1] = masses_[low] * (1 / (ratios_[low - 1] * tilt));
    out.first = low / kBlock;
    out.mass.assign(high / kBlock - out.first + 1, Block{});
    const double scale = 1 / total;
    for (std::size_t k = low; k <= high; ++k)
      out.mass[k / kBlock - out.first][k % kBlock] = scale * masses_[k];
    finish(problem_, theta, origin_, out);
  }

 private:
  double step_before(const std::size_t outcome) const override {
    return model_.mle(statistic(outcome) - 0.5);
  }

  // The furthest count from the mode, on one side, whose mass matters.
  double last_count(const double theta, const double side) const {
    double count = model_.mode(theta);
    const double least = std::log(least_);
    while (model_.statistic_range().contains(count + side) && model_.log_mass(count + side, theta) > least)
      count += side;
    return count;
  }

  const Problem& problem_;
  const Loss& loss_;
  const LatticeModel& model_;
  double origin_;
  double least_;
  double first_;
  std::vector<double> ratios_;
  mutable std::vector<double> masses_;
};

class Outcomes final : public CountExperiment {
 public:
  Outcomes(const Problem& problem, const ListedModel& model, const Loss& loss)
      : problem_(problem), loss_(loss), model_(model), origin_(origin_of(problem, loss)) {}

  std::size_t outcomes() const override { return model_.outcomes().size(); }
  double statistic(const std::size_t outcome) const override { return model_.outcomes()[outcome]; }
  const Loss& loss() const override { return loss_; }
  double origin() const override { return origin_; }

  void state(const double theta, State& out) const override {
    const double* const mass = model_.masses(theta);
    out.first = 0;
    out.mass.assign(blocks(), Block{});
    for (std::size_t k = 0; k < outcomes(); ++k) out.mass[k / kBlock][k % kBlock] = mass[k];
    finish(problem_, theta, origin_, out);
  }

 private:
  double step_before(const std::size_t outcome) const override {
    return Interval{statistic(outcome - 1), statistic(outcome)}.middle();
  }

  const Problem& problem_;
  const Loss& loss_;
  const ListedModel& model_;
  double origin_;
};

class Line final : public Experiment {
 public:
  Line(const Problem& problem, const Loss& loss, const double step)
      : problem_(problem),
        loss_(loss),
        model_(dynamic_cast<const ContinuousModel&>(*problem.model)),
        origin_(origin_of(problem, loss)),
        step_(step * model_.resolution()),
        reach_((keeps_tails(problem) ? kRungs.back() : kRungs[1]) * model_.resolution()),
        // The nodes lie evenly about the middle of the space, so a symmetric problem stays so.
        blocks_(static_cast<std::size_t>((problem.space.range.width() + 2 * reach_) / (step_ * kBlock)) + 1),
        start_{problem.space.range.middle(), -step_ * (static_cast<double>(blocks_ * kBlock) - 1) / 2} {}

  std::size_t blocks() const override { return blocks_; }
  const Loss& loss() const override { return loss_; }
  double origin() const override { return origin_; }

  void state(const double theta, State& out) const override {
    const auto block_at = [&](const double distance) {
      const double index = (distance - start_.from(theta)) / (step_ * kBlock);
      return static_cast<std::size_t>(std::clamp(index, 0.0, static_cast<double>(blocks_ - 1)));
    };
    out.first = block_at(-reach_);
    out.mass.resize(block_at(reach_) - out.first + 1);
    for (std::size_t b = 0; b < out.mass.size(); ++b) {
      const double first = start_.offset + step_ * static_cast<double>((out.first + b) * kBlock);
      const Nodes x{filled(start_.anchor),
                    tabulate([&](const std::size_t i) { return first + step_ * static_cast<int>(i); })};
      out.mass[b] = each(exponentials(model_.log_density(x, theta)),
                         [&](const double density) { return step_ * density; });
    }
    finish(problem_, theta, origin_, out);
  }

 private:
  const Problem& problem_;
  const Loss& loss_;
  const ContinuousModel& model_;
  double origin_;
  double step_;
  double reach_;
  std::size_t blocks_;
  Point start_;
};

}  // namespace

double expected(const Block& mass, const Block& value) {
  const double total = dot(mass, value);
  return !std::isnan(total) ? total
                            : sum([&](const std::size_t i) { return mass[i] > 0 ? mass[i] * value[i] : 0; });
}

double Experiment::risk(const State& state, const Table& rule) const {
  double risk = state.floor;
  for (std::size_t b = 0; b < state.mass.size(); ++b)
    risk += expected(state.mass[b], losses(state.truth[b], rule[state.first + b]));
  return risk;
}

std::vector<Segment> CountExperiment::steps(const Table& rule) const {
  std::vector<Segment> segments;
  for (std::size_t k = 0; k < outcomes(); ++k)
    segments.push_back(
        Segment::level(k == 0 ? -kInf : step_before(k), origin() + rule[k / kBlock][k % kBlock]));
  return segments;
}

std::unique_ptr<CountExperiment> count_experiment(const Problem& problem, const Loss& loss) {
  if (const auto* const listed = dynamic_cast<const ListedModel*>(problem.model.get()))
    return std::make_unique<Outcomes>(problem, *listed, loss);
  return std::make_unique<Counts>(problem, loss);
}

std::unique_ptr<Experiment> line_experiment(const Problem& problem, const Loss& loss, const double step) {
  return std::make_unique<Line>(problem, loss, step);
}

}  // namespace minimaxr
