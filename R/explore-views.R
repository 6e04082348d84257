# The explorer's views.

# `code` ends the script, and `uses` names the groups of controls that bear on it. `defines` holds recipes without
# controls, which add to the model's groups or replace them. `looks` are the aesthetics that tell ticked rules apart.
explorer_views <- function() {
  view <- function(label, uses, code, ...) {
    list(label = label, uses = uses, code = rlang::f_rhs(code), defines = list(...), looks = c("colour", "linetype"))
  }
  solved <- function(...) view(..., fit = recipe("Minimax fit", ~ minimax(model, loss)))
  judged <- c("loss", "rules")
  list(
    risk = solved("Risk", judged, ~ autoplot(risk_curve(model, rules, loss))),
    max_risk = solved("Maximum risk", judged, ~ autoplot(max_risk(model, rules, loss))),
    bayes_risk = solved("Bayes risk", c(judged, "prior"), ~ autoplot(bayes_risk(model, rules, prior, loss))),
    posterior = view("Posterior", c("prior", "observed"),
      code = ~ autoplot(posterior_dist(model, prior, statistic = observed))
    ),
    least_favourable = solved("Least favourable prior", "loss", ~ autoplot(fit$prior)),
    minimax = solved("Minimax rule", "loss", ~ autoplot(fit)),
    coverage = view("Coverage", c("level", "intervals"), ~ autoplot(coverage_curve(model, intervals))),
    # Only one end of an interval can reject a one-sided null.
    power = view("Power", c("null", "alpha", "tests"), ~ autoplot(test_size(model, tests, null), level = alpha),
      level = recipe("Level of the intervals", ~ .(if (length(null) == 1) quote(1 - alpha) else quote(1 - 2 * alpha)))
    )
  )
}

# A model's attribute `views` changes some views, or drops them by NULL.
model_views <- function(choices) utils::modifyList(explorer_views(), as.list(attr(choices, "views")))

# For several parameters each rule has a heat map of its own, or a point for its Bayes risk. `...` are further changes.
with_surfaces <- function(choices, ...) {
  views <- lapply(explorer_views(), function(view) list(looks = character()))
  views$bayes_risk$looks <- c("colour", "shape")
  structure(choices, views = utils::modifyList(views, list(...), keep.null = TRUE))
}
