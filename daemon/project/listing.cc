#include "daemon/project/listing.h"

#include <cstring>

#include "daemon/history/past.h"
#include "daemon/history/pins.h"

namespace silenced {
namespace {

constexpr std::size_t kPageRecords = 2000;
constexpr std::size_t kPageValues = std::size_t{1} << 18;

struct Bookmark {
  std::uint64_t project = 0;
  Cut cut;
  std::uint64_t next = 0;
};

v1::StoredExperiment::Verdict VerdictOf(const stored::Record& record, double median) {
  if (!Member{.spread = record.spread()}.Quarantined(median)) return v1::StoredExperiment::USED;
  return record.released() ? v1::StoredExperiment::RELEASED : v1::StoredExperiment::QUARANTINED;
}

}  // namespace

v1::ExperimentPage ListExperiments(const Store& store, const ProjectState& project,
                                   const v1::ExperimentsRequest& request) {
  Bookmark mark{project.id, project.cut};
  if (const std::string& token = request.page(); !token.empty()) {
    if (token.size() == sizeof(mark)) std::memcpy(&mark, token.data(), sizeof(mark));
    if (token.size() != sizeof(mark) || mark.project != project.id ||
        mark.cut.sequence > project.cut.sequence) {
      throw Error(ErrorCode::kNotFound, "this page is not of this project; begin the list again");
    }
  } else if (!request.pin().empty()) {
    const stored::Moment moment = PastAt(store.database(), project, AtPin(request.pin())).moment();
    mark.cut = {moment.sequence(), moment.median()};
  }

  v1::ExperimentPage page;
  page.set_median_spread(mark.cut.median);
  std::size_t records = 0;
  std::size_t values = 0;
  store.ScanRecords(project.id, mark.next, [&](const stored::Record& record) {
    if (record.sequence() > mark.cut.sequence) return false;
    if (++records > kPageRecords || values >= kPageValues) {
      mark.next = record.sequence();
      page.set_next_page(&mark, sizeof(mark));
      return false;
    }
    if (!(request.pin().empty() ? mark.cut.Stores(record) : mark.cut.Includes(record))) return true;
    v1::StoredExperiment& listed = *page.add_experiments();
    listed.set_id(record.id());
    *listed.mutable_labels() = record.labels();
    listed.set_verdict(VerdictOf(record, mark.cut.median));
    listed.set_spread(record.spread());
    listed.set_unix_milliseconds(record.unix_milliseconds());
    listed.set_sender(record.sender());
    listed.set_genes(record.genes());
    if (request.with_values()) {
      *listed.mutable_values() = store.Values(project.id, record);
      values += listed.values().values_size();
    }
    return true;
  });
  return page;
}

}  // namespace silenced
