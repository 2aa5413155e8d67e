find_package(Threads QUIET)
include("${CMAKE_CURRENT_LIST_DIR}/harrow_layout.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/harrow_c.cmake" OPTIONAL)

find_package(hwy CONFIG QUIET)
find_package(CUDAToolkit QUIET)  # if the library was built with it
include("${CMAKE_CURRENT_LIST_DIR}/FindCctz.cmake")
if(hwy_FOUND AND TARGET cctz::cctz)
  include("${CMAKE_CURRENT_LIST_DIR}/harrow_regex.cmake" OPTIONAL)
endif()

find_package(zstd CONFIG QUIET)
if(zstd_FOUND)
  include("${CMAKE_CURRENT_LIST_DIR}/harrow_profile.cmake" OPTIONAL)
endif()

foreach(component IN LISTS Harrow_FIND_COMPONENTS)
  if(NOT TARGET Harrow::${component} AND Harrow_FIND_REQUIRED_${component})
    set(Harrow_FOUND FALSE)
    set(Harrow_NOT_FOUND_MESSAGE
        "Harrow::${component} is not installed, or its dependencies are not (regex needs Highway and cctz, profile needs zstd)")
  endif()
endforeach()
