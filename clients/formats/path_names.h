// Experiments that are named after files.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace silenced {

// The name of a file's one experiment: the file's, or its folder's if that is generic, as
// "counts.tsv" is. A pipe gives none.
std::optional<std::string> NameAfterFile(const std::filesystem::path& path);

// Whether it ends in .bam, .sam or .cram.
bool IsAlignmentFile(std::string_view name);

// Makes "map/wt1.sorted.bam" "wt1". Names that would clash keep as many folders as set them apart.
// Returns whether any name changed.
bool ShortenAlignmentFiles(std::span<std::string> names);

}  // namespace silenced
