// A pole of a user's rule can make the risk infinite at every theta, however far away: `1 / x` at theta =
// 100. Quadrature stops where the density underflows, so the poles are looked for apart, at the rule's
// constants.
#include "core/risk/expectation.h"

namespace minimaxr {
namespace {

class WithPoles final : public Expectation {
 public:
  // Whether an integral diverges at a pole does not depend on the density there, so it is tried where that is
  // high.
  WithPoles(std::unique_ptr<Expectation> near, const std::vector<double>& poles) : near_(std::move(near)) {
    for (const double pole : poles) at_poles_.push_back(near_->at(pole, pole, true));
  }

  Moments at(const double theta, const double truth, const bool with_moments) override {
    Moments moments = near_->at(theta, truth, with_moments);
    for (const Moments& there : at_poles_) {
      if (std::isinf(there.risk.value)) moments.risk = there.risk;
      if (std::isinf(there.variance)) moments.variance = kInf;
      if (!std::isfinite(there.bias)) moments.bias += there.bias;
    }
    return moments;
  }
  double smoothness(const Interval& thetas) override { return near_->smoothness(thetas); }
  bool exact() const override { return near_->exact(); }
  std::optional<std::vector<RuleAtom>> atoms(const Interval& thetas, const Interval& estimates) override {
    return near_->atoms(thetas, estimates);
  }

 private:
  std::unique_ptr<Expectation> near_;
  std::vector<Moments> at_poles_;
};

}  // namespace

std::unique_ptr<Expectation> mind_poles(std::unique_ptr<Expectation> near, const Model& model,
                                        const Rule& rule) {
  if (rule.source != Rule::Source::user || !model.location_family()) return near;
  std::vector<double> places = rule.hints;
  places.push_back(0);
  sort_unique(places);
  std::vector<double> x;
  for (const double place : places) {
    const double step = 1e-13 * std::max(std::abs(place), 1e-3 * model.resolution());
    append(x, {place - step, place - 1e4 * step, place + step, place + 1e4 * step});
  }
  const std::vector<double> y = rule.at(x).values;
  std::vector<double> poles;
  for (std::size_t i = 0; i < places.size(); ++i) {
    // A rule that is undefined on one side is refused where that can be seen, and ignored where it cannot.
    const auto grows = [&](const std::size_t j) {
      return std::abs(y[j]) > 2 * std::abs(y[j + 1]) && std::abs(y[j]) > model.resolution();
    };
    if ((grows(4 * i) || grows(4 * i + 2)) && !std::isnan(y[4 * i + 1]) && !std::isnan(y[4 * i + 3]))
      poles.push_back(places[i]);
  }
  return poles.empty() ? std::move(near) : std::make_unique<WithPoles>(std::move(near), poles);
}

}  // namespace minimaxr
