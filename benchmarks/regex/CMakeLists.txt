# `make bench` installs the peers. They are never linked into Harrow itself.
find_library(HARROW_PCRE2 pcre2-8)
find_library(HARROW_HYPERSCAN hs)
if(HARROW_PCRE2 AND HARROW_HYPERSCAN)
  add_library(harrow_native_peers MODULE EXCLUDE_FROM_ALL native_peers.cpp)
  harrow_own_target(harrow_native_peers)
  target_link_libraries(harrow_native_peers PRIVATE ${HARROW_PCRE2} ${HARROW_HYPERSCAN})
  set_target_properties(harrow_native_peers PROPERTIES CXX_VISIBILITY_PRESET default)
endif()
