#include <fmt/core.h>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/findings.h"
#include "clients/cli/job_text.h"
#include "clients/cli/project_state.h"
#include "clients/cli/when.h"
#include "clients/cpp/client.h"
#include "core/data/text.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

class EdgesCommand : public Command {
 public:
  Usage Describe() override {
    return {"edges",
            "Print a project's best edges",
            {ProjectArgument(project_),
             TopOption(top_),
             FormatOption(format_),
             {"--gene", "G", "Only G's regulators and targets: the best --top of each",
              [this](const std::string& gene) {
                CheckName(gene, "gene name");
                query_.set_gene(gene);
              }},
             {"--method", "M", "The newest network that a job made by this method (default live)",
              [this](const std::string& name) { query_.set_method(FindMethod(name).name); }},
             {"--at", "WHEN", "A past network: a revision, pin, age or date, as for 'diff'",
              [this](const std::string& text) { *query_.mutable_at() = ParseWhen(text); }},
             JobArgument(job_, "--job")},
            R"(The output is TSV, best first: regulator, target, score (which ranks the edges)
and weight (the target's direct response, in standard deviations, signed).
Values are exact.

Example:
  silence edges liver --top 5000 > edges.tsv)"};
  }

  void Run(const ClientOptions& daemon) override {
    Client client(daemon);
    Progress progress("fetching edges");
    std::optional<EdgeWriter> writer;
    Inference table;
    double printed = 0;
    query_.set_top(top_.value_or(0));
    query_.set_all(!top_);
    query_.set_job(job_);
    client.Edges(project_, query_, [&](const v1::EdgePage& page) {
      if (page.has_job()) {
        ExplainAge(page);
      } else if (page.has_revision()) {
        if (!writer) ExplainPast(page.revision());
      } else if (!writer && table.table.empty()) {
        ExplainState(client, page);
      }
      if (!page.table().empty()) return AppendRows(FromWire(page.table()), table.table);
      const v1::EdgeList& list = page.edges();
      const std::vector<Column> columns = FromWire(list.columns());
      if (!writer) writer.emplace(format_, Print, columns);
      writer->Write(FromWire(list), std::vector(list.genes().begin(), list.genes().end()), columns);
      printed += list.regulators_size();
      if (page.total() > 0) progress.Update(printed / static_cast<double>(page.total()));
    });
    if (writer) return writer->Finish();
    PrintFindings(table, {}, format_);
  }

 private:
  static void AppendRows(const std::vector<Column>& rows, std::vector<Column>& table) {
    table.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      table[i].name = rows[i].name;
      table[i].numbers.insert(table[i].numbers.end(), rows[i].numbers.begin(),
                              rows[i].numbers.end());
      table[i].texts.insert(table[i].texts.end(), rows[i].texts.begin(), rows[i].texts.end());
    }
  }

  void ExplainPast(const v1::Revision& revision) const {
    Note(fmt::format(
        "from {}{}", DescribeRevision(revision),
        top_ && *top_ <= revision.edges()
            ? ""
            : fmt::format(", which keeps its best {}", Count(revision.edges(), "edge"))));
  }

  void ExplainAge(const v1::EdgePage& page) const {
    const v1::Job& job = page.job();
    const v1::Job::Result& result = job.result();
    const std::uint64_t changes = page.sequence() - result.sequence();
    Note(fmt::format("from job {} ({}) on {}, finished {}; {}", job.id(), job.title(),
                     Count(result.experiments(), "experiment"), UtcTime(result.unix_milliseconds()),
                     changes == 0
                         ? "it is current"
                         : "it is stale by " + Count(changes, "change") + " to the project"));
    for (const std::string& note : result.notes()) Note(note);
    if (!result.complete() && (!top_ || *top_ > result.rows())) {
      Note(fmt::format("the job kept only the best {}; start it with a larger --top for more",
                       Count(result.rows(), "edge")));
    }
  }

  void ExplainState(Client& client, const v1::EdgePage& page) const {
    if (page.position().state() != v1::STATE_LIVE) {
      const v1::Status status = client.Status(project_);
      CheckNotFailed(status);
      NoteWarmUp(project_, status.experiments_needed());
    }
    if (page.position().state() == v1::STATE_LIVE && page.total() == 0 && !query_.gene().empty()) {
      Note(Quoted(query_.gene()) + " has no edges: it does not vary, or no other gene does");
    }
    if (page.sequence() > page.position().applied_sequence()) {
      Note(
          "a refresh is due, so these edges lack the latest changes; 'send --wait' and "
          "'retract --wait' wait for it");
    }
  }

  std::string project_;
  std::optional<std::uint64_t> top_;
  std::uint64_t job_ = 0;
  v1::EdgesRequest query_;
  EdgeFormat format_{};
};

}  // namespace

std::unique_ptr<Command> MakeEdges() { return std::make_unique<EdgesCommand>(); }

}  // namespace silenced
