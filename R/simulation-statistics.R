# Finds the statistics of `x` in a rule that the core can compute for a whole batch.

# For each, the arguments that it may have.
statistic_signatures <- list(
  mean = function(x, trim, na.rm) NULL, # nolint: object_name_linter.
  quantile = function(x, probs, na.rm, names) NULL, # nolint: object_name_linter.
  median = function(x, na.rm) NULL, # nolint: object_name_linter.
  sum = function(x) NULL, min = function(x) NULL, max = function(x) NULL,
  var = function(x) NULL, sd = function(x) NULL, length = function(x) NULL
)

# `parameter` is the trim of a mean or the probability of a quantile. `key` is the variable that stands for the value.
new_statistic <- function(name, parameter = 0) {
  list(name = name, parameter = parameter, key = sprintf(".%s_%a", name, as.double(parameter)))
}

# How far a statistic of `size` values moves when each of them moves by 1.
shift_gain <- function(name, size) switch(name, sum = size, var = , sd = , length = 0, 1)

# The code as a function of such `statistics`, or NULL if it reads the data in any other way.
with_batch_statistics <- function(code) {
  statistics <- list()
  variable_for <- function(parameter, name) {
    statistic <- new_statistic(name, parameter)
    statistics[[statistic$key]] <<- statistic
    as.name(statistic$key)
  }
  code$body <- replace_data_calls(code, names(statistic_signatures), function(name, expr) {
    arguments <- constant_arguments(expr, statistic_signatures[[name]], code)
    if (is.null(arguments)) {
      NULL
    } else if (name == "quantile") {
      quantile_call(arguments, variable_for)
    } else if (length(trim <- arguments$trim %||% 0) == 1) {
      variable_for(trim, name)
    }
  })
  if (length(statistics) > 0 && !reads_data(code)) {
    list(body = code$body, variables = names(statistics), env = code$env, statistics = statistics)
  }
}

# The values of a call's arguments other than the data; NULL unless they fit the signature and are fixed numbers.
constant_arguments <- function(expr, signature, code) {
  if (length(expr) == 2) {
    return(list())
  }
  matched <- tryCatch(as.list(match.call(signature, expr))[-1], error = function(e) NULL)
  values <- lapply(matched[-1], constant_value, code)
  if (identical(matched[["x"]], expr[[2]]) && all(lengths(values) > 0)) values
}

constant_value <- function(expr, code) {
  varying <- c(code$variables, local_names(code$body))
  pure <- all(setdiff(all.names(expr), all.vars(expr)) %in% c("c", "(", ":", selectors, elementwise_names))
  value <- if (pure && !any(all.vars(expr) %in% varying)) peek(expr, code$env)
  if ((is.numeric(value) || is.logical(value)) && !anyNA(value)) value
}

# The quantiles as a call of c(), with the names that R gives them.
quantile_call <- function(arguments, variable_for) {
  probs <- arguments$probs
  if (is.numeric(probs) && all(probs >= 0 & probs <= 1)) {
    variables <- lapply(probs, variable_for, "quantile")
    names(variables) <- names(do.call(stats::quantile, c(list(0), arguments)))
    as.call(c(quote(base::c), variables))
  }
}
