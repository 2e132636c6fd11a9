// Every format of experiments, through the entry points of `send` and `inspect`. The first byte
// chooses the container, and the second the options.
#include <array>

#include "clients/formats/hdf5_file.h"
#include "clients/formats/input.h"
#include "clients/formats/inspection.h"
#include "tests/fuzz/containers.h"
#include "tests/fuzz/support.h"

namespace silenced::fuzz {
namespace {

std::filesystem::path WritePlainFile(std::string_view bytes) {
  // Damage to the container itself is libhdf5's to find.
  return ScratchFile("sample.txt", bytes.starts_with(kHdf5Signature) ? "" : bytes);
}

void CheckBlock(const Block& block) {
  const std::size_t genes = block.table.genes.size();
  Require(block.first + block.experiments.size() <= block.table.experiments,
          "a reader gives no more experiments than it announces");
  for (const Experiment& experiment : block.experiments) {
    const Values& values = experiment.values;
    Require(values.values.size() == (values.sparse ? values.positions.size() : genes),
            "an experiment has a value for each gene or position");
    for (const std::uint32_t gene : values.positions) Require(gene < genes, "a position is a gene");
  }
  Require(genes == 0 || !block.reader->Locate(block.first, genes - 1).empty(),
          "a cell has a place");
}

}  // namespace

void Try(std::string_view input) {
  constexpr std::array kContainers{WritePlainFile, WriteTenxFolder, WriteWorkbook, WriteHdf5};
  constexpr std::array<std::optional<Axis>, 4> kAxes{std::nullopt, Axis::kRows, Axis::kColumns};
  const auto write = kContainers[TakeChoice(input) % kContainers.size()];
  const unsigned choice = TakeChoice(input);
  InputOptions options{.files = {write(input)}, .read = {.genes_in = kAxes[choice % 4]}};
  if (choice % 4 == 3) {
    options.read.known_genes = [](std::size_t) { return std::vector<std::string>{"x", "y"}; };
  }
  if ((choice & 4) != 0) options.block_values = 3;
  try {
    if ((choice & 8) != 0) {
      Inspect(options.files[0], options.read, [](double) {});
    } else {
      ReadInput(options, CheckBlock);
    }
  } catch (const Error&) {
  }
}

}  // namespace silenced::fuzz
