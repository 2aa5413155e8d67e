# Only compiled here, so that it cannot break unseen. Linking it needs clang's libFuzzer.
add_library(profile_fuzz_target OBJECT fuzz.cpp)
harrow_own_target(profile_fuzz_target)
target_link_libraries(profile_fuzz_target PRIVATE Harrow::profile)
