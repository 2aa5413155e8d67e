# What find_package(Harrow) reads. Each library is in an export set of its own, named after it,
# so that using one needs none of the others' dependencies.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Harrow")
foreach(library regex c layout profile)
  if(TARGET harrow_${library})
    set_target_properties(harrow_${library} PROPERTIES EXPORT_NAME ${library})
    install(TARGETS harrow_${library} EXPORT harrow_${library})
    install(EXPORT harrow_${library} NAMESPACE Harrow:: DESTINATION "${package_folder}")
  endif()
endforeach()
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/harrow" TYPE INCLUDE)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/HarrowConfigVersion.cmake"
                                 COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_SOURCE_DIR}/cmake/HarrowConfig.cmake"
              "${PROJECT_SOURCE_DIR}/cmake/FindCctz.cmake"
              "${PROJECT_BINARY_DIR}/HarrowConfigVersion.cmake" DESTINATION "${package_folder}")
