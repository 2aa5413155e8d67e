// Each thread of a block is a fiber that runs until it has to wait: for the block at a barrier, or
// for its warp at a ballot or a shuffle. The next to run is drawn at random from those that can.
#include "regex/cuda/simulator/fibers.hpp"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <vector>

#include "harrow/regex/error.hpp"
#include "regex/cuda/kernels/block.hpp"

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/common_interface_defs.h>
#endif

namespace harrow::regex::cuda {
namespace {

constexpr std::size_t kStackBytes = std::size_t{64} << 10;
constexpr std::uint8_t kGarbage = 0xA5;

struct Context {
  ucontext_t registers{};
  const void* stack = nullptr;
  std::size_t stack_bytes = 0;
};

/// AddressSanitizer has to be told of each change of stack.
void announce_switch([[maybe_unused]] void** saved, [[maybe_unused]] const Context& to) {
#if defined(__SANITIZE_ADDRESS__)
  __sanitizer_start_switch_fiber(saved, to.stack, to.stack_bytes);
#endif
}

void announce_arrival([[maybe_unused]] void* saved, [[maybe_unused]] Context* from) {
#if defined(__SANITIZE_ADDRESS__)
  __sanitizer_finish_switch_fiber(saved, from != nullptr ? &from->stack : nullptr,
                                  from != nullptr ? &from->stack_bytes : nullptr);
#endif
}

/// Not `swapcontext`, at which AddressSanitizer forgets what it knows of the stack.
void switch_context(Context& from, const Context& to) {
  void* saved = nullptr;
  volatile bool is_back = false;
  getcontext(&from.registers);
  if (is_back) return announce_arrival(saved, nullptr);
  is_back = true;
  announce_switch(&saved, to);
  setcontext(&to.registers);
}

std::vector<std::uint32_t> shuffled(std::uint32_t count, std::minstd_rand& random) {
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random);
  return order;
}

}  // namespace

class Fibers {
 public:
  /// Fibers are kept from one block to the next.
  static Fibers& of_this_thread() {
    thread_local Fibers fibers;
    return fibers;
  }

  void run_block(const std::function<void(std::uint32_t)>& body, std::uint32_t threads,
                 std::minstd_rand& random) {
    while (fibers_.size() < threads) add_fiber();
    body_ = &body;
    random_ = &random;
    threads_ = unfinished_ = threads;
    at_barrier_ = 0;
    warps_.assign(threads / kWarp, {});
    ready_ = shuffled(threads, random);
    switch_context(home_, next());
    if (unfinished_ == 0) return;
    fibers_.clear();
    throw DeviceError("a simulated kernel has threads that wait for others which never come");
  }

  void barrier(std::uint32_t thread) {
    if (++at_barrier_ == threads_) release(0, std::exchange(at_barrier_, 0));
    yield(thread);
  }

  /// What each lane of the thread's warp offered.
  const std::array<std::uint32_t, kWarp>& exchange(std::uint32_t thread, std::uint32_t value) {
    Warp& warp = warps_[thread / kWarp];
    warp.offered[thread % kWarp] = value;
    if (++warp.waiting == kWarp) {
      warp.agreed = warp.offered;
      release(thread / kWarp * kWarp, std::exchange(warp.waiting, 0));
    }
    yield(thread);
    return warp.agreed;
  }

 private:
  struct Fiber {
    Context context;
    std::unique_ptr<std::array<std::uint8_t, kStackBytes>> stack;
  };
  struct Warp {
    std::array<std::uint32_t, kWarp> offered;
    std::array<std::uint32_t, kWarp> agreed;
    std::uint32_t waiting;
  };

  void add_fiber() {
    Fiber& fiber = *fibers_.emplace_back(std::make_unique<Fiber>());
    fiber.stack = std::make_unique_for_overwrite<std::array<std::uint8_t, kStackBytes>>();
    Context& context = fiber.context;
    getcontext(&context.registers);
    context.stack = context.registers.uc_stack.ss_sp = fiber.stack->data();
    context.stack_bytes = context.registers.uc_stack.ss_size = kStackBytes;
    makecontext(&context.registers, work, 0);
  }

  static void work() {
    Fibers& self = of_this_thread();
    announce_arrival(nullptr, self.home_.stack == nullptr ? &self.home_ : nullptr);
    for (const std::uint32_t thread = self.running_;;) {
      (*self.body_)(thread);
      --self.unfinished_;
      self.yield(thread);
    }
  }

  void release(std::uint32_t first, std::uint32_t count) {
    for (std::uint32_t thread = first; thread < first + count; ++thread) ready_.push_back(thread);
  }

  const Context& next() {
    if (ready_.empty()) return home_;
    std::swap(ready_[(*random_)() % ready_.size()], ready_.back());
    running_ = ready_.back();
    ready_.pop_back();
    return fibers_[running_]->context;
  }

  void yield(std::uint32_t thread) {
    Context& own = fibers_[thread]->context;
    if (const Context& other = next(); &other != &own) switch_context(own, other);
  }

  std::vector<std::unique_ptr<Fiber>> fibers_;
  Context home_;
  const std::function<void(std::uint32_t)>* body_ = nullptr;
  std::minstd_rand* random_ = nullptr;
  std::vector<std::uint32_t> ready_;
  std::vector<Warp> warps_;
  std::uint32_t threads_ = 0;
  std::uint32_t unfinished_ = 0;
  std::uint32_t at_barrier_ = 0;
  std::uint32_t running_ = 0;
};

void SimulatedBlock::barrier() const { fibers_->barrier(thread_); }

std::uint32_t SimulatedBlock::ballot(bool flag) const {
  const auto& bits = fibers_->exchange(thread_, flag ? 1U << thread_ % kWarp : 0);
  return std::accumulate(bits.begin(), bits.end(), 0U);
}

std::uint32_t SimulatedBlock::shuffle(std::uint32_t value, std::uint32_t lane) const {
  return fibers_->exchange(thread_, value).at(lane);
}

void SimulatedBlock::start_copy(void* to, const void* from) {
  *static_cast<Quad*>(to) = load_aligned<Quad>(from);
}

void simulate(const SimulatedKernel& kernel, Waiting waiting, LaunchShape shape,
              std::minstd_rand& random) {
  std::vector<Quad> memory((shape.shared_bytes + sizeof(Quad) - 1) / sizeof(Quad));
  auto* shared = reinterpret_cast<std::uint8_t*>(memory.data());
  Fibers& fibers = Fibers::of_this_thread();
  for (const std::uint32_t index : shuffled(shape.grid, random)) {
    std::fill_n(shared, shape.shared_bytes, kGarbage);
    const auto run_thread = [&](std::uint32_t thread) {
      SimulatedBlock block(shape, index, thread, shared, &fibers);
      kernel(block);
    };
    if (waiting == Waiting::kPossible) {
      fibers.run_block(run_thread, shape.block, random);
    } else {
      std::ranges::for_each(shuffled(shape.block, random), run_thread);
    }
  }
}

}  // namespace harrow::regex::cuda
