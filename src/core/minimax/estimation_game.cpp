#include "core/minimax/estimation_game.h"

#include "core/minimax/ascent.h"
#include "core/minimax/smooth_response.h"
#include "core/numerics/interrupt.h"

namespace minimaxr {
namespace {

void set_state(const StateRow& row, State& out) {
  const std::size_t width = row.values.size();
  out.reset(0, row.mass.size() * width - 1);
  out.floor = row.floor;
  out.truth.assign(out.mass.size(), filled(row.values.front()));
  for (std::size_t j = 0, k = 0; j < row.mass.size(); ++j) {
    for (const double truth : row.values) {
      out.mass[k / kBlock][k % kBlock] = row.mass[j];
      out.truth[k / kBlock][k % kBlock] = truth;
      ++k;
    }
  }
}

// Its thetas are the numbers of the rows.
class RowExperiment final : public Experiment {
 public:
  RowExperiment(const std::vector<StateRow>& rows, const Loss& loss) : rows_(rows), loss_(loss) {}

  std::size_t blocks() const override { return (entries() + kBlock - 1) / kBlock; }
  void state(const double theta, State& out) const override {
    set_state(rows_[static_cast<std::size_t>(theta)], out);
  }
  const Loss& loss() const override { return loss_; }

  Interval truths() const {
    Interval range{kInf, -kInf};
    for (const StateRow& row : rows_) {
      for (const double truth : row.values)
        range = {std::min(range.lower, truth), std::max(range.upper, truth)};
    }
    return range;
  }
  std::vector<double> thetas() const {
    std::vector<double> numbers(rows_.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }
  Strategies strategies(SmoothResponse& response, const std::vector<double>& prior) const {
    Strategies found{RuleTable(entries()), prior, dot(prior, response.respond(thetas(), prior))};
    for (std::size_t k = 0; k < entries(); ++k) found.rule[k] = response.rule()[k / kBlock][k % kBlock];
    return found;
  }

 private:
  std::size_t entries() const { return rows_.front().mass.size() * rows_.front().values.size(); }

  const std::vector<StateRow>& rows_;
  const Loss& loss_;
};

}  // namespace

double EstimationGame::risk(const RuleTable& rule, const StateRow& row) const {
  allow_interrupt(rule.size() / kBlock);
  const std::size_t width = row.values.size();
  double risk = row.floor;
  for (std::size_t c = 0; c < width; ++c) {
    const Block truth = filled(row.values[c]);
    for_each_block(row.mass, [&](const Block& mass, const std::size_t first, const std::size_t count) {
      const Block estimate =
          tabulate([&](const std::size_t i) { return rule[(first + std::min(i, count - 1)) * width + c]; });
      const Block error = tabulate([&](const std::size_t i) { return estimate[i] - truth[i]; });
      risk += expected(tabulate([&](const std::size_t i) { return i < count ? mass[i] : 0; }),
                       loss_.values({truth, estimate, error}));
    });
  }
  return risk;
}

Strategies EstimationGame::respond(const std::vector<StateRow>& rows,
                                   const std::vector<double>& prior) const {
  const RowExperiment experiment(rows, loss_);
  SmoothResponse response(experiment, experiment.truths());
  return experiment.strategies(response, prior);
}

Strategies EstimationGame::solve(const std::vector<StateRow>& rows, const std::vector<double>& guess,
                                 const double gap) const {
  const RowExperiment experiment(rows, loss_);
  SmoothResponse response(experiment, experiment.truths());
  Strategies start = experiment.strategies(response, guess);
  if (rows.size() == 1 || start.lower == 0) return start;
  SupportDomain domain{[](const double place) { return place; }, experiment.thetas(), false};
  domain.progress = [](double) { allow_interrupt(); };
  Atoms atoms;
  for (const double place : domain.corners) atoms.push_back({place, guess[atoms.size()], 0, true});
  const PriorBounds found = ascend_weights(response, domain, atoms, gap / std::abs(start.lower));
  return experiment.strategies(response, found.weight);
}

}  // namespace minimaxr
