#include "clients/cli/arguments.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "clients/cli/console.h"
#include "clients/formats/gene_list.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace silenced {
namespace {

template <typename Number>
bool ParseWhole(const std::string& text, Number& number) {
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, number);
  return result.ec == std::errc() && result.ptr == end;
}

// Whether `text` is the first of the two words.
bool Choose(const std::string& text, std::string_view first, std::string_view second) {
  if (text != first && text != second) {
    throw Error(fmt::format("{} is neither '{}' nor '{}'", Quoted(text), first, second));
  }
  return text == first;
}

}  // namespace

std::uint64_t ParseCount(const std::string& text, std::uint64_t most) {
  std::uint64_t count = 0;
  if (!ParseWhole(text, count) || count == 0) {
    throw Error(fmt::format("{} is not a whole number above 0", Quoted(text)));
  }
  if (count > most) throw Error(fmt::format("{} is over {}", text, fmt::group_digits(most)));
  return count;
}

double ParseNumber(const std::string& text) {
  double number = 0;
  if (!ParseWhole(text, number) || !std::isfinite(number)) {
    throw Error(fmt::format("{} is not a number", Quoted(text)));
  }
  return number;
}

std::pair<std::string, std::string> ParseAssignment(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) throw Error(Quoted(text) + " is not of the form NAME=VALUE");
  return {text.substr(0, equals), text.substr(equals + 1)};
}

Argument SeedOption(std::uint64_t& seed) {
  seed = 1;
  return {"--seed", "N", "The seed of the random numbers (default 1)",
          [&](const std::string& text) {
            if (!ParseWhole(text, seed)) throw Error(Quoted(text) + " is not a whole number");
          }};
}

Argument ThreadsOption(int& threads) {
  return {"--threads", "N", "How many threads to use (default: one for each core)",
          [&](const std::string& text) { threads = static_cast<int>(ParseCount(text, 1024)); }};
}

Argument Flag(std::string name, std::string help, bool& given) {
  return {std::move(name), "", std::move(help), [&](const std::string&) { given = true; }};
}

Argument ProjectArgument(std::string& project) {
  return {.name = "PROJECT",
          .help = "The project's name",
          .take =
              [&](const std::string& name) {
                CheckName(name, "project name");
                project = name;
              },
          .required = true};
}

Argument IdArguments(std::vector<std::string>& ids, bool required) {
  return {.name = "ID",
          .help = "The experiments' IDs",
          .take = [&](const std::string& id) { ids.push_back(id); },
          .required = required,
          .many = true};
}

Argument FormatOption(EdgeFormat& format) {
  format = EdgeFormat::kTsv;
  return {"--format", "F", fmt::format("{} (default tsv)", kEdgeFormatNames),
          [&](const std::string& name) {
            const std::optional<EdgeFormat> parsed = ParseEdgeFormat(name);
            if (!parsed) throw Error(fmt::format("{} is not {}", Quoted(name), kEdgeFormatNames));
            format = *parsed;
          }};
}

Argument TableFormatOption(EdgeFormat& format) {
  format = EdgeFormat::kTsv;
  return {"--format", "F", "tsv, csv or json (default tsv)", [&](const std::string& name) {
            format = ParseEdgeFormat(name).value_or(EdgeFormat::kSif);
            if (format > EdgeFormat::kJson) throw Error(Quoted(name) + " is not tsv, csv or json");
          }};
}

Argument FilesArgument(std::vector<std::filesystem::path>& files) {
  return {.name = "FILE",
          .help = "Tables, tools' outputs or 10x folders; - is standard input",
          .take = [&files](const std::string& path) { files.emplace_back(path); },
          .required = true,
          .many = true};
}

Argument GenesInOption(std::optional<Axis>& axis) {
  return {"--genes-in", "rows|columns", "Where the genes are, if the table does not show it",
          [&axis](const std::string& text) {
            axis = Choose(text, "rows", "columns") ? Axis::kRows : Axis::kColumns;
          }};
}

Argument WaitFlag(bool& wait) {
  return Flag("--wait", "Return only once the network reflects the change", wait);
}

Argument TopOption(std::optional<std::uint64_t>& top) {
  top = kDefaultTop;
  return {"--top", "K|all", "How many edges to print (default 1000)", [&](const std::string& text) {
            top.reset();
            if (text != "all") top = ParseCount(text, std::numeric_limits<std::uint64_t>::max());
          }};
}

void NetworkArguments::Declare(Usage& usage) {
  const auto take_transform = [this](const std::string& name) {
    const std::optional<TransformKind> kind = ParseTransform(name);
    if (!kind) throw Error(fmt::format("{} is not none, log, log-cpm or asinh", Quoted(name)));
    transform.kind = *kind;
  };
  const auto take_cofactor = [this](const std::string& text) {
    // Arguments are taken in the order in which they are declared.
    if (transform.kind != TransformKind::kAsinh) throw Error("it needs --transform asinh");
    transform.cofactor = ParseNumber(text);
    if (transform.cofactor <= 0) throw Error("it must be above 0");
  };
  usage.arguments.insert(
      usage.arguments.end(),
      {{"--regulators", "FILE", "The genes that may regulate, one a line (default: every gene)",
        [this](const std::string& path) { regulator_file = path; }},
       {"--transform", "T", "none, log, log-cpm or asinh (default: the first data settle it)",
        take_transform},
       {"--cofactor", "C", "The C of asinh(x / C) (default 150)", take_cofactor},
       {"--quarantine", "on|off", "Set aside experiments on another scale (default on)",
        [this](const std::string& text) { quarantine = Choose(text, "on", "off"); }}});
}

std::vector<std::string> NetworkArguments::ReadRegulators() const {
  return regulator_file ? ReadGeneList(*regulator_file) : std::vector<std::string>();
}

void PublishingArguments::Declare(Usage& usage) {
  usage.arguments.push_back(
      {"--top", "K", "How many edges to publish (at first 1000)", [this](const std::string& text) {
         top = ParseCount(text, std::numeric_limits<std::uint32_t>::max());
       }});
  usage.arguments.push_back({"--tolerance", "SHARE",
                             "How far a published value may lag the exact one (at first 0.05)",
                             [this](const std::string& text) { tolerance = ParseNumber(text); }});
}

void InputArguments::Declare(Usage& usage) {
  options.note = NoteOnce;
  const auto take_batch = [this](const std::string& name) {
    CheckName(name, "batch name");
    options.batch = name;
  };
  usage.arguments.insert(
      usage.arguments.end(),
      {FilesArgument(options.files),
       GenesInOption(options.read.genes_in),
       {"--samples", "FILE", "A sample sheet: id, batch, perturbed genes and tags",
        [this](const std::string& path) { options.sample_sheet = path; }},
       {"--batch", "NAME", "The batch of experiments that the sheet gives none", take_batch},
       Flag("--accept-panel", "Accept genes that differ from the first experiment's",
            accept_panel)});
}

}  // namespace silenced
