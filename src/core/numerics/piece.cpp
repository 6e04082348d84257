#include "core/numerics/piece.h"

#include "core/numerics/solve.h"

// Compiles a function twice, and lets the loader pick the one with wider vectors where the processor has
// them. Neither fuses a multiplication with an addition, so both give the same bits.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define MINIMAXR_WIDE __attribute__((target_clones("avx2", "default"), flatten))
#else
#define MINIMAXR_WIDE
#endif

namespace minimaxr {
namespace {

struct ChebyshevSettings {
  std::size_t last_terms = 4;  // the error is the largest of these, since parity can make some of them 0
  double far_ratio = 16;  // on a span further than this many widths from 0, the rounding of the nodes shows
  int far_passes = 3;     // of iterative refinement there
  double near_identity = 0.5;  // a line whose slope is this near 1 is held as x plus a residual
  double end_roundings = 64;   // a root this near an end of a line is at the end
  double turn_errors = 8;      // a turn of the function must exceed this many errors of the fit
};
constexpr ChebyshevSettings kChebyshev;

constexpr std::size_t kDegree = kBlock - 1;

struct ChebyshevTable {
  Block node;                           // ascending, on [-1, 1]
  std::array<Block, kBlock> transform;  // row k gives coefficient k from the values
};

const ChebyshevTable& chebyshev() {
  static const ChebyshevTable table = [] {
    const auto cosine = [](const std::size_t multiple) {
      return std::cos(kPi * static_cast<double>(multiple % (2 * kDegree)) / kDegree);
    };
    const auto halved = [](const std::size_t i) { return i == 0 || i == kDegree ? 0.5 : 1.0; };
    ChebyshevTable built{tabulate([&](const std::size_t i) { return cosine(kDegree - i); }), {}};
    for (std::size_t k = 0; k < kBlock; ++k) {
      built.transform[k] = tabulate([&](const std::size_t i) {
        return 2 * halved(k) * halved(i) * cosine(k * (kDegree - i)) / kDegree;
      });
    }
    return built;
  }();
  return table;
}

template <std::size_t N>
using Lanes = std::array<double, N>;

template <std::size_t N, class F>
inline Lanes<N> lanes(const F& f) {
  Lanes<N> out;
  MINIMAXR_INDEPENDENT
  for (std::size_t i = 0; i < N; ++i) out[i] = f(i);
  return out;
}

// Clenshaw's recurrence, without the constant term. Two steps a turn, so that nothing is copied.
template <std::size_t N>
inline Lanes<N> series_at(const Block& coefficients, const std::size_t terms, const Lanes<N>& u) {
  const Lanes<N> twice = lanes<N>([&](const std::size_t i) { return 2 * u[i]; });
  Lanes<N> even{};
  Lanes<N> odd = lanes<N>([&](std::size_t) { return coefficients[(terms - 1) | 1]; });
  for (std::size_t k = (terms - 1) | 1; k > 1; k -= 2) {
    const double first = coefficients[k - 1];
    const double second = coefficients[k - 2];
    MINIMAXR_INDEPENDENT
    for (std::size_t i = 0; i < N; ++i) {
      even[i] = (first - even[i]) + twice[i] * odd[i];
      odd[i] = (second - odd[i]) + twice[i] * even[i];
    }
  }
  return lanes<N>([&](const std::size_t i) { return u[i] * odd[i] - even[i]; });
}

// The piece less `origin`, at N points.
template <std::size_t N>
inline Lanes<N> evaluate(const Piece& piece, const double* const anchor, const double* const offset,
                         const double origin) {
  using Form = Piece::Form;
  const double c0 = piece.coefficients[0];
  const double c1 = piece.coefficients[1];
  const double center = piece.center;
  const double scale = piece.scale;
  const double level = c0 == origin ? 0 : c0 - origin;
  if (piece.flat()) return lanes<N>([=](std::size_t) { return level; });
  if (piece.straight()) {
    const double slope = c1 * scale;
    if (piece.form == Form::series) {
      return lanes<N>(
          [=](const std::size_t i) { return (level + slope * (anchor[i] - center)) + slope * offset[i]; });
    }
    return lanes<N>([=](const std::size_t i) {
      return ((anchor[i] - origin) + (c0 + slope * (anchor[i] - center))) + (1 + slope) * offset[i];
    });
  }
  const Lanes<N> u =
      lanes<N>([=](const std::size_t i) { return ((anchor[i] - center) + offset[i]) * scale; });
  if (piece.form == Form::power)
    return lanes<N>([&](const std::size_t i) { return c0 * std::pow(std::abs(u[i]), c1) - origin; });
  if (piece.form == Form::logarithm)
    return lanes<N>([&](const std::size_t i) { return level + c1 * std::log(std::abs(u[i])); });
  const Lanes<N> series = series_at(piece.coefficients, piece.terms, u);
  if (piece.form == Form::series) return lanes<N>([&](const std::size_t i) { return level + series[i]; });
  return lanes<N>([&](const std::size_t i) { return ((anchor[i] - origin) + offset[i]) + (c0 + series[i]); });
}

constexpr std::size_t kRun = 8;  // short enough to waste little, long enough to vectorise

MINIMAXR_WIDE Lanes<kRun> evaluate_run(const Piece& piece, const Nodes& x, const std::size_t first,
                                       const double origin) {
  return evaluate<kRun>(piece, &x.anchor[first], &x.offset[first], origin);
}

MINIMAXR_WIDE Block evaluate_block(const Piece& piece, const Nodes& x, const double origin) {
  return evaluate<kBlock>(piece, x.anchor.data(), x.offset.data(), origin);
}

}  // namespace

Block fitting_nodes(const Interval& span) {
  const double inset = kEpsilon * span.width() / 4;
  const Interval inside{std::max(std::nextafter(span.lower, kInf), span.lower + inset),
                        std::min(std::nextafter(span.upper, -kInf), span.upper - inset)};
  return each(chebyshev().node,
              [&](const double u) { return inside.clamp(span.middle() + u * span.width() / 2); });
}

Piece Piece::constant(const Interval& span, const double value) {
  return {span, Form::series, 0, 1, {value}, 1};
}

Piece Piece::line(const Interval& span, const double pivot, const double value, const double slope,
                  const double excess) {
  if (slope == 0) return constant(span, value);
  if (std::abs(excess) < kChebyshev.near_identity)
    return {span, Form::residual, pivot, 1, {value - pivot, excess}, 2};
  return {span, Form::series, pivot, 1, {value, slope}, 2};
}

Piece Piece::fit(const Interval& span, const Block& x, const Block& y) {
  const auto same = [&](const double value) {
    return value == y[0] || (std::isnan(value) && std::isnan(y[0]));
  };
  if (std::all_of(y.begin(), y.end(), same)) return constant(span, y[0]);
  const auto finite = [](const double value) { return std::isfinite(value); };
  if (!std::all_of(y.begin(), y.end(), finite)) {
    const auto* const known = std::find_if(y.begin(), y.end(), finite);
    Piece unknown = constant(span, known == y.end() ? y[0] : *known);
    unknown.error = kInf;
    return unknown;
  }

  const Block residuals = tabulate([&](const std::size_t i) { return y[i] - x[i]; });
  const auto oscillation = [](const Block& v) {
    return largest(each(v, [&](const double value) { return value - v[0]; }));
  };
  const bool follows_x = 2 * oscillation(residuals) < oscillation(y) && largest(residuals) < largest(y);
  const Block& target = follows_x ? residuals : y;
  Piece piece{span, follows_x ? Form::residual : Form::series, span.middle(), 2 / span.width(), {}, kBlock};

  // The nodes were rounded, which matters on a narrow span far from 0. Further passes fit the misfit.
  const double base = target[kBlock / 2];
  const Block u = each(x, [&](const double value) { return (value - piece.center) * piece.scale; });
  const int passes = span.magnitude() > kChebyshev.far_ratio * span.width() ? kChebyshev.far_passes : 1;
  for (int pass = 0; pass < passes; ++pass) {
    const Block fitted = pass == 0 ? filled(0) : series_at(piece.coefficients, kBlock, u);
    const Block left = tabulate(
        [&](const std::size_t i) { return (target[i] - base) - (fitted[i] + piece.coefficients[0]); });
    for (std::size_t k = 0; k < kBlock; ++k) piece.coefficients[k] += dot(chebyshev().transform[k], left);
  }
  piece.coefficients[0] += base;
  for (std::size_t k = kBlock - kChebyshev.last_terms; k < kBlock; ++k)
    piece.error = std::max(piece.error, std::abs(piece.coefficients[k]));
  return piece;
}

void Piece::trim(const double tolerance) {
  while (terms > 1 && std::abs(coefficients[terms - 1]) <= tolerance) {
    error = std::max(error, std::abs(coefficients[--terms]));
    coefficients[terms] = 0;
  }
}

Block Piece::minus(const Nodes& x, const double origin) const { return evaluate_block(*this, x, origin); }

double Piece::minus(const Point& x, const double origin) const {
  return evaluate<1>(*this, &x.anchor, &x.offset, origin)[0];
}

void Piece::minus(const Nodes& x, const double origin, std::size_t first, const std::size_t end,
                  Block& out) const {
  for (; first + 1 < end; first += kRun) {
    const std::size_t start = std::min(first, kBlock - kRun);
    const Lanes<kRun> values = evaluate_run(*this, x, start, origin);
    for (std::size_t i = first; i < std::min(end, start + kRun); ++i) out[i] = values[i - start];
  }
  if (first < end) out[first] = minus(x[first], origin);
}

Piece Piece::derivative() const {
  if (singular()) {
    const bool power = form == Form::power;
    return {span,
            Form::power,
            center,
            scale,
            {(power ? coefficients[0] : 1) * coefficients[1] * scale, power ? coefficients[1] - 1 : -1},
            2};
  }
  Piece result{span, Form::series, center, scale, {}, std::max<std::size_t>(terms, 2) - 1};
  for (std::size_t k = terms - 1; k >= 1; --k) {
    result.coefficients[k - 1] = (k + 1 < kBlock ? result.coefficients[k + 1] : 0) +
                                 2 * static_cast<double>(k) * coefficients[k] * scale;
  }
  result.coefficients[0] = result.coefficients[0] / 2 + (form == Form::residual ? 1 : 0);
  return result;
}

void Piece::solve(const double origin, const double level, const Point& from, const Point& to,
                  std::vector<Point>& roots) const {
  if (flat()) return;
  const Point start = from.from(span.lower) < 0 ? Point{span.lower, 0} : from;
  const Point stop = to.from(span.upper) > 0 ? Point{span.upper, 0} : to;
  const double length = stop.from(start);
  const auto miss = [&](const double step) { return minus(start.moved(step), origin) - level; };
  if (straight()) {
    const double step = -miss(0) / slope();
    const double slack = kChebyshev.end_roundings * kEpsilon * length;
    if (step >= -slack && step <= length + slack)
      roots.push_back(step < slack ? start : step > length - slack ? stop : start.moved(step));
    return;
  }
  const Block steps = each(chebyshev().node, [&](const double u) { return (1 + u) * length / 2; });
  const Block y =
      minus({filled(start.anchor), each(steps, [&](const double s) { return start.offset + s; })}, origin);
  for (std::size_t i = 0; i < kDegree; ++i) {
    const Evaluated a{steps[i], y[i] - level};
    const Evaluated b{steps[i + 1], y[i + 1] - level};
    if ((a.y < 0) != (b.y < 0) && !std::isnan(a.y + b.y))
      roots.push_back(start.moved(find_root(miss, a, b, kEpsilon * length)));
  }
  // Where the function turns close to the level, two roots may lie between the same two samples.
  for (std::size_t i = 0; i <= kDegree; ++i) {
    const std::size_t before = std::max<std::size_t>(i, 1) - 1;
    const std::size_t after = std::min(i + 1, kDegree);
    const double sign = y[i] < level ? -1 : 1;
    const double left = sign * (y[before] - y[i]);
    const double right = sign * (y[after] - y[i]);
    if (!(left >= 0 && right >= 0 &&
          left + right > std::abs(y[i] - level) + kChebyshev.turn_errors * error) ||
        y[i] == level)
      continue;
    const Evaluated turn =
        find_minimum([&](const double step) { return sign * miss(step); }, {steps[before], steps[after]});
    if (!(turn.y < 0)) continue;
    for (const std::size_t j : {before, after}) {
      roots.push_back(
          start.moved(find_root(miss, {steps[j], y[j] - level}, {turn.x, sign * turn.y}, kEpsilon * length)));
    }
  }
}

}  // namespace minimaxr
