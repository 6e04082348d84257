# The explorer's choices for coverage and power.

# The groups of controls of both views. `without` names the intervals and tests that the model lacks.
inference_choices <- function(null_value, without = NULL) {
  offer <- function(label, options) {
    options <- options[setdiff(names(options), without)]
    pick_some(label, options, utils::head(names(options), 2))
  }
  most_powerful <- needing(recipe("Most powerful", ~ test_ump(null, alpha)), ~ length(null) == 2,
    advice = 'Only a one-sided null has a most powerful test. Untick "Most powerful", or change the "Null hypothesis".'
  )
  list(
    level = slider("Level", 0.5, 0.99, 0.01, 0.95), intervals = offer("Intervals", interval_choices()),
    null = null_choice(null_value), alpha = slider("Level", 0.01, 0.2, 0.01, 0.05),
    # The first two are ticked, so they must serve every null.
    tests = offer("Tests", c(interval_choices(), list(ump = most_powerful)))
  )
}

interval_choices <- function() {
  list(
    wald = recipe("Wald", ~ ci_wald(level)), score = recipe("Score", ~ ci_score(level)),
    exact = recipe("Exact", ~ ci_exact(level)), likelihood = recipe("Likelihood ratio", ~ ci_likelihood(level)),
    credible = recipe("Credible, equal tails", ~ ci_credible(prior, level)),
    hpd = recipe("Credible, shortest", ~ ci_credible(prior, level, hpd = TRUE))
  )
}

null_choice <- function(value) {
  side <- pick_one("Null hypothesis", list(
    at_most = recipe("At most", ~"at_most"), at_least = recipe("At least", ~"at_least"),
    equal = recipe("Equal to", ~"equal")
  ))
  null <- recipe("Null", ~ .(switch(side, at_most = c(-Inf, value), at_least = c(value, Inf), equal = value)),
    side = side, value = value
  )
  needing(null, ~ all(model$space[1] < value, value < model$space[2]),
    advice = 'Move "Null value" strictly between the ends of the space, or move those ends.'
  )
}

null_slider <- function(...) slider("Null value", ...)
