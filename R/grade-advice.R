# What to tell a student whose code fails, where R's own message does not point to the cause.

# `answer` is what the `expr` gave, if it got that far.
fault_advice <- function(error, expr, answer, env, key) {
  code <- c(expr, if (is.function(answer)) body(answer) else if (is.call(answer)) answer)
  names <- unique(c(key$variable, "n", "d", unlist(lapply(code, all.vars))))
  not_found <- gettextf("could not find function \"%s\"", names, domain = "R")
  product <- unlist(lapply(code, unwritten_products, names[not_found %in% conditionMessage(first_cause(error))]))[[1]]
  if (is.null(product)) {
    return(c(
      sprintf("It uses %s, which has no value.", quoted(unset_letters(expr, env, key))),
      if ("e" %in% free_variables(expr) && !exists("e", env)) "For a power of e, write `exp(x)`."
    ))
  }
  sprintf("A product needs its `*`: write `%s`.", deparse1(call("*", product[[1]], call("(", product[[2]]))))
}

# The calls such as `2(x + 1)`, `(1 - p)(p)`, or `theta(1 - theta)` if "theta" is one of the `names`.
unwritten_products <- function(code, names) {
  if (is.call(code)) {
    head <- code[[1]]
    is_factor <- is.numeric(head) || rlang::is_symbol(head, names) ||
      (is.call(head) && !any(c("function", "::", "$", "[[", "Vectorize") %in% all.names(head)))
    c(unlist(lapply(as.list(code), unwritten_products, names)), if (is_factor && length(code) == 2) code)
  }
}

# Such as the `q` of p * q. R finds a function of that name, so its own error does not point there.
unset_letters <- function(expr, env, key) {
  free <- setdiff(intersect(free_variables(expr), c(letters, LETTERS)), variable_in(expr, key))
  Filter(function(name) is.function(get0(name, with_sizes(env, key$model))), free)
}

# For `text` that does not parse, such as `2x`, or a formula copied from the page with its minus sign.
syntax_advice <- function(error, text) {
  says <- function(text) grepl(gettext(text, domain = "R"), conditionMessage(error), fixed = TRUE)
  foreign <- regmatches(text, regexpr("[^\\p{L}[:ascii:]]", text, perl = TRUE))
  c(
    if (says("unexpected symbol") || says("unexpected numeric constant")) "Does a product lack its `*`?",
    if (says("','")) "Write a decimal with a point, and several numbers as `c(0.2, 0.8)`.",
    sprintf("R does not know the sign %s: type the formula with `-`, `*` and `^`.", quoted(foreign))
  )
}

line_advice <- function(text) {
  if (any(grepl("[^+*/,( ] *\n *[+]", text))) "A line that starts with `+` is a new step: end the line before with it."
}
