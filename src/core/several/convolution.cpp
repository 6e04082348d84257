#include "core/several/convolution.h"

#include "core/numerics/exponential.h"
#include "core/risk/expectation.h"

namespace minimaxr {
namespace {

struct ConvolutionSettings {
  // The mass within rounding of the ends. The sum has a singularity only as strong as the product of the two.
  double most_unresolved = 1e-4;
  double most_unresolved_product = 1e-13;
  // The tables hold logarithms, so these errors are relative.
  double tail_noise = 1e-13;
  double risk_noise = 1e-11;
  double risk_slope_noise = 1e-9;  // differentiation magnifies the error, but the outer mean evens that out
  double tail_slope_noise = 1e-5;  // it only steers Newton's method
  double floor = 1e-280;           // a smaller value is held as this,
  double least = 1e-250;           // which a mean of this size cannot show
  double resolution = 0.5;  // in scales of the marginal, which makes the first tiles about four scales wide
  double narrow = 1.0 / 3;  // an inner peak below this share of the outer one's width gets cuts
  std::size_t most_samples =
      2500;  // a table that needs more, as where its function falls to 0, is left unfinished
  std::size_t most_tables = 4096;  // bounds the memory; outcomes come row by row
};
constexpr ConvolutionSettings kConvolution;

// Maps a support onto the line, by the logarithms of the distances from its finite ends. A tail that is a
// power of such a distance then has a straight logarithm.
class Unbounded {
 public:
  explicit Unbounded(const Marginal& marginal) : support_(marginal.distribution().support()) {
    const double typical = marginal.typical().location;
    origin_ = of(filled(typical))[0];
    scale_ = std::min(marginal.typical().scale * slope(typical),
                      support_.lower == -kInf && support_.upper == kInf ? kInf : 1);
  }

  double scale() const { return scale_; }
  const Interval& support() const { return support_; }
  // For thetas inside the support.
  Block of(const Block& theta) const {
    const bool lower = support_.lower > -kInf;
    const bool upper = support_.upper < kInf;
    const Block ratio = each(theta, [&](const double at) {
      return (lower ? at - support_.lower : 1) / (upper ? support_.upper - at : 1);
    });
    return each(lower || upper ? logarithms(ratio) : theta, [&](const double s) { return s - origin_; });
  }
  double slope(const double theta) const {
    const double slope = 1 / (theta - support_.lower) + 1 / (support_.upper - theta);
    return slope > 0 ? slope : 1;
  }
  Point theta(const double place) const {
    const double s = place + origin_;
    const double width = support_.width();
    if (width < kInf)
      return s < 0 ? Point{support_.lower, width / (1 + std::exp(-s))}
                   : Point{support_.upper, -width / (1 + std::exp(s))};
    if (support_.lower > -kInf) return {support_.lower, std::exp(s)};
    return support_.upper < kInf ? Point{support_.upper, -std::exp(-s)} : Point{s, 0};
  }

 private:
  Interval support_;
  double origin_ = 0;
  double scale_ = 1;
};

Piecewise log_table(const BatchFunction& f, const double scale, std::vector<double> hints) {
  const BatchFunction logs = [f, samples = std::make_shared<std::size_t>(0)](const std::vector<double>& x) {
    if ((*samples += x.size()) > kConvolution.most_samples) return Values{std::vector(x.size(), kNaN)};
    Values y = f(x);
    for (double& value : y.values) value = value < 0 ? kNaN : std::log(std::max(value, kConvolution.floor));
    return y;
  };
  Sampling sampling({}, kConvolution.resolution * scale, std::move(hints));
  sampling.logarithmic = true;
  return {logs, sampling.built_in()};
}

// The function that a table holds, and its derivative.
void read_table(Piecewise& table, const Block& x, const Accuracy accuracy, Block& values, Block& slopes) {
  const bool rough = accuracy == Accuracy::rough;
  values = exponentials(rough ? table.minus(Nodes::at(x), 0, accuracy).values : table.at(x));
  const Block log_slopes = rough ? filled(0) : table.slopes(x);
  slopes = tabulate([&](const std::size_t i) { return values[i] * log_slopes[i]; });
}

// A user's loss is not followed past the underflow of a density, where it would only overflow.
bool moves_mass(const Loss& loss) { return loss.traits().outgrows_tails && !loss.traits().black_box; }

// The mean loss of estimating `slope` times theta by `slope` times `estimate`.
double scaled_risk(const Distribution& theta, const Loss& loss, const double slope, const Point& estimate) {
  Observable observable;
  observable.outgrows_tails = moves_mass(loss);
  observable.sample = [&](const Nodes& nodes, Observable::Pass, IntegrandSample& sample) {
    const Block error =
        each(nodes.from(estimate.anchor), [&](const double at) { return slope * (estimate.offset - at); });
    store_loss(loss, {Block{}, error, error}, sample);
    // A user's code may overflow where the density is negligible.
    for (std::size_t i = 0; i < kBlock && loss.traits().black_box; ++i) {
      if (sample.log_weight[i] < kLogUnderflow && !(sample.value[0][i] < kInf)) sample.log_weight[i] = -kInf;
    }
  };
  observable.find_cuts = [&](const Point&, const Point&, std::vector<Cut>& cuts) {
    for (const Kink& kink : loss.traits().kinks)
      cuts.push_back(kink.cut_at(estimate.moved(-kink.offset / slope)));
  };
  return theta.expect(observable)[0].value;
}

}  // namespace

bool Convolution::serves(const MarginalPair& pair) const {
  double product = 1;
  for (const Marginal* const marginal : pair) {
    const Distribution& distribution = marginal->distribution();
    if (!distribution.atoms().empty()) return false;
    const auto [entry, fresh] = unresolved_.try_emplace(marginal);
    if (fresh) {
      const Interval support = distribution.support();
      const double step =
          Marginal::kResolved * (std::abs(marginal->typical().location) + marginal->typical().scale);
      for (const double end : {support.lower, support.upper})
        entry->second +=
            std::isfinite(end) ? marginal->mass({end, -step}, {end, step}) + marginal->mass_beside(end) : 0;
    }
    if (!(entry->second < kConvolution.most_unresolved)) return false;
    product *= entry->second;
  }
  return product < kConvolution.most_unresolved_product;
}

template <class Make>
Piecewise& Convolution::table(const Key& key, const Make& make) const {
  if (const auto known = tables_.find(key); known != tables_.end()) return known->second;
  if (tables_.size() >= kConvolution.most_tables) tables_.clear();
  return tables_.emplace(key, make()).first->second;
}

std::optional<SlopedMean> Convolution::outer_mean(const MarginalPair& pair, const double value,
                                                  const InnerMean& f, std::vector<Cut> breaks,
                                                  const Loss* const loss) const {
  const Marginal& outer = *pair[1 - inner_];
  const double inner_slope = g_.slopes[inner_];
  const double level = (value - g_.base) / inner_slope;
  const double rate = g_.slopes[1 - inner_] / inner_slope;
  for (Cut& cut : breaks) cut.at = {(level - cut.at.value()) / rate, 0};

  Observable observable;
  observable.channels = 2;
  observable.outgrows_tails = loss != nullptr && moves_mass(*loss);
  observable.sample = [&](const Nodes& theta, const Observable::Pass pass, IntegrandSample& sample) {
    const Block inner = each(theta.values(), [&](const double at) { return level - rate * at; });
    f(inner, accuracy_of(pass), sample.value[0], sample.value[1]);
    sample.rounding += loss != nullptr ? kConvolution.risk_noise : kConvolution.tail_noise;
    sample.noisy_second = true;
    const double noise = loss != nullptr ? kConvolution.risk_slope_noise : kConvolution.tail_slope_noise;
    sample.second_noise = each(sample.value[1], [=](const double slope) { return noise * std::abs(slope); });
    for (std::size_t i = 0; i < kBlock; ++i) {
      if (sample.log_weight[i] < kLogUnderflow && !std::isfinite(sample.value[0][i] + sample.value[1][i])) {
        sample.log_weight[i] = -kInf;
        sample.value[0][i] = sample.value[1][i] = sample.second_noise[i] = 0;
      }
    }
  };
  observable.find_cuts = [&](const Point&, const Point&, std::vector<Cut>& cuts) {
    cuts.insert(cuts.end(), breaks.begin(), breaks.end());
  };
  const Integrals sums = outer.distribution().expect(observable);
  if (!(sums[0].value > kConvolution.least && std::isfinite(sums[0].value + sums[0].error + sums[1].value)))
    return std::nullopt;
  return SlopedMean{sums[0], sums[1].value / inner_slope};
}

std::vector<Cut> Convolution::inner_breaks(const MarginalPair& pair) const {
  const Marginal& inner = *pair[inner_];
  std::vector<Cut> breaks;
  for (const double edge : inner.distribution().edges()) breaks.push_back({{edge, 0}, Cut::Kind::root});
  const double outer_scale =
      pair[1 - inner_]->typical().scale * std::abs(g_.slopes[1 - inner_] / g_.slopes[inner_]);
  for (const auto& [location, scale] : inner.distribution().peaks()) {
    if (scale > kConvolution.narrow * outer_scale) continue;
    for (const double z : {-kNegligibleZ, -kPanelEnds[0], 0.0, kPanelEnds[0], kNegligibleZ})
      breaks.push_back({{location, z * scale}});
  }
  return breaks;
}

std::optional<SlopedMean> Convolution::tail(const MarginalPair& pair, const double value,
                                            const double side) const {
  const Marginal& inner = *pair[inner_];
  const Unbounded line(inner);
  const bool upper = side * g_.slopes[inner_] > 0;
  Piecewise& tails = table({&inner, nullptr, side}, [&] {
    const BatchFunction masses = [&inner, line, upper](const std::vector<double>& places) {
      Values found{{}, kConvolution.tail_noise};
      for (const double place : places) {
        const Point theta = line.theta(place);
        const double mass = upper ? inner.mass(theta, {kInf, 0}) : inner.mass({-kInf, 0}, theta);
        found.values.push_back(mass);
        // The mass beside an end moves as theta is rounded.
        const double rounding =
            theta.offset == 0 ? 0 : kBlock * kEpsilon * std::abs(theta.anchor / theta.offset);
        found.noise = std::max(
            {found.noise, std::min(rounding, 1.0), mass > 0 ? -kConvolution.tail_noise * std::log(mass) : 0});
      }
      return found;
    };
    std::vector<double> hints;
    for (const double edge : inner.distribution().edges()) {
      if (line.support().surrounds(edge)) hints.push_back(line.of(filled(edge))[0]);
    }
    return log_table(masses, line.scale(), hints);
  });
  const InnerMean f = [&](const Block& theta, const Accuracy accuracy, Block& chances, Block& slopes) {
    const Interval& reach = inner.reach();
    const double typical = inner.typical().location;
    const Block inside = each(theta, [&](const double at) { return reach.contains(at) ? at : typical; });
    // A chance is at most 1, and no probe of it would bound it better.
    if (accuracy == Accuracy::rough) {
      chances = filled(1);
      slopes = filled(0);
      return;
    }
    read_table(tails, line.of(inside), accuracy, chances, slopes);
    for (std::size_t i = 0; i < kBlock; ++i) {
      if (inside[i] != theta[i]) chances[i] = (theta[i] < typical) == upper ? 1 : 0;
      slopes[i] *= inside[i] == theta[i] ? line.slope(theta[i]) : 0;
    }
  };
  return outer_mean(pair, value, f, inner_breaks(pair), nullptr);
}

std::optional<SlopedMean> Convolution::risk(const MarginalPair& pair, const Loss& loss,
                                            const double action) const {
  const Marginal& inner = *pair[inner_];
  const double slope = g_.slopes[inner_];
  const auto [center, scale] = inner.typical();
  const auto at_kinks = [&](const std::vector<Cut>& places) {
    std::vector<Cut> moved;
    for (const Kink& kink : loss.traits().kinks) {
      for (const Cut& place : places) moved.push_back({place.at.moved(kink.offset / slope), place.kind});
    }
    return moved;
  };
  Piecewise& risks = table({&inner, &loss, 0}, [&, origin = center, unit = scale] {
    const BatchFunction means = [&inner, &loss, slope, origin](const std::vector<double>& steps) {
      Values found{{}, kConvolution.risk_noise};
      for (const double step : steps)
        found.values.push_back(scaled_risk(inner.distribution(), loss, slope, {origin, step}));
      return found;
    };
    std::vector<Cut> edges;
    for (const double edge : inner.distribution().edges()) edges.push_back({{edge, 0}});
    std::vector<double> hints;
    for (const Cut& cut : at_kinks(edges)) hints.push_back(cut.at.from(origin));
    return log_table(means, unit, hints);
  });
  const InnerMean f = [&, origin = center](const Block& theta, const Accuracy accuracy, Block& means,
                                           Block& slopes) {
    read_table(risks, each(theta, [=](const double at) { return at - origin; }), accuracy, means, slopes);
  };
  return outer_mean(pair, action, f, at_kinks(inner_breaks(pair)), &loss);
}

std::vector<Peak> Convolution::peaks(const MarginalPair& pair) const {
  std::vector<Peak> all;
  for (const Peak& first : pair[0]->distribution().peaks()) {
    for (const Peak& second : pair[1]->distribution().peaks()) {
      all.push_back({g_.base + g_.slopes[0] * first.location + g_.slopes[1] * second.location,
                     std::hypot(g_.slopes[0] * first.scale, g_.slopes[1] * second.scale)});
    }
  }
  return all;
}

}  // namespace minimaxr
