# What a wheel holds beside the Python sources: the extension, the command line in harrow/bin, and
# the libraries that those load in harrow/lib, so that it needs nothing from the system's packages.
set(programs "")
set_target_properties(harrow_python PROPERTIES INSTALL_RPATH "${HARROW_ORIGIN}/lib")
install(TARGETS harrow_python LIBRARY DESTINATION harrow COMPONENT wheel)
install(FILES "$<TARGET_FILE:harrow_duckdb>" DESTINATION harrow COMPONENT wheel)
install(FILES python/harrow_command.py DESTINATION . COMPONENT wheel)
if(HARROW_CLI)
  set_target_properties(harrow_cli PROPERTIES
    INSTALL_RPATH "${HARROW_ORIGIN}/../lib" INSTALL_RPATH_USE_LINK_PATH OFF)
  install(TARGETS harrow_cli RUNTIME DESTINATION harrow/bin COMPONENT wheel)
  set(programs "$<TARGET_FILE:harrow_cli>")
endif()
# Those that were downloaded are linked in, and their licences go with them.
foreach(name boost_math cctz cli11 fmt highway nlohmann_json protozero rapidjson xz zstd)
  if(${name}_SOURCE_DIR)
    file(GLOB licences LIST_DIRECTORIES false
         "${${name}_SOURCE_DIR}/[Ll][Ii][Cc][Ee]*" "${${name}_SOURCE_DIR}/COPYING.0BSD")
    install(FILES ${licences} DESTINATION harrow/licenses/${name} COMPONENT wheel)
  endif()
endforeach()
install(CODE "set(programs \"${programs}\")
              set(modules \"$<TARGET_FILE:harrow_python>\")
              include(\"${CMAKE_CURRENT_LIST_DIR}/BundleLibraries.cmake\")" COMPONENT wheel)
