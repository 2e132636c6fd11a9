// One story of sends, edits, a job, a purge and a deletion, with a fault at one of its I/O steps.
// SILENCED_FAULTS sets the runs for each kind of fault. With 400 it strikes every step.
#include <gmock/gmock.h>

#include <array>
#include <iostream>

#include "daemon/store/verify.h"
#include "tests/daemon/station.h"

namespace silenced {
namespace {

class Story {
 public:
  Story(unsigned seed, Fault fault) : station_(seed), fault_(fault), random_(seed) {}

  // Returns whether the fault struck. A negative `step` is never reached.
  bool Run(std::int64_t step) {
    if (step >= 0) station_.disk->Arm(fault_, step);
    Start();
    Create("p");
    Create("other");
    Send("other", 1000, 2);
    for (int first = 0; first < 120; first += 30) Send("p", first, 30);
    Refresh();
    Retract("7");
    Send("p", 0, 2, true);
    StartJob();
    Start();
    Send("p", 120, 3);
    Purge("0");
    Delete("other");
    Send("p", 123, 2);
    const bool struck = healed_ || station_.disk->struck();
    steps_ = station_.disk->steps();
    if (!healed_ && struck) Heal();
    station_.disk->Repair();
    Send("p", 125, 1);
    Check();

    // Whatever was acknowledged since the fault must be as durable as ever.
    fault_ = Fault::kPowerLoss;
    station_.disk->Arm(fault_, 0);
    Heal();
    Check();
    station_.Stop();
    EXPECT_THAT(Verify(station_.folder.path()).faults, testing::IsEmpty());
    for (const double value : erased_) {
      EXPECT_THAT(FilesHolding(station_.folder.path(), value), testing::IsEmpty());
    }
    return struck;
  }

  std::int64_t steps() const { return steps_; }

 private:
  // Large enough for blobs and a checkpoint, and small enough that the top 1,000 are all edges.
  static constexpr std::size_t kGenes = 300;
  using Rows = std::map<std::string, plain::Row>;

  void Start() {
    try {
      station_.Start();
    } catch (const Error& error) {
      // Only a new folder needs a working disk.
      if (started_ || !station_.disk->struck()) throw;
      station_.Stop();
      return Heal();
    }
    started_ = true;
  }

  void Heal() {
    healed_ = true;
    if (fault_ == Fault::kPowerLoss || fault_ == Fault::kTornWrite) {
      station_.Stop();
      station_.disk->Reboot();
    } else {
      if (station_.store) ExpectAcknowledged();
      station_.disk->Repair();
    }
    if (!station_.store) Start();
  }

  // Retries as a client would, and returns what the daemon says in the end.
  v1::Acknowledgement Ask(const std::string& project, v1::Request request) {
    request.set_project(project);
    request.set_id(std::to_string(++requests_));
    const auto deadline = std::chrono::steady_clock::now() + Station::kPatience;
    while (true) {
      const v1::Reply reply = station_.Ask(request);
      if (!reply.has_error()) return reply.acknowledgement();
      if (!reply.error().retryable() || std::chrono::steady_clock::now() > deadline) {
        throw Error(reply.error().message());
      }
      if (!healed_) Heal();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  void Create(const std::string& project) {
    v1::Request request;
    request.mutable_create()->mutable_settings()->set_transform(v1::TRANSFORM_NONE);
    request.mutable_create()->mutable_settings()->set_quarantine_off(true);
    for (const std::size_t gene : {0, 1, 2}) request.mutable_create()->add_regulators(genes_[gene]);
    Ask(project, request);
  }

  void Send(const std::string& project, int first, int count, bool replace = false) {
    v1::Request request;
    v1::SendRequest& send = *request.mutable_send();
    send.mutable_genes()->Assign(genes_.begin(), genes_.end());
    send.set_replace(replace);
    Rows rows;
    for (int i = first; i < first + count; ++i) {
      const std::string id = std::to_string(i);
      const plain::Row& row = rows[id] = {plain::Draw(kGenes, random_)};
      *send.add_experiments() = ToWire(Experiment{id, {row.values}});
      if (i == 0 || project != "p") erased_.push_back(row.values[5]);
      if (replace) rows_.erase(id);
    }
    // Any other outcome would mean that it was applied twice.
    EXPECT_THAT(Ask(project, request).outcomes(),
                testing::Each(replace ? v1::OUTCOME_REPLACED : v1::OUTCOME_STORED));
    if (project != "p") return;
    rows_.merge(rows);
    sent_ += count;
  }

  void Retract(const std::string& id) {
    v1::Request request;
    request.mutable_retract()->add_ids(id);
    rows_.erase(id);
    EXPECT_EQ(Ask("p", request).outcomes(0), v1::OUTCOME_RETRACTED);
  }

  void Purge(const std::string& id) {
    v1::Request request;
    request.mutable_purge()->add_ids(id);
    rows_.erase(id);
    EXPECT_EQ(Ask("p", request).outcomes(0), v1::OUTCOME_PURGED);
  }

  void Delete(const std::string& project) {
    v1::Request request;
    request.mutable_remove();
    Ask(project, request);
  }

  void StartJob() {
    v1::Request request;
    request.mutable_start_job();
    EXPECT_EQ(Ask("p", request).job(), 1);
  }

  void Refresh() { station_.Edges("p"); }

  // This also runs while the disk is full.
  void ExpectAcknowledged() try {
    if (rows_.empty()) return;
    const std::uint64_t project = station_.Project("p")->id;
    for (const auto& [id, row] : rows_) {
      const std::optional<stored::Record> record = station_.store->LatestWithId(project, id);
      if (!record || record->ended() != 0) throw Error("lost the experiment " + id);
      EXPECT_THAT(station_.store->Values(project, *record).values(),
                  testing::ElementsAreArray(row.values));
    }
  } catch (const Error& error) {
    ADD_FAILURE() << error.what();
  }

  void Check() {
    ExpectAcknowledged();
    const auto project = station_.Project("p");
    EXPECT_EQ(project->experiments, rows_.size());
    EXPECT_EQ(project->progress.experiments(), sent_);
    EXPECT_EQ(station_.Project("other"), nullptr);
    EXPECT_EQ(station_.jobs->List(project->id, {}, {}).value_or(v1::Reply()).jobs().jobs_size(), 1);
    std::vector<plain::Row> rows;
    rows.reserve(rows_.size());
    for (const auto& entry : rows_) rows.push_back(entry.second);
    EXPECT_TRUE(plain::Agree(station_.Edges("p"), plain::Network(rows, {0, 1, 2})));
  }

  Station station_;
  Fault fault_;
  std::mt19937 random_;
  std::vector<std::string> genes_ = plain::GeneNames(kGenes);
  // What was acknowledged, and is not being changed.
  Rows rows_;
  std::size_t sent_ = 0;
  std::vector<double> erased_;
  int requests_ = 0;
  bool started_ = false;
  bool healed_ = false;
  std::int64_t steps_ = 0;
};

class Faults : public testing::TestWithParam<Fault> {};

TEST_P(Faults, NothingAcknowledgedIsLostOrDoubled) {
  const char* asked = std::getenv("SILENCED_FAULTS");
  const int runs = asked != nullptr ? std::stoi(asked) : 6;
  Story faultless(0, GetParam());
  faultless.Run(-1);
  const std::int64_t steps = faultless.steps();
  // Each kind of fault takes other steps in a short run.
  const std::int64_t shift = steps * static_cast<int>(GetParam()) / 4;
  int struck = 0;
  for (int run = 0; run < runs && !HasFailure(); ++run) {
    const std::int64_t step = (run * steps + shift) / runs;
    SCOPED_TRACE(testing::Message() << "run " << run << ", step " << step);
    EXPECT_NO_THROW(struck += Story(run, GetParam()).Run(step) ? 1 : 0);
  }
  std::cout << struck << " faults struck among " << steps << " steps\n";
  EXPECT_GT(struck, runs / 2);
}

std::string NameOfFault(const testing::TestParamInfo<Fault>& fault) {
  return std::array{"Error", "Full", "PowerLoss", "TornWrite"}.at(fault.index);
}

INSTANTIATE_TEST_SUITE_P(, Faults,
                         testing::Values(Fault::kError, Fault::kFull, Fault::kPowerLoss,
                                         Fault::kTornWrite),
                         NameOfFault);

}  // namespace
}  // namespace silenced
