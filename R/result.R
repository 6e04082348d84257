# The tibbles that the verbs return.

# `columns` come first. The `model`, `n` and `loss` of the problem follow, so that results stack. `source` holds what a
# plot needs to draw more than the rows themselves, and `models` the traits of the model under its label. Last come the
# columns that only some problems have: users' names, and the losses that the `rules` were built for.
new_result <- function(columns, class, problem, loss = TRUE, source = NULL, rules = NULL) {
  # Without a class, reading a field looks for no method.
  model <- unclass(problem$model)
  size <- length(columns[[1]])
  columns$model <- label <- model_label(model)
  columns$n <- columns[["n"]] %||% model$n
  if (loss) columns$loss <- problem$loss$label
  for (i in seq_along(columns)[lengths(columns) != size]) columns[[i]] <- rep_len(columns[[i]], size)
  if (has_several_parameters(model)) columns <- with_coordinate_columns(columns)
  columns <- with_name_columns(columns, model, problem$loss)
  built <- vapply(rules, function(rule) rule[["loss"]]$label %||% NA_character_, "")
  if (any(built != problem$loss$label, na.rm = TRUE)) columns$built_for <- unname(built[columns$estimator])
  if (!is.null(source)) source$rows <- columns
  attributes(columns) <- list(
    names = names(columns), row.names = .set_row_names(size), source = source,
    models = `names<-`(list(model_traits(model)), label), format_version = format_version,
    class = c(paste0("minimaxr_", class), "minimaxr_result", "tbl_df", "tbl", "data.frame")
  )
  columns
}

# The columns that only some problems have. They are NA for the other rows of a stack.
optional_columns <- function() c(name_columns, "built_for", unlist(coordinate_columns, use.names = FALSE))

check_rows <- function(..., call = caller_env()) check_size(prod(...), "The result", "rows", call = call)

# Vectors come as the rows of a matrix. A result lists them, beside their norms.
theta_column <- function(theta) if (is.matrix(theta)) core_rows(theta) else theta

norm_column <- function(theta) {
  if (is.list(theta)) theta <- do.call(rbind, theta)
  if (is.matrix(theta)) list(norm = row_norms(theta))
}

# In a model of several parameters, a short vector has a column for each coordinate in place of its norm.
coordinate_columns <- list(theta = paste0("theta", 1:4), statistic = paste0("statistic", 1:4))

with_coordinate_columns <- function(columns) {
  columns$norm <- NULL
  for (name in names(coordinate_columns)) {
    points <- columns[[name]]
    if (is.list(points) && length(points[[1]]) <= length(coordinate_columns[[name]])) {
      values <- matrix(unlist(points, use.names = FALSE), ncol = length(points))
      added <- rlang::set_names(core_rows(values), coordinate_columns[[name]][seq_len(nrow(values))])
      columns <- append(columns, added, match(name, names(columns)))
    }
  }
  columns
}

method_of <- function(exact) c("quadrature", "exact")[exact + 1]

# As rep(each =), in a third of the time.
repeat_each <- function(values, times) rep.int(values, rep.int(times, length(values)))

# Lists with the same names, joined name by name.
stack_columns <- function(parts) {
  names(parts) <- NULL
  `names<-`(.mapply(c, parts, NULL), if (length(parts) > 0) names(parts[[1]]))
}

# The arguments that give a result's risk curves again.
new_source <- function(problem, estimators, rules, ...) {
  estimators <- lapply(as_estimator_list(estimators, problem$call), keep_code, "x", problem$model)
  names(estimators) <- names(rules)
  c(problem["model"], list(estimators = estimators), problem[c("loss", "reps", "simulate")], list(...))
}
