#include "core/minimax/line_data.h"

#include "core/minimax/mesh.h"
#include "core/numerics/gauss.h"
#include "core/numerics/interrupt.h"

namespace minimaxr {
namespace {

struct LineDataSettings {
  double z = 7.3;                // normal deviates, beyond which lies a chance of 1e-13
  std::size_t interpolated = 6;  // a user's breaks are dear to find, so they are read off this many thetas
  double beside_break = 1e-6;    // in standard errors
  double least_jump = 1e-3;      // of the log density across that, which no kink reaches
  double most_parts = 4;         // of a panel at once, as the law of its error is rough on a wide one
  int passes = 25;               // ends the division towards a pole
};
constexpr LineDataSettings kLineData;

}  // namespace

std::vector<double> divided(const std::vector<double>& edges, const std::vector<int>& parts) {
  std::vector<double> finer{edges.front()};
  for (std::size_t k = 0; k < parts.size(); ++k) {
    for (int i = 1; i < parts[k]; ++i) finer.push_back(edges[k] + (edges[k + 1] - edges[k]) * i / parts[k]);
    finer.push_back(edges[k + 1]);
  }
  sort_unique(finer);
  return finer;
}

LineData::LineData(const Game& game, std::vector<double> thetas)
    : game_(game), model_(*game.line), thetas_(std::move(thetas)) {
  if (!model_.black_box()) reach_ = model_.reach(kLineData.z);
  if (!model_.breaks_move()) breaks_.push_back(model_.breaks(thetas_[thetas_.size() / 2]));
  for (std::size_t k = 0; k < thetas_.size() && model_.breaks_move(); ++k)
    breaks_.push_back(model_.breaks(thetas_[k]));
}

std::vector<double> LineData::breaks(const double theta) const {
  if (!model_.breaks_move()) return breaks_.front();
  if (!model_.black_box()) return model_.breaks(theta);
  const auto above =
      static_cast<std::size_t>(std::lower_bound(thetas_.begin(), thetas_.end(), theta) - thetas_.begin());
  const std::size_t count = std::min(kLineData.interpolated, thetas_.size());
  const std::size_t first = std::min(above - std::min(above, count / 2), thetas_.size() - count);
  std::vector<std::vector<Evaluated>> tracks(breaks_[first].size());
  for (std::size_t k = first; k < first + count; ++k) {
    if (breaks_[k].size() != tracks.size()) return model_.breaks(theta);
    for (std::size_t b = 0; b < tracks.size(); ++b) tracks[b].push_back({thetas_[k] - theta, breaks_[k][b]});
  }
  std::vector<double> places;
  places.reserve(tracks.size());
  for (const std::vector<Evaluated>& track : tracks) places.push_back(neville_at_zero(track).value);
  return places;
}

bool LineData::jump_moves() const {
  const double theta = thetas_[thetas_.size() / 2];
  const double step = kLineData.beside_break * model_.resolution_at(theta);
  const std::vector<double> places = breaks(theta);
  return model_.breaks_move() && std::any_of(places.begin(), places.end(), [&](const double x) {
           const std::vector<double> logs = model_.log_densities({x - step, x + step}, theta);
           return !(std::abs(logs[1] - logs[0]) < kLineData.least_jump);
         });
}

LineData::Window LineData::window(const std::vector<double>& x, const Interval& thetas) const {
  const auto first = std::lower_bound(x.begin(), x.end(), model_.stepped(thetas.lower, reach_.lower));
  const auto end = std::upper_bound(first, x.end(), model_.stepped(thetas.upper, reach_.upper));
  return {static_cast<std::size_t>(first - x.begin()), static_cast<std::size_t>(end - x.begin())};
}

std::vector<double> LineData::densities(const std::vector<double>& x, const Window& window,
                                        const double theta) const {
  const std::size_t count = window.end - window.first;
  allow_interrupt(count);
  std::vector<double> values(x.data() + window.first, x.data() + window.end);
  if (model_.black_box() && count > 0) values = model_.log_densities(values, theta);
  values.resize(count + kBlock, count > 0 ? values.back() : 0);
  for (std::size_t first = 0; first < count; first += kBlock) {
    const Block block = block_at(&values[first]);
    const Block density =
        exponentials(model_.black_box() ? block : model_.log_density(Nodes::at(block), theta));
    // A node may fall on a pole, or where a formula overflows.
    const Block finite = each(density, [](const double value) { return value < kInf ? value : 0; });
    std::copy(finite.begin(), finite.end(), &values[first]);
  }
  std::fill_n(&values[count], kBlock, 0);
  return values;
}

// For a built-in density they lie a standard error apart, so that a symmetric problem stays so.
std::vector<double> LineData::first_edges() const {
  if (model_.black_box()) return make_mesh(model_, thetas_, 1, game_.problem.progress).edges;
  std::vector<double> edges = thetas_;
  for (int z = 1; z - 1 < reach_.magnitude(); ++z) {
    if (z - 1 < -reach_.lower) edges.push_back(model_.stepped(thetas_.front(), -z));
    if (z - 1 < reach_.upper) edges.push_back(model_.stepped(thetas_.back(), z));
  }
  sort_unique(edges);
  return edges;
}

std::vector<double> LineData::panels(const double error) const {
  std::vector<double> edges = first_edges();
  for (int pass = 0; pass < kLineData.passes; ++pass) {
    std::vector<int> parts(edges.size() - 1, 1);
    for (const double theta : thetas_) {
      const Window near = window(edges, {theta, theta});
      const std::size_t first = std::max<std::size_t>(near.first, 1) - 1;
      std::vector<double> x;
      for (std::size_t k = first; k < std::min(near.end, parts.size()); ++k) {
        for (const GaussNode& node : kGauss2) x.push_back(point_in({edges[k], edges[k + 1]}, node.share));
        for (const GaussNode& node : kGauss3) x.push_back(point_in({edges[k], edges[k + 1]}, node.share));
      }
      const std::vector<double> density = densities(x, theta);
      for (std::size_t k = first, i = 0; i < x.size(); ++k) {
        double change = 0;
        for (const GaussNode& node : kGauss2) change += node.weight * density[i++];
        for (const GaussNode& node : kGauss3) change -= node.weight * density[i++];
        // The error goes as the fifth power of the width.
        const double excess = std::abs(change) * (edges[k + 1] - edges[k]) / error;
        if (excess > 1) {
          const double wanted = std::min(kLineData.most_parts, std::ceil(std::pow(excess, 0.2)));
          parts[k] = std::max(parts[k], static_cast<int>(wanted));
        }
      }
    }
    edges = divided(edges, parts);
    if (edges.size() == parts.size() + 1) break;
  }
  return edges;
}

}  // namespace minimaxr
