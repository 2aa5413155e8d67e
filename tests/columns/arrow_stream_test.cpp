// The C Stream Interface: a producer that fails at each point, and who releases what.
#include <cerrno>

#include "../support/hand_made.hpp"

namespace harrow::test {
namespace {

/// Hands over a schema and then `kArrays` arrays, and counts how often each is released.
class Producer {
 public:
  static constexpr int kArrays = 40;

  Producer() = default;
  Producer(const Producer&) = delete;
  Producer& operator=(const Producer&) = delete;

  int failing_call = -1;
  int malformed_call = -1;
  const char* format = "u";
  const char* last_error = "the disk is gone";
  std::vector<int> releases = std::vector<int>(kArrays + 1);
  ArrowArrayStream stream{
      .get_schema = [](ArrowArrayStream* self, ArrowSchema* out) { return of(self).give(*out); },
      .get_next = [](ArrowArrayStream* self, ArrowArray* out) { return of(self).give(*out); },
      .get_last_error = [](ArrowArrayStream* self) { return of(self).last_error; },
      .release = [](ArrowArrayStream*) { ADD_FAILURE() << "the stream is the caller's"; },
      .private_data = this};

  /// What `releases` is once the first `count` things are each released once.
  static std::vector<int> first_released(int count) {
    std::vector<int> expected(count, 1);
    expected.resize(kArrays + 1);
    return expected;
  }

 private:
  static Producer& of(ArrowArrayStream* self) {
    return *static_cast<Producer*>(self->private_data);
  }

  int give(ArrowSchema& schema) {
    schema = {.format = format};
    return hand_over(schema);
  }
  int give(ArrowArray& array) {
    array = input_.array;
    if (calls_ == malformed_call) array.length = -1;
    array.release = nullptr;
    return calls_ > kArrays ? 0 : hand_over(array);
  }
  template <class Struct>
  int hand_over(Struct& given) {
    given.private_data = &releases[calls_];
    given.release = [](Struct* self) {
      ++*static_cast<int*>(self->private_data);
      self->release = nullptr;
    };
    return calls_++ == failing_call ? EIO : 0;
  }

  static constexpr std::int32_t kOffsets[] = {0, 2};

  HandMade input_{"u", 1, {nullptr, kOffsets, "aa"}};
  int calls_ = 0;
};

TEST(ArrowStream, KeepsItsArraysAsLongAsAnyCopyOfTheColumn) {
  Producer producer;
  {
    const std::vector<Column> copies(2, Column(producer.stream));
    EXPECT_EQ(Pattern("a").count(copies[1]).integer(Producer::kArrays - 1), 2);
    EXPECT_EQ(producer.releases, Producer::first_released(0));
  }
  EXPECT_EQ(producer.releases, Producer::first_released(Producer::kArrays + 1));
}

TEST(ArrowStream, ReleasesWhatCameBeforeAFailure) {
  for (const int call : {0, 1, 2, Producer::kArrays}) {
    Producer producer;
    producer.failing_call = call;
    EXPECT_THAT([&] { Column{producer.stream}; }, fails_with("the disk is gone"));
    EXPECT_EQ(producer.releases, Producer::first_released(call));
  }
}

TEST(ArrowStream, ReleasesWhatItRefuses) {
  Producer malformed;
  malformed.malformed_call = 3;
  EXPECT_THAT([&] { Column{malformed.stream}; }, fails_with("negative"));
  EXPECT_EQ(malformed.releases, Producer::first_released(4));

  Producer numbers;
  numbers.format = "g";
  EXPECT_THAT([&] { Column{numbers.stream}; }, fails_with("floating-point"));
  EXPECT_EQ(numbers.releases, Producer::first_released(1));
}

TEST(ArrowStream, TellsTheCodeOfAFailureWithoutAMessage) {
  for (const bool has_callback : {true, false}) {
    Producer producer;
    producer.failing_call = 1;
    producer.last_error = nullptr;
    if (!has_callback) producer.stream.get_last_error = nullptr;
    EXPECT_THAT([&] { Column{producer.stream}; }, fails_with("Input/output error"));
  }
}

TEST(ArrowStream, RefusesOneThatIsReleasedOrIncomplete) {
  Producer producer;
  producer.stream.get_next = nullptr;
  EXPECT_THAT([&] { Column{producer.stream}; }, fails_with("lacks a callback"));
  EXPECT_EQ(producer.releases, Producer::first_released(1));
  producer.stream.get_schema = nullptr;
  EXPECT_THAT([&] { Column{producer.stream}; }, fails_with("lacks a callback"));
  producer.stream.release = nullptr;
  EXPECT_THAT([&] { Column{producer.stream}; }, fails_with("already released"));
}

}  // namespace
}  // namespace harrow::test
