# The roles that a random program can play, each held against plain R through the exported functions.

# `observe(noun)` must give `expect(f)`, where `f` calls the program on each of the values of its variables. The names
# of a signature put its arguments in the order of the variables, and the first signature is a formula's. `n` is NULL
# if the model is given none.
fuzz_role <- function(n, observe, expect, ...) {
  role <- list(
    n = n, observe = observe, expect = expect, noun = NULL, leaves = "<x>", results = "RESULT + <d>", scalar = TRUE,
    signatures = list(c(a = "theta"), c(a = "mu")), stray = "~ mu^2", mistakes = "random", has_model = TRUE,
    tolerance = 1e-8
  )
  `[<-`(role, ...names(), list(...))
}

fuzz_rule <- function(...) {
  fuzz_role(..., signatures = list(c(a = "x"), c(a = "x"), c(a = "data")), stray = "~ X / 2", mistakes = NULL)
}

fuzz_thetas <- c(0.1371, 0.5432, 0.9137)

# The risk on a binomial count, from the loss at each count.
count_risks <- function(n, losses) {
  vapply(fuzz_thetas, function(theta) sum(stats::dbinom(0:n, n, theta) * losses(theta)), 0)
}

# The model with an argument `n` only if there is one.
sized_model <- function(constructor, n, ...) do.call(constructor, c(list(...), n = n))

fuzz_count <- function() {
  n <- one_of(5, 6, 8)
  model <- model_binomial(n)
  fuzz_rule(n, function(rule) {
    c(estimates(model, rule, statistic = 0:n)$estimate, sqrt(risk_curve(model, rule, theta = fuzz_thetas)$risk))
  }, function(f) {
    values <- f(0:n)
    c(values, sqrt(count_risks(n, function(theta) (values - theta)^2)))
  })
}

fuzz_normal <- function() {
  n <- one_of(NULL, 1)
  x <- c(-2.3171, -0.4419, fuzz_thetas, 3.2713)
  observe <- function(rule) estimates(sized_model(model_normal, n), rule, statistic = x)$estimate
  fuzz_rule(n, observe, function(f) f(x), leaves = c("<x>", "<x>", "mean(<x>)", "sum(<x>)")[seq_len(one_of(2, 4))])
}

sufficient_leaves <- c(
  "mean(<x>)", "sum(<x>)", "(sum(<x>) / length(<x>))", "base::mean(<x>)", "mean(<x>, na.rm = TRUE)"
)

fuzz_sufficient <- function() {
  kind <- sample(4, 1)
  model <- list(model_normal, model_exponential, model_poisson, model_bernoulli)[[kind]](6)
  x <- list(stats::rnorm(6, 0.5, 2), stats::rexp(6), stats::rpois(6, 2), stats::rbinom(6, 1, 0.6))[[kind]]
  observe <- function(rule) estimates(model, rule, x = x)$estimate
  fuzz_rule(6, observe, function(f) f(list(x)), leaves = sufficient_leaves, scalar = FALSE)
}

# A sampler without noise shows what a simulation makes of the rule: its bias is the estimate less theta.
fuzz_statistics <- function() {
  x <- stats::rnorm(6, 0.5, 2)
  leaves <- c(
    "median(<x>)", "max(<x>)", "min(<x>)", "sd(<x>)", "var(<x>)", "mean(<x>, trim = 0.2)", "mean(<x>, 0.4)",
    "quantile(<x>, 0.3)", "quantile(<x>, c(0.25, 0.75))[['75%']]", "quantile(<x>, 0.3, type = 1)", "max(<x>, 0)",
    "stats::median(<x>)", "<x>[2]", "sum(<x>^2)", "mean(<x> > 0)", "sort(<x>)[length(<x>) - 1]", sufficient_leaves
  )
  fuzz_rule(6, function(rule) {
    noiseless <- model_sampler(function(theta) x * theta, space = c(0, 1), n = 6)
    simulated <- risk_curve(noiseless, rule, theta = fuzz_thetas, reps = 2)
    c(estimates(model_normal(6), rule, x = x)$estimate, simulated$bias + fuzz_thetas)
  }, function(f) f(lapply(c(1, fuzz_thetas), `*`, x)), leaves = sample(leaves, 2), scalar = FALSE)
}

fuzz_vector <- function() {
  n <- one_of(NULL, 4)
  x <- drop(matrix(stats::rnorm(3 * max(n, 1), 0.5, 2), ncol = 3))
  means <- if (is.null(n)) "<x>" else one_of("colMeans(<x>)", "(colSums(<x>) / nrow(<x>))")
  results <- c(
    "RESULT * M", "M / 2 + RESULT", "M - RESULT * (M - c(1, 2, 3))", "RESULT + M * c(1, 2, 3)", "pmin(M, RESULT)",
    "M - RESULT * mean(M)", "max(M, RESULT) - M"
  )
  leaves <- one_of("length(<x>)", "length(<x>)", c("sum(M^2)", "M[2]", "max(M)"))
  fuzz_rule(n, function(rule) estimates(sized_model(model_mvnormal, n, 3), rule, x = x)$estimate,
    function(f) f(list(x)),
    leaves = gsub("M", means, leaves), results = gsub("M", means, results), scalar = FALSE
  )
}

fuzz_loss <- function() {
  model <- model_binomial(5)
  guesses <- c(-2.3171, 3.2713, 0.5611)
  signatures <- list(
    c(a = "theta", b = "estimate"), c(b = "estimate", a = "theta"), c(a = "one", b = "two"), c(b = "p_hat", a = "mu"),
    c(b = "guess", a = "truth"), c(b = "two", a = "theta"), c(a = "mu", b = "action")
  )
  fuzz_role(5, function(loss) {
    c(loss_value(loss, fuzz_thetas, guesses, model), risk_curve(model, ~ x / 8, loss, fuzz_thetas)$risk)
  }, function(f) c(f(fuzz_thetas, guesses), count_risks(5, function(theta) f(theta, 0:5 / 8))),
  noun = function(code) loss_custom(code), signatures = signatures, stray = "~ (estimate - mu)^2",
  leaves = one_of(c("<x>", "<y>"), "(<y> - <x>)"), results = c("(<y> - <x>)^2 * abs(RESULT)", "(<x> - <y> + RESULT)^2")
  )
}

positive_results <- c("(0.5 + abs(RESULT)) * (1 + <x>)", "exp(atan(RESULT) - <x>)", "dnorm(<x>, atan(RESULT))")

fuzz_weight <- function() {
  model <- model_binomial(5)
  fuzz_role(5, function(loss) {
    c(loss_value(loss, fuzz_thetas, fuzz_thetas + 1, model), risk_curve(model, ~ x / 5, loss, fuzz_thetas)$risk)
  }, function(f) f(fuzz_thetas) * c(1, 1, 1, fuzz_thetas * (1 - fuzz_thetas) / 5),
  noun = function(code) loss_weighted(loss_squared(), code), results = positive_results
  )
}

fuzz_estimand <- function() {
  fuzz_role(5, function(model) -risk_curve(model, est_constant(0), theta = fuzz_thetas)$bias,
    function(f) f(fuzz_thetas),
    noun = function(code) model_binomial(5, estimand = code)
  )
}

# Under a prior at one point the marginal density is the model's own.
fuzz_own <- function(constructor, support, x, results) {
  n <- one_of(NULL, 1)
  signatures <- list(
    c(a = "x", b = "theta"), c(b = "theta", a = "x"), c(a = "y", b = "mu"), c(b = "mu", a = "x"),
    c(b = "theta", a = "y")
  )
  fuzz_role(n, function(model) marginal_density(model, prior_discrete(fuzz_thetas[2], 1), x)$density,
    function(f) f(x, fuzz_thetas[2]),
    noun = function(code) sized_model(constructor, n, code, support, space = space_points(fuzz_thetas)),
    signatures = signatures, leaves = "<y>", results = results, stray = "~ dbinom(x, 3, mu)"
  )
}

fuzz_pmf <- function() {
  fuzz_own(model_discrete, 0:3, 0:3, c(
    "dbinom(<x>, 3, plogis(RESULT + <y>))", "dbinom(prob = <y> / (1 + RESULT^2), size = 3, <x>)",
    "(1 + (<x> - 1.5) * atan(RESULT + <y>) / 3) / 4"
  ))
}

fuzz_density <- function() {
  fuzz_own(model_continuous, c(-Inf, Inf), c(-2.3171, 0.5611, 3.2713), c(
    "dnorm(<x>, atan(RESULT) + <y>)", "dlogis(scale = 2 + atan(RESULT), <x> - <y>)",
    "exp(-abs(<x> - <y> - atan(RESULT))) / 2"
  ))
}

# The chances of tiny intervals are in the ratio of the densities, so the oracle needs no integral.
fuzz_prior <- function() {
  shares <- function(values) values / sum(values)
  fuzz_role(NULL, function(prior) shares(prior_probability(prior, fuzz_thetas - 1e-7, fuzz_thetas + 1e-7)),
    function(f) shares(f(fuzz_thetas)),
    noun = function(code) prior_density(code, c(0, 1)), results = positive_results, has_model = FALSE, tolerance = 1e-6
  )
}

fuzz_sampler <- function() {
  n <- one_of(NULL, 6)
  fuzz_role(n, function(model) risk_curve(model, ~ sum(x), theta = fuzz_thetas, reps = 2)$bias + fuzz_thetas,
    function(f) colSums(matrix(f(fuzz_thetas), 2)),
    noun = function(code) sized_model(model_sampler, n, code, space = c(0, 1)), results = "c(RESULT, <x>)",
    mistakes = NULL, scalar = FALSE
  )
}

fuzz_roles <- c(
  count = 3, normal = 2, sufficient = 2, statistics = 2, vector = 2, loss = 2, weight = 1, estimand = 1, pmf = 1,
  density = 1, prior = 1, sampler = 1
)

run_program <- function(program) {
  script <- new.env(parent = globalenv())
  eval(parse(text = program$text, keep.source = FALSE), script)
  script
}

# The program as plain R calls it, in a run of its own and with the `n` that the design gives it.
plain_function <- function(program) {
  script <- run_program(program)
  code <- script$code
  n <- list(n = program$n$value)
  if (program$n$source %in% c("nowhere", "function")) script$n <- n$n
  call_once <- function(...) {
    values <- stats::setNames(list(...), program$arguments)
    if (is.function(code)) {
      do.call(code, c(values, if (program$n$source == "argument") n))
    } else {
      eval(code[[2]], c(values, n), environment(code))
    }
  }
  function(...) as.double(unlist(Map(call_once, ...)))
}

spoil_workspace <- function(script) {
  for (name in names(script)) script[[name]] <- if (is.function(script[[name]])) function(...) 0.25 else 0.75
}

# The first stage at which the package differs from the `expected` values, and how; NULL if it never does.
fuzz_difference <- function(role, program, expected, note_stage) {
  script <- run_program(program)
  noun <- if (is.null(role$noun)) script$code else role$noun(script$code)
  for (stage in c("at first", if (!is.null(role$noun)) c("after the workspace changed", "after serialize()"))) {
    note_stage(stage)
    found <- role$observe(if (stage == "after serialize()") unserialize(serialize(noun, NULL)) else noun)
    close <- length(found) == length(expected) && all(abs(found - expected) <= role$tolerance * max(1, abs(expected)))
    if (!isTRUE(close)) {
      return(sprintf("%s: %s, but R gives %s", stage, toString(signif(found, 9)), toString(signif(expected, 9))))
    }
    spoil_workspace(script)
  }
}

fuzz_verdict <- function(role, program) {
  expected <- if (!program$refusal) tryCatch(role$expect(plain_function(program)), error = conditionMessage) else NA
  if (!program$refusal && !all(is.finite(expected))) {
    return(c("oracle failed", toString(expected)))
  }
  stage <- "at first"
  found <- tryCatch(fuzz_difference(role, program, expected, function(now) stage <<- now), error = identity)
  if (program$refusal && inherits(found, "minimaxr_code")) {
    c("rightly refused", "")
  } else if (inherits(found, "error")) {
    verdict <- if (inherits(found, "minimaxr_error")) "refusal" else "error"
    c(verdict, paste0(stage, ": ", gsub("\\s+", " ", conditionMessage(found))))
  } else if (is.null(found)) {
    c("right", "")
  } else {
    c(if (program$refusal) "not refused" else "wrong number", found)
  }
}

fuzz_agreements <- c("right", "rightly refused")

fuzz_seed <- function(seed) {
  set.seed(seed)
  name <- sample(names(fuzz_roles), 1, prob = fuzz_roles)
  role <- get(paste0("fuzz_", name))()
  program <- fuzz_program(role)
  verdict <- suppressWarnings(fuzz_verdict(role, program))
  report <- sprintf(
    "seed %d, %s, model's n %s: %s %s\n%s", seed, name, c(role$n, "not given")[1], verdict[1], verdict[2],
    paste0("  ", program$text, "\n", collapse = "")
  )
  c(role = name, verdict = verdict[1], report = report)
}
