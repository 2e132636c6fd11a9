#include "clients/cli/findings.h"

#include "clients/cli/console.h"
#include "clients/formats/table_writer.h"
#include "proto/wire/host.h"

namespace silenced {

Inference AnalyseHere(Analysis analysis, const Problem& problem) {
  Progress progress("inferring");
  analysis.run.progress = [&](double share) { progress.Update(share); };
  MemoryBudget budget(DefaultMemoryBudget());
  Inference result = Analyse(analysis, problem, budget);
  for (const std::string& note : result.notes) Note(note);
  return result;
}

void PrintFindings(const Inference& result, std::span<const std::string> genes, EdgeFormat format) {
  if (!result.table.empty()) {
    if (format > EdgeFormat::kJson) Note("this result is no network, so it is printed as TSV");
    return WriteTable(result.table, format, Print);
  }
  EdgeWriter writer(format, Print, result.columns);
  writer.Write(result.edges, genes, result.columns);
  writer.Finish();
}

}  // namespace silenced
