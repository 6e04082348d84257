#include "core/expression/formula.h"

#include "core/numerics/interrupt.h"
#include "core/numerics/solve.h"

namespace minimaxr {
namespace {

// Adds to the grid each turn at which `f` has passed 0 although its values `y` on both sides have not.
bool add_hidden_turns(const Function& f, const Column& y, Column& grid) {
  const std::size_t count = grid.size();
  for (std::size_t i = 1; i + 1 < count; ++i) {
    const double sign = y[i] > 0 ? 1 : -1;
    const double depth = sign * y[i];
    const double left = sign * y[i - 1] - depth;
    const double right = sign * y[i + 1] - depth;
    // Between the points, a smooth valley falls by less than its sides rise.
    if (!(left > 0 && right >= 0 && depth > 0 && depth < left + right)) continue;
    const Evaluated turn =
        find_minimum([&](const double x) { return sign * f(x); }, {grid[i - 1], grid[i + 1]});
    if (turn.y < 0) grid.push_back(turn.x);
  }
  if (grid.size() == count) return false;
  sort_unique(grid);
  return true;
}

}  // namespace

Formula::Term Formula::add_constant(const double value) {
  steps_.push_back({nullptr, {}, 0, {value}});
  return steps_.size() - 1;
}

std::optional<Formula::Term> Formula::add_call(const std::string& name, const std::vector<Term>& arguments) {
  const Operation* const operation = find_operation(name, arguments.size());
  if (operation == nullptr) return std::nullopt;
  for (const std::size_t other : operation->break_arguments)
    switches_.push_back({arguments[0], arguments[other]});
  for (const double level : operation->break_values) switches_.push_back({arguments[0], add_constant(level)});
  Step step{operation, arguments, 0, {}};
  for (const Term argument : arguments) step.variables |= steps_[argument].variables;
  if (step.variables == 0) run(step);
  steps_.push_back(std::move(step));
  return steps_.size() - 1;
}

void Formula::run(Step& step) {
  Operands operands;
  std::size_t size = 1;
  for (std::size_t k = 0; k < step.arguments.size(); ++k) {
    const Column& values = steps_[step.arguments[k]].values;
    operands[k] = Operand(values);
    size = std::max(size, values.size());
  }
  step.values.resize(size);
  step.operation->apply(operands, step.values);
}

Operand Formula::operator()(const Column& x, const Column& theta) {
  allow_interrupt(x.size() + theta.size());
  unsigned changed = 0;
  for (const Term variable : {kX, kTheta}) {
    const Column& given = variable == kX ? x : theta;
    if (steps_[variable].values == given) continue;
    steps_[variable].values = given;
    changed |= steps_[variable].variables;
  }
  for (Step& step : steps_) {
    if (step.operation != nullptr && (step.variables & changed) != 0) run(step);
  }
  return Operand(steps_.back().values);
}

Column Formula::values(const Column& x, const Column& theta) {
  const Operand value = (*this)(x, theta);
  Column all(x.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = value[i];
  return all;
}

bool Formula::moves(const Switch& place, const Term variable) const {
  return ((steps_[place.left].variables | steps_[place.right].variables) & steps_[variable].variables) != 0;
}

bool Formula::branches_in(const Term variable) const {
  return std::any_of(switches_.begin(), switches_.end(),
                     [&](const Switch& place) { return moves(place, variable); });
}

std::vector<double> Formula::branch_points(const Term variable, const double fixed, Column grid,
                                           const double most, const Turns turns) {
  const Column other{fixed};
  std::vector<double> points;
  for (const Switch& place : switches_) {
    if (!moves(place, variable)) continue;
    const auto differences = [&](Column at) {
      (*this)(variable == kX ? at : other, variable == kX ? other : at);
      const Operand left(steps_[place.left].values);
      const Operand right(steps_[place.right].values);
      for (std::size_t i = 0; i < at.size(); ++i) at[i] = left[i] - right[i];
      return at;
    };
    const Function difference_at = [&](const double at) { return differences({at})[0]; };
    Column y = differences(grid);
    if (turns == Turns::located && add_hidden_turns(difference_at, y, grid)) y = differences(grid);
    double changes = 0;
    for (std::size_t i = 1; i < grid.size(); ++i) changes += y[i - 1] * y[i] < 0 ? 1 : 0;
    if (changes > most) continue;
    for (std::size_t i = 1; i < grid.size(); ++i) {
      const Evaluated a{grid[i - 1], y[i - 1]};
      const Evaluated b{grid[i], y[i]};
      if ((a.y == 0) != (b.y == 0)) {
        points.push_back(a.y == 0 ? a.x : b.x);
      } else if (a.y * b.y < 0) {
        points.push_back(find_root(difference_at, a, b, 0));
      }
    }
    // An outer switch may turn back at an inner one, as in abs(x - theta) < 0.001.
    for (const double point : points) {
      const auto above = std::lower_bound(grid.begin(), grid.end(), point);
      if (above == grid.end() || *above != point) grid.insert(above, point);
    }
  }
  sort_unique(points);
  return points;
}

}  // namespace minimaxr
