// Physical limits, and the C++ client against them. Each prints milliseconds.
//
// usage: limits pass CELLS                             one read-and-write pass, on all threads
//        limits rocksdb FOLDER EXPERIMENTS GENES       their bytes in synced batches of 16 MB
//        limits ingest ENDPOINT EXPERIMENTS GENES      the same into the project "p"
#include <fmt/core.h>
#include <rocksdb/db.h>

#include <algorithm>
#include <chrono>
#include <random>

#include "clients/cpp/client.h"
#include "core/data/parallel.h"
#include "core/matrix/kernels.h"

namespace silenced {
namespace {

template <typename Work>
double MillisecondsOf(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

VECTORISED void AddOne(double* cells, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) cells[i] += 1;
}

double TimePass(std::size_t cells) {
  constexpr std::size_t kPart = 1 << 16;
  Buffer matrix(cells / kPart * kPart);
  std::array<double, 9> times{};
  for (double& time : times) {
    time = MillisecondsOf([&] {
      ParallelFor(cells / kPart, cells,
                  [&](std::size_t i) { AddOne(matrix.data() + i * kPart, kPart); });
    });
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

std::vector<Experiment> RandomExperiments(std::size_t count, std::size_t genes) {
  std::mt19937_64 random(std::random_device{}());
  std::vector<Experiment> experiments(count);
  for (std::size_t i = 0; i < count; ++i) {
    experiments[i].id = fmt::format("e{:09}", i);
    experiments[i].values.values.resize(genes);
    for (double& value : experiments[i].values.values)
      value = static_cast<double>(random()) * 0x1p-60;
  }
  return experiments;
}

double TimeRocksDb(const std::string& folder, const std::vector<Experiment>& experiments) {
  rocksdb::Options options;
  options.create_if_missing = true;
  rocksdb::DB* opened = nullptr;
  const auto check = [](const rocksdb::Status& status) {
    if (!status.ok()) throw std::runtime_error(status.ToString());
  };
  check(rocksdb::DB::Open(options, folder, &opened));
  const std::unique_ptr<rocksdb::DB> db(opened);
  rocksdb::WriteOptions synced;
  synced.sync = true;
  return MillisecondsOf([&] {
    rocksdb::WriteBatch batch;
    for (const Experiment& experiment : experiments) {
      const std::span values = experiment.values.values;
      check(batch.Put(experiment.id,
                      {reinterpret_cast<const char*>(values.data()), values.size_bytes()}));
      if (batch.GetDataSize() < 16'000'000 && &experiment != &experiments.back()) continue;
      check(db->Write(synced, &batch));
      batch.Clear();
    }
  });
}

double TimeIngest(const std::string& endpoint, const std::vector<Experiment>& experiments) {
  std::vector<std::string> genes(experiments.front().values.values.size());
  for (std::size_t i = 0; i < genes.size(); ++i) genes[i] = fmt::format("g{}", i);
  Client client({.endpoint = endpoint});
  return MillisecondsOf(
      [&] { client.Send("p", genes, experiments, {}, [](auto, const auto&) {}); });
}

double TimeLimit(const std::vector<std::string>& words) {
  if (words.at(1) == "pass") return TimePass(std::stoul(words.at(2)));
  const auto experiments = RandomExperiments(std::stoul(words.at(3)), std::stoul(words.at(4)));
  return (words[1] == "rocksdb" ? TimeRocksDb : TimeIngest)(words[2], experiments);
}

}  // namespace
}  // namespace silenced

int main(int argc, char** argv) try {
  fmt::print("{}\n", silenced::TimeLimit({argv, argv + argc}));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
