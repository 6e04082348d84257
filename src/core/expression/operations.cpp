#include "core/expression/operations.h"

#include <map>
#include <utility>

// Its macros rename common words, so it is included last.
#include <Rmath.h>

namespace minimaxr {
namespace {

using Table = std::map<std::pair<std::string, std::size_t>, Operation>;
using Real = const double;

template <class F, std::size_t... k>
void apply_each(const F& f, const Operands& operands, Column& result, std::index_sequence<k...>) {
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = f(operands[k][i]...);
}

// Enters a function of `arity` numbers.
template <std::size_t arity, class F>
Operation& define(Table& table, const char* const name, const F f) {
  return table[{name, arity}] = {[f](const Operands& operands, Column& result) {
           apply_each(f, operands, result, std::make_index_sequence<arity>());
         }};
}

// Enters an operator that also works on two numbers at a time.
template <class F>
void define_paired(Table& table, const char* const name, const F f) {
  table[{name, 2}] = {[f](const Operands& operands, Column& result) {
    const auto [a, b] = std::pair(operands[0], operands[1]);
    const std::size_t last = result.size() - 1;
    for (std::size_t i = 0; i < last; i += 2) {
      const Pair values = f(Pair{a[i], a[i + 1]}, Pair{b[i], b[i + 1]});
      result[i] = values[0];
      result[i + 1] = values[1];
    }
    result[last] = f(a[last], b[last]);
  }};
}

int flag(Real value) { return value != 0 ? 1 : 0; }

// A missing operand leaves the answer missing.
double truth(const bool holds, Real a, Real b) {
  return std::isnan(a) || std::isnan(b) ? kNaN : holds ? 1 : 0;
}

void define_arithmetic(Table& table) {
  define<1>(table, "+", [](Real a) { return a; });
  define<1>(table, "-", [](Real a) { return -a; });
  define_paired(table, "+", std::plus<>());
  define_paired(table, "-", std::minus<>());
  define_paired(table, "*", std::multiplies<>());
  define_paired(table, "/", std::divides<>());
  define<2>(table, "^", [](Real a, Real b) { return b == 2 ? a * a : R_pow(a, b); });
  define<1>(table, "sqrt", [](Real a) { return std::sqrt(a); });
  define<1>(table, "exp", [](Real a) { return std::exp(a); });
  define<1>(table, "expm1", [](Real a) { return std::expm1(a); });
  define<1>(table, "log", [](Real a) { return std::log(a); });
  define<1>(table, "log1p", [](Real a) { return std::log1p(a); });
  define<1>(table, "sin", [](Real a) { return std::sin(a); });
  define<1>(table, "cos", [](Real a) { return std::cos(a); });
  define<1>(table, "atan", [](Real a) { return std::atan(a); });
  define<1>(table, "sinh", [](Real a) { return std::sinh(a); });
  define<1>(table, "cosh", [](Real a) { return std::cosh(a); });
  define<1>(table, "tanh", [](Real a) { return std::tanh(a); });
  define<1>(table, "gamma", gammafn);
  define<1>(table, "lgamma", lgammafn);
  define<1>(table, "factorial", [](Real a) { return gammafn(a + 1); });
  define<1>(table, "lfactorial", [](Real a) { return lgammafn(a + 1); });
  define<2>(table, "beta", beta);
  define<2>(table, "lbeta", lbeta);
  define<2>(table, "choose", choose);
  define<2>(table, "lchoose", lchoose);
  // log(sum), where sum = exp(a) + exp(b) may have left the range of the doubles.
  define<3>(table, "log_of_sum", [](Real sum, Real a, Real b) {
    constexpr double kSafeLog = 500;  // well inside that range
    const double top = fmax2(a, b);
    return std::isfinite(top) && std::abs(top) > kSafeLog ? top + std::log1p(std::exp(-std::abs(a - b)))
                                                          : std::log(std::abs(sum));
  });
}

void define_branches(Table& table) {
  define<1>(table, "abs", [](Real a) { return std::abs(a); }).break_values = {0};
  // Changes nothing, but declares a place where the rest of the formula may not be smooth.
  define<2>(table, "split_at", [](Real a, Real) { return a; }).break_arguments = {1};
  define<1>(table, "sign", sign).break_values = {0};
  define<2>(table, "pmax.int", fmax2).break_arguments = {1};
  define<2>(table, "pmin.int", fmin2).break_arguments = {1};
  define<2>(table, "<", [](Real a, Real b) { return truth(a < b, a, b); }).break_arguments = {1};
  define<2>(table, "<=", [](Real a, Real b) { return truth(a <= b, a, b); }).break_arguments = {1};
  define<2>(table, ">", [](Real a, Real b) { return truth(a > b, a, b); }).break_arguments = {1};
  define<2>(table, ">=", [](Real a, Real b) { return truth(a >= b, a, b); }).break_arguments = {1};
  define<2>(table, "==", [](Real a, Real b) { return truth(a == b, a, b); }).break_arguments = {1};
  define<2>(table, "!=", [](Real a, Real b) { return truth(a != b, a, b); }).break_arguments = {1};
  define<1>(table, "!", [](Real a) { return truth(a == 0, a, a); });
  define<2>(table, "&", [](Real a, Real b) { return a == 0 || b == 0 ? 0 : truth(true, a, b); });
  define<2>(table, "|",
            [](Real a, Real b) { return std::abs(a) > 0 || std::abs(b) > 0 ? 1 : truth(false, a, b); });
  define<3>(table, "choose_each", [](Real test, Real yes, Real no) {
    return std::isnan(test) ? test : test != 0 ? yes : no;
  });
}

// Enters one of R's densities, whose last argument asks for the logarithm.
Operation& define_density(Table& table, const char* const name, double (*const f)(double, double, int)) {
  return define<3>(table, name, [f](Real x, Real a, Real log) { return f(x, a, flag(log)); });
}

Operation& define_density(Table& table, const char* const name,
                          double (*const f)(double, double, double, int)) {
  return define<4>(table, name, [f](Real x, Real a, Real b, Real log) { return f(x, a, b, flag(log)); });
}

// Over a run of counts, a mass follows from its neighbour's by `ratio(k, parameters)` = P(k + 1) / P(k), at a
// tenth of the cost. Each block starts afresh from its count nearest `mode(parameters)`, so rounding stays
// small and an underflow loses nothing.
template <class Mode, class Ratio>
void use_recurrence(Operation& operation, const std::size_t parameters, const Mode mode, const Ratio ratio) {
  operation.apply = [=, plain = operation.apply](const Operands& given, Column& mass) {
    const Operand& x = given[0];
    const double peak = std::floor(mode(given));
    bool run = x[0] >= 0 && x[0] == std::floor(x[0]) && !std::isnan(peak) && given[parameters + 1][0] == 0;
    for (std::size_t k = 1; k <= parameters + 1; ++k) run = run && given[k].uniform();
    for (std::size_t i = 1; run && i < mass.size(); ++i) run = x[i] == x[i - 1] + 1;
    if (!run || mass.size() == 1) return plain(given, mass);
    Column count(1);
    Column seed(1);
    Operands one = given;
    one[0] = Operand(count);
    for (std::size_t first = 0; first < mass.size(); first += kBlock) {
      const std::size_t last = std::min(first + kBlock, mass.size()) - 1;
      count[0] = Interval{x[first], x[last]}.clamp(peak);
      plain(one, seed);
      const auto start = static_cast<std::size_t>(count[0] - x[0]);
      mass[start] = seed[0];
      for (std::size_t i = start; i < last; ++i) mass[i + 1] = mass[i] > 0 ? mass[i] * ratio(x[i], given) : 0;
      for (std::size_t i = start; i > first; --i)
        mass[i - 1] = mass[i] > 0 ? mass[i] * (1 / ratio(x[i - 1], given)) : 0;
    }
  };
}

void define_distributions(Table& table) {
  define_density(table, "dnorm", dnorm);
  define_density(table, "dcauchy", dcauchy);
  define_density(table, "dlogis", dlogis);
  define_density(table, "dt", dt);
  define_density(table, "dunif", dunif).break_arguments = {1, 2};
  define_density(table, "dbeta", dbeta).break_values = {0, 1};
  define_density(table, "dexp", dexp).break_values = {0};
  define_density(table, "dgamma", dgamma).break_values = {0};
  define_density(table, "dchisq", dchisq).break_values = {0};
  define_density(table, "dlnorm", dlnorm).break_values = {0};
  define_density(table, "dweibull", dweibull).break_values = {0};
  define_density(table, "dgeom", dgeom);
  define_density(table, "dnbinom", dnbinom);
  for (const auto& [name, f] : {std::pair{"pnorm", &pnorm}, std::pair{"plogis", &plogis}}) {
    define<5>(table, name, [f = f](Real x, Real location, Real scale, Real lower, Real log) {
      return f(x, location, scale, flag(lower), flag(log));
    });
  }
  for (const auto& [name, f] : {std::pair{"pt", &pt}, std::pair{"qt", &qt}, std::pair{"pchisq", &pchisq}}) {
    define<4>(table, name,
              [f = f](Real x, Real df, Real lower, Real log) { return f(x, df, flag(lower), flag(log)); });
  }
  // The short forms, which saved models call.
  define<3>(table, "pnorm", [](Real x, Real mean, Real sd) { return pnorm(x, mean, sd, 1, 0); });
  define<3>(table, "plogis",
            [](Real x, Real location, Real scale) { return plogis(x, location, scale, 1, 0); });

  // A mode of NaN leaves odd parameters to R's own routine.
  using Given = const Operands&;
  use_recurrence(
      define_density(table, "dbinom", dbinom), 2,
      [](Given a) {
        const double size = a[1][0];
        const double chance = a[2][0];
        const bool usual = size >= 0 && size < kInf && size == std::floor(size) && chance > 0 && chance < 1;
        return usual ? std::min(size, (size + 1) * chance) : kNaN;
      },
      [](Real k, Given a) { return (a[1][0] - k) * a[2][0] / ((k + 1) * (1 - a[2][0])); });
  use_recurrence(
      define_density(table, "dpois", dpois), 1, [](Given a) { return a[1][0] > 0 ? a[1][0] : kNaN; },
      [](Real k, Given a) { return a[1][0] / (k + 1); });
}

}  // namespace

const Operation* find_operation(const std::string& name, const std::size_t arity) {
  static const Table table = [] {
    Table built;
    define_arithmetic(built);
    define_branches(built);
    define_distributions(built);
    return built;
  }();
  const auto found = table.find({name, arity});
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace minimaxr
