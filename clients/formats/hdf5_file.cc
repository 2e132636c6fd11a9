#include "clients/formats/hdf5_file.h"

#include <fmt/core.h>
#include <hdf5.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>
#include <utility>

#include "core/data/error.h"
#include "core/data/text.h"

extern "C" {
#include <lzf.h>
}

namespace silenced {
namespace {

constexpr H5Z_filter_t kLzfFilter = 32000;
constexpr std::size_t kMostChunkBytes = std::size_t{1} << 30;
constexpr std::size_t kMostCacheBytes = std::size_t{256} << 20;
constexpr std::size_t kCacheSlots = 10007;
constexpr std::size_t kMostStringBytes = 4096;
constexpr std::size_t kMostNumberBytes = 16;
constexpr std::size_t kTextsPerRead = 16384;
constexpr std::size_t kMostAttributeValues = 32;

// h5py's filter. Its third parameter is the chunk's size, but too low or absent for strings.
std::size_t InflateLzf(unsigned /*flags*/, std::size_t parameter_count, const unsigned* parameters,
                       std::size_t bytes, std::size_t* capacity, void** buffer) {
  const std::size_t hint = parameter_count > 2 ? parameters[2] : 0;
  if (bytes == 0) return 0;
  for (std::size_t size = std::max(hint, bytes); size <= kMostChunkBytes; size *= 2) {
    void* out = H5allocate_memory(size, false);
    if (out == nullptr) break;
    const std::size_t produced = lzf_decompress(*buffer, bytes, out, size);
    const bool too_small = produced == 0 && errno == E2BIG;
    if (produced > 0) {
      std::swap(*buffer, out);
      *capacity = size;
    }
    H5free_memory(out);
    if (!too_small) return produced;
  }
  return 0;
}

void PrepareLibrary() {
  static std::once_flag once;
  std::call_once(once, [] {
    // Its exit handler complains on stderr after a damaged file.
    H5dont_atexit();
    H5PLset_loading_state(0);
    const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, kLzfFilter, 0, 1, "lzf", nullptr, nullptr, InflateLzf};
    H5Zregister(&lzf);
  });
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

std::string InnermostComplaint() {
  std::string complaint;
  const auto keep = [](unsigned depth, const H5E_error2_t* error, void* out) {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(out) = error->desc;
    return herr_t{0};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep, &complaint);
  return complaint.substr(0, complaint.find_first_of(":,"));
}

herr_t RefuseExternalLink(const char*, const char*, const char*, const char*, unsigned*, hid_t,
                          void* met) {
  *static_cast<bool*>(met) = true;
  return -1;
}

// Whether `read` completes in a child process. HDF5 1.10 follows references to strings of variable
// length unchecked, so a damaged one can crash it or make it loop.
bool SurvivesRehearsal(const std::function<void()>& read) {
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core{0, 0};
    const rlimit seconds{5, 5};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_CPU, &seconds);
    // A crash here is an answer, not something for a handler to report.
    std::signal(SIGSEGV, SIG_DFL);
    close(STDERR_FILENO);
    try {
      read();
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }
  int status = 0;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status == 0;
}

// Visits `count` strings of `type`, which `read` puts into the buffer that it is given.
void VisitStrings(const Hdf5Node& node, hid_t type, std::size_t count,
                  const std::function<void(void*)>& read,
                  const std::function<void(std::string_view)>& visit) {
  if (H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(count);
    if (!SurvivesRehearsal([&] { read(pointers.data()); })) node.FailDamaged("its text is damaged");
    read(pointers.data());
    std::vector<std::unique_ptr<char, decltype(&H5free_memory)>> owned;
    owned.reserve(count);
    for (char* pointer : pointers) owned.emplace_back(pointer, H5free_memory);
    for (const char* pointer : pointers) visit(pointer != nullptr ? pointer : "");
    return;
  }
  const std::size_t width = H5Tget_size(type);
  std::vector<char> bytes(count * width);
  read(bytes.data());
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view text(&bytes[i * width], strnlen(&bytes[i * width], width));
    visit(text.substr(0, text.find_last_not_of(' ') + 1));
  }
}

bool IsTextType(hid_t type) {
  return H5Tget_class(type) == H5T_STRING && H5Tget_size(type) <= kMostStringBytes;
}

}  // namespace

class Hdf5Node::Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

Hdf5Node Hdf5Node::OpenFile(const std::filesystem::path& path) {
  PrepareLibrary();
  Hdf5Node root;
  root.file_ = path.string();
  const Handle access = root.Own(H5Pcreate(H5P_FILE_ACCESS));
  // A lock would fail on some network folders, and would stop the lab's own programs from writing.
  root.Check(H5Pset_file_locking(access, false, true));
  const Handle file = root.Own(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
  root.handle_ = std::make_shared<Handle>(root.Check(H5Gopen2(file, "/", H5P_DEFAULT)));
  return root;
}

void Hdf5Node::Fail(std::string_view problem) const {
  throw Error(fmt::format("{}{}: {}", file_, path_.empty() ? "" : ", " + Quoted(path_), problem));
}

void Hdf5Node::FailDamaged(std::string_view problem) const {
  Fail(fmt::format("{}; copy or export the file again", problem));
}

hid_t Hdf5Node::id() const { return *handle_; }

hid_t Hdf5Node::Check(hid_t result) const {
  if (result >= 0) return result;
  FailDamaged(fmt::format("the HDF5 data are damaged or cut short ({})", InnermostComplaint()));
}

Hdf5Node::Handle Hdf5Node::Own(hid_t id) const { return Handle(Check(id)); }

Hdf5Node::Handle Hdf5Node::Type() const {
  if (field_.empty()) return Own(H5Dget_type(id()));
  const Handle record = Own(H5Dget_type(id()));
  return Own(H5Tget_member_type(record, Check(H5Tget_member_index(record, field_.c_str()))));
}

bool Hdf5Node::IsGroup() const { return H5Iget_type(id()) == H5I_GROUP; }

bool Hdf5Node::HoldsText() const { return !IsGroup() && IsTextType(Type()); }

std::vector<std::string> Hdf5Node::Children() const {
  std::vector<std::string> names;
  if (IsGroup()) {
    const auto add = [](hid_t, const char* name, const H5L_info_t*, void* out) {
      static_cast<std::vector<std::string>*>(out)->emplace_back(name);
      return herr_t{0};
    };
    Check(H5Literate(id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  } else if (const Handle type = Type(); H5Tget_class(type) == H5T_COMPOUND) {
    for (int field = 0; field < H5Tget_nmembers(type); ++field) {
      char* name = H5Tget_member_name(type, field);
      names.emplace_back(name);
      H5free_memory(name);
    }
  }
  return names;
}

bool Hdf5Node::Has(const std::string& child) const {
  const std::vector<std::string> names = Children();
  return std::find(names.begin(), names.end(), child) != names.end();
}

Hdf5Node Hdf5Node::Child(const std::string& child) const {
  Hdf5Node node = *this;
  node.path_ += '/' + child;
  if (!Has(child)) node.FailDamaged("it is missing");
  if (!IsGroup()) {
    node.field_ = child;
    return node;
  }
  const Handle access = Own(H5Pcreate(H5P_DATASET_ACCESS));
  bool external = false;
  Check(H5Pset_elink_cb(access, RefuseExternalLink, &external));
  const hid_t opened = H5Oopen(id(), child.c_str(), access);
  if (external) node.Fail("it is a link to another file; export one file that holds everything");
  node.handle_ = std::make_shared<Handle>(node.Check(opened));
  if (node.IsGroup()) return node;

  // The cache can only be sized on opening. With too little, each read inflates its chunks anew.
  Check(H5Pset_chunk_cache(access, kCacheSlots, node.VetDataset(), 1));
  node.handle_.reset();
  node.handle_ = std::make_shared<Handle>(node.Check(H5Dopen2(id(), child.c_str(), access)));
  return node;
}

std::size_t Hdf5Node::VetDataset() {
  const Handle layout = Own(H5Dget_create_plist(id()));
  if (H5Pget_layout(layout) == H5D_VIRTUAL || H5Pget_external_count(layout) != 0) {
    Fail("its values lie in another file; export one file that holds everything");
  }
  for (int i = 0; i < H5Pget_nfilters(layout); ++i) {
    const H5Z_filter_t filter =
        H5Pget_filter2(layout, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    Fail(fmt::format("it needs HDF5 filter {}; save it with gzip, LZF or no compression", filter));
  }

  const Handle space = Own(H5Dget_space(id()));
  std::array<hsize_t, H5S_MAX_RANK> extents{};
  const std::size_t rank = Check(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
  shape_.assign(extents.begin(), extents.begin() + rank);
  std::array<hsize_t, H5S_MAX_RANK> chunk = extents;
  const bool chunked = H5Pget_layout(layout) == H5D_CHUNKED;
  if (chunked) Check(H5Pget_chunk(layout, H5S_MAX_RANK, chunk.data()));
  if (rank == 0 || std::count(shape_.begin(), shape_.end(), 0) > 0) return 0;

  // The library trusts a number's width, and would read past the end of a chunk.
  const Handle type = Type();
  const H5T_class_t kind = H5Tget_class(type);
  if ((kind == H5T_INTEGER || kind == H5T_FLOAT) && H5Tget_size(type) > kMostNumberBytes) {
    FailDamaged("the type of its numbers is damaged");
  }

  // In doubles, which absurd extents cannot overflow. A string takes 16 bytes in a chunk, not 8.
  double chunk_bytes = H5Tis_variable_str(type) > 0 ? 16 : static_cast<double>(H5Tget_size(type));
  double chunks = 1;
  double chunks_per_row = 1;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const hsize_t along = (extents[axis] - 1) / std::max<hsize_t>(chunk[axis], 1) + 1;
    chunk_bytes *= static_cast<double>(chunk[axis]);
    chunks *= static_cast<double>(along);
    if (axis > 0) chunks_per_row *= static_cast<double>(along);
  }
  // The library would read what was never written as zeros.
  hsize_t stored = H5Dget_storage_size(id()) > 0 ? 1 : 0;
  if (chunked && stored > 0) Check(H5Dget_num_chunks(id(), space, &stored));
  if (static_cast<double>(stored) < chunks) {
    FailDamaged(fmt::format("it declares {} but does not store them all", Count(shape_[0], "row")));
  }
  if (!chunked) return 0;
  if (chunk_bytes > kMostChunkBytes) {
    Fail(fmt::format("its chunks are over the limit of {}; save it with smaller ones",
                     Bytes(kMostChunkBytes)));
  }
  return static_cast<std::size_t>(
      std::max(chunk_bytes, std::min<double>(2 * chunks_per_row * chunk_bytes, kMostCacheBytes)));
}

std::optional<std::string> Hdf5Node::TextAttribute(const char* name) const {
  if (Check(H5Aexists(id(), name)) == 0) return std::nullopt;
  const Handle attribute = Own(H5Aopen(id(), name, H5P_DEFAULT));
  const Handle type = Own(H5Aget_type(attribute));
  if (!IsTextType(type) || H5Sget_simple_extent_npoints(Own(H5Aget_space(attribute))) != 1) {
    FailDamaged(fmt::format("its attribute '{}' is not one text", name));
  }
  std::string value;
  VisitStrings(
      *this, type, 1, [&](void* out) { Check(H5Aread(attribute, type, out)); },
      [&](std::string_view text) { value = text; });
  return value;
}

std::vector<std::int64_t> Hdf5Node::IntegerAttribute(const char* name) const {
  if (Check(H5Aexists(id(), name)) == 0) return {};
  const Handle attribute = Own(H5Aopen(id(), name, H5P_DEFAULT));
  const std::size_t count = Check(H5Sget_simple_extent_npoints(Own(H5Aget_space(attribute))));
  if (count > kMostAttributeValues)
    FailDamaged(fmt::format("its attribute '{}' is too long", name));
  std::vector<std::int64_t> values(count);
  Check(H5Aread(attribute, H5T_NATIVE_INT64, values.data()));
  return values;
}

std::size_t Hdf5Node::Length() const {
  if (shape_.size() != 1) FailDamaged("it is not a list");
  return shape_[0];
}

void Hdf5Node::ExpectLength(std::size_t length, std::string_view noun) const {
  if (Length() == length) return;
  FailDamaged(fmt::format("it should have {}, but has {}", Count(length, noun), Length()));
}

void Hdf5Node::ReadRows(std::size_t first, std::size_t values, hid_t type, void* out) const {
  if (values == 0) return;
  std::vector<hsize_t> start(shape_.size());
  std::vector<hsize_t> count(shape_.begin(), shape_.end());
  start[0] = first;
  count[0] = values;
  for (std::size_t axis = 1; axis < count.size(); ++axis) count[0] /= count[axis];
  const Handle source = Own(H5Dget_space(id()));
  Check(H5Sselect_hyperslab(source, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  const Handle target =
      Own(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
  const Handle record =
      Own(field_.empty() ? H5Tcopy(type) : H5Tcreate(H5T_COMPOUND, H5Tget_size(type)));
  if (!field_.empty()) Check(H5Tinsert(record, field_.c_str(), 0, type));
  Check(H5Dread(id(), record, target, source, H5P_DEFAULT, out));
}

void Hdf5Node::Read(std::size_t first, std::span<double> out) const {
  const H5T_class_t kind = H5Tget_class(Type());
  if (kind != H5T_INTEGER && kind != H5T_FLOAT) FailDamaged("it does not hold numbers");
  ReadRows(first, out.size(), H5T_NATIVE_DOUBLE, out.data());
}

void Hdf5Node::Read(std::size_t first, std::span<std::int64_t> out) const {
  if (H5Tget_class(Type()) != H5T_INTEGER) FailDamaged("it does not hold integers");
  ReadRows(first, out.size(), H5T_NATIVE_INT64, out.data());
}

void Hdf5Node::VisitTexts(const std::function<void(std::string_view)>& visit) const {
  const std::size_t length = Length();
  const Handle type = Type();
  for (std::size_t first = 0; first < length; first += kTextsPerRead) {
    const std::size_t count = std::min(kTextsPerRead, length - first);
    if (IsTextType(type)) {
      VisitStrings(
          *this, type, count, [&](void* out) { ReadRows(first, count, type, out); }, visit);
    } else if (H5Tget_class(type) == H5T_INTEGER) {
      std::vector<std::int64_t> numbers(count);
      Read(first, numbers);
      for (const std::int64_t number : numbers) visit(std::to_string(number));
    } else {
      FailDamaged("it does not hold names");
    }
  }
}

std::vector<std::string> Hdf5Node::Texts() const {
  std::vector<std::string> texts;
  VisitTexts([&](std::string_view text) { texts.emplace_back(text); });
  return texts;
}

}  // namespace silenced
