add_subdirectory(layout)
if(HARROW_REGEX)
  add_executable(requests requests.cpp)
  harrow_own_target(requests)
  target_link_libraries(requests PRIVATE Harrow::regex)
  add_test(NAME requests_example COMMAND requests)
  set_tests_properties(requests_example PROPERTIES
    PASS_REGULAR_EXPRESSION "^/catalog by GET\n/basket by POST\n$")
endif()
