#include "core/minimax/ascent.h"

#include <numeric>
#include <cstdio>

#include "core/minimax/newton_system.h"

namespace minimaxr {
namespace {
#define env(n, d) ([]{ static const double x = getenv(n) ? atof(getenv(n)) : d; return x; }())
const bool TRACE = getenv("TRACE");

constexpr int kMaxSteps = 600;
constexpr double kLongestMove = 0.5;

// Replaces each run of atoms that lie within `distance` of their neighbour by one at their centre of mass.
bool merge_close(std::vector<Atom>& atoms, const double distance) {
  std::sort(atoms.begin(), atoms.end(), [](const Atom& a, const Atom& b) { return a.place < b.place; });
  std::vector<Atom> merged;
  double previous = -kInf;
  for (const Atom& atom : atoms) {
    const bool apart = atom.place - previous > distance || (atom.fixed && merged.back().fixed && atom.place - merged.back().place > 1e-14 * (1 + atom.place));
    previous = atom.place;
    if (apart) {
      merged.push_back(atom);
      continue;
    }
    Atom& run = merged.back();
    const double share = atom.weight / (run.weight + atom.weight);
    run.place = run.fixed ? run.place : atom.fixed ? atom.place : run.place + share * (atom.place - run.place);
    run.slack += share * (atom.slack - run.slack);
    run.weight += atom.weight;
    run.fixed |= atom.fixed;
  }
  const bool changed = merged.size() < atoms.size();
  atoms = std::move(merged);
  return changed;
}

class Ascent {
 public:
  Ascent(Player& player, const Arena& arena, std::vector<Atom> atoms, const double tolerance)
      : player_(player), arena_(arena), atoms_(std::move(atoms)), tolerance_(tolerance), unit_(std::min(1.0, arena.length() / 2)) {
    respond();
    symmetric_ = looks_symmetric();
  }

  const std::vector<Atom>& atoms() const { return atoms_; }

  Play run(const int steps, const bool may_add) {
    Play best;
    std::vector<Atom> best_atoms = atoms_;
    double known_gap = kInf;
    int since_scan = 0;
    int since_best = 0;
    restart_slacks(0);
    for (int step = 0; step < steps && since_best < 150; ++step, ++since_best) {
      arena_.progress(std::clamp(std::log(best.gap()) / std::log(tolerance_), 0.0, 1.0));
      stall_ = step;
      const double own_gap = linearise();
      const bool close = own_gap < 0.3 * tolerance_;
      if (TRACE) printf("%3d k=%zu own=%.2e mu=%.1e damp=%.1e r=%.12g\n", step, atoms_.size(), own_gap, mu_, damping_, bayes_risk());
      if (close || (++since_scan >= 3 && own_gap < 0.3 * known_gap) || since_scan >= 8 || step + 1 == steps) {
        since_scan = 0;
        Play now = play();
        std::vector<Evaluated> peaks = find_peaks([&](const double place) { return player_.risk(arena_.theta(place)); }, arena_, now.upper, close);
        const double own_upper = now.upper;
        for (const Evaluated& peak : peaks) now.upper = std::max(now.upper, peak.y);
        known_gap = now.gap();
        if (TRACE) printf("    scan %.2e\n", known_gap);
        if (close && known_gap <= tolerance_) return now;
        if (known_gap < best.gap()) {
          if (known_gap < 0.7 * best.gap()) since_best = 0;
          best = now;
          best_atoms = atoms_;
        }
        if (may_add && add_peaks(peaks, own_upper, now)) linearise();
      }
      if (!advance()) break;
    }
    atoms_ = best_atoms;
    respond();
    best = play();
    for (const Evaluated& peak : find_peaks([&](const double place) { return player_.risk(arena_.theta(place)); }, arena_, best.upper, true)) {
      best.upper = std::max(best.upper, peak.y);
    }
    return best;
  }

  // Drops the atoms that only the barrier keeps, and joins those that share a peak.
  bool prune() {
    const std::size_t before = atoms_.size();
    const double level = bayes_risk();
    std::vector<Atom> kept;
    for (std::size_t i = 0; i < before; ++i) {
      double nearby = 0;
      for (std::size_t j = std::max<std::size_t>(i, 1) - 1; j < std::min(i + 2, before); ++j) nearby = std::max(nearby, atoms_[j].weight);
      if (atoms_[i].weight / nearby > std::min(1e-3, 30 * (level - risks_[i]) / std::abs(level))) kept.push_back(atoms_[i]);
    }
    atoms_ = std::move(kept);
    if (arena_.interval) merge_close(atoms_, std::min(arena_.detail, 0.25 * unit_));
    respond();
    return atoms_.size() < before;
  }

 private:
  void respond() {
    double total = 0;
    for (const Atom& atom : atoms_) total += atom.weight;
    theta_.clear();
    weight_.clear();
    for (Atom& atom : atoms_) {
      theta_.push_back(arena_.theta(atom.place));
      weight_.push_back(atom.weight /= total);
    }
    risks_ = player_.respond(theta_, weight_);
  }

  double bayes_risk() const { return std::inner_product(weight_.begin(), weight_.end(), risks_.begin(), 0.0); }
  double highest_risk() const { return *std::max_element(risks_.begin(), risks_.end()); }
  Play play() const { return {theta_, weight_, bayes_risk(), highest_risk()}; }

  bool looks_symmetric() const {
    for (std::size_t i = 0, j = atoms_.size() - 1; i < j; ++i, --j) {
      const bool mirrored = std::abs(atoms_[i].place + atoms_[j].place - arena_.length()) < 1e-9 * unit_ &&
                            std::abs(weight_[i] - weight_[j]) < 1e-9 * weight_[i] &&
                            std::abs(risks_[i] - risks_[j]) <= 1e-9 * std::abs(risks_[i]);
      if (!mirrored) return false;
    }
    return arena_.interval;
  }

  // Rounding would break the symmetry where the risk is flat. The average with the mirror image is no worse.
  void symmetrise() {
    const std::size_t count = atoms_.size();
    for (std::size_t i = 0; i < count; ++i) {
      Atom mirror = atoms_[i];
      mirror.place = arena_.length() - mirror.place;
      if (mirror.fixed) mirror.place = *std::lower_bound(arena_.corners.begin(), arena_.corners.end() - 1, mirror.place - 1e-14 * (1 + arena_.length()));
      atoms_.push_back(mirror);
    }
    merge_close(atoms_, 1e-3 * unit_);
  }

  void mirror() {
    for (std::size_t i = 0, j = atoms_.size() - 1; i < j; ++i, --j) {
      if (std::abs(atoms_[i].place + atoms_[j].place - arena_.length()) > 1e-2 * unit_) continue;
      if (!atoms_[j].fixed) atoms_[j].place = arena_.length() - atoms_[i].place;
      atoms_[j].weight = atoms_[i].weight;
    }
    if (atoms_.size() % 2 == 1) atoms_[atoms_.size() / 2].place = arena_.length() / 2;
  }

  void restart_slacks(const double margin) {
    const double highest = highest_risk();
    mu_ = kInf;
    high_ = -kInf;
    level_ = highest + std::max({margin, 0.3 * (highest - bayes_risk()), 0.01 * tolerance_ * std::abs(highest)});
    for (std::size_t i = 0; i < atoms_.size(); ++i) atoms_[i].slack = level_ - risks_[i];
  }

  bool add_peaks(const std::vector<Evaluated>& peaks, const double own_upper, const Play& now) {
    const double excess = now.upper - own_upper;
    const double bar = own_upper + std::max(0.1 * excess + env("ADD", 0) * (own_upper - now.lower), 0.1 * tolerance_ * std::abs(own_upper));
    const std::size_t before = atoms_.size();
    for (const Evaluated& peak : peaks) {
      if (!(peak.y > bar)) continue;
      const auto nearest = std::min_element(atoms_.begin(), atoms_.begin() + static_cast<std::ptrdiff_t>(before),
                                            [&](const Atom& a, const Atom& b) { return std::abs(a.place - peak.x) < std::abs(b.place - peak.x); });
      const auto i = static_cast<std::size_t>(nearest - atoms_.begin());
      // An atom that is already climbing this peak needs no twin.
      const bool climbing = !nearest->fixed && bend_[i] < 0 && rise_[i] * (peak.x - nearest->place) > 0 && std::abs(peak.x - nearest->place) < arena_.detail;
      if (climbing || std::abs(nearest->place - peak.x) < 3 * arena_.difference * unit_) continue;
      const bool corner = std::binary_search(arena_.corners.begin(), arena_.corners.end(), peak.x);
      const double share = std::min(0.1, env("SHARE", 1) * std::sqrt((peak.y - now.lower) / std::abs(now.lower)));
      atoms_.push_back({peak.x, share * nearest->weight, 0, corner});
    }
    if (atoms_.size() == before) return false;
    if (symmetric_) symmetrise();
    merge_close(atoms_, 2 * arena_.difference * unit_);
    respond();
    restart_slacks(0);
    return true;
  }

  // Takes the derivatives at the atoms. Returns the relative gap that the atoms themselves show.
  double linearise() {
    const std::size_t count = atoms_.size();
    pulls_.resize(count + static_cast<std::size_t>(std::count_if(atoms_.begin(), atoms_.end(), [](const Atom& a) { return !a.fixed; })));
    rise_.assign(count, 0);
    bend_.assign(count, 0);
    double top = highest_risk();
    for (std::size_t i = 0, row = count; i < count; ++i) {
      player_.pull(theta_[i], pulls_[i]);
      if (atoms_[i].fixed) continue;
      const double h = arena_.difference * unit_;
      const double below = player_.pull(arena_.theta(atoms_[i].place - h), scratch_[0]);
      const double above = player_.pull(arena_.theta(atoms_[i].place + h), scratch_[1]);
      rise_[i] = (above - below) / (2 * h);
      bend_[i] = ((above - risks_[i]) + (below - risks_[i])) / square(h);
      const double move = std::min(std::abs(rise_[i]) / (std::abs(bend_[i]) + 1e-300), kLongestMove * unit_);
      top = std::max(top, risks_[i] + std::abs(rise_[i]) * move / 2);
      Pull& slope = pulls_[row++];
      slope.first = std::min(scratch_[0].first, scratch_[1].first);
      slope.values.assign(std::max(scratch_[0].first + scratch_[0].values.size(), scratch_[1].first + scratch_[1].values.size()) - slope.first, 0);
      for (const std::size_t side : {0, 1}) {
        const double factor = (side == 0 ? -1 : 1) / (2 * h);
        double* const target = &slope.values[scratch_[side].first - slope.first];
        for (std::size_t j = 0; j < scratch_[side].values.size(); ++j) target[j] += factor * scratch_[side].values[j];
      }
    }
    own_gap_ = top - bayes_risk();
    return own_gap_ <= 0 ? 0 : own_gap_ / std::abs(top);
  }

  struct Step {
    std::vector<double> weight;
    std::vector<double> place;
    double level;
  };

  // The unknowns are the changes of the weights, and of the places times their weights.
  Step newton_step() const {
    const std::size_t count = atoms_.size();
    std::vector<double> diagonal(count);
    std::vector<double> gradient(count);
    for (std::size_t i = 0; i < count; ++i) {
      diagonal[i] = atoms_[i].slack / weight_[i];
      gradient[i] = (risks_[i] - level_) + mu_ / weight_[i];
      if (atoms_[i].fixed) continue;
      diagonal.push_back((std::abs(bend_[i]) + (damping_ * own_gap_ + env("LT",0) * tolerance_ * level_ + (stall_ > env("STALL",1e9) ? level_ : 0) + env("RISE", 1) * std::abs(rise_[i]) * unit_) / square(unit_)) / weight_[i]);
      gradient.push_back(rise_[i]);
    }
    std::vector<double> ones(count, 1);
    ones.resize(gradient.size());
    const auto [free, tied] = solve_gram(pulls_, diagonal, {gradient, ones});
    const auto weights_total = [&](const std::vector<double>& x) { return std::accumulate(x.begin(), x.begin() + static_cast<std::ptrdiff_t>(count), 0.0); };
    Step step{std::vector<double>(count), std::vector<double>(count), weights_total(free) / weights_total(tied)};
    for (std::size_t i = 0, row = count; i < count; ++i) {
      step.weight[i] = free[i] - step.level * tied[i];
      if (atoms_[i].fixed) continue;
      step.place[i] = (free[row] - step.level * tied[row]) / weight_[i];
      ++row;
    }
    return step;
  }

  double credit(const Step& step) {
    double gain = 0;
    for (std::size_t i = 0; i < atoms_.size(); ++i) gain += (risks_[i] - level_ + mu_ / weight_[i]) * step.weight[i] + weight_[i] * rise_[i] * step.place[i];
    const bool ok = bayes_risk() >= high_;
    high_ = std::max(high_, bayes_risk());
    return ok ? std::max(0.0, gain) : 0;
  }
  int stall_ = 0;
  double high_ = -kInf;
  std::vector<double> recent_;
  double merit() const {
    double barrier = 0;
    for (const double weight : weight_) barrier += std::log(weight);
    return bayes_risk() + mu_ * barrier;
  }

  // Keeps an atom between the two corners that it lies between.
  double moved(const double place, const double move) const {
    const auto above = std::upper_bound(arena_.corners.begin(), arena_.corners.end() - 1, place);
    return Interval{*(above - 1), *above}.clamp(place + move);
  }

  bool advance() {
    const std::size_t count = atoms_.size();
    double complementarity = 0;
    for (const Atom& atom : atoms_) complementarity += atom.weight * atom.slack;
    mu_ = std::max({env("SIG", 0.1) * complementarity, std::min(env("GAPMU", 0.02) * own_gap_, mu_ * static_cast<double>(count)), 0.01 * tolerance_ * std::abs(level_)}) / static_cast<double>(count);
    const Step step = newton_step();

    double size = 1;
    double slack_size = 1;
    std::vector<double> slack_step(count);
    for (std::size_t i = 0; i < count; ++i) {
      const Atom& atom = atoms_[i];
      slack_step[i] = (mu_ - atom.slack * step.weight[i]) / atom.weight - atom.slack;
      if (step.weight[i] < 0) size = std::min(size, -0.97 * atom.weight / step.weight[i]);
      if (slack_step[i] < 0) slack_size = std::min(slack_size, -0.97 * atom.slack / slack_step[i]);
      if (env("CLIP",0)==0) size = std::min(size, kLongestMove * unit_ / std::abs(step.place[i]));
    }
    if (!(size > 0)) return false;
    const std::vector<Atom> start = atoms_;
    // The ridge of the Bayes risk is curved, so a good step leaves it and the next one climbs back. A step is
    // therefore judged against the lowest of the last few.
    recent_.push_back(bayes_risk());
    if (recent_.size() > env("MEM", 3)) recent_.erase(recent_.begin());
    const double allowance = (bayes_risk() - *std::min_element(recent_.begin(), recent_.end())) * env("AL",1) + env("CRED", 10) * credit(step) + std::max(1e-11, 4 * player_.noise()) * std::abs(level_);
    const double before = merit() - allowance;
    const double first_size = size;
    for (; size > 1e-6 * first_size; size /= 3) {
      for (std::size_t i = 0; i < count; ++i) {
        atoms_[i].weight = start[i].weight + size * step.weight[i];
        // The step is linear in the atom's first moment, not in its place.
        const double move = size * step.place[i] * std::min(start[i].weight / atoms_[i].weight, env("MOM", 1));
        if (!start[i].fixed) atoms_[i].place = moved(start[i].place, std::clamp(move, -kLongestMove * unit_, kLongestMove * unit_));
      }
      if (symmetric_) mirror();
      respond();
      if (merit() >= before) break;
    }
    if (TRACE) printf("      size %.3f of %.3f slack %.3f\n", size, first_size, slack_size);
    damping_ = std::clamp(size < first_size ? damping_ * 4 : damping_ / 3, env("DMIN", 1e-2), 1e4);
    for (std::size_t i = 0; i < count; ++i) atoms_[i].slack += slack_size * slack_step[i];
    level_ += slack_size * step.level;
    if (!arena_.interval) return true;
    if (merge_close(atoms_, std::max(2 * arena_.difference, env("MERGE", 0.02) * std::min(1.0, 4 * arena_.detail)) * unit_)) respond();
    return true;
  }

  Player& player_;
  const Arena& arena_;
  std::vector<Atom> atoms_;
  double tolerance_;
  double unit_;  // of places; short where the whole space is
  bool symmetric_ = false;
  std::vector<double> theta_;
  std::vector<double> weight_;
  std::vector<double> risks_;
  std::vector<double> rise_;  // the risk's first derivative in the place
  std::vector<double> bend_;  // and its second
  std::vector<Pull> pulls_;   // of each atom, then their derivatives for the atoms that move
  std::array<Pull, 2> scratch_;
  double level_ = 0;  // the risk that all atoms are to share
  double mu_ = 0;     // the strength of the barrier
  double own_gap_ = 0;
  double damping_ = 1;
};

}  // namespace

std::vector<Atom> even_atoms(const Arena& arena, const double spacing) {
  std::vector<Atom> atoms;
  for (std::size_t k = 0; k < arena.corners.size(); ++k) {
    atoms.push_back({arena.corners[k], 1, 0, true});
    if (!arena.interval || k + 1 == arena.corners.size()) continue;
    const double width = arena.corners[k + 1] - arena.corners[k];
    const int cells = static_cast<int>(std::ceil(width / spacing));
    for (int i = 1; i < cells; ++i) atoms.push_back({arena.corners[k] + width * i / cells, 1});
  }
  return atoms;
}

Play ascend(Player& player, const Arena& arena, std::vector<Atom>& atoms, const double tolerance) {
  Ascent ascent(player, arena, atoms, tolerance);
  const Play found = ascent.run(kMaxSteps, true);
  atoms = ascent.atoms();
  if (found.gap() <= tolerance && ascent.prune()) {
    if (Play clean = ascent.run(25, false); clean.gap() <= tolerance) {
      atoms = ascent.atoms();
      return clean;
    }
  }
  player.respond(found.theta, found.weight);
  return found;
}

}  // namespace minimaxr
