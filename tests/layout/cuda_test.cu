// Building this file shows that every mapping compiles for the device. Running it needs a GPU.
#include <gtest/gtest.h>

#include "harrow/layout/algorithm.hpp"
#include "harrow/layout/array.hpp"
#include "harrow/layout/atomic.hpp"
#include "harrow/layout/copy.hpp"
#include "harrow/layout/cuda.hpp"
#include "harrow/layout/field.hpp"
#include "harrow/layout/mapping/bit_packed.hpp"
#include "harrow/layout/mapping/bytesplit.hpp"
#include "harrow/layout/mapping/instrumented.hpp"
#include "harrow/layout/mapping/null.hpp"
#include "harrow/layout/mapping/one.hpp"
#include "harrow/layout/mapping/projection.hpp"
#include "harrow/layout/mapping/split.hpp"
#include "harrow/layout/vector.hpp"
#include "records.hpp"

namespace harrow::layout::test {
namespace {

bool has_device() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

// The same source runs on both sides, and the results must agree.
template <class Shapes>
__host__ __device__ void rework(Shapes shapes) {
  const Shape saved = shapes(0, 1);
  shapes(2, 2) = saved;
  for_each(shapes.subview({1, 0}, {2, 3}), [](auto shape) {
    shape.corners[1].x += shape.area;
    shape.colour[2] = 3;
  });
  *field<&Shape::id>(shapes).begin() =
      transform_reduce(shapes, 0, [](auto shape) { return shape.visible ? 1 : 0; });
}

template <class Shapes>
__global__ void rework_kernel(Shapes shapes) {
  rework(shapes);
}

template <class Layout, class Order = RowMajor>
void expect_device_agrees_with_host() {
  const Extents<kDynamic, 3> extents(3);
  auto expected = allocate<Shape, Layout, Order>(extents);
  auto actual = allocate<Shape, Layout, Order>(extents);
  auto device = allocate<Shape, Layout, Order>(extents, CudaAllocator{});
  fill(expected, shape_for);
  transfer(expected, device);
  rework_kernel<<<1, 1>>>(device.view());
  check_cuda(cudaGetLastError(), "launch");
  transfer(device, actual);
  rework(expected.view());
  EXPECT_EQ(count_correct(actual, [&](std::size_t i) -> Shape { return expected.view().nth(i); }),
            9U);
}

struct Negated {
  HARROW_HOST_DEVICE static double encode(double value) { return -value; }
  HARROW_HOST_DEVICE static double decode(double stored) { return -stored; }
};

TEST(Device, EveryMappingAgreesWithTheHost) {
  if (!has_device()) GTEST_SKIP() << "no CUDA device";
  using Area = Select<&Shape::area>;
  using Id = Select<&Shape::id>;
  expect_device_agrees_with_host<Split<Area, One, Split<Id, Null, AoSoA<4>>>, Morton>();
  expect_device_agrees_with_host<Split<Area, BitPackedFloats<5, 10>, BitPackedInts<11>>>();
  expect_device_agrees_with_host<Split<Id, Bytesplit<SoA>, Byteswap<PackedAoS>>, ColumnMajor>();
  expect_device_agrees_with_host<
      Split<Area, HeatMap<Projection<Area, Negated, ChangeType<double, float, AoS>>>,
            Split<Id, CountAccesses<SoA>, SingleBlockSoA>>>();
}

__global__ void add_name_lengths(View<const Person, SoA> people, View<Body, SoA> total) {
  atomic(total)[0].id += static_cast<int>(people[threadIdx.x].name.size());
}

TEST(Device, ReadsStringsAndAddsAtomically) {
  if (!has_device()) GTEST_SKIP() << "no CUDA device";
  const CudaAllocator managed{CudaMemory::kManaged};
  const Vector<Person, SoA, CudaAllocator> people({{1, "one", {}, ""}, {2, "three", {}, ""}},
                                                  managed);
  auto total = allocate<Body, SoA>(1, managed);
  add_name_lengths<<<1, 2>>>(people.view(), total.view());
  check_cuda(cudaGetLastError(), "launch");
  check_cuda(cudaDeviceSynchronize(), "kernel");
  EXPECT_EQ(total[0].id, 8);
}

TEST(Nvcc, AllocationFailsWithTheRuntimesReason) {
  EXPECT_THROW((allocate<Body, SoA>(1ULL << 45, CudaAllocator{})), CudaError);
}

TEST(Nvcc, HostCodeRunsWhenNvccCompilesIt) {
  auto rows = allocate<Shape, AoS>(Extents(3, 3));
  auto columns = allocate<Shape, SoA>(Extents(3, 3));
  fill(rows, shape_for);
  copy(rows, columns);
  rework(columns.view());
  EXPECT_EQ(columns(0, 0).id, 4);
  EXPECT_EQ(columns(2, 2).corners[1].x, 3.25F);
}

}  // namespace
}  // namespace harrow::layout::test
