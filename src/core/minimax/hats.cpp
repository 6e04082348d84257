#include "core/minimax/hats.h"

#include "core/minimax/discretise.h"
#include "core/numerics/gauss.h"

namespace minimaxr {
namespace {

struct HatSettings {
  double narrowest = 1e-7;       // a narrower cell lies between the two sides of a jump, in the domain's unit
  double first_atom = 0.25;      // an atom starts with the weight of this length, in the same unit
  double least_mass = 1e-14;     // of a hat at a node
  double least_variance = 1e-8;  // of the squared mean; less would leave the third moment to rounding
};
constexpr HatSettings kHats;

// One hat's sums over theta at each node, of the density times the powers of the truth up to 3.
struct HatSums {
  double origin = 0;  // of the truth
  double chance = 0;  // over all nodes and without the loss's weight, so 1 but for the quadrature's error
  LineData::Window window{};
  std::vector<std::array<double, 4>> moments;
};

class HatIntegrator {
 public:
  HatIntegrator(const Game& game, const LineData& data, const SpreadPrior& prior,
                const std::vector<double>& panels)
      : problem_(game.problem), theta_(game.domain().theta), data_(data), prior_(prior) {
    for (std::size_t k = 1; k < panels.size(); ++k) {
      for (const GaussNode& node : kGauss2) {
        x_.push_back(point_in({panels[k - 1], panels[k]}, node.share));
        width_.push_back(node.weight * (panels[k] - panels[k - 1]));
      }
    }
    table_.nodes.resize(x_.size());
    table_.floor.resize(prior.hats.size());
  }

  HatTable run() {
    auto cell = prior_.cells.begin();
    HatSums sums = start(0);
    for (std::size_t h = 0; h < prior_.hats.size(); ++h) {
      HatSums next = h + 1 < prior_.hats.size() ? start(h + 1) : HatSums{};
      if (prior_.hats[h].atom()) add_atom(h, sums);
      if (cell != prior_.cells.end() && cell->falling == h) add_cell(*cell++, sums, next);
      finish(h, sums);
      sums = std::move(next);
    }
    return std::move(table_);
  }

 private:
  // A theta, with its share of a hat.
  struct Sample {
    double share;
    double truth;
    double weight;
  };

  HatSums start(const std::size_t h) const {
    const Hat& hat = prior_.hats[h];
    HatSums sums{truth_at(theta_(hat.peak)), 0, data_.window(x_, {theta_(hat.lower), theta_(hat.upper)}), {}};
    sums.moments.resize(sums.window.end - sums.window.first);
    return sums;
  }

  double truth_at(const double theta) const {
    const double truth = problem_.estimand->at(theta);
    if (std::isnan(truth)) throw undefined_estimand(theta);
    return truth;
  }

  void add(HatSums& sums, const Sample& sample, const std::size_t node, const double density) const {
    const double chance = sample.share * density * width_[node];
    const double mass = chance * sample.weight;
    const double truth = sample.truth - sums.origin;
    std::array<double, 4>& moments = sums.moments[node - sums.window.first];
    moments = {moments[0] + mass, moments[1] + mass * truth, moments[2] + mass * square(truth),
               moments[3] + mass * square(truth) * truth};
    sums.chance += chance;
  }

  void add_atom(const std::size_t h, HatSums& sums) {
    const double theta = theta_(prior_.hats[h].peak);
    const auto [first, end] = sums.window;
    const std::vector<double> density = data_.densities(x_, sums.window, theta);
    const Sample sample{1, sums.origin, finite_weight(problem_, theta)};
    for (std::size_t j = first; j < end; ++j) add(sums, sample, j, density[j - first]);
    table_.floor[h] = problem_.handicap_at(theta);
  }

  // The shares of a cell at which a moving break of the density passes a node, by node.
  std::map<std::size_t, std::vector<double>> crossings(const Interval& thetas, const Interval& places) const {
    std::map<std::size_t, std::vector<double>> found;
    const std::vector<double> from = data_.breaks(thetas.lower);
    const std::vector<double> middle = data_.breaks(theta_(places.middle()));
    const std::vector<double> to = data_.breaks(thetas.upper);
    for (std::size_t b = 0; b < from.size() && from.size() == to.size() && from.size() == middle.size();
         ++b) {
      const Interval path = Interval::between(from[b], to[b]);
      for (auto x = std::upper_bound(x_.begin(), x_.end(), path.lower); x != x_.end() && *x < path.upper;
           ++x) {
        const double share =
            neville_at_zero({{from[b] - *x, 0}, {middle[b] - *x, 0.5}, {to[b] - *x, 1}}).value;
        found[static_cast<std::size_t>(x - x_.begin())].push_back(Interval{0, 1}.surrounds(share) ? share
                                                                                                  : 0.5);
      }
    }
    return found;
  }

  void add_cell(const Cell& cell, HatSums& falling, HatSums& rising) {
    const Interval thetas{theta_(cell.places.lower), theta_(cell.places.upper)};
    const auto [first, end] = data_.window(x_, thetas);

    std::map<std::size_t, std::vector<double>> cuts = crossings(thetas, cell.places);
    const auto shares_at = [&](const GaussNode& node) {
      const double length = node.weight * cell.places.width();
      return std::array{(1 - node.share) * length / prior_.hats[cell.falling].area(),
                        node.share * length / prior_.hats[cell.falling + 1].area()};
    };
    std::vector<Evaluated> truths;
    std::vector<Evaluated> weights;
    for (const GaussNode& node : kGauss3) {
      const double theta = theta_(point_in(cell.places, node.share));
      truths.push_back({node.share, truth_at(theta)});
      weights.push_back({node.share, finite_weight(problem_, theta)});
      std::vector<double> density = data_.densities(x_, {first, end}, theta);
      for (const auto& cut : cuts) density[cut.first - first] = 0;
      const auto [down, up] = shares_at(node);
      for (std::size_t j = first; j < end; ++j) {
        add(falling, {down, truths.back().y, weights.back().y}, j, density[j - first]);
        add(rising, {up, truths.back().y, weights.back().y}, j, density[j - first]);
      }
      table_.floor[cell.falling] += down * problem_.handicap_at(theta);
      table_.floor[cell.falling + 1] += up * problem_.handicap_at(theta);
    }
    for (auto& [j, shares] : cuts) {
      append(shares, {0, 1});
      sort_unique(shares);
      for (std::size_t i = 1; i < shares.size(); ++i) {
        for (const GaussNode& node : kGauss2) {
          const Interval part{shares[i - 1], shares[i]};
          const double share = point_in(part, node.share);
          const double density = data_.densities({x_[j]}, theta_(point_in(cell.places, share)))[0];
          const double truth = interpolated(truths, share);
          const double weight = std::max(0.0, interpolated(weights, share));
          const auto [down, up] = shares_at({share, node.weight * part.width()});
          add(falling, {down, truth, weight}, j, density);
          add(rising, {up, truth, weight}, j, density);
        }
      }
    }
  }

  static double interpolated(std::vector<Evaluated> points, const double at) {
    for (Evaluated& point : points) point.x -= at;
    return neville_at_zero(std::move(points)).value;
  }

  void finish(const std::size_t h, const HatSums& sums) {
    double total = 0;
    for (const std::array<double, 4>& moments : sums.moments) total += moments[0];
    for (std::size_t j = sums.window.first; j < sums.window.end; ++j) {
      const auto [mass, first, second, third] = sums.moments[j - sums.window.first];
      if (!(mass > kHats.least_mass * total)) continue;
      NodeMasses& node = table_.nodes[j];
      if (node.count == 0) node.first = h;
      node.count = h + 1 - node.first;
      while (node.blocks.size() * kBlock < node.count) {
        const Block truth = filled(sums.origin);
        node.blocks.push_back({Block{}, truth, truth, truth, Block{}});
      }
      NodeMasses::Hats& hats = node.blocks.back();
      const std::size_t i = (node.count - 1) % kBlock;
      const double mean = first / mass;
      const double variance = second / mass - square(mean);
      hats.mass[i] = mass / sums.chance;
      hats.mean[i] = hats.low[i] = hats.high[i] = sums.origin + mean;
      if (!(variance > kHats.least_variance * square(mean))) continue;
      const double lean = (third / mass - mean * (3 * variance + square(mean))) / (2 * variance);
      const double half = std::sqrt(variance + square(lean));
      hats.low[i] += lean - half;
      hats.high[i] += lean + half;
      hats.high_share[i] = (half - lean) / (2 * half);
    }
  }

  const Problem& problem_;
  const Function& theta_;
  const LineData& data_;
  const SpreadPrior& prior_;
  std::vector<double> x_;
  std::vector<double> width_;
  HatTable table_;
};

}  // namespace

SpreadPrior::SpreadPrior(const SupportDomain& domain, std::vector<double> places) : edges(std::move(places)) {
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const double place = edges[k];
    if (domain.is_corner(place)) hats.push_back({place, place, place});
    if (k + 1 == edges.size()) break;
    const double next = edges[k + 1];
    if (domain.is_corner(place) && domain.is_corner(next) && next - place < kHats.narrowest * domain.unit())
      continue;
    if (domain.is_corner(place)) hats.push_back({place, place, place});
    hats.back().upper = next;
    cells.push_back({{place, next}, hats.size() - 1});
    hats.push_back({place, next, next});
  }
  for (const Hat& hat : hats) weight.push_back(hat.atom() ? kHats.first_atom * domain.unit() : hat.area());
  const double total = std::accumulate(weight.begin(), weight.end(), 0.0);
  for (double& share : weight) share /= total;
}

SpreadPrior SpreadPrior::refined(const SupportDomain& domain, std::vector<double> places) const {
  SpreadPrior finer(domain, std::move(places));
  auto parent = cells.begin();
  for (const Cell& cell : finer.cells) {
    while (parent->places.upper < cell.places.upper) ++parent;
    for (const std::size_t h : {cell.falling, cell.falling + 1}) {
      const Hat& hat = finer.hats[h];
      finer.weight[h] =
          hat.area() * density(*parent, (hat.peak - parent->places.lower) / parent->places.width());
    }
  }
  for (std::size_t h = 0, same = 0; h < hats.size(); ++h) {
    if (!hats[h].atom()) continue;
    while (!finer.hats[same].atom()) ++same;
    finer.weight[same++] = weight[h];
  }
  return finer;
}

double SpreadPrior::density(const Cell& cell, const double share) const {
  const std::size_t h = cell.falling;
  return (1 - share) * weight[h] / hats[h].area() + share * weight[h + 1] / hats[h + 1].area();
}

// An atom stands at the centroid of each part of a cell. What that costs goes as the density times the square
// of the spacing, and is least for a spacing that goes as the density to the power -1/3.
PriorBounds SpreadPrior::on_grid(const SupportDomain& domain, const double spacing,
                                 const double light) const {
  const auto need = [&](const Cell& cell) { return cell.places.width() * std::cbrt(density(cell, 0.5)); };
  double total_need = 0;
  for (const Cell& cell : cells) total_need += need(cell);
  std::vector<std::pair<double, double>> atoms;
  for (std::size_t h = 0; h < hats.size(); ++h) {
    if (hats[h].atom()) atoms.emplace_back(weight[h], hats[h].peak);
  }
  for (const Cell& cell : cells) {
    const int parts = 1 + static_cast<int>(need(cell) * std::sqrt(total_need) / spacing);
    for (int i = 0; i < parts; ++i) {
      const double left = density(cell, 1.0 * i / parts);
      const double right = density(cell, (i + 1.0) / parts);
      atoms.emplace_back(cell.places.width() / parts * (left + right) / 2,
                         point_in(cell.places, (i + (left + 2 * right) / (3 * (left + right))) / parts));
    }
  }
  std::sort(atoms.begin(), atoms.end());
  std::map<double, double> kept;
  double dropped = 0;
  for (const auto& [mass, place] : atoms) {
    if (dropped + mass < light) {
      dropped += mass;
    } else {
      kept[domain.theta(place)] += mass;
    }
  }
  PriorBounds grid;
  for (const auto& [theta, mass] : kept) {
    grid.theta.push_back(theta);
    grid.weight.push_back(mass / (1 - dropped));
  }
  return grid;
}

HatTable tabulate_hats(const Game& game, const LineData& data, const SpreadPrior& prior,
                       const std::vector<double>& panels) {
  return HatIntegrator(game, data, prior, panels).run();
}

}  // namespace minimaxr
