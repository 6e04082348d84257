# The functions that are understood in translating users' code into one expression for a whole batch, which
# src/code_translate.cpp does.

density_functions <- c(
  "dnorm", "dcauchy", "dt", "dlogis", "dexp", "dgamma", "dbeta", "dunif", "dlnorm", "dweibull", "dchisq", "df",
  "dbinom", "dpois", "dgeom", "dnbinom", "dhyper"
)
probability_functions <- c("pnorm", "plogis", "pbeta", "pgamma", "pt", "pchisq", "pcauchy", "ppois", "pbinom")
quantile_functions <- c("qnorm", "qlogis", "qbeta", "qgamma", "qt", "qchisq", "qf")
distribution_functions <- c(density_functions, probability_functions, quantile_functions)

elementwise_functions <- c(
  "+", "-", "*", "/", "^", "%%", "%/%", "<", "<=", ">", ">=", "==", "!=", "!", "&", "|", "xor",
  "abs", "sign", "sqrt", "exp", "expm1", "log", "log1p", "log2", "log10", "floor", "ceiling", "trunc", "round",
  "signif", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
  "gamma", "lgamma", "digamma", "beta", "lbeta", "choose", "lchoose", "factorial", "lfactorial", distribution_functions
)

# Each of these works on one value as its twin does on every value.
elementwise_twins <- c(
  ifelse = "choose_each", `&&` = "&", `||` = "|",
  max = "pmax.int", pmax = "pmax.int", min = "pmin.int", pmin = "pmin.int"
)

# These leave numbers as they are, and so do the summaries a single number, but for its length.
neutral_functions <- c("(", "{", "c", "unname", "identity", "as.numeric", "as.double", "as.vector")
summary_functions <- c("sum", "prod", "mean", "median", "max", "min", "length")

# Of vectors, these are kept as they were written.
vector_functions <- c(summary_functions, "var", "sd", "ifelse", "crossprod", "%*%", "t", "drop", "norm")

known_functions <- c(
  elementwise_functions, names(elementwise_twins), neutral_functions, vector_functions, "if", "<-", "=", "return",
  "::", "$", "[", "[[", ":", "rep", "numeric", "nrow", "quantile", "colMeans", "colSums", "ncol", "any", "all", "rev",
  "diff", "which.max", "which.min", "proportions"
)

# An environment that sees base and stats.
standard_functions <- environment(stats::median)

standard_function <- function(name) baseenv()[[name]] %||% standard_functions[[name]]

# The name under which a function is known here, which is likely to be `guess`; NULL for any other function.
known_name <- function(fn, guess = "c") {
  if (any(guess == known_functions) && identical(fn, standard_function(guess))) {
    guess
  } else if (!is_users_function(fn)) {
    Find(function(name) identical(fn, standard_function(name)), known_functions)
  }
}

generic_functions <- c("mean", "median", "quantile")

# Whether the user has a method for plain numbers, which takes the place of R's own.
is_overridden <- function(name, env) {
  any(name == generic_functions) && (exists(paste0(name, ".numeric"), env) || exists(paste0(name, ".double"), env))
}

choose_each <- function(test, yes, no) {
  chosen <- rep_len(as.double(no), length(test))
  taken <- which(test != 0)
  if (length(taken) > 0) chosen[taken] <- if (length(yes) == 1) yes else yes[taken]
  if (anyNA(test)) chosen[is.na(test)] <- NA
  chosen
}

# A longer vector would make a translation that is past its limit.
most_translated_elements <- 24

translated_language <- list(
  known = known_functions, generic = generic_functions, elementwise = elementwise_functions,
  distribution = distribution_functions, neutral = neutral_functions, summary = summary_functions,
  vector = vector_functions, twins = elementwise_twins, most_elements = most_translated_elements,
  standard = standard_functions, known_name = known_name, is_overridden = is_overridden,
  is_users_function = is_users_function
)

# What `fn` makes of these values; NULL if that is not wholly understood. Variables stand for single numbers, or with
# `vectors` for vectors. A list of variables is a short vector. With `subsets`, parts of vectors are kept too:
# `x[x > 0]`, and `sum(x, na.rm = TRUE)` as the sum of such a part.
translate <- function(fn, values, vectors = FALSE, subsets = FALSE) {
  peek(core_translate(fn, values, vectors, subsets, translated_language))
}

constant_value <- function(expr, env) translate(as_function(NULL, expr, env), list())

give_up <- function() stop("The code is not understood.")

# A short vector with a variable in it, such as the ends of an interval, is a list of its elements.
is_variable <- function(value) is.language(value) || (rlang::is_bare_list(value) && any(vapply(value, is.language, NA)))
