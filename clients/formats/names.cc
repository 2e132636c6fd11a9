#include "clients/formats/names.h"

#include <fmt/format.h>
#include <utf8cpp/utf8/core.h>

#include <algorithm>
#include <unordered_map>

#include "clients/formats/numbers.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

using Vocabulary = std::unordered_map<std::string_view, Heading>;

// Each entry is a meaning and its words, joined by spaces.
Vocabulary MakeVocabulary(std::initializer_list<std::pair<Heading, std::string_view>> entries) {
  Vocabulary vocabulary;
  for (auto [heading, words] : entries) {
    while (!words.empty()) {
      const std::string_view word = words.substr(0, words.find(' '));
      vocabulary.emplace(word, heading);
      words.remove_prefix(std::min(words.size(), word.size() + 1));
    }
  }
  return vocabulary;
}

Heading Find(const Vocabulary& vocabulary, std::string_view word) {
  const auto found = vocabulary.find(word);
  return found == vocabulary.end() ? Heading::kOther : found->second;
}

bool IsMonth(std::string_view word) {
  return IsOneOf(word, {"jan", "feb", "mar", "mrz", "mars", "apr", "may", "jun", "jul", "aug",
                        "sep", "sept", "oct", "okt", "nov", "dec", "dez"});
}

// "1-Mar", "Sep-02" or "2021-03-01", but not the genes "sep-1", "Oct-4" and "14-3-3".
bool IsDate(std::string_view name) {
  if (!IsDigit(name.front())) {
    return name.size() == 6 && name[3] == '-' && IsInteger(name.substr(4)) &&
           name[0] != ToLower(name[0]) && IsMonth(Simplified(name.substr(0, 3)));
  }
  // Each number becomes 'D', or 'Y' if it has four digits, and a month becomes 'M'.
  std::string shape;
  for (auto at = name.begin(); at != name.end();) {
    const auto start = at;
    if (IsDigit(*at)) {
      at = std::find_if_not(at, name.end(), IsDigit);
      if (at - start > 4) return false;
      shape += at - start == 4 ? 'Y' : 'D';
    } else if (IsLetter(*at)) {
      at = std::find_if_not(at, name.end(), IsLetter);
      if (!IsMonth(Simplified({start, at}))) return false;
      shape += 'M';
    } else {
      shape += *at++;
    }
  }
  return IsOneOf(shape, {"D-M", "D M", "D.M", "D. M", "D/M", "D-M-D", "D-M-Y", "D M Y", "D/D/D",
                         "D/D/Y", "Y/D/D", "D.D.Y", "D-D-Y", "Y-D-D", "Y-D-D D:D:D", "D/D/Y D:D"});
}

// "#REF!", or "2.31E+19" for the gene 2310009E13.
bool IsMangled(std::string_view name) {
  return IsOneOf(name, {"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"}) ||
         (name.find('+', 1) != std::string_view::npos && IsNumber(name));
}

// A date from 2000 to 2049 as Excel stores it.
bool IsDayNumber(std::string_view name) {
  return name.size() == 5 && IsInteger(name) && name >= "36526" && name <= "54788";
}

}  // namespace

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string Simplified(std::string_view name) {
  std::string simple;
  for (const char c : name) {
    if (IsLetter(c) || IsDigit(c) || static_cast<unsigned char>(c) >= 0x80) simple += ToLower(c);
  }
  return simple;
}

Heading Classify(std::string_view name) {
  static const Vocabulary vocabulary = MakeVocabulary({
      {Heading::kGenes,
       "gene genes geneid geneids genename genenames genesymbol genesymbols symbol symbols "
       "hgncsymbol mgisymbol externalgenename ensembl ensemblid ensemblgeneid entrez entrezid "
       "entrezgeneid locus locustag orf probe probeid probeset probesetid idref feature featureid "
       "transcript transcriptid targetid trackingid protein proteinid"},
      {Heading::kRegulators,
       "tf tfs tfname tflist regulator regulators transcriptionfactor transcriptionfactors"},
      {Heading::kSamples,
       "sample samples sampleid sampleids samplename samplenames experiment experiments "
       "experimentid cell cells cellid barcode barcodes cellbarcode patient patientid"},
      {Heading::kNames, "id ids name names index rownames identifier label"},
      {Heading::kMeasure,
       "count counts rawcount rawcounts readcount readcounts reads numreads estcounts "
       "expectedcount tpm fpkm rpkm cpm value values expression expr abundance signal intensity "
       "level quant data x"},
      {Heading::kGeneAnnotation,
       "chr chrom chromosome seqname seqnames start end stop startposition endposition strand "
       "length genelength width effectivelength efflength description genedescription biotype "
       "genebiotype genetype product annotation"},
      {Heading::kSampleAnnotation,
       "batch condition group treatment replicate time timepoint celltype tissue genotype "
       "knockout knockdown overexpression"},
      {Heading::kSummary,
       "nunmapped nmultimapping nnofeature nambiguous nofeature ambiguous toolowaqual notaligned "
       "alignmentnotunique total totals grandtotal sum mean average note notes remark remarks "
       "comment comments"},
  });
  if (name.empty() || name == "Unnamed: 0") return Heading::kNames;
  if (name.starts_with("__")) return Heading::kSummary;
  // No heading holds a digit, and most genes' names do.
  if (std::any_of(name.rbegin(), name.rend(), IsDigit)) return Heading::kOther;
  return Find(vocabulary, Simplified(name));
}

bool HeadsNames(Heading heading) {
  return heading == Heading::kGenes || heading == Heading::kRegulators ||
         heading == Heading::kSamples || heading == Heading::kNames;
}

Heading Resemblance(std::span<const std::string> names) {
  static const Vocabulary stems = MakeVocabulary({
      {Heading::kGenes, "g gene ensg enst ensmusg ensmust ensrnog ensdarg fbgn wbgene loc bsu"},
      {Heading::kSamples,
       "s sample gsm srr err drr samn cell exp experiment rep replicate patient ctrl control"},
  });
  names = names.first(std::min<std::size_t>(names.size(), 500));
  std::size_t genes = 0;
  std::size_t samples = 0;
  for (const std::string& name : names) {
    const bool barcode = name.size() >= 12 && name.find_first_not_of("ACGT") >= 12;
    const Heading heading = barcode ? Heading::kSamples : Find(stems, Stem(name));
    genes += heading == Heading::kGenes ? 1 : 0;
    samples += heading == Heading::kSamples ? 1 : 0;
  }
  if (2 * genes > names.size()) return Heading::kGenes;
  return 2 * samples > names.size() ? Heading::kSamples : Heading::kOther;
}

std::string Stem(std::string_view name) {
  const auto digit = std::find_if(name.begin(), name.end(), IsDigit);
  return digit == name.end() ? std::string() : Simplified({name.begin(), digit});
}

void CheckText(std::string_view name, std::string_view what) {
  if (!utf8::is_valid(name.begin(), name.end())) {
    throw Error(fmt::format(
        "the {} is not UTF-8 text; save the file as UTF-8 (in Excel, \"CSV UTF-8\")", what));
  }
  CheckName(name, what);
  if (name.starts_with('"') && name.find('"', 1) == std::string_view::npos) {
    throw Error(fmt::format("the {} {} opens a quote that is not closed; close or remove it", what,
                            Quoted(name)));
  }
}

void CheckGeneCount(std::size_t genes, std::size_t limit) {
  if (genes <= limit) return;
  throw Error(ErrorCode::kTooLarge,
              fmt::format("{} exceed the limit of {}; keep fewer genes, or check --genes-in",
                          Count(genes, "gene"), Count(limit, "gene")));
}

void CheckGeneNames(std::span<const std::string> genes) {
  // Among numeric gene IDs, a day's number is one more ID.
  const auto numeric =
      static_cast<std::size_t>(std::count_if(genes.begin(), genes.end(), IsInteger));
  const bool symbols = 2 * numeric < genes.size();
  for (std::size_t gene = 0; gene < genes.size(); ++gene) {
    const std::string& name = genes[gene];
    try {
      CheckText(name, "gene name");
      if (IsDate(name) || (symbols && IsDayNumber(name))) {
        throw Error(fmt::format(
            "the gene name {} is a date, as Excel makes of MARCH1 or SEPT2; restore the name, and "
            "import gene names into Excel as text",
            Quoted(name)));
      }
      if (IsMangled(name)) {
        throw Error(fmt::format(
            "the gene name {} is a spreadsheet's error or number; restore the name as text",
            Quoted(name)));
      }
    } catch (Error& error) {
      error.gene = gene;
      throw;
    }
  }
}

}  // namespace silenced
