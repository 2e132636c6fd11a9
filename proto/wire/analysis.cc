#include "proto/wire/analysis.h"

namespace silenced {

v1::Analysis ToWire(const Analysis& analysis) {
  v1::Analysis wire;
  wire.set_method(analysis.method);
  wire.mutable_options()->insert(analysis.run.options.begin(), analysis.run.options.end());
  wire.set_seed(analysis.run.seed);
  wire.set_top(analysis.run.top.value_or(0));
  wire.set_all(!analysis.run.top);
  wire.set_resamples(analysis.resamples);
  if (analysis.fdr) wire.set_fdr(*analysis.fdr);
  wire.set_folds(analysis.folds);
  for (const GeneSet& set : analysis.gene_sets) {
    v1::Analysis::GeneSet& added = *wire.add_gene_sets();
    added.set_name(set.name);
    added.mutable_genes()->Assign(set.genes.begin(), set.genes.end());
  }
  wire.set_tag(analysis.tag);
  wire.set_versus(analysis.versus);
  wire.set_permutations(analysis.permutations);
  return wire;
}

Analysis FromWire(const v1::Analysis& wire) {
  Analysis analysis;
  if (!wire.method().empty()) analysis.method = wire.method();
  analysis.run.options = {wire.options().begin(), wire.options().end()};
  if (wire.has_seed()) analysis.run.seed = wire.seed();
  if (!wire.all() && (wire.top() > 0 || !wire.has_fdr())) {
    const std::size_t usual = IsPlainNetwork(wire) ? 2'000'000 : 1000;
    analysis.run.top = wire.top() > 0 ? wire.top() : usual;
  }
  analysis.resamples = wire.resamples();
  if (wire.has_fdr()) analysis.fdr = wire.fdr();
  analysis.folds = wire.folds();
  for (const v1::Analysis::GeneSet& set : wire.gene_sets()) {
    analysis.gene_sets.push_back({set.name(), {set.genes().begin(), set.genes().end()}});
  }
  analysis.tag = wire.tag();
  analysis.versus = wire.versus();
  analysis.permutations = wire.permutations();
  return analysis;
}

bool IsPlainNetwork(const v1::Analysis& analysis) {
  return analysis.resamples() == 0 && !analysis.has_fdr() && analysis.folds() == 0 &&
         analysis.gene_sets().empty() && analysis.versus().empty();
}

}  // namespace silenced
