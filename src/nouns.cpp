// Each kind of model, loss and prior that R can name, and how it is built.
#include "core/families/losses/deviation.h"
#include "core/families/losses/finite.h"
#include "core/families/losses/kl.h"
#include "core/families/losses/linear.h"
#include "core/families/losses/linex.h"
#include "core/families/losses/power.h"
#include "core/families/losses/predictive.h"
#include "core/families/losses/stein.h"
#include "core/families/losses/zero_one.h"
#include "core/families/models/binomial.h"
#include "core/families/models/exponential.h"
#include "core/families/models/negative_binomial.h"
#include "core/families/models/normal.h"
#include "core/families/models/normal_variance.h"
#include "core/families/models/poisson.h"
#include "core/families/models/uniform.h"
#include "core/families/priors/flat.h"
#include "core/families/priors/gamma.h"
#include "core/families/priors/jeffreys.h"
#include "core/problem/one_sided_loss.h"
#include "nouns_own.h"
#include "registry.h"

namespace minimaxr {
namespace {

using ModelPtr = std::shared_ptr<const Model>;
using LossPtr = std::shared_ptr<const Loss>;
using std::make_shared;

// The reader of a model or a loss whose constructor takes the numbers in these fields.
template <class Family, class... Names>
auto family(const Names... fields) {
  return [=]([[maybe_unused]] Spec spec, const auto&...) {
    return make_shared<Family>(number(spec, fields)...);
  };
}

template <class Density>
constexpr auto construct = [](const auto... parameters) { return make_shared<Density>(parameters...); };

// The reader of a prior whose density is `make` of the numbers in these fields.
template <class Make, class... Names>
auto prior_family(const Make make, const Names... fields) {
  return [=](Spec spec) { return Measure::of(make(number(spec, fields)...)); };
}

LossPtr read_custom_loss(Spec spec, const Problem& problem) {
  if (!problem.estimand) return read_own_loss(spec, std::nullopt, 0);
  Space truths{problem.estimand->range(problem.space), problem.estimand->at(problem.space.points)};
  sort_unique(truths.points);
  // On continuous data the errors fill a range even if the truths are few, and a loss of the error alone can
  // be studied there without a call at any other truth.
  // On counts only the minimax solvers ask for that, as they need the kinks of a loss without listed actions.
  const bool studied =
      truths.points.empty() ||
      (problem.model->discrete() ? spec.containsElementNamed("needs_kinks") && numbers(spec, "listed").empty()
                                 : flag(spec, "of_error"));
  return read_own_loss(spec, truths, studied ? problem.model->resolution() : 0);
}

LossPtr read_predictive_loss(Spec spec, const Problem& problem) {
  const Rcpp::List given = spec["loss"];
  const Model& model = *problem.model;
  // A user's loss is studied at the truths that it will be given, which are the new observation's values.
  const LossPtr inner = Rcpp::as<std::string>(given["kind"]) == "custom"
                            ? read_own_loss(given, likely_outcomes(model, problem.space.range),
                                            problem.space.points.empty() ? model.resolution() : 0)
                            : read_loss(given, problem);
  return predictive_loss(inner, model, problem.space.range);
}

LossPtr read_zero_one_loss(Spec, const Problem& problem) {
  return make_shared<ZeroOneLoss>(problem.estimand ? finite_truths(*problem.estimand, problem.space)
                                                   : std::vector<double>());
}

LossPtr read_one_sided_loss(Spec spec, const Problem&) {
  return make_shared<OneSidedLoss>(
      OneSided{number(spec, "side"), flag(spec, "ties") ? OneSided::Tie::counted : OneSided::Tie::spared});
}

Measure read_mixture_prior(Spec spec) {
  const Rcpp::List priors = spec["priors"];
  const std::vector<double> weights = numbers(spec, "weights");
  Measure mixture;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    Measure component = read_prior(priors[static_cast<R_xlen_t>(i)]);
    component.log_scale -= proper(component, "A mixture").log_mass();
    mixture.add(component, std::log(weights[i]));
  }
  return mixture;
}

Measure read_updated_prior(Spec spec) {
  Measure prior = read_prior(spec["prior"]);
  for (const SEXP entry : Rcpp::List(spec["updates"])) {
    const Rcpp::List update(entry);
    const Rcpp::List model = update["model"];
    prior = prior.within(read_space(model["space"]))
                .times(read_model(model)->likelihood(number(update, "statistic")));
  }
  return prior;
}

}  // namespace

ModelPtr read_model(Spec spec) {
  static const Readers<ModelPtr(Spec)> readers{
      {"binomial", family<BinomialModel>("n")},
      {"poisson", family<PoissonModel>("n", "exposure")},
      {"negative_binomial", family<NegativeBinomialModel>("size")},
      {"exponential", family<ExponentialModel>("n")},
      {"uniform", family<UniformModel>("n")},
      {"normal_variance", family<NormalVarianceModel>("n", "freedom", "mean")},
      {"listed", read_listed_model},
      {"sample", read_sample_model},
      {"density", read_density_model},
      {"normal", family<NormalModel>("n", "sd")},
  };
  return lookup(readers, spec)(spec);
}

LossPtr read_loss(Spec spec, const Problem& problem) {
  using P = const Problem&;
  static const Readers<LossPtr(Spec, P)> readers{
      {"squared", family<SquaredLoss>()},
      {"power", family<PowerLoss>("p")},
      {"linear", family<LinearLoss>("under", "over")},
      {"zero_one", read_zero_one_loss},
      {"deviation", family<DeviationLoss>("c")},
      {"linex", family<LinexLoss>("a")},
      {"stein", family<SteinLoss>()},
      {"kl", [](Spec, P p) { return make_shared<KlLoss>(*p.model); }},
      {"poisson_kl", [](Spec, P) { return make_shared<KlLoss>(PoissonModel(1, 1)); }},
      {"one_sided", read_one_sided_loss},
      {"predictive", read_predictive_loss},
      {"custom", read_custom_loss},
      {"actions",
       [](Spec s, P p) { return make_shared<ConfinedLoss>(read_loss(s["loss"], p), numbers(s, "actions")); }},
      {"table", [](Spec s, P) { return make_shared<TableLoss>(numbers(s, "states"), numbers(s, "table")); }},
  };
  return lookup(readers, spec)(spec, problem);
}

Measure read_prior(Spec spec) {
  static const Readers<Measure(Spec)> readers{
      {"beta", prior_family(construct<BetaDensity>, "shape1", "shape2")},
      {"normal", prior_family(construct<NormalDensity>, "mean", "sd")},
      {"gamma", prior_family(GammaKernel::gamma, "shape", "rate")},
      {"inverse_gamma", prior_family(GammaKernel::inverse_gamma, "shape", "scale")},
      {"pareto", prior_family(GammaKernel::pareto, "shape", "minimum")},
      {"power", prior_family(GammaKernel::power, "power")},
      {"flat", [](Spec s) { return Measure::of(make_shared<FlatDensity>(interval(s, "support"))); }},
      {"density",
       [](Spec s) {
         return Measure::of(make_shared<SampledFactor>(
             batch_function(s, "log_fn"), interval(s, "support"), numbers(s, "hints"),
             flag(s, "underflows") ? SampledFactor::Underflow::possible : SampledFactor::Underflow::none));
       }},
      {"information", [](Spec s) { return Measure::of(jeffreys_density(read_model(s["model"]))); }},
      {"discrete", [](Spec s) { return Measure::of(numbers(s, "points"), numbers(s, "weights")); }},
      {"mixture", read_mixture_prior},
      {"updated", read_updated_prior},
  };
  return lookup(readers, spec)(spec);
}

}  // namespace minimaxr
