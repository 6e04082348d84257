#' Several models or priors at once
#'
#' How does the answer change with the sample size, the model or the prior? Every verb takes a list in place of its
#' `model` or its `prior`, and answers for each element. Two lists give every pair.
#'
#' * Tables are stacked, as by [rbind()]. The names of the list replace the labels in the column `model` or `prior`.
#'   Tables with different columns, such as those for one mean and for a vector, are refused.
#' * [posterior_dist()] and [minimax()] give a list with the same names. `summary()`, `glance()` and `tidy()` of that
#'   list stack the tables of its elements, under the column `name`.
#'
#' @section Other ways to stack and reshape:
#' `rbind()` and `vctrs::vec_rbind()` keep all that prints and plots need. `dplyr::bind_rows()` keeps the rows, but not
#' every note below them.
#'
#' Unless it is given `id_cols`, `tidyr::pivot_wider()` leaves out the columns of answers that it was not asked to
#' spread, such as `bias`, `error` and `rule`, so that the values come side by side. It also leaves out a `model`, `n`,
#' `loss` or `prior` that all the rows share.
#'
#' @name stacking
#' @examples
#' max_risk(lapply(c(10, 100), model_binomial), est_mle())
#' beliefs <- list(vague = prior_beta(1, 1), sceptic = prior_beta(20, 20))
#' bayes_risk(model_binomial(10), est_mle(), beliefs)
NULL

# A verb opts in with one line, before it changes any argument: see the start of bayes_risk().

any_list <- function(...) {
  for (x in list(...)) {
    if (is_noun_list(x)) return(TRUE)
  }
  FALSE
}

is_noun_list <- function(x) {
  (if (is.object(x)) inherits(x, "minimaxr_list") else is.list(x)) && length(x) > 0 && !is_taken_apart(x)
}

# Calls the verb again for each element of the first of these arguments that is a list, so two lists give all their
# pairs. Results are stacked, and anything else is listed.
for_each <- function(..., frame = caller_env()) {
  arg <- Find(function(name) is_noun_list(frame[[name]]), as.character(rlang::ensyms(...)))
  nouns <- frame[[arg]]
  verb <- rlang::frame_fn(frame)
  given <- given_arguments(frame)
  parts <- lapply(seq_along(nouns), function(i) {
    withCallingHandlers(
      do.call(verb, replace(given, arg, list(nouns[[i]])), quote = TRUE),
      minimaxr_error = function(e) {
        e$body <- c(e$body, i = sprintf("This is for element %d of `%s`.", i, arg))
        stop(as_condition_of(e, frame))
      },
      minimaxr_accuracy = function(w) {
        warning(as_condition_of(w, frame))
        tryInvokeRestart("muffleWarning")
      }
    )
  })
  if (inherits(parts[[1]], "minimaxr_result")) {
    return(stack_results(parts, arg, nouns, frame))
  }
  names(parts) <- names(nouns)
  if (inherits(parts[[1]], "minimaxr_list")) {
    pairs <- t(outer(element_names(parts), element_names(parts[[1]]), paste, sep = ", "))
    parts <- rlang::set_names(do.call(c, unname(parts)), c(pairs))
  }
  structure(parts, class = c("minimaxr_list", "list"))
}

# An element without a name goes by its position.
element_names <- function(x) ifelse(nzchar(rlang::names2(x)), rlang::names2(x), as.character(seq_along(x)))

as_condition_of <- function(condition, frame) replace(condition, "call", list(rlang::frame_call(frame)))

# The values that the caller gave. Estimators take their labels now, while the way they were written is known.
given_arguments <- function(frame) {
  names <- setdiff(names(formals(rlang::frame_fn(frame))), "...")
  given <- mget(Filter(function(name) !eval(call("missing", as.symbol(name)), frame), names), frame)
  if ("estimators" %in% names(given)) {
    estimators <- as_estimator_list(given$estimators, frame)
    given$estimators <- rlang::set_names(estimators, label_estimators(estimators, substitute(estimators, frame)))
  }
  given
}

# The names of the `nouns` replace the labels in `column`. Parts that would still look alike are numbered.
stack_results <- function(parts, column, nouns, call) {
  needed <- function(part) setdiff(names(part), optional_columns())
  odd <- Position(function(part) !identical(needed(part), needed(parts[[1]])), parts)
  if (!is.na(odd)) {
    refuse(c(
      "The results for elements 1 and {odd} of {.arg {column}} have different columns, so they do not stack.",
      i = "For a list of results, use {.fn lapply}."
    ), call = call)
  }
  own <- unlist(Map(function(part, noun) part[[column]][1] %||% as.character(noun), parts, nouns))
  labels <- ifelse(rlang::have_name(nouns), rlang::names2(nouns), own)
  sizes <- vapply(parts, function(part) toString(part[["n"]][1]), "")
  labels <- stats::ave(labels, sizes, FUN = function(alike) make.unique(alike, " #"))
  if (any(labels != own)) parts <- Map(relabel, parts, column, labels)
  do.call(rbind, parts)
}

relabel <- function(result, column, label) {
  in_source <- function(source) {
    source$rows[[column]] <- rep(label, length(source$rows[[1]]))
    source
  }
  result[[column]] <- label
  if (!is.null(attr(result, "source"))) attr(result, "source") <- in_source(attr(result, "source"))
  if (!is.null(attr(result, "stacked"))) attr(result, "stacked") <- lapply(attr(result, "stacked"), in_source)
  if (column == "model") names(attr(result, "models")) <- label
  result
}

#' @export
print.minimaxr_list <- function(x, ...) {
  print(unclass(x), ...)
  invisible(x)
}

stack_tables <- function(x, table_of, ...) {
  tables <- lapply(x, function(each) table_of(each, ...))
  vctrs::vec_rbind(!!!rlang::set_names(tables, element_names(x)), .names_to = "name")
}

#' @export
glance.minimaxr_list <- function(x, ...) stack_tables(x, glance, ...)

#' @export
tidy.minimaxr_list <- function(x, ...) stack_tables(x, tidy, ...)

#' @export
summary.minimaxr_list <- function(object, ...) stack_tables(object, summary, ...)
