// What an inference method is, and what it may use while it runs.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "core/data/memory_budget.h"
#include "core/methods/pieces.h"
#include "core/methods/problem.h"
#include "core/ranking/order.h"

namespace silenced {

class Run;

struct MethodOption {
  std::string name;
  std::string fallback;
  std::string help;
  // The values allowed. If there are none, it is a number from `least` to `most`.
  std::vector<std::string> choices;
  double least = 0;
  double most = 0;
  bool whole = true;
};

struct Method {
  std::string name;
  std::string summary;
  std::vector<MethodOption> options;
  // Offers the run its edges. For one seed they are the same at any thread count.
  std::function<void(const Problem&, Run&)> infer;

  // The value of each option. Throws for one that the method lacks, or a value that is unfit.
  std::map<std::string, std::string> Settle(const std::map<std::string, std::string>& given) const;
};

struct RunOptions {
  // How many of the best edges; all if absent.
  std::optional<std::size_t> top;
  std::uint64_t seed = 1;
  // Values for the method's options, by name.
  std::map<std::string, std::string> options;
  // Receives the share of the work that is done, on the thread that started the run.
  std::function<void(double)> progress;
  // Once this is set, the run soon ends in an Error of kUnavailable.
  const std::atomic<bool>* cancel = nullptr;
  PieceStore* pieces = nullptr;
};

// One use of a method. Any thread may call any function.
class Run {
 public:
  Run(const Method& method, const RunOptions& options, MemoryBudget& budget, BestEdges& edges);

  std::uint64_t seed() const { return options_.seed; }
  const std::string& Choice(const std::string& option) const { return values_.at(option); }
  double Number(const std::string& option) const;
  std::size_t Whole(const std::string& option) const {
    return static_cast<std::size_t>(Number(option));
  }

  // Adds to the memory that the run holds until it ends, or throws a refusal that names `what`.
  // Call it before allocating.
  void Reserve(std::size_t bytes, std::string_view what);
  // An empty one that lasts until the run ends, for a refusal in other words.
  Reservation& NewReservation();

  // For an inner run.
  MemoryBudget& budget() { return budget_; }
  const RunOptions& options() const { return options_; }

  // Adds to the share of the work that is done. Throws if the run is cancelled.
  void Advance(double share);

  // Every run of one analysis must call this equally often and in one order, a shard too.
  void ForEachPiece(const Pieces& pieces);
  // Whether it is a shard, whose edges nobody reads: work outside pieces may be skipped.
  bool partial() const { return options_.pieces != nullptr && options_.pieces->partial(); }

  // A sentence for the user.
  void Note(std::string sentence);
  std::vector<std::string> TakeNotes() { return std::move(notes_); }

  // Takes edges between indices of the panel.
  BestEdges& edges() { return edges_; }
  // Offers the edges from `regulators` to one target, but not from itself nor with no score.
  void OfferTarget(std::uint32_t target, std::span<const std::uint32_t> regulators,
                   std::span<const double> scores, std::span<const double> weights);

 private:
  const RunOptions& options_;
  std::map<std::string, std::string> values_;
  BestEdges& edges_;
  std::thread::id starter_ = std::this_thread::get_id();
  std::atomic<double> done_ = 0;
  std::mutex mutex_;
  MemoryBudget& budget_;
  std::list<Reservation> reservations_;
  std::vector<std::string> notes_;
};

}  // namespace silenced
