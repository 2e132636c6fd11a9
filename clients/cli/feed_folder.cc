#include "clients/cli/feed_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <string_view>
#include <utility>

#include "clients/cli/console.h"
#include "clients/formats/tenx_folder.h"
#include "core/data/error.h"
#include "core/data/fingerprint.h"

namespace silenced {
namespace {

namespace fs = std::filesystem;

// These patterns ignore case, and match a name without its ".gz".
constexpr const char* kTextEndings =
    "*.@(tsv|csv|txt|tab|count|counts|sf|gct|mtx|genes.results|htseq|ssv)";
constexpr const char* kBinaryEndings = "*.@(xlsx|h5|hdf5|h5ad|fcs)";
constexpr const char* kTemporaryNames =
    "@(.*|~*|*~|*.@(tmp|temp|part|partial|filepart|crdownload|download|bak)?(.*)|*_tmp)";
constexpr const char* kSideFolders =
    "@(aux_info|libParams|log|logs|tmp|_temporary|*_STARtmp|multiqc_data|pipeline_info|__MACOSX|"
    "$RECYCLE.BIN|@eaDir|lost+found)";
constexpr const char* kSideFiles =
    "@(readme*|licen[cs]e?(.*)|changelog*|notes.txt|*.@(log|summary|out|err|md5|json)|"
    "?(*[._-])@(log|summary).txt|*sample?([_ -])sheet*|samples.*|?(*[._-])metadata.*|"
    "@(md5|sha256|check)sum*|*SJ.out.tab|metrics_summary.csv|*molecule_info.h5)";

// Pairs of an entry, and a neighbour that holds the same experiments in a better form.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kSuperseded{{
    {"abundance.h5", "abundance.tsv"},
    {"quant.genes.sf", "quant.sf"},
    {"raw_feature_bc_matrix", "filtered_feature_bc_matrix"},
    {"raw_feature_bc_matrix.h5", "filtered_feature_bc_matrix"},
    {"raw_feature_bc_matrix.h5", "filtered_feature_bc_matrix.h5"},
    {"raw_gene_bc_matrices", "filtered_gene_bc_matrices"},
    {"filtered_feature_bc_matrix.h5", "filtered_feature_bc_matrix"},
    {"analysis", "filtered_feature_bc_matrix"},
}};

bool NameFits(const std::string& name, const char* pattern) {
  return fnmatch(pattern, name.c_str(), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

std::string WithoutGz(const std::string& name) {
  return name.ends_with(".gz") ? name.substr(0, name.size() - 3) : name;
}

template <typename Visit>
std::error_code ForEachEntry(const fs::path& folder, const Visit& visit) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    visit(*entry);
  }
  return error;
}

class FolderScan {
 public:
  FolderScan(const fs::path& root, const FolderFilter& filter) : root_(root), filter_(filter) {}

  Sources Run() {
    Descend(root_);
    // Links come last, so that a folder is known by its own name if it has one in the tree.
    while (!links_.empty()) {
      for (const fs::path& link : std::exchange(links_, {})) Descend(link);
    }
    return std::move(sources_);
  }

 private:
  // Whether each entry is a folder, by name.
  using Entries = std::map<std::string, bool>;

  void Descend(const fs::path& folder) {
    struct stat status {};
    if (stat(folder.c_str(), &status) == 0 &&
        !visited_.emplace(status.st_dev, status.st_ino).second) {
      return;
    }
    Entries entries;
    const std::error_code error = ForEachEntry(folder, [&](const fs::directory_entry& entry) {
      std::error_code vanished;
      const std::string name = entry.path().filename();
      if (NameFits(name, kTemporaryNames))
        return PassOver(entry.path(), "the name is hidden or temporary");
      const bool is_folder = entry.is_directory(vanished);
      if (is_folder || entry.is_regular_file(vanished)) entries.emplace(name, is_folder);
    });
    if (error) {
      return NoteOnce(fmt::format("cannot read the folder {} ({}); it is fed once it can be read",
                                  folder.string(), error.message()));
    }
    for (const auto& [name, is_folder] : entries) {
      std::error_code vanished;
      if (name != filter_.pattern && Superseded(name, entries)) {
        PassOver(folder / name, "a better form of it lies beside it");
      } else if (!is_folder) {
        Consider(folder / name, entries);
      } else if (NameFits(name, kSideFolders)) {
        PassOver(folder / name, "it holds a tool's side files");
      } else if (fs::is_symlink(folder / name, vanished)) {
        links_.push_back(folder / name);
      } else {
        Descend(folder / name);
      }
    }
  }

  bool Superseded(const std::string& name, const Entries& entries) const {
    return std::any_of(kSuperseded.begin(), kSuperseded.end(), [&](const auto& pair) {
      return name == pair.first && entries.contains(std::string(pair.second));
    });
  }

  void Consider(const fs::path& file, const Entries& entries) {
    const std::string name = file.filename();
    const std::string plain = WithoutGz(name);
    const std::string& pattern = filter_.pattern;
    const bool by_path = pattern.find('/') != std::string::npos;
    if (!pattern.empty() &&
        !NameFits(by_path ? file.lexically_relative(root_).string() : name, pattern.c_str())) {
      return;
    }
    if (pattern.empty() && !NameFits(plain, kTextEndings) && !NameFits(plain, kBinaryEndings)) {
      return PassOver(file, "it does not end as tables do; --pattern chooses other names");
    }
    if (name != pattern && NameFits(plain, kSideFiles))
      return PassOver(file, "it is named as a side file; --pattern with its exact name sends it");
    std::error_code vanished;
    if (filter_.sample_sheet && fs::equivalent(file, *filter_.sample_sheet, vanished)) return;
    if (IsCompanion(plain, entries)) return;

    std::vector<fs::path> files{file};
    if (plain.ends_with(".mtx") && !AddCompanions(plain, entries, files)) return;
    const std::uint64_t stamp = StampOf(files);
    sources_.emplace(file, Source{file, std::move(files), stamp});
  }

  static std::optional<std::string> FindList(const std::string& matrix, TenxList list,
                                             const Entries& entries) {
    return FindTenxList(matrix, list,
                        [&](const std::string& name) { return entries.contains(name); });
  }

  // The lists of a 10x run may come before its matrix. But "genes.tsv" on its own may be a table.
  static bool IsCompanion(const std::string& plain, const Entries& entries) {
    if (NameFits(plain, "*barcodes.@(tsv|txt)")) return true;
    if (!NameFits(plain, "*@(features|genes).@(tsv|txt)")) return false;
    const std::size_t word =
        NameFits(plain, "*genes.???") ? sizeof "genes.tsv" - 1 : sizeof "features.tsv" - 1;
    const std::string run = plain.substr(0, plain.size() - word);
    return FindList(run + "matrix.mtx", TenxList::kBarcodes, entries) ||
           entries.contains(run + "matrix.mtx") || entries.contains(run + "matrix.mtx.gz");
  }

  // False while one is lacking.
  static bool AddCompanions(const std::string& plain, const Entries& entries,
                            std::vector<fs::path>& files) {
    const fs::path folder = files[0].parent_path();
    const auto barcodes = FindList(plain, TenxList::kBarcodes, entries);
    const auto features = FindList(plain, TenxList::kFeatures, entries);
    if (barcodes && features) {
      files.insert(files.end(), {folder / *barcodes, folder / *features});
      return true;
    }
    NoteOnce(fmt::format("{} waits for its barcodes.tsv and features.tsv", files[0].string()));
    return false;
  }

  static void PassOver(const fs::path& entry, const std::string& reason) {
    static std::set<std::string> reasons;
    if (!reasons.insert(reason).second) return;
    Note(fmt::format("passing over {} and its like: {}", entry.string(), reason));
  }

  const fs::path& root_;
  const FolderFilter& filter_;
  std::set<std::pair<dev_t, ino_t>> visited_;
  std::vector<fs::path> links_;
  Sources sources_;
};

}  // namespace

Sources ScanFolder(const fs::path& root, const FolderFilter& filter) {
  return FolderScan(root, filter).Run();
}

std::uint64_t StampOf(const std::vector<fs::path>& files) {
  std::string facts;
  for (const fs::path& file : files) {
    // The change time moves even if a copying tool restores the modification time.
    struct stat status {};
    stat(file.c_str(), &status);
    facts +=
        fmt::format("{} {} {}.{} {}.{}\n", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                    status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  }
  return HashBytes(facts);
}

std::uint64_t IdentityOf(const fs::path& file) {
  // An inode's number alone is soon given to another file.
  struct statx status {};
  if (statx(AT_FDCWD, file.c_str(), 0, STATX_INO | STATX_BTIME, &status) != 0 ||
      (status.stx_mask & STATX_BTIME) == 0) {
    return 0;
  }
  return HashBytes(
      fmt::format("{} {}.{}", status.stx_ino, status.stx_btime.tv_sec, status.stx_btime.tv_nsec));
}

std::uint64_t DigestOf(const Source& source) {
  std::string chunk(std::size_t{1} << 16, '\0');
  std::string digests;
  for (const fs::path& file : source.files) {
    std::ifstream in(file, std::ios::binary);
    while (in) {
      in.read(chunk.data(), static_cast<std::streamsize>(chunk.size()));
      digests += Digest({chunk.data(), static_cast<std::size_t>(in.gcount())});
    }
    if (!in.eof()) {
      throw Error(fmt::format("cannot read {} ({}); check the file and its permissions",
                              file.string(), std::strerror(errno)));
    }
  }
  return HashBytes(digests);
}

bool EndsMidLine(const Source& source) {
  return std::any_of(source.files.begin(), source.files.end(), [](const fs::path& file) {
    if (file.extension() == ".gz" || NameFits(file.filename(), kBinaryEndings)) return false;
    const int last = std::ifstream(file, std::ios::binary).seekg(-1, std::ios::end).get();
    return last != '\n' && last != '\r';
  });
}

OpenWriters::OpenWriters() {
  ForEachEntry("/proc", [&](const fs::directory_entry& process) {
    ForEachEntry(process.path() / "fd", [&](const fs::directory_entry& descriptor) {
      // The link's own permissions tell how the file was opened.
      std::error_code closed;
      const fs::perms mode = fs::symlink_status(descriptor, closed).permissions();
      if ((mode & fs::perms::owner_write) != fs::perms::none) {
        files_.insert(fs::read_symlink(descriptor, closed));
      }
    });
  });
  files_.erase(fs::path());
}

bool OpenWriters::Hold(const Source& source) const {
  return std::any_of(source.files.begin(), source.files.end(), [&](const fs::path& file) {
    std::error_code vanished;
    return files_.contains(fs::canonical(file, vanished));
  });
}

}  // namespace silenced
