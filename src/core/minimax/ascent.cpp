#include "core/minimax/ascent.h"

#include "core/numerics/newton_system.h"

namespace minimaxr {
namespace {

// Lengths are in the domain's unit. The shares were tuned for the fewest steps over a range of problems; they
// affect how fast the bounds meet, and never whether they are true.
struct AscentSettings {
  // The barrier is the largest of these shares of the complementarity, of the gap, and of the tolerance.
  double centring = 0.03;
  double barrier_of_gap = 0.02;
  double barrier_floor = 0.01;
  // The barrier also ties each atom to its home, by a spring of this stiffness. Without it, the light atoms
  // in a prior's tail would climb the risk and leave the tail bare.
  double spring = 3;
  double longest_spring = 0.75;  // an atom that is drawn further takes its home along
  // The weights alone are solved for in so many steps at the start, and after each move for as long as the
  // gap at the atoms is above this multiple of the barrier's.
  int first_weighings = 4;
  int most_weighings = 3;
  double off_ridge = 30;
  double first_slack = 0.3;   // as a share of the gap
  double to_boundary = 0.97;  // the share of the way to 0 that a weight or a slack may go in one step
  double longest_move = 0.5;  // of an atom in one step, within which its risk is close to a parabola
  double most_leverage = 5;   // by which a fall of its weight may lengthen that move
  // Backtracking divides the step by this, so many times at most.
  double backtrack = 3;
  int most_backtracks = 12;
  // Levenberg-Marquardt damping of the moves, as a multiple of the gap, rises by one factor after
  // backtracking, and else falls by the other.
  double damping_rise = 4;
  double damping_fall = 3;
  double least_damping = 0.3;
  double most_damping = 1e4;
  // From the best prior so far, the merit may fall by this multiple of the predicted gain. From any, it may
  // fall by this share of the risk, which is its rounding.
  double watchdog = 1e4;
  double merit_rounding = 1e-11;
  // The whole domain is scanned when the gap at the atoms is this share of the tolerance. It is also scanned
  // every few steps while that gap is this share of the last scan's, and otherwise now and then.
  double scan_share = 0.3;
  int steps_between_scans = 3;
  int most_steps_between_scans = 8;
  // Atoms are added only once moving them has stalled: the gap is still this share of the last scan's, and
  // the gap at the atoms is less than this share of it.
  double stalled = 0.3;
  double settled = 0.2;
  // A peak gets an atom if it stands out by this share of the highest's excess, and of the tolerance. The new
  // weight is at most this share of its neighbour's.
  double new_peak = 0.1;
  double new_weight = 0.1;
  // Atoms are merged within these distances: two new ones, two that cannot move, and (as a share of the
  // scan's spacing) two that can. Two atoms on one peak meet only slowly, so the last distance is longer
  // until the prior has proved short of an atom.
  double same_peak = 1e-3;
  double same_place = 1e-7;
  double same_moving = 0.08;
  double same_at_first = 1.5;
  // An atom is pruned if its relative weight is below this, and below this multiple of its relative slack.
  double light = 1e-3;
  double light_per_slack = 30;
  double neighbourhood = 2;  // in standard errors
  // A pruned prior gets this share of the steps, and is given up at this multiple of the tolerance.
  double pruned_steps = 0.2;
  double hopeless = 10;
};
constexpr AscentSettings kAscent;

class Ascent {
 public:
  enum class Mode {
    moving,        // atoms move, and new ones are added
    fixed_places,  // they are only added. The problem is then concave, so this is slower but sure.
    pruned,        // they only move
  };

  Ascent(BestResponse& response, const SupportDomain& domain, Atoms atoms, const double tolerance)
      : response_(response), domain_(domain), atoms_(std::move(atoms)), tolerance_(tolerance) {
    respond();
    symmetric_ = is_symmetric(atoms_, risks_, domain_);
  }

  const Atoms& atoms() const { return atoms_; }

  // Leaves the best prior that it has seen.
  PriorBounds run(const Mode mode, const int steps, const std::size_t most) {
    mode_ = mode;
    lacked_atom_ = mode != Mode::moving;
    for (Atom& atom : atoms_) atom.home = atom.place;
    restart();
    for (int step = 0; step < kAscent.first_weighings && mode == Mode::moving; ++step) weigh();
    Atoms best = atoms_;
    double best_gap = kInf;
    double last_gap = kInf;
    for (int step = 1, last_scan = 0; step <= steps; ++step) {
      domain_.progress(digits_reached(best_gap, tolerance_));
      ++steps_;
      const double atom_gap = linearise(mode != Mode::fixed_places);
      // A scan of the whole space is due when the atoms alone can no longer show how good the prior is.
      const bool falling = atom_gap < kAscent.scan_share * last_gap;
      const bool due = step == steps || step - last_scan >= (falling ? kAscent.steps_between_scans
                                                                     : kAscent.most_steps_between_scans);
      const bool close = atom_gap < (domain_.interval && !due ? kAscent.scan_share : 1) * tolerance_;
      if (close || due) {
        last_scan = step;
        const std::vector<Evaluated> peaks =
            scan(close || mode == Mode::fixed_places ? PeakBits::precise : PeakBits::rough);
        PriorBounds now = bounds(peaks);
        const bool settled = close || atom_gap < kAscent.settled * now.gap();
        const bool stalled = close || (settled && now.gap() > kAscent.stalled * last_gap);
        last_gap = now.gap();
        const bool hopeless = mode == Mode::pruned && settled && last_gap > kAscent.hopeless * tolerance_;
        if ((close && last_gap <= tolerance_) || hopeless) return now;
        if (last_gap < best_gap) {
          best = atoms_;
          best_gap = last_gap;
        }
        const bool may_add = mode == Mode::fixed_places || (mode == Mode::moving && stalled);
        if (may_add && add_atoms(peaks, now)) linearise(mode != Mode::fixed_places);
      }
      if (atoms_.size() > most || !advance()) break;
      if (mode != Mode::fixed_places) return_to_ridge();
    }
    atoms_ = best;
    respond();
    return bounds(scan(PeakBits::precise));
  }

  // Which of the atoms that only the barrier keeps are to go. A prior's tails may be light and still be
  // needed.
  enum class Pruning {
    all,
    thinning,  // those that are light beside their neighbours, or whose neighbours can stand in for them
    isolated,  // only the first kind
  };

  // Drops those, and joins the atoms that share a peak. Returns whether any went.
  bool prune(const Pruning pruning) {
    const std::size_t before = atoms_.size();
    const double level = bayes_risk();
    const auto light = [&](const std::size_t i, const double reach) {
      double nearby = 0;
      for (const Atom& other : atoms_)
        nearby = std::max(nearby, std::abs(other.place - atoms_[i].place) < reach ? other.weight : 0);
      return atoms_[i].weight / nearby <=
             std::min(kAscent.light, kAscent.light_per_slack * (level - risks_[i]) / std::abs(level));
    };
    Atoms kept;
    // Midway between two atoms, an error is at most half their distance.
    const auto spanned = [&](const std::size_t i) {
      return !kept.empty() && i + 1 < before &&
             square((atoms_[i + 1].place - kept.back().place) / 2) * std::max(risks_[i], risks_[i + 1]) <
                 level;
    };
    for (std::size_t i = 0; i < before; ++i) {
      const bool widely = pruning == Pruning::all || (pruning == Pruning::thinning && spanned(i));
      if (!light(i, widely ? kInf : kAscent.neighbourhood)) kept.push_back(atoms_[i]);
    }
    atoms_ = std::move(kept);
    merge_close(atoms_, std::min(domain_.scan_spacing, domain_.unit() / 4));
    respond();
    return atoms_.size() < before;
  }

 private:
  struct Step {
    std::vector<double> weight;
    std::vector<double> place;
    double level;
  };

  bool moves(const Atom& atom) const { return moving_ && !atom.corner; }
  // Closer atoms are one.
  double closest() const {
    if (mode_ == Mode::fixed_places) return domain_.unit() * kAscent.same_place;
    const double share = lacked_atom_ ? kAscent.same_moving : kAscent.same_at_first;
    return domain_.unit() * std::max(2 * domain_.difference_step, share * domain_.scan_spacing);
  }
  double bayes_risk() const { return dot(weight_, risks_); }
  double highest_risk() const { return *std::max_element(risks_.begin(), risks_.end()); }

  void respond() {
    if (symmetric_) mirror(atoms_, domain_);
    double total = 0;
    for (const Atom& atom : atoms_) total += atom.weight;
    theta_.clear();
    weight_.clear();
    for (Atom& atom : atoms_) {
      theta_.push_back(domain_.theta(atom.place));
      weight_.push_back(atom.weight /= total);
    }
    risks_ = response_.respond(theta_, weight_);
  }

  std::vector<Evaluated> scan(const PeakBits bits) {
    return find_peaks([&](const double place) { return response_.risk(domain_.theta(place)); }, domain_,
                      highest_risk(), bits);
  }

  PriorBounds bounds(const std::vector<Evaluated>& peaks) const {
    PriorBounds now{theta_, weight_, bayes_risk(), highest_risk(), steps_};
    for (const Evaluated& peak : peaks) now.upper = std::max(now.upper, peak.y);
    return now;
  }

  // Sets the slacks and the barrier for a new set of atoms.
  void restart() {
    const double highest = highest_risk();
    level_ = highest + std::max({kAscent.first_slack * (highest - bayes_risk()),
                                 kAscent.barrier_floor * tolerance_ * std::abs(highest), kTiny});
    for (std::size_t i = 0; i < atoms_.size(); ++i) atoms_[i].slack = level_ - risks_[i];
    barrier_ = kInf;
    best_bayes_risk_ = -kInf;
  }

  // A Newton step in the weights alone, which needs no new masses and an eighth of the factorisation.
  void weigh() {
    linearise(false);
    advance();
  }

  // The Bayes risk has a narrow and curved ridge, so a step along it lands beside it. The weights take up
  // nearly all of that error (variable projection), which would otherwise hold up the barrier and damp the
  // next move.
  void return_to_ridge() {
    for (int step = 0; step < kAscent.most_weighings; ++step) {
      const double barrier_gap = barrier_ * static_cast<double>(atoms_.size());
      if (!(highest_risk() - bayes_risk() > kAscent.off_ridge * barrier_gap)) return;
      weigh();
    }
  }

  // The exchange step. A peak that an atom is already climbing gets none. Returns whether any were added.
  bool add_atoms(const std::vector<Evaluated>& peaks, const PriorBounds& now) {
    const double highest = highest_risk();
    const double bar = highest + std::max(kAscent.new_peak * (now.upper - highest) + (highest - now.lower),
                                          kAscent.new_peak * tolerance_ * std::abs(highest));
    lacked_atom_ = true;
    Atoms added;
    for (const Evaluated& peak : peaks) {
      if (!(peak.y > bar)) continue;
      const auto nearest = std::min_element(atoms_.begin(), atoms_.end(), [&](const Atom& a, const Atom& b) {
        return std::abs(a.place - peak.x) < std::abs(b.place - peak.x);
      });
      const auto i = static_cast<std::size_t>(nearest - atoms_.begin());
      const double distance = peak.x - nearest->place;
      const bool climbing =
          curvature_[i] < 0 && slope_[i] * distance > 0 && std::abs(distance) < domain_.scan_spacing;
      if (climbing || std::abs(distance) <= closest()) continue;
      const double share =
          kAscent.new_weight * std::min(1.0, std::sqrt((peak.y - now.lower) / std::abs(now.lower)));
      const bool corner = domain_.is_corner(peak.x);
      added.push_back({peak.x, share * nearest->weight, 0, corner});
      if (symmetric_ && !corner) added.push_back({domain_.length() - peak.x, share * nearest->weight});
    }
    if (added.empty()) return false;
    merge_close(added, kAscent.same_peak * domain_.unit());
    for (Atom& atom : added) atom.home = atom.place;
    atoms_.insert(atoms_.end(), added.begin(), added.end());
    merge_close(atoms_, closest());
    respond();
    if (mode_ == Mode::fixed_places) {
      restart();
      return true;
    }
    barrier_ = std::max(
        barrier_, kAscent.barrier_of_gap * (now.upper - now.lower) / static_cast<double>(atoms_.size()));
    for (Atom& atom : atoms_) atom.slack = barrier_ / atom.weight;
    best_bayes_risk_ = -kInf;
    return_to_ridge();
    return true;
  }

  // Takes the derivatives at the atoms, in their places too if they are `moving`. Returns the relative gap
  // between the Bayes risk and the top of the highest parabola through an atom's risk.
  double linearise(const bool moving) {
    moving_ = moving;
    const std::size_t count = atoms_.size();
    const auto movers =
        std::count_if(atoms_.begin(), atoms_.end(), [&](const Atom& atom) { return moves(atom); });
    gradients_.resize(count + static_cast<std::size_t>(movers));
    slope_.assign(count, 0);
    curvature_.assign(count, 0);
    double top = highest_risk();
    const double h = domain_.difference_step * domain_.unit();
    for (std::size_t i = 0, row = count; i < count; ++i) {
      response_.scaled_gradient(theta_[i], gradients_[i]);
      if (!moves(atoms_[i])) continue;
      const double below = response_.scaled_gradient(domain_.theta(atoms_[i].place - h), scratch_[0]);
      const double above = response_.scaled_gradient(domain_.theta(atoms_[i].place + h), scratch_[1]);
      gradients_[row++].set_difference(scratch_[0], scratch_[1], 2 * h);
      slope_[i] = (above - below) / (2 * h);
      curvature_[i] = ((above - risks_[i]) + (below - risks_[i])) / square(h);
      const double way = std::min(std::abs(slope_[i]) / (std::abs(curvature_[i]) + kTiny),
                                  kAscent.longest_move * domain_.unit());
      top = std::max(top, risks_[i] + std::abs(slope_[i]) * way / 2);
    }
    // The gradients enter only the Hessian, so a looser tolerance allows a narrower band.
    for (BandedVector& gradient : gradients_) gradient.trim(tolerance_ * std::sqrt(tolerance_));
    atom_gap_ = top - bayes_risk();
    return atom_gap_ <= 0 ? 0 : atom_gap_ / std::abs(top);
  }

  // The primal-dual Newton equations, with the slacks eliminated. The unknowns are the changes of the
  // weights, and of the places times their weights.
  Step newton_step() const {
    const std::size_t count = atoms_.size();
    std::vector<double> diagonal(count);
    std::vector<double> gradient(count);
    for (std::size_t i = 0; i < count; ++i) {
      diagonal[i] = atoms_[i].slack / weight_[i];
      gradient[i] = (risks_[i] - level_) + barrier_ / weight_[i];
      if (!moves(atoms_[i])) continue;
      const double stiffness = damping_ * std::abs(atom_gap_) + kAscent.spring * atoms_[i].slack;
      diagonal.push_back((std::max(-curvature_[i], 0.0) + stiffness / square(domain_.unit()) + kTiny) /
                         weight_[i]);
      gradient.push_back(pull(i));
    }
    std::vector<double> ones(count, 1);
    ones.resize(gradient.size());
    const NewtonSystem system(gradients_, diagonal);
    const std::vector<double> free = system.solve(gradient);
    const std::vector<double> tied = system.solve(ones);
    // The level is the multiplier that keeps the weights' sum at 1.
    Step step{std::vector<double>(count), std::vector<double>(count), dot(free, ones) / dot(tied, ones)};
    for (std::size_t i = 0, row = count; i < count; ++i) {
      step.weight[i] = free[i] - step.level * tied[i];
      if (!moves(atoms_[i])) continue;
      step.place[i] = (free[row] - step.level * tied[row]) / weight_[i];
      ++row;
    }
    return step;
  }

  double strayed(const Atom& atom) const { return (atom.place - atom.home) / domain_.unit(); }

  // The objective of the barrier problem.
  double merit() const {
    double barriers = 0;
    for (const Atom& atom : atoms_)
      barriers += std::log(atom.weight) - kAscent.spring * square(strayed(atom)) / 2;
    return bayes_risk() + barrier_ * barriers;
  }
  // Its derivative in an atom's place, over the atom's weight.
  double pull(const std::size_t i) const {
    return slope_[i] - kAscent.spring * barrier_ / weight_[i] * strayed(atoms_[i]) / domain_.unit();
  }

  // How far the merit may fall, as in a watchdog line search. A move from the best point so far may land
  // beside the ridge.
  double allowance(const Step& step) {
    double gain = 0;
    for (std::size_t i = 0; i < atoms_.size() && moving_; ++i) {
      gain += (risks_[i] - level_ + barrier_ / weight_[i]) * step.weight[i] +
              weight_[i] * pull(i) * step.place[i];
    }
    const bool best = bayes_risk() >= best_bayes_risk_;
    best_bayes_risk_ = std::max(best_bayes_risk_, bayes_risk());
    return (best ? kAscent.watchdog * std::max(0.0, gain) : 0) + kAscent.merit_rounding * std::abs(level_);
  }

  void take(const Atoms& start, const Step& step, const double size) {
    for (std::size_t i = 0; i < start.size(); ++i) {
      const Atom& from = start[i];
      atoms_[i].weight = from.weight + size * step.weight[i];
      if (!moves(from)) continue;
      // The step is linear in the atom's first moment, not in its place. It stays between its corners.
      const double move =
          size * step.place[i] * std::min(from.weight / atoms_[i].weight, kAscent.most_leverage);
      const double longest = kAscent.longest_move * domain_.unit();
      const auto above = std::upper_bound(domain_.corners.begin(), domain_.corners.end() - 1, from.place);
      atoms_[i].place =
          Interval{*(above - 1), *above}.clamp(from.place + std::clamp(move, -longest, longest));
    }
    respond();
  }

  // One Newton step with a line search. Returns false if there is none to take.
  bool advance() {
    const auto count = static_cast<double>(atoms_.size());
    double complementarity = 0;
    for (const Atom& atom : atoms_) complementarity += atom.weight * atom.slack;
    barrier_ = std::max({kAscent.centring * complementarity,
                         std::min(kAscent.barrier_of_gap * atom_gap_, barrier_ * count),
                         kAscent.barrier_floor * tolerance_ * std::abs(level_)}) /
               count;
    const Step step = newton_step();

    double longest = 1;
    double slack_size = 1;
    std::vector<double> slack_step;
    for (const Atom& atom : atoms_) {
      const double change = step.weight[slack_step.size()];
      if (std::isnan(change)) return false;
      slack_step.push_back((barrier_ - atom.slack * change) / atom.weight - atom.slack);
      if (change < 0) longest = std::min(longest, -kAscent.to_boundary * atom.weight / change);
      if (slack_step.back() < 0)
        slack_size = std::min(slack_size, -kAscent.to_boundary * atom.slack / slack_step.back());
    }
    const Atoms start = atoms_;
    const double least = merit() - allowance(step);
    int backtracks = 0;
    for (take(start, step, longest); backtracks < kAscent.most_backtracks && !(merit() >= least);)
      take(start, step, longest / std::pow(kAscent.backtrack, ++backtracks));
    if (moving_) {
      damping_ =
          std::clamp(backtracks > 0 ? kAscent.damping_rise * damping_ : damping_ / kAscent.damping_fall,
                     kAscent.least_damping, kAscent.most_damping);
    }
    for (std::size_t i = 0; i < atoms_.size(); ++i) atoms_[i].slack += slack_size * slack_step[i];
    level_ += slack_size * step.level;
    const double stretch = kAscent.longest_spring * domain_.unit();
    for (Atom& atom : atoms_) atom.home = std::clamp(atom.home, atom.place - stretch, atom.place + stretch);
    if (merge_close(atoms_, closest())) respond();
    return true;
  }

  BestResponse& response_;
  const SupportDomain& domain_;
  Atoms atoms_;
  double tolerance_;
  Mode mode_ = Mode::moving;
  bool moving_ = false;  // in this step
  bool lacked_atom_ = false;
  bool symmetric_ = false;
  std::vector<double> theta_;
  std::vector<double> weight_;
  std::vector<double> risks_;
  std::vector<double> slope_;            // the risk's first derivative in the place
  std::vector<double> curvature_;        // and its second
  std::vector<BandedVector> gradients_;  // scaled, of each atom; then the derivatives of those that move
  std::array<BandedVector, 2> scratch_;
  double level_ = 0;  // the risk that all atoms are to share
  double barrier_ = kInf;
  double best_bayes_risk_ = -kInf;  // the highest Bayes risk so far
  double atom_gap_ = 0;
  double damping_ = kAscent.least_damping;
  int steps_ = 0;
};

}  // namespace

PriorBounds ascend(BestResponse& response, const SupportDomain& domain, Atoms& atoms, const double tolerance,
                   const std::size_t most) {
  Ascent ascent(response, domain, atoms, tolerance);
  PriorBounds found =
      domain.interval ? ascent.run(Ascent::Mode::moving, domain.max_steps, most) : PriorBounds{};
  if (found.gap() > tolerance) found = ascent.run(Ascent::Mode::fixed_places, 2 * domain.max_steps, most);
  atoms = ascent.atoms();
  if (found.gap() > tolerance) return found;
  using Pruning = Ascent::Pruning;
  std::size_t tried = 0;  // atoms, in the last attempt
  for (const Pruning pruning : {Pruning::all, Pruning::thinning, Pruning::isolated}) {
    Ascent pruned(response, domain, atoms, tolerance);
    if (!pruned.prune(pruning)) break;
    if (pruned.atoms().size() == tried) continue;
    tried = pruned.atoms().size();
    if (PriorBounds clean =
            pruned.run(Ascent::Mode::pruned, static_cast<int>(kAscent.pruned_steps * domain.max_steps), most);
        clean.gap() <= tolerance) {
      atoms = pruned.atoms();
      clean.iterations += found.iterations;
      return clean;
    }
  }
  response.respond(found.theta, found.weight);
  return found;
}

PriorBounds ascend_weights(BestResponse& response, const SupportDomain& domain, Atoms& atoms,
                           const double tolerance) {
  Ascent ascent(response, domain, atoms, tolerance);
  PriorBounds found = ascent.run(Ascent::Mode::fixed_places, domain.max_steps, atoms.size());
  atoms = ascent.atoms();
  return found;
}

}  // namespace minimaxr
