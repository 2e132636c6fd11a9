#include "core/data/roster.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <unordered_set>

#include "core/data/fingerprint.h"
#include "core/data/text.h"

namespace silenced {
namespace {

constexpr double kFold = 10;

std::uint64_t Group(const Member& member) { return member.batch + member.pattern; }

void Tally(std::unordered_map<std::uint64_t, std::size_t>& sizes, std::uint64_t key, bool up) {
  if (up) {
    ++sizes[key];
  } else if (--sizes[key] == 0) {
    sizes.erase(key);
  }
}

}  // namespace

bool Member::Quarantined(double median) const {
  return !released && median > 0 && (spread > median * kFold || spread < median / kFold);
}

std::vector<std::uint64_t> Roster::Apply(std::span<const Member> added,
                                         std::span<const Member> removed) {
  for (const Member& member : removed) Erase(member);
  for (const Member& member : added) Insert(member);
  const double before = median_;
  median_ = FindMedian();

  std::vector<std::uint64_t> flipped;
  if (median_ == before) return flipped;
  std::unordered_set<std::uint64_t> is_new;
  for (const Member& member : added) is_new.insert(member.key);
  // Only members that a bound has passed over can flip.
  auto member = sorted_.begin();
  const auto review = [&](double from, double to) {
    if (member != sorted_.end() && member->spread < from) {
      member = sorted_.lower_bound({.spread = from});
    }
    for (; member != sorted_.end() && member->spread <= to; ++member) {
      const bool quarantined = member->Quarantined(median_);
      if (quarantined == member->Quarantined(before)) continue;
      SetInUse(*member, !quarantined);
      if (!is_new.contains(member->key)) flipped.push_back(member->key);
    }
  };
  const auto [low, high] = std::minmax(before, median_);
  review(low / kFold, high / kFold);
  review(low * kFold, low > 0 ? high * kFold : HUGE_VAL);
  return flipped;
}

std::size_t Roster::BatchSize(std::uint64_t batch) const {
  const auto found = batch_sizes_.find(batch);
  return found == batch_sizes_.end() ? 0 : found->second;
}

std::size_t Roster::GroupsWith(std::span<const Member> added) const {
  std::unordered_set<std::uint64_t> fresh;
  for (const Member& member : added) {
    if (!group_sizes_.contains(Group(member))) fresh.insert(Group(member));
  }
  return groups() + fresh.size();
}

bool Roster::Screened(const Member& member) const {
  return quarantine_ && !std::isnan(member.spread);
}

void Roster::Insert(const Member& member) {
  ++size_;
  Tally(group_sizes_, Group(member), true);
  if (!member.Quarantined(median_)) SetInUse(member, true);
  if (!Screened(member)) return;
  sorted_.insert(member);
  if (cursor_ == sorted_.end() || BySpread()(member, *cursor_)) ++before_cursor_;
}

void Roster::Erase(const Member& member) {
  --size_;
  Tally(group_sizes_, Group(member), false);
  if (!member.Quarantined(median_)) SetInUse(member, false);
  if (!Screened(member)) return;
  if (cursor_ == sorted_.end() || BySpread()(member, *cursor_)) {
    --before_cursor_;
  } else if (cursor_->key == member.key) {
    ++cursor_;
  }
  sorted_.erase(member);
}

void Roster::SetInUse(const Member& member, bool in_use) {
  in_use_ = in_use ? in_use_ + 1 : in_use_ - 1;
  Tally(batch_sizes_, member.batch, in_use);
}

double Roster::FindMedian() {
  if (sorted_.empty()) return 0;
  const std::size_t middle = sorted_.size() / 2;
  std::advance(cursor_, static_cast<std::ptrdiff_t>(middle - before_cursor_));
  before_cursor_ = middle;
  if (sorted_.size() % 2 == 1) return cursor_->spread;
  return (std::prev(cursor_)->spread + cursor_->spread) / 2;
}

void LoneBatches::Check(const Roster& roster, const std::string& batch) {
  if (!batch.empty() && roster.BatchSize(HashBytes(batch)) == 1) batches_.insert(batch);
}

std::optional<std::string> LoneBatches::Note() const {
  if (batches_.empty()) return std::nullopt;
  return fmt::format("{} only one experiment, which adds nothing until another joins it: {}",
                     Count(batches_.size(), "batch has", "batches have"),
                     Sample(std::vector(batches_.begin(), batches_.end())));
}

}  // namespace silenced
