# A rule that speaks of outcomes or actions by name, as one from numbers to numbers. See ?naming.

with_names_read <- function(code, model, loss) {
  outcomes <- outcome_names(model)
  if (is.null(outcomes) && is_wordless(code)) {
    return(code)
  }
  actions <- action_names(model, loss)
  if (is.null(c(outcomes, actions)) && !has_numbered_actions(model, loss)) {
    return(code)
  }
  what <- code$what
  call <- code$call
  words <- code_words(code$parts)
  data <- outcome_form(words, outcomes, actions, what, call)
  if (is.null(data) && length(c(words$text, intersect(naming_functions, code$names))) == 0) {
    return(code)
  }
  # A simulation calls this for every sample, so a known name skips the checks.
  number <- function(action) {
    known <- match(action, names(actions))
    if (all(is.character(action), !is.na(known))) actions[known] else as_actions(action, model, loss, what, call)
  }
  scope <- list(rule = code$fn, as_data = data, number = number)
  body <- if (is.null(data)) quote(number(rule(x))) else quote(number(rule(as_data(x))))
  replace(code, "fn", list(as_function("x", body, list2env(scope, parent = baseenv()))))
}

# These give text that the code need not hold.
naming_functions <- c("names", "colnames", "rownames", "dimnames")

# Whether code has plainly no text to give, which spares most rules the walk in code_words().
is_wordless <- function(code) {
  words <- any(naming_functions %in% code$names)
  for (part in code$parts) {
    words <- any(words, part$has_text)
    for (value in part$values) words <- words | !(is.numeric(value) | is.function(value))
  }
  !words
}

# A function from the outcomes' numbers to the form in which the code expects them; NULL if that is as numbers.
outcome_form <- function(words, outcomes, actions, what, call) {
  # Text such as "1" could as well be compared with the number itself.
  names <- names(outcomes)[is.na(suppressWarnings(as.numeric(names(outcomes))))]
  by_place_differs <- function(tags) any(tags %in% names) && !identical(tags, names(outcomes))
  looked_up <- any(vapply(words$tags, by_place_differs, NA))
  strange <- name_values(setdiff(words$met_text, names(actions)))
  as_numbered(strange, outcomes, "Text that a rule compares with `x`", "outcomes", call)
  if (length(words$met_numbers) > 0) {
    if (any(words$met_text %in% names)) {
      refuse(c("{what} treats {.var x} both as a name and as a number.", i = "Use one or the other."), "code", call)
    }
  } else if (looked_up) {
    function(x) names(outcomes)[match(x, outcomes)]
  } else if (any(c(words$compared, setdiff(words$text, names(actions))) %in% names)) {
    levels <- ordered(names(outcomes), names(outcomes))
    function(x) levels[match(x, outcomes)]
  }
}

# The `text` in code and in the variables that it reads, and the part of that which is `compared` with anything. The
# `tags` are those of each vector or switch() in which an element could be looked up. `met_text` is what the data
# themselves are compared with, and `met_numbers` what else an operator joins them with.
code_words <- function(parts) {
  words <- list()
  add <- function(field, found) words[[field]] <<- c(words[[field]], found)
  tests <- c(comparisons, "%in%", "match", "identical")
  data <- as.name(names(formals(parts[[1]]$fn))[1] %||% "x")
  # Returns the text in `item`.
  visit <- function(item, part) {
    if (is.symbol(item)) {
      return(text_values(part$values[[as.character(item)]]))
    }
    add("tags", list(lookup_tags(item)))
    if (!has_elements(item)) {
      return(text_values(item))
    }
    items <- Filter(Negate(rlang::is_missing), as.list(item))
    text <- unlist(lapply(items, visit, part), use.names = FALSE)
    if (rlang::is_call(item, tests)) add("compared", text)
    on_data <- c(identical(part$fn, parts[[1]]$fn), any(vapply(items, identical, NA, data)))
    if (all(on_data, rlang::is_call(item, c(tests, "+", "-", "*", "/")))) {
      if (length(text) > 0) add("met_text", text) else add("met_numbers", leaves(item)$numbers)
    }
    text
  }
  for (part in parts) {
    if (is_users_function(part$fn)) add("text", visit(c(body(part$fn), formals(part$fn), part$values), part))
  }
  words
}

has_elements <- function(item) is.call(item) || (is.list(item) && !inherits(item, "minimaxr_noun"))

lookup_tags <- function(item) {
  if (is.atomic(item)) {
    names(item)
  } else if (rlang::is_call(item, c("c", "list", "switch"))) {
    names(item)[-seq_len(1 + rlang::is_call(item, "switch"))]
  }
}
