#' Simulated risks
#'
#' What happens when a risk is neither a sum nor an integral that can be worked out? See [estimators] for those that
#' can. Any other rule is simulated, as is one that draws random numbers, every rule under [model_sampler()], and every
#' rule if you ask with `simulate = TRUE`. Its rows have `method = "simulation"`, and their `error` is a standard error.
#'
#' \deqn{\hat R(\theta, \delta) = \frac{1}{B} \sum_{b = 1}^B L(\theta, \delta(X_b))}{
#'   R(theta, delta) is estimated by the mean of L(theta, delta(X)) over B samples}
#'
#' \eqn{B} is `reps`. Four times as many halve the standard error, and need no more memory. All rules and thetas of a
#' call share their random numbers, so curves are smooth and differences are sharper than the risks themselves.
#' Results follow [set.seed()]; a call advances the generator and leaves its kind alone.
#'
#' @section Rare events:
#' The usual standard error is 0 if no loss varies, and too small if only a few do. So `error` allows for one more
#' event, as extreme as any that was seen. Where the loss never varied, that event is the nearest other estimate that
#' the rule gives at any theta: `~ min(x) == 0` has an error of about `1 / reps` even if no 0 was drawn. The same
#' holds for a rule that varies a little, and that one rare observation would make jump.
#'
#' The error is 0 only if the risk is infinite or chance has no part in it: the rule draws no random numbers, and either
#' it never reads `x` or the sampler draws none.
#'
#' @section Searches:
#' A pilot with few samples scans some hundreds of thetas, on every scale from a fraction of a standard error to a
#' thousand times the largest number in your code. The few dozen that matter then get `reps` samples each. With several
#' parameters it scans a lattice instead, which needs a bounded space: see [space_box()].
#'
#' @section What each verb does:
#' * [risk_curve()] has 21 default thetas if R code runs for each sample, and more around peaks that those would miss.
#' * [bayes_risk()] draws a theta from the prior for each sample.
#' * [max_risk()] searches for the highest risk. It measures the risk there on fresh samples, because the highest of
#'   many noisy values is too high. The result is unbiased for the risk at that theta, and so errs low as a maximum. A
#'   risk that is still growing steadily at the last thetas is reported as `Inf`.
#' * [compare_risk()] runs all the rules on the same samples and tests their paired differences, with a chance of about
#'   1 in 1,000 that noise wins anywhere. A win must also outweigh the dozen or so rare events that could have been
#'   missed. A stretch lists every rule that is not beaten there. One rule dominates another if it wins somewhere and
#'   the other leads nowhere, not even by a lead that rare events could undo. Otherwise the simulation cannot tell.
#' * [tune_estimator()], [risk_set()] and [minimax_bounds()] say on their own pages what noise leaves open.
#'
#' @section What a simulation cannot see:
#' * A loss far larger than any that was seen, with a chance well below `1 / reps`, where the rule otherwise varies as
#'   usual. A sampler's one outlier in a million is an example. A warning says when a risk rests on a few large losses,
#'   as it does under heavy tails.
#' * A narrow feature at a place that no number in the code points to, in a rule that is called for each sample.
#' * The risk where a loss's weight is infinite and no loss occurs. It is a limit, and its `error` is `Inf`.
#'
#' @section Speed:
#' A rule is fastest if it reads `x` only through `median()`, `mean()` (with `trim`), `sum()`, `min()`, `max()`,
#' `var()`, `sd()`, `length()` and `quantile()` (of the default type), with fixed arguments. These are computed in C++
#' for a whole batch of samples. So is arithmetic on up to 200 observations that ends in such summaries, as in
#' `mean(x == 0)` or `sum(w * x)`. Any other rule is called once for each sample.
#'
#' Such rules, and very large studies, run on the plan of the future package if you have set one, as with
#' `future::plan("multisession")`. The global variables, functions and attached packages that your code names go
#' along. A seed gives the same numbers under every plan. Long studies show a progress bar and can be interrupted.
#'
#' @references Morris, White and Crowther (2019) explain how to plan and report a simulation study.
#' @template references
#' @templateVar sources morris2019
#' @examples
#' set.seed(1)
#' rules <- list(mean, median, midhinge = ~ mean(quantile(x, c(0.25, 0.75))))
#' risk_curve(model_normal(9), rules, theta = 0, reps = 2000)
#' compare_risk(model_normal(9), list(median, shrunk = ~ median(x) / 2), reps = 2000)
#' @name simulation
NULL
