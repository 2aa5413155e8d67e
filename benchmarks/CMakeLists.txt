add_subdirectory(layout)
if(HARROW_REGEX)
  add_subdirectory(regex)
endif()
