# Translated code in two variables as the core reads it: a call in `x` and `theta`, with every argument in its place.
# The core works out such a formula itself if it knows all the functions in it.

# The arguments that the core takes, from those that R's function of the same name does.
# nolint start: object_name_linter.
formula_arguments <- list(
  dnorm = function(x, mean = 0, sd = 1, log = FALSE) list(x, mean, sd, log),
  dcauchy = function(x, location = 0, scale = 1, log = FALSE) list(x, location, scale, log),
  dlogis = function(x, location = 0, scale = 1, log = FALSE) list(x, location, scale, log),
  dt = function(x, df, ncp, log = FALSE) if (missing(ncp)) list(x, df, log),
  dunif = function(x, min = 0, max = 1, log = FALSE) list(x, min, max, log),
  dbeta = function(x, shape1, shape2, ncp, log = FALSE) if (missing(ncp)) list(x, shape1, shape2, log),
  dexp = function(x, rate = 1, log = FALSE) list(x, call("/", 1, rate), log),
  dgamma = function(x, shape, rate = 1, scale = call("/", 1, rate), log = FALSE) {
    if (missing(rate) || missing(scale)) list(x, shape, scale, log)
  },
  dchisq = function(x, df, ncp, log = FALSE) if (missing(ncp)) list(x, df, log),
  dlnorm = function(x, meanlog = 0, sdlog = 1, log = FALSE) list(x, meanlog, sdlog, log),
  dweibull = function(x, shape, scale = 1, log = FALSE) list(x, shape, scale, log),
  dbinom = function(x, size, prob, log = FALSE) list(x, size, prob, log),
  dpois = function(x, lambda, log = FALSE) list(x, lambda, log),
  dgeom = function(x, prob, log = FALSE) list(x, prob, log),
  dnbinom = function(x, size, prob, mu, log = FALSE) if (missing(mu)) list(x, size, prob, log),
  pnorm = function(q, mean = 0, sd = 1, lower.tail = TRUE, log.p = FALSE) list(q, mean, sd, lower.tail, log.p),
  pt = function(q, df, ncp, lower.tail = TRUE, log.p = FALSE) if (missing(ncp)) list(q, df, lower.tail, log.p),
  qt = function(p, df, ncp, lower.tail = TRUE, log.p = FALSE) if (missing(ncp)) list(p, df, lower.tail, log.p),
  pchisq = function(q, df, ncp, lower.tail = TRUE, log.p = FALSE) if (missing(ncp)) list(q, df, lower.tail, log.p),
  plogis = function(q, location = 0, scale = 1, lower.tail = TRUE, log.p = FALSE) {
    list(q, location, scale, lower.tail, log.p)
  }
)
# nolint end

# NULL unless the core knows all of `expr`, and gives its values.
core_formula <- function(expr, variables) {
  formula <- if (!is.null(expr)) placed_formula(expr, variables)
  values <- suppressWarnings(core_formula_values(formula, trial_values[[1]], trial_values[[2]]))
  inputs <- lapply(trial_values, list)
  if (length(values) > 0 && matches_reference(values, batch_function(expr, variables), inputs)) formula
}

placed_formula <- function(expr, variables) {
  symbols <- list(quote(x), quote(theta))[seq_along(variables)]
  names(symbols) <- variables
  with_arguments_placed(replace_names(expr, symbols))
}

# A call whose arguments cannot be placed is left with none, or with their names. The core knows neither.
with_arguments_placed <- function(expr) {
  if (!any(all.names(expr) %in% names(formula_arguments))) {
    return(expr)
  }
  parts <- lapply(as.list(expr)[-1], with_arguments_placed)
  place <- formula_arguments[[as.character(expr[[1]])]]
  as.call(c(expr[[1]], if (is.null(place)) parts else peek(do.call(place, parts, quote = TRUE))))
}
