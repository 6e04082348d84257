# What models, spaces, losses, priors, estimators and answer keys share.

# Every noun prints as the one line that its format() method gives.
new_noun <- function(fields, noun, class) {
  noun <- sprintf("minimaxr_%s", noun)
  class(fields) <- c(sprintf("%s_%s", noun, class), noun, "minimaxr_noun")
  attr(fields, "format_version") <- format_version
  fields
}

#' @export
format.minimaxr_noun <- function(x, ...) upgrade(x)$label

#' @export
print.minimaxr_noun <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

# The user's own name for a noun that is made of code, or NULL.
check_label <- function(label, call = caller_env()) {
  if (is.factor(label)) label <- as.character(label)
  if (!is.null(label) && !(rlang::is_string(label) && nzchar(trimws(label)))) {
    refuse("{.arg label} must be one piece of text, not {describe(label)}.", call = call)
  }
  as.vector(label)
}

# Returns the noun in the present format. `from_code` names the constructor that makes such a noun of a formula or
# function.
check_noun <- function(x, noun, example, arg = caller_arg(x), call = caller_env(), from_code = NULL) {
  if (!inherits(x, sprintf("minimaxr_%s", noun))) {
    constructor <- is.function(x) && identical(environment(x), topenv())
    refuse(c(
      "{.arg {arg}} must be a {noun}, such as {.code {example}}, not {describe(x)}.",
      i = if (is_taken_apart(x)) "Use {.fn list} or {.fn lapply}: {.fn c} and {.fn sapply} take a {noun} apart.",
      i = if (constructor) "A constructor has to be called: did you leave out the parentheses?",
      i = if (!constructor && (is.function(x) || rlang::is_formula(x)) && !is.null(from_code)) {
        "For code of your own, use {.or {.fn {from_code}}}."
      }
    ), call = call)
  }
  upgrade(x, call)
}

# Whether `x` holds the fields of nouns, without their class.
is_taken_apart <- function(x) {
  rlang::is_bare_list(x) && any(vapply(x[(rownames(x) %||% names(x)) %in% "label"], is.character, NA))
}
