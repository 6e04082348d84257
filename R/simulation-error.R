# How far a simulated mean may be from the truth.
#
# The usual standard error is 0 for a sample with no variation, and too small for one whose variation rests on a few
# events. So, as in the Agresti-Coull interval, one more event is allowed for. It is as extreme as any that was seen or,
# where the loss never varied, as large as the rule is found to give on other data.

# The chance that noise passes any of the tests of one verdict.
false_alarm <- 0.001

# Risks that agree to this share are equal but for rounding, which grows with the distance of theta from 0.
same_risk <- 1e-7

# The standard errors of a study's means. `unseen` is from unseen_losses().
risk_errors <- function(losses, unseen, reps) {
  event <- pmax(extreme_deviation(losses, 1), extreme_deviation(losses, -1), unseen)
  hypotenuse(losses$error, event / reps)
}

# How many standard errors a difference must span, for a chance of `false_alarm` that noise passes any of `tests` tests.
noise_span <- function(reps, tests = 1) stats::qt(false_alarm / (2 * tests), reps - 1, lower.tail = FALSE)

# How far the true means may lie above (`side` 1) or below (-1) a study's, at that same chance. The t bound serves where
# events are many. Where they are few, one that is expected k times is missed with chance exp(-k): the "rule of three".
noise_margin <- function(found, side, unseen, reps, tests) {
  missed_events <- -log(false_alarm / (2 * tests))
  event <- pmax(extreme_deviation(found, side), unseen)
  hypotenuse(noise_span(reps, tests) * found$error, missed_events * event / reps)
}

# One infinite value settles a mean, so it has no deviation.
extreme_deviation <- function(found, side) {
  ifelse(is.finite(found$mean), abs((if (side > 0) found$highest else found$lowest) - found$mean), 0)
}

hypotenuse <- function(a, b) replace(a, TRUE, Mod(complex(real = a, imaginary = b)))
