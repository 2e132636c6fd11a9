// What the names in a table's margins say about it.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace silenced {

inline bool IsDigit(char c) { return c >= '0' && c <= '9'; }
inline char ToLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c; }
inline bool IsLetter(char c) { return ToLower(c) >= 'a' && ToLower(c) <= 'z'; }

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words);

// In lower case and without spaces or punctuation: "Gene ID" and "gene_id" give "geneid".
std::string Simplified(std::string_view name);

// What a heading says of the row or column that it heads.
enum class Heading {
  kOther,
  kGenes,             // "Gene", "Symbol"
  kRegulators,        // "TF"
  kSamples,           // "Sample", "Barcode"
  kNames,             // "ID", "Name" or nothing: names of either kind
  kMeasure,           // "Count", "TPM": values of a sample that it does not name
  kGeneAnnotation,    // "Start", "Length"
  kSampleAnnotation,  // "Batch", "Condition"
  kSummary,           // "__no_feature", "Total", "Remarks"
};

Heading Classify(std::string_view name);

// Whether it heads a column of names.
bool HeadsNames(Heading heading);

// kGenes or kSamples if most of the first names follow such a pattern ("ENSG0001", "GSM12"), else
// kOther.
Heading Resemblance(std::span<const std::string> names);

// What comes before the first digit, simplified. Empty if there is no digit.
std::string Stem(std::string_view name);

// Throws, without a place, unless `name` is UTF-8 and passes CheckName.
void CheckText(std::string_view name, std::string_view what);

// Throws, without a place, if there are more genes than `limit`.
void CheckGeneCount(std::size_t genes, std::size_t limit);

// Throws, with the gene's index, for a name that fails CheckText or that Excel made a date, a
// number or an error.
void CheckGeneNames(std::span<const std::string> genes);

}  // namespace silenced
