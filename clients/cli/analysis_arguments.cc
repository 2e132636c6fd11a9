#include "clients/cli/analysis_arguments.h"

#include <utility>

#include "clients/cli/arguments.h"
#include "clients/cli/console.h"
#include "clients/formats/gmt.h"
#include "core/conditions/condition.h"
#include "core/conditions/difference.h"
#include "core/evaluation/prediction.h"
#include "core/resampling/confidence.h"

namespace silenced {

void AnalysisArguments::Declare(Usage& usage) {
  Argument top = TopOption(analysis_.run.top);
  top.help = "How many edges to keep (default 1000, or with --fdr all that pass)";
  top.take = [this, take = top.take](const std::string& text) {
    take(text);
    top_given_ = true;
  };
  usage.arguments.insert(
      usage.arguments.end(),
      {{"--method", "M", "One of those that 'silence methods' lists (default live)",
        [this](const std::string& name) { analysis_.method = FindMethod(name).name; }},
       {.name = "--option",
        .value = "NAME=VALUE",
        .help = "One of the method's options",
        .take =
            [this](const std::string& text) {
              auto [name, value] = ParseAssignment(text);
              analysis_.run.options[name] = std::move(value);
            },
        .many = true},
       SeedOption(analysis_.run.seed),
       top,
       {"--bootstrap", "N",
        "Add each edge's frequency in N resamples, and its false discovery rate",
        [this](const std::string& text) {
          analysis_.resamples = ParseCount(text, kMostResamples);
        }},
       {"--fdr", "Q", "Keep the edges whose rate is at most Q (alone, implies --bootstrap 100)",
        [this](const std::string& text) { analysis_.fdr = ParseNumber(text); }},
       {"--predict", "FOLDS", "Give instead how well the network predicts held-out experiments",
        [this](const std::string& text) { analysis_.folds = ParseCount(text, kMostFolds); }},
       {"--enrich", "FILE", "Give instead the enrichment of targets in a GMT file's gene sets",
        [this](const std::string& path) { gene_set_file_ = path; }},
       {"--tag", "NAME=VALUE", "Use only the experiments with this tag",
        [this](const std::string& tag) { CheckTag(analysis_.tag = tag); }},
       {"--versus", "NAME=VALUE", "Give instead the edges that differ between --tag and this one",
        [this](const std::string& tag) { CheckTag(analysis_.versus = tag); }},
       {"--permutations", "N", "How many test that difference (default 100)",
        [this](const std::string& text) {
          analysis_.permutations = ParseCount(text, kMostPermutations);
        }}});
  usage.check = [this] { Check(); };
}

void AnalysisArguments::Check() const {
  Analysis unread = analysis_;
  if (gene_set_file_) unread.gene_sets.emplace_back();
  unread.Check();
}

Analysis AnalysisArguments::Read() const {
  Analysis analysis = analysis_;
  if (analysis.fdr && !top_given_) analysis.run.top.reset();
  if (gene_set_file_) analysis.gene_sets = ReadGeneSetsWithNotes(*gene_set_file_);
  return analysis;
}

std::vector<GeneSet> ReadGeneSetsWithNotes(const std::filesystem::path& path) {
  GeneSetFile file = ReadGeneSets(path);
  for (const std::string& note : file.notes) Note(note);
  return std::move(file.sets);
}

}  // namespace silenced
