#' Simulated risks
#'
#' What happens when a risk is neither a sum nor an integral over the sufficient statistic? A rule that reads more
#' than that statistic or draws random numbers is simulated, as is every rule under [model_sampler()]. Its rows have
#' `method = "simulation"`, and their `error` is a standard error.
#'
#' \deqn{\hat R(\theta, \delta) = \frac{1}{B} \sum_{b = 1}^B L(\theta, \delta(X_b))}{
#'   R(theta, delta) is estimated by the mean of L(theta, delta(X)) over B samples}
#'
#' \eqn{B} is `reps`. Four times as many halve the standard error, and need no more memory. All rules and thetas of a
#' call share their random numbers, so curves are smooth and differences are sharper than the risks themselves.
#' Results follow [set.seed()]; a call advances the generator and leaves its kind alone.
#'
#' @section What each verb does:
#' * [risk_curve()] has 21 default thetas if R code runs for each sample.
#' * [bayes_risk()] draws a theta from the prior for each sample.
#' * [max_risk()] looks at a few dozen thetas, out to thousands of standard errors, and then closer around the highest.
#'   It measures the risk there on fresh samples, because the highest of many noisy values is too high. The result is
#'   unbiased for the risk at that theta, and so errs low as a maximum. A risk that is still growing steadily at the
#'   last thetas is reported as `Inf`.
#' * [compare_risk()] runs all the rules on the same samples and tests their paired differences, with a chance of about
#'   1 in 1,000 that noise wins anywhere. A stretch lists every rule that is not beaten there.
#' * [minimax_bounds()] never takes a simulated maximum as a proof.
#' * [estimates()] applies the rule to your data. A random rule gives one draw.
#'
#' @section What a simulation cannot see:
#' An event much rarer than `1 / reps` is missed, even if its loss is infinite; if no loss occurs at all, risk and
#' error are both 0. A warning says when a risk rests on a few large losses, as it does under heavy tails. Where a
#' loss's weight is infinite and no loss occurs, the risk is a limit that is left unknown, with an `error` of `Inf`.
#'
#' @section Speed:
#' A rule is fastest if it reads `x` only through `median()`, `mean()` (with `trim`), `sum()`, `min()`, `max()`,
#' `var()`, `sd()`, `length()` and `quantile()` (of the default type), with fixed arguments. These are computed in C++
#' for a whole batch of samples. Any other rule is called once for each sample.
#'
#' Such rules, and very large studies, run on the plan of the future package if you have set one, as with
#' `future::plan("multisession")`. The global variables, functions and attached packages that your code names go
#' along. A seed gives the same numbers under every plan. Long studies show a progress bar and can be interrupted.
#'
#' @examples
#' set.seed(1)
#' rules <- list(mean, median, midhinge = ~ mean(quantile(x, c(0.25, 0.75))))
#' risk_curve(model_normal(9), rules, theta = 0, reps = 2000)
#' compare_risk(model_normal(9), list(median, shrunk = ~ median(x) / 2), reps = 2000)
#' @name simulation
NULL
