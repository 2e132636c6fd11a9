#include "core/methods/method.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/data/text.h"

namespace silenced {
namespace {

// NaN unless all of `text` is a number.
double ToNumber(const std::string& text) {
  double number = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  return result.ec == std::errc() && result.ptr == text.data() + text.size() ? number : kMissing;
}

void CheckValue(const MethodOption& option, const std::string& value) {
  if (!option.choices.empty()) {
    if (std::count(option.choices.begin(), option.choices.end(), value) > 0) return;
    throw Error(fmt::format("the option {} cannot be {}; use one of: {}", option.name,
                            Quoted(value), Sample(option.choices, option.choices.size())));
  }
  const double number = ToNumber(value);
  if (number >= option.least && number <= option.most &&
      (!option.whole || number == std::floor(number))) {
    return;
  }
  throw Error(fmt::format("the option {} cannot be {}; use a {} from {} to {}", option.name,
                          Quoted(value), option.whole ? "whole number" : "number", option.least,
                          option.most));
}

}  // namespace

std::map<std::string, std::string> Method::Settle(
    const std::map<std::string, std::string>& given) const {
  std::map<std::string, std::string> values;
  for (const MethodOption& option : options) {
    const auto found = given.find(option.name);
    CheckValue(option,
               values[option.name] = found == given.end() ? option.fallback : found->second);
  }
  for (const auto& entry : given) {
    if (values.contains(entry.first)) continue;
    throw Error(fmt::format("the method {} has no option {}; `silence methods` lists the options",
                            name, Quoted(entry.first)));
  }
  return values;
}

Run::Run(const Method& method, const RunOptions& options, MemoryBudget& budget, BestEdges& edges)
    : options_(options), values_(method.Settle(options.options)), edges_(edges), budget_(budget) {}

double Run::Number(const std::string& option) const { return ToNumber(values_.at(option)); }

void Run::Reserve(std::size_t bytes, std::string_view what) {
  NewReservation().Resize(bytes, what,
                          "use a shorter regulator list (--regulators), or fewer genes");
}

Reservation& Run::NewReservation() {
  const std::lock_guard lock(mutex_);
  return reservations_.emplace_back(budget_);
}

void Run::Advance(double share) {
  if (options_.cancel != nullptr && *options_.cancel) {
    throw Error(ErrorCode::kUnavailable, "the run was cancelled");
  }
  const double done = done_ += share;
  if (options_.progress && std::this_thread::get_id() == starter_) {
    options_.progress(std::min(done, 1.0));
  }
}

void Run::ForEachPiece(const Pieces& pieces) {
  PieceStore* store = options_.pieces;
  const std::uint32_t stage = store != nullptr ? store->NextStage() : 0;
  std::vector<PieceKey> keys;
  for (std::uint32_t index = 0; index < pieces.count; ++index) {
    if (store == nullptr || store->Wants({stage, index})) keys.push_back({stage, index});
  }
  std::mutex turn;
  const auto finish = [&](std::size_t i) {
    Advance(0);
    std::unique_lock lock(turn);
    std::optional<std::vector<double>> result;
    if (store != nullptr) result = store->Load(keys[i]);
    if (!result) {
      lock.unlock();
      result = pieces.compute(keys[i].index);
      lock.lock();
      if (store != nullptr) store->Save(keys[i], *result);
    }
    if (!partial()) pieces.use(keys[i].index, *result);
    lock.unlock();
    Advance(pieces.share / static_cast<double>(keys.size()));
  };
  if (pieces.parallel) return ParallelTasks(keys.size(), finish);
  for (std::size_t i = 0; i < keys.size(); ++i) finish(i);
}

void Run::Note(std::string sentence) {
  const std::lock_guard lock(mutex_);
  notes_.push_back(std::move(sentence));
}

void Run::OfferTarget(std::uint32_t target, std::span<const std::uint32_t> regulators,
                      std::span<const double> scores, std::span<const double> weights) {
  const double least = edges_.least();
  std::vector<Edge> found;
  for (std::size_t i = 0; i < regulators.size(); ++i) {
    if (scores[i] >= least && regulators[i] != target) {
      found.push_back({regulators[i], target, scores[i], weights[i]});
    }
  }
  edges_.Offer(found);
}

}  // namespace silenced
