#include "core/minimax/atoms.h"

namespace minimaxr {
namespace {

struct AtomSettings {
  // For a bounded normal mean, the atoms per standard error have a cube that rises linearly with the distance
  // from the ends. These two numbers are fitted to its priors.
  double end_crowding = 0.12;
  double crowding_rise = 0.031;
  double most_density = 0.9;  // at which the risk's ripple between the atoms is below any tolerance
  double spare_atoms = 0.5;   // since an atom too many is quicker to lose than one too few is to find
  std::size_t density_cells = 64;
  double symmetric = 1e-9;  // the relative difference of two risks that are equal, but for their own errors
  double opposite = 1e-3;   // how far from mirror images two atoms may have drifted, in the domain's unit
};
constexpr AtomSettings kAtoms;

double atom_density(const double place, const double length) {
  const double depth = place * (1 - place / length);
  return std::min(kAtoms.most_density, std::cbrt(kAtoms.end_crowding + kAtoms.crowding_rise * depth));
}

// Adds atoms inside a stretch, at even quantiles of that density.
void fill_stretch(const Interval& stretch, const double length, Atoms& atoms) {
  const double width = stretch.width() / kAtoms.density_cells;
  std::array<double, kAtoms.density_cells + 1> below{};
  for (std::size_t k = 0; k < kAtoms.density_cells; ++k)
    below[k + 1] =
        below[k] + width * atom_density(stretch.lower + (static_cast<double>(k) + 0.5) * width, length);
  const int gaps = static_cast<int>(std::ceil(below.back() + kAtoms.spare_atoms));
  std::size_t k = 0;
  for (int i = 1; i < gaps; ++i) {
    const double wanted = below.back() * i / gaps;
    while (below[k + 1] < wanted) ++k;
    const double cells = static_cast<double>(k) + (wanted - below[k]) / (below[k + 1] - below[k]);
    atoms.push_back({stretch.lower + width * cells, 1});
  }
}

}  // namespace

Atoms first_atoms(const SupportDomain& domain) {
  Atoms atoms;
  for (const double corner : domain.corners) {
    if (domain.interval && !atoms.empty()) fill_stretch({atoms.back().place, corner}, domain.length(), atoms);
    atoms.push_back({corner, 1, 0, true});
  }
  return atoms;
}

bool merge_close(Atoms& atoms, const double distance) {
  std::sort(atoms.begin(), atoms.end(), [](const Atom& a, const Atom& b) { return a.place < b.place; });
  Atoms merged;
  double previous = -kInf;
  for (const Atom& atom : atoms) {
    const bool apart = atom.place - previous > distance ||
                       (atom.corner && merged.back().corner && atom.place > merged.back().place);
    previous = atom.place;
    if (apart) {
      merged.push_back(atom);
      continue;
    }
    Atom& run = merged.back();
    const double share = atom.weight / (run.weight + atom.weight);
    if (!run.corner) run.place = atom.corner ? atom.place : run.place + share * (atom.place - run.place);
    run.home += share * (atom.home - run.home);
    run.slack += share * (atom.slack - run.slack);
    run.weight += atom.weight;
    run.corner |= atom.corner;
  }
  const bool changed = merged.size() < atoms.size();
  atoms = std::move(merged);
  return changed;
}

bool is_symmetric(const Atoms& atoms, const std::vector<double>& risks, const SupportDomain& domain) {
  const auto close = [](const double a, const double b) {
    return std::abs(a - b) <= kAtoms.symmetric * std::abs(a);
  };
  for (std::size_t i = 0, j = atoms.size() - 1; i < j; ++i, --j) {
    if (!close(domain.length(), atoms[i].place + atoms[j].place) ||
        !close(atoms[i].weight, atoms[j].weight) || !close(risks[i], risks[j]))
      return false;
  }
  return true;
}

void mirror(Atoms& atoms, const SupportDomain& domain) {
  const auto opposite = [&](const Atom& a, const Atom& b) {
    return std::abs(a.place + b.place - domain.length()) < kAtoms.opposite * domain.unit();
  };
  if (!std::equal(atoms.begin(), atoms.end(), atoms.rbegin(), opposite)) return;
  for (std::size_t i = 0; 2 * i < atoms.size(); ++i) {
    // Both go to their mean. Copying one onto the other would double an error instead of cancelling it.
    Atom& atom = atoms[i];
    Atom& twin = atoms[atoms.size() - 1 - i];
    if (!atom.corner && !twin.corner) {
      atom.place = (atom.place + (domain.length() - twin.place)) / 2;
      twin.place = domain.length() - atom.place;
    }
    twin.weight = atom.weight = (atom.weight + twin.weight) / 2;
  }
}

}  // namespace minimaxr
