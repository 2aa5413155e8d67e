# Run at install time. Copies the libraries that `programs` and `modules` load, and their licences.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${modules}
     RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+))\\.so"
                         "^/(usr/lib|System)/")  # macOS names its own in full

set(package "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/harrow")
file(MAKE_DIRECTORY "${package}/lib")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  cmake_path(GET library STEM stem)
  file(REAL_PATH "${library}" file)
  file(COPY_FILE "${file}" "${package}/lib/${name}")

  # A library lies in a Python package or in one of the system's.
  cmake_path(GET file PARENT_PATH folder)
  file(GLOB licences "${folder}-*.dist-info/licenses/*" "${folder}-*.dist-info/LICENSE*")
  if(NOT licences)
    cmake_path(GET file FILENAME real_name)
    execute_process(COMMAND dpkg-query --search "*/${real_name}" OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" owner "${owner}")
    file(GLOB licences "/usr/share/doc/${owner}/copyright")
  endif()
  if(licences)
    file(COPY ${licences} DESTINATION "${package}/licenses/${stem}")
  else()
    message(WARNING "No licence was found for ${library}: add it before you pass this package on")
  endif()
endforeach()
