// Which stored experiments take part. One whose spread is ten times off the median of all is in
// quarantine. Verdicts follow the median, so they do not depend on the order of arrival.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace silenced {

struct Member {
  // Distinct for each member.
  std::uint64_t key = 0;
  // Hashes of the batch's name and of the measured genes.
  std::uint64_t batch = 0;
  std::uint64_t pattern = 0;
  // NaN exempts the member, and keeps it out of the median.
  double spread = 0;
  bool released = false;

  // A median of zero quarantines nothing.
  bool Quarantined(double median) const;
};

class Roster {
 public:
  explicit Roster(bool quarantine) : quarantine_(quarantine) {}
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;

  // Returns the keys of the other members whose verdict changed. Swapping the arguments undoes it.
  std::vector<std::uint64_t> Apply(std::span<const Member> added, std::span<const Member> removed);

  // The median spread; zero if the check is off.
  double median() const { return median_; }
  std::size_t size() const { return size_; }
  std::size_t quarantined() const { return size_ - in_use_; }
  // Of the members in use: their number less that of their batches.
  std::size_t dof() const { return in_use_ - batch_sizes_.size(); }
  std::size_t BatchSize(std::uint64_t batch) const;
  // The distinct pairs of batch and pattern, for each of which the statistics keep a mean.
  std::size_t groups() const { return group_sizes_.size(); }
  // What `groups` would be with these members added.
  std::size_t GroupsWith(std::span<const Member> added) const;

 private:
  struct BySpread {
    bool operator()(const Member& a, const Member& b) const {
      return a.spread != b.spread ? a.spread < b.spread : a.key < b.key;
    }
  };
  using Sorted = std::set<Member, BySpread>;

  bool Screened(const Member& member) const;
  void Insert(const Member& member);
  void Erase(const Member& member);
  void SetInUse(const Member& member, bool in_use);
  double FindMedian();

  bool quarantine_;
  std::size_t size_ = 0;
  std::size_t in_use_ = 0;
  double median_ = 0;
  Sorted sorted_;
  // A cursor that stays near the median, and the number of members before it.
  Sorted::iterator cursor_ = sorted_.end();
  std::size_t before_cursor_ = 0;
  std::unordered_map<std::uint64_t, std::size_t> batch_sizes_;
  std::unordered_map<std::uint64_t, std::size_t> group_sizes_;
};

// Collects the named batches that have only one experiment in use, to tell the user.
class LoneBatches {
 public:
  void Check(const Roster& roster, const std::string& batch);
  std::optional<std::string> Note() const;

 private:
  std::set<std::string> batches_;
};

}  // namespace silenced
