// One project on a real database, driven without threads or sockets.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "daemon/project/edits.h"
#include "daemon/project/ingest.h"
#include "daemon/project/settings.h"
#include "daemon/project/statistics.h"
#include "proto/wire/convert.h"
#include "tests/support/plain_network.h"

namespace silenced {

class ScratchFolder {
 public:
  ScratchFolder() : path_(testing::TempDir() + "silenced-XXXXXX") {
    EXPECT_NE(mkdtemp(path_.data()), nullptr);
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

class Rig {
 public:
  // Every `stride`th gene is a regulator.
  Rig(std::size_t count, std::size_t stride) : genes(plain::GeneNames(count)) {
    v1::CreateRequest request;
    request.mutable_settings()->set_transform(v1::TRANSFORM_NONE);
    for (std::size_t i = 0; i < count; i += stride) request.add_regulators(genes[i]);
    store.emplace(folder.path());
    Store::Transaction transaction(*store, 0);
    transaction.Put(NewProject("p", request, {}));
    transaction.Write();
    Restart();
  }

  void Restart() {
    statistics.reset();
    ledger.reset();
    store.emplace(folder.path());
    ledger.emplace(*store, budget_, store->Projects().at(0));
    statistics.emplace(*store, stop_);
  }

  v1::SendRequest Request(const std::string& id, const plain::Row& row) const {
    v1::SendRequest request;
    request.mutable_genes()->Assign(genes.begin(), genes.end());
    *request.add_experiments() = ToWire(Experiment{id, {row.values}, {row.batch}});
    return request;
  }

  v1::Acknowledgement Send(const v1::SendRequest& request) {
    return silenced::Send(*ledger, request, Digest(), {});
  }

  v1::Outcome Send(const std::string& id, const plain::Row& row, bool replace = false) {
    v1::SendRequest request = Request(id, row);
    request.set_replace(replace);
    return Send(request).outcomes(0);
  }

  v1::Outcome Retract(const std::string& id) {
    v1::RetractRequest request;
    request.add_ids(id);
    return silenced::Retract(*ledger, request, Digest()).outcomes(0);
  }

  // Refreshes, and returns every edge.
  std::vector<Edge> Edges() {
    Estimator& estimator = statistics->CatchUp(state(), ledger->TakeTouched());
    estimator.Solve(kWarmUpDof);
    statistics->Maintain(state());
    return estimator.Top(estimator.pairs());
  }

  const ProjectState& state() const { return *ledger->state(); }
  std::string Digest() { return std::to_string(++requests_); }

  std::vector<std::string> genes;
  ScratchFolder folder;

 private:
  MemoryBudget budget_{std::size_t{1} << 30};
  std::atomic<bool> stop_ = false;
  int requests_ = 0;

 public:
  std::optional<Store> store;
  std::optional<Ledger> ledger;
  std::optional<Statistics> statistics;
};

}  // namespace silenced
