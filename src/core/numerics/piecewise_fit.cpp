// How a Piecewise is built: tiles are fitted, and split at edges or in half until they converge.
#include <cfenv>
#include <utility>

#include "core/numerics/edge.h"
#include "core/numerics/piecewise.h"

namespace minimaxr {
namespace {

struct PieceSettings {
  double tolerance = 1e-13;  // relative to the local variation of the function; absolute for a logarithm
  std::size_t max_pieces = 200000;  // bounds the memory; optional splits stop at half of it
  double dynamic_range = 300;       // a wider range of sizes in a piece would lose the small values' digits
  double variation_span = 4;        // in resolutions: the span over which the variation is taken
  double converging = 1e-6;         // a relative error below this calls for bisection, not an edge search
  double fast_fall = 1e3;           // so do last coefficients this many times smaller than the middle ones,
  double wavy = 0.1;  // and an error above this share of the oscillation, which no single edge can cause
  double trim_share = 1.0 / 8;    // of the tolerance: smaller trailing coefficients are dropped
  double log_oscillation = 1e3;   // a logarithm that varies less is trimmed only to `tolerance`
  double least_width = 256;       // in roundings of x: a narrower piece is a constant
  double end_roundings = 64;      // an edge within this many roundings of an end is at the end,
  double end_share = 1e-13;       // as is one within this share of the span
  std::size_t cheap_steps = 32;   // for each zoom of an edge search, where calls cost more than values
  std::size_t costly_steps = 10;  // and where values cost more
  // Tiles, as powers of 2 times the resolution. Wider ones need fewer calls and more splitting.
  int doubling_tile = 3;  // the innermost of those that double
  int even_tile = 5;      // each of the even ones
  int even_bits = 30;     // even tiles are at least 2^-this of |x| wide
  double hint_ratio = 8;  // tiles narrow by this factor towards a hint
  // The even grid on which the fit of a black box is checked.
  double probes_per_resolution = 16;         // narrower features may be missed
  double min_probes = 8;                     // fewer would add nothing to the nodes
  std::size_t max_probes = 256;              // for one piece
  double probe_offset = 0.4142135623730951;  // sqrt(2) - 1, so that no probe is a round number
  double probe_misfit = 50;  // in tolerances, since the last coefficients understate the error
  // Limits that keep the arithmetic in range.
  double least_tile = 0x1p-997;  // next to 0
  double least_span = 1e-300;    // its reciprocal must be finite
  double least_noise = 1e-305;   // values that are about to underflow have lost digits
};
constexpr PieceSettings kPiece;

// Tells a function's own noise, at which splitting must stop, from detail. All are tuned: looser values blur
// detail, and tighter ones split noise into many pieces.
struct NoiseTestSettings {
  double of_oscillation = 1e-4;   // noise is below this share of the oscillation over one resolution,
  double of_level = 1e-9;         // or below this share of the level
  double most_oscillation = 0.1;  // and never above this share of the piece's oscillation
  double least_gain = 8;          // a split that divides the error by less has stagnated
  double above_tolerance = 100;   // an error this many times a tolerance is checked for detail
  double far_above = 1e3;         // this many times larger is another order of size
  double falling = 10;            // coefficients still fall if the middle ones are this many times the last
  double finest_detail = 4e-4;    // jumps closer than this share of the resolution are taken for noise
  // The short span that is tested for smoothness is at most 1 / this of the piece.
  double test_parts = 128;
  double test_roundings = 512;  // but it is at least this many roundings of x wide
  double test_gain = 30;        // it is smooth if its error is this many times smaller
  double safety = 4;            // the factor on the error of a noisy piece
};
constexpr NoiseTestSettings kNoiseTest;

// Noise that consists of many small jumps: a solver inside the code stops a step sooner, or a difference has
// few digits left. Only jumps within the code's `Values::slack` count.
struct JumpNoiseSettings {
  double cancellation = 2e-15;  // the slack of any code, as a share of its largest value up to 1
  double of_variation = 0.02;   // they are below this share of the resolution, or of the change over one,
  double half_digits = 1e-7;    // plus this share of the value, since a minimiser has no more digits,
  double of_logarithm = 0.01;   // or below this in a logarithm
  double above_tolerance = 16;  // a step of fewer tolerances is a kink or a slope
  double fit_share = 0.5;       // a fit is as good as the noise allows if its error is this share of a jump,
  double reported_share = 0.5;  // and this share of that is its least error, as jumps hide between nodes
  double all_noise = 0.1;       // a logarithm with this much noise has no digits, and is taken for -Inf
  std::size_t far_probes = 24;  // for a piece too wide to be probed closely; a solver's calls are costly
};
constexpr JumpNoiseSettings kJumpNoise;

// The power law or logarithm at a singular end.
struct PowerLawSettings {
  int end_bits = 36;             // it takes over at 2^-this of |end|, before the rounding of x shows,
  int span_bits = 48;            // or at 2^-this of the span,
  double early_share = 1e-6;     // or from this share on if its exponent is already steady
  double most_drift = 0.01;      // an exponent that drifts by a larger share is no power law,
  int peak_bits = 43;            // and pieces then go on to 2^-this of |end|,
  double peak_error = 1e-5;      // or until one fits to this share of its oscillation
  double logarithm_gain = 100;   // a logarithm must fit this many times better than a power
  double least_exponent = 1e-6;  // a smaller one is a constant
  double snap_drifts = 4;        // an exponent within this many drifts of a multiple of 1/2,
  double snap = 1e-12;           // plus this, is that multiple
};
constexpr PowerLawSettings kPowerLaw;

// Takes huge values for infinite. A user's code also gets slack for cancellation, as in 1 - pnorm(x).
BatchFunction as_fitted(BatchFunction f, const Sampling& sampling) {
  const double share = sampling.black_box && !sampling.logarithmic ? kJumpNoise.cancellation : 0;
  return [f = std::move(f), share, size = 0.0](const std::vector<double>& x) mutable {
    Values y = f(x);
    for (double& value : y.values) {
      if (std::abs(value) > kLargestFitted) value *= kInf;
      if (std::abs(value) > size) size = std::min(1.0, std::abs(value));
    }
    y.slack += share * size;
    return y;
  };
}

// Whether each value costs a run of a solver, and so more than a call of the host does.
bool calls_solver(const Sampling& sampling, const double slack) {
  return !sampling.logarithmic && slack > kJumpNoise.cancellation;
}

// The smallest size that the values keep over three neighbouring nodes.
double local_size(const Block& y) {
  double least = kInf;
  for (std::size_t i = 2; i < kBlock; ++i) {
    least = std::min(least, std::max({std::abs(y[i - 2]), std::abs(y[i - 1]), std::abs(y[i])}));
  }
  return least;
}

// Whether the error of a fit comes from detail, not noise: only detail leaves a short span beside `at`
// smooth.
bool has_detail(const BatchFunction& f, const Piece& piece, const double at, const double resolution) {
  const double step =
      std::max(std::min(kNoiseTest.finest_detail * resolution, piece.span.width() / kNoiseTest.test_parts),
               kNoiseTest.test_roundings * kEpsilon * std::abs(at));
  const auto smooth_on = [&](const Interval& span) {
    if (!piece.span.contains(span.lower) || !piece.span.contains(span.upper)) return false;
    const Block x = fitting_nodes(span);
    const std::vector<double> y = f({x.begin(), x.end()}).values;
    return Piece::fit(span, x, tabulate([&](const std::size_t i) { return y[i]; })).error <
           piece.error / kNoiseTest.test_gain;
  };
  return smooth_on({at - step, at}) || smooth_on({at, at + step});
}

// Whether a piece is rough all over because its code passes through subnormal numbers, as dnorm(x) / pnorm(x)
// does near -38. Such noise grows to any size, and its steps are too many to locate.
bool underflows_to_noise(const BatchFunction& f, const Piece& piece, const double resolution) {
  const double at = piece.span.lower + kPiece.probe_offset * piece.span.width();
  std::feclearexcept(FE_UNDERFLOW);
  return !has_detail(f, piece, at, resolution) && std::fetestexcept(FE_UNDERFLOW) != 0;
}

// Whether a log density is fitted less well than its values allow. The tolerance assumes that x was rounded,
// which need not be so, and the absolute error of a logarithm is the relative error of the density.
bool may_gain_digits(const Sampling& sampling, const Piece& piece) {
  return sampling.logarithmic && piece.error > kNoiseTest.above_tolerance * kPiece.tolerance &&
         piece.error > kNoiseTest.far_above * kEpsilon * largest(piece.coefficients);
}

// Whether the last coefficients of a fit are well below those in the middle, as those of noise are not.
bool still_falling(const Piece& piece, const double factor = kNoiseTest.falling) {
  const auto* const middle = piece.coefficients.begin() + kBlock / 3;
  return std::any_of(middle, middle + 4, [&](const double c) { return std::abs(c) > factor * piece.error; });
}

}  // namespace

Piecewise::Piecewise(BatchFunction f, Sampling sampling)
    : f_(as_fitted(std::move(f), sampling)), sampling_(std::move(sampling)) {
  sort_unique(sampling_.hints);
}

Interval Piecewise::tile(const double x) const {
  if (sampling_.relative && x < kPiece.least_tile) return {0, kPiece.least_tile};
  int base =
      std::ilogb(sampling_.resolution_at(x)) + (sampling_.doubling ? kPiece.doubling_tile : kPiece.even_tile);
  if (sampling_.relative) base = std::min(base, std::ilogb(x));
  // A negative power of two opens the octave on its right.
  const int octave = x == 0 ? base : std::ilogb(x < 0 ? std::nextafter(x, 0.0) : x);
  const double width = std::ldexp(1.0, std::max(base, octave - (sampling_.doubling ? 0 : kPiece.even_bits)));
  const double lower = x < 0 ? std::min(-1.0, std::floor(x / width)) * width : std::floor(x / width) * width;
  Interval span = sampling_.domain.meet({lower, lower + width});
  const std::vector<double>& hints = sampling_.hints;
  const auto above = std::upper_bound(hints.begin(), hints.end(), x);
  if (above != hints.end()) span.upper = std::min(span.upper, *above);
  if (above != hints.begin()) span.lower = std::max(span.lower, *(above - 1));
  if (!sampling_.black_box || !sampling_.doubling) return span;

  // A user's code may have detail beside any hint, as it may beside 0, so the tiles narrow towards those too.
  const double reach = span.width() / 4;
  for (auto hint = above - (above == hints.begin() ? 0 : 1); hint != hints.end() && hint <= above; ++hint) {
    for (double step = std::ldexp(1.0, base); step < reach; step *= kPiece.hint_ratio) {
      const double cut = hint == above ? *hint - step : *hint + step;
      span = span.meet(cut > x ? Interval{-kInf, cut} : Interval{cut, kInf});
    }
  }
  return span;
}

Piecewise::Entry& Piecewise::fit(const Interval& span) {
  if (entries_.size() > kPiece.max_pieces) {
    throw Failure("A function has too many jumps to integrate, near " + shown(span.lower) + ".",
                  "At most " + shown(kPiece.max_pieces) +
                      " smooth pieces can be held. Does it round, or draw random numbers?");
  }
  Entry& entry = entries_[span.lower];
  if (span.width() <= kPiece.least_width * kEpsilon * span.magnitude() || span.width() < kPiece.least_span) {
    return entry = Entry::exact(Piece::constant(span, f_({span.middle()}).values[0]));
  }
  const Block x = fitting_nodes(span);
  const Values sampled = f_({x.begin(), x.end()});
  const Block y = tabulate([&](const std::size_t i) { return sampled.values[i]; });

  const double noise = std::max(sampled.noise, kPiece.least_noise);
  entry = {Piece::fit(span, x, y), noise};
  if (sampling_.logarithmic) entry.slack = sampled.slack;
  if (entry.piece.flat()) {
    // Values that are all rounded alike are no better for it.
    entry.piece.error = std::max(entry.piece.error, sampled.noise);
    return entry;
  }

  const auto [least, most] = std::minmax_element(y.begin(), y.end());
  entry.oscillation = *most - *least;
  entry.sampled = {*least, *most};
  const double largest = Interval{*least, *most}.magnitude();
  if (!sampling_.logarithmic) {
    const double scale =
        sampling_.resolution_at(span.lower) * std::max(1.0, entry.oscillation / span.width());
    entry.slack = std::min(sampled.slack, kJumpNoise.of_variation * scale + kJumpNoise.half_digits * largest);
  }
  // A logarithm must be right where it is nearest 0, even at a single node, as the mass may all be there.
  const double local =
      sampling_.logarithmic ? std::max(1.0, std::abs(Interval{*least, *most}.clamp(0))) : local_size(y);
  const bool narrow = !sampling_.logarithmic && span.width() <= sampling_.resolution_at(span.lower) / 2;
  // Rounding of the large values must not swamp the small ones.
  if (largest > kPiece.dynamic_range * local && !narrow && noise < kEpsilon * largest) {
    entry.tolerance = -1;
    return entry;
  }
  const double variation =
      entry.oscillation *
      std::min(1.0, kPiece.variation_span * sampling_.resolution_at(span.lower) / span.width());
  const double rounding =
      kEpsilon * largest + kEpsilon * entry.oscillation * (span.magnitude() / span.width());
  const double wanted =
      kPiece.tolerance * (sampling_.logarithmic ? 1 : std::min(narrow ? largest : local, variation));
  entry.tolerance = std::max({wanted, 2 * rounding, noise});
  // An edge is located only so well, and an outer node may lie just past it. A level stretch must still keep
  // its exact value, since that may tie with theta.
  if (entry.piece.error <= entry.tolerance &&
      std::all_of(y.begin() + 1, y.end() - 1, [&](const double value) { return value == y[1]; })) {
    const double error = entry.piece.error;
    entry.piece = Piece::constant(span, y[1]);
    entry.piece.error = error;
  }
  // Adding a constant to x rounds the same way at every node, which no fit can show.
  if (entry.piece.form == Piece::Form::residual && y != x)
    entry.piece.error = std::max(entry.piece.error, kEpsilon * largest / 2);
  return entry;
}

// The point of an even grid at which the function is furthest from its fit, if it leaves it at all.
std::optional<double> Piecewise::find_misfit(const Entry& entry) const {
  const Piece& piece = entry.piece;
  const double wanted =
      kPiece.probes_per_resolution * piece.span.width() / sampling_.resolution_at(piece.span.lower);
  if (!sampling_.black_box || wanted < kPiece.min_probes) return std::nullopt;
  const std::size_t most = calls_solver(sampling_, entry.slack) ? kJumpNoise.far_probes : kPiece.max_probes;
  std::vector<double> x(
      wanted > 2 * kPiece.max_probes ? most : std::min(static_cast<std::size_t>(wanted), kPiece.max_probes));
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = piece.span.lower + piece.span.width() * (static_cast<double>(i) + kPiece.probe_offset) /
                                  static_cast<double>(x.size());
  }
  const std::vector<double> y = f_(x).values;
  std::optional<double> misfit;
  double widest = kPiece.probe_misfit * entry.tolerance;
  for_each_block(x, [&](const Block& block, const std::size_t first, const std::size_t count) {
    const Block fitted = piece.minus(Nodes::at(block), 0);
    for (std::size_t i = 0; i < count; ++i) {
      const double value = y[first + i];
      const bool agrees = fitted[i] == value || (std::isnan(fitted[i]) && std::isnan(value)) ||
                          std::abs(fitted[i] - value) <= widest;
      if (agrees || !piece.span.surrounds(block[i])) continue;
      misfit = block[i];
      widest = std::fmin(std::abs(fitted[i] - value), kInf);
    }
  });
  return misfit;
}

void Piecewise::measure_jump(const Entry& entry, const double at) {
  const Interval& span = entry.piece.span;
  const double gap = kTie * span.magnitude();
  const std::vector<double> y = f_({span.clamp(at - gap), span.clamp(at + gap)}).values;
  const double height = std::abs(y[1] - y[0]);
  if (!(height > kJumpNoise.above_tolerance * entry.tolerance && height <= entry.slack) ||
      (sampling_.logarithmic && height > kJumpNoise.of_logarithm))
    return;
  small_jumps_.back() = std::max(small_jumps_.back(), height / entry.slack);
  std::sort(small_jumps_.begin(), small_jumps_.end(), std::greater<>());
}

void Piecewise::refine(Entry& entry) {
  Piece& piece = entry.piece;
  const Interval span = piece.span;
  const double noise = small_jumps_.back() > 0 ? kJumpNoise.fit_share * small_jumps_.back() * entry.slack : 0;
  // Code that has no digits left flickers between 0 and its rounding error.
  if (noise > kJumpNoise.all_noise && piece.error == kInf) {
    entry = Entry::exact(Piece::constant(span, -kInf));
    return;
  }
  if (piece.error < noise && noise > entry.tolerance) {
    entry.tolerance = noise;
    if (const auto misfit = find_misfit(entry)) return split(entry, *misfit);
    piece.trim(2 * piece.error);
    piece.error = std::max(kNoiseTest.safety * piece.error, kJumpNoise.reported_share * noise);
    entry.converged = entry.featureless = true;
    return;
  }
  if (piece.error <= entry.tolerance) {
    if (const auto misfit = find_misfit(entry)) return split(entry, *misfit);
    const bool fine = sampling_.logarithmic && entry.oscillation < kPiece.log_oscillation &&
                      entry.tolerance > kNoiseTest.far_above * kPiece.tolerance;
    const bool shifted = entry.tolerance < 4 * kEpsilon * span.magnitude() * entry.oscillation / span.width();
    if (shifted && may_gain_digits(sampling_, piece) && entries_.size() < kPiece.max_pieces / 2 &&
        (still_falling(piece) || has_detail(f_, piece, span.middle(), sampling_.resolution))) {
      for (const Interval& half : span.halves()) fit(half);
      return;
    }
    // Coefficients at the level of the last ones are noise.
    piece.trim(std::max(2 * piece.error, fine ? kPiece.tolerance : entry.tolerance * kPiece.trim_share));
    entry.converged = true;
    return;
  }
  // Coefficients that are nearly small enough need a narrower span, not a search for an edge.
  const bool converging = piece.error < kPiece.converging * entry.oscillation &&
                          span.width() > sampling_.resolution_at(span.lower) / 2;
  const bool cheap = sampling_.black_box && !calls_solver(sampling_, entry.slack);
  const bool smooth =
      sampling_.black_box && piece.error < kInf &&
      (still_falling(piece, kPiece.fast_fall) || piece.error > kPiece.wavy * entry.oscillation);
  const std::optional<double> edge =
      converging || smooth ? std::nullopt
                           : locate_edge(f_, span, cheap ? kPiece.cheap_steps : kPiece.costly_steps);
  if (!edge) return split(entry, span.middle());
  if (piece.error < entry.slack) measure_jump(entry, *edge);
  const double margin =
      std::max(kPiece.end_roundings * kEpsilon * span.magnitude(), kPiece.end_share * span.width());
  if (*edge - span.lower < margin) return cover_singular_end(span, span.lower);
  if (span.upper - *edge < margin) return cover_singular_end(span, span.upper);
  split(entry, *edge);
}

void Piecewise::split(const Entry& entry, const double at) {
  const Entry parent = entry;
  const Interval& span = parent.piece.span;
  const std::array<Entry*, 2> parts{&fit({span.lower, at}), &fit({at, span.upper})};
  // A small error that splitting does not reduce on either side is the function's own noise.
  const double error = parent.piece.error;
  const bool small =
      error < kNoiseTest.of_oscillation * parent.oscillation * sampling_.resolution_at(span.lower) /
                  span.width() ||
      error < kNoiseTest.of_level * (sampling_.logarithmic ? 1 : std::abs(parent.piece.coefficients[0]));
  const bool stagnant =
      std::min(parts[0]->piece.error, parts[1]->piece.error) > error / kNoiseTest.least_gain;
  const bool narrow = span.width() <= sampling_.resolution_at(span.lower) / 4 ||
                      error < kNoiseTest.far_above * parent.tolerance;
  if (!stagnant || !narrow) return;
  const bool slight = small && error < kNoiseTest.most_oscillation * parent.oscillation +
                                           kNoiseTest.far_above * parent.tolerance;
  if (!slight && (!sampling_.black_box || sampling_.logarithmic ||
                  !underflows_to_noise(f_, parent.piece, sampling_.resolution_at(at))))
    return;
  // Detail on both sides of the split looks the same, so that is ruled out first.
  const bool doubtful = error > kNoiseTest.above_tolerance * parent.tolerance ||
                        (error > parent.tolerance && may_gain_digits(sampling_, parent.piece));
  if (doubtful && entries_.size() < kPiece.max_pieces / 2 &&
      ((sampling_.logarithmic && still_falling(parent.piece)) ||
       has_detail(f_, parent.piece, at, sampling_.resolution_at(at))))
    return;
  for (Entry* const part : parts) {
    // An error that has grown is detail which the wider fit did not see.
    if (part->tolerance < 0 || part->piece.error > kNoiseTest.far_above * std::max(error, parent.tolerance))
      continue;
    if (part->piece.error <= part->tolerance && may_gain_digits(sampling_, part->piece)) continue;
    part->featureless = true;
    part->converged = std::isfinite(part->piece.error);
    part->piece.error *= kNoiseTest.safety;
  }
}

// Covers a span whose one end is singular: pieces of halving width, then a power law or a logarithm.
void Piecewise::cover_singular_end(const Interval& span, const double end) {
  const double sign = end == span.lower ? 1 : -1;

  const double shortest = std::max(std::ldexp(std::abs(end), -kPowerLaw.end_bits),
                                   std::ldexp(span.width(), -kPowerLaw.span_bits));
  double outer = sign > 0 ? span.upper : span.lower;
  while (true) {
    const double width = std::abs(outer - end);
    // Three points fix the exponent twice. The outer one lies just inside the span.
    const std::vector<double> x{end + sign * width * (1 - 1.0 / 1024), end + sign * width / 8,
                                end + sign * width / 64};
    const std::vector<double> y = f_(x).values;
    const auto slope = [&](const std::size_t i, const std::size_t j, const Piece::Form law) {
      return (law == Piece::Form::logarithm ? y[j] - y[i] : std::log(y[j] / y[i])) /
             std::log((x[j] - end) / (x[i] - end));
    };
    const auto misfit = [&](const Piece::Form law) {
      return std::abs(slope(0, 1, law) / slope(1, 2, law) - 1);
    };
    const bool logarithm = sampling_.logarithmic || misfit(Piece::Form::logarithm) <
                                                        misfit(Piece::Form::power) / kPowerLaw.logarithm_gain;
    const auto form = logarithm ? Piece::Form::logarithm : Piece::Form::power;
    const auto power = [&](const std::size_t i, const std::size_t j) { return slope(i, j, form); };
    const double drift = std::abs(power(0, 1) - power(1, 2));
    // Far from 0, rounding can make a narrow peak pass for a singularity. It follows no power law.
    const bool no_power_law = width <= shortest && drift > kPowerLaw.most_drift * std::abs(power(0, 2)) &&
                              width > std::max(std::ldexp(std::abs(end), -kPowerLaw.peak_bits),
                                               std::ldexp(span.width(), -kPowerLaw.span_bits));
    if (no_power_law) {
      const Entry& rest = fit(Interval::between(end, outer));
      if (rest.piece.error <= std::min(rest.tolerance, kPowerLaw.peak_error * rest.oscillation)) return;
    } else if (width <= shortest ||
               (drift < kPiece.tolerance && width < kPowerLaw.early_share * span.width())) {
      const Interval rest = Interval::between(end, outer);
      Piece last = Piece::constant(rest, y[1]);
      if (std::isfinite(drift) && std::abs(power(0, 2)) > kPowerLaw.least_exponent) {
        // Whether an integral diverges turns on exact halves and whole numbers.
        const double half = std::round(2 * power(0, 2)) / 2;
        const double exponent = std::abs(power(0, 2) - half) < kPowerLaw.snap_drifts * drift + kPowerLaw.snap
                                    ? half
                                    : power(0, 2);

        last = {rest, form, end, 1 / (x[0] - end), {y[0], exponent}, 2};
      }
      entries_[rest.lower] = Entry::exact(last);
      return;
    }
    const double inner = end + sign * width / 2;
    fit(Interval::between(inner, outer)).featureless = true;
    outer = inner;
  }
}

}  // namespace minimaxr
