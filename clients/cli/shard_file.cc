#include "clients/cli/shard_file.h"

#include <fmt/format.h>
#include <google/protobuf/stubs/strutil.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "clients/formats/file_bytes.h"
#include "core/data/intake.h"
#include "core/data/mix.h"
#include "core/data/text.h"
#include "proto/wire/analysis.h"
#include "proto/wire/convert.h"

namespace silenced {
namespace {

constexpr std::string_view kShardMark = "silenced-shard";

std::uint64_t Chained(std::uint64_t hash, std::string_view bytes) {
  return Mix(hash + HashBytes(bytes));
}

std::string ShardRecord(std::string_view kind, const std::string& bytes) {
  std::string text;
  google::protobuf::Base64Escape(bytes, &text);
  return fmt::format("{} {}", kind, text);
}

std::string EndLine(std::uint64_t checksum) { return fmt::format("end {:016x}", checksum); }

// With the options in full and in order, since a message's map has none.
std::uint64_t HashOf(const Analysis& analysis) {
  v1::Analysis wire = ToWire(analysis);
  wire.clear_options();
  std::uint64_t hash = HashBytes(wire.SerializeAsString());
  for (const auto& option : FindMethod(analysis.method).Settle(analysis.run.options)) {
    hash = Chained(hash, option.second);
  }
  return hash;
}

std::uint64_t HashOf(const Dataset& dataset) {
  const Study& study = dataset.study();
  std::uint64_t hash =
      Chained(study.panel->hash(),
              fmt::format("{} {} {}", Name(study.transform.kind), study.transform.cofactor,
                          fmt::join(study.RegulatorIndices(), " ")));
  for (const Dataset::Entry& entry : dataset.entries()) {
    if (dataset.Quarantined(entry)) continue;
    hash = Mix(Mix(hash + entry.fingerprint) + Fingerprint(entry.labels));
  }
  return hash;
}

struct ShardHead {
  std::string file;
  std::string version;
  ShardNumber number;
  std::string analysis;
  std::string data;
};

ShardHead ParseHead(std::string file, std::string_view line) {
  ShardHead head{std::move(file)};
  std::istringstream words{std::string(line.substr(0, 200))};
  std::string mark;
  char slash = 0;
  words >> mark >> head.version >> head.number.index >> slash >> head.number.count >>
      head.analysis >> head.data;
  if (!words || mark != kShardMark) {
    throw Error(
        fmt::format("{} is not a shard; make one with 'silence infer --shard I/N'", head.file));
  }
  if (head.version != SILENCED_VERSION) {
    throw Error(fmt::format("{} was made by version {}; merge it with that version", head.file,
                            Quoted(head.version)));
  }
  return head;
}

void CheckBelongs(const ShardHead& head, const std::map<std::uint32_t, ShardHead>& others) {
  if (others.empty()) return;
  const ShardHead& other = others.begin()->second;
  std::string_view difference;
  if (head.number.count != other.number.count) difference = "the number of shards";
  if (head.analysis != other.analysis) difference = "the method, its options, the seed or --top";
  if (head.data != other.data) difference = "the experiments, the regulators or the transform";
  if (!difference.empty()) {
    throw Error(fmt::format("{} and {} are not shards of one run: they differ in {}", other.file,
                            head.file, difference));
  }
  if (const auto twin = others.find(head.number.index); twin != others.end()) {
    throw Error(fmt::format("shard {}/{} is repeated, as {} and {}; give each once",
                            head.number.index, head.number.count, twin->second.file, head.file));
  }
}

void CheckNoneMissing(const std::map<std::uint32_t, ShardHead>& heads) {
  const std::uint32_t count = heads.begin()->second.number.count;
  std::vector<std::string> missing;
  for (std::uint32_t index = 1; index <= std::min(count, kMostShards); ++index) {
    if (!heads.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (missing.empty()) return;
  throw Error(fmt::format("{} missing: {}", Count(missing.size(), "shard is", "shards are"),
                          Sample(missing, 10)));
}

std::vector<std::string_view> ShardLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::string_view& line = lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.empty()) lines.pop_back();
  }
  return lines;
}

template <typename Message>
Message ParseShardRecord(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes)) throw Error("a shard holds a record that cannot be read");
  return message;
}

}  // namespace

ShardWriter::ShardWriter(ShardNumber number, const Analysis& analysis, const Dataset& dataset,
                         TextSink sink)
    : number_(number), sink_(std::move(sink)) {
  WriteLine(fmt::format("{} {} {}/{} {:016x} {:016x}", kShardMark, SILENCED_VERSION, number.index,
                        number.count, HashOf(analysis), HashOf(dataset)));
  if (number.index != 1) return;
  const auto write = [&](std::string_view kind, const auto& message) {
    WriteLine(ShardRecord(kind, message.SerializeAsString()));
  };
  const Study& study = dataset.study();
  write("analysis", ToWire(analysis));
  v1::Settings settings;
  settings.set_transform(static_cast<v1::Transform>(study.transform.kind));
  settings.set_cofactor(study.transform.cofactor);
  write("settings", settings);
  write("genes", GenesOf(study));
  for (const Dataset::Entry& entry : dataset.entries()) {
    if (dataset.Quarantined(entry)) continue;
    v1::StoredExperiment experiment;
    *experiment.mutable_labels() = ToWire(entry.labels);
    *experiment.mutable_values() = ToWire(entry.values);
    experiment.set_genes(entry.genes);
    write("experiment", experiment);
  }
}

bool ShardWriter::Wants(PieceKey key) const {
  return (key.stage + key.index) % number_.count + 1 == number_.index;
}

void ShardWriter::Save(PieceKey key, std::span<const double> result) {
  std::string bytes(reinterpret_cast<const char*>(&key), sizeof(key));
  bytes.append(reinterpret_cast<const char*>(result.data()), result.size_bytes());
  WriteLine(ShardRecord("piece", bytes));
  ++pieces_;
}

std::size_t ShardWriter::Finish() {
  WriteLine(EndLine(checksum_));
  return pieces_;
}

void ShardWriter::WriteLine(const std::string& line) {
  checksum_ = Chained(checksum_, line);
  sink_(line + '\n');
}

MergedShards::MergedShards(std::span<const std::filesystem::path> files) {
  std::map<std::uint32_t, ShardHead> heads;
  for (const std::filesystem::path& file : files) {
    const GrowingBytes text = ReadText(file);
    std::vector<std::string_view> lines = ShardLines(text.view());
    const ShardHead head = ParseHead(DisplayName(file), lines.empty() ? "" : lines.front());
    const std::string_view last = lines.back();
    lines.pop_back();
    std::uint64_t checksum = 0;
    for (const std::string_view line : lines) checksum = Chained(checksum, line);
    if (last != EndLine(checksum)) {
      throw Error(fmt::format("{} is unfinished or damaged; run shard {}/{} again", head.file,
                              head.number.index, head.number.count));
    }
    CheckBelongs(head, heads);
    heads[head.number.index] = head;
    for (const std::string_view line : std::span(lines).subspan(1)) {
      const std::size_t gap = line.find(' ');
      const std::string_view encoded = line.substr(gap + 1);
      std::string bytes;
      google::protobuf::Base64Unescape({encoded.data(), encoded.size()}, &bytes);
      Take(line.substr(0, gap), bytes);
    }
  }
  CheckNoneMissing(heads);
  for (const Dataset::Entry& entry : entries_) {
    if (entry.genes > problem_.genes()) throw Error("a shard's experiments do not fit its genes");
    CheckShape(entry.values.view(), entry.genes);
  }
}

void MergedShards::Take(std::string_view kind, const std::string& bytes) {
  Study& study = problem_.study;
  if (kind == "analysis") analysis_ = FromWire(ParseShardRecord<v1::Analysis>(bytes));
  if (kind == "settings") {
    const auto settings = ParseShardRecord<v1::Settings>(bytes);
    if (!v1::Transform_IsValid(settings.transform())) throw Error("a shard's transform is unknown");
    study.transform = TransformOf(settings);
  }
  if (kind == "genes") {
    const auto names = ParseShardRecord<v1::Genes>(bytes);
    study.regulators = {names.regulators().begin(), names.regulators().end()};
    study.panel =
        std::make_shared<const Panel>(std::vector(names.genes().begin(), names.genes().end()));
  }
  if (kind == "experiment") {
    const auto experiment = ParseShardRecord<v1::StoredExperiment>(bytes);
    const ValuesView values = View(experiment.values());
    problem_.labels.push_back(FromWire(experiment.labels()));
    entries_.push_back({.values = {{values.values.begin(), values.values.end()},
                                   values.sparse,
                                   {values.positions.begin(), values.positions.end()}},
                        .genes = experiment.genes()});
  }
  if (PieceKey key; kind == "piece" && bytes.size() >= sizeof(key)) {
    bytes.copy(reinterpret_cast<char*>(&key), sizeof(key));
    std::vector<double>& result = pieces_[key];
    result.resize((bytes.size() - sizeof(key)) / sizeof(double));
    bytes.copy(reinterpret_cast<char*>(result.data()), result.size() * sizeof(double), sizeof(key));
  }
}

Problem MergedShards::problem() const {
  Problem problem = problem_;
  problem.groups = problem.experiments() - problem.dof();
  problem.read = [this](std::size_t i, std::span<double> values) {
    problem_.study.Expand(entries_[i].values.view(), entries_[i].genes, values);
  };
  return problem;
}

std::optional<std::vector<double>> MergedShards::Load(PieceKey key) {
  auto piece = pieces_.extract(key);
  if (!piece) throw Error("the shards lack a piece of the work; run them again with one build");
  return std::move(piece.mapped());
}

}  // namespace silenced
