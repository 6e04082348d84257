// Reads the models and losses that a user writes.
#include "nouns_own.h"

#include "core/families/losses/custom.h"
#include "core/families/losses/sloped.h"
#include "core/families/models/code.h"
#include "core/families/models/density.h"
#include "core/families/models/own.h"
#include "core/problem/listed_model.h"
#include "glue.h"

namespace minimaxr {
namespace {

using Spec = const Rcpp::List&;

SEXP field(Spec spec, const char* const name) {
  return spec.containsElementNamed(name) ? SEXP(spec[name]) : R_NilValue;
}

PairFunction read_pair_function(Spec spec, const char* const name) {
  return [fn = Rcpp::Function(spec[name]), formula = read_formula(spec["formula"])](
             const std::vector<double>& truth, const std::vector<double>& estimate) mutable {
    return formula ? formula->values(truth, estimate) : Rcpp::as<std::vector<double>>(fn(truth, estimate));
  };
}

ModelCode read_code(Spec spec) {
  const std::vector<double> support = numbers(spec, "support");
  const SEXP far_log = field(spec, "far_formula");
  std::optional<Formula> far = read_formula(far_log);
  const bool whole = far || Rf_isNull(far_log);
  return {whole ? read_formula(field(spec, "formula")) : std::nullopt,
          std::move(far),
          {support.front(), support.back()}};
}

// Gives the likelihood of a sample. That is one outcome or several, each of which adds its rounding.
auto read_likelihood(Spec spec, const ModelCode& code) {
  const bool continuous = Rcpp::as<std::string>(spec["kind"]) == "density";
  return [=, of_sample = Rcpp::Function(spec["log_likelihood"]), constants = numbers(spec, "hints"),
          space = interval(spec, "natural"), underflows = Rf_asLogical(field(spec, "underflows")) == 1](
             const std::vector<double>& sample) -> FactorPtr {
    const auto host = [=, f = std::optional<Rcpp::Function>()](const std::vector<double>& theta) mutable {
      if (!f) f.emplace(of_sample(sample));
      return Values{Rcpp::as<std::vector<double>>((*f)(theta))};
    };
    const double noise = kEpsilon * static_cast<double>(sample.size());
    const auto log_f = [f = code.log_likelihood(sample, host), noise](const std::vector<double>& theta) {
      return Values{f(theta).values, noise};
    };
    const auto hints = [=] {
      std::vector<double> places = constants;
      append(places, code.likelihood_breaks(sample, space));
      // The likelihood may break, or have a narrow peak, where theta meets the data.
      if (continuous && !sample.empty()) {
        const auto [least, most] = std::minmax_element(sample.begin(), sample.end());
        append(places, {*least, *most});
      }
      return places;
    };
    // The outermost observations are the first to underflow. One alone may be truly impossible.
    const auto near_underflow = [=](const double theta) {
      if (!underflows || sample.empty() || log_f({theta}).values[0] > kLogNearUnderflow) return false;
      const auto faint = [&](const double x) {
        const double value = Rcpp::as<double>(Rcpp::Function(of_sample(x))(theta));
        return value < kLogNearUnderflow && (value > -kInf || sample.size() > 1);
      };
      const auto [least, most] = std::minmax_element(sample.begin(), sample.end());
      return faint(*least) || faint(*most);
    };
    return std::make_shared<CodedLikelihood>(log_f, space, hints, near_underflow);
  };
}

SampleLikelihood read_sample_likelihood(Spec spec) {
  const ModelCode code = read_code(spec);
  const auto host = [f = Rcpp::Function(spec["log_density"])](const std::vector<double>& x,
                                                              const std::vector<double>& theta) {
    return Rcpp::as<std::vector<double>>(f(x, theta));
  };
  const Interval space = interval(spec, "natural");
  return {space, code.log_densities(host),
          [=](const std::vector<double>& sample) { return code.likelihood_breaks(sample, space); },
          read_likelihood(spec, code)};
}

}  // namespace

OwnMle read_own_mle(Spec rule, const Problem& problem) {
  return {problem, number(rule, "slope"), number(rule, "intercept"), read_sample_likelihood(rule["model"]),
          flag(rule, "released")};
}

std::shared_ptr<const Model> read_listed_model(Spec spec) {
  const ModelCode code = read_code(spec);
  const std::vector<double> outcomes = numbers(spec, "support");
  return std::make_shared<ListedModel>(ListedModel::Definition{
      outcomes, read_space(spec["space"]), numbers(spec, "hints"), code.smooth_in_theta(),
      code.masses(outcomes, batch_function(spec, "masses")),
      [likelihood = read_likelihood(spec, code)](const double outcome) { return likelihood({outcome}); }});
}

std::shared_ptr<const DensityModel> read_density_model(Spec spec) {
  const ModelCode code = read_code(spec);
  const auto log_density = [code, f = Rcpp::Function(spec["log_density"])](const double theta) {
    return code.log_density(theta, [=](const std::vector<double>& x) {
      return Values{Rcpp::as<std::vector<double>>(f(x, theta))};
    });
  };
  return std::make_shared<DensityModel>(DensityModel::Definition{
      interval(spec, "support"), read_space(spec["space"]), numbers(spec, "hints"), code.smooth_in_theta(),
      log_density, [code](const double theta) { return code.density_breaks(theta); },
      [likelihood = read_likelihood(spec, code)](const double x) { return likelihood({x}); }});
}

std::shared_ptr<const Model> read_sample_model(Spec spec) {
  const Rcpp::List observation = spec["observation"];
  const auto likelihood = read_likelihood(observation, read_code(observation));
  return std::make_shared<SampleModel>(read_model(observation)->one_observation(), number(spec, "n"),
                                       likelihood(numbers(spec, "sample")));
}

std::shared_ptr<const Loss> read_own_loss(Spec spec, const std::optional<Space>& truths,
                                          const double resolution) {
  const PairFunction f = read_pair_function(spec, "fn");
  const std::vector<double> ends = numbers(spec, "allowed");
  const CustomLoss::Code code{numbers(spec, "hints"),
                              flag(spec, "of_error"),
                              flag(spec, "infinite"),
                              {ends[0], ends[1]},
                              numbers(spec, "listed")};
  if (!truths) return std::make_shared<CustomLoss>(f, Interval{}, ActionRange{}, 0, code);
  const ActionRange actions = code.listed.empty() ? find_action_range(read_pair_function(spec, "lenient"),
                                                                      *truths, code.allowed, code.hints)
                                                  : ActionRange{};
  const auto loss =
      std::make_shared<CustomLoss>(f, resolution > 0 ? truths->range : Interval{}, actions, resolution, code);
  // The derivatives are known to be finite only among the estimand's values.
  if (!spec.containsElementNamed("slope") || actions.moved) return loss;
  return std::make_shared<SlopedLoss>(loss, read_pair_function(spec["slope"], "fn"),
                                      read_pair_function(spec["curvature"], "fn"));
}

}  // namespace minimaxr
