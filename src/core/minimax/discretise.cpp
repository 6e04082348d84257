#include "core/minimax/discretise.h"

#include "core/minimax/mesh.h"
#include "core/numerics/interrupt.h"

namespace minimaxr {
namespace {

// How much of the tails is kept.
struct TailSettings {
  double least_count;  // a count's mass, relative to the mode's
  double least_node;   // the mass at a node of a mesh
  double z;            // the distance of continuous data, in normal deviates
};
// On an interval the risk is never tiny, so far tails can go. Between distant points it lies in the tails.
constexpr TailSettings kIntervalTails{1e-24, 1e-15, kNegligibleZ};
constexpr TailSettings kPointTails{1e-300, 0, kUnderflowZ};

// Every atom holds a mass for each count near it.
constexpr double kMostGameCounts = 1e6;
// A window this wide holds more than that, and is not walked through to count them.
constexpr double kWidestWindow = 100 * kMostGameCounts;

// Adds the problem's truths and weights to the masses that a subclass supplies.
template <class Base>
class Discretised : public Base {
 public:
  Discretised(const Problem& problem, const Loss& loss) : problem_(problem), loss_(loss) {
    const double middle = loss.traits().of_error ? problem.estimand->at(problem.space.range.middle()) : 0;
    // At a kink an estimate must equal a truth, so subtracting the origin must be exact (Sterbenz's lemma).
    const Interval exact = Interval::between(middle / 2, 2 * middle);
    const auto is_exact = [&] {
      const Interval truths = problem.estimand->range(problem.space);
      return exact.contains(truths.lower) && exact.contains(truths.upper);
    };
    origin_ = std::isfinite(middle) && (loss.traits().kinks.empty() || is_exact()) ? middle : 0;
  }

  const Loss& loss() const final { return loss_; }
  double origin() const final { return origin_; }

  void state(const double theta, State& out) const final {
    set_masses(theta, out);
    allow_interrupt(out.mass.size() * kBlock);
    const double truth = problem_.estimand->at(theta);
    if (std::isnan(truth)) throw undefined_estimand(theta);
    out.truth.assign(out.mass.size(), filled(truth - origin_));
    out.floor = problem_.handicap_at(theta);
    if (!problem_.weight) return;
    const double weight = finite_weight(problem_, theta);
    for (Block& mass : out.mass) mass = each(mass, [=](const double value) { return weight * value; });
  }

 protected:
  const TailSettings& tails() const { return problem_.space.points.empty() ? kIntervalTails : kPointTails; }

 private:
  virtual void set_masses(double theta, State& out) const = 0;

  const Problem& problem_;
  const Loss& loss_;
  double origin_;
};

class Counts final : public Discretised<CountExperiment> {
 public:
  Counts(const Problem& problem, const LatticeModel& model, const Loss& loss)
      : Discretised(problem, loss), model_(model), rises_(model.mle_rises()) {
    const Interval& range = problem.space.range;
    if (!(model.window(model.theta_of_most(range)).width() < kWidestWindow)) {
      throw Failure("Near theta = " + shown(model.theta_of_most(range)) +
                        " the possible counts are too many to solve for.",
                    "Give the model a `space` that stays clear of it.");
    }
    first_ = model.last_count(model.theta_of_fewest(range), -1, tails().least_count);
    const double last = model.last_count(model.theta_of_most(range), 1, tails().least_count);
    if (last - first_ >= kMostGameCounts) {
      throw Failure(shown(last - first_ + 1) + " possible counts are too many to solve for.",
                    "Lower `n`, or narrow `space`.");
    }
    for (std::size_t k = 0; count(k) <= last; ++k) ratios_.push_back(model.ratio(count(k)));
    masses_.resize(ratios_.size());
  }

  std::size_t outcomes() const override { return ratios_.size(); }
  double statistic(const std::size_t outcome) const override { return count(in_order(outcome)); }

 private:
  double count(const std::size_t k) const { return first_ + static_cast<double>(k); }
  // Outcomes ascend in the MLE. This maps an outcome to its place among the counts, and back.
  std::size_t in_order(const std::size_t k) const { return rises_ ? k : ratios_.size() - 1 - k; }

  // By their ratios, outward from the mode.
  void set_masses(const double theta, State& out) const override {
    const double least = tails().least_count;
    const double tilt = model_.tilt(theta);
    const auto mode = static_cast<std::size_t>(model_.mode(theta) - first_);
    std::size_t low = mode;
    std::size_t high = mode;
    double total = masses_[mode] = 1;
    for (; high + 1 < masses_.size() && masses_[high] > least; ++high)
      total += masses_[high + 1] = masses_[high] * (ratios_[high] * tilt);
    for (; low > 0 && masses_[low] > least; --low)
      total += masses_[low - 1] = masses_[low] * (1 / (ratios_[low - 1] * tilt));
    out.reset(in_order(rises_ ? low : high), in_order(rises_ ? high : low));
    const double scale = 1 / total;
    for (std::size_t k = low; k <= high; ++k) out.set_mass(in_order(k), scale * masses_[k]);
  }
  double step_before(const std::size_t outcome) const override {
    return model_.mle((statistic(outcome - 1) + statistic(outcome)) / 2);
  }

  const LatticeModel& model_;
  bool rises_;
  double first_ = 0;
  std::vector<double> ratios_;
  mutable std::vector<double> masses_;
};

class Outcomes final : public Discretised<CountExperiment> {
 public:
  Outcomes(const Problem& problem, const ListedModel& model, const Loss& loss)
      : Discretised(problem, loss), model_(model) {}

  std::size_t outcomes() const override { return model_.outcomes().size(); }
  double statistic(const std::size_t outcome) const override { return model_.outcomes()[outcome]; }

 private:
  void set_masses(const double theta, State& out) const override {
    const double* const mass = model_.masses(theta);
    out.reset(0, outcomes() - 1);
    for (std::size_t k = 0; k < outcomes(); ++k) out.set_mass(k, mass[k]);
  }
  double step_before(const std::size_t outcome) const override {
    return Interval{statistic(outcome - 1), statistic(outcome)}.middle();
  }

  const ListedModel& model_;
};

class Intervals final : public Discretised<CountExperiment> {
 public:
  Intervals(const Problem& problem, const ContinuousModel& model, const Loss& loss, std::vector<double> cuts)
      : Discretised(problem, loss), model_(model), cuts_(std::move(cuts)), top_(problem.space.range.upper) {}

  std::size_t outcomes() const override { return cuts_.size() + 1; }
  double statistic(const std::size_t outcome) const override {
    return model_.statistic(outcome < cuts_.size() ? cuts_[outcome] : top_);
  }

 private:
  std::size_t outcome_at(const double x) const {
    return static_cast<std::size_t>(std::upper_bound(cuts_.begin(), cuts_.end(), x) - cuts_.begin());
  }
  // As differences of tails that point away from theta, so that a small mass keeps its digits.
  void set_masses(const double theta, State& out) const override {
    const Interval near = model_.black_box() ? Interval{} : model_.cover({theta, theta}, tails().z);
    const std::size_t central = outcome_at(theta);
    const std::size_t last = outcome_at(near.upper);
    out.reset(outcome_at(near.lower), last);
    double before = 0;
    for (std::size_t k = out.first * kBlock; k <= last; ++k) {
      const double after = k == last ? 0 : model_.tail(cuts_[k], theta);
      out.set_mass(k, k == central ? std::max(0.0, 1 - before - after) : std::abs(after - before));
      before = after;
    }
  }
  // Data that end at theta can tie with a cut, and then belong below it.
  double step_before(const std::size_t outcome) const override {
    return cuts_[outcome - 1] * (model_.regular() ? 1 : 1 + 4 * kTie);
  }

  const ContinuousModel& model_;
  std::vector<double> cuts_;
  double top_;
};

// Its nodes lie evenly in standard errors about the middle of the space, so a symmetric problem stays so.
class Trapezoid final : public Discretised<Experiment> {
 public:
  Trapezoid(const Problem& problem, const ContinuousModel& model, const Loss& loss, const Interval& thetas,
            const double step)
      : Discretised(problem, loss), model_(model), step_(step), reach_(model.reach(tails().z)) {
    const double length = model.stabilise(thetas.upper) - model.stabilise(thetas.lower);
    nodes_.resize(static_cast<std::size_t>((length + reach_.width()) / (step * kBlock)) + 1);
    const double first = reach_.middle() - step * (static_cast<double>(nodes_.size() * kBlock) - 1) / 2;
    const double middle = model.scale_family() ? model.stepped(thetas.lower, length / 2) : thetas.middle();
    start_ = model.stabilise(middle) + first;
    for (std::size_t k = 0; k < nodes_.size() * kBlock; ++k) {
      const double z = first + step * static_cast<double>(k);
      nodes_[k / kBlock].set(k % kBlock, model.scale_family() ? Point{model.stepped(middle, z), 0}
                                                              : Point{middle, z * model.resolution()});
    }
    for (const Nodes& x : nodes_)
      widths_.push_back(each(x.values(), [&](const double at) { return step * model.resolution_at(at); }));
  }

  std::size_t blocks() const override { return nodes_.size(); }

 private:
  void set_masses(const double theta, State& out) const override {
    const auto block_at = [&](const double distance) {
      const double index = (model_.stabilise(theta) + distance - start_) / (step_ * kBlock);
      return static_cast<std::size_t>(std::clamp(index, 0.0, static_cast<double>(blocks() - 1)));
    };
    out.first = block_at(reach_.lower);
    out.mass.resize(block_at(reach_.upper) - out.first + 1);
    for (std::size_t b = 0; b < out.mass.size(); ++b) {
      const Block density = exponentials(model_.log_density(nodes_[out.first + b], theta));
      const Block& width = widths_[out.first + b];
      out.mass[b] = tabulate([&](const std::size_t i) { return width[i] * density[i]; });
    }
  }

  const ContinuousModel& model_;
  double step_;
  Interval reach_;
  double start_ = 0;  // the first node, in standard errors
  std::vector<Nodes> nodes_;
  std::vector<Block> widths_;
};

class Meshed final : public Discretised<Experiment> {
 public:
  Meshed(const Problem& problem, const ContinuousModel& model, const Loss& loss, std::vector<double> thetas,
         const double heaviest)
      : Discretised(problem, loss),
        model_(model),
        thetas_(std::move(thetas)),
        mesh_(make_mesh(model, thetas_, heaviest, problem.progress)) {
    const auto visible = [&](const Block& mass) { return largest(mass) > tails().least_node; };
    for (const double theta : thetas_) {
      const std::vector<Block> mass = masses(theta, {0, blocks()});
      windows_.push_back(
          {static_cast<std::size_t>(std::find_if(mass.begin(), mass.end(), visible) - mass.begin()),
           static_cast<std::size_t>(mass.rend() - std::find_if(mass.rbegin(), mass.rend(), visible))});
    }
  }

  std::size_t blocks() const override { return mesh_.x.size() / kBlock; }

 private:
  // The blocks from `first` to just before `end`.
  struct Window {
    std::size_t first;
    std::size_t end;
  };

  void set_masses(const double theta, State& out) const override {
    const auto above = static_cast<std::size_t>(std::lower_bound(thetas_.begin(), thetas_.end() - 1, theta) -
                                                thetas_.begin());
    const Window& left = windows_[above > 0 && theta < thetas_[above] ? above - 1 : above];
    out.first = std::min(left.first, windows_[above].first);
    out.mass = masses(theta, {out.first, std::max(left.end, windows_[above].end)});
  }

  std::vector<Block> masses(const double theta, const Window& window) const {
    const std::size_t start = window.first * kBlock;
    const std::vector<double> logs =
        model_.log_densities({mesh_.x.data() + start, mesh_.x.data() + window.end * kBlock}, theta);
    std::vector<Block> mass;
    for_each_block(logs, [&](const Block& block, const std::size_t first, std::size_t) {
      const Block density = exponentials(block);
      // A node may fall on a pole.
      mass.push_back(tabulate([&](const std::size_t i) {
        return density[i] < kInf ? mesh_.width[start + first + i] * density[i] : 0;
      }));
    });
    return mass;
  }

  const ContinuousModel& model_;
  std::vector<double> thetas_;
  Mesh mesh_;
  std::vector<Window> windows_;  // where each of the thetas has its mass
};

}  // namespace

double finite_weight(const Problem& problem, const double theta) {
  const double weight = problem.weight_at(theta);
  if (std::isfinite(weight)) return weight;
  throw Failure("The weight is not finite at theta = " + shown(theta) + ".",
                "The solver allows that only where an interval ends with the natural space.");
}

std::unique_ptr<CountExperiment> count_experiment(const Problem& problem, const Loss& loss) {
  using Result = std::unique_ptr<CountExperiment>;
  const std::vector<double>& points = problem.space.points;
  return dispatch(
      *problem.model,
      [&](const LatticeModel& model) -> Result { return std::make_unique<Counts>(problem, model, loss); },
      [&](const ListedModel& model) -> Result { return std::make_unique<Outcomes>(problem, model, loss); },
      [&](const ContinuousModel& model) -> Result {
        // Data that end at theta say only which points of a finite space are still possible.
        if (model.regular() || points.empty()) return nullptr;
        return interval_experiment(problem, model, loss, {points.begin(), points.end() - 1});
      },
      [](const SampleModel&) -> Result { return nullptr; });
}

std::unique_ptr<CountExperiment> interval_experiment(const Problem& problem, const ContinuousModel& model,
                                                     const Loss& loss, std::vector<double> cuts) {
  return std::make_unique<Intervals>(problem, model, loss, std::move(cuts));
}

std::unique_ptr<Experiment> trapezoid_experiment(const Problem& problem, const ContinuousModel& model,
                                                 const Loss& loss, const Interval& thetas,
                                                 const double step) {
  return std::make_unique<Trapezoid>(problem, model, loss, thetas, step);
}

std::unique_ptr<Experiment> mesh_experiment(const Problem& problem, const ContinuousModel& model,
                                            const Loss& loss, std::vector<double> thetas,
                                            const double heaviest) {
  return std::make_unique<Meshed>(problem, model, loss, std::move(thetas), heaviest);
}

}  // namespace minimaxr
