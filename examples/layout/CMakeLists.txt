foreach(example nbody pictures)
  add_executable(layout_${example} ${example}.cpp)
  harrow_own_target(layout_${example})
  target_link_libraries(layout_${example} PRIVATE Harrow::layout)
endforeach()
add_test(NAME layout_nbody COMMAND layout_nbody)

# The pictures in the documentation are what the code draws.
set(drawn "${CMAKE_CURRENT_BINARY_DIR}/pictures")
file(MAKE_DIRECTORY "${drawn}")
add_test(NAME layout_draw COMMAND layout_pictures "${drawn}")
add_test(NAME layout_pictures COMMAND diff -r "${drawn}" "${PROJECT_SOURCE_DIR}/docs/images/layout")
set_tests_properties(layout_draw PROPERTIES FIXTURES_SETUP pictures)
set_tests_properties(layout_pictures PROPERTIES FIXTURES_REQUIRED pictures)
