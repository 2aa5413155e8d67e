// Records in a file that is mapped into memory.
//
// The file has no header, so that one of raw structs can be viewed as it is. It holds the layout's
// blocks in order, each from a multiple of 64 bytes on, or of the record's alignment if that is
// more.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include "harrow/layout/storage.hpp"
#include "harrow/layout/view.hpp"

namespace harrow::layout {

enum class FileMode { kOpen, kCreate };

// Owns the mapping, and moves but does not copy. It is read-only if Record is const.
template <class Record, class Layout, class Shape = Line>
class MappedFile : public detail::ViewOwner<View<Record, Layout, Shape>> {
 public:
  using View = layout::View<Record, Layout, Shape>;

  // Throws std::system_error, or std::invalid_argument if the file has another size than the
  // records.
  MappedFile(const std::filesystem::path& path, Shape shape, FileMode mode) {
    static_assert(!View::Fields::kHasStrings, "the text of strings has no fixed size");
    detail::require_fit<typename View::Fields>(shape);
    detail::Table<std::size_t, View::Mapping::kBlocks> offsets{};
    std::size_t bytes = 0;
    for (std::size_t block = 0; block != View::Mapping::kBlocks; ++block) {
      offsets.items[block] = detail::round_up(bytes, std::max(kCacheLine, alignof(Record)));
      bytes = offsets.items[block] + View::Mapping::block_bytes(block, shape.capacity());
    }
    map(path, bytes, mode);
    typename View::BlockTable blocks{};
    for (std::size_t block = 0; memory_ && block != View::Mapping::kBlocks; ++block)
      blocks.items[block] = memory_.get() + offsets.items[block];
    this->view_ = View(blocks, shape);
  }
  MappedFile(MappedFile&& other) noexcept { *this = std::move(other); }
  MappedFile& operator=(MappedFile&& other) noexcept {
    memory_ = std::move(other.memory_);
    this->view_ = std::exchange(other.view_, {});
    return *this;
  }

  // Waits until all changes are on the disk. Other processes see them at once.
  void flush() const {
    if (memory_ && msync(memory_.get(), memory_.get_deleter().bytes, MS_SYNC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot flush a mapped file");
  }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::byte* memory) const { munmap(memory, bytes); }
  };

  struct Descriptor {
    int number;
    ~Descriptor() {
      if (number >= 0) close(number);
    }
  };

  // Where it can, it takes the disk's space now: a write to a hole on a full disk is a crash.
  static int reserve(int file, std::size_t bytes) {
#ifdef __linux__
    return bytes == 0 ? 0 : posix_fallocate(file, 0, static_cast<off_t>(bytes));
#else
    return ftruncate(file, static_cast<off_t>(bytes)) == 0 ? 0 : errno;
#endif
  }

  void map(const std::filesystem::path& path, std::size_t bytes, FileMode mode) {
    const auto fail = [&](int error) {
      throw std::system_error(error, std::generic_category(), path.string());
    };
    const int flags = mode == FileMode::kCreate ? O_RDWR | O_CREAT | O_EXCL
                      : View::kReadOnly         ? O_RDONLY
                                                : O_RDWR;
    const Descriptor file{open(path.c_str(), flags | O_CLOEXEC, 0666)};
    if (file.number < 0) fail(errno);
    if (const int error = mode == FileMode::kCreate ? reserve(file.number, bytes) : 0) {
      unlink(path.c_str());
      fail(error);
    }
    struct stat status{};
    if (fstat(file.number, &status) != 0) fail(errno);
    if (static_cast<std::size_t>(status.st_size) != bytes) {
      throw std::invalid_argument(path.string() + " has " + std::to_string(status.st_size) +
                                  " bytes, and these records take " + std::to_string(bytes));
    }
    if (bytes == 0) return;
    void* const memory = mmap(nullptr, bytes, View::kReadOnly ? PROT_READ : PROT_READ | PROT_WRITE,
                              MAP_SHARED, file.number, 0);
    if (memory == MAP_FAILED) fail(errno);
    memory_ = {static_cast<std::byte*>(memory), Unmap{bytes}};
  }

  std::unique_ptr<std::byte, Unmap> memory_{nullptr, Unmap{0}};
};

// A file that holds a count of records, or Extents. With kCreate it is made, with every byte zero,
// and must not exist.
template <class Record, class Layout, class Order = RowMajor>
auto map_file(const std::filesystem::path& path, auto extents, FileMode mode = FileMode::kOpen) {
  auto shape = detail::shape_of<Order>(extents);
  return MappedFile<Record, Layout, decltype(shape)>(path, shape, mode);
}

// A file of raw structs, however many.
template <class Record>
auto map_file(const std::filesystem::path& path) {
  return map_file<Record, AoS>(path, std::filesystem::file_size(path) / sizeof(Record));
}

}  // namespace harrow::layout
