# Objects that earlier versions saved, with what those versions computed from them: see fixtures/write-saved.R.
saved <- do.call(c, lapply(list.files(test_path("fixtures"), "^saved-.*[.]rds$", full.names = TRUE), readRDS))

# What a later version must reproduce. It may add columns, reword labels and estimate its errors afresh.
numbers_in <- function(value, like = value) {
  if (is.list(like)) {
    parts <- setdiff(names(like) %||% seq_along(like), "error")
    lapply(parts, function(part) numbers_in(value[[part]], like[[part]]))
  } else if (!is.character(like)) {
    value
  }
}

closures_in <- function(object) {
  if (is.list(object)) {
    return(unlist(lapply(unname(unclass(object)), closures_in)))
  }
  if (typeof(object) == "closure" && environmentName(environment(object)) == "") {
    held <- Filter(function(part) !identical(part, object), as.list(environment(object)))
    c(object, closures_in(held))
  }
}

test_that("saved objects give the numbers that they gave when they were saved", {
  for (name in names(saved)) {
    case <- saved[[name]]
    now <- eval(case$use, list(object = case$object))
    expect_equal(numbers_in(now, case$value), numbers_in(case$value), tolerance = 1e-7, info = name)
  }
})

test_that("saved objects print and plot", {
  for (case in saved) expect_output(print(case$object), "[a-z0-9]")
  skip_on_cran()
  drawable <- c("minimaxr_result", "minimaxr_fit", "minimaxr_prior")
  for (name in setdiff(names(saved), c("flat", "jeffreys"))) {
    if (inherits(saved[[name]]$object, drawable)) expect_draws(autoplot(saved[[name]]$object))
  }
})

test_that("every function that a saved model calls by name is still there", {
  closures <- closures_in(lapply(saved, `[[`, "object"))
  expect_gt(length(closures), 10)
  called <- function(expr) {
    if (is.call(expr)) c(if (is.symbol(expr[[1]])) as.character(expr[[1]]), unlist(lapply(as.list(expr), called)))
  }
  for (fn in closures) {
    lost <- Filter(function(name) !exists(name, environment(fn)), setdiff(called(body(fn)), names(formals(fn))))
    expect_length(lost, 0)
  }
})

test_that("every constructor has a saved object", {
  script <- all.names(parse(test_path("fixtures", "write-saved.R")))
  constructors <- grep("^(model|loss|prior|est|space|key)_", getNamespaceExports("minimaxr"), value = TRUE)
  expect_setequal(setdiff(constructors, script), c("loss_value", "prior_probability"))
})

test_that("code that version 0.1.0 stored keeps its meaning", {
  # That version kept the workspace's n, and put the model's in its place.
  stored <- function(code) `environment<-`(code, list2env(list(n = 100, k = 0.5), parent = globalenv()))
  lottery <- est_random(list(~x, ~x))
  lottery$estimators <- list(share = stored(function(x, unused) x / n), fixed = stored(~k))
  expect_close(risk_at(model_binomial(8), lottery, 0.5), 1 / 64)
})
