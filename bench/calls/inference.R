# Random calls on intervals and tests for one parameter.

# The calls take turns: each of the `rules` meets `each` of those that `calls_of(rule)` lists.
turn_jobs <- function(name, loss, rules, calls_of, each = 2) {
  first <- sample(100, 1)
  turns <- Map(rep(names(rules), each = each), first + seq_len(each * length(rules)), f = function(kind, turn) {
    calls <- calls_of(rules[[kind]])
    call <- calls[[turn %% length(calls) + 1]]
    job(as.character(call[[1]]), name, loss, kind, call)
  })
  unname(turns)
}

interval_jobs <- function(name, model, intervals, priors, level) {
  turn_jobs(name, "interval", intervals, function(interval) {
    list(
      bquote(coverage_curve(.(model), .(interval))),
      bquote(min_coverage(.(model), .(interval))),
      bquote(estimates(.(model), .(interval))),
      bquote(risk_curve(.(model), .(interval), loss_interval(.(level)))),
      bquote(bayes_risk(.(model), .(interval), .(sample(priors, 1)[[1]]), loss_miss()))
    )
  })
}

test_jobs <- function(name, model, tests, priors, null, loss) {
  turn_jobs(name, "test", tests, function(test) {
    list(
      bquote(power_curve(.(model), .(test), null = .(null))),
      bquote(test_size(.(model), .(test), null = .(null))),
      bquote(bayes_risk(.(model), .(test), .(sample(priors, 1)[[1]]), .(loss)))
    )
  })
}

inference_jobs <- function(name, n) {
  family <- scalar_families(n)[[name]]
  model <- family$model
  priors <- scalar_priors(family)
  level <- draw(0.8, 0.99)
  at <- signif(family$at, 2)
  intervals <- c(
    sapply(c("ci_wald", "ci_score", "ci_likelihood", "ci_exact"), function(ci) call(ci, level), simplify = FALSE),
    formula = bquote(~ .(family$mle) + c(-1, 1) * .(draw(1, 3) * at) / sqrt(.(n))),
    lapply(priors, function(prior) call("ci_credible", prior, level)),
    shortest = call("ci_credible", sample(priors[1:3], 1)[[1]], level, hpd = TRUE)
  )
  null <- call("c", if (name == "normal") -Inf else 0, at)
  loss <- call("loss_test", null, type1 = draw(1, 20))
  tests <- c(
    ump = call("test_ump", null, 1 - level), formula = bquote(~ .(family$mle) > .(draw(1.1, 1.5) * at)),
    lapply(priors[1:4], function(prior) call("est_bayes", prior, loss))
  )
  sized <- bquote(function(n) .(replace(model, 2, expression(n + 1))))
  others <- list(
    sample_size = bquote(sample_size(.(sized), est_mle(), .(at^2 / n), prior = .(family$conjugate))),
    cramer_rao = call("cramer_rao", model)
  )
  c(
    interval_jobs(name, model, intervals, priors, level), test_jobs(name, model, tests, priors, null, loss),
    Map(job, names(others), name, "squared", "mle", others)
  )
}
