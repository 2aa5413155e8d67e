#include "base/platform.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <thread>

#ifdef __APPLE__
#include <copyfile.h>
#include <sys/sysctl.h>
#else
#include <linux/limits.h>
#include <malloc.h>
#include <sched.h>
#include <sys/xattr.h>
#endif

namespace harrow::platform {

#ifdef __APPLE__

std::size_t available_cores() { return std::max(1U, std::thread::hardware_concurrency()); }

std::size_t first_cache_bytes() {
  std::uint64_t bytes = 0;
  std::size_t size = sizeof bytes;
  return sysctlbyname("hw.l1dcachesize", &bytes, &size, nullptr, 0) == 0 ? bytes : 0;
}

std::uintptr_t stack_end() {
  return reinterpret_cast<std::uintptr_t>(pthread_get_stackaddr_np(pthread_self())) -
         pthread_get_stacksize_np(pthread_self());
}

void prefer_huge_pages(void*, std::size_t) {}

void* remap_pages(void*, std::size_t, std::size_t) { return nullptr; }

void share_heaps_between_threads() {}

int reserve_file_bytes(int descriptor, std::size_t bytes) {
  fstore_t room{F_ALLOCATEALL, F_PEOFPOSMODE, 0, static_cast<off_t>(bytes), 0};
  return bytes == 0 || fcntl(descriptor, F_PREALLOCATE, &room) != -1 || errno == ENOTSUP ? 0
                                                                                         : errno;
}

void copy_file_attributes(const std::string& from, int to) {
  const int source = open(from.c_str(), O_RDONLY | O_CLOEXEC);
  if (source < 0) return;
  fcopyfile(source, to, nullptr, COPYFILE_ACL | COPYFILE_XATTR);
  close(source);
}

#else

std::size_t available_cores() {
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1U, std::thread::hardware_concurrency());
}

std::size_t first_cache_bytes() { return std::max(0L, sysconf(_SC_LEVEL1_DCACHE_SIZE)); }

std::uintptr_t stack_end() {
  void* end = nullptr;
  if (pthread_attr_t attributes; pthread_getattr_np(pthread_self(), &attributes) == 0) {
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &end, &size);
    pthread_attr_destroy(&attributes);
  }
  return reinterpret_cast<std::uintptr_t>(end);
}

void prefer_huge_pages(void* pages, std::size_t bytes) { madvise(pages, bytes, MADV_HUGEPAGE); }

void* remap_pages(void* pages, std::size_t bytes, std::size_t new_bytes) {
  void* moved = mremap(pages, bytes, new_bytes, MREMAP_MAYMOVE);
  return moved == MAP_FAILED ? nullptr : moved;
}

void share_heaps_between_threads() { mallopt(M_ARENA_MAX, 2); }

int reserve_file_bytes(int descriptor, std::size_t bytes) {
  return bytes == 0 ? 0 : posix_fallocate(descriptor, 0, static_cast<off_t>(bytes));
}

void copy_file_attributes(const std::string& from, int to) {
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t end = listxattr(from.c_str(), names.data(), names.size());
  for (const char* name = names.data(); name - names.data() < end; name += std::strlen(name) + 1) {
    const ssize_t size = getxattr(from.c_str(), name, value.data(), value.size());
    if (size >= 0) fsetxattr(to, name, value.data(), size, 0);
  }
}

#endif

}  // namespace harrow::platform
