#include "core/several/count_outcomes.h"

#include <numeric>

#include "core/numerics/interrupt.h"

namespace minimaxr {

CountAxis::CountAxis(std::shared_ptr<const Model> model, const std::size_t size, const bool closed)
    : owner_(std::move(model)),
      lattice_(std::get<const LatticeModel*>(owner_->sample_space())),
      closed_(closed),
      up_(size),
      down_(size) {
  for (std::size_t k = 0; k < size; ++k) {
    up_[k] = lattice_->ratio(static_cast<double>(k));
    down_[k] = 1 / up_[k];
  }
}

std::size_t CountAxis::mode(const double theta) const {
  return std::min(size() - 1, static_cast<std::size_t>(lattice_->mode(theta)));
}

// Outwards from the mode, so that each step shrinks the mass and an underflow loses nothing.
CountMasses CountAxis::masses(const double theta, const double least) const {
  const std::size_t peak = mode(theta);
  const double tilt = lattice_->tilt(theta);
  if (tilt == 0 || tilt == kInf) return {peak, {1}};
  const double top = std::exp(lattice_->log_mass(static_cast<double>(peak), theta));
  const double untilt = std::min(1 / tilt, std::numeric_limits<double>::max());
  // Past the last mass that is kept, the rest fall at least as fast as a geometric series.
  const auto tail = [](const double mass, const double decay) {
    return decay < 1 ? mass * decay / (1 - decay) : 1;
  };
  scratch_.resize(size());
  scratch_[peak] = top;
  std::size_t first = peak;
  std::size_t last = peak;
  double below = top;
  double above = top;
  // Both ways at once, as each product waits for the one before.
  for (bool going = true; going;) {
    const bool falls = first > 0 && below > least;
    const bool rises = last + 1 < size() && above > least;
    if (falls) {
      --first;
      scratch_[first] = below *= down_[first] * untilt;
    }
    if (rises) {
      scratch_[last + 1] = above *= up_[last] * tilt;
      ++last;
    }
    going = falls || rises;
  }
  CountMasses found{first, {scratch_.data() + first, scratch_.data() + last + 1}};
  if (first > 0) found.omitted = tail(below, down_[first - 1] * untilt);
  if (last + 1 < size() || !closed_) found.omitted += tail(above, up_[last] * tilt);
  return found;
}

CountOutcomes CountOutcomes::product(CountAxis first, CountAxis second) {
  CountOutcomes outcomes;
  outcomes.axes_ = {std::move(first), std::move(second)};
  return outcomes;
}

CountOutcomes CountOutcomes::simplex(CountAxis cell, const std::size_t cells) {
  CountOutcomes outcomes;
  outcomes.dimension_ = cells;
  outcomes.compositions_.assign(cells + 1, std::vector<std::size_t>(cell.size(), 1));
  for (std::size_t k = 2; k <= cells; ++k) {
    const std::vector<std::size_t>& fewer = outcomes.compositions_[k - 1];
    std::partial_sum(fewer.begin(), fewer.end(), outcomes.compositions_[k].begin());
  }
  outcomes.axes_ = {std::move(cell)};
  return outcomes;
}

std::size_t CountOutcomes::size() const {
  return is_simplex() ? compositions_.back().back() : axes_[0].size() * axes_[1].size();
}

std::vector<std::size_t> CountOutcomes::counts(std::size_t outcome) const {
  if (!is_simplex()) return {outcome % axes_[0].size(), outcome / axes_[0].size()};
  std::vector<std::size_t> found(dimension_);
  std::size_t total = axes_[0].size() - 1;
  for (std::size_t cells = dimension_; cells > 1; --cells) {
    const std::vector<std::size_t>& ways = compositions_[cells];
    const auto rest = static_cast<std::size_t>(
        std::lower_bound(ways.begin(), ways.end(), ways[total] - outcome) - ways.begin());
    found[cells - 1] = total - rest;
    outcome -= preceding(cells, total, total - rest);
    total = rest;
  }
  found[0] = total;
  return found;
}

std::size_t CountOutcomes::typical(const std::vector<double>& theta) const {
  if (!is_simplex()) return axes_[0].mode(theta[0]) + axes_[0].size() * axes_[1].mode(theta[1]);
  const std::size_t n = axes_[0].size() - 1;
  std::size_t total = n;
  std::size_t outcome = 0;
  double share = 0;
  for (std::size_t cells = dimension_; cells > 1; --cells) {
    share += theta[cells - 1];
    const auto taken = static_cast<std::size_t>(std::round(share * static_cast<double>(n)));
    const std::size_t rest = n - std::min(n, taken);
    outcome += preceding(cells, total, total - rest);
    total = rest;
  }
  return outcome;
}

double CountOutcomes::for_each_run(const std::vector<double>& theta, const double least,
                                   const Visit& visit) const {
  std::vector<CountMasses> masses;
  double omitted = 0;
  for (std::size_t i = 0; i < dimension_; ++i) {
    masses.push_back(axis(i).masses(theta[i], least));
    omitted += masses.back().omitted;
  }
  if (is_simplex()) {
    const std::size_t n = axes_[0].size() - 1;
    const double weight = std::exp(-axes_[0].model().log_mass(static_cast<double>(n), 1));
    std::vector<double> scratch(masses[0].mass.size());
    visit_cells(masses, dimension_, n, 0, weight, scratch, visit);
    return omitted * weight;
  }
  const CountMasses& inner = masses[0];
  for (std::size_t row = masses[1].first; row < masses[1].end(); ++row) {
    allow_interrupt(inner.mass.size() / kBlock);
    visit({row * axes_[0].size() + inner.first, inner.mass.size(), masses[1].at(row), inner.mass.data()});
  }
  return omitted;
}

// The outcomes from `first` on put `total` into the first `cells`. The other cells' masses make up `weight`.
void CountOutcomes::visit_cells(const std::vector<CountMasses>& masses, const std::size_t cells,
                                const std::size_t total, const std::size_t first, const double weight,
                                std::vector<double>& scratch, const Visit& visit) const {
  const CountMasses& last = masses[cells - 1];
  const std::size_t end = std::min(last.end(), total + 1);
  if (cells > 2) {
    for (std::size_t count = last.first; count < end; ++count) {
      visit_cells(masses, cells - 1, total - count, first + preceding(cells, total, count),
                  weight * last.at(count), scratch, visit);
    }
    return;
  }
  const CountMasses& other = masses[0];
  if (other.first > total) return;
  const std::size_t from = std::max(last.first, total + 1 - std::min(total + 1, other.end()));
  const std::size_t to = std::min(end, total - other.first + 1);
  if (from >= to) return;
  for (std::size_t count = from; count < to; ++count)
    scratch[count - from] = last.at(count) * other.at(total - count);
  allow_interrupt(1 + (to - from) / kBlock);
  visit({first + from, to - from, weight, scratch.data()});
}

}  // namespace minimaxr
