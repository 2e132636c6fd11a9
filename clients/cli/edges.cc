#include <fmt/core.h>

#include "clients/cli/arguments.h"
#include "clients/cli/command.h"
#include "clients/cli/console.h"
#include "clients/cli/project_state.h"
#include "clients/cpp/client.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

class EdgesCommand : public Command {
 public:
  Usage Describe() override {
    return {"edges",
            "Print a project's best edges",
            {ProjectArgument(project_), TopOption(top_), FormatOption(format_)},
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
    double printed = 0;
    client.Edges(project_, top_, [&](const v1::EdgePage& page) {
      if (!writer) {
        ExplainState(client, page);
        writer.emplace(format_, Print);
      }
      const v1::EdgeList& list = page.edges();
      writer->Write(FromWire(list), std::vector(list.genes().begin(), list.genes().end()));
      printed += list.regulators_size();
      if (page.total() > 0) progress.Update(printed / static_cast<double>(page.total()));
    });
    if (writer) writer->Finish();
  }

 private:
  void ExplainState(Client& client, const v1::EdgePage& page) const {
    if (page.position().state() != v1::STATE_LIVE) {
      const v1::Status status = client.Status(project_);
      CheckNotFailed(status);
      NoteWarmUp(project_, status.experiments_needed());
    }
    if (page.sequence() > page.position().applied_sequence()) {
      Note(
          "a refresh is due, so these edges lack the latest changes; 'send --wait' and "
          "'retract --wait' wait for it");
    }
  }

  std::string project_;
  std::optional<std::uint64_t> top_;
  EdgeFormat format_{};
};

}  // namespace

std::unique_ptr<Command> MakeEdges() { return std::make_unique<EdgesCommand>(); }

}  // namespace silenced
