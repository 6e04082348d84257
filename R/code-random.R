# Whether users' code draws random numbers.

random_functions <- c(
  "sample", "sample.int", "jitter", "runif", "rnorm", "rbinom", "rbeta", "rgamma", "rexp", "rpois", "rt", "rchisq",
  "rcauchy", "rlogis", "rlnorm", "rgeom", "rhyper", "rmultinom", "rnbinom", "rweibull", "rf"
)

random_state <- function() globalenv()$.Random.seed

# By name first, which also finds a draw that only rare data reach, and then by watching the generator.
draws_random_numbers <- function(code, fn, model) {
  calls <- function(part) any(random_functions %in% setdiff(all.names(part$body), all.vars(part$body)))
  if (any(vapply(reachable_code(code), calls, NA))) {
    return(TRUE)
  }
  statistics <- typical_statistics(model, nearest_in(model$space$range, 0))
  trial <- statistics[unique(round(seq(1, length(statistics), length.out = 25)))]
  before <- random_state()
  # A failure at one of these values is reported later, if such data can occur.
  suppressWarnings(peek(as.call(list(fn, trial)), emptyenv()))
  !identical(before, random_state())
}

without_randomness <- function(fn, what, call) {
  force(fn)
  function(statistic) {
    before <- random_state()
    estimates <- fn(statistic)
    if (!identical(before, random_state())) {
      refuse(c(
        "{what} draws random numbers, but only for some data and out of sight.",
        i = "Call the generator, such as {.fn runif}, in the rule itself. It will then be simulated."
      ), "code", call)
    }
    estimates
  }
}
