#include "harrow/layout/mapped_file.hpp"

#include <gtest/gtest.h>

#include <fstream>

#include "records.hpp"

namespace harrow::layout::test {
namespace {

struct MappedRecords : testing::Test {
  void TearDown() override { std::filesystem::remove(path); }

  const std::filesystem::path path = testing::TempDir() + "records." + std::to_string(getpid());
};

TEST_F(MappedRecords, OutlastTheirMapping) {
  {
    auto made = map_file<Shape, SoA>(path, 100, FileMode::kCreate);
    fill(made, shape_for);
    const auto moved = std::move(made);
    moved.flush();
  }
  EXPECT_EQ(count_correct(map_file<const Shape, SoA>(path, 100), shape_for), 100);
  map_file<Shape, SoA>(path, 100)[7].id = -1;
  EXPECT_EQ(count_correct(map_file<const Shape, SoA>(path, Extents(10, 10)), shape_for), 7);
}

TEST_F(MappedRecords, RawStructsAreViewedAsTheyAre) {
  const Body bodies[] = {body_for(0), body_for(1)};
  std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(bodies), sizeof bodies);
  EXPECT_EQ(count_correct(map_file<const Body>(path), body_for), 2);
  std::filesystem::resize_file(path, sizeof bodies - 1);
  EXPECT_THROW(map_file<const Body>(path), std::invalid_argument);
  std::filesystem::resize_file(path, 0);
  EXPECT_TRUE(map_file<const Body>(path).empty());
}

TEST_F(MappedRecords, NoFileIsReplacedOrMisread) {
  EXPECT_THROW((map_file<Body, SoA>(path, 3)), std::system_error);
  EXPECT_THROW((map_file<Body, SoA>(path, SIZE_MAX / 2, FileMode::kCreate)), std::length_error);
  map_file<Body, SoA>(path, 3, FileMode::kCreate)[2].id = 5;
  EXPECT_THROW((map_file<Body, SoA>(path, 3, FileMode::kCreate)), std::system_error);
  EXPECT_THROW((map_file<Body, SoA>(path, 4)), std::invalid_argument);
  const auto kept = map_file<Body, SoA>(path, 3);
  EXPECT_EQ(kept[2].id, 5);
}

}  // namespace
}  // namespace harrow::layout::test
