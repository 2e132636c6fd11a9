#include "core/explanation/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/data/text.h"

namespace silenced {
namespace {

// Below this, shares of a correlation say little.
constexpr double kWeakCorrelation = 0.1;
// The share of the correlation from which mediators, or one experiment, are worth a sentence.
constexpr double kNotableShare = 0.25;
constexpr std::size_t kNamedMediators = 3;
// A response of this many standard errors is called one.
constexpr double kClearResponse = 3;
constexpr double kLowSupport = 0.75;

std::string MediationSentence(const EdgeAccount& account, std::span<const std::string> genes) {
  const std::string& target = genes[account.edge.target];
  const double share = account.indirect / account.correlation;
  if (share < 0) {
    return fmt::format("Other regulators of {} pull the other way, and hide a part of the link.",
                       target);
  }
  if (share < kNotableShare) {
    return fmt::format("Other regulators of {} account for only {:.0f}% of it.", target,
                       100 * share);
  }
  std::vector<std::string> chief;
  for (const Mediator& mediator : account.mediators) {
    const double own = mediator.contribution() / account.correlation;
    if (own <= 0 || (!chief.empty() && own < share / 20) || chief.size() == kNamedMediators) {
      continue;
    }
    chief.push_back(fmt::format("{} ({:.0f}%)", genes[mediator.gene], 100 * own));
  }
  return fmt::format("Other regulators of {} account for {} of it{}{}.", target,
                     share < 1 ? fmt::format("{:.0f}%", 100 * share) : "all",
                     chief.empty() ? "" : ", led by ", fmt::join(chief, ", "));
}

std::string PerturbationSentence(const EdgeAccount& account, std::size_t perturbed,
                                 std::span<const std::string> genes) {
  const std::string start = fmt::format("{} was perturbed in {}", genes[account.edge.regulator],
                                        Count(perturbed, "experiment"));
  if (!account.z) return start + ", but no experiment of the same batch serves as a control.";
  const double z = *account.z;
  const char* response = z > 0 ? "followed it" : "moved the other way";
  return fmt::format(
      "{}, and {} {} (z = {:+.1f}); the labels take the score from {:.3g} to {:.3g}.", start,
      genes[account.edge.target],
      std::abs(z) < kClearResponse ? "did not clearly respond" : response, z, account.score_without,
      account.edge.score);
}

}  // namespace

void KeepChiefMediators(EdgeAccount& account, std::span<const std::string> genes,
                        std::size_t most) {
  std::vector<Mediator>& all = account.mediators;
  const auto end = all.begin() + static_cast<std::ptrdiff_t>(std::min(most, all.size()));
  std::partial_sort(all.begin(), end, all.end(), [&](const Mediator& a, const Mediator& b) {
    const double first = std::abs(a.contribution());
    const double second = std::abs(b.contribution());
    return first != second ? first > second : genes[a.gene] < genes[b.gene];
  });
  all.erase(end, all.end());
}

std::vector<std::string> SumUp(const EdgeAccount& account, const EdgeContext& context,
                               std::span<const std::string> genes) {
  const std::string& regulator = genes[account.edge.regulator];
  const std::string& target = genes[account.edge.target];
  if (!account.regulator_varies || !account.target_varies) {
    return {fmt::format("{} does not vary{}, so it has no edges.",
                        account.regulator_varies ? target : regulator,
                        context.batches > 1 ? " within any batch" : "")};
  }
  std::vector<std::string> sentences;
  if (account.rank == 0) {
    sentences.push_back(
        fmt::format("{} -> {} has no weight, so it is no edge.", regulator, target));
  } else {
    sentences.push_back(fmt::format(
        "{} -> {} ranks {} of {}, {} the project's top {}.", regulator, target,
        fmt::group_digits(account.rank), Count(account.pairs, "pair"),
        account.rank <= context.top ? "within" : "outside", fmt::group_digits(context.top)));
  }
  sentences.push_back(fmt::format(
      "The two genes have a correlation of {:+.2f} over {}{}.", account.correlation,
      Count(context.experiments, "experiment"),
      context.batches > 1 ? ", within " + Count(context.batches, "batch", "batches") : ""));
  const double size = std::abs(account.correlation);
  if (size >= kWeakCorrelation && !account.mediators.empty()) {
    sentences.push_back(MediationSentence(account, genes));
  }
  if (std::abs(context.chief_influence) >= kNotableShare * std::max(size, 2 * kWeakCorrelation)) {
    sentences.push_back(
        fmt::format("One experiment matters much: without {} the correlation would be {:+.2f}.",
                    Quoted(context.chief_id), account.correlation - context.chief_influence));
  }
  if (account.support < kLowSupport) {
    sentences.push_back(
        fmt::format("Zeros and missing values of the two genes lower the score by {:.0f}%.",
                    100 * (1 - account.support)));
  }
  if (context.perturbed > 0) {
    sentences.push_back(PerturbationSentence(account, context.perturbed, genes));
  }
  return sentences;
}

}  // namespace silenced
