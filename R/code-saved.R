# Code that a noun or a result holds, as read_code() is to read it. Version 0.1.0 stored it by other rules: `n` was
# always the model's, an argument with no value was left out, and a formula needed to read nothing. Such code is known
# by the mark of keep_code() that it lacks.
saved_code <- function(code, variables, model = NULL) {
  if (!is_keepable(code) || isTRUE(attr(environment(code), "kept"))) {
    return(code)
  }
  if (!is.function(code)) code <- as_function(variables, code[[2]], environment(code))
  idle <- setdiff(c(required_arguments(code), "n"), names(formals(code))[seq_along(variables)])
  formals(code) <- formals(code)[!names(formals(code)) %in% idle]
  `environment<-`(code, with_n(environment(code), offered_n(model)))
}

read_saved_code <- function(code, variables, what, call, model = NULL) {
  read_code(saved_code(code, variables, model), variables, what, call, model, needs = NULL)
}
