# The copy of users' code that a noun or a result keeps.

# R would look up the code's variables at each use, in a workspace that changes and that saveRDS() leaves behind, or in
# a function's frame that saveRDS() writes out whole. So this gives a formula or function environments of its own, with
# the present values of what it names, and a `model`'s n where it has none. `variables` are a formula's arguments.
keep_code <- function(code, variables = NULL, model = NULL) {
  seen <- new.env(hash = FALSE)
  copy <- copy_code(code, variables, model, seen)
  # A copy would cut code off from the variables that it sets with `<<-`, so those stay `live`.
  if (length(seen$set_above) == 0) copy else copy_code(code, variables, model, list2env(list(live = seen$set_above)))
}

copy_code <- function(code, variables = NULL, model, seen) {
  if (typeof(code) == "list" && !inherits(code, "minimaxr_noun")) {
    return(rapply(code, copy_code, "function", how = "replace", model = model, seen = seen))
  }
  if (!is_keepable(code)) {
    if (is.function(code)) seen$set_above <- c(seen$set_above, unlist(lapply(code_parts(code), `[[`, "set_above")))
    return(code)
  }
  # Functions may call each other in a ring.
  for (pair in seen$pairs) {
    if (identical(pair$original, code)) {
      return(pair$copy)
    }
  }
  kept <- new.env(hash = FALSE, parent = emptyenv())
  copy <- code
  environment(copy) <- kept
  seen$pairs <- c(seen$pairs, list(list(original = code, copy = copy)))
  fill_kept(kept, code, if (is.function(code)) names(formals(code)) else variables, model, seen)
  copy
}

fill_kept <- function(kept, code, arguments, model, seen) {
  env <- environment(code)
  found <- leaves(code)
  seen$set_above <- c(seen$set_above, found$set_above)
  names <- unique.default(found$names[!found$names %in% arguments])
  live <- names %in% seen$live
  parent <- if (any(live) || needs_workspace(code, names, env)) env else topenv(env, NULL)
  # One for each frame lets a name be a function in one and a number in another.
  for (frame in rev.default(core_workspace(env))) {
    values <- frame_values(c(names[!live], method_names(names, frame)), list(frame))
    if (length(values) > 0) {
      parent <- list2env(lapply(values, copy_code, model = model, seen = seen), new.env(FALSE, parent))
    }
  }
  parent.env(kept) <- parent
  if ("n" %in% names && !is.null(model) && is.null(visible_n(env))) kept$n <- offered_n(model) %||% 1
}

# A function with a class is left alone, as its methods may read its environment.
is_keepable <- function(code) {
  (identical(class(code), "formula") && !is.null(environment(code))) || (is_users_function(code) && !is.object(code))
}

# A name that is made up at run time, or defined later, still has to be looked up.
needs_workspace <- function(code, names, env) {
  unknown <- NULL
  for (name in names[nzchar(names) & names != "n"]) unknown <- c(unknown, if (!exists(name, env)) name)
  any(names %in% c(reflective_functions, "...")) ||
    (length(unknown) > 0 && any(unknown %in% free_names(if (is.function(code)) code else code[[length(code)]])))
}
